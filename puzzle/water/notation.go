package water

import (
	"cmp"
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

// parseMark adds one mark.
func (m *Marks) parseMark(text string, name tubeName) error {
	word, value, hasValue := strings.Cut(strings.Map(upperASCII, text), "=")
	word, value = strings.TrimSpace(word), strings.TrimSpace(value)
	count, countErr := strconv.Atoi(value)
	isColor := len(value) == 1 && isLetter(value[0])
	var again bool
	switch {
	case word == "LOCK" && isColor:
		again = m.LockColors&colorBit(value[0]) != 0
		m.LockColors |= colorBit(value[0])
	case word == "LOCK" && countErr == nil && count < 1:
		return badLockCount(name, count)
	case word == "LOCK" && countErr == nil:
		again, m.LockCount = m.LockCount != 0, count
	case word == "ONLY" && isColor:
		again, m.Only = m.Only != 0, value[0]
	case word == "IN" && !hasValue:
		again, m.In = m.In, true
	case word == "SPARE" && !hasValue:
		again, m.Spare = m.Spare, true
	default:
		return inputerr.Inputf("%s has %.20q after its colon; write a capacity from 1 to %d there, as in AB:3, "+
			"or one of the marks that are built in: lock=2, lock=A, only=A, in and spare", name, text, MaxCapacity)
	}
	if again {
		return inputerr.Inputf("%s has %q after a mark of the same kind; a tube takes each mark once, "+
			"with at most one only and one lock by count", name, text)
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

// appendMarks adds each mark after a colon.
func (m Marks) appendMarks(dst []byte) []byte {
	if m.LockCount != 0 {
		dst = movetext.Number(append(dst, ":lock="...), m.LockCount)
	}
	for letter := range letters(m.LockColors) {
		dst = append(append(dst, ":lock="...), letter)
	}
	if m.Only != 0 {
		dst = append(append(dst, ":only="...), m.Only)
	}
	if m.In {
		dst = append(dst, ":in"...)
	}
	if m.Spare {
		dst = append(dst, ":spare"...)
	}
	return dst
}

// Format returns b in the notation.
func (r *Rules) Format(b Board) string { return string(r.Append(nil, b)) }
