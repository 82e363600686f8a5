// Package digeststore keeps the pages of the digest command in a folder, one file for each session.
package digeststore

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"syscall"

	"github.com/unikernel-fabric/summarizer/core/digest"
	"github.com/unikernel-fabric/summarizer/internal/files/atomicfile"
)

// A Store is a folder of pages. Neither a key nor a symbolic link can make
// the store read or write outside that folder.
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

// Put stores d as the session's only page. written is false if the page was already up to date.
// The page replaces the session's earlier page under either state, as [atomicfile.Replace] does.
// A failed write leaves the earlier page.
func (s *Store) Put(d digest.Digest) (written bool, err error) {
	unlock, err := s.lock()
	if err != nil {
		return false, fmt.Errorf("lock the folder: %w", err)
	}
	defer unlock()
	otherKey := digest.Key(d.Source, digest.Open, d.SessionKey)
	if d.State == digest.Open {
		otherKey = digest.Key(d.Source, digest.Archive, d.SessionKey)
	}
	if written, err = s.write(d, otherKey); err != nil {
		return false, fmt.Errorf("write %s: %w", d.Key, err)
	}
	// Someone may have copied a page to the other state.
	if err := s.removeUnlessSame(otherKey, d.Key); err != nil {
		return written, fmt.Errorf("remove the old page %s: %w", otherKey, err)
	}
	return written, nil
}

// lock waits until no other run is putting a page in the store. The lock is on the folder itself, so it leaves no file.
func (s *Store) lock() (unlock func() error, err error) {
	folder, err := s.root.Open(".")
	if err != nil {
		return nil, err
	}
	if err := syscall.Flock(int(folder.Fd()), syscall.LOCK_EX); err != nil {
		folder.Close()
		return nil, err
	}
	return folder.Close, nil
}

func (s *Store) write(d digest.Digest, otherKey string) (written bool, err error) {
	var old *atomicfile.Original
	switch {
	case s.isPage(d.Key):
		if old, err = atomicfile.Read(s.root, d.Key); err == nil && string(old.Data) == d.Text {
			return false, nil
		}
	case s.isPage(otherKey):
		old, err = atomicfile.Read(s.root, otherKey)
	}
	if err := cmp.Or(err, s.root.MkdirAll(path.Dir(d.Key), 0o777)); err != nil {
		return false, err
	}
	return true, atomicfile.Replace(s.root, old, d.Key, []byte(d.Text))
}

// isPage reports whether key names a regular file. A symbolic link is not a page: it is replaced and never followed.
func (s *Store) isPage(key string) bool {
	info, err := s.root.Lstat(key)
	return err == nil && info.Mode().IsRegular()
}

// removeUnlessSame removes the page at key, unless key and keep name the same
// file, as they do when one state's folder is a link to the other state's.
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
