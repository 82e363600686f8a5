package agent

import (
	"strings"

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
		server.String("format", &options.Format),
		server.Bool("explain", &explain),
	)
	if err != nil {
		return server.Answer{}, err
	}
	options.Format = summarize.Format(strings.ToLower(strings.TrimSpace(string(options.Format))))
	if options.Format == "" {
		options.Format = formatOf(r.TextType())
	}
	result, err := summarize.Summarize(text, options)
	return SummarizeAnswer(result, explain), err
}

// formatOf returns the format that a body's Content-Type names.
func formatOf(mediaType string) summarize.Format {
	switch mediaType {
	case "text/markdown":
		return summarize.Markdown
	case "text/html":
		return summarize.HTML
	case "text/vtt", "application/x-subrip":
		return summarize.Subtitles
	case "message/rfc822":
		return summarize.Email
	}
	return summarize.Auto
}

// SummarizeAnswer returns the response of POST /summarize for a result.
func SummarizeAnswer(result summarize.Result, explain bool) server.Answer {
	members := func(w *server.Writer) {
		w.String("summary", result.Summary)
		w.Int("word_count", result.WordCount)
		w.Number("compression_ratio", result.CompressionRatio)
		if explain {
			w.String("language", result.Language)
			w.String("format", string(result.Format))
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
