// Puzzlemill-cluster spreads a run's parts over Temporal workers that share a folder or a bucket. The tables are the
// same, byte for byte, as those of puzzlemill run. It is a program of its own so that puzzlemill need not link
// Temporal's SDK.
package main

import (
	"os"

	"github.com/puzzlemill/puzzlemill/cluster"
	"github.com/puzzlemill/puzzlemill/internal/cli"
)

func main() { os.Exit(cli.ClusterMain(new(cluster.Temporal))) }
