package analyze

import (
	"github.com/puzzlemill/puzzlemill/analyze/fairness"
	"github.com/puzzlemill/puzzlemill/datasets/row"
)

// A FairnessTest is the outcome of one test of the battery, and a row of the fairness table.
type FairnessTest = row.Test

// Verdict returns the verdict of one job's tests ("pass", "fail" or "inconclusive"), and why in plain sentences.
func Verdict(tests []FairnessTest) (verdict, reason string) { return fairness.Verdict(tests) }
