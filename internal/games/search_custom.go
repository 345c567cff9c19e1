package games

import (
	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/internal/levels"
	"github.com/puzzlemill/puzzlemill/puzzle"
	"github.com/puzzlemill/puzzlemill/puzzle/randstream"
)

// customSearch knows nothing of a puzzle but its moves and its deal.
func customSearch[S any]() levels.Searcher[*customRules[S], S, puzzle.Move] {
	return levels.Searcher[*customRules[S], S, puzzle.Move]{
		Steps: func(job *plan.Job, rules *customRules[S]) *plan.Range {
			if _, deals := rules.Rules.(puzzle.Dealer[S]); deals {
				return nil
			}
			return levels.SearchSteps(job, 1)
		},
		NewVariation: randomMoves[S],
		Clone:        func(s S) S { return s }, // nothing changes one
		Shortens:     true,
		List: func(_ *plan.Job, rules *customRules[S]) (levels.Space[S], bool) {
			if dealer, ok := rules.Rules.(puzzle.Dealer[S]); ok {
				return everyDeal(dealer)
			}
			return levels.Space[S]{}, false
		},
	}
}

// randomMoves varies a level by a walk, which is longer the more the level lacks.
func randomMoves[S any](rules *customRules[S]) levels.Variation[S, puzzle.Move] {
	var moves []puzzle.Move
	return func(random *randstream.Stream, from *levels.Trial[S, puzzle.Move]) S {
		s, lacks := from.Board, max(float64(from.LacksMoves), from.LacksBits, 0)
		for range 1 + random.Below(4+int(min(10*lacks, 1000))) {
			if moves = rules.Moves(moves[:0], s); len(moves) > 0 {
				s = rules.Play(*new(S), s, moves[random.Below(len(moves))])
			}
		}
		return s
	}
}

// everyDeal lists a puzzle's deals, if they are few, by answering its calls for random numbers in every possible way.
// The answers count up like an odometer.
func everyDeal[S any](dealer puzzle.Dealer[S]) (s levels.Space[S], small bool) {
	const mostDeals = 200_000
	type digit struct{ value, base int }
	var digits []digit
	var deals []S
	random := randstream.New()
	for len(deals) < mostDeals {
		used, ways := 0, 1
		deals = append(deals, dealer.Deal(func(n int) int {
			if ways = min(ways*min(n, mostDeals+1), mostDeals+1); ways > mostDeals {
				return random.Below(n) // a deal that tries until it succeeds must be let to end
			}
			if used == len(digits) {
				digits = append(digits, digit{0, n})
			}
			used++
			return digits[used-1].value
		}))
		if ways > mostDeals {
			break
		}
		for len(digits) > 0 && digits[len(digits)-1].value+1 == digits[len(digits)-1].base {
			digits = digits[:len(digits)-1]
		}
		if len(digits) == 0 {
			return levels.Space[S]{Size: len(deals), At: func(number int) S { return deals[number] }}, true
		}
		digits[len(digits)-1].value++
	}
	return s, false
}
