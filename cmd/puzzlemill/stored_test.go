package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/internal/testutil/testfiles"
)

// withStored returns a copy of a folder of testdata, and a function that runs a command there and returns what it prints.
func withStored(t *testing.T, format string) (dir string, puzzlemill func(command string) string) {
	t.Helper()
	t.Parallel()
	dir = t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(testfiles.Path(t, "testdata/"+format))); err != nil {
		t.Fatal(err)
	}
	return dir, func(command string) string {
		t.Helper()
		return testfiles.Start(t, dir, "puzzlemill", strings.Fields(command)...).Result(t)
	}
}

// lasting returns what a seed and a level alone decide in each row; a later solver may find another solution with other effort.
func lasting(t *testing.T, export string) (rows []string) {
	t.Helper()
	for line := range strings.Lines(export) {
		var r struct {
			row.Level
			Deck string
		}
		if err := json.Unmarshal([]byte(line), &r); err != nil {
			t.Fatal(err)
		}
		rows = append(rows, strings.TrimSpace(fmt.Sprintln(r.Job, r.Seq, r.ID, r.Rules, r.Board, r.Steps, r.Draws, r.Status, r.Length, r.Deck)))
	}
	return rows
}

func TestRunsOfFormat1OpenWholeAndTheirSeedDrawsTheSame(t *testing.T) {
	dir, puzzlemill := withStored(t, "format1")
	puzzlemill("run recipe.toml -o fresh --against parquet")
	var facts []string
	for _, job := range []string{"walks", "variant", "tubes", "poured", "deals"} {
		stored := puzzlemill("export parquet --format jsonl --job " + job)
		if other := puzzlemill("export arrow --format jsonl --job " + job); other != stored {
			t.Errorf("%s: the stored runs differ:\n%s\n%s", job, stored, other)
		}
		if fresh := puzzlemill("export fresh --format jsonl --job " + job); !slices.Equal(lasting(t, fresh), lasting(t, stored)) {
			t.Errorf("%s: the seed gave\n%v\nand now gives\n%v", job, lasting(t, stored), lasting(t, fresh))
		}
		facts = append(facts, lasting(t, stored)...)
	}
	testfiles.Frozen(t, "format1-rows.txt", facts)
	for _, run := range []string{"parquet", "arrow"} {
		if got := puzzlemill("verify --json " + run); !strings.Contains(got, `"tables":17,"levels":30,`) {
			t.Errorf("%s: %s", run, got)
		}
		puzzlemill("report " + run)
		puzzlemill("campaign stages.toml " + run + " -o " + run + ".json")
		if page := testfiles.Read(t, filepath.Join(dir, run, "report.html")); !strings.Contains(string(page), "poured") {
			t.Errorf("%s: the report lacks a job", run)
		}
	}
}

// A storedFormat is a folder of testdata with a run, an audit, packs, a ledger and a model, as one format stores them.
type storedFormat struct {
	name     string
	jobs     []string
	searched string // the job whose levels another version may find otherwise
	levels   int
}

func forEachFormat(t *testing.T, test func(*testing.T, storedFormat)) {
	t.Parallel()
	for _, format := range []storedFormat{
		{"format2", []string{"marked", "spread", "tubes-colors5", "tubes-colors6", "searched", "spiral", "holdem", "uneven"}, "searched", 49},
		{"format3", []string{"tubes", "_hidden", "safe", "tiles", "loot"}, "safe", 53},
	} {
		t.Run(format.name, func(t *testing.T) { test(t, format) })
	}
}

func TestStoredRunsOpenWholeAndTheirSeedDrawsTheSame(t *testing.T) { forEachFormat(t, testStoredRuns) }
func TestStoredPacksAndLedgersOpenWhole(t *testing.T)              { forEachFormat(t, testStoredPacks) }
func TestAStoredModelPredictsTheSame(t *testing.T)                 { forEachFormat(t, testStoredModel) }

func testStoredRuns(t *testing.T, format storedFormat) {
	_, puzzlemill := withStored(t, format.name)
	puzzlemill("run recipe.toml -o fresh --against run")
	var facts []string
	for _, job := range format.jobs {
		stored := lasting(t, puzzlemill("export run --format jsonl --job "+job))
		if fresh := lasting(t, puzzlemill("export fresh --format jsonl --job "+job)); job != format.searched && !slices.Equal(fresh, stored) {
			t.Errorf("%s: the seed gave\n%v\nand now gives\n%v", job, stored, fresh)
		}
		facts = append(facts, stored...)
	}
	testfiles.Frozen(t, format.name+"-rows.txt", append(facts, lasting(t, puzzlemill("export audit --format jsonl"))...))
	for run, want := range map[string]int{"run": format.levels, "audit": 6} {
		if got := puzzlemill("verify --json " + run); !strings.Contains(got, fmt.Sprintf(`"levels":%d,`, want)) {
			t.Errorf("%s: %s", run, got)
		}
		puzzlemill("report " + run)
	}
}

func testStoredPacks(t *testing.T, format storedFormat) {
	dir, puzzlemill := withStored(t, format.name)
	read := func(name string) string { return string(testfiles.Read(t, filepath.Join(dir, name))) }
	if got := puzzlemill("export pack.json --format slim"); got != read("slim.json") {
		t.Errorf("the slim pack was\n%s\nand is now\n%s", read("slim.json"), got)
	}
	ledger := read("ledger.txt")
	for _, pack := range []string{"pack.json", "slim.json"} {
		puzzlemill("ship " + pack + " ledger.txt")
		if got := read("ledger.txt"); got != ledger {
			t.Errorf("%s was shipped already, yet the ledger became\n%s", pack, got)
		}
		if got := strings.Count(puzzlemill("solve water --json -f "+pack), `"status":"optimal"`); got != 6 {
			t.Errorf("%s: %d of its 6 levels were solved", pack, got)
		}
	}
}

func testStoredModel(t *testing.T, format storedFormat) {
	dir, puzzlemill := withStored(t, format.name)
	puzzlemill("campaign by-pass-rate.toml run --model model.json -o next.json")
	var pack struct {
		Levels []struct {
			ID    string
			Value float64
		}
	}
	if err := json.Unmarshal(testfiles.Read(t, filepath.Join(dir, "next.json")), &pack); err != nil {
		t.Fatal(err)
	}
	var facts []string
	for _, level := range pack.Levels {
		facts = append(facts, fmt.Sprintf("%s %.6f", level.ID, level.Value))
	}
	testfiles.Frozen(t, format.name+"-pass-rates.txt", facts)
}
