package reports_test

import (
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/google/go-cmp/cmp"

	"github.com/puzzlemill/puzzlemill/datasets"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/internal/movetext"
	"github.com/puzzlemill/puzzlemill/internal/testutil/slidetest"
	"github.com/puzzlemill/puzzlemill/internal/testutil/testfiles"
	"github.com/puzzlemill/puzzlemill/puzzle/slide"
	"github.com/puzzlemill/puzzlemill/puzzle/water"
	"github.com/puzzlemill/puzzlemill/reports"
	"github.com/puzzlemill/puzzlemill/solve"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func packLevel(puzzle string, spec any, board, solution string, length int) datasets.PackLevel {
	return datasets.PackLevel{
		Puzzle: puzzle, Rules: row.JSON(must(json.Marshal(spec))), Board: board, Solution: solution, Length: row.Some(int64(length)),
	}
}

// campaignOf returns what writes a page on which the levels can be played.
func campaignOf(levels ...datasets.PackLevel) func(io.Writer) error {
	var pack datasets.Pack
	for i, level := range levels {
		pack.Levels = append(pack.Levels, datasets.Slot{Slot: i + 1, Stage: 1, By: "length", PackLevel: level})
	}
	return func(w io.Writer) error { return reports.Campaign(w, &pack) }
}

// A position is what Go and the page must agree on at each step of a walk.
type position struct {
	Board  []int
	Moves  []string // sorted
	Cost   int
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
		seen = append(seen, position{slices.Clone(board), sortedMoves(moves), cost, rules.Solved(board)})
		if len(moves) == 0 || len(walk) == walkLength {
			return packLevel("slide", rules.Spec(), rules.Format(level.Board), string(movetext.Append(nil, walk)), 0), seen
		}
		m := moves[random.IntN(len(moves))]
		rules.Apply(board, m)
		walk, cost = append(walk, m), cost+rules.Cost(m)
	}
}

