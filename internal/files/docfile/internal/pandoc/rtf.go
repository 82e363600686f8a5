package pandoc

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"unicode/utf16"

	"golang.org/x/text/encoding/htmlindex"
)

// maxGroups bounds the nesting of an RTF document's braces.
const maxGroups = 256

// codePages gives the Windows code page of a font's character set.
var codePages = map[int]int{0: 1252, 77: 10000, 128: 932, 129: 949, 134: 936, 136: 950, 161: 1253, 162: 1254, 163: 1258, 177: 1255, 178: 1256, 186: 1257, 204: 1251, 222: 874, 238: 1250}

// encodings names the code pages whose names are not "windows-" and the number.
var encodings = map[int]string{866: "ibm866", 932: "shift_jis", 936: "gbk", 949: "euc-kr", 950: "big5", 10000: "macintosh", 65001: "utf-8"}

var controlWord = regexp.MustCompile(`^\\([a-zA-Z]+)(-?[0-9]+)? ?`)

// A group is the state that lasts until a closing brace.
type group struct {
	font      int
	unread    bool // Only the braces are written.
	fallbacks int  // how many characters follow each \u, for programs that know no Unicode
}

// An rtfRewriter is the state of [simplifyRTF].
type rtfRewriter struct {
	out         bytes.Buffer
	groups      []group
	codePage    int
	defaultFont int
	fontPages   map[int]int
	encoded     []byte   // text in the font's code page that is not yet written
	units       []uint16 // text in UTF-16 that is not yet written
	skip        int      // how many fallback characters are still to come
	err         error
}

// simplifyRTF returns a document with all its text in UTF-8, and with its text boxes as footnotes. Without this
// pandoc takes every code page to be the Western one, drops the letter after a \u, and drops emoji, fields and text boxes.
func simplifyRTF(data []byte) ([]byte, error) {
	r := rtfRewriter{groups: []group{{fallbacks: 1}}, fontPages: map[int]int{}}
	for len(data) > 0 && r.err == nil {
		data = data[r.next(data):]
	}
	r.flush()
	return r.out.Bytes(), r.err
}

// next rewrites the token that data starts with, and returns the token's size.
func (r *rtfRewriter) next(data []byte) int {
	switch data[0] {
	case '{':
		r.brace('{')
		if r.groups = append(r.groups, *r.group()); len(r.groups) > maxGroups {
			r.err = fmt.Errorf("its RTF is nested over the limit of %d levels", maxGroups)
		}
	case '}':
		r.brace('}')
		r.groups = r.groups[:max(len(r.groups)-1, 1)]
	case '\r', '\n':
	case '\\':
		return r.control(data)
	default:
		r.character(data[0])
	}
	return 1
}

func (r *rtfRewriter) group() *group { return &r.groups[len(r.groups)-1] }

// control rewrites the control word, escape or symbol that data starts with, and returns its size.
func (r *rtfRewriter) control(data []byte) int {
	const escapeSize = len(`\'e9`)
	if match := controlWord.FindSubmatch(data); match != nil {
		name := string(match[1])
		n, _ := strconv.Atoi(string(match[2]))
		if name == "bin" { // That many bytes of a picture follow.
			return len(match[0]) + min(max(n, 0), len(data)-len(match[0]))
		}
		r.word(name, n, `\`+name+string(match[2])+" ")
		return len(match[0])
	}
	if len(data) >= escapeSize && data[1] == '\'' {
		b, err := strconv.ParseUint(string(data[2:escapeSize]), 16, 8)
		if err != nil {
			r.err = errors.New(`it is a damaged RTF document: \' is not followed by a hexadecimal number`)
		}
		r.character(byte(b))
		return escapeSize
	}
	symbol := data[:min(len(data), 2)]
	switch {
	case bytes.ContainsAny(symbol[1:], `\{}`):
		r.character(symbol[1])
	case bytes.ContainsAny(symbol[1:], "\r\n"): // pandoc stops reading at a backslash before a CR.
		r.markup(`\par `)
	default:
		r.markup(string(symbol))
	}
	return len(symbol)
}

// word handles a control word and its number. written is what pandoc gets, unless pandoc would misread the word.
func (r *rtfRewriter) word(name string, n int, written string) {
	switch name {
	case "u":
		if r.group().unread {
			return
		}
		if len(r.encoded) > 0 {
			r.flush()
		}
		r.units, r.skip = append(r.units, uint16(n)), r.group().fallbacks
		if n > 0xFFFF { // pandoc itself writes an emoji as one number.
			r.units = utf16.AppendRune(r.units[:len(r.units)-1], rune(n))
		}
		return
	case "itap": // Told how deep a table is, a new pandoc can lose the inner one. Without this word its cells are paragraphs.
		return
	// These are a picture, an object, a field's code, a shape's property, a shape's copy for old programs, and an inner table's layout.
	case "pict", "objdata", "fldinst", "sp", "shprslt", "nesttableprops":
		r.group().unread = true
		fallthrough
	case "shp", "shpinst", "field", "fldrslt": // Without these words and the \* before them, pandoc reads the text inside.
		r.flush()
		r.out.Truncate(len(bytes.TrimSuffix(r.out.Bytes(), []byte(`\*`))))
		return
	case "nestcell", "sect", "page", "column": // pandoc would join the words on either side of these.
		written = `\par `
	case "enspace", "emspace", "qmspace":
		written = " "
	case "shptxt":
		written = `\footnote `
	}
	r.markup(written)
	switch name {
	case "uc":
		r.group().fallbacks = n
	case "ansicpg":
		r.codePage = n
	case "deff":
		r.defaultFont, r.group().font = n, n
	case "plain":
		r.group().font = r.defaultFont
	case "f":
		r.group().font = n
	case "fcharset":
		r.fontPages[r.group().font] = codePages[n]
	}
}

func (r *rtfRewriter) character(b byte) {
	if r.skip > 0 || r.group().unread {
		r.skip--
		return
	}
	if len(r.units) > 0 {
		r.flush()
	}
	r.encoded = append(r.encoded, b)
}

func (r *rtfRewriter) markup(text string) {
	r.flush()
	if !r.group().unread {
		r.out.WriteString(text)
	}
}

func (r *rtfRewriter) brace(b byte) {
	r.flush()
	r.out.WriteByte(b)
}

// flush writes the text that has been gathered.
func (r *rtfRewriter) flush() {
	text := []byte(string(utf16.Decode(r.units)))
	if bytes.ContainsFunc(r.encoded, func(c rune) bool { return c > '~' }) {
		page := cmp.Or(r.fontPages[r.group().font], r.codePage, 1252)
		encoding, err := htmlindex.Get(cmp.Or(encodings[page], fmt.Sprint("windows-", page)))
		if err != nil {
			r.err = fmt.Errorf("its code page %d is not known", page)
			return
		}
		r.encoded, _ = encoding.NewDecoder().Bytes(r.encoded) // A bad byte becomes U+FFFD.
	}
	for _, b := range append(text, r.encoded...) {
		if b == '\\' || b == '{' || b == '}' {
			r.out.WriteByte('\\')
		}
		r.out.WriteByte(b)
	}
	r.encoded, r.units, r.skip = r.encoded[:0], r.units[:0], 0
}
