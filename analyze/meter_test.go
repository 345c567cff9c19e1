package analyze_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/puzzlemill/puzzlemill/analyze"
	"github.com/puzzlemill/puzzlemill/internal/testutil/testfiles"
	"github.com/puzzlemill/puzzlemill/puzzle"
	"github.com/puzzlemill/puzzlemill/puzzle/movetext"
	"github.com/puzzlemill/puzzlemill/solve"
)

// A maze is a puzzle given by its graph: the states are numbers, and a move is a door from one to another.
type maze struct {
	doors  [][]int
	costs  map[puzzle.Move]int
	solved []bool
}

func (maze) Parse(text string) (int, error)   { return strconv.Atoi(text) }
func (maze) Format(s int) string              { return strconv.Itoa(s) }
func (maze) Play(_, _ int, m puzzle.Move) int { return m.To }
func (maze) Pack(dst []byte, s int) []byte    { return append(dst, byte(s)) }
func (z maze) Solved(s int) bool              { return z.solved[s] }
func (z maze) Cost(m puzzle.Move) int         { return 1 + z.costs[m] }
func (z maze) Moves(dst []puzzle.Move, s int) []puzzle.Move {
	for _, to := range z.doors[s] {
		dst = append(dst, puzzle.Move{From: s, To: to})
	}
	return dst
}

// solutions returns the chance that random moves from s win at exactly some cost, and one way to do so.
func (z maze) solutions(s, cost int) (chance float64, way []puzzle.Move) {
	if z.solved[s] && cost == 0 {
		return 1, nil
	}
	if z.solved[s] || cost <= 0 {
		return 0, nil
	}
	for _, m := range z.Moves(nil, s) {
		if p, rest := z.solutions(m.To, cost-z.Cost(m)); p > 0 {
			chance, way = chance+p/float64(len(z.doors[s])), append([]puzzle.Move{m}, rest...)
		}
	}
	return chance, way
}

// shortest tries every sequence of moves up to some cost.
func (z maze) shortest(most int) (chance float64, found solve.Result[puzzle.Move]) {
	for cost := range most + 1 {
		if chance, moves := z.solutions(0, cost); chance > 0 {
			return chance, solve.Result[puzzle.Move]{Status: solve.Optimal, Lower: cost, Upper: cost, Moves: moves}
		}
	}
	return 0, solve.Result[puzzle.Move]{Status: solve.Unknown}
}

// passed adds the unfinished states on the ways from s that win at exactly some cost.
func (z maze) passed(s, cost int, states map[int]bool) map[int]bool {
	if chance, _ := z.solutions(s, cost); chance > 0 && !z.solved[s] {
		states[s] = true
		for _, m := range z.Moves(nil, s) {
			z.passed(m.To, cost-z.Cost(m), states)
		}
	}
	return states
}

// wins returns each state's chance, as the limit of its chance of winning within so many moves.
func (z maze) wins() []float64 {
	wins := make([]float64, len(z.doors))
	for range 3000 {
		for s, doors := range z.doors {
			sum := 0.0
			for _, to := range doors {
				sum += wins[to] / float64(len(doors))
			}
			wins[s] = sum
			if z.solved[s] {
				wins[s] = 1
			}
		}
	}
	return wins
}

func (z maze) reach(s int, seen map[int]bool) map[int]bool {
	seen[s] = true
	for _, to := range z.doors[s] {
		if !seen[to] && !z.solved[s] {
			z.reach(to, seen)
		}
	}
	return seen
}

func measureMaze(t *testing.T, z maze, found solve.Result[puzzle.Move], maxStates int64) analyze.Metrics {
	t.Helper()
	meter, _ := analyze.NewMeter(z, solve.Options{Bounds: solve.Bounds{MaxStates: maxStates}})
	m, err := meter.Measure(t.Context(), 0, found)
	if err != nil {
		t.Fatalf("%+v: %v", z, err)
	}
	return m
}

func TestMeterAgreesWithOracle(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 300 {
		size := 2 + random.IntN(10)
		z := maze{doors: make([][]int, size), costs: map[puzzle.Move]int{}}
		for s := range size {
			z.solved = append(z.solved, random.IntN(6) == 0)
			for range random.IntN(4) {
				to := random.IntN(size)
				z.doors[s], z.costs[puzzle.Move{From: s, To: to}] = append(z.doors[s], to), random.IntN(3)
			}
		}
		chance, found := z.shortest(9)
		m, wins, states, dead := measureMaze(t, z, found, 0), z.wins(), z.reach(0, map[int]bool{}), 0
		for s := range states {
			if wins[s] == 0 {
				dead++
			}
		}
		if m.Difficulty.OK != (chance > 0) || m.Difficulty.OK && math.Abs(m.Difficulty.V+math.Log2(chance)) > 1e-9 ||
			m.States.V != int64(len(states)) || m.DeadShare.V != float64(dead)/float64(len(states)) ||
			math.Abs(m.WinRandom.V-wins[0]) > 1e-9 || m.FatalMove.OK != (dead > 0 && wins[0] > 0) {
			t.Fatalf("%+v: got %+v, want the chances %v and %v, and %d of %v dead", z, m, chance, wins[0], dead, states)
		}
		if passed := len(z.passed(0, found.Upper, map[int]bool{})); m.Width.OK != (passed > 0) || math.Round(m.Width.V*float64(found.Upper)) != float64(passed) {
			t.Fatalf("%+v: width %v, but %d states lie on its solutions of length %d", z, m.Width, passed, found.Upper)
		}
		if moves, _ := movetext.Parse[puzzle.Move](m.FatalMove.V); m.FatalMove.OK {
			if last := moves[len(moves)-1]; wins[last.From] == 0 || wins[last.To] > 0 {
				t.Fatalf("%+v: %s is not fatal", z, m.FatalMove.V)
			}
		}
	}
}

