package recipe

import (
	"cmp"
	"errors"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/puzzlemill/puzzlemill/analyze"
	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
)

const maxSlots = 10_000 // of a campaign

var (
	stageKeys = []string{"job", "by", "targets", "curve", "tolerance", "every", "adjust", "pins", "slack"}
	curveKeys = []string{"from", "to", "slots", "tooth", "dip"}
	everyKeys = []string{"slots", "add", "tier", "job"}

	targetKind = numberThat(func(x float64) bool { return math.Abs(x) <= maxWhole }, "a number, such as 2.5", "")
	gapKind    = numberThat(func(x float64) bool { return x >= 0 && x <= maxWhole }, "a number from 0, such as 0.15", "")
	byKind     = Words(`a numeric column, such as "difficulty" or "length"`, "")
	jobsKind   = ListOf(Words("", ""), `the name of one of the run's jobs, such as "water-9", or a list of some`, "")

	// One number is the slack of the move limit, of which the stars get a third and two thirds.
	slackKind = Kind[[3]int64]{
		Want: "the least moves between the shortest length and the move limit, such as 4, or a rising list for three, two and one star, such as [1, 3, 6]",
		Read: func(value any) ([3]int64, bool) {
			moves, ok := ListOf(Whole[int64](0), "", "").Read(value)
			if _, isList := value.([]any); ok && !isList {
				moves = []int64{moves[0] / 3, 2 * moves[0] / 3, moves[0]}
			}
			if len(moves) != 3 || !slices.IsSorted(moves) {
				return [3]int64{}, false
			}
			return [3]int64(moves), true
		},
	}
)

// A Stage is one [[stage]] of a campaign. It adds to what the choice of levels needs the keys that only shape the pack.
type Stage struct {
	analyze.Stage
	Pins       map[int]Pin // by slot, from 0
	Untargeted bool        // it has only pins, so each level's own value is its target
	Slack      [3]int64    // the least moves beyond the solution's that earn three, two and one star
	DefaultBy  bool        // neither the stage nor its file has a by

	// Lacking is the error for a job that no run has. It matters only if the stage has a slot to fill, since the runs
	// from which a game's earlier stages came may be long gone.
	Lacking error
}

// A Pin names a level by its id or its board. A report's page gives both, since mirror twins share an id.
type Pin struct{ ID, Board string }

// Stages are the stages of a campaign, with the file that they came from.
type Stages struct {
	List     []Stage
	sections []*section
}

// Place puts an error that blames a stage on its line of the file, and returns any other as it is.
func (s *Stages) Place(err error) error {
	if blame, ok := errors.AsType[*analyze.StageError](err); ok {
		return s.sections[blame.Stage].place(inputerr.Keyf(blame.Key, "%s", blame.Text))
	}
	return err
}

// ReadStages reads a campaign that draws on the runs with these plans. The file's name is for errors.
func ReadStages(r io.Reader, file string, plans ...*plan.Plan) (*Stages, error) {
	top, err := readTOML(r, file)
	if err != nil {
		return nil, err
	}
	for _, name := range top.keys() {
		switch _, isList := top.values[name].([]any); {
		case name == "job" && isList, name == "seed":
			return nil, top.place(inputerr.Keyf(name, "this looks like a recipe; give a file of [[stage]] entries, each with a job and its targets"))
		case name == "by":
		case slices.Contains(stageKeys, name):
			return nil, top.place(inputerr.Keyf(name, "%s belongs to a stage; move it below a [[stage]] line", name))
		case name != "stage":
			return nil, top.place(unknownKey(name, []string{"stage", "by"}))
		}
	}
	stages, slots, by := &Stages{}, 0, ""
	if err := readKey(top, "by", byKind, &by); err != nil {
		return nil, top.place(err)
	}
	if stages.sections, err = top.entries("stage"); err != nil {
		return nil, err
	}
	for _, section := range stages.sections {
		stage, err := readStage(section, by, plans)
		if slots += len(stage.Targets); err == nil && slots > maxSlots {
			err = errTooManySlots
		}
		if err != nil {
			return nil, section.place(err)
		}
		stages.List = append(stages.List, stage)
	}
	return stages, nil
}

var errTooManySlots = inputerr.Inputf("the campaign is past the limit of 10,000 slots; split it into several packs")

