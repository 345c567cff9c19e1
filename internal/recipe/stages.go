package recipe

import (
	"cmp"
	"errors"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/puzzlemill/puzzlemill/analyze"
	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/internal/inputerr"
	"github.com/puzzlemill/puzzlemill/internal/phrase"
)

const maxSlots = 10_000 // of a campaign

var (
	stageKeys = []string{"job", "by", "targets", "curve", "tolerance", "pins"}
	curveKeys = []string{"from", "to", "slots", "tooth", "dip"}

	targetKind = kind[float64]{want: "a number, such as 2.5", read: func(value any) (float64, bool) {
		x, ok := number(value)
		return x, ok && math.Abs(x) <= maxWhole
	}}
	gapKind = kind[float64]{want: "a number from 0, such as 0.15", read: func(value any) (float64, bool) {
		x, ok := targetKind.read(value)
		return x, ok && x >= 0
	}}
	idKind = kind[[16]byte]{want: "a level's id in quotes, which is 32 hex digits", read: func(value any) ([16]byte, bool) {
		text, _ := value.(string)
		return row.ParseID(strings.TrimSpace(text))
	}}
)

// Stages are the stages of a campaign, with the file that they came from.
type Stages struct {
	List     []analyze.Stage
	sections []*section
}

// Place puts an error that blames a stage on its line of the file, and returns any other as it is.
func (s *Stages) Place(err error) error {
	if blame, ok := errors.AsType[*analyze.StageError](err); ok {
		return s.sections[blame.Stage].place(inputerr.Keyf(blame.Key, "%s", blame.Text))
	}
	return err
}

