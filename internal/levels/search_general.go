package levels

import (
	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/puzzle"
	"github.com/puzzlemill/puzzlemill/puzzle/randstream"
)

// generalSearch knows nothing of a puzzle but its moves and its deal.
func generalSearch[S any](rules puzzle.Rules[S, puzzle.Move]) Searcher[S] {
	dealer, deals := rules.(puzzle.Dealer[S])
	return Searcher[S]{
		Steps: func(job *plan.Job) *plan.Range {
			if deals {
				return nil
			}
			return SearchSteps(job, 1)
		},
		NewVariation: func() Variation[S] { return randomMoves(rules) },
		Shortens:     true,
		List: func(*plan.Job) (Space[S], bool) {
			if deals {
				return everyDeal(dealer)
			}
			return Space[S]{}, false
		},
	}
}

// randomMoves varies a level by a walk, which is longer the more the level lacks.
func randomMoves[S any](rules puzzle.Rules[S, puzzle.Move]) Variation[S] {
	var moves []puzzle.Move
	return func(random *randstream.Stream, from *Trial[S]) S {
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
func everyDeal[S any](dealer puzzle.Dealer[S]) (s Space[S], small bool) {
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
			return Space[S]{Size: len(deals), At: func(number int) S { return deals[number] }}, true
		}
		digits[len(digits)-1].value++
	}
	return s, false
}
