package main

import (
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/unikernel-fabric/summarizer/core/summarize"
)

// These patterns roughly detect an English sentence that depends on another sentence. They are independent of the summariser's word lists.
var (
	leansBack = regexp.MustCompile(`^(However|But|And|Yet|So|Also|Thus|Therefore|Hence|Instead|Moreover|Furthermore|Meanwhile|Otherwise|Nevertheless|` +
		`Unfortunately|In addition|As a result|For example|For instance|On the other hand|This|These|That|Those|Such|It|Its|He|She|They|His|Her|Their)\b`)
	aboutTheText = regexp.MustCompile(`^This (paper|article|study|report|document|post|proposal|specification|RFC|PEP|work|year|week)`)
	pointsAway   = regexp.MustCompile(`\b(the (above|latter)|(example|table|figure|shown|described|mentioned|discussed) (above|below))\b`)
)

// reportLeaning prints how many English summaries have a sentence that depends on a sentence that was left out.
func reportLeaning(w io.Writer, c *corpus) error {
	leaning, all := 0, 0
	for _, s := range c.summaries {
		for _, doc := range s.records {
			if doc.Lang != "en" {
				continue
			}
			result, err := summarize.Summarize(doc.Text, summarize.Options{MaxWords: budget, Format: summarize.Auto})
			if err != nil {
				return err
			}
			all++
			if leans([]rune(doc.Text), result) {
				leaning++
			}
		}
	}
	_, err := fmt.Fprintf(w, "\nleaning\t%d of %d English summaries\n", leaning, all)
	return err
}

// leans reports whether a summary has a sentence that refers to a part of the text that the summary lacks.
func leans(text []rune, summary summarize.Result) bool {
	end := 0
	for s := range summary.Sentences() {
		own := string(text[s.Start:s.End])
		afterGap := strings.TrimSpace(string(text[min(end, s.Start):s.Start])) != ""
		if afterGap && leansBack.MatchString(own) && !aboutTheText.MatchString(own) || pointsAway.MatchString(own) {
			return true
		}
		end = s.End
	}
	return false
}
