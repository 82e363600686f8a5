package digest

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"
)

const (
	bodyLimit  = 2 << 20  // of a request to the agent
	allocLimit = 12 << 20 // what the guest can spare for one call
)

// fill repeats unit up to the size of a request.
func fill(unit string) string { return strings.Repeat(unit, bodyLimit/len(unit)) }

func numberedAliases(n int, format string) map[string]string {
	aliases := map[string]string{}
	for i := range n {
		aliases[fmt.Sprintf(format, i)] = "x"
	}
	return aliases
}

// nearMisses returns aliases that differ from a run of slashes only at their end.
func nearMisses() map[string]string {
	return numberedAliases(MaxItems, strings.Repeat("/", maxInlineLen-2)+"%d")
}

// widest returns the request that gives the largest page.
func widest(mark string) Request {
	req := fullRequest()
	text := strings.Repeat(mark, maxInlineLen)
	for _, field := range shownFields(&req) {
		*field = text
	}
	req.Session.Locators = slices.Repeat([]Locator{{Type: text, URL: text, At: text}}, MaxItems)
	req.Verdict.Cues = slices.Repeat([]string{text}, MaxItems)
	return req
}

func hostileRequests() map[string]Request {
	requests := map[string]Request{"widest page": widest("<"), "widest escapes": widest("*"), "widest controls": widest("\x01")}
	for _, unit := range []string{
		"a", "\r", " ", "`", "é", "/", "-", ":", "=", "/root ", "/home/", "-home-a", `C:\Users\`, "\x1b[0m/",
		"sk-", "sk-ant-", "ghp_ ", "xoxb-é", "AIza-é", "AKIA", "eyJ-", "SG.", "-----BEGIN ", "a://", "://:@", "Bearer ",
		"token=", "token= ", "token=${a}", "aA", "aAaAaA=", "a_p_t_=", "aws_secret_access_key= ",
		"curl", "curl -u ", "curl -u a:$A ", "curl\n", "Authorization: Basic ", "Basic", "token=a1( ", "secret:",
		`sig="a" `, "sig=\"a\n", "sig=\\\"\\\\\"a\n", "<sig>\n", "<sig ", "<sig></sig>", "sig:\n", "sig=${a} ", "secret_", "==", "8Q~", "sig\n", "sig ",
	} {
		requests[fmt.Sprintf("%+q", unit)] = withPrompt(fill(unit))
	}
	huge := fill("a ")
	for field := range shownFields(new(fullRequest())) {
		req := fullRequest()
		req.Session.Recap = "" // so that its time is not shown, and has no limit
		*shownFields(&req)[field] = huge
		requests[field] = req
	}
	aliased := func(name, text string, aliases map[string]string) {
		req := withPrompt(text)
		req.Aliases = aliases
		requests[name] = req
	}
	aliased("long near misses", fill("/"), nearMisses())
	aliased("short near misses", fill("/"), numberedAliases(MaxItems, "//%d"))
	aliased("alias at every word", fill("/a"), map[string]string{"a": "-"})
	aliased("alias at every byte", fill("/"), map[string]string{"/": "-"})
	aliased("alias explosion", fill("a "), map[string]string{"a": strings.Repeat("b", maxInlineLen)})

	// Every pass copies every section, each grown as far as it may be.
	grown := withPrompt("")
	grown.Aliases = map[string]string{"x": strings.Repeat("/root ", 300)}
	for _, s := range sections(&grown.Session) {
		*s.text = strings.Repeat("x ", 290) + "\r\n" + fill("/root\r")[:bodyLimit/4]
	}
	requests["every pass"] = grown
	return requests
}

func TestAllocationIsBounded(t *testing.T) {
	for name, req := range hostileRequests() {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := Make(req)
		runtime.ReadMemStats(&after)
		if got := after.TotalAlloc - before.TotalAlloc; got > allocLimit {
			t.Errorf("%s: allocated %d bytes, want at most %d (error: %v)", name, got, allocLimit, err)
		}
	}
}

// maxAliasSteps must leave room for honest aliases on a full request.
func TestManyAliasesOnManyPaths(t *testing.T) {
	req := withPrompt(fill("/srv/projects/1/x.go\n"))
	req.Aliases = numberedAliases(MaxItems, "/srv/projects/%d")
	if got, err := Make(req); err != nil || strings.Contains(got.Text, "/srv") {
		t.Errorf("Make = %.400q, %v, want every path replaced", got.Text, err)
	}
}

func BenchmarkHostile(b *testing.B) {
	for name, req := range hostileRequests() {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				Make(req)
			}
		})
	}
}
