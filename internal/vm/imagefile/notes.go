package imagefile

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/unikernel-fabric/summarizer/agent/token"
)

// Notes are what a host must know about an image that a manifest does not say.
// They are comments at the end of the image's manifest, and most images need none.
type Notes struct {
	DHCP        bool   // The guest asks for its address, rather than having the fixed address of QEMU's user-mode network.
	TokenHashes string // the guest's TOKEN_SHA256, if it has one
}

const (
	dhcpNote  = "# image: built with --dhcp"
	tokenNote = "# image: built with " + token.Variable + "="
)

// Comments returns the lines to put after the manifest.
func (n Notes) Comments() (lines string) {
	if n.DHCP {
		lines += dhcpNote + "\n"
	}
	if n.TokenHashes != "" {
		lines += tokenNote + strings.Join(strings.Fields(n.TokenHashes), "") + "\n"
	}
	return lines
}

// ReadNotes returns an image's notes. It fails if the image has a manifest that is unreadable, missing or changed,
// since the token hashes would then be lost. An image that was built with no manifest uses DHCP and takes no token.
func ReadNotes(image string) (Notes, error) {
	text, err := os.ReadFile(Manifest(image))
	if errors.Is(err, fs.ErrNotExist) && !exists(Checksums(image)) {
		return Notes{DHCP: true}, nil
	}
	if err := cmp.Or(err, Verify(image, Manifest(image))); err != nil {
		return Notes{}, fmt.Errorf("cannot tell whether the image takes a token: %w", err)
	}
	notes := Notes{DHCP: !HasManifest(image)}
	for line := range strings.Lines(string(text)) {
		line = strings.TrimRight(line, "\r\n")
		notes.DHCP = notes.DHCP || line == dhcpNote
		if hashes, ok := strings.CutPrefix(line, tokenNote); ok {
			notes.TokenHashes = hashes
		}
	}
	return notes, nil
}
