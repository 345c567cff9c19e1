package reports_test

import (
	"encoding/json"
	"fmt"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/puzzlemill/puzzlemill/datasets"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/internal/testutil/slidetest"
	"github.com/puzzlemill/puzzlemill/internal/testutil/testfiles"
	"github.com/puzzlemill/puzzlemill/internal/testutil/watertest"
	"github.com/puzzlemill/puzzlemill/puzzle/movetext"
	"github.com/puzzlemill/puzzlemill/puzzle/slide"
	"github.com/puzzlemill/puzzlemill/puzzle/water"
	"github.com/puzzlemill/puzzlemill/solve"
)

// A position is what Go and the page must agree on at each step of a walk.
type position struct {
	Board  []int
	Moves  []string // sorted
	Cost   int
	Locks  int // that are shut
	Solved bool
}

func sortedMoves[M fmt.Stringer](moves []M) []string {
	names := []string{}
	for _, m := range moves {
		names = append(names, m.String())
	}
	slices.Sort(names)
	return names
}

const walkLength = 12

func walkSlide(random *rand.Rand, level slidetest.Level) (datasets.PackLevel, []position) {
	rules, board, cost := level.Rules, slices.Clone(level.Board), 0
	var walk []slide.Move
	var seen []position
	for {
		moves := rules.Moves(nil, board, len(walk))
		shut := slices.DeleteFunc(slices.Clone(rules.Spec().Locks), func(lock [2]int) bool { return lock[1] <= len(walk) })
		seen = append(seen, position{slices.Clone(board), sortedMoves(moves), cost, len(shut), rules.Solved(board)})
		if len(moves) == 0 || len(walk) == walkLength {
			return packLevel("slide", rules.Spec(), rules.Format(level.Board), string(movetext.Append(nil, walk)), 0), seen
		}
		m := moves[random.IntN(len(moves))]
		rules.Apply(board, m)
		walk, cost = append(walk, m), cost+rules.Cost(m)
	}
}

func walkWater(random *rand.Rand, rules *water.Rules, board water.Board) (datasets.PackLevel, []position) {
	start := rules.Format(board)
	var walk []water.Move
	var seen []position
	for {
		var units []int
		locks := 0
		for _, tube := range board {
			for i, unit := range tube.Units + strings.Repeat("@", tube.Capacity-len(tube.Units)) {
				units = append(units, int(unit-'@')+32*int(tube.Hidden>>i&1))
			}
			locks += min(tube.LockCount, 1) + bits.OnesCount32(tube.LockColors)
		}
		moves := rules.Moves(nil, board)
		seen = append(seen, position{units, sortedMoves(moves), len(walk), locks, rules.Solved(board)})
		if len(moves) == 0 || len(walk) == walkLength {
			return packLevel("water", rules.Spec(), start, string(movetext.Append(nil, walk)), 0), seen
		}
		walk = append(walk, moves[random.IntN(len(moves))])
		rules.Apply(board, walk[len(walk)-1])
	}
}

func testLegalMoves(b *browser) {
	random := rand.New(rand.NewPCG(1, 2))
	var levels []datasets.PackLevel
	var want [][]position
	for level := range slidetest.Levels(300, 12) {
		packed, seen := walkSlide(random, level)
		levels, want = append(levels, packed), append(want, seen)
	}
	for range 400 {
		rules, board := watertest.MarkedLevel(random, 12)
		packed, seen := walkWater(random, rules, board)
		levels, want = append(levels, packed), append(want, seen)
	}
	b.open(1200, campaignOf(levels...))
	got := eval[[][]position](b, `const {layouts, levels} = embedded($(".level-set"));
		levels.map((level) => {
			const game = new Game(layouts[level.layout], level);
			const look = () => ({
				Board: game.state.board, Moves: game.moves.map(([a, b]) => (a + 1) + ">" + (b + 1)).sort(), Cost: game.cost, Solved: game.solved,
				Locks: game.state.locks.filter(Boolean).length,
			});
			const seen = [look(), ...game.solution.map((move) => (game.play(move), look()))];
			for (const before of seen.slice(0, -1).reverse()) {
				game.undo();
				if (JSON.stringify(look()) !== JSON.stringify(before)) throw new Error("undo does not restore " + level.text);
			}
			return seen;
		})`)
	if len(got) != len(want) {
		b.Fatalf("the page has %d levels, want %d", len(got), len(want))
	}
	for i := range want {
		if !slices.EqualFunc(want[i], got[i], func(a, b position) bool { return fmt.Sprint(a) == fmt.Sprint(b) }) {
			b.Fatalf("%s under %s (-Go +page):\n%s", levels[i].Board, levels[i].Rules, cmp.Diff(want[i], got[i]))
		}
	}
}

