package datasets

import (
	"io"

	"github.com/puzzlemill/puzzlemill/datasets/internal/dealfile"
	"github.com/puzzlemill/puzzlemill/datasets/internal/records"
	"github.com/puzzlemill/puzzlemill/puzzle/cards"
)

// A DealReader gives the deals of a user's file one by one, in constant memory. Its Rules are the table that they were
// dealt at, and its View is how much they show of each deck. Next returns io.EOF after the last deal.
type DealReader = dealfile.Reader

// ReadDeals reads enough of a file to learn its layout: a deck or its first cards on each line of text, CSV or JSON
// Lines, or hands, as in PBN. The nonzero fields of given are what the caller knows of the table, and name is for
// errors, which also give the line. Where hands differ in size or seats are empty, pass the reader's Groups on with
// each order, as to analyze.Fairness's Add.
func ReadDeals(r io.Reader, name string, given cards.Spec) (*DealReader, error) {
	return DealOptions{}.Read(r, name, given)
}

// DealOptions declare what a log of deals cannot show by itself.
type DealOptions struct {
	FileOptions
	Ordered bool     // the order on a line is the order dealt, however it looks
	Columns []string // only these columns or fields hold cards; a number counts columns from 1
	By      string   // the column, field or PBN tag whose value the reader's Subset gives
	SkipBad bool     // pass over the lines that cannot be read, which the reader counts
}

// Read is [ReadDeals] under the options.
func (o DealOptions) Read(r io.Reader, name string, given cards.Spec) (*DealReader, error) {
	return dealfile.Open(r, name, dealfile.Options{
		Options: records.Options(o.FileOptions), Table: given, Ordered: o.Ordered, Columns: o.Columns, By: o.By, SkipBad: o.SkipBad,
	})
}
