package digest

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"strings"
	"testing"
)

// Made-up secrets are built from pieces, so that scanners leave this file alone.
var (
	githubToken = "gh" + "p_" + strings.Repeat("Zq7", 12)
	secret      = strings.Repeat("Zq7", 7)
)

func TestFindCredential(t *testing.T) {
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
		{"https://u:" + "short@host https://host:8080/@someone", ""},
		{"https://u:" + "$DB_PASSWORD@host", ""},
		{"‸https://u:" + "${A}hunter2@host", "url_inline_password"},
		{"-H 'authorization: ‸bearer  " + secret + "'", "bearer_token"},
		{"Bearer authentication-middleware, Bearer ${ACCESS_TOKEN_2024}", ""},

		{`"‸aws_secret_` + `access_key": "` + strings.Repeat("b", 20), "aws_secret_access_key"},
		{"aws_secret_" + "access_key=${AWS_SECRET_ACCESS_KEY}", ""},
		{"--‸api-key=" + secret, "secret_assignment"},
		{"app.‸SECRET_KEY_BASE :\n'" + secret, "secret_assignment"},
		{`{\"‸accessToken\":\"` + secret, "secret_assignment"},
		{"‸DBPassword := \"" + secret, "secret_assignment"},
		{"'‸passwd' => '" + secret, "secret_assignment"},
		{"‸PGPASSWORD=" + secret, "secret_assignment"},
		{"‸password=ab(" + secret, "secret_assignment"},
		{"‸password=${A}" + secret, "secret_assignment"},
		{"secret=https://host/?‸token=" + secret, "secret_assignment"},
		{"token=" + secret[:15], ""},
		{"mytoken=" + secret + " token_count=" + secret, ""},
		{"`token=${{secrets.DEPLOY_TOKEN_2}}`,", ""},
		{"password = sha256(user.password)", ""},
		{"secret_url: https://vault.test/v1/app", ""},

		{"Server=db;User Id=app;‸Pass" + "word=tiger;", "connection_password"},
		{"Driver={SQL};‸P" + "wd={ab;1c};Uid=sa", "connection_password"},
		{"Data Source = db; ‸Pass" + "word = 'two words';", "connection_password"},
		{"‸Pass" + "word=Fake0!;", "connection_password"},
		{"host=db ‸pass" + "word=tiger dbname=shop", "connection_password"},
		{"jdbc:mysql://db/shop?user=app&‸pass" + "word=tiger", "connection_password"},
		{"‸MYSQL_" + "PWD=tiger mysql", "connection_password"},
		{"‸DB_" + "PWD=" + secret, "secret_assignment"},
		{"Server=db;Password=;Pwd=${PW};Password={0};Password=<password>;Pwd=*****;Password=%DB_PW%;", ""},
		{`"Server=db;Password=" + pw + ";" MYSQL_PWD=$(cat pw) MYSQL_PWD="$pw"`, ""},
		{"connect(host=host, password=pw, user=user)", ""},
		{"USER=app PWD=/srv/builds/shop-2026/x1 OLDPWD=/srv/builds/shop-2026/x1", ""},

		{"DB_PASSWORD=\r\nDB_POOL_SIZE_LIMIT=10", ""},
		{"aws_secret_" + "access_key=\nAWS_DEFAULT_REGION=eu-west-1", ""},
		{"secret:\n  rotation_period_days: 30000", ""},
		{"DB_PASSWORD=\n‸API_TOKEN=" + secret, "secret_assignment"},
		{"‸token:\n  " + secret + "==", "secret_assignment"},
		{`password = "/shop/eu-west-1/db/password"`, ""},
		{"‸secret: projects/123456/secrets/db/versions/2", "secret_assignment"},
		{"secretName: shop-tls-token-x7k2p", ""},
		{"‸SecretId=prod-shop-database-2026", "secret_assignment"},
		{"token = base64.b64encode(raw, altchars)", ""},
		{`api_key = load_key_from_s3_v2("shop")`, ""},
		{"const token = process.env.S3_ACCESS_TOKEN;", ""},
		{"‸password=/" + secret + "/" + secret + "/", "secret_assignment"},
		{"arn:aws:secretsmanager:*:*:secret:shop-db-eu-west-1-*", ""},
		{"User(user=a password=SecretStr('***'))", ""},
		{"‸PrivateKey: testRSA2048PrivateKey}}", "secret_assignment"},
		{"this._host=s._host;this._password=s._password;", ""},
		{`‸privateKey = ed25519.PrivateKey(fromHex("` + secret, "secret_assignment"},
		{"‸HOOK_SECRET_PATH=" + secret, "secret_assignment"},
		{"‸DB_PASSWORD=" + "Winter2024(Berlin)!x", "secret_assignment"},
		{"db.‸password = " + "Correct.Horse.Battery9", "secret_assignment"},
		{"‸password = " + "correct.horse.battery9", "secret_assignment"},
		{"‸password: " + "summer2024Holiday,", "secret_assignment"},
		{"‸API_TOKEN=" + "sunshine2024MasterKey", "secret_assignment"},
		{"‸DB_PASSWORD=" + "correct/horse/battery42", "secret_assignment"},
		{"Uid=a;‸Pass" + "word=P&s,sw0rd;", "connection_password"},
		{"Uid=a;‸P" + "wd=$ummerTime;", "connection_password"},
		{"jdbc:mysql://db/app?‸pass" + "word=tiger", "connection_password"},
		{"Server=db;\n‸Pass" + "word=Sunshine;", "connection_password"},
		{"‸P" + "wd=tiger22", "connection_password"},
		{`f"host={host} password={cfg['pw']}" Uid=a;Pwd=$dbPass;`, ""},
		{"‸DB_PASSWORD=\nhttps-proxy2.internal.example", "secret_assignment"},
		{"‸secret_id=1a2b3c4d-1a2b-1a2b-1a2b", "secret_assignment"},
		{"‸password = CorrectHorseBattery2026", "secret_assignment"},
		{"‸password: correct.horse.battery.9", "secret_assignment"},
		{"‸password=correct-horse-battery-9", "secret_assignment"},
		{"‸password: my_dog." + "rex_born_2019", "secret_assignment"},
		{"‸DB_PASSWORD=MySecret/" + "Garden2024x", "secret_assignment"},
		{"‸password: Winter2024" + "(Berlin)", "secret_assignment"},
		{`‸password = "my_garden_2024` + `(berlin)"`, "secret_assignment"},
		{"‸token=a" + secret + "(expired)", "secret_assignment"},
		{"‸password: /My/Garden2024" + "/Roses", "secret_assignment"},
		{"‸password: arn:my_dog." + "rex_2019", "secret_assignment"},
		{"warn:‸password:my_dog." + "rex_born_2019", "secret_assignment"},
		{"Uid=a;‸P" + "wd=#roses;", "connection_password"},
		{"password: ~/.config/Shop/db-2024.txt, password: process.env.DB_2024_PASSWORD", ""},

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
		want := hit{tt.kind, max(strings.Index(tt.marked, "‸"), 0)}
		if got := findCredential(strings.Replace(tt.marked, "‸", "", 1)); got != want {
			t.Errorf("findCredential(%q) = %v, want %v", tt.marked, got, want)
		}
	}
}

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
	tests := []struct {
		name    string
		session Session
		offset  int
	}{
		{"cut at the head", Session{Recap: pad(RecapLimit-len(githubToken)-1) + " " + githubToken + "_x"}, RecapLimit - len(githubToken)},
		{"cut at the tail", Session{LastAssistantText: pad(ReplyLimit) + githubToken + " " + pad(replyTail-len(githubToken)-1)}, ReplyLimit},
		{"lines joined", Session{Title: "-----BEGIN PRIVATE\nKEY-----"}, 0},
		{"type and text joined", Session{Locators: []Locator{{Type: "token", Text: secret}}}, 0},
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

// The rules that spare references must not spare what a generator makes.
func TestGeneratedSecretsAreFound(t *testing.T) {
	const alphanumeric = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
	random := rand.New(rand.NewPCG(1, 2))
	for _, alphabet := range []string{"0123456789abcdef", alphanumeric, alphanumeric + "+/", alphanumeric + "-_."} {
		for range 5000 {
			value := make([]byte, 16+random.IntN(30))
			for i := range value {
				value[i] = alphabet[random.IntN(len(alphabet))]
			}
			if !bytes.ContainsAny(value, "0123456789") || !bytes.ContainsAny(value, alphanumeric[:52]) {
				continue
			}
			for _, before := range []string{"DB_PASSWORD=", "token = ", "secret:\n  ", `"apiKey": "`} {
				if text := before + string(value); !findCredential(text).found() {
					t.Errorf("%q is not found", text)
				}
			}
		}
	}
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