// testHints strays at random from the start of small levels, and compares what a hint says there with Go's solver.
func testHints(b *browser) {
	random := rand.New(rand.NewPCG(5, 6))
	var levels []datasets.PackLevel
	var want []bool
	for range 150 {
		rules, board := watertest.MarkedLevel(random, 12)
		level, _ := walkWater(random, rules, board)
		result := must(must(solve.NewWater(rules, solve.Options{})).Solve(b.Context(), board))
		levels, want = append(levels, level), append(want, result.Status != row.Unsolvable)
	}
	for level := range slidetest.Levels(60, 6) {
		packed, _ := walkSlide(random, level)
		packed.Solution = ""
		result := must(must(solve.NewSlide(level.Rules, solve.Options{})).Solve(b.Context(), level.Board))
		levels, want = append(levels, packed), append(want, result.Status != row.Unsolvable)
	}
	b.open(1200, campaignOf(levels...))
	got := eval[[]string](b, `const {layouts, levels} = embedded($(".level-set"));
		levels.map((level) => {
			const game = new Game(layouts[level.layout], {...level, solution: ""});
			for (const move of new Game(layouts[level.layout], level).solution) game.play(move);
			const advice = game.advise();
			if (typeof advice === "string") return advice;
			for (const move of advice) {
				if (!game.moves.map(String).includes(String(move))) return "illegal";
				game.play(move);
			}
			return game.solved ? "solved" : "unsolved";
		})`)
	counts := map[string]int{}
	for i, solvable := range want {
		counts[got[i]]++
		if got[i] != map[bool]string{true: "solved", false: "lost"}[solvable] {
			b.Errorf("%s under %s after %q: the hint gives %s, and Go says solvable = %v", levels[i].Board, levels[i].Rules, levels[i].Solution, got[i], solvable)
		}
	}
	if counts["solved"] < 30 || counts["lost"] < 30 {
		b.Errorf("the positions are too much alike: %v", counts)
	}
}

// shortestOfEachKind returns a case of every rule variant that takes a few moves.
func shortestOfEachKind(t *testing.T, puzzle string, files ...string) []testfiles.Case {
	cases := slices.DeleteFunc(testfiles.Cases(t, puzzle, files...), func(c testfiles.Case) bool { return c.Length < 3 })
	slices.SortStableFunc(cases, func(a, b testfiles.Case) int { return 1000*strings.Compare(a.Kind, b.Kind) + a.Length - b.Length })
	return slices.CompactFunc(cases, func(a, b testfiles.Case) bool { return a.Kind == b.Kind })
}

func testEveryVariant(b *browser) {
	var levels []datasets.PackLevel
	for _, c := range shortestOfEachKind(b.T, "slide", "slide.jsonl") {
		rules, board := slidetest.MustParse(b, c.Level, slidetest.CaseSpec(b, c))
		result := must(must(solve.NewSlide(rules, solve.Options{})).Solve(b.Context(), board))
		levels = append(levels, packLevel("slide", rules.Spec(), c.Level, string(movetext.Append(nil, result.Moves)), c.Length))
	}
	for _, c := range shortestOfEachKind(b.T, "water", "water.jsonl", "mechanics.jsonl") {
		var spec water.Spec
		if err := json.Unmarshal(c.Rules, &spec); err != nil {
			b.Fatal(err)
		}
		rules := must(water.NewRules(spec))
		result := must(must(solve.NewWater(rules, solve.Options{})).Solve(b.Context(), must(rules.Parse(c.Level))))
		levels = append(levels, packLevel("water", spec, c.Level, string(movetext.Append(nil, result.Moves)), c.Length))
	}
	if len(levels) < 19 {
		b.Fatalf("only %d variants have a case", len(levels))
	}
	b.open(700, campaignOf(levels...))
	// The script does the clicking, so that the browser need not paint thousands of moves.
	got := eval[[]string](b, `embedded($(".level-set")).levels.map((level, i) => {
		$('[data-level="' + i + '"]').click();
		for (const move of level.solution.split(" ")) {
			const [from, to] = move.split(">").map((n) => $('[data-target="' + n + '"]'));
			from.click();
			if (from.ariaPressed === "true") to.click(); // a tile that has only one move makes it at the first click
		}
		return $("dialog[open] .status").textContent;
	})`)
	for i, level := range levels {
		if got[i] != "Solved in par." {
			b.Errorf("%s under %s ends with %q after %s", level.Board, level.Rules, got[i], level.Solution)
		}
	}
}
