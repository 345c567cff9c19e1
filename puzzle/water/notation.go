package water

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
	"github.com/puzzlemill/puzzlemill/puzzle/movetext"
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

// Parse reads a level in the notation, and passes it to [Rules.Start]. Letter case, spaces around a tube or a mark,
// and the order of a tube's marks do not matter.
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
		tube, err := r.parseTube(field, tubeName(len(b)+1))
		if err != nil {
			return nil, err
		}
		b = append(b, tube)
	}
	if err := r.Start(b); err != nil {
		return nil, err
	}
	return b, nil
}

// ParseTube reads one tube in the notation, such as -:2:only=A, and checks what can be checked without its level.
func (r *Rules) ParseTube(text string) (Tube, error) {
	tube, err := r.parseTube(text, 0)
	if err != nil {
		return Tube{}, err
	}
	return tube, checkTube(&tube, 0)
}

func (r *Rules) parseTube(field string, name tubeName) (Tube, error) {
	units, suffixes, suffixed := strings.Cut(field, ":")
	tube := Tube{Capacity: r.spec.Capacity}
	if err := tube.parseUnits(strings.Map(upperASCII, strings.TrimSpace(units)), name); err != nil || !suffixed {
		return tube, err
	}
	sized := false
	for suffix := range strings.SplitSeq(suffixes, ":") {
		suffix = strings.TrimSpace(suffix)
		capacity, err := strconv.Atoi(suffix)
		switch {
		case err != nil:
			if err := tube.parseMark(suffix, name); err != nil {
				return tube, err
			}
		case sized:
			return tube, inputerr.Inputf("%s has two capacities; keep one", name)
		default:
			tube.Capacity, sized = capacity, true
		}
	}
	return tube, nil
}

func (t *Tube) parseUnits(text string, name tubeName) error {
	switch {
	case text == "":
		return inputerr.Inputf("%s is blank; write - for an empty tube, and / only between tubes", name)
	case text == "-":
		return nil
	case strings.Contains(text, "??") || strings.HasSuffix(text, "?"):
		return inputerr.Inputf("%s has a ? with no colour after it; a hidden unit's colour must be known, so write ?A for a hidden A", name)
	}
	t.Units = strings.ReplaceAll(text, "?", "")
	for at, unit := 0, 0; at < len(text); at++ {
		if text[at] == '?' {
			t.Hidden |= 1 << unit
		} else {
			unit++
		}
	}
	return nil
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
	for i := range b {
		if i > 0 {
			dst = append(dst, '/')
		}
		t := &b[i]
		dst = t.appendUnits(dst)
		if t.Capacity != r.spec.Capacity {
			dst = movetext.Number(append(dst, ':'), t.Capacity)
		}
		if t.Marks != (Marks{}) {
			dst = t.appendMarks(dst)
		}
	}
	return dst
}

func (t *Tube) appendUnits(dst []byte) []byte {
	if t.Hidden == 0 {
		return append(dst, cmp.Or(t.Units, "-")...)
	}
	for i, letter := range []byte(t.Units) {
		if t.hides(i) {
			dst = append(dst, '?')
		}
		dst = append(dst, letter)
	}
	return dst
}

// Format returns b in the notation.
func (r *Rules) Format(b Board) string { return string(r.Append(nil, b)) }
