// Package sessionfile reads the sessions in the files that the digest command is given.
// A file is a Claude Code transcript, or holds requests in the JSON of POST /digest.
package sessionfile

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"
	"strings"

	"github.com/unikernel-fabric/summarizer/agent"
	"github.com/unikernel-fabric/summarizer/agent/server"
	"github.com/unikernel-fabric/summarizer/core/digest"
	"github.com/unikernel-fabric/summarizer/internal/files/digeststore"
	"github.com/unikernel-fabric/summarizer/internal/files/docfile"
	"github.com/unikernel-fabric/summarizer/internal/files/folder"
	"github.com/unikernel-fabric/summarizer/internal/files/transcript"
)

// A Session is the request for one digest. A request that names no aliases is given the aliases of the user's home folder.
type Session struct {
	Request digest.Request
	Where   string // "FILE" or "FILE:LINE", for messages
	Warning string
	Origin  digeststore.Origin

	fileKey string // for a transcript, the key that its file's name gives
}

// A Reader reads the files of one run of the command.
type Reader struct {
	Stdin  io.Reader // the file "-"
	Source string    // the source of each transcript's session

	// Transcripts counts the transcripts that held a session. PassedOver counts the files in folders that held no conversation.
	Transcripts, PassedOver int

	usedKeys map[string]bool
}

// Sessions yields the sessions in a file, or in the .json and .jsonl files below a folder.
// It yields an error that names the file for each file or request that is unusable, and goes on.
func (r *Reader) Sessions(path string) iter.Seq2[Session, error] {
	home, noHome := os.UserHomeDir()
	return func(yield func(Session, error) bool) {
		empty, stopped := true, false
		emit := func(s Session, err error) bool {
			if s.Request.Aliases == nil && noHome == nil {
				s.Request.Aliases = digest.HomeAliases(home)
			}
			empty, stopped = false, stopped || !yield(s, err)
			return !stopped
		}
		if !folder.Is(path) {
			r.readFile(path, false, emit)
			return
		}
		for file, err := range folder.Files(path) {
			if extension := strings.ToLower(filepath.Ext(file)); err != nil {
				emit(Session{}, err)
			} else if extension == ".jsonl" || extension == ".json" {
				r.readFile(file, true, emit)
			}
			if stopped {
				return
			}
		}
		if empty {
			emit(Session{}, errors.New(path+" holds no transcripts or requests"))
		}
	}
}

// readFile emits the sessions of one file. inFolder says that the user named the file's folder
// and not the file. Such a file is passed over if it holds neither a conversation nor requests.
func (r *Reader) readFile(path string, inFolder bool, emit func(Session, error) bool) {
	in, err := docfile.Open(path, r.Stdin)
	if err != nil {
		emit(Session{}, err)
		return
	}
	defer in.Close()
	private := isPrivate(path, r.Stdin)
	emitAsGiven := emit
	emit = func(s Session, err error) bool {
		s.Origin.Private = private
		return emitAsGiven(s, err)
	}
	buffered := bufio.NewReaderSize(in, headBytes)
	head, _ := buffered.Peek(headBytes) // An error comes back from the reads that follow.
	switch kind := kindOf(head); {
	case kind == otherToolFile:
		emit(Session{}, fmt.Errorf("%s: %w", in.Name, transcript.ErrOtherTool))
		return
	case kind == requestFile || kind == otherFile && !inFolder:
		readRequests(buffered, in.Name, emit)
		return
	}
	session, err := r.readTranscript(buffered, in.Name)
	if errors.Is(err, transcript.ErrNoConversation) && inFolder {
		r.PassedOver++
		return
	}
	emit(session, err)
}

// isPrivate reports whether a file has a mode that keeps anyone from reading it. A pipe has no mode of its own.
func isPrivate(path string, stdin io.Reader) bool {
	info, err := os.Stat(path)
	if file, ok := stdin.(*os.File); ok && path == "-" {
		info, err = file.Stat()
	}
	return err == nil && info.Mode().IsRegular() && info.Mode()&0o044 != 0o044
}

func readRequests(file io.Reader, name string, emit func(Session, error) bool) {
	empty := true
	for raw, err := range splitRequests(file) {
		if err != nil {
			emit(Session{}, fmt.Errorf("%s: %w", name, err))
			return
		}
		empty = false
		if !emit(decode(raw, name)) {
			return
		}
	}
	if empty {
		emit(Session{}, errors.New(name+" holds no request"))
	}
}

// decode reads a request as POST /digest does. For broken JSON, the error has the line where the JSON breaks.
func decode(raw rawRequest, name string) (Session, error) {
	session := Session{Where: fmt.Sprintf("%s:%d", name, raw.line)}
	decoder, err := server.NewRequest(raw.body)
	if err == nil {
		session.Request, err = agent.ReadDigest(decoder)
		session.Warning = decoder.Warning()
	}
	if err == nil {
		return session, nil
	}
	if line, syntaxErr := findBreak(raw.body); syntaxErr != nil && len(raw.body) <= agent.MaxBodyBytes {
		return Session{}, fmt.Errorf("%s:%d: %w", name, raw.line+line-1, syntaxErr)
	}
	return Session{}, fmt.Errorf("%s: %w", session.Where, err)
}
