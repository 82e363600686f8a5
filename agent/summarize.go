package agent

import (
	"github.com/unikernel-fabric/summarizer/agent/server"
	"github.com/unikernel-fabric/summarizer/core/summarize"
)

func runSummarize(r *server.Request) (server.Answer, error) {
	var text string
	var explain bool
	options := summarize.Options{MaxWords: summarize.DefaultMaxWords}
	err := r.Decode(
		server.String("text", &text).Required(),
		server.Int("max_words", &options.MaxWords),
		server.String("language", &options.Language),
		server.Bool("explain", &explain),
	)
	if err != nil {
		return server.Answer{}, err
	}
	result, err := summarize.Summarize(text, options)
	return SummarizeAnswer(result, explain), err
}

// SummarizeAnswer returns the response of POST /summarize for a result.
func SummarizeAnswer(result summarize.Result, explain bool) server.Answer {
	members := func(w *server.Writer) {
		w.String("summary", result.Summary)
		w.Int("word_count", result.WordCount)
		w.Number("compression_ratio", result.CompressionRatio)
		if explain {
			w.String("language", result.Language)
			server.WriteObjects(w, "sentences", result.Sentences(), writeSentence)
		}
	}
	events := func(w *server.Writer) {
		for sentence := range result.Sentences() {
			w.Event("sentence", func(w *server.Writer) { w.String("text", sentence.Text) })
		}
	}
	return server.Answer{Members: members, Warning: result.Warning, Events: events}
}

func writeSentence(w *server.Writer, sentence summarize.Sentence) {
	w.String("text", sentence.Text)
	w.Int("start", sentence.Start)
	w.Int("end", sentence.End)
}
