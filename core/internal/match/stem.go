package match

// These are the endings that make one English word from another, longest first. A y after a consonant is spelt as an i.
var derivations = [...]string{"ation", "ment", "ness", "ion", "at", "er", "al", "li"}

// minDerivedStem keeps "corner" from being a form of "corn".
const minDerivedStem = 5

// englishStem returns what the forms of an English word have in common: "runs", "running" and "run" all give "run".
func (s spelling) englishStem() spelling {
	if !s.endsIn("ss") && !s.endsIn("us") && !s.endsIn("sis") {
		s.cut("s", 3)
	}
	if !s.endsIn("eed") && (s.cut("ing", 2) || s.cut("ed", 2)) {
		if last := s.letters[s.length-1]; s.length > 3 && last == s.letters[s.length-2] && last != 'l' && last != 's' && last != 'f' && last != 'z' {
			s.drop(1) // "running"
		} else if s.isShortSyllable() {
			s.add('e', maxLetters) // "hoping"
		}
	}
	// A short word keeps its e, which is all that tells "plane" from "plan".
	if withE := s; s.cut("e", 2) && s.isShortSyllable() {
		s = withE
	}
	for _, ending := range derivations {
		if s.cut(ending, minDerivedStem) {
			s.cut("e", minDerivedStem) // "management"
			break
		}
	}
	// These differ between British and American spelling: "licence", "organize", "colour", "cancelled".
	switch {
	case s.length < minDerivedStem:
	case s.cut("enc", 3):
		s.addAll("ens")
	case s.cut("iz", 3):
		s.addAll("is")
	case s.cut("our", 3):
		s.addAll("or")
	case s.endsIn("ll"):
		s.drop(1)
	}
	return s
}

func (s *spelling) endsIn(ending string) bool {
	for i := range len(ending) {
		if at := s.length - len(ending) + i; at < 0 || s.letters[at] != uint16(ending[i]) {
			return false
		}
	}
	return true
}

// cut takes off an ending, if that leaves a vowel and at least so many letters.
func (s *spelling) cut(ending string, least int) bool {
	left := s.length - len(ending)
	if left < least || !s.endsIn(ending) || countConsonants(s.letters[:left]...) == left {
		return false
	}
	s.drop(len(ending))
	return true
}

// drop clears the letters that it takes off, so that equal spellings compare as equal.
func (s *spelling) drop(n int) {
	s.length -= n
	clear(s.letters[s.length:])
}

func (s *spelling) addAll(letters string) {
	for _, letter := range letters {
		s.add(uint16(letter), maxLetters)
	}
}

// isShortSyllable reports whether the word has one vowel, and one consonant after that: "hop", "plan", "us".
func (s *spelling) isShortSyllable() bool {
	last := s.letters[s.length-1]
	return countConsonants(s.letters[:s.length]...) == s.length-1 && countConsonants(s.letters[s.length-2]) == 0 && last != 'w' && last != 'x'
}
