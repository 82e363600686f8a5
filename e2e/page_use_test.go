package e2e

import (
	"encoding/base64"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	neturl "net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/unikernel-fabric/summarizer/internal/testkit"
)

// set changes a control as a user's input does.
func (b browser) set(id, value string) {
	b.text(`(byId("` + id + `").value = ` + testkit.JSON(value) + `, byId("` + id + `").dispatchEvent(new Event("input")))`)
}

// drop drops a file on the page. The file has no type, so the page has only its name and its bytes to go by.
func (b browser) drop(name, contents string) {
	b.text(`(data => {
		data.items.add(new File([Uint8Array.fromBase64("` + base64.StdEncoding.EncodeToString([]byte(contents)) + `")], ` + testkit.JSON(name) + `));
		byId("text").dispatchEvent(new DragEvent("drop", {dataTransfer: data, bubbles: true}));
	})(new DataTransfer())`)
}

// wantCopied presses Copy, and checks the clipboard by pasting it over the text.
func (b browser) wantCopied(want string) {
	b.t.Helper()
	b.text(`byId("copy").focus()`)
	b.do(chromedp.KeyEvent(kb.Enter))
	b.want(`byId("copy").textContent`, "Copied")
	b.text(`(byId("text").focus(), byId("text").select())`)
	must(chromedp.Call(b.ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: "keyDown", Commands: []string{"paste"}}))(b.t)
	b.await(`byId("text").value == ` + testkit.JSON(want))
}

// wantInView checks that a notice is on the screen, and that it overlaps no control.
func (b browser) wantInView(id string) {
	b.t.Helper()
	box := `byId("` + id + `").getBoundingClientRect()`
	b.want(`(box => box.height > 0 && box.top >= 0 && box.bottom <= innerHeight)(`+box+`)`, "true")
	b.want(`Array.from(document.querySelectorAll("input, select, .row button, #editor")).filter(control =>
		((a, b) => a.top < b.bottom && b.top < a.bottom)(control.getBoundingClientRect(), `+box+`)).map(control => control.id)`, "")
}

