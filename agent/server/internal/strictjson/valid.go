package strictjson

import (
	"encoding/binary"
	"strings"

	"github.com/tidwall/gjson"
)

// longString is the length from which it is quicker to check a string here than to have gjson do it a byte at a time.
const longString = 1024

// isValid is gjson.Valid. If one long string is most of the request, it checks that itself, and gives gjson the rest.
func isValid(json string) bool {
	for start := lengthBefore(json, '"'); start < len(json); {
		end, _ := stringEnd(json, start)
		if end >= len(json) {
			return false
		}
		if end-start > max(longString, len(json)/2) {
			return isValidString(json[start+1:end]) && gjson.Valid(json[:start+1]+json[end:])
		}
		start = end + 1 + lengthBefore(json[end+1:], '"')
	}
	return gjson.Valid(json)
}

// isValidString reports whether a string, given without its quotes, has only proper escapes and no control characters.
func isValidString(s string) bool {
	for rest := s[lengthBefore(s, '\\'):]; rest != ""; rest = rest[lengthBefore(rest, '\\'):] {
		switch {
		case len(rest) >= shortEscapeLen && shortEscapes[rest[1]] != 0:
			rest = rest[shortEscapeLen:]
		case len(rest) >= unicodeEscapeLen && rest[1] == 'u' && isHex(rest[2]) && isHex(rest[3]) && isHex(rest[4]) && isHex(rest[5]):
			rest = rest[unicodeEscapeLen:]
		default:
			return false
		}
	}
	return !hasControl(s)
}

func isHex(b byte) bool {
	return '0' <= b && b <= '9' || 'a' <= b && b <= 'f' || 'A' <= b && b <= 'F'
}

// hasControl reports whether s has a byte below the space. It tests eight at a time: subtracting a space
// from each sets a high bit that was clear only if one of them was smaller.
func hasControl(s string) bool {
	const spaces, highBits = 0x2020202020202020, 0x8080808080808080
	for ; len(s) >= 8; s = s[8:] {
		eight := binary.LittleEndian.Uint64([]byte(s[:8]))
		if (eight-spaces)&^eight&highBits != 0 {
			return true
		}
	}
	return strings.ContainsFunc(s, func(r rune) bool { return r < ' ' })
}
