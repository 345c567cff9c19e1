package analyze

import (
	"cmp"
	"fmt"
	"iter"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/row"
)

// A Change is one thing that Drift compared between two runs.
type Change struct {
	Job string `json:"job"` // empty for the run as a whole

	// Subject is a fact from the plans ("version", "new", "removed" or "recipe"), a fact from the tables ("verdict",
	// "failed_tests", "new_finding", "mended_finding" or "removed_finding"), or a distribution that was tested ("lengths",
	// "statuses", "difficulty", "positions", "orders", "bombs", or the column of a rating, such as "win_careful").
	Subject string `json:"subject"`

	Cause Cause    `json:"cause"`
	Keys  []string `json:"keys"` // the recipe keys that differ, when the Cause is CauseRecipe

	// These are null for a fact. PValue is corrected for all the tests of both runs. Effect is the gap, now less
	// before, in the share that differs most surely: 0.12 is twelve points. Before and Now are the subject's means
	// where both runs have one, and otherwise that share.
	PValue row.Opt[float64] `json:"p_value"`
	Effect row.Opt[float64] `json:"effect"`
	Before row.Opt[float64] `json:"before"`
	Now    row.Opt[float64] `json:"now"`

	Text string `json:"text"` // all this in a plain sentence or two, which do not name the job
}

// A Cause is what accounts for a Change.
type Cause string

// Any cause but CauseNoise means that the runs really differ.
const (
	CauseNoise       Cause = "noise"       // no more than two seeds of one recipe differ
	CauseRecipe      Cause = "recipe"      // the job's keys changed, or the job came or went
	CauseVersion     Cause = "version"     // the keys are the same, but not the program
	CauseExclusions  Cause = "exclusions"  // only the set of excluded levels changed
	CauseUnexplained Cause = "unexplained" // the plans hold no reason
)

// driftAlarm is the most often that two seeds of one recipe may show any difference, over all jobs together.
const driftAlarm = 0.001

// A DriftRun is what Drift needs of a run.
type DriftRun struct {
	Plan   *plan.Plan
	Tables *row.Tables
	Levels func(job string) iter.Seq2[*row.Level, error]
}

// Drift compares each job of a run with the job of that name in an earlier run. Verdicts that changed come first.
//
// Two seeds of one recipe give a distribution a cause other than CauseNoise at most once in a thousand times, whatever
// the number of jobs and however few their rows. An audit is no sample, so it is compared finding by finding.
func Drift(nowRun, beforeRun DriftRun) ([]Change, error) {
	now, before := nowRun.Plan, beforeRun.Plan
	verdicts, changes := []Change{}, []Change{}
	if now.Build() != before.Build() {
		text := fmt.Sprintf("The program changed from %s to %s.", before.Build(), now.Build())
		changes = append(changes, Change{Subject: "version", Cause: CauseVersion, Text: text})
	}
	measures, tests := make([][]driftMeasure, len(now.Jobs)), 0
	for i, job := range now.Jobs {
		if old := before.Job(job.Name); old != nil && old.Puzzle == job.Puzzle && !audited(&job) && !audited(old) {
			var err error
			if measures[i], err = driftMeasures(nowRun.of(&job), beforeRun.of(old)); err != nil {
				return nil, err
			}
			tests += len(measures[i])
		}
	}
	for i, job := range now.Jobs {
		old := before.Job(job.Name)
		if old == nil {
			changes = append(changes, Change{Job: job.Name, Subject: "new", Cause: CauseRecipe, Text: "This job is new."})
			continue
		}
		keys, edits := changedKeys(&job, old)
		if len(keys) > 0 {
			what := "The recipe changed: "
			if slices.Contains(keys, "source") {
				what = "The input changed: "
			}
			text := what + strings.Join(edits, "; ") + "."
			changes = append(changes, Change{Job: job.Name, Subject: "recipe", Cause: CauseRecipe, Keys: keys, Text: text})
		}
		is, was := nowRun.of(&job), beforeRun.of(old)
		fact := Change{Job: job.Name, Cause: causeOfFact(keys, now, before), Keys: keys}
		verdict := verdictChange(fact, is.Fairness, was.Fairness)
		verdicts = append(verdicts, verdict...)
		if verdict == nil {
			changes = append(changes, failedTestsChange(fact, is.Fairness, was.Fairness)...)
		}
		if audited(&job) && audited(old) {
			findings, err := findingChanges(fact, is, was)
			if err != nil {
				return nil, err
			}
			changes = append(changes, findings...)
		}
		for _, m := range measures[i] {
			c := m.test(tests, explainDrift(&job, keys, now, before))
			if c.Cause == CauseNoise && verdict != nil {
				c.Text = m.title + " alone do not show why the verdict changed."
			}
			changes = append(changes, c)
		}
	}
	for _, old := range before.Jobs {
		if now.Job(old.Name) == nil {
			text := "This job is no longer in the recipe."
			changes = append(changes, Change{Job: old.Name, Subject: "removed", Cause: CauseRecipe, Text: text})
		}
	}
	return append(verdicts, changes...), nil
}

