package digest

import (
	"slices"
	"strings"
	"unicode"
)

// In a connection string there is no doubt what a value is, so a password counts however short or plain it is.

// maxConnectionGap is how far from a password another of its string's keys may be.
const maxConnectionGap = 120

// minConnectionPasswordLen spares the likes of ? and $1.
const minConnectionPasswordLen = 3

func findConnectionPassword(text string) hit {
	var waiting hit // a password that counts if another key follows it
	lastKey := -1
	for a := range assignments(text, len("pwd")) {
		if strings.Trim(a.operator, ` \"'`) != "=" {
			continue
		}
		if isConnectionKey(a.name) {
			if waiting.found() && areTogether(text, waiting.index, a.nameStart) {
				return waiting
			}
			lastKey = a.nameStart
			continue
		}
		if !namesPassword(a.name) || isWorkingFolder(a, text) {
			continue
		}
		before := text[max(a.nameStart-maxConnectionGap, 0):a.nameStart]
		value, after := cutPassword(text[a.valueStart:], a.isQuoted(), followsSemicolon(before))
		found := hit{"connection_password", a.nameStart}
		switch {
		case isNoPassword(value):
		case a.operator[0] == '=' && (a.name == "MYSQL_PWD" || a.name == "PGPASSWORD"):
			return found
		case !isConnectionPart(before, a, after):
		case lastKey >= 0 && areTogether(text, lastKey, a.nameStart) || isInURL(before):
			return found
		// With no other key, it takes the spelling of such strings and a value that is no variable's name.
		case (a.name == "Password" || a.name == "Pwd") && a.operator[0] == '=' && span(value, letter|underscore|dot) < len(value):
			return found
		default:
			waiting = found
		}
	}
	return hit{}
}

func isConnectionKey(name string) bool {
	return isOneOf(name, "server", "host", "source", "uid", "user", "username", "database", "databaseName", "dbname", "catalog", "dsn", "driver", "port")
}

func namesPassword(name string) bool {
	return isOneOf(name, "password", "pwd", "MYSQL_PWD", "PGPASSWORD")
}

func isOneOf(s string, choices ...string) bool {
	return slices.ContainsFunc(choices, func(choice string) bool { return len(s) == len(choice) && strings.EqualFold(s, choice) })
}

// isWorkingFolder reports whether an assignment is the shell's PWD.
func isWorkingFolder(a assignment, text string) bool {
	value := text[a.valueStart:]
	isPath := strings.ContainsAny(value[:min(len(value), len(`C:\`))], `/\~`)
	return isPath && strings.EqualFold(a.name, "pwd") && !strings.HasSuffix(text[:a.nameStart], ";")
}

// areTogether reports whether two keys are near, and on one line or on lines that semicolons join.
func areTogether(text string, from, to int) bool {
	return to-from <= maxConnectionGap && (!strings.Contains(text[from:to], "\n") || followsSemicolon(text[from:to]) && upper.starts(text[to:]))
}

func followsSemicolon(before string) bool {
	return strings.HasSuffix(strings.TrimRight(before, " \t\r\n"), ";")
}

// isInURL reports whether what follows before is a parameter of a URL.
func isInURL(before string) bool {
	return strings.Contains(before[strings.LastIndexAny(before, " \t\n\"'")+1:], "://")
}

// isConnectionPart tells a part of a connection string from an argument or a statement of a program.
func isConnectionPart(before string, a assignment, after string) bool {
	if (urlSafe | dot).ends(before) {
		return false
	}
	before = strings.TrimRight(before, " ")
	if strings.HasSuffix(before, ",") || strings.HasSuffix(before, "(") || strings.HasPrefix(after, ",") {
		return false
	}
	return !strings.Contains(a.operator, " ") || strings.HasSuffix(before, ";") && upper.starts(a.name)
}

// cutPassword returns the value that s starts with, and what follows it.
func cutPassword(s string, quoted, bySemicolons bool) (value, after string) {
	ends := "; \t\r\n\"'`&,\\"
	if bySemicolons {
		ends = "; \t\r\n\"'`\\"
	}
	if quoted {
		ends = "\r\n\"'\\"
	}
	s = s[:min(len(s), maxReferenceLen)]
	if n := strings.IndexByte(s, '}') + 1; n > 0 && s[0] == '{' && !strings.Contains(s[:n], "\n") {
		return s[:n], s[n:] // ODBC quotes a value with braces.
	}
	if end := strings.IndexAny(s, ends); end >= 0 {
		return s[:end], strings.TrimLeft(s[end:], `\"'`)
	}
	return s, ""
}

// isNoPassword reports whether a value is empty, is code, or stands for a password that is filled in later.
func isNoPassword(value string) bool {
	if len(value) < minConnectionPasswordLen || isCall(value) || strings.HasSuffix(value, "(") || isStandIn(value) {
		return true
	}
	// In a quoted string that ends at the equals sign, what follows is the code that adds the password.
	if value[0] == ' ' || value[0] == '+' || value[0] == ';' {
		return true
	}
	letters := strings.ReplaceAll(strings.ReplaceAll(strings.Trim(value, enclosingMarks), "_", ""), "-", "")
	return isOneOf(letters, "password", "mypassword", "yourpassword", "yourpasswordhere", "pwd", "redacted", "null", "none", "true", "false")
}

// enclosingMarks are those that templates and shells put around the name of a variable.
const enclosingMarks = "$%#@:{}<>[]()"

// isStandIn reports whether a value that is not empty is a mask, or a placeholder in the marks of some template or shell.
func isStandIn(value string) bool {
	if strings.Trim(value, "*xX.…•") == "" {
		return true
	}
	if placeholderLen(value) == len(value) || strings.HasPrefix(value, "$(") || strings.HasPrefix(value, "${") || strings.HasPrefix(value, "{{") {
		return true
	}
	name := strings.Trim(value, enclosingMarks)
	isEnclosed := strings.Contains("%#{<[", value[:1]) && strings.Contains("%}>]", value[len(value)-1:]) ||
		strings.HasPrefix(value, "%(") && strings.HasSuffix(value, ")s") || value == "%s"
	// ODBC puts real passwords in braces too, but those seldom lack a digit.
	if isEnclosed && (!strings.ContainsFunc(name, unicode.IsDigit) || len(name) < minConnectionPasswordLen) {
		return true
	}
	// A real password may start with a dollar sign too, so the variable must be named like one.
	return value[0] == '$' && (endsInPart(name, "pass", "password", "pw", "pwd", "secret") || strings.HasPrefix(name, "env:"))
}
