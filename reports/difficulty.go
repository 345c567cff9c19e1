package reports

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/puzzlemill/puzzlemill/datasets"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
)

// maxReread is the largest job of format 1 whose levels are read for what its difficulties table lacks.
const maxReread = 100_000

// readTables returns the tables that sum up a run. The findings can be millions, so it reads them only when asked to.
//
// Format 1 stored only the count of each bin of difficulty. For such a run it works out each bin's range and mean from
// the levels. A job that is too large for that is reported with the outer edges of its bins, and no mean.
func readTables(run *datasets.Run, withFindings bool) (*row.Tables, error) {
	read := run.Summary
	if withFindings {
		read = run.Tables
	}
	tables, err := read()
	if err != nil {
		return nil, err
	}
	bins := map[string]map[difficultyBin]*row.Difficulty{}
	for i, r := range tables.Difficulties {
		if job := run.Plan.Job(r.Job); r.Mean.OK || job == nil || job.Count > maxReread {
			continue
		}
		if bins[r.Job] == nil {
			bins[r.Job] = map[difficultyBin]*row.Difficulty{}
		}
		bins[r.Job][difficultyBin{r.Length, r.Difficulty}] = &tables.Difficulties[i]
	}
	for _, job := range run.Plan.Jobs {
		if bins[job.Name] == nil {
			continue
		}
		for level, err := range run.Levels(job.Name) {
			if err != nil {
				return nil, err
			}
			d := level.Difficulty
			bin := bins[job.Name][difficultyBin{level.Length, math.Floor(max(0, d.V)/row.DifficultyBin) * row.DifficultyBin}]
			if !d.OK || bin == nil {
				continue
			}
			if !bin.Mean.OK {
				bin.Min, bin.Max = d, d
			}
			bin.Min.V, bin.Max.V, bin.Mean = min(bin.Min.V, d.V), max(bin.Max.V, d.V), row.Some(bin.Mean.V+d.V/float64(bin.Count))
		}
	}
	return tables, nil
}

type difficultyBin struct {
	length row.Opt[int64]
	from   float64
}

// rating returns the job's row of the ratings table for a metric, or nil.
func (j *job) rating(metric string) *row.Rating {
	if i := slices.IndexFunc(j.tables.Ratings, func(r row.Rating) bool { return r.Metric == metric }); i >= 0 {
		return &j.tables.Ratings[i]
	}
	return nil
}

// difficultyFact gives the range of difficulty of a job that has one.
func (j *job) difficultyFact() string {
	d, fact := j.Levels.Difficulties, "Difficulty "
	if d.Count < j.Levels.Lengths.Count {
		fact = fmt.Sprintf("In the %s with a difficulty, it ", phrase.Count(d.Count, "level"))
	}
	if d.Mean.OK {
		fact += bitsRange(d.Min, d.Mean.V, d.Max) + "."
	} else {
		fact += fmt.Sprintf("lies between %g and %g bits.", d.Min, d.Max)
	}
	if r := j.rating(row.CarefulDifficulty); r != nil {
		fact += " For the careful player it " + bitsRange(r.Min, r.Mean, r.Max) + "."
	}
	return fact
}

func bitsRange(least, mean, most float64) string {
	if decimal(least) == decimal(most) {
		return fmt.Sprintf("is %s bits", decimal(mean))
	}
	return fmt.Sprintf("runs from %s to %s bits, with a mean of %s", decimal(least), decimal(most), decimal(mean))
}

// compareChances writes two chances with enough decimals to tell them apart, and what the second gains on the first.
// The gain is in points, or in bits where both chances are tiny. A loss can only be sampling noise, and reads "nothing".
func compareChances(from, to float64) (fromText, toText, gain string) {
	const negligible, rare = 1e-9, 0.001
	gap, decimals := to-from, max(percentDecimals(from), percentDecimals(to))
	switch {
	case gap <= negligible*to:
		gain = "nothing"
	case to < rare && from > 0:
		gain = counted(decimal(math.Log2(to/from)), "bit")
	default:
		gain, decimals = counted(strings.TrimSuffix(percent(gap), "%"), "point"), max(decimals, percentDecimals(gap))
	}
	return percentTo(from, decimals), percentTo(to, decimals), gain
}

func counted(figure, unit string) string {
	if figure != "1" {
		unit += "s"
	}
	return figure + " " + unit
}
