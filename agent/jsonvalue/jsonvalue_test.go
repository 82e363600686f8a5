package jsonvalue

import (
	"testing"

	"github.com/tidwall/gjson"
)

func TestEqual(t *testing.T) {
	for _, tc := range []struct {
		value, choice string
		want          bool
	}{
		{`1.0`, `1`, true},
		{`"1"`, `1`, false},
		{`{"b": [1, 2], "a": "x"}`, `{"a":"x","b":[1,2]}`, true},
		{`{"a": 1, "b": null}`, `{"a":1}`, true},
		{`{"a": 1, "b": 2}`, `{"a":1}`, false},
		{`[2, 1]`, `[1,2]`, false},
		{`[]`, `{}`, false},
	} {
		if got := Equal(gjson.Parse(tc.value), gjson.Parse(tc.choice)); got != tc.want {
			t.Errorf("Equal(%s, %s) = %v, want %v", tc.value, tc.choice, got, tc.want)
		}
	}
}
