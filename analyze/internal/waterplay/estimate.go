package waterplay

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/puzzlemill/puzzlemill/analyze/internal/stategraph"
)

const (
	batches    = stategraph.Batches
	allTurns   = 1 << 20 // about what the batches may take together; four times that if most get stuck
	pilotGames = 8       // the games that tell how long one takes, and the fewest in a batch
	mostGames  = 1024    // the most in a batch, at first
	starGames  = 256

	// The careful player looks ahead in every turn, so it plays fewer games by this factor.
	carefulSaving = 8
)

// pilot returns how many games to put in a batch. That is 0 if even the fewest would take many seconds, as they can
// when single units wander among tall tubes.
func (g *Games[S]) pilot(ctx context.Context, player Player) (games int, err error) {
	patience, turns, most := allTurns/2, allTurns, mostGames
	if player == Careful {
		turns, most = turns/carefulSaving, most/carefulSaving
	}
	g.turns = patience
	_, err = g.play(ctx, pilotGames, player)
	taken := patience - g.turns
	g.turns = math.MaxInt
	if taken >= patience {
		return 0, err
	}
	return min(max(turns/batches*pilotGames/(taken+1), pilotGames), most), err
}

// Estimate samples the chance of the Random or the Careful player.
func (g *Games[S]) Estimate(ctx context.Context, player Player) (stategraph.Estimate, error) {
	var chances, ceilings, hinted [batches]float64
	g.endless = false
	games, err := g.pilot(ctx, player)
	if games == 0 || err != nil {
		return stategraph.Estimate{High: 1}, err
	}
	for round, won := 0, 0; round < 2 && won < batches/2; round++ {
		games *= 1 + 3*round
		won = 0
		for i := range batches {
			b, err := g.play(ctx, games, player)
			if err != nil {
				return stategraph.Estimate{}, err
			}
			chances[i], ceilings[i], hinted[i] = b.chance, b.ceiling, b.hinted
			if b.chance > 0 {
				won++
			}
		}
	}
	e := stategraph.Pool(&chances, games)
	e.Endless = g.endless
	if e.Win == 0 {
		e.Win, e.High = stat.Mean(hinted[:], nil), slices.Max(ceilings[:])
	}
	return e, nil
}

// CasualGames returns the moves of games that the Casual player won, in ascending order.
func (g *Games[S]) CasualGames(ctx context.Context) ([]int, error) {
	b, err := g.play(ctx, starGames, Casual)
	slices.Sort(b.moves)
	return b.moves, err
}
