// Tower is puzzlemill with one more puzzle, the Tower of London:
//
//	go run ./examples/tower solve tower AB/C/-=AC/B/- --metrics
//	go run ./examples/tower run examples/tower/recipe.toml
package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/puzzlemill/puzzlemill"
	"github.com/puzzlemill/puzzlemill/puzzle"
)

var tower = puzzlemill.NewPuzzle("tower", func(struct{}) (rules, error) { return rules{}, nil })

func main() { puzzlemill.Main(tower) }

const balls = "ABC"

var heights = [...]int{3, 2, 1}

// pegs holds each peg's balls, from the bottom up.
type pegs [len(heights)]string

// A state carries its goal, since each level has its own.
type state struct{ now, goal pegs }

// rules let any top ball go on any peg with room. A move is from peg to peg.
type rules struct{}

func (rules) Parse(text string) (s state, err error) {
	now, goal, found := strings.Cut(strings.ToUpper(text), "=")
	if !found {
		return s, fmt.Errorf("%.40q has no goal; write start=goal, as in AB/C/-=AC/B/-", text)
	}
	if s.now, err = parsePegs(now); err == nil {
		s.goal, err = parsePegs(goal)
	}
	return s, err
}

func parsePegs(text string) (p pegs, err error) {
	fields := strings.Split(text, "/")
	if len(fields) != len(p) {
		return p, fmt.Errorf("%.40q is not three pegs; write them with / between, and - for an empty one", text)
	}
	for i, field := range fields {
		if p[i] = strings.TrimSpace(field); p[i] == "-" {
			p[i] = ""
		}
		if len(p[i]) > heights[i] {
			return p, fmt.Errorf("peg %d of %.40q has too many balls; the pegs hold 3, 2 and 1", i+1, text)
		}
	}
	if all := slices.Sorted(slices.Values([]byte(strings.Join(p[:], "")))); string(all) != balls {
		return p, fmt.Errorf("%.40q must have each of the balls A, B and C once", text)
	}
	return p, nil
}

func (p pegs) String() string {
	for i := range p {
		if p[i] == "" {
			p[i] = "-"
		}
	}
	return strings.Join(p[:], "/")
}

func (rules) Format(s state) string { return s.now.String() + "=" + s.goal.String() }

func (rules) Moves(dst []puzzle.Move, s state) []puzzle.Move {
	for from := range s.now {
		for to := range s.now {
			if from != to && s.now[from] != "" && len(s.now[to]) < heights[to] {
				dst = append(dst, puzzle.Move{From: from, To: to})
			}
		}
	}
	return dst
}

func (rules) Play(_, s state, m puzzle.Move) state {
	top := len(s.now[m.From]) - 1
	s.now[m.From], s.now[m.To] = s.now[m.From][:top], s.now[m.To]+s.now[m.From][top:]
	return s
}

func (rules) Solved(s state) bool { return s.now == s.goal }

// Goals lets the search work from both ends, since a ball can always be put back.
func (rules) Goals(s state) []state { return []state{{s.goal, s.goal}} }

func (rules) Pack(dst []byte, s state) []byte {
	for _, peg := range slices.Concat(s.now[:], s.goal[:]) {
		dst = append(append(dst, peg...), '/')
	}
	return dst
}

// Deal picks the start and the goal, each evenly among the 36 arrangements.
func (rules) Deal(random puzzle.Random) state { return state{arrange(random), arrange(random)} }

// Goal picks the arrangement that a walk starts from.
func (rules) Goal(random puzzle.Random) state {
	goal := arrange(random)
	return state{goal, goal}
}

func arrange(random puzzle.Random) pegs {
	order := []byte(balls)
	for i := range order {
		j := random(i + 1)
		order[i], order[j] = order[j], order[i]
	}
	// The six ways to share three balls among the pegs, as where the first two pegs end.
	ends := [...][2]int{{3, 3}, {2, 3}, {2, 2}, {1, 3}, {1, 2}, {0, 2}}[random(6)]
	return pegs{string(order[:ends[0]]), string(order[ends[0]:ends[1]]), string(order[ends[1]:])}
}

// Draw stands the goal to the right of the pegs.
func (rules) Draw(s state) string {
	var picture strings.Builder
	for height := heights[0] - 1; height >= 0; height-- {
		var line []byte
		for _, side := range []pegs{s.now, s.goal} {
			for i, peg := range side {
				line = append(line, (peg + strings.Repeat("|", heights[i]-len(peg)) + "  ")[height], ' ')
			}
			line = append(line, ' ', ' ')
		}
		fmt.Fprintln(&picture, strings.TrimRight(string(line), " "))
	}
	return picture.String() + "-----   -----"
}

func (rules) Narrate(s state, m puzzle.Move) string {
	peg := s.now[m.From]
	return fmt.Sprintf("Move ball %c from peg %d to peg %d", peg[len(peg)-1], m.From+1, m.To+1)
}

func (rules) Describe() string {
	return "The pegs hold 3, 2 and 1 balls, and any top ball goes on any peg with room. Make the pegs on the left match those on the right."
}
