package levels

import (
	"strconv"
	"testing"

	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/puzzle"
	"github.com/puzzlemill/puzzlemill/puzzle/randstream"
	"github.com/puzzlemill/puzzlemill/solve"
)

// A ring is a circle of places, of which 0 wins. A step on costs 1 and a step back 3, and the last place is a dead end.
type ring struct{ size int }

func (ring) Parse(text string) (int, error)   { return strconv.Atoi(text) }
func (ring) Format(s int) string              { return strconv.Itoa(s) }
func (ring) Play(_, _ int, m puzzle.Move) int { return m.To }
func (ring) Pack(dst []byte, s int) []byte    { return append(dst, byte(s), byte(s>>8)) }
func (ring) Solved(s int) bool                { return s == 0 }
func (r ring) Cost(m puzzle.Move) int {
	if m.To == (m.From+1)%r.size {
		return 1
	}
	return 3
}

func (r ring) Moves(dst []puzzle.Move, s int) []puzzle.Move {
	if s == r.size {
		return dst
	}
	return append(dst, puzzle.Move{From: s, To: (s + 1) % r.size}, puzzle.Move{From: s, To: (s + r.size - 1) % r.size}, puzzle.Move{From: s, To: r.size})
}

func TestASurveyGivesThePositionNearestToTheBandWithItsTrueLength(t *testing.T) {
	rules, random := ring{40}, randstream.New("survey")
	v := &surveyor[int]{rules: rules}
	for wanted := range 35 {
		position, length, listed := v.survey(random, 7, plan.Range{Min: wanted, Max: wanted}, 100)
		found, err := solve.NewGeneral(rules, solve.Options{}).Solve(t.Context(), position)
		if err != nil || !listed || length != min(wanted, 30) || found.Upper != length {
			t.Errorf("for %d: position %d is given the length %d, and has %+v (%v)", wanted, position, length, found, err)
		}
	}
	if _, length, listed := v.survey(random, rules.size, plan.Range{Min: 1, Max: 9}, 100); !listed || length >= 0 {
		t.Errorf("the dead end is given the length %d", length)
	}
	v = &surveyor[int]{rules: ring{200}}
	if _, _, listed := v.survey(random, 7, plan.Range{Min: 1, Max: 9}, 100); listed {
		t.Error("a level past the limit was listed")
	}
}
