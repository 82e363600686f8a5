package manifest

import (
	"fmt"

	"github.com/tidwall/gjson"

	"github.com/unikernel-fabric/summarizer/agent/capacity"
)

// These checks need a manifest's fields to be well formed, so they come after all the others.

func (c *checker) reportAt(root *value) func(pointer, string) {
	return func(at pointer, message string) {
		v := root.at(at)
		c.report(v.node, v.path, "%s", message)
	}
}

// operationPointer returns where the ith of [Manifest.AllOperations] is in the document.
func operationPointer(i int) pointer {
	if i == 0 {
		return nil
	}
	return pointer{"operations"}.item(i - 1)
}

// checkExamples holds each example to its operation's fields.
func (c *checker) checkExamples(root *value, m *Manifest) {
	requests := typeCheck{direction: input, report: c.reportAt(root)}
	responses := typeCheck{direction: output, allowMissing: true, report: c.reportAt(root)}
	for i, op := range m.AllOperations() {
		for j, example := range op.Examples {
			at := operationPointer(i).to("examples").item(j)
			requests.check(objectOf(op.Inputs), gjson.ParseBytes(example.Request), at.to("request"))
			responses.check(objectOf(op.Outputs), gjson.ParseBytes(example.Response), at.to("response"))
		}
	}
}

// checkFitness makes the checks that only [Validate] makes. A stored manifest that fails them must still open.
func (c *checker) checkFitness(root *value, m *Manifest) {
	report := c.reportAt(root)
	if m.Resources.MemoryMiB < capacity.MinMemoryMiB {
		report(pointer{"resources", "memory_mib"},
			fmt.Sprintf("got %d, which is too small to boot: want at least %d", m.Resources.MemoryMiB, capacity.MinMemoryMiB))
	}
	for i, op := range m.AllOperations() {
		typeCheck{direction: input, report: report}.checkDefaults(op.Inputs, operationPointer(i).to("inputs"))
		typeCheck{direction: output, report: report}.checkDefaults(op.Outputs, operationPointer(i).to("outputs"))
	}
}

// checkDefaults holds the insides of each default and each choice of an enum to their types, at any depth.
func (c typeCheck) checkDefaults(fields []Field, at pointer) {
	for i := range fields {
		c.checkDefault(&fields[i], at.item(i))
	}
}

func (c typeCheck) checkDefault(f *Field, at pointer) {
	if f == nil {
		return
	}
	if f.Default != nil {
		c.check(f, gjson.ParseBytes(f.Default), at.to("default"))
	}
	for i, choice := range f.Enum {
		c.check(f, gjson.ParseBytes(choice), at.to("enum").item(i))
	}
	c.checkDefault(f.Items, at.to("items"))
	c.checkDefault(f.Values, at.to("values"))
	c.checkDefaults(f.Fields, at.to("fields"))
}
