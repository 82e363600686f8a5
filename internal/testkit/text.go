package testkit

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode"
)

// Story is a short text with an abbreviation, an emoji and markup in it.
const Story = "The harbour bridge 🌉 will close for repairs in March. Dr. Okoye says that the bridge repairs need six weeks.\n\n" +
	"A ferry will cross the harbour until the bridge opens again. The sign reads <b>closed</b> & nothing more. " +
	"Tickets for the ferry will cost the same as the bridge toll."

var scripts = map[string]struct{ common, syllables, space, stop string }{
	"en": {"the of and to in that is was for it with as on by they this from have not are", "ba ren to mi sel kor du van li est ing or pa tre con", " ", ". "},
	"ru": {"и в не на что с как это по но они из для был уже только который также или после", "ба рен то ми сел кор ду ван ли ост ны ор па тре ка", " ", ". "},
	"zh": {"的 了 是 在 我们 这个 和 也 就 不", "山 水 市 场 学 生 工 作 经 济 发 展 问 题 文 化 社 会 技 术 交 通 研 究", "", "。"},
}

// Document returns prose-like text of about that many words in en, ru or zh, the same each time.
// Its words are made up, and as frequent as Zipf's law says.
func Document(language string, words int) string {
	script := scripts[language]
	common, syllables := strings.Fields(script.common), strings.Fields(script.syllables)
	random := rand.New(rand.NewPCG(1, 2))
	zipf := rand.NewZipf(random, 1.1, 8, 5000)
	var text strings.Builder
	for written := 0; written < words; {
		var sentence []string
		for range 8 + random.IntN(18) {
			word := common[random.IntN(len(common))]
			if random.IntN(5) >= 2 {
				word = ""
				for rank := int(zipf.Uint64()) + len(syllables); rank > 0; rank /= len(syllables) {
					word += syllables[rank%len(syllables)]
				}
			}
			sentence = append(sentence, word)
			if written++; script.space == "" {
				written += len([]rune(word)) - 1
			}
		}
		letters := []rune(strings.Join(sentence, script.space))
		letters[0] = unicode.ToUpper(letters[0])
		text.WriteString(string(letters) + script.stop)
		if random.IntN(5) == 0 {
			text.WriteString("\n\n")
		}
	}
	return text.String()
}

// JSON returns the JSON encoding of value. It panics if the value cannot be encoded.
func JSON[T any](value T) string {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(text)
}

// TextRequest returns the body that asks for a summary of text.
func TextRequest(text string) string { return `{"text":` + JSON(text) + `}` }

// Decode returns the value of a JSON body, or fails the test.
func Decode[T any](t testing.TB, body string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(body), &value); err != nil {
		t.Fatalf("%.200s: %v", body, err)
	}
	return value
}

// Token is the bearer token of the tests, and Authorization is the header that sends it.
const (
	Token         = "a-token-for-tests"
	Authorization = "Authorization: Bearer " + Token
)

// TokenHash is the value of TOKEN_SHA256 that makes a server require Token.
var TokenHash = fmt.Sprintf("%x", sha256.Sum256([]byte(Token)))
