package main

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/puzzlemill/puzzlemill/datasets"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/internal/testutil/testfiles"
)

// campaignPage is the page whose commands TestTheCampaignInTheDocs runs.
const campaignPage = "campaigns.md"

func TestTheCampaignInTheDocs(t *testing.T) {
	t.Parallel()
	dir := runPage(t, testfiles.Path(t, "docs/reference/"+campaignPage))
	var shipped []string
	for _, name := range []string{"pack-1.json", "pack-2.json"} {
		pack, taken := packIn(t, dir, name), slices.Clone(shipped)
		for _, slot := range pack.Levels {
			if !slot.WithinTolerance() {
				t.Errorf("%s: slot %d has %v for a target of %v", name, slot.Slot, slot.Value, slot.Target)
			}
			for _, level := range append(slot.Alternates, slot.PackLevel) {
				if slices.Contains(taken, level.ID) {
					t.Errorf("%s: slot %d repeats %s", name, slot.Slot, level.ID)
				}
				stars := append([]int64{level.Length.V}, level.Stars...)
				if !level.Difficulty.OK || len(stars) != 4 || !slices.IsSorted(stars) || stars[3] != level.MoveLimit.V {
					t.Errorf("%s: slot %d has the difficulty %v, and the length and stars %v", name, slot.Slot, level.Difficulty, stars)
				}
				taken = append(taken, level.ID)
			}
			shipped = append(shipped, slot.ID)
		}
		if water := pack.Levels[:200]; len(pack.Levels) != 260 || len(water[0].Tubes) != 4+2 || len(water[199].Tubes) != 10+2 {
			t.Fatalf("%s does not have 200 water levels of 4 to 10 colours, and 60 others", name)
		}
		checkReadBack(t, dir, name, "water", pack.Levels[:200])
		checkReadBack(t, dir, name, "slide", pack.Levels[200:])
	}
	if ledger := strings.Fields(string(testfiles.Read(t, filepath.Join(dir, "shipped.txt")))); !slices.Equal(ledger, shipped) {
		t.Errorf("the ledger has %d lines, which are not the %d levels of the two packs", len(ledger), len(shipped))
	}
}

// checkReadBack solves one puzzle's levels from a pack's file, which must give what the pack says of them.
func checkReadBack(t *testing.T, dir, name, puzzle string, slots []datasets.Slot) {
	t.Helper()
	output := testfiles.Start(t, dir, "puzzlemill", "solve", puzzle, "-f", name, "--json").Result(t)
	var got, want []string
	for line := range strings.Lines(output) {
		var level row.Level
		if err := json.Unmarshal([]byte(line), &level); err != nil {
			t.Fatal(err)
		}
		got = append(got, fmt.Sprint(level.ID.V, level.Board, level.Rules, level.Length))
	}
	for _, slot := range slots {
		want = append(want, fmt.Sprint(slot.ID, slot.Board, slot.Rules, slot.Length))
	}
	if !slices.Equal(got, want) {
		t.Errorf("the %s levels of %s read back as\n%v\nwant\n%v", puzzle, name, got, want)
	}
}
