package slidesearch

import (
	"maps"
	"math"
	"slices"
	"testing"

	"github.com/puzzlemill/puzzlemill/generate"
	"github.com/puzzlemill/puzzlemill/internal/testutil/slidetest"
	"github.com/puzzlemill/puzzlemill/puzzle/movetext"
	"github.com/puzzlemill/puzzlemill/puzzle/slide"
	"github.com/puzzlemill/puzzlemill/puzzle/slidestate"
	"github.com/puzzlemill/puzzlemill/solve/patterndb"
)

// A trial is a search of one board.
type trial struct {
	*Search
	t     *testing.T
	rules *slide.Rules
	board slide.Board
}

func newTrial(t *testing.T, rules *slide.Rules, board slide.Board, nodes int64) trial {
	p := slidestate.Compile(rules)
	s := New(p)
	s.Reset(t.Context(), p.Import(nil, board), Limits{Depth: math.MaxInt, States: 1 << 20, Nodes: nodes})
	return trial{s, t, rules, board}
}

func (r trial) fail(format string, args ...any) {
	r.t.Helper()
	r.t.Fatalf("%s under %+v: "+format, append([]any{r.rules.Format(r.board), r.rules.Spec()}, args...)...)
}

// cost replays the path.
func (r trial) cost() int {
	r.t.Helper()
	moves, _ := slidestate.Export(r.Path)
	cost, err := r.rules.Replay(r.board, string(movetext.Append(nil, moves)))
	if err != nil {
		r.fail("%v", err)
	}
	return cost
}

func (r trial) bound(size patterndb.Size) *patterndb.Bound {
	r.t.Helper()
	bound, err := patterndb.NewBound(r.ctx, r.puzzle, size, nil)
	if err != nil {
		r.t.Fatal(err)
	}
	return bound
}

func walk(t *testing.T, rules *slide.Rules, steps, seq int) slide.Board {
	t.Helper()
	g, err := generate.NewSlide("0", "test", rules, &generate.Walk{Min: steps, Max: steps + 1})
	if err != nil {
		t.Fatal(err)
	}
	board, _ := g.Draw(int64(seq), 0)
	return board
}

func TestExactSearchesAgreeWithOracle(t *testing.T) {
	searches := map[string]func(*Search, *patterndb.Bound) End{"IDAStar": (*Search).IDAStar, "SleepSets": (*Search).SleepSets, "AStar": (*Search).AStar}
	searches["ToPerimeter"] = func(s *Search, bound *patterndb.Bound) End {
		perimeter, err := NewPerimeter(t.Context(), s.puzzle, bound, 20)
		if err != nil {
			t.Fatal(err)
		}
		return s.ToPerimeter(perimeter)
	}
	for level := range slidetest.Levels(600, 7) {
		want, solvable := slidetest.Shortest(level.Rules, level.Board)
		for _, size := range []patterndb.Size{patterndb.None, patterndb.Tiny} {
			bound := newTrial(t, level.Rules, level.Board, 0).bound(size)
			for name, search := range searches {
				r := newTrial(t, level.Rules, level.Board, 20_000)
				if name == "SleepSets" && !FitsSleepSets(r.puzzle) || name == "ToPerimeter" && !FitsPerimeter(r.puzzle) || name != "AStar" && !solvable {
					continue
				}
				switch end := search(r.Search, bound); {
				case end == Solved && solvable && r.cost() == want && r.Lower == want:
				case end == Exhausted && !solvable:
				case end == OutOfNodes && (r.Lower <= want || !solvable) && r.Nodes == 20_000:
				default:
					r.fail("%s with size %d ends in %d at %d, want %d (solvable: %v)", name, size, end, r.Lower, want, solvable)
				}
			}
		}
	}
}

// The automaton must bar series, yet leave a shortest way to every board.
func TestAutomatonKeepsEveryDistance(t *testing.T) {
	const depth = 14
	rules := slidetest.MustRules(t, slide.Spec{Size: "3x3"})
	p := slidestate.Compile(rules)
	explore := func(longest int) (distances map[string]int, paths int) {
		automaton, board := newAutomaton(p, longest), slices.Clone(p.Goals[0])
		distances = map[string]int{}
		var visit func(state uint16, played int)
		visit = func(state uint16, played int) {
			if known, ok := distances[string(board)]; !ok || played < known {
				distances[string(board)] = played
			}
			paths++
			for i := 0; i < int(automaton[state].count) && played < depth; i++ {
				m := p.Moves[automaton[state].moves[i]]
				p.Apply(board, m)
				visit(automaton[state].states[i], played+1)
				p.Apply(board, m.Reverse)
			}
		}
		visit(uint16(slices.Index(board, 0)), 0)
		return distances, paths
	}
	got, fewer := explore(seriesLength)
	want, more := explore(2)
	if !maps.Equal(got, want) || fewer >= more {
		t.Errorf("%d paths reach %d boards, but %d paths that only never turn back reach %d", fewer, len(got), more, len(want))
	}
}
