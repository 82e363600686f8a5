package digest

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"unicode"

	"pgregory.net/rapid"
)

// Made-up secrets are built from pieces, so that scanners leave this file alone.
var (
	githubToken = "gh" + "p_" + strings.Repeat("Zq7", 12)
)

func TestCredentialError(t *testing.T) {
	_, err := Make(withPrompt("é /home/someone " + githubToken))
	const want = "session.last_user_prompt: credential (github_token) at offset 9; digest of session k refused"
	if err == nil || err.Error() != want {
		t.Errorf("error = %v, want %s", err, want)
	}
}

// Text can be clean as it is given and still show a credential once laid out.
func TestLayoutCannotAssembleACredential(t *testing.T) {
	pad := func(n int) string { return strings.Repeat("a", n) }
	githubToken := "gh" + "p_" + pad(36) // One that looks random would be hidden before the text is clipped.
	tests := []struct {
		name    string
		session Session
		offset  int
	}{
		{"cut at the head", Session{Recap: pad(RecapLimit-len(githubToken)-1) + " " + githubToken + "_x"}, RecapLimit - len(githubToken)},
		{"cut at the tail", Session{LastAssistantText: pad(ReplyLimit) + githubToken + " " + pad(replyTail-len(githubToken)-1)}, ReplyLimit},
		{"lines joined", Session{Title: "-----BEGIN PRIVATE\nKEY-----"}, 0},
		{"alias applied", Session{Title: "use it"}, len("use ")},
	}
	for _, tt := range tests {
		tt.session.Key = "k"
		_, err := Make(Request{Session: tt.session, Source: "box", Aliases: map[string]string{"it": githubToken}})
		if got, ok := errors.AsType[*CredentialError](err); !ok || got.Offset != tt.offset {
			t.Errorf("%s: error = %v, want a credential at offset %d", tt.name, err, tt.offset)
		}
	}
}

// An alias changes the page but not the file name.
func TestAliasCannotHideACredentialInTheKey(t *testing.T) {
	_, err := Make(Request{Session: Session{Key: githubToken}, Source: "box", Aliases: map[string]string{githubToken: "x"}})
	if got, ok := errors.AsType[*CredentialError](err); !ok || *got != (CredentialError{Kind: "github_token", Field: "session.key"}) {
		t.Errorf("error = %v, want a credential in session.key", err)
	}
}

func TestHiddenValuesAreCounted(t *testing.T) {
	reply := "Use password: plum tree one two three four five six seven eight nine?"
	got, err := Make(Request{
		Source:  "box",
		Session: Session{Key: "k", Title: "pwd=plum", LastAssistantText: reply, Locators: []Locator{{Type: "token", Text: "plum"}}},
		Verdict: &Verdict{State: Open, Cues: []string{"eight nine?", "Use"}},
	})
	if err != nil || got.Hidden != 3 || !strings.Contains(got.Text, "\nhidden: 3\n") || strings.Contains(got.Text, "plum") || strings.Contains(got.Text, "nine") {
		t.Errorf("got %d hidden values and error %v, want 3 and no secret:\n%s", got.Hidden, err, got.Text)
	}
	if want := []string{"[hidden]", "Use"}; !slices.Equal(got.Verdict.Cues, want) {
		t.Errorf("cues = %q, want %q", got.Verdict.Cues, want)
	}
}

func TestNoValueUnderASecretsNameGetsOut(t *testing.T) {
	printable := rapid.StringOfN(rapid.OneOf(rapid.RuneFrom([]rune(`()[]{}<>"'\$=:;,.&|* -/`+"`")), rapid.RuneFrom(nil, unicode.PrintRanges...)), 0, 12, -1)
	word := rapid.SampledFrom(strings.Fields("password pwd passphrase secret token credential sig cookie sessionid session_id api_key smtp_pass accountKey"))
	forms := []string{"%s=%s", "%s: %s", "%s = %s", "--%s %s", "**%s:** %s", "I set `%s=%s` for you."}
	rapid.Check(t, func(t *rapid.T) {
		name := rapid.SampledFrom([]string{"", "db_", "DB-", "app.", "my"}).Draw(t, "prefix") + word.Draw(t, "word")
		if rapid.Bool().Draw(t, "capitals") {
			name = strings.ToUpper(strings.ReplaceAll(name, "Key", "_key"))
		}
		// The mark is in every value, so that finding any of the value is not a matter of chance.
		const mark = "Zq7"
		value := printable.Draw(t, "head") + mark + printable.Draw(t, "tail")
		text := fmt.Sprintf(rapid.SampledFrom(forms).Draw(t, "form"), name, value)
		switch opensQuote := strings.ContainsAny(strings.TrimLeft(value, ` \*`)[:1], "\"'`"); {
		case opensQuote || rapid.Bool().Draw(t, "quoted"):
			text = fmt.Sprintf(`{"%s": %q}`, name, value)
		case rapid.Bool().Draw(t, "tagged"):
			text = fmt.Sprintf("<%s>%s</%[1]s>", name, value)
		}
		req := fullRequest()
		fields := shownFields(&req)
		*fields[rapid.SampledFrom(slices.Sorted(maps.Keys(fields))).Draw(t, "field")] = text
		if got, err := Make(req); err != nil || strings.Contains(fmt.Sprint(got), mark) {
			t.Fatalf("%q got out, or was refused (%v):\n%s", text, err, got.Text)
		}
	})
}

func TestHomeInACompilersFlag(t *testing.T) {
	const flags = `-I/home/ada/inc -isystem/Users/ada/inc "-LC:\Users\ada\lib" -I/srv/own/inc -Isrc/home/page x-y/home/page`
	const want = `-I~other/inc -isystem~other/inc "-L~other\lib" -I~/inc -Isrc/home/page x-y/home/page`
	request := withPrompt(flags)
	request.Aliases = map[string]string{"/srv/own": "~"}
	if page, err := Make(request); !strings.Contains(page.Text, want) {
		t.Errorf("got %s (error %v), want it to hold %s", page.Text, err, want)
	}
}
