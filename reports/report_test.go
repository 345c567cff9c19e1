package reports_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/puzzlemill/puzzlemill/datasets"
	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/internal/games"
	"github.com/puzzlemill/puzzlemill/internal/pipeline"
	"github.com/puzzlemill/puzzlemill/reports"
)

// jobs returns a recipe with a job for each line of keys, which semicolons part. The jobs are called a, b, c and so on.
func jobs(lines ...string) (text string) {
	for i, keys := range lines {
		text += fmt.Sprintf("[[job]]\nname = \"%c\"\n%s\n", 'a'+i, strings.ReplaceAll(keys, ";", "\n"))
	}
	return text
}

func runOf(t testing.TB, recipeText string, workers int) *datasets.Run {
	options := pipeline.Options{Dir: t.TempDir(), Resources: pipeline.Resources{Workers: workers, Puzzles: games.Builtin()}}
	must(pipeline.Run(t.Context(), must(games.Builtin().ReadRecipe(strings.NewReader(recipeText), "recipe.toml")), options))
	return must(datasets.Open(options.Dir))
}

func reportOf(t testing.TB, lines ...string) *reports.Report {
	return must(reports.New(runOf(t, jobs(lines...), 1), nil))
}

func auditOf(t testing.TB, puzzle, name, content string) *reports.Report {
	return must(reports.New(auditRun(t, puzzle, name, content), nil))
}

func auditRun(t testing.TB, puzzle, name, content string) *datasets.Run {
	job := plan.Job{Name: "audit", Puzzle: puzzle, PartRows: 10_000, Solver: "auto", Source: &plan.Source{File: name}}
	levels := must(pipeline.NewSpool(datasets.ReadLevels(strings.NewReader(content), name, datasets.LevelOptions{Puzzle: puzzle})))
	defer levels.Close()
	options := pipeline.Options{Dir: t.TempDir(), Resources: pipeline.Resources{Puzzles: games.Builtin()}}
	must(pipeline.Audit(t.Context(), plan.New("0", job), levels, options))
	return must(datasets.Open(options.Dir))
}

func text(write func(io.Writer) error) string {
	var out bytes.Buffer
	return must(&out, write(&out)).String()
}

// prose returns the report in each of the forms that people read.
func prose(r *reports.Report) map[string]string {
	return map[string]string{"terminal": text(r.Terminal), "Markdown": text(r.Markdown), "page": text(r.HTML)}
}

func wantIn(t *testing.T, form, got string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(got, want) {
			t.Errorf("the %s lacks %q:\n%.1500s", form, want, got)
		}
	}
}

const (
	eightWalk  = `puzzle = "slide"; size = "3x3"; count = 200; steps = "15..25"; metrics = true`
	smallWater = `puzzle = "water"; colors = 4; count = 40`
	douDizhu   = `puzzle = "cards"; count = 2000; players = 3; kitty = 3`
	control    = `puzzle = "cards"; count = 2000; deck = 3; shuffle = "sort-v8"; expect = "fail"`
)

func TestEveryFormSaysWhatARunMade(t *testing.T) {
	for form, got := range prose(reportOf(t,
		`puzzle = "slide"; size = "2x2"; count = 3000; steps = "1..200"; backtrack = true; length = "0..6"`,
		`puzzle = "slide"; size = "2x3"; count = 4000; steps = "1..300"`,
		`puzzle = "slide"; size = "2x3"; count = 10; steps = 7`,
		`puzzle = "slide"; size = "2x3"; count = 1000; method = "deal"`,
		control,
	)) {
		wantIn(t, form, got,
			"It made 8,010 levels and tested 2,000 deals in 5 jobs. Every level has a proved shortest solution.",
			"The shortest length runs from 0 to 6, with a median of 3", "The length band flattens this",
			"Mean shortest length by steps walked: ", "It levels off near 12.", // the mean over all 2×3 boards is 12.6
			"A fixed walk of 7 steps reaches one parity only",
			"were unsolvable (95% interval: 4", // half of all deals
			"Verdict after 2,000 deals: fail, as expected of a control.")
	}
}

func TestASearchIsNoSample(t *testing.T) {
	for form, got := range prose(reportOf(t, `puzzle = "water"; colors = 4; count = 3; difficulty = "0..0.1"`)) {
		wantIn(t, form, got, "they are no uniform sample, and another version may find others", "The run went well.")
		if strings.Contains(got, "were unsolvable") {
			t.Errorf("the %s takes the steps of a search for fair draws", form)
		}
	}
}

