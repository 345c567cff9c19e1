package water

import (
	"fmt"
	"slices"
	"strings"

	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
)

// Check returns an error unless b is a level under these rules: within the limits, no tube overfull, with marks that
// make sense, nothing left that [Rules.Start] drops and, under FinishFull, with colour counts that some of its tubes can
// hold exactly. It does not say whether b can be solved.
func (r *Rules) Check(b Board) error {
	if !slices.ContainsFunc(b, func(t Tube) bool { return t.hasHiddenOrMarks() }) {
		return r.check(b)
	}
	started := slices.Clone(b)
	if err := r.Start(started); err != nil {
		return err
	}
	for i := range b {
		if b[i] != started[i] {
			return inputerr.Inputf("tube %d hides a unit that the rules show, or has a lock that is open; pass the board to Start first", i+1)
		}
	}
	return nil
}

// Start makes a level of a board that was built tube by tube, as [Rules.Parse] does. It shows the units that the rules
// show at once and drops the locks that are open already, in place. If it returns nil, b passes [Rules.Check].
func (r *Rules) Start(b Board) error {
	if err := r.check(b); err != nil {
		return err
	}
	for i := range b {
		r.show(&b[i])
	}
	b.unlock()
	return nil
}

func (r *Rules) check(b Board) error {
	if err := checkTubeCount(len(b)); err != nil {
		return err
	}
	var counts [MaxColors]int
	var stock tubeStock
	var colors uint32
	for i := range b {
		t := &b[i]
		if err := checkTube(t, tubeName(i+1)); err != nil {
			return err
		}
		stock[t.Capacity]++
		for _, letter := range []byte(t.Units) {
			counts[letter-'A']++
			colors |= colorBit(letter)
		}
	}
	for i := range b {
		if err := checkMarkColors(b[i].Marks, tubeName(i+1), colors); err != nil {
			return err
		}
	}
	if r.spec.Finish == FinishFull && !stock.holds(counts) {
		return inputerr.Inputf("the colours cannot all end in full tubes: there are %s, and %s; "+
			"correct the level or its capacity, or set finish to uniform", listCounts(counts), stock.list())
	}
	return nil
}

func checkTubeCount(tubes int) error {
	if tubes < 1 || tubes > MaxTubes {
		return inputerr.Inputf("the level has %d tubes; it must have from 1 to the limit of %d", tubes, MaxTubes)
	}
	return nil
}

// A tubeName is how a message calls a tube: by its number from 1, or as "the tube" if that is 0.
type tubeName int

func (n tubeName) String() string {
	if n == 0 {
		return "the tube"
	}
	return fmt.Sprintf("tube %d", int(n))
}

func checkTube(t *Tube, name tubeName) error {
	for _, unit := range t.Units {
		if unit < 'A' || unit > 'Z' {
			return inputerr.Inputf("%s holds %q, which is not a colour; write a letter from A to Z for each unit "+
				"(the limit is %d colours), - alone for an empty tube, and / between tubes", name, string(unit), MaxColors)
		}
	}
	switch {
	case t.Capacity < 1 || t.Capacity > MaxCapacity:
		return inputerr.Inputf("%s has capacity %d; it must be from 1 to the limit of %d", name, t.Capacity, MaxCapacity)
	case len(t.Units) > MaxCapacity:
		return inputerr.Inputf("%s holds %d units, past the limit of %d; write / between tubes", name, len(t.Units), MaxCapacity)
	case len(t.Units) > t.Capacity:
		return inputerr.Inputf("%s holds %d units but its capacity is %d; set capacity, or write the tube as %s:%[2]d",
			name, len(t.Units), t.Capacity, t.Units)
	case t.Hidden>>len(t.Units) != 0:
		return inputerr.Inputf("%s hides a unit that it does not hold", name)
	case t.LockCount < 0:
		return badLockCount(name, t.LockCount)
	case t.LockColors>>MaxColors != 0 || t.Only != 0 && !isLetter(t.Only):
		return inputerr.Inputf("%s has a mark for something that is not a colour from A to Z", name)
	case t.Spare && t.Units != "":
		return inputerr.Inputf("%s is spare but holds %s; a spare tube is empty, so write it as -:spare, or use a lock", name, t.Units)
	}
	return nil
}

func isLetter(c byte) bool { return 'A' <= c && c <= 'Z' }

func badLockCount(name tubeName, count int) error {
	return inputerr.Inputf("%s has lock=%d; a lock waits for 1 or more complete tubes, so raise the count or leave the lock out", name, count)
}

// checkMarkColors refuses a mark that names a colour outside a set.
func checkMarkColors(m Marks, name tubeName, colors uint32) error {
	const message = "%s has %s=%c, but the level has no unit of %[3]c; name one of its colours"
	for letter := range letters(m.LockColors &^ colors) {
		return inputerr.Inputf(message, name, "lock", letter)
	}
	if m.Only != 0 && colors&colorBit(m.Only) == 0 {
		return inputerr.Inputf(message, name, "only", m.Only)
	}
	return nil
}

// listCounts groups the colours by their counts, so that a slip stands out: "3 of A, 4 each of B C, 5 of D".
func listCounts(counts [MaxColors]int) string {
	var groups []string
	for _, count := range slices.Compact(slices.Sorted(slices.Values(counts[:]))) {
		if count == 0 {
			continue
		}
		var letters []string
		for color := range counts {
			if counts[color] == count {
				letters = append(letters, string(rune('A'+color)))
			}
		}
		each := ""
		if len(letters) > 1 {
			each = " each"
		}
		groups = append(groups, fmt.Sprintf("%d%s of %s", count, each, strings.Join(letters, " ")))
	}
	return strings.Join(groups, ", ")
}
