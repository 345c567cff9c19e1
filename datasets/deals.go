package datasets

import (
	"io"

	"github.com/puzzlemill/puzzlemill/datasets/internal/dealfile"
	"github.com/puzzlemill/puzzlemill/puzzle/cards"
)

// A DealReader gives the deals of a user's file one by one, in constant memory. Its Rules are the table that they were
// dealt at, and its View is how much they show of each deck. Next returns io.EOF after the last deal.
type DealReader = dealfile.Reader

// ReadDeals reads enough of a file to learn its layout: a deck or its first cards on each line of text, CSV or JSON
// Lines, or hands, as in PBN. The nonzero fields of given are what the caller knows of the table, and name is for
// errors, which also give the line.
func ReadDeals(r io.Reader, name string, given cards.Spec) (*DealReader, error) {
	return dealfile.Open(r, name, given)
}
