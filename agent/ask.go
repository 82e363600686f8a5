package agent

import (
	"context"

	"github.com/unikernel-fabric/summarizer/agent/internal/api"
	"github.com/unikernel-fabric/summarizer/agent/server"
	"github.com/unikernel-fabric/summarizer/core/ask"
	"github.com/unikernel-fabric/summarizer/core/summarize"
)

func runAsk(_ context.Context, request api.AskRequest) (api.AskResponse, error) {
	documents := make([]ask.Document, len(request.Documents))
	for i, d := range request.Documents {
		documents[i] = ask.Document{Text: d.Text, Name: d.Name, Format: summarize.Format(d.Format)}
	}
	result, err := ask.Ask(request.Query, documents, askOptions(request))
	return askResponse(result), refusal(err)
}

// ReadAsk decodes the question and the options of POST /ask, with some fields in the place of its documents.
func ReadAsk(r *server.Request, inputs ...server.Field) (query string, options ask.Options, err error) {
	var request api.AskRequest
	err = r.Decode(replaced(api.AskInputs(&request), "documents", inputs...)...)
	return request.Query, askOptions(request), err
}

func askOptions(request api.AskRequest) ask.Options {
	options := ask.Options{MaxChars: request.MaxChars, MaxPassages: request.MaxPassages, Language: request.Language}
	if request.HasMaxWords { // Otherwise package ask applies the default, if no other budget is given.
		options.MaxWords = max(request.MaxWords, summarize.MinMaxWords)
	}
	return options
}

// AskAnswer returns the response of POST /ask for a result.
func AskAnswer(result ask.Result) server.Answer { return api.AskAnswer(askResponse(result)) }

func askResponse(result ask.Result) api.AskResponse {
	passages := make([]api.AskResponsePassagesItem, len(result.Passages))
	for i, p := range result.Passages {
		passages[i] = api.AskResponsePassagesItem{Text: p.Text, Document: p.Document, Headings: p.Headings, Start: p.Start, End: p.End, Line: p.Line, Score: p.Score, Lacks: p.Lacks}
		for _, span := range p.Spans {
			passages[i].Spans = append(passages[i].Spans, api.AskResponsePassagesItemSpansItem(span))
		}
		if p.Page > 0 {
			passages[i].Page = new(p.Page)
		}
		if p.Time != "" {
			passages[i].Time = new(p.Time)
		}
	}
	return api.AskResponse{Found: result.Found, Passages: passages, Missing: result.Missing, WordCount: result.WordCount, Warning: result.Warning}
}
