package split

import (
	"strings"

	"github.com/unikernel-fabric/summarizer/core/internal/lang"
	"github.com/unikernel-fabric/summarizer/core/internal/word"
)

const (
	// minSpeechBytes is about fifty words. Written text does not run that long without punctuation.
	minSpeechBytes = 250
	// A piece of speech ends before a word such as "so" once it has minPiece words, before any
	// stop word once it has longPiece, and anywhere at maxPiece.
	minPiece, longPiece, maxPiece = 8, 14, 24
)

// cutSpeech cuts text[start:end] into pieces about as long as sentences, if it is speech that was written down with no punctuation.
func (s *splitter) cutSpeech(start, end int) {
	text := s.text[start:end]
	if len(text) < minSpeechBytes || Terminated(text) || !s.isSpeech(text) {
		return
	}
	words, previous := 0, lang.Role(0)
	for rest := text; len(rest) > minSpeechBytes/8; { // The last few words stay with the last piece.
		piece, after := word.Cut(rest)
		role := s.rules.Role(word.KeyOf(piece))
		afterContent := !previous.Is(lang.Stop)
		startsThought := words >= minPiece && role.Is(lang.Leaning|lang.Chatter)
		isGoodPlace := startsThought || words >= longPiece && role.Is(lang.Stop)
		if words >= maxPiece || afterContent && isGoodPlace {
			s.starts.Add(end - len(rest))
			words = 0
		}
		words, previous, rest = words+word.Count(piece), role, after
	}
}

// isSpeech tells speech from a list or a table, by its share of stop words and its lack of commas.
func (s *splitter) isSpeech(text string) bool {
	const sampleBytes = 2000
	sample, tokens, stopWords := word.Clip(text, sampleBytes), 0, 0
	for t := word.NewScanner(sample); t.Scan(); tokens++ {
		if s.rules.Role(t.Key).Is(lang.Stop) {
			stopWords++
		}
	}
	const tokensPerComma = 40
	return 5*stopWords >= tokens && tokensPerComma*(strings.Count(sample, ",")+strings.Count(sample, "，")) < tokens
}
