package ask

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/unikernel-fabric/summarizer/core/internal/match"
	"github.com/unikernel-fabric/summarizer/core/internal/read"
	"github.com/unikernel-fabric/summarizer/core/internal/word"
)

// A search keeps the documents that match until they come to maxKeptBytes of text, which is more than a request can have.
// It then forgets those that match least, down to keptBytes, but never the best minKept.
const (
	maxKeptBytes = 5 << 19
	keptBytes    = 1 << 20
	minKept      = 3
)

// A Search asks one question of documents that come one at a time, in memory that does not grow with their number.
type Search struct {
	query      *match.Query
	opts       Options
	batchBytes int

	counts    match.Counts
	kept      []*source
	keptBytes int
	added     int
}

// A source is a document that has been read, and the query's terms in it.
type source struct {
	match.Document
	read  read.Document
	name  string
	order int
	top   float32 // its best unit's score
}

// sources has the memory of documents that are no longer needed.
var sources sync.Pool

func (s *source) release() {
	const maxPooledBytes = 1 << 20 // One huge document must not pin its memory.
	if len(s.read.Text) <= maxPooledBytes {
		*s = source{Document: s.Document.Memory(), read: s.read.Memory()}
		sources.Put(s)
	}
}

// A Scanned is a document that is ready to be added to its search, once.
type Scanned struct{ source *source }

// NewSearch starts a search. The error is [summarize.ErrLanguageTag] or a [*summarize.OptionError].
func NewSearch(query string, opts Options) (*Search, error) {
	if err := opts.check(query); err != nil {
		return nil, err
	}
	return &Search{query: match.NewQuery(query), opts: opts}, nil
}

// Scan reads a document and finds the question's words in it. That is nearly all the work, so it may be called from many goroutines at once.
func (s *Search) Scan(document Document) (Scanned, error) {
	scanned, ok := sources.Get().(*source)
	if !ok {
		scanned = new(source)
	}
	opts := read.Options{Format: read.Format(document.Format), Language: s.opts.Language, Decoder: s.opts.Decoder, BatchBytes: s.batchBytes}
	var err error
	if scanned.read, err = read.Read(document.Text, opts, scanned.read); err != nil {
		return Scanned{}, err
	}
	scanned.name, scanned.Document = strings.Clone(document.Name), s.query.Scan(&scanned.read, scanned.Document)
	return Scanned{scanned}, nil
}

// Add adds a document to the search. Of two passages with the same score, the one that was added first comes first.
func (s *Search) Add(scanned Scanned) {
	added := scanned.source
	if added == nil {
		return
	}
	added.order = s.added
	s.added++
	s.counts.Add(&added.Counts)
	if !added.Counts.HasAny() {
		added.release()
		return
	}
	s.kept, s.keptBytes = append(s.kept, added), s.keptBytes+added.size()
	if s.keptBytes > maxKeptBytes && len(s.kept) > minKept && s.batchBytes == 0 {
		s.forgetWeakest()
	}
}

// size counts even an empty document for something, since it takes memory.
func (s *source) size() int { return 1000 + s.SourceBytes() }

// forgetWeakest judges the documents by the words' rarity so far, which is close to what it will be at the end.
func (s *Search) forgetWeakest() {
	s.score()
	slices.SortFunc(s.kept, func(a, b *source) int { return cmp.Or(cmp.Compare(b.top, a.top), a.order-b.order) })
	for len(s.kept) > minKept && s.keptBytes > keptBytes {
		last := len(s.kept) - 1
		s.keptBytes -= s.kept[last].size()
		s.kept[last].release()
		s.kept = slices.Delete(s.kept, last, last+1)
	}
}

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
	for _, passage := range result.Passages {
		result.WordCount += word.Count(passage.Text)
	}
	if len(best) > 0 {
		result.Warning = best[0].source.Warning
	}
	if chosen.cut != nil {
		result.Warning = read.JoinWarnings(result.Warning, "the best match does not fit, so it was cut")
	}
	for _, kept := range s.kept {
		kept.release()
	}
	s.kept, s.keptBytes = nil, 0
	return result
}