func TestAWellTunedRunNeedsNoAttention(t *testing.T) {
	r := reportOf(t, eightWalk, smallWater, douDizhu, control)
	for form, got := range prose(r) {
		wantIn(t, form, got, "The run went well.")
	}
	wantIn(t, "page", text(r.HTML), "Length against steps walked", "Difficulty against length", "Search effort",
		"Where each tile lies", "Where each colour lies", "Where each card lies", "Whole orders", "Shufflers side by side")
	if failures := r.Failures(); len(failures) > 0 {
		t.Errorf("failures: %q", failures)
	}
}

func TestNotesNameTheKeyToChange(t *testing.T) {
	for _, test := range []struct {
		keys, want string
		fails      bool
	}{
		{`puzzle = "slide"; size = "3x3"; count = 50; steps = 5; backtrack = true`, "trivial: .* `steps`, or `backtrack = false`", false},
		{`puzzle = "slide"; size = "2x3"; count = 500; method = "deal"`, "repeat another. Try a larger board .`size` or `goal`., or a smaller `count`", false},
		{`puzzle = "slide"; size = "2x3"; count = 3000; steps = "1..300"`, "no longer past about .* Lower `steps`", false},
		{`puzzle = "slide"; size = "3x3"; count = 20; solver = "bfs"; max_nodes = 9`, "no proved shortest length. Use `solver = \"auto\"`, or raise `max_nodes`", false},
		{`puzzle = "slide"; size = "3x3"; count = 9; method = "deal"; length = "27..31"`, "of the draws were kept.*(`method = \"walk\"`|`length`)", false},
		{`puzzle = "slide"; size = "3x3"; count = 3; steps = 20; backtrack = true; length = 20; max_draws = 5`, "gave up on 3 of 3 rows.*“too short”.*ower `length`.*`max_draws`", true},
		{`puzzle = "cards"; count = 999; deck = 5; shuffle = "sattolo"`, "The shuffle is biased.*`shuffle = \"fisher-yates\"`", true},
		{`puzzle = "cards"; count = 999; deck = 5; expect = "fail"`, "no test caught it.*`expect`", true},
		{`puzzle = "cards"; count = 1`, "inconclusive.*Raise `count`", true},
	} {
		r := reportOf(t, test.keys)
		if got := text(r.Terminal); !regexp.MustCompile(test.want).MatchString(got) || (len(r.Failures()) == 1) != test.fails {
			t.Errorf("%s: want %s and failing = %v, got %q and\n%s", test.keys, test.want, test.fails, r.Failures(), got)
		}
	}
}

func TestDriftIsShown(t *testing.T) {
	before := runOf(t, "seed = 1\n"+jobs(eightWalk, smallWater), 1)
	same := runOf(t, "seed = 2\n"+jobs(eightWalk, smallWater), 1)
	for form, got := range prose(must(reports.New(same, before))) {
		wantIn(t, form, got, "The run went well.", "Nothing changed since the run with seed “1”.")
	}
	edited := runOf(t, jobs(strings.Replace(eightWalk, "15..25", "8..12", 1)), 1)
	for form, got := range prose(must(reports.New(edited, before))) {
		wantIn(t, form, got, "Shortest lengths changed", "The recipe changed in steps.", "no longer in the recipe")
	}
	// The same difference is a surprise when the plans hold no reason for it.
	edited.Plan.Jobs[0].Steps = before.Plan.Jobs[0].Steps
	for form, got := range prose(must(reports.New(edited, before))) {
		wantIn(t, form, got, "Its results moved, though its recipe gives no reason.")
	}
}

func TestTwoRunsOfOneRecipeGiveTheSameBytes(t *testing.T) {
	recipeText := jobs(eightWalk, smallWater, douDizhu)
	one, other := must(reports.New(runOf(t, recipeText, 1), nil)), must(reports.New(runOf(t, recipeText, 3), nil))
	if !maps.Equal(prose(one), prose(other)) || text(one.JSON) != text(other.JSON) {
		t.Error("the reports differ")
	}
}

