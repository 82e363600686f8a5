package secret

import (
	"strings"
	"unicode/utf8"

	"github.com/unikernel-fabric/summarizer/core/digest/internal/chars"
)

// An azureShape describes some of Azure's keys. They have no prefix, but a mark at a fixed place inside.
type azureShape struct {
	marks         []string
	before, after int // how many of the key's characters are on each side of the mark, at least
}

var azureShapes = [...]azureShape{
	{marks: []string{"+ASb", "+AEh", "+ARm", "AIoT", "AZEG", "AzCa"}, before: 33, after: 6}, // Service Bus, Event Hubs, Relay, IoT, Event Grid and Redis
	{marks: []string{"+ACR", "AzSe", "AzFu"}, before: 42, after: 6},                         // Container Registry, Search and Functions
	{marks: []string{"JQQJ9"}, before: 52, after: 27},                                       // the format that newer services share, such as DevOps and OpenAI
	{marks: []string{"7Q~", "8Q~"}, before: 3, after: 31},                                   // an Entra ID application's secret
}

func (s *azureShape) find(text string) Hit {
	isKey := func(part string) bool {
		return !strings.ContainsFunc(part, func(r rune) bool {
			return r != '~' && (r >= utf8.RuneSelf || !(chars.Base64 | chars.URLSafe | chars.Dot).Has(byte(r)))
		})
	}
	return search(text, s.marks, func(start, end int) (Hit, int) {
		if start < s.before || end+s.after > len(text) || !isKey(text[start-s.before:start]) || !isKey(text[end:end+s.after]) {
			return Hit{}, 0
		}
		return Hit{"azure_key", start - s.before}, 0
	})
}

// findAzureAccountKey finds the key of a storage, Cosmos DB or Batch account, which is 64 bytes in base64.
// Older keys have no mark. A SHA-512 checksum has the same shape, but says what it is.
func findAzureAccountKey(text string) Hit {
	const length = 86
	return search(text, []string{"=="}, func(end, _ int) (Hit, int) {
		start := end - chars.Base64.SpanBack(text[:end])
		if end-start != length || chars.HasSuffixFold(strings.TrimRight(text[:start], `-:=" `), "sha512") || strings.HasSuffix(text[:start], "base64,") {
			return Hit{}, 0
		}
		return Hit{"azure_key", start}, 0
	})
}
