package agent

import (
	"strings"

	"github.com/valyala/fasthttp"

	"github.com/unikernel-fabric/summarizer/core/digest"
)

// keepItems is one more than a digest takes, so that digest.Make sees an overlong list and refuses it.
const keepItems = digest.MaxItems + 1

// DecodeDigest reads the JSON request of POST /digest. Its Aliases are nil if it gives none.
func DecodeDigest(body []byte) (digest.Request, error) {
	if len(body) > MaxBodyBytes {
		return digest.Request{}, errTooLarge
	}
	return decodeDigest(string(body))
}

func runDigest(body string, _ *fasthttp.Request) (answer, error) {
	request, err := decodeDigest(body)
	if err != nil {
		return answer{}, err
	}
	d, err := digest.Make(request)
	if err != nil {
		return answer{}, err
	}
	// Taken apart so that the answer does not keep the body alive.
	key, text, state := d.Key, d.Text, strings.Clone(string(d.State))
	return answer{size: len(text), write: func(e *encoder) {
		e.raw(`{"key":`).string(key).raw(`,"text":`).string(text).raw(`,"state":`).string(state).raw("}")
	}}, nil
}

func decodeDigest(body string) (r digest.Request, err error) {
	root, err := parseObject(body)
	if err != nil {
		return r, err
	}
	err = root.eachField(func(f field) error {
		switch f.name {
		case "session":
			return readSession(f, &r.Session)
		case "source":
			return readString(f, &r.Source)
		case "verdict":
			r.Verdict = new(digest.Verdict)
			return readVerdict(f, r.Verdict)
		case "aliases":
			r.Aliases = map[string]string{}
			return readAliases(f, r.Aliases)
		}
		return nil
	}, "session", "source")
	return r, err
}

func readSession(object field, s *digest.Session) error {
	texts := map[string]*string{
		"key": &s.Key, "title": &s.Title, "ai_title": &s.AITitle,
		"cwd": &s.CWD, "project": &s.Project, "model": &s.Model,
		"started_at": &s.StartedAt, "ended_at": &s.EndedAt,
		"last_assistant_text": &s.LastAssistantText, "last_turn_at": &s.LastTurnAt,
		"last_user_prompt": &s.LastUserPrompt, "last_prompt_at": &s.LastPromptAt,
		"recap": &s.Recap, "recap_at": &s.RecapAt,
		"compaction": &s.Compaction, "compaction_at": &s.CompactionAt,
	}
	return object.eachField(func(f field) error {
		switch f.name {
		case "turn_count":
			return readInt(f, &s.TurnCount)
		case "ended_mid_turn":
			return readBool(f, &s.EndedMidTurn)
		case "ended_with_error":
			return readBool(f, &s.EndedWithError)
		case "git_branches":
			return readList(f, &s.GitBranches, digest.MaxBranches, readString)
		case "locators":
			return readList(f, &s.Locators, keepItems, readLocator)
		}
		if text, ok := texts[f.name]; ok {
			return readString(f, text)
		}
		return nil
	}, "key")
}

func readLocator(object field, l *digest.Locator) error {
	return object.eachField(func(f field) error {
		switch f.name {
		case "type":
			return readString(f, &l.Type)
		case "url":
			return readString(f, &l.URL)
		case "text":
			return readString(f, &l.Text)
		case "at":
			return readString(f, &l.At)
		}
		return nil
	}, "type")
}

func readVerdict(object field, v *digest.Verdict) error {
	return object.eachField(func(f field) error {
		switch f.name {
		case "state":
			return readString(f, &v.State)
		case "reason":
			return readString(f, &v.Reason)
		case "cues":
			return readList(f, &v.Cues, keepItems, readString)
		case "at":
			return readString(f, &v.At)
		case "confidence":
			return readString(f, &v.Confidence)
		}
		return nil
	}, "state", "reason")
}

func readAliases(object field, aliases map[string]string) error {
	return object.eachField(func(f field) error {
		literal := f.name
		f.name = "*" // the literal is the client's text, and stays out of errors
		var replacement string
		err := readString(f, &replacement)
		if len(aliases) < keepItems {
			aliases[literal] = replacement
		}
		return err
	})
}