func TestPageInUse(t *testing.T) {
	t.Parallel()
	b := openBrowser(t)
	url := servePage(t)
	b.do(chromedp.EmulateViewport(1100, 620), chromedp.Navigate(strings.Replace(url, "127.0.0.1", plainHost, 1)))
	b.wantHighlights("library")
	b.set("length", "20")
	b.await(`byId("busy").textContent == "" && byId("stats").textContent.endsWith("Read by the rules for English.")`)

	// Copy works by keyboard, over plain HTTP.
	b.await(`!isSecureContext`)
	b.wantCopied(b.text(`byId("summary").textContent`))

	// A click on a sentence scrolls to its highlight.
	b.paste(testkit.Document("en", 2000) + "\n\nThe zeppelin was painted green in April.")
	b.set("length", "300")
	b.await(`byId("busy").textContent == "" && byId("summary").children.length > 1`)
	b.text(`(byId("editor").scrollTop = 0, byId("summary").lastElementChild.click())`)
	b.want(`document.querySelector("mark.shown").textContent`, b.text(`byId("summary").lastElementChild.textContent`))
	b.await(`byId("editor").scrollTop > 0 && ` + shownMarkIsInEditor)

	// What was entered outlives a reload, and a visit to another page.
	b.set("query", "zeppelin")
	b.set("length", "200")
	const kept = `byId("words").textContent == "200" && byId("text").value.endsWith("April.") && byId("query").value == "zeppelin"`
	b.do(chromedp.Reload())
	b.await(kept)
	b.text(`document.querySelector("a[href=metrics]").click()`)
	testkit.Eventually(t, "the link is followed", func() bool {
		path, _ := chromedp.Run(b.ctx, chromedp.Evaluate[string]("location.pathname"))
		return path == "/metrics"
	})
	b.text(`history.back()`)
	testkit.Eventually(t, "the page is back as it was", func() bool {
		same, _ := chromedp.Run(b.ctx, chromedp.Evaluate[bool](kept))
		return same
	})

	// The summary follows a slider that never rests.
	b.set("query", "")
	b.text(`(seen = new Set(), moving = setInterval(() => {
		byId("length").value = (+byId("length").value + 5) % 300;
		byId("length").dispatchEvent(new Event("input"));
		seen.add(byId("summary").textContent);
	}, 20))`)
	b.await(`seen.size > 5`)
	b.text(`clearInterval(moving)`)

	// The language whose rules stand in for another's is not given as the text's own.
	b.paste("Biblioteket i staden kommer att ha öppet på söndagar från och med nästa månad, och det är inte alla som tycker att det är bra.")
	b.await(`byId("warning").textContent.includes("seems to be in Swedish, which has no rules here")`)
	b.want(`byId("stats").textContent.split("Plain text. ")[1]`, "Read by the rules for English.")

	b.paste("Google هي شركة كبيرة تعمل في مجال البحث على الشبكة وتقدم خدمات كثيرة للناس في كل مكان.")
	b.await(`byId("stats").textContent.includes("Arabic") && ["text", "marks", "summary"].every(id => getComputedStyle(byId(id)).direction == "rtl")`)
	forced := []*emulation.MediaFeature{{Name: "forced-colors", Value: "active"}}
	must(chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: forced}))(t)
	b.await(`getComputedStyle(document.querySelector("mark")).borderBottomWidth == "2px" && getComputedStyle(byId("text")).backgroundColor == "rgba(0, 0, 0, 0)"`)
	b.screenshot("forced.png")
	b.set("text", "")
	b.await(`byId("stats").textContent.includes("ten words") && byId("copy").disabled`)
	b.await(`describe({word_count: 1, compression_ratio: 0.1, language: "en", format: "text"}).startsWith("1 word,")`)

	notes := filepath.Join(t.TempDir(), "notes.MD")
	check(t, os.WriteFile(notes, []byte("\ufeffThe **harbour** bridge will close for repairs in March,\r\nsays the town."), 0o644))
	b.do(chromedp.Reload(), chromedp.SetUploadFiles(chromedp.CSS("#file"), []string{notes}))
	b.await(`byId("format").value == "markdown" && byId("summary").textContent.startsWith("The harbour bridge")`)
	b.drop("story.txt", testkit.Story)
	b.await(`byId("format").value == "auto" && byId("text").value == ` + testkit.JSON(testkit.Story))
}

func TestPageDropsAFilesFormatWithItsText(t *testing.T) {
	t.Parallel()
	b := openBrowser(t)
	b.do(chromedp.Navigate(servePage(t)))
	const page = "<p>The harbour <b>bridge</b> will close for repairs and painting in March.</p>"
	const plain = "Write to Ada <ada@example.com> about the bridge if the toll is too high."
	open := func() {
		b.drop("bridge.html", page)
		b.await(`byId("format").value == "html" && byId("text").value == ` + testkit.JSON(page))
	}

	open()
	b.text(`byId("text").focus()`)
	b.do(chromedp.KeyEvent(kb.End + "<p>Soon.</p>"))
	b.want(`byId("format").value`, "html")
	b.paste(plain)
	b.wantHighlights(plain)
	b.want(`byId("format").value`, "auto")

	// The same holds after a reload, and for a text that is typed over the file's.
	open()
	b.do(chromedp.Reload())
	b.await(`byId("format").value == "html"`)
	b.text(`(byId("text").focus(), byId("text").select())`)
	b.do(chromedp.KeyEvent("<"))
	b.want(`byId("format").value`, "auto")

	open()
	b.set("format", "markdown")
	b.paste(plain)
	b.want(`byId("format").value`, "markdown")
}

