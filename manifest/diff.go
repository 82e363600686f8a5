package manifest

import (
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/unikernel-fabric/summarizer/agent/jsonvalue"
)

// A Change is one difference between two manifests.
type Change struct {
	Path     string // as in compose.inputs.document
	Message  string
	Breaking bool // A client that was written for the older manifest may stop working.
}

const breaking, harmless = true, false

// Diff lists what has changed from older to newer.
func Diff(older, newer *Manifest) []Change {
	var d differ
	compare(&d, "name", older.Name, newer.Name, breaking) // Services and metrics are found by it.
	compare(&d, "version", older.Version, newer.Version, harmless)
	compare(&d, "resources.vcpu", older.Resources.VCPU, newer.Resources.VCPU, harmless)
	compare(&d, "resources.memory_mib", older.Resources.MemoryMiB, newer.Resources.MemoryMiB, harmless)
	compare(&d, "resources.boot_timeout_ms", older.Resources.BootTimeoutMS, newer.Resources.BootTimeoutMS, harmless)
	compare(&d, "runtime.port", older.Runtime.Port, newer.Runtime.Port, breaking)
	compare(&d, "runtime.health", older.Runtime.Health, newer.Runtime.Health, breaking)
	compare(&d, "runtime.ready", older.Runtime.Ready, newer.Runtime.Ready, breaking)
	was, now := older.Runtime.Timeout().Milliseconds(), newer.Runtime.Timeout().Milliseconds()
	compare(&d, "runtime.timeout_ms", int(was), int(now), now < was)
	d.texts("media_types", older.MediaTypes, newer.MediaTypes, breaking)
	d.texts("capabilities", older.Capabilities, newer.Capabilities, breaking)
	d.texts("dependencies", older.Dependencies, newer.Dependencies, harmless)
	d.operations(older.AllOperations(), newer.AllOperations())
	return d.changes
}

type differ struct{ changes []Change }

func (d *differ) note(path string, isBreaking bool, format string, args ...any) {
	d.changes = append(d.changes, Change{path, fmt.Sprintf(format, args...), isBreaking})
}

func compare[T string | int](d *differ, path string, older, newer T, isBreaking bool) {
	if older != newer {
		d.note(path, isBreaking, "changed from %v to %v", older, newer)
	}
}

func (d *differ) texts(path string, older, newer []string, removalBreaks bool) {
	for _, text := range older {
		if !slices.Contains(newer, text) {
			d.note(path, removalBreaks, "%s was removed", quote(text))
		}
	}
	for _, text := range newer {
		if !slices.Contains(older, text) {
			d.note(path, harmless, "%s was added", quote(text))
		}
	}
}

// operations pairs operations by name. The main one is named after its path,
// so if its name is gone, it is paired with the new main operation.
func (d *differ) operations(older, newer []Operation) {
	named := func(list []Operation, name string) int {
		return slices.IndexFunc(list, func(op Operation) bool { return op.Name == name })
	}
	paired := make([]bool, len(newer))
	for i, op := range older {
		j := named(newer, op.Name)
		if j < 0 && i == 0 && named(older, newer[0].Name) < 0 {
			j = 0
		}
		if j < 0 {
			d.note(op.Name, breaking, "the operation was removed")
			continue
		}
		paired[j] = true
		if op.Path != newer[j].Path {
			// The main operation is also served at /, unless another has that path.
			stillAnswers := op.Path == "/" && j == 0 && !slices.ContainsFunc(newer, func(other Operation) bool { return other.Path == "/" })
			d.note(op.Name+".path", !stillAnswers, "moved from %s to %s", op.Path, newer[j].Path)
		}
		d.operation(op, newer[j])
	}
	for j, op := range newer {
		if !paired[j] {
			d.note(op.Name, harmless, "the operation was added")
		}
	}
}

func (d *differ) operation(older, newer Operation) {
	if older.Description != newer.Description {
		d.note(older.Name, harmless, "the description changed")
	}
	d.fields(older.Name+".inputs", older.Inputs, newer.Inputs, input)
	d.fields(older.Name+".outputs", older.Outputs, newer.Outputs, output)
	d.events(older.Name+".events", older.Events, newer.Events)
	if len(older.Examples)+len(newer.Examples) > 0 && !reflect.DeepEqual(older.Examples, newer.Examples) {
		d.note(older.Name, harmless, "the examples changed")
	}
	if !slices.Equal(older.Errors, newer.Errors) {
		d.note(older.Name, harmless, "the declared errors changed")
	}
}

