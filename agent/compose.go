package agent

import (
	"slices"

	"github.com/unikernel-fabric/summarizer/agent/server"
	"github.com/unikernel-fabric/summarizer/core/compose"
)

func runCompose(r *server.Request) (server.Answer, error) {
	var request compose.Request
	var dbMD, summary string
	var hasDBMD, hasSummary bool
	err := r.Decode(
		server.String("document", &request.Document).Required(),
		server.String("db_md", &dbMD).Given(&hasDBMD),
		server.String("summary", &summary).Given(&hasSummary),
	)
	if err != nil {
		return server.Answer{}, err
	}
	if hasDBMD {
		request.DBMD = &dbMD
	}
	if hasSummary {
		request.Summary = &summary
	}
	result, err := compose.Compose(request)
	return ComposeAnswer(result), err
}

// ComposeAnswer returns the response of POST /compose for a result.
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
