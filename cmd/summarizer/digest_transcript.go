package main

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"github.com/unikernel-fabric/summarizer/core/digest"
	"github.com/unikernel-fabric/summarizer/internal/files/transcript"
)

// headBytes is how much of a file is looked at to tell its kind.
const headBytes = 64 << 10

type fileKind int

const (
	otherFile fileKind = iota
	requestFile
	transcriptFile
)

// kindOf goes by the first line of head that has a request's keys or a transcript's. gjson reads a line that is cut short.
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

func (d *digester) transcript(in input, inFolder bool) error {
	t, err := transcript.Read(in)
	if errors.Is(err, transcript.ErrNoConversation) && inFolder {
		d.passedOver++
		return nil
	}
	var page digest.Digest
	if err == nil {
		t.Session.Key = d.keyFor(t.Session.Key, in.name)
		page, err = d.make(digest.Request{Session: t.Session, Verdict: &t.Verdict, Source: d.source})
	}
	if err != nil {
		d.report(in.name + ": " + err.Error())
		return nil
	}
	warning := ""
	if t.LongLines > 0 {
		warning = fmt.Sprintf("lines passed over for being longer than %d MiB: %d", transcript.MaxLineBytes>>20, t.LongLines)
		d.cmd.PrintErrln(printable("warning: " + in.name + ": " + warning))
	}
	return d.print(page, warning)
}

// keyFor returns the session's ID. If it has none, or an earlier file had the same, the key is made of the
// file's name, so that no page replaces another.
func (d *digester) keyFor(sessionID, path string) string {
	name := strings.Map(func(r rune) rune {
		if r > 'z' || !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' {
			return '-'
		}
		return r
	}, strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)))
	key := sessionID
	if key == "" || d.keys[key] {
		key = name
	}
	for n := 2; d.keys[key]; n++ {
		key = fmt.Sprintf("%s-%d", name, n)
	}
	d.keys[key] = true
	return key
}
