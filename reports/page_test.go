package reports_test

import (
	"slices"
	"strings"

	"github.com/chromedp/chromedp"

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
		b.click(deal, deal)
	}
}

func testAuditPage(b *browser) {
	b.open(340, oddAudit(b).HTML)
	b.wantSoundPage()
	name, _, _ := strings.Cut(oddName, "\x1b")
	b.wantText(".findings tr:last-child th[scope]", name)
	b.click(".findings tr:last-child button")
	b.wantText("dialog[open] h2", name)
	b.do(chromedp.KeyEvent("s"))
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
