package solve

import (
	"bytes"
	"slices"

	"github.com/puzzlemill/puzzlemill/puzzle"
	"github.com/puzzlemill/puzzlemill/solve/stateset"
)

// A tree holds the states that a search has met, packed, each with the cheapest known way to it from a root.
//
// A packed state cannot as a rule be unpacked, so the tree gets a state back by replaying the moves that led to it.
// States that are expanded one after the other are close kin, so only the last moves differ:
//
//	trail   0 → 2 → 7 → 19     the node expanded last, and its ancestors
//	wanted  0 → 2 → 8 → 20     two moves are replayed, from 2
//
// A node's way never changes. Two states that pack alike may number their pieces differently, so its children's moves
// would not fit another way. A state that is reached more cheaply gets a new node instead.
type tree[S any, M puzzle.AnyMove] struct {
	*game[S, M]
	seen     stateset.Set
	width    int                // of a packed state
	pages    []*[pageNodes]node // by number in seen
	distinct int64              // states
	queue    queue
	roots    []S
	outward  bool // whether the roots are the goals

	trail    []int32 // by depth
	states   []S     // those of the trail, and past its end spares
	missing  []int32
	moves    []M
	children []child[S]
	batch    []int32
	ends     []int // of the children of each node in a batch
	fresh    []*child[S]
	touched  uint64 // keeps the compiler from dropping the touches
}

const (
	pageNodes  = 1 << 10
	batchNodes = 16
)

type node struct {
	cost     int
	parent   int32 // -1 for a root
	from, to int32 // the move from the parent
	depth    int32 // in moves; negated once a cheaper node has superseded this one, which never happens to a root
}

func (n *node) superseded() bool { return n.depth < 0 }
func (n *node) moves() int       { return int(max(n.depth, -n.depth)) }

// A child is a state one move on from one that has just been expanded.
type child[S any] struct {
	state  S
	packed []byte
	hash   uint64
	move   puzzle.Move
	step   int // the cost of the move
	number int32
}

// treeBytes bounds the live memory that a tree needs for each state: the state itself, its node, its entry in a queue
// that may be half empty, and its slots in a hash table that is being doubled.
func treeBytes(width int) int64 { return int64(width) + 24 + 16 + 40 }

func (t *tree[S, M]) bytes() int64 { return int64(t.seen.Len()) * treeBytes(t.width) }

func (t *tree[S, M]) node(number int32) *node {
	return &t.pages[uint32(number)/pageNodes][uint32(number)%pageNodes]
}

// reset empties the tree for states of a width, and keeps its memory.
func (t *tree[S, M]) reset(width int) {
	t.seen.Reset(width)
	t.queue.clear()
	t.width, t.distinct, t.roots, t.trail = width, 0, t.roots[:0], t.trail[:0]
}

// plant adds a root, unless it is there already. The caller queues it.
func (t *tree[S, M]) plant(root S, packed []byte) (number int32, added bool) {
	place := t.seen.Place(packed, stateset.Hash(packed))
	if _, found := place.Number(); found {
		return 0, false
	}
	t.roots, t.distinct = append(t.roots, root), t.distinct+1
	return t.put(place, packed, node{parent: -1}), true
}

func (t *tree[S, M]) put(place stateset.Place, packed []byte, n node) int32 {
	number := t.seen.Put(place, packed)
	if number == len(t.pages)*pageNodes {
		t.pages = append(t.pages, new([pageNodes]node))
	}
	*t.node(int32(number)) = n
	return int32(number)
}

// least returns the lowest priority in the queue, once it has dropped the superseded nodes at its head.
func (t *tree[S, M]) least() int {
	for len(t.queue.layers) > 0 {
		if !t.node(t.queue.peek().number).superseded() {
			return t.queue.layers[0].priority
		}
		t.queue.pop()
	}
	return never
}

// restore returns a node's state, which lasts until the next call.
func (t *tree[S, M]) restore(number int32) S {
	if t.unpack != nil {
		return t.unpack(t.seen.At(int(number)))
	}
	t.missing = t.missing[:0]
	depth := t.node(number).moves()
	for ; depth > 0 && (depth >= len(t.trail) || t.trail[depth] != number); depth-- {
		t.missing, number = append(t.missing, number), t.node(number).parent
	}
	if depth == 0 {
		if t.states == nil {
			t.states = make([]S, 1)
		}
		t.trail, t.states[0] = append(t.trail[:0], number), t.roots[number]
	}
	t.trail = t.trail[:depth+1]
	for _, next := range slices.Backward(t.missing) {
		if depth++; depth == len(t.states) {
			t.states = append(t.states, *new(S))
		}
		t.states[depth] = t.rules.Play(t.states[depth], t.states[depth-1], t.move(next))
		t.trail = append(t.trail, next)
	}
	return t.states[depth]
}

func (t *tree[S, M]) move(number int32) M {
	n := t.node(number)
	return M(puzzle.Move{From: int(n.from), To: int(n.to)})
}

