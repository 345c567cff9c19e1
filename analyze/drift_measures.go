package analyze

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/row"
)

// A driftMeasure is one thing to compare between two runs of a job.
type driftMeasure struct {
	subject   string
	title     string             // the subject at the start of a sentence
	contrasts []contrast         // none if either run lacks the data
	event     func(i int) string // what contrast i counts, to follow "40% of"
	mean      string             // names the mean and its unit, around two numbers; empty if there is none
	before    float64
	now       float64
}

// A driftJob is one job of a DriftRun.
type driftJob struct {
	*row.Tables
	job    *plan.Job
	levels iter.Seq2[*row.Level, error]
}

func (r DriftRun) of(job *plan.Job) driftJob {
	return driftJob{r.Tables.Of(job.Name), job, r.Levels(job.Name)}
}

// driftMeasures returns what can be compared between two runs of one job.
func driftMeasures(now, before driftJob) (measures []driftMeasure, err error) {
	if now.job.Dealt() {
		measures = []driftMeasure{positionDrift(now.Positions, before.Positions), orderDrift(now.Orders, before.Orders), bombDrift(now.Sets, before.Sets)}
	} else {
		var ratings []driftMeasure
		ratings, err = ratingDrifts(now, before)
		is, was := now.Tables, before.Tables
		measures = append([]driftMeasure{lengthDrift(is, was), statusDrift(is, was), difficultyDrift(is, was)}, ratings...)
	}
	return slices.DeleteFunc(measures, func(m driftMeasure) bool { return len(m.contrasts) == 0 }), err
}

func lengthDrift(now, before *row.Tables) driftMeasure {
	is, was := lengthHistogram(now.Lengths), lengthHistogram(before.Lengths)
	m, cuts := orderedDrift(is, was)
	m.now, m.before = is.mean(), was.mean()
	m.subject, m.title, m.mean = "lengths", "Shortest lengths", "the mean is %.2f moves, against %.2f"
	m.event = func(i int) string { return fmt.Sprintf("levels have a length of %.0f or less", cuts[i]) }
	return m
}

func difficultyDrift(now, before *row.Tables) driftMeasure {
	bin := func(r row.Difficulty) (float64, int64) { return r.Difficulty, r.Count }
	m, cuts := orderedDrift(countBy(now.Difficulties, bin), countBy(before.Difficulties, bin))
	m.subject, m.title = "difficulty", "Difficulties"
	m.event = func(i int) string {
		return fmt.Sprintf("levels have a difficulty under %g", cuts[i]+row.DifficultyBin)
	}
	is, was := SummarizeDifficulties(now.Difficulties).Mean, SummarizeDifficulties(before.Difficulties).Mean
	if is.OK && was.OK {
		m.mean, m.now, m.before = "the mean is %#.3g bits, against %#.3g", is.V, was.V
	}
	return m
}

func bombDrift(now, before []row.SetCount) driftMeasure {
	bombs := func(r row.SetCount) (float64, int64) { return float64(r.Sets), r.Count }
	is, was := histogram(countBy(now, bombs)), histogram(countBy(before, bombs))
	m, cuts := orderedDrift(is, was)
	m.now, m.before = is.mean(), was.mean()
	m.subject, m.title, m.mean = "bombs", "Bombs", "the mean is %.4g a deal, against %.4g"
	m.event = func(i int) string { return fmt.Sprintf("deals have %.0f or fewer", cuts[i]) }
	return m
}

// orderedDrift contrasts the shares at or below each value, which shows a shift, a spread or a new tail alike.
func orderedDrift(now, before histogram) (m driftMeasure, cuts []float64) {
	c := contrast{beforeOf: before.total(), nowOf: now.total()}
	if c.beforeOf == 0 || c.nowOf == 0 {
		return m, nil
	}
	cuts = keysOfEither(now, before)
	for _, cut := range cuts {
		c.before += before[cut]
		c.now += now[cut]
		m.contrasts = append(m.contrasts, c)
	}
	return m, cuts
}

