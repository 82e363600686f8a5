package summarize_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/unikernel-fabric/summarizer/core/summarize"
)

// An opening puts a reader in one of its states, and then a fragment is repeated to fill the text.
var sweeps = []struct {
	format              summarize.Format
	openings, fragments []string
}{
	{summarize.Auto, []string{"", "Ada: a\nBen: b\n", "From: a@b.c\n"}, []string{"a\n", "\n", "a: b\n", "From: a\n", "On 1\n", "10:02\n", "a-\nb", "\f", "<", "1 A\n", "a\r"}},
	{summarize.Text, []string{"", "```\n", "a::\n\n", "Thanks\n"}, []string{"A\n\n", "- a\n", " - a\n", "A\n=\n", "|a\n", "References\n", "1.1 A\n", "## 1.0.0\n", "a (", "Photo: a\n", "This email is confidential to its recipient.\n\n"}},
	{summarize.Markdown, []string{"", "```\n", "<!--", "<div>\n", "> ", "- ", "|a|\n|-|\n", "---\na: b\n", "[a]: b\n\n", "# "}, []string{
		"<!-- x -->", "<!-- x -->\n", "<!--", "<!--\n", "[", "]", "[a](", "[a](<", `[a](b "`, "[a][", "[a]", "[a]: ", "[a]:\n", "![", "[[", "[^", "*a ", "*a* ", "a* ", "**a _b ", "~~a ", "`", "` `` ``` ",
		"> ", "- ", ">\n", "\n", "    a\n", "|", "|a\n", "a\n|-|\n", "<a ", `<a "`, "<sup>", "<s>", "<sup>1</sup>", "&", "&amp;", `\`, "{/*", "# a\n", "A: Yes.\n\nB: No.\n\n", "<div>\n\n", "!!! a\n"}},
	{summarize.HTML, []string{"", "<table><tr><td>", "<svg>", "<script>", "<script><!--", "<pre>", "<!--", "<a ", "<math><msup>", "<b><table><td>" + strings.Repeat("<i>", 300)}, []string{
		"<p>a", "<b>", "</b>", "</p>", "<li>", "<td>a", "<tr><td>a<td>b", "<tr><th>a<th>b<tr><td>a<td>b", "<table>", "<td colspan=99>", "<tr><td rowspan=99>a", "<", "</", "<a", "<a b ", ">", "-", "<!", "<sup>1", "<sup>1</sup>", "&a", "&amp;", "<br>A",
		"<a class=aBaBaB>", "<x-y>a", "<h1>a", "<title>", "<script>", "<a style=;;;;>"}},
	{summarize.Email, []string{"", "One two three four five six seven eight nine ten.\nRegards,\n", "-- \n", "Begin forwarded message:\n", "From: a@b.c\nTo: d\n", "From a 1:1\nFrom: a\nTo: b\n\n",
		"To: a\nContent-Type: multipart/mixed; boundary=b\n\n--b\n", "To: a\nContent-Type: text/html\n\n", "To: a\nContent-Type: text/plain; format=flowed; delsp=yes\n\n"}, []string{
		"a\n", "a\n\n", "a \n", "> a\n", "> a\nb\n", "From: a\n", "From: a@b.c\nTo: d\n", "On 1:1 a wrote:\n>\n", "a@b\n:\n", "Forwarded message:\n", "\n--b\n\n", "--", " a\n", "a: b\n",
		"\nFrom a 1:1\nFrom: a\nTo: b\n\nc\n", "\nFrom a\n", "this email is not yet long enough to be one.\n\n", "<p>a", "<blockquote>a</blockquote>b"}},
	{summarize.Subtitles, []string{"", "0:0 --> 0:1\n"}, []string{"a\n", "a\n\n", "1\n", "<", "[", "[a]", "<v a>b\n", "{\\", "♪", "- ", "0:0 --> 0:1\n", "a [b] "}},
	{summarize.Transcript, []string{"", "1/1/26, 1:00 - A: b\n"}, []string{"a\n", "A: b\n", "A\n1:00\n", "1:00 ", "1", "a:", "[", "1/1/26, 1:00 - a\n"}},
	{summarize.Pages, []string{"", "\f"}, []string{"a\n", "\f", "a-\n", "a-\n\n", "1\n", "1\na\n2\na\n", "Page 1\n", "a\n\f", "\n", "a-"}},
}

// BenchmarkSweep looks for an input that would stall a guest. For each reader it reports the most time that any
// opening and fragment took, over that of prose of the same size, and logs which that was. The target is 10.
func BenchmarkSweep(b *testing.B) {
	const size = 512 << 10
	plain := prose("en", size)[:size]
	// The two take turns, and each is given its fastest run.
	ratioOf := func(text string, format summarize.Format) float64 {
		hostile, ordinary := time.Hour, time.Hour
		for range 3 {
			hostile = min(hostile, timeOf(func() { summarize.Summarize(text, summarize.Options{MaxWords: 100, Format: format}) }))
			ordinary = min(ordinary, timeOf(func() { mustSummarize(b, plain, summarize.Options{MaxWords: 100}) }))
		}
		return float64(hostile) / float64(ordinary)
	}
	for _, sweep := range sweeps {
		b.Run(string(sweep.format), func(b *testing.B) {
			worst, which := 0.0, ""
			for b.Loop() {
				for _, opening := range sweep.openings {
					for _, fragment := range sweep.fragments {
						text := opening + strings.Repeat(fragment, size/len(fragment))
						ratio := ratioOf(text, sweep.format)
						if ratio > worst {
							worst, which = ratio, fmt.Sprintf("%q after %.60q", fragment, opening)
						}
					}
				}
			}
			b.Log("the slowest is", which)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(worst, "x-prose")
		})
	}
}
