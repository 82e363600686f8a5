package ask_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/unikernel-fabric/summarizer/core/ask"
	"github.com/unikernel-fabric/summarizer/core/summarize"
)

// searchOneByOne lets the search drop each text and read it again, as the command does.
func searchOneByOne(t *testing.T, query string, opts ask.Options, documents []ask.Document) (result ask.Result, reloads int64) {
	search, err := ask.NewSearch(query, opts)
	var count atomic.Int64
	for i := 0; i < len(documents) && err == nil; i++ {
		document := documents[i]
		document.Reload = func() (string, error) {
			count.Add(1)
			return documents[i].Text, nil
		}
		var scanned ask.Scanned
		scanned, err = search.Scan(document)
		search.Add(scanned)
	}
	if err != nil {
		t.Fatal(err)
	}
	return search.Result(), count.Load()
}

// padding has none of the tests' words. A few such documents are more than a search keeps as it goes.
var padding = "\n\n" + strings.Repeat("x", 400_000)

func TestAFolderGivesTheRoutesAnswerInAnyOrder(t *testing.T) {
	pieces := strings.Split("The pump failed. |The pump was repaired in May. |Valves are repaired yearly. |It rained. |\n\n|\n\n# Pump\n\n|\n\n# Valves failed\n\n|\n- a pump\n|Pumpkins grew. ", "|")
	var allReloads int64
	for seed := range uint64(24) {
		random := rand.New(rand.NewPCG(seed, 1))
		documents := make([]ask.Document, 40)
		for i := range documents {
			documents[i] = ask.Document{Name: fmt.Sprint("file ", i), Format: summarize.Markdown}
			for range random.IntN(12) {
				documents[i].Text += strings.Replace(pieces[random.IntN(len(pieces))], ". ", fmt.Sprintf(" on day %d. ", random.IntN(30)), 1)
			}
			if i%4 == 0 {
				documents[i].Text += "\n\nThe valve is old." + padding
			}
		}
		query, opts := []string{"When was the pump repaired?", "failed|repaired valve"}[seed%2], ask.Options{MaxWords: []int{5, 40, 2000}[seed%3]}
		want := mustAsk(t, query, opts, documents...)
		random.Shuffle(len(documents), func(i, j int) { documents[i], documents[j] = documents[j], documents[i] })
		got, reloads := searchOneByOne(t, query, opts, documents)
		if allReloads += min(reloads, 1); !reflect.DeepEqual(got, want) {
			t.Errorf("seed %d: after %d reloads, got\n%+v\nwant\n%+v", seed, reloads, got, want)
		}
	}
	if allReloads < 12 {
		t.Errorf("only %d of the searches read a document again, so the others show little", allReloads)
	}
}

func TestEveryLargeFileGivesItsAnswer(t *testing.T) {
	var documents []ask.Document
	for i := range 8 {
		documents = append(documents, ask.Document{Name: fmt.Sprint(i), Text: fmt.Sprint("The zeppelin of hangar ", i, " is green.", padding, padding)})
	}
	if got, _ := searchOneByOne(t, "zeppelin", ask.Options{}, documents); len(got.Passages) != 8 {
		t.Errorf("got %d passages, want 8", len(got.Passages))
	}
}

func TestAFileThatCannotBeReadAgainIsNamed(t *testing.T) {
	search, _ := ask.NewSearch("zeppelin", ask.Options{})
	for i := range 8 {
		scanned, _ := search.Scan(ask.Document{Name: fmt.Sprint("file ", i), Text: "A zeppelin." + padding, Reload: func() (string, error) { return "", errors.New("gone") }})
		search.Add(scanned)
	}
	if got := search.Result().Warning; !strings.Contains(got, "file 7 could not be read a second time: gone") {
		t.Errorf("the warning is %q", got)
	}
}

