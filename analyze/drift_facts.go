package analyze

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
)

// audited reports whether a job's rows are the levels of a user's file.
func audited(job *plan.Job) bool { return job.Source != nil && !job.Dealt() }

// causeOfFact returns what accounts for a changed verdict or finding, in a job whose recipe changed in these keys.
func causeOfFact(keys []string, now, before *plan.Plan) Cause {
	switch {
	case len(keys) > 0:
		return CauseRecipe
	case now.Build() != before.Build():
		return CauseVersion
	}
	return CauseUnexplained
}

// verdictChange returns c as the one change of a job whose verdict changed, or nil.
func verdictChange(c Change, now, before []row.Test) []Change {
	is, _ := Verdict(now)
	was, _ := Verdict(before)
	if is == was || len(now) == 0 || len(before) == 0 {
		return nil
	}
	c.Subject, c.Text = "verdict", fmt.Sprintf("The verdict went from %s to %s.", was, is)
	if failed := failedTests(now); is == row.Fail {
		c.Text += " It now fails " + phrase.List(failed) + "."
	}
	if failed := failedTests(before); was == row.Fail {
		c.Text += " It had failed " + phrase.List(failed) + "."
	}
	return []Change{c}
}

// beyondChance is a p-value that a test does not come near with one seed if it passes with another.
const beyondChance = 1e-30

// failedTestsChange returns c as the one change in which tests failed, or nil if none failed in either run. A test near
// its threshold fails with one seed and passes with the next, so that is called noise unless the recipe changed.
func failedTestsChange(c Change, now, before []row.Test) []Change {
	if failedTests(now) == nil && failedTests(before) == nil {
		return nil
	}
	isReal := c.Cause == CauseRecipe
	onlyIn := func(these, others []row.Test) (names []string) {
		for _, t := range these {
			at := slices.IndexFunc(others, func(other row.Test) bool { return other.Test == t.Test })
			if t.Verdict == row.Fail && (at < 0 || others[at].Verdict != row.Fail) {
				names, isReal = append(names, t.Test), isReal || t.PValue.V < beyondChance
			}
		}
		return names
	}
	var sentences []string
	if added := onlyIn(now, before); added != nil {
		sentences = append(sentences, "It now also fails "+phrase.List(added)+".")
	}
	if gone := onlyIn(before, now); gone != nil {
		sentences = append(sentences, "It no longer fails "+phrase.List(gone)+".")
	}
	c.Subject, c.Text = "failed_tests", strings.Join(sentences, " ")
	switch {
	case sentences == nil:
		c.Cause, c.Keys, c.Text = CauseNoise, nil, "The same tests failed."
	case !isReal:
		c.Cause, c.Text = CauseNoise, c.Text+" Such a narrow result can change with the seed."
	}
	return []Change{c}
}

func failedTests(tests []row.Test) (names []string) {
	for _, t := range tests {
		if t.Verdict == row.Fail {
			names = append(names, t.Test)
		}
	}
	return names
}

// findingChanges returns a copy of c for each finding that only one of two audits has: the serious ones first, and of
// each sort the new before those that are gone.
func findingChanges(c Change, nowJob, beforeJob driftJob) (changes []Change, err error) {
	added, gone := nowJob.Findings, beforeJob.Findings
	for _, identity := range levelIdentities {
		added, gone = unmatched(added, gone, identity), unmatched(gone, added, identity)
	}
	mended, removed, err := splitRemoved(checkedAgain(gone, added, nowJob.job.Metrics == beforeJob.job.Metrics), nowJob, beforeJob)
	list := func(subject, word string, findings []row.Finding, serious bool) {
		for _, f := range findings {
			if f.Serious() == serious {
				place := auditPlace{f.Seq, f.Line.V, f.Name.V}
				c.Subject, c.Text = subject, fmt.Sprintf("%s: %s, in %s: %s.", word, strings.ReplaceAll(f.Finding, "_", " "), place, f.Detail)
				changes = append(changes, c)
			}
		}
	}
	for _, serious := range []bool{true, false} {
		list("new_finding", "New", added, serious)
		list("mended_finding", "Mended", mended, serious)
		list("removed_finding", "No longer in the file", removed, serious)
	}
	return changes, err
}

// checkedAgain leaves out the findings that went only because the later audit, which has these new ones, could not look
// for them: it could not read the level, gave up on its proof, or took other measures.
func checkedAgain(gone, added []row.Finding, sameMeasures bool) []row.Finding {
	place := func(f row.Finding) string { return cmp.Or(f.Name.V, fmt.Sprint("\x00", f.Seq)) }
	unread, unproved := map[string]bool{}, map[string]bool{}
	for _, f := range added {
		switch f.Finding {
		case row.Invalid:
			unread[place(f)] = true
		case row.Unproved:
			unproved[f.ID.V] = true
		}
	}
	return slices.DeleteFunc(gone, func(f row.Finding) bool {
		switch f.Finding {
		case row.Unsolvable, row.WrongPar, row.WrongLimit:
			return unread[place(f)] || unproved[f.ID.V]
		case row.CannotBeLost, row.Spike, row.Dip:
			return unread[place(f)] || !sameMeasures
		}
		return unread[place(f)]
	})
}

// splitRemoved tells the findings whose level is still in the file, by its id or its name, from the others. A level with
// no name is taken to have been edited, unless the file has become shorter.
func splitRemoved(gone []row.Finding, now, before driftJob) (mended, removed []row.Finding, err error) {
	absent := map[string]bool{}
	for _, f := range gone {
		absent[f.ID.V], absent[f.Name.V] = true, true
	}
	for level, err := range now.levels {
		if err != nil {
			return nil, nil, err
		}
		for _, key := range []row.Opt[string]{level.ID, level.Name} {
			if key.OK {
				delete(absent, key.V)
			}
		}
	}
	for _, f := range gone {
		if absent[f.ID.V] && absent[f.Name.V] && (f.Name.OK || now.job.Count < before.job.Count) {
			removed = append(removed, f)
		} else {
			mended = append(mended, f)
		}
	}
	return mended, removed, nil
}

// levelIdentities say, the surest first, when two findings are of the same level, though levels were added, moved or
// edited between the audits. An empty identity matches nothing.
var levelIdentities = []func(f *row.Finding) string{
	func(f *row.Finding) string { return f.ID.V + f.Name.V },
	func(f *row.Finding) string { return f.ID.V },
	func(f *row.Finding) string { return f.Name.V },
	func(f *row.Finding) string {
		if f.Name.V != "" {
			return ""
		}
		return fmt.Sprint(f.Seq)
	},
}

// unmatched returns the findings that are left once each of the others has taken one of its kind and identity.
func unmatched(findings, others []row.Finding, identity func(*row.Finding) string) (left []row.Finding) {
	counts := map[[2]string]int{}
	for i := range others {
		counts[[2]string{others[i].Finding, identity(&others[i])}]++
	}
	for i := range findings {
		key := [2]string{findings[i].Finding, identity(&findings[i])}
		if key[1] == "" || counts[key] == 0 {
			left = append(left, findings[i])
			continue
		}
		counts[key]--
	}
	return left
}
