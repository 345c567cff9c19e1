package blind

import (
	"encoding/binary"
	"slices"

	"github.com/puzzlemill/puzzlemill/puzzle/water"
)

// blank stands in a tube for a hidden unit. The colours count from 0.
const blank = water.MaxColors

// A tube is what the player sees of one.
type tube struct {
	units  [water.MaxCapacity]uint8 // from the bottom up
	height uint8
	room   uint8
	run    uint8 // the shown units of one colour at the top
	blanks uint8
	class  uint8 // the first tube with the same capacity and the same marks, now
	shut   bool
}

func (t *tube) top() uint8 { return t.units[t.height-1] }

// measureRun sets run, for a tube whose top unit is shown.
func (t *tube) measureRun() {
	for t.run = 0; t.run < t.height && t.units[t.height-1-t.run] == t.top(); {
		t.run++
	}
}

// blankUnderRun reports whether a hidden unit lies directly under the top run.
func (t *tube) blankUnderRun() bool { return t.blanks > 0 && t.units[t.height-t.run-1] == blank }

// A view is all that the player knows at one point of a game.
type view struct {
	tubes []tube
	knowledge
}

// knowledge is the part of a view that lies in no tube.
type knowledge struct {
	pool   pool // the hidden units
	loose  pool // in a search by lifts
	locks  locks
	facts  []term
	worlds float64 // 0 until they are counted
}

// A pool counts units by their colour.
type pool [water.MaxColors]int16

// locks say which of a level's locks are still shut.
type locks struct {
	colors uint32 // those that are still waited for
	count  int    // the greatest count that has opened
}

// show gives a hidden place its colour.
func (v *view) show(t *tube, place, color uint8) {
	t.units[place] = color
	t.blanks--
	t.measureRun()
	v.pool[color]--
	v.worlds = 0
}

// A game holds what no pour changes.
type game struct {
	spec    water.Spec
	level   water.Board
	units   pool // of the whole level
	largest int  // the greatest capacity
	colors  int
	plain   bool // whether all tubes have one capacity, and no mark but spare
	lifting bool // whether the search tries lifts in place of pours
	keySize int  // of the part that holds the tubes
	locked  bool // whether any has a lock

	// names holds the name in a key of each colour that cannot swap with the others, because a mark names it or it has
	// another number of units. It holds 0 for the rest.
	names    [32]uint8
	nextName uint8

	factNumbers map[string]uint32
}

func newGame(rules *water.Rules, level water.Board) game {
	g := game{spec: rules.Spec(), level: level, plain: true, factNumbers: map[string]uint32{}}
	var marked uint32
	for _, t := range level {
		g.largest = max(g.largest, t.Capacity)
		g.plain = g.plain && t.Capacity == level[0].Capacity && t.Marks == water.Marks{Spare: t.Spare}
		g.locked = g.locked || t.LockCount != 0 || t.LockColors != 0
		marked |= t.LockColors
		if t.Only != 0 {
			marked |= 1 << (t.Only - 'A')
		}
		for _, letter := range []byte(t.Units) {
			g.units[letter-'A']++
		}
	}
	g.names[blank], g.nextName = 1, firstName
	symbols := len(level)
	for color, units := range g.units {
		g.colors, symbols = g.colors+min(int(units), 1), symbols+int(units)
		if units > 0 && (marked>>color&1 != 0 || int(units) != g.spec.Capacity) {
			g.names[color] = g.nextName
			g.nextName++
		}
	}
	g.lifting, g.keySize = g.canLift(), 8*(symbols/symbolsPerWord+1)
	return g
}

// see returns the view of a level's units and marks.
func (g *game) see(level water.Board) *view {
	v := &view{tubes: make([]tube, len(level))}
	v.facts = noFacts
	var shut locks
	for i, given := range level {
		t := &v.tubes[i]
		t.height, t.room = uint8(len(given.Units)), uint8(given.Capacity-len(given.Units))
		for place, letter := range []byte(given.Units) {
			t.units[place] = letter - 'A'
			if given.Hidden>>place&1 != 0 {
				t.units[place] = blank
				t.blanks++
				v.pool[letter-'A']++
			}
		}
		if t.measureRun(); g.lifting {
			v.loosen(t)
		}
		shut.colors |= given.LockColors
	}
	g.setLocks(v, shut)
	return v
}

// setLocks gives a view its locks, and its tubes what follows from them.
func (g *game) setLocks(v *view, l locks) {
	v.locks = l
	var kinds [water.MaxTubes]water.Tube
	for i, t := range g.level {
		kind := water.Tube{Capacity: t.Capacity, Marks: t.Marks}
		kind.LockColors &= l.colors
		if kind.LockCount <= l.count {
			kind.LockCount = 0
		}
		kinds[i] = kind
		v.tubes[i].class, v.tubes[i].shut = uint8(slices.Index(kinds[:], kind)), kind.Shut()
	}
}

// completeIfPure reports whether a tube is complete, given that all its units have the colour of the top one.
func (g *game) completeIfPure(t *tube) bool {
	return t.room == 0 && (int(t.height) == g.largest || int16(t.height) == g.units[t.top()])
}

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
