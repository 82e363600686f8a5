package imagefile

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// ChecksumLine returns the line for a file in the form that `sha256sum -c` reads.
func ChecksumLine(path string, data []byte) string {
	name := filepath.Base(path)
	escaped := strings.NewReplacer(`\`, `\\`, "\n", `\n`, "\r", `\r`).Replace(name)
	line := fmt.Sprintf("%x  %s\n", sha256.Sum256(data), escaped)
	if escaped != name {
		return `\` + line
	}
	return line
}

// Sum returns a file's SHA-256 in hexadecimal.
func Sum(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	sum := sha256.New()
	_, err = io.Copy(sum, file)
	return fmt.Sprintf("%x", sum.Sum(nil)), err
}

// Verify checks the files at paths against the image's checksums. An image that has no checksums passes.
func Verify(image string, paths ...string) error {
	list, err := os.ReadFile(Checksums(image))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	for _, path := range paths {
		sum, err := Sum(path)
		if err != nil {
			return err
		}
		// The names in the list are not compared, so that an image's files can be renamed together.
		if !strings.Contains(strings.ToLower(string(list)), sum) {
			return fmt.Errorf("%s is damaged or was changed (its checksum is not in %s): build it again with `summarizer image`",
				path, Checksums(image))
		}
	}
	return nil
}
