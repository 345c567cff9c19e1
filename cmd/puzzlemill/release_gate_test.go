package main

import (
	"io"
	"strings"
	"testing"

	"github.com/puzzlemill/puzzlemill/datasets"
	"github.com/puzzlemill/puzzlemill/internal/testutil/testfiles"
)

func TestAPackThatCannotBeWonIsNeitherPassedNorShipped(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	exits := func(code int, command string) string {
		t.Helper()
		return testfiles.Start(t, dir, "puzzlemill", strings.Fields(command)...).Exits(t, code)
	}
	testfiles.Write(t, dir, "recipe.toml", `job = [
		{ name = "water", puzzle = "water", colors = 3, count = 1 },
		{ name = "slide", puzzle = "slide", size = "2x3", count = 1 },
	]`)
	testfiles.Write(t, dir, "stages.toml", `stage = [
		{ job = "water", by = "length", pins = { 1 = "ABAB/BABA/-/-" } },
		{ job = "slide", by = "length", pins = { 1 = "1 2 3/0 4 5" } },
	]`)
	exits(0, "run recipe.toml -o run")
	exits(0, "campaign stages.toml run -o pack.json")
	written := string(testfiles.Read(t, dir+"/pack.json"))

	for _, c := range []struct {
		puzzle, says string
		audit, ship  int
		spoil        func(water, slide *datasets.Slot)
	}{
		{"slide", "", 0, 0, func(_, _ *datasets.Slot) {}},
		{"water", "", 0, 0, func(w, _ *datasets.Slot) { w.MoveLimit.V, w.Stars = 7, []int64{7, 7, 7} }},
		{"water", "move limit is 6", 3, 2, func(w, _ *datasets.Slot) { w.MoveLimit.V = 6 }},
		{"water", "move limit is 6", 3, 2, func(w, _ *datasets.Slot) { w.MoveLimit.V, w.Length.V = 6, 6 }},
		{"slide", "three stars is 1", 3, 2, func(_, s *datasets.Slot) { s.Stars[0] = 1 }},
		{"water", "three stars is 6", 3, 2, func(w, _ *datasets.Slot) { w.Stars = []int64{6, 9} }},
		{"water", "tubes disagree", 2, 2, func(w, _ *datasets.Slot) { w.Tubes[0], w.Tubes[1] = []int{1, 1, 1, 1}, []int{2, 2, 2, 2} }},
		{"slide", "tiles disagree", 2, 2, func(_, s *datasets.Slot) { s.Tiles[0] = []int{2, 1, 3} }},
	} {
		pack, err := datasets.ReadPack(strings.NewReader(written), "pack.json")
		if err != nil {
			t.Fatal(err)
		}
		c.spoil(&pack.Levels[0], &pack.Levels[1])
		for _, write := range []func(io.Writer) error{pack.Write, pack.WriteSlim} {
			var file strings.Builder
			if err := write(&file); err != nil {
				t.Fatal(err)
			}
			testfiles.Write(t, dir, "edited.json", file.String())
			for command, code := range map[string]int{
				"audit " + c.puzzle + " edited.json --force --metrics=false": c.audit,
				"ship edited.json ledger.txt":                                c.ship,
				"export edited.json --format slim":                           c.ship,
			} {
				if output := exits(code, command); !strings.Contains(output, c.says) {
					t.Errorf("%s does not say %q:\n%s", command, c.says, output)
				}
			}
		}
	}
}
