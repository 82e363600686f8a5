package compose

import (
	"strings"

	"github.com/unikernel-fabric/summarizer/core/compose/internal/yaml"
)

// maxFrontMatterBytes is some hundred times the front matter of a usual record. It bounds the parsers' memory.
const maxFrontMatterBytes = 64 << 10

// frontMatter is the block at the top of a file. Values stay YAML nodes, so that dates
// and numbers such as 007 are still as they were written.
type frontMatter struct {
	text      string
	firstLine int                   // the number of the file's line on which text starts
	fields    map[string]yaml.Entry // the top-level entries
}

// lineAt returns the number of the file's line that has an offset of the text.
func (f frontMatter) lineAt(offset int) int {
	return f.firstLine + strings.Count(f.text[:offset], "\n")
}

// parseYAML fills in the fields from the text.
func (f *frontMatter) parseYAML() error {
	if err := checkSpaces(f.text, f.firstLine); err != nil {
		return err
	}
	root, err := yaml.Parse(f.text)
	switch {
	case err != nil && err.TooLarge:
		return parseErrorf(f.lineAt(err.Offset), ErrTooLarge, "%s", err.Message)
	case err != nil:
		return parseErrorf(f.lineAt(err.Offset), ErrMalformed, "%s", err.Message)
	case root == nil:
		return nil
	case root.Kind != yaml.Mapping:
		return parseErrorf(f.lineAt(root.Offset), ErrMalformed, "want lines of the form key: value")
	}
	for _, entry := range root.Entries {
		if entry.Key.Kind == yaml.Scalar {
			f.fields[entry.Key.Value] = entry
		}
	}
	return nil
}
