package water

import (
	"fmt"
	"slices"
	"strings"

	"github.com/puzzlemill/puzzlemill/internal/inputerr"
	"github.com/puzzlemill/puzzlemill/internal/phrase"
)

// Check returns an error unless b is a level under these rules: within the limits, no tube overfull and, under
// FinishFull, with colour counts that some of its tubes can hold exactly. It does not say whether b can be solved.
func (r *Rules) Check(b Board) error {
	if err := checkTubeCount(len(b)); err != nil {
		return err
	}
	var counts [MaxColors]int
	var stock tubeStock
	for i, t := range b {
		if err := checkTube(t, i+1); err != nil {
			return err
		}
		stock[t.Capacity]++
		for _, unit := range t.Units {
			counts[unit-'A']++
		}
	}
	if r.spec.Finish == FinishFull && !stock.holds(counts) {
		return inputerr.Inputf("the colours cannot all end in full tubes: there are %s, and %s; "+
			"correct the level or its capacity, or set finish to uniform", listCounts(counts), stock.list())
	}
	return nil
}

func checkTubeCount(tubes int) error {
	if tubes < 1 || tubes > MaxTubes {
		return inputerr.Inputf("the level has %d tubes; it must have from 1 to the limit of %d", tubes, MaxTubes)
	}
	return nil
}

func checkTube(t Tube, number int) error {
	for _, unit := range t.Units {
		if unit < 'A' || unit > 'Z' {
			return inputerr.Inputf("tube %d holds %q, which is not a colour; write a letter from A to Z for each unit "+
				"(the limit is %d colours), - alone for an empty tube, and / between tubes", number, string(unit), MaxColors)
		}
	}
	switch {
	case t.Capacity < 1 || t.Capacity > MaxCapacity:
		return inputerr.Inputf("tube %d has capacity %d; it must be from 1 to the limit of %d", number, t.Capacity, MaxCapacity)
	case len(t.Units) > MaxCapacity:
		return inputerr.Inputf("tube %d holds %d units, past the limit of %d; write / between tubes", number, len(t.Units), MaxCapacity)
	case len(t.Units) > t.Capacity:
		return inputerr.Inputf("tube %d holds %d units but its capacity is %d; set capacity, or write the tube as %s:%[2]d",
			number, len(t.Units), t.Capacity, t.Units)
	}
	return nil
}

// listCounts groups the colours by their counts, so that a slip stands out: "3 of A, 4 each of B C, 5 of D".
func listCounts(counts [MaxColors]int) string {
	var groups []string
	for _, count := range slices.Compact(slices.Sorted(slices.Values(counts[:]))) {
		if count == 0 {
			continue
		}
		var letters []string
		for color := range counts {
			if counts[color] == count {
				letters = append(letters, string(rune('A'+color)))
			}
		}
		each := ""
		if len(letters) > 1 {
			each = " each"
		}
		groups = append(groups, fmt.Sprintf("%d%s of %s", count, each, strings.Join(letters, " ")))
	}
	return strings.Join(groups, ", ")
}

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
