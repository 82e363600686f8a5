package testkit

import (
	"strconv"
	"strings"

	"github.com/unikernel-fabric/summarizer/agent/capacity"
)

// A Worst is a request of the largest size, built to take the most memory or time in one part of the agent.
type Worst struct {
	Name, Path string
	Status     int // the status that the request gets from an idle server
	Body       func() string
}

const (
	tenWords   = "one two three four five six seven eight nine ten "
	everything = `{"max_words":1e18,"explain":true,"text":"`
	askAll     = `{"query":"go a1 b2","max_words":1e18,"documents":[`
	session    = `{"source":"s","session":{"key":"k",`
)

// WorstRequests lists the worst known requests for each operation and format.
var WorstRequests = []Worst{
	{"distinct words", "/summarize", 200, fill(`{"text":"`, func(i int) string { return distinct(i) + strings.Repeat("!", i%21/20) + " " }, `"}`)},
	{"tiny sentences", "/summarize", 200, fill(`{"text":"`, shout, `"}`)},
	{"endless word", "/summarize", 200, fill(`{"text":"`+tenWords, repeat("x"), `"}`)},
	{"no spaces", "/summarize", 200, fill(`{"text":"`, func(i int) string { return string(rune(0x4e00 + i*i/7%20000)) }, `"}`)},
	{"all escapes", "/summarize", 200, fill(`{"text":"`, repeat(`\u00e9\"\n\ud83d\ude00\t`), `"}`)},
	{"deep nesting", "/summarize", 400, fill(`{"text":`, repeat("["), "")},
	{"many keys", "/summarize", 200, fill(`{"text":"`+tenWords+`"`, func(i int) string { return `,"_` + distinct(i) + `":0` }, "}")},
	{"huge max_words with explain", "/summarize", 200, fill(everything, shout, `\n"}`)},
	{"query: tiny sentences", "/summarize", 200, fill(`{"query":"a1 b2 one","max_words":200000,"explain":true,"text":"`, shout, `"}`)},
	{"query: longest, in one sentence", "/summarize", 200, fill(`{"query":"`+longestQuery()+`","max_chars":500,"text":"`, func(i int) string { return "con" + distinct(i%400) + " " }, `"}`)},
	{"query: html", "/summarize", 200, fill(`{"query":"go",`+inFormat("html")[1:], func(i int) string { return "<p>" + shortest(i) }, `"}`)},
	{"sixfold answer", "/summarize", 200, fill(everything+tenWords, repeat("<"), `\n"}`)},

	{"html: tiny blocks", "/summarize", 422, fill(inFormat("html"), func(i int) string { return "<p>" + distinct(i) + "." }, `"}`)},
	{"html: short sentences", "/summarize", 200, fill(inFormat("html"), func(i int) string { return "<p>" + shortest(i) }, `"}`)},
	{"html: deep and stray tags", "/summarize", 200, fill(inFormat("html"), repeat("<b class=a>x&lt;</i>"), `"}`)},
	{"html: one tag", "/summarize", 200, fill(inFormat("html")+"<a ", func(i int) string { return distinct(i) + " " }, `>"}`)},
	{"html: tiny rows", "/summarize", 200, fill(inFormat("html")+"<table>", func(i int) string { return "<tr><td>a<td>" + distinct(i) }, `"}`)},
	{"html: a cell that spans many rows", "/summarize", 200, fill(inFormat("html")+"<table><tr><td rowspan=9999>"+strings.Repeat("word ", 39)+
		strings.Repeat("<tr><td>a", 5000)+"</table>", func(i int) string { return "<p>" + shortest(i) }, `"}`)},
	{"html: numbered items", "/summarize", 200, fill(inFormat("html"), func(i int) string {
		if i%800 == 0 {
			return "</ol><ol start=100>"
		}
		return "<li>" + shortest(i)
	}, `"}`)},
	{"markdown: comments", "/summarize", 200, fill(inFormat("markdown"), repeat("<!-- x -->"), `"}`)},
	{"markdown: emphasis", "/summarize", 200, fill(inFormat("markdown"), repeat("*a* "), `"}`)},
	{"markdown: short sentences", "/summarize", 200, fill(inFormat("markdown"), func(i int) string { return "*" + shortest(i) }, `"}`)},
	{"markdown: unclosed marks", "/summarize", 200, fill(inFormat("markdown"), repeat("[a](<!-- ![*b"), `"}`)},
	{"email: encoded twice", "/summarize", 200, fill(`{"text":"To: a\nContent-Type: multipart/mixed; boundary=b\n\n--b\nContent-Type: text/html; charset=latin1\n`+
		`Content-Transfer-Encoding: quoted-printable\n\n`+strings.Repeat("<p>=E9a b=E9", 43_000)+`\n--b--\n`, repeat(`\n`), `"}`)},
	{"email: near disclaimers", "/summarize", 200, fill(inFormat("email"), repeat(`Thanks\nOn this email, the twelve of us wrote a long and careful line\n\n`), `"}`)},
	{"email: endless signature", "/summarize", 200, fill(inFormat("email")+`Regards,\n`, repeat(`a\n`), `"}`)},
	{"email: many encoded parts", "/summarize", 200, fill(`{"text":"To: a\nContent-Type: multipart/mixed; boundary=b\n`, func(i int) string {
		return `\n--b\nContent-Type: text/plain; charset=latin1\nContent-Transfer-Encoding: quoted-printable\n\n` + strings.Repeat(shortest(i)+`=E9\n`, 40)
	}, `"}`)},
	{"email: tiny messages", "/summarize", 422, fill(`{"format":"email","text":"`, repeat(`From a 1:1\nFrom: a\nTo: b\nA: a\nB: b\n\nc\n`), `"}`)},
	{"subtitles: one cue", "/summarize", 200, fill(inFormat("subtitles")+`\n0:0 --> 0:1\n`, func(i int) string { return "<i>" + shortest(i) + `\n` }, `"}`)},
	{"transcript: short turns", "/summarize", 200, fill(inFormat("transcript"), func(i int) string {
		return `\n` + distinct(i%7) + ": " + shortest(i) + shortest(i+1<<20) + shortest(i+1<<21) + "             "
	}, `"}`)},
	{"pages: tiny pages", "/summarize", 200, fill(inFormat("pages"), func(i int) string { return "x" + distinct(i) + `-\n\f` }, `"}`)},

	{"ask: tiny sentences", "/ask", 200, fill(askAll+`{"text":"`, func(i int) string { return "Go " + shout(i) }, `"}]}`)},
	{"ask: tiny lines", "/ask", 200, fill(askAll+`{"text":"`, repeat(`go\n`), `"}]}`)},
	{"ask: one sentence", "/ask", 200, fill(`{"query":"`+longestQuery()+`","documents":[{"text":"`, func(i int) string { return "con" + distinct(i%400) + " " }, `"}]}`)},
	{"ask: one table", "/ask", 200, fill(askAll+`{"format":"markdown","text":"|go|\n|-|\n`, func(i int) string { return `|go|` + distinct(i) + `\n` }, `"}]}`)},
	{"ask: 1,000 lists", "/ask", 200, thousand("markdown", func(i int) string { return `# Go\n- *go* ` + shortest(i) + shortest(i+1<<20) + `\n` })},
	{"ask: 1,000 pages", "/ask", 200, thousand("html", func(i int) string { return "<p>" + shortest(i) })},
	{"ask: 1,000 of tiny lines", "/ask", 200, thousand("text", repeat(`go\n`))},
	{"ask: a long name", "/ask", 422, fill(askAll+`{"text":"go","name":"`, repeat("<"), `"}]}`)},
	{"ask: long names and headings", "/ask", 200, fill(askAll+`{"format":"markdown","name":"`+strings.Repeat("<", 500)+`","text":"`+longHeadings(), func(i int) string {
		return `###### x\nGo a1 b2 ` + distinct(i) + strings.Repeat(" "+tenWords, 3) + `.\n`
	}, `"}]}`)},
	{"ask: a long time", "/ask", 200, fill(askAll+`{"format":"subtitles","text":"`+strings.Repeat("0", 100_000)+`:0 --> 0:1\n`, func(i int) string { return "Go " + distinct(i) + " a1 b2. " + strings.Repeat(tenWords+". ", 9) }, `"}]}`)},
	{"ask: too many documents", "/ask", 422, fill(askAll+`{"text":""}`, repeat(`,{"text":""}`), `]}`)},

	{"compose: blank lines", "/compose", 200, fill(`{"document":"`, repeat(`\n`), `x"}`)},
	{"compose: many types", "/compose", 200, fill(`{"document":"---\ntype: t\na: [`+strings.Repeat("a,", 3600)+`]\n---\n","db_md":"---\n---\n## Schemas\n`,
		func(i int) string { return `### ` + distinct(i) + `\n- summary_template: {a}\n` }, `"}`)},
	{"compose: TOML and comments", "/compose", 200, fill(`{"document":"+++\nb = [`+strings.Repeat("1,", 4900)+`]\na = `+strings.Repeat("[", 990)+strings.Repeat("]", 990)+`\n+++\n`, repeat(`<!--a-->`), `x"}`)},
	{"compose: explicit summary", "/compose", 200, fill(`{"document":"x","summary":"`, repeat(`<\n`), `"}`)},
	{"digest: near credentials", "/digest", 200, fill(session+`"recap":"`, repeat(`sk-a token=b eyJ /home/c a://d:e `), `\n"}}`)},
	{"digest: near passwords", "/digest", 200, fill(session+`"recap":"`, repeat(`;Pwd=${a};uid=b sig='a' `), `"}}`)},
	{"digest: many branches", "/digest", 200, fill(session+`"git_branches":["a"`, repeat(`,"a"`), `]}}`)},
	{"digest: empty branches", "/digest", 200, fill(session+`"git_branches":[""`, repeat(`,""`), `]}}`)},
	{"digest: many locators", "/digest", 422, fill(session+`"locators":[{"type":""}`, repeat(`,{"type":"ab"}`), `]}}`)},
	{"digest: many aliases", "/digest", 422, fill(session+`"title":""},"aliases":{"":""`, func(i int) string { return `,"` + distinct(i) + `":"abcdefg"` }, `}}`)},
	{"digest: growing alias", "/digest", 422, fill(`{"aliases":{"a":"`+strings.Repeat("b", 2000)+`"},`+session[1:]+`"recap":"`, repeat("a "), `"}}`)},
}

