package games

import (
	"context"
	"fmt"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/puzzlemill/puzzlemill/datasets"
	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/internal/levels"
	"github.com/puzzlemill/puzzlemill/internal/pipeline"
	"github.com/puzzlemill/puzzlemill/internal/testutil/testfiles"
	"github.com/puzzlemill/puzzlemill/puzzle/water"
	"github.com/puzzlemill/puzzlemill/solve"
)

// planOf returns a plan with a job named j0, j1 and so on for each list of keys.
func planOf(t testing.TB, jobs ...string) *plan.Plan {
	t.Helper()
	var text strings.Builder
	for i, keys := range jobs {
		fmt.Fprintf(&text, "[[job]]\nname = 'j%d'\n%s\n", i, strings.ReplaceAll(keys, "; ", "\n"))
	}
	p, err := Builtin().ReadRecipe(strings.NewReader(text.String()), "recipe")
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// mustRun returns a run that Verify has found sound.
func mustRun(t testing.TB, p *plan.Plan, options pipeline.Options) (*datasets.Run, *row.Tables) {
	t.Helper()
	options.Puzzles = Builtin()
	options.Dir = filepath.Join(t.TempDir(), "run")
	if _, err := pipeline.Run(t.Context(), p, options); err != nil {
		t.Fatal(err)
	}
	run, err := datasets.Open(options.Dir)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := pipeline.Verify(t.Context(), run, pipeline.Resources{Puzzles: Builtin()}); err != nil {
		t.Fatal(err)
	}
	tables, err := run.Tables()
	if err != nil {
		t.Fatal(err)
	}
	return run, tables
}

func levelsOf(t testing.TB, run *datasets.Run, job string) (levels []row.Level) {
	t.Helper()
	for level, err := range run.Levels(job) {
		if err != nil {
			t.Fatal(err)
		}
		levels = append(levels, *level)
	}
	return levels
}

func drawsOf(tables *row.Tables) map[string]int64 {
	draws := map[string]int64{}
	for _, d := range tables.Draws {
		draws[d.Outcome] += d.Count
	}
	return draws
}

var mixedJobs = []string{
	"puzzle = 'slide'; count = 1500; part_rows = 700; size = '3x3'; blanks = 2; steps = '1..25'; backtrack = true",
	"puzzle = 'slide'; count = 60; size = '2x3'; method = 'deal'; allow_unsolvable = true; metrics = true; locks = [[2, 3]]",
	"puzzle = 'water'; count = 100; part_rows = 33; colors = 4; empty = [4, 1]; length = '10..12'; metrics = true",
	"puzzle = 'cards'; count = 9000; part_rows = 2500; players = 3; kitty = 3; keep = 2600",
}

func TestTheBytesDoNotDependOnWorkersOrMemory(t *testing.T) {
	for _, format := range []string{"parquet", "arrow"} {
		p := planOf(t, mixedJobs...)
		p.TableFormat = format
		one, _ := mustRun(t, p, pipeline.Options{Resources: pipeline.Resources{Workers: 1}})
		for _, resources := range []pipeline.Resources{{Workers: 7}, {Workers: 2}, {Workers: 7, Memory: 1 << 20}} {
			many, _ := mustRun(t, p, pipeline.Options{Resources: resources})
			if diff := testfiles.Differences(one.Dir, many.Dir); diff != "" {
				t.Errorf("%s with %+v:\n%s", format, resources, diff)
			}
			if testing.Short() {
				return
			}
		}
	}
}

func TestTheSingleTablesDoNotDependOnTheParts(t *testing.T) {
	p := planOf(t, mixedJobs...)
	_, want := mustRun(t, p, pipeline.Options{})
	for i := range p.Jobs {
		p.Jobs[i].PartRows = p.Jobs[i].Count/7 + 1
	}
	if _, got := mustRun(t, p, pipeline.Options{}); !reflect.DeepEqual(want, got) {
		t.Error(cmp.Diff(want, got))
	}
}

func TestTheTwoBlankJobFitsItsMeasuredDistribution(t *testing.T) {
	// Lengths 0, 2, 4 and so on of a million walks, by an independent program; the last three are pooled.
	measured := []float64{388, 5183, 22377, 60632, 119553, 173906, 199375, 180045, 127960, 70031, 29349, 9006, 1907 + 264 + 24}
	count := 30_000
	if testing.Short() {
		t.Skip("solves 30,000 boards")
	}
	keys := fmt.Sprintf("puzzle = 'slide'; count = %d; size = '4x4'; blanks = 2; steps = 30; backtrack = true; length = '0..30'", count)
	_, tables := mustRun(t, planOf(t, keys), pipeline.Options{})
	seen := make([]float64, len(measured))
	for _, l := range tables.Lengths {
		if l.Status != row.Optimal || l.Length.V%2 != 0 {
			t.Fatalf("%+v: every board should be proved, at an even length", l)
		}
		seen[min(int(l.Length.V/2), len(seen)-1)] += float64(l.Count)
	}
	var x2 float64
	for i, share := range measured {
		expected := share / 1e6 * float64(count)
		x2 += (seen[i] - expected) * (seen[i] - expected) / expected
	}
	if p := (distuv.ChiSquared{K: float64(len(measured) - 1)}).Survival(x2); p < 0.001 || len(tables.Draws) != 1 {
		t.Errorf("p = %.2g for the lengths %v, from the draws %v", p, seen, tables.Draws)
	}
}

func TestALengthBandDrawsAgainAndGivesUp(t *testing.T) {
	const keys = "puzzle = 'slide'; count = 300; size = '2x3'; method = 'deal'; max_draws = 4; "
	banded, tables := mustRun(t, planOf(t, keys+"length = '10..14'"), pipeline.Options{})
	levels, draws, total := levelsOf(t, banded, "j0"), drawsOf(tables), tables.Totals[0]
	free, _ := mustRun(t, planOf(t, keys+"allow_unsolvable = true"), pipeline.Options{})
	first := levelsOf(t, free, "j0")
	spent := 4 * total.GivenUp
	for _, level := range levels {
		spent += level.Draws.V
		if level.Length.V < 10 || level.Length.V > 14 || level.Steps.OK {
			t.Fatalf("kept %+v", level)
		}
		if other := first[level.Seq]; level.Draws == other.Draws && level.Board != other.Board {
			t.Fatalf("a filter changed draw %d of row %d", level.Draws.V, level.Seq)
		}
	}
	for _, outcome := range []string{row.Kept, row.Unsolvable, row.TooShort, row.TooLong} {
		spent -= draws[outcome]
		if draws[outcome] == 0 {
			t.Errorf("no draw was %s", outcome)
		}
	}
	if spent != draws[row.AlreadySolved] || total.GivenUp == 0 || total.Count+total.GivenUp != 300 || total.Count != int64(len(levels)) {
		t.Errorf("the draws %v and the totals %+v do not account for %d levels", draws, total, len(levels))
	}
}

func TestAWalkIsTheSolutionWhenTheSearchStopsButNotAgainstALock(t *testing.T) {
	const keys = "puzzle = 'slide'; count = 100; size = '3x3'; steps = 20; solver = 'bfs'; max_nodes = 5"
	run, _ := mustRun(t, planOf(t, keys, keys+"; locks = [[5, 4]]"), pipeline.Options{})
	for _, level := range levelsOf(t, run, "j0") {
		if level.Length.OK && level.Length.V <= 4 {
			continue // five states reach that far, from both ends
		}
		if level.Status != row.Solvable || level.Reason.V != "max_nodes" || level.UpperBound.V != 20 || level.Length.OK {
			t.Fatalf("got %+v", level)
		}
	}
	if !slices.ContainsFunc(levelsOf(t, run, "j1"), func(level row.Level) bool { return level.Status == row.Unknown }) {
		t.Error("every walk was believed, though the lock bars most of them")
	}
}

func TestOnlyATimeoutThatFiresIsRecorded(t *testing.T) {
	for timeout, want := range map[string]bool{"1ns": true, "1h": false} {
		run, _ := mustRun(t, planOf(t, "puzzle = 'slide'; count = 3; size = '3x3'; solver = 'bfs'; timeout = '"+timeout+"'"), pipeline.Options{})
		if run.Manifest.TimedOut != want {
			t.Errorf("with a timeout of %s, timed_out is %v", timeout, !want)
		}
	}
}

func TestExcludedLevelsAreDrawnAgain(t *testing.T) {
	p := planOf(t, "puzzle = 'slide'; count = 100; size = '2x3'; method = 'deal'")
	before, beforeTables := mustRun(t, p, pipeline.Options{})
	excluded, err := levels.Exclude(t.Context(), []string{before.Dir})
	if err != nil {
		t.Fatal(err)
	}
	after, tables := mustRun(t, p, pipeline.Options{Exclude: excluded})
	old := map[string]bool{}
	for _, level := range levelsOf(t, before, "j0") {
		old[level.ID.V] = true
	}
	for _, level := range levelsOf(t, after, "j0") {
		if old[level.ID.V] {
			t.Fatalf("%s was made again", level.Board)
		}
	}
	if record := after.Manifest.Excluded; record.Count != len(old) || record.Sources[0].Name != "run" || drawsOf(tables)[row.Excluded] < 100 {
		t.Errorf("the manifest has %+v, and the draws are %v", record, tables.Draws)
	}
	if distinct := beforeTables.Totals[0].Distinct.V; distinct != int64(len(old)) || distinct == 100 {
		t.Errorf("%d distinct levels were counted, of %d", distinct, len(old))
	}
}

func TestPositionsAreExpectedOnlyWhereTheyAreEven(t *testing.T) {
	for keys, want := range map[string]row.Opt[float64]{
		"puzzle = 'slide'; size = '3x3'; method = 'deal'":                   row.Some(20.0),
		"puzzle = 'slide'; size = '3x3'":                                    {},
		"puzzle = 'slide'; size = '3x3'; method = 'deal'; length = '9..20'": {},
		"puzzle = 'slide'; goal = '1 2 3 0'; method = 'deal'":               {},
		"puzzle = 'water'; colors = 3":                                      row.Some(60.0),
		"puzzle = 'water'; colors = 3; method = 'walk'":                     {},
	} {
		_, tables := mustRun(t, planOf(t, keys+"; count = 180"), pipeline.Options{})
		var first int64
		for _, p := range tables.Positions {
			if p.Position == 1 {
				first += p.Count
			}
			if p.Expected != want {
				t.Fatalf("%s: %+v, want %v", keys, p, want)
			}
		}
		if first > 180 || want.OK && first != 180 {
			t.Errorf("%s: the first place held %d pieces", keys, first)
		}
	}
}

type panickingSolver struct{}

func (panickingSolver) Solve(context.Context, water.Board) (solve.Result[water.Move], error) {
	panic("out of range")
}

func TestAPanicBecomesAnErrorThatNamesTheLevel(t *testing.T) {
	faulty := *Water.Levels.(*levels.Game[water.Board])
	faulty.Open = func(spec row.JSON) (*levels.Engine[water.Board], error) {
		engine, err := openWater(spec)
		engine.NewSolver = func(solve.Options) (levels.BoardSolver[water.Board], error) { return panickingSolver{}, nil }
		return engine, err
	}
	dir, puzzles := t.TempDir(), pipeline.Registry{{Puzzle: Water.Puzzle, Levels: &faulty}}
	_, err := pipeline.Run(t.Context(), planOf(t, "puzzle = 'water'; count = 1; colors = 3"), pipeline.Options{Dir: dir, Resources: pipeline.Resources{Puzzles: puzzles}})
	if want := regexp.MustCompile(`^row 0 of job j0 \([A-C/]+/-/-\).*out of range`); err == nil || !want.MatchString(err.Error()) {
		t.Errorf("got %v", err)
	}
	if left := testfiles.Glob(dir, "*"); len(left) != 1 {
		t.Errorf("only the plan should be left, not %v", left)
	}
}

func TestVerifyFindsEveryKindOfWrongRow(t *testing.T) {
	run, _ := mustRun(t, planOf(t, "puzzle = 'water'; count = 1; colors = 3"), pipeline.Options{})
	levelSolver := Water.Levels.NewLevelSolver(&run.Plan.Jobs[0], solve.Options{})
	for name, spoil := range map[string]func(*row.Level){
		"a move short":   func(l *row.Level) { l.Solution.V = l.Solution.V[:len(l.Solution.V)-4] },
		"no such tube":   func(l *row.Level) { l.Solution.V = "9>1 " + l.Solution.V },
		"another length": func(l *row.Level) { l.Length.V++ },
		"another cost":   func(l *row.Level) { l.Length.V++; l.LowerBound, l.UpperBound = l.Length, l.Length },
		"another id":     func(l *row.Level) { l.ID.V = strings.Repeat("0", 32) },
		"other rules":    func(l *row.Level) { l.Rules = `{"pour":"one"}` },
		"another status": func(l *row.Level) { l.Status = row.Unsolvable },
	} {
		level := levelsOf(t, run, "j0")[0]
		spoil(&level)
		if levelSolver.Verify(&level) == nil {
			t.Errorf("%s: %+v was accepted", name, level)
		}
	}
}
