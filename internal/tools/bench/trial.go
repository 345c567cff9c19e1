package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/puzzlemill/puzzlemill/datasets"
	"github.com/puzzlemill/puzzlemill/datasets/row"
)

// A usage is what one process took, in seconds and bytes.
type usage struct{ cpu, wall, peak float64 }

// A trial is one round of one benchmark.
type trial struct {
	usage
	count        int64
	results      string
	levels       []row.Level // the first ones, for the baseline
	baselineRate float64
	releaseRate  float64
}

func (t trial) rate() float64 { return float64(t.count) / t.cpu }

func measure(command *exec.Cmd) (usage, []byte, error) {
	if err := shrink(); err != nil {
		return usage{}, nil, err
	}
	var stderr bytes.Buffer
	command.Stderr = &stderr
	began := time.Now()
	stdout, err := command.Output()
	if err != nil {
		err = fmt.Errorf("%v: %w\n%s", command.Args, err, &stderr)
	}
	state := command.ProcessState
	if state == nil {
		return usage{}, nil, err
	}
	return usage{(state.UserTime() + state.SystemTime()).Seconds(), time.Since(began).Seconds(), peakMemory(state)}, stdout, err
}

// A side is one build of puzzlemill in a bench.
type side struct {
	*bench
	binary string
	name   string // of its warm cache
}

func (s side) puzzlemill(c benchmark, args ...string) (usage, []byte, error) {
	cache := filepath.Join(s.dir, s.name)
	if c.warm == "" {
		var err error
		if cache, err = os.MkdirTemp(s.dir, "cold"); err != nil {
			return usage{}, nil, err
		}
	}
	command := exec.Command(s.binary, args...)
	command.Env = append(os.Environ(), "HOME="+cache, "XDG_CACHE_HOME="+cache, "LocalAppData="+cache)
	return measure(command)
}

func (b *bench) try(c benchmark) (t trial, err error) {
	program := b.program
	if c.example != "" {
		if program, err = b.build("examples/" + c.example); err != nil {
			return t, err
		}
	}
	if t, err = (side{b, program, "this"}).run(c); err != nil {
		return t, err
	}
	if b.release != "" && !c.newer {
		released, err := side{b, b.release, "release"}.run(c)
		if err != nil {
			return t, err
		}
		t.releaseRate = released.rate()
	}
	if c.versus == "" || b.baselines == "" {
		return t, nil
	}
	if c.peer > 0 {
		t.baselineRate, err = b.peer(c, t.count)
		return t, err
	}
	shared := t
	if c.plain != "" {
		if shared, err = (side{b, b.program, "this"}).runJob(benchmark{keys: c.plain, sample: c.sample}); err != nil {
			return t, err
		}
	}
	t.baselineRate, err = b.baseline(c, shared.levels)
	return t, err
}

func (s side) run(c benchmark) (t trial, err error) {
	if c.warm != "" {
		if _, _, err := s.puzzlemill(c, append([]string{"solve", "slide", c.warm}, tablesAlone...)...); err != nil {
			return t, err
		}
	}
	switch {
	case c.keys == builtinRecipe:
		t.usage, _, err = s.puzzlemill(c, "run", "-o", filepath.Join(s.dir, "run"), "--force")
		t.count, t.results = 1, "every job as expected"
		return t, errors.Join(err, os.RemoveAll(filepath.Join(s.dir, "run")))
	case c.board != "":
		t.levels = []row.Level{{Board: c.board}}
	case c.file != "":
		t.levels, err = s.readBoards(c)
	case c.asFile:
		t, err = s.runJob(c)
	default:
		if t, err = s.runJob(c); err == nil && c.audit {
			t.usage, t.results, err = s.auditRun(c)
		}
		return t, err
	}
	if err != nil {
		return t, err
	}
	return s.solveBoards(c, t.levels)
}

func (s side) runJob(c benchmark) (t trial, err error) {
	recipe, dir := filepath.Join(s.dir, "recipe.toml"), filepath.Join(s.dir, "run")
	if err := errors.Join(os.RemoveAll(dir), os.WriteFile(recipe, []byte("[[job]]\nname = 'job'\n"+strings.ReplaceAll(c.keys, "; ", "\n")), 0o666)); err != nil {
		return t, err
	}
	if t.usage, _, err = s.puzzlemill(c, append([]string{"run", recipe, "-o", dir}, c.flags...)...); err != nil {
		return t, err
	}
	if c.stages != "" {
		return s.fillCampaign(c, dir)
	}
	run, err := datasets.Open(dir)
	if err != nil {
		return t, err
	}
	tables, err := run.Tables()
	if err != nil {
		return t, err
	}
	outcomes := map[string]int64{}
	for _, length := range tables.Lengths {
		outcomes[length.Status] += length.Count
	}
	for _, test := range tables.Fairness {
		outcomes[test.Verdict]++
	}
	t.count, t.results = tables.Totals[0].Count, list(outcomes)
	if run.Plan.Jobs[0].NoGuess {
		t.results, err = hiddenUnits(run)
		return t, err
	}
	for level, err := range run.Levels("job") {
		if err != nil || len(t.levels) == c.sample {
			return t, err
		}
		t.levels = append(t.levels, *level)
	}
	return t, nil
}

// hiddenUnits says how many units the levels of a run hide, on average.
func hiddenUnits(run *datasets.Run) (string, error) {
	var levels, units int
	for level, err := range run.Levels("job") {
		if err != nil {
			return "", err
		}
		levels, units = levels+1, units+strings.Count(level.Board, "?")
	}
	return fmt.Sprintf("%.1f units hidden", float64(units)/float64(levels)), nil
}

func (s side) fillCampaign(c benchmark, run string) (t trial, err error) {
	stages := filepath.Join(s.dir, "stages.toml")
	if err := os.WriteFile(stages, []byte("[[stage]]\njob = 'job'\n"+strings.ReplaceAll(c.stages, "; ", "\n")), 0o666); err != nil {
		return t, err
	}
	var output []byte
	_ = os.Remove(filepath.Join(s.dir, "pack.json")) // an earlier trial's, which would be kept
	if t.usage, output, err = s.puzzlemill(c, "campaign", stages, run, "-o", filepath.Join(s.dir, "pack.json"), "--json"); err != nil {
		return t, err
	}
	var result struct{ Slots int64 }
	err = json.Unmarshal(output, &result)
	t.count, t.results = result.Slots, "all filled"
	return t, err
}

func list(counts map[string]int64) string {
	var items []string
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		if len(counts) == 1 {
			return "all " + name
		}
		items = append(items, fmt.Sprint(counts[name], " ", name))
	}
	return strings.Join(items, ", ")
}
