package recipe

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/puzzlemill/puzzlemill/analyze"
	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
)

func stagesOf(text string) (*Stages, error) {
	jobs := []plan.Job{{Name: "Water", Puzzle: "water"}, {Name: "deals", Puzzle: "cards"}, {Name: "slide", Puzzle: "slide"}}
	stages, err := ReadStages(strings.NewReader(text), "s.toml", &plan.Plan{Jobs: jobs})
	if err == nil {
		err = stages.List[0].Lacking
	}
	return stages, err
}

const someStages = `[[stage]]
job = "water"
targets = [1.5, 2]
tolerance = 0.15
adjust = { 1 = -0.5 }
pins = { 2 = "FF000000000000000000000000000001" }

[[stage]]
job = "slide"
by = "Length"
curve = { from = 10, to = 13, slots = 4, tooth = 2 }

[[stage]]
job = "slide"
[stage.curve]
from = 1
to = 4
slots = 4
tooth = 2
dip = 0

[[stage]]
job = ["slide", "water"]
every = [{ slots = 5, add = 3, tier = "hard" }, { slots = 10, job = "water" }]
pins = { 1 = "1 0/2 3", 2 = "00000000000000000000000000000002 0 1/2 3" }
slack = 4
`

func TestReadStages(t *testing.T) {
	stages, err := stagesOf("\ufeff" + strings.ReplaceAll(someStages, "\n", "\r\n"))
	if err != nil {
		t.Fatal(err)
	}
	want := []Stage{
		{
			Stage: analyze.Stage{Job: "Water", By: "difficulty", Targets: []float64{1.5, 2}, Tolerance: 0.15, Adjust: map[int]float64{0: -0.5}},
			Pins:  map[int]Pin{1: {ID: "ff000000000000000000000000000001"}}, DefaultBy: true,
		},
		{Stage: analyze.Stage{Job: "slide", By: "length", Targets: []float64{10, 11, 10, 13}}},
		{Stage: analyze.Stage{Job: "slide", By: "difficulty", Targets: []float64{1, 2, 3, 4}}, DefaultBy: true},
		{
			Stage: analyze.Stage{
				Job: "slide", OtherJobs: []string{"Water"}, By: "difficulty", Targets: []float64{-maxWhole, -maxWhole},
				Every: []analyze.Every{{Slots: 5, Add: 3, Tier: "hard"}, {Slots: 10, Jobs: []string{"Water"}}},
			},
			Pins:      map[int]Pin{0: {Board: "1 0/2 3"}, 1: {"00000000000000000000000000000002", "0 1/2 3"}},
			DefaultBy: true, Untargeted: true, Slack: [3]int64{1, 2, 4},
		},
	}
	if diff := cmp.Diff(want, stages.List); diff != "" {
		t.Error(diff)
	}
	if err := stages.Place(&analyze.StageError{Stage: 1, Key: "by", Text: "why"}); !inputerr.IsInput(err) || err.Error() != "s.toml: line 10: why" {
		t.Errorf("got %v", err)
	}
}

func TestAByAtTheTopHoldsForEveryStageWithoutItsOwn(t *testing.T) {
	stages, err := stagesOf("by = 'careful_difficulty'\n" + someStages)
	if err != nil {
		t.Fatal(err)
	}
	if first, second := stages.List[0], stages.List[1]; first.By != "careful_difficulty" || first.DefaultBy || second.By != "length" {
		t.Errorf("got %+v", stages.List)
	}
}

func TestTheTeethOfAPassRateMayStartHigh(t *testing.T) {
	stages, err := stagesOf("[[stage]]\njob = 'water'\nby = 'pass_rate'\ncurve = { from = 0.8, to = 0.5, slots = 4, tooth = 2, dip = -0.15 }")
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff([]float64{0.8, 0.7, 0.75, 0.5}, stages.List[0].Targets); diff != "" {
		t.Error(diff)
	}
}

