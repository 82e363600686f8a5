package ask

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/unikernel-fabric/summarizer/core/internal/match"
	"github.com/unikernel-fabric/summarizer/core/internal/read"
)

const (
	// cachedBytes of documents are kept as they are added, so that a small folder is read only once.
	cachedBytes = 5 << 19
	// maxKeptBytes bounds the documents that an answer is made from.
	maxKeptBytes = 256 << 20
	// maxUnreadBytes keeps the warning short for a folder of many damaged mailboxes.
	maxUnreadBytes = 2000
)

// A Search asks one question of documents that come one at a time. Its answer is the one that [Ask] would give, in whatever order they come.
//
// No passage can be scored until all the documents have been counted. So a search lets go of a document that has a Reload,
// and in the end reads it again if its words could give one of the best passages.
type Search struct {
	query      *match.Query
	opts       Options
	batchBytes int // the total size of the documents, if [Ask] has them all at hand; or else 0

	counts    match.Counts // of all the documents, kept or not
	kept      []*source
	keptBytes int
	postponed []postponed
	// relevance is that of the document that is most about the question, and runnerUp is that of the next.
	relevance, runnerUp float32
	evidence            evidence // for the answer, once there is one
	added               int      // how many documents have been added
	warning             string   // names the parts of the first few documents that could be read only in part
}

// A source is a document that has been read, and the query's terms in it.
type source struct {
	match.Document
	origin
	top    float32 // its best unit's score
	unread string
	sketch match.Sketch // only if it can be reloaded
}

// An origin is what a search remembers of a document, apart from its text.
type origin struct {
	name      string
	isUnnamed bool
	order     int // how many documents were added before it
	converted bool
	format    read.Format
	reload    func() (string, error)
}

// compare settles a tie between two documents. The shorter name is first, so that an original comes before its copy, and 9 before 10.
func (o *origin) compare(other *origin) int {
	return cmp.Or(len(o.name)-len(other.name), strings.Compare(o.name, other.name), o.order-other.order)
}

// A postponed document is one that the search has let go of.
type postponed struct {
	origin
	profile match.Profile
	sketch  match.Sketch
	ceiling float32
}

// A Scanned is the result of [Search.Scan]. It may be passed once to [Search.Add] of the same search.
type Scanned struct{ source *source }

// NewSearch starts a search. The error is [summarize.ErrLanguageTag] or a [*summarize.OptionError].
func NewSearch(query string, opts Options) (*Search, error) {
	if err := opts.check(query); err != nil {
		return nil, err
	}
	return &Search{query: match.NewQuery(query), opts: opts}, nil
}

// Scan reads a document and finds the question's words in it. Scanning is nearly all of a search's work, so Scan is safe for concurrent use.
func (s *Search) Scan(document Document) (Scanned, error) {
	from := origin{name: strings.Clone(document.Name), isUnnamed: document.Unnamed, converted: document.Converted, format: document.Format, reload: document.Reload}
	scanned, err := s.scan(document.Text, from)
	if err != nil {
		return Scanned{}, err
	}
	scanned.unread = read.JoinWarnings(document.Unread, scanned.Unread)
	if document.Reload != nil {
		scanned.sketch = scanned.Sketch()
	}
	return Scanned{scanned}, nil
}

func (s *Search) scan(text string, from origin) (*source, error) {
	document, err := read.Read(text, read.Options{Format: from.format, Language: s.opts.Language, BatchBytes: s.batchBytes})
	if err != nil {
		return nil, err
	}
	name := from.name
	if from.isUnnamed {
		name = ""
	}
	return &source{Document: s.query.Scan(document, name), origin: from}, nil
}

// Add adds a document to the search.
func (s *Search) Add(scanned Scanned) {
	added := scanned.source
	if added == nil {
		return
	}
	added.order = s.added
	s.added++
	s.counts.Add(&added.Counts)
	if added.unread != "" {
		s.warn(added.name + ": " + added.unread)
	}
	switch {
	case !added.Counts.HasAny():
	case added.reload != nil && s.keptBytes+added.size() > cachedBytes && len(s.kept) > 0:
		s.postponed = append(s.postponed, postponed{origin: added.origin, profile: added.Profile, sketch: added.sketch})
	default:
		s.kept, s.keptBytes = append(s.kept, added), s.keptBytes+added.size()
	}
}

