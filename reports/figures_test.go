package reports_test

import (
	"encoding/json"
	"fmt"
	"html"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/puzzlemill/puzzlemill/datasets"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/reports"
)

// These tests work each figure out afresh from the rows of the levels table, in the most obvious way.

func levelsOf(run *datasets.Run, job string) (levels []row.Level) {
	for level, err := range run.Levels(job) {
		levels = append(levels, *must(level, err))
	}
	return levels
}

// A column is the values that are not null, in rising order.
type column []float64

func columnOf[T int64 | float64](levels []row.Level, of func(row.Level) row.Opt[T]) (c column) {
	for _, level := range levels {
		if value := of(level); value.OK {
			c = append(c, float64(value.V))
		}
	}
	slices.Sort(c)
	return c
}

func lengthsOf(levels []row.Level) column {
	return columnOf(levels, func(l row.Level) row.Opt[int64] { return l.Length })
}

func difficultiesOf(levels []row.Level) column {
	return columnOf(levels, func(l row.Level) row.Opt[float64] { return l.Difficulty })
}

func (c column) max() float64                { return c[len(c)-1] }
func (c column) median() float64             { return (c[(len(c)-1)/2] + c[len(c)/2]) / 2 }
func (c column) quantile(at float64) float64 { return c[int(math.Ceil(at*float64(len(c))))-1] }
func (c column) shareBelow(x float64) float64 {
	below, _ := slices.BinarySearch(c, x)
	return float64(below) / float64(len(c))
}

func (c column) mean() (mean float64) {
	for _, value := range c {
		mean += value / float64(len(c))
	}
	return mean
}

// figuresIn finds a sentence in which each # stands for a figure, and returns those as they are written.
func figuresIn(t *testing.T, text, sentence string) []string {
	t.Helper()
	found := regexp.MustCompile(strings.ReplaceAll(regexp.QuoteMeta(sentence), "#", `(\d+(?:,\d{3})*(?:\.\d+)?)`)).FindStringSubmatch(text)
	if found == nil {
		t.Fatalf("there is no sentence like %q in:\n%.3000s", sentence, text)
	}
	return found[1:]
}

func valueOf(figure string) float64 {
	return must(strconv.ParseFloat(strings.ReplaceAll(figure, ",", ""), 64))
}

// wantFigures checks that each figure of a sentence is its value, rounded to the digits shown and within a twentieth.
func wantFigures(t *testing.T, text, sentence string, values ...float64) {
	t.Helper()
	for i, figure := range figuresIn(t, text, sentence) {
		_, decimals, _ := strings.Cut(figure, ".")
		if off := math.Abs(valueOf(figure) - values[i]); off > min(math.Pow(10, -float64(len(decimals)))/2, values[i]/20)+1e-9 {
			t.Errorf("figure %d of %q is %s, and the tables give %g", i+1, sentence, figure, values[i])
		}
	}
}

