package rank

import (
	"math/bits"

	"github.com/unikernel-fabric/summarizer/core/internal/flat"
	"github.com/unikernel-fabric/summarizer/core/internal/lang"
	"github.com/unikernel-fabric/summarizer/core/internal/outline"
)

// This file gives a candidate the values of its features.

// A termSums adds up what is known of one sentence's terms.
type termSums struct {
	weight, top, firstWeight                float32
	words, inTitle, inHeading, first, alone int // of its words other than stop words
	stops, chatter                          int
	roles                                   lang.Role
}

func (r *ranking) sumTerms(i int) (s termSums) {
	for _, id := range r.terms(i) {
		t := &r.index.terms[id]
		isFirst := count(t.first == uint32(i+1))
		s.weight += t.weight
		s.firstWeight += float32(t.weight * float32(isFirst))
		s.roles |= t.role
		s.chatter += count(t.role.Is(lang.Chatter))
		if t.is(stopWord) {
			s.stops++
			continue
		}
		if t.weight > s.top {
			s.top = t.weight
		}
		s.words++
		s.inTitle += count(t.is(inTitle))
		s.inHeading += count(t.is(inHeading))
		s.first += isFirst
		s.alone += count(t.sentences == 1)
	}
	s.weight += leastWeight
	return s
}

// leastWeight is what a sentence weighs if the index had no room for any of its terms.
const leastWeight = 0.01

func (f *Features) setTerms(c *Candidate, s *termSums, titleLength int) {
	perWord := 1 / float32(s.words+1)
	f[termWeight] = flat.Log32(s.weight) / 2
	f[termDensity] = flat.Log32(s.weight/float32(c.words+overheadWords)) / 2
	f[topWeight], f[firstWeight] = s.top/s.weight, s.firstWeight/s.weight
	f[titleWords], f[titleHeld] = float32(s.inTitle)*perWord, float32(s.inTitle)/float32(titleLength+1)
	perToken := 3 / float32(s.words+s.stops+1)
	f[stopShare], f[chatterShare] = float32(s.stops)*perToken, float32(s.chatter)*perToken
	f[headingWords], f[newWords], f[loneWords] = float32(s.inHeading)*perWord, float32(s.first)*perWord, float32(s.alone)*perWord
}

// overheadWords is added to a sentence's length wherever something is divided by it, so that very short sentences do not win on density.
const overheadWords = 8

// factLists are the cues of a sentence that states something, and asideLists those of one that only talks around it.
const (
	factLists = lang.Decided | lang.Duty | lang.Cause | lang.Finding | lang.Change | lang.Trouble | lang.Aim | lang.Announcing |
		lang.Advice | lang.Payment | lang.Ending | lang.Amount | lang.Stress | lang.Rights
	asideLists = lang.Hedge | lang.Example | lang.Routine | lang.Legalese | lang.Courtesy | lang.Referring | lang.Discussing
)

func (f *Features) setCues(c *Candidate, roles lang.Role) {
	clear(f[cueDuty : cueParty+1])
	for cues := uint64(roles&lang.Cues) / uint64(lang.Duty); cues != 0; cues &= cues - 1 {
		f[int(cueDuty)+bits.TrailingZeros64(cues)] = 1 // These features are in the order of their lists.
	}
	f[cueDecided], f[cueDeciding] = one(roles.Is(lang.Decided)), one(roles.Is(lang.Deciding))
	f[cueGenre], f[cueCalendar] = one(roles.Is(lang.Genre)), one(roles.Is(lang.Calendar))

	facts := bits.OnesCount64(uint64(roles&factLists)) + bits.OnesCount32(uint32(c.traits&(hasMoney|hasPercent|hasSpan))) + count(c.shares.numbers > 0)
	asides := bits.OnesCount64(uint64(roles&asideLists)) + count(c.is(asks))
	const typicalWords = 12
	perLength := typicalWords / float32(c.words+overheadWords)
	f[factCues], f[factDensity], f[noFactCue] = float32(facts), float32(facts)*perLength, one(facts == 0)
	f[asideCues], f[asideDensity] = float32(asides), float32(asides)*perLength
}

