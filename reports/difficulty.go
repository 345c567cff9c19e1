package reports

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/puzzlemill/puzzlemill/analyze"
	"github.com/puzzlemill/puzzlemill/datasets"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
)

// maxReread is the largest job of format 1 whose levels are read for what its difficulties table lacks.
const maxReread = 100_000

// readTables returns a run's single tables. A run of format 1 has only bins of difficulty, so their ranges and means
// are filled in from its levels, unless the job is too large. Findings are held only to compare two audits.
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

// difficultyFacts give the job's range of difficulty, what hiding costs and what a spare tube gives.
func (j *job) difficultyFacts() (facts []string) {
	l := j.Levels
	if l.hides {
		facts = append(facts, "Units are hidden, so a shortest length is par only for a player who sees everything.")
	}
	if d := l.Difficulties; d.Count > 0 {
		fact := difficultyFact(d, l.Lengths.Count)
		if r := j.rating(row.CarefulDifficulty); r != nil {
			fact += " For the careful player it " + bitsRange(r.Min, r.Mean, r.Max) + "."
		}
		facts = append(facts, fact)
	}
	if r := j.rating(row.WinCareful); r != nil {
		hiding := "hiding them all"
		if l.hides {
			hiding = "hiding the rest"
		}
		counting := ""
		if l.Lengths.Unsolvable > 0 {
			counting = ", counting the levels that cannot be won"
		}
		random, careful, gap := compareChances(r.WinRandom, r.Mean)
		facts = append(facts, fmt.Sprintf(
			"The careful player, who looks under the tops, wins %s of games and the random player %s%s. "+
				"With every unit hidden they would be alike, so %s would cost %s.",
			careful, random, counting, hiding, gap))
	}
	if l.hiding != nil {
		facts = append(facts, l.hiding.fact())
	}
	if r := j.rating(row.WinSpare); r != nil {
		subject := "Opening the spare tube"
		if r.Count < l.Lengths.Count {
			subject = fmt.Sprintf("In the %s rated with a spare tube, opening it", phrase.Count(r.Count, "level"))
		}
		shut, open, gain := compareChances(r.WinRandom, r.Mean)
		facts = append(facts, fmt.Sprintf("%s takes the random player's wins from %s to %s: it gives %s.", subject, shut, open, gain))
	}
	return facts
}

func difficultyFact(d analyze.Difficulties, levels int64) string {
	subject := "Difficulty "
	if d.Count < levels {
		subject = fmt.Sprintf("In the %s with a difficulty, it ", phrase.Count(d.Count, "level"))
	}
	if !d.Mean.OK {
		return fmt.Sprintf("%slies between %g and %g bits.", subject, d.Min, d.Max)
	}
	return subject + bitsRange(d.Min, d.Mean.V, d.Max) + "."
}

func bitsRange(least, mean, most float64) string {
	if decimal(least) == decimal(most) {
		return fmt.Sprintf("is %s bits", decimal(mean))
	}
	return fmt.Sprintf("runs from %s to %s bits, with a mean of %s", decimal(least), decimal(most), decimal(mean))
}

// compareChances words two chances, to as many decimals as show their gap, and what the second gains on the first.
// Sampling can make that a little less than nothing. Between chances too small for points to tell, it is in bits.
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