func TestPageGoesBackToReplacedTexts(t *testing.T) {
	t.Parallel()
	b := openBrowser(t)
	b.do(chromedp.Navigate(servePage(t)))
	wantText := func(text, format string) {
		t.Helper()
		b.await(`byId("text").value == ` + testkit.JSON(text) + ` && byId("format").value == "` + format + `"`)
	}
	b.want(`byId("back").checkVisibility()`, "false")
	b.paste(testkit.Story)
	b.set("format", "text")
	b.drop("one.md", "The first file.")
	wantText("The first file.", "markdown")
	b.drop("two.html", "The second file.")
	wantText("The second file.", "html")
	b.set("text", "The second file, edited.")

	b.do(chromedp.Reload())
	b.await(`byId("back").checkVisibility()`)
	b.do(chromedp.Click(chromedp.CSS("#back")))
	wantText("The first file.", "markdown")
	b.do(chromedp.Click(chromedp.CSS("#back")))
	wantText(testkit.Story, "text")
	b.wantHighlights("bridge")
	b.do(chromedp.Click(chromedp.CSS("#back")))
	wantText("The second file, edited.", "html")
}

func TestPageSaysWhatAFileIs(t *testing.T) {
	t.Parallel()
	b := openBrowser(t)
	b.do(chromedp.Navigate(servePage(t)))
	const png, zip, cannot = "\x89PNG\r\n\x1a\n\x00", "PK\x03\x04\x00", ", which this page cannot read: "
	folder := t.TempDir()
	b.paste(testkit.Story)
	for _, file := range []struct{ name, contents, want string }{
		{"paper.pdf", "%PDF-1.4", "is a PDF" + cannot + "open it, copy its text and paste that here"},
		{"paper.txt", "%PDF-1.4", "is a PDF"},
		{"scan", png, "is a picture" + cannot + "if it shows text, copy that with a text recognition (OCR) tool"},
		{"large.jpg", "\xff\xd8\xff" + strings.Repeat("\x00", 3<<20), "is a picture"},
		{"old.bmp", "BM\x00\x00", "is a picture"},
		{"letter.docx", zip, "is a Word document"},
		{"letter.rtf", `{\rtf1 Hello}`, "is a formatted document"},
		{"sums.xlsx", zip, "is a spreadsheet"},
		{"talk.mp3", "ID3\x04\x00", "is a recording" + cannot + "open its transcript"},
		{"all.zip", zip, "is an archive" + cannot + "unpack it"},
		{"program", "\x7fELF\x02\x00", "is not text: open it in the program that made it"},
		{"latin1.txt", "The caf\xe9 is open.", "is text, but not in UTF-8: save it as UTF-8"},
		{"long.txt", strings.Repeat("語", 1<<20), "is over 2 MiB: paste a part of it"},
		{"<b>empty.txt", "", "is empty"},
	} {
		path := filepath.Join(folder, file.name)
		check(t, os.WriteFile(path, []byte(file.contents), 0o644))
		b.do(chromedp.SetUploadFiles(chromedp.CSS("#file"), []string{path}))
		b.await(`byId("file-error").textContent.startsWith(` + testkit.JSON("Error: "+file.name+" "+file.want) + `)`)
		b.want(`byId("text").value`, testkit.Story)
	}

	// A picture may be pasted, and several files may be dropped.
	b.text(`(files = new DataTransfer(), files.items.add(new File(["GIF89a"], "image.gif")),
		byId("text").dispatchEvent(new ClipboardEvent("paste", {clipboardData: files})))`)
	b.await(`byId("file-error").textContent.includes("image.gif is a picture")`)
	b.text(`(files.items.add(new File(["Hello."], "hello.txt")), document.dispatchEvent(new DragEvent("drop", {dataTransfer: files})))`)
	b.await(`byId("file-error").textContent.includes("one file at a time")`)

	// Text is text, whatever its name, and even if it has a replacement character.
	for contents, want := range map[string]string{"A \ufffd sign.": "A \ufffd sign.", "\xff\xfeH\x00i\x00": "Hi", "\xfe\xff\x00H\x00o": "Ho"} {
		b.drop("notes.doc", contents)
		b.await(`byId("file-error").textContent == "" && byId("text").value == ` + testkit.JSON(want))
	}

	// The message is in view from the foot of a long summary, and an answer does not take it away.
	b.paste(testkit.Document("en", 2000))
	b.set("length", "300")
	for _, width := range []int64{1100, 360} {
		b.do(chromedp.EmulateViewport(width, 500))
		b.await(`byId("busy").textContent == ""`)
		b.text(`scrollTo(0, document.body.scrollHeight)`)
		b.drop("scan.png", png)
		b.await(`byId("file-error").textContent.includes("is a picture")`)
		b.set("length", "295")
		b.await(`byId("busy").textContent == ""`)
		b.wantInView("file-error")
		b.set("query", "")
		b.want(`byId("file-error").textContent`, "")
	}
}

