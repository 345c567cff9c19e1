package patterndb

import "bytes"

// A ranking numbers the readings that have given counts of each colour, by looking up their two halves.
type ranking struct {
	count int
	split uint
	high  []int32  // the readings that have a lesser upper half
	low   []uint16 // the lesser lower halves that have the same colours
}

func (r *ranking) rank(reading uint32) int {
	return int(r.high[reading>>r.split]) + int(r.low[reading&(1<<r.split-1)])
}

// readings returns how many readings have the given counts of each colour.
func readings(counts [4]int) float64 {
	total, tiles := 1.0, 0
	for _, count := range counts {
		for i := range count {
			tiles++
			total = total * float64(tiles) / float64(i+1)
		}
	}
	return total
}

// newRanking also returns the readings in order.
func newRanking(counts [4]int, digit uint) (*ranking, []uint32) {
	tiles := uint(counts[0] + counts[1] + counts[2] + counts[3])
	r := &ranking{split: tiles / 2 * digit}
	r.low, r.high = make([]uint16, 1<<r.split), make([]int32, 1<<(tiles*digit-r.split))
	tally := func(half int, digits uint) (colors [4]int) {
		for i := range digits {
			colors[half>>(i*digit)&(1<<digit-1)]++
		}
		return colors
	}
	lows := map[[4]int][]uint32{}
	for low := range r.low {
		colors := tally(low, tiles/2)
		r.low[low], lows[colors] = uint16(len(lows[colors])), append(lows[colors], uint32(low))
	}
	all := make([]uint32, 0, int(readings(counts)))
	for high := range r.high {
		r.high[high] = int32(len(all))
		colors := tally(high, tiles-tiles/2)
		for i := range colors {
			colors[i] = counts[i] - colors[i]
		}
		for _, low := range lows[colors] {
			all = append(all, uint32(high)<<r.split|low)
		}
	}
	r.count = len(all)
	return r, all
}

// An axisSearch fills a table by uniform-cost search from the goal. The table itself is the queue.
type axisSearch struct {
	*builder
	pushes [][]push // by spread
	digit  uint
	home   uint32 // the goal's reading
	spread int    // and its spread
}

func (s *axisSearch) build(size Size, description string, counts [4]int) (*axisTable, error) {
	ranking, all := newRanking(counts, s.digit)
	t, length := &axisTable{ranking: ranking}, len(all)*len(s.pushes)
	s.total = int64(length)
	var err error
	t.entries, err = s.table(size, description, length, func(table []byte) error {
		fillMaxEntry(table)
		table[s.spread*t.count+t.rank(s.home)] = 0
		for cost, farthest, settled := 0, 0, 0; cost <= farthest; cost++ {
			for at := 0; ; at++ {
				skip := bytes.IndexByte(table[at:], byte(cost))
				if skip < 0 {
					break
				}
				at += skip
				farthest = max(farthest, s.expand(table, ranking, all[at%t.count], s.pushes[at/t.count], cost))
				if settled++; settled%(1<<14) == 1 {
					if err := s.advance(int64(settled) - s.done); err != nil {
						return err
					}
				}
			}
		}
		return nil
	})
	return t, err
}

// expand returns the greatest cost that it entered.
func (s *axisSearch) expand(table []byte, r *ranking, reading uint32, pushes []push, cost int) (farthest int) {
	for i := range pushes {
		push, child := &pushes[i], uint64(reading)
		for _, shift := range push.shifts {
			from, to := uint(shift.from)*s.digit%32, uint(shift.to)*s.digit%32
			color := child >> from & (1<<s.digit - 1)
			child = child&(1<<from-1) | child>>(from+s.digit)<<from
			child = child&(1<<to-1) | color<<to | child>>to<<(to+s.digit)
		}
		if entry, total := &table[push.spread*r.count+r.rank(uint32(child))], cost+push.cost; total < int(*entry) {
			*entry, farthest = uint8(total), max(farthest, total)
		}
	}
	return farthest
}
