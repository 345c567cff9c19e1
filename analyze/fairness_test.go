package analyze_test

import (
	"fmt"
	"log"
	"math/rand/v2"
	"testing"

	"github.com/puzzlemill/puzzlemill/analyze"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/puzzle/cards"
)

func ExampleFairness() {
	rules, err := cards.NewRules(cards.Spec{Deck: 3})
	if err != nil {
		log.Fatal(err)
	}
	fairness, err := analyze.NewFairness(rules, analyze.FairnessOptions{})
	if err != nil {
		log.Fatal(err)
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 10_000 {
		deck := cards.Order{0, 1, 2}
		for i := range deck {
			j := random.IntN(len(deck)) // the mistake: Fisher-Yates draws below i+1
			deck[i], deck[j] = deck[j], deck[i]
		}
		if err := fairness.Add(deck); err != nil {
			log.Fatal(err)
		}
	}
	verdict, _ := analyze.Verdict(fairness.Tests())
	fmt.Println(verdict)
	// Output: fail
}

func TestFairnessRefusesWhatIsNoOrder(t *testing.T) {
	rules, err := cards.NewRules(cards.Spec{Deck: 3})
	if err != nil {
		t.Fatal(err)
	}
	fairness, err := analyze.NewFairness(rules, analyze.FairnessOptions{})
	if err != nil {
		t.Fatal(err)
	}
	for _, order := range []cards.Order{{0, 1}, {0, 1, 1}, {1, 2, 3}} {
		if fairness.Add(order) == nil {
			t.Errorf("%v was taken", order)
		}
	}
	if verdict, reason := analyze.Verdict(fairness.Tests()); verdict != row.Inconclusive {
		t.Errorf("no decks gave %s: %s", verdict, reason)
	}
}

func TestVerdict(t *testing.T) {
	pass := row.Test{Test: "position", Verdict: row.Pass, Reason: row.Some("Close.")}
	fail := row.Test{Test: "parity", Verdict: row.Fail, Reason: row.Some("Odd.")}
	skip := row.Test{Test: "seat", Verdict: row.Skipped, Reason: row.Some("No seats.")}
	for want, tests := range map[string][]row.Test{
		"inconclusive: No test could run.":           nil,
		"inconclusive: No test could run. No seats.": {skip},
		"pass: No test found a bias. Close.":         {skip, pass},
		"fail: Odd. Failed: parity.":                 {pass, skip, fail},
	} {
		if verdict, reason := analyze.Verdict(tests); verdict+": "+reason != want {
			t.Errorf("got %s: %s, want %s", verdict, reason, want)
		}
	}
}
