package summarize

import (
	"strings"
	"unicode/utf8"

	"github.com/unikernel-fabric/summarizer/core/internal/outline"
	"github.com/unikernel-fabric/summarizer/core/internal/read"
	"github.com/unikernel-fabric/summarizer/core/internal/word"
)

// Bullets and the stars of emphasis mean something only in the document's layout, so a shortened summary leaves them out. Plain text stays verbatim.

func (d *document) dropsMarks() bool { return d.isShortened && d.Format != read.Text }

// withoutBullet returns a sentence without the bullet that it starts with.
func (d *document) withoutBullet(s outline.Sentence) outline.Sentence {
	if block := &d.Blocks[s.Block]; !block.Role.IsProse() || d.IsInlineCode(s.Start) {
		return s
	}
	text := s.Of(d.Text)
	first, size := utf8.DecodeRuneInString(text)
	rest := word.TrimLeft(text[size:])
	isSpaced := len(rest) < len(text)-size
	// A dash and an "o" have other uses: "-5", "- 5" and "o rei".
	isLookalike := strings.ContainsRune("-–—*+·o", first) && isSpaced && word.StartsWith(rest, word.Upper)
	isItemMark := strings.ContainsRune("-–*+·", first) && isSpaced && d.Blocks[s.Block].Role == outline.Item && int(d.Blocks[s.Block].Start) == s.Start
	isMark := isBulletSign(first) || isLookalike || isItemMark
	if rest != "" && isMark {
		s.Start = s.End - len(rest)
	}
	return s
}

// isBulletSign is true of the signs that are never anything but a bullet. Symbol fonts have theirs in the private use area.
func isBulletSign(r rune) bool {
	isShape, isPrivate := '■' <= r && r <= '◿', 0xE000 <= r && r <= 0xF8FF
	return isShape || isPrivate || strings.ContainsRune("•‣⁃・➢➤❖", r)
}

// writeWithoutStars writes a part of the text with its whitespace collapsed, and without the ** of emphasis that was never closed.
func (d *document) writeWithoutStars(out *strings.Builder, part outline.Span) {
	text := part.Of(d.Text)
	if !strings.Contains(text, "**") && !strings.HasSuffix(text, " .") {
		word.WriteCollapsed(out, text)
		return
	}
	from := out.Len()
	for rest := text; rest != ""; {
		start := part.End - len(rest)
		var piece string
		if piece, rest = word.Cut(rest); !d.IsInlineCode(start) && !d.IsInlineCode(start+len(piece)-1) {
			piece = withoutStars(piece)
		}
		isLoneStop := piece == "." && rest == "" && !d.IsInlineCode(start)
		if piece != "" && out.Len() > from && !isLoneStop {
			out.WriteByte(' ')
		}
		out.WriteString(piece)
	}
	if out.Len() == from {
		word.WriteCollapsed(out, text)
	}
}

// withoutStars takes ** off the ends of a word, inside its last punctuation. The stars of 2**3 stay.
func withoutStars(piece string) string {
	body := strings.TrimRight(piece, ".,:;")
	return strings.TrimSuffix(strings.TrimPrefix(body, "**"), "**") + piece[len(body):]
}
