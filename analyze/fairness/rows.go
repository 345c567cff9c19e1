package fairness

import (
	"slices"
	"strings"

	"github.com/puzzlemill/puzzlemill/datasets/row"
)

// AppendTo judges a job and adds its rows to the single tables. The digests are those of its first DigestLimit decks,
// or of all if there are fewer.
func (b *Battery) AppendTo(tables *row.Tables, job string, tally *Tally, digests Digests) {
	var layouts []*layoutDigests
	if b.runs(duplicates) {
		layouts = []*layoutDigests{{count: int64(len(digests)), chance: b.collision(nil)}}
	}
	b.judge(tally, digests, layouts, b.alpha).appendTo(tables, job)
}

func (j *judge) appendTo(tables *row.Tables, job string) {
	tables.Totals = append(tables.Totals, row.Total{Job: job, Count: j.tally.decks})
	tables.Fairness = append(tables.Fairness, j.rows(job)...)
	if j.replaces() {
		tables.Positions = append(tables.Positions, j.drawPositions(job)...)
		return
	}
	tables.Positions = append(tables.Positions, j.positions(job)...)
	tables.Orders = append(tables.Orders, j.orders(job)...)
	tables.Sets = append(tables.Sets, j.setCounts(job)...)
}

// setCounts returns a row for each number of bombs that a deal can have, if the sets test ran on the whole deal.
func (j *judge) setCounts(job string) (rows []row.SetCount) {
	for _, s := range j.strataOf(sets) {
		if s.layout == "" || j.found[sets].skip != "" {
			continue
		}
		for value, p := range j.law(s.stratumKey) {
			if value == len(rows) {
				rows = append(rows, row.SetCount{Job: job, Sets: int64(value)})
			}
			rows[value].Count += int64(s.counts[value])
			rows[value].Expected += p * s.total()
		}
	}
	return rows
}

// positions returns the rows of the card-by-position table, by face and then position. Sorted hands have none.
func (j *judge) positions(job string) []row.Position {
	if j.setup.Sorted {
		return nil
	}
	rows := make([]row.Position, 0, j.faces*j.setup.Shown)
	for face, copies := range j.copies {
		name, expected := j.name(j.firstCopy(face)), row.Some(j.decks*float64(copies)/float64(j.size))
		for at := range j.setup.Shown {
			rows = append(rows, row.Position{Job: job, Piece: name, Position: int64(at + 1), Expected: expected})
		}
	}
	for i, count := range j.tables[position] {
		rows[j.face[i%j.size]*j.setup.Shown+i/j.size].Count += int64(count)
	}
	return rows
}

func (b *Battery) listsOrders() bool { return b.whole() && b.size <= maxOrders }

// orders returns a row for every order of a small deck's faces, even one that never came. A larger deck has none.
func (j *judge) orders(job string) []row.Order {
	if !j.listsOrders() {
		return nil
	}
	var rows []row.Order
	index := map[string]int{}
	for place, count := range j.tables[permutations] {
		order := j.order(place)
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
