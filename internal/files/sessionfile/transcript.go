package sessionfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"github.com/unikernel-fabric/summarizer/core/digest"
	"github.com/unikernel-fabric/summarizer/internal/files/digeststore"
	"github.com/unikernel-fabric/summarizer/internal/files/transcript"
)

// headBytes is how much of a file is read to decide its kind.
const headBytes = 64 << 10

type fileKind int

const (
	otherFile fileKind = iota
	requestFile
	transcriptFile
	otherToolFile // one JSON object with a conversation, as Gemini and chat APIs write
)

// requestKey matches a key that every request has, even if the JSON around it is broken.
var requestKey = regexp.MustCompile(`\A\s*[\[{](?s:.*)\b(?:source|session)["']?\s*:`)

// kindOf classifies a file by the first line of head that has the keys of a request or of a transcript. The last line
// may be cut short, which gjson tolerates.
func kindOf(head []byte) fileKind {
	if gjson.GetBytes(head, "session").IsObject() || gjson.GetBytes(head, "0.session").IsObject() {
		return requestFile
	}
	if gjson.GetBytes(head, "messages").IsArray() {
		return otherToolFile
	}
	for line := range bytes.Lines(head) {
		switch {
		case line[0] != '{':
		case gjson.GetBytes(line, "session").Exists():
			return requestFile
		case gjson.GetBytes(line, "type").Exists() || gjson.GetBytes(line, "parentUuid").Exists() || gjson.GetBytes(line, "role").Exists():
			return transcriptFile
		}
	}
	if len(head) < headBytes && requestKey.Match(head) && !json.Valid(head) {
		return requestFile // It is broken, and reading it as requests gives the line.
	}
	return otherFile
}

// readTranscript returns the session of a transcript. An error starts with the file's name.
func (r *Reader) readTranscript(file io.Reader, name string) (Session, error) {
	t, err := transcript.Read(file)
	if err != nil {
		return Session{}, fmt.Errorf("%s: %w", name, err)
	}
	r.Transcripts++
	session := Session{
		Request: digest.Request{Session: t.Session, Verdict: &t.Verdict, Source: r.Source},
		Origin:  digeststore.Origin{History: t.History},
		Where:   name, fileKey: keyOf(name),
	}
	if t.LongLines > 0 {
		session.Warning = fmt.Sprintf("lines passed over for being longer than %d MiB: %d", transcript.MaxLineBytes>>20, t.LongLines)
	}
	return session, nil
}

// keyOf makes a key of a file's name.
func keyOf(path string) string {
	return strings.Map(func(c rune) rune {
		isWordCharacter := unicode.IsLetter(c) || unicode.IsDigit(c) || c == '_'
		if c > 'z' || !isWordCharacter {
			return '-'
		}
		return c
	}, strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)))
}

// UnderKey calls use with a session's request, and returns its error. A transcript's key is the session's ID. If there is
// no ID, or another file has it, the key is made of the file's name, so that no page replaces another.
func (r *Reader) UnderKey(s Session, use func(digest.Request) error) error {
	if s.fileKey == "" {
		return use(s.Request)
	}
	try := func(key string) error {
		s.Request.Session.Key = key
		err := use(s.Request)
		// If the key's page is another file's, that file may still come in this run.
		r.usedKeys[key] = !errors.Is(err, digeststore.ErrOtherSession) && !errors.Is(err, digeststore.ErrEarlier)
		return err
	}
	if r.usedKeys == nil {
		r.usedKeys = map[string]bool{}
	}
	if id := s.Request.Session.Key; id != "" && !r.usedKeys[id] {
		if err := try(id); !errors.Is(err, digeststore.ErrOtherSession) {
			return err
		}
	}
	key := s.fileKey
	for n := 2; r.usedKeys[key]; n++ {
		key = fmt.Sprintf("%s-%d", s.fileKey, n)
	}
	return try(key)
}
