package split_test

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/unikernel-fabric/summarizer/core/internal/lang"
	"github.com/unikernel-fabric/summarizer/core/internal/outline"
	"github.com/unikernel-fabric/summarizer/core/internal/split"
)

// In a marked text, ¦ follows each sentence but the last.
var markedTexts = []struct{ name, tag, marked string }{
	{"titles", "en", "Dr. Ada met Mr. Hale and Gen. Ross.¦ They left."},
	{"Latin", "en", "Use a pump, e.g. The Gusher, i.e. this one.¦ See Lee et al. (2019) and Roe vs. Wade."},
	{"an abbreviation ends a sentence", "en", "He works at Acme Inc.¦ She lives on Main St.¦ It is near St. Paul."},
	{"etc.", "en", "Bring pens, ink, etc. and a lamp, oil, etc.¦ Lunch is free."},
	{"dotted", "en", "The U.S. Army left at 5 p.m. on Monday for the U.K.¦ It had a Ph.D. student along."},
	{"initials", "en", "J. A. Hale took vitamin C.¦ The rest went to John F. Ross."},
	{"I", "en", "Nobody waited longer than I.¦ We left."},
	{"after an apostrophe", "en", "They said it isn't.¦ Nora disagreed."},
	{"numbering", "en", "See Fig. 3 and No. 5 on p. 12.¦ The answer is no.¦ Nora agrees."},
	{"a unit", "en", "The box on the left weighs 5 lbs.¦ Nora lifted it."},
	{"unlisted abbreviation", "en", "The Epis. church is near the bldgs. on the hill."},
	{"numbers", "en", "It cost $3.50 in 2019.¦ 40 were sold at .5 each.¦ Version 1.2.3 is out."},
	{"addresses", "en", "Write to a.b@example.com or see https://example.com/a.Html?q=1.¦ Then wait.¦ It works."},
	{"code", "en", "Call strings.Fields or os.Open(name) first.¦ Run `make all. Then` now.¦ Use .NET too."},
	{"lost spaces", "en", "It failed on Monday.¦Engineers fixed it.¦The plant reopened!¦Nobody was hurt."},
	{"runs", "en", "Really?!¦ Yes!!!¦ Well... maybe.¦ Wait . . .¦ Go."},
	{"a name with a mark", "en", "She joined Yahoo! in May.¦ Why?¦ nobody knows."},
	{"quotations", "en", `"Stop."¦ He did.¦ "Why?" she asked.¦ "Run!" Ada Hale shouted.¦ 'Fine.'¦ Done.`},
	{"brackets", "en", "It rained (a lot. Really) all day.¦ (We stayed in.¦ It was fine.)¦ Then (at last.)¦ We left."},
	{"an unclosed bracket", "en", "It rained (a lot.¦ We stayed in."},
	{"footnotes", "en", "It is old.[1][2]¦ It is tall.³¦ **It is red.**¦ It leans."},
	{"smiles", "en", "We won! :-)¦ Thanks. 🎉¦ See you."},
	{"a missing capital", "en", "I sent the memo.¦ see you there."},
	{"semicolons", "en", "It rained; we left; I ran;¦ The end came."},

	{"wrapped before a capital", "en", "The council voted on Monday to close\nBridge Street to all traffic for\nApril.¦ It will reopen."},
	{"wrapped before a dash or number", "en", "The council voted to close the bridge\n- or what is left of it - by June\n30. and not a day after that."},
	{"a heading on its own line", "en", "Quarterly results¦\nSales rose by four percent in the north of the country."},
	{"lists", "en", "Bring these:¦\n- a pen¦\n- a lamp that is bright enough to read\n  by at night¦\n1. Sit down.¦\n2. Write¦\nb) rest"},
	{"a bare list", "en", "Apples¦\nPears¦\nPlums"},
	{"Markdown", "en", "## 2. Set up¦\nrun it¦\n```\na. B\n\nc\n```¦\n| a. B |¦\n| c |¦\n---¦\nEnd"},
	{"an unclosed fence", "en", "```¦\nIt rained.¦ We left."},
	{"mail", "en", "From: Ada¦\nTo: Sam¦\n\nHi Sam,¦\nThe pump has failed again and we need a new seal.¦\n> Is the pump\n> fixed?"},
	{"chat", "en", "[09:01] mia: the page is down for all of our users¦\n[09:02] raj: i will look at it straight away then¦\n<tom> ok"},
	{"chat without names", "en", "are you home¦\nyeah just got inside¦\ncool"},
	{"captions", "en", "Figure 2. Salt by depth.¦ It rises."},

	{"ordinals", "de", "Am 3. Mai kam z. B. Dr. Roth bzw. Frau Lenz.¦ Sie blieb bis 1999.¦ Karl V. starb."},
	{"an era", "de", "Das Siegel stammt aus der Zeit um 1500 v. Chr. und ist klein."},
	{"spaced marks", "fr", "M. Roux a dit : « Partez ! »¦ Pourquoi ?¦ Il pleut."},
	{"a title or a unit", "fr", "La tour du port mesure 100 m.¦ Hier, M. Le Roux y monte."},
	{"an era", "ar", "بني الميناء القديم في عام 1990 م.¦ وقد أغلق الآن."},
	{"inverted marks", "es", "El Sr. Ruiz vive en EE. UU. desde mayo.¦ ¿Por qué?¦ ¡Nadie lo sabe!"},
	{"titles", "pt", "A Sra. Lima mora na Av. Brasil.¦ Ela gosta."},
	{"titles", "it", "Il dott. Neri e la sig.ra Bo partono.¦ Piove."},
	{"low quotes", "nl", "Dhr. De Wit kwam o.a. Jan halen.¦ ,,Het regent.''¦ Hij bleef."},
	{"dates and initials", "ru", "В 1986 г. Иванов жил на ул. Мира, т. е. рядом.¦ А. С. Петров уехал."},
	{"dialogue", "ru", "— Стой! — сказал он.¦ — Зачем?"},
	{"quotations", "zh", "他说：“下雨了。”¦比赛推迟了！¦“为什么？”¦面积是3.5平方公里（不大。很小）。"},
	{"ASCII marks", "zh", "下雨了!¦比赛推迟了.¦真的吗?¦是的"},
	{"wrapped", "zh", "港口的渡轮将在三月停航，因为旧码\n头已经不安全了。¦市政府答应了。"},
	{"a quotation goes on", "ja", "「すごい！」と彼は言った。¦「行こう。」¦雨が降った。"},
	{"question mark", "ar", "هل وصل د. أحمد؟¦ نعم وصل.¦ شكرا."},
	{"danda", "hi", "डॉ. ए. के. शर्मा आए।¦ वे चले गए।"},
}

