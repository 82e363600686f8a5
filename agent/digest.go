package agent

import (
	"errors"

	"github.com/unikernel-fabric/summarizer/agent/server"
	"github.com/unikernel-fabric/summarizer/core/digest"
)

// keepItems is one more than a digest takes, so that digest.Make sees an overlong list and refuses it.
const keepItems = digest.MaxItems + 1

func runDigest(r *server.Request) (server.Answer, error) {
	request, err := ReadDigest(r)
	if err != nil {
		return server.Answer{}, err
	}
	page, err := digest.Make(request)
	if found, ok := errors.AsType[*digest.CredentialError](err); ok {
		err = &server.Error{Status: 422, Message: err.Error(), Cause: err, Details: func(w *server.Writer) {
			w.String("kind", string(found.Kind))
			w.String("field", found.Field)
		}}
	}
	return DigestAnswer(page), err
}

// DigestAnswer returns the response of POST /digest for a page.
func DigestAnswer(page digest.Digest) server.Answer {
	return server.Answer{Members: func(w *server.Writer) {
		w.String("key", page.Key)
		w.String("text", page.Text)
		w.String("state", string(page.State))
	}}
}

// DecodeDigest is [ReadDigest] for a JSON body.
func DecodeDigest(body []byte) (digest.Request, error) {
	r, err := server.NewRequest(body)
	if err != nil {
		return digest.Request{}, err
	}
	return ReadDigest(r)
}

// ReadDigest decodes the request of POST /digest. Its Aliases are nil if it gives none.
func ReadDigest(r *server.Request) (digest.Request, error) {
	var request digest.Request
	var verdict digest.Verdict
	var hasVerdict bool
	err := r.Decode(
		sessionField(&request.Session).Required(),
		server.String("source", &request.Source).Required(),
		verdictField(&verdict).Given(&hasVerdict),
		server.StringMap("aliases", &request.Aliases, keepItems),
	)
	if hasVerdict {
		request.Verdict = &verdict
	}
	return request, err
}

func sessionField(s *digest.Session) server.Field {
	return server.Object("session",
		server.String("key", &s.Key).Required(),
		server.String("title", &s.Title),
		server.String("ai_title", &s.AITitle),
		server.String("cwd", &s.CWD),
		server.String("project", &s.Project),
		server.List("git_branches", &s.GitBranches, digest.MaxBranches, stringItem),
		server.String("started_at", &s.StartedAt),
		server.String("ended_at", &s.EndedAt),
		server.String("last_turn_at", &s.LastTurnAt),
		server.String("last_user_prompt", &s.LastUserPrompt),
		server.String("last_prompt_at", &s.LastPromptAt),
		server.String("last_assistant_text", &s.LastAssistantText),
		server.String("recap", &s.Recap),
		server.String("recap_at", &s.RecapAt),
		server.String("compaction", &s.Compaction),
		server.String("compaction_at", &s.CompactionAt),
		server.String("model", &s.Model),
		server.Int("turn_count", &s.TurnCount),
		server.Bool("ended_mid_turn", &s.EndedMidTurn),
		server.Bool("ended_with_error", &s.EndedWithError),
		server.List("locators", &s.Locators, keepItems, locatorItem),
	)
}

func verdictField(v *digest.Verdict) server.Field {
	return server.Object("verdict",
		server.String("state", &v.State).Required(),
		server.String("reason", &v.Reason).Required(),
		server.List("cues", &v.Cues, keepItems, stringItem),
		server.String("at", &v.At),
		server.String("confidence", &v.Confidence),
	)
}

func locatorItem(l *digest.Locator) server.Field {
	return server.Object("",
		server.String("type", &l.Type).Required(),
		server.String("url", &l.URL),
		server.String("text", &l.Text),
		server.String("at", &l.At),
	)
}

func stringItem(s *string) server.Field { return server.String("", s) }
