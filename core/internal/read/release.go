package read

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/unikernel-fabric/summarizer/core/internal/outline"
	"github.com/unikernel-fabric/summarizer/core/internal/split"
	"github.com/unikernel-fabric/summarizer/core/internal/word"
)

// maxReleaseHeading is the length of "## [Release 10.20.30-rc.1] - September 28, 2026", with room to spare.
const maxReleaseHeading = 80

// maxProductWords is the longest name of a product that may come before the version.
const maxProductWords = 3

type version [3]int

// releases gathers the headings of a changelog, to find the part that is about its newest release.
type releases struct {
	count       int
	newest      version
	start, end  int // the offsets of the newest release's section; end is 0 until another release follows
	previous    version
	rising      bool // Some version is higher than the previous version.
	hasSections bool // Some heading has a title after its number, as a numbered section does.
}

// add records the version in a line that may be a heading. The line starts at the offset start.
func (r *releases) add(start int, text string) {
	v, isBare, ok := versionIn(text)
	if !ok {
		return
	}
	if r.count > 0 && r.end == 0 {
		r.end = start
	}
	r.rising = r.rising || r.count > 0 && slices.Compare(v[:], r.previous[:]) > 0
	r.hasSections = r.hasSections || !isBare
	if r.count == 0 || slices.Compare(v[:], r.newest[:]) > 0 {
		r.newest, r.start, r.end = v, start, 0
	}
	r.count++
	r.previous = v
}

// versionIn returns the version that a heading has among its first words.
// isBare reports that the heading is plainly a release's: the version has three numbers, and no letters follow.
func versionIn(heading string) (v version, isBare, ok bool) {
	if len(heading) > maxReleaseHeading || !strings.Contains(heading, ".") {
		return v, false, false
	}
	piece, rest := word.Cut(strings.TrimLeft(heading, "#=* "))
	// A name may come first, if the heading says that it is a release or has a date.
	for skipped := 0; !strings.ContainsAny(piece, "0123456789"); skipped++ {
		isRelease := strings.EqualFold(piece, "version") || strings.EqualFold(piece, "release") || strings.Contains(rest, " 20") || strings.Contains(rest, "(20")
		if !isRelease || skipped == maxProductWords {
			return v, false, false
		}
		piece, rest = word.Cut(rest)
	}
	piece = strings.TrimLeft(piece, "[(vV")
	digits := piece[:len(piece)-len(strings.TrimLeft(piece, "0123456789."))]
	numbers := 0
	for number := range strings.SplitSeq(strings.TrimSuffix(digits, "."), ".") {
		if number == "" || len(number) > len("2026") || numbers == len(v) {
			return v, false, false
		}
		for _, digit := range number {
			v[numbers] = 10*v[numbers] + int(digit-'0')
		}
		numbers++
	}
	isDate := v[2] > 1900 // 28.09.2026
	return v, numbers == len(v) && !strings.ContainsFunc(rest, unicode.IsLetter), numbers >= 2 && !isDate
}

// labelOldReleases labels everything in a changelog but the newest release as minor.
// Numbered sections look like releases, but their numbers rise, and they have titles.
func labelOldReleases(o *outline.Outline) {
	var r releases
	for i, b := range o.Blocks {
		if text := o.TextOf(outline.BlockID(i)); b.Standing != outline.Aside && (b.Role == outline.Heading || b.Role == outline.Paragraph && !split.Terminated(text)) {
			r.add(int(b.Start), text)
		}
	}
	if r.count < 2 || r.rising && r.hasSections {
		return
	}
	end := cmp.Or(r.end, len(o.Text))
	o.Release = o.SentenceAt(r.start).Block
	for i := range o.Blocks {
		switch b := &o.Blocks[i]; {
		case b.Standing == outline.Aside:
		case int(b.Start) < r.start || int(b.Start) >= end:
			b.Standing = outline.Minor
		}
	}
}
