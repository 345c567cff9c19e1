package reports_test

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/chromedp/chromedp/kb"

	"github.com/puzzlemill/puzzlemill/datasets"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/internal/testutil/slidetest"
	"github.com/puzzlemill/puzzlemill/puzzle/slide"
	"github.com/puzzlemill/puzzlemill/puzzle/water"
	"github.com/puzzlemill/puzzlemill/reports"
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

func packOf(levels ...datasets.PackLevel) *datasets.Pack {
	var pack datasets.Pack
	for i, level := range levels {
		pack.Levels = append(pack.Levels, datasets.Slot{Slot: i + 1, Stage: 1, By: "length", PackLevel: level})
	}
	return &pack
}

// campaignOf returns what writes a page on which the levels can be played.
func campaignOf(levels ...datasets.PackLevel) func(io.Writer) error {
	return func(w io.Writer) error { return reports.Campaign(w, packOf(levels...)) }
}

func target(n int) string       { return fmt.Sprintf(`dialog[open] [data-target="%d"]`, n) }
func action(name string) string { return fmt.Sprintf(`dialog[open] [data-action="%s"]`, name) }

const count, status = "dialog[open] .count", "dialog[open] .status"

var (
	twoSlides = packLevel("slide", slide.Spec{}, "1 2 3/0 4 5", "5>4 6>5", 2)
	fewPours  = packLevel("water", water.Spec{Capacity: 2}, "AB/BA/-", "1>3 2>1 2>3", 3)
)

func testControls(b *browser) {
	starred := twoSlides
	starred.Stars = []int64{2, 4, 6}
	locked := packLevel("slide", slide.Spec{Locks: [][2]int{{5, 2}}}, "1 2 3/0 4 5", "1>4 4>1 5>4 6>5", 4)
	b.open(1200, campaignOf(starred, fewPours, locked))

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
	b.click(action("undo"))
	b.wantText(count, "4 moves")

	// After a stray move, the hint and the solution go on from where the game stands.
	b.click(action("reset"), target(1), action("hint"))
	b.wantText(status, "Hint: move tile 1 towards the marked cell. That way the level takes 3 more moves.")
	b.click(action("step"))
	b.wantText(status, "Move 2 of 4.")
	b.click(action("reset"))
	b.click(action("step"))
	b.wantText(status, "Move 1 of 2.")
	b.click(action("watch"))
	b.wantText(status, "Solved in par. ★★★")

	b.click(action("next"), target(1), target(2))
	b.wantText(status, "That tube is full.")
	b.click(target(1), target(3), target(2), target(3))
	b.wantText(status, "A cannot go on B")
	b.click(action("reset"), action("watch"))
	b.await(`$('dialog[open] [data-tone="won"]')`)
	b.wantText(count, "3 moves")

	b.click(action("next"), target(5))
	b.wantText(status, "A lock is in the way of tile 4 for 2 more moves.")
	b.click(target(1), target(4))
	b.wantText(status, "A lock on cell 5 opened.")
	b.wantCount("dialog[open] .field use.opened", 1)
}

