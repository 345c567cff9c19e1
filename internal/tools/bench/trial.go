package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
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

func (b *bench) puzzlemill(c benchmark, args ...string) (usage, []byte, error) {
	cache := filepath.Join(b.dir, "warm")
	if !c.warm {
		var err error
		if cache, err = os.MkdirTemp(b.dir, "cold"); err != nil {
			return usage{}, nil, err
		}
	}
	command := exec.Command(b.program, args...)
	command.Env = append(os.Environ(), "HOME="+cache, "XDG_CACHE_HOME="+cache, "LocalAppData="+cache)
	return measure(command)
}

func (b *bench) try(c benchmark) (t trial, err error) {
	if c.warm {
		if _, _, err := b.puzzlemill(c, "solve", "slide", "--tables", "large", "15 14 13 12/11 10 9 8/7 6 5 4/3 1 2 0"); err != nil {
			return t, err
		}
	}
	if c.file != "" {
		t, err = b.solveFile(c)
	} else {
		t, err = b.runJob(c)
	}
	if err == nil && c.audit {
		t.usage, t.results, err = b.auditRun(c)
	}
	if err == nil && c.versus != "" && b.baselines != "" {
		t.baselineRate, err = b.baseline(c, t.levels)
	}
	return t, err
}

func (b *bench) solveFile(c benchmark) (t trial, err error) {
	var output []byte
	if t.usage, output, err = b.puzzlemill(c, append([]string{"solve", "slide", "--json", "-f", filepath.Join(b.data, c.file)}, c.flags...)...); err != nil {
		return t, err
	}
	statuses := map[string]int64{}
	for line := range bytes.Lines(output) {
		var level row.Level
		if err := json.Unmarshal(line, &level); err != nil {
			return t, err
		}
		statuses[level.Status]++
		t.levels, t.count = append(t.levels, level), t.count+1
	}
	t.results = list(statuses)
	return t, nil
}

func (b *bench) runJob(c benchmark) (t trial, err error) {
	recipe, dir := filepath.Join(b.dir, "recipe.toml"), filepath.Join(b.dir, "run")
	if err := errors.Join(os.RemoveAll(dir), os.WriteFile(recipe, []byte("[[job]]\nname = 'job'\n"+strings.ReplaceAll(c.keys, "; ", "\n")), 0o666)); err != nil {
		return t, err
	}
	if t.usage, _, err = b.puzzlemill(c, append([]string{"run", recipe, "-o", dir}, c.flags...)...); err != nil {
		return t, err
	}
	if c.stages != "" {
		return b.fillCampaign(c, dir)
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
	for level, err := range run.Levels("job") {
		if err != nil || len(t.levels) == c.sample {
			return t, err
		}
		t.levels = append(t.levels, *level)
	}
	return t, nil
}

func (b *bench) fillCampaign(c benchmark, run string) (t trial, err error) {
	stages := filepath.Join(b.dir, "stages.toml")
	if err := os.WriteFile(stages, []byte("[[stage]]\njob = 'job'\n"+strings.ReplaceAll(c.stages, "; ", "\n")), 0o666); err != nil {
		return t, err
	}
	var output []byte
	if t.usage, output, err = b.puzzlemill(c, "campaign", stages, run, "-o", filepath.Join(b.dir, "pack.json"), "--json"); err != nil {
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

// baseline returns the baseline's rate on the same levels, whose results it must agree on.
func (b *bench) baseline(c benchmark, levels []row.Level) (float64, error) {
	program, err := filepath.Abs(filepath.Join(b.baselines, c.versus))
	if err != nil {
		return 0, err
	}
	var boards strings.Builder
	for _, level := range levels {
		fmt.Fprintln(&boards, level.Board)
	}
	command := exec.Command(program)
	command.Stdin = strings.NewReader(boards.String())
	if len(levels) == 0 {
		command.Args = append(command.Args, strconv.Itoa(c.sample))
	}
	used, output, err := measure(command)
	if err != nil {
		return 0, err
	}
	if len(levels) > 0 && !slices.EqualFunc(slices.Collect(strings.Lines(string(output))), levels, agrees) {
		return 0, fmt.Errorf("%s and puzzlemill give different results", program)
	}
	var setup usage
	if c.prepare {
		setup, _, err = measure(exec.Command(program))
	}
	return float64(c.sample) / (used.cpu - setup.cpu), err
}

// agrees reports whether a baseline's line is right for a level: its length or, if it was rated, its states and the
// random player's chance, which the baseline works out less exactly.
func agrees(line string, level row.Level) bool {
	var count int64
	var chance float64
	figures, _ := fmt.Sscan(line, &count, &chance) // the error is that a length has no second figure
	if !level.States.OK {
		return figures == 1 && count == level.Length.V
	}
	return figures == 2 && count == level.States.V && math.Abs(chance-level.WinRandom.V) < 1e-6
}
