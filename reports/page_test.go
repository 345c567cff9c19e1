package reports_test

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/chromedp/chromedp/kb"

	"github.com/puzzlemill/puzzlemill/datasets"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/internal/campaign"
	"github.com/puzzlemill/puzzlemill/internal/games"
	"github.com/puzzlemill/puzzlemill/internal/pipeline"
	"github.com/puzzlemill/puzzlemill/internal/recipe"
	"github.com/puzzlemill/puzzlemill/reports"
)

func testRunPage(b *browser) {
	run := runOf(b, jobs(eightWalk, smallWater, douDizhu, control), 1)
	r := must(reports.New(run, run))
	for _, width := range []int64{340, 1200} {
		b.open(width, r.HTML)
		b.wantSoundPage()
	}

	b.click(`#job-b [data-level="4"]`, action("step"))
	b.wantText("dialog[open] .count", "1 move")
	b.click(action("close"))

	// The centre of the control's map is item 2 in position 2, which is 11 times in 16 under sort-v8.
	b.click("#job-d .cells-area")
	b.wantText("#job-d .readout", "Card 2 in position 2: 1,3")
	b.wantText("#job-d .readout", "chance gives 666.7")

	const shuffle, deal = `#job-c [data-action="shuffle"]`, `#job-c [data-action="deal"]`
	onTable := func() []string {
		return eval[[]string](b, `$$("#job-c .hand").map((hand) => [...hand.children].map((card) => card.title).join(" "))`)
	}
	for stored, err := range run.Deals("c") {
		want := append(slices.Clone(must(stored, err).Hands), stored.Kitty.V)
		if got := onTable(); !slices.Equal(got, want) {
			b.Errorf("deal %d is %q, want %q", stored.Seq, got, want)
		}
		if stored.Seq == 2 {
			break
		}
		b.click(shuffle)
		if strings.Join(onTable(), "") != "" {
			b.Error("Shuffle leaves cards on the table")
		}
		b.click(deal)
	}
	b.click(deal)
	b.wantText("#job-c .dealer .status", "Deal 4 of")
}

func testLevelBrowser(b *browser) {
	run := runOf(b, jobs(`puzzle = "water"; colors = 4; count = 60; hidden = 0.1; metrics = true`), 1)
	levels := levelsOf(run, "a")
	wantMatches := func(match func(l row.Level) bool) {
		b.Helper()
		n := len(levels) - len(slices.DeleteFunc(slices.Clone(levels), match))
		if got := eval[string](b, `$(".browser .status").textContent`); n == 0 || !strings.HasPrefix(got, fmt.Sprint(n, " of the 60 levels")) {
			b.Errorf("the browser says %q, want %d levels", got, n)
		}
	}
	set := func(name, value string) {
		eval[bool](b, `const e = $('[name=%q]'); e.value = %q; e.dispatchEvent(new Event("input", {bubbles: true}))`, name, value)
	}
	b.open(1200, must(reports.New(run, nil)).HTML)
	set("mechanic", "+hidden units")
	set("length-to", "11")
	wantMatches(func(l row.Level) bool { return strings.Contains(l.Board, "?") && l.Length.V <= 11 })
	b.click(`[data-figures="length"] [data-ends="12 13"]`)
	wantMatches(func(l row.Level) bool { return l.Length.V == 12 })
	b.click(`[data-figures="length difficulty"] [data-ends="11 12 0 0.125"]`)
	wantMatches(func(l row.Level) bool { return l.Length.V == 11 && l.Difficulty.V < 0.125 })

	b.click(".show-all")
	set("order", "-difficulty")
	slices.SortStableFunc(levels, func(a, b row.Level) int { return cmp.Compare(b.Difficulty.V, a.Difficulty.V) })
	b.click(".cards :nth-child(3) .star", ".cards :first-child .level", action("star"), action("next"))
	b.wantText("dialog[open] h2", fmt.Sprint("Row ", levels[1].Seq))
	b.click(action("close"))
	b.wantText(".pins textarea", fmt.Sprintf(`pins = { 1 = %q, 2 = %q }`, levels[2].ID.V+" "+levels[2].Board, levels[0].ID.V+" "+levels[0].Board))
	b.wantCount(`.cards [aria-pressed="true"]`, 2)
}

