// Package lang holds what the summariser knows about each language, and tells languages apart.
//
// The knowledge is in data/, one file per supported language; [parse] describes the format.
// Nothing is built until it is first used.
package lang

import (
	"strings"
	"sync"

	"github.com/unikernel-fabric/summarizer/core/internal/word"
)

// A Role is a set of the word lists that a word is in.
type Role uint32

// The word lists of a language.
const (
	Stop         Role = 1 << iota // says little about the subject
	Leaning                       // at the start of a sentence, refers to an earlier one
	Genre                         // after a leaning word, refers to the text itself instead: "this paper"
	Chatter                       // marks talk rather than report: "I", "you", "um"
	Title                         // an abbreviation that never ends a sentence: "Dr.", "e.g."
	Abbreviation                  // one that sometimes does: "Inc."
	Closing                       // one that usually does: "etc."
	Numbering                     // one only before a number: "No. 5"
	Reporting                     // keeps a quotation and its speaker together: "said"
	Caption                       // before a number, names a figure or table
	Appendix                      // a heading over matter that is beside the subject: "References"
	Credit                        // before a colon and a name, credits a picture
	Promotion                     // starts a line that asks the reader to subscribe or to click
	Pointing                      // points at something else in the text: "above", "the latter"
	Defining                      // after a name, says what that is: "is", "provides"
	Article                       // follows a defining word that is also a stop word: "is a"
	Deciding                      // in talk, marks a decision or a promise
	Decided                       // in a meeting, reports a decision that has been made
	Abstract                      // a heading over the author's own summary
	Conclusion                    // a heading over what was found or decided
	Annex                         // before a letter or a number, starts the heading of an appendix: "Exhibit A"
	Meeting                       // in a title, says that the text is minutes
	Quantity                      // in a question, asks for a number or a date: "many", "when"
	Asking                        // frames a question, and is not expected in its answer: "happens", "explain"

	// OpensLeaning has no list of its own. It is for the first word of a leaning phrase: "for" of "for example".
	OpensLeaning
)

// SectionNames are the lists of headings.
const SectionNames = Appendix | Abstract | Conclusion

// Is reports whether r includes any of roles.
func (r Role) Is(roles Role) bool { return r&roles != 0 }

// A Language is a language that can be recognised. It is safe for concurrent use.
type Language struct {
	Tag       string // lower-case base language, such as "en"
	Name      string // in English
	Supported bool   // it has rules of its own
	Ordinals  bool   // it writes ordinal numbers with a full stop

	// Clitics are the words, such as Arabic's "the" and "and", that it writes as the start of the next word.
	Clitics []string

	script  string // as written in the file
	main    bool   // assumed for its script until the words say otherwise
	letters []string
	common  []string
	source  string // its part of its file

	once  sync.Once
	roles table
}

// Role returns the lists that hold the word with the given key.
func (l *Language) Role(key word.Key) Role {
	l.once.Do(l.index)
	return Role(l.roles.slot(key).bits)
}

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

// index reads the word lists. A text pays only for the lists of its own language.
func (l *Language) index() {
	l.roles = newTable(maxEntries(l.source))
	for rest := l.source; rest != ""; {
		var key, words string
		key, words, rest = cutLine(rest)
		switch role := roleNamed(key); role {
		case 0:
		case Leaning:
			l.roles.addWords(words, uint64(role), uint64(OpensLeaning))
		default:
			l.roles.addWords(words, uint64(role), 0)
		}
	}
}

var registry struct {
	sync.Once
	languages []*Language
}

// all returns every language, the supported ones first and in order of tag.
func all() []*Language {
	registry.Do(func() { registry.languages = load() })
	return registry.languages
}

func load() (languages []*Language) {
	for _, file := range supportedFiles() {
		languages = parse(languages, file)
	}
	for _, l := range languages {
		l.Supported = true
	}
	return parse(languages, othersFile)
}

func find(languages []*Language, tag string) *Language {
	for _, l := range languages {
		if strings.EqualFold(l.Tag, tag) {
			return l
		}
	}
	return nil
}

// Find returns the language with the given base tag, in any case, or nil.
func Find(tag string) *Language { return find(all(), tag) }

// Fallback returns the language whose rules apply when no others do: English.
func Fallback() *Language { return Find("en") }

// Supported returns the tags of the supported languages, sorted.
func Supported() []string {
	var tags []string
	for _, l := range all() {
		if l.Supported {
			tags = append(tags, l.Tag)
		}
	}
	return tags
}
