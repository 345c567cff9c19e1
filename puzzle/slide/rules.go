package slide

import (
	"cmp"
	"slices"
	"sync"

	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
)

// The ways to move.
const (
	step  = "step"
	push  = "push"
	glide = "glide"
)

const (
	maxCost = 1_000_000
	maxLock = 10_000
)

// A Spec states a sliding puzzle's rules in the words of a recipe. The zero value of a field is its default.
// Cells count from 1 here, as they do in the notation.
type Spec struct {
	Size    string   `json:"size,omitempty"`    // rows x columns, such as "4x4"
	Blanks  int      `json:"blanks,omitempty"`  // with Size, the blanks that end the goal; 1 by default
	Goal    []string `json:"goal,omitempty"`    // boards of which any one wins, or names: see OpenGoal
	Wrap    bool     `json:"wrap,omitempty"`    // opposite edges are neighbours
	Edges   [][2]int `json:"edges,omitempty"`   // the only neighbours, in place of the grid's
	Pockets int      `json:"pockets,omitempty"` // cells off the board, each next to the whole rim
	Move    string   `json:"move,omitempty"`    // "step", "push" or "glide"
	Costs   []int    `json:"costs,omitempty"`   // a move's cost by distance; the last serves for longer ones
	Locks   [][2]int `json:"locks,omitempty"`   // a cell, and the opening moves that may not touch or cross it
}

// Rules are a checked Spec. They never change, and are safe for concurrent use.
type Rules struct {
	shape
	goals      []Board
	tiles      []int   // the distinct tiles, ascending
	ranks      []uint8 // by tile: its place in tiles, from 1, or 0
	separators []byte  // by cell

	neighbors [][]int
	wrap      bool // only if it adds a neighbour
	custom    bool // whether edges gave the neighbours, and they are not the grid's
	move      string
	costs     []int // by distance, less 1; never empty
	locks     []int // by cell: the opening moves that may not touch it
	opening   int   // the longest lock

	identity func() *identity
}

// NewRules checks a Spec, which must have a Size or a Goal.
func NewRules(spec Spec) (*Rules, error) {
	switch {
	case !spec.OpenGoal():
		return rulesOfGoals(spec)
	case spec.Size != "":
		return rulesOfSize(spec)
	case len(spec.Goal) > 0:
		return nil, inputerr.Keyf("size", `the goal %s fits any size, so give one, such as "4x4"`, spec.Goal[0])
	}
	return nil, inputerr.Keyf("size", `a sliding puzzle needs a size, such as "4x4", or a goal`)
}

// build returns the rules that spec gives to one goal, which comes without its pockets.
func build(goal Board, s shape, spec Spec) (*Rules, error) {
	if err := checkCombination(spec, s); err != nil {
		return nil, err
	}
	s.pockets = spec.Pockets
	r := &Rules{
		shape:      s,
		goals:      []Board{append(goal, make(Board, s.pockets)...)},
		tiles:      slices.Compact(tilesOf(goal)),
		ranks:      make([]uint8, slices.Max(goal)+1),
		separators: separatorsOf(s),
	}
	for i, tile := range r.tiles {
		r.ranks[tile] = uint8(i + 1)
	}
	r.identity = sync.OnceValue(r.findIdentity)
	for _, set := range []func(Spec) error{r.setNeighbors, r.setMoves, r.setLocks} {
		if err := set(spec); err != nil {
			return nil, err
		}
	}
	return r, nil
}

func checkCombination(spec Spec, s shape) error {
	move := cmp.Or(spec.Move, step)
	switch {
	case spec.Pockets < 0:
		return inputerr.Keyf("pockets", "pockets must be 0 or more, not %d", spec.Pockets)
	case spec.Pockets > maxCells-s.area():
		return inputerr.Keyf("pockets", "a %s board with %s is past the limit of %d cells", s.size(), phrase.Count(spec.Pockets, "pocket"), maxCells)
	case move != step && move != push && move != glide:
		return inputerr.Keyf("move", "move must be step, push or glide, not %.40q", move)
	case len(spec.Edges) > 0 && spec.Wrap:
		return inputerr.Keyf("edges", "edges replace the grid's neighbours, so they cannot be combined with wrap; list the wrapping pairs in edges")
	case len(spec.Edges) > 0 && spec.Pockets > 0:
		return inputerr.Keyf("edges", "edges replace the grid's neighbours, so they cannot be combined with pockets; add a cell and list its pairs in edges")
	case move == step:
		return nil
	}
	for _, other := range []struct {
		key  string
		used bool
	}{{"wrap", spec.Wrap}, {"edges", len(spec.Edges) > 0}, {"pockets", spec.Pockets > 0}} {
		if other.used {
			return inputerr.Keyf("move", "move %s follows the straight lines of a grid, so it cannot be combined with %s; drop one of them", move, other.key)
		}
	}
	return nil
}

