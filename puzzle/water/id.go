package water

// Naming a level's colours canonically is as hard as graph isomorphism, so this file uses individualisation and
// refinement (McKay and Piperno, "Practical graph isomorphism, II", 2014). Colours are ranked by where they lie, then
// by the ranks of the colours that they lie with, and so on. That alone tells the colours of nearly every deal apart.
// Where some still tie, each of them is put first in turn and the least outcome wins; the symmetries that this turns
// up prune the turns that remain.
//
// Hashes only decide the order of colours, by a rule blind to names and tube order, and the whole renamed level is
// what gets compared and digested. So a collision among them costs time and never exactness. They do shape every id,
// though: no constant or order in this file may change.

import (
	"bytes"
	"crypto/sha256"
	"slices"
	"strings"
)

// ID identifies a level: two have the same exactly when their rules agree and they differ only by the order of the
// tubes and the names of the colours, marks following both. How the capacities were spelled does not matter, nor does
// Reveal where nothing is hidden.
func (r *Rules) ID(b Board) [16]byte {
	var n naming
	n.read(b)
	n.search(ranking{}, 0)

	// Defaults are left out, so that a rule added later changes no id.
	message := append(make([]byte, 0, 64+len(n.best)), "water"...)
	if r.spec.Pour != PourFit {
		message = append(append(message, " pour="...), r.spec.Pour...)
	}
	if r.spec.Finish != FinishFull {
		message = append(append(message, " finish="...), r.spec.Finish...)
	}
	if r.spec.Reveal != "" && b.Hides() {
		message = append(append(message, " reveal="...), r.spec.Reveal...)
	}
	if r.spec.Seal {
		message = append(message, " seal"...)
	}
	message = append(append(message, '\n'), n.best[:n.size]...)
	sum := sha256.Sum256(message)
	return [16]byte(sum[:16])
}

// Canonical returns the one board that stands for all those with the ID of b, and for each of its tubes, the tube of
// b that it is.
func (r *Rules) Canonical(b Board) (canonical Board, tubes []int) {
	var n naming
	n.read(b)
	n.search(ranking{}, 0)
	rename := func(letter rune) rune { return 'A' + rune(n.bestRanks[n.number[letter-'A']]) }
	for i, t := range b {
		t.Units, t.Marks = strings.Map(rename, t.Units), n.renameMarks(t.Marks, &n.bestRanks)
		canonical, tubes = append(canonical, t), append(tubes, i)
	}
	slices.SortStableFunc(tubes, func(i, j int) int { return compareTubes(canonical[i], canonical[j]) })
	slices.SortFunc(canonical, compareTubes)
	return canonical, tubes
}

// A ranking gives each colour the number of colours that come strictly before it.
type ranking [MaxColors]uint8

type naming struct {
	board  Board
	colors int
	number [MaxColors]uint8  // of each letter in use, from 0
	twins  [MaxColors]uint32 // the set of colours with which each can swap names and leave the level as it is
	size   int               // of a spelling

	path       [MaxColors]uint8      // the colour put first at each depth
	traces     [MaxColors + 1]uint64 // of the least path so far, at its first known depths
	known      int
	spelled    bool // whether that path has been followed to its end, which gave the three fields below
	best       spelling
	bestPath   [MaxColors]uint8
	bestRanks  ranking
	symmetries [][MaxColors]uint8 // renamings of the colours that leave the level as it is
}

func (n *naming) read(b Board) {
	n.board = b
	var seen [MaxColors]bool
	for i := range b {
		t := &b[i]
		n.size += 1 + len(t.Units)
		if t.hasHiddenOrMarks() {
			n.size += marksSpelled
		}
		for i := range len(t.Units) {
			if letter := t.Units[i] - 'A'; !seen[letter] {
				seen[letter], n.number[letter] = true, uint8(n.colors)
				n.colors++
			}
		}
	}
}

// search tries every way to break the ties in ranks, and returns the depth at which to go on.
func (n *naming) search(ranks ranking, depth int) int {
	trace := n.refine(&ranks)
	switch {
	case depth == n.known || trace < n.traces[depth]:
		n.traces[depth], n.known, n.spelled = trace, depth+1, false
	case trace > n.traces[depth]:
		return depth
	}
	tie, tied := n.firstTie(&ranks)
	if !tied {
		return n.finish(&ranks, depth)
	}
	if depth == 0 {
		n.findTwins(&ranks)
	}
	var tried uint32
	for first := range n.colors {
		if ranks[first] != tie || n.twins[first]&tried != 0 || n.orbit(first, depth)&tried != 0 {
			continue
		}
		tried |= 1 << first
		n.path[depth] = uint8(first)
		broken := ranks
		for color := range n.colors {
			if ranks[color] == tie && color != first {
				broken[color]++
			}
		}
		if resume := n.search(broken, depth+1); resume < depth {
			return resume
		}
	}
	return depth
}

