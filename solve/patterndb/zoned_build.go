package patterndb

// The breadth-first search that fills a zoned table works on a zone's orders all at once, as a row of bits. The moves
// out of a zone are the same for every order. Most pass no other tile of the group and so keep the order: they copy
// the row a word at a time. The rest cost one look-up a bit, in a table of what the move does to each order.

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/puzzlemill/puzzlemill/solve/hugepage"
)

type zonedSearch struct {
	*builder
	*Table
	zones   []Zone
	reorder [groupTiles][groupTiles][]uint16

	// Rows of bits, by zone. A move changes a zone's colour, so two layers in turn can share reached.
	reached, seen, marked []uint64
	width                 int    // of a row, in words
	waiting               []bool // by zone: whether it is in next
	next                  []uint32

	words  []uint16 // the words of the current row that hold new entries
	orders []uint16 // and those entries
}

// fillZoned builds tables one after another, in the same working memory.
func fillZoned(b *builder, tables []*Table, all []byte) error {
	words := 0
	for _, t := range tables {
		words = max(words, int(t.Stride)*t.rowWords())
	}
	work := hugepage.Make[uint64](3 * words)
	for _, t := range tables {
		s := &zonedSearch{builder: b, Table: t, zones: t.Zones.List[t.size()], reorder: Reorders(t.size()), width: t.rowWords()}
		s.reached, s.seen, s.marked, s.waiting = work[:words], work[words:2*words], work[2*words:], make([]bool, len(s.zones))
		if err := s.run(all[t.Base/8:]); err != nil {
			return err
		}
		clear(work)
	}
	return nil
}

func (t *Table) rowWords() int { return (factorial(t.size()) + 63) / 64 }

func (s *zonedSearch) row(all []uint64, zone uint32) []uint64 {
	return all[int(zone)*s.width:][:s.width]
}

// run sets the bits of the entries that leave 2 or 3 when divided by 4.
func (s *zonedSearch) run(table []byte) error {
	// At home each tile has all lower ones before it, which is the last order.
	start, order := s.Zones.number(s.home.Set, bits.TrailingZeros32(s.home.Region)), factorial(s.size())-1
	s.row(s.reached, start)[order/64] = 1 << (order % 64)

	for layer, depth := []uint32{start}, 0; len(layer) > 0; layer, s.next, depth = s.next, layer[:0], depth+1 {
		slices.Sort(layer) // neighbouring zones lead to the same rows, which are then still in the cache
		for chunk := range slices.Chunk(layer, 256) {
			entries := 0
			for _, zone := range chunk {
				entries += s.expand(zone, depth&2 != 0)
			}
			if err := s.advance(int64(entries)); err != nil {
				return err
			}
		}
	}
	return s.transpose(table)
}

// transpose turns the marked rows, one for each zone, into the table's, one for each order.
func (s *zonedSearch) transpose(table []byte) error {
	orders, stride := factorial(s.size()), int(s.Stride)
	for zone := 0; zone < stride && s.ctx.Err() == nil; zone += 64 {
		for word := range s.width {
			var block [64]uint64
			for i := range block {
				block[i] = s.marked[(zone+i)*s.width+word]
			}
			// Swap the block's off-diagonal quarters, then those of each quarter, and so on.
			for half, mask := 32, uint64(1<<32-1); half > 0; half, mask = half/2, mask^mask<<(half/2) {
				for i := 0; i < 64; i = (i + half + 1) &^ half {
					swap := (block[i]>>half ^ block[i+half]) & mask
					block[i], block[i+half] = block[i]^swap<<half, block[i+half]^swap
				}
			}
			for i, row := range block[:min(64, orders-64*word)] {
				binary.LittleEndian.PutUint64(table[((64*word+i)*stride+zone)/8:], row)
			}
		}
	}
	return s.ctx.Err()
}

// expand marks a zone's new entries as seen, and their neighbours as reached. It returns how many there were.
func (s *zonedSearch) expand(number uint32, mark bool) int {
	s.waiting[number] = false
	row, seen, marked := s.row(s.reached, number), s.row(s.seen, number), s.row(s.marked, number)
	words, orders := s.words[:0], s.orders[:0]
	for i, word := range row {
		if word == 0 {
			continue
		}
		word &^= seen[i]
		row[i] = word
		if word == 0 {
			continue
		}
		seen[i] |= word
		if mark {
			marked[i] |= word
		}
		for words = append(words, uint16(i)); word != 0; word &= word - 1 {
			orders = append(orders, uint16(64*i+bits.TrailingZeros64(word)))
		}
	}
	s.words, s.orders = words, orders
	if len(words) == 0 {
		return 0
	}
	z := s.zones[number]
	for region := z.Region; region != 0; region &= region - 1 {
		to := bits.TrailingZeros32(region)
		for sources := s.Zones.neighbors[to] & z.Set; sources != 0; sources &= sources - 1 {
			s.move(row, z.Set, bits.TrailingZeros32(sources), to)
		}
	}
	for _, i := range words {
		row[i] = 0
	}
	return len(orders)
}

// move reaches the entries that one move makes of the new ones in row.
func (s *zonedSearch) move(row []uint64, set uint32, from, to int) {
	after := set ^ 1<<from ^ 1<<to
	number := s.Zones.number(after, from)
	if !s.waiting[number] {
		s.waiting[number], s.next = true, append(s.next, number)
	}
	target := s.row(s.reached, number)
	was, is := bits.OnesCount32(set&(1<<from-1)), bits.OnesCount32(after&(1<<to-1))
	if was == is {
		for _, i := range s.words {
			target[i] |= row[i]
		}
		return
	}
	reorder := s.reorder[was][is]
	for _, order := range s.orders {
		order = reorder[order]
		target[order/64] |= 1 << (order % 64)
	}
}
