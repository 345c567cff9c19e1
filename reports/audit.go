package reports

import (
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/puzzlemill/puzzlemill/analyze"
	"github.com/puzzlemill/puzzlemill/datasets"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
	"github.com/puzzlemill/puzzlemill/reports/internal/chart"
)

// An audit is what is particular to a job whose levels came from a user's file.
type audit struct {
	Findings []finding // the first, with the serious ones before the advice
	total    int       // of the findings
	all      iter.Seq2[*row.Finding, error]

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
	a := &audit{all: run.Findings(), lengths: chart.NewSeries(1, j.Count), difficulties: chart.NewSeries(1, j.Count)}
	j.Levels.Audit, j.Title = a, fmt.Sprintf("%s from %s", j.Levels.view.name, clip(j.Source.File))
	found, err := countFindings(a.all)
	if err != nil {
		return err
	}
	j.listFindings(found.kinds, failure, "serious finding")
	j.listFindings(found.kinds, advice, "minor finding")
	if j.Count > analyze.MaxNearCopyLevels {
		j.note(advice, "Only the first "+phrase.Count(analyze.MaxNearCopyLevels, "level")+" were compared in the search for near copies.", "")
	}
	j.headline = found.headline(j.total.Count)
	listed := map[int64][]*finding{}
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
			model = level.Clone()
		}
		if int64(len(j.Levels.sample))*j.Count <= level.Seq*int64(j.sampleSize) {
			j.Levels.sample = append(j.Levels.sample, *level.Clone())
		}
		j.Levels.hides = j.Levels.hides || j.Levels.view.hides(level)
		mixed = mixed || level.Rules != model.Rules
		for _, f := range listed[level.Seq] {
			f.level = level.Clone()
		}
		_, serious := slices.BinarySearch(found.faulty, level.Seq)
		if level.Length.OK {
			a.lengths.Add(level.Seq+1, float64(level.Length.V), serious)
		}
		if level.Difficulty.OK {
			a.difficulties.Add(level.Seq+1, level.Difficulty.V, serious)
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

// findingCounts are what a report keeps of the findings table, which may have millions of rows.
type findingCounts struct {
	kinds  map[string]*findingKind
	faulty []int64 // the seq of each level with a serious finding, in order
	levels int64   // with any finding
}

type findingKind struct {
	count int
	first []finding // up to maxFindings
}

func countFindings(findings iter.Seq2[*row.Finding, error]) (*findingCounts, error) {
	c, lastSeq := &findingCounts{kinds: map[string]*findingKind{}}, int64(-1)
	for f, err := range findings {
		if err != nil {
			return nil, err
		}
		if f.Seq != lastSeq {
			c.levels, lastSeq = c.levels+1, f.Seq
		}
		t := advice
		if f.Serious() {
			t = failure
			if len(c.faulty) == 0 || c.faulty[len(c.faulty)-1] != f.Seq {
				c.faulty = append(c.faulty, f.Seq)
			}
		}
		kind := c.kinds[f.Finding]
		if kind == nil {
			kind = new(findingKind)
			c.kinds[f.Finding] = kind
		}
		kind.count++
		if len(kind.first) < maxFindings {
			where := levelName(f.Name, f.Seq)
			if f.Line.OK {
				where += fmt.Sprint(", line ", f.Line.V)
			}
			kind.first = append(kind.first, finding{t, strings.Clone(where), strings.Clone(spelled(f.Finding)), strings.Clone(shorten(f.Detail, 300)), f.Seq, nil})
		}
	}
	return c, nil
}

func (c *findingCounts) headline(levels int64) string {
	switch {
	case len(c.faulty) > 0:
		return fmt.Sprintf("The audit found faults in %s of %s.", humanize.Comma(int64(len(c.faulty))), phrase.Count(levels, "level"))
	case c.levels > 0:
		return fmt.Sprintf("The audit found no faults, and has advice on %s.", phrase.Count(c.levels, "level"))
	}
	return "The audit found nothing wrong."
}

// listFindings counts the findings of one tone in a note, and lists them while there is room. The rarest kind comes
// first, so that a thousand duplicates cannot crowd out the one unsolvable level.
func (j *job) listFindings(kinds map[string]*findingKind, t tone, noun string) {
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(kinds)), func(name string) bool { return kinds[name].first[0].Tone != t })
	slices.SortStableFunc(names, func(a, b string) int { return kinds[a].count - kinds[b].count })

	a, total := j.Levels.Audit, 0
	var counts []string
	for _, name := range names {
		total += kinds[name].count
		counts = append(counts, fmt.Sprintf("%s (%s)", spelled(name), humanize.Comma(int64(kinds[name].count))))
		a.Findings = append(a.Findings, first(maxFindings-len(a.Findings), kinds[name].first)...)
	}
	a.total += total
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
