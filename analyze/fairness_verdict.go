package analyze

import (
	"fmt"
	"slices"
	"strings"

	"github.com/puzzlemill/puzzlemill/datasets/row"
)

// A FairnessTest is the outcome of one test of the battery, and a row of the fairness table.
type FairnessTest = row.Test

// Verdict returns the verdict of one job's tests ("pass", "fail" or "inconclusive"), and why in plain sentences.
// The tests come in the battery's order, which puts first those whose reasons are the easiest to picture.
func Verdict(tests []FairnessTest) (verdict, reason string) {
	with := func(verdict string) []FairnessTest {
		return slices.DeleteFunc(slices.Clone(tests), func(t FairnessTest) bool { return t.Verdict != verdict })
	}
	failed, passed := with(row.Fail), with(row.Pass)
	switch {
	case len(failed) > 0:
		names := make([]string, len(failed))
		for i, t := range failed {
			names[i] = t.Test
		}
		return row.Fail, fmt.Sprintf("%s Failed: %s.", failed[0].Reason.V, strings.Join(names, ", "))
	case len(passed) > 0:
		return row.Pass, strings.TrimSpace("No test found a bias. " + passed[0].Reason.V)
	case len(tests) > 0:
		return row.Inconclusive, strings.TrimSpace("No test could run. " + tests[0].Reason.V)
	}
	return row.Inconclusive, "No test could run."
}
