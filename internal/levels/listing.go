package levels

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/puzzlemill/puzzlemill/analyze/tally"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
	"github.com/puzzlemill/puzzlemill/puzzle/randstream"
)

// maxListed is the most boards of a space that is listed whole. A 2x5 sliding puzzle has 3,628,800.
const maxListed = 4_000_000

// Setting up a Space's Screen costs about as much as solving 1/screenShare of its boards. So it is used only once that
// many have been tried, by which time a band that is not rare has been filled.
const screenShare = 1000

// A Space is every board that a job could start from, by number.
type Space[S any] struct {
	Size int
	At   func(number int) S

	// Screen, if set, returns why a board is outside the job's bands, or row.Kept if it may not be.
	Screen func(ctx context.Context, number int) (outcome string, err error)

	// Candidates, if set, returns the numbers of the only boards that can be in the bands. They are screened from the first.
	Candidates func(ctx context.Context) ([]int32, error)
}

// A listing does a search whose whole space can be listed. It tries the boards in an order that the seed decides, and
// gives row k the k-th different level in the bands, so no id comes twice however the rows are shared out.
type listing[S any] struct {
	Space[S]

	mu     sync.Mutex
	random *randstream.Stream
	order  []int32 // shuffled as far as tried
	tried  int
	ids    map[[16]byte]bool
	found  []listed
}

// A listed is a board that is in the bands. It has the outcomes of the boards that were tried since the previous one.
type listed struct {
	number int
	before tally.Draws
}

func newListing[S any](s Space[S], random *randstream.Stream) *listing[S] {
	return &listing[S]{Space: s, random: random, ids: map[[16]byte]bool{}}
}

// begin lists the boards that are to be tried.
func (l *listing[S]) begin(ctx context.Context) (err error) {
	if l.Candidates != nil {
		l.order, err = l.Candidates(ctx)
		return err
	}
	l.order = make([]int32, l.Size)
	for i := range l.order {
		l.order[i] = int32(i)
	}
	return nil
}

// find returns the level of a row, if the bands hold so many.
func (d *levelGenerator[S]) find(ctx context.Context, seq int64) (level listed, ok bool, err error) {
	l := d.listing
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.order == nil {
		if err := l.begin(ctx); err != nil {
			return listed{}, false, err
		}
	}
	var scratch Batch
	for ; int64(len(l.found)) <= seq && l.tried < len(l.order); l.tried++ {
		l.random.Start(int64(l.tried), 0)
		pick := l.tried + l.random.Below(len(l.order)-l.tried)
		if err := d.tryListed(ctx, int(l.order[pick]), &scratch); err != nil {
			return listed{}, false, err
		}
		l.order[pick] = l.order[l.tried]
	}
	if seq >= int64(len(l.found)) {
		return listed{}, false, nil
	}
	return l.found[seq], true, nil
}

// tryListed adds a board to those found if it is new and in the bands. Scratch counts the draws since the last that was.
func (d *levelGenerator[S]) tryListed(ctx context.Context, number int, scratch *Batch) error {
	l := d.listing
	if l.Screen != nil && (l.Candidates != nil || l.tried >= l.Size/screenShare) {
		outcome, err := l.Screen(ctx, number)
		if err != nil {
			return err
		}
		if outcome != row.Kept {
			scratch.Draws.Add(outcome)
			return nil
		}
	}
	board, before := l.At(number), scratch.Draws
	id := d.ID(board)
	if l.ids[id] {
		return nil
	}
	var t Trial[S]
	if err := d.try(ctx, board, nil, &t, scratch); err != nil || t.outcome != row.Kept {
		return err
	}
	l.ids[id], l.found, scratch.Draws = true, append(l.found, listed{number, before}), tally.Draws{}
	return nil
}

// pick fills a row from the listing.
func (d *levelGenerator[S]) pick(ctx context.Context, w *levelSource[S], seq int64, out *Batch) (kept bool, err error) {
	level, ok, err := d.find(ctx, seq)
	if !ok {
		return false, err
	}
	var t Trial[S]
	w.board = d.listing.At(level.number)
	out.Draws.Merge(level.before)
	if err := d.try(ctx, w.board, nil, &t, out); err != nil || t.outcome != row.Kept { // a timeout can change an outcome
		return false, err
	}
	return true, d.add(ctx, &t, seq, int(level.before.Total())+1, out)
}

// exhausted says why a listing gave fewer levels than the job's count.
func exhausted(kept int64, excluded bool) string {
	text := fmt.Sprintf("Every board was tried, and the bands hold only %s", phrase.Count(kept, "different level"))
	if kept == 0 {
		text = "Every board was tried, and the bands hold no level"
	}
	if excluded {
		text += " besides the excluded ones"
	}
	return text + "."
}

// Arrangements returns the space of all different orders of some pieces, or false if it is too large to list.
func Arrangements[P int | byte, S any](pieces []P, build func(order []P) S) (s Space[S], ok bool) {
	pieces = slices.Sorted(slices.Values(pieces))
	s.Size = 1
	for i, piece := range pieces {
		if s.Size = s.Size * (i + 1) / (i + 1 - slices.Index(pieces, piece)); s.Size > maxListed {
			return s, false
		}
	}
	s.At = func(number int) S {
		// Orders are numbered as in a dictionary. Each of the pieces that are left comes next in an equal share of them.
		left, order, orders := slices.Clone(pieces), make([]P, 0, len(pieces)), s.Size
		for len(left) > 0 {
			piece := left[number*len(left)/orders]
			first, copies := slices.Index(left, piece), 0
			for _, other := range left[first:] {
				if other == piece {
					copies++
				}
			}
			number, orders = number-orders*first/len(left), orders*copies/len(left)
			left, order = slices.Delete(left, first, first+1), append(order, piece)
		}
		return build(order)
	}
	return s, true
}

// ArrangementNumber undoes the At of [Arrangements]: it returns an order's number, given the Size of the space as orders.
func ArrangementNumber(order []int, orders int) (number int) {
	for i, piece := range order {
		less, copies, left := 0, 0, order[i:]
		for _, other := range left {
			if other < piece {
				less++
			} else if other == piece {
				copies++
			}
		}
		number, orders = number+orders*less/len(left), orders*copies/len(left)
	}
	return number
}