func testMarks(b *browser) {
	b.open(1200, campaignOf(
		packLevel("water", water.Spec{Capacity: 2, Seal: true}, "?AB/?BA/CD:lock=1/DC:lock=A/-/-:only=C/-:in/-:spare", "1>5", 9),
		packLevel("water", water.Spec{Capacity: 2}, "AB/AB/-:in/-:in", "1>3 2>3 2>1", 3),
	))
	shown := func() string {
		return eval[string](b, `$$("dialog[open] .field g use").map((use) => $(use.getAttribute("href")).textContent).sort().join("")`)
	}
	b.click(`[data-level="0"]`)
	b.wantText("dialog[open] .par", "par 9 for a player who sees everything")
	b.wantText("dialog[open] .marks", "Tube 6 takes only C.")
	b.wantCount("dialog[open] .notation code[hidden]", 1)
	b.click(action("notation"))
	b.wantCount("dialog[open] .notation code[hidden]", 0)
	for _, refused := range []struct {
		from, to int
		why      string
	}{
		{3, 0, "locked until 1 tube is complete"}, {1, 4, "locked until a tube of A is complete"}, {1, 6, "takes only C"},
		{7, 0, "only fills"}, {1, 8, "the spare tube"},
	} {
		b.click(target(refused.from))
		if refused.to > 0 {
			b.click(target(refused.to))
		}
		b.wantText(status, refused.why)
	}
	start := shown()
	b.click(target(1), target(5), target(2), target(1))
	b.wantText(status, "A lock on tube 3 opened. A lock on tube 4 opened.")
	b.wantCount("dialog[open] .field use.opened", 2)
	b.click(target(1))
	b.wantText(status, "sealed")
	played := shown()
	b.click(action("undo"), action("undo"))
	b.wantCount("dialog[open] .field use.opened", 0)
	if start != "??ABCCDD" || played != "AABBCCDD" || shown() != start {
		b.Errorf("the units are %s at the start, %s after two pours, and %s after Undo", start, played, shown())
	}

	// The two units of B can never meet once each is in a tube that only fills.
	b.click(action("next"), target(1), target(3), target(2), target(4), target(1), target(2), action("step"))
	b.wantText(status, "This position is lost. Undo 2 moves to reach one that can be solved.")
	b.wantText(count, "3 moves")
}

func testDragging(b *browser) {
	glide := packLevel("slide", slide.Spec{Move: "glide"}, "1 0 0/2 3 4", "", 0)
	b.open(600, campaignOf(twoSlides, fewPours, glide))
	b.click(`[data-level="0"]`)
	tile := b.centre(target(5))
	b.gesture(gesture{path: []point{tile, {tile.x, tile.y - 25}}})
	b.wantText(count, "0 moves")
	b.gesture(gesture{touch: true, path: []point{tile, {tile.x - 18, tile.y + 2}, {tile.x - 30, tile.y + 4}}})
	b.wantText(count, "1 move")
	// This drag ends outside the dialog.
	b.gesture(gesture{path: []point{b.centre(target(6)), {2, tile.y}}})
	b.wantText(status, "Solved in par.")

	b.click(action("next"))
	b.gesture(gesture{path: []point{b.centre(target(1)), b.centre(target(2))}})
	b.wantText(status, "That tube is full.")
	b.gesture(gesture{path: []point{b.centre(target(1)), b.centre(target(3))}})
	b.wantText(count, "1 move")

	b.click(action("next"))
	b.gesture(gesture{path: []point{b.centre(target(1)), b.centre(target(3))}})
	b.wantCount(target(3)+`[aria-label$="tile 1"]`, 1)
}

func testTheDialogStaysOpen(b *browser) {
	b.open(1200, campaignOf(slices.Repeat([]datasets.PackLevel{twoSlides}, 40)...))
	// These lie beside the dialog and beneath it.
	for _, level := range []int{0, 2, 3} {
		b.gesture(gesture{double: true, path: []point{b.centre(fmt.Sprintf(`[data-level="%d"]`, level))}})
		b.wantText(count, "0 moves")
		b.wantText(status, "Pick or drag")
		b.gesture(gesture{path: []point{b.centre("dialog[open] h2"), {5, 5}}})
		b.wantCount("dialog[open]", 1)
		b.gesture(gesture{path: []point{{5, 5}}})
		b.wantCount("dialog[open]", 0)
	}

	b.click(`[data-level="0"]`, action("next"))
	before := eval[float64](b, `scrollY`)
	b.check(b.driver.wheel(point{5, 300}, 400))
	if after := eval[float64](b, `new Promise((done) => setTimeout(() => done(scrollY), 150))`); after != before {
		b.Errorf("the wheel scrolled the page from %g to %g", before, after)
	}
	eval[bool](b, `history.back(); true`)
	b.await(`!$("dialog[open]")`)
	b.wantCount(".slot", 40)
}

func testAPhoneHeldSideways(b *browser) {
	b.openOn(740, 340, campaignOf(packLevel("water", water.Spec{}, "ABCD/EFGH/IJAB/CDEF/GHIJ/ABCD/EFGH/IJAB/CDEF/GHIJ/-/-:lock=1", "", 0)))
	b.click(`[data-level="0"]`)
	if cut := eval[[]string](b, `[".field", ".controls"].filter((part) => {
		const box = $("dialog[open] " + part).getBoundingClientRect();
		return box.top < 0 || box.bottom > $("dialog[open]").getBoundingClientRect().bottom;
	})`); len(cut) > 0 {
		b.Errorf("%q are cut off", cut)
	}
}

