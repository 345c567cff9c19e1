package reports

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/puzzlemill/puzzlemill/datasets"
	"github.com/puzzlemill/puzzlemill/datasets/folder"
	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/internal/testutil/slidetest"
	"github.com/puzzlemill/puzzlemill/puzzle/slide"
	"github.com/puzzlemill/puzzlemill/puzzle/water"
)

// The tables here are made up, since real runs at these sizes would take minutes.

func wantWithin(t *testing.T, limit int, write func(io.Writer) error, phrases ...string) {
	t.Helper()
	var out bytes.Buffer
	if err := write(&out); err != nil || out.Len() >= limit {
		t.Fatalf("%d bytes, want under %d (%v)", out.Len(), limit, err)
	}
	for _, phrase := range phrases {
		if !strings.Contains(out.String(), phrase) {
			t.Errorf("%q is missing", phrase)
		}
	}
}

// reportOnTables stores tables for jobs that have no parts, and reads them back.
func reportOnTables(t *testing.T, tables *row.Tables, jobs ...plan.Job) *Report {
	t.Helper()
	draft, err := folder.Begin(t.Context(), t.TempDir(), plan.New("0", jobs...), folder.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer draft.Close()
	manifest, err := draft.WriteTables(tables)
	if err != nil {
		t.Fatal(err)
	}
	r, err := New(&datasets.Run{Dir: draft.Dir, Plan: draft.Plan, Manifest: manifest}, nil)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// hugeLevel is a 12×12 board with a solution of 5,000 moves, which the report does not replay.
func hugeLevel(job string, seq int) row.Level {
	return row.Level{
		Job: job, Seq: int64(seq), ID: row.Some(fmt.Sprint(seq)), UpperBound: row.Some[int64](5000),
		Puzzle: "slide", Rules: "{}", Status: row.Solvable, Solution: row.Some(strings.Repeat("143>144 ", 5000)),
		Board: slidetest.Notation(rand.New(rand.NewPCG(1, 2)).Perm(144), 12),
	}
}

func TestAPageStaysSmall(t *testing.T) {
	if testing.Short() {
		t.Skip("this test draws megabytes")
	}
	t.Run("hundreds of jobs, dozens with huge boards", func(t *testing.T) {
		var tables row.Tables
		var jobs []plan.Job
		for i := range 230 {
			name := fmt.Sprintf("%0100d", i)
			jobs = append(jobs, plan.Job{Name: name, Puzzle: "slide", PartRows: 1, Slide: slide.Spec{Size: "12x12"}})
			tables.Totals = append(tables.Totals, row.Total{Job: name, GivenUp: 1})
			for _, pick := range when(i < 24, []string{row.Easiest, row.Typical, row.Hardest}) {
				for seq, name := range slices.Concat(pick, pick) {
					tables.Samples = append(tables.Samples, row.Sample{Pick: name, Level: hugeLevel(jobs[i].Name, seq)})
				}
			}
		}
		r := reportOnTables(t, &tables, jobs...)
		wantWithin(t, 3_000_000, r.HTML, "left out to keep the page small", "no room for the last 30 jobs", "And 170 more", `data-level="2"`)
		wantWithin(t, 65_536, r.Markdown, "The rest does not fit")
	})
	t.Run("100,000 findings with long names", func(t *testing.T) {
		var tables row.Tables
		long := strings.Repeat("<", 500)
		for seq := range int64(100_000) {
			tables.Findings = append(tables.Findings, row.Finding{Job: "a", Seq: seq, Finding: row.Invalid, Detail: long, Name: row.Some(long)})
		}
		r := reportOnTables(t, &tables, plan.Job{Name: "a", Puzzle: "water", PartRows: 1, Source: &plan.Source{File: long}})
		wantWithin(t, 3_000_000, r.HTML, "99,700 more findings")
		wantWithin(t, 65_536, r.Markdown)
		wantWithin(t, 30_000, r.Terminal, "99,950 more findings")
	})
	t.Run("a campaign of huge boards", func(t *testing.T) {
		var pack datasets.Pack
		huge := hugeLevel("", 0)
		for slot := range 80 {
			level := datasets.PackLevel{Puzzle: huge.Puzzle, Rules: huge.Rules, Board: huge.Board, Solution: huge.Solution.V}
			pack.Levels = append(pack.Levels, datasets.Slot{Slot: slot + 1, By: "length", PackLevel: level})
		}
		wantWithin(t, 3_000_000, func(w io.Writer) error { return Campaign(w, &pack) }, "Level 30", "no room for the last")
	})
}

// On the fixed scale, a fair shuffle must look as a normal law would: at any count, and pooled or not.
func TestNoiseLooksLikeNoise(t *testing.T) {
	for _, test := range []struct{ cards, deals, most int }{{54, 20, 64}, {54, 20_000, 64}, {200, 500, 64}, {100, 500, 17}} {
		random := rand.New(rand.NewPCG(3, 4))
		j := &job{tables: &row.Tables{}, total: row.Total{Count: int64(test.deals)}, Deals: &deals{size: test.cards}}
		for cell := range test.cards * test.cards {
			j.tables.Positions = append(j.tables.Positions, row.Position{
				Piece: fmt.Sprint(cell / test.cards), Position: int64(cell%test.cards + 1),
				Expected: row.Some(float64(test.deals) / float64(test.cards)),
			})
		}
		for range test.deals {
			for place, card := range random.Perm(test.cards) {
				j.tables.Positions[card*test.cards+place].Count++
			}
		}
		h := j.heatMap(test.most, test.most)
		past := func(shade float64) float64 {
			pale := func(s int) bool { return math.Abs(float64(s)) < shade }
			return float64(len(slices.DeleteFunc(slices.Clone(h.Shades), pale))) / float64(len(h.Shades))
		}
		if len(h.Rows) > test.most || past(2) > 0.075 || past(3) > 0.01 || past(5) > 0 || test.deals > 100 && past(2) < 0.025 {
			t.Errorf("%+v: %d rows; %.3f of cells are past 2 standard errors and %.4f past 3, want about 0.046 and 0.003",
				test, len(h.Rows), past(2), past(3))
		}
	}
}

// A rule that is added to Go alone must not reach the page's script, which would ignore it.
func TestTheScriptTakesOnlyTheRulesThatItNames(t *testing.T) {
	for _, test := range []struct {
		zero  any
		takes func(any) bool
		named string
	}{
		{slide.Spec{}, func(s any) bool { return scriptedSlide(s.(slide.Spec)) }, "Size Blanks Goal Wrap Edges Pockets Costs Locks"},
		{water.Spec{}, func(s any) bool { return scriptedWater(s.(water.Spec)) }, "Capacity Seal"},
		{water.Tube{}, func(t any) bool { return scriptedTube(t.(water.Tube)) }, "Capacity Units Hidden LockCount LockColors Only In Spare"},
	} {
		for _, field := range reflect.VisibleFields(reflect.TypeOf(test.zero)) {
			if field.Anonymous {
				continue
			}
			value := reflect.New(reflect.TypeOf(test.zero)).Elem()
			// A key with named values, such as pour, gets one that has no name, and must be declined too.
			for _, text := range []string{`1`, `true`, `"new"`, `[]`} {
				_ = json.Unmarshal([]byte(text), value.FieldByIndex(field.Index).Addr().Interface()) // one of them fits
			}
			if got := test.takes(value.Interface()); got != slices.Contains(strings.Fields(test.named), field.Name) {
				t.Errorf("%T with %s set: taken = %v", test.zero, field.Name, got)
			}
		}
	}
}