func TestPageBehindAGateway(t *testing.T) {
	t.Parallel()
	b := openBrowser(t)
	type reply struct {
		status     int
		body, want string
	}
	var refusal atomic.Pointer[reply]
	proxy := httputil.NewSingleHostReverseProxy(must(neturl.Parse(servePage(t)))(t))
	gateway := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if reply := refusal.Load(); reply != nil {
			w.Header().Set("Location", "/sign-in")
			w.WriteHeader(reply.status)
			io.WriteString(w, reply.body)
			return
		}
		proxy.ServeHTTP(w, r)
	}))
	t.Cleanup(gateway.Close)
	b.do(chromedp.Navigate(gateway.URL))
	b.wantHighlights("library")

	for _, question := range []string{"", "Who will pay?"} {
		for _, reply := range []reply{
			{403, `{"message":"<b>Not you</b>"}`, "the server answered 403 Forbidden: <b>Not you</b>"},
			{403, `{"error":{"message":"No entry"}}`, "the server answered 403 Forbidden: No entry"},
			{403, `<h1>Forbidden</h1>`, "a gateway or proxy answered 403 Forbidden in place of the agent"},
			{404, `null`, "a gateway or proxy answered 404 Not Found in place of the agent"},
			{200, `<h1>Sign in</h1>`, "a gateway or proxy answered 200 OK in place of the agent"},
			{302, ``, "a gateway redirected the request: reload the page, and sign in if it asks"},
			{413, ``, "the text is too large for this server: use a part of it, or the summarizer command"},
			{429, `{}`, "a gateway or proxy answered 429 Too Many Requests in place of the agent; trying again"},
			{502, ``, "a gateway or proxy answered 502 Bad Gateway in place of the agent; trying again"},
		} {
			refusal.Store(&reply)
			b.set("query", question)
			b.await(`byId("error").textContent == ` + testkit.JSON("Error: "+reply.want))
			b.want(`byId("copy").disabled && byId("answer").textContent.trim() == ""`, "true")
		}
	}
	refusal.Store(nil)
	b.wantBestPassage("The council will pay")
	b.want(`byId("error").textContent`, "")
}

func TestPageOutlivesItsServer(t *testing.T) {
	t.Parallel()
	b := openBrowser(t)
	server := start(t, exec.Command(summarizer(t), "serve", "--addr", "127.0.0.1:0"))
	url := server.awaitURL(t)
	b.do(chromedp.Navigate(url))
	b.wantHighlights("library")

	check(t, server.Process.Signal(syscall.SIGSTOP))
	b.paste(testkit.Story)
	b.await(`byId("busy").textContent == "Working…" && byId("summary").ariaBusy == "true"`)
	b.want(`byId("summary").textContent.includes("library") && byId("copy").disabled`, "true")
	b.await(`byId("error").textContent == "Error: the agent timed out; trying again" && byId("summary").textContent == ""`)
	check(t, server.Process.Kill())
	server.wantExit(t, -1)
	b.await(`byId("error").textContent == "Error: the agent did not answer; trying again"`)

	start(t, exec.Command(summarizer(t), "serve", "--addr", strings.TrimPrefix(url, "http://")))
	b.wantHighlights("bridge")
	b.await(`byId("error").textContent == "" && byId("busy").textContent == "" && !byId("copy").disabled`)
}
