package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/puzzlemill/puzzlemill/datasets"
	"github.com/puzzlemill/puzzlemill/internal/testutil/testfiles"
)

func packIn(t *testing.T, dir, name string) *datasets.Pack {
	t.Helper()
	pack, err := datasets.ReadPack(bytes.NewReader(testfiles.Read(t, filepath.Join(dir, name))), name)
	if err != nil {
		t.Fatal(err)
	}
	return pack
}

func TestAGamesFirstMonthChangesOnlyTheLevelsThatWereTooHard(t *testing.T) {
	if testing.Short() {
		t.Skip("runs whole recipes")
	}
	t.Parallel()
	dir := t.TempDir()
	output := testfiles.Start(t, dir, testfiles.Program(t, "sh"), testfiles.Path(t, "examples/campaign/month/month.sh")).Exits(t, 0)
	for _, advice := range []string{"adjust = { 15 = -0.08 }", "adjust = { 4 = -0.08 }", "--replace 17,36"} {
		if !strings.Contains(output, advice) {
			t.Errorf("calibrate did not advise %s:\n%s", advice, output)
		}
	}
	launch, grown, mended := packIn(t, dir, "week-1.json").Levels, packIn(t, dir, "week-2.json").Levels, packIn(t, dir, "week-4.json").Levels
	game := packIn(t, dir, "game.json")
	if len(launch) != 32 || len(grown) != 42 || len(mended) != 42 || len(game.Retired) != 2 {
		t.Fatalf("the game had %d, %d and %d levels, and retired %d", len(launch), len(grown), len(mended), len(game.Retired))
	}
	if diff := cmp.Diff(launch, grown[:32]); diff != "" {
		t.Errorf("adding levels changed others:\n%s", diff)
	}
	for i, number := range []int{17, 36} {
		retired, was, now := game.Retired[i], grown[number-1], game.Levels[number-1]
		if retired.Slot != number || retired.ID != was.ID || retired.Board != was.Board || !cmp.Equal(retired.Stars, was.Stars) {
			t.Errorf("slot %d had %+v, and retired %+v", number, was, retired)
		}
		if now.Value >= retired.Value || !now.WithinTolerance() {
			t.Errorf("slot %d went from %v to %v, for a target of %v", number, retired.Value, now.Value, now.Target)
		}
		grown[number-1] = mended[number-1]
	}
	if diff := cmp.Diff(grown, mended); diff != "" {
		t.Errorf("replacing two levels changed others:\n%s", diff)
	}
	seen := map[string]bool{}
	for _, slot := range append(game.Levels, game.Retired...) {
		for _, level := range append(slot.Alternates, slot.PackLevel) {
			if seen[level.ID] {
				t.Errorf("slot %d repeats %s", slot.Slot, level.ID)
			}
			seen[level.ID] = true
		}
	}
	if shipped := strings.Fields(string(testfiles.Read(t, filepath.Join(dir, "shipped.txt")))); len(shipped) != 44 {
		t.Errorf("the ledger has %d levels, want 44", len(shipped))
	}
}

func TestAPackOfAnEarlierFormatCanBeKept(t *testing.T) {
	dir, puzzlemill := withStored(t, "format2")
	testfiles.Write(t, dir, "first.json", string(testfiles.Read(t, testfiles.Path(t, "datasets/testdata/campaign-1/pack.json"))))
	for _, name := range []string{"first.json", "pack.json"} {
		old := packIn(t, dir, name).Levels
		stages := fmt.Sprintf(`stage = [{ job = "tubes-colors5", by = "length", curve = { from = 14, to = 14, slots = %d }, tolerance = 3 }]`, len(old)+1)
		testfiles.Write(t, dir, "longer.toml", stages)
		puzzlemill("campaign longer.toml run -o " + name)
		now := packIn(t, dir, name).Levels
		if len(now) != len(old)+1 {
			t.Fatalf("%s had %d levels, and now has %d", name, len(old), len(now))
		}
		for i, slot := range old {
			slot.Value = float64(slot.Length.V)
			if hides := strings.Contains(slot.Board, "?"); now[i].NoGuess.OK != hides {
				t.Errorf("%s: %s has no_guess %v", name, slot.Board, now[i].NoGuess)
			}
			slot.WinBlind, slot.NoGuess = now[i].WinBlind, now[i].NoGuess
			if diff := cmp.Diff([]any{slot.Tier, slot.PackLevel}, []any{now[i].Tier, now[i].PackLevel}); diff != "" {
				t.Errorf("%s: slot %d changed:\n%s", name, i+1, diff)
			}
		}
	}
}

// smallGame makes two nights' runs, and from the first a pack of three slots in which the first has been replaced.
func smallGame(t *testing.T) (dir string, puzzlemill func(exit int, args string) string) {
	t.Helper()
	dir = t.TempDir()
	puzzlemill = func(exit int, args string) string {
		t.Helper()
		return testfiles.Start(t, dir, "puzzlemill", strings.Fields(args)...).Exits(t, exit)
	}
	testfiles.Write(t, dir, "recipe.toml", `job = [{ name = "w", puzzle = "water", colors = 4, count = 20 }]`)
	testfiles.Write(t, dir, "stages.toml", smallStage)
	puzzlemill(0, "run recipe.toml -o first")
	puzzlemill(0, "run recipe.toml -o second --seed second --exclude first")
	puzzlemill(0, "campaign stages.toml first -o game.json")
	puzzlemill(0, "campaign stages.toml first -o game.json --replace 1")
	return dir, puzzlemill
}

