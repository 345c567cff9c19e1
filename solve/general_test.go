package solve

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/puzzlemill/puzzlemill/generate"
	"github.com/puzzlemill/puzzlemill/internal/testutil/slidetest"
	"github.com/puzzlemill/puzzlemill/puzzle"
	"github.com/puzzlemill/puzzlemill/puzzle/movetext"
	"github.com/puzzlemill/puzzlemill/puzzle/slide"
	"github.com/puzzlemill/puzzlemill/solve/membudget"
)

// A maze is a graph as a puzzle. A spot's disguise changes the numbers of its moves but not its packed form, as when
// like pieces have changed places.
type maze struct {
	exits  [][]bfsArc // by place
	solved []int
}

type spot struct{ place, disguise int }

func (maze) Parse(string) (spot, error)     { return spot{}, nil }
func (maze) Format(s spot) string           { return fmt.Sprint("place ", s.place) }
func (m maze) Solved(s spot) bool           { return slices.Contains(m.solved, s.place) }
func (maze) Pack(dst []byte, s spot) []byte { return append(dst, byte(s.place)) }
func (maze) Cost(move puzzle.Move) int      { return move.To }

func (m maze) Moves(dst []puzzle.Move, s spot) []puzzle.Move {
	exits := m.exits[s.place]
	for i := range exits {
		dst = append(dst, puzzle.Move{From: i, To: exits[(i+s.disguise)%len(exits)].cost})
	}
	return dst
}

func (m maze) Play(_, s spot, move puzzle.Move) spot {
	exits := m.exits[s.place]
	return spot{exits[(move.From+s.disguise)%len(exits)].to, (s.disguise + s.place + 1) % 5}
}

func newMaze(places int, solved []int, arcs ...bfsArc) maze {
	m := maze{make([][]bfsArc, places), solved}
	for _, arc := range arcs {
		m.exits[arc.from] = append(m.exits[arc.from], arc)
	}
	return m
}

// distances is the oracle. It relaxes every arc until nothing changes.
func (m maze) distances() []int {
	left := slices.Repeat([]int{never}, len(m.exits))
	for _, place := range m.solved {
		left[place] = 0
	}
	arcs := slices.Concat(m.exits...)
	for range m.exits {
		for _, arc := range arcs {
			if left[arc.to] < never {
				left[arc.from] = min(left[arc.from], arc.cost+left[arc.to])
			}
		}
	}
	return left
}

type mazeGoals struct{ places []int }

func (g mazeGoals) Goals(level spot) (goals []spot) {
	for _, place := range g.places {
		goals = append(goals, spot{place, level.place})
	}
	return goals
}

type mazeBounds struct{ byPlace []int }

func (b mazeBounds) LowerBound(s spot) int { return b.byPlace[s.place] }

type (
	mazeWithGoals struct {
		maze
		mazeGoals
	}
	mazeWithBounds struct {
		maze
		mazeBounds
	}
	mazeWithBoth struct {
		maze
		mazeGoals
		mazeBounds
	}
)

func bothWays(arcs ...bfsArc) []bfsArc {
	for _, arc := range arcs {
		arcs = append(arcs, bfsArc{arc.to, arc.from, arc.cost})
	}
	return arcs
}

// randomMaze has any of the optional methods. Its bounds are sound, but need not be consistent.
func randomMaze(random *rand.Rand) (puzzle.Rules[spot, puzzle.Move], []int) {
	places, dearest, kind := 1+random.IntN(24), 1+random.IntN(2)*random.IntN(9), random.IntN(4)
	var arcs []bfsArc
	for range random.IntN(2 * places) {
		arcs = append(arcs, bfsArc{random.IntN(places), random.IntN(places), 1 + random.IntN(dearest)})
	}
	if kind >= 2 || random.IntN(2) == 0 {
		arcs = bothWays(arcs...)
	}
	m := newMaze(places, random.Perm(places)[:min(places, random.IntN(3))], arcs...)
	left := m.distances()
	bounds := mazeBounds{slices.Clone(left)}
	for place := range left {
		if random.IntN(2) == 0 {
			bounds.byPlace[place] = random.IntN(min(left[place], 99) + 1)
		}
	}
	goals := mazeGoals{m.solved}
	return []puzzle.Rules[spot, puzzle.Move]{m, mazeWithBounds{m, bounds}, mazeWithGoals{m, goals}, mazeWithBoth{m, goals, bounds}}[kind], left
}