func testSweepTable(b *browser) {
	const keys = `puzzle = "water"; count = 2; colors = 3; metrics = true; sweep = { empty = [["-", "-"], ["-", "-:only=A", "-:spare"]] }`
	run := runOf(b, strings.Replace(jobs(keys), `"a"`, `"`+strings.Repeat("long", 15)+`"`, 1), 1)
	r, name := must(reports.New(run, nil)), run.Plan.Jobs[1].Name
	// The first is a phone held sideways.
	for _, screen := range []struct {
		width int64
		cues  int
	}{{740, 1}, {1200, 0}} {
		b.open(screen.width, r.HTML)
		b.wantCount(".scroll-cue:not([hidden])", screen.cues)
		b.wantText(".sweep tr:last-child a", name[len(name)-12:])
	}
}

func testAuditPage(b *browser) {
	b.open(340, oddAudit(b).HTML)
	b.wantSoundPage()
	b.wantCount(".cards .star:not([hidden])", 3) // a campaign would refuse the unsolvable one
	name, _, _ := strings.Cut(oddName, "\x1b")
	b.wantText(".findings tr:last-child th[scope]", name)
	b.click(".findings tr:last-child button")
	b.wantText("dialog[open] h2", name)
	b.press("s")
	b.wantText("dialog[open] .count", "1 move")
	if eval[bool](b, `$("img") !== null`) {
		b.Error("a name became an element")
	}
}

// wantSoundPage checks that the page fits its screen, and that every link and drawing refers to exactly one element.
func (b *browser) wantSoundPage() {
	b.Helper()
	if extra := eval[int](b, `document.documentElement.scrollWidth - document.documentElement.clientWidth`); extra > 0 {
		b.Errorf("the page is %d pixels wider than the screen", extra)
	}
	broken := eval[[]string](b, `[...new Set($$("a, use").map((e) => e.getAttribute("href")))].filter((id) => $$(id).length !== 1)`)
	if len(broken) > 0 {
		b.Errorf("broken references: %q", broken)
	}
}

// longPack has 500 levels in five stages, with a sliding level in every fifth slot, six tiers and a pin that is off its curve.
func longPack() *datasets.Pack {
	pack := packOf(slices.Repeat([]datasets.PackLevel{fewPours, fewPours, fewPours, fewPours, twoSlides}, 100)...)
	for i := range pack.Levels {
		slot := &pack.Levels[i]
		slot.Stage, slot.Job, slot.Alternates = 1+i/100, slot.Puzzle, []datasets.PackLevel{fewPours, fewPours, fewPours}
		slot.Target, slot.Value = float64(i/20+i%7), float64(i/20+i%7)
		if i%5 == 3 {
			slot.Tier = row.Some(fmt.Sprint("tier ", 1+i/5%6))
		}
	}
	pack.Levels[336].Pinned, pack.Levels[336].Value = true, 40
	return pack
}

func testLongCampaign(b *browser) {
	b.open(380, func(w io.Writer) error { return reports.Campaign(w, longPack()) })
	b.wantSoundPage()
	b.wantCount("figure", 2)
	b.wantCount(".tiers span", 6)
	if colors := eval[int](b, `new Set($$(".tiers i").map((e) => getComputedStyle(e).color)).size`); colors != 6 {
		b.Errorf("six tiers have %d colours", colors)
	}
	if height := eval[int](b, `document.documentElement.scrollHeight`); height > 5000 {
		b.Errorf("the page is %d pixels tall", height)
	}
	b.wantText("#attention", "Level 337 is pinned in stage 4. Its length is 40, and its target is 16 ± 0.")
	b.tap("#attention a")
	b.wantInView("#slot-337")
	b.tap(".jump input")
	b.press("444" + kb.Enter)
	b.wantInView("#slot-444")
	b.wantTappable("#slot-444 .alternates button")
	b.tap("#slot-444 .alternates button")
	b.wantText("dialog[open] h2", "Level 444, alternate 1")
	b.tap(action("close"), ".jump a", `#stages [href="#stage-2"]`)
	b.wantInView("#slot-101")
}

