// Package transcript reads the JSON Lines transcript that Claude Code keeps of a session,
// and makes the request for its digest. It runs on the host and is not linked into the guest.
package transcript

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/unikernel-fabric/summarizer/core/digest"
)

// MaxLineBytes is the longest line that is read, and so bounds memory. It leaves room for a message with several pictures.
const MaxLineBytes = 16 << 20

// ErrNoConversation is the error for a file with no request or reply, such as the record of a side chain.
var ErrNoConversation = errors.New("it holds no conversation with the user")

// A Transcript is the session and the verdict that were read from one file.
type Transcript struct {
	// Session.Key is the session's ID, or "" if the file gives none.
	Session digest.Session
	Verdict digest.Verdict
	// LongLines is how many lines were passed over for being longer than MaxLineBytes.
	LongLines int
}

// Read reads a transcript, one line at a time. It passes over a line that it cannot understand, such as
// an entry of an unknown type or a line that is still being written.
func Read(r io.Reader) (Transcript, error) {
	var c conversation
	longLines := 0
	lines := bufio.NewReader(r)
	var line []byte
	for {
		var err error
		line, err = readLine(lines, line[:0])
		if err != nil && err != io.EOF {
			return Transcript{}, fmt.Errorf("cannot read it: %w", err)
		}
		var e entry
		switch {
		case len(line) > MaxLineBytes:
			longLines++
			c.unfinished = "a line after the last reply is too long to read"
		case json.Unmarshal(line, &e) == nil && !e.IsSidechain:
			c.add(&e)
		}
		if err == io.EOF {
			break
		}
	}
	if c.session.TurnCount == 0 && c.session.LastAssistantText == "" && c.session.Compaction == "" {
		return Transcript{}, ErrNoConversation
	}
	c.session.AITitle = cmp.Or(c.session.AITitle, c.titles.own)
	if c.customTitle != "" { // A generated title would head the page in place of the user's own.
		c.session.Title, c.session.AITitle = c.customTitle, ""
	}
	c.session.LastTurnAt = cmp.Or(c.session.LastTurnAt, c.session.LastPromptAt)
	return Transcript{c.session, c.verdict(), longLines}, nil
}

// readLine appends the next line to buffer. Once buffer is over MaxLineBytes, the rest of the line is read and dropped.
func readLine(r *bufio.Reader, buffer []byte) ([]byte, error) {
	for {
		part, err := r.ReadSlice('\n')
		if len(buffer) <= MaxLineBytes {
			buffer = append(buffer, part...)
		}
		if err != bufio.ErrBufferFull {
			return buffer, err
		}
	}
}

// A conversation accumulates the state of a session as its entries are read.
type conversation struct {
	session     digest.Session
	titles      titles
	customTitle string
	replyID     string // One reply may take several entries, which share its ID.
	// unfinished is the reason why the session is open if something followed the last reply. It is "" if the reply came last.
	unfinished string
	// A slash command counts as a request only if the assistant answers it. Most, such as /exit, are handled by Claude Code itself.
	command, commandAt string
}

func (c *conversation) add(e *entry) {
	s := &c.session
	if e.isQueuedRequest() {
		e.Type, e.Message.Content = "user", e.Attachment.Prompt
	}
	switch e.Type {
	case "user":
		c.addUser(e)
	case "assistant":
		c.addAssistant(e)
	case "summary":
		c.titles.addTitle(e.LeafUUID, asTitle(e.Summary))
	case "ai-title":
		s.AITitle = asTitle(e.AITitle)
	case "custom-title":
		c.customTitle = asTitle(e.CustomTitle)
	case "system":
		if e.Subtype == "away_summary" {
			s.Recap, s.RecapAt = strings.TrimSuffix(e.Content.text(), recapHint), e.Timestamp
		}
	}
	c.titles.addMessage(e.UUID)
	if e.Type != "user" && e.Type != "assistant" {
		return
	}
	s.Key = cmp.Or(e.SessionID, s.Key)
	s.StartedAt, s.EndedAt = cmp.Or(s.StartedAt, e.Timestamp), cmp.Or(e.Timestamp, s.EndedAt)
	if s.CWD == "" {
		s.CWD, s.Project = e.CWD, projectOf(e.CWD)
	}
	if e.GitBranch != "" && len(s.GitBranches) < digest.MaxBranches && !slices.Contains(s.GitBranches, e.GitBranch) {
		s.GitBranches = append(s.GitBranches, e.GitBranch)
	}
}

func (c *conversation) addUser(e *entry) {
	text := e.Message.Content.text()
	switch words := ownWords(text); {
	case e.IsCompactSummary || strings.HasPrefix(text, compactionStart):
		c.session.Compaction, c.session.CompactionAt = text, e.Timestamp
	case e.IsMeta || e.Message.Content.has("tool_result"):
	case words != "":
		c.addRequest(words, e.Timestamp)
	case strings.HasPrefix(text, interruptionStart):
		c.unfinished = "the user interrupted the last turn"
	case e.Message.Content.has("image"):
		c.unfinished = "the last request has no reply"
	default:
		c.command, c.commandAt = slashCommand(text), e.Timestamp
	}
}

func (c *conversation) addRequest(words, at string) {
	s := &c.session
	s.Title = cmp.Or(s.Title, asTitle(words))
	s.LastUserPrompt, s.LastPromptAt = words, at
	s.TurnCount++
	c.command, c.replyID, c.unfinished = "", "", "the last request has no reply"
}

func (c *conversation) addAssistant(e *entry) {
	s, message := &c.session, &e.Message
	if strings.HasPrefix(message.Model, "<") {
		// A model such as <synthetic> marks a message that Claude Code wrote itself.
		if strings.Contains(strings.ToLower(message.Content.text()), "error") {
			c.unfinished = "the last turn ended in an error"
		}
		return
	}
	if c.command != "" {
		c.addRequest(c.command, c.commandAt)
	}
	s.Model = cmp.Or(message.Model, s.Model)
	if text := message.Content.text(); text != "" {
		isNextPart := message.ID != "" && message.ID == c.replyID && text != s.LastAssistantText
		if isNextPart && len(s.LastAssistantText) < MaxLineBytes {
			text = s.LastAssistantText + "\n\n" + text
		}
		s.LastAssistantText, s.LastTurnAt = text, e.Timestamp
		c.replyID, c.unfinished = message.ID, ""
	}
	if message.Content.has("tool_use") {
		c.unfinished = "the transcript ends in the middle of a turn"
	}
}

func (c *conversation) verdict() digest.Verdict {
	if c.unfinished != "" {
		return digest.Verdict{State: digest.Open, Reason: c.unfinished, At: c.session.EndedAt, Confidence: digest.Low}
	}
	return readVerdict(c.session.LastAssistantText)
}

// projectOf returns the last part of a folder's path, or "" for a home folder, whose last part is a user's name.
func projectOf(cwd string) string {
	parts := strings.FieldsFunc(cwd, func(r rune) bool { return r == '/' || r == '\\' })
	last := len(parts) - 1
	if last < 0 || last > 0 && slices.Contains([]string{"home", "users"}, strings.ToLower(parts[last-1])) {
		return ""
	}
	return parts[last]
}
