package summarize_test

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/unicode/norm"

	"github.com/unikernel-fabric/summarizer/core/summarize"
)

func TestLanguages(t *testing.T) {
	texts := paragraphs(t)
	for _, tag := range strings.Fields("ar de en es fr hi it ja nl pt ru zh") {
		if !slices.Contains(summarize.Languages(), tag) {
			t.Errorf("Languages() = %v, want %q in it", summarize.Languages(), tag)
		}
	}
	for _, tag := range summarize.Languages() {
		got, err := summarize.Summarize(texts[tag], summarize.Options{MaxWords: 100})
		if err != nil || len(sentencesOf(got)) != 3 {
			t.Errorf("%s: got %q, %v; want the three sentences of its line in languages.txt", tag, sentencesOf(got), err)
		}
	}
}

func TestDetection(t *testing.T) {
	for tag, text := range paragraphs(t) {
		for _, text := range []string{text, norm.NFD.String(text), strings.ToUpper(text), strings.Repeat(text+"\n", 40)} {
			got := mustSummarize(t, text, summarize.Options{MaxWords: 200})
			if slices.Contains(summarize.Languages(), tag) {
				if got.Language != tag || got.Warning != "" {
					t.Errorf("%.40s: got %q with warning %q, want %q and none", text, got.Language, got.Warning, tag)
				}
			} else if got.Language != "en" || !strings.Contains(got.Warning, `"`+tag+`"`) {
				t.Errorf("%.40s: got %q with warning %q, want en and a warning about %q", text, got.Language, got.Warning, tag)
			}
		}
	}
}

func TestMixedTexts(t *testing.T) {
	tests := []struct{ name, text, want string }{
		{"Spanish names", "Juan de la Cruz met María de los Ángeles at Casa del Sol in Santiago de Compostela.", "en"},
		{"Dutch and German names", "Ludwig van der Meer, Otto von dem Busch and Jan van den Berg signed today.", "en"},
		{"Polish names", "Łukasz Żółć, Małgorzata Wałęsa and Paweł Kołodziej visited Łódź, Gdańsk and Poznań.", "en"},
		{"borrowed words", "The naïve café owner sent a résumé with her crème brûlée to the fiancé.", "en"},
		{"code", "if err := os.Open(de.la); err != nil { y = e + o * a; return el_x, un.que(en) } // done", "en"},
		{"formulas", "Let α + β = γ and δ = λ μ , so σ < π and θ > φ .", "en"},
		{"a Chinese name", "The word 北京 means northern capital, and 南京 is the southern one.", "en"},
		{"a Russian phrase", "The sign on the door said не курить, which means that you may not smoke.", "en"},
		{"no common words", "Apples pears plums cherries grapes melons lemons limes figs dates", "en"},
		{"numbers", "1 2 3 4 5 6 7 8 9 10 11", "en"},
		{"Chinese with English terms", "我们用 Docker Compose 和 Kubernetes 来部署 Redis cluster 的服务。", "zh"},
		{"Russian with code", "Запустите docker compose up build и откройте localhost в браузере после сборки.", "ru"},
	}
	for _, tt := range tests {
		if got := mustSummarize(t, tt.text, summarize.Options{MaxWords: 100}); got.Language != tt.want || got.Warning != "" {
			t.Errorf("%s: got %q with warning %q, want %q and none", tt.name, got.Language, got.Warning, tt.want)
		}
	}
}

func TestUndeterminedMeansDetect(t *testing.T) {
	if got := mustSummarize(t, prose("ru", 100), summarize.Options{Language: "und"}); got.Language != "ru" || strings.Contains(got.Warning, "und") {
		t.Errorf("got %s with the warning %q", got.Language, got.Warning)
	}
}

func TestRequestedLanguage(t *testing.T) {
	texts := paragraphs(t)
	texts["unclear"] = "Alfa bravo charlie delta echo foxtrot golf hotel india juliett"
	texts["unknown"] = "ᏌᏊ ᏔᎵ ᏦᎢ ᏅᎩ ᎯᏍᎩ ᏑᏓᎵ ᎦᎵᏉᎩ ᏧᏁᎳ ᏐᏁᎳ ᏍᎪᎯ"
	texts["unlisted"] = "La pramŝipo de la haveno ĉesos en marto, ĉar la malnova ĝeto ne plu estas sekura kaj la urbo ŝanĝos ĝin."
	tests := []struct{ text, tag, want, warning string }{
		{"unlisted", "", "en", `the text's language is not recognised; falling back to "en"`},
		{"pt", "pt-BR", "pt", ""},
		{"en", " EN_us ", "en", ""},
		{"zh", "zh-Hant-TW", "zh", ""},
		{"unclear", "fr", "fr", ""},
		{"unknown", "", "en", `the text's language is not recognised; falling back to "en"`},
		{"en", "pl", "en", `language "pl" is not supported; falling back to "en"`},
		{"en", "tlh-Latn", "en", `language "tlh-Latn" is not supported; falling back to "en"`},
		{"pl", "pl", "en", `language "pl" is not supported; falling back to "en"`},
		{"es", "pl", "es", `language "pl" is not supported, and the text is in Spanish; using "es"`},
		{"en", "es", "en", `"es" was requested, but the text is in English and is not translated; using "en"`},
		{"pt", "es", "pt", `"es" was requested, but the text is in Portuguese and is not translated; using "pt"`},
		{"ja", "zh", "ja", `"zh" was requested, but the text is in Japanese and is not translated; using "ja"`},
		{"uk", "ru", "ru", `detected language "uk" (Ukrainian) is not supported; using "ru" as requested`},
	}
	for _, tt := range tests {
		got := mustSummarize(t, texts[tt.text], summarize.Options{MaxWords: 100, Language: tt.tag})
		if got.Language != tt.want || got.Warning != tt.warning {
			t.Errorf("%s text as %q: got %q with warning %q, want %q with %q", tt.text, tt.tag, got.Language, got.Warning, tt.want, tt.warning)
		}
	}
}
