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
		"password=«${A}b»", "password=«${A:-b}»", "password=«$PW»",

		"DB_PASSWORD=\nDB_USER=\nPORT=1", "DB_PASSWORD=\n```", `password=""`, "<password></password> <password/>", "password:",
		"Set TOKEN=${TOKEN} and Pwd=${PW};Uid=a and \"secret\": \"${S}\".",
		"I raised max_tokens=4096 and the token count fell.", "The password reset page works.", "All the tests pass: 12 of 12.",
		"key: value, the key: none, monkey=1, bypass=on, auth: fix login", "token_count=3 secretary: Ada", "Run it with --password\nand wait a while.",
	} {
		text := strings.NewReplacer("«", "", "»", "").Replace(marked)
		want := regexp.MustCompile(`(?s)«.*?»`).ReplaceAllString(marked, Hidden)
		if got, count := Hide(text); got != want || count != strings.Count(marked, "«") {
			t.Errorf("Hide(%q) = %q, %d, want %q", text, got, count, want)
		}
	}
}

func FuzzHide(f *testing.F) {
	f.Add("a <x:token y>\n\"b\\\" --pwd ```\n secret:\n  c\nname: sig\nvalue: ${A}")
	f.Fuzz(func(t *testing.T, text string) {
		Find(text)
		got, count := Hide(text)
		if count == 0 && got != text || strings.Count(got, Hidden) < count || utf8.ValidString(text) && !utf8.ValidString(got) {
			t.Fatalf("Hide(%q) = %q, %d", text, got, count)
		}
		if got, _ := Hide("password=a " + strings.ReplaceAll(text, "\n", " ")); got != "password="+Hidden {
			t.Fatalf("part of the value got out: %q", got)
		}
	})
}
