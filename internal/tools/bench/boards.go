package main

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/puzzlemill/puzzlemill/datasets"
	"github.com/puzzlemill/puzzlemill/datasets/row"
)

// path returns where a benchmark's file is, or "" if its folder was not given.
func (b *bench) path(file string) string {
	switch {
	case strings.HasPrefix(file, "testdata/"):
		return file
	case b.data == "":
		return ""
	}
	return filepath.Join(b.data, file)
}

// readBoards returns the boards of a benchmark's file, with their published lengths.
func (b *bench) readBoards(c benchmark) (levels []row.Level, err error) {
	text, err := os.ReadFile(b.path(c.file))
	if err != nil {
		return nil, err
	}
	reader := csv.NewReader(bytes.NewReader(text))
	reader.Comma = '\t'
	records, err := reader.ReadAll()
	if err != nil {
		return nil, err
	}
	if len(records) == 0 || !slices.Contains(records[0], "board") || !slices.Contains(records[0], "length") {
		return nil, fmt.Errorf("%s needs the columns board and length", c.file)
	}
	board, length := slices.Index(records[0], "board"), slices.Index(records[0], "length")
	for _, record := range records[1:] {
		moves, err := strconv.ParseInt(record[length], 10, 64)
		if err != nil {
			return nil, err
		}
		if c.only == nil || slices.Contains(c.only, record[0]) {
			levels = append(levels, row.Level{Board: record[board], Length: row.Some(moves)})
		}
	}
	return levels, nil
}

// solveBoards measures solve on a file of boards. A length that it proves must be the one that is known, if any is.
func (s side) solveBoards(c benchmark, known []row.Level) (t trial, err error) {
	var boards strings.Builder
	for _, level := range known {
		fmt.Fprintln(&boards, level.Board)
	}
	path := filepath.Join(s.dir, "boards.txt")
	if err := os.WriteFile(path, []byte(boards.String()), 0o666); err != nil {
		return t, err
	}
	var output []byte
	if t.usage, output, err = s.puzzlemill(c, append([]string{"solve", "slide", "--json", "-f", path}, c.flags...)...); err != nil {
		return t, err
	}
	statuses := map[string]int64{}
	for line := range bytes.Lines(output) {
		var level row.Level
		if err := json.Unmarshal(line, &level); err != nil {
			return t, err
		}
		if want := known[t.count].Length; want.OK && level.Length.OK && level.Length != want {
			return t, fmt.Errorf("%s: got the length %d, want %d", level.Board, level.Length.V, want.V)
		}
		statuses[level.Status]++
		t.levels, t.count = append(t.levels, level), t.count+1
	}
	t.results = list(statuses)
	return t, nil
}

// auditRun audits the boards of the run that runJob has left, and gives the peak of report as its result.
func (s side) auditRun(c benchmark) (audit usage, results string, err error) {
	boards, dir := filepath.Join(s.dir, "boards.txt"), filepath.Join(s.dir, "audit")
	if err := errors.Join(os.RemoveAll(dir), writeBoards(filepath.Join(s.dir, "run"), boards)); err != nil {
		return audit, "", err
	}
	audit, _, err = s.puzzlemill(c, "audit", "slide", boards, "-o", dir)
	if exit, ok := errors.AsType[*exec.ExitError](err); err != nil && (!ok || exit.ExitCode() != 3) { // there are duplicates
		return audit, "", err
	}
	report, _, err := s.puzzlemill(c, "report", dir)
	return audit, fmt.Sprintf("report peaks at %.0f MB", report.peak/1e6), err
}

func writeBoards(dir, path string) error {
	run, err := datasets.Open(dir)
	if err != nil {
		return err
	}
	var lines []byte
	for level, err := range run.Levels("job") {
		if err != nil {
			return err
		}
		lines = fmt.Appendln(lines, level.Board)
	}
	return os.WriteFile(path, lines, 0o666)
}
