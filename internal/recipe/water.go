package recipe

import (
	"fmt"
	"slices"
	"strings"

	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/generate"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
	"github.com/puzzlemill/puzzlemill/puzzle/water"
)

// Water is water sort.
var Water = &Puzzle{"water", slices.Concat(jobKeys, waterKeys, levelKeys), resolveWater}

var waterKeys = []key{
	newKey("colors", making, whole(1), func(s *settings) *int { return &s.Colors }, ""),
	newKey("capacity", Rules, whole(1), func(s *settings) *int { return &s.Capacity }, "the units that a tube holds (default 4)"),
	{name: "empty", group: making, store: storeEmpty},
	newKey("pour", Rules, oneOf("fit", "whole", "one"), func(s *settings) *string { return &s.Pour },
		"as much of the top run as fits (default), all of it or nothing, or one unit"),
	newKey("finish", Rules, oneOf("full", "uniform"), func(s *settings) *string { return &s.Finish },
		"each used tube ends full of one colour (default), or just of one colour"),
	newKey("reveal", Rules, oneOf("run", "one"), func(s *settings) *string { return &s.Reveal },
		"hidden units show with the whole top run (default), or one at a time, and a pour stops at them"),
	newKey("seal", Rules, truth, func(s *settings) *bool { return &s.Seal }, "nothing is poured from a complete tube"),
	newKey("hidden", making, share, func(s *settings) *float64 { return &s.Hidden }, ""),
	newKey("marks", making, orNone(listOf(kind[string]{read: is[string]}, `a list of marks, such as ["lock=1", "in"]`, "")),
		func(s *settings) *[]string { return &s.Marks }, ""),
	newKey("fills", making, orNone(listOf(whole(1), "a list of how many tubes each of the first colours fills, such as [2, 2]", "")),
		func(s *settings) *[]int { return &s.Fills }, ""),
	newKey("careful_difficulty", making, band, func(s *settings) **plan.Band { return &s.CarefulDifficulty }, ""),
	newKey("spread", making, whole(0), func(s *settings) *int { return &s.Spread }, ""),
}

var share = kind[float64]{
	"a number from 0 to 1, such as 0.5", "P",
	func(value any) (float64, bool) {
		x, ok := number(value)
		return x, ok && x >= 0 && x <= 1
	},
	asNumber,
}

// orNone lets a list be empty.
func orNone[T any](list kind[[]T]) kind[[]T] {
	read := list.read
	list.read = func(value any) ([]T, bool) {
		if values, isList := value.([]any); isList && len(values) == 0 {
			return nil, true
		}
		return read(value)
	}
	return list
}

// emptyTube reads a tube in the notation, or a capacity, as the notation.
var emptyTube = kind[string]{read: func(value any) (string, bool) {
	if capacity, ok := whole(1).read(value); ok {
		return fmt.Sprintf("-:%d", capacity), true
	}
	return is[string](value)
}}

func storeEmpty(s *settings, label string, value any) (err error) {
	const want = `a number of tubes, such as 2, or a list of their capacities or the tubes, such as [4, 4, 1] or ["-", "-:only=A"]`
	if _, isList := value.([]any); isList {
		s.empty, err = orNone(listOf(emptyTube, want, "")).get(label, value)
		return err
	}
	count := whole(0)
	count.want = want
	tubes, err := count.get(label, value)
	switch {
	case err != nil:
		return err
	case tubes > water.MaxTubes:
		return fmt.Errorf("%d empty tubes are past the limit of %d tubes in all", tubes, water.MaxTubes)
	}
	s.empty = slices.Repeat([]string{"-"}, tubes)
	return nil
}

func resolveWater(s *settings) (partRows int64, err error) {
	if err := s.resolveLevels("deal"); err != nil {
		return 0, err
	}
	if !s.given["colors"] {
		return 0, inputerr.Keyf("colors", "a water job needs its number of colours; add a line such as colors = 9")
	}
	rules, err := water.NewRules(s.Water)
	if err != nil {
		return 0, err
	}
	s.Water = rules.Spec()
	if !s.given["empty"] {
		s.empty = []string{"-", "-"}
	}
	if err := s.resolveEmpty(rules); err != nil {
		return 0, err
	}
	if _, err := NewWaterGenerator("", &s.Job, rules); err != nil {
		return 0, err
	}
	if s.Metrics || s.Method == "search" || s.Solver == "bfs" || s.Colors*s.Capacity > 64 || s.Fills != nil {
		return slowPart, nil
	}
	return middlePart, nil
}

// resolveEmpty parts the empty tubes into their capacities and their marks, as a plan holds them.
func (s *settings) resolveEmpty(rules *water.Rules) error {
	marks := make([]string, len(s.empty))
	for i, text := range s.empty {
		tube, err := rules.ParseTube(text)
		switch {
		case err != nil:
			return inputerr.Keyf("empty", "empty has %s: %w", phrase.Quote(text), err)
		case tube.Units != "":
			return inputerr.Keyf("empty", `empty has %s, which holds units; write an empty tube, as in "-:only=A"`, phrase.Quote(text))
		}
		s.Empty, marks[i] = append(s.Empty, tube.Capacity), tube.Text()
	}
	if strings.Join(marks, "") != "" {
		s.EmptyMarks = marks
	}
	return nil
}

// NewWaterGenerator returns the levels of a water job.
func NewWaterGenerator(seed string, job *plan.Job, rules *water.Rules) (*generate.Water, error) {
	layout := generate.WaterLayout{Colors: job.Colors, Fills: job.Fills, Spread: job.Spread, Hidden: job.Hidden}
	var err error
	if layout.Marks, err = parseMarks("marks", job.Marks); err != nil {
		return nil, err
	}
	emptyMarks, err := parseMarks("empty", job.EmptyMarks)
	if err != nil {
		return nil, err
	}
	for i, capacity := range job.Empty {
		layout.Empty = append(layout.Empty, water.Tube{Capacity: capacity})
		if i < len(emptyMarks) {
			layout.Empty[i].Marks = emptyMarks[i]
		}
	}
	return generate.NewWaterWith(seed, job.Name, rules, layout, Walk(job))
}

func parseMarks(key string, entries []string) (marks []water.Marks, err error) {
	marks = make([]water.Marks, len(entries))
	for i, entry := range entries {
		if marks[i], err = water.ParseMarks(entry); err != nil {
			return nil, inputerr.Keyf(key, "%s has %s: %w", key, phrase.Quote(entry), err)
		}
	}
	return marks, nil
}
