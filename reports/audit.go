package reports

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/dustin/go-humanize"

	"github.com/puzzlemill/puzzlemill/datasets"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/internal/phrase"
	"github.com/puzzlemill/puzzlemill/reports/internal/chart"
)

// An audit is what is particular to a job whose levels came from a user's file.
type audit struct {
	Findings []finding // the first, with the serious ones before the advice
	total    int       // of the findings

	lengths, difficulties *chart.Series
}

// A finding is a row of the findings table, ready to show.
type finding struct {
	Tone               tone
	Where, Kind, Words string
	seq                int64
	level              *row.Level // nil if it cannot be played
}

// maxFindings is the number that a page lists. The findings table has all.
const maxFindings = 300

func (j *job) readAudit(run *datasets.Run) error {
	a := &audit{total: len(j.tables.Findings), lengths: chart.NewSeries(1, j.Count), difficulties: chart.NewSeries(1, j.Count)}
	j.Levels.Audit, j.Title = a, fmt.Sprintf("%s from %s", j.Levels.view.name, clip(j.Source.File))
	j.listFindings(failure, "serious finding")
	j.listFindings(advice, "minor finding")

	serious, listed := map[int64]bool{}, map[int64][]*finding{}
	for _, f := range j.tables.Findings {
		serious[f.Seq] = serious[f.Seq] || f.Serious()
	}
	j.headline = auditHeadline(serious, j.total.Count)
	for i, f := range a.Findings {
		listed[f.seq] = append(listed[f.seq], &a.Findings[i])
	}
	var model *row.Level
	mixed := false
	for level, err := range run.Levels(j.Name) {
		if err != nil {
			return err
		}
		if level.Status == row.Invalid {
			continue
		}
		if model == nil {
			model = new(*level)
		}
		mixed = mixed || level.Rules != model.Rules
		for _, f := range listed[level.Seq] {
			f.level = new(*level)
		}
		if level.Length.OK {
			a.lengths.Add(level.Seq+1, float64(level.Length.V), serious[level.Seq])
		}
		if level.Difficulty.OK {
			a.difficulties.Add(level.Seq+1, level.Difficulty.V, serious[level.Seq])
		}
	}
	switch {
	case mixed:
		j.Rules = "The levels differ in size or rules. Open one to read its own."
	case model != nil:
		start, err := newLevelSet("", "", j.options).read(model)
		switch {
		case err == nil:
			j.Rules = start.layout.Words
		case !errors.Is(err, errNotScripted):
			return err
		case j.options.Describe != nil:
			j.Rules = j.options.Describe(j.Job)
		}
	}
	return nil
}

// auditHeadline takes, for each level with findings, whether any is serious.
func auditHeadline(serious map[int64]bool, levels int64) string {
	var faulty int64
	for _, isSerious := range serious {
		if isSerious {
			faulty++
		}
	}
	switch {
	case faulty > 0:
		return fmt.Sprintf("The audit found faults in %s of %s.", humanize.Comma(faulty), phrase.Count(levels, "level"))
	case len(serious) > 0:
		return fmt.Sprintf("The audit found no faults, and has advice on %s.", phrase.Count(len(serious), "level"))
	}
	return "The audit found nothing wrong."
}

// listFindings counts the findings of one tone in a note, and lists them while there is room. The rarest kind comes
// first, so that a thousand duplicates cannot crowd out the one unsolvable level.
func (j *job) listFindings(t tone, noun string) {
	byKind := map[string][]*row.Finding{}
	for i, f := range j.tables.Findings {
		if f.Serious() == (t == failure) {
			byKind[f.Finding] = append(byKind[f.Finding], &j.tables.Findings[i])
		}
	}
	kinds := slices.Sorted(maps.Keys(byKind))
	slices.SortStableFunc(kinds, func(a, b string) int { return len(byKind[a]) - len(byKind[b]) })
	a, total := j.Levels.Audit, 0
	var counts []string
	for _, kind := range kinds {
		total += len(byKind[kind])
		counts = append(counts, fmt.Sprintf("%s (%s)", spelled(kind), humanize.Comma(int64(len(byKind[kind])))))
		for _, f := range first(maxFindings-len(a.Findings), byKind[kind]) {
			where := levelName(f.Name, f.Seq)
			if f.Line.OK {
				where += fmt.Sprint(", line ", f.Line.V)
			}
			a.Findings = append(a.Findings, finding{t, where, spelled(kind), shorten(f.Detail, 300), f.Seq, nil})
		}
	}
	if total > 0 {
		j.note(t, phrase.Count(total, noun)+": "+phrase.List(counts)+".", "")
	}
}

// levelName names a level of a user's file as its findings do.
func levelName(name row.Opt[string], seq int64) string {
	if name.V != "" {
		return clip(name.V)
	}
	return fmt.Sprint("Level ", seq+1)
}

// Rest says how many findings there are past the first so many, if any.
func (a *audit) Rest(shown int) string {
	if a.total <= shown {
		return ""
	}
	return fmt.Sprintf("The findings table has %s.", phrase.Count(a.total-shown, "more finding"))
}
