package manifest

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/unikernel-fabric/summarizer/agent/jsonvalue"
)

// An Example is a request to an operation, and what its answer must hold.
type Example struct {
	Request json.RawMessage `json:"request"`
	// Response has the fields that the answer must have, with their values. The answer may have
	// more, at any depth, but each list must have as many items as the example's.
	Response json.RawMessage `json:"response"`
}

// CheckAnswer returns each way in which an agent's answer to an example's request is wrong:
// in the values that the example gives, or in the operation's outputs and their types.
func (o Operation) CheckAnswer(example Example, answer []byte) (faults []string) {
	got := gjson.ParseBytes(answer)
	if !json.Valid(answer) || !got.IsObject() {
		return []string{"the answer is not a JSON object: " + quote(string(answer))}
	}
	report := func(at pointer, message string) {
		faults = append(faults, strings.Join(slices.Concat(pointer{"response"}, at), ".")+": "+message)
	}
	typeCheck{direction: output, allowUnknown: true, report: report}.check(objectOf(o.Outputs), got, nil)
	if faults == nil {
		compareValues(got, gjson.ParseBytes(example.Response), nil, report)
	}
	return faults
}

// CheckEvent returns each way in which an event that an agent sent differs from what the operation declares.
func (o Operation) CheckEvent(name string, data []byte) (faults []string) {
	event := eventNamed(o.Events, name)
	if event == nil || !json.Valid(data) {
		return []string{"the event " + quote(name) + " is not declared, or its data is not JSON"}
	}
	typeCheck{direction: output, allowUnknown: true, report: func(at pointer, message string) {
		faults = append(faults, strings.Join(slices.Concat(pointer{"events", name}, at), ".")+": "+message)
	}}.check(event.object(), gjson.ParseBytes(data), nil)
	return faults
}

func eventNamed(events []Event, name string) *Event {
	if i := slices.IndexFunc(events, func(e Event) bool { return e.Name == name }); i >= 0 {
		return &events[i]
	}
	return nil
}

// compareValues reports each place where got lacks what want has.
func compareValues(got, want gjson.Result, at pointer, report func(pointer, string)) {
	switch {
	case want.IsObject() && got.IsObject():
		members := got.Map()
		for key, member := range want.ForEach {
			compareValues(members[key.Str], member, at.to(key.Str), report)
		}
	case want.IsArray() && got.IsArray():
		gotItems, wantItems := got.Array(), want.Array()
		if len(gotItems) != len(wantItems) {
			report(at, fmt.Sprintf("got %d items, want %d", len(gotItems), len(wantItems)))
			return
		}
		for i := range wantItems {
			compareValues(gotItems[i], wantItems[i], at.item(i), report)
		}
	case got.Type != want.Type || got.Type == gjson.JSON || got.Str != want.Str || got.Num != want.Num:
		report(at, fmt.Sprintf("got %s, want %s", describeJSON(got), describeJSON(want)))
	}
}

func enumHas(enum []json.RawMessage, v gjson.Result) bool {
	return slices.ContainsFunc(enum, func(choice json.RawMessage) bool { return jsonvalue.Equal(v, gjson.ParseBytes(choice)) })
}

func enumTexts(enum []json.RawMessage) (texts []string) {
	for _, choice := range enum {
		texts = append(texts, gjson.ParseBytes(choice).String())
	}
	return texts
}
