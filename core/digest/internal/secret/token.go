package secret

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/unikernel-fabric/summarizer/core/digest/internal/chars"
)

// A tokenShape describes the tokens of one issuer: a prefix at the start of a
// word, then a body of at least minLen characters of one class.
type tokenShape struct {
	kind     string
	prefixes []string
	class    chars.Class
	minLen   int
	// accepts, if not nil, is a further test of the longest possible body and
	// the text after the body. find skips a rejected body, so accepts must
	// also reject every token that starts inside that body.
	accepts func(s *tokenShape, body, after string) bool
	exact   bool // The body has exactly minLen characters.
}

// tokenShapes is in order of precedence: sk-ant- comes before sk-.
var tokenShapes = [...]tokenShape{
	{kind: "github_token", prefixes: []string{"ghp_", "gho_", "ghu_", "ghs_", "ghr_"}, class: chars.Alnum, minLen: 36, accepts: endsWord},
	{kind: "github_pat", prefixes: []string{"github_pat_"}, class: chars.Alnum | chars.Underscore, minLen: 22, accepts: endsWord},
	{kind: "gitlab_token", prefixes: []string{"glpat-"}, class: chars.URLSafe, minLen: 20, accepts: endsWord},
	{kind: "anthropic_api_key", prefixes: []string{"sk-ant-"}, class: chars.URLSafe, minLen: 20, accepts: endsWordUnlessSlug},
	{kind: "openai_api_key", prefixes: []string{"sk-"}, class: chars.URLSafe, minLen: 20, accepts: endsWordUnlessSlug},
	{kind: "stripe_key", prefixes: []string{"sk_live_", "sk_test_", "rk_live_", "rk_test_"}, class: chars.Alnum, minLen: 16, accepts: endsWord},
	{kind: "npm_token", prefixes: []string{"npm_"}, class: chars.Alnum, minLen: 30, accepts: endsWord},
	{kind: "pypi_token", prefixes: []string{"pypi-"}, class: chars.URLSafe, minLen: 32},
	{kind: "huggingface_token", prefixes: []string{"hf_"}, class: chars.Alnum, minLen: 30, accepts: endsWord},
	{kind: "sendgrid_key", prefixes: []string{"SG."}, class: chars.URLSafe, minLen: 20, accepts: hasSecondPart},
	{kind: "slack_token", prefixes: []string{"xoxb-", "xoxa-", "xoxp-", "xoxr-", "xoxs-", "xapp-"}, class: chars.Alnum | chars.Hyphen, minLen: 10, accepts: endsWord},
	{kind: "slack_webhook", prefixes: []string{"hooks.slack.com/"}, class: chars.URLSafe | chars.Base64, minLen: 40},
	{kind: "discord_webhook", prefixes: []string{"discord.com/api/", "discordapp.com/api/"}, class: chars.URLSafe | chars.Base64, minLen: 50, accepts: isWebhook},
	{kind: "google_api_key", prefixes: []string{"AIza"}, class: chars.URLSafe, minLen: 35, accepts: endsWord, exact: true},
	{kind: "google_oauth_refresh_token", prefixes: []string{"1//0"}, class: chars.URLSafe, minLen: 20, accepts: endsWord},
	{kind: "json_web_token", prefixes: []string{"eyJ"}, class: chars.URLSafe, minLen: 10, accepts: hasClaims},
}

func (s *tokenShape) find(text string) Hit {
	return search(text, s.prefixes, func(start, end int) (Hit, int) {
		prefix := text[start:end]
		if !canStartAfter(text[:start]) || prefix == "sk-" && strings.HasPrefix(text[start:], "sk-ant-") {
			return Hit{}, 0
		}
		body, after := s.cutBody(text[end:])
		switch {
		case len(body) >= s.minLen && (s.accepts == nil || s.accepts(s, body, after)):
			return Hit{s.kind, start}, 0
		case s.exact:
			return Hit{}, 0
		}
		// A token that starts inside this body would fail too, unless its prefix reaches past the body's end.
		return Hit{}, len(text) - len(after) - len(prefix)
	})
}

// cutBody splits text after the longest body that the shape allows.
func (s *tokenShape) cutBody(text string) (body, after string) {
	window := text
	if s.exact {
		window = text[:min(len(text), s.minLen)]
	}
	n := s.class.Span(window)
	return text[:n], text[n:]
}

// canStartAfter reports whether the text before ends at a word boundary, where a token may start.
func canStartAfter(before string) bool {
	prev, _ := utf8.DecodeLastRuneInString(before)
	return !chars.EndsInWord(before) || isUnspaced(prev)
}

// isUnspaced reports whether r belongs to a script, such as Chinese, in which
// a token may touch the words around it with no space.
func isUnspaced(r rune) bool {
	return r >= utf8.RuneSelf && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai)
}

// endsWord reports whether a token can end at a word boundary: after the body,
// or at a hyphen far enough into the body for the token to have its minimum length.
func endsWord(s *tokenShape, body, after string) bool {
	next, _ := utf8.DecodeRuneInString(after)
	return !chars.IsWord(next) || isUnspaced(next) || strings.Contains(body[s.minLen-1:], "-")
}

// endsWordUnlessSlug is endsWord, except that it rejects a slug such as sk-learn-pipeline-notes:
// lower-case words joined by hyphens, each too short to be a key.
func endsWordUnlessSlug(s *tokenShape, body, after string) bool {
	for word := range strings.SplitSeq(body, "-") {
		if len(word) >= s.minLen || chars.Lower.Span(word) < len(word) {
			return endsWord(s, body, after)
		}
	}
	return false
}

// hasSecondPart reports whether a dot and a second body follow, as in a SendGrid key.
func hasSecondPart(s *tokenShape, _, after string) bool {
	after, ok := strings.CutPrefix(after, ".")
	if !ok {
		return false
	}
	body, after := s.cutBody(after)
	return len(body) >= s.minLen && endsWord(s, body, after)
}

// hasClaims reports whether a JSON Web Token's second part follows its header.
func hasClaims(s *tokenShape, _, after string) bool {
	after, ok := strings.CutPrefix(after, ".eyJ")
	if !ok {
		return false
	}
	claims, after := s.cutBody(after)
	return len(claims) >= s.minLen && chars.Dot.Starts(after)
}

// isWebhook reports whether a path of Discord's API is that of a webhook, with its token after its number.
func isWebhook(_ *tokenShape, body, _ string) bool {
	_, hook, _ := strings.Cut(body, "webhooks/")
	return strings.Contains(hook, "/")
}
