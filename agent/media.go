package agent

import (
	"mime"
	"strconv"
	"strings"
)

// isPlainText reports whether a Content-Type says that the body is the text itself.
func isPlainText(contentType string) bool {
	media, _, _ := strings.Cut(contentType, ";")
	media = strings.TrimSpace(media)
	return strings.EqualFold(media, "text/plain") || strings.EqualFold(media, "text/markdown")
}

// prefersEvents reports whether an Accept header ranks server-sent events above JSON.
// Of two equals, the first wins.
func prefersEvents(accept string) bool {
	if len(accept) < len(typeEvents) {
		return false
	}
	best, bestQuality := "", 0.0
	for item := range strings.SplitSeq(accept, ",") {
		media, params, _ := mime.ParseMediaType(item)
		quality, err := strconv.ParseFloat(params["q"], 64)
		if err != nil {
			quality = 1
		}
		if (media == typeEvents || media == typeJSON) && quality > bestQuality {
			best, bestQuality = media, quality
		}
	}
	return best == typeEvents
}
