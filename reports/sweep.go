package reports

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
	"github.com/puzzlemill/puzzlemill/reports/internal/chart"
)

// A sweep is a table that compares the jobs that one job of the recipe was swept into.
type sweep struct {
	Title   string
	Columns []string // the swept keys, and then the results
	Rows    []sweepRow
	Note    string
}

type sweepRow struct {
	*job
	Cells []string
}

// ShortName keeps the end of the job's name, which tells it from the others.
func (r sweepRow) ShortName() string { return abbreviate(r.Name, 33) }

// A sweepColumn is a result that a sweep shows if any of its jobs has it.
type sweepColumn struct {
	title string
	cell  func(j *job) string // "" for none
}

// levelColumn returns a column that only jobs with levels have.
func levelColumn(title string, cell func(l *levels) (text string, ok bool)) sweepColumn {
	return sweepColumn{title, func(j *job) string {
		if j.Levels != nil {
			if text, ok := cell(j.Levels); ok {
				return text
			}
		}
		return ""
	}}
}

var sweepColumns = []sweepColumn{
	{"Count", func(j *job) string { return humanize.Comma(j.total.Count) }},
	{"Verdict", func(j *job) string {
		if j.Deals == nil {
			return ""
		}
		return j.Deals.Verdict
	}},
	levelColumn("Median length", func(l *levels) (string, bool) { return fmt.Sprint(l.Lengths.Middle), l.Lengths.Optimal > 0 }),
	levelColumn("Mean difficulty", func(l *levels) (string, bool) {
		return decimal(l.Difficulties.Mean.V), l.Difficulties.Mean.OK
	}),
	levelColumn("Difficulty range", func(l *levels) (string, bool) {
		return span(decimal(l.Difficulties.Min), decimal(l.Difficulties.Max)), l.Difficulties.Count > 0
	}),
	{"Careful difficulty", func(j *job) string {
		if r := j.rating(row.CarefulDifficulty); r != nil {
			return decimal(r.Mean)
		}
		return ""
	}},
	levelColumn("Hiding costs", func(l *levels) (string, bool) {
		if l.hiding == nil {
			return "", false
		}
		_, _, cost := compareChances(l.hiding.hidden, l.hiding.shown)
		return cost, true
	}),
	{"Spare gives", func(j *job) (gain string) {
		if r := j.rating(row.WinSpare); r != nil {
			_, _, gain = compareChances(r.WinRandom, r.Mean)
		}
		return gain
	}},
	levelColumn("Unsolvable draws", func(l *levels) (string, bool) {
		if l.unsolvable == nil {
			return "", false
		}
		return percent(l.unsolvable.Share), l.unsolvable.Unsolvable > 0 || l.unsolvable.Draws > l.unsolvable.Undecided
	}),
}

// sweeps returns a table for each sweep among some jobs.
func sweeps(jobs []*job) (all []sweep) {
	swept := slices.DeleteFunc(slices.Clone(jobs), func(j *job) bool { return j.Sweep == nil })
	for _, jobs := range groupBy(swept, func(j *job) any { return j.Sweep.Name }) {
		all = append(all, newSweep(jobs))
	}
	return all
}

func newSweep(jobs []*job) sweep {
	keys := jobs[0].Sweep.Keys
	s := sweep{Title: fmt.Sprintf("Sweep of %s over %s", jobs[0].Sweep.Name, phrase.List(keys)), Columns: slices.Clone(keys)}
	for _, j := range jobs {
		r := sweepRow{job: j}
		for _, value := range j.Sweep.Values {
			r.Cells = append(r.Cells, clip(value))
		}
		s.Rows = append(s.Rows, r)
	}
	for _, column := range sweepColumns {
		if !slices.ContainsFunc(jobs, func(j *job) bool { return column.cell(j) != "" }) {
			continue
		}
		s.Columns = append(s.Columns, column.title)
		for i, j := range jobs {
			s.Rows[i].Cells = append(s.Rows[i].Cells, cmp.Or(column.cell(j), "–"))
		}
	}
	if !slices.ContainsFunc(jobs, func(j *job) bool { return j.Dealt() || j.Metrics }) {
		s.Note = "Jobs of one length can differ much in difficulty. Set `metrics = true` to compare that too."
	}
	return s
}

// Figure returns the chart of the jobs' difficulties, or else of their lengths, or nil if they have neither.
func (s sweep) Figure() *figure {
	var difficulties, lengths []chart.Range
	note := "Each bar runs from a job's least to its greatest, and the dot is its mean."
	for _, r := range s.Rows {
		if r.Levels == nil {
			continue
		}
		name, d, n := abbreviate(strings.Join(r.Sweep.Values, ", "), 24), r.Levels.Difficulties, r.Levels.Lengths
		bits := chart.Range{Name: name, Min: d.Min, Mean: d.Mean.V, Max: d.Max}
		if careful := r.rating(row.CarefulDifficulty); careful != nil {
			bits.Ticks = []float64{careful.Mean}
		}
		difficulties = append(difficulties, when(d.Mean.OK, bits)...)
		lengths = append(lengths, when(n.Optimal > 0, chart.Range{Name: name, Min: float64(n.Min), Mean: n.Mean, Max: float64(n.Max)})...)
	}
	title, axis, ranges := "Difficulty by job", difficultyAxis, difficulties
	if ranges == nil {
		title, axis, ranges = "Length by job", lengthAxis, lengths
	}
	if ranges == nil {
		return nil
	}
	if slices.ContainsFunc(ranges, func(r chart.Range) bool { return r.Ticks != nil }) {
		note += " The orange tick is the careful player's mean."
	}
	return &figure{
		Title: title, Note: note,
		SVG: chart.Ranges(chart.Axes{X: axis, Y: strings.Join(s.Rows[0].Sweep.Keys, ", ")}, ranges),
	}
}
