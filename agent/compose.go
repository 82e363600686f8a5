package agent

import (
	"context"

	"github.com/unikernel-fabric/summarizer/agent/internal/api"
	"github.com/unikernel-fabric/summarizer/agent/server"
	"github.com/unikernel-fabric/summarizer/core/compose"
)

func runCompose(_ context.Context, request api.ComposeRequest) (api.ComposeResponse, error) {
	record := compose.Request{Document: request.Document}
	if request.HasDBMd {
		record.DBMD = &request.DBMd
	}
	if request.HasSummary {
		record.Summary = &request.Summary
	}
	result, err := compose.Compose(record)
	return composeResponse(result), refusal(err)
}

// ComposeAnswer returns the response of POST /compose for a result.
func ComposeAnswer(result compose.Result) server.Answer {
	return api.ComposeAnswer(composeResponse(result))
}

func composeResponse(result compose.Result) api.ComposeResponse {
	response := api.ComposeResponse{Summary: result.Summary, Source: string(result.Source)}
	for _, issue := range result.Issues {
		item := api.ComposeResponseIssuesItem{Code: string(issue.Code), Severity: string(issue.Severity), Message: issue.Message}
		if issue.Line > 0 {
			item.Line = &issue.Line
		}
		response.Issues = append(response.Issues, item)
	}
	return response
}
