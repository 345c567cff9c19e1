package waterplay

// Games are simulated by multilevel splitting (Kahn and Harris, 1951), so that wins are seen even when they are one in a
// billion. No pour adds a change of colour inside a tube, so a won game passes through stages, each with one change
// fewer. A batch of games plays a stage; those that get stuck drop out, and copies of the others take their places.
// The product of the shares that got through is an unbiased estimate of the chance of winning.

import (
	"context"
	"math"

	"github.com/puzzlemill/puzzlemill/puzzle/randstream"
	"github.com/puzzlemill/puzzlemill/puzzle/water"
)

// Games plays one level after another. Set Level, and call Reset for each.
type Games[S any] struct {
	Level  Level[S]
	Random *randstream.Stream

	// Solution, if set, returns a solution, for the batches that get stuck. It is called once at most.
	Solution func() []water.Move

	rules   *water.Rules
	board   water.Board
	stages  int                 // the changes of colour at the start, and one more to finish
	last    bool                // whether the last of them is being played
	hints   []game[water.Board] // the solution at the end of each stage
	turns   int                 // left to take
	endless bool                // whether a game was lost with pours left

	now, through []game[S]
	trap, sight  search[S] // for trapped, which may call seenToLose, and for that
}

type game[S any] struct {
	state S
	moves int
}

// A batch is the outcome of some games played together.
type batch struct {
	chance  float64 // the estimate; 0 if at some stage all were stuck
	ceiling float64 // in that case, what the chance is below at 95% confidence
	hinted  float64 // the estimate had half a game got through such stages, as the known solution does
	moves   []int   // of the won games
}

// Reset makes the games and their Level serve a board in canonical form, with no Solution.
func (g *Games[S]) Reset(rules *water.Rules, board water.Board) {
	g.Level.Reset(rules, board)
	g.rules, g.board, g.Solution, g.hints, g.stages, g.turns = rules, board, nil, nil, 1, math.MaxInt
	for _, t := range board {
		for t.Units = base(t); t.Units != ""; t.Units = base(t) {
			g.stages++
		}
	}
}

// hint returns the known solution at the end of a stage.
func (g *Games[S]) hint(stage int) game[S] {
	if g.hints == nil {
		at := game[water.Board]{state: g.board}
		for _, m := range g.Solution() {
			from := at.state[m.From]
			at = game[water.Board]{g.rules.Play(nil, at.state, m), at.moves + 1}
			if TurnOf(from, at.state[m.From]).Uncovers {
				g.hints = append(g.hints, at)
			}
		}
		g.hints = append(g.hints, at)
	}
	at := g.hints[len(g.hints)-1]
	if stage < min(len(g.hints), g.stages-1) {
		at = g.hints[stage]
	}
	return game[S]{g.Level.State(at.state), at.moves}
}

// play runs a batch of games.
func (g *Games[S]) play(ctx context.Context, games int, player Player) (batch, error) {
	b := batch{chance: 1, hinted: 1}
	g.Level.Trim()
	g.through = append(g.through[:0], game[S]{state: g.Level.State(g.board)})
	for stage := range g.stages {
		// Systematic resampling: each game that got through is copied equally often, give or take one.
		next := g.Random.Below(len(g.through))
		g.last = stage == g.stages-1
		g.now, g.through = g.through, g.now[:0]
		for range games {
			g.through = append(g.through, g.now[next])
			if !g.playStage(ctx, &g.through[len(g.through)-1], player) {
				g.through = g.through[:len(g.through)-1]
			}
			next++
			if next == len(g.now) {
				next = 0
			}
		}
		if ctx.Err() != nil {
			return batch{}, ctx.Err()
		}
		if len(g.through) == 0 && b.chance > 0 {
			b.ceiling = b.chance * 3 / float64(games)
		}
		b.chance *= float64(len(g.through)) / float64(games)
		b.hinted *= max(0.5, float64(len(g.through))) / float64(games)
		if len(g.through) == 0 {
			if g.Solution == nil {
				return batch{ceiling: b.ceiling}, nil
			}
			g.through = append(g.through, g.hint(stage))
		}
	}
	for i := range g.through {
		b.moves = append(b.moves, g.through[i].moves)
	}
	return b, nil
}

// endsStage reports whether a turn ends the stage. Only a win ends the last, so that even under a rule that does add
// changes of colour, no game counts as won that is not.
func (g *Games[S]) endsStage(t Turn) bool { return t.Uncovers && !g.last }

// playStage plays on until a stage ends or the game is won, and reports whether it came to that.
func (g *Games[S]) playStage(ctx context.Context, game *game[S], player Player) bool {
	state := &game.state
	for turns := 1; !g.Level.Solved(state); turns++ {
		// A game that makes no headway may be going round in circles. Looking costs no more than the turns so far.
		if turns >= 8 && turns&(turns-1) == 0 && (ctx.Err() != nil || g.trapped(state, turns, player)) {
			return false
		}
		g.turns--
		if g.turns < 0 {
			return false
		}
		pour, found := g.pick(state, player)
		if !found {
			g.endless = g.endless || g.Level.Idle(state)
			return false
		}
		turn := g.Level.Play(state, pour, player.basis())
		game.moves += turn.Moves
		if g.endsStage(turn) {
			return true
		}
	}
	return true
}
