package digeststore

import "errors"

// These errors say that a page belongs to something else than the transcript or request that was to replace it.
var (
	ErrOtherSession = errors.New("it is the page of another session with the same key: give this one another key, file name or --source")
	ErrEarlier      = errors.New("it shows a later state of the session than this one")
)

var (
	errNotAPage = errors.New("it is not a page of this session: move it away")
	errEdited   = errors.New("it has been changed since it was written: move it away to get a new page")
)

// mayReplace returns the cause if the new page may not replace a file with the given text.
func (u *update) mayReplace(text string) error {
	if text == u.Text {
		return nil
	}
	old, current := readPage(text), readPage(u.Text)
	written := u.record.find(text)
	switch {
	case old.front["session"] != current.front["session"]:
		return errNotAPage
	case written == nil && (u.record != nil || !old.isIntact):
		return errEdited
	case written != nil && written.Entries > 0 && u.History != nil:
		return written.leadsTo(u.History)
	case old.front["started"] != "" && old.front["started"] != current.front["started"]:
		return ErrOtherSession
	}
	// Without a history, the pages' own times and turns give the order.
	// A page with no record may have counted a transcript's turns otherwise, and a copy of it is kept.
	order := current.latest.Compare(old.latest)
	if order == 0 && (written != nil || u.History == nil) {
		order = current.turns - old.turns
	}
	isOfOtherKind := written != nil && (written.Entries > 0) != (u.History != nil)
	switch {
	case order < 0:
		return ErrEarlier
	case order > 0:
		return nil
	case u.isRepeat || isOfOtherKind:
		return ErrOtherSession
	}
	return nil
}

// leadsTo returns an error unless a transcript's history starts with the history that this version was made from.
func (v *version) leadsTo(history []uint32) error {
	switch {
	case v.Entries <= len(history) && history[v.Entries-1] == v.Last:
		return nil
	case v.Entries > len(history) && history[0] == v.First:
		return ErrEarlier
	}
	return ErrOtherSession
}
