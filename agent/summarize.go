package agent

import (
	"cmp"

	"github.com/unikernel-fabric/summarizer/agent/internal/api"
	"github.com/unikernel-fabric/summarizer/agent/server"
	"github.com/unikernel-fabric/summarizer/core/summarize"
)

func runSummarize(request api.SummarizeRequest) (api.SummarizeResponse, error) {
	options := summarizeOptions(request)
	options.Format = cmp.Or(options.Format, formatOf(request.TextType))
	result, err := summarize.Summarize(request.Text, options)
	return summarizeResponse(result, request.Explain), err
}

// ReadSummarize decodes the options of POST /summarize, and the required field that has or names the text.
// Format is blank if none is given, and Scores is the request's explain.
func ReadSummarize(r *server.Request, input server.Field) (summarize.Options, error) {
	var request api.SummarizeRequest
	fields := api.SummarizeInputs(&request)
	fields[0] = input.Required() // The spec's first input is the text.
	r.SkipEnums()
	err := r.Decode(fields...)
	return summarizeOptions(request), err
}

func summarizeOptions(request api.SummarizeRequest) summarize.Options {
	options := summarize.Options{
		Query:        request.Query,
		MaxWords:     givenBudget(request.MaxWords, request.HasMaxWords),
		MaxChars:     givenBudget(request.MaxChars, request.HasMaxChars),
		MaxSentences: givenBudget(request.MaxSentences, request.HasMaxSentences),
		Ratio:        givenBudget(request.Ratio, request.HasRatio),
		Language:     request.Language,
		Scores:       request.Explain,
	}
	if !request.HasMaxWords && !request.HasMaxChars && !request.HasMaxSentences && !request.HasRatio {
		options.MaxWords = request.MaxWords // The spec's default applies only when no budget is given.
	}
	if request.HasFormat {
		options.Format = summarize.FormatNamed(request.Format)
	}
	return options
}

// givenBudget returns a budget as package core takes it, where zero means that there is none.
func givenBudget[T int | float64](budget T, given bool) T {
	if !given {
		return 0
	}
	return summarize.GivenBudget(budget)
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
	return api.SummarizeAnswer(summarizeResponse(result, explain))
}

func summarizeResponse(result summarize.Result, explain bool) api.SummarizeResponse {
	response := api.SummarizeResponse{
		Summary:          result.Summary,
		WordCount:        result.WordCount,
		CompressionRatio: result.CompressionRatio,
		Warning:          result.Warning,
	}
	response.Events = func(w *server.Writer) {
		for sentence := range result.Sentences() {
			w.Event("sentence", func(w *server.Writer) { w.String("text", sentence.Text) })
		}
	}
	if explain {
		response.Language, response.Format = new(result.Language), new(string(result.Format))
		response.Sentences = func(yield func(api.SummarizeResponseSentencesItem) bool) {
			for s, score := range result.Scored() {
				if !yield(api.SummarizeResponseSentencesItem{Text: s.Text, Start: s.Start, End: s.End, Score: score}) {
					return
				}
			}
		}
	}
	return response
}
