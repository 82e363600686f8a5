package main

import (
	"regexp"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// han lists the Han and kana characters. The scorer has its own tokeniser and word count, so that a bug in the summariser's cannot hide itself.
const han = `\x{3005}\x{3041}-\x{3096}\x{309D}-\x{309F}\x{30A1}-\x{30FA}\x{30FC}-\x{30FF}` +
	`\x{3400}-\x{4DBF}\x{4E00}-\x{9FFF}\x{F900}-\x{FAFF}\x{20000}-\x{2FA1F}`

var (
	hanPattern   = regexp.MustCompile(`[` + han + `]`)
	tokenPattern = regexp.MustCompile(`[` + han + `]|(?:[^\PL` + han + `]|[\pN\pM])+`)
)

// tokens returns the lower-cased runs of letters, numbers and marks, and single Han and kana characters.
func tokens(text string) []string {
	return tokenPattern.FindAllString(strings.ToLower(norm.NFKC.String(text)), -1)
}

// countWords counts words as a budget does.
func countWords(text string) int {
	n := 0
	for piece := range strings.FieldsSeq(text) {
		if hanPattern.MatchString(piece) {
			n += len(tokenPattern.FindAllStringIndex(piece, -1))
		} else {
			n++
		}
	}
	return n
}

// rouge returns the mean of ROUGE-1, -2 and -L F1 over the references, from 0 to 100. Nothing is stemmed.
func rouge(summary string, references []string) float64 {
	got, sum := tokens(summary), 0.0
	for _, reference := range references {
		want := tokens(reference)
		sum += rougeN(got, want, 1) + rougeN(got, want, 2) + f1(commonSubsequence(got, want), len(got), len(want))
	}
	return 100 * sum / float64(3*len(references))
}

// rougeN returns the F1 of the n-grams that got and want share.
func rougeN(got, want []string, n int) float64 {
	unmatched, hits := map[string]int{}, 0
	for i := n; i <= len(want); i++ {
		unmatched[strings.Join(want[i-n:i], " ")]++
	}
	for i := n; i <= len(got); i++ {
		if gram := strings.Join(got[i-n:i], " "); unmatched[gram] > 0 {
			unmatched[gram]--
			hits++
		}
	}
	return f1(hits, len(got)-n+1, len(want)-n+1)
}

// commonSubsequence returns the length of the longest common subsequence of a and b.
func commonSubsequence(a, b []string) int {
	above, row := make([]int, len(b)+1), make([]int, len(b)+1)
	for _, x := range a {
		for j, y := range b {
			if x == y {
				row[j+1] = above[j] + 1
			} else {
				row[j+1] = max(row[j], above[j+1])
			}
		}
		above, row = row, above
	}
	return above[len(b)]
}

func f1(hits, found, wanted int) float64 {
	if hits == 0 {
		return 0
	}
	return 2 * float64(hits) / float64(found+wanted)
}
