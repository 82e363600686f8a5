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
	order := current.latest.Compare(old.latest)
	if order == 0 && !u.Revised {
		order = current.turns - old.turns
	}
	switch {
	case order < 0:
		return ErrEarlier
	case order > 0:
		return nil
	case u.isRepeat || written != nil && (written.Entries > 0) != (u.History != nil):
		return ErrOtherSession
	case u.History != nil && !old.latest.IsZero() && old.sections != current.sections && u.Hidden == 0 && !u.Revised:
		return errEdited // One state of a transcript gives one page, unless there is something to leave out of it.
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
