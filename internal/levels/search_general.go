package levels

import (
	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/puzzle"
	"github.com/puzzlemill/puzzlemill/puzzle/randstream"
)

// A varier is rules that can change a level itself, as by moving one of its fixed parts.
type varier[S any] interface {
	Vary(level S, random puzzle.Random) S
}

// generalSearch knows nothing of a puzzle but its moves, its deal and its Vary.
func generalSearch[S any](rules puzzle.Rules[S, puzzle.Move]) Searcher[S] {
	dealer, deals := rules.(puzzle.Dealer[S])
	_, varies := rules.(varier[S])
	return Searcher[S]{
		Steps: func(job *plan.Job) *plan.Range {
			if deals {
				return nil
			}
			return SearchSteps(job, 1)
		},
		NewVariation: func() Variation[S] { return generalVariation(rules) },
		NewSurvey:    func() Survey[S] { return (&surveyor[S]{rules: rules}).survey },
		Varies:       varies,
		Shortens:     true,
		List: func(*plan.Job) (Space[S], bool) {
			if deals && !varies {
				return everyDeal(dealer)
			}
			return Space[S]{}, false
		},
	}
}

// generalVariation changes a level by the rules' Vary, or its position by a walk, which is longer the more it lacks.
func generalVariation[S any](rules puzzle.Rules[S, puzzle.Move]) Variation[S] {
	own, varies := rules.(varier[S])
	var moves []puzzle.Move
	return func(random *randstream.Stream, from *Trial[S]) (S, bool) {
		if varies && (from.exhausted || random.Below(4) > 0) {
			return own.Vary(from.Board, random.Below), true
		}
		s, lacks := from.Board, max(float64(from.LacksMoves), from.LacksBits, 0)
		for range 1 + random.Below(4+int(min(10*lacks, 1000))) {
			if moves = rules.Moves(moves[:0], s); len(moves) > 0 {
				s = rules.Play(*new(S), s, moves[random.Below(len(moves))])
			}
		}
		return s, false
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
