package cli

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/puzzlemill/puzzlemill/datasets"
	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/internal/deals"
	"github.com/puzzlemill/puzzlemill/internal/games"
	"github.com/puzzlemill/puzzlemill/internal/pipeline"
	"github.com/puzzlemill/puzzlemill/internal/recipe"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
)

// logFlags say how to read and split a user's log of deals.
type logFlags struct {
	datasets.DealOptions
	windows int
	set     *pflag.FlagSet
}

var logFlagNames = []string{"encoding", "sheet", "skip-lines", "ignore", "ordered", "columns", "skip-bad", "by", "windows"}

func addLogFlags(command *cobra.Command) *logFlags {
	f := &logFlags{set: command.Flags()}
	addFileFlags(command, &f.FileOptions)
	f.set.BoolVar(&f.Ordered, "ordered", false, "each line is in the order dealt, even if it looks sorted")
	f.set.StringSliceVar(&f.Columns, "columns", nil, "only the columns or fields of these `NAMES` hold cards")
	f.set.BoolVar(&f.SkipBad, "skip-bad", false, "skip the lines that cannot be read; skipping over 1% makes the verdict inconclusive")
	f.set.StringVar(&f.By, "by", "", "also judge each value of the column `NAME` by itself, such as each table")
	f.set.Var(recipe.CountFlag(&f.windows), "windows", "also judge each of N stretches of a file")
	return f
}

// typed returns the flags that were given, for the plan.
func (f *logFlags) typed() string {
	var given []string
	for _, name := range logFlagNames {
		if flag := f.set.Lookup(name); flag.Changed {
			given = append(given, "--"+name+"="+strings.Trim(flag.Value.String(), "[]"))
		}
	}
	return strings.Join(given, " ")
}

// readLog opens a log, and gives its reader and its name to use. All that is read is also written to copied.
func (a *app) readLog(path string, f *logFlags, job *plan.Job, copied io.Writer, use func(*datasets.DealReader, string) error) error {
	file, name, err := a.openRecords(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	deals, err := f.Read(io.TeeReader(file, copied), name, job.Table())
	if err != nil {
		return err
	}
	return use(deals, name)
}

// splitOf returns how the flags split a log. For windows it reads the file once, to count its deals.
func (a *app) splitOf(ctx context.Context, path string, f *logFlags, job *plan.Job) (deals.Split, error) {
	split := deals.Split{By: f.By, Windows: int64(f.windows)}
	switch info, err := os.Stat(path); {
	case !f.set.Changed("windows"):
		return split, nil
	case f.windows == 0:
		return split, inputerr.Inputf("--windows is 0; it must be at least 1")
	case path == "-" || err == nil && !info.Mode().IsRegular() && !info.IsDir():
		return split, inputerr.Inputf("--windows needs a file, not a pipe, since it counts the deals first; save them to one")
	}
	err := a.readLog(path, f, job, io.Discard, func(log *datasets.DealReader, _ string) (err error) {
		split.Deals, err = deals.Count(ctx, log)
		return err
	})
	return split, err
}

func (a *app) testFile(ctx context.Context, path string, f *logFlags, keys *recipe.Flags, p *plan.Plan, options pipeline.Options) (*deals.Tested, error) {
	job, err := games.GivenDeals(keys, fairnessJob)
	if err != nil {
		return nil, err
	}
	split, err := a.splitOf(ctx, path, f, job)
	if err != nil {
		return nil, err
	}
	sum := sha256.New()
	copied := io.Writer(sum)
	if options.Dir == "" {
		job.Keep, copied = 0, io.Discard
	}
	var tested *deals.Tested
	err = a.readLog(path, f, job, copied, func(log *datasets.DealReader, name string) (err error) {
		if tested, err = deals.TestLog(ctx, log, job, split); inputerr.IsInput(err) && inputerr.KeyOf(err) == "" {
			return inputerr.At(name, 0, err)
		}
		job.Source = &plan.Source{File: filepath.Base(name), SHA256: hex.EncodeToString(sum.Sum(nil)), Flags: f.typed(), Read: log.Summary()}
		return err
	})
	if err != nil {
		return nil, err
	}
	a.progress.Warnf("%s", printable(job.Source.Read))
	job.Source.Groups = tested.Groups
	p.Jobs = append(p.Jobs, *job)
	if options.Dir != "" {
		_, err = tested.Write(ctx, p, options)
	}
	return tested, err
}
