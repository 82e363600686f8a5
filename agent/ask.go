package agent

import (
	"cmp"
	"slices"

	"github.com/unikernel-fabric/summarizer/agent/server"
	"github.com/unikernel-fabric/summarizer/core/ask"
	"github.com/unikernel-fabric/summarizer/core/summarize"
)

func runAsk(r *server.Request) (server.Answer, error) {
	var documents []ask.Document
	// One more than the limit is kept, so that too many are refused and not dropped.
	query, options, err := ReadAsk(r, server.List("documents", &documents, ask.MaxDocuments+1, documentField).Required())
	if err != nil {
		return server.Answer{}, err
	}
	for i := range documents {
		documents[i].Format = cmp.Or(summarize.FormatNamed(documents[i].Format), summarize.Auto)
	}
	result, err := ask.Ask(query, documents, options)
	return AskAnswer(result), err
}

func documentField(d *ask.Document) server.Field {
	return server.Object("", server.String("text", &d.Text).Required(), server.String("name", &d.Name), server.String("format", &d.Format))
}

// ReadAsk decodes the question and the options of POST /ask, and the field that has or names the documents.
func ReadAsk(r *server.Request, input server.Field) (query string, options ask.Options, err error) {
	var hasWords, hasChars, hasPassages bool
	err = r.Decode(
		server.String("query", &query).Required(),
		input,
		server.Int("max_words", &options.MaxWords).Given(&hasWords),
		server.Int("max_chars", &options.MaxChars).Given(&hasChars),
		server.Int("max_passages", &options.MaxPassages).Given(&hasPassages),
		server.String("language", &options.Language),
	)
	markZero(&options.MaxWords, hasWords)
	markZero(&options.MaxChars, hasChars)
	markZero(&options.MaxPassages, hasPassages)
	return query, options, err
}

// AskAnswer returns the response of POST /ask for a result.
func AskAnswer(result ask.Result) server.Answer {
	members := func(w *server.Writer) {
		w.Bool("found", result.Found)
		server.WriteObjects(w, "passages", slices.Values(result.Passages), writePassage)
		w.Strings("missing", slices.Values(result.Missing))
		w.Int("word_count", result.WordCount)
	}
	return server.Answer{Members: members, Warning: result.Warning}
}

func writePassage(w *server.Writer, p ask.Passage) {
	w.String("text", p.Text)
	w.String("document", p.Document)
	w.Strings("headings", slices.Values(p.Headings))
	w.Int("start", p.Start)
	w.Int("end", p.End)
	w.Int("line", p.Line)
	if p.Page > 0 {
		w.Int("page", p.Page)
	}
	if p.Time != "" {
		w.String("time", p.Time)
	}
	w.Number("score", p.Score)
}
