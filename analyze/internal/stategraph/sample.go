package stategraph

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/puzzlemill/puzzlemill/puzzle"
	"github.com/puzzlemill/puzzlemill/puzzle/randstream"
)

// A level that is too large to list is played instead. Wins can be far too rare to meet by playing games one by one, so
// a batch of games is played in step, and each game that is lost gives its place to a copy of one that is not. The
// batch's weight falls by the share that was lost, which keeps the estimate unbiased (sequential Monte Carlo).

const (
	// Batches is how many independent batches an estimate needs. Their spread gives its interval.
	Batches = 16

	batchGames = 256
	mostTurns  = 1 << 12

	// A game may go round in circles among states from which it cannot be won. So after this many turns, and each time
	// that they have doubled, a game with few enough states left is finished from its graph.
	firstLook = 128
)

// An Estimate is a player's chance of winning, sampled.
type Estimate struct {
	Made      bool // false if games are too long to play to their end, and then only the interval holds
	Win       float64
	Low, High float64 // at about 95% confidence
	Endless   bool    // whether a game was lost with moves left for ever
}

// Pool returns the estimate from the chances that the batches gave, each from so many games. If none of them won, it
// leaves the top of the interval to the caller.
func Pool(chances *[Batches]float64, games int) Estimate {
	win, deviation := stat.MeanStdDev(chances[:], nil)
	e := Estimate{Made: true, Win: win}
	switch win {
	case 0:
	case 1:
		e.Low, e.High = 1-3.0/float64(Batches*games), 1 // the rule of three
	default:
		// The estimates are skewed when wins are rare, so the interval is taken on the scale of log odds.
		t := distuv.StudentsT{Sigma: 1, Nu: Batches - 1}.Quantile(0.975)
		factor := math.Exp(t * deviation / math.Sqrt(Batches) / (win * (1 - win)))
		e.Low, e.High = win/(win+(1-win)*factor), win/(win+(1-win)/factor)
	}
	return e
}

// Sample estimates the chance of a player who picks evenly among the legal moves. It depends only on the level.
func Sample[S any, M puzzle.AnyMove](ctx context.Context, rules puzzle.Rules[S, M], start S) (Estimate, error) {
	s := sampler[S, M]{rules: rules, random: randstream.New("sample", string(rules.Pack(nil, start)))}
	var chances [Batches]float64
	var ceiling float64
	for i := range chances {
		won, left, finished, err := s.play(ctx, start)
		if !finished {
			return Estimate{High: 1, Endless: s.endless}, err
		}
		chances[i], ceiling = won, max(ceiling, left)
	}
	e := Pool(&chances, batchGames)
	if e.Win == 0 {
		e.High = min(1, 3*ceiling/batchGames) // the rule of three, for the turn in which the last games were lost
	}
	e.Endless = s.endless
	return e, nil
}

type sampler[S any, M puzzle.AnyMove] struct {
	rules   puzzle.Rules[S, M]
	random  *randstream.Stream
	moves   []M
	endless bool
}

// play plays one batch. It returns the weight that won and the weight that took the last turn, and reports whether
// what is still being played is too little to matter.
func (s *sampler[S, M]) play(ctx context.Context, start S) (won, weight float64, finished bool, err error) {
	var none S
	games, next := slices.Repeat([]S{start}, batchGames), []S(nil)
	weight = 1
	for turn := range mostTurns {
		if err := ctx.Err(); err != nil {
			return 0, 0, false, err
		}
		next = next[:0]
		for _, game := range games {
			chance, over, err := s.outcome(ctx, game, turn)
			if err != nil {
				return 0, 0, false, err
			}
			won += chance * weight / batchGames
			if !over {
				next = append(next, s.rules.Play(none, game, s.moves[s.random.Below(len(s.moves))]))
			}
		}
		left := weight * float64(len(next)) / batchGames
		if left <= 1e-4*won {
			return won, weight, true, nil
		}
		// Each game goes on in an equal share of the places, and a random shift shares out the remainder fairly.
		shift := s.random.Below(len(next))
		for i := range games {
			games[i] = next[(shift+i)%len(next)]
		}
		weight = left
	}
	return won, weight, false, nil
}

// outcome returns a game's chance of being won, if that is known. Otherwise it leaves the game's legal moves in s.moves.
func (s *sampler[S, M]) outcome(ctx context.Context, game S, turn int) (chance float64, over bool, err error) {
	if s.rules.Solved(game) {
		return 1, true, nil
	}
	s.moves = s.rules.Moves(s.moves[:0], game)
	if turn < firstLook || turn&(turn-1) != 0 {
		return 0, len(s.moves) == 0, nil
	}
	rest := Explorer[S, M]{Rules: s.rules, Limit: turn / 2}
	defer rest.Release()
	if whole, err := rest.Explore(ctx, game); !whole {
		return 0, false, err
	}
	losses, err := rest.Graph.Classify(ctx)
	if err != nil {
		return 0, false, err
	}
	s.endless = s.endless || losses.Endless
	chance, err = rest.Graph.Play(ctx)
	return chance, true, err
}
