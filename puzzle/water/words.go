package water

import (
	"cmp"
	"fmt"
	"math/bits"
	"strconv"
	"strings"

	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
)

const seesAll = "The shortest solution is that of a player who could see every unit."

// Describe returns the rules in plain sentences. [Rules.DescribeLevel] adds those that come with a board.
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
	text := fmt.Sprintf("A tube holds %s unless it is marked otherwise. %s, onto the same colour or into an empty tube. "+
		"The level is finished when every tube is empty or %s.", phrase.Count(r.spec.Capacity, "unit"), pour, finish)
	if r.spec.Reveal == RevealOne {
		text += " A hidden unit shows once it is on top, and a pour stops at the first hidden unit."
	}
	if r.spec.Seal {
		text += " A complete tube is sealed: nothing is poured from it."
	}
	return text
}

// DescribeLevel returns [Rules.Describe], and then what hiding means in a level and a sentence for each of its marks.
func (r *Rules) DescribeLevel(b Board) string {
	sentences := []string{r.Describe()}
	if b.Hides() {
		if r.spec.Reveal != RevealOne {
			sentences = append(sentences, "A hidden unit shows once it is part of its tube's top run.")
		}
		sentences = append(sentences, seesAll)
	}
	return strings.Join(append(sentences, b.describeMarks()...), " ")
}

// describeMarks returns a sentence for each tube that has marks.
func (b Board) describeMarks() (sentences []string) {
	for i, t := range b {
		var marks []string
		if t.Shut() {
			marks = append(marks, "is "+t.describeLocks())
		}
		if t.In {
			marks = append(marks, "only fills")
		}
		if t.Only != 0 {
			marks = append(marks, fmt.Sprintf("takes only %c", t.Only))
		}
		if marks != nil {
			sentences = append(sentences, fmt.Sprintf("Tube %d %s.", i+1, strings.Join(marks, ", and ")))
		}
	}
	return sentences
}

// describeLocks says for how long a tube is shut.
func (m Marks) describeLocks() string {
	if m.Spare {
		return "spare: shut for the whole game"
	}
	var conditions []string
	if m.LockCount == 1 {
		conditions = append(conditions, "a tube is complete")
	} else if m.LockCount > 1 {
		conditions = append(conditions, phrase.Count(m.LockCount, "tube")+" are complete")
	}
	for letter := range letters(m.LockColors) {
		conditions = append(conditions, fmt.Sprintf("a tube of %c is complete", letter))
	}
	return "shut until " + phrase.List(conditions)
}

// Refusal says why a move is not legal, as in "tube 3 takes only A". It returns "" for a legal move.
func (r *Rules) Refusal(b Board, m Move) string {
	for _, tube := range []int{m.From, m.To} {
		if tube < 0 || tube >= len(b) {
			return fmt.Sprintf("there is no tube %d", tube+1)
		}
	}
	from, to := &b[m.From], &b[m.To]
	why := cmp.Or(r.refuseSource(b, m.From), refuseTarget(to))
	if why == "" {
		why = r.refusePair(from, to)
	}
	return strings.NewReplacer(
		"{from}", strconv.Itoa(m.From+1), "{from's locks}", from.describeLocks(),
		"{to}", strconv.Itoa(m.To+1), "{to's locks}", to.describeLocks(), "{only}", string(rune(to.Only)),
	).Replace(string(why))
}

// Narrate returns a legal move on b in words, with what it shows, seals and opens: "pour 2 units of A from tube 1 into
// tube 3, which shows B in tube 1 and opens tube 4".
func (r *Rules) Narrate(b Board, m Move) string {
	from := &b[m.From]
	text := fmt.Sprintf("pour %s of %c from tube %d into tube %d",
		phrase.Count(r.amount(from, &b[m.To]), "unit"), from.top(), m.From+1, m.To+1)
	after := r.Play(nil, b, m)
	var effects []string
	if left := &after[m.From]; left.Hidden != from.Hidden {
		shown := phrase.Count(bits.OnesCount16(from.Hidden^left.Hidden), "unit")
		effects = append(effects, fmt.Sprintf("shows %s of %c in tube %d", shown, left.top(), m.From+1))
	}
	if r.spec.Seal && after.Complete(m.To) {
		effects = append(effects, fmt.Sprintf("seals tube %d", m.To+1))
	}
	for i, t := range after {
		switch {
		case t.Marks == b[i].Marks || t.Spare:
		case t.Shut():
			effects = append(effects, fmt.Sprintf("opens a lock of tube %d (still %s)", i+1, t.describeLocks()))
		default:
			effects = append(effects, fmt.Sprintf("opens tube %d", i+1))
		}
	}
	if effects != nil {
		text += ", which " + phrase.List(effects)
	}
	return text
}

// Draw returns a picture of the tubes standing side by side above their numbers, with no newline at the end. A hidden
// unit is a ?, a shut tube has walls of #, and lines below explain those and the other marks.
func (r *Rules) Draw(b Board) string {
	height := 0
	for _, t := range b {
		height = max(height, t.Capacity)
	}
	var lines []string
	for level := height - 1; level >= -2; level-- {
		var line []byte
		for i, t := range b {
			wall := byte('|')
			if t.Shut() {
				wall = '#'
			}
			switch {
			case level == -2:
				line = fmt.Appendf(line, "%2d  ", i+1)
			case level == -1:
				line = append(line, "+-+ "...)
			case t.hides(level):
				line = append(line, wall, '?', wall, ' ')
			case level < len(t.Units):
				line = append(line, wall, t.Units[level], wall, ' ')
			case level < t.Capacity:
				line = append(line, wall, ' ', wall, ' ')
			default:
				line = append(line, "    "...)
			}
		}
		lines = append(lines, strings.TrimRight(string(line), " "))
	}
	if b.Hides() {
		lines = append(lines, "A ? is a hidden unit. "+seesAll)
	}
	return strings.Join(append(lines, b.describeMarks()...), "\n")
}
