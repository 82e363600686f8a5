package atomicfile

import (
	"encoding/binary"
	"errors"
	"maps"
	"os"
	"testing"

	"golang.org/x/sys/unix"
)

// aclFor returns Linux's form of an ACL that lets one more user read.
func aclFor(user uint32) []byte {
	const version, nobody = 2, ^uint32(0)
	const owner, namedUser, group, mask, others = 0x01, 0x02, 0x04, 0x10, 0x20
	acl, _ := binary.Append(binary.LittleEndian.AppendUint32(nil, version), binary.LittleEndian, []struct {
		Tag, Rights uint16
		ID          uint32
	}{{owner, 6, nobody}, {namedUser, 4, user}, {group, 0, nobody}, {mask, 4, nobody}, {others, 0, nobody}})
	return acl
}

func TestAttributesAreKeptAndNoneIsInherited(t *testing.T) {
	for name, attributes := range map[string]map[string]string{
		"none": {},
		"some": {"system.posix_acl_access": string(aclFor(1234)), "user.tag": "red", "user.empty": ""},
	} {
		t.Run(name, func(t *testing.T) {
			root, _ := inNewFolder(t)
			if err := unix.Setxattr(".", "system.posix_acl_default", aclFor(999), 0); err != nil {
				t.Skip("the file system has no ACLs:", err)
			}
			for name, value := range attributes {
				must(t, unix.Setxattr("a.md", name, []byte(value), 0))
			}
			must(t, rewrite("a.md", []byte("new")))
			now, err := Read(root, "a.md")
			must(t, err)
			delete(now.access.attributes, "security.selinux")
			if !maps.Equal(now.access.attributes, attributes) {
				t.Errorf("got %q, want %q", now.access.attributes, attributes)
			}
			wantOnly(t, "a.md", "new")
		})
	}
}

func TestAWriteThatIsStillToComeIsKept(t *testing.T) {
	inNewFolder(t)
	editor, err := os.OpenFile("a.md", os.O_WRONLY|os.O_APPEND, 0)
	must(t, err)
	if err := rewrite("a.md", []byte("ours")); !errors.Is(err, errChanged) {
		t.Errorf("got %v, want %v", err, errChanged)
	}
	_, err = editor.WriteString(" and new")
	must(t, err, editor.Close())
	wantOnly(t, "a.md", "old and new")
}
