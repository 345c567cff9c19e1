package fairness

import (
	"fmt"
	"hash/fnv"

	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/puzzle/cards"
)

// A Stream keeps both the tally and the digests of decks that come once, in order, and cannot be drawn again.
type Stream struct {
	tally   *Tally
	digests Digests

	layouts []*layoutDigests // in order of coming
	index   map[uint64]*layoutDigests
	full    bool // no more digests are kept
}

// layoutDigests counts the digests of one layout. Deals of different layouts cannot repeat each other.
type layoutDigests struct {
	key          uint64
	count, limit int64
	chance       collision
}

// NewStream returns a stream of no decks.
func (b *Battery) NewStream() *Stream {
	return &Stream{tally: b.NewTally(), index: map[uint64]*layoutDigests{}, full: !b.runs(duplicates)}
}

// Add takes the next deck, as [Tally.Add] does. In a sorted view, groups may replace those of the rules for this deck,
// and then lie one after another from its top. The caller vouches that they fit in it, and that their names differ.
func (s *Stream) Add(deck cards.Order, groups []cards.Group) {
	s.tally.add(deck, groups)
	if s.full {
		return
	}
	if layout := s.layout(groups); layout != nil && layout.count < layout.limit {
		digest := s.tally.battery.Digest(deck)
		digest[1] ^= layout.key
		layout.count++
		s.digests = append(s.digests, digest)
		s.full = len(s.digests) == maxDigests
	}
}

// stopKeeping ends the growth of the stream's memory.
func (s *Stream) stopKeeping() {
	s.full = true
	if s.tally.draws != nil {
		s.tally.draws.window.full = true
	}
}

// layout returns nil for a layout past the limit.
func (s *Stream) layout(groups []cards.Group) *layoutDigests {
	var key uint64
	if groups != nil {
		hash := fnv.New64a()
		for _, g := range groups {
			fmt.Fprint(hash, g.Name, "\x00", g.Size, "\x00")
		}
		key = hash.Sum64()
	}
	layout := s.index[key]
	if layout == nil && len(s.layouts) < maxLayouts {
		chance := s.tally.battery.collision(groups)
		layout = &layoutDigests{key: key, limit: chance.digestLimit(), chance: chance}
		s.index[key], s.layouts = layout, append(s.layouts, layout)
	}
	return layout
}

func (s *Stream) judge(alpha float64) *judge {
	return s.tally.battery.judge(s.tally, s.digests, s.layouts, alpha)
}

// Judge judges the decks so far, as [Battery.AppendTo] does, and returns a row for each chosen test.
func (s *Stream) Judge(job string) []row.Test { return s.judge(s.tally.battery.alpha).rows(job) }
