package water

import (
	"strconv"
	"strings"

	"github.com/puzzlemill/puzzlemill/internal/inputerr"
	"github.com/puzzlemill/puzzlemill/internal/movetext"
)

// Parse reads a level in the notation, under the rules of a Spec.
func Parse(text string, spec Spec) (*Rules, Board, error) {
	r, err := NewRules(spec)
	if err != nil {
		return nil, nil, err
	}
	b, err := r.Parse(text)
	if err != nil {
		return nil, nil, err
	}
	return r, b, nil
}

// Parse reads a level in the notation and checks it. Letter case and spaces around a tube do not matter.
func (r *Rules) Parse(text string) (Board, error) {
	if strings.TrimSpace(text) == "" {
		return nil, inputerr.Inputf("the level is blank; write its tubes from the bottom up, as in ABAB/BABA/-/-")
	}
	tubes := strings.Count(text, "/") + 1
	if err := checkTubeCount(tubes); err != nil {
		return nil, err
	}
	b := make(Board, 0, tubes)
	for field := range strings.SplitSeq(text, "/") {
		tube, err := r.parseTube(field, len(b)+1)
		if err != nil {
			return nil, err
		}
		b = append(b, tube)
	}
	if err := r.Check(b); err != nil {
		return nil, err
	}
	return b, nil
}

func (r *Rules) parseTube(field string, number int) (Tube, error) {
	units, size, sized := strings.Cut(field, ":")
	tube := Tube{r.spec.Capacity, strings.Map(upperASCII, strings.TrimSpace(units))}
	switch tube.Units {
	case "":
		return tube, inputerr.Inputf("tube %d is blank; write - for an empty tube, and / only between tubes", number)
	case "-":
		tube.Units = ""
	}
	if sized {
		capacity, err := strconv.Atoi(strings.TrimSpace(size))
		if err != nil {
			return tube, inputerr.Inputf("tube %d has %.20q after its colon; write a capacity from 1 to %d there, as in AB:3",
				number, size, MaxCapacity)
		}
		tube.Capacity = capacity
	}
	return tube, nil
}

// upperASCII leaves other letters alone, since Unicode would turn some of them, such as ſ, into a colour.
func upperASCII(c rune) rune {
	if 'a' <= c && c <= 'z' {
		return c - 'a' + 'A'
	}
	return c
}

// Append adds b in the notation to dst.
func (r *Rules) Append(dst []byte, b Board) []byte {
	for i, t := range b {
		if i > 0 {
			dst = append(dst, '/')
		}
		dst = append(dst, t.Units...)
		if t.Units == "" {
			dst = append(dst, '-')
		}
		if t.Capacity != r.spec.Capacity {
			dst = movetext.Number(append(dst, ':'), t.Capacity)
		}
	}
	return dst
}

// Format returns b in the notation.
func (r *Rules) Format(b Board) string { return string(r.Append(nil, b)) }