func testStarsAreKept(b *browser) {
	const keys, starred = `puzzle = "water"; colors = 4; count = 8`, `#job-a .cards [aria-pressed="true"]`
	star := func(n int) string { return fmt.Sprintf("#job-a .cards > :nth-child(%d) .star", n) }
	again := b.openOn(380, 800, reportOf(b, keys, keys).HTML)
	b.wantTappable(star(1))
	b.tap(star(3), star(1), star(5))
	pins := eval[string](b, `$("#job-a .pins textarea").value`)

	b.open(380, must(reports.New(runOf(b, "seed = 2\n"+jobs(keys, keys), 1), nil)).HTML)
	b.wantCount(".pins:not([hidden])", 0) // This is another run, whose jobs have the same names.
	again()
	b.wantCount(starred, 3)
	b.wantCount(".pins:not([hidden])", 1)
	b.wantText("#job-a .pins textarea", pins)

	b.tap(`#job-a [name="starred"]`, star(1))
	b.wantCount("#job-a .cards .slot", 2)
	b.tap("#job-a .cards .level", action("star"), action("close"))
	b.wantText("#job-a .browser .status", "1 of the 8 levels")
	again()
	b.wantCount(starred, 1)

	eval[bool](b, `window.confirm = () => true; true`)
	b.tap("#job-a .pins .clear")
	again()
	b.wantCount(starred, 0)

	eval[bool](b, `Storage.prototype.setItem = () => { throw new Error("full") }; true`)
	b.tap(star(2))
	b.wantCount(starred, 1)
	b.wantCount("#job-a .unstored:not([hidden])", 1)
}

// The job has no metrics, and its short walks often end on each other's mirror images.
func testStarredLevelsReachAPack(b *browser) {
	run := runOf(b, jobs(`puzzle = "slide"; size = "3x3"; count = 12; steps = 3`), 1)
	levels := levelsOf(run, "a")
	var earlier int
	later := slices.IndexFunc(levels, func(l row.Level) bool {
		earlier = slices.IndexFunc(levels, func(other row.Level) bool { return other.ID == l.ID })
		return levels[earlier].Board != l.Board
	})
	if later < 0 {
		b.Fatal("the job has no mirror twins")
	}
	other := slices.IndexFunc(levels, func(l row.Level) bool { return l.ID != levels[later].ID })
	star := func(i int) string { return fmt.Sprintf(".cards > :nth-child(%d) .star", i+1) }
	b.open(800, must(reports.New(run, nil)).HTML)
	b.tap(star(earlier), star(later), star(other))
	b.wantCount(star(earlier)+`[aria-pressed="true"]`, 0)

	text := "[[stage]]\njob = \"a\"\n" + eval[string](b, `$(".pins textarea").value`)
	stages := must(recipe.ReadStages(strings.NewReader(text), "stages.toml", run.Plan))
	options := campaign.Options{Resources: pipeline.Resources{Workers: 1, Puzzles: games.Builtin()}}
	var boards []string
	for _, slot := range must(campaign.Build(b.Context(), []*datasets.Run{run}, stages.List, options)).Levels {
		boards = append(boards, slot.Board)
	}
	if want := []string{levels[later].Board, levels[other].Board}; !slices.Equal(boards, want) {
		b.Errorf("the pack has %q, and the starred levels are %q", boards, want)
	}
}
