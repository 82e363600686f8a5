package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// A corpus is the contents of a corpus folder.
type corpus struct {
	summaries  []set[document]
	sentences  []set[passage]
	ask, focus []set[queried]
	peers      peers
}

// A set is the records of one file.
type set[T any] struct {
	name    string
	records []T
}

// A document is a text with reference summaries.
type document struct {
	ID, Lang, Text string
	References     []string
}

// A passage is a run of sentences whose boundaries are known.
type passage struct {
	Lang      string
	Sentences []string
}

// peers are the scores of other programs, by set and by language.
type peers struct {
	Summaries map[string]struct{ LexRank float64 }
	Sentences map[string]float64
	Tasks     map[string]struct{ BM25 float64 }
}

func readCorpus(dir string) (*corpus, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	var c corpus
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		name, ok := strings.CutSuffix(entry.Name(), ".jsonl")
		family, lang, _ := strings.Cut(name, "-")
		switch {
		case !ok || family == "tech" || family == "web" || family == "passages":
		case family == "sentences":
			c.sentences, err = appendSet(c.sentences, lang, path)
		case family == "ask":
			c.ask, err = appendSet(c.ask, name, path)
		case family == "focus":
			c.focus, err = appendSet(c.focus, name, path)
		default:
			c.summaries, err = appendSet(c.summaries, name, path)
		}
		if err != nil {
			return nil, err
		}
	}
	if len(c.summaries)+len(c.sentences)+len(c.ask)+len(c.focus) == 0 {
		return nil, fmt.Errorf("%s has no .jsonl files", dir)
	}
	c.peers, err = readPeers(filepath.Join(dir, "baselines.json"))
	return &c, err
}

func appendSet[T any](sets []set[T], name, path string) ([]set[T], error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	s := set[T]{name: name}
	for decoder := json.NewDecoder(file); ; {
		var record T
		switch err := decoder.Decode(&record); {
		case err == io.EOF && len(s.records) == 0:
			return nil, fmt.Errorf("%s has no records", path)
		case err == io.EOF:
			return append(sets, s), nil
		case err != nil:
			return nil, fmt.Errorf("%s: record %d: %w", path, len(s.records)+1, err)
		}
		s.records = append(s.records, record)
	}
}

func readPeers(path string) (peers, error) {
	var p peers
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return p, nil
	}
	if err == nil {
		err = json.Unmarshal(data, &p)
	}
	if err != nil {
		return p, fmt.Errorf("read %s: %w", path, err)
	}
	return p, nil
}
