package slide

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
)

// maxGoals keeps the search for symmetries, which compares every goal with every other, quick.
const maxGoals = 256

// rulesOfSize returns rules whose goal is the tiles from 1 in order, then the blanks, or a named arrangement of those.
func rulesOfSize(spec Spec) (*Rules, error) {
	s, err := parseSize(spec.Size)
	if err != nil {
		return nil, err
	}
	blanks := cmp.Or(spec.Blanks, 1)
	if s.area() == 1 {
		return nil, inputerr.Keyf("size", "size %s has no room for a tile and a blank; use at least 1x2", s.size())
	}
	if blanks < 1 || blanks >= s.area() {
		return nil, inputerr.Keyf("blanks", "blanks must be from 1 to %d on a %s board, not %d", s.area()-1, s.size(), blanks)
	}
	goal := make(Board, s.area())
	for cell := range s.area() - blanks {
		goal[cell] = cell + 1
	}
	return buildNamed(goal, s, spec)
}

// rulesOfLevel returns rules whose goal is a level's tiles in order, or as a named goal has them, around its walls.
func rulesOfLevel(level Board, s shape, spec Spec) (*Rules, error) {
	goal, tiles := make(Board, s.area()), tilesOf(level)
	for cell := range goal {
		switch {
		case level[cell] == Wall:
			goal[cell] = Wall
		case len(tiles) > 0:
			goal[cell], tiles = tiles[0], tiles[1:]
		}
	}
	if len(tiles) > 0 {
		return nil, inputerr.Inputf("the level has %s more than its board can hold, and pockets are empty in the goal; take some away",
			phrase.Count(len(tiles), "tile"))
	}
	if err := checkGoal(goal, s, spec, "the level"); err != nil {
		return nil, inputerr.Inputf("%v", err) // this level is at fault, and the next may fit the same rules
	}
	return buildNamed(goal, s, spec)
}

// rulesOfGoals returns rules with the goals that spec lists.
func rulesOfGoals(spec Spec) (*Rules, error) {
	if len(spec.Goal) > maxGoals {
		return nil, inputerr.Keyf("goal", "goal lists %d boards, past the limit of %d", len(spec.Goal), maxGoals)
	}
	goals, shapes := make([]Board, len(spec.Goal)), make([]shape, len(spec.Goal))
	written := 0 // the most pockets that a goal shows
	for i, text := range spec.Goal {
		goal, s, err := scan(text)
		if goalName(text) != "" {
			return nil, inputerr.Keyf("goal", "goal lists both %s and a board; write every goal out, or name them all", text)
		}
		if err != nil {
			return nil, inputerr.Keyf("goal", "in the goal %.60q, %v", text, err)
		}
		if len(tilesOf(goal[s.area():])) > 0 {
			return nil, inputerr.Keyf("goal", "the goal %.60q has a tile in a pocket; pockets are empty in the goal", text)
		}
		goals[i], shapes[i], written = goal, s, max(written, s.pockets)
	}
	if spec.Pockets = cmp.Or(spec.Pockets, written); spec.Pockets > 0 && written > spec.Pockets {
		return nil, inputerr.Keyf("goal", "the goal has %s but the rules have %d; set pockets to match", phrase.Count(written, "pocket"), spec.Pockets)
	}
	first := goals[0][:shapes[0].area()]
	if err := checkGoal(first, shapes[0], spec, "the goal"); err != nil {
		return nil, err
	}
	r, err := build(first, shapes[0], spec)
	if err != nil {
		return nil, err
	}
	for i := 1; i < len(goals); i++ {
		goal, err := r.fit(goals[i], shapes[i], "goal "+strconv.Itoa(i+1), "goal 1")
		if err != nil {
			return nil, inputerr.Keyf("goal", "%v", err)
		}
		if !r.Solved(goal) {
			r.goals = append(r.goals, goal)
		}
	}
	return r, nil
}

// checkGoal checks that a goal, without its pockets, can be played and agrees with any size and blanks in spec.
func checkGoal(goal Board, s shape, spec Spec, name string) error {
	if spec.Size != "" {
		want, err := parseSize(spec.Size)
		if err != nil {
			return err
		}
		if want.size() != s.size() {
			return inputerr.Keyf("size", "size is %s but %s is %s; leave size out, or write the rows with / between them", want.size(), name, s.size())
		}
	}
	switch blanks := count(goal, Blank); {
	case spec.Blanks != 0 && spec.Blanks != blanks:
		return inputerr.Keyf("blanks", "blanks is %d but %s has %d; leave blanks out, or make them agree", spec.Blanks, name, blanks)
	case slices.Max(goal) <= Blank:
		return inputerr.Keyf("goal", "%s has no tiles; number them from 1", name)
	case blanks == 0 && spec.Pockets == 0:
		return inputerr.Keyf("goal", "%s has no blank, so nothing can move; write 0 for a blank, or add a pocket", name)
	}
	return nil
}

func parseSize(text string) (shape, error) {
	first, second, _ := strings.Cut(strings.NewReplacer("X", "x", "×", "x").Replace(text), "x")
	rows, rowsErr := strconv.Atoi(strings.TrimSpace(first))
	columns, columnsErr := strconv.Atoi(strings.TrimSpace(second))
	if rowsErr != nil || columnsErr != nil || rows < 1 || columns < 1 {
		return shape{}, inputerr.Keyf("size", `size must be rows x columns, such as "4x4", of at most %d cells, not %.40q`, maxCells, text)
	}
	if rows > maxCells/columns {
		return shape{}, inputerr.Keyf("size", "size %dx%d is past the limit of %d cells", rows, columns, maxCells)
	}
	return shape{rows: rows, columns: columns}, nil
}

// The names of the goals that fit any size.
const (
	spiralGoal     = "spiral"
	blankFirstGoal = "blank-first"
	blankLastGoal  = "blank-last" // the default
)

// goalName returns the name that a goal's text is, or "".
func goalName(text string) string {
	name := strings.ToLower(strings.Join(strings.Fields(strings.ReplaceAll(text, "_", " ")), "-"))
	if name == spiralGoal || name == blankFirstGoal || name == blankLastGoal {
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
