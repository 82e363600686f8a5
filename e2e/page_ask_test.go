package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/unikernel-fabric/summarizer/internal/testkit"
)

const libraryGuide = `# Town library

The library was built in 1911, and anyone who lives in the town may join.

## Borrowing

Members may borrow twelve items at a time, for three weeks.

### Fines

| Item | Fine per day | At most |
|---|---|---|
| Book | 20p | £5 |
| Film | 50p | £10 |

### Renewals

A late book can still be renewed online, which stops the fine.

## Printing

To print from your laptop, run:

~~~sh
for file in *.pdf; do
	lp -d library "$file"
done
~~~
`

// passageTexts and passageSources give what the passages show, parted by bars.
const (
	passageTexts   = `Array.from(document.querySelectorAll(".passage"), p => p.innerText).join("|")`
	passageSources = `Array.from(document.querySelectorAll("#passages button"), b => b.innerText).join("|")`
)

func (b browser) ask(question string) {
	b.t.Helper()
	b.set("query", question)
	b.await(`byId("busy").textContent == ""`)
}

func TestPageShowsPassages(t *testing.T) {
	t.Parallel()
	b := openBrowser(t)
	b.do(chromedp.EmulateViewport(1100, 620), chromedp.Navigate(servePage(t)))
	b.paste(libraryGuide)
	b.set("format", "markdown")
	b.set("length", "30")

	b.ask("How do I print from a laptop?")
	b.want(passageSources, "Town library › Printing line 22")
	b.want(passageTexts, "To print from your laptop, run:\nfor file in *.pdf; do\n\tlp -d library \"$file\"\ndone")

	// The better passage is first, though it is later in the text.
	const renewal, rows = "A late book can still be renewed online, which stops the fine.", "Item\tFine per day\tAt most\nBook\t20p\t£5"
	b.ask("Can I renew a late book that has a fine?")
	b.wantBestPassage(renewal)
	b.want(passageSources, "Town library › Borrowing › Renewals line 18|Town library › Borrowing › Fines line 13")
	b.want(passageTexts, renewal+"|"+rows)
	b.want(`new Set(Array.from(document.querySelectorAll("td:last-child"), cell => cell.offsetLeft)).size`, "1")
	b.want(`byId("title").textContent + "|" + byId("verdict").textContent`, "Passages|")
	b.text(`document.activeElement.blur()`)
	b.screenshot("page.png")
	b.do(chromedp.Click(chromedp.CSS("#passages li:last-child .passage")))
	b.want(`document.querySelector("mark.shown").textContent.includes("Book | 20p")`, "true")

	b.do(chromedp.EmulateViewport(360, 740, chromedp.EmulateMobile))
	b.await(`document.documentElement.scrollWidth == 360`)
	b.screenshot("phone-passages.png")
	b.wantCopied("Town library › Borrowing › Renewals\n" + renewal + "\n\nTown library › Borrowing › Fines\n" + rows)

	// Markup in a heading or a passage stays text, and a text too short to summarise can still be asked.
	const markup = `<img src=x onerror=alert(1)>`
	b.set("format", "text")
	b.paste("# Sign " + markup + "\n\nToll: " + markup)
	b.ask("toll")
	b.want(passageSources, "Sign "+markup+" line 3")
	b.want(passageTexts, "Toll: "+markup)
	b.want(`document.querySelector("img")`, "null")

	b.set("format", "auto")
	b.paste("WEBVTT\n\n00:01:05.000 --> 00:01:09.000\nThe toll is two pounds.\n")
	b.ask("toll")
	b.want(passageSources, "at 00:01:05.000")
	b.paste("The bridge is closed.\n\n\fThe toll is two pounds.\n")
	b.set("format", "pages")
	b.set("length", "5")
	b.ask("toll")
	b.want(passageSources, "page 2, line 3")
}

func TestPageSaysWhenNothingIsFound(t *testing.T) {
	t.Parallel()
	b := openBrowser(t)
	b.do(chromedp.EmulateViewport(360, 740, chromedp.EmulateMobile), chromedp.Navigate(servePage(t)))
	const advice = " Synonyms are not matched, so try other words, or several as in price|cost."

	b.ask("Where is the zeppelin hangar?")
	b.want(`byId("verdict").textContent`, "No answer was found. Not in the text: “zeppelin”, “hangar”."+advice)
	b.wantInView("verdict")
	b.want(`byId("answer").textContent.trim() == "" && !document.querySelector("mark") && byId("copy").disabled`, "true")

	b.ask("Does the zeppelin hangar have a helium door?")
	b.want(`byId("verdict").textContent`, "No answer was found. Not in the text: “zeppelin”, “hangar”, “helium”."+advice)
	b.want(`byId("title").textContent`, "Closest passages")
	b.wantBestPassage("door")
	b.screenshot("phone-not-found.png")

	b.ask("Will the council pay for Sunday opening by closing on Monday mornings in winter?")
	b.want(`byId("title").textContent + "|" + byId("verdict").textContent`, "Passages|Not in the text: “winter”.")

	// A blank question is no question.
	b.ask("  ")
	b.wantHighlights("library")
	b.want(`byId("title").textContent + byId("verdict").textContent + byId("passages").textContent`, "Summary")
}