// refine splits ties until no more will split. It returns a hash of what it saw, which differs as a rule between
// rankings that no symmetry relates.
func (n *naming) refine(ranks *ranking) (trace uint64) {
	for {
		var keys [MaxColors]uint64
		for at := range n.board {
			t := &n.board[at]
			tube := uint64(t.Capacity)
			for i := range len(t.Units) {
				tube = (tube + uint64(ranks[n.number[t.Units[i]-'A']]) + 1) * 0x9e3779b97f4a7c15
				tube ^= tube >> 32
			}
			if t.hasHiddenOrMarks() {
				tube = n.refineMarks(&keys, ranks, t, tube)
			}
			for i := range len(t.Units) {
				keys[n.number[t.Units[i]-'A']] += scramble(tube + uint64(i))
			}
		}
		for color := range n.colors {
			keys[color] = uint64(ranks[color])<<59 | keys[color]>>5
			trace += scramble(keys[color])
		}
		before := *ranks
		for color, key := range keys[:n.colors] {
			var rank uint8
			for _, other := range keys[:n.colors] {
				if other < key {
					rank++
				}
			}
			ranks[color] = rank
		}
		if _, tied := n.firstTie(ranks); !tied || *ranks == before {
			return trace
		}
	}
}

// refineMarks mixes a tube's marks and hidden units into its hash, and that into the keys of the colours that they name.
func (n *naming) refineMarks(keys *[MaxColors]uint64, ranks *ranking, t *Tube, tube uint64) uint64 {
	tube = scramble(scramble(tube+n.markBits(t, ranks)) + uint64(t.LockCount))
	if t.Only != 0 {
		keys[n.number[t.Only-'A']] += scramble(tube + MaxCapacity)
	}
	for letter := range letters(t.LockColors) {
		keys[n.number[letter-'A']] += scramble(tube + MaxCapacity + 1)
	}
	return tube
}

// scramble is the finaliser of SplitMix64.
func scramble(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// firstTie returns the lowest rank that several colours share.
func (n *naming) firstTie(ranks *ranking) (tie uint8, tied bool) {
	tie = MaxColors
	var seen uint32
	for _, rank := range ranks[:n.colors] {
		if seen>>rank&1 != 0 {
			tie = min(tie, rank)
		}
		seen |= 1 << rank
	}
	return tie, tie < MaxColors
}

// findTwins spares the search the commonest symmetries, such as those among finished tubes.
func (n *naming) findTwins(ranks *ranking) {
	var names ranking
	for color := range names {
		names[color] = uint8(color)
	}
	var plain, swapped spelling
	n.spell(&plain, &names)
	for a := range n.colors {
		if n.twins[a] != 0 {
			continue
		}
		twins := uint32(1) << a
		for b := a + 1; b < n.colors; b++ {
			if renamed := names; ranks[b] == ranks[a] {
				renamed[a], renamed[b] = renamed[b], renamed[a]
				n.spell(&swapped, &renamed)
				if swapped == plain {
					twins |= 1 << b
				}
			}
		}
		for b := range n.colors {
			n.twins[b] |= twins * (twins >> b & 1)
		}
	}
}

// orbit returns the set of colours into which the known symmetries that keep the path's first colours turn one colour.
func (n *naming) orbit(color, depth int) uint32 {
	orbit := uint32(1) << color
	for before := uint32(0); orbit != before; {
		before = orbit
		for _, image := range n.symmetries {
			if slices.ContainsFunc(n.path[:depth], func(c uint8) bool { return image[c] != c }) {
				continue
			}
			for c := range n.colors {
				orbit |= orbit >> c & 1 << image[c]
			}
		}
	}
	return orbit
}

// finish weighs a ranking without ties against the best. If both spell the level alike they differ by a symmetry,
// which maps the best path onto this one: all below the depth at which the two parted has then been seen already.
func (n *naming) finish(ranks *ranking, depth int) int {
	var spelled spelling
	n.spell(&spelled, ranks)
	switch order := bytes.Compare(spelled[:n.size], n.best[:n.size]); {
	case !n.spelled || order < 0:
		n.spelled, n.best, n.bestPath, n.bestRanks = true, spelled, n.path, *ranks
	case order == 0:
		var image [MaxColors]uint8
		for color := range n.colors {
			image[color] = uint8(slices.Index(ranks[:n.colors], n.bestRanks[color]))
		}
		n.symmetries = append(n.symmetries, image)
		for parted := range depth {
			if n.path[parted] != n.bestPath[parted] {
				return parted
			}
		}
	}
	return depth
}