func TestGeneralClaimsOnlyWhatIsTrueUnderAnyBounds(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	met := map[string]int{}
	for range 3000 {
		rules, left := randomMaze(random)
		sometimes := func() int { return random.IntN(3) / 2 * random.IntN(12) }
		bounds := Bounds{MaxDepth: sometimes(), MaxStates: int64(sometimes()), MaxNodes: int64(sometimes())}
		options := Options{Bounds: bounds, BFS: random.IntN(4) == 0, Levels: int64(sometimes())}
		solver := NewGeneral(rules, options)
		for place, want := range left {
			got, err := solver.Solve(t.Context(), spot{place: place})
			cost, unsolved := puzzle.Replay(rules, spot{place: place}, string(movetext.Append(nil, got.Moves)))
			solved := unsolved == nil && cost == got.Upper && (bounds.MaxDepth == 0 || cost <= bounds.MaxDepth)
			right := map[Status]bool{
				Optimal:    solved && cost == want && got.Lower == want,
				Solvable:   solved && got.Reason != "" && bounds != Bounds{},
				Unsolvable: want == never,
				Unknown:    got.Reason != "" && bounds != Bounds{} && (options.BFS || want == never || bounds.MaxDepth > 0),
			}[got.Status]
			if err != nil || !right || got.Lower > want || bounds.MaxNodes > 0 && got.Nodes > bounds.MaxNodes {
				t.Fatalf("place %d of %+v with %+v: got %+v, %v; the distance is %d", place, rules, options, got, err, want)
			}
			met[string(got.Status)+" "+got.Solver]++
		}
	}
	for _, kind := range []string{"optimal general-astar", "optimal bfs", "optimal general-astar+beam", "solvable bfs+beam", "unsolvable bfs", "unknown bfs"} {
		if met[kind] == 0 {
			t.Errorf("no result was %s: %v", kind, met)
		}
	}
}

func TestABrokenPromiseIsAnErrorThatNamesTheMethod(t *testing.T) {
	line := bothWays(bfsArc{0, 1, 1}, bfsArc{1, 2, 1}, bfsArc{2, 3, 1}, bfsArc{3, 4, 1}, bfsArc{4, 5, 1}, bfsArc{5, 6, 1})
	with := func(solved []int, arcs ...bfsArc) maze { return newMaze(8, solved, slices.Concat(line, arcs)...) }
	end := []int{6}
	for name, c := range map[string]struct {
		rules puzzle.Rules[spot, puzzle.Move]
		want  string
	}{
		"a goal left out":               {mazeWithGoals{with([]int{6, 2}), mazeGoals{end}}, "Goals method is wrong: it must list every solved state, but it leaves out place 2"},
		"no goal":                       {mazeWithGoals{with(end), mazeGoals{}}, "Goals method is wrong: it must list every"},
		"a goal not solved":             {mazeWithGoals{with(end), mazeGoals{[]int{6, 1}}}, "Goals method is wrong: it must list only solved states, but place 1"},
		"a one-way shortcut":            {mazeWithGoals{with(end, bfsArc{1, 5, 1}), mazeGoals{end}}, "Goals method is wrong: it promises that every move can be undone at the same cost, but the way from place 1 to place 5"},
		"a one-way start":               {mazeWithGoals{with(end, bfsArc{5, 0, 1}), mazeGoals{end}}, "Goals method"},
		"a dearer way back":             {mazeWithGoals{with(end, bfsArc{0, 6, 2}, bfsArc{6, 0, 9}), mazeGoals{end}}, "Goals method"},
		"no move from the goal":         {mazeWithGoals{with([]int{7}, bfsArc{6, 7, 1}), mazeGoals{[]int{7}}}, "Goals method"},
		"a bound too high":              {mazeWithBounds{with(end), mazeBounds{[]int{0, 0, 0, 4, 0, 0, 0}}}, "LowerBound method is wrong: it must never exceed the cost of a solution, but it gives 4 for place 3"},
		"a bound at the goal":           {mazeWithBounds{with(end), mazeBounds{[]int{0, 0, 0, 0, 0, 0, 1}}}, "LowerBound method"},
		"a bound that hides a shortcut": {mazeWithBounds{with(end, bfsArc{0, 7, 1}, bfsArc{7, 6, 1}), mazeBounds{[]int{0, 0, 0, 0, 0, 0, 0, 9}}}, "LowerBound method is wrong: it must never exceed the cost of a solution, but it gives 9 for place 7"},
		"a free move":                   {with(end, bfsArc{2, 4, 0}), "Cost method"},
	} {
		if got, err := NewGeneral(c.rules, Options{}).Solve(t.Context(), spot{}); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %+v and the error %v, want %q", name, got, err, c.want)
		}
	}
}