// readStage reads a stage, which goes by the file's column unless it has its own.
func readStage(s *section, by string, plans []*plan.Plan) (Stage, error) {
	stage := Stage{Stage: analyze.Stage{By: by}}
	err := cmp.Or(
		s.only(stageKeys),
		readKey(s, "by", byKind, &stage.By),
		readKey(s, "targets", ListOf(targetKind, "a list of one number a slot, such as [1.5, 2, 2.5]", ""), &stage.Targets),
		readKey(s, "tolerance", gapKind, &stage.Tolerance),
		readKey(s, "slack", slackKind, &stage.Slack),
	)
	if err != nil {
		return stage, err
	}
	stage.By, stage.DefaultBy = strings.ToLower(cmp.Or(stage.By, "difficulty")), stage.By == ""
	jobs, err := stage.readJobNames(s, plans)
	if err != nil {
		return stage, err
	}
	if jobs == nil {
		return stage, inputerr.Inputf(`this stage has no job; add job = "NAME"; %s`, jobChoice(plans))
	}
	stage.Job = jobs[0]
	stage.OtherJobs = append(stage.OtherJobs, jobs[1:]...)
	pins, err := s.table("pins", `pins = { 3 = "<id or board>" }`)
	if err != nil {
		return stage, err
	}
	switch _, curved := s.values["curve"]; {
	case curved && stage.Targets != nil:
		return stage, inputerr.Keyf("curve", "a stage has targets or a curve, not both; remove one")
	case curved:
		if stage.Targets, err = readCurve(s, stage.By); err != nil {
			return stage, err
		}
	case stage.Targets == nil && len(pins.values) > 0:
		// No level is near such a target, so none is offered as an alternate.
		stage.Targets, stage.Untargeted = slices.Repeat([]float64{-maxWhole}, len(pins.values)), true
	case stage.Targets == nil:
		return stage, inputerr.Inputf("this stage has no slots; add targets = [1.5, 2, 2.5] or %s", curveExample)
	}
	if stage.Every, err = stage.readEvery(s, plans); err != nil {
		return stage, err
	}
	adjust, err := s.table("adjust", "adjust = { 40 = -1 }")
	if err != nil {
		return stage, err
	}
	if stage.Untargeted && len(adjust.values) > 0 {
		return stage, inputerr.Keyf("adjust", "this stage has only pins, so it has no target to adjust; pin another level instead")
	}
	if stage.Adjust, err = readBySlot(&stage, adjust, "adjust", "adjustment", targetKind); err != nil {
		return stage, err
	}
	stage.Pins, err = readBySlot(&stage, pins, "pin", "pin", pinKind)
	return stage, err
}

// readJobNames returns the jobs that a section names, each as the first run that has it spells it.
func (stage *Stage) readJobNames(s *section, plans []*plan.Plan) (names []string, err error) {
	if err := readKey(s, "job", jobsKind, &names); err != nil {
		return nil, err
	}
	for i, name := range names {
		var found *plan.Job
		dealt := false
		for _, p := range plans {
			switch job := p.Job(name); {
			case job == nil:
			case job.Dealt():
				dealt = true
			case found == nil:
				found = job
			case found.Puzzle != job.Puzzle:
				return nil, inputerr.Keyf("job", "job %s is %s in one run and %s in another, and jobs of one name are one pool; leave a run out, or rename its job",
					phrase.Quote(name), found.Puzzle, job.Puzzle)
			}
		}
		switch {
		case found != nil:
			names[i] = found.Name
		case dealt:
			return nil, inputerr.Keyf("job", "job %s deals cards, and a campaign is made of levels; %s", phrase.Quote(name), jobChoice(plans))
		case stage.Lacking != nil:
		case len(plans) > 1:
			stage.Lacking = s.place(inputerr.Keyf("job", "the runs have no job %s; %s", phrase.Quote(name), jobChoice(plans)))
		default:
			stage.Lacking = s.place(inputerr.Keyf("job", "the run has no job %s; %s", phrase.Quote(name), jobChoice(plans)))
		}
	}
	return names, nil
}

// jobChoice lists the jobs that a stage could name.
func jobChoice(plans []*plan.Plan) string {
	var names []string
	for _, p := range plans {
		for _, job := range p.Jobs {
			if !job.Dealt() && !slices.Contains(names, job.Name) {
				names = append(names, job.Name)
			}
		}
	}
	switch {
	case names == nil:
		return "there are only deals, so give a run that made levels"
	case len(plans) > 1:
		return "the runs' jobs of levels are " + strings.Join(names, ", ")
	}
	return "the run's jobs of levels are " + strings.Join(names, ", ")
}
