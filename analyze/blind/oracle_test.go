package blind

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/puzzlemill/puzzlemill/puzzle/water"
)

// The oracle lists every world, and plays them all by the public rules.

// looks returns all that the player sees of a board.
func looks(rules *water.Rules, b water.Board) string {
	var text []byte
	for i, t := range b {
		for place, letter := range []byte(t.Units) {
			if t.Hidden>>place&1 != 0 {
				letter = '?'
			}
			text = append(text, letter)
		}
		if t.Shut() {
			text = append(text, t.Text()...)
		}
		if rules.Spec().Seal && b.Complete(i) {
			text = append(text, " sealed"...)
		}
		text = append(text, '/')
	}
	return string(text)
}

func listWorlds(rules *water.Rules, level water.Board) (worlds []water.Board) {
	type place struct{ tube, unit int }
	var places []place
	left := map[byte]int{}
	for i, t := range level {
		for unit, letter := range []byte(t.Units) {
			if t.Hidden>>unit&1 != 0 {
				places = append(places, place{i, unit})
				left[letter]++
			}
		}
	}
	letters := slices.Sorted(maps.Keys(left))
	var fill func(b water.Board, places []place)
	fill = func(b water.Board, places []place) {
		if len(places) == 0 {
			if b = slices.Clone(b); rules.Start(b) == nil && looks(rules, b) == looks(rules, level) {
				worlds = append(worlds, b)
			}
			return
		}
		at := places[0]
		for _, letter := range letters {
			if left[letter] == 0 {
				continue
			}
			units := []byte(b[at.tube].Units)
			units[at.unit] = letter
			b[at.tube].Units = string(units)
			left[letter]--
			fill(b, places[1:])
			left[letter]++
		}
	}
	fill(slices.Clone(level), places)
	return worlds
}

type oracle struct {
	rules *water.Rules
	known map[string]int
}

func (o *oracle) name(worlds []water.Board) string {
	var text []byte
	for _, world := range worlds {
		text = fmt.Append(o.rules.Append(text, world), " ")
	}
	return strings.TrimSpace(string(text))
}

// part returns how many worlds are finished, and the others in groups that look alike.
func (o *oracle) part(worlds []water.Board) (finished int, groups map[string][]water.Board) {
	groups = map[string][]water.Board{}
	for _, world := range worlds {
		if o.rules.Solved(world) {
			finished++
		} else {
			look := looks(o.rules, world)
			groups[look] = append(groups[look], world)
		}
	}
	return finished, groups
}

// wins returns the most worlds that one way of playing wins.
func (o *oracle) wins(worlds []water.Board) int {
	won, groups := o.part(worlds)
	for _, group := range groups {
		won += o.winsAlike(group)
	}
	return won
}

// winsAlike is wins for unfinished worlds that look alike. It tries every series of pours up to the first that tells
// them apart or finishes one.
func (o *oracle) winsAlike(worlds []water.Board) (best int) {
	name := o.name(worlds)
	if best, known := o.known[name]; known {
		return best
	}
	seen := map[string]bool{looks(o.rules, worlds[0]): true}
	for stack := [][]water.Board{worlds}; len(stack) > 0 && best < len(worlds); {
		now := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		for _, move := range o.rules.Moves(nil, now[0]) {
			var next []water.Board
			for _, world := range now {
				next = append(next, o.rules.Play(nil, world, move))
			}
			if finished, groups := o.part(next); finished > 0 || len(groups) > 1 {
				best = max(best, o.wins(next))
			} else if look := looks(o.rules, next[0]); !seen[look] {
				seen[look], stack = true, append(stack, next)
			}
		}
	}
	o.known[name] = best
	return best
}

// slowly returns the worlds that the best play wins, and how many there are.
func slowly(rules *water.Rules, level water.Board) (won, all int) {
	worlds := listWorlds(rules, level)
	return (&oracle{rules, map[string]int{}}).wins(worlds), len(worlds)
}