const smallStage = "[[stage]]\njob = 'w'\nby = 'length'\ntargets = [11, 11, 11]\ntolerance = 4\n"

func TestWritingOverAPackLosesNeitherItsRetiredLevelsNorItsOwnersKeys(t *testing.T) {
	t.Parallel()
	dir, puzzlemill := smallGame(t)
	game := string(testfiles.Read(t, filepath.Join(dir, "game.json")))
	edited := strings.Replace(game, `"retired"`, `"notes"`, 1)
	testfiles.Write(t, dir, "edited.json", edited)
	for args, want := range map[string]string{
		"--keep edited.json -o game.json": "game.json is a pack already, with levels that the new one lacks",
		"-o edited.json":                  `edited.json has the key "notes", which is no part of a pack and would be lost`,
	} {
		if got := puzzlemill(2, "campaign stages.toml first "+args); !strings.Contains(got, want) {
			t.Errorf("%s: got %q, want %q", args, got, want)
		}
	}
	for name, want := range map[string]string{"game.json": game, "edited.json": edited} {
		if string(testfiles.Read(t, filepath.Join(dir, name))) != want {
			t.Errorf("%s changed", name)
		}
	}
}

func TestThePacksOwnLevelsCanBePinnedOnceTheirRunIsGone(t *testing.T) {
	t.Parallel()
	dir, puzzlemill := smallGame(t)
	old := packIn(t, dir, "game.json")
	pin := func(id string) {
		testfiles.Write(t, dir, "stages.toml", smallStage+fmt.Sprintf("pins = { 2 = %q }", id))
	}

	pin(old.Retired[0].ID)
	if got := puzzlemill(2, "campaign stages.toml second -o game.json --replace 2"); !strings.Contains(got, "retired from slot 1") {
		t.Errorf("pinning a retired level gave %q", got)
	}
	alternate := old.Levels[1].Alternates[0]
	pin(alternate.ID)
	puzzlemill(0, "campaign stages.toml second -o game.json --replace 2")
	if diff := cmp.Diff(alternate, packIn(t, dir, "game.json").Levels[1].PackLevel); diff != "" {
		t.Errorf("the slot did not get its alternate:\n%s", diff)
	}
}

func TestMadeLevelsAreNotNearCopies(t *testing.T) {
	t.Parallel()
	dir, puzzlemill := smallGame(t)
	testfiles.Write(t, dir, "recipe.toml", `job = [{ name = "s", puzzle = "slide", size = "3x3", count = 1 }]`)
	puzzlemill(0, "run recipe.toml -o tiles")
	for _, slots := range []int{12, 24} { // the second dozen must also avoid the kept first
		testfiles.Write(t, dir, "stages.toml", fmt.Sprintf(
			`stage = [{ job = "s", by = "length", curve = { from = 8, to = 8, slots = %d }, tolerance = 1 }]`, slots))
		puzzlemill(0, "campaign stages.toml tiles -o tiles.json --make")
	}
	if got := puzzlemill(0, "audit slide tiles.json -o audit"); strings.Contains(got, "near copy") {
		t.Error(got)
	}
}

// BenchmarkAddingToALongPack compares adding 50 slots to 5,000 with its two parts: a campaign of 50, and reading the
// long pack and writing it out again. Its figure is cpu-s/op, since each is a program of its own.
func BenchmarkAddingToALongPack(b *testing.B) {
	dir := b.TempDir()
	const stage = "[[stage]]\njob = 'w'\nby = 'length'\ntolerance = 3\ncurve = { from = 19, to = 23, slots = %d, tooth = 5 }\n"
	for name, text := range map[string]string{
		"recipe.toml": "[[job]]\nname = 'w'\npuzzle = 'water'\ncolors = 7\ncount = 5500\n",
		"long.toml":   fmt.Sprintf(stage, 5000), "short.toml": fmt.Sprintf(stage, 50), "both.toml": fmt.Sprintf(stage+stage, 5000, 50),
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			b.Fatal(err)
		}
	}
	cpu := func(b *testing.B, args string) time.Duration {
		command := exec.Command("puzzlemill", strings.Fields(args)...)
		command.Dir = dir
		if output, err := command.CombinedOutput(); err != nil {
			b.Fatalf("%s: %v\n%s", args, err, output)
		}
		return command.ProcessState.UserTime() + command.ProcessState.SystemTime()
	}
	cpu(b, "run recipe.toml -o old")
	cpu(b, "run recipe.toml -o new --seed new")
	cpu(b, "campaign long.toml old -o long.json")
	for _, c := range [][2]string{
		{"campaign-of-50", "campaign short.toml new -o short.json --force"},
		{"keep-5000", "campaign long.toml new --keep long.json -o kept.json --force"},
		{"add-50-to-5000", "campaign both.toml new --keep long.json -o both.json --force"},
	} {
		b.Run(c[0], func(b *testing.B) {
			var total time.Duration
			for b.Loop() {
				total += cpu(b, c[1])
			}
			b.ReportMetric(total.Seconds()/float64(b.N), "cpu-s/op")
		})
	}
}
