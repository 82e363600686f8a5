package read

import (
	"strings"

	"golang.org/x/net/html/atom"
)

// A tagRole is a set of flags that say how an element is read. An unknown element has none.
type tagRole uint16

const (
	block       tagRole = 1 << iota // The element starts a new block of text.
	inline                          // The element may be in the middle of a word.
	void                            // The element has no end tag.
	rawText                         // The content is not markup, and is not shown.
	unread                          // The text is not shown, or is struck out, or is navigation.
	aside                           // The text is never part of an article.
	boilerplate                     // The text is not part of the article, unless the whole article is inside this element.
	barrier                         // An end tag inside the element cannot close an element outside.
)

func roleOf(name atom.Atom) tagRole {
	switch name {
	case atom.A, atom.Abbr, atom.Acronym, atom.B, atom.Bdi, atom.Bdo, atom.Big, atom.Cite, atom.Code, atom.Data, atom.Dfn, atom.Em,
		atom.Font, atom.I, atom.Ins, atom.Kbd, atom.Mark, atom.Nobr, atom.Output, atom.Picture, atom.Q, atom.Rb, atom.Ruby, atom.Samp, atom.Small,
		atom.Span, atom.Strong, atom.Sub, atom.Sup, atom.Time, atom.Tt, atom.U, atom.Var, atom.Math:
		return inline
	case atom.Area, atom.Base, atom.Br, atom.Col, atom.Embed, atom.Img, atom.Input, atom.Link, atom.Meta, atom.Param, atom.Source, atom.Track, atom.Wbr:
		return inline | void
	case atom.Hr:
		return block | void
	case atom.Script, atom.Style, atom.Noscript, atom.Noembed, atom.Noframes, atom.Iframe, atom.Textarea, atom.Title:
		return inline | rawText | unread
	case atom.S, atom.Del, atom.Strike, atom.Rt, atom.Rp, atom.Select, atom.Datalist, atom.Svg, atom.Annotation, atom.Video, atom.Audio, atom.Canvas:
		return inline | unread
	case atom.Template, atom.Object:
		return inline | unread | barrier
	case atom.Button, atom.Label:
		return inline | aside
	case atom.Nav:
		return block | unread
	case atom.Figcaption, atom.Dialog, atom.Menu:
		return block | aside
	case atom.Caption:
		return block | aside | barrier
	case atom.Aside, atom.Footer, atom.Header, atom.Figure, atom.Form:
		return block | boilerplate
	case atom.Table, atom.Td, atom.Th:
		return block | barrier
	case atom.Address, atom.Article, atom.Blockquote, atom.Body, atom.Center, atom.Colgroup, atom.Dd, atom.Details, atom.Div, atom.Dl, atom.Dt,
		atom.Fieldset, atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6, atom.Head, atom.Hgroup, atom.Html, atom.Legend, atom.Li, atom.Main,
		atom.Ol, atom.P, atom.Pre, atom.Search, atom.Section, atom.Summary, atom.Tbody, atom.Tfoot, atom.Thead, atom.Tr, atom.Ul:
		return block
	}
	return 0
}

// headingLevel returns the 2 of <h2>, or 0.
func (t *tag) headingLevel() uint8 {
	if len(t.name) == len("h1") && t.name[0] == 'h' && '1' <= t.name[1] && t.name[1] <= '6' {
		return t.name[1] - '0'
	}
	return 0
}

// hints are what a start tag's attributes say about its element.
type hints struct {
	isHidden      bool // The element is not shown, or is struck out.
	isControl     bool // The element is a tooltip, or a link such as the "[edit]" of a heading.
	isBoilerplate bool
	isCaption     bool
	isQuote       bool // The element holds the quoted history of a mail.
	isLayout      bool // The element is a table with the role "presentation".
	link          string
	columns       string
	rows          string
	start, value  string // the number of a list's first item, and of an item
	style         string // the type of a list's numbers
	isReversed    bool
	isTab         bool // The element is the content of a tab, which is hidden only until the tab is chosen.
}

func (t *tag) hints() (f hints) {
	for name, value := range t.allAttributes() {
		switch name {
		case "href":
			f.link = value
		case "colspan":
			f.columns = value
		case "rowspan":
			f.rows = value
		case "start":
			f.start = value
		case "value":
			f.value = value
		case "type":
			f.style = value
		case "reversed":
			f.isReversed = true
		case "hidden":
			f.isHidden = f.isHidden || !strings.EqualFold(value, "until-found") // Such text is only folded away.
		case "style":
			f.isHidden = f.isHidden || hidesText(value)
		case "class", "id", "itemprop", "role":
			f.isQuote = f.isQuote || strings.Contains(value, "gmail_quote") || strings.Contains(value, "yahoo_quoted")
			f.isLayout = f.isLayout || value == "presentation"
			for name := range strings.FieldsSeq(value) {
				f.readClass(name)
			}
		}
	}
	return f
}

// hidesText reports whether a style attribute hides its element or strikes it out.
func hidesText(style string) bool {
	for declaration := range strings.SplitSeq(style, ";") {
		property, value, _ := strings.Cut(declaration, ":")
		property, value = strings.TrimSpace(property), strings.TrimSpace(value)
		if strings.EqualFold(property, "display") && phrases("none").starts(value) ||
			phrases("text-decoration").starts(property) && phrases("line-through").starts(value) {
			return true
		}
	}
	return false
}

// readClass reads a class or an id, such as "post-comments" or "shareBar", a word at a time, and sets the hints that those words give.
func (f *hints) readClass(name string) {
	for name != "" {
		end := 1 + len(name[1:]) - len(strings.TrimLeftFunc(name[1:], func(r rune) bool { return 'a' <= r && r <= 'z' }))
		var lower [16]byte
		piece := append(lower[:0], strings.TrimLeft(name[:min(end, len(lower))], "-_")...)
		if len(piece) > 0 && 'A' <= piece[0] && piece[0] <= 'Z' {
			piece[0] += 'a' - 'A'
		}
		name = name[end:]
		switch string(piece) {
		case "editsection", "headerlink", "tooltip":
			f.isControl = true
		case "tab", "tabs", "tabpanel", "tabpane", "tabcontent", "tabbed":
			f.isTab = true
		case "caption", "credit", "credits", "byline":
			f.isBoilerplate, f.isCaption = true, true
		case "comment", "comments", "commentlist", "disqus", "respond", "reply", "replies",
			"nav", "navbar", "navigation", "menu", "breadcrumb", "breadcrumbs", "pagination", "toolbar", "toc",
			"sidebar", "footer", "masthead", "contentinfo", "complementary", "copyright", "disclaimer",
			"share", "sharing", "sharedaddy", "related", "recommended", "popular", "trending", "outbrain", "taboola", "tags",
			"ad", "ads", "advert", "advertisement", "sponsor", "sponsored", "promo", "banner",
			"newsletter", "subscribe", "subscription", "signup", "login", "cookie", "cookies", "consent", "modal", "popup",
			"author", "bio", "meta", "gallery", "slideshow", "carousel":
			f.isBoilerplate = true
		}
	}
}
