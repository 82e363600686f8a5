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
	count        int
	first        outline.BlockID // the first block that has a version
	newest       version
	start, end   outline.BlockID // the blocks of the newest release's section; end is 0 until another release follows
	previous     version
	rises        int  // the number of versions that are higher than the previous version
	inBackMatter int  // the number of versions that are in a section such as "Changelog" at the back of the document
	hasSections  bool // Some heading has a title after its number, as a numbered section does.
}

// add records the version in a block that may be a heading.
func (r *releases) add(id outline.BlockID, standing outline.Standing, text string) {
	v, isBare, ok := versionIn(text)
	if !ok {
		return
	}
	if r.count == 0 {
		r.first = id
	} else if r.end == 0 {
		r.end = id
	}
	isRise := r.count > 0 && slices.Compare(v[:], r.previous[:]) > 0
	if isRise {
		r.rises++
	}
	if standing == outline.Minor {
		r.inBackMatter++
	}
	r.hasSections = r.hasSections || !isBare
	// If the versions rise to the newest one again, its first mention was in a table of contents.
	if r.count == 0 || isRise && slices.Compare(v[:], r.newest[:]) >= 0 {
		r.newest, r.start, r.end = v, id, 0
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
	// A date such as "2026.09.28" is the version itself, unless another version follows.
	opensWithDate := len(strings.TrimSuffix(piece, ",")) == len("2026-09-28") && strings.HasPrefix(piece, "20") && strings.Contains(rest, ".")
	if opensWithDate {
		piece, rest = word.Cut(rest)
	}
	// A name may come first, if the heading says that it is a release or has a date.
	for skipped := 0; !strings.ContainsAny(piece, "0123456789"); skipped++ {
		hasDate := opensWithDate || strings.Contains(rest, " 20") || strings.Contains(rest, "(20")
		isRelease := hasDate || strings.EqualFold(piece, "version") || strings.EqualFold(piece, "release")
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
func labelOldReleases(o *outline.Outline) {
	var r releases
	for i, b := range o.Blocks {
		id := outline.BlockID(i)
		text := o.TextOf(id)
		mayHead := b.Role == outline.Heading || b.Role == outline.Paragraph && !split.Terminated(text)
		if b.Standing != outline.Aside && mayHead {
			r.add(id, b.Standing, text)
		}
	}
	// Numbered sections look like releases, but their numbers rise, and they have titles.
	// A long changelog may have a few releases out of order.
	const releasesPerRise = 10
	if r.count < 2 || r.hasSections && r.rises*releasesPerRise > r.count {
		return
	}
	// A manual may name its version near the top, and still keep most of its releases at the back.
	if !opensDocument(o, r.first) || 2*r.inBackMatter > r.count {
		return
	}
	end := cmp.Or(r.end, outline.BlockID(len(o.Blocks)))
	o.Release = r.start
	for i := range o.Blocks {
		b, id := &o.Blocks[i], outline.BlockID(i)
		if b.Standing != outline.Aside && (id < r.start || id >= end) {
			b.Standing = outline.Minor
		}
	}
}

// opensDocument reports whether the first release comes where it would in a changelog: after no more than an introduction
// and the changes that are not released yet. A README that lists its releases in one of its sections is not a changelog.
func opensDocument(o *outline.Outline, first outline.BlockID) bool {
	const maxSectionsBefore = 2
	sections := 0
	for i, b := range o.Blocks[:first] {
		id := outline.BlockID(i)
		if b.Role != outline.Heading || b.Standing == outline.Aside || o.MainSection(id) != id {
			continue
		}
		sections++
		if holdsRelease := sectionEnd(o, id) > first; sections > maxSectionsBefore || holdsRelease && b.Start > minProseBytes {
			return false
		}
	}
	return true
}
