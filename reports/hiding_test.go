package reports_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/reports"
)

const someLuck = `puzzle = "water"; colors = 4; empty = 1; count = 30; hidden = 0.5; blind = true`

func countLucky(levels []row.Level) (lucky int) {
	for _, level := range levels {
		if level.Status == row.Optimal && !level.NoGuess.V {
			lucky++
		}
	}
	return lucky
}

func TestTheShareThatNeedsLuckLeavesOutUnsolvableLevels(t *testing.T) {
	run := runOf(t, jobs(someLuck+"; allow_unsolvable = true"), 1)
	levels, summary := levelsOf(run, "a"), text(must(reports.New(run, nil)).Terminal)
	wins := columnOf(levels, func(l row.Level) row.Opt[float64] {
		return row.Opt[float64]{V: l.WinBlind.V, OK: l.Status == row.Optimal}
	})
	lucky, solvable := float64(countLucky(levels)), float64(len(wins))
	wantFigures(t, summary, "Luck is needed in # of the # levels for which that is known (#%)", lucky, solvable, 100*lucky/solvable)
	wantFigures(t, summary, "the best play wins #% of first tries, and #% in the worst level", 100*wins.mean(), 100*wins[0])
}

func TestAHeatMapGivesAwayNoHiddenUnits(t *testing.T) {
	for keys, want := range map[string]bool{
		"count = 1; hidden = 1":   false,
		"count = 5; hidden = 0.5": false,
		"count = 40; hidden = 1":  true,
		"count = 1":               true,
	} {
		page := text(reportOf(t, `puzzle = "water"; colors = 4; `+keys).HTML)
		if got := strings.Contains(page, "Where each colour lies"); got != want {
			t.Errorf("with %s, that the page has a heat map is %v", keys, got)
		}
	}
}

func testFilterByLuck(b *browser) {
	run := runOf(b, jobs(someLuck), 1)
	lucky := countLucky(levelsOf(run, "a"))
	b.open(1200, must(reports.New(run, nil)).HTML)
	for value, want := range map[string]int{"false": lucky, "true": 30 - lucky} {
		eval[bool](b, `const e = $('[name="noGuess"]'); e.value = %q; e.dispatchEvent(new Event("input", {bubbles: true}))`, value)
		b.wantText(".browser .status", fmt.Sprint(want, " of the 30 levels"))
		marked := eval[int](b, `$$(".cards .level").filter((card) => card.textContent.includes("needs luck")).length`)
		if shown := eval[int](b, `$$(".cards .level").length`); value == "false" && marked != shown || value == "true" && marked != 0 {
			b.Errorf("with no_guess %s, %d of %d cards say that they need luck", value, marked, shown)
		}
	}
}
