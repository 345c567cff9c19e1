package water

import (
	"fmt"
	"slices"
	"strings"

	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
)

// A tubeStock counts tubes by their capacity.
type tubeStock [MaxCapacity + 1]int

func (s *tubeStock) list() string {
	var groups []string
	for capacity, tubes := range s {
		if tubes > 0 {
			groups = append(groups, fmt.Sprintf("%s of capacity %d", phrase.Count(tubes, "tube"), capacity))
		}
	}
	return strings.Join(groups, ", ")
}

// holds reports whether each colour can be given tubes of its own whose capacities add up to its count.
//
// That is the multiple subset sum problem, so it takes a search. The colours are served in a fixed order, so the
// tubes taken so far tell how far the work has got, and a set of them that failed once is never tried again. The
// limits allow at most 3^16 such sets, and tubes of one capacity only 33.
func (s tubeStock) holds(counts [MaxColors]int) bool {
	slices.Sort(counts[:]) // small counts have the fewest ways to be served, so they fail soonest
	f := filling{left: s}
	sets := 1
	for capacity, tubes := range s {
		f.stride[capacity] = sets
		sets *= tubes + 1
	}
	f.tried = make([]uint64, sets/64+1)
	return f.serve(0, counts[:], 0)
}

type filling struct {
	left   tubeStock
	stride [MaxCapacity + 1]int // what one tube of each capacity adds to the number of a set
	tried  []uint64             // a bit for each set
}

// serve reports whether the tubes left, after the set taken, can hold need more units of one colour and then the rest.
func (f *filling) serve(need int, rest []int, taken int) bool {
	for ; need == 0; need, rest = rest[0], rest[1:] {
		if len(rest) == 0 {
			return true
		}
	}
	word, bit := &f.tried[taken/64], uint64(1)<<(taken%64)
	if *word&bit != 0 {
		return false
	}
	*word |= bit
	for capacity := min(need, MaxCapacity); capacity > 0; capacity-- {
		if f.left[capacity] == 0 {
			continue
		}
		f.left[capacity]--
		served := f.serve(need-capacity, rest, taken+f.stride[capacity])
		f.left[capacity]++
		// A tube that meets the need exactly is as good as any smaller ones that do: the two choices can be swapped.
		if served || capacity == need {
			return served
		}
	}
	return false
}
