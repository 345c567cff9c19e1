package slide

import (
	"slices"
	"strings"
)

// The names of the goals that fit any size.
const (
	spiralGoal     = "spiral"
	blankFirstGoal = "blank-first"
	blankLastGoal  = "blank-last" // the default
)

// goalName returns the name that a goal's text is, or "".
func goalName(text string) string {
	if name := strings.ToLower(strings.Join(strings.Fields(strings.ReplaceAll(text, "_", " ")), "-")); name == spiralGoal || name == blankFirstGoal || name == blankLastGoal {
		return name
	}
	return ""
}

// OpenGoal reports whether the goal is left to a Size or a level: no goal is given, or only the names "spiral",
// "blank-first" and "blank-last". A spiral runs clockwise from the top left, and ends on the blank.
func (s Spec) OpenGoal() bool {
	return !slices.ContainsFunc(s.Goal, func(text string) bool { return goalName(text) == "" })
}

// buildNamed returns the rules of a goal that has its tiles in order, rearranged as the goals that spec names.
func buildNamed(inOrder Board, s shape, spec Spec) (*Rules, error) {
	plain, err := build(slices.Clone(inOrder), s, spec)
	if err != nil || len(spec.Goal) == 0 {
		return plain, err
	}
	spec.Goal = slices.Clone(spec.Goal)
	for i, name := range spec.Goal {
		goal, cells := slices.Clone(plain.goals[0]), spiral(s)
		pieces := append(tilesOf(inOrder), make([]int, count(inOrder, Blank))...)
		if goalName(name) != spiralGoal {
			slices.Sort(cells)
		}
		if goalName(name) == blankFirstGoal {
			slices.Sort(pieces)
		}
		for _, cell := range cells {
			if goal[cell] != Wall {
				goal[cell], pieces = pieces[0], pieces[1:]
			}
		}
		spec.Goal[i] = plain.Format(goal)
	}
	return rulesOfGoals(spec)
}

// spiral goes right, down, left and up in turn, each time one cell less far than the last time along that axis.
func spiral(s shape) (cells []int) {
	steps, lengths, cell := [4]int{1, s.columns, -1, -s.columns}, [2]int{s.columns, s.rows - 1}, -1
	for turn := 0; len(cells) < s.area(); turn++ {
		for range lengths[turn%2] {
			cell += steps[turn%4]
			cells = append(cells, cell)
		}
		lengths[turn%2]--
	}
	return cells
}