func TestTheFiguresOfARatedJobAreTheTables(t *testing.T) {
	const keys = `puzzle = "water"; colors = 4; count = 60; part_rows = 7; metrics = true; hidden = 0.3; empty = ["-", "-:1", "-:2:spare"]`
	run, before := runOf(t, "seed = 1\n"+jobs(keys), 2), runOf(t, jobs(`puzzle = "water"; colors = 4; count = 60; metrics = true`), 2)
	r, levels := must(reports.New(run, before)), levelsOf(run, "a")
	summary, lengths, bits := text(r.Terminal), lengthsOf(levels), difficultiesOf(levels)
	careful := columnOf(levels, func(l row.Level) row.Opt[float64] { return l.CarefulDifficulty })
	wins := 100 * columnOf(levels, func(l row.Level) row.Opt[float64] { return l.WinRandom }).mean()
	carefulWins := 100 * columnOf(levels, func(l row.Level) row.Opt[float64] { return l.WinCareful }).mean()
	spareWins := 100 * columnOf(levels, func(l row.Level) row.Opt[float64] { return l.WinSpare }).mean()

	wantFigures(t, summary, "length runs from # to #, with a median of # and a mean of #.", lengths[0], lengths.max(), lengths.median(), lengths.mean())
	wantFigures(t, summary, "Difficulty runs from # to # bits, with a mean of #.", bits[0], bits.max(), bits.mean())
	wantFigures(t, summary, "careful player it runs from # to # bits, with a mean of #.", careful[0], careful.max(), careful.mean())
	wantFigures(t, summary, "wins #% of games and the random player #%.", carefulWins, wins)
	wantFigures(t, summary, "hiding the rest would cost # points", carefulWins-wins)
	wantFigures(t, summary, "wins from #% to #%: it gives # points.", wins, spareWins, spareWins-wins)
	wantFigures(t, text(r.HTML), "At least half are from # to #, and at least nine in ten from # to #.",
		lengths.quantile(0.25), lengths.quantile(0.75), lengths.quantile(0.05), lengths.quantile(0.95))
	wantFigures(t, text(r.Markdown), "# levels, median length #, difficulty #–#", 60, lengths.median(), bits[0], bits.max())
	wantIn(t, "summary", summary, "par only for a player who sees everything")

	const drift = "#% of levels have a difficulty under #, against #% before; the mean is # bits, against #."
	cut, earlier := valueOf(figuresIn(t, summary, drift)[1]), difficultiesOf(levelsOf(before, "a"))
	wantFigures(t, summary, drift, 100*bits.shareBelow(cut), cut, 100*earlier.shareBelow(cut), bits.mean(), earlier.mean())

	var parsed struct {
		Jobs []struct {
			Difficulty struct{ Min, Mean, Max float64 }
		}
	}
	must(0, json.Unmarshal([]byte(text(r.JSON)), &parsed))
	if got := parsed.Jobs[0].Difficulty; got.Min != bits[0] || got.Max != bits.max() || math.Abs(got.Mean-bits.mean()) > 1e-12 {
		t.Errorf("the JSON has %+v, want %g, %g and %g", got, bits[0], bits.mean(), bits.max())
	}
}

// Hiding is drawn last, so the same job without it has the same levels, and its table says what they are like when shown.
func TestWhatHidingCostsIsMeasuredOnTheSameLevelsShown(t *testing.T) {
	const keys = `puzzle = "water"; colors = 4; empty = 1; count = 12; metrics = true; hidden = `
	carefulWins := func(run *datasets.Run) float64 {
		return 100 * columnOf(levelsOf(run, "a"), func(l row.Level) row.Opt[float64] { return l.WinCareful }).mean()
	}
	hidden, shown := runOf(t, jobs(keys+"1"), 1), runOf(t, jobs(keys+"0"), 1)
	wantFigures(t, text(must(reports.New(hidden, nil)).Terminal),
		"The job's own hiding costs # points: in # levels rated again with every unit shown, the careful player wins #% of games in place of #%.",
		carefulWins(shown)-carefulWins(hidden), 12, carefulWins(shown), carefulWins(hidden))
	if summary := text(must(reports.New(shown, nil)).Terminal); strings.Contains(summary, "own hiding") {
		t.Errorf("nothing is hidden in:\n%s", summary)
	}
}

func TestTheFiguresOfAWalkAreTheTables(t *testing.T) {
	run := runOf(t, jobs(`puzzle = "slide"; size = "2x3"; count = 400; steps = "2..11"`), 1)
	summary, levels := text(must(reports.New(run, nil)).Terminal), levelsOf(run, "a")
	ids := map[string]bool{}
	for _, level := range levels {
		ids[level.ID.V] = true
	}
	distinct := float64(len(ids))
	wantFigures(t, summary, "# levels, solved optimally, with # duplicates (# distinct).", 400, 400-distinct, distinct)
	wantFigures(t, summary, "#% of the levels repeat another", 100*(400-distinct)/400)
	wantFigures(t, summary, "#% of the levels are trivial: their shortest length is # or less", 100*lengthsOf(levels).shareBelow(4), 3)
	for steps := int64(2); steps < 11; steps += 2 {
		band := slices.DeleteFunc(slices.Clone(levels), func(l row.Level) bool { return l.Steps.V/2 != steps/2 })
		wantFigures(t, summary, fmt.Sprintf(" # at %d–%d", steps, steps+1), lengthsOf(band).mean())
	}
}

