//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/puzzlemill/puzzlemill/internal/testutil/testfiles"
)

const nightly = `
[[job]]
name = "deals"
puzzle = "cards"
count = 200000
part_rows = 25000
players = 3

[[job]]
name = "tiles"
puzzle = "slide"
count = 160
part_rows = 20
size = "3x3"
steps = "12..18"
solver = "bfs"

[[job]]
name = "tubes"
puzzle = "water"
count = 4000
part_rows = 2000
colors = 4
`

// unbroken returns a folder with the recipe, and with its run in "want".
func unbroken(t *testing.T) string {
	t.Helper()
	if testing.Short() {
		t.Skip("runs a recipe many times")
	}
	dir := t.TempDir()
	testfiles.Write(t, dir, "recipe.toml", nightly)
	testfiles.Start(t, dir, "puzzlemill", "run", "recipe.toml", "-o", "want").Exits(t, 0)
	return dir
}

func startRun(t *testing.T, dir string) *testfiles.Process {
	t.Helper()
	return testfiles.Start(t, dir, "puzzlemill", "run", "recipe.toml", "-o", "got")
}

func resume(t *testing.T, dir string) {
	t.Helper()
	startRun(t, dir).Exits(t, 0)
	if diff := testfiles.Differences(filepath.Join(dir, "want"), filepath.Join(dir, "got")); diff != "" {
		t.Errorf("the resumed run differs from an unbroken one:\n%s", diff)
	}
}

func TestARunKilledAtEveryStageResumesAndKeepsItsParts(t *testing.T) {
	dir := unbroken(t)
	kept := map[string]os.FileInfo{}
	for _, sign := range []string{"plan.json", "work/part-deals-00002*", "work/part-tiles-00001*", "work/part-tubes-*", "totals.parquet", "report.html"} {
		run := startRun(t, dir)
		run.Until(t, func() bool { return len(testfiles.Glob(dir, "got/"+sign)) > 0 })
		run.Kill()
		for _, receipt := range testfiles.Glob(dir, "got/work/part-t*.puzzlemill-note") {
			part := filepath.Join(dir, "got/levels", strings.TrimSuffix(strings.TrimPrefix(filepath.Base(receipt), "part-"), "puzzlemill-note")+"parquet")
			if info, err := os.Stat(part); err != nil {
				t.Fatal(err)
			} else if kept[part] == nil {
				kept[part] = info
			}
		}
	}
	resume(t, dir)
	for part, before := range kept {
		if after, err := os.Stat(part); err != nil || !after.ModTime().Equal(before.ModTime()) {
			t.Errorf("%s was finished, and was made again (%v)", part, err)
		}
	}
	if len(kept) == 0 {
		t.Error("no part was finished before a kill")
	}
}

func TestAFailedWriteExits1AndResumes(t *testing.T) {
	dir := unbroken(t)
	plain := regexp.MustCompile(`(?m)^puzzlemill: cannot write got/\S+: file too large$`)
	for _, blocks := range []int{0, 16, 90} {
		// The limit on a file's size makes the system refuse a write partway, as a full disk does.
		script := fmt.Sprintf("ulimit -f %d; exec puzzlemill run recipe.toml -o got", blocks)
		if output := testfiles.Start(t, dir, "sh", "-c", script).Exits(t, 1); !plain.MatchString(output) {
			t.Errorf("with %d blocks: %s", blocks, output)
		}
		if drafts := append(testfiles.Glob(dir, "got/.*"), testfiles.Glob(dir, "got/*/.*")...); len(drafts) > 0 {
			t.Errorf("with %d blocks, these were left: %v", blocks, drafts)
		}
	}
	resume(t, dir)
}

func TestSignalsStopARunAndABusyFolderIsRefused(t *testing.T) {
	dir := t.TempDir()
	testfiles.Write(t, dir, "recipe.toml", "[[job]]\nname = 'endless'\npuzzle = 'water'\ncolors = 5\ncount = 1e12\n")
	for _, signal := range []os.Signal{os.Interrupt, syscall.SIGTERM} {
		parts := len(testfiles.Glob(dir, "got/levels/*"))
		run := startRun(t, dir)
		run.Until(t, func() bool { return len(testfiles.Glob(dir, "got/levels/*")) > parts })
		if output := startRun(t, dir).Exits(t, 1); !strings.Contains(output, "got is busy") {
			t.Errorf("a second run said: %s", output)
		}
		if err := run.Process.Signal(signal); err != nil {
			t.Fatal(err)
		}
		run.Exits(t, 130)
		if err := os.RemoveAll(filepath.Join(dir, "got/levels")); err != nil {
			t.Fatal(err)
		}
	}
}
