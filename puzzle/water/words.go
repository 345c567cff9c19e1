package water

import (
	"fmt"
	"strings"

	"github.com/puzzlemill/puzzlemill/internal/phrase"
)

// Describe returns the rules in plain sentences.
func (r *Rules) Describe() string {
	pour := map[string]string{
		PourFit:   "A pour moves as much of a tube's top colour as fits",
		PourWhole: "A pour moves all of a tube's top colour, and only if all of it fits",
		PourOne:   "A pour moves the top unit of a tube",
	}[r.spec.Pour]
	finish := "full of one colour"
	if r.spec.Finish == FinishUniform {
		finish = "holds one colour, full or not"
	}
	return fmt.Sprintf("A tube holds %s unless it is marked otherwise. %s, onto the same colour or into an empty tube. "+
		"The level is finished when every tube is empty or %s.", phrase.Count(r.spec.Capacity, "unit"), pour, finish)
}

// Narrate returns a legal move on b in words: "pour 2 units of A from tube 1 into tube 3".
func (r *Rules) Narrate(b Board, m Move) string {
	from, to := b[m.From], b[m.To]
	return fmt.Sprintf("pour %s of %c from tube %d into tube %d", phrase.Count(r.amount(from, to), "unit"), from.top(), m.From+1, m.To+1)
}

// Draw returns a picture of the tubes standing side by side above their numbers, with no newline at the end.
func (r *Rules) Draw(b Board) string {
	height := 0
	for _, t := range b {
		height = max(height, t.Capacity)
	}
	var lines []string
	for level := height - 1; level >= -2; level-- {
		var line []byte
		for i, t := range b {
			switch {
			case level == -2:
				line = fmt.Appendf(line, "%2d  ", i+1)
			case level == -1:
				line = append(line, "+-+ "...)
			case level < len(t.Units):
				line = append(line, '|', t.Units[level], '|', ' ')
			case level < t.Capacity:
				line = append(line, "| | "...)
			default:
				line = append(line, "    "...)
			}
		}
		lines = append(lines, strings.TrimRight(string(line), " "))
	}
	return strings.Join(lines, "\n")
}
