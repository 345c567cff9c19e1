package blind

import (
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

	number    int     // of its entry in the search, once it has been looked up
	knownLost float64 // the worlds that the entry then said it loses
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
	locked  bool // whether any tube has a lock
	keySize int  // the bytes of a key that spell the tubes

	// names holds the name in a key of each colour that cannot swap with the others, because a mark names it or it has
	// another number of units. It holds 0 for the rest.
	names    [32]uint8
	nextName uint8

	factNumbers map[string]uint32 // a key holds a number in place of its facts
}

func newGame(rules *water.Rules, level water.Board) game {
	g := game{spec: rules.Spec(), level: level, plain: true, locked: level.HasLocks(), factNumbers: map[string]uint32{}}
	var marked uint32
	for _, t := range level {
		g.largest = max(g.largest, t.Capacity)
		g.plain = g.plain && t.Capacity == level[0].Capacity && t.Marks == water.Marks{Spare: t.Spare}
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
