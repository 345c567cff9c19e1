package levelfile

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
)

// walk emits the levels in v, which is one or holds some. They take the fields of outer.
func (f *file) walk(v *value, outer record) error {
	switch {
	case v.kind == object:
		return f.walkObject(v, outer)
	case v.partial && len(v.items) > maxBlock && v.flat() && !f.several(v.items[:maxBlock], &outer):
		return &inputerr.Input{Line: v.line, Text: "this list of plain values is far past the limits of a level (144 cells, or 32 tubes); give each level a list of its own"}
	case v.kind == scalar || f.isBoard(v, &outer):
		return f.emit(outer.with(boardField, v))
	}
	for i := range v.items {
		if err := f.walk(&v.items[i], outer.inner()); err != nil {
			return err
		}
	}
	return nil
}

// isBoard tells a list that is one level from a list of levels.
func (f *file) isBoard(v *value, r *record) bool {
	return !v.partial && every(v.items, func(item value) bool { return f.isPart(&item) }) && !f.several(v.items, r)
}

func (f *file) walkObject(v *value, outer record) error {
	r := f.gather(v, outer)
	board, levels := r.fields[boardField], r.fields[levelsField]
	isPack := levels != nil && levels.kind != scalar && (board == nil || f.keys().of(levels.key).boardRank == 0)
	switch {
	case isPack:
	case board != nil && board.kind == object && f.gather(board, record{}).fields[boardField] != nil:
		f.leaveOutUnused(&r, v)
		return f.walkObject(board, r.with(boardField, nil))
	case board != nil && (board.kind != object || !f.keys().of(board.key).vagueBoard), r.puzzle() == "cards":
		return f.emit(r)
	}
	r.fields[boardField] = nil
	holders, others := f.levelHolders(v, &r, isPack)
	if len(holders) == 0 && !v.partial {
		return f.emit(r)
	}
	f.leaveOutUnused(&r, &value{items: others})
	for _, member := range holders {
		inner := r.inner()
		switch isList := f.keys().of(member.key).field == levelsField; {
		case isList && len(member.items) == 0:
			continue
		case len(holders) == 1 && !isPack && f.keys().of(v.key).field != levelsField: // a level whose board has a name of its own
			inner = r.with(levelsField, nil)
		case !isList:
			inner.fields[nameField] = &value{text: member.key}
		}
		if err := f.walk(member, inner); err != nil {
			return err
		}
	}
	return nil
}

// levelHolders divides the members of an object that has no board: a pack, or levels by their names. Once one member
// has proved to be a level, those that are written like it are levels too, so that a bad one is reported.
func (f *file) levelHolders(v *value, r *record, isPack bool) (holders []*value, others []value) {
	byLook := r
	if isPack {
		byLook = nil
	}
	proved := make([]bool, len(v.items))
	var first *value
	for i := range v.items {
		if proved[i] = f.holdsLevels(&v.items[i], byLook); proved[i] && !isPack {
			first = cmp.Or(first, &v.items[i])
		}
	}
	for i := range v.items {
		member := &v.items[i]
		alike := first != nil && f.keys().of(member.key).field == unknownField && !mayBeGoal(member.key) && hasContent(member) &&
			(member.form() == first.form() || f.keys().of(v.key).field == levelsField && member.kind == first.kind)
		if proved[i] || alike {
			holders = append(holders, member)
		} else {
			others = append(others, *member)
		}
	}
	return holders, others
}

// form returns a text that is the same for values that are written alike.
func (v *value) form() string {
	switch {
	case v.kind == scalar:
		return fmt.Sprint("text ", separatorOf(v.text), looksLikeBoard.MatchString(v.text))
	case v.kind == object:
		return strings.Join(v.keys(), " ")
	case v.flat():
		return fmt.Sprint(len(v.items), " values")
	case v.items[0].kind == object:
		return "a list of " + v.items[0].form()
	}
	return "a list of lists"
}

func mayBeGoal(name string) bool { return wordsOf(name)&goalWord != 0 && !strings.Contains(name, " ") }

// holdsLevels reports whether a member has a name for levels, or holds such a name or one for a board at any depth.
// Given the record round it, a value under an unknown name counts too if it resembles a level.
func (f *file) holdsLevels(v *value, byLook *record) bool {
	switch m := f.keys().of(v.key); {
	case m.field == levelsField:
		return v.kind != scalar
	case m.field != unknownField && !m.vagueBoard:
		return false
	case byLook != nil && mayBeGoal(v.key):
		byLook = nil
	case byLook != nil && v.kind != object && f.resembles(v, byLook):
		return true
	}
	return slices.ContainsFunc(v.items, func(item value) bool {
		return f.holdsBoard(f.keys().of(item.key), &item, &record{}) || f.holdsLevels(&item, byLook)
	})
}

// noBoard returns the error for an object or a row without a board. It suggests the largest field, together with any
// other that is written like it, as the two shelves of one level are.
func noBoard(source *value) error {
	if source == nil || len(source.items) == 0 {
		return errors.New(`the level has no board; put it in a field named "board"`)
	}
	largest := slices.MaxFunc(source.items, func(a, b value) int { return len(a.String()) - len(b.String()) })
	var parts []string
	for _, member := range source.items {
		if member.key == largest.key || largest.kind == list && !largest.flat() && member.form() == largest.form() {
			parts = append(parts, member.key)
		}
	}
	advice := `put it in one named "board"`
	if largest.kind != scalar || looksLikeBoard.MatchString(largest.text) {
		advice = "try " + renaming("board", "", parts...)
	}
	return fmt.Errorf("no board was found among the fields %s; %s", phrase.List(source.keys()[:min(len(source.items), 20)]), advice)
}
