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
// errors, which also give the line. Every deal must have the groups of the Rules; [ReadDealLog] reads those that differ.
func ReadDeals(r io.Reader, name string, given cards.Spec) (*DealReader, error) {
	return dealfile.Open(r, name, dealfile.Options{Table: given})
}

// DealOptions declare what a log of deals cannot show by itself.
type DealOptions struct {
	FileOptions
	Ordered bool     // the order on a line is the order dealt, however it looks
	Columns []string // only these columns or fields hold cards; a number counts columns from 1
	By      string   // the column, field or PBN tag whose value the reader's Subset gives
	SkipBad bool     // pass over the lines that cannot be read, which Skipped counts
}

// ReadDealLog is [ReadDeals] for a log in which hands may differ in size and seats may be empty. After each Next, the
// reader's Groups must be passed on with the order, as to analyze.Fairness's AddGroups.
func ReadDealLog(r io.Reader, name string, given cards.Spec, options DealOptions) (*DealReader, error) {
	return dealfile.Open(r, name, dealfile.Options{
		Options: records.Options(options.FileOptions), Table: given, Uneven: true,
		Ordered: options.Ordered, Columns: options.Columns, By: options.By, SkipBad: options.SkipBad,
	})
}
