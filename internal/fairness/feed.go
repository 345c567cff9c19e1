package fairness

import (
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/puzzle/cards"
)

// A Feed keeps both the tally and the roll of decks that come once, in order, and cannot be drawn again.
type Feed struct {
	Tally *Tally
	Roll  Roll
	most  int64
}

// NewFeed returns a feed of no decks.
func (b *Battery) NewFeed() *Feed { return &Feed{Tally: b.NewTally(), most: b.RollLength()} }

// Add takes the next deck, as [Tally.Add] does.
func (f *Feed) Add(deck cards.Order) {
	f.Tally.Add(deck)
	if int64(len(f.Roll)) < f.most {
		f.Roll = append(f.Roll, f.Tally.battery.Print(deck))
	}
}

// Judge judges the decks so far, as [Battery.Judge] does.
func (f *Feed) Judge(job string) []row.Test { return f.Tally.battery.Judge(job, f.Tally, f.Roll) }
