package levelfile

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
	"github.com/puzzlemill/puzzlemill/puzzle/water"
)

// stripped returns the tubes without their padding, and the length to which they were padded, or 0. A lone mark is an
// empty tube, and shows no length.
func (r rawTubes) stripped(pads func(string) bool) (tubes []tube, padded int, err error) {
	tubes = slices.Clone(r.tubes)
	for i, t := range r.tubes {
		if !slices.ContainsFunc(t.units, pads) {
			continue
		}
		tubes[i].units = slices.DeleteFunc(slices.Clone(t.units), pads)
		if len(t.units) == 1 || t.capacity == len(t.units) || t.capacity != 0 && t.field && t.capacity < len(t.units) {
			continue
		}
		if padded = cmp.Or(padded, len(t.units)); cmp.Or(t.capacity, padded) != len(t.units) {
			err = fmt.Errorf("tube %d is padded to %d units, not %d; pad all alike, and write a smaller tube with its capacity, as in -:2",
				i+1, len(t.units), cmp.Or(t.capacity, padded))
		}
	}
	return tubes, padded, err
}

// even reports whether all tubes are written with as many units.
func (r rawTubes) even() bool {
	return every(r.tubes, func(t tube) bool { return len(t.units) == len(r.tubes[0].units) })
}

// hasTubeOf reports whether a tube holds nothing but one unit.
func (r rawTubes) hasTubeOf(unit string) bool {
	return slices.ContainsFunc(r.tubes, func(t tube) bool {
		return len(t.units) > 0 && every(t.units, func(u string) bool { return u == unit })
	})
}

// onlyOnOneEnd reports whether a unit lies where padding would: on top of every tube that has it, or under.
func (r rawTubes) onlyOnOneEnd(unit string) bool {
	is := func(u string) bool { return u == unit }
	return every(r.tubes, func(t tube) bool { return every(t.units[:countFunc(t.units, is)], is) }) ||
		every(r.tubes, func(t tube) bool { return every(t.units[len(t.units)-countFunc(t.units, is):], is) })
}

// ambiguousPadding returns a unit that some use for a colour and others for an empty place, if it is used as padding would be:
// at one end, up to the full length, with no other mark. Otherwise it returns "".
func (r rawTubes) ambiguousPadding() string {
	marks := []string{"0", "*", "x", "X"}
	if r.notation { // its letters are all colours
		marks = marks[:2]
	}
	length := len(slices.MaxFunc(r.tubes, func(a, b tube) int { return len(a.units) - len(b.units) }).units)
	for _, mark := range marks {
		if slices.ContainsFunc(r.tubes, func(t tube) bool { return slices.Contains(t.units, mark) }) && r.onlyOnOneEnd(mark) &&
			every(r.tubes, func(t tube) bool {
				return !slices.ContainsFunc(t.units, isPadding) && (len(t.units) == length || len(t.units) == 0 || t.capacity != 0 || slices.Equal(t.units, []string{mark}))
			}) {
			return mark
		}
	}
	return ""
}

// withEmpties adds the empty tubes that a record counts but does not list.
func withEmpties(r *record, tubes []tube) ([]tube, error) {
	listed := countFunc(tubes, func(t tube) bool { return len(t.units) == 0 })
	for _, f := range []field{emptiesField, tubeCountField} {
		if r.fields[f] == nil {
			continue
		}
		want, err := r.number(f)
		if err != nil {
			return nil, err
		}
		have := len(tubes)
		if f == emptiesField {
			have = listed
		}
		switch {
		case want > water.MaxTubes:
			return nil, fmt.Errorf("%s is %d, past the limit of %d tubes", r.fields[f].key, want, water.MaxTubes)
		case want > have && listed == 0:
			tubes, listed = append(tubes, make([]tube, want-have)...), want-have
		case want != have:
			return nil, fmt.Errorf("%s is %d but the level lists %d; make them agree", r.fields[f].key, want, have)
		}
	}
	return tubes, nil
}

// heightOf returns the capacity that a level's colours call for, if they agree on one that its tubes lack, else 0.
func heightOf(board water.Board) int {
	counts, tallest := map[rune]int{}, 0
	for _, t := range board {
		tallest = max(tallest, len(t.Units))
		for _, unit := range t.Units {
			counts[unit]++
		}
	}
	height, alike := common(counts)
	if !alike || len(counts) < 2 || height < max(2, tallest) || height > water.MaxCapacity || slices.ContainsFunc(board, func(t water.Tube) bool { return t.Capacity == height }) {
		return 0
	}
	return height
}

func hasRoom(board water.Board) bool {
	return slices.ContainsFunc(board, func(t water.Tube) bool { return len(t.Units) < t.Capacity })
}

// checkRoom refuses a level with nowhere to pour if the way that it is written may have hidden its empty places.
func checkRoom(board water.Board, written rawTubes, block bool) error {
	if hasRoom(board) {
		return nil
	}
	for _, t := range written.tubes {
		if written.hasTubeOf(t.units[0]) && written.onlyOnOneEnd(t.units[0]) {
			return fmt.Errorf("every tube is full, unless %s marks an empty place; write - or null for that", phrase.Quote(t.units[0]))
		}
	}
	if block {
		return errors.New("every tube is full; write - for an empty tube, since a blank line ends the level, or pass --empty N")
	}
	return nil
}

// checkForeignLines refuses a block with a line that is no tube of the level: it shares no colour with any other, and
// is not a finished tube.
func (r rawTubes) checkForeignLines(lines []value) error {
	holders := map[string]int{}
	for _, t := range r.tubes {
		for _, unit := range slices.Compact(slices.Sorted(slices.Values(t.units))) {
			holders[strings.ToUpper(unit)]++
		}
	}
	foreign := func(t tube) bool {
		finished := len(t.units) > 1 && every(t.units, func(unit string) bool { return unit == t.units[0] })
		return len(t.units) > 0 && !finished && t.capacity == 0 && every(t.units, func(unit string) bool {
			return holders[strings.ToUpper(unit)] == 1 && !isBlank(unit) && !isPadding(unit)
		})
	}
	at := slices.IndexFunc(r.tubes, foreign)
	if at < 0 || !slices.ContainsFunc(r.tubes, func(t tube) bool { return !foreign(t) && !every(t.units, isPadding) }) {
		return nil
	}
	remedy := "start a comment with #"
	if heading := slices.IndexFunc(r.tubes, func(t tube) bool { return !foreign(t) }); heading > 0 {
		remedy = fmt.Sprintf("pass --skip-lines %d if it is a heading", lines[heading-1].line)
	}
	return fmt.Errorf("%s on line %d shares no colour with the rest, so it is no tube; %s", phrase.Quote(lines[at].text), lines[at].line, remedy)
}
