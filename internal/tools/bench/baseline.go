package main

import (
	"fmt"
	"math"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/puzzlemill/puzzlemill/datasets/row"
)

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

// peer works out a rate from a multiple of the baseline's time on Korf's 100. It is 0 without those boards.
func (b *bench) peer(c benchmark, count int64) (float64, error) {
	if b.data == "" {
		return 0, nil
	}
	korf, err := b.readBoards(benchmark{file: korf100})
	if err != nil {
		return 0, err
	}
	rate, err := b.baseline(benchmark{versus: c.versus, sample: len(korf)}, korf)
	return float64(count) / (c.peer * float64(len(korf)) / rate), err
}
