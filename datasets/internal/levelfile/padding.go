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

// colors counts the units of each colour, and of each mark that may be one.
func (r rawTubes) colors() (counts map[string]int, units int) {
	counts = map[string]int{}
	for _, t := range r.tubes {
		for _, unit := range t.units {
			if !isPadding(unit) {
				counts[strings.ToUpper(unit)]++
				units++
			}
		}
	}
	return counts, units
}

// fewRepeats reports whether there are fewer than two units for each colour, which no real level has.
func (r rawTubes) fewRepeats() bool {
	counts, units := r.colors()
	return 2*len(counts) > units
}

func (r rawTubes) holds(unit string) bool {
	return slices.ContainsFunc(r.tubes, func(t tube) bool { return slices.Contains(t.units, unit) })
}

// tallest returns the most units that a tube is written with.
func (r rawTubes) tallest() int {
	return len(slices.MaxFunc(r.tubes, func(a, b tube) int { return len(a.units) - len(b.units) }).units)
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
	length := r.tallest()
	for _, mark := range marks {
		if r.holds(mark) && r.onlyOnOneEnd(mark) &&
			every(r.tubes, func(t tube) bool {
				return !slices.ContainsFunc(t.units, isPadding) && (len(t.units) == length || len(t.units) == 0 || t.capacity != 0 || slices.Equal(t.units, []string{mark}))
			}) {
			return mark
		}
	}
	return ""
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

var errForeignLine = errors.New("shares no colour with the rest, so it is no tube")

// checkForeignLines refuses a block with a line that is no tube of the level: it shares no colour with any other, and
// is not a finished tube.
func (r rawTubes) checkForeignLines(lines []value, first bool) error {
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
	if counts, units := r.colors(); at < 0 || 2*(len(counts)-countFunc(r.tubes, foreign)) > units {
		return nil
	}
	remedy := "start a comment with #"
	if heading := slices.IndexFunc(r.tubes, func(t tube) bool { return !foreign(t) }); heading > 0 && first {
		remedy = fmt.Sprintf("pass --skip-lines %d if it is a heading", lines[heading-1].line)
		if count, _ := integer(lines[0].text); heading == 1 && count >= len(lines) && count <= water.MaxTubes {
			remedy = fmt.Sprintf("pass --skip-lines %d --empty %d if it counts all the tubes and every level lacks as many, or only the first flag if it is a heading", lines[0].line, count-len(lines)+1)
		}
	}
	return fmt.Errorf("%s on line %d %w; %s", phrase.Quote(lines[at].text), lines[at].line, errForeignLine, remedy)
}