// ReadStages reads a campaign that draws on the run with this plan. The file's name is for errors.
func ReadStages(r io.Reader, file string, p *plan.Plan) (*Stages, error) {
	top, err := readTOML(r, file)
	if err != nil {
		return nil, err
	}
	for _, name := range top.keys() {
		switch _, isList := top.values[name].([]any); {
		case name == "job" && isList, name == "seed":
			return nil, top.place(inputerr.Keyf(name, "this looks like a recipe; give a file of [[stage]] entries, each with a job and its targets"))
		case slices.Contains(stageKeys, name):
			return nil, top.place(inputerr.Keyf(name, "%s belongs to a stage; move it below a [[stage]] line", name))
		case name != "stage":
			return nil, top.place(unknownKey(name, []string{"stage"}))
		}
	}
	stages, slots := &Stages{}, 0
	if stages.sections, err = top.entries("stage"); err != nil {
		return nil, err
	}
	for _, section := range stages.sections {
		stage, err := readStage(section, p)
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

func readStage(s *section, p *plan.Plan) (analyze.Stage, error) {
	stage := analyze.Stage{By: "difficulty"}
	err := cmp.Or(
		s.only(stageKeys),
		readKey(s, "job", words(`the name of one of the run's jobs, such as "water-9"`, ""), &stage.Job),
		readKey(s, "by", words(`a numeric column, such as "difficulty" or "length"`, ""), &stage.By),
		readKey(s, "targets", listOf(targetKind, "a list of one number a slot, such as [1.5, 2, 2.5]", ""), &stage.Targets),
		readKey(s, "tolerance", gapKind, &stage.Tolerance),
	)
	if err != nil {
		return stage, err
	}
	if stage.Job, err = stageJob(stage.Job, p); err != nil {
		return stage, err
	}
	stage.By = strings.ToLower(stage.By)
	switch _, curved := s.values["curve"]; {
	case curved && stage.Targets != nil:
		return stage, inputerr.Keyf("curve", "a stage has targets or a curve, not both; remove one")
	case curved:
		if stage.Targets, err = readCurve(s); err != nil {
			return stage, err
		}
	case stage.Targets == nil:
		return stage, inputerr.Inputf("this stage has no slots; add targets = [1.5, 2, 2.5] or %s", curveExample)
	}
	stage.Pins, err = readPins(s, len(stage.Targets))
	return stage, err
}

// stageJob returns the name of the run's job that a stage means.
func stageJob(name string, p *plan.Plan) (string, error) {
	job := p.Job(name)
	if job != nil && !job.Dealt() {
		return job.Name, nil
	}
	var names []string
	for _, job := range p.Jobs {
		if !job.Dealt() {
			names = append(names, job.Name)
		}
	}
	choice := "the run's jobs of levels are " + strings.Join(names, ", ")
	if names == nil {
		choice = "the run has only deals, so give one that made levels"
	}
	switch {
	case name == "":
		return "", inputerr.Inputf(`this stage has no job; add job = "NAME"; %s`, choice)
	case job != nil:
		return "", inputerr.Keyf("job", "job %s deals cards, and a campaign is made of levels; %s", phrase.Quote(name), choice)
	}
	return "", inputerr.Keyf("job", "the run has no job %s; %s", phrase.Quote(name), choice)
}

const curveExample = "curve = { from = 1, to = 4, slots = 50, tooth = 5 }"

func readCurve(stage *section) ([]float64, error) {
	s, err := stage.table("curve", curveExample)
	if err != nil {
		return nil, err
	}
	var c analyze.Curve
	err = cmp.Or(
		s.only(curveKeys),
		readKey(s, "from", targetKind, &c.From),
		readKey(s, "to", targetKind, &c.To),
		readKey(s, "slots", whole(1), &c.Slots),
		readKey(s, "tooth", whole(0), &c.Tooth),
		readKey(s, "dip", gapKind, &c.Dip),
	)
	if err != nil {
		return nil, s.place(err)
	}
	for _, key := range []string{"from", "to", "slots"} {
		if s.values[key] == nil {
			return nil, inputerr.Keyf("curve", "the curve has no %s; write it as %s", phrase.Quote(key), curveExample)
		}
	}
	switch {
	case c.Slots > maxSlots:
		return nil, s.place(errTooManySlots)
	case c.Dip > 0 && c.Tooth < 2:
		return nil, s.place(inputerr.Keyf("dip", "a dip needs teeth; add tooth, the slots from one dip to the next, which is 2 or more"))
	case c.Dip == 0 && s.values["dip"] != nil:
		c.Tooth = 0 // To a Curve, no dip means the usual one.
	}
	return c.Targets(), nil
}

func readPins(stage *section, slots int) (map[int][16]byte, error) {
	s, err := stage.table("pins", `pins = { 3 = "<id>" }`)
	if err != nil || len(s.values) == 0 {
		return nil, err
	}
	pins := map[int][16]byte{}
	for _, key := range s.keys() {
		slot, _ := strconv.Atoi(key)
		if slot < 1 || slot > slots || key != strconv.Itoa(slot) {
			return nil, s.place(inputerr.Keyf(key, "cannot pin slot %s; this stage's slots are numbered from 1 to %d", phrase.Quote(key), slots))
		}
		if pins[slot-1], err = idKind.get("the pin of slot "+key, s.values[key]); err != nil {
			return nil, s.place(inputerr.Keyf(key, "%v", err))
		}
	}
	return pins, nil
}

// only returns the error for the section's first key that is not among the known ones.
func (s *section) only(known []string) error {
	for _, key := range s.keys() {
		if !slices.Contains(known, key) {
			return unknownKey(key, known)
		}
	}
	return nil
}

// table returns the section under a key, which is empty if the key is left out.
func (s *section) table(key, example string) (*section, error) {
	values, isTable := s.values[key].(map[string]any)
	if !isTable && s.values[key] != nil {
		return nil, inputerr.Keyf(key, "%s must be a table, as in %s, not %s", key, example, show(s.values[key]))
	}
	return &section{s.file, values, s.path + "." + key, s.places}, nil
}

// readKey reads a key's value, if the section has it.
func readKey[T any](s *section, key string, k kind[T], into *T) (err error) {
	if value, given := s.values[key]; given {
		if *into, err = k.get(key, value); err != nil {
			return inputerr.Keyf(key, "%v", err)
		}
	}
	return nil
}
