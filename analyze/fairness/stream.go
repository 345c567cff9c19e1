package fairness

import (
	"fmt"
	"hash/fnv"

	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/puzzle/cards"
)

// A Stream keeps both the tally and the digests of decks that come once, in order, and cannot be drawn again.
type Stream struct {
	Tally   *Tally
	Digests Digests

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
	return &Stream{Tally: b.NewTally(), index: map[uint64]*layoutDigests{}, full: !b.runs(duplicates)}
}

// Add takes the next deck, as [Tally.Add] does. In a sorted view, groups may replace those of the rules for this deck,
// and then lie one after another from its top. The caller vouches that they fit in it, and that their names differ.
func (s *Stream) Add(deck cards.Order, groups []cards.Group) {
	s.Tally.add(deck, groups)
	if s.full {
		return
	}
	if layout := s.layout(groups); layout != nil && layout.count < layout.limit {
		digest := s.Tally.battery.Digest(deck)
		digest[1] ^= layout.key
		layout.count++
		s.Digests = append(s.Digests, digest)
		s.full = len(s.Digests) == maxDigests
	}
}

// stopKeeping ends the growth of the stream's memory.
func (s *Stream) stopKeeping() {
	s.full = true
	if s.Tally.draws != nil {
		s.Tally.draws.window.full = true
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
		chance := s.Tally.battery.collision(groups)
		layout = &layoutDigests{key: key, limit: chance.digestLimit(), chance: chance}
		s.index[key], s.layouts = layout, append(s.layouts, layout)
	}
	return layout
}

func (s *Stream) judge(alpha float64) *judge {
	return s.Tally.battery.judge(s.Tally, s.Digests, s.layouts, alpha)
}

// Judge judges the decks so far, as [Battery.AppendTo] does, and returns a row for each chosen test.
func (s *Stream) Judge(job string) []row.Test { return s.judge(s.Tally.battery.alpha).rows(job) }
