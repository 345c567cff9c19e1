package reports

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/puzzlemill/puzzlemill/analyze"
	"github.com/puzzlemill/puzzlemill/datasets"
	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
)

// A Report is what there is to say about one run.
type Report struct {
	plan     *plan.Plan
	planHash string // tells the run from any other
	jobs     []*job
	notes    []note // what needs attention, failures first
	against  *plan.Plan
	changes  []analyze.Change
	timedOut bool
}

// A job is what there is to say about one job of the run. It has either Levels or Deals.
type job struct {
	*plan.Job
	options    Options
	sampleSize int
	peers      int // the jobs of the run that have a section, which share the work of a report
	tables     *row.Tables
	total      row.Total
	before     []row.Length // the same job's lengths in the earlier run

	headline string // for a run of this job alone, if there is a better one than the run's

	Title string   // what it makes, such as "4×4 sliding tiles"
	Rules string   // in sentences
	Gist  string   // its result in a few words
	Facts []string // its results in sentences
	Notes []note

	Levels *levels
	Deals  *deals
}

// A note asks for the reader's attention.
type note struct {
	Job    string // empty for the run as a whole
	Tone   tone
	Text   string // may quote a user's file
	Remedy string // our own words, with recipe keys in backquotes
}

// A tone is how well something went. The page's styles know the same names.
type tone string

const (
	good    tone = "good"
	advice  tone = "advice"
	failure tone = "failure" // a check did not hold
)

// New reads a run and, unless against is nil, compares it with that earlier one. It reads the run's single tables, a
// few stored deals, a sample of the levels and all of an audit's, so its cost does not grow with a generated job's count.
// A puzzle's View may rate a few of the sampled levels again.
func (o Options) New(run, against *datasets.Run) (*Report, error) {
	tables, err := readTables(run, against != nil)
	if err != nil {
		return nil, err
	}
	r := &Report{plan: run.Plan, planHash: run.Manifest.PlanSHA256, timedOut: run.Manifest.TimedOut}
	sizes := sampleSizes(run.Plan.Jobs)
	for i := range run.Plan.Jobs {
		j := &job{Job: &run.Plan.Jobs[i], options: o, sampleSize: sizes[run.Plan.Jobs[i].Name], tables: tables.Of(run.Plan.Jobs[i].Name)}
		j.peers = len(sizes)
		if len(j.tables.Totals) > 0 {
			j.total = j.tables.Totals[0]
		}
		read := j.readLevels
		if j.Dealt() {
			read = j.readDeals
		}
		if err := read(run); err != nil {
			return nil, fmt.Errorf("cannot report on job %s: %w", j.Name, err)
		}
		if j.Source != nil && j.Source.Read != "" {
			j.Facts = append(j.Facts, sentence("It "+oneLine(j.Source.Read)))
		}
		r.jobs = append(r.jobs, j)
	}
	for _, j := range r.jobs {
		if j.Levels != nil && j.Source == nil {
			j.advise(r.jobs)
		}
		r.notes = append(r.notes, j.Notes...)
	}
	if r.timedOut {
		r.notes = append(r.notes, note{
			Tone: advice, Text: "A timeout stopped some searches, so running again may give other tables.",
			Remedy: "Bound searches with `max_nodes` in place of `timeout` for results that repeat.",
		})
	}
	if against != nil {
		if err := r.compare(run, against, tables); err != nil {
			return nil, err
		}
	}
	r.notes = slices.Concat(withTone(r.notes, failure), withTone(r.notes, advice))
	return r, nil
}

// Failures returns the checks that did not hold, each as "job: what is wrong": a verdict that is inconclusive or not
// the expected one, rows that were given up, and an audit's serious findings.
func (r *Report) Failures() []string {
	failures := []string{}
	for _, n := range withTone(r.notes, failure) {
		failures = append(failures, n.Job+": "+n.Text)
	}
	return failures
}

func withTone(notes []note, t tone) []note {
	return slices.DeleteFunc(slices.Clone(notes), func(n note) bool { return n.Tone != t })
}

// worst returns the tone of notes taken together.
func worst(notes []note) tone {
	switch {
	case len(withTone(notes, failure)) > 0:
		return failure
	case len(notes) > 0:
		return advice
	}
	return good
}

// Tone returns how well the job went.
func (j *job) Tone() tone { return worst(j.Notes) }

func (j *job) note(t tone, text, remedy string) {
	j.Notes = append(j.Notes, note{j.Name, t, text, remedy})
}

// ownHeadline reports whether the run is a single audit or test of a shuffle, whose outcome is then its headline.
func (r *Report) ownHeadline() bool { return len(r.jobs) == 1 && r.jobs[0].headline != "" }

// title tells the run from others: by its file if it has one, else by its seed.
func (r *Report) title() string {
	if len(r.jobs) == 1 && r.jobs[0].Source != nil {
		return "File " + clip(r.jobs[0].Source.File)
	}
	return "Seed " + clip(r.plan.ShownSeed())
}

// headline says which verdict changed, if any did, and whether the run went well.
func (r *Report) headline() string { return strings.TrimSpace(r.verdictNews() + " " + r.outcome()) }

func (r *Report) outcome() string {
	failures := len(withTone(r.notes, failure))
	switch {
	case r.ownHeadline():
		return r.jobs[0].headline
	case failures > 0:
		return "The run finished, but " + phrase.Count(failures, "check") + " did not hold."
	case len(r.notes) > 0:
		return "The run went well, with " + phrase.Count(len(r.notes), "thing") + " to look at."
	}
	return "The run went well."
}

// made says what the run made.
func (r *Report) made() string {
	var generated, audited, optimal, unsolvable, tested int64
	for _, j := range r.jobs {
		switch {
		case j.Deals != nil:
			tested += j.total.Count
			continue
		case j.Source != nil:
			audited += j.total.Count
		default:
			generated += j.total.Count
		}
		optimal, unsolvable = optimal+j.Levels.Lengths.Optimal, unsolvable+j.Levels.Lengths.Unsolvable
	}
	work := phrase.List(slices.Concat(
		when(generated > 0, "made "+phrase.Count(generated, "level")),
		when(audited > 0, "audited "+phrase.Count(audited, "level")),
		when(tested > 0, "tested "+phrase.Count(tested, "deal")),
	))
	subject := "It "
	if r.ownHeadline() {
		subject = "The run "
	}
	text := subject + cmp.Or(work, "made nothing")
	if len(r.jobs) > 1 {
		text += " in " + phrase.Count(len(r.jobs), "job")
	}
	switch levels := generated + audited; {
	case levels == 0:
		return text + "."
	case optimal == levels:
		return text + ". Every level has a proved shortest solution."
	case optimal+unsolvable == levels:
		return fmt.Sprintf("%s. Every answer is proved, and %s of the levels are unsolvable.", text, share(unsolvable, levels))
	default:
		return fmt.Sprintf("%s. The shortest solution is proved for %s of the levels.", text, share(optimal, levels))
	}
}
