package levelfile

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
	"github.com/puzzlemill/puzzlemill/puzzle/water"
)

var (
	errNoRoom   = errors.New("every tube is full")
	errAllEmpty = errors.New("every tube is empty; leave no blank line inside a level")
)

// withEmpties adds to a level's tubes, which have lost their padding, the empty ones that it does not spell out. Its
// own count comes first, then --empty, and then the blanks that end its line.
func (d *waterDialect) withEmpties(r *record, written rawTubes, tubes []tube, padded bool) ([]tube, error) {
	listed := countFunc(tubes, func(t tube) bool { return len(t.units) == 0 })
	blanks := written.endBlanks
	if written.spellsEmpty(tubes) || r.sheet && padded {
		blanks = 0 // they only end the line, or are there for larger levels
	}
	if r.fields[emptiesField] != nil || r.fields[tubeCountField] != nil {
		return d.withCounted(r, tubes, listed)
	}
	switch {
	case r.sheet && d.saysEmpty():
		blanks = 0
	case r.sheet && blanks > 0:
		return nil, fmt.Errorf("the row has %s and then %s, which may be empty tubes or only room for larger levels; "+
			"pass --empty N if each level has N empty tubes, write - for each, or add a numTubes column", phrase.Count(len(tubes), "tube"), phrase.Count(blanks, "blank cell"))
	case blanks == 1 && !written.notation && written.even() && written.mayBeEmpty(tubes[len(tubes)-1]):
		blanks = 0 // as in "...;e,e,e,e;", which checkRoom asks about
	}
	return append(tubes, make([]tube, min(blanks+d.Empty, water.MaxTubes))...), nil
}

// saysEmpty reports whether --empty was given, perhaps as 0.
func (d *waterDialect) saysEmpty() bool { return d.Empty > 0 || d.NoEmpty }

// spellsEmpty reports whether a level has a mark for an empty tube, given its tubes without their padding.
func (r rawTubes) spellsEmpty(stripped []tube) bool {
	for i, t := range stripped {
		if len(t.units) == 0 && !r.tubes[i].blank && t.capacity == 0 && t.marks == nil {
			return true
		}
	}
	return false
}

// withCounted adds the tubes that a record counts but does not list.
func (d *waterDialect) withCounted(r *record, tubes []tube, listed int) ([]tube, error) {
	empties, emptiesErr := r.number(emptiesField)
	all, allErr := r.number(tubeCountField)
	if err := cmp.Or(emptiesErr, allErr); err != nil {
		return nil, err
	}
	if max(empties, all) > water.MaxTubes {
		return nil, fmt.Errorf("the level counts %d tubes, past the limit of %d", max(empties, all), water.MaxTubes)
	}
	room := 0
	for _, t := range tubes {
		room += cmp.Or(t.capacity, d.last.rules.Spec().Capacity) - len(t.units)
	}
	missing := max(0, all-len(tubes))
	switch v := r.fields[tubeCountField]; {
	case v != nil && (all < len(tubes) || missing > 0 && listed > 0):
		return nil, refuseField(v, "but the level lists "+phrase.Count(len(tubes), "tube"), "correct one of them")
	case v != nil || listed > 0:
	case empties > 0 && room == empties*d.last.rules.Spec().Capacity && d.Empty == 0: // as when a game shuffles by pouring
		return nil, refuseField(r.fields[emptiesField], "and the listed tubes have just that much room already", fmt.Sprintf("pass --empty %d if there are more", empties))
	default:
		missing = empties
	}
	if v := r.fields[emptiesField]; v != nil && empties != listed+missing {
		return nil, refuseField(v, "but the level has "+phrase.Count(listed+missing, "empty tube"), "correct one of them")
	}
	return append(tubes, make([]tube, missing)...), nil
}

// mayBeEmpty reports whether a tube holds one unit only, which lies elsewhere as padding would.
func (r rawTubes) mayBeEmpty(t tube) bool {
	return len(t.units) > 0 && every(t.units, func(unit string) bool { return unit == t.units[0] }) && r.onlyOnOneEnd(t.units[0])
}

// checkRoom refuses a level with nowhere to pour, unless it is known that the file would have listed its empty tubes.
func (d *waterDialect) checkRoom(r *record, board water.Board, written rawTubes) error {
	if slices.ContainsFunc(board, func(t water.Tube) bool { return len(t.Units) < t.Capacity }) {
		return nil
	}
	switch at := slices.IndexFunc(written.tubes, written.mayBeEmpty); {
	case d.NoEmpty || r.fields[emptiesField] != nil:
		return nil
	case at >= 0:
		return fmt.Errorf("%w; pass --padding %s if that marks an empty place, or else --empty N to add N empty tubes to every level", errNoRoom, shellWord(written.tubes[at].units[0]))
	case r.block:
		return fmt.Errorf("%w; write - for an empty tube, since a blank line ends the level, or pass --empty N to add N to every level", errNoRoom)
	case r.source != nil && slices.ContainsFunc(r.source.items, mayCountTubes):
		return fmt.Errorf(`%w; if a field counts the empty ones, name it "emptyTubes", or else %s`, errNoRoom, addEmpties)
	case d.listsEmpties:
		return nil
	}
	return fmt.Errorf("%w; %s", errNoRoom, addEmpties)
}

const addEmpties = "pass --empty N to add N empty tubes to every level, or --empty 0 if the file lists them all"

// mayCountTubes reports whether a field is not known, and holds a number that could be a count of tubes.
func mayCountTubes(v value) bool {
	count, _ := integer(v.text)
	return 0 < count && count <= water.MaxTubes && waterKeys.of(v.key).field == unknownField
}
