package waterplay

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

const (
	batches    = 16      // independent ones, whose spread gives the interval
	allTurns   = 1 << 20 // about what they may take together; four times that if most get stuck
	pilotGames = 8       // the games that tell how long one takes, and the fewest in a batch
	mostGames  = 1024    // the most in a batch, at first
	starGames  = 256

	// The careful player looks ahead in every turn, so it plays fewer games by this factor.
	carefulSaving = 8
)

// An Estimate is a player's chance of winning, sampled.
type Estimate struct {
	Made      bool // false if games are too long to play, and then the interval is 0 to 1
	Win       float64
	Low, High float64 // at about 95% confidence
	Endless   bool    // whether a game was lost with pours left for ever
}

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
func (g *Games[S]) Estimate(ctx context.Context, player Player) (Estimate, error) {
	var chances, ceilings, hinted [batches]float64
	g.endless = false
	games, err := g.pilot(ctx, player)
	if games == 0 || err != nil {
		return Estimate{High: 1}, err
	}
	for round, won := 0, 0; round < 2 && won < batches/2; round++ {
		games *= 1 + 3*round
		won = 0
		for i := range batches {
			b, err := g.play(ctx, games, player)
			if err != nil {
				return Estimate{}, err
			}
			chances[i], ceilings[i], hinted[i] = b.chance, b.ceiling, b.hinted
			if b.chance > 0 {
				won++
			}
		}
	}
	win, deviation := stat.MeanStdDev(chances[:], nil)
	e := Estimate{Made: true, Win: win, Endless: g.endless}
	switch win {
	case 0:
		e.Win, e.High = stat.Mean(hinted[:], nil), slices.Max(ceilings[:])
	case 1:
		e.Low, e.High = 1-3.0/float64(batches*games), 1 // the rule of three
	default:
		// The estimates are skewed when wins are rare, so the interval is taken on the scale of log odds.
		t := distuv.StudentsT{Sigma: 1, Nu: batches - 1}.Quantile(0.975)
		factor := math.Exp(t * deviation / math.Sqrt(batches) / (win * (1 - win)))
		e.Low, e.High = win/(win+(1-win)*factor), win/(win+(1-win)/factor)
	}
	return e, nil
}

// CasualGames returns the moves of games that the Casual player won, in ascending order.
func (g *Games[S]) CasualGames(ctx context.Context) ([]int, error) {
	b, err := g.play(ctx, starGames, Casual)
	slices.Sort(b.moves)
	return b.moves, err
}