// inFormat returns the start of a request for a text in the given format. The word budget is
// small enough that the text must be ranked, and large enough that much of the text is returned.
func inFormat(format string) string {
	return `{"format":"` + format + `","max_words":200000,"explain":true,"text":"` + tenWords + `\n\n`
}

// thousand builds an /ask request with 1,000 documents, the most allowed. Each document fills an equal share of the body with pieces.
func thousand(format string, piece func(i int) string) func() string {
	return func() string {
		const count = 1000
		documents, pieces := make([]string, count), 0
		for i := range documents {
			text := `{"format":"` + format + `","text":"`
			for ; len(text)+len(piece(pieces))+len(`"},`) < (capacity.MaxBodyBytes-len(askAll))/count; pieces++ {
				text += piece(pieces)
			}
			documents[i] = text + `"}`
		}
		return askAll + strings.Join(documents, ",") + "]}"
	}
}

// shortest returns the ith of a series of distinct sentences. They are just long enough that a full body
// of them stays within the limits of the format readers, and so is not refused.
func shortest(i int) string {
	return "Go " + distinct(6*i) + " " + distinct(6*i+1) + " " + distinct(6*i+2) + " " + shout(6*i+3) + "    "
}

// longestQuery returns a query of nearly the greatest allowed length, whose words all share a prefix.
func longestQuery() string {
	var query strings.Builder
	for i := 0; query.Len() < 1990; i++ {
		query.WriteString("con" + distinct(i) + " ")
	}
	return query.String()
}

// longHeadings returns five levels of Markdown headings, each of which grows sixfold in JSON.
func longHeadings() (text string) {
	for level := range 5 {
		text += strings.Repeat("#", level+1) + " " + strings.Repeat("&", 1000) + `\n`
	}
	return text
}

// shout returns the ith of a series of distinct one-word sentences.
func shout(i int) string { return strings.ToUpper(distinct(i)) + "! " }

func distinct(i int) string { return strconv.FormatInt(int64(i), 36) }

func repeat(piece string) func(int) string { return func(int) string { return piece } }

// fill builds the largest allowed body from head, as many pieces as fit, and tail.
func fill(head string, piece func(i int) string, tail string) func() string {
	return func() string {
		var body strings.Builder
		body.WriteString(head)
		for i := 0; ; i++ {
			next := piece(i)
			if body.Len()+len(next)+len(tail) > capacity.MaxBodyBytes {
				return body.String() + tail
			}
			body.WriteString(next)
		}
	}
}