func TestPageScrollsToTheBestPassage(t *testing.T) {
	t.Parallel()
	b := openBrowser(t)
	b.do(chromedp.EmulateViewport(360, 500), chromedp.Navigate(servePage(t)))
	const best = "The zeppelin 🎈 was painted green in April."
	filler := testkit.Document("en", 1000)
	b.paste("👩‍👩‍👧 🎉🎉 A zeppelin flew by.\n\n" + filler + "\n\n" + best + "\n\n" + filler)
	b.text(`scrollTo(0, 0)`)
	b.ask("When was the zeppelin painted?")
	b.wantBestPassage(best)
	b.want(`byId("editor").scrollTop > 0 && scrollY == 0`, "true")

	// An answer to an edit leaves the editor at the caret.
	b.text(`(byId("text").focus(), byId("text").setSelectionRange(0, 0), byId("editor").scrollTop = 0)`)
	b.do(chromedp.KeyEvent("Look. "))
	b.await(`byId("busy").textContent == "" && !!document.querySelector("mark")`)
	b.want(`byId("editor").scrollTop`, "0")

	// A passage leads to its source by keyboard.
	b.text(`document.querySelector("#passages button").focus()`)
	b.do(chromedp.KeyEvent(" "))
	b.wantBestPassage(best)

	// Only a row and its header are marked, and the row is what is shown.
	var table strings.Builder
	table.WriteString("| Craft | Colour |\n|---|---|\n")
	for i := range 100 {
		fmt.Fprintf(&table, "| Boat %d | blue |\n", i)
	}
	b.paste(table.String() + "| Zeppelin | green |\n\n" + filler)
	b.ask("zeppelin")
	b.want(`Array.from(document.querySelectorAll("mark"), mark => mark.textContent).join("/")`, "Craft | Colour/Zeppelin | green")
	b.wantInView("passages")
	b.want(passageTexts, "Craft\tColour\n…\nZeppelin\tgreen")
	b.want(`((end, editor) => end > editor.top && end <= editor.bottom)(
		document.querySelector("mark.shown").getBoundingClientRect().bottom, byId("editor").getBoundingClientRect())`, "true")
}

func TestPageShowsRowsOnAPhone(t *testing.T) {
	t.Parallel()
	b := openBrowser(t)
	b.do(chromedp.EmulateViewport(360, 640, chromedp.EmulateMobile), chromedp.Navigate(servePage(t)))
	const cells = `Array.from(document.querySelectorAll("tr"), row => Array.from(row.cells, cell => cell.textContent)).join("/")`
	b.paste("Route | Day\n--- | ---\nNorth | weekdays\n| | Sundays |\n")
	b.ask("Sundays in Leeds")
	b.want(cells, "Route,Day/North,weekdays/,Sundays")
	b.want(`document.querySelector(".lacks").textContent`, "Says nothing of “Leeds”.")

	b.paste("|Item|2025|\n|-|-|\n|North:||\n|Landings|40|\n|West:||\n|Visits|102|\n|Landings|42|\n")
	b.ask("West landings")
	b.want(cells+` + document.querySelectorAll("table").length`, "Item,2025/…/West:/…/Landings,421")

	b.paste("| Country | Carrier | Insurance | Packaging | Delivery | Surcharge |\n|-|-|-|-|-|-|\n| Germany | Rhinefreight | included | cardboard | doorstep | 6 euros |\n| Italy | Alpinecargo | optional | recyclable | kerbside | 8 euros |\n")
	b.ask("What is the surcharge for Italy?")
	b.want(`(box => box.right <= 360 && box.bottom <= 640 && box.width > 0)(document.querySelector("tr:last-child td:last-child").getBoundingClientRect())`, "true")
	b.want(`Array.from(document.querySelectorAll("button, select, input, footer a")).filter(control => control.offsetWidth && control.offsetHeight < 44).length`, "0")
	b.screenshot("phone-row.png")
}

func TestPageRefusesADrawing(t *testing.T) {
	t.Parallel()
	b := openBrowser(t)
	b.do(chromedp.Navigate(servePage(t)))
	b.drop("logo.svg", `<?xml version="1.0"?><svg><text>Logo</text></svg>`)
	b.await(`byId("file-error").textContent.includes("is a drawing")`)
}
