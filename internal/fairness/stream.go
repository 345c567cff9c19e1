package fairness

import (
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/puzzle/cards"
)

// A Stream keeps both the tally and the digests of decks that come once, in order, and cannot be drawn again.
type Stream struct {
	Tally   *Tally
	Digests Digests
	most    int64
}

// NewStream returns a stream of no decks.
func (b *Battery) NewStream() *Stream { return &Stream{Tally: b.NewTally(), most: b.DigestLimit()} }

// Add takes the next deck, as [Tally.Add] does.
func (f *Stream) Add(deck cards.Order) {
	f.Tally.Add(deck)
	if int64(len(f.Digests)) < f.most {
		f.Digests = append(f.Digests, f.Tally.battery.Digest(deck))
	}
}

// Judge judges the decks so far, as [Battery.Judge] does.
func (f *Stream) Judge(job string) []row.Test { return f.Tally.battery.Judge(job, f.Tally, f.Digests) }
