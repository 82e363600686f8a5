package digest

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
)

// madeUpPassword joins words and a year as people do.
func madeUpPassword(random *rand.Rand) string {
	words := strings.Fields("my dog rex born garden secret password token key summer correct horse battery env config home admin path name x")
	parts := []string{fmt.Sprint(1950 + random.IntN(80))}
	for range 2 + random.IntN(4) {
		word := words[random.IntN(len(words))]
		parts = append(parts, pick(random, word, word, strings.ToUpper(word[:1])+word[1:], strings.ToUpper(word)))
	}
	random.Shuffle(len(parts), func(i, j int) { parts[i], parts[j] = parts[j], parts[i] })
	password := parts[0]
	for _, part := range parts[1:] {
		password += pick(random, "", ".", "_", "/", "-") + part
	}
	return pick(random, "", "", "", ".", "_", "-") + password + pick(random, "", "", "", ".", "_", "/", "-")
}

func pick(random *rand.Rand, choices ...string) string { return choices[random.IntN(len(choices))] }

// The plain rule has no exceptions: under a secret's name, 16 characters with a letter and a digit are refused.
// The exceptions for references must not let through a password that the plain rule refuses.
func TestPasswordsThatPeopleMakeAreFound(t *testing.T) {
	plainRule := regexp.MustCompile(`^[A-Za-z0-9+/=_.-]{16,}$`) // Every made-up password has a letter and a digit.
	random := rand.New(rand.NewPCG(1, 2))
	const tries = 50_000
	refused := 0
	for range tries {
		password := madeUpPassword(random)
		if !plainRule.MatchString(password) {
			continue
		}
		refused++
		name := pick(random, "password", "DB_PASSWORD", "dbPassword", "db.passwd", "PGPASSWORD", "--password", "secret", "SECRET_KEY", "client_secret", "API_TOKEN", "apiKey", "credentials")
		form := pick(random, "%s=%s", "%s: %s", "%s:%s", "%s = %s", "%s := %s", `"%s": "%s"`, "'%s' => '%s'", `%s="%s"`, "%s:\n  %s", "%s=\n%s", "%s= %s")
		text := pick(random, "", "I set ", "`", "Server=db;") + fmt.Sprintf(form, name, password) + pick(random, "", ".", ",", ";", "`", ")", " for you", "\nPORT=1", ";Port=1")
		if !findCredential(text).found() {
			t.Fatalf("%q is not found", text)
		}
	}
	if refused < tries/2 {
		t.Errorf("only %d of %d passwords were long enough to be tried", refused, tries)
	}
}
