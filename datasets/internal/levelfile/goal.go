package levelfile

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/puzzlemill/puzzlemill/puzzle/slide"
)

func isNamedGoal(text string) bool { return slide.Spec{Goal: []string{text}}.OpenGoal() }

// goals returns the record's goals in the notation. A flat one takes the shape of the level.
func (d *slideDialect) goals(r *record, level *grid) ([]string, error) {
	v, err := r.fields[goalField].expanded()
	if err != nil {
		return nil, err
	}
	if v.kind == list && (level == nil || len(v.items) > 0 && every(v.texts(), isNamedGoal)) {
		return v.texts(), nil
	} else if level == nil || isNamedGoal(v.text) {
		return []string{v.text}, nil
	}
	boards := []value{*v}
	if v.kind == list && (!every(v.items, func(item value) bool { return d.isPart(&item) }) || d.several(v.items, &record{})) {
		boards = v.items
	}
	goals := make([]string, len(boards))
	for i := range boards {
		g, err := gridOf(&boards[i])
		if err == nil {
			err = g.fold(len(level.rows), len(level.rows[0]))
		}
		if err == nil {
			goals[i], err = g.notation()
		}
		if err != nil {
			return nil, fmt.Errorf("in the goal, %w", err)
		}
	}
	return goals, nil
}

// hasRowForGoal reports whether a record's rules, which are recipe keys, give a goal of one row in the notation, and
// its board is written likewise.
func hasRowForGoal(r *record) bool {
	goal := r.fields[goalField]
	if r.fields[rulesField] == nil || goal == nil {
		return false
	}
	if goal.kind == list && len(goal.items) > 0 {
		goal = &goal.items[0]
	}
	return isRow(goal) && isRow(r.fields[boardField])
}

// isRow reports whether a value is a board of one row in the notation.
func isRow(v *value) bool {
	return v.kind == scalar && strings.Contains(v.text, " ") && strings.Trim(v.text, "0123456789#+ ") == ""
}

// foldedGoals writes goals in the notation. One that is a single row takes the rows of a level with as many cells.
func foldedGoals(goals []string, level *grid) []string {
	goals = slices.Clone(goals)
	for i, goal := range goals {
		if g, err := gridOf(&value{text: goal}); err == nil && g.fold(len(level.rows), len(level.rows[0])) == nil {
			if text, err := g.notation(); err == nil {
				goals[i] = text
			}
		}
	}
	return goals
}

// otherGoal matches the words for a goal other than the default.
var otherGoal = regexp.MustCompile(`(?i)spiral|snail|(blank|empty|zero).?first`)

// blankGoal matches the name of a field that says where the blank ends.
var blankGoal = regexp.MustCompile(`(?i)^(goal|target|final|solved)_?(blank|empty)|^(blank|empty)_?(goal|target|home)`)

// otherMoves matches the name of a field that changes which cells are neighbours.
var otherMoves = regexp.MustCompile(`(?i)^(is|allow|can)?_?(wrap(s|ped|ping|_?around|_?edges)|torus|toroidal|diagonals?(_?moves)?)$`)

// checkUnused refuses other neighbours, a goal in words or a place for the blank if the default is assumed, and a second
// board of the level's size that is neither the level nor a goal in force.
func (d *slideDialect) checkUnused(v *value, level reading) error {
	if otherMoves.MatchString(v.key) && hasContent(v) {
		return refuseMechanic(v)
	}
	if len(level.assumed) > 0 && blankGoal.MatchString(v.key) {
		return refuseField(v, "which may put the blank elsewhere in the goal", "pass the goal as --goal")
	}
	if len(level.assumed) > 0 && len(v.text) < 40 && otherGoal.MatchString(v.text) && wordsOf(v.key)&goalWord != 0 {
		return refuseField(v, "which may name another goal", "pass --goal spiral or --goal blank-first")
	}
	if len(v.items) > maxCells || v.kind == scalar && (len(v.text) < 4 || len(v.text) > 8*maxCells || !strings.Contains(v.text, "1")) {
		return nil
	}
	if v.kind == object { // {"tiles": [...]}
		for i := range v.items {
			if d.checkUnused(&v.items[i], level) != nil {
				return refuseSecondBoard(v)
			}
		}
		return nil
	}
	second := cellsOf(v)
	if rows, _, _ := strings.Cut(level.board, "+"); len(second) != strings.Count(rows, " ")+strings.Count(rows, "/")+1 {
		return nil
	}
	own := cellsOf(&value{text: level.board})
	if slices.Equal(second, own) ||
		!isWhole(second) && !slices.Equal(slices.Sorted(slices.Values(second)), slices.Sorted(slices.Values(own))) {
		return nil
	}
	if !slices.Contains(second, "0") { // the highest tile stands for the blank
		second[max(0, slices.Index(second, strconv.Itoa(len(second))))] = "0"
	}
	if slices.ContainsFunc(d.last.rules.Spec().Goal, func(goal string) bool { return slices.Equal(second, cellsOf(&value{text: goal})) }) {
		return nil
	}
	return refuseSecondBoard(v)
}

func refuseSecondBoard(v *value) error {
	return refuseField(v, "a second board that is not the goal in force", "if it is the goal, pass "+renaming("goal", "", v.key))
}

// cellsOf returns a board's cells row by row, with 0 for a blank, or nil if the value is no board.
func cellsOf(v *value) []string {
	g, err := gridOf(v)
	if err != nil {
		return nil
	}
	cells := slices.Concat(g.rows...)
	for i, cell := range cells {
		if tile, ok := integer(cell); isBlank(cell) || ok {
			cells[i] = strconv.Itoa(max(0, tile))
		}
	}
	return cells
}
