package e2e

import (
	"context"
	"flag"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/unikernel-fabric/summarizer/internal/testkit"
	"github.com/unikernel-fabric/summarizer/internal/tool"
)

var screenshots = flag.String("screenshots", "", "a folder in which the page tests save their screenshots")

// plainHost is a name for loopback that the browser does not trust as it does localhost.
const plainHost = "agent.test"

type browser struct {
	t   *testing.T
	ctx context.Context
}

func openBrowser(t *testing.T) browser {
	testkit.Require(t, tool.Chromium)
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(must(tool.Chromium.Find())(t)),
		chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("host-resolver-rules", "MAP "+plainHost+" 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), // Chromium will not run as root otherwise
	)
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Minute) // A step that waits for a node has no limit of its own.
	t.Cleanup(cancel)
	ctx, closeAllocator := chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(closeAllocator)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(closeTab)
	return browser{t, ctx}
}

func (b browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	check(b.t, chromedp.Do(b.ctx, steps...))
}

// text evaluates an expression, in which byId is the page's own helper.
func (b browser) text(expression string) string {
	b.t.Helper()
	return must(chromedp.Run(b.ctx, chromedp.Evaluate[string]("String("+expression+")")))(b.t)
}

func (b browser) await(condition string) {
	b.t.Helper()
	testkit.Eventually(b.t, condition, func() bool { return b.text(condition) == "true" })
}

func (b browser) want(expression, want string) {
	b.t.Helper()
	if got := b.text(expression); got != want {
		b.t.Errorf("%s = %q, want %q", expression, got, want)
	}
}

// paste replaces the text as the browser's own editing does.
func (b browser) paste(text string) {
	b.text(`(byId("text").focus(), byId("text").select(), document.execCommand("insertText", false, ` + testkit.JSON(text) + `))`)
}

func (b browser) screenshot(name string) {
	if *screenshots != "" {
		check(b.t, os.WriteFile(*screenshots+"/"+name, must(chromedp.Run(b.ctx, chromedp.FullScreenshot(100)))(b.t), 0o644))
	}
}

// wantHighlights waits for a summary that holds part, and checks that it is what is marked in the text.
func (b browser) wantHighlights(part string) {
	b.t.Helper()
	b.await(`byId("summary").textContent.includes(` + testkit.JSON(part) + `) && !!document.querySelector("mark")`)
	marked := b.text(`Array.from(document.querySelectorAll("mark"), m => m.textContent).join(" ")`)
	if summary := b.text(`byId("summary").textContent`); marked != summary {
		b.t.Errorf("marked %q, want %q", marked, summary)
	}
	// The marks lie behind the text only if the two are laid out alike.
	b.await(`byId("marks").textContent == byId("text").value + "\n" && byId("text").scrollHeight == byId("marks").offsetHeight`)
}

// wantBestPassage waits for a first passage that holds part, and checks that it is the mark that the editor shows.
func (b browser) wantBestPassage(part string) {
	b.t.Helper()
	b.await(`byId("busy").textContent == "" && !!document.querySelector(".passage")?.textContent.includes(` + testkit.JSON(part) + `)`)
	// A passage parts paragraphs by one line break, where its source has two.
	b.want(`document.querySelector("mark.shown").textContent.replaceAll("\n\n", "\n")`, b.text(`document.querySelector(".passage").textContent`))
	b.want(shownMarkIsInEditor, "true")
	b.await(`byId("marks").textContent == byId("text").value + "\n" && byId("text").scrollHeight == byId("marks").offsetHeight`)
}

const shownMarkIsInEditor = `((mark, editor) => mark.top >= editor.top && mark.bottom <= editor.bottom)(
	document.querySelector("mark.shown").getBoundingClientRect(), byId("editor").getBoundingClientRect())`

// servePage starts an agent, and returns its URL.
func servePage(t *testing.T) string {
	return start(t, exec.Command(summarizer(t), "serve", "--port", "0")).awaitURL(t)
}

