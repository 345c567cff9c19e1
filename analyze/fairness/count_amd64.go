//go:build !purego

package fairness

import "github.com/puzzlemill/puzzlemill/puzzle/cards"

// countPositions is countPositionsGo in a third of the instructions. It is all the work of the position test.
func countPositions(table []uint16, deck cards.Order, n int) {
	if len(table) < len(deck)*n || !countPositionsAMD64(&table[0], deck, n) {
		panic("a card is not of the deck")
	}
}

// countPositionsAMD64 stops short and returns false at a card that is not below n.
//
//go:noescape
func countPositionsAMD64(table *uint16, deck cards.Order, n int) bool
