package image

import (
	"bytes"
	"fmt"
	"slices"
)

// This file compares the manifest that a program serves with the manifest given for its image.
// The program is not run. Its manifest is found by its first line, which every generated manifest shares.

// These parts of a generated manifest enclose its resources and its port. Those say how an
// image is deployed and not what its program does, so they may differ from the program's.
const (
	deploymentStart = "\nresources:\n"
	deploymentEnd   = "\n  invoke: "
)

// checkEmbeddedManifest fails if the program embeds generated manifests, and none of them has the same contract as the given manifest.
// The warning is for a program whose manifest differs only in its resources or port.
func checkEmbeddedManifest(program, given []byte) (warning string, err error) {
	header, _, _ := bytes.Cut(given, []byte("\nname: "))
	for _, rest := range bytes.Split(program, header)[1:] {
		embedded := slices.Concat(header, rest[:min(len(rest), 2*len(given))])
		has, want := firstDifference(withoutDeployment(embedded), withoutDeployment(given))
		switch {
		case bytes.Equal(has, want) && bytes.HasPrefix(embedded, given):
			return "", nil
		case bytes.Equal(has, want):
			return "was built with other resources or another port than this manifest has, and will serve its own at /agent.yaml", nil
		case err == nil:
			err = fmt.Errorf("was built with another manifest: it has %s where the image's manifest has %s. "+
				"Generate from the spec with --go and build again, or name its manifest with --manifest", describeLine(has), describeLine(want))
		}
	}
	return "", err
}

func withoutDeployment(text []byte) []byte {
	before, rest, _ := bytes.Cut(text, []byte(deploymentStart))
	_, after, _ := bytes.Cut(rest, []byte(deploymentEnd))
	return slices.Concat(before, []byte(deploymentEnd), after)
}

// firstDifference returns the first line in which the manifests differ, or two nils. A nil line is the end of its manifest.
// The embedded manifest runs on into the program's other bytes, so it ends at the first line that no generated manifest can have.
func firstDifference(embedded, given []byte) (has, want []byte) {
	for want := range bytes.Lines(given) {
		has, embedded, _ = bytes.Cut(embedded, []byte("\n"))
		if want = bytes.TrimSuffix(want, []byte("\n")); !bytes.Equal(has, want) {
			if !continuesManifest(has) && !bytes.Contains(has, []byte(": ")) {
				has = nil
			}
			return has, want
		}
	}
	if has, _, _ = bytes.Cut(embedded, []byte("\n")); continuesManifest(has) {
		return has, nil
	}
	return nil, nil
}

// continuesManifest reports whether a line can follow the runtime of a generated manifest.
func continuesManifest(line []byte) bool {
	isIndentedKey := bytes.HasPrefix(line, []byte("  ")) && bytes.Contains(line, []byte(":")) && !bytes.ContainsRune(line, 0)
	return isIndentedKey || bytes.HasPrefix(line, []byte("media_types: ")) || slices.Contains([]string{"operations:", "examples:", "errors:", "events:"}, string(line))
}

func describeLine(line []byte) string {
	if line == nil {
		return "nothing more"
	}
	return fmt.Sprintf("%.80q", bytes.TrimSpace(line))
}
