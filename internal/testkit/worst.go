package testkit

import (
	"strconv"
	"strings"

	"github.com/unikernel-fabric/summarizer/agent/capacity"
)

// A Worst is a request of the largest size, made to cost the most in one way.
type Worst struct {
	Name, Path string
	Status     int // when it comes alone
	Body       func() string
}

const (
	tenWords   = "one two three four five six seven eight nine ten "
	everything = `{"max_words":1e18,"explain":true,"text":"`
	session    = `{"source":"s","session":{"key":"k",`
)

// WorstRequests lists the ways.
var WorstRequests = []Worst{
	{"distinct words", "/summarize", 200, fill(`{"text":"`, func(i int) string { return distinct(i) + strings.Repeat("!", i%21/20) + " " }, `"}`)},
	{"tiny sentences", "/summarize", 200, fill(`{"text":"`, func(i int) string { return strings.ToUpper(distinct(i)) + "! " }, `"}`)},
	{"endless word", "/summarize", 200, fill(`{"text":"`+tenWords, repeat("x"), `"}`)},
	{"no spaces", "/summarize", 200, fill(`{"text":"`, func(i int) string { return string(rune(0x4e00 + i*i/7%20000)) }, `"}`)},
	{"all escapes", "/summarize", 200, fill(`{"text":"`, repeat(`\u00e9\"\n\ud83d\ude00\t`), `"}`)},
	{"deep nesting", "/summarize", 400, fill(`{"text":`, repeat("["), "")},
	{"many keys", "/summarize", 200, fill(`{"text":"`+tenWords+`"`, func(i int) string { return `,"_` + distinct(i) + `":0` }, "}")},
	{"huge max_words with explain", "/summarize", 200, fill(everything, func(i int) string { return strings.ToUpper(distinct(i)) + "! " }, `\n"}`)},
	{"sixfold answer", "/summarize", 200, fill(everything+tenWords, repeat("<"), `\n"}`)},

	{"compose: blank lines", "/compose", 200, fill(`{"document":"`, repeat(`\n`), `x"}`)},
	{"compose: many types", "/compose", 200, fill(`{"document":"---\ntype: t\na: [`+strings.Repeat("a,", 3600)+`]\n---\n","db_md":"---\n---\n## Schemas\n`,
		func(i int) string { return `### ` + distinct(i) + `\n- summary_template: {a}\n` }, `"}`)},
	{"compose: explicit summary", "/compose", 200, fill(`{"document":"x","summary":"`, repeat(`<\n`), `"}`)},
	{"digest: near credentials", "/digest", 200, fill(session+`"recap":"`, repeat(`sk-a token=b eyJ /home/c a://d:e `), `\n"}}`)},
	{"digest: many branches", "/digest", 200, fill(session+`"git_branches":["a"`, repeat(`,"a"`), `]}}`)},
	{"digest: growing alias", "/digest", 422, fill(`{"aliases":{"a":"`+strings.Repeat("b", 2000)+`"},`+session[1:]+`"recap":"`, repeat("a "), `"}}`)},
}

func distinct(i int) string { return strconv.FormatInt(int64(i), 36) }

func repeat(piece string) func(int) string { return func(int) string { return piece } }

// fill puts as many pieces between head and tail as a body has room for.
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