func TestTheFiguresOfADealAreTheTables(t *testing.T) {
	run := runOf(t, jobs(`puzzle = "water"; colors = 4; count = 50; empty = 1`), 1)
	draws := 50 * columnOf(levelsOf(run, "a"), func(l row.Level) row.Opt[int64] { return l.Draws }).mean()
	summary := text(must(reports.New(run, nil)).Terminal)
	wantFigures(t, summary, "Of # draws, #% were unsolvable", draws, 100*(draws-50)/draws)
	wantFigures(t, summary, "Draws not kept: # unsolvable.", draws-50)
}

func TestAMedianBetweenTwoLengthsIsTheirMean(t *testing.T) {
	r := auditOf(t, "slide", "two.txt", "1 2 3/4 0 5\n1 2 3/0 4 5\n")
	wantIn(t, "summary", text(r.Terminal), "with a median of 1.5 and")
}

func TestARunOfFormat1HasTrueFiguresAndABrowser(t *testing.T) {
	run := must(datasets.Open("../testdata/format1/parquet"))
	r, rated := must(reports.New(run, nil)), 0
	for _, job := range run.Plan.Jobs {
		if bits := difficultiesOf(levelsOf(run, job.Name)); bits != nil {
			_, summary, _ := strings.Cut(text(r.Terminal), job.Name+" (")
			wantFigures(t, summary, "Difficulty runs from # to # bits, with a mean of #.", bits[0], bits.max(), bits.mean())
			rated++
		}
	}
	if rated == 0 {
		t.Error("no job has difficulties")
	}
	wantIn(t, "page", text(r.HTML), "All the job&#39;s levels are here.")
}

func TestASweepHasOneTableAndOneChart(t *testing.T) {
	run := runOf(t, jobs(`puzzle = "water"; count = 20; metrics = true; sweep = { colors = [4, 5], empty = [1, 2] }`), 2)
	r := must(reports.New(run, nil))
	for _, job := range run.Plan.Jobs {
		levels := levelsOf(run, job.Name)
		bits := difficultiesOf(levels)
		wantFigures(t, text(r.Markdown), "| "+strings.Join(job.Sweep.Values, " | ")+" | # | # | # | #–# |",
			20, lengthsOf(levels).median(), bits.mean(), bits[0], bits.max())
	}
	for form, got := range prose(r) {
		wantIn(t, form, got, "Sweep of a over colors and empty", "Mean difficulty")
	}
	if got := strings.Count(text(r.HTML), "<h3>Difficulty by job</h3>"); got != 1 {
		t.Errorf("the page has %d charts of the sweep", got)
	}
}

// pageLevels returns what the page's script is given of the first job's levels.
func pageLevels(page string) []struct{ Seq, Length int64 } {
	_, data, _ := strings.Cut(page, `</defs></svg><script type="application/json">`)
	var set struct{ Levels []struct{ Seq, Length int64 } }
	must(0, json.NewDecoder(strings.NewReader(data)).Decode(&set))
	return set.Levels
}

func TestPicksDifferThoughDifficultiesTie(t *testing.T) {
	// No level of three colours can be lost, so every difficulty is 0.
	run := runOf(t, jobs(`puzzle = "water"; colors = 3; count = 80; metrics = true`), 1)
	page, lengths := text(must(reports.New(run, nil)).HTML), lengthsOf(levelsOf(run, "a"))
	buttons := regexp.MustCompile(`class="level" data-set="j0" data-level="\d+"`).FindAllString(page, -1)
	if slices.Sort(buttons); len(slices.Compact(buttons)) != 9 {
		t.Errorf("the picks are %q", buttons)
	}
	picks := pageLevels(page)
	if got := []float64{float64(picks[0].Length), float64(picks[4].Length), float64(picks[6].Length)}; got[0] != lengths[0] ||
		math.Abs(got[1]-lengths.median()) > 0.5 || got[2] != lengths.max() {
		t.Errorf("the easiest, typical and hardest have the lengths %v, of %v", got, lengths)
	}

	page = text(auditOf(t, "water", "pack.txt", "AAAA/BBBB/-\nAAAB/BBBA/-\n").HTML)
	if picks := pageLevels(page); picks[0].Seq != 1 || strings.Count(page, `class="level"`) != 1 {
		t.Errorf("a solved level is picked: %v", picks)
	}
}

