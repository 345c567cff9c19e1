package analyze

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/puzzlemill/puzzlemill/analyze/fairness"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/puzzle/cards"
)

// FairnessOptions choose what a [Fairness] tests. The zero value is the whole battery at an alpha of 0.001.
type FairnessOptions struct {
	Tests []string   // by name, such as "position"
	Alpha float64    // the chance, at most, that a fair shuffle fails any of them
	View  cards.View // how much of each deck is known; tests that need more are skipped
	Look  int        // for the K-th look at a growing log, K; it spends 6/(π²K²) of Alpha, so that all looks together keep to it
}

// A Fairness tests whether a stream of decks was shuffled fairly. Its memory does not grow past the first 2²² decks.
// It belongs to one goroutine.
type Fairness struct {
	rules  *cards.Rules
	view   cards.View
	stream *fairness.Stream
}

// NewFairness returns a Fairness that has seen no decks.
func NewFairness(rules *cards.Rules, options FairnessOptions) (*Fairness, error) {
	b, err := fairness.New(fairness.Setup{Rules: rules, Tests: options.Tests, Alpha: options.Alpha, Look: options.Look, View: options.View})
	if err != nil {
		return nil, err
	}
	return &Fairness{rules: rules, view: options.View, stream: b.NewStream()}, nil
}

// Add counts the next deck, which is the outcome of shuffling a fresh one, or with replacement the next faces drawn.
// It does not keep the order.
//
// A deal whose groups are not those of the rules, as when a seat is empty, comes with its own. They lie one after
// another from the top of the order, and the view must be sorted. A datasets.DealReader gives them as its Groups.
func (f *Fairness) Add(order cards.Order, groups ...cards.Group) error {
	left := len(order)
	for i, g := range groups {
		left -= g.Size
		named := g.Name != "" && !slices.ContainsFunc(groups[:i], func(other cards.Group) bool { return other.Name == g.Name })
		if !f.view.Sorted || g.Size < 1 || left < 0 || !named {
			return errors.New("groups need a sorted view, a name each of their own, and sizes from 1 that fit in the order")
		}
	}
	if len(groups) == 0 {
		groups = nil
	}
	if err := f.check(order); err != nil {
		return err
	}
	f.stream.Add(order, groups)
	return nil
}

func (f *Fairness) check(order cards.Order) error {
	if f.rules.Spec().WithReplacement {
		if len(order) == 0 || int(slices.Max(order)) >= f.rules.Faces() {
			return fmt.Errorf("the draws must be one or more faces from 0 to %d", f.rules.Faces()-1)
		}
		return nil
	}
	if shown := cmp.Or(f.view.Shown, f.rules.Size()); len(order) != shown {
		return fmt.Errorf("the order has %d positions, not %d", len(order), shown)
	}
	return order.Check(f.rules.Size())
}

// Tests returns each test's outcome on the decks so far, for [Verdict] to sum up. Alpha holds for one look, at a
// number of decks that was chosen beforehand: looking until a test fails will in the end fail a fair shuffle.
func (f *Fairness) Tests() []FairnessTest { return f.stream.Judge("") }

// A FairnessTest is the outcome of one test of the battery, and a row of the fairness table.
type FairnessTest = row.Test

// Verdict returns the verdict of one job's tests ("pass", "fail" or "inconclusive"), and why in plain sentences.
func Verdict(tests []FairnessTest) (verdict, reason string) { return fairness.Verdict(tests) }
