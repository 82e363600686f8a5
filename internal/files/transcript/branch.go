package transcript

import "hash/crc64"

// A user who rewinds a session writes a new message in place of an old one. Both stay in the file, with the same parent.

// branches finds where a conversation was rewound.
type branches struct {
	turnsBefore    map[uint64]int // how many requests came before each of the user's messages, by a checksum of its parent's ID
	isRewound      bool           // The next request starts a new branch.
	keptTurns      int            // how many requests that branch keeps
	compactedAfter int            // how many requests came before the last compaction
}

var idTable = crc64.MakeTable(crc64.ECMA)

// add notes a message of the user's that came after so many requests.
func (b *branches) add(parent []byte, turns int) {
	if parent == nil {
		return
	}
	if b.turnsBefore == nil {
		b.turnsBefore = map[uint64]int{}
	}
	if b.isRewound {
		turns = b.keptTurns
	}
	id := crc64.Checksum(parent, idTable)
	if before, hasSibling := b.turnsBefore[id]; hasSibling && before < turns {
		b.isRewound, b.keptTurns, turns = true, before, before
	}
	b.turnsBefore[id] = turns
}

// dropRewound forgets what was said on a branch that the user has left.
func (c *conversation) dropRewound() {
	s, b := &c.session, &c.branches
	if !b.isRewound {
		return
	}
	b.isRewound, s.TurnCount = false, b.keptTurns
	s.LastAssistantText, s.LastTurnAt, s.Recap, s.RecapAt = "", "", "", ""
	if b.compactedAfter > b.keptTurns {
		s.Compaction, s.CompactionAt = "", ""
	}
	if b.keptTurns == 0 {
		s.Title, s.AITitle, c.titles.own = "", "", ""
	}
}
