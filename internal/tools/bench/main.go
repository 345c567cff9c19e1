// Bench times whole puzzlemill processes, and compares them with baseline programs and an earlier release where it is
// given any.
// From the repository's root:
//
//	go run ./internal/tools/bench -baselines DIR -data DIR [-release PROGRAM] [-only REGEXP]
//
// It prints a Markdown table. docs/contributing/benchmarks.md says what the folders hold.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"

	"github.com/dustin/go-humanize"
)

func main() {
	var b bench
	flag.StringVar(&b.baselines, "baselines", "", "a folder of the baseline programs: twoblank, fifteen, water, odds and shuffle")
	flag.StringVar(&b.data, "data", "", "a folder of published boards: korf100.tsv, fifteen80.tsv and korf-felner50.tsv")
	flag.StringVar(&b.release, "release", "", "an earlier release's puzzlemill, to run each benchmark side by side with")
	flag.IntVar(&b.rounds, "rounds", 3, "how often to run each side; the median counts")
	only := flag.String("only", "", "run the benchmarks whose names match; without it, all but the long ones")
	flag.Parse()
	log.SetFlags(0)
	if err := b.main(*only); err != nil {
		log.Fatal(err)
	}
}

// A bench is the program under test and the places that it works in.
type bench struct {
	baselines, data string
	rounds          int
	dir, program    string
	release         string
}

func (b *bench) main(only string) (err error) {
	pattern, err := regexp.Compile(only)
	if err != nil {
		return err
	}
	if b.dir, err = os.MkdirTemp("", "puzzlemill-bench"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(b.dir)) }()
	if b.program, err = b.build("cmd/puzzlemill"); err != nil {
		return err
	}
	fmt.Println("| Benchmark | Count | CPU s | Wall s | Peak MB | Per CPU second | Baseline | Ratio | To the release | Results |\n|---|--:|--:|--:|--:|--:|--:|--:|--:|---|")
	for _, c := range benchmarks {
		if only == "" && c.long || !pattern.MatchString(c.name) || c.file != "" && b.path(c.file) == "" {
			continue
		}
		if err := b.report(c); err != nil {
			return fmt.Errorf("%s: %w", c.name, err)
		}
	}
	return nil
}

// build compiles the program in a folder of the repository, and returns its path.
func (b *bench) build(folder string) (string, error) {
	program := filepath.Join(b.dir, filepath.Base(folder)+".exe")
	if output, err := exec.Command("go", "build", "-o", program, "./"+folder).CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w\n%s", err, output)
	}
	return program, nil
}

// report runs the sides in turn, so that a noisy machine slows them all.
func (b *bench) report(c benchmark) error {
	rounds := max(1, b.rounds)
	if c.long {
		rounds = 1
	}
	var trials []trial
	for range rounds {
		t, err := b.try(c)
		if err != nil {
			return err
		}
		trials = append(trials, t)
	}
	median := func(figure func(trial) float64) float64 {
		figures := make([]float64, len(trials))
		for i, t := range trials {
			figures[i] = figure(t)
		}
		slices.Sort(figures)
		return figures[len(figures)/2]
	}
	baseline, ratio := "", ""
	if trials[0].baselineRate > 0 {
		baseline = rounded(median(func(t trial) float64 { return t.baselineRate }))
		ratio = rounded(median(func(t trial) float64 { return t.rate() / t.baselineRate })) + "×"
	}
	release := ""
	if trials[0].releaseRate > 0 {
		release = rounded(median(func(t trial) float64 { return t.rate() / t.releaseRate })) + "×"
	}
	fmt.Printf("| %s | %s | %.2f | %.2f | %.0f | %s | %s | %s | %s | %s |\n", c.name, humanize.Comma(trials[0].count),
		median(func(t trial) float64 { return t.cpu }), median(func(t trial) float64 { return t.wall }),
		median(func(t trial) float64 { return t.peak / 1e6 }), rounded(median(trial.rate)), baseline, ratio, release, trials[0].results)
	return nil
}

// rounded keeps three digits, which is more than the noise allows.
func rounded(x float64) string {
	x, _ = strconv.ParseFloat(fmt.Sprintf("%.3g", x), 64)
	return humanize.Commaf(x)
}
