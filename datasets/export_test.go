package datasets_test

import (
	"bytes"
	"context"
	"encoding/csv"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/puzzlemill/puzzlemill/datasets"
	"github.com/puzzlemill/puzzlemill/datasets/folder"
	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/internal/testutil/testfiles"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
	"github.com/puzzlemill/puzzlemill/puzzle/slide"
	"github.com/puzzlemill/puzzlemill/puzzle/water"
)

var awkwardNames = []string{"", "=HYPERLINK(\"x\")", "'=1", "'tis", "-", "1/2", "007", "7", "7.0", "TRUE", "a,b;c", "two\nlines, \"quoted\"",
	"ends in a quote\"\n\"", "été 小王 😀", "# not a comment", "Total", "null", "sep=;", "board", "[1]", "0123456789abcdef0123456789abcdef", `back\slash`}

// awkwardLevels returns a level of every rule variant, and those whose boards a reader or a spreadsheet could mistake.
func awkwardLevels(t *testing.T, puzzle string) (levels []row.Level) {
	cases := testfiles.Cases(t, puzzle, puzzle+".jsonl")
	for _, c := range map[string][][2]string{
		"slide": {{"1 2 0 3", `{}`}, {"1/0/2", `{}`}, {"1 0", `{}`}, {"# 1/2 0", `{}`}, {"1 2/3 4", `{"pockets":1}`}, {"2 1 3 4+0", `{}`},
			{"101/102/103/104+0", `{}`}, {"101 102 103 104+0", `{}`}, {"7 7/9 0", `{}`}, {"1 2 0 3", `{"goal":["1 2 3 0","0 1 2 3"]}`}},
		"water": {{"-/AB/BA", `{"capacity":2}`}, {"-:1/AAAA", `{}`}, {"AB", `{"finish":"uniform"}`}, {"RED/BLUE/-", `{"finish":"uniform"}`},
			{"EMPTY/-", `{"capacity":5,"finish":"uniform"}`}, {"ABAB/BABA", `{}`}, {"-/-", `{}`}, {"ZXZ:3/XZX:3/-:3", `{}`}},
	}[puzzle] {
		cases = append(cases, testfiles.Case{Level: c[0], Rules: json.RawMessage(c[1])})
	}
	for i, c := range cases {
		rules := regexp.MustCompile(`"goal": ("[^"]*")`).ReplaceAll(c.Rules, []byte(`"goal": [$1]`))
		level := row.Level{Job: puzzle, Seq: int64(i), Puzzle: puzzle, Board: c.Level, Rules: row.JSON(rules), Status: row.Optimal}
		level = asStored(t, level)
		name := awkwardNames[i%len(awkwardNames)]
		level.Name, level.Steps = row.Opt[string]{V: name, OK: name != ""}, row.Some[int64](99)
		level.Par, level.Length = row.Opt[int64]{OK: i%3 == 0}, row.Opt[int64]{V: int64(i % 2 * i), OK: i%4 != 0}
		if !level.Length.OK {
			level.Length.V = 0
		}
		levels = append(levels, level)
	}
	return append(levels, row.Level{Job: puzzle, Seq: int64(len(levels)), Puzzle: puzzle, Board: "=oops", Status: row.Invalid, Reason: row.Some("a slip")})
}

// asStored returns a level with its board and rules as a run stores them, and its id.
func asStored(t *testing.T, level row.Level) row.Level {
	t.Helper()
	var id [16]byte
	var effective any
	var specs plan.Job
	succeed(t, json.Unmarshal([]byte(level.Rules), &specs))
	if level.Puzzle == "slide" {
		rules, board, err := slide.Parse(level.Board, specs.Slide)
		succeed(t, err)
		level.Board, id, effective = rules.Format(board), rules.ID(board), rules.Spec()
	} else {
		rules, board, err := water.Parse(level.Board, specs.Water)
		succeed(t, err)
		level.Board, id, effective = rules.Format(board), rules.ID(board), rules.Spec()
	}
	rules, err := json.Marshal(effective)
	succeed(t, err)
	level.Rules, level.ID = row.JSON(rules), row.Some(hex.EncodeToString(id[:]))
	return level
}

