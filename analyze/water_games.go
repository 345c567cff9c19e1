package analyze

// Simulated games, by multilevel splitting (Kahn and Harris, 1951), so that wins are seen even when they are one in a
// billion. No pour adds a change of colour inside a tube, so a won game passes through stages, each with one change
// fewer. A batch of games plays a stage; those that get stuck drop out, and copies of the others take their places.
// The product of the shares that got through is an unbiased estimate of the chance of winning.

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/internal/randstream"
	"github.com/puzzlemill/puzzlemill/internal/search/stateset"
	"github.com/puzzlemill/puzzlemill/internal/search/waterstate"
	"github.com/puzzlemill/puzzlemill/puzzle/water"
)

const (
	waterBatches = 16      // independent ones, whose spread gives the interval
	waterTurns   = 1 << 20 // about what they may take together; four times that if most get stuck
	waterPilot   = 8       // the games that tell how long one takes, and the fewest in a batch
	waterMost    = 1024    // the most in a batch, at first
)

type waterGames struct {
	table   *waterstate.Table
	random  *randstream.Stream
	start   waterGame
	width   int         // of a state
	stages  int         // the changes of colour at the start, and one more to finish
	hints   []waterGame // a known solution at the end of each stage
	turns   int         // left to take
	endless bool        // whether a game was lost with pours left

	now, through []waterGame
	choices      []waterstate.Choice
	near         stateset.Set
}

type waterGame struct {
	tubes [2 * water.MaxTubes]byte
	moves int
}

// A waterBatch is the outcome of some games played together.
type waterBatch struct {
	chance  float64 // the estimate; 0 if at some stage all were stuck
	ceiling float64 // in that case, what the chance is below at 95% confidence
	hinted  float64 // the estimate had half a game got through such stages, as the known solution does
	moves   []int   // of the won games
}

func (g *waterGames) reset(table *waterstate.Table, random *randstream.Stream) {
	g.table, g.random, g.start, g.stages, g.hints, g.endless = table, random, waterGame{}, 1, nil, false
	g.turns, g.width = math.MaxInt, copy(g.start.tubes[:], table.First())
	for _, kind := range table.Start {
		g.stages += max(0, int(table.Tubes[kind].Runs)-1)
	}
}

func (g *waterGames) state(game *waterGame) waterstate.State { return game.tubes[:g.width] }

// uncovers reports whether a pour ends a stage, by taking away a change of colour.
func (g *waterGames) uncovers(p waterstate.Pour) bool {
	from := &g.table.Tubes[p.From]
	return from.Runs > 1 && p.Left == from.Under
}

// learn takes a solution, for the batches that get stuck.
func (g *waterGames) learn(solution []waterstate.Pour) {
	game := g.start
	for _, p := range solution {
		g.state(&game).Play(g.state(&game).Find(p))
		game.moves++
		if g.uncovers(p) {
			g.hints = append(g.hints, game)
		}
	}
	g.hints = append(g.hints, game)
}

// pilot returns how many games to put in a batch. That is 0 if even the fewest would take many seconds, as they can
// when single units wander among tall tubes.
func (g *waterGames) pilot(ctx context.Context) (games int, err error) {
	const patience = waterTurns / 2
	g.turns = patience
	_, err = g.play(ctx, waterPilot, false)
	taken := patience - g.turns
	g.turns = math.MaxInt
	if taken >= patience {
		return 0, err
	}
	return min(max(waterTurns/waterBatches*waterPilot/(taken+1), waterPilot), waterMost), err
}

// estimate fills in the sampled chance of the random player.
func (g *waterGames) estimate(ctx context.Context, metrics *Metrics) error {
	var chances, ceilings, hinted [waterBatches]float64
	games, err := g.pilot(ctx)
	if games == 0 || err != nil {
		metrics.WinLow, metrics.WinHigh = row.Some(0.0), row.Some(1.0)
		return err
	}
	for round, won := 0, 0; round < 2 && won < waterBatches/2; round++ {
		games *= 1 + 3*round
		won = 0
		for i := range waterBatches {
			batch, err := g.play(ctx, games, false)
			if err != nil {
				return err
			}
			chances[i], ceilings[i], hinted[i] = batch.chance, batch.ceiling, batch.hinted
			if batch.chance > 0 {
				won++
			}
		}
	}
	win, deviation := stat.MeanStdDev(chances[:], nil)
	var low, high float64
	switch win {
	case 0:
		win, high = stat.Mean(hinted[:], nil), slices.Max(ceilings[:])
	case 1:
		low, high = 1-3.0/float64(waterBatches*games), 1 // the rule of three
	default:
		// The estimates are skewed when wins are rare, so the interval is taken on the scale of log odds.
		t := distuv.StudentsT{Sigma: 1, Nu: waterBatches - 1}.Quantile(0.975)
		factor := math.Exp(t * deviation / math.Sqrt(waterBatches) / (win * (1 - win)))
		low, high = win/(win+(1-win)*factor), win/(win+(1-win)/factor)
	}
	metrics.WinRandom, metrics.WinLow, metrics.WinHigh = row.Some(win), row.Some(low), row.Some(high)
	if g.endless {
		metrics.Endless = row.Some(true)
	}
	return nil
}

