package rank

// A feature is one fact about a sentence. Most are 0 or 1, or a share from 0 to 1. `make weights` reads the names from this file.
type feature uint8

const (
	// Terms. A term weighs more the more often the text uses it.
	termWeight   feature = iota // the logarithm of the sum of its terms' weights
	termDensity                 // the same, for each word
	topWeight                   // the share of that weight in its heaviest term
	firstWeight                 // the share of that weight in terms that it is the first to use
	titleWords                  // the share of its words that the title has
	titleHeld                   // the share of the title's words that it has
	headingWords                // the share of its words that some heading has
	newWords                    // the share of its words that it is the first to use
	loneWords                   // the share of its words that no other sentence has

	// Relevance, if there is a query.
	ownMatch
	passageMatch // the logarithm of how well the sentences around it match

	// Place.
	atStart       // falls from 1 within a sentence or two of the start
	nearStart     // falls within a paragraph
	onFirstPage   // falls within a page
	distance      // the logarithm of the words before it
	progress      // goes from 0 at the start to 1 at the end
	nearEnd       // rises in the last paragraph
	firstSentence // is the text's first full sentence
	opensParagraph
	endsParagraph
	paragraphSize     // the logarithm of its block's length
	opensSection      // is the first under its heading
	earlyInSection    // falls within a paragraph of its heading
	distanceInSection // the logarithm of the words since its heading
	opensEarlySection // opensSection times earlySection
	opensLargeSection // opensSection times sectionSize
	sectionSize       // the logarithm of the length of the text under its heading
	earlySection      // falls with the number of its main section
	depth             // how many headings it is under, apart from the title
	inItem
	inSubItem
	opensList
	labelled   // follows a label such as "1.2 Support."
	inAbstract // is in the author's own summary

	// The words of its heading, label or lead-in.
	underSummary
	underConclusion
	underOpening
	underAim
	underFinding // or a cause
	underTrouble
	underChange
	underAdvice
	underTerms   // payment or ending
	underRoutine // or legalese, or courtesy
	underTitleWords

	// Shape.
	length // the logarithm of its words
	costs  // the logarithm of its words, with those of the sentences that it needs
	veryShort
	veryLong
	unterminated
	question
	quotation
	leansBack
	lowerStart
	defines
	aboutItself
	money
	percentage
	timeSpan
	anyNumber
	numberShare
	symbolShare
	capitalShare
	mostlyCapitals
	stopShare
	chatterShare
	commaShare

	// Cues: it has a word from one of its language's lists.
	cueDecided
	cueDeciding
	cueGenre
	cueCalendar
	cueDuty
	cueDenial
	cueCause
	cueFinding
	cueChange
	cueTrouble
	cueAim
	cueAnnouncing
	cueAdvice
	cuePayment
	cueEnding
	cuePeriod
	cueAmount
	cueStress
	cueOurselves
	cueHedge
	cueExample
	cueRoutine
	cueLegalese
	cueCourtesy
	cueReferring
	cueDiscussing
	cueRights
	cueParty

	// These count the cues and the figures, so that what one of them teaches holds for the rare ones too.
	factCues
	factDensity
	noFactCue
	asideCues
	asideDensity

	numFeatures
)

// A kind is one fact about a whole text, from 0 to 1. A feature can be worth more in one kind of text than in another:
// news leads with what matters, and minutes and contracts do not.
type kind uint8

const (
	anyText       kind = iota // always 1
	flatText                  // has no structure to go by
	shortFlatText             // is both flat and short, as news is
	ideographic               // counts each character as a word
	shortText
	queried // is being summarised for a query
	talk    // is full of "I", "you" and "um"
	meeting
	agreement // is full of parties and duties
	notes     // is mostly items and unfinished lines, as slides are

	numKinds
)

// Features has a sentence's value for each feature, and Kinds has a text's value for each kind.
type (
	Features [numFeatures]float32
	Kinds    [numKinds]float32
)

// Weights has a weight for each feature in each kind of text.
type Weights [numFeatures]Kinds

// forText returns the weight of each feature in a text that is a mix of kinds.
func (w *Weights) forText(kinds *Kinds) (mixed Features) {
	for f := range w {
		for k, share := range kinds {
			mixed[f] += float32(w[f][k] * share)
		}
	}
	return mixed
}

// dot returns the sum of each feature times its weight. Two sums run side by side, since each addition must wait for the last.
func (f *Features) dot(weights *Features) float32 {
	var even, odd float32
	for i := 0; i+1 < len(f); i += 2 {
		even += float32(f[i] * weights[i])
		odd += float32(f[i+1] * weights[i+1])
	}
	if last := len(f) - 1; last%2 == 0 {
		even += float32(f[last] * weights[last])
	}
	return even + odd
}
