// Package mail undoes the encodings and charsets of a mail or a mailbox, through a library that forgives what mail programs get wrong.
// The result is MIME in plain UTF-8 that has only the parts with text, so the summariser's own reader still chooses among them.
package mail

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/jhillyerd/enmime/v2"
	"github.com/jhillyerd/enmime/v2/mediatype"
	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/charmap"

	"github.com/unikernel-fabric/summarizer/core/mbox"
)

// maxDepth is as deep as the summariser reads, and deeper than any mail program nests its parts.
const maxDepth = 12

var (
	// The parser leaves a charset to [toUTF8] unless it is declared, since a guess from a few words changes letters.
	parser = enmime.NewParser(enmime.DisableCharacterDetection(true), enmime.MinCharsetDetectRunes(1<<30),
		enmime.MultipartWOBoundaryAsSinglePart(true), enmime.SetCustomParseMediaType(parseMediaType))
	// meantCharsets has what mail programs mean by some names. Text that is called ASCII and is not has no known charset.
	meantCharsets = map[string]string{"us-ascii": "", "iso-8859-1": "windows-1252", "cp949": "euc-kr"}

	fields     = regexp.MustCompile(`(?im)^(from|to|subject|date|received|return-path|message-id|mime-version|content-type):`)
	firstField = regexp.MustCompile(`^\s*(From .*\n)?[\w-]+:`)
	// encoded matches the headers of a message whose bytes are not its text, even if they are valid UTF-8.
	encoded     = regexp.MustCompile(`(?i)(encoding|type):\s*(base64|quoted|multipart/|message/)|charset="?(iso-2022|utf-7|hz)|=\?\S+\?[bq]\?`)
	escaped     = regexp.MustCompile(`(?m)^>(>*From )`)
	paddedBreak = regexp.MustCompile(`=[ \t]+(\r?\n)`)
	headerEnd   = regexp.MustCompile(`\n\r?\n`)
)

func parseMediaType(value string) (mediaType string, parameters map[string]string, invalid []string, err error) {
	mediaType, parameters, invalid, err = mediatype.Parse(value)
	if meant, differs := meantCharsets[strings.ToLower(parameters["charset"])]; differs {
		parameters["charset"] = meant
	}
	return mediaType, parameters, invalid, err
}

// Is reports whether data starts with the headers that a mail program writes. A memo has "To:" and "From:" too, but no address.
func Is(data []byte) bool {
	head := headersOf(data)
	return len(fields.FindAll(head, 2)) == 2 && (bytes.Contains(head, []byte("@")) || bytes.Contains(bytes.ToLower(head), []byte("content-type:")))
}

// headersOf returns a message up to its first blank line, or nothing if it does not start with a header.
func headersOf(message []byte) []byte {
	const maxBytes = 128 << 10
	head := message[:min(len(message), maxBytes)]
	if !firstField.Match(head) {
		return nil
	}
	if end := headerEnd.FindIndex(head); end != nil {
		return head[:end[0]]
	}
	return head
}

// Decode returns a mail or a mailbox as plain UTF-8. It names the messages that it cannot read, and fails only if it can read none.
func Decode(data []byte) (text, unread string, err error) {
	if !bytes.Contains(data, []byte("\n")) {
		data = bytes.ReplaceAll(data, []byte("\r"), []byte("\n"))
	}
	var out writer
	for start, end := range mbox.Messages(string(data)) {
		if out.Len() == 0 {
			out.Write(data[:start])
		}
		message := data[start:end]
		if mbox.IsSeparator(string(message)) {
			separator, rest, _ := bytes.Cut(message, []byte("\n"))
			out.WriteString(toUTF8(separator) + "\n")
			message = escaped.ReplaceAll(rest, []byte("$1"))
		}
		out.tally.Add(out.message(message, 0))
	}
	unread, err = out.tally.Outcome()
	return out.String(), unread, err
}

// A writer writes the messages of a mailbox, and counts what it cannot read.
type writer struct {
	strings.Builder
	tally mbox.Tally
}