// setMoves keeps only what can matter in play, so that rules that play alike are alike: costs end at the longest
// possible move, and a push or glide that can never pass one cell is a step.
func (r *Rules) setMoves(spec Spec) error {
	for _, cost := range spec.Costs {
		if cost < 1 || cost > maxCost {
			return inputerr.Keyf("costs", "costs must be from 1 to the limit of %d, not %d", maxCost, cost)
		}
	}
	longest := 1
	switch spec.Move {
	case push:
		longest = min(r.longestLine()-1, len(tilesOf(r.goals[0])))
	case glide:
		longest = min(r.longestLine()-1, count(r.goals[0], Blank))
	}
	r.move = spec.Move
	if longest <= 1 {
		r.move, longest = step, 1
	}
	costs := spec.Costs[:min(len(spec.Costs), longest)]
	for n := len(costs); n > 1 && costs[n-1] == costs[n-2]; n-- {
		costs = costs[:n-1]
	}
	r.costs = slices.Clone(costs)
	if len(costs) == 0 {
		r.costs = []int{1}
	}
	return nil
}

// setLocks keeps the longest lock of each cell.
func (r *Rules) setLocks(spec Spec) error {
	r.locks = make([]int, r.Cells())
	for _, lock := range spec.Locks {
		cell, moves := lock[0], lock[1]
		if err := r.checkCell("locks", cell); err != nil {
			return err
		}
		if moves < 0 || moves > maxLock {
			return inputerr.Keyf("locks", "locks must last from 0 moves to the limit of %d, not %d", maxLock, moves)
		}
		r.locks[cell-1] = max(r.locks[cell-1], moves)
	}
	r.opening = slices.Max(r.locks)
	return nil
}

// checkCell checks a cell, counted from 1, that the key names.
func (r *Rules) checkCell(key string, cell int) error {
	if cell < 1 || cell > r.Cells() {
		return inputerr.Keyf(key, "%s names cell %d, but cells count from 1 to %d in reading order", key, cell, r.Cells())
	}
	if r.isWall(cell - 1) {
		return inputerr.Keyf(key, "%s names cell %d, which is a wall; cells count from 1 in reading order, walls included", key, cell)
	}
	return nil
}

func (r *Rules) isWall(cell int) bool { return r.goals[0][cell] == Wall }

// rank numbers the goal's distinct tiles from 1. Anything else has rank 0.
func (r *Rules) rank(tile int) uint8 {
	if uint(tile) < uint(len(r.ranks)) {
		return r.ranks[tile]
	}
	return 0
}

// Spec returns the effective rules: the goals in place of Size and Blanks, with defaults and whatever cannot affect
// play left out, and edges and locks in order.
func (r *Rules) Spec() Spec {
	spec := Spec{Wrap: r.wrap, Pockets: r.pockets}
	for _, goal := range r.goals {
		spec.Goal = append(spec.Goal, r.Format(goal))
	}
	if r.move != step {
		spec.Move = r.move
	}
	if r.weighted() {
		spec.Costs = slices.Clone(r.costs)
	}
	for cell, neighbors := range r.neighbors {
		if r.locks[cell] > 0 {
			spec.Locks = append(spec.Locks, [2]int{cell + 1, r.locks[cell]})
		}
		for _, other := range neighbors {
			if r.custom && cell < other {
				spec.Edges = append(spec.Edges, [2]int{cell + 1, other + 1})
			}
		}
	}
	return spec
}

func (r *Rules) weighted() bool { return len(r.costs) > 1 || r.costs[0] > 1 }

// Size returns the rows and columns of the board, without its pockets.
func (r *Rules) Size() (rows, columns int) { return r.rows, r.columns }

// Cells returns the length of a Board: walls and pockets count.
func (r *Rules) Cells() int { return r.area() + r.pockets }

// Goals returns a copy of the distinct boards that win, in the order given. All have the same walls and tiles.
func (r *Rules) Goals() []Board {
	goals := make([]Board, len(r.goals))
	for i, goal := range r.goals {
		goals[i] = slices.Clone(goal)
	}
	return goals
}

// Solved reports whether a board is a goal.
func (r *Rules) Solved(b Board) bool {
	return slices.ContainsFunc(r.goals, func(goal Board) bool { return slices.Equal(goal, b) })
}
