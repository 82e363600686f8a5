package server

import "testing"

func TestDroppedItemsAreNamedInTheWarning(t *testing.T) {
	run := func(r *Request) (Answer, error) {
		var names []string
		var tags map[string]string
		err := r.Decode(List("names", &names, 2, func(name *string) Field { return String("", name) }), StringMap("tags", &tags, 1))
		return Answer{Members: func(w *Writer) { w.Int("kept", len(names)+len(tags)) }}, err
	}
	agent := Agent{Operations: []Operation{{Name: "count", Run: run}}}
	for request, want := range map[string]string{
		`{"names":["a","b"],"tags":{"a":"b","c":null}}`: `{"kept":3}`,
		`{"names":["a","b","c"]}`:                       `{"kept":2,"warning":"names has over 2 items, and the rest were dropped"}`,
		`{"x":1,"tags":{"a":"b","c":"d"}}`:              `{"kept":1,"warning":"tags has over 1 items, and the rest were dropped; the unknown field \"x\" was ignored"}`,
	} {
		if got, err := agent.Call("count", []byte(request)); err != nil || string(got) != want {
			t.Errorf("%s gives %s (error %v), want %s", request, got, err, want)
		}
	}
}