// test compares the two runs, as one of so many tests. If they differ, the explanation holds.
func (m driftMeasure) test(tests int, explanation Change) Change {
	best, p := strongest(m.contrasts)
	p = min(1, p*float64(tests))
	before, now := best.shares()
	figures, noise := best.String(), m.title+" differ by no more than sampling noise"
	if m.mean != "" {
		means := fmt.Sprintf(m.mean, m.now, m.before)
		before, now, figures, noise = m.before, m.now, figures+"; "+means, noise+": "+means
	}
	c := explanation
	c.Subject, c.PValue, c.Effect = m.subject, row.Some(p), row.Some(best.gap())
	c.Before, c.Now = row.Some(before), row.Some(now)
	c.Text = fmt.Sprintf("%s changed: %s. %s", m.title, figures, explanation.Text)
	if p > driftAlarm {
		c.Cause, c.Keys, c.Text = CauseNoise, nil, noise+"."
	}
	return c
}

// inertKeys decide how much is made, stored or tested, and not what a row is like.
var inertKeys = []string{"count", "keep", "tests", "alpha", "expect"}

// explainDrift returns the likeliest cause of a real difference in a job whose recipe changed in these keys.
func explainDrift(job *plan.Job, keys []string, now, before *plan.Plan) Change {
	c := Change{Job: job.Name}
	keys = slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return slices.Contains(inertKeys, key) })
	switch {
	case len(keys) > 0:
		c.Cause, c.Keys, c.Text = CauseRecipe, keys, "The recipe changed in "+strings.Join(keys, ", ")+"."
		if now.Build() != before.Build() {
			c.Text += " The program's version changed too."
		}
	case now.Build() != before.Build():
		c.Cause, c.Text = CauseVersion, "No change in the recipe explains this, but the program's version changed."
	case !reflect.DeepEqual(now.Excluded, before.Excluded) && !job.Dealt():
		c.Cause, c.Text = CauseExclusions, "Neither the recipe nor the program explains this, but other levels were excluded."
	case job.Timeout != "":
		c.Cause, c.Text = CauseUnexplained, "Neither the recipe nor the program explains this, but timeout depends on the machine's speed."
	default:
		c.Cause, c.Text = CauseUnexplained, "Neither the recipe nor the program explains this, and chance does so less than once in a thousand runs."
	}
	return c
}

// changedKeys returns the keys in which two jobs differ, and each edit in words.
func changedKeys(now, before *plan.Job) (keys, edits []string) {
	is, was := now.Keys(), before.Keys()
	for _, key := range now.Differences(before) {
		switch key {
		case "name", "part_rows":
			continue
		case "source":
			edits = append(edits, "the file is not the same")
		default:
			from, to := cmp.Or(string(was[key]), omittedValue(key, is[key])), cmp.Or(string(is[key]), omittedValue(key, was[key]))
			edits = append(edits, fmt.Sprintf("%s went from %s to %s", key, from, to))
		}
		keys = append(keys, key)
	}
	return keys, edits
}

// omittedValue returns what a plan means by leaving a key out, given a value that the key has in another plan.
func omittedValue(key string, other row.JSON) string {
	_, err := strconv.ParseFloat(string(other), 64)
	switch isNumber := err == nil; {
	case other == "true":
		return "false"
	case isNumber && !strings.HasPrefix(key, "max_"):
		return "0"
	}
	return "unset"
}