func TestJSONHasEveryKeyForEveryJob(t *testing.T) {
	document := []byte(text(reportOf(t, smallWater, control).JSON))
	var run map[string]any
	var parsed struct{ Jobs []map[string]any }
	must(0, json.Unmarshal(document, &run))
	must(0, json.Unmarshal(document, &parsed))
	keys := func(object map[string]any) string { return strings.Join(slices.Sorted(maps.Keys(object)), " ") }
	if got, want := keys(run), "advice drift failures jobs ok seed timed_out version"; got != want || run["ok"] != true {
		t.Errorf("the run has the keys %s and ok = %v, want %s", got, run["ok"], want)
	}
	const want = "count difficulty distinct draws findings given_up lengths name one_parity puzzle ratings reason saturation sweep tests " +
		"unsolvable_share verdict"
	for _, job := range parsed.Jobs {
		if got := keys(job); got != want {
			t.Errorf("a job has the keys %s, want %s", got, want)
		}
	}
	if water, cards := parsed.Jobs[0], parsed.Jobs[1]; water["count"] != 40.0 || water["verdict"] != nil || cards["verdict"] != "fail" {
		t.Errorf("wrong values in %s", document)
	}
}

// oddName would be markup in HTML, in a script's data and in Markdown, and an escape sequence in a terminal.
const oddName = "</script><img src=x> *a* [b](c) | `d` @e \x1b[2J\u202e"

func oddAudit(t testing.TB) *reports.Report {
	type level struct {
		Name  string `json:"name"`
		Board string `json:"board"`
		Par   int    `json:"par"`
	}
	pack := []level{{oddName, "ABAB/BABA/-", 5}, {"twin", "BABA/ABAB/-", 7}, {"stuck", "ABBA/BAAB", 4}, {"fine", "AABB/BBAA/-", 3}}
	return auditOf(t, "water", "<i>pack.json", string(must(json.Marshal(pack))))
}

func TestAnAuditKeepsNamesAsText(t *testing.T) {
	r := oddAudit(t)
	if got, want := r.Failures(), "audit: 3 serious findings: duplicate (1), unsolvable (1) and wrong par (1)."; !slices.Equal(got, []string{want}) {
		t.Errorf("failures: %q, want %q", got, want)
	}
	forms := prose(r)
	for form, got := range forms {
		wantIn(t, form, got, "The audit found faults in 3 of 4 levels.", "is 5, but the shortest length is 7")
		if strings.ContainsAny(got, "\x1b\u202e") || form != "terminal" && regexp.MustCompile("<img|<i>pack").MatchString(got) {
			t.Errorf("a name is not plain text in the %s", form)
		}
	}
	wantIn(t, "Markdown", forms["Markdown"], "| &lt;/script&gt;&lt;img src=x&gt; \\*a\\* \\[b\\](c) \\| \\`d\\` @&#8288;e ")
	wantIn(t, "page", forms["page"], "Length in playing order")
}

func TestADuplicateKeepsTheJoinersOfItsName(t *testing.T) {
	const name = "مرحله\u200cها\u3000۱"
	for form, got := range prose(auditOf(t, "water", "pack.csv", "name,board\n"+name+",ABAB/BABA/-\ntwin,BABA/ABAB/-\n")) {
		if !strings.Contains(got, name) || strings.Contains(got, "u200c") || strings.Contains(got, "u3000") {
			t.Errorf("the %s does not show the name as it is written", form)
		}
	}
}

func TestARemovedLevelIsNotMended(t *testing.T) {
	before := auditRun(t, "water", "old.csv", "name,board\nCut,ABAB/BABA/C\nEdited,ABBA/BAAB/C\nKept,AAAB/BBBA/-\n")
	now := auditRun(t, "water", "new.csv", "name,board\nEdited,ABBA/BAAB/-/-\nKept,AAAB/BBBA/-\n")
	for form, got := range prose(must(reports.New(now, before))) {
		wantIn(t, form, got, "1 mended one since", "no longer in the file had 1 finding.", "No longer in the file: ")
	}
}

func TestAnAuditSaysWhatItReadAndWhatWasMended(t *testing.T) {
	before := auditRun(t, "water", "old.txt", "ABAB/BABA\nAAAB/BBBA/-\n")
	now := auditRun(t, "water", "new.txt", "AAAA/BBBB/-\nAAAB/BBBA/-\n")
	now.Plan.Jobs[0].Source.Read = "read 2 levels as text"
	for form, got := range prose(must(reports.New(now, before))) {
		wantIn(t, form, got, "It read 2 levels as text.", "1 new finding and 1 mended one since the run on old.txt",
			"The input changed: the file is not the same.", "New: already solved, in level 1", "Mended: unsolvable, in level 1")
	}
}

func BenchmarkReport(b *testing.B) {
	run := runOf(b, jobs(eightWalk, `puzzle = "slide"; size = "4x4"; blanks = 2; count = 2000; steps = 16`, smallWater, douDizhu), 2)
	for b.Loop() {
		prose(must(reports.New(run, nil)))
	}
}