func (f *Features) setShape(c *Candidate, wordsWithNeeds int) {
	const fewWords, manyWords = 10, 40
	f[length], f[costs] = flat.Log32(float32(c.words+1))/2, flat.Log32(float32(wordsWithNeeds+1))/2
	f[veryShort], f[veryLong] = one(c.words < fewWords), one(c.words > manyWords)
	f[unterminated] = one(!c.is(terminated))
	f[question], f[quotation] = one(c.is(asks)), one(c.is(quotes))
	f[leansBack], f[lowerStart] = one(c.is(refersBack)), one(c.is(startsLower))
	f[defines], f[aboutItself] = one(c.is(definition)), one(c.is(namesItself))
	f[money], f[percentage], f[timeSpan] = one(c.is(hasMoney)), one(c.is(hasPercent)), one(c.is(hasSpan))
	f[anyNumber], f[mostlyCapitals] = one(c.shares.numbers > 0), one(c.shares.capitals > wholeShare*2/3)

	// These shares are seldom over a third, so they are scaled up to vary as much as other features do.
	const scale = 3.0 / wholeShare
	f[numberShare], f[symbolShare] = float32(c.shares.numbers)*scale, float32(c.shares.symbols)*scale
	f[capitalShare], f[commaShare] = float32(c.shares.capitals)*scale, float32(c.shares.commas)*scale
}

// A walk follows the candidates, in order, through the sections of their text.
type walk struct {
	bodyWords, wordsBefore int  // of the text's own prose
	hasSentence            bool // A full sentence has been passed.

	heading, main  outline.BlockID
	mainSections   int // how many main sections with prose came before main
	wordsInSection int
	headingRoles   lang.Role
	block          outline.BlockID
}

// setPlace moves the walk to a candidate. The features that a block or a section shares are set only as it is entered.
func (w *walk) setPlace(f *Features, r *ranking, c *Candidate) {
	if c.block != w.block {
		w.enterBlock(f, r, c.block)
	}
	const sentenceWords, paragraphWords, pageWords = 25, 100, 400
	before := float32(w.wordsBefore)
	f[atStart], f[nearStart], f[onFirstPage] = fade(sentenceWords, before), fade(paragraphWords, before), fade(pageWords, before)
	f[distance] = flat.Log32(before+sentenceWords) / 3
	f[progress] = before / float32(w.bodyWords+1)
	f[nearEnd] = fade(paragraphWords, float32(max(w.bodyWords-w.wordsBefore-int(c.words), 0)))
	isSentence := c.tier == prose && c.is(terminated)
	f[firstSentence], w.hasSentence = one(isSentence && !w.hasSentence), w.hasSentence || isSentence
	f[opensParagraph] = one(r.Blocks[c.block].Start == c.start)
	f[endsParagraph] = one(r.EndsBlock(c.sentence()))
	f[opensSection], f[earlyInSection] = one(w.wordsInSection == 0), fade(paragraphWords/2, float32(w.wordsInSection))
	f[distanceInSection] = flat.Log32(float32(w.wordsInSection+sentenceWords/2)) / 3
	f[opensEarlySection], f[opensLargeSection] = f[opensSection]*f[earlySection], f[opensSection]*f[sectionSize]
	if c.is(inBody) {
		w.wordsBefore, w.wordsInSection = w.wordsBefore+int(c.words), w.wordsInSection+int(c.words)
	}
}

