package levelfile

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
)

// readJSON reads one document, or several.
func (f *file) readJSON(head []string) error {
	p := &parser{in: f.in.Text, line: f.in.Line + 1, oneLine: isJSONLines(head)}
	p.grown = func(container *value, weight int) (bool, error) { return f.flush(p.open, container, weight) }
	if f.selector != nil { // which needs the document whole
		p.grown = func(*value, int) (bool, error) {
			if p.weight > maxSelectValues {
				return false, pastLimit("a million values")
			}
			return false, nil
		}
	}
	f.Notes.Shape("JSON")
	for p.weight = 0; p.skip(true) != end; p.weight = 0 {
		line, written := p.line, p.restOfLine(200)
		if closers[p.peek()] == 0 && opening.MatchString(written) {
			_, _ = p.in.Discard(len(opening.FindString(written)) - 1) // just peeked
		}
		v, err := p.value("")
		if c := p.skip(false); err == nil && (c == ',' || c == ';') {
			p.next()
		} else if err == nil && (c != '\n' && c != end && closers[c] == 0 || v.kind == scalar && !p.oneLine) {
			err = p.errorf("%s is not JSON; take it out, or make it a // comment", phrase.Quote(p.stray(&v, written)))
		}
		syntax, broken := errors.AsType[*syntaxError](err)
		switch {
		case broken && p.oneLine:
			p.skipLine()
			err = f.emit(record{err: syntax}.with(boardField, &value{line: line, text: written}))
		case broken:
			err = f.in.Errorf(syntax.line, "%w", syntax)
		case err == nil && (v.kind != list || len(v.items) > 0 || f.records > 0):
			err = f.walkDocument(&v)
		}
		if err != nil {
			return err
		}
	}
	return p.failed
}

// stray returns the text that is out of place at or after a top-level value.
func (p *parser) stray(v *value, written string) string {
	if v.kind == scalar {
		return written
	}
	return p.restOfLine(40)
}

// maxWeight is the size, in values, past which a container's levels are handed on before it ends.
const maxWeight = 1 << 17

// flush bounds memory. A document is held whole while it is small, so that a pack's fields apply to its levels
// wherever they stand. When a container grows heavier than any level, what has been read so far is walked and dropped.
func (f *file) flush(open []*value, container *value, weight int) (bool, error) {
	last := &container.items[len(container.items)-1]
	if container.partial && container.kind == object && !f.Options.Ignores(last.key) &&
		(f.setsRules(*last) || !f.holdsLevels(last) && namesMechanic(last, wordsOf(last.key))) {
		return false, &inputerr.Input{Line: last.line, Text: phrase.Quote(last.key) + " comes after too many levels to apply to them; move it above the levels"}
	}
	if weight < maxWeight {
		return false, nil
	}
	var sofar []value
	for _, v := range slices.Backward(open) {
		v.partial = true
		joined := *v
		joined.items = slices.Concat(v.items, sofar)
		sofar = []value{joined}
	}
	err := f.walkDocument(&sofar[0])
	for i, v := range open {
		isPack := i+1 < len(open) && f.keys().of(open[i+1].key).field == levelsField
		v.items = slices.DeleteFunc(v.items, func(item value) bool { return !f.setsRules(item) && (!isPack || f.holdsLevels(&item)) })
	}
	return true, err
}

// A place is how surely a value holds levels.
type place uint8

const (
	elsewhere place = iota // only an object with a board is one
	possible               // so is anything that looks like a board
	expected               // anything else is a bad level
)

// walk emits the levels in v, which take the fields of outer.
func (f *file) walk(v *value, outer record, where place) error {
	switch {
	case v.kind == object:
		return f.walkObject(v, outer, where)
	case where == expected && v.partial && len(v.items) > maxBlock && v.flat() && !f.several(v.items[:maxBlock], &outer):
		return &inputerr.Input{Line: v.line, Text: "this list of plain values is far past the limits of a level (144 cells, or 32 tubes); give each level a list of its own"}
	case where == expected && (v.kind == scalar || f.isBoard(v, &outer)):
		return f.emit(outer.with(boardField, v))
	}
	for i := range v.items {
		if err := f.walk(&v.items[i], outer.inner(), where); err != nil {
			return err
		}
	}
	return nil
}

// isBoard tells a list that is one level from a list of levels.
func (f *file) isBoard(v *value, r *record) bool {
	return !v.partial && every(v.items, func(item value) bool { return f.isPart(&item) }) && !f.several(v.items, r)
}

