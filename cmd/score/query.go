package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/unikernel-fabric/summarizer/core/summarize"
)

// askBudget is the length of a summary that is searched for an answer. Chinese gets the full budget, since each character counts as a word.
const askBudget = 50

// A queried is a text with questions about it. Each question has an answer, or else reference summaries.
type queried struct {
	ID, Lang, Text string
	Queries        []struct {
		Query, Answer string
		References    []string
	}
}

// reportQueries scores the sets whose names share a prefix, such as ask-. The parameters were tuned on
// the documents with even indexes, so the documents with odd indexes are reported separately as held out.
func reportQueries(w io.Writer, title string, sets []set[queried], peers peers) error {
	if len(sets) == 0 {
		return nil
	}
	t := newTable(w, title, "all", "tuned on", "held out", "BM25")
	for _, s := range sets {
		var sums, counts [2]float64
		for i, doc := range s.records {
			sum, err := scoreQueries(doc)
			if err != nil {
				return fmt.Errorf("%s: %s: %w", s.name, doc.ID, err)
			}
			sums[i%2] += sum
			counts[i%2] += float64(len(doc.Queries))
		}
		all := (sums[0] + sums[1]) / (counts[0] + counts[1])
		t.row(s.name, all, sums[0]/counts[0], sums[1]/counts[1], known(peers.Tasks[s.name].BM25))
	}
	t.end()
	return nil
}

// scoreQueries returns the sum of a document's scores: 100 for each answer that is found, or else ROUGE.
func scoreQueries(doc queried) (sum float64, err error) {
	spaced := func(text string) string { return " " + strings.Join(tokens(text), " ") + " " }
	for _, q := range doc.Queries {
		options := summarize.Options{MaxWords: budget, Query: q.Query, Format: summarize.Auto}
		if q.Answer != "" && doc.Lang != "zh" {
			options.MaxWords = askBudget
		}
		result, err := summarize.Summarize(doc.Text, options)
		switch {
		case err != nil:
			return 0, err
		case q.Answer == "":
			sum += rouge(result.Summary, q.References)
		case strings.Contains(spaced(result.Summary), spaced(q.Answer)):
			sum += 100
		}
	}
	return sum, nil
}

func reportAnswers(w io.Writer, c *corpus) error { return reportQueries(w, "answers", c.ask, c.peers) }
func reportFocus(w io.Writer, c *corpus) error   { return reportQueries(w, "focus", c.focus, c.peers) }