// path returns the moves from a root to a node, with room for some more.
func (t *tree[S, M]) path(number int32, more int) []M {
	moves := make([]M, 0, t.node(number).moves()+more)
	for ; t.node(number).parent >= 0; number = t.node(number).parent {
		moves = append(moves, t.move(number))
	}
	slices.Reverse(moves)
	return moves
}

// popBatch takes up to so many nodes from the queue's first layer, which must have been found by least. The result lasts
// until the next call.
func (t *tree[S, M]) popBatch(most int) []int32 {
	t.batch = t.batch[:0]
	for first := t.queue.layers[0].priority; len(t.batch) < most && t.least() == first; {
		t.batch = append(t.batch, t.queue.pop().number)
	}
	return t.batch
}

// expand gives a node to each child of some nodes that is new or has been reached more cheaply, and returns those
// children, which last until the next call. The caller queues them.
//
// In a large tree most of the time goes on cache misses in the hash table. So it makes all the children first and
// touches their slots in one loop, where the misses overlap.
func (t *tree[S, M]) expand(numbers ...int32) ([]*child[S], error) {
	t.ends, t.fresh = t.ends[:0], t.fresh[:0]
	end := 0
	for _, number := range numbers {
		state := t.restore(number)
		made, err := t.play(state, end)
		if err != nil {
			return nil, err
		}
		if number == 0 && !bytes.Equal(t.rules.Pack(nil, state), t.seen.At(0)) {
			return nil, t.broken("Play", "it must leave the state that it is given as it is, but it changed one to %s; copy the state first", t.format(state))
		}
		end += made
		t.ends = append(t.ends, end)
	}
	children, touched := t.children[:end], uint64(0)
	for i := range children {
		children[i].hash = stateset.Hash(children[i].packed)
	}
	for i := range children {
		touched += t.seen.Touch(children[i].hash)
	}
	t.touched, end = touched, 0
	for i, number := range numbers {
		if err := t.adopt(number, children[end:t.ends[i]]); err != nil {
			return nil, err
		}
		end = t.ends[i]
	}
	return t.fresh, nil
}

// play makes every move of a state, puts the results in t.children from an index on, and counts them.
func (t *tree[S, M]) play(s S, from int) (int, error) {
	rules, moves := t.rules, t.rules.Moves(t.moves[:0], s)
	t.moves = moves
	for len(t.children) < from+len(moves) {
		t.children = append(t.children, child[S]{})
	}
	children := t.children[from:][:len(moves)]
	for i, move := range moves {
		c := &children[i]
		c.state = rules.Play(c.state, s, move)
	}
	for i, move := range moves {
		c := &children[i]
		c.packed, c.move, c.step = rules.Pack(c.packed[:0], c.state), puzzle.Move(move), t.costOf(move)
		if c.step < 1 {
			return 0, t.broken("Cost", "a move must cost at least 1, but %v costs %d on %s", c.move, c.step, t.format(s))
		}
		if len(c.packed) != t.width {
			return 0, t.wrongWidth(c.state, len(c.packed))
		}
	}
	return len(moves), nil
}

func (t *tree[S, M]) wrongWidth(s S, width int) error {
	return t.broken("Pack", "the states of a level must pack to one length, but %s packs to %d bytes, not %d", t.format(s), width, t.width)
}

// adopt adds the children of one node to the tree, and the fresh ones to t.fresh. Under Goals it checks that one of
// them is the node's parent.
func (t *tree[S, M]) adopt(number int32, children []child[S]) error {
	here := t.node(number)
	var undoCost int // of the move that led here, until one that undoes it turns up
	var parent []byte
	var parentHash uint64
	if here.parent >= 0 && t.goals != nil {
		undoCost, parent = here.cost-t.node(here.parent).cost, t.seen.At(int(here.parent))
		parentHash = stateset.Hash(parent)
	}
	for i := range children {
		c := &children[i]
		if c.step == undoCost && c.hash == parentHash && bytes.Equal(c.packed, parent) {
			undoCost = 0
			continue
		}
		place, cost := t.seen.Place(c.packed, c.hash), here.cost+c.step
		known, found := place.Number()
		if found {
			old := t.node(int32(known))
			if t.outward && old.cost+c.step < here.cost {
				return t.oneWay(t.name(number), t.format(c.state)) // or else the child would have reached this node sooner
			}
			if cost >= old.cost {
				continue
			}
			old.depth = -old.depth
		} else {
			t.distinct++
		}
		from, to := int32(c.move.From), int32(c.move.To)
		if int(from) != c.move.From || int(to) != c.move.To {
			return t.broken("Moves", "a place must fit in 32 bits, but %s has the move %v", t.name(number), c.move)
		}
		c.number = t.put(place, c.packed, node{cost, number, from, to, int32(here.moves() + 1)})
		t.fresh = append(t.fresh, c)
	}
	if undoCost > 0 {
		return t.oneWay(t.name(here.parent), t.name(number))
	}
	return nil
}

// name returns a node's state for a message.
func (t *tree[S, M]) name(number int32) string { return t.format(t.restore(number)) }