// play runs a batch of games of the random player, or of the casual one.
func (g *waterGames) play(ctx context.Context, games int, casual bool) (waterBatch, error) {
	batch := waterBatch{chance: 1, hinted: 1}
	g.through = append(g.through[:0], g.start)
	for stage := range g.stages {
		// Systematic resampling: each game that got through is copied equally often, give or take one.
		offset := g.random.Below(len(g.through))
		g.now, g.through = g.through, g.now[:0]
		for i := range games {
			g.through = append(g.through, g.now[(offset+i)%len(g.now)])
			if !g.playStage(ctx, &g.through[len(g.through)-1], casual) {
				g.through = g.through[:len(g.through)-1]
			}
		}
		if ctx.Err() != nil {
			return waterBatch{}, ctx.Err()
		}
		if len(g.through) == 0 && batch.chance > 0 {
			batch.ceiling = batch.chance * 3 / float64(games)
		}
		batch.chance *= float64(len(g.through)) / float64(games)
		batch.hinted *= max(0.5, float64(len(g.through))) / float64(games)
		if len(g.through) == 0 {
			if g.hints == nil {
				return waterBatch{ceiling: batch.ceiling}, nil
			}
			g.through = append(g.through, g.hints[stage])
		}
	}
	for _, game := range g.through {
		batch.moves = append(batch.moves, game.moves)
	}
	return batch, nil
}

// playStage plays on until a stage ends or the game is won, and reports whether it came to that.
func (g *waterGames) playStage(ctx context.Context, game *waterGame, casual bool) bool {
	state := g.state(game)
	for turn := 1; !g.table.Solved(state); turn++ {
		// A game that makes no headway may be going round in circles. Looking costs no more than the turns so far.
		if turn >= 8 && turn&(turn-1) == 0 && (ctx.Err() != nil || g.trapped(state, turn, casual)) {
			return false
		}
		if g.turns--; g.turns < 0 {
			return false
		}
		g.list(state, casual)
		if len(g.choices) == 0 {
			g.endless = g.endless || g.table.Idle(state)
			return false
		}
		moves, headway := g.turn(state, g.pick(casual), casual)
		game.moves += moves
		if headway {
			return true
		}
	}
	return true
}

// list finds the choices of a player. The casual one does not move balls from a tube of one colour to an emptier one
// of the same size, which at best gives what the other way would.
func (g *waterGames) list(state waterstate.State, casual bool) {
	g.choices = g.table.Choices(g.choices[:0], state)
	if casual && g.table.Single {
		g.choices = slices.DeleteFunc(g.choices, func(c waterstate.Choice) bool {
			from, to := &g.table.Tubes[c.From], &g.table.Tubes[c.To]
			return from.Runs == 1 && to.Runs <= 1 && from.Capacity == to.Capacity && from.Run > to.Run
		})
	}
}

// pick draws one of g.choices.
func (g *waterGames) pick(casual bool) waterstate.Choice {
	total := 0
	for i := range g.choices {
		c := &g.choices[i]
		if casual && g.table.Tubes[c.From].Run <= g.table.Tubes[c.To].Room {
			c.Ways *= 8
		}
		total += int(c.Ways)
	}
	i := 0
	for ticket := g.random.Below(total); ticket >= int(g.choices[i].Ways); i++ {
		ticket -= int(g.choices[i].Ways)
	}
	return g.choices[i]
}

// turn makes a pour, which the casual player repeats for as long as the run lasts and fits.
func (g *waterGames) turn(state waterstate.State, c waterstate.Choice, casual bool) (moves int, headway bool) {
	for moves = 1; ; moves++ {
		state.Play(c)
		if !casual || c.Left == g.table.Tubes[c.From].Under || g.table.Solved(state) {
			return moves, g.uncovers(c.Pour)
		}
		p, legal := g.table.Pour(c.Left, c.Filled)
		if !legal {
			return moves, false
		}
		c = state.Find(p)
	}
}

// trapped reports whether a player can never end the stage, if a look at so many states can tell.
func (g *waterGames) trapped(from waterstate.State, limit int, casual bool) bool {
	g.near.Reset(g.width)
	g.near.Add(from)
	child, ends := make(waterstate.State, g.width), false
	for at := 0; at != g.near.Len(); at++ { // near grows meanwhile
		state := g.near.At(at)
		if at == limit || g.table.Solved(state) {
			return false
		}
		g.list(state, casual)
		ends = ends || len(g.choices) == 0
		for _, choice := range g.choices {
			copy(child, state)
			if _, headway := g.turn(child, choice, casual); headway {
				return false
			}
			g.near.Add(child)
		}
	}
	g.endless = g.endless || !ends
	return true
}
