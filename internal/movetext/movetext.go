// Package movetext reads and writes solutions, such as "6>9 5>6": places count from 1 there, and from 0 in a Move.
package movetext

import (
	"strconv"
	"strings"

	"github.com/puzzlemill/puzzlemill/internal/inputerr"
)

// Move is any puzzle's move from one cell or tube to another.
type Move interface{ ~struct{ From, To int } }

type fromTo struct{ From, To int }

// Append adds the text of the moves to dst.
func Append[M Move](dst []byte, moves []M) []byte {
	for i, move := range moves {
		if i > 0 {
			dst = append(dst, ' ')
		}
		dst = append(Number(dst, fromTo(move).From+1), '>')
		dst = Number(dst, fromTo(move).To+1)
	}
	return dst
}

// Number adds the digits of n to dst. Nearly every place and tile has one or two, in an order that the processor cannot
// guess, so two bytes are always written and the spare one is cut off.
func Number(dst []byte, n int) []byte {
	if uint(n) >= uint(len(smallNumbers)) {
		return strconv.AppendInt(dst, int64(n), 10)
	}
	small := smallNumbers[n]
	return append(dst, small.digits[0], small.digits[1])[:len(dst)+int(small.length)]
}

var smallNumbers = func() (numbers [100]struct {
	digits [2]byte
	length uint8
}) {
	for n := range numbers {
		numbers[n].length = uint8(copy(numbers[n].digits[:], strconv.Itoa(n)))
	}
	return numbers
}()

// Parse reads a solution. It does not know the level, so a move may name a place that is not there.
func Parse[M Move](text string) ([]M, error) {
	var moves []M
	for word := range strings.FieldsSeq(text) {
		first, second, _ := strings.Cut(word, ">")
		from, fromErr := strconv.Atoi(first)
		to, toErr := strconv.Atoi(second)
		if fromErr != nil || toErr != nil || from < 1 || to < 1 {
			return nil, inputerr.Inputf("%q is not a move; write two places, counted from 1, as in 6>9", word)
		}
		moves = append(moves, M(fromTo{from - 1, to - 1}))
	}
	return moves, nil
}