// walkWater scatters a few colours, each enough to fill a tube, over tubes of different capacities.
func walkWater(random *rand.Rand) (datasets.PackLevel, []position) {
	rules := must(water.NewRules(water.Spec{
		Pour: []string{"fit", "whole", "one"}[random.IntN(3)], Finish: []string{"full", "uniform"}[random.IntN(2)],
	}))
	board := make(water.Board, 3+random.IntN(4))
	for i := range board {
		board[i].Capacity = 1 + random.IntN(5)
	}
	for _, tube := range board[1+random.IntN(2):] {
		color := string(rune('A' + random.IntN(3)))
		for left := tube.Capacity; left > 0; {
			if to := &board[random.IntN(len(board))]; len(to.Units) < to.Capacity {
				to.Units, left = to.Units+color, left-1
			}
		}
	}
	start := rules.Format(board)
	var walk []water.Move
	var seen []position
	for {
		var units []int
		for _, tube := range board {
			for _, unit := range tube.Units + strings.Repeat("@", tube.Capacity-len(tube.Units)) {
				units = append(units, int(unit-'@'))
			}
		}
		moves := rules.Moves(nil, board)
		seen = append(seen, position{units, sortedMoves(moves), len(walk), rules.Solved(board)})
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
	for level := range slidetest.Levels(400, 12) {
		packed, seen := walkSlide(random, level)
		levels, want = append(levels, packed), append(want, seen)
	}
	for range 200 {
		packed, seen := walkWater(random)
		levels, want = append(levels, packed), append(want, seen)
	}
	b.open(1200, campaignOf(levels...))
	got := eval[[][]position](b, `const {layouts, levels} = embedded($(".level-set"));
		levels.map((level) => {
			const game = new Game(layouts[level.layout], level);
			const look = () => ({
				Board: game.state.board, Moves: game.moves.map(([a, b]) => (a + 1) + ">" + (b + 1)).sort(), Cost: game.cost, Solved: game.solved,
			});
			const seen = [look(), ...game.solution.map((move) => (game.play(move), look()))];
			game.solution.forEach(() => game.undo());
			if (String(game.state.board) !== String(level.board)) throw new Error("undo does not restore " + level.title);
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

// shortestOfEachKind returns a case of every rule variant that takes a few moves.
func shortestOfEachKind(t *testing.T, puzzle string) []testfiles.Case {
	cases := slices.DeleteFunc(testfiles.Cases(t, puzzle, puzzle+".jsonl"), func(c testfiles.Case) bool { return c.Length < 3 })
	slices.SortStableFunc(cases, func(a, b testfiles.Case) int { return 1000*strings.Compare(a.Kind, b.Kind) + a.Length - b.Length })
	return slices.CompactFunc(cases, func(a, b testfiles.Case) bool { return a.Kind == b.Kind })
}

func testEveryVariant(b *browser) {
	var levels []datasets.PackLevel
	for _, c := range shortestOfEachKind(b.T, "slide") {
		rules, board := slidetest.MustParse(b, c.Level, slidetest.CaseSpec(b, c))
		result := must(must(solve.NewSlide(rules, solve.Options{})).Solve(b.Context(), board))
		levels = append(levels, packLevel("slide", rules.Spec(), c.Level, string(movetext.Append(nil, result.Moves)), c.Length))
	}
	for _, c := range shortestOfEachKind(b.T, "water") {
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
	// Without animations the browser has far less to paint. testQuickClicks has them.
	eval[bool](b, `Element.prototype.animate = () => {}; $("main").style.opacity = 0; true`)
	for i, level := range levels {
		b.click(fmt.Sprintf(`[data-level="%d"]`, i))
		for _, m := range must(movetext.Parse[slide.Move](level.Solution)) {
			// A tile that has only one move makes it at the first click.
			b.click(target(m.From + 1))
			if eval[bool](b, `$('[aria-pressed="true"]') !== null`) {
				b.click(target(m.To + 1))
			}
		}
		if got := eval[string](b, `$("dialog[open] .status").textContent`); got != "Solved in par." {
			b.Errorf("%s under %s ends with %q after %s", level.Board, level.Rules, got, level.Solution)
		}
		b.click(action("close"))
	}
}

func target(n int) string       { return fmt.Sprintf(`dialog[open] [data-target="%d"]`, n) }
func action(name string) string { return fmt.Sprintf(`dialog[open] [data-action="%s"]`, name) }

var (
	twoSlides = packLevel("slide", slide.Spec{}, "1 2 3/0 4 5", "5>4 6>5", 2)
	fewPours  = packLevel("water", water.Spec{Capacity: 2}, "AB/BA/-", "1>3 2>1 2>3", 3)
)

func testControls(b *browser) {
	starred := twoSlides
	starred.Stars = []int64{2, 4, 6}
	locked := packLevel("slide", slide.Spec{Locks: [][2]int{{5, 2}}}, "1 2 3/0 4 5", "1>4 4>1 5>4 6>5", 4)
	b.open(1200, campaignOf(starred, fewPours, locked))
	const count, status = "dialog[open] .count", "dialog[open] .status"

	b.click(`[data-level="0"]`, target(3))
	b.wantText("dialog[open] .par", "par 2")
	b.wantText(status, "Tile 3 has no empty cell next to it.")
	b.wantText(count, "0 moves")
	b.click(target(1), target(2), action("undo"))
	b.wantText(count, "1 move")
	b.click(target(4), target(5), target(6))
	b.wantText(status, "Solved, 2 over par. ★★☆")
	b.click(action("reset"))
	b.wantText(count, "0 moves")
	b.wantText(status, "Pick or drag a tile")

	b.click(action("step"))
	b.wantText(status, "Move 1 of 2.")
	b.click(action("watch"))
	b.wantText(status, "Solved in par. ★★★")

	b.click(action("next"), target(1), target(2))
	b.wantText(status, "That tube is full.")
	b.click(target(1), target(3), target(2), target(3))
	b.wantText(status, "A cannot go on B")
	b.click(action("reset"), action("watch"))
	b.do(chromedp.WaitVisible(chromedp.CSS(`dialog[open] [data-tone="won"]`)))
	b.wantText(count, "3 moves")

	b.click(action("next"), target(5))
	b.wantText(status, "A lock is in the way of tile 4 for 2 more moves.")
}

func testKeyboardAndTouch(b *browser) {
	b.open(380, campaignOf(twoSlides, fewPours))
	eval[bool](b, `$('[data-level="0"]').focus(); true`)
	// The focus starts on the first tile that can move, which is 1.
	b.do(chromedp.KeyEvent(kb.Enter + kb.Enter + "u" + kb.ArrowDown + kb.ArrowRight + kb.Enter + kb.ArrowRight + " "))
	b.wantText("dialog[open] .status", "Solved in par.")
	b.do(chromedp.KeyEvent(kb.Escape))
	for _, selector := range []string{`[data-level="1"]`, target(1), target(3), target(2), target(1), target(2), target(3)} {
		b.do(chromedp.TapXY(b.centre(selector)))
	}
	b.wantText("dialog[open] .status", "Solved in par.")
}

// testQuickClicks clicks at random with no pause, so every animation is cut short, and then compares what is drawn
// with what the targets' labels say of the game.
func testQuickClicks(b *browser) {
	b.open(1200, campaignOf(
		packLevel("slide", slide.Spec{Move: "push"}, "1 2 3/4 0 5/7 8 6", "6>5 9>6", 2),
		packLevel("water", water.Spec{}, "ABAB/BABA/-/-", "", 0),
	))
	for level, pieces := range []string{"12345678", "AAAABBBB"} {
		b.click(fmt.Sprintf(`[data-level="%d"]`, level))
		got := eval[[3]string](b, `const buttons = [...$$("dialog[open] .target"), $('dialog[open] [data-action="undo"]')];
			for (let i = 0, seed = 1; i < 300; i++) buttons[(seed = (seed * 48271) %% 2147483647) %% buttons.length].click();
			document.getAnimations().forEach((a) => a.finish());
			const drawn = $$("dialog[open] .field g use").map((use) => ({
				name: $(use.getAttribute("href")).textContent, box: use.getBoundingClientRect(),
			})).sort((a, b) => b.box.y - a.box.y);
			const inside = (p, r) => p.x + p.width / 2 > r.left && p.x + p.width / 2 < r.right && p.y + p.height / 2 > r.top && p.y + p.height / 2 < r.bottom;
			const targets = buttons.slice(0, -1);
			[
				targets.map((t) => drawn.filter((p) => inside(p.box, t.getBoundingClientRect())).map((p) => p.name).join(" ")).join("/"),
				targets.map((t) => t.ariaLabel.split(": ")[1].replace(/tile |empty/, "")).join("/"),
				drawn.map((p) => p.name).sort().join(""),
			]`)
		if got[0] != got[1] || got[2] != pieces {
			b.Errorf("the page draws %q where the game has %q, with the pieces %s", got[0], got[1], got[2])
		}
		b.click(action("close"))
	}
}
