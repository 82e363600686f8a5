// Package digeststore keeps the pages of the digest command in a folder, one file for each session.
//
// A file is replaced or removed only if it is exactly as the store wrote it, and only by a later state of the same session.
// The store knows what it wrote from a record of each page, which is in the hidden folder SOURCE/.records.
package digeststore

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"

	"github.com/unikernel-fabric/summarizer/core/digest"
	"github.com/unikernel-fabric/summarizer/internal/files/atomicfile"
)

// A Store is a folder of pages, as one run uses it. Neither a key nor a symbolic link can make
// the store read or write outside that folder.
type Store struct {
	root  *os.Root
	given map[string]bool // the sessions that this run has put, by the paths of their records
	swept map[string]bool // the sources whose temporary files this run has cleared
}

// An Origin is what the store needs to know of the file that a page was made from.
type Origin struct {
	// Private is set if not everyone may read the file. Then only its owner may read the page.
	Private bool
	// History has a checksum of a transcript up to each of its entries. It is nil for a request.
	History []uint32
}

// An Outcome says what [Store.Put] did.
type Outcome struct {
	Written bool   // It is false if the page was already up to date.
	Copy    string // the path in the store at which an earlier page was kept, if one was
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
	return &Store{root: root, given: map[string]bool{}, swept: map[string]bool{}}, nil
}

// Close releases the folder.
func (s *Store) Close() error { return s.root.Close() }

// Put stores d as the session's only page, in place of its earlier page under either state.
// If that would lose anything, Put leaves the file, and returns an error that names the file and the cause.
func (s *Store) Put(d digest.Digest, origin Origin) (Outcome, error) {
	unlock, err := atomicfile.Lock(s.root, ".")
	if err != nil {
		return Outcome{}, err
	}
	defer unlock()
	if !s.swept[d.Source] {
		s.swept[d.Source] = true
		for _, dir := range []string{string(digest.Open), string(digest.Archive), recordFolder} {
			atomicfile.Sweep(s.root, path.Join(d.Source, dir))
		}
	}
	u := update{root: s.root, Digest: d, Origin: origin, isRepeat: s.given[recordPath(d.Source, d.SessionKey)]}
	outcome, err := u.run()
	s.given[recordPath(d.Source, d.SessionKey)] = u.isRepeat || err == nil
	return outcome, err
}

// An update is one call of Put.
type update struct {
	root *os.Root
	digest.Digest
	Origin
	isRepeat bool // This run has already put a page of the session.
	record   record
}

func (u *update) run() (outcome Outcome, err error) {
	u.record = readRecord(u.root, recordPath(u.Source, u.SessionKey))
	otherKey := digest.Key(u.Source, digest.Open, u.SessionKey)
	if u.State == digest.Open {
		otherKey = digest.Key(u.Source, digest.Archive, u.SessionKey)
	}
	old, err := u.readReplaceable(u.Key)
	if err != nil {
		return outcome, err
	}
	var other *atomicfile.Original
	var otherErr error
	if !u.isSameFile(otherKey, u.Key) { // One state's folder may be a link to the other's.
		other, otherErr = u.readReplaceable(otherKey)
	}
	// Someone's own file under the other state is no reason to hold the page back.
	if otherErr != nil && old == nil && !errors.Is(otherErr, errNotAPage) {
		return outcome, otherErr
	}
	if old == nil {
		old, other = other, nil
	}
	if outcome, err = u.write(old); err != nil {
		return outcome, fmt.Errorf("write %s: %w", u.Key, err)
	}
	if other != nil { // Someone has copied the page to the other state.
		if otherErr = u.remove(otherKey, other); otherErr != nil {
			otherErr = fmt.Errorf("%s was left: %w", otherKey, otherErr)
		}
	}
	return outcome, otherErr
}

// readReplaceable returns the file at key, or nil if there is none. It fails if the new page may not take that file's place.
func (u *update) readReplaceable(key string) (file *atomicfile.Original, err error) {
	switch info, statErr := u.root.Lstat(key); {
	case errors.Is(statErr, fs.ErrNotExist):
		return nil, nil
	case statErr != nil:
		return nil, fmt.Errorf("write %s: %w", u.Key, statErr)
	case !info.Mode().IsRegular():
		err = errNotAPage
	default:
		if file, err = atomicfile.Read(u.root, key); err == nil {
			err = u.mayReplace(string(file.Data))
		}
	}
	if err != nil {
		return nil, fmt.Errorf("%s was left: %w", key, err)
	}
	return file, nil
}

func (u *update) isSameFile(a, b string) bool {
	folderA, errA := u.root.Stat(path.Dir(a))
	folderB, errB := u.root.Stat(path.Dir(b))
	return errA == nil && errB == nil && os.SameFile(folderA, folderB)
}

// write puts the page in the place of old, which may be nil. The record is written first, and has both pages,
// so that it is right wherever the run is stopped.
func (u *update) write(old *atomicfile.Original) (outcome Outcome, err error) {
	limit := fs.ModePerm
	if u.Private {
		limit = 0o700
	}
	outcome.Written = old == nil || string(old.Data) != u.Text
	if outcome.Written {
		if err := old.CheckReplaceable(); err != nil {
			return Outcome{}, err
		}
		if outcome.Copy, err = u.keepIfUnrecorded(old); err != nil {
			return Outcome{}, err
		}
	}
	if err := u.record.add(u.root, recordPath(u.Source, u.SessionKey), u.Text, u.History, old); err != nil {
		return Outcome{}, err
	}
	// A page that is up to date is still moved if it is under the wrong state, and closed to others if its transcript is.
	if info, err := u.root.Lstat(u.Key); err == nil && !outcome.Written {
		if info.Mode().Perm()&^limit == 0 {
			return outcome, nil
		}
		return outcome, u.root.Chmod(u.Key, info.Mode()&limit)
	}
	if err := u.root.MkdirAll(path.Dir(u.Key), 0o777); err != nil {
		return Outcome{}, err
	}
	return outcome, atomicfile.Replace(u.root, old, u.Key, []byte(u.Text), limit)
}

func (u *update) remove(key string, file *atomicfile.Original) error {
	if err := file.CheckReplaceable(); err != nil {
		return err
	}
	if _, err := u.keepIfUnrecorded(file); err != nil {
		return err
	}
	return u.root.Remove(key)
}

// keepIfUnrecorded copies a page that has no record, and returns the copy's path. Nothing proves that such a page has not
// been edited. The copy has its secrets hidden, since they may be the reason why the page is being replaced.
func (u *update) keepIfUnrecorded(file *atomicfile.Original) (string, error) {
	if file == nil || string(file.Data) == u.Text || u.record.find(string(file.Data)) != nil {
		return "", nil
	}
	name := path.Join(u.Source, recordFolder, u.SessionKey+"."+checksum(string(file.Data))[:8]+".txt")
	return name, writeFile(u.root, name, []byte(digest.HideSecrets(string(file.Data))), 0o600)
}
