package ask

import (
	"cmp"
	"slices"
	"strings"

	"github.com/unikernel-fabric/summarizer/core/internal/match"
	"github.com/unikernel-fabric/summarizer/core/internal/read"
	"github.com/unikernel-fabric/summarizer/core/internal/word"
)

// A search keeps the documents that match until they come to maxKeptBytes, which is more than one HTTP request can carry.
// It then forgets the worst matches until it is down to trimmedBytes, but always keeps minKept documents.
const (
	maxKeptBytes = 5 << 19
	trimmedBytes = 1 << 20
	minKept      = 3
)

// maxUnreadBytes keeps the warning short for a folder of many damaged mailboxes.
const maxUnreadBytes = 2000

// A Search asks one question of documents that come one at a time, in memory that does not grow with their number.
type Search struct {
	query      *match.Query
	opts       Options
	batchBytes int // the total size of the documents, if [Ask] has them all at hand; or else 0

	counts    match.Counts // of all the documents, kept or not
	kept      []*source
	keptBytes int
	added     int    // how many documents have been added
	unread    string // names the parts of the first few documents that could be read only in part
}

// A source is a document that has been read, and the query's terms in it.
type source struct {
	match.Document
	name  string
	order int     // how many documents were added before it
	top   float32 // its best unit's score

	converted bool
	unread    string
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
	opts := read.Options{Format: document.Format, Language: s.opts.Language, BatchBytes: s.batchBytes}
	text, err := read.Read(document.Text, opts)
	if err != nil {
		return Scanned{}, err
	}
	unread := read.JoinWarnings(document.Unread, text.Unread)
	return Scanned{&source{Document: s.query.Scan(text), name: strings.Clone(document.Name), converted: document.Converted, unread: unread}}, nil
}

// Add adds a document to the search. Of two passages with the same score, the passage of the earlier document comes first.
func (s *Search) Add(scanned Scanned) {
	added := scanned.source
	if added == nil {
		return
	}
	added.order = s.added
	s.added++
	if added.unread != "" && len(s.unread) < maxUnreadBytes {
		s.unread = read.JoinWarnings(s.unread, added.name+": "+added.unread)
	}
	s.counts.Add(&added.Counts)
	if !added.Counts.HasAny() {
		return
	}
	s.kept, s.keptBytes = append(s.kept, added), s.keptBytes+added.size()
	if s.keptBytes > maxKeptBytes && len(s.kept) > minKept && s.batchBytes == 0 {
		s.forgetWeakest()
	}
}

// size returns the bytes that a document counts for towards maxKeptBytes. Even an empty document takes some memory.
func (s *source) size() int { return 1000 + s.SourceBytes() }

// forgetWeakest drops the documents that match least. It scores them with the terms' weights so far, which are close to the final weights.
func (s *Search) forgetWeakest() {
	s.score()
	slices.SortFunc(s.kept, func(a, b *source) int { return cmp.Or(cmp.Compare(b.top, a.top), a.order-b.order) })
	for len(s.kept) > minKept && s.keptBytes > trimmedBytes {
		last := len(s.kept) - 1
		s.keptBytes -= s.kept[last].size()
		s.kept = slices.Delete(s.kept, last, last+1)
	}
}

// score scores the units of all the kept documents, and returns the weights that it used.
func (s *Search) score() *match.Weights {
	weights := s.query.Weigh(&s.counts)
	for _, kept := range s.kept {
		kept.top = kept.Score(weights)
	}
	return weights
}

// Result returns the answer from the documents that have been added, and ends the search.
func (s *Search) Result() Result {
	weights := s.score()
	limit := s.opts.limit()
	best := bestUnits(s.kept, limit)
	result := Result{Found: isFound(best, weights), Missing: s.query.Missing(weights)}
	chosen := choose(best, limit, s.query)
	result.Passages = chosen.passages()
	if s.opts.MaxPassages > 0 {
		result.Passages = result.Passages[:min(len(result.Passages), s.opts.MaxPassages)]
	}
	if len(best) > 0 {
		result.Warning = best[0].source.Warning
	}
	result.Warning = read.JoinWarnings(s.unread, result.Warning)
	if cited := citable(result.Passages); cited < len(result.Passages) {
		result.Passages = result.Passages[:cited]
		result.Warning = read.JoinWarnings(result.Warning, "the passages were cut short, since their names and headings came to over 256 KiB")
	}
	for _, passage := range result.Passages {
		result.WordCount += word.Count(passage.Text)
	}
	if chosen.cut != nil {
		result.Warning = read.JoinWarnings(result.Warning, "the best match does not fit, so it was cut")
	}
	s.kept, s.keptBytes = nil, 0
	return result
}
