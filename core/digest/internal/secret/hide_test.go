package secret

import (
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestHide(t *testing.T) {
	// Each value that must be hidden is between « and ».
	for _, marked := range []string{
		"I set DB_PASSWORD=«hunter2 for you.»\nNext line",
		"DB_PASSWORD=«winter2024(berlin)»", "API_TOKEN=«https://example.test/hook/1»", "PGPASSWORD=«a»", "SMTP_PASS: «a»",
		`{"user": "app", "password": "«plum \" tree»", "port": 1}`, `{\"accessToken\":\"«a»\"}`, "'passwd' => '«a»',", `DBPassword := "«a»"`,
		`PASSWORD=«"a"b c»`, `password=«'it''s' x»`, "password=«\"open»\nnext", "key_2_secret=\"«one\ntwo»\"\nnext", `token = """«a " b»"""`,
		`os.environ["API_KEY"] = "«a»"`, "**Password:** «a»", "**Password**: «a»", "- `API_KEY`: `«a»` is set", "\x1b[1mToken\x1b[0m: «a»",
		"API key: «a»", "Session ID = «a»", "pass phrase: «a»", "密码password：«a»", "DB_PASSWORD_PROD=«a»", "API_KEY_2=«a»", "SECRET_KEY_BASE=«a»",
		"psql --password «s3same and try again.»", "az --account-key «a»", `["--token", "«a»", "-v"]`, "--password «\\\n  a»\nnext",
		"The admin password is «Tulip-42, so use that.»", "The passphrase is: \"«a b»\".",
		"<password>«Otter99»</password><user>ada</user>", "<db:Password kind=\"x\">«\n  a\n»</db:Password>", "<token>«a»\n<b>",
		`<add key="DbPassword" value="«a»"/>`, "- name: DB_PASSWORD\n  value: «a»\n- name: PORT\n  value: 1",
		"Cookie: «sessionid=a; theme=dark»", "https://x.test/a?sv=1&sig=«a%3D now.»", "?X-Amz-Signature=«a»", "Authorization: «token a»",
		"password: «|\n  one\n\n  two»\nport: 1", "token:\n  «a==»\nport: 1", "DB_PASSWORD=\n«hunter2»", "passwords:\n«- a\n- b»\nport: 1",
		"Use this password:\n\n```text\n«plum tree»\n```\nDone.",
		"use «kX9mQ2vLp8Zr» here", "«qzvxkwjhgtbnmcfd»", "api/data/«Xk3+9fQ/z7Lm-2pW_aa»==", "https://x.test/«AAH4kq9ZxW2mB7cT»",
		"my API key is «gull77»", "mysql -uroot -p«Pier2024» shop", "redis-cli -a «gull77x» ping", "https://«gull77x»@x.test/a",
		"IDENTIFIED BY '«Admin@123»';", "the login is ada / «P@ssword».", "we log in with «Tr0ub;4dor»", "パスワードは«gull77x»です",
		"| user | password |\n|---|---|\n| ada | «gull77x» |\n| bo | «tern88y» |\nNext\nroute66a", "The token is below.\n\n```sh\n«gull77x»\n```",
		"password=«${A}b»", "password=«${A:-b}»", "password=«$PW»",

		"DB_PASSWORD=\nDB_USER=\nPORT=1", "DB_PASSWORD=\n```", `password=""`, "<password></password> <password/>", "password:",
		"Set TOKEN=${TOKEN} and Pwd=${PW};Uid=a and \"secret\": \"${S}\".",
		"I raised max_tokens=4096 and the token count fell.", "The password reset page works.", "All the tests pass: 12 of 12.",
		"The key uses sha256, base64 and ed25519 on x86_64, with OAuth2 since v1.26.8 of 2026-03-01T10:00:00Z.", "Fix auth in commit 3f9a2c1.",
		"TestHTTP2Server reads the token in internal/oauth2/token.go for ada@example.org!", "route66a and gull77x have no mention, monkey or author.",
		"TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256 x86_64-pc-linux-gnu 1767225600000 getElementsByTagName", "go get example.org/a2b3c4@v1.2.3",
		"key: value, the key: none, monkey=1, bypass=on, auth: fix login", "token_count=3 secretary: Ada", "Run it with --password\nand wait a while.",
	} {
		text := strings.NewReplacer("«", "", "»", "").Replace(marked)
		want := regexp.MustCompile(`(?s)«.*?»`).ReplaceAllString(marked, Hidden)
		if got, count := Hide(text); got != want || count != strings.Count(marked, "«") {
			t.Errorf("Hide(%q) = %q, %d, want %q", text, got, count, want)
		}
	}
}

func TestHashesAreShortened(t *testing.T) {
	const text = "See 0ff18e0242af9fc385776e9add84f39e, 0x6288e1a5cc45782198 and /run/550e8400-e29b-41d4-a716-446655440000/log."
	if got, count := Hide(text); got != "See 0ff18e0…, 0x6288e1a… and /run/550e840…/log." || count != 0 {
		t.Errorf("Hide = %q, %d", got, count)
	}
}

func TestRedact(t *testing.T) {
	token := strings.Repeat("Zq7", 12)
	for _, marked := range []string{
		"title: use redis://u:«p@ss»@h/ now\n# use redis://u:«p\\*ss»@h/ now", "a «gh" + "p_" + token + "». b «gh" + `p\_` + token + "», c",
		"-H 'Authorization: Bearer «" + token + "»' -v", "curl -u «ada:plum» x.test", "curl «-uada:plum» x.test", "Authorization: Basic «YWRhOnBsdW0=»\nnext",
		"```text\n«-----BEGIN PRIVATE KEY-----\nabc\n-----END PRIVATE KEY-----» then\n```", "```text\n«-----BEGIN PRIVATE KEY-----\nabc»\n```\n",
		"password: plum, and 0ff18e0242af9fc385776e9add84f39e",
	} {
		text := strings.NewReplacer("«", "", "»", "").Replace(marked)
		if got, want := Redact(text), regexp.MustCompile(`(?s)«.*?»`).ReplaceAllString(marked, Hidden); got != want || Find(got).Found() {
			t.Errorf("Redact(%q) = %q, want %q", text, got, want)
		}
	}
}

func FuzzHide(f *testing.F) {
	f.Add("a <x:token y>\n\"b\\\" --pwd ```\n secret:\n  c\nname: sig\nvalue: ${A}")
	f.Fuzz(func(t *testing.T, text string) {
		if redacted := Redact(text); Find(text).Found() && !strings.Contains(text, `\`) && redacted == text {
			t.Fatalf("Redact left %q as it was", text)
		}
		got, count := Hide(text)
		if count == 0 && got != text && !strings.Contains(got, ellipsis) || strings.Count(got, Hidden) < count || utf8.ValidString(text) && !utf8.ValidString(got) {
			t.Fatalf("Hide(%q) = %q, %d", text, got, count)
		}
		if got, _ := Hide("password=a " + strings.ReplaceAll(text, "\n", " ")); got != "password="+Hidden {
			t.Fatalf("part of the value got out: %q", got)
		}
	})
}
