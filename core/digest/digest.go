// Package digest renders one work session as one dated Markdown page.
//
// A digest states what was said, and when; never what is true now. No clock is
// read, so the same request always gives the same bytes. [Make] checks a
// request, scrubs home paths, refuses credentials, hides secrets, and returns the
// page with the key to store it under.
package digest

import (
	"errors"
	"fmt"
	"strings"

	"github.com/unikernel-fabric/summarizer/core/digest/internal/chars"
)

// The section limits, in code points. A digest is for reading, not an archive.
const (
	RecapLimit      = 1500
	ReplyLimit      = 4000 // Session.LastAssistantText
	PromptLimit     = 1200 // Session.LastUserPrompt
	CompactionLimit = 3000
)

const (
	// MaxItems bounds the aliases, cues and locators of a request, so that the
	// page is bounded too.
	MaxItems = 64

	// MaxBranches is how many of a session's branches the page names.
	MaxBranches = 4

	// maxInlineLen bounds, in code points, each string that is never clipped.
	// It leaves room for a long URL.
	maxInlineLen = 2000
)

// A Session is what a transcript says. Only Key is required. Times are printed
// as they are given. CWD, EndedMidTurn and EndedWithError are never rendered.
type Session struct {
	Key     string
	Title   string
	AITitle string
	CWD     string
	Project string
	Model   string

	StartedAt  string
	EndedAt    string
	LastTurnAt string

	LastUserPrompt    string
	LastPromptAt      string
	LastAssistantText string
	Recap             string
	RecapAt           string
	Compaction        string
	CompactionAt      string

	TurnCount      int
	EndedMidTurn   bool
	EndedWithError bool
	GitBranches    []string
	Locators       []Locator
}

// A Locator points at something that the session made or used. Type is
// required. Text is shown when there is no URL.
type Locator struct {
	Type, URL, Text, At string
}

// A State says whether a session reads as finished.
type State string

// The states of a session.
const (
	Open    State = "open"
	Archive State = "archive"
)

// A Confidence says whether a state was read from the transcript or is only a default.
type Confidence string

// The confidences of a verdict. The empty Confidence means High.
const (
	High Confidence = "high"
	Low  Confidence = "low"
)

// A Verdict is a judgement of how a session ended.
type Verdict struct {
	State      State
	Reason     string
	Cues       []string // the phrases of the transcript that support the verdict
	At         string
	Confidence Confidence
}

// A Request is what [Make] needs.
type Request struct {
	Session Session
	Verdict *Verdict          // nil means open, at low confidence
	Source  string            // where the session ran, such as a host name
	Aliases map[string]string // literal text, usually a path, and what to show for it
}

// A Digest is a page and the key to store it under.
type Digest struct {
	Key        string // see [Key]
	Text       string
	SessionKey string
	Source     string
	State      State
	Hidden     int     // how many values were replaced by [hidden]
	Verdict    Verdict // as on the page: scrubbed, and with its defaults filled in
}

// Key returns the slash-separated path of a page. For the source and session
// key of a [Digest], the path never leads out of the folder that it is joined to.
func Key(source string, state State, sessionKey string) string {
	return source + "/" + string(state) + "/" + sessionKey + ".md"
}

// Make validates and scrubs req, and returns its page and the page's key.
//
// A credential in any field that the page shows gives a [*CredentialError]. Any value under
// a secret's name, such as DB_PASSWORD, and any word that looks like a secret, is replaced by [hidden].
// Every error starts with the JSON path of the field at fault, and none
// repeats the field's value.
func Make(req Request) (Digest, error) {
	verdict := Verdict{State: Open, Reason: "no verdict was given", Confidence: Low}
	if req.Verdict != nil {
		verdict = *req.Verdict
	}
	if verdict.Confidence == "" {
		verdict.Confidence = High
	}
	if err := validate(req, verdict); err != nil {
		return Digest{}, err
	}
	aliases, err := newAliasSet(req.Aliases)
	if err != nil {
		return Digest{}, err
	}
	c := cleaner{aliases: aliases}
	session, source := c.session(req.Session), c.name("source", req.Source)
	verdict = c.verdict(verdict, req.Session.LastAssistantText, session.LastAssistantText)
	if c.err != nil {
		return Digest{}, c.err
	}
	return Digest{
		Key:        Key(req.Source, verdict.State, req.Session.Key),
		Text:       render(session, verdict, source, c.hidden),
		Hidden:     c.hidden,
		SessionKey: req.Session.Key,
		Source:     req.Source,
		State:      verdict.State,
		Verdict:    verdict,
	}, nil
}

const wantName = `want ASCII letters, digits, ".", "_" and "-" only, and not "", "." or ".."`

// CheckSource returns an error if source has a form that [Make] refuses in a request.
func CheckSource(source string) error {
	if !isName(source) {
		return errors.New("source: " + wantName)
	}
	return nil
}

func validate(req Request, verdict Verdict) error {
	switch {
	case verdict.State != Open && verdict.State != Archive:
		return fmt.Errorf("verdict.state: want %q or %q", Open, Archive)
	case !isName(req.Session.Key):
		return errors.New("session.key: " + wantName)
	case !isName(req.Source):
		return CheckSource(req.Source)
	case verdict.Confidence != High && verdict.Confidence != Low:
		return fmt.Errorf("verdict.confidence: want %q or %q", High, Low)
	case req.Session.TurnCount < 0:
		return errors.New("session.turn_count: want 0 or more")
	case len(req.Session.Locators) > MaxItems:
		return tooManyItems("session.locators")
	case len(verdict.Cues) > MaxItems:
		return tooManyItems("verdict.cues")
	case len(req.Aliases) > MaxItems:
		return tooManyItems("aliases")
	}
	for i, locator := range req.Session.Locators {
		if strings.TrimSpace(locator.Type) == "" {
			return fmt.Errorf("session.locators[%d].type: must not be empty", i)
		}
	}
	return nil
}

func tooManyItems(field string) error {
	return fmt.Errorf("%s: more than %d items", field, MaxItems)
}

// isName reports whether s is safe as one element of a path.
func isName(s string) bool {
	return s != "" && s != "." && s != ".." && (chars.URLSafe|chars.Dot).Span(s) == len(s)
}
