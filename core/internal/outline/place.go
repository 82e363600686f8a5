package outline

// MaxListLevel is the deepest that lists nest. A deeper item has this level too.
const MaxListLevel = 8

// Place gives each block of an outline its heading and its lead-in, which follow from the kinds of the blocks before it.
func Place(o Outline) Outline {
	p := placer{Outline: &o, heading: None, speaker: None, introduction: None, item: None}
	for i := range o.Blocks {
		p.place(BlockID(i))
	}
	o.Title, o.Subtitle, o.Release = None, None, None
	return o
}

// A placer tracks the blocks that may become the heading or the lead-in of a later block.
type placer struct {
	*Outline
	heading, speaker BlockID
	introduction     BlockID // the paragraph that a list would follow
	item             BlockID // the last item of the open list, or the name of that item's speaker
}

func (p *placer) place(id BlockID) {
	b := &p.Blocks[id]
	// The heading of a sidebar or a box does not apply to the text that resumes after it.
	if h := p.heading; h != None && b.Standing != Aside && p.Blocks[h].Standing == Aside && p.Blocks[h].Level == UnknownLevel {
		p.heading = p.Blocks[h].Heading
	}
	b.Heading, b.LeadIn = p.heading, None
	p.HasHeadings = p.HasHeadings || b.Role == Heading
	switch {
	case b.IsLabel():
		return // The label ends no list, and its heading is set once the next block's lead-in is known.
	case b.Role == Heading:
		for b.Heading != None && p.Blocks[b.Heading].Level >= b.Level {
			b.Heading = p.Blocks[b.Heading].Heading
		}
		p.heading, p.introduction, p.item = id, None, None
		if b.Level != UnknownLevel { // A line that only looks like a heading may be part of what someone says.
			p.speaker = None
		}
		b.LeadIn = p.speaker
	case b.Role == Speaker && b.Level == 0:
		p.speaker, p.introduction, p.item = id, None, None
	case b.Role == Item || b.Role == Speaker:
		b.LeadIn, p.item = p.parentOfItem(id), id
	case b.Role == Paragraph:
		b.LeadIn, p.introduction, p.item = p.speaker, id, None
	case b.Role != Rule:
		b.LeadIn = p.introductionOfData(id)
		if p.item == None {
			p.introduction = None // A list that follows is not what the paragraph announced.
		}
	}
	if b.LeadIn != None && b.Role != Heading && p.Blocks[b.LeadIn].Role != Speaker {
		b.Heading = p.Blocks[b.LeadIn].Heading // The lead-in may have a label.
	}
	if id > 0 && p.Blocks[id-1].IsLabel() {
		p.Blocks[id-1].Heading, b.Heading = b.Heading, id-1
	}
}

// parentOfItem returns the lead-in of a list item.
func (p *placer) parentOfItem(id BlockID) BlockID {
	if p.item != None && p.Blocks[p.item].Role == Speaker {
		return p.item
	}
	item := &p.Blocks[id]
	for above := p.item; above != None && p.Blocks[above].Level > 0; above = p.Blocks[above].LeadIn {
		isFirstParagraph := item.Continues && p.Blocks[above].Level == item.Level && !p.Blocks[above].Continues
		if isFirstParagraph || p.Blocks[above].Level < item.Level {
			return above
		}
	}
	if p.introduction != None {
		return p.introduction
	}
	return p.speaker
}

// introductionOfData returns the lead-in of a table or of code.
func (p *placer) introductionOfData(id BlockID) BlockID {
	before := id - 1
	if before != None && p.Blocks[before].Role == Rule {
		before--
	}
	if before == None {
		return None
	}
	switch role := p.Blocks[before].Role; {
	case role == TableHeader && p.Blocks[id].Role == TableRows:
		return before
	case role != Paragraph && role != Item:
		return p.speaker
	case p.Blocks[id].Role == Code || EndsInColon(p.TextOf(before)):
		return before
	}
	return p.speaker
}