// newGauntlet returns a way with a chance of falling off at every step, to one's end or into a pit with a circle in it.
func newGauntlet(steps int) (z maze) {
	pit := steps + 1
	for s := range steps {
		z.doors = append(z.doors, []int{s + 1, s + 1, max(s-1, 0), pit + 2*(s%2)})
	}
	z.doors = append(z.doors, nil, []int{pit + 1}, []int{pit}, nil)
	z.solved = make([]bool, len(z.doors))
	z.solved[steps] = true
	return z
}

func TestALevelTooLargeToListIsSampled(t *testing.T) {
	for _, steps := range []int{3, 8} {
		z := newGauntlet(steps)
		unsolved := solve.Result[puzzle.Move]{Status: solve.Unknown}
		want, got := measureMaze(t, z, unsolved, 0).WinRandom.V, measureMaze(t, z, unsolved, 2)
		if got.MetricsExact.V || got.States.OK || !got.Endless.V || math.Abs(got.WinRandom.V/want-1) > 0.2 || got.WinLow.V > want || got.WinHigh.V < want {
			t.Errorf("%d steps are won with the chance %v, but got %+v", steps, want, got)
		}
	}

	// One game in 10^12 gets through, which no plain sample would meet.
	const steps = 40
	z := maze{solved: make([]bool, steps+2)}
	for s := range steps {
		z.doors = append(z.doors, []int{s + 1, steps + 1})
	}
	z.doors, z.solved[steps] = append(z.doors, nil, nil), true
	if got := measureMaze(t, z, solve.Result[puzzle.Move]{Status: solve.Unknown}, 2); math.Abs(math.Log2(got.WinRandom.V)+steps) > 0.5 {
		t.Errorf("got %+v", got)
	}
}

func TestMeterBounds(t *testing.T) {
	// The goal, 1, is one move away, and a corridor leads off the other way.
	z := maze{doors: [][]int{{1, 2}, nil, {3}, {4}, {0}}, solved: []bool{false, true, false, false, false}}
	_, found := z.shortest(1)
	for limit, want := range map[int64]string{2: "false {0 false}", 3: "false {1 true}", 5: "true {1 true}"} {
		m := measureMaze(t, z, found, limit)
		if fmt.Sprint(m.MetricsExact.V, m.Difficulty) != want || m.States.OK != m.MetricsExact.V {
			t.Errorf("at most %d states: %+v", limit, m)
		}
	}

	meter, _ := analyze.NewMeter(z, solve.Options{})
	if _, err := meter.Measure(t.Context(), 2, found); err == nil {
		t.Error("another level's solution was accepted")
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := meter.Measure(ctx, 0, found); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

// towerOfLondon lists the states of a level as a maze.
func towerOfLondon(start, goal string) (z maze) {
	states, numbers := []string{start}, map[string]int{start: 0}
	for at := 0; at != len(states); at++ { // states grows meanwhile
		z.doors, z.solved = append(z.doors, nil), append(z.solved, states[at] == goal)
		for pair := range 9 {
			pegs, from, to := strings.Split(states[at], "/"), pair/3, pair%3
			top := len(pegs[from]) - 1
			if from == to || top < 0 || len(pegs[to]) == 3-to {
				continue
			}
			pegs[from], pegs[to] = pegs[from][:top], pegs[to]+pegs[from][top:]
			child := strings.Join(pegs, "/")
			if _, known := numbers[child]; !known {
				states, numbers[child] = append(states, child), len(states)
			}
			z.doors[at] = append(z.doors[at], numbers[child])
		}
	}
	return z
}

func TestWidthOnTowerOfLondon(t *testing.T) {
	towers := 0
	for _, level := range testfiles.PublicRows(t, "human-play.tsv") {
		if start, goal, isTower := strings.Cut(strings.ReplaceAll(level["board"], "-", ""), "="); isTower {
			z := towerOfLondon(start, goal)
			_, found := z.shortest(8)
			want, _ := strconv.ParseFloat(level["width"], 64)
			if m := measureMaze(t, z, found, 0); math.Abs(m.Width.V-want) > 1e-4 {
				t.Errorf("%v: got %v", level, m.Width)
			}
			towers++
		}
	}
	if towers != 25 {
		t.Errorf("found %d towers", towers)
	}
}

func TestMeterOnTowerOfLondon(t *testing.T) {
	for _, level := range testfiles.PublicRows(t, "tower-of-london.tsv") {
		z := towerOfLondon(strings.ReplaceAll(level["start"], "-", ""), strings.ReplaceAll(level["goal"], "-", ""))
		_, found := z.shortest(8)
		want, _ := strconv.ParseFloat(level["random_bits"], 64)
		if m := measureMaze(t, z, found, 0); math.Abs(m.Difficulty.V-want) > 1e-4 || m.WinRandom.V != 1 {
			t.Errorf("%v: got %+v", level, m)
		}
	}
}
