package fairness

import (
	"math"
	"slices"
	"strings"

	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
)

// handTests are the tests of hands, those first that name a rig most exactly, with the rig that each looks for.
var handTests = []struct {
	test test
	rig  string
}{
	{sets, "added bombs"}, {strength, "a favoured seat"}, {overlap, "cards kept from the deal before"},
	{rankShape, "stacked pairs"}, {rankMatch, "groups chosen to hit each other"},
	{seat, ""}, {together, "cards that go together"}, {suitShape, ""},
}

// failedTests starts the list that ends the reason of every failure.
const failedTests = " Failed: "

// Verdict returns the verdict of one job's tests, and why in plain sentences.
func Verdict(tests []row.Test) (verdict, reason string) {
	with := func(verdict string) []row.Test {
		return slices.DeleteFunc(slices.Clone(tests), func(t row.Test) bool { return t.Verdict != verdict })
	}
	failed, doubts, passed := with(row.Fail), with(row.Inconclusive), with(row.Pass)
	if at := slices.IndexFunc(doubts, func(t row.Test) bool { return t.Test == skipBad }); at >= 0 {
		return row.Inconclusive, doubts[at].Reason.V // the tests may have found only the bias of the skipping
	}
	switch {
	case len(failed) > 0:
		list := make([]string, len(failed))
		for i, t := range failed {
			list[i] = t.Test
		}
		reason = Cause(tests)
		return row.Fail, reason + ofSplits(failed, reason) + failedTests + strings.Join(list, ", ") + "."
	case len(doubts) > 0:
		return row.Inconclusive, doubts[0].Reason.V
	case len(passed) > 0:
		reason = passed[0].Reason.V
		return row.Pass, strings.TrimSpace("No test found a bias."+ofSplits(passed, reason)+" "+reason) + rigsLookedFor(passed)
	case len(tests) > 0:
		return row.Inconclusive, strings.TrimSpace("No test could run. " + tests[0].Reason.V)
	}
	return row.Inconclusive, "No test could run."
}

// Cause returns the reason of the failure that best explains the others. One of the tests must have failed.
func Cause(tests []row.Test) string { return tests[leading(tests)].Reason.V }

// TooManyDropped says in a clause that too many of a log's rows were not tested, or returns "" if that is not so.
func TooManyDropped(tests []row.Test) (clause string) {
	for _, t := range tests {
		switch t.Test {
		case skipBad:
			return "too many lines could not be read"
		case loggedTwice:
			clause = "too many rows were logged twice"
		}
	}
	return clause
}

// ofSplits joins the reasons of the rows for --by and --windows, each after a space. It skips the one already said.
func ofSplits(rows []row.Test, said string) (text string) {
	for _, r := range rows {
		if !slices.Contains(names[:], r.Test) && r.Reason.V != said {
			text += " " + r.Reason.V
		}
	}
	return text
}

func rigsLookedFor(passed []row.Test) string {
	var rigs []string
	for _, h := range handTests {
		if h.rig != "" && slices.ContainsFunc(passed, func(t row.Test) bool { return t.Test == names[h.test] }) {
			rigs = append(rigs, h.rig)
		}
	}
	if rigs == nil {
		return ""
	}
	return " The tests looked for " + phrase.List(rigs) + "."
}

// leading returns the index of the failure whose reason is shown first, or -1. A fault of the shuffle shows in the hands
// too, so the tests of the deck come first. A rig also moves numbers other than its own, so among the tests of hands
// it takes the first in handTests whose p-value is near the least, on a logarithmic scale.
func leading(tests []row.Test) int {
	failure := func(t test) int {
		return slices.IndexFunc(tests, func(r row.Test) bool { return r.Verdict == row.Fail && r.Test == names[t] })
	}
	// Clumps also show in the tests of neighbours, and a replay in all tests, but these say what happened.
	for _, t := range []test{position, clumps, replays} {
		if at := failure(t); at >= 0 {
			return at
		}
	}
	for t := range numTests {
		if at := failure(t); at >= 0 && !t.ofHands() {
			return at
		}
	}
	least := 1.0
	for _, h := range handTests {
		if at := failure(h.test); at >= 0 {
			least = min(least, tests[at].PValue.V)
		}
	}
	for _, h := range handTests {
		if at := failure(h.test); at >= 0 && tests[at].PValue.V <= math.Pow(max(least, 1e-300), 0.6) {
			return at
		}
	}
	return slices.IndexFunc(tests, func(r row.Test) bool { return r.Verdict == row.Fail })
}
