package atomicfile

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// An access is the metadata that a replacement must preserve: who can read the file, and how many names the file has.
type access struct {
	mode         fs.FileMode
	owner, group int
	links        int
	attributes   map[string]string // the extended attributes, of which Linux's ACL is one
}

func accessOf(file *os.File) (access, error) {
	info, err := file.Stat()
	if err != nil {
		return access{}, err
	}
	stat := info.Sys().(*syscall.Stat_t)
	attributes, err := attributesOf(int(file.Fd()))
	if err != nil {
		return access{}, fmt.Errorf("cannot read its extended attributes: %w", err)
	}
	return access{info.Mode(), int(stat.Uid), int(stat.Gid), int(stat.Nlink), attributes}, nil
}

func attributesOf(fd int) (map[string]string, error) {
	names, err := readSized(func(buffer []byte) (int, error) { return unix.Flistxattr(fd, buffer) })
	if errors.Is(err, errors.ErrUnsupported) { // The file system has no extended attributes.
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	attributes := map[string]string{}
	for name := range strings.FieldsFuncSeq(names, func(r rune) bool { return r == 0 }) {
		if attributes[name], err = readSized(func(buffer []byte) (int, error) { return unix.Fgetxattr(fd, name, buffer) }); err != nil {
			return nil, err
		}
	}
	return attributes, nil
}

// readSized makes a system call twice: with no buffer to learn the size of the result, and then to read the result.
func readSized(call func(buffer []byte) (int, error)) (string, error) {
	size, err := call(nil)
	if err != nil || size == 0 {
		return "", err
	}
	buffer := make([]byte, size)
	size, err = call(buffer)
	return string(buffer[:max(size, 0)]), err
}

func (a access) equal(b access) bool {
	return a.mode == b.mode && a.owner == b.owner && a.group == b.group && a.links == b.links && maps.Equal(a.attributes, b.attributes)
}

// giveTo applies the access to a new file. The mode is set last, because a change of owner clears the set-group bit.
func (a access) giveTo(file *os.File) error {
	fd := int(file.Fd())
	now, err := accessOf(file)
	if err != nil {
		return err
	}
	if now.owner != a.owner || now.group != a.group {
		if err := unix.Fchown(fd, a.owner, a.group); err != nil {
			return fmt.Errorf("cannot keep its owner and group (%d:%d): %w", a.owner, a.group, err)
		}
	}
	for name := range now.attributes { // A new file inherits its folder's default ACL.
		if _, wanted := a.attributes[name]; !wanted && strings.HasPrefix(name, "system.") {
			if err := unix.Fremovexattr(fd, name); err != nil {
				return fmt.Errorf("cannot keep it free of its folder's ACL: %w", err)
			}
		}
	}
	for name, value := range a.attributes {
		if inherited, has := now.attributes[name]; has && inherited == value {
			continue // Setting a security label needs a privilege, even if the label stays the same.
		}
		if err := unix.Fsetxattr(fd, name, []byte(value), 0); err != nil {
			return fmt.Errorf("cannot keep its extended attribute %s: %w", name, err)
		}
	}
	// The system drops the set-group bit, with no error, for a user outside the group.
	refusal := file.Chmod(a.mode)
	info, err := file.Stat()
	if err == nil && info.Mode() != a.mode {
		return errors.Join(fmt.Errorf("cannot keep its mode %v", a.mode), refusal)
	}
	return err
}
