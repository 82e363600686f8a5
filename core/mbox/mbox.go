// Package mbox cuts a mailbox into its messages, and keeps count of those that cannot be read.
// The guest and the host both read mailboxes, and agree through this package on what the nth message is.
package mbox

import (
	"fmt"
	"iter"
	"strings"
)

// Messages yields where each message starts and ends, in bytes. A text that does not start as a mailbox does is one message.
// The text may be in any charset that keeps ASCII as it is.
func Messages(text string) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		start := len(text) - len(strings.TrimLeft(text, " \t\r\n"))
		for at, isMailbox := start, IsSeparator(text[start:]); isMailbox; {
			next := strings.Index(text[at:], "\nFrom ")
			if next < 0 {
				break
			}
			if at += next + len("\n"); IsSeparator(text[at:]) {
				if !yield(start, at) {
					return
				}
				start = at
			}
		}
		yield(start, len(text))
	}
}

// IsSeparator reports whether text starts with the line "From ada@example.com Mon Mar  2 09:14:00 2026" that comes before a message.
// Some programs write less, down to a bare "From ". A sentence that starts with "From" has no header under it.
func IsSeparator(text string) bool {
	line, rest, _ := strings.Cut(text, "\n")
	sender, isFrom := strings.CutPrefix(line, "From ")
	next, _, _ := strings.Cut(rest, "\n")
	name, _, isHeader := strings.Cut(next, ":")
	isTerse := !strings.Contains(strings.TrimSpace(sender), " ")
	isEnvelope := isFrom && (isTerse || strings.Contains(sender, ":"))
	return isEnvelope && isHeader && name != "" && !strings.ContainsAny(name, " \t")
}

// maxNamed keeps a warning short.
const maxNamed = 5

// A Tally counts the messages of a mailbox as they are read. The zero value is ready to use.
type Tally struct {
	messages, failed int
	first            error
	named            []string
	skipped          int // attachments
}

// Add counts the next message. err is nil, or says why the message could not be read.
func (t *Tally) Add(err error) {
	if t.messages++; err == nil {
		return
	}
	if t.failed++; t.failed == 1 {
		t.first = err
	}
	if t.failed <= maxNamed {
		t.named = append(t.named, fmt.Sprintf("message %d was not read in full: %v", t.messages, err))
	}
}

// Skip names an attachment of the message being read, which is left out because of err. The message is read without it.
func (t *Tally) Skip(name string, err error) {
	if t.skipped++; t.skipped <= maxNamed {
		t.named = append(t.named, fmt.Sprintf("the attachment %.100q of message %d was not read: %v", name, t.messages+1, err))
	}
}

// Outcome returns a warning that names the messages and attachments that could not be read. If no message could be, it returns the first one's error.
func (t *Tally) Outcome() (unread string, err error) {
	if t.failed == t.messages {
		return "", t.first
	}
	if unread = strings.Join(t.named, "; "); t.failed+t.skipped > len(t.named) {
		unread += fmt.Sprintf("; nor were %d more", t.failed+t.skipped-len(t.named))
	}
	return unread, nil
}
