package server

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/valyala/fasthttp"
)

const (
	typeJSON   = "application/json"
	typeEvents = "text/event-stream"
)

// A media is the media type and the charset of a Content-Type header, in lower case.
type media struct{ name, charset string }

func parseContentType(header string) media {
	name, charset := cutParameter(header, "charset")
	return media{name, charset}
}

// cutParameter returns the media type in a header's value and one of its parameters, in lower case.
func cutParameter(value, parameter string) (mediaType, parameterValue string) {
	mediaType, parameters, _ := strings.Cut(strings.ToLower(value), ";")
	for pair := range strings.SplitSeq(parameters, ";") {
		if name, text, _ := strings.Cut(pair, "="); strings.TrimSpace(name) == parameter {
			parameterValue = strings.Trim(text, `" `)
		}
	}
	return strings.TrimSpace(mediaType), parameterValue
}

// isText reports whether the body is said to be the text itself, rather than JSON.
func (m media) isText() bool {
	isText := strings.HasPrefix(m.name, "text/") && !strings.HasSuffix(m.name, "json")
	return isText || m.name == "message/rfc822" || m.name == "application/x-subrip"
}

// checkCharset refuses a body that is not UTF-8. Some clients name a one-byte charset by default,
// whatever they send, so such a name is believed only if the bytes are not UTF-8.
func (m media) checkCharset(body string) error {
	valid := utf8.ValidString(body)
	switch {
	case m.charset == "" || m.charset == "utf-8" || m.charset == "utf8":
		if !valid {
			return errInvalidText
		}
		return nil
	case valid && extendsASCII(m.charset):
		return nil
	}
	return errorf(fasthttp.StatusUnsupportedMediaType, "the charset %.20q is not supported: send UTF-8", m.charset)
}

func extendsASCII(charset string) bool {
	for _, prefix := range [...]string{"us-ascii", "ascii", "iso-8859-", "iso8859", "latin", "windows-125", "cp125"} {
		if strings.HasPrefix(charset, prefix) {
			return true
		}
	}
	return false
}

// checkEncoding refuses a compressed body, whose real size could not be known before it took memory.
func checkEncoding(header *fasthttp.RequestHeader) error {
	encoding := strings.ToLower(string(header.ContentEncoding()))
	// Some clients put their charset in this header. Their bodies are not compressed.
	if encoding == "" || encoding == "identity" || encoding == "utf-8" {
		return nil
	}
	return errorf(fasthttp.StatusUnsupportedMediaType, "the Content-Encoding %.20q is not supported: send the body uncompressed", encoding)
}

// prefersEvents reports whether an Accept header ranks server-sent events above JSON.
// If both have the same quality value, the type that is named more exactly wins, and then the type that is named first.
func prefersEvents(accept string) bool {
	if accept == "" || accept == "*/*" {
		return false // This is most requests, and spares them the parsing.
	}
	events, json := findInAccept(accept, typeEvents), findInAccept(accept, typeJSON)
	switch {
	case events.quality == 0 || events.quality != json.quality:
		return events.quality > json.quality
	case events.exactness != json.exactness:
		return events.exactness > json.exactness
	}
	return events.position < json.position
}

// An acceptance is what an Accept header says of one media type. Its zero value means not acceptable.
type acceptance struct {
	quality   float64
	exactness int // 1 for */*, 2 for text/*, 3 for the type itself
	position  int
}

// findInAccept returns the item of the header that names mediaType most exactly.
func findInAccept(accept, mediaType string) (found acceptance) {
	position := 0
	for item := range strings.SplitSeq(accept, ",") {
		position++
		pattern, qualityText := cutParameter(item, "q")
		exactness := 0
		switch {
		case pattern == mediaType:
			exactness = 3
		case strings.HasSuffix(pattern, "/*") && strings.HasPrefix(mediaType, strings.TrimSuffix(pattern, "*")):
			exactness = 2
		case pattern == "*/*":
			exactness = 1
		}
		if exactness <= found.exactness {
			continue
		}
		found = acceptance{1, exactness, position}
		if qualityText != "" {
			found.quality, _ = strconv.ParseFloat(qualityText, 64)
		}
	}
	return found
}
