package agent

import (
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"
	"github.com/valyala/fasthttp"

	"github.com/unikernel-fabric/summarizer/core/summarize"
)

// sentenceBytes is about what a result holds for each sentence, besides its text.
const sentenceBytes = 16

type summarizeRequest struct {
	text    string
	options summarize.Options
	explain bool
}

func runSummarize(body string, req *fasthttp.Request) (answer, error) {
	r := summarizeRequest{options: summarize.Options{MaxWords: summarize.DefaultMaxWords}}
	var err error
	if isPlainText(string(req.Header.ContentType())) {
		err = r.decodeText(body, req.URI().QueryArgs())
	} else {
		err = r.decodeJSON(body)
	}
	if err != nil {
		return answer{}, err
	}
	result, err := summarize.Summarize(r.text, r.options)
	if err != nil {
		return answer{}, err
	}

	explain := r.explain // so that the answer does not keep the text alive
	ans := answer{size: len(result.Summary), events: prefersEvents(string(req.Header.Peek(fasthttp.HeaderAccept)))}
	for range result.Sentences() {
		ans.size += sentenceBytes
	}
	if ans.events {
		ans.write = func(e *encoder) { writeEvents(e, result, explain) }
	} else {
		ans.write = func(e *encoder) { writeSummary(e, result, explain) }
	}
	return ans, nil
}

func (r *summarizeRequest) decodeJSON(body string) error {
	root, err := parseObject(body)
	if err != nil {
		return err
	}
	return root.eachField(r.set, "text")
}

func (r *summarizeRequest) set(f field) error {
	switch f.name {
	case "text":
		return readString(f, &r.text)
	case "max_words":
		return readInt(f, &r.options.MaxWords)
	case "language":
		return readString(f, &r.options.Language)
	case "explain":
		return readBool(f, &r.explain)
	}
	return nil
}

// decodeText takes the body as the text, and the options from the query by the rules for JSON.
func (r *summarizeRequest) decodeText(body string, query *fasthttp.Args) error {
	if !utf8.ValidString(body) {
		return errInvalidText
	}
	r.text = body
	for _, name := range [...]string{"max_words", "language", "explain"} {
		if len(query.PeekMulti(name)) > 1 {
			return badRequest("the key %q is repeated in the query", name)
		}
		text := string(query.Peek(name))
		if text == "" || text == "null" {
			continue
		}
		value := gjson.Result{Type: gjson.String, Str: text}
		if name != "language" && !strings.ContainsAny(text, "[{") && gjson.Valid(text) {
			value = gjson.Parse(text)
		}
		if err := r.set(field{Result: value, name: name}); err != nil {
			return err
		}
	}
	return nil
}

func writeSummary(e *encoder, r summarize.Result, explain bool) {
	e.raw(`{"summary":`).string(r.Summary)
	e.raw(`,"word_count":`).int(r.WordCount)
	e.raw(`,"compression_ratio":`).float(r.CompressionRatio)
	if r.Warning != "" {
		e.raw(`,"warning":`).string(r.Warning)
	}
	if explain {
		e.raw(`,"language":`).string(r.Language).raw(`,"sentences":[`)
		comma := ""
		for s := range r.Sentences() {
			e.raw(comma).raw(`{"text":`).string(s.Text).raw(`,"start":`).int(s.Start).raw(`,"end":`).int(s.End).raw("}")
			comma = ","
		}
		e.raw("]")
	}
	e.raw("}")
}

func writeEvents(e *encoder, r summarize.Result, explain bool) {
	for s := range r.Sentences() {
		e.raw("event: sentence\ndata: ").raw(`{"text":`).string(s.Text).raw("}\n\n")
	}
	writeSummary(e.raw("event: done\ndata: "), r, explain)
	e.raw("\n\n")
}
