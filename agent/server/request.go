package server

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/valyala/fasthttp"

	"github.com/unikernel-fabric/summarizer/agent/capacity"
	"github.com/unikernel-fabric/summarizer/agent/server/internal/strictjson"
)

// A Request is the input of one call of an operation. It is valid until the operation returns.
type Request struct {
	body            string
	media           media
	query           fasthttp.Args
	takesText       bool // The body may be a plain text instead of JSON.
	textType        string
	ignored         ignoredFields
	collectionBytes int // the memory that Decode has taken for slices and maps

	ctx          context.Context
	events       *stream       // nil unless the client asked for events
	addedMembers func(*Writer) // set by [AddMembers]
}

// NewRequest returns the request of a JSON body that did not come over HTTP.
// It fails if the body is over the limit that a route has.
func NewRequest(body []byte) (*Request, error) {
	if len(body) > capacity.MaxBodyBytes {
		return nil, errTooLarge
	}
	return &Request{body: string(body)}, nil
}

// Decode stores the request's members in the fields. Nothing is coerced, null counts as absent,
// and an absent field's variable keeps its value unless the field has a default. The error is for the operation to return:
// it has the right status, and names the field but never quotes its value.
func (r *Request) Decode(fields ...Field) error {
	if err := r.media.checkCharset(r.body); err != nil {
		return err
	}
	textIndex, takesText := soleRequiredString(fields)
	isText := r.takesText && takesText && r.media.isText()
	json := strings.TrimPrefix(r.body, "\ufeff")
	// Clients mislabel JSON as text. A browser's fetch() calls any string text/plain.
	if isText && !looksLikeRequest(json, fields[textIndex].name) {
		return r.decodeText(fields, textIndex)
	}
	object, err := strictjson.ParseObject(json)
	if isText && errors.Is(err, strictjson.ErrSyntax) {
		return r.decodeText(fields, textIndex)
	}
	if err != nil {
		return &Error{Status: fasthttp.StatusBadRequest, Message: err.Error()}
	}
	for name := range r.query.All() {
		r.ignored.addParameter(string(name))
	}
	return r.readMembers(object, fields).forClient()
}

// TextType returns the media type of a body that Decode has read as plain text, such as "text/html". For JSON it is empty.
func (r *Request) TextType() string { return r.textType }

// Warning says what Decode ignored, or is empty. The server adds it to the answer.
func (r *Request) Warning() string { return r.ignored.String() }

// soleRequiredString returns the index of the field that a plain text can stand for, if there is one.
func soleRequiredString(fields []Field) (index int, ok bool) {
	required := 0
	for i := range fields {
		if fields[i].required {
			index = i
			required++
		}
	}
	return index, required == 1 && fields[index].isString
}

// looksLikeRequest reports whether body starts as a JSON object with a string under that name.
func looksLikeRequest(body, name string) bool {
	return strings.HasPrefix(strings.TrimLeft(body, " \t\r\n"), "{") && gjson.Get(body, name).Type == gjson.String
}

// decodeText takes the body as one field, and the others from the URL's query by the rules for JSON.
func (r *Request) decodeText(fields []Field, textIndex int) error {
	r.textType = r.media.name
	found := []int{textIndex}
	for key, value := range r.query.All() {
		name, text := string(key), string(value)
		i := slices.IndexFunc(fields, func(f Field) bool { return f.name == name && !f.required })
		switch {
		case i < 0:
			r.ignored.addField(name, fields)
		case len(r.query.PeekMulti(name)) > 1:
			return errorf(fasthttp.StatusBadRequest, "the key %q is repeated in the query", name)
		case text != "" && text != "null":
			if err := r.store(&fields[i], queryValue(text, fields[i])); err != nil {
				return err.forClient()
			}
			found = append(found, i)
		}
	}
	if err := r.store(&fields[textIndex], gjson.Result{Type: gjson.String, Str: r.body}); err != nil {
		return err.forClient()
	}
	return r.fillAbsent(fields, found).forClient()
}

// queryValue returns the JSON value that a parameter's text stands for. Only a number
// or a boolean is parsed, since nothing has bounded the depth of anything else.
func queryValue(text string, f Field) gjson.Result {
	if !f.isString && !strings.ContainsAny(text, "[{") && gjson.Valid(text) {
		return gjson.Parse(text)
	}
	return gjson.Result{Type: gjson.String, Str: text}
}
