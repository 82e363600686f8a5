package agent

import (
	"cmp"
	"context"

	"github.com/unikernel-fabric/summarizer/agent/internal/api"
	"github.com/unikernel-fabric/summarizer/agent/server"
	"github.com/unikernel-fabric/summarizer/core/summarize"
)

func runSummarize(ctx context.Context, request api.SummarizeRequest, events api.SummarizeEvents) (api.SummarizeResponse, error) {
	options, err := summarizeOptions(request)
	if err != nil {
		return api.SummarizeResponse{}, refusal(err)
	}
	options.Format = cmp.Or(options.Format, formatOf(request.TextType))
	result, err := summarize.Summarize(request.Text, options)
	if err != nil {
		return api.SummarizeResponse{}, refusal(err)
	}
	for sentence := range result.Sentences() {
		if events.Sentence(api.SummarizeSentence{Text: sentence.Text}) != nil {
			break // The work is done, and a client that has closed only its own side still wants the JSON.
		}
	}
	if request.Explain {
		server.AddMembers(ctx, sentencesOf(result))
	}
	return summarizeResponse(result, request.Explain), nil
}

// ReadSummarize decodes the options of POST /summarize, and the required field that has or names the text.
// Format is blank if none is given, and Scores is the request's explain.
func ReadSummarize(r *server.Request, input server.Field) (summarize.Options, error) {
	var request api.SummarizeRequest
	if err := r.Decode(replaced(api.SummarizeInputs(&request), "text", input.Required())...); err != nil {
		return summarize.Options{}, err
	}
	return summarizeOptions(request)
}

func summarizeOptions(request api.SummarizeRequest) (summarize.Options, error) {
	options := summarize.Options{
		Query:        request.Query,
		MaxChars:     request.MaxChars,
		MaxSentences: request.MaxSentences,
		Ratio:        request.Ratio,
		Language:     request.Language,
		Scores:       request.Explain,
	}
	if request.HasMaxWords { // Otherwise package summarize applies the default, if no other budget is given.
		options.MaxWords = max(request.MaxWords, summarize.MinMaxWords)
	}
	if request.HasFormat {
		options.Format = summarize.Format(request.Format)
	}
	// Package summarize takes 0 for no budget at all, which is not what a client means by it.
	switch {
	case request.HasMaxChars && request.MaxChars == 0:
		return options, errZeroBudget("max_chars")
	case request.HasMaxSentences && request.MaxSentences == 0:
		return options, errZeroBudget("max_sentences")
	case request.HasRatio && request.Ratio == 0:
		return options, errZeroBudget("ratio")
	}
	return options, nil
}

func errZeroBudget(field string) error {
	return &summarize.OptionError{Field: field, Want: "more than 0, or left out"}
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
	answer := api.SummarizeAnswer(summarizeResponse(result, explain))
	if explain {
		return answer.WithMembers(sentencesOf(result))
	}
	return answer
}

func summarizeResponse(result summarize.Result, explain bool) api.SummarizeResponse {
	response := api.SummarizeResponse{
		Summary:          result.Summary,
		WordCount:        result.WordCount,
		CompressionRatio: result.CompressionRatio,
		Warning:          result.Warning,
	}
	if explain {
		response.Language, response.Format = new(result.Language), new(string(result.Format))
	}
	return response
}

// sentencesOf writes the output "sentences" straight from the result. There may be a third of a million, which would not fit in the guest as a slice.
func sentencesOf(result summarize.Result) func(*server.Writer) {
	return func(w *server.Writer) {
		w.List("sentences", func(w *server.Writer) {
			for sentence, score := range result.Scored() {
				w.Object("", func(w *server.Writer) {
					w.String("text", sentence.Text)
					w.Int("start", sentence.Start)
					w.Int("end", sentence.End)
					w.Number("score", score)
				})
			}
		})
	}
}