func (s *Search) warn(warning string) {
	if len(s.warning) < maxUnreadBytes && !strings.Contains(s.warning, warning) {
		s.warning = read.JoinWarnings(s.warning, warning)
	}
}

// size returns the bytes that a document counts for. Even an empty document takes some memory.
func (s *source) size() int { return 1000 + s.SourceBytes() }

// Result returns the answer from the documents that have been added, and ends the search.
func (s *Search) Result() Result {
	weights := s.query.Weigh(&s.counts)
	s.rankDocuments(weights)
	for _, kept := range s.kept {
		s.score(kept, weights)
	}
	s.readPostponed(weights)
	result := s.answer(weights)
	s.kept, s.postponed = nil, nil
	return result
}

// rankDocuments finds the relevance of the best two documents.
func (s *Search) rankDocuments(weights *match.Weights) {
	rank := func(profile *match.Profile) {
		relevance := weights.Relevance(profile)
		s.relevance, s.runnerUp = max(s.relevance, relevance), max(s.runnerUp, min(s.relevance, relevance))
	}
	for _, kept := range s.kept {
		rank(&kept.Profile)
	}
	for i := range s.postponed {
		rank(&s.postponed[i].profile)
	}
}

// factorOf returns what the scores of a document's units are multiplied by. The most relevant document has 1.
func (s *Search) factorOf(profile *match.Profile, weights *match.Weights) float32 {
	if s.relevance == 0 {
		return 0
	}
	return weights.Relevance(profile) / s.relevance
}

func (s *Search) score(document *source, weights *match.Weights) {
	document.top = document.Score(weights, s.factorOf(&document.Profile, weights))
}

// readPostponed reads documents again, the most promising first, until none that is left could give one of the best units.
func (s *Search) readPostponed(weights *match.Weights) {
	for i, p := range s.postponed {
		s.postponed[i].ceiling = weights.Ceiling(&p.profile, p.sketch) * s.factorOf(&p.profile, weights)
	}
	slices.SortFunc(s.postponed, func(a, b postponed) int { return cmp.Compare(b.ceiling, a.ceiling) })
	for batch := range slices.Chunk(s.postponed, 4*runtime.GOMAXPROCS(0)) {
		if batch[0].ceiling == 0 || batch[0].ceiling < s.keepBest() {
			return
		}
		sources, errs := make([]*source, len(batch)), make([]error, len(batch))
		var reading sync.WaitGroup
		for i, p := range batch {
			reading.Go(func() { sources[i], errs[i] = s.rescan(p.origin, weights) })
		}
		reading.Wait()
		for i, err := range errs {
			if err != nil {
				s.warn(fmt.Sprintf("not searched: %s could not be read a second time: %v", batch[i].name, err))
			} else {
				s.kept = append(s.kept, sources[i])
			}
		}
	}
}

func (s *Search) rescan(from origin, weights *match.Weights) (*source, error) {
	text, err := from.reload()
	if err != nil {
		return nil, err
	}
	scanned, err := s.scan(text, from)
	if err == nil {
		s.score(scanned, weights)
	}
	return scanned, err
}

// keepBest lets go of the documents that have none of the units that [bestUnits] starts from. It returns the score that a unit needs to join those.
func (s *Search) keepBest() (floor float32) {
	n := max(unitsFor(s.opts.limit()), leaders)
	leading, best := highest(s.kept, leaders, true), highest(s.kept, n, false)
	if len(best) == n {
		floor = best[n-1].score()
	} else if len(leading) > 0 {
		floor = minShare * leading[0].score()
	}
	units, isKept, bytes := slices.Concat(leading, best), map[*source]bool{}, 0
	s.kept = nil
	for _, ref := range units {
		if isKept[ref.source] {
			continue
		}
		if bytes += ref.source.size(); bytes > maxKeptBytes {
			s.warn("the passages were cut short, since the documents that match come to over 256 MiB")
			break
		}
		s.kept, isKept[ref.source] = append(s.kept, ref.source), true
	}
	return floor
}
