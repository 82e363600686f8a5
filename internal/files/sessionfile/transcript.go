package sessionfile

import (
	"bytes"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"github.com/unikernel-fabric/summarizer/core/digest"
	"github.com/unikernel-fabric/summarizer/internal/files/transcript"
)

// headBytes is how much of a file is read to decide its kind.
const headBytes = 64 << 10

type fileKind int

const (
	otherFile fileKind = iota
	requestFile
	transcriptFile
)

// kindOf classifies a file by the first line of head that has the keys of a request or of a transcript. The last line
// may be cut short, which gjson tolerates.
func kindOf(head []byte) fileKind {
	if gjson.GetBytes(head, "session").IsObject() || gjson.GetBytes(head, "0.session").IsObject() {
		return requestFile
	}
	for line := range bytes.Lines(head) {
		switch {
		case line[0] != '{':
		case gjson.GetBytes(line, "session").Exists():
			return requestFile
		case gjson.GetBytes(line, "type").Exists() || gjson.GetBytes(line, "parentUuid").Exists():
			return transcriptFile
		}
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
	t.Session.Key = r.keyFor(t.Session.Key, name)
	session := Session{Request: digest.Request{Session: t.Session, Verdict: &t.Verdict, Source: r.Source}, Where: name}
	if t.LongLines > 0 {
		session.Warning = fmt.Sprintf("lines passed over for being longer than %d MiB: %d", transcript.MaxLineBytes>>20, t.LongLines)
	}
	return session, nil
}

// keyFor returns the key of a transcript's page, which is the session's ID. If there is no ID, or an earlier file had the same ID,
// the key is made of the file's name, so that no page replaces another.
func (r *Reader) keyFor(sessionID, path string) string {
	name := strings.Map(func(c rune) rune {
		if c > 'z' || !unicode.IsLetter(c) && !unicode.IsDigit(c) && c != '_' {
			return '-'
		}
		return c
	}, strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)))
	key := sessionID
	if key == "" || r.usedKeys[key] {
		key = name
	}
	for n := 2; r.usedKeys[key]; n++ {
		key = fmt.Sprintf("%s-%d", name, n)
	}
	if r.usedKeys == nil {
		r.usedKeys = map[string]bool{}
	}
	r.usedKeys[key] = true
	return key
}
