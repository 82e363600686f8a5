package digest

import (
	"slices"
	"strings"
	"unicode"
)

// This file finds passwords in connection strings, such as "Server=db;Uid=app;Pwd=...". The other keys show
// that the value is a password, so even a short or ordinary word is refused.

// maxConnectionGap is the greatest distance, in bytes, between a password and another key of the same connection string.
const maxConnectionGap = 120

// minConnectionPasswordLen lets SQL parameters such as ? and $1 pass.
const minConnectionPasswordLen = 3

func findConnectionPassword(text string) hit {
	var waiting hit // a password that is refused only if a key such as Server follows
	lastKey := -1   // the offset of the last such key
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
		// With no other key nearby, the name must be spelt as in a connection string, and the value must not look like a variable.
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

// isWorkingFolder reports whether an assignment sets the shell's PWD to a path.
func isWorkingFolder(a assignment, text string) bool {
	value := text[a.valueStart:]
	isPath := strings.ContainsAny(value[:min(len(value), len(`C:\`))], `/\~`)
	return isPath && strings.EqualFold(a.name, "pwd") && !strings.HasSuffix(text[:a.nameStart], ";")
}

// areTogether reports whether the keys at two offsets belong to one connection string:
// they are close, and are on one line or on lines that a semicolon joins.
func areTogether(text string, from, to int) bool {
	return to-from <= maxConnectionGap && (!strings.Contains(text[from:to], "\n") || followsSemicolon(text[from:to]) && upper.starts(text[to:]))
}

func followsSemicolon(before string) bool {
	return strings.HasSuffix(strings.TrimRight(before, " \t\r\n"), ";")
}

// isInURL reports whether the text before ends inside a URL.
func isInURL(before string) bool {
	return strings.Contains(before[strings.LastIndexAny(before, " \t\n\"'")+1:], "://")
}

// isConnectionPart reports whether an assignment may be part of a connection string, judging by the text around it.
// It is false for source code, such as the keyword argument in connect(host=h, password=pw).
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

// cutPassword returns the value that s starts with, and the text after the value. bySemicolons says that
// semicolons separate the string's keys, in which case & and a comma are part of the password.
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
	if len(value) < minConnectionPasswordLen || isCall(value) || strings.HasSuffix(value, "(") || isPlaceholderOrMask(value) {
		return true
	}
	// In "Password=" + pw, the quote closes a string literal, and the apparent value is the code after the literal.
	if value[0] == ' ' || value[0] == '+' || value[0] == ';' {
		return true
	}
	letters := strings.ReplaceAll(strings.ReplaceAll(strings.Trim(value, enclosingMarks), "_", ""), "-", "")
	return isOneOf(letters, "password", "mypassword", "yourpassword", "yourpasswordhere", "pwd", "redacted", "null", "none", "true", "false")
}

// enclosingMarks are the characters that templates and shells put around the name of a variable.
const enclosingMarks = "$%#@:{}<>[]()"

// isPlaceholderOrMask reports whether a value is a mask such as ****, or a placeholder of some template language
// or shell, such as <password> or %DB_PW%. The value must not be empty.
func isPlaceholderOrMask(value string) bool {
	if strings.Trim(value, "*xX.…•") == "" {
		return true
	}
	if placeholderLen(value) == len(value) || strings.HasPrefix(value, "$(") || strings.HasPrefix(value, "${") || strings.HasPrefix(value, "{{") {
		return true
	}
	name := strings.Trim(value, enclosingMarks)
	isEnclosed := strings.Contains("%#{<[", value[:1]) && strings.Contains("%}>]", value[len(value)-1:]) ||
		strings.HasPrefix(value, "%(") && strings.HasSuffix(value, ")s") || value == "%s"
	// ODBC puts real passwords in braces too, so an enclosed value with a digit is taken for a password.
	if isEnclosed && (!strings.ContainsFunc(name, unicode.IsDigit) || len(name) < minConnectionPasswordLen) {
		return true
	}
	// A real password may start with a dollar sign too, so $name passes only if the name is like $dbPass or $env:PW.
	return value[0] == '$' && (endsInPart(name, "pass", "password", "pw", "pwd", "secret") || strings.HasPrefix(name, "env:"))
}