func testFrames(b *browser) {
	own := datasets.PackLevel{Puzzle: "pegs", Board: "AB/-", Solution: "1>2 1>2"}
	unnamed := packLevel("water", map[string]any{"capacity": 2, "ice": true}, fewPours.Board, fewPours.Solution, 3)
	framed := reports.Options{Frames: func(*row.Level) ([]reports.Frame, error) {
		return []reports.Frame{{Picture: "B|\nA|\n--"}, {Picture: "AB\n--", Words: "move B"}, {Picture: "|A\n|B\n--", Words: "move <A>"}}, nil
	}}
	b.open(600, func(w io.Writer) error { return framed.Campaign(w, packOf(own, unnamed)) })
	b.wantText(".stage > p", "Pick one to watch it.")
	for _, opener := range []string{`[data-level="0"]`, action("next")} {
		b.click(opener, action("step"))
		b.wantText(status, "Move 1 of 2: move B.")
		b.wantCount("dialog[open] .field g use", 4)
		b.click(action("step"))
		b.wantText(status, "Move 2 of 2: move <A>. Solved.")
		b.wantCount("dialog[open] .target", 0)
	}

	b.open(600, campaignOf(own, unnamed))
	b.wantText(`[data-level="1"] code`, "AB/BA/-")
	b.click(`[data-level="0"]`)
	b.wantText(status, "Solution: 1>2 1>2")
}

