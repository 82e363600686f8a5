package manifest

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxFileBytes is the limit on a manifest or a spec. It is some hundred times the largest in use.
const MaxFileBytes = 1 << 20

// decodeText returns a file's text with no BOM and with LF line ends, and without what pasting adds.
func decodeText(file string, data []byte) (string, error) {
	if len(data) > MaxFileBytes {
		return "", Problems{{file, 1, 1, "", "the file is over the limit of 1 MiB"}}
	}
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return "", Problems{{file, 1, 1, "", err.Error()}}
	}
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data))
	for i, line := range strings.Split(text, "\n") {
		if !utf8.ValidString(line) {
			return "", Problems{{file, i + 1, 1, "", "the line is not valid UTF-8: save the file as UTF-8"}}
		}
	}
	if noBreakInSyntax.MatchString(text) {
		text = noBreakSpaces.Replace(text)
	}
	return pastedFence.ReplaceAllString(text, "$1$2"), nil
}

var (
	// Text that was copied from a web page or a mail has no-break spaces for ordinary ones. A file that has them only inside its texts means them.
	noBreakInSyntax = regexp.MustCompile(`(?m)(^ *|[-:,|{\[\t] *)[\x{a0}\x{202f}]|[\x{a0}\x{202f}] *([|}\]\t]|$)`)
	noBreakSpaces   = strings.NewReplacer("\u00a0", " ", "\u202f", " ")
	// pastedFence matches a file that was copied along with the code fence around it. The fence's lines are left blank, so the others keep their numbers.
	pastedFence = regexp.MustCompile("(?s)\\A(\\s*)(?:```|~~~)[^\n]*(\n.*\n) *(?:```|~~~)[`~]*\\s*\\z")
)

// parseYAML returns the root of the one document in text.
func parseYAML(file, text string) (*yaml.Node, error) {
	decoder := yaml.NewDecoder(strings.NewReader(text))
	var first, second yaml.Node
	err := decoder.Decode(&first)
	if errors.Is(err, io.EOF) {
		return nil, Problems{{file, 1, 1, "", "the document is empty"}}
	}
	if err == nil {
		if err = decoder.Decode(&second); errors.Is(err, io.EOF) || err == nil && second.Content[0].ShortTag() == "!!null" {
			return first.Content[0], nil
		}
	}
	if err == nil {
		return nil, Problems{{file, second.Line, second.Column, "", "a second YAML document starts here, want only one"}}
	}
	problem := Problem{file, 1, 1, "", "not valid YAML: " + err.Error()}
	if syntax, ok := errors.AsType[*yaml.LoadError](err); ok {
		problem.Line, problem.Column = max(1, syntax.Mark.Line), max(1, syntax.Mark.Column)
		problem.Message = "not valid YAML: " + explainSyntax(text, problem.Line, syntax.Message) + syntax.Message
		if syntax.ContextMsg != "" && syntax.ContextMark.Line != syntax.Mark.Line {
			problem.Message += fmt.Sprintf(" (%s from line %d)", syntax.ContextMsg, syntax.ContextMark.Line)
		}
	}
	return nil, Problems{problem}
}