func (f *file) walkObject(v *value, outer record, where place) error {
	r := f.gather(v, outer)
	board, levels := r.fields[boardField], r.fields[levelsField]
	isPack := levels != nil && levels.kind != scalar && (board == nil || f.keys().of(levels.key).boardRank == 0)
	switch {
	case isPack:
	case board != nil && board.kind == object && f.gather(board, record{}).fields[boardField] != nil:
		f.leaveOutUnused(&r, v)
		return f.walkObject(board, r.with(boardField, board).withoutBoard(), expected)
	case board != nil && (board.kind != object || !f.keys().of(board.key).vagueBoard), r.puzzle() == "cards":
		return f.emit(r)
	}
	before := f.records
	if err := f.walkMembers(v, r, where, isPack); err != nil {
		return err
	}
	if f.records == before && where == expected && !isPack && !v.partial {
		r.fields[boardField] = nil
		return f.emit(r)
	}
	return nil
}

func (r record) withoutBoard() record {
	r.fields[boardField] = nil
	return r
}

// walkMembers looks for levels in an object that is not one: a pack, or levels by their names.
func (f *file) walkMembers(v *value, r record, where place, isPack bool) error {
	var members, others []*value
	var boardLike [object + 1]bool // by kind
	for i := range v.items {
		member := &v.items[i]
		if m := f.keys().of(member.key); (m.field == unknownField || m.field == levelsField || m.vagueBoard && member.kind == object && f.wraps(member)) &&
			(member.kind != scalar || looksLikeBoard.MatchString(member.text)) {
			members = append(members, member)
			boardLike[member.kind] = boardLike[member.kind] || where >= possible && !isPack && f.resemblesLevels(member, &r)
		} else {
			others = append(others, member)
		}
	}
	keyedByName := f.keys().of(v.key).field == levelsField
	isGoal := func(member *value) bool {
		return wordsOf(member.key)&goalWord != 0 && !strings.Contains(member.key, " ")
	}
	if len(members) == 2 && !isPack && !keyedByName && boardLike[members[0].kind] && countFunc(members, isGoal) == 1 { // "from" and "to"
		at := slices.IndexFunc(members, isGoal)
		others, members = append(others, members[at]), members[1-at:2-at]
	}
	for _, member := range slices.Concat(members, others) {
		walked := slices.Index(others, member) < 0 && boardLike[member.kind]
		if !f.holdsLevels(member) && (!walked || len(members) > 1 && namesMechanic(member, wordsOf(member.key))) {
			f.leaveOutUnused(&r, &value{items: []value{*member}})
		}
	}
	for _, member := range members {
		inner, place := r.inner().with(nameField, &value{text: member.key}), min(where, possible)
		switch {
		case f.keys().of(member.key).field == levelsField:
			inner, place = r.inner(), expected
			if len(member.items) == 0 {
				continue
			}
		case isPack:
			place = elsewhere
		case boardLike[member.kind] || keyedByName && member.kind == object:
			place = expected
		}
		if len(members) == 1 && !isPack { // a level whose board has a name of its own
			inner = r.withoutBoard().with(nameField, cmp.Or(r.fields[nameField], inner.fields[nameField]))
		} else if par := r.fields[parField]; par != nil {
			f.leaveOutName(par.key)
		}
		if err := f.walk(member, inner, place); err != nil {
			return err
		}
	}
	return nil
}

// holdsLevels reports whether a member has a name for levels or a board, at any depth, or is a list of tube objects.
func (f *file) holdsLevels(v *value) bool {
	m := f.keys().of(v.key)
	return m.field == levelsField && v.kind != scalar || f.holdsBoard(m, v, &record{}) || f.listsObjects(v) || f.wraps(v)
}

// wraps reports whether an object has a member that holds levels.
func (f *file) wraps(v *value) bool {
	return slices.ContainsFunc(v.items, func(item value) bool { return f.holdsLevels(&item) })
}

// listsObjects reports whether a value is a level whose parts are objects.
func (f *file) listsObjects(v *value) bool {
	return v.kind == list && len(v.items) > 1 && (len(v.items) > 2 || usualUnits(&v.items[0]) != nil) &&
		every(v.items, func(item value) bool { return item.kind == object && f.isPart(&item) })
}

// resemblesLevels reports whether a value under an unknown name is a level, or a list of them, by its look alone.
func (f *file) resemblesLevels(v *value, r *record) bool {
	if v.kind == list && len(v.items) > 0 && (v.items[0].kind == list || f.several(v.items[:1], r)) || f.listsObjects(v) {
		return true
	}
	return v.kind != object && !strings.ContainsAny(v.text, ".") && f.several([]value{*v}, r)
}
