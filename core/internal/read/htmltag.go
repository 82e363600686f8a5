package read

import "strings"

// A tagRole is a set of facts about the elements of one name.
type tagRole uint8

const (
	inline         tagRole = 1 << iota // It does not end a block.
	void                               // It has no end tag.
	unread                             // Its text is never prose.
	furniture                          // It is around an article, and not part of it.
	neverFurniture                     // Its classes describe the whole page.
	heading
	endsItsSibling
)

func roleOf(name string) tagRole {
	switch name {
	case "a", "abbr", "b", "bdi", "bdo", "big", "cite", "code", "data", "dfn", "em", "font", "i", "ins", "kbd", "mark",
		"nobr", "q", "s", "samp", "small", "span", "strong", "sub", "sup", "time", "tt", "u", "var", "ruby":
		return inline
	case "br", "img", "input", "wbr", "source", "meta", "link":
		return inline | void
	case "area", "base", "col", "embed", "hr", "param", "track":
		return void
	case "script", "style", "noscript", "template", "button", "label", "select", "textarea", "del", "rt", "rp", "iframe", "object":
		return inline | unread
	case "head", "title", "figcaption", "caption", "pre", "video", "audio", "canvas", "dialog", "nav":
		return unread
	case "aside", "footer", "header", "menu", "figure", "form":
		return furniture
	case "html", "body", "main":
		return neverFurniture
	case "h1", "h2", "h3", "h4", "h5", "h6":
		return heading
	case "li", "dt", "dd", "td", "th", "tr":
		return endsItsSibling
	}
	return 0
}

// A tag is what matters of a start tag and its attributes.
type tag struct {
	name                                                    string
	hasHref, isHidden, isFurniture, isCaption, isQuotedMail bool
}

func (t *tag) note(attribute, value string) {
	switch attribute {
	case "href":
		t.hasHref = true
	case "hidden":
		t.isHidden = true
	case "style":
		t.isHidden = t.isHidden || strings.Contains(value, "display:none") || strings.Contains(value, "display: none")
	case "class", "id", "role", "itemprop":
		t.isQuotedMail = t.isQuotedMail || strings.Contains(value, "gmail_quote") || strings.Contains(value, "yahoo_quoted")
		for name := range strings.FieldsSeq(value) {
			t.noteName(name)
		}
	}
}

// noteName reads a class or an id, such as "post-comments" or "shareBar", a word at a time.
func (t *tag) noteName(name string) {
	// A name like these says what the page has or is about, and not what the element is.
	const pageFacts phrases = "has-|no-|with-|is-|tag-|category-"
	if pageFacts.starts(name) {
		return
	}
	for name != "" {
		end := 1 + len(name[1:]) - len(strings.TrimLeftFunc(name[1:], func(r rune) bool { return 'a' <= r && r <= 'z' }))
		var lower [16]byte
		piece := append(lower[:0], strings.TrimLeft(name[:min(end, len(lower))], "-_")...)
		if len(piece) > 0 && 'A' <= piece[0] && piece[0] <= 'Z' {
			piece[0] += 'a' - 'A'
		}
		name = name[end:]
		switch string(piece) {
		case "caption", "credit", "credits", "byline", "tooltip", "editsection":
			t.isFurniture, t.isCaption = true, true
		case "comment", "comments", "commentlist", "disqus", "respond", "reply", "replies",
			"nav", "navbar", "navigation", "menu", "breadcrumb", "breadcrumbs", "pagination", "toolbar", "toc",
			"sidebar", "footer", "masthead", "contentinfo", "complementary", "copyright", "disclaimer",
			"share", "sharing", "sharedaddy", "related", "recommended", "popular", "trending", "outbrain", "taboola", "tags",
			"ad", "ads", "advert", "advertisement", "sponsor", "sponsored", "promo", "banner",
			"newsletter", "subscribe", "subscription", "signup", "login", "cookie", "cookies", "consent", "modal", "popup",
			"author", "bio", "meta", "gallery", "slideshow", "carousel":
			t.isFurniture = true
		}
	}
}