func TestTheBrowserHasAnEvenSampleOfALargeJob(t *testing.T) {
	const count = 20_000
	page := text(reportOf(t, fmt.Sprint(`puzzle = "slide"; size = "3x3"; steps = 8; count = `, count)).HTML)
	levels := pageLevels(page)
	wantFigures(t, html.UnescapeString(page), "Here are # of the job's # levels", float64(len(levels)), count)
	var tenths [10]int
	for _, level := range levels {
		tenths[10*level.Seq/count]++
	}
	if least := slices.Min(tenths[:]); least < 500 || slices.Max(tenths[:]) > least+20 {
		t.Errorf("the tenths of the job have %v levels on the page", tenths)
	}
}

func TestAChangedVerdictIsSaidFirst(t *testing.T) {
	const keys = `puzzle = "cards"; count = 5000; players = 3`
	r := must(reports.New(runOf(t, jobs(keys+`; shuffle = "swap-any"`), 1), runOf(t, jobs(keys), 1)))
	for form, got := range prose(r) {
		wantIn(t, form, got, "The verdict went from pass to fail. The shuffle is biased.")
		if strings.Contains(got, "sampling noise") {
			t.Errorf("the %s calls the change noise", form)
		}
	}
	if first, _, _ := strings.Cut(text(r.Terminal), "\n"); first != "The verdict went from pass to fail." {
		t.Errorf("the terminal starts with %q", first)
	}
}

func TestACampaignsPageShowsWhatEachSlotHas(t *testing.T) {
	level := fewPours
	level.ID, level.Stars, level.MoveLimit = "0123abcd", []int64{4, 6, 9}, row.Some[int64](9)
	pack := packOf(level)
	pack.Levels[0].Tier, pack.Levels[0].Alternates = row.Some("brutal"), []datasets.PackLevel{fewPours}
	var page strings.Builder
	must(0, reports.Campaign(&page, pack))
	wantIn(t, "page", page.String(), `<p class="id">0123abcd</p>`, `<b class="tier">brutal</b>`, "★★★ 4, ★★ 6, ★ 9", "move limit 9", "Level 1, alternate 1")
}

func TestALongPacksPageListsItsNewLevels(t *testing.T) {
	pack := &datasets.Pack{}
	for number := 1; number <= 5001; number++ {
		pack.Levels = append(pack.Levels, datasets.Slot{Slot: number, Stage: 1, By: "length", Target: fewPours.Value, PackLevel: fewPours})
		pack.Changes.Kept = append(pack.Changes.Kept, number)
	}
	pack.Changes.Kept, pack.Changes.Added = pack.Changes.Kept[:5000], []int{5001}
	pack.Levels[6].Target++
	var page strings.Builder
	must(0, reports.Campaign(&page, pack))
	wantIn(t, "page", page.String(), "Kept 5,000 slots (1-5000), added 1 slot (5001) and replaced none.", `id="slot-5001"`, `id="slot-7"`,
		"Level 7</a> is kept from the earlier pack", "does not list the 4,999 kept levels")
}

func TestASweepAdvisesTheChangeThatMattersMost(t *testing.T) {
	run := runOf(t, jobs(`puzzle = "water"; count = 20; metrics = true; sweep = { colors = [4, 5], empty = [1, 2] }`), 2)
	mean := func(job string) float64 { return difficultiesOf(levelsOf(run, job)).mean() }
	_, note, _ := strings.Cut(text(must(reports.New(run, nil)).Terminal), "! a-colors4-empty2: ")
	wantFigures(t, note, "In this sweep, empty = 1 raises the mean difficulty most: from # to #. Try that value of `empty`.",
		mean("a-colors4-empty2"), mean("a-colors4-empty1"))

	summary := text(reportOf(t, `puzzle = "water"; colors = 4; metrics = true; sweep = { count = [10, 20] }`).Terminal)
	if strings.Count(summary, "times in ten. Try fewer `empty` tubes or more `colors`.") != 2 {
		t.Errorf("a sweep over count changes the advice:\n%s", summary)
	}
}
