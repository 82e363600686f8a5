// Package transcript reads the JSON Lines transcript that Claude Code keeps of a session,
// and makes the request for its digest. It runs on the host and is not linked into the guest.
package transcript

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/unikernel-fabric/summarizer/core/digest"
)

// MaxLineBytes is the longest line that is read, and so bounds memory. It leaves room for a message with several pictures.
const MaxLineBytes = 16 << 20

// ErrNoConversation is the error for a file with no request or reply, such as the record of a side chain.
var ErrNoConversation = errors.New("it holds no conversation with the user")

// ErrOtherTool is the error for a conversation that is not in Claude Code's format.
var ErrOtherTool = errors.New("it seems to be the log of another tool, such as Codex: only Claude Code's transcripts can be read")

// A Transcript is the session and the verdict that were read from one file.
type Transcript struct {
	// Session.Key is the session's ID, or "" if the file gives none.
	Session digest.Session
	Verdict digest.Verdict
	// LongLines is how many lines were passed over for being longer than MaxLineBytes.
	LongLines int
	// History has a checksum of the transcript up to each entry that a page can show. A later state of the session starts with the same history.
	History []uint32
}

// Read reads a transcript, one line at a time. It passes over an entry of an unknown type, and a line that is cut off.
func Read(r io.Reader) (Transcript, error) {
	var c conversation
	longLines := 0
	lines := bufio.NewReader(r)
	var line []byte
	for number := 1; ; number++ {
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
		case !utf8.Valid(line) && json.Valid(line):
			return Transcript{}, fmt.Errorf("line %d is not valid UTF-8: save the file as UTF-8 text", number)
		case json.Unmarshal(line, &e) == nil:
			c.add(&e)
		case len(bytes.TrimSpace(line)) > 0 && !json.Valid(line):
			c.unfinished = "a line after the last reply is cut off"
		}
		if err == io.EOF {
			break
		}
	}
	if c.session.TurnCount == 0 && c.session.LastAssistantText == "" && c.session.Compaction == "" {
		if c.hasForeignEntry && !c.hasOwnEntry {
			return Transcript{}, ErrOtherTool
		}
		return Transcript{}, ErrNoConversation
	}
	c.session.AITitle = cmp.Or(c.session.AITitle, c.titles.own)
	if c.customTitle != "" { // A generated title would head the page in place of the user's own.
		c.session.Title, c.session.AITitle = c.customTitle, ""
	}
	c.session.LastTurnAt = cmp.Or(c.session.LastTurnAt, c.session.LastPromptAt)
	return Transcript{c.session, c.verdict(), longLines, c.history}, nil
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

	branches branches
	history  []uint32
	// These say whether any entry has a type that Claude Code writes, and whether any holds a message in another form.
	hasOwnEntry, hasForeignEntry bool
}

func (c *conversation) add(e *entry) {
	s := &c.session
	isMessage := e.Type == "user" || e.Type == "assistant"
	c.hasOwnEntry = c.hasOwnEntry || e.Message.Content != nil && isMessage
	c.hasForeignEntry = c.hasForeignEntry || e.isForeign()
	if e.IsSidechain {
		return
	}
	if e.isQueuedRequest() {
		e.Type, e.Message.Content, e.Origin = "user", e.Attachment.Prompt, e.Attachment.Origin
	}
	c.addToHistory(e)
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
			s.Recap, s.RecapAt = recapHint.ReplaceAllString(e.Content.text(), ""), e.Timestamp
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

// addToHistory adds an entry's checksum, unless the entry has nothing that a page could show.
// Only decoded values count, so a copy of the file with other line ends has the same history.
func (c *conversation) addToHistory(e *entry) {
	text := e.Message.Content.text() + e.Content.text() + e.Summary + e.AITitle + e.CustomTitle
	if text == "" && e.Message.Content == nil {
		return
	}
	var sum uint32
	if len(c.history) > 0 {
		sum = c.history[len(c.history)-1]
	}
	c.history = append(c.history, crc32.Update(sum, crc32.IEEETable, []byte(e.Type+e.UUID+e.Timestamp+text)))
}

func (c *conversation) addUser(e *entry) {
	text := e.Message.Content.text()
	isCompaction := e.IsCompactSummary || strings.HasPrefix(text, compactionStart)
	if !isCompaction && !e.Message.Content.has("tool_result") {
		c.branches.add(e.ParentUUID, c.session.TurnCount)
	}
	switch words := ownWords(text); {
	case isCompaction:
		c.branches.compactedAfter = c.session.TurnCount
		c.session.Compaction, c.session.CompactionAt = text, e.Timestamp
	case e.IsMeta || e.Message.Content.has("tool_result") || !e.Origin.isUser():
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
	c.dropRewound()
	// Pasted text is part of the request, but the words that the user typed make a better title.
	typed := pasted.ReplaceAllString(words, "")
	words = strings.TrimSpace(pastedTag.ReplaceAllString(words, ""))
	s.Title = cmp.Or(s.Title, asTitle(typed), asTitle(words))
	s.LastUserPrompt, s.LastPromptAt = words, at
	s.TurnCount++
	c.command, c.replyID, c.unfinished = "", "", "the last request has no reply"
}

func (c *conversation) addAssistant(e *entry) {
	s, message := &c.session, &e.Message
	if e.IsAPIErrorMessage {
		c.unfinished = "the last turn ended in an error"
		return
	}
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