func (w *walk) enterBlock(f *Features, r *ranking, id outline.BlockID) {
	b := &r.Blocks[id]
	if heading := r.SectionOf(id); heading != w.heading || w.block == outline.None {
		w.enterSection(f, r, heading, id)
	}
	w.block = id
	span := r.SpanOf(id)
	f[paragraphSize] = flat.Log32(float32(span.End-span.Start+1)) / 4
	isItem := b.Role == outline.Item
	f[inItem], f[inSubItem], f[opensList] = one(isItem), one(isItem && b.Level > 1), one(isItem && b.LeadIn == id-1)
	f[inAbstract] = one(b.Standing == outline.Abstract)

	roles, isLabelled := w.headingRoles, id > 0 && r.Blocks[id-1].IsLabel()
	if isLabelled {
		roles |= r.Rules.WordRoles(r.TextOf(id - 1))
	} else if isItem && b.LeadIn != outline.None {
		roles |= r.Rules.WordRoles(r.TextOf(b.LeadIn))
	}
	f[labelled] = one(isLabelled)
	f[underSummary], f[underConclusion] = one(roles.Is(lang.Abstract)), one(roles.Is(lang.Conclusion))
	f[underOpening], f[underAim], f[underFinding] = one(roles.Is(lang.Opening)), one(roles.Is(lang.Aim)), one(roles.Is(lang.Finding|lang.Cause))
	f[underTrouble], f[underChange], f[underAdvice] = one(roles.Is(lang.Trouble)), one(roles.Is(lang.Change)), one(roles.Is(lang.Advice))
	f[underTerms], f[underRoutine] = one(roles.Is(lang.Payment|lang.Ending)), one(roles.Is(lang.Routine|lang.Legalese|lang.Courtesy))
}

// enterSection moves to the section under a heading, which may be None. first is its first block that has a candidate.
func (w *walk) enterSection(f *Features, r *ranking, heading, first outline.BlockID) {
	main := r.MainSection(heading)
	if main != w.main && w.main != outline.None && w.wordsInSection > 0 {
		w.mainSections++
	}
	w.heading, w.main, w.wordsInSection, w.headingRoles = heading, main, 0, 0
	f[earlySection], f[depth], f[underTitleWords] = 1/float32(1+w.mainSections), 0, 0
	for above := heading; above != outline.None && above != r.Title; above = r.SectionOf(above) {
		f[depth] += 0.5
	}
	if heading != outline.None && heading != r.Title {
		w.headingRoles = r.Rules.WordRoles(r.TextOf(heading))
		f[underTitleWords] = one(r.index.hasTitleWord(r.TextOf(heading)))
	}
	last := first
	for int(last)+1 < len(r.Blocks) && (r.Blocks[last+1].Role != outline.Heading || r.Blocks[last+1].IsLabel()) {
		last++
	}
	f[sectionSize] = flat.Log32(float32(r.SpanOf(last).End-int(r.Blocks[first].Start)+1)) / 4
}

// kinds returns what kind of text these sums are of.
func (b *bodyTotals) kinds(r *ranking) (k Kinds) {
	// Each constant is where a text counts as half of that kind.
	const middlingWords, chatterPercent, agreementPercent = 1000, 1.5, 1.5
	percentOfTokens := 100 / float32(b.tokens+1)
	k[anyText] = 1
	isOnlyTalk := r.HasSpeakers && !r.HasHeadings
	k[flatText] = one(r.IsVerbatim || r.hasQuery() || isOnlyTalk)
	k[shortText] = fade(middlingWords, float32(b.words))
	k[shortFlatText] = k[flatText] * k[shortText]
	k[ideographic] = float32(b.ideographs) / float32(b.tokens+1)
	k[talk] = 1 - fade(chatterPercent, float32(float32(b.chatter)*percentOfTokens))
	k[queried] = one(r.hasQuery())
	k[meeting] = one(r.IsMeeting)
	k[agreement] = 1 - fade(agreementPercent, float32(float32(b.parties)*percentOfTokens))
	k[notes] = float32(b.noteWords) / float32(b.words+1)
	return k
}

// fade returns a value that falls from 1 as the distance grows, and has halved at the given reach.
func fade(reach, distance float32) float32 { return reach / (reach + distance) }

// count returns 1 if the condition holds, and otherwise 0. The compiler makes this without a branch.
func count(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

func one(condition bool) float32 { return float32(count(condition)) }