func testKeyboardAndTouch(b *browser) {
	b.open(380, campaignOf(twoSlides, fewPours))
	eval[bool](b, `$('[data-level="0"]').focus(); true`)
	// The focus starts on the first tile that can move, which is 1.
	b.press(kb.Enter + kb.Enter + "u" + kb.ArrowDown + kb.ArrowRight + kb.Enter + kb.ArrowRight + " ")
	b.wantText("dialog[open] .status", "Solved in par.")
	b.press("rh" + kb.Enter + "h" + kb.Enter) // a hint takes the focus to its move
	b.wantText("dialog[open] .status", "Solved in par.")
	b.press(kb.Escape)
	for _, selector := range []string{`[data-level="1"]`, target(1), target(3), target(2), target(1), target(2), target(3)} {
		b.gesture(gesture{touch: true, path: []point{b.centre(selector)}})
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

func testFollowingAHint(b *browser) {
	b.open(380, campaignOf(fewPours, twoSlides))
	b.tap(`[data-level="0"]`, action("hint"))
	b.wantText(status, "Hint: pour B from tube 1 into tube 3.")
	b.tap(target(1))
	b.wantText(status, "Hint: pour B from tube 1 into tube 3.")
	b.tap(target(3))
	b.wantText(count, "1 move")
	b.click(action("hint"), target(2), target(1))
	b.wantText(count, "2 moves")
	b.tap(action("hint"), target(3)) // The marked tube alone will do.
	b.wantText(status, "Solved in par.")
	// A player may also ignore the hint, and pick another tube.
	b.tap(action("reset"), action("hint"), target(2))
	b.wantText(status, "Now pick one of the marked places.")
	b.tap(target(3))
	b.wantCount(target(3)+`[aria-label$=": A"]`, 1)

	b.tap(action("next"), action("hint"), target(5))
	b.wantText(count, "1 move")
}

func testSwipes(b *browser) {
	const far = 40 // pixels, so that the finger ends over no other cell
	wrap := packLevel("slide", slide.Spec{Wrap: true}, "1 2 0/3 4 5/6 7 8", "", 0)
	pocket := packLevel("slide", slide.Spec{Pockets: 1}, "1 2 3/4 5 6/7 0 8+0", "", 0)
	b.open(380, campaignOf(wrap, pocket))
	wantAfter := func(cell int, right, down float64, holder int, tile string) {
		b.Helper()
		b.swipe(target(cell), right, down)
		b.wantCount(fmt.Sprintf(`%s[aria-label$="tile %s"]`, target(holder), tile), 1)
	}
	b.tap(`[data-level="0"]`)
	wantAfter(1, far, 0, 1, "1") // Tile 2 is in the way, though the blank lies in that direction.
	wantAfter(1, -far, 3, 3, "1")
	wantAfter(7, 0, far, 1, "6")
	wantAfter(1, 0, -far, 7, "6")

	b.tap(action("next"))
	wantAfter(2, 0, far, 2, "2")
	wantAfter(4, far, far/2, 4, "4")
	wantAfter(7, far, 0, 8, "7")
	wantAfter(9, -far, 5, 9, "8")
	wantAfter(8, 0, far, 10, "7")
	wantAfter(10, 0, -far, 8, "7")
}

// knights returns a board whose edges are a knight's moves.
func knights(rows, columns int) datasets.PackLevel {
	var spec slide.Spec
	tiles := make([]int, rows*columns)
	for a := range tiles {
		tiles[a] = (a + 1) % len(tiles)
		for z := a + 1; z < len(tiles); z++ {
			if product := (z/columns - a/columns) * (z%columns - a%columns); product == 2 || product == -2 {
				spec.Edges = append(spec.Edges, [2]int{a + 1, z + 1})
			}
		}
	}
	tiles[0], tiles[1] = tiles[1], tiles[0]
	return packLevel("slide", spec, slidetest.Notation(tiles, columns), "", 0)
}

func graphLevels() []datasets.PackLevel {
	ring := slide.Spec{Edges: [][2]int{{1, 2}, {2, 3}, {3, 4}, {4, 5}, {5, 6}, {6, 1}, {1, 3}}}
	var complete slide.Spec
	for pair := range 12 * 12 {
		if a, z := pair/12+1, pair%12+1; a < z {
			complete.Edges = append(complete.Edges, [2]int{a, z})
		}
	}
	return []datasets.PackLevel{
		packLevel("slide", ring, "2 3 4/5 0 1", "", 0), packLevel("slide", ring, "2 3 4 5 0 1", "", 0), knights(3, 3), knights(4, 4),
		packLevel("slide", complete, "2 1 3 4/5 6 7 8/9 10 11 0", "", 0),
	}
}

// testEdges follows each line that is drawn, and lists the cells that it touches. They must be the two of one edge.
func testEdges(b *browser) {
	levels := graphLevels()
	b.open(380, campaignOf(levels...))
	for i, level := range levels {
		var spec slide.Spec
		b.check(json.Unmarshal([]byte(level.Rules), &spec))
		var want []string
		for _, edge := range spec.Edges {
			want = append(want, fmt.Sprint(min(edge[0], edge[1]), max(edge[0], edge[1])))
		}
		slices.Sort(want)
		got := eval[[]string](b, `const cells = $$("#packboard%[1]d .cell").map((cell) => cell.getBBox());
			$$("#packboard%[1]d .edge").map((line) => {
				const points = Array.from({length: 51}, (_, i) => line.getPointAtLength(line.getTotalLength() * i / 50));
				const touches = (c) => points.some((p) => p.x > c.x - 8 && p.x < c.x + c.width + 8 && p.y > c.y - 8 && p.y < c.y + c.height + 8);
				return cells.flatMap((c, i) => touches(c) ? [i + 1] : []).join(" ");
			}).sort()`, i)
		if !slices.Equal(got, want) {
			b.Errorf("the lines of %s join %q, want %q", level.Board, got, want)
		}
		b.wantCount(fmt.Sprintf("#packboard%d .cell-number", i), len(strings.Fields(strings.ReplaceAll(level.Board, "/", " "))))
	}
	b.tap(`[data-level="2"]`, target(1))
	if lit := eval[int](b, `$("dialog[open] .field .glow").getAttribute("d").split("M").length - 1`); lit != 2 {
		b.Errorf("a corner of the knights' board lights up %d lines", lit)
	}
	b.swipe(target(2), 12, 24)
	b.wantCount(target(9)+`[aria-label$="tile 1"]`, 1)
}