func TestPage(t *testing.T) {
	t.Parallel()
	b := openBrowser(t)
	url := servePage(t)
	b.do(chromedp.EmulateViewport(1100, 620), chromedp.Navigate(url))
	b.wantHighlights("library")

	b.do(chromedp.EmulateViewport(360, 740, chromedp.EmulateMobile))
	b.wantHighlights("library")
	b.await(`document.documentElement.scrollWidth == 360 && byId("summary").offsetTop > byId("editor").offsetTop`)
	b.screenshot("phone.png")

	// By keyboard alone: the slider comes first, and five words cannot hold a sentence.
	b.do(chromedp.KeyEvent(kb.Tab), chromedp.KeyEvent(kb.Home))
	b.await(`byId("words").textContent == "5" && byId("warning").textContent.startsWith("Warning: ")`)
	b.do(chromedp.KeyEvent(strings.Repeat(kb.ArrowRight, 7)), chromedp.KeyEvent(kb.Tab), chromedp.KeyEvent("Will the café open?"))
	b.await(`byId("words").textContent == "40" && document.activeElement == byId("query")`)
	b.wantBestPassage("The café next door")
	b.text(`byId("query").value = ""`)

	const markup = `<img src=x onerror="document.title='run'">`
	b.paste("👩‍👩‍👧 🎉🎉 Hi.\n\nThe bridge sign says " + markup + " about the harbour bridge repairs. " + testkit.Story)
	b.wantHighlights("bridge")
	b.text(`(byId("length").value = 300, byId("length").dispatchEvent(new Event("input")))`)
	b.wantHighlights("Hi. The bridge sign says " + markup)
	b.await(`document.title == "summarizer" && !document.querySelector("img")`)

	// In another format, a highlight encloses its sentence's source.
	b.paste("<html><nav>🏠 Home</nav><p>The harbour <b>bridge</b> will close for repairs &amp; painting in March.</p></html>")
	b.await(`byId("summary").textContent == "The harbour bridge will close for repairs & painting in March."`)
	b.await(`document.querySelector("mark").textContent == "The harbour <b>bridge</b> will close for repairs &amp; painting in March."`)

	b.paste("Too short.")
	b.await(`byId("error").textContent == "Error: text too short to summarise: it needs ten words or more" && byId("summary").textContent == ""`)
	b.await(`(box => box.top >= 0 && box.bottom < innerHeight / 2)(byId("error").getBoundingClientRect())`)
	if got := b.text(`performance.getEntriesByType("resource").map(r => r.name).filter(name => name != "` + url + `/summarize" && name != "` + url + `/ask")`); got != "" {
		t.Errorf("the page also loaded %s", got)
	}
}

func TestPageAsksForTheToken(t *testing.T) {
	t.Parallel()
	b := openBrowser(t)
	server := start(t, exec.Command("env", "TOKEN_SHA256="+testkit.TokenHash, summarizer(t), "serve", "--addr", "127.0.0.1:0"))
	b.do(chromedp.Navigate(server.awaitURL(t)))
	b.await(`byId("error").textContent.includes("needs a token") && byId("token").checkVisibility()`)
	for token, want := range map[string]string{
		"another-token":           "the token is wrong",
		"“" + testkit.Token + "”": "the token has the character “ (U+201C), which a token cannot have: enter it again without that",
		testkit.Token + "\u200b":  "the token has the character \u200b (U+200B), which a token cannot have: enter it again without that",
		"a\u00a0token":            "the token has the character \u00a0 (U+00A0), which a token cannot have: enter it again without that",
	} {
		b.set("token", token)
		b.await(`byId("error").textContent == ` + testkit.JSON("Error: "+want))
	}
	b.text(`(byId("token").focus(), byId("token").select())`)
	b.do(chromedp.KeyEvent(testkit.Token))
	b.wantHighlights("library")
	b.set("query", "Who will pay?")
	b.wantBestPassage("The council will pay")
	b.text(`document.querySelector("a[href=metrics]").click()`)
	b.await(`byId("metrics").checkVisibility() && byId("metrics").textContent.includes("summarizer_requests_total")`)
}
