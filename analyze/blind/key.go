package blind

import (
	"encoding/binary"
	"slices"

	"github.com/puzzlemill/puzzlemill/puzzle/water"
)

// A key spells a view in symbols: each tube's class, followed by the names of its units.
const (
	symbolBits     = 6
	symbolsPerWord = 64 / symbolBits
	firstName      = 2 // of a colour
	firstClass     = 32
)

// key appends bytes that two views share only if they differ by no more than the order of the tubes and the names of
// the colours. Nearly all such views do share them, which is all that the table needs. The keys of a game have one
// length.
func (g *game) key(dst []byte, v *view) []byte {
	end := len(dst) + g.keySize
	var buffer [water.MaxTubes]uint64
	order := g.sortTubes(buffer[:0], v)
	names, nextName := g.names, g.nextName
	word := uint64(1) // this bit climbs to the top as the word fills
	put := func(symbol uint8) {
		if word = word<<symbolBits | uint64(symbol); word>>(symbolBits*symbolsPerWord) != 0 {
			dst, word = binary.LittleEndian.AppendUint64(dst, word), 1
		}
	}
	for _, i := range order {
		t := &v.tubes[i%water.MaxTubes]
		put(firstClass + t.class)
		for _, color := range t.units[:t.height] {
			if names[color%32] == 0 {
				names[color%32] = nextName
				nextName++
			}
			put(names[color%32])
		}
	}
	dst = binary.LittleEndian.AppendUint64(dst, word)
	if g.lifting {
		return g.appendPool(append(dst, make([]byte, end-len(dst))...), v, &names, nextName)
	}
	dst = binary.LittleEndian.AppendUint32(dst, v.locks.colors|uint32(v.locks.count)<<water.MaxColors)
	return binary.LittleEndian.AppendUint32(dst, g.numberFacts(v.facts, order))
}

// sortTubes orders a view's tubes by a hash that ignores the colours' names: a colour is known by the places in which
// it lies, and a tube by its colours. Each number that it returns is a tube's index, modulo water.MaxTubes.
func (g *game) sortTubes(order []uint64, v *view) []uint64 {
	const golden = 0x9e3779b97f4a7c15
	var places [32]uint64
	for color, units := range v.pool {
		places[color] = uint64(units) + uint64(g.names[color])<<16
	}
	for i := range v.tubes {
		t := &v.tubes[i]
		if t.height == 0 && g.lifting {
			continue // it takes no part, and the other tubes tell how many such there are
		}
		hash := uint64(t.class) | uint64(t.height)<<8 | uint64(t.run)<<16 | uint64(t.blanks)<<24 | 1<<32
		order = append(order, hash*water.MaxTubes+uint64(i))
		for _, color := range t.units[:t.height] {
			hash = (hash ^ hash>>29) * golden
			places[color%32] += hash
		}
	}
	for at, shape := range order {
		i := shape % water.MaxTubes
		t, hash := &v.tubes[i], shape/water.MaxTubes*golden
		for _, color := range t.units[:t.height] {
			hash = (hash + places[color%32]) * golden
		}
		hash = hash&^(water.MaxTubes-1) | i
		for ; at > 0 && order[at-1] > hash; at-- {
			order[at] = order[at-1]
		}
		order[at] = hash
	}
	return order
}

// appendPool adds to a key how many units of each colour are hidden, which the tubes do not tell once units are loose.
// The names are those that the key has given so far.
func (g *game) appendPool(dst []byte, v *view, names *[32]uint8, nextName uint8) []byte {
	var counts [32]uint8
	unnamed := counts[nextName:nextName]
	for color, units := range v.pool {
		switch {
		case units == 0:
		case names[color] != 0:
			counts[names[color]] = uint8(units)
		default:
			unnamed = append(unnamed, uint8(units))
		}
	}
	slices.Sort(unnamed)
	return append(dst, counts[firstName:firstName+g.colors]...)
}