// playsInPlace changes the board that it is given, as rules do that forget to copy a slice.
type playsInPlace struct {
	puzzle.Rules[slide.State, slide.Move]
}

func (playsInPlace) Play(_, s slide.State, m slide.Move) slide.State {
	s.Board[m.From], s.Board[m.To] = s.Board[m.To], s.Board[m.From]
	return s
}

func TestAPlayThatChangesItsStateIsAnError(t *testing.T) {
	rules := playsInPlace{slidetest.MustRules(t, slide.Spec{Size: "2x2"}).General()}
	got, err := NewGeneral(rules, Options{}).Solve(t.Context(), slide.State{Board: slide.Board{0, 1, 3, 2}})
	if err == nil || !strings.Contains(err.Error(), "Play method is wrong") {
		t.Errorf("got %+v and the error %v", got, err)
	}
}

// oneEnded hides every optional method of the sliding rules but Cost.
type oneEnded struct {
	puzzle.Rules[slide.State, slide.Move]
	cost func(slide.Move) int
}

func (r oneEnded) Cost(m slide.Move) int { return r.cost(m) }

func TestSlidingTilesKeepTheirPromises(t *testing.T) {
	t.Parallel()
	for level := range slidetest.Levels(200, 7) {
		length, solvable := slidetest.Shortest(level.Rules, level.Board)
		rules := level.Rules.General()
		if _, reversible := rules.(puzzle.Reversible[slide.State]); reversible != (len(level.Rules.Spec().Locks) == 0) {
			t.Fatalf("%+v: has Goals: %v", level.Rules.Spec(), reversible)
		}
		for _, rules := range []puzzle.Rules[slide.State, slide.Move]{rules, oneEnded{rules, level.Rules.Cost}} {
			got, err := NewGeneral(rules, Options{}).Solve(t.Context(), slide.State{Board: level.Board})
			if err != nil || got.Upper != length || (got.Status == Optimal) != solvable || (got.Status == Unsolvable) == solvable {
				t.Fatalf("%s under %+v: got %+v, %v; want %d", level.Rules.Format(level.Board), level.Rules.Spec(), got, err, length)
			}
		}
	}
}

func TestASharedTableChangesNoResult(t *testing.T) {
	for _, spec := range []slide.Spec{{Size: "3x3"}, {Size: "3x3", Move: "push", Costs: []int{2, 3}}} {
		rules := slidetest.MustRules(t, spec)
		boards := slideWalks(t, rules, 16, generate.Walk{Min: 1, Max: 30})
		options := Options{BFS: true, Levels: 100, Bounds: Bounds{MaxStates: 30_000}}
		shared, tuned := slideSolver(t, rules, options), slideSolver(t, rules, Options{Levels: 1})
		alone := make([]Result[slide.Move], len(boards))
		for i, board := range boards {
			alone[i] = slideSolve(t, slideSolver(t, rules, options), rules, board)
			slideWant(t, tuned, rules, board, alone[i].Upper, true)
		}
		var workers sync.WaitGroup
		for i, board := range boards {
			workers.Go(func() {
				want := alone[i]
				if got, err := shared.Solve(membudget.With(t.Context(), 1), board); err != nil || !reflect.DeepEqual(got, want) {
					t.Errorf("%s: got %+v alone, and %+v among others (error %v)", rules.Format(board), want, got, err)
				}
			})
		}
		workers.Wait()
	}
}
