package water

import (
	"strconv"
	"strings"

	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
	"github.com/puzzlemill/puzzlemill/puzzle/movetext"
)

const markExamples = "lock=2, lock=A, only=A, in and spare"

// ParseMarks reads marks that are joined by colons, such as lock=2:in. Blank text is none.
func ParseMarks(text string) (m Marks, err error) {
	if strings.TrimSpace(text) == "" {
		return m, nil
	}
	for mark := range strings.SplitSeq(text, ":") {
		mark = strings.TrimSpace(mark)
		if _, err := strconv.Atoi(mark); err == nil {
			return Marks{}, inputerr.Inputf("%s is a capacity, not a mark; the marks are %s", mark, markExamples)
		}
		if err := m.parseMark(mark, 0); err != nil {
			return Marks{}, err
		}
	}
	return m, nil
}

// Text returns what [ParseMarks] reads.
func (m Marks) Text() string { return strings.TrimPrefix(string(m.appendMarks(nil)), ":") }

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
		return inputerr.Inputf("%s has %.20q after its colon, which is neither a capacity from 1 to %d, as in AB:3, "+
			"nor one of the marks that are built in: %s", name, text, MaxCapacity, markExamples)
	}
	if again {
		return inputerr.Inputf("%s has %q after a mark of the same kind; a tube takes each mark once, "+
			"with at most one only and one lock by count", name, text)
	}
	return nil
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