// plainText returns the outline of a plain text.
func plainText(text, tag string) *outline.Outline {
	o, rules := &outline.Outline{Text: text}, lang.Find(tag)
	split.Blocks(text, outline.Span{End: len(text)}, rules, func(block outline.Span, kind outline.Kind) bool {
		start := block.Start
		o.Blocks = append(o.Blocks, outline.Block{Start: uint32(start), Kind: kind})
		return true
	})
	o.Starts.Reset(len(text))
	split.Sentences(o, rules)
	return o
}

func sentences(text, tag string) []outline.Sentence {
	return slices.Collect(plainText(text, tag).Sentences())
}

func TestSplit(t *testing.T) {
	for _, tt := range markedTexts {
		t.Run(tt.tag+"/"+tt.name, func(t *testing.T) {
			text := strings.ReplaceAll(tt.marked, "¦", "")
			var parts []string
			end := 0
			for _, s := range sentences(text, tt.tag) {
				parts, end = append(parts, text[end:s.End]), s.End
			}
			if got := strings.Join(parts, "¦"); got != tt.marked {
				t.Errorf("\n got %q\nwant %q", got, tt.marked)
			}
		})
	}
}

func TestTerminated(t *testing.T) {
	for text, want := range map[string]bool{
		"It is.": true, `"Is it?"`: true, "It is.[1][note 2]": true, "[It is.]": true, "Il dit. »": true, "好。": true, "Yes! 🎉": true,
		"Results": false, "As follows:": false, "See [1]": false, "": false,
	} {
		if got := split.Terminated(text); got != want {
			t.Errorf("Terminated(%q) = %v, want %v", text, got, want)
		}
	}
}

func TestUnlabelled(t *testing.T) {
	for text, want := range map[string]string{
		"Project Manager: go on":            "go on",
		"[2025-03-04 09:01:02] mia: hi":     "hi",
		"<tom> ok":                          "ok",
		"张三：你好":                             "你好",
		"There was only one answer: no":     "There was only one answer: no",
		"See https://example.com for more.": "See https://example.com for more.",
		"Note:":                             "Note:",
	} {
		if got := split.Unlabelled(text); got != want {
			t.Errorf("Unlabelled(%q) = %q, want %q", text, got, want)
		}
	}
}

// FuzzSplit checks that the sentences cover all of a text but its whitespace, once and in order.
func FuzzSplit(f *testing.F) {
	tags := lang.Supported()
	for _, tt := range markedTexts {
		f.Add(strings.ReplaceAll(tt.marked, "¦", ""), uint8(slices.Index(tags, tt.tag)))
	}
	f.Fuzz(func(t *testing.T, text string, language uint8) {
		text = strings.ToValidUTF8(text, "?")
		end := 0
		for _, s := range sentences(text, tags[int(language)%len(tags)]) {
			sentence := text[s.Start:s.End]
			if strings.TrimSpace(text[end:s.Start]) != "" || sentence == "" || sentence != strings.TrimSpace(sentence) || !utf8.ValidString(sentence) {
				t.Fatalf("got %q after a gap of %q", sentence, text[end:s.Start])
			}
			end = s.End
		}
		if rest := strings.TrimSpace(text[end:]); rest != "" {
			t.Fatalf("%q is in no sentence", rest)
		}
	})
}
