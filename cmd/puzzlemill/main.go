// Puzzlemill generates sliding puzzles, water-sort levels and card deals in bulk, solves the puzzles optimally, tests
// the shuffles, and writes Parquet or Arrow tables and a report. Run it with --help for its commands.
package main

import "github.com/puzzlemill/puzzlemill"

func main() { puzzlemill.Main() }