func statusDrift(now, before *row.Tables) driftMeasure {
	statuses := func(t *row.Tables) map[string]int64 {
		counts := countBy(t.Lengths, func(r row.Length) (string, int64) { return r.Status, r.Count })
		for _, r := range t.Totals {
			if r.GivenUp > 0 {
				counts["given up"] += r.GivenUp
			}
		}
		return counts
	}
	contrasts, names := contrastEach(statuses(now), statuses(before))
	return driftMeasure{
		subject: "statuses", title: "Statuses", contrasts: contrasts,
		event: func(i int) string { return "rows are " + names[i] },
	}
}

func orderDrift(now, before []row.Order) driftMeasure {
	order := func(r row.Order) (string, int64) { return r.Permutation, r.Count }
	contrasts, names := contrastEach(countBy(now, order), countBy(before, order))
	return driftMeasure{
		subject: "orders", title: "Whole orders of the deck", contrasts: contrasts,
		event: func(i int) string { return "deals are in the order " + names[i] },
	}
}

// positionDrift treats each place as a sample of its own, since a deal puts one card there.
func positionDrift(now, before []row.Position) driftMeasure {
	places := func(rows []row.Position) map[int64]map[string]int64 {
		counts := map[int64]map[string]int64{}
		for _, r := range rows {
			if counts[r.Position] == nil {
				counts[r.Position] = map[string]int64{}
			}
			counts[r.Position][r.Piece] += r.Count
		}
		return counts
	}
	m := driftMeasure{subject: "positions", title: "The cards' positions"}
	var cards []string
	var at []int64
	nowAt, beforeAt := places(now), places(before)
	for _, place := range keysOfEither(nowAt, beforeAt) {
		contrasts, names := contrastEach(nowAt[place], beforeAt[place])
		m.contrasts, cards = append(m.contrasts, contrasts...), append(cards, names...)
		at = append(at, slices.Repeat([]int64{place}, len(names))...)
	}
	m.event = func(i int) string { return fmt.Sprintf("deals have card %s in position %d", cards[i], at[i]) }
	return m
}

// contrastEach contrasts each kind of outcome with all the others.
func contrastEach(now, before map[string]int64) (contrasts []contrast, names []string) {
	var c contrast
	names = keysOfEither(now, before)
	for _, name := range names {
		c.beforeOf += before[name]
		c.nowOf += now[name]
	}
	if c.beforeOf == 0 || c.nowOf == 0 {
		return nil, nil
	}
	for _, name := range names {
		c.before, c.now = before[name], now[name]
		contrasts = append(contrasts, c)
	}
	return contrasts, names
}

// countBy adds up the counts of the rows that have each key.
func countBy[R any, K comparable](rows []R, keyAndCount func(R) (K, int64)) map[K]int64 {
	counts := map[K]int64{}
	for _, r := range rows {
		key, count := keyAndCount(r)
		counts[key] += count
	}
	return counts
}

func keysOfEither[M ~map[K]V, K cmp.Ordered, V any](a, b M) []K {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(keys)
	return slices.Compact(keys)
}

// describe gives the figures behind contrast i, with as many decimals as it takes to show the gap.
func (m driftMeasure) describe(i int) string {
	c := m.contrasts[i]
	decimals := 0
	if gap := math.Abs(c.gap()); gap > 0 {
		decimals = max(0, int(math.Ceil(-math.Log10(gap)))-1)
	}
	percent := func(share float64) string { return strconv.FormatFloat(100*share, 'f', decimals, 64) + "%" }
	before, now := c.shares()
	text := fmt.Sprintf("%s of %s, against %s before", percent(now), m.event(i), percent(before))
	if m.mean != "" {
		text += "; " + fmt.Sprintf(m.mean, m.now, m.before)
	}
	return text
}
