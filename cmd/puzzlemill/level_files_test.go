package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/internal/testutil/testfiles"
)

// A levelFileCase is a line of the index.jsonl in testdata/cases/level-files or testdata/cases/real-files.
type levelFileCase struct {
	File, Puzzle, Command, Want, Says string
	OrRefuse                          *string `json:"or_refuse"`
	Flags, Declared                   []string
	Exit                              int
	Lengths                           []row.Opt[int64]
	Names, Boards                     []string
}

func levelFileCases(t *testing.T) (cases []levelFileCase) {
	testfiles.OwnCache(t)
	for _, dir := range []string{"testdata/cases/level-files/", "testdata/cases/real-files/"} {
		for line := range bytes.Lines(testfiles.Read(t, testfiles.Path(t, dir+"index.jsonl"))) {
			var c levelFileCase
			if err := json.Unmarshal(line, &c); err != nil {
				t.Fatal(err)
			}
			c.File, c.Command = testfiles.Path(t, dir+c.File), cmp.Or(c.Command, "solve "+c.Puzzle)
			if c.Want == "read or refuse" {
				c.OrRefuse = new("")
			}
			if c.Command != "calibrate" {
				cases = append(cases, c)
			}
		}
	}
	return cases
}

// run returns the exit code and what was said, and whether the answers are those of the case.
func (c levelFileCase) run(t *testing.T, more ...string) (code int, said string, right bool) {
	t.Helper()
	var stderr bytes.Buffer
	args := strings.Fields(c.Command)
	if args[0] == "solve" {
		args = append(args, "--json", "-f")
	}
	command := exec.Command("puzzlemill", slices.Concat(args, []string{c.File}, c.Flags, more)...)
	command.Dir, command.Stderr = t.TempDir(), &stderr
	out, err := command.Output()
	if code = testfiles.ExitCode(err); args[0] != "solve" {
		return code, stderr.String() + string(out), code == c.Exit
	}
	var lengths []row.Opt[int64]
	var names, boards []string
	for line := range bytes.Lines(out) {
		var level row.Level
		if err := json.Unmarshal(line, &level); err != nil {
			t.Fatal(err)
		}
		if level.Status != row.Invalid {
			lengths, names, boards = append(lengths, level.Length), append(names, level.Name.V), append(boards, level.Board)
		}
	}
	if code == 2 && len(lengths) > 0 {
		t.Errorf("it is refused, yet has answers")
	}
	return code, stderr.String(), code == 0 && (c.Lengths == nil || slices.Equal(lengths, c.Lengths)) &&
		(c.Names == nil || slices.Equal(names, c.Names)) && (c.Boards == nil || slices.Equal(boards, c.Boards))
}

// advice matches the flags that a refusal names with their values, and question those whose value only the user knows.
var (
	advice   = regexp.MustCompile(`(?i:pass|try) (?:--select '([^']*)'|((?:--(?:top-first|(?:pour|goal|skip-lines|empty|capacity|padding) [a-z0-9-]+) ?)+))`)
	ignore   = regexp.MustCompile(`pass --ignore (\w+)`)
	question = map[string][][]string{
		"pass --empty N":  {{"--empty", "0"}, {"--empty", "1"}, {"--empty", "2"}},
		"pass --encoding": {{"--encoding", "windows-1252"}, {"--encoding", "gbk"}, {"--encoding", "shift_jis"}},
	}
)

// followAdvice applies what a refusal names, and then what each later one does. It returns how often it did so.
func (c levelFileCase) followAdvice(t *testing.T, said string, flags ...string) (followed int) {
	t.Helper()
	if len(flags) > 8 {
		t.Fatalf("the advice %q does not end:\n%s", flags, said)
	}
	// try reports whether more flags give the right answers, or at least another refusal.
	try := func(more ...string) bool {
		more = slices.Concat(flags, more)
		code, next, right := c.run(t, more...)
		if followed++; code == 2 && next != said {
			followed += c.followAdvice(t, next, more...)
		}
		return right || code == 2 && next != said
	}
	if match := advice.FindStringSubmatch(said); match != nil {
		more := strings.Fields(match[2])
		if match[1] != "" {
			more = []string{"--select", match[1]} // which replaces an earlier one
		}
		if !try(more...) {
			t.Errorf("the advice %q gives a wrong answer, or changes nothing:\n%s", more, said)
		}
	}
	// In these files the field that is offered to be left out is part of the level, as the refusal warns.
	needsIt := slices.Contains([]string{"goal-key-a.json", "locked-list-a.json", "two-shelves-a.asset"}, filepath.Base(c.File))
	if match := ignore.FindStringSubmatch(said); match != nil && !try("--ignore", match[1]) && !needsIt {
		t.Errorf("--ignore %s gives a wrong answer, or changes nothing:\n%s", match[1], said)
	}
	for asked, answers := range question {
		if strings.Contains(said, asked) && !slices.ContainsFunc(answers, func(more []string) bool { return try(more...) }) {
			t.Errorf("none of %q gives the right answer:\n%s", answers, said)
		}
	}
	return followed
}

func TestLevelFilesAreReadRightOrRefusedWithAdviceThatWorks(t *testing.T) {
	followed := 0
	for _, c := range levelFileCases(t) {
		t.Run(filepath.Base(c.File), func(t *testing.T) {
			code, said, right := c.run(t)
			switch {
			case right && strings.HasPrefix(said, "read ") && strings.Contains(said, c.Says):
			case c.OrRefuse != nil && code == 2 && strings.Count(said, "\n") <= 4 && strings.Contains(said, *c.OrRefuse) && !strings.Contains(said, "uniform"):
			case c.Want == "name the goal" && code == 0 && strings.Contains(said, "assumed the goal 1 2 3/") && strings.Contains(said, "spiral"):
			default:
				t.Errorf("got exit code %d and\n%s", code, said)
			}
			if code == 2 {
				followed += c.followAdvice(t, said)
			}
			if c.Declared != nil {
				if _, said, right := c.run(t, c.Declared...); !right {
					t.Errorf("it is not read right with %q:\n%s", c.Declared, said)
				}
			}
		})
	}
	if followed < 15 {
		t.Errorf("only %d pieces of advice were followed", followed)
	}
}