func TestBadStagesGetLineAndRemedy(t *testing.T) {
	const stage, slots = "[[stage]]\njob = 'water'\n", "targets = [1, 2]\n"
	for _, c := range [][2]string{
		{"", "s.toml: the file needs at least one stage"},
		{"[stage]\njob = 'water'", "line 1: the file needs at least one stage"},
		{"[[stages]]", `line 1: unknown key "stages"; did you mean stage?`},
		{"tolerance = 1\n" + stage, "line 1: tolerance belongs to a stage"},
		{"by = 1\n" + stage, "line 1: by must be a numeric column"},
		{"[[job]]\nname = 'a'", "line 1: this looks like a recipe"},
		{"\n[[stage]]\n" + slots, `line 2: this stage has no job; add job = "NAME"; the run's jobs of levels are Water, slide`},
		{"[[stage]]\njob = 'wter'\n" + slots, `line 2: the run has no job "wter"`},
		{"[[stage]]\njob = 'deals'", `line 2: job "deals" deals cards`},
		{stage, "line 1: this stage has no slots"},
		{stage + "targets = []", "line 3: targets must be a list of one number a slot"},
		{stage + "targets = [1, 'hard']", `not [1, "hard"]`},
		{stage + "targets = [nan]", "line 3: targets must be"},
		{stage + "targets = [1e308]", "line 3: targets must be"},
		{stage + slots + "tolerence = 1", `line 4: unknown key "tolerence"; did you mean tolerance?`},
		{stage + slots + "tolerance = -1", "line 4: tolerance must be a number from 0"},
		{stage + slots + "by = 3", "line 4: by must be a numeric column"},
		{stage + slots + "curve = {}", "line 4: a stage has targets or a curve, not both"},
		{stage + "curve = [1, 4]", "line 3: curve must be a table"},
		{stage + "curve = { from = 1, slots = 5 }", `line 3: the curve has no "to"`},
		{stage + "curve = { from = 1, to = 2, slots = 0 }", "line 3: slots must be a whole number from 1"},
		{stage + "curve = { from = 1, to = 2, slots = 5, dip = 1 }", "line 3: a dip needs teeth"},
		{stage + "[stage.curve]\nfrom = 1\nteeth = 2", `line 5: unknown key "teeth"; did you mean tooth?`},
		{stage + "curve = { from = 1, to = 2, slots = 1e12 }", "line 3: the campaign is past the limit of 10,000 slots"},
		{strings.Repeat(stage+"curve = { from = 1, to = 2, slots = 6000 }\n", 2), "line 4: the campaign is past the limit"},
		{stage + slots + "adjust = [1]", "line 4: adjust must be a table"},
		{stage + slots + "adjust = { 3 = -1 }", `line 4: cannot adjust slot "3"; this stage's slots are numbered from 1 to 2`},
		{stage + slots + "adjust = { 2 = 'easy' }", "line 4: the adjustment of slot 2 must be a number"},
		{stage + "pins = { 1 = 'A/A' }\nadjust = { 1 = 1 }", "line 4: this stage has only pins"},
		{stage + slots + "pins = 3", "line 4: pins must be a table"},
		{stage + slots + "pins = { 0 = 'x' }", `line 4: cannot pin slot "0"; this stage's slots are numbered from 1 to 2`},
		{stage + slots + "pins = { 3 = 'x' }", `line 4: cannot pin slot "3"`},
		{stage + slots + "[stage.pins]\n\n1 = 123", "line 6: the pin of slot 1 must be a level's id or a board"},
		{stage + "pins = { 2 = 'AB/BA/-' }", "line 3: cannot pin slot \"2\"; this stage's slots are numbered from 1 to 1, one for each pin"},
		{"[[stage]]\njob = []", "line 2: job must be the name of one of the run's jobs"},
		{"[[stage]]\njob = ['water', 'wine']\n" + slots, `line 2: the run has no job "wine"`},
		{stage + slots + "every = 5", "line 4: every must be a list of tables"},
		{stage + slots + "every = [{ add = 1 }]", `line 4: an entry of every has no "slots"`},
		{stage + slots + "every = [{ slots = 0 }]", "line 4: slots must be a whole number from 1"},
		{stage + slots + "every = [{ slots = 2, job = 'wine' }]", `line 4: the run has no job "wine"`},
		{stage + slots + "[[stage.every]]\nslots = 2\n[[stage.every]]\ntear = 'x'", `line 7: unknown key "tear"; did you mean tier?`},
		{stage + slots + "slack = -1", "line 4: slack must be the least moves"},
		{stage + slots + "slack = [3, 2, 1]", "line 4: slack must be the least moves"},
	} {
		if _, err := stagesOf(c[0]); !inputerr.IsInput(err) || !strings.Contains(err.Error(), c[1]) {
			t.Errorf("%q:\n got %v\nwant %s", c[0], err, c[1])
		}
	}
}

func FuzzReadStages(f *testing.F) {
	f.Add(someStages)
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := stagesOf(text); err != nil && !inputerr.IsInput(err) {
			t.Errorf("%v is not blamed on the file", err)
		}
	})
}

func TestJobsOfOneNameMustBeOfOnePuzzle(t *testing.T) {
	run := func(name, puzzle string) *plan.Plan {
		return &plan.Plan{Jobs: []plan.Job{{Name: name, Puzzle: puzzle}}}
	}
	const text = "[[stage]]\njob = 'A'\ntargets = [1]"
	if stages, err := ReadStages(strings.NewReader(text), "s.toml", run("a", "cards"), run("a", "water"), run("A", "water")); err != nil || stages.List[0].Job != "a" {
		t.Errorf("got %+v, %v", stages, err)
	}
	if _, err := ReadStages(strings.NewReader(text), "s.toml", run("a", "water"), run("a", "slide")); !inputerr.IsInput(err) {
		t.Errorf("got %v", err)
	}
}
