// Package digeststore keeps the pages of the digest command in a folder, one file for each session.
package digeststore

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"

	"github.com/unikernel-fabric/summarizer/core/digest"
)

// A Store is a folder of pages. Neither a key nor a symbolic link can lead it
// outside that folder.
type Store struct {
	root *os.Root
}

// Open opens the store in dir, which it creates if need be.
func Open(dir string) (*Store, error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	return &Store{root: root}, nil
}

// Close releases the folder.
func (s *Store) Close() error { return s.root.Close() }

// Put writes d to its key unless it is already there, then removes the session's page under the other
// state. A reader sees a whole page or none, and a failed write leaves the old one.
func (s *Store) Put(d digest.Digest) error {
	if err := s.write(d.Key, d.Text); err != nil {
		return fmt.Errorf("write %s: %w", d.Key, err)
	}
	for _, state := range []digest.State{digest.Open, digest.Archive} {
		key := digest.Key(d.Source, state, d.SessionKey)
		if err := s.removeUnlessSame(key, d.Key); err != nil {
			return fmt.Errorf("remove the old page %s: %w", key, err)
		}
	}
	return nil
}

// Has reports whether the store already holds exactly this page.
func (s *Store) Has(d digest.Digest) bool { return s.holds(d.Key, d.Text) }

func (s *Store) holds(key, text string) bool {
	info, err := s.root.Lstat(key)
	if err != nil || !info.Mode().IsRegular() || info.Size() != int64(len(text)) {
		return false
	}
	old, err := s.root.ReadFile(key)
	return err == nil && string(old) == text
}

func (s *Store) write(key, text string) error {
	if s.holds(key, text) {
		return nil
	}
	if err := s.root.MkdirAll(path.Dir(key), 0o777); err != nil {
		return err
	}
	temp := path.Join(path.Dir(key), "."+rand.Text()+".tmp")
	file, err := s.root.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	defer s.root.Remove(temp) // there is nothing to remove once it is renamed
	_, err = file.WriteString(text)
	if err := cmp.Or(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	return s.root.Rename(temp, key)
}

// removeUnlessSame compares files and not names, since one state's folder may
// be a link to the other's.
func (s *Store) removeUnlessSame(key, keep string) error {
	old, err := s.root.Lstat(key)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	kept, err := s.root.Lstat(keep)
	if err != nil || os.SameFile(old, kept) {
		return err
	}
	return s.root.Remove(key)
}
