// Power prints which test of fairness catches which faulty shuffler, as two tables in Markdown. A cell is the least
// power of ten of the deals at which the test reaches p < 10⁻⁶ for at least two of three seeds. It takes minutes:
//
//	go run ./internal/tools/power -most 6
package main

import (
	"flag"
	"fmt"
	"log"
	"slices"
	"strings"

	"github.com/puzzlemill/puzzlemill/analyze"
	"github.com/puzzlemill/puzzlemill/generate"
	"github.com/puzzlemill/puzzlemill/puzzle/cards"
)

var most = flag.Int("most", 6, "the highest power of ten to try")

func main() {
	flag.Parse()
	tests := heading("position adjacency pair_order rising fixed_points cycles parity inversions duplicates serial")
	for shuffle := range strings.FieldsSeq(`sort-v8 sort-insertion swap-any swaps:100 sattolo riffle:7 riffle:10 riffle:14
		overhand:20 cut riffle:7+cut swap-any+cut random-key:100 modulo:8 seeded:20 seeded:32`) {
		printRow(cards.Spec{}, shuffle, tests)
	}
	tests = heading("seat suit_shape sets rank_shape rank_match strength together overlap")
	for _, rig := range []string{"bombs:5", "bombs:1", "favoured-seat:5"} {
		printRow(cards.Spec{Players: 3, Kitty: 3}, rig, tests)
	}
	printRow(cards.Spec{Deck: 52, Groups: "2,2,2,2,2,2,flop:3"}, "action-flop:5", tests)
}

func heading(names string) []string {
	tests := strings.Fields(names)
	fmt.Printf("\n| Shuffler | %s |\n|---%s|\n", strings.Join(tests, " | "), strings.Repeat("|---", len(tests)))
	return tests
}

func printRow(spec cards.Spec, shuffle string, tests []string) {
	rules := must(cards.NewRules(spec))
	caught := make([]map[string]int, *most+1) // by power and test, the seeds that were caught
	for power := range caught {
		caught[power] = map[string]int{}
	}
	for seed := range 3 {
		shuffler := must(generate.NewShuffler(fmt.Sprint(seed), "power", rules, shuffle))
		fairness, seq := must(analyze.NewFairness(rules, analyze.FairnessOptions{Tests: tests})), int64(0)
		for power, count := 2, int64(100); power <= *most; power, count = power+1, count*10 {
			for ; seq < count; seq++ {
				must(0, fairness.Add(shuffler.Draw(seq)))
			}
			for _, t := range fairness.Tests() {
				if t.PValue.OK && t.PValue.V < 1e-6 {
					caught[power][t.Test]++
				}
			}
		}
	}
	fmt.Printf("| `%s` |", shuffle)
	for _, test := range tests {
		if power := slices.IndexFunc(caught, func(seeds map[string]int) bool { return seeds[test] >= 2 }); power >= 0 {
			fmt.Print(" ", power)
		}
		fmt.Print(" |")
	}
	fmt.Println()
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
