package fairness

import (
	"slices"
	"strings"

	"github.com/puzzlemill/puzzlemill/datasets/row"
)

// AppendTo adds a job's rows to the single tables.
func (b *Battery) AppendTo(tables *row.Tables, job string, tally *Tally, digests Digests) {
	tables.Totals = append(tables.Totals, row.Total{Job: job, Count: tally.decks})
	tables.Fairness = append(tables.Fairness, b.Judge(job, tally, digests)...)
	tables.Positions = append(tables.Positions, b.positions(job, tally)...)
	tables.Orders = append(tables.Orders, b.orders(job, tally)...)
}

// positions returns the rows of the card-by-position table, by face and then position. Sorted hands have none.
func (b *Battery) positions(job string, tally *Tally) []row.Position {
	if b.setup.Sorted {
		return nil
	}
	tally.flush()
	rows := make([]row.Position, 0, b.faces*b.setup.Shown)
	expected := row.Some(float64(tally.decks) / float64(b.faces))
	for face := range b.faces {
		for at := range b.setup.Shown {
			r := row.Position{Job: job, Piece: b.name(face), Position: int64(at + 1), Expected: expected}
			for card := face; card < b.size; card += b.faces {
				r.Count += int64(tally.tables[position][at*b.size+card])
			}
			rows = append(rows, r)
		}
	}
	return rows
}

func (b *Battery) listsOrders() bool { return b.whole() && b.size <= maxOrders }

// orders returns a row for every order of a small deck's faces, even one that never came. A larger deck has none.
func (b *Battery) orders(job string, tally *Tally) []row.Order {
	if !b.listsOrders() {
		return nil
	}
	var rows []row.Order
	index := map[string]int{}
	for place, count := range tally.tables[permutations] {
		order := b.order(place)
		if _, listed := index[order]; !listed {
			index[order] = len(rows)
			rows = append(rows, row.Order{Job: job, Permutation: order})
		}
		rows[index[order]].Count += int64(count)
	}
	return rows
}

// order spells out the order of a rank.
func (b *Battery) order(rank int) string {
	var left, placed []string
	for card := range b.size {
		left = append(left, b.name(card))
	}
	for len(left) > 0 {
		orders := factorial(len(left) - 1)
		pick := rank / orders
		placed = append(placed, left[pick])
		left, rank = slices.Delete(left, pick, pick+1), rank%orders
	}
	return strings.Join(placed, " ")
}
