package slidetest

import (
	"encoding/json"
	"maps"
	"slices"
	"testing"

	"github.com/puzzlemill/puzzlemill/internal/testutil/testfiles"
	"github.com/puzzlemill/puzzlemill/puzzle/slide"
)

// Shortest returns the least cost of a solution, or false if there is none, by exhaustive search.
func Shortest(rules *slide.Rules, board slide.Board) (cost int, solvable bool) {
	opening := 0
	for _, lock := range rules.Spec().Locks {
		opening = max(opening, lock[1])
	}
	spread(rules, []slide.Board{board}, 0, opening, func(b slide.Board, reached int) bool {
		if solvable = rules.Solved(b); solvable {
			cost = reached
		}
		return !solvable
	})
	return cost, solvable
}

// Distances returns, by its notation, every board that can be solved with the locks open, and the least cost of that.
func Distances(rules *slide.Rules) map[string]int {
	const unlocked = 1 << 30
	distances := map[string]int{}
	spread(rules, rules.Goals(), unlocked, unlocked, func(b slide.Board, cost int) bool {
		distances[rules.Format(b)] = cost
		return true
	})
	return distances
}

// spread is Dijkstra's search. It visits each pair of a board and a count of moves played, cheapest first, until visit
// returns false. The count stops at opening.
func spread(rules *slide.Rules, starts []slide.Board, played, opening int, visit func(b slide.Board, cost int) bool) {
	type position struct {
		board  slide.Board
		played int
	}
	type key struct {
		board  string
		played int
	}
	queue, done := map[int][]position{}, map[key]bool{}
	for _, start := range starts {
		queue[0] = append(queue[0], position{start, played})
	}
	for len(queue) > 0 {
		cost := slices.Min(slices.Collect(maps.Keys(queue)))
		for _, at := range queue[cost] {
			k := key{rules.Format(at.board), at.played}
			if done[k] {
				continue
			}
			done[k] = true
			if !visit(at.board, cost) {
				return
			}
			for _, move := range rules.Moves(nil, at.board, at.played) {
				next, total := position{slices.Clone(at.board), min(at.played+1, opening)}, cost+rules.Cost(move)
				rules.Apply(next.board, move)
				queue[total] = append(queue[total], next)
			}
		}
		delete(queue, cost)
	}
}

// CaseSpec returns the rules of a stored case, in which one goal may stand without a list round it.
func CaseSpec(t testing.TB, c testfiles.Case) slide.Spec {
	t.Helper()
	var stored struct {
		slide.Spec
		Goal any `json:"goal"`
	}
	if err := json.Unmarshal(c.Rules, &stored); err != nil {
		t.Fatal(err)
	}
	switch goal := stored.Goal.(type) {
	case string:
		stored.Spec.Goal = []string{goal}
	case []any:
		for _, text := range goal {
			stored.Spec.Goal = append(stored.Spec.Goal, text.(string))
		}
	}
	return stored.Spec
}

// MustParse returns a level that the test knows to be well formed.
func MustParse(t testing.TB, text string, spec slide.Spec) (*slide.Rules, slide.Board) {
	t.Helper()
	rules, board, err := slide.Parse(text, spec)
	if err != nil {
		t.Fatalf("%q under %+v: %v", text, spec, err)
	}
	return rules, board
}

// MustRules returns rules that the test knows to be well formed.
func MustRules(t testing.TB, spec slide.Spec) *slide.Rules {
	t.Helper()
	rules, err := slide.NewRules(spec)
	if err != nil {
		t.Fatalf("%+v: %v", spec, err)
	}
	return rules
}