func (out *writer) message(message []byte, depth int) error {
	// A message with nothing to decode keeps its lines. It may have been pasted, with no headers or no blank line after them.
	if head := headersOf(message); !fields.Match(head) || utf8.Valid(message) && !encoded.Match(head) {
		out.WriteString(toUTF8(message))
		return nil
	}
	if bytes.Contains(message, []byte("quoted-printable")) {
		message = paddedBreak.ReplaceAll(message, []byte("=$1")) // The standard allows these spaces, and the library does not.
	}
	root, err := parser.ReadParts(bytes.NewReader(message))
	if err != nil && utf8.Valid(message) {
		out.Write(message) // The summariser takes what parts it can find.
		return nil
	}
	if err != nil {
		out.WriteString("Content-Type: text/plain\n\n")    // The empty message keeps the numbers of the later ones right.
		return errors.New("its MIME structure is damaged") // The library's error would quote the mail.
	}
	for _, name := range []string{"From", "To", "Cc", "Date", "Subject"} {
		if value := root.Header.Get(name); value != "" {
			fmt.Fprintf(out, "%s: %s\n", name, strings.Join(strings.Fields(toUTF8([]byte(enmime.DecodeRFC2047(value)))), " "))
		}
	}
	return out.part(root, depth)
}

// part writes a part's header and content. After an error it goes on with the other parts.
func (out *writer) part(part *enmime.Part, depth int) (err error) {
	mediaType := cmp.Or(part.ContentType, "text/plain")
	if part.ContentType == "" && part.Parent != nil && part.Parent.ContentType == "multipart/digest" {
		mediaType = "message/rfc822"
	}
	if part.Disposition == "attachment" {
		out.WriteString("Content-Disposition: attachment\n")
	}
	out.WriteString("Content-Type: " + toUTF8([]byte(mediaType)))
	switch {
	case depth >= maxDepth:
		out.WriteString("\n\n")
		return fmt.Errorf("its parts are nested over %d deep", maxDepth)
	case part.FirstChild != nil:
		boundary := fmt.Sprintf("%x-%d", sha256.Sum224([]byte(part.Boundary)), depth)
		fmt.Fprintf(out, "; boundary=%s\n\n", boundary)
		for child := part.FirstChild; child != nil; child = child.NextSibling {
			fmt.Fprintf(out, "--%s\n", boundary)
			if failure := out.part(child, depth+1); failure != nil && child.Disposition == "attachment" {
				out.tally.Skip(child.FileName, failure)
			} else {
				err = cmp.Or(err, failure)
			}
		}
		fmt.Fprintf(out, "--%s--\n", boundary)
	case mediaType == "message/rfc822":
		out.WriteString("\n\n")
		err = out.message(part.Content, depth+1)
		out.WriteString("\n")
	case strings.HasPrefix(mediaType, "text/") || strings.HasPrefix(mediaType, "multipart/"):
		text, err := textOf(part)
		fmt.Fprintf(out, "%s\n\n%s\n", flowing(part), text)
		return err
	default:
		out.WriteString("\n\n")
	}
	return err
}

// flowing returns the parameters of a part's type that say how its lines are joined.
func flowing(part *enmime.Part) string {
	if stated := strings.ToLower(part.Header.Get("Content-Type")); strings.Contains(stated, "flowed") && strings.Contains(stated, "yes") {
		return "; format=flowed; delsp=yes"
	}
	return ""
}

// textOf returns the text of a part. The library has converted it if it knows the charset that the part declares.
func textOf(part *enmime.Part) (string, error) {
	switch declared := strings.ToLower(part.Charset); {
	case len(part.Content) == 0 && len(part.Errors) > 0 && part.Errors[0].Severe:
		return "", errors.New("its text is not valid " + strings.ToLower(part.Header.Get("Content-Transfer-Encoding")))
	case utf8.Valid(part.Content):
		return string(part.Content), nil
	case strings.HasPrefix(declared, "utf"):
		return strings.ToValidUTF8(string(part.Content), "\ufffd"), nil
	case part.ContentType == "text/html":
		encoding, _, _ := charset.DetermineEncoding(part.Content, "")
		text, err := encoding.NewDecoder().Bytes(part.Content)
		return toUTF8(text), err
	case declared == "" || strings.Contains(declared, "unknown"):
		return toUTF8(part.Content), nil
	}
	return "", fmt.Errorf("its charset %.20q is not known", part.Charset)
}

// toUTF8 reads bytes that declare no charset. Whatever is valid UTF-8 stays, and each other byte is Windows-1252, so a bad byte costs only itself.
func toUTF8(text []byte) string {
	if utf8.Valid(text) {
		return string(text)
	}
	var out strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRune(text)
		if size == 1 {
			r = charmap.Windows1252.DecodeByte(text[0])
		}
		out.WriteRune(r)
		text = text[size:]
	}
	return out.String()
}
