package agent

import (
	"context"
	"errors"
	"slices"

	"github.com/unikernel-fabric/summarizer/agent/internal/api"
	"github.com/unikernel-fabric/summarizer/agent/server"
	"github.com/unikernel-fabric/summarizer/core/digest"
)

func runDigest(_ context.Context, request api.DigestRequest) (api.DigestResponse, error) {
	page, err := digest.Make(digestRequest(request))
	if found, ok := errors.AsType[*digest.CredentialError](err); ok {
		return api.DigestResponse{}, &server.Error{Status: 422, Message: err.Error(), Details: func(w *server.Writer) {
			w.String("kind", string(found.Kind))
			w.String("field", found.Field)
		}}
	}
	return digestResponse(page), refusal(err)
}

// DigestAnswer returns the response of POST /digest for a page.
func DigestAnswer(page digest.Digest) server.Answer { return api.DigestAnswer(digestResponse(page)) }

func digestResponse(page digest.Digest) api.DigestResponse {
	response := api.DigestResponse{Key: page.Key, Text: page.Text, State: string(page.State)}
	if page.Hidden > 0 {
		response.Hidden = &page.Hidden
	}
	return response
}

// ReadDigest decodes the request of POST /digest. Its Aliases are nil if it gives none.
func ReadDigest(r *server.Request) (digest.Request, error) {
	var request api.DigestRequest
	err := r.Decode(api.DigestInputs(&request)...)
	return digestRequest(request), err
}

func digestRequest(request api.DigestRequest) digest.Request {
	s, v := request.Session, request.Verdict
	converted := digest.Request{Source: request.Source, Aliases: request.Aliases, Session: digest.Session{
		Key: s.Key, Title: s.Title, AITitle: s.AiTitle, CWD: s.Cwd, Project: s.Project, Model: s.Model,
		GitBranches: first(s.GitBranches, digest.MaxBranches),
		StartedAt:   s.StartedAt, EndedAt: s.EndedAt, LastTurnAt: s.LastTurnAt,
		LastUserPrompt: s.LastUserPrompt, LastPromptAt: s.LastPromptAt, LastAssistantText: s.LastAssistantText,
		Recap: s.Recap, RecapAt: s.RecapAt, Compaction: s.Compaction, CompactionAt: s.CompactionAt,
		TurnCount: s.TurnCount, EndedMidTurn: s.EndedMidTurn, EndedWithError: s.EndedWithError,
	}}
	// One locator over the limit is enough for digest.Make to refuse the list.
	for _, l := range first(s.Locators, digest.MaxItems+1) {
		converted.Session.Locators = append(converted.Session.Locators, digest.Locator{Type: l.Type, URL: l.URL, Text: l.Text, At: l.At})
	}
	if request.HasVerdict {
		converted.Verdict = &digest.Verdict{State: digest.State(v.State), Reason: v.Reason, Cues: v.Cues, At: v.At}
		if v.HasConfidence {
			converted.Verdict.Confidence = digest.Confidence(v.Confidence)
		}
	}
	return converted
}

// first copies the first n items, so that the rest of a long list can be freed.
func first[T any](items []T, n int) []T { return slices.Clone(items[:min(len(items), n)]) }
