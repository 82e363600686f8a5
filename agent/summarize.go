package agent

import (
	"cmp"
	"iter"

	"github.com/unikernel-fabric/summarizer/agent/server"
	"github.com/unikernel-fabric/summarizer/core/summarize"
)

func runSummarize(r *server.Request) (server.Answer, error) {
	var text string
	options, err := ReadSummarize(r, server.String("text", &text))
	if err != nil {
		return server.Answer{}, err
	}
	options.Format = cmp.Or(options.Format, formatOf(r.TextType()))
	result, err := summarize.Summarize(text, options)
	return SummarizeAnswer(result, options.Scores), err
}

// ReadSummarize decodes the options of POST /summarize, and the required field that has or names the text.
// Format is blank if none is given, and Scores is the request's explain.
func ReadSummarize(r *server.Request, input server.Field) (summarize.Options, error) {
	var options summarize.Options
	var hasWords, hasChars, hasSentences, hasRatio bool
	err := r.Decode(
		input.Required(),
		server.String("query", &options.Query),
		server.Int("max_words", &options.MaxWords).Given(&hasWords),
		server.Int("max_chars", &options.MaxChars).Given(&hasChars),
		server.Int("max_sentences", &options.MaxSentences).Given(&hasSentences),
		server.Number("ratio", &options.Ratio).Given(&hasRatio),
		server.String("language", &options.Language),
		server.String("format", &options.Format),
		server.Bool("explain", &options.Scores),
	)
	options.Format = summarize.FormatNamed(options.Format)
	if !hasWords && !hasChars && !hasSentences && !hasRatio {
		options.MaxWords = summarize.DefaultMaxWords
	}
	markZero(&options.MaxWords, hasWords)
	markZero(&options.MaxChars, hasChars)
	markZero(&options.MaxSentences, hasSentences)
	markZero(&options.Ratio, hasRatio)
	return options, err
}

// markZero applies [summarize.GivenBudget] to a budget that the request has.
func markZero[T int | float64](budget *T, given bool) {
	if given {
		*budget = summarize.GivenBudget(*budget)
	}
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
			server.WriteObjects(w, "sentences", scoredSentences(result), writeSentence)
		}
	}
	events := func(w *server.Writer) {
		for sentence := range result.Sentences() {
			w.Event("sentence", func(w *server.Writer) { w.String("text", sentence.Text) })
		}
	}
	return server.Answer{Members: members, Warning: result.Warning, Events: events}
}

type scoredSentence struct {
	summarize.Sentence
	score float64
}

func scoredSentences(result summarize.Result) iter.Seq[scoredSentence] {
	return func(yield func(scoredSentence) bool) {
		for sentence, score := range result.Scored() {
			if !yield(scoredSentence{sentence, score}) {
				return
			}
		}
	}
}

func writeSentence(w *server.Writer, sentence scoredSentence) {
	w.String("text", sentence.Text)
	w.Int("start", sentence.Start)
	w.Int("end", sentence.End)
	w.Number("score", sentence.score)
}
