package digeststore

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"

	"github.com/unikernel-fabric/summarizer/internal/files/atomicfile"
)

// recordFolder is beside the folders of the two states, so no key can name it.
const recordFolder = ".records"

func recordPath(source, sessionKey string) string {
	return path.Join(source, recordFolder, sessionKey+".json")
}

// A record lists what the store last wrote for a session, and the page before that.
type record []version

// A version is one page that the store wrote. The last three fields place it in its transcript's history, and are 0 for a request.
type version struct {
	SHA256  string `json:"sha256"`
	Entries int    `json:"entries,omitempty"`
	First   uint32 `json:"first,omitempty"`
	Last    uint32 `json:"last,omitempty"`
}

func checksum(page string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(page))) }

// readRecord returns nil if the record is missing or damaged. Its page is then treated with the care that any page with no record gets.
func readRecord(root *os.Root, name string) (r record) {
	file, err := atomicfile.Read(root, name)
	if err != nil || json.Unmarshal(file.Data, &r) != nil {
		return nil
	}
	return r
}

// find returns the version of a page, or nil if the store did not write these bytes.
func (r record) find(page string) *version {
	sum := checksum(page)
	if i := slices.IndexFunc(r, func(v version) bool { return v.SHA256 == sum }); i >= 0 {
		return &r[i]
	}
	return nil
}

// add writes the record of a page that is about to replace old, which may be nil.
func (r record) add(root *os.Root, name, page string, history []uint32, old *atomicfile.Original) error {
	added := record{{SHA256: checksum(page), Entries: len(history)}}
	if len(history) > 0 {
		added[0].First, added[0].Last = history[0], history[len(history)-1]
	}
	if old != nil {
		earlier := cmp.Or(r.find(string(old.Data)), &version{SHA256: checksum(string(old.Data))})
		if earlier.SHA256 != added[0].SHA256 {
			added = append(added, *earlier)
		} else if r.find(page) != nil && earlier.Entries >= len(history) {
			return nil
		}
	}
	return added.write(root, name)
}

func (r record) write(root *os.Root, name string) error {
	text, err := json.Marshal(r)
	if err != nil {
		return err
	}
	return writeFile(root, name, append(text, '\n'), fs.ModePerm)
}

// writeFile writes one of the store's own files.
func writeFile(root *os.Root, name string, data []byte, limit fs.FileMode) error {
	if err := root.MkdirAll(path.Dir(name), 0o777); err != nil {
		return err
	}
	return atomicfile.Replace(root, nil, name, data, limit)
}
