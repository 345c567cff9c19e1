package analyze

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/puzzlemill/puzzlemill/analyze/fairness"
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
	size, shown int
	sorted      bool
	stream      *fairness.Stream
}

// NewFairness returns a Fairness that has seen no decks.
func NewFairness(rules *cards.Rules, options FairnessOptions) (*Fairness, error) {
	b, err := fairness.New(fairness.Setup{Rules: rules, Tests: options.Tests, Alpha: options.Alpha, Look: options.Look, View: options.View})
	if err != nil {
		return nil, err
	}
	return &Fairness{size: rules.Size(), shown: cmp.Or(options.View.Shown, rules.Size()), sorted: options.View.Sorted, stream: b.NewStream()}, nil
}

// Add counts the next deck, which is the outcome of shuffling a fresh one. It does not keep the order.
func (f *Fairness) Add(order cards.Order) error { return f.AddGroups(order, nil) }

// AddGroups counts a deal whose groups are not those of the rules, as when a seat is empty. They lie one after another
// from the top of the order, and the view must be sorted. With nil groups it is Add.
func (f *Fairness) AddGroups(order cards.Order, groups []cards.Group) error {
	left := len(order)
	for i, g := range groups {
		left -= g.Size
		named := g.Name != "" && !slices.ContainsFunc(groups[:i], func(other cards.Group) bool { return other.Name == g.Name })
		if !f.sorted || g.Size < 1 || left < 0 || !named {
			return errors.New("groups need a sorted view, a name each of their own, and sizes from 1 that fit in the order")
		}
	}
	if len(order) != f.shown {
		return fmt.Errorf("the order has %d positions, not %d", len(order), f.shown)
	}
	if err := order.Check(f.size); err != nil {
		return err
	}
	f.stream.AddGroups(order, groups)
	return nil
}

// Tests returns each test's outcome on the decks so far, for [Verdict] to sum up. Alpha holds for one look, at a
// number of decks that was chosen beforehand: looking until a test fails will in the end fail a fair shuffle.
func (f *Fairness) Tests() []FairnessTest { return f.stream.Judge("") }
