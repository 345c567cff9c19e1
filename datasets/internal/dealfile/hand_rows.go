package dealfile

// A database exports a row for each hand, and not for each deal:
//
//	deal,seat,hole,board
//	7,1,As Kd,2c 7h 9d
//	7,2,Qs Qh,2c 7h 9d
//
// Taken for deals, such rows would avoid each other's cards, and a fair log would fail. The cards show which it is: rows
// under one id never clash, while those on either side of a change of id often do.

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/puzzlemill/puzzlemill/datasets/internal/records"
	"github.com/puzzlemill/puzzlemill/puzzle/cards"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
)

// handRows is the format of a deal in several rows, one after another under one id.
type handRows struct {
	*rows
	ahead   []deal          // rows that have been read, and not yet joined
	id      int             // among a row's other cells
	seat    int             // likewise the column called seat or player, or -1
	seats   map[string]bool // those of the sample, since players' names have no end
	shared  map[string]bool // the groups that every row of a deal shows again, as they do a board
	clashes int             // the deals of the sample that hold a card too often
}

// findHandRows returns nil unless the sample shows that its rows are parts of deals.
func findHandRows(f *rows, sample []deal) *handRows {
	if f.deck.whole || f.options.Table.WithReplacement {
		return nil
	}
	good := those(sample, func(d deal) bool { return d.err == nil })
	h := handRows{rows: f, ahead: sample, seats: map[string]bool{}}
	h.seat = slices.IndexFunc(f.otherNames, func(name string) bool { return records.SameName(name, "seat") || records.SameName(name, "player") })
	for _, d := range good {
		if h.seat >= 0 {
			h.seats[d.others[h.seat]] = true
		}
	}
	// A table's name can pass for the id until one table deals twice running, so the fewest clashes decide.
	var best *handRows
	for h.id = range f.otherNames {
		if h.id != h.seat && h.explains(good) && (best == nil || h.clashes < best.clashes) {
			chosen := h
			best = &chosen
		}
	}
	return best
}

func (h *handRows) sameDeal(a, b deal) bool { return a.others[h.id] == b.others[h.id] }

// explains reports whether the rows under each id come from one deck, and would not by chance.
// It notes the shared groups and the clashes.
func (h *handRows) explains(sample []deal) bool {
	const fewestClashes = 8
	var runs [][]deal
	again := map[string]int{}
	for i, d := range sample {
		if i == 0 || !h.sameDeal(sample[i-1], d) {
			runs = append(runs, sample[i:i+1])
			continue
		}
		runs[len(runs)-1] = sample[i-len(runs[len(runs)-1]) : i+1]
		before := facesByGroup(sample[i-1])
		for name, faces := range facesByGroup(d) {
			if slices.Equal(faces, before[name]) {
				again[name]++
			} else {
				again[name]--
			}
		}
	}
	if 4*len(runs) > 3*len(sample) {
		return false
	}
	h.shared = map[string]bool{}
	for name, excess := range again {
		h.shared[name] = excess > 0
	}
	within, across := 0, 0
	for i := 1; i < len(runs); i++ {
		if h.clash(runs[i]) {
			within++
		}
		half := len(runs[i]) / 2
		if h.clash(slices.Concat(runs[i-1][max(0, len(runs[i-1])-half):], runs[i][:len(runs[i])-half])) {
			across++
		}
	}
	h.clashes = within
	return across >= fewestClashes && 20*within <= across
}

func facesByGroup(d deal) map[string][]cards.Card {
	byName, rest := map[string][]cards.Card{}, d.faces
	for _, g := range d.groups {
		byName[g.Name], rest = append(byName[g.Name], rest[:g.Size]...), rest[g.Size:]
	}
	return byName
}

// clash reports whether rows hold more copies of a card than the deck, leaving out the shared groups.
func (h *handRows) clash(rows []deal) bool {
	left := slices.Clone(h.deck.copies)
	for _, d := range rows {
		for name, faces := range facesByGroup(d) {
			for _, face := range faces {
				if !h.shared[name] {
					left[face]--
				}
			}
		}
	}
	return slices.Min(left) < 0
}

// idName names the id's column in a message.
func (h *handRows) idName() string {
	return phrase.Quote(cmp.Or(h.otherNames[h.id], fmt.Sprint("column ", h.others[h.id]+1)))
}

//nolint:nilerr // a bad line is passed on as a deal with its error, to be named or skipped
func (h *handRows) next() (deal, error) {
	var run []deal
	for len(run) <= cards.MaxCards {
		if len(h.ahead) == 0 {
			row, err := h.rows.next()
			if errors.Is(err, io.EOF) && run != nil {
				break
			} else if err != nil {
				return deal{}, err
			}
			h.ahead = []deal{row.clone()}
		}
		row := h.ahead[0]
		isBad := row.err != nil
		if run != nil && (isBad || !h.sameDeal(run[0], row)) {
			break
		}
		h.ahead = h.ahead[1:]
		if isBad {
			return row, nil
		}
		run = append(run, row)
	}
	return h.join(run), nil
}

// join makes one deal of its rows. Single cards of no seat are a list.
func (h *handRows) join(run []deal) deal {
	d := deal{line: run[0].line, others: run[0].others, subset: run[0].subset}
	var hands, shared []string
	faces := map[string][]cards.Card{}
	for i, row := range run {
		d.text += row.text + "\n"
		if row.subset != d.subset {
			d.err = inputerr.Inputf("the rows under one %s are one deal, and --by %s would divide it; leave the flag out, "+
				"since each row is tested as a group of its own", h.idName(), h.options.By)
		}
		own, byGroup := 0, facesByGroup(row)
		for _, g := range row.groups {
			if !h.shared[g.Name] {
				own++
			}
		}
		for _, g := range row.groups {
			name := h.seatOf(row, i)
			switch {
			case h.shared[g.Name] && faces[g.Name] == nil:
				shared, faces[g.Name] = append(shared, g.Name), byGroup[g.Name]
				continue
			case h.shared[g.Name] && slices.Equal(faces[g.Name], byGroup[g.Name]):
				continue
			case own > 1 || h.shared[g.Name]:
				name += " " + g.Name
			}
			if faces[name] == nil {
				hands = append(hands, name)
			}
			faces[name] = append(faces[name], byGroup[g.Name]...)
		}
	}
	for _, name := range append(hands, shared...) {
		d.faces, d.groups = append(d.faces, faces[name]...), append(d.groups, cards.Group{Name: name, Size: len(faces[name])})
	}
	return d
}

// seatOf names the group of a deal's i-th row.
func (h *handRows) seatOf(row deal, i int) string {
	switch {
	case len(h.seats) > 1 && h.seats[row.others[h.seat]]:
		return h.otherNames[h.seat] + " " + row.others[h.seat]
	case len(row.faces) == 1:
		return anonymous(0)
	}
	return anonymous(i)
}
