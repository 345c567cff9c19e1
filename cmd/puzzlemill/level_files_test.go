package main

import (
	"bytes"
	"encoding/json"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/internal/testutil/testfiles"
)

// A levelFileCase is a line of testdata/cases/level-files/index.jsonl.
type levelFileCase struct {
	File, Puzzle, Want string
	Flags, Declared    []string
	Lengths            []row.Opt[int64]
	Names              []string
}

// solve returns the exit code and standard error, and whether the answers are those of the case.
func (c levelFileCase) solve(t *testing.T, more []string) (code int, stderr string, right bool) {
	t.Helper()
	var errs bytes.Buffer
	command := exec.Command("puzzlemill", slices.Concat([]string{"solve", c.Puzzle, "--json", "-f", c.File}, c.Flags, more)...)
	command.Dir, command.Stderr = testfiles.Path(t, "testdata/cases/level-files"), &errs
	out, err := command.Output()
	var lengths []row.Opt[int64]
	var names []string
	for line := range bytes.Lines(out) {
		var level row.Level
		if err := json.Unmarshal(line, &level); err != nil {
			t.Fatal(err)
		}
		if level.Status != row.Invalid {
			lengths, names = append(lengths, level.Length), append(names, level.Name.V)
		}
	}
	code = testfiles.ExitCode(err)
	if code == 2 && len(lengths) > 0 {
		t.Errorf("%s is refused, yet has answers", c.File)
	}
	return code, errs.String(), code == 0 && slices.Equal(lengths, c.Lengths) && (c.Names == nil || slices.Equal(names, c.Names))
}

func TestLevelFilesAreReadRightOrRefusedBriefly(t *testing.T) {
	testfiles.OwnCache(t)
	for line := range bytes.Lines(testfiles.Read(t, testfiles.Path(t, "testdata/cases/level-files/index.jsonl"))) {
		var c levelFileCase
		if err := json.Unmarshal(line, &c); err != nil {
			t.Fatal(err)
		}
		code, stderr, right := c.solve(t, nil)
		switch {
		case right && strings.HasPrefix(stderr, "read "):
		case c.Want == "read or refuse" && code == 2 && strings.Count(stderr, "\n") <= 4 && !strings.Contains(stderr, "uniform"):
		case c.Want == "name the goal" && code == 0 && strings.Contains(stderr, "assumed the goal 1 2 3/") && strings.Contains(stderr, "spiral"):
		default:
			t.Errorf("%s: want %s, got exit code %d and\n%s", c.File, c.Want, code, stderr)
		}
		if c.Declared != nil {
			if _, stderr, right := c.solve(t, c.Declared); !right {
				t.Errorf("%s is not read right with %q:\n%s", c.File, c.Declared, stderr)
			}
		}
	}
}
