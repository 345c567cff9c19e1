package dealfile

import (
	"cmp"
	"hash/maphash"
	"slices"
	"strings"

	"github.com/puzzlemill/puzzlemill/puzzle/cards"
)

// remembered is how many rows are kept, at least, to know one when it comes again.
const remembered = 1 << 18

// A twiceFinder finds the rows that were logged twice. A repeat is also the very sign of a repeated seed, so it looks
// only in a log where something besides the cards changes from deal to deal, as an id or a time does. A row must then
// equal the latest one under its id: a table that deals an old deck again, after other decks, has not logged it twice.
type twiceFinder struct {
	on bool
	// cardsRecur says that the same cards also come under different ids, as dice do. Two equal rows may then be two
	// deals, so the finder gives up as soon as one id has stood for two different rows.
	cardsRecur    bool
	seed          maphash.Seed
	recent, older map[uint64]uint64 // from the hash of an id to that of its latest row
}

func newTwiceFinder(sample []deal) *twiceFinder {
	f := &twiceFinder{seed: maphash.MakeSeed(), recent: map[uint64]uint64{}}
	idOfCards, rowOfID := map[string]string{}, map[string]string{}
	steps, changes, reused := 0, 0, false
	for i, d := range sample {
		id, faces := d.id(), keyOf(d.faces)
		if i > 0 && d.text != sample[i-1].text {
			steps++
			if !slices.Equal(d.others, sample[i-1].others) {
				changes++
			}
		}
		f.cardsRecur = f.cardsRecur || cmp.Or(idOfCards[faces], id) != id
		reused = reused || cmp.Or(rowOfID[id], d.text) != d.text
		idOfCards[faces], rowOfID[id] = id, d.text
	}
	hasIDs := (steps > 0 || len(sample) > 0 && sample[0].isBoard) && 10*changes >= 9*steps
	f.on = hasIDs && (!f.cardsRecur || !reused)
	return f
}

// id returns all that a deal's row holds besides the cards.
func (d deal) id() string { return strings.Join(d.others, "\n") }

// again reports whether a deal's row has come before.
func (f *twiceFinder) again(d deal) bool {
	if !f.on {
		return false
	}
	row, key := maphash.String(f.seed, d.text), maphash.String(f.seed, d.id())
	if d.isBoard && !f.cardsRecur { // each session of a match has its own board 1
		key = row
	}
	earlier := cmp.Or(f.recent[key], f.older[key])
	if len(f.recent) == remembered {
		f.recent, f.older = map[uint64]uint64{}, f.recent
	}
	f.recent[key], f.on = row, !f.cardsRecur || earlier == 0 || earlier == row
	return earlier == row
}

func keyOf(faces []cards.Card) string {
	return string(mapped(faces, func(face cards.Card) rune { return rune(face) }))
}
