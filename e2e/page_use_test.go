package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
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

func TestPageInUse(t *testing.T) {
	t.Parallel()
	b := openBrowser(t)
	url := start(t, exec.Command(summarizer(t), "serve", "--addr", "127.0.0.1:0")).awaitURL(t)
	b.do(chromedp.EmulateViewport(1100, 620), chromedp.Navigate(strings.Replace(url, "127.0.0.1", plainHost, 1)))
	b.wantHighlights("library")
	b.set("length", "20")
	b.set("query", "Who will pay?")
	b.await(`byId("summary").textContent.startsWith("The council will pay") && byId("stats").textContent.includes("Language: English.")`)
	b.screenshot("page.png")

	// Copy works by keyboard, over plain HTTP.
	b.await(`!isSecureContext`)
	b.text(`byId("copy").focus()`)
	b.do(chromedp.KeyEvent(kb.Enter))
	copied := b.text(`byId("summary").textContent`)
	b.text(`(byId("query").focus(), byId("query").select())`)
	must(chromedp.Call(b.ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: "keyDown", Commands: []string{"paste"}}))(t)
	b.await(`byId("query").value == ` + testkit.JSON(copied))

	// A click on a sentence scrolls to its highlight.
	b.paste(testkit.Document("en", 2000) + "\n\nThe zeppelin was painted green in April.")
	b.set("query", "zeppelin")
	b.wantHighlights("zeppelin")
	b.text(`(byId("editor").scrollTop = 0, byId("summary").lastElementChild.click())`)
	b.await(`(m => m.textContent.includes("zeppelin") && m.getBoundingClientRect().bottom <= byId("editor").getBoundingClientRect().bottom)(document.querySelector("mark.shown"))`)

	// What was entered outlives a reload, and a visit to another page.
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
	drop := func(name, contents string) {
		b.text(`(data => (data.items.add(new File([` + testkit.JSON(contents) + `], "` + name + `")),
			byId("text").dispatchEvent(new DragEvent("drop", {dataTransfer: data, bubbles: true}))))(new DataTransfer())`)
	}
	drop("paper.pdf", "%PDF-1.4")
	b.await(`byId("error").textContent.includes("paper.pdf is not UTF-8 text") && byId("text").value.includes("**harbour**")`)
	drop("story.txt", testkit.Story)
	b.await(`byId("format").value == "auto" && byId("text").value == ` + testkit.JSON(testkit.Story))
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
	b.await(`byId("error").textContent == "Error: the agent timed out; trying again" && byId("summary").textContent == ""`)
	check(t, server.Process.Kill())
	server.wantExit(t, -1)
	b.await(`byId("error").textContent == "Error: the agent did not answer; trying again"`)

	start(t, exec.Command(summarizer(t), "serve", "--addr", strings.TrimPrefix(url, "http://")))
	b.wantHighlights("bridge")
	b.await(`byId("error").textContent == "" && byId("busy").textContent == ""`)
}
