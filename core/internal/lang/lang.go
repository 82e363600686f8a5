// Package lang holds what the summariser knows about each language, and tells languages apart.
//
// The knowledge is in data/, one file per supported language, in the format that parse_test.go describes.
// `make tables` turns those files into tables.go, so that a guest builds nothing before its first answer.
package lang

import (
	"strings"

	"github.com/unikernel-fabric/summarizer/core/internal/word"
)

// A Role is a set of the word lists that a word is in.
type Role uint64

// The word lists of a language.
const (
	Stop         Role = 1 << iota // stop words, which say little about the subject
	Leaning                       // words by which a sentence's opening depends on an earlier sentence: "However", "This"
	Genre                         // nouns that make a leaning word refer to the document itself: "this paper"
	Chatter                       // words that are typical of conversation: "I", "you", "um"
	Title                         // abbreviations that never end a sentence: "Dr.", "e.g."
	Abbreviation                  // abbreviations that sometimes end a sentence: "Inc."
	Closing                       // abbreviations that usually end a sentence: "etc."
	Numbering                     // words that are abbreviations only before a number: "No. 5"
	Reporting                     // verbs that keep a quotation and its speaker in one sentence: "said"
	Caption                       // words that start a caption: "Figure"
	Appendix                      // headings of back matter: "References"
	Credit                        // words that credit a picture: "Photograph"
	Promotion                     // openings of a line that asks the reader to subscribe or to click
	Pointing                      // words that refer to another place in the text: "above", "the latter"
	Defining                      // verbs that say what a thing is: "is", "provides"
	Article                       // articles, which make a definition of "is": "is a"
	Deciding                      // words that mark a decision or a promise in speech: "agree", "will"
	Decided                       // words that report a decision in minutes: "resolved"
	Abstract                      // headings of the author's own summary
	Conclusion                    // headings of what was found or decided
	Annex                         // words that start an appendix's heading, before a letter or a number: "Exhibit A"
	Meeting                       // words by which a title says that the text is minutes
	Quantity                      // words by which a question asks for a number or a date: "many", "when"
	Asking                        // words that frame a question, and are not expected in its answer: "happens", "explain"
	Commanding                    // words that frame a question only as its first word: "Show", "List"
	Opening                       // headings of a first section, which are no title: "Introduction"
	Untitled                      // words that stand where a title would, and name no subject: "Draft", "Slide"
	Boilerplate                   // words and pairs that only a document's routine has: "adjourned", "rights reserved"
	Calendar                      // the names of months and days

	// The cues say what kind of thing a sentence states. The ranker's weights say what each is worth.
	Duty       // "must", "required"
	Denial     // "not", "never"
	Cause      // "because", "due"
	Finding    // "found", "results"
	Change     // "increased", "new"
	Trouble    // "failure", "risk"
	Aim        // "purpose", "propose"
	Announcing // "announce", "today"
	Advice     // "recommend", "should"
	Payment    // "fee", "salary"
	Ending     // "terminate", "deadline"
	Period     // units of time: "days"
	Amount     // "million", "percent", "total"
	Stress     // "key", "most", "only"
	Ourselves  // "we", "our"
	Hedge      // "maybe", "might"
	Example    // "example", "e.g."
	Routine    // the routine of a meeting: "adjourned", "seconded"
	Legalese   // "hereof", "severability"
	Courtesy   // "thanks", "please", "contact"
	Referring  // words that send the reader elsewhere, or talk about the text: "see", "section"
	Discussing // words for talk with no outcome: "discussed", "mentioned"
	Rights     // what an agreement gives or takes: "license", "liable"
	Party      // the words of an agreement: "party", "agreement"

	// OpensLeaning has no list of its own. It marks the first word of a leaning phrase: "for" of "for example".
	OpensLeaning
	// OpensPair marks the first word of a pair, which may be anywhere in a sentence.
	OpensPair
)

// Cues are the roles from Duty to Party.
const Cues = 2*Party - Duty

// SectionNames are the roles whose words are headings.
const SectionNames = Appendix | Abstract | Conclusion

// Is reports whether r includes any of roles.
func (r Role) Is(roles Role) bool { return r&roles != 0 }

// A Language is a language that can be recognised. It is safe for concurrent use.
type Language struct {
	Tag       string // lower-case base language, such as "en"
	Name      string // in English
	Supported bool   // The language has word lists of its own.
	Ordinals  bool   // The language writes ordinal numbers with a full stop: "3. Mai".

	// Clitics are the words, such as Arabic's "the" and "and", that are written as a prefix of the next word.
	Clitics []string

	roles table
}

// Role returns the lists that hold the word with the given key.
func (l *Language) Role(key word.Key) Role { return Role(l.roles.bitsOf(key)) }

// StartsWithPhrase reports whether text starts with a phrase of two to four words that has the role.
func (l *Language) StartsWithPhrase(text string, role Role) bool {
	const maxWords = 4
	s := word.NewScanner(text)
	s.Scan()
	phrase := s.Key
	for words := 2; words <= maxWords && s.Scan(); words++ {
		phrase = phrase.Append(word.Of(' ')).AppendText(text[s.Start:s.End])
		if l.Role(phrase).Is(role) {
			return true
		}
	}
	return false
}

// Find returns the language with the given base tag, in any case, or nil.
func Find(tag string) *Language {
	for i := range languages {
		if strings.EqualFold(languages[i].Tag, tag) {
			return &languages[i]
		}
	}
	return nil
}

// Fallback returns the language whose rules apply when no others do: English.
func Fallback() *Language { return scripts[0].languages[0] }

// Supported returns the tags of the supported languages, sorted.
func Supported() []string {
	var tags []string
	for i := range languages {
		if languages[i].Supported {
			tags = append(tags, languages[i].Tag)
		}
	}
	return tags
}