func succeed(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// storedRun writes a run with a job for each puzzle's levels, and one of a deal if asked.
func storedRun(t *testing.T, levels map[string][]row.Level, dealt bool) *datasets.Run {
	p := &plan.Plan{Format: plan.Format, TableFormat: "parquet"}
	for _, puzzle := range []string{"slide", "water"} {
		p.Jobs = append(p.Jobs, plan.Job{Name: puzzle, Puzzle: puzzle, Count: int64(max(1, len(levels[puzzle]))), PartRows: 1000})
	}
	if dealt {
		p.Jobs = append(p.Jobs, plan.Job{Name: "deals", Puzzle: "cards", Count: 1, PartRows: 1, Cards: plan.Cards{Keep: 1}})
	}
	draft, err := folder.Begin(t.Context(), t.TempDir(), p, folder.Options{})
	succeed(t, err)
	defer draft.Close()
	for part := range folder.Parts(p.Jobs...) {
		if part.Job.Dealt() {
			storePart(t, draft, part, []row.Deal{{Job: "deals", Deck: "As Kd", Hands: []string{"As", "Kd"}}})
		} else {
			storePart(t, draft, part, levels[part.Job.Name])
		}
	}
	manifest, err := draft.WriteTables(&row.Tables{})
	succeed(t, err)
	succeed(t, draft.Finish(manifest))
	run, err := datasets.Open(draft.Dir)
	succeed(t, err)
	return run
}

func storePart[R any](t *testing.T, draft *folder.Draft, part folder.Part, rows []R) {
	w := folder.WritePart[R](draft, part)
	defer w.Discard()
	succeed(t, w.Write(rows))
	succeed(t, w.Commit(nil))
}

func exported(t *testing.T, run *datasets.Run, format, job string) []byte {
	t.Helper()
	var out bytes.Buffer
	_, err := run.Export(t.Context(), &out, format, job)
	succeed(t, err)
	return out.Bytes()
}

// checkReadBack compares what ReadLevels gives with what a run held. The par is the length where there was none.
func checkReadBack(t *testing.T, file []byte, puzzle string, stored []row.Level) {
	t.Helper()
	var got, want []row.Level
	for level, err := range datasets.ReadLevels(bytes.NewReader(file), "export", datasets.LevelOptions{Puzzle: puzzle}) {
		succeed(t, err)
		level.Line = (row.Opt[int64]{})
		if level.Status != row.Invalid {
			level.ID = asStored(t, level).ID
		}
		got = append(got, level)
	}
	for _, level := range stored {
		read := row.Level{Name: level.Name, Par: level.Par, ID: level.ID, Puzzle: puzzle, Rules: level.Rules, Board: level.Board, Reason: level.Reason}
		if !read.Par.OK {
			read.Par = level.Length
		}
		if level.Status == row.Invalid {
			read.Status = row.Invalid
		}
		want = append(want, read)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-stored +read):\n%s", puzzle, diff)
	}
}

func TestExportsAreReadBackUnchanged(t *testing.T) {
	levels := map[string][]row.Level{"slide": awkwardLevels(t, "slide"), "water": awkwardLevels(t, "water")}
	for _, format := range []string{"json", "jsonl", "csv"} {
		t.Run(format, func(t *testing.T) {
			file := exported(t, storedRun(t, levels, format != "csv"), format, "")
			for puzzle, stored := range levels {
				checkReadBack(t, file, puzzle, stored)
			}
		})
	}
}

func TestPacksAreReadBackWithoutAlternates(t *testing.T) {
	pack, stored := datasets.Pack{Format: plan.Format}, map[string][]row.Level{}
	for _, puzzle := range []string{"slide", "water"} {
		for _, level := range awkwardLevels(t, puzzle) {
			if level.Status == row.Invalid {
				continue
			}
			entry := datasets.PackLevel{ID: level.ID.V, Puzzle: puzzle, Rules: level.Rules, Board: level.Board, Length: level.Length}
			pack.Levels = append(pack.Levels, datasets.Slot{Slot: len(pack.Levels) + 1, Target: 12, PackLevel: entry, Alternates: []datasets.PackLevel{entry}})
			level.Name, level.Par = row.Opt[string]{}, row.Opt[int64]{}
			stored[puzzle] = append(stored[puzzle], level)
		}
	}
	var file bytes.Buffer
	succeed(t, pack.Write(&file))
	for puzzle, levels := range stored {
		checkReadBack(t, file.Bytes(), puzzle, levels)
	}
}

func TestOtherProgramsReadExports(t *testing.T) {
	levels := awkwardLevels(t, "water")
	run := storedRun(t, map[string][]row.Level{"water": levels}, true)

	var fromJSON []row.Level
	succeed(t, json.Unmarshal(exported(t, run, "json", "WATER"), &fromJSON))
	if diff := cmp.Diff(levels, fromJSON); diff != "" {
		t.Errorf("JSON (-stored +read):\n%s", diff)
	}
	if got := string(exported(t, run, "json", "slide")); got != "[]\n" {
		t.Errorf("a job without rows is %q", got)
	}

	records, err := csv.NewReader(bytes.NewReader(exported(t, run, "csv", "water"))).ReadAll()
	if err != nil || len(records) != len(levels)+1 {
		t.Fatalf("%d records, %v", len(records), err)
	}
	for _, record := range records {
		for _, cell := range record {
			if cell != "" && strings.ContainsAny(cell[:1], "=+-@") {
				t.Errorf("the cell %q is a formula", cell)
			}
		}
	}
}

func TestExportRefusals(t *testing.T) {
	run := storedRun(t, nil, true)
	for _, c := range [][3]string{{"csv", "", "--job"}, {"xml", "", "json, jsonl, csv or pbn"}, {"json", "nope", "slide, water, deals"}, {"pbn", "", "four hands"}} {
		if _, err := run.Export(t.Context(), io.Discard, c[0], c[1]); !inputerr.IsInput(err) || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%q: got %v", c, err)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := run.Export(ctx, io.Discard, "jsonl", ""); !errors.Is(err, context.Canceled) {
		t.Errorf("after an interrupt: got %v", err)
	}
}

func ExampleReadLevels() {
	file := strings.NewReader(`[
	  {"name": "First", "minMoves": 3, "tubes": [["red", "blue"], ["blue", "red"], [null, null]]},
	  {"name": "Second", "tubes": [["red", null, "red"], [null, null, null]]}
	]`)
	for level, err := range datasets.ReadLevels(file, "levels.json", datasets.LevelOptions{Puzzle: "water"}) {
		switch {
		case err != nil:
			fmt.Println(err)
		case level.Reason.OK:
			fmt.Printf("line %d: %s\n", level.Line.V, level.Reason.V)
		default:
			fmt.Println(level.Name.V, level.Board, level.Par.V, level.Rules)
		}
	}
	// Output:
	// First AB/BA/- 3 {"capacity":2,"pour":"fit","finish":"full"}
	// line 3: tube 1 has a gap between its colours; padding goes on top
}
