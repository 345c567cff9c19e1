package reports

import (
	"fmt"
	"slices"
	"strings"

	"github.com/puzzlemill/puzzlemill/analyze"
	"github.com/puzzlemill/puzzlemill/datasets"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
)

// compare finds what changed since an earlier run. Now holds the tables of this one.
func (r *Report) compare(run, against *datasets.Run, now *row.Tables) error {
	before, err := readTables(against, true)
	if err != nil {
		return err
	}
	for _, j := range r.jobs {
		if old := against.Plan.Job(j.Name); old != nil && old.Puzzle == j.Puzzle {
			j.before = before.Of(old.Name).Lengths
		}
	}
	r.changes, err = analyze.Drift(
		analyze.DriftRun{Plan: run.Plan, Tables: now, Levels: run.Levels},
		analyze.DriftRun{Plan: against.Plan, Tables: before, Levels: against.Levels})
	r.against, r.notes = against.Plan, append(r.notes, driftNotes(r.changes)...)
	return err
}

// driftNotes asks for attention where a job's results moved and its recipe is not the reason.
func driftNotes(changes []analyze.Change) (notes []note) {
	for _, c := range changes {
		isResult := c.PValue.OK || c.Subject == "failed_tests"
		surprise := isResult && (c.Cause == analyze.CauseVersion || c.Cause == analyze.CauseUnexplained)
		if surprise && !slices.ContainsFunc(notes, func(n note) bool { return n.Job == c.Job }) {
			notes = append(notes, note{Job: c.Job, Tone: advice, Text: "Its results moved, though its recipe gives no reason."})
		}
	}
	return notes
}

// verdictNews says which verdicts changed since the earlier run, if any did.
func (r *Report) verdictNews() string {
	changed := slices.DeleteFunc(slices.Clone(r.changes), func(c analyze.Change) bool { return c.Subject != "verdict" })
	if len(changed) == 0 {
		return ""
	}
	news, _, _ := strings.Cut(changed[0].Text, ".")
	switch {
	case len(changed) > 1:
		return fmt.Sprintf("The verdicts of %d jobs changed.", len(changed))
	case len(r.jobs) > 1:
		return fmt.Sprintf("%s in the job %s.", news, changed[0].Job)
	}
	return news + "."
}

// A comparison is what changed since an earlier run.
type comparison struct {
	Gist  string
	Real  []analyze.Change // the first
	Rest  string           // says how many more there are, if any
	Noise []analyze.Change // the first of what was compared and found no different
}

// comparison returns nil if the report has no earlier run.
func (r *Report) comparison() *comparison {
	if r.against == nil {
		return nil
	}
	var c comparison
	subjects := map[string]int{}
	for _, change := range r.changes {
		subjects[change.Subject]++
		if change.Cause == analyze.CauseNoise {
			c.Noise = append(c.Noise, change)
		} else {
			c.Real = append(c.Real, change)
		}
	}
	since := "since the run with seed “" + clip(r.against.ShownSeed()) + "”"
	if jobs := r.against.Jobs; len(jobs) == 1 && jobs[0].Source != nil {
		since = "since the run on " + clip(jobs[0].Source.File)
	}
	added, mended, removed := subjects["new_finding"], subjects["mended_finding"], subjects["removed_finding"]
	switch {
	case added+mended+removed > 0:
		c.Gist = fmt.Sprintf("The audit has %s and %s %s.", phrase.Count(added, "new finding"), phrase.Count(mended, "mended one"), since)
		if removed > 0 {
			c.Gist += fmt.Sprintf(" Levels that are no longer in the file had %s.", phrase.Count(removed, "finding"))
		}
	case len(c.Real) > 0:
		c.Gist = fmt.Sprintf("%s changed %s.", phrase.Count(len(c.Real), "thing"), since)
	default:
		c.Gist = "Nothing changed " + since + "."
	}
	switch {
	case len(c.Noise) > 0 && len(c.Real) > 0:
		c.Gist += " Also compared, with no clear difference: " + listSubjects(c.Noise) + "."
	case len(c.Noise) > 0:
		c.Gist += " These were compared, and the difference is only sampling noise: " + listSubjects(c.Noise) + "."
	}
	if more := len(c.Real) - maxNotes; more > 0 {
		c.Rest = fmt.Sprintf("The JSON report has %s.", phrase.Count(more, "more change"))
	}
	c.Real, c.Noise = first(maxNotes, c.Real), first(maxNotes, c.Noise)
	return &c
}

// listSubjects says what some changes are about, as in "lengths and statuses in easy and hard; positions in deals".
func listSubjects(changes []analyze.Change) string {
	var jobs, lists []string
	subjectsOf, jobsWith := map[string][]string{}, map[string][]string{}
	for _, c := range changes {
		if subjectsOf[c.Job] == nil {
			jobs = append(jobs, c.Job)
		}
		subjectsOf[c.Job] = append(subjectsOf[c.Job], strings.Replace(c.Subject, "failed_tests", "the tests that failed", 1))
	}
	for _, job := range jobs {
		list := phrase.List(subjectsOf[job])
		if jobsWith[list] == nil {
			lists = append(lists, list)
		}
		jobsWith[list] = append(jobsWith[list], job)
	}
	for i, list := range lists {
		lists[i] = list + " in " + phrase.Some(jobsWith[list])
	}
	return strings.Join(first(maxNotes, lists), "; ")
}
