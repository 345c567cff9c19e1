// Package movetext reads and writes solutions, such as "6>9 5>6": places count from 1 there, and from 0 in a Move.
//
// This package serves puzzlemill's own packages, and its names are not stable.
package movetext

import (
	"encoding/binary"
	"math"
	"strconv"
	"strings"

	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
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
		if from, to := fromTo(move).From+1, fromTo(move).To+1; uint(from|to) <= math.MaxUint8 {
			dst = Small(append(Small(dst, uint8(from)), '>'), uint8(to))
		} else {
			dst = Number(append(Number(dst, from), '>'), to)
		}
	}
	return dst
}

// Number adds the digits of n to dst.
func Number(dst []byte, n int) []byte { return strconv.AppendInt(dst, int64(n), 10) }

// Small is Number for inner loops. Places and tiles have one digit or two, in an order that the processor cannot guess,
// so a whole word is always written and the spare bytes are cut off.
func Small(dst []byte, n uint8) []byte {
	return binary.LittleEndian.AppendUint32(dst, smallNumbers[n])[:len(dst)+int(smallNumbers[n]>>24)]
}

// smallNumbers holds the digits of each number, and in the last byte how many they are.
var smallNumbers = func() (numbers [math.MaxUint8 + 1]uint32) {
	for n := range numbers {
		var word [4]byte
		word[3] = uint8(copy(word[:], strconv.Itoa(n)))
		numbers[n] = binary.LittleEndian.Uint32(word[:])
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
