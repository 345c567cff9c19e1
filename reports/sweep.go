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

// A cell is one of a job's results, under the title of its column. It has no text if the job lacks that result.
type cell struct{ column, text string }

// cells returns the job's row of a sweep's table.
func (j *job) cells() []cell {
	count := cell{"Count", humanize.Comma(j.total.Count)}
	if j.Deals != nil {
		return []cell{count, {"Verdict", j.Deals.Verdict}}
	}
	l, d := j.Levels, j.Levels.Difficulties
	var careful, unsolvable string
	if r := j.rating(row.CarefulDifficulty); r != nil {
		careful = decimal(r.Mean)
	}
	if u := l.unsolvable; u != nil && (u.Unsolvable > 0 || u.Draws > u.Undecided) {
		unsolvable = percent(u.Share)
	}
	return slices.Concat([]cell{
		count,
		{"Median length", textIf(l.Lengths.Optimal > 0, fmt.Sprint(l.Lengths.Middle))},
		{"Mean difficulty", textIf(d.Mean.OK, decimal(d.Mean.V))},
		{"Difficulty range", textIf(d.Count > 0, span(decimal(d.Min), decimal(d.Max)))},
		{"Careful difficulty", careful},
	}, l.cells, []cell{{"Unsolvable draws", unsolvable}})
}

// sweeps returns a table for each sweep among some jobs.
func sweeps(jobs []*job) (all []sweep) {
	swept := slices.DeleteFunc(slices.Clone(jobs), func(j *job) bool { return j.Sweep == nil })
	for _, jobs := range groupBy(swept, func(j *job) any { return j.Sweep.Name }) {
		all = append(all, newSweep(jobs))
	}
	return all
}

// newSweep compares jobs of one puzzle. It leaves out the columns that none of them fills.
func newSweep(jobs []*job) sweep {
	keys := jobs[0].Sweep.Keys
	s := sweep{Title: fmt.Sprintf("Sweep of %s over %s", jobs[0].Sweep.Name, phrase.List(keys)), Columns: slices.Clone(keys)}
	var results []cell
	for i, j := range jobs {
		s.Rows, results = append(s.Rows, sweepRow{job: j}), append(results, j.cells()...)
		for _, value := range j.Sweep.Values {
			s.Rows[i].Cells = append(s.Rows[i].Cells, clip(value))
		}
	}
	for _, column := range groupBy(results, func(c cell) any { return c.column }) {
		if slices.ContainsFunc(column, func(c cell) bool { return c.text != "" }) {
			s.Columns = append(s.Columns, column[0].column)
			for i, c := range column {
				s.Rows[i].Cells = append(s.Rows[i].Cells, cmp.Or(c.text, "–"))
			}
		}
	}
	if !slices.ContainsFunc(jobs, func(j *job) bool { return j.Dealt() || j.Metrics }) {
		s.Note = "Jobs of one length can differ much in difficulty. Set `metrics = true` to compare that too."
	}
	return s
}

// sweepAdvice finds the change of a single swept key that raises a figure of the job the most, and says so. It returns
// nothing if no change gains more than noise, as in a sweep over count.
func (j *job) sweepAdvice(jobs []*job, figure string, noise float64, of func(*levels) float64) (text, remedy string) {
	best := of(j.Levels) + noise
	for _, other := range jobs {
		if j.Sweep == nil || other.Sweep == nil || other.Sweep.Name != j.Sweep.Name || of(other.Levels) <= best {
			continue
		}
		var changed []int
		for i, value := range other.Sweep.Values {
			changed = append(changed, when(value != j.Sweep.Values[i], i)...)
		}
		if len(changed) == 1 {
			key, value := j.Sweep.Keys[changed[0]], clip(other.Sweep.Values[changed[0]])
			best, remedy = of(other.Levels), "Try that value of `"+key+"`."
			text = fmt.Sprintf(" In this sweep, %s = %s raises the %s most: from %s to %s.", key, value, figure, decimal(of(j.Levels)), decimal(best))
		}
	}
	return text, remedy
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
