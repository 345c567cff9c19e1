package analyze_test

import (
	"fmt"
	"slices"

	"github.com/puzzlemill/puzzlemill/internal/testutil/watertest"
	"github.com/puzzlemill/puzzlemill/puzzle/water"
)

// A waterOracle has a level's metrics, worked out in the words of their definitions.
type waterOracle struct {
	states       []watertest.State
	dead         int
	win, careful float64
	endless      bool
	fatal        map[string]float64 // by waterFatalKey
}

func waterFatalKey(b water.Board, m water.Move) string {
	return fmt.Sprint(watertest.Key(b), b[m.From], b[m.To])
}

func newWaterOracle(rules *water.Rules, board water.Board) waterOracle {
	o := waterOracle{states: watertest.Explore(rules, board), fatal: map[string]float64{}}
	picks, carefulPicks := make([][]int, len(o.states)), make([][]int, len(o.states))
	for at, s := range o.states {
		for i, move := range s.Moves {
			if target := s.Board[move.To]; s.Next[i] == at || target.Units == "" && slices.Index(s.Board, target) != move.To {
				continue
			}
			picks[at] = append(picks[at], i)
			if !o.seenToLose(at, s.Next[i]) {
				carefulPicks[at] = append(carefulPicks[at], i)
			}
		}
	}
	var visits []float64
	o.careful, _ = o.play(carefulPicks)
	o.win, visits = o.play(picks)

	// Strike out the dead states whose every move leads to one struck out. Any that remain have no end.
	ends := make([]bool, len(o.states))
	for again := true; again; {
		again = false
		for at, s := range o.states {
			if !ends[at] && !slices.ContainsFunc(s.Next, func(to int) bool { return !ends[to] }) {
				ends[at], again = true, true
			}
		}
	}
	for at, s := range o.states {
		if s.Distance < 0 {
			o.dead++
			o.endless = o.endless || !ends[at]
			continue
		}
		for _, i := range picks[at] {
			if o.states[s.Next[i]].Distance < 0 {
				o.fatal[waterFatalKey(s.Board, s.Moves[i])] += visits[at] / float64(len(picks[at]))
			}
		}
	}
	return o
}

func (o *waterOracle) hidden(state int) (units int) {
	for _, tube := range o.states[state].Board {
		for unit := range len(tube.Units) {
			units += int(tube.Hidden >> unit & 1)
		}
	}
	return units
}

func (o *waterOracle) seenToLose(from, to int) bool {
	reached := []int{to}
	for at := 0; at != len(reached); at++ { // reached grows meanwhile
		if state := reached[at]; at == 8 || o.states[state].Distance == 0 || o.hidden(state) < o.hidden(from) {
			return false
		}
		for _, next := range o.states[reached[at]].Next {
			if !slices.Contains(reached, next) {
				reached = append(reached, next)
			}
		}
	}
	return true
}

// play follows a player's probability move by move, until nearly all has won or lost.
func (o *waterOracle) play(picks [][]int) (win float64, visits []float64) {
	mass, visits := make([]float64, len(o.states)), make([]float64, len(o.states))
	mass[0] = 1
	for playing := 1.0; playing > 1e-13; {
		next := make([]float64, len(o.states))
		playing = 0
		for at, s := range o.states {
			if s.Distance == 0 {
				win += mass[at]
			}
			for _, i := range picks[at] {
				if share := mass[at] / float64(len(picks[at])); s.Distance > 0 {
					next[s.Next[i]] += share
					playing += share
				}
			}
			visits[at] += mass[at]
		}
		mass = next
	}
	return win, visits
}
