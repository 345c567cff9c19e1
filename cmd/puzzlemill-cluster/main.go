// Puzzlemill-cluster spreads a run's parts over Temporal workers that share a folder or a bucket. The tables are the
// same, byte for byte, as those of puzzlemill run. It is a program of its own so that puzzlemill need not link
// Temporal's SDK.
package main

import "github.com/puzzlemill/puzzlemill/cluster"

func main() { cluster.Main() }
