package secret

import (
	"strings"
	"testing"
)

// Made-up secrets are built from pieces, so that scanners leave this file alone.
var (
	githubToken = "gh" + "p_" + strings.Repeat("Zq7", 12)
	secret      = strings.Repeat("Zq7", 7)
)

func TestFind(t *testing.T) {
	// ‸ marks where the credential starts.
	tests := []struct{ marked, kind string }{
		{"(‸" + githubToken + ")", "github_token"},
		{`"line\n‸` + githubToken, "github_token"},
		{"\x1b[32m‸" + githubToken + "\x1b[0m", "github_token"},
		{"密钥是‸" + githubToken + "です", "github_token"},
		{"é" + githubToken, ""},
		{githubToken + "é", ""},
		{"ghp_" + "short ‸" + githubToken, "github_token"},
		{"x‸AS" + "IA" + strings.Repeat("7", 16) + "x", "aws_access_key_id"},
		{"AK" + "IA" + strings.Repeat("7", 17), ""},
		{"AI" + "za" + strings.Repeat("a", 36), ""},
		{"‸AI" + "za" + strings.Repeat("a", 34) + "-", "google_api_key"},
		{"‸gl" + "pat-" + secret + "-é", "gitlab_token"},
		{"SG" + ".a.‸SG" + "." + secret + "." + secret, "sendgrid_key"},
		{"ey" + "J" + secret + ".ey" + "J" + secret, ""},
		{"task-" + secret, ""},
		{"sk-" + "ant-" + secret[:19], ""},
		{"sk-" + "ant-colony-optimisation-notes", ""},
		{"‸sk-" + "lf-1a2b3c4d-1a2b-1a2b-1a2b", "openai_api_key"},
		{"sk-" + "learn-‸gl" + "pat-notes-on-the-pipeline", "gitlab_token"},
		{"-----BEGIN PUBLIC KEY-----", ""},
		{"‸-----BEGIN PRIV" + "ATE KEY-----", "private_key_block"},

		{"see ‸git+ssh://me@x:" + "p@ssw0rd@host", "url_inline_password"},
		{"‸https://u:" + "abc@host", "url_inline_password"},
		{`https://host:8080/@someone https://u:<password>@host https://u:***@host {"url":"http://host:80","to":"a@b"}`, ""},
		{"https://u:" + "$DB_PASSWORD@host", ""},
		{"‸https://u:" + "${A}hunter2@host", "url_inline_password"},
		{"-H 'authorization: ‸bearer  " + secret + "'", "bearer_token"},
		{"Bearer authentication-middleware, Bearer ${ACCESS_TOKEN_2024}", ""},

		{"key ‸" + strings.Repeat("Zq7", 28) + "Zw==.", "azure_key"},
		{"sha512-" + strings.Repeat("Zq7", 28) + "Zw== " + strings.Repeat("Zq7", 30) + "==", ""},
		{"‸" + strings.Repeat("Zq7", 11) + "+A" + "SbAZq7Zq=", "azure_key"},
		{"‸" + strings.Repeat("Zq7", 14) + "Az" + "SeAZq7Zq", "azure_key"},
		{"‸" + strings.Repeat("Zq7_", 13) + "JQ" + "QJ99" + strings.Repeat("Zq", 13), "azure_key"},
		{"‸Zq78" + "Q~" + strings.Repeat("Zq.7~", 7), "azure_key"},
		{"AIoT and AzFu are marks", ""},
		{"https://‸hooks." + "slack.com/services/T00000000/B00000000/" + secret, "slack_webhook"},
		{"https://hooks." + "slack.com/services/YOUR/HOOK", ""},
		{"https://‸discord." + "com/api/v10/webhooks/123456789012345678/" + secret + secret, "discord_webhook"},
		{"https://discord." + "com/api/v10/channels/123456789012345678/messages/123456789012345678", ""},

		{"Authorization: ‸Basic " + "YWRhOnRpZ2Vy", "basic_auth"},
		{`{\"proxy-authorization\": \"‸basic ` + "YTpi", "basic_auth"},
		{`setHeader("Authorization", "‸Basic ` + `YWRhOnRpZ2Vy")`, "basic_auth"},
		{"Authorization: ‸Basic ada:" + "tiger", "basic_auth"},
		{"Authorization: Basic $AUTH, Authorization: Basic <token>, Authorization: Basic YOUR_TOKEN, Authorization: Basic base64(a:b)", ""},
		{"Use Authorization: Basic with it. Visual Basic Editor2", ""},
		{"curl ‸-u user:" + "password https://host", "basic_auth"},
		{"`curl ‸-sSu 'ada:" + "two words'`", "basic_auth"},
		{"curl ‸-uada:" + "tiger", "basic_auth"},
		{"curl.exe -H 'A: b; c' \\\n  https://host \\\n  ‸--user=ada:" + "tiger", "basic_auth"},
		{`["curl", ‸"--proxy-user", "ada:` + `tiger"]`, "basic_auth"},
		{"curl a | curl ‸-u " + secret + ": b", "basic_auth"},
		{`curl -u ada -u "$USER:$PASS" -u ada:${PW} -u ada:<password> -u ada:*** -u ada: --user-agent a:b --url http://a`, ""},
		{"curl host | docker run -u 1000:1000\ncurl host\ndate -u +%H:%M", ""},
	}
	for _, tt := range tests {
		want := Hit{tt.kind, max(strings.Index(tt.marked, "‸"), 0)}
		if got := Find(strings.Replace(tt.marked, "‸", "", 1)); got != want {
			t.Errorf("Find(%q) = %v, want %v", tt.marked, got, want)
		}
	}
}
