package digeststore

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/unikernel-fabric/summarizer/core/digest"
	"github.com/unikernel-fabric/summarizer/internal/files/atomicfile"
)

// Redact hides the credentials in the earlier pages of a session that gets no new page, and keeps all else in them.
// It returns the keys of the pages that it has changed.
func (s *Store) Redact(source, sessionKey string) (changed []string, err error) {
	unlock, err := atomicfile.Lock(s.root, ".")
	if err != nil {
		return nil, err
	}
	defer unlock()
	for _, state := range []digest.State{digest.Open, digest.Archive} {
		key := digest.Key(source, state, sessionKey)
		switch isChanged, cause := s.redactPage(key, recordPath(source, sessionKey)); {
		case cause != nil:
			err = errors.Join(err, fmt.Errorf("%s still shows a credential: %w", key, cause))
		case isChanged:
			changed = append(changed, key)
		}
	}
	return changed, err
}

func (s *Store) redactPage(key, recordName string) (isChanged bool, err error) {
	old, err := atomicfile.Read(s.root, key)
	if err != nil || readPage(string(old.Data)).front["session"] == "" {
		return false, nil // There is no page, or the file is someone's own.
	}
	page := digest.HideCredentials(string(old.Data))
	if page == string(old.Data) {
		return false, nil
	}
	// A page that was as the store wrote it stays so, and can be replaced once its session is no longer refused.
	if written := readRecord(s.root, recordName).find(string(old.Data)); written != nil {
		redacted := *written
		redacted.SHA256 = checksum(page)
		if err := (record{redacted, *written}).write(s.root, recordName); err != nil {
			return false, err
		}
	}
	return true, atomicfile.Replace(s.root, old, key, []byte(page), fs.ModePerm)
}