func TestWhatIsFound(t *testing.T) {
	const text = "# Shop\n\nOur paper comes from Initech.\n\n# Jobs\n\nAcme will lay off 40 workers in the spring.\n\n# Plans\n\nThe cost of the blue plan is in clause 7.2 of the terms. Set max_words to taste.\n\n" +
		"# Rates\n\n| Country | Year | Rate |\n|---|---|---|\n| Italy | 2024 | 8 |\n| Spain | 2025 | 9 |\n"
	for query, lacks := range map[string]string{
		"Will Acme lay off workers?":            "",
		"Will Initech lay off workers?":         "Initech",
		"will initech lay off workers?":         "initech",
		"Globex workers to lay off in spring":   "Globex",
		"Will Initech|Acme lay off workers?":    "",
		"Will Acme lay off 50 workers?":         "50",
		"price|cost of the blue plan":           "",
		`cost of the "blue plan"`:               "",
		`cost of the “plan blue”`:               "plan blue",
		"cost of the blue plan in clause 7.2":   "",
		"cost of the blue plan in clause 2.7":   "2.7",
		"Do I set max_chars to taste?":          "chars",
		"What was the rate for Spain in 2025?":  "",
		"rate for Spain in the year 1999":       "1999",
		"zeppelin|airship hangar workers":       "zeppelin|airship hangar",
		"Will Acme lay off its 40th worker?":    "",
		"Is the cost of the blue plane stated?": "plane stated",
	} {
		got := mustAsk(t, query, ask.Options{}, markdown(text))
		if got.Found != (lacks == "") || strings.Join(got.Passages[0].Lacks, " ") != lacks {
			t.Errorf("%q gives found %v and %+v, want it to lack %q", query, got.Found, got.Passages[0], lacks)
		}
	}
	if got := mustAsk(t, "What was the rate for Italy in 2025?", ask.Options{}, markdown(text)); got.Found {
		t.Errorf("two rows pass for one: %+v", got)
	}
	const introduced = "The yearly jobless rate of each country:\n\n| Name | Of |\n|---|---|\n| Italy | 2024 |\n| Spain | 2025 |\n"
	if got := mustAsk(t, "yearly jobless rate of each country: Italy in 2025", ask.Options{}, markdown(introduced)); got.Found {
		t.Errorf("two rows pass for one under a lead-in that matches best: %+v", got)
	}
}

func TestALargeFolderDoesNotMakeAnAnswerFound(t *testing.T) {
	documents := []ask.Document{{Text: "The zeppelin has a hangar."}}
	for range 500 {
		documents = append(documents, ask.Document{Text: "The roof is green. It rained. The paint is dry."})
	}
	if got := mustAsk(t, "zeppelin hangar roof paint", ask.Options{}, documents...); got.Found {
		t.Errorf("got %+v", got.Passages[0])
	}
}

func TestFormsAndLookAlikes(t *testing.T) {
	found := func(query, word string) bool {
		return mustAsk(t, query, ask.Options{Language: "en"}, ask.Document{Text: "Then " + word + " came."}).Found
	}
	for _, family := range []string{"run runs running", "hope hoped hoping", "hop hopped", "plane planes", "plan planned plans", "city cities", "box boxes", "add added",
		"install installed installation", "manage management managing", "cancel cancelled canceled", "organise organized", "colour colors", "shipping ship", "status statuses"} {
		for word := range strings.FieldsSeq(family) {
			if first := strings.Fields(family)[0]; !found(first, word) || !found(word, first) {
				t.Errorf("%q and %q are not forms of one word", first, word)
			}
		}
	}
	for query, word := range map[string]string{"currency": "current", "Hungary": "hung", "planes": "plants", "plane": "plan", "corner": "corn", "hoping": "hopping", "Austria": "Australia"} {
		if found(query, word) || found(word, query) {
			t.Errorf("%q passes for %q", word, query)
		}
	}
	got := mustAsk(t, "planes", ask.Options{Marks: true}, ask.Document{Text: "Plants."}, ask.Document{Text: "After a long wait in the rain, and much talk, the plane left for the coast."})
	if best := got.Passages[0]; len(got.Passages) != 1 || len(best.Marks) != 1 || best.Marks[0].Of(best.Text) != "plane" {
		t.Errorf("got %+v", got.Passages)
	}
}

func TestACopyAndARepeatedHeadingComeOnce(t *testing.T) {
	text := markdown("# Ferry\n\n## Ferry\n\nTolls: £2\n")
	got := mustAsk(t, "tolls", ask.Options{}, text, text, markdown("# Bridge\n\nTolls: £2\n"))
	if len(got.Passages) != 2 || !slices.Equal(got.Passages[0].Headings, []string{"Ferry"}) && !slices.Equal(got.Passages[1].Headings, []string{"Ferry"}) {
		t.Errorf("got %+v", got.Passages)
	}
}

func TestTheLimitOnMatchesIsNamed(t *testing.T) {
	var text strings.Builder
	for i := range 1200 {
		fmt.Fprintf(&text, "- Pump %d is in order, and it was seen to work.\n", i)
	}
	if got := mustAsk(t, "pump", ask.Options{MaxWords: 1e6}, markdown(text.String())); !strings.Contains(got.Warning, "at most 1,000 matches") {
		t.Errorf("the warning is %q", got.Warning)
	}
}
