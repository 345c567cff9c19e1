// Package puzzlemill generates puzzle levels and card deals in bulk, solves the puzzles optimally, tests the shuffles,
// and writes Parquet tables and a report.
//
// [Run] carries out a recipe:
//
//	run, err := puzzlemill.Run(ctx, recipe, puzzlemill.Options{Dir: "runs/x", Seed: "x"})
//
// [Main] is the whole command line, with any puzzles of your own beside the built-in ones:
//
//	var klotski = puzzlemill.NewPuzzle("klotski", newRules)
//
//	func main() { puzzlemill.Main(klotski) }
//
// The steps can also be used one by one. Data moves one way through them:
//
//	puzzle     what a puzzle is; below it, the rules, notation and identity of each built-in game
//	generate   seeded walks, deals and shufflers
//	solve      shortest solutions
//	analyze    difficulty, fairness, drift, campaigns and calibration
//	datasets   run folders, users' files, exports and packs; below it, the rows and the plan
//	reports    a run as HTML, Markdown or terminal text
package puzzlemill

import (
	"cmp"
	"context"
	"io"
	"os"
	"unicode/utf8"

	"github.com/puzzlemill/puzzlemill/datasets"
	"github.com/puzzlemill/puzzlemill/datasets/columnar"
	"github.com/puzzlemill/puzzlemill/internal/cli"
	"github.com/puzzlemill/puzzlemill/internal/games"
	"github.com/puzzlemill/puzzlemill/internal/pipeline"
	"github.com/puzzlemill/puzzlemill/internal/progress"
	"github.com/puzzlemill/puzzlemill/puzzle"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
)

// Options are the flags of puzzlemill run. The zero value of each is its default.
type Options struct {
	Dir     string   // a folder, or s3://bucket/prefix; runs/SEED by default
	Seed    string   // in place of the recipe's; "secret" draws one
	Format  string   // of the tables: "parquet", the default, or "arrow"
	Force   bool     // replace another run in Dir
	Against string   // an earlier run for the report to compare with
	Exclude []string // ledgers and runs whose levels are not to be made again

	Workers int   // one for each core by default
	Memory  int64 // the bytes that they share; 4 GiB by default

	Puzzles  []Puzzle  // of the program's own
	Progress io.Writer // gets progress and warnings, if it is not nil
}

// An InputError is one that is mended by changing the recipe, a file or an option. The command line exits 2 on it.
type InputError = puzzle.InputError

// A CheckError says that a run finished but a check did not hold, in a line for each: a verdict was not the expected
// one, or rows were given up. The command line exits 3 on it.
type CheckError = pipeline.CheckError

// Run makes what a recipe asks for, writes the tables and the report, and returns the run. Called again, it resumes a
// run that was stopped. With a [CheckError] it returns the run too.
func Run(ctx context.Context, recipe io.Reader, options Options) (*datasets.Run, error) {
	if err := options.check(); err != nil {
		return nil, err
	}
	puzzles, err := games.With(options.Puzzles)
	if err != nil {
		return nil, err
	}
	p, err := puzzles.ReadRecipe(recipe, "the recipe")
	if err != nil {
		return nil, err
	}
	p.SetSeed(cmp.Or(options.Seed, p.Seed))
	p.TableFormat = cmp.Or(options.Format, p.TableFormat)
	settings := pipeline.Options{
		Resources: pipeline.Resources{Workers: options.Workers, Memory: options.Memory, Puzzles: puzzles},
		Dir:       cmp.Or(options.Dir, pipeline.DefaultDir(p.ShownSeed())),
		Force:     options.Force,
	}
	if options.Progress != nil {
		settings.Progress = progress.Start(options.Progress)
		defer settings.Progress.Stop()
	}
	if err := settings.ReadEarlier(ctx, options.Against, options.Exclude); err != nil {
		return nil, err
	}
	report, err := pipeline.Run(ctx, p, settings)
	if err != nil {
		return nil, err
	}
	run, err := datasets.Open(settings.Dir)
	return run, cmp.Or(err, pipeline.Check(report))
}

func (o *Options) check() error {
	switch {
	case o.Format != "" && o.Format != columnar.Parquet && o.Format != columnar.Arrow:
		return inputerr.Inputf("Format must be parquet or arrow, not %.40q", o.Format)
	case o.Workers < 0 || o.Memory < 0:
		return inputerr.Inputf("Workers and Memory cannot be negative; leave them 0 for their defaults")
	case !utf8.ValidString(o.Seed):
		return inputerr.Inputf("Seed is not UTF-8, so plan.json could not record it")
	}
	return nil
}

// Main runs the command line as the process was asked to, and exits.
func Main(puzzles ...Puzzle) { os.Exit(cli.Main(puzzles...)) }
