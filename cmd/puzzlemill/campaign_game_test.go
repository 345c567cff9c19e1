package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/puzzlemill/puzzlemill/internal/testutil/testfiles"
)

// TestTheExampleGame runs the manual's commands on the 500-level game, with about a tenth of its levels and its slots.
func TestTheExampleGame(t *testing.T) {
	if testing.Short() {
		t.Skip("runs whole recipes")
	}
	t.Parallel()
	dir := t.TempDir()
	if err := os.CopyFS(filepath.Join(dir, "examples"), os.DirFS(testfiles.Path(t, "examples"))); err != nil {
		t.Fatal(err)
	}
	for name, shrink := range map[string]*strings.Replacer{
		"game-recipe.toml": strings.NewReplacer("count = 100", "count = 10", "count = 50", "count = 3"),
		"game-stages.toml": strings.NewReplacer("slots = 90", "slots = 10", "slots = 45", "slots = 5"),
	} {
		path := filepath.Join(dir, "examples", "campaign", name)
		if err := os.WriteFile(path, []byte(shrink.Replace(string(testfiles.Read(t, path)))), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	script := strings.ReplaceAll(fences(t, testfiles.Path(t, "docs/guide/game.md"), "console")[0], "$ ", "")
	testfiles.Start(t, dir, testfiles.Program(t, "sh"), "-exc", script).Exits(t, 0)

	pack := packIn(t, dir, "full.json")
	if len(pack.Levels) != 60 {
		t.Fatalf("got %d levels, want 60", len(pack.Levels))
	}
	ids, made := map[string]bool{}, 0
	for _, slot := range pack.Levels {
		var tier string
		switch {
		case slot.Slot > 10 && slot.Slot%10 == 0:
			tier = "super-hard"
		case slot.Slot > 5 && slot.Slot%5 == 0:
			tier = "hard"
		}
		if ids[slot.ID] || slot.Tier.V != tier || slot.Pinned != (slot.Stage == 1) || !slot.WithinTolerance() || slot.CarefulDifficulty.V != slot.Value {
			t.Errorf("slot %d is wrong: %+v", slot.Slot, slot)
		}
		if slot.Stage <= 2 && slot.MoveLimit.V < slot.Length.V+6 {
			t.Errorf("slot %d allows %d moves for a length of %d", slot.Slot, slot.MoveLimit.V, slot.Length.V)
		}
		if strings.Contains(slot.Board, "?") && !slot.NoGuess.V {
			t.Errorf("slot %d may need a guess: %s", slot.Slot, slot.Board)
		}
		ids[slot.ID] = true
		if slot.Made {
			made++
		}
	}
	if made == 0 {
		t.Error("no level was made")
	}
	slim := testfiles.Read(t, filepath.Join(dir, "levels.json"))
	for _, mechanic := range []string{"hidden", "lock_count", "only", "lock_colors", "in", "spare"} {
		if !regexp.MustCompile(`"units":[^}]*"` + mechanic + `":`).Match(slim) {
			t.Errorf("no tube of the slim pack has %s", mechanic)
		}
	}
}
