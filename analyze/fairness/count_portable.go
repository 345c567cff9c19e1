//go:build !amd64 || purego

package fairness

import "github.com/puzzlemill/puzzlemill/puzzle/cards"

func countPositions(table []uint16, deck cards.Order, n int) { countPositionsGo(table, deck, n) }