func (d *differ) events(path string, older, newer []Event) {
	for _, was := range older {
		if now := eventNamed(newer, was.Name); now == nil {
			d.note(path+"."+was.Name, breaking, "the event was removed")
		} else {
			d.field(path+"."+was.Name, was.object(), now.object(), output)
		}
	}
	for _, now := range newer {
		if eventNamed(older, now.Name) == nil {
			d.note(path+"."+now.Name, harmless, "the event was added")
		}
	}
}

func (d *differ) fields(path string, older, newer []Field, dir direction) {
	for _, was := range older {
		at := path + "." + was.Name
		now := fieldNamed(newer, was.Name)
		switch {
		case now == nil:
			d.note(at, breaking, "the field was removed")
			continue
		case now.isRequired(dir) && !was.isRequired(dir):
			d.note(at, dir == input, "is now required")
		case was.isRequired(dir) && !now.isRequired(dir):
			d.note(at, dir == output, "is now optional")
		}
		d.field(at, &was, now, dir)
	}
	for _, now := range newer {
		switch {
		case fieldNamed(older, now.Name) != nil:
		case dir == input && now.isRequired(dir):
			d.note(path+"."+now.Name, breaking, "a required field was added")
		default:
			d.note(path+"."+now.Name, harmless, "the field was added")
		}
	}
}

// field compares the values that two fields allow. A client is safe while
// an input allows all that it did, and an output allows no more than it did.
func (d *differ) field(path string, older, newer *Field, dir direction) {
	narrowingBreaks, wideningBreaks := dir == input, dir == output
	switch {
	case older == nil && newer == nil:
		return
	case older == nil:
		d.note(path, narrowingBreaks, "now has a type, %s", newer.Type)
		return
	case newer == nil:
		d.note(path, wideningBreaks, "no longer has a type")
		return
	case older.Type == "integer" && newer.Type == "number":
		d.note(path, wideningBreaks, "the type changed from integer to number")
	case older.Type == "number" && newer.Type == "integer":
		d.note(path, narrowingBreaks, "the type changed from number to integer")
	case older.Type != newer.Type:
		d.note(path, breaking, "the type changed from %s to %s", older.Type, newer.Type)
		return
	}

	switch {
	case older.Enum == nil && newer.Enum != nil:
		d.note(path, narrowingBreaks, "is now limited to an enum")
	case older.Enum != nil && newer.Enum == nil:
		d.note(path, wideningBreaks, "is no longer limited to an enum")
	default:
		d.choicesMissing(path, older.Enum, newer.Enum, narrowingBreaks, "the enum lost %s")
		d.choicesMissing(path, newer.Enum, older.Enum, wideningBreaks, "the enum gained %s")
	}
	d.bound(path, "minimum", older.lowest(), newer.lowest(), newer.lowest() > older.lowest(), dir)
	d.bound(path, "maximum", older.highest(), newer.highest(), newer.highest() < older.highest(), dir)
	d.limit(path, "max_length", older.MaxLength, newer.MaxLength, dir)
	d.limit(path, "max_items", older.MaxItems, newer.MaxItems, dir)
	if was, now := gjson.ParseBytes(older.Default), gjson.ParseBytes(newer.Default); !jsonvalue.Equal(was, now) {
		d.note(path, harmless, "the default changed from %s to %s", describeJSON(was), describeJSON(now))
	}
	if older.Description != newer.Description {
		d.note(path, harmless, "the description changed")
	}
	d.field(path+"[]", older.Items, newer.Items, dir)
	d.field(path+".*", older.Values, newer.Values, dir)
	d.fields(path, older.Fields, newer.Fields, dir)
}

// bound notes a change in one of a field's bounds. A bound that the field lacks is passed as infinity.
func (d *differ) bound(path, key string, older, newer float64, isNarrower bool, dir direction) {
	isBreaking := isNarrower == (dir == input)
	switch {
	case older == newer:
	case math.IsInf(older, 0):
		d.note(path, isBreaking, "now has a %s of %v", key, newer)
	case math.IsInf(newer, 0):
		d.note(path, isBreaking, "no longer has a %s", key)
	default:
		d.note(path, isBreaking, "the %s changed from %v to %v", key, older, newer)
	}
}

// limit notes a change in max_length or max_items, which are nil if the field has no such limit.
func (d *differ) limit(path, key string, older, newer *int, dir direction) {
	was, now := math.Inf(1), math.Inf(1)
	if older != nil {
		was = float64(*older)
	}
	if newer != nil {
		now = float64(*newer)
	}
	d.bound(path, key, was, now, now < was, dir)
}

// choicesMissing notes each of choices that others lacks.
func (d *differ) choicesMissing(path string, choices, others []json.RawMessage, isBreaking bool, format string) {
	for _, choice := range choices {
		if v := gjson.ParseBytes(choice); !enumHas(others, v) {
			d.note(path, isBreaking, format, describeJSON(v))
		}
	}
}
