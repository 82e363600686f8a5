package docfile

import (
	"context"
	"hash/maphash"
	"strings"
	"sync"

	"github.com/unikernel-fabric/summarizer/core/summarize"
)

// maxCachedBytes is room for the text of some ten thousand reports.
const maxCachedBytes = 256 << 20

// A Cache keeps converted documents in memory. It knows a file by its contents, so it needs no clock to notice a change.
// It is safe for concurrent use. A nil Cache keeps nothing.
type Cache struct {
	mu      sync.Mutex
	entries map[cacheKey]cacheEntry
	bytes   int
}

type cacheKey struct {
	name  string
	asked summarize.Format
}

type cacheEntry struct {
	Document
	sum uint64 // of the file's contents
}

var sumSeed = maphash.MakeSeed()

// Convert is [Convert], unless the same data has been converted under that name.
func (c *Cache) Convert(ctx context.Context, name string, data []byte, asked summarize.Format) (Document, error) {
	if c == nil {
		return Convert(ctx, name, data, asked)
	}
	// The name may point into a request's buffer.
	key, sum := cacheKey{strings.Clone(name), summarize.Format(strings.Clone(string(asked)))}, maphash.Bytes(sumSeed, data)
	c.mu.Lock()
	entry, isKnown := c.entries[key]
	c.mu.Unlock()
	if isKnown && entry.sum == sum {
		return entry.Document, nil
	}
	doc, err := Convert(ctx, name, data, key.asked)
	if err == nil {
		c.keep(key, cacheEntry{doc, sum})
	}
	return doc, err
}

// keep makes room by dropping entries at random. A search goes through its files in order, so the oldest is the one that it needs next.
func (c *Cache) keep(key cacheKey, entry cacheEntry) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.entries == nil {
		c.entries = map[cacheKey]cacheEntry{}
	}
	c.drop(key)
	for other := range c.entries {
		if c.bytes+entry.size() <= maxCachedBytes {
			break
		}
		c.drop(other)
	}
	c.entries[key], c.bytes = entry, c.bytes+entry.size()
}

func (c *Cache) drop(key cacheKey) {
	if entry, isKnown := c.entries[key]; isKnown {
		c.bytes -= entry.size()
		delete(c.entries, key)
	}
}

// size allows for the entry's name and its place in the map.
func (e cacheEntry) size() int { return len(e.Text) + 500 }
