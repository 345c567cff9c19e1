// Package patterndb builds lower bounds for sliding puzzles from their rules.
//
// A pattern database (Culberson and Schaeffer, 1998) holds, for every placement of a few tiles, the least cost of
// bringing those tiles home. If it counts only the moves of its own tiles, the databases of disjoint groups add up
// (Korf and Felner, 2002). There are three kinds here:
//
//   - [Flat] tables ignore the blanks and serve any board. A [Bound] combines them for any rules.
//   - [Zoned] tables know where the one blank of a grid of up to 25 cells is, and take one bit an entry.
//   - Axis tables count the pushes along rows and those along columns, which add up though each shifts several tiles.
//
// Every table is a function of the rules alone, so it does not matter whether it was built or came from the cache.
//
// This package serves puzzlemill's own packages, and its names are not stable.
package patterndb

import "context"

// A Size says how much time may go into tables.
type Size int

// The sizes, by the time that they take to build.
const (
	None  Size = iota // no time: each tile's own distance, which on a grid is the Manhattan bound
	Tiny              // some milliseconds; not for zoned tables
	Small             // a fraction of a second
	Large             // many seconds, once: they are kept in the user's cache folder
)

// A builder carries what every long build needs.
type builder struct {
	ctx         context.Context
	progress    func(done, total int64) // may be nil
	report      func(done, total int64) // progress, once a large table proves not to be in the cache
	done, total int64
}

// advance counts finished entries, and reports whether to give up.
func (b *builder) advance(entries int64) error {
	if b.done += entries; b.report != nil && b.done < b.total {
		b.report(b.done, b.total)
	}
	return b.ctx.Err()
}
