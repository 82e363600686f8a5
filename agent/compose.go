package agent

import (
	"slices"

	"github.com/unikernel-fabric/summarizer/agent/internal/api"
	"github.com/unikernel-fabric/summarizer/agent/server"
	"github.com/unikernel-fabric/summarizer/core/compose"
)

func runCompose(request api.ComposeRequest) (api.ComposeResponse, error) {
	record := compose.Request{Document: request.Document}
	if request.HasDBMd {
		record.DBMD = &request.DBMd
	}
	if request.HasSummary {
		record.Summary = &request.Summary
	}
	result, err := compose.Compose(record)
	response := api.ComposeResponse{Summary: result.Summary, Source: string(result.Source)}
	for _, issue := range result.Issues {
		response.Issues = append(response.Issues, api.ComposeResponseIssuesItem{Code: string(issue.Code), Severity: string(issue.Severity), Message: issue.Message})
	}
	return response, err
}

// ComposeAnswer returns the response of POST /compose for a result. Unlike the route's, its issues may have lines.
func ComposeAnswer(result compose.Result) server.Answer {
	return server.Answer{Members: func(w *server.Writer) {
		w.String("summary", result.Summary)
		w.String("source", string(result.Source))
		server.WriteObjects(w, "issues", slices.Values(result.Issues), WriteIssue)
	}}
}

// WriteIssue writes the members of one of a response's issues. Only an issue from a file has a line.
func WriteIssue(w *server.Writer, issue compose.Issue) {
	w.String("code", string(issue.Code))
	w.String("severity", string(issue.Severity))
	w.String("message", issue.Message)
	if issue.Line != 0 {
		w.Int("line", issue.Line)
	}
}
