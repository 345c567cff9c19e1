package recipe

import (
	"slices"

	"github.com/puzzlemill/puzzlemill/generate"
	"github.com/puzzlemill/puzzlemill/internal/inputerr"
	"github.com/puzzlemill/puzzlemill/puzzle/water"
)

var waterKeys = []key{
	newKey("colors", making, whole(1), func(s *settings) *int { return &s.Colors }, ""),
	newKey("capacity", Rules, whole(1), func(s *settings) *int { return &s.Capacity }, "the units that a tube holds (default 4)"),
	{name: "empty", group: making, store: storeEmpty},
	newKey("pour", Rules, oneOf("fit", "whole", "one"), func(s *settings) *string { return &s.Pour },
		"as much of the top run as fits (default), all of it or nothing, or one unit"),
	newKey("finish", Rules, oneOf("full", "uniform"), func(s *settings) *string { return &s.Finish },
		"each used tube ends full of one colour (default), or just of one colour"),
}

func storeEmpty(s *settings, label string, value any) (err error) {
	const want = "a number of tubes, such as 2, or a list of their capacities, such as [4, 4, 1]"
	if list, isList := value.([]any); !isList {
		count := whole(0)
		count.want = want
		s.spare, err = count.get(label, value)
	} else if len(list) > 0 {
		s.Empty, err = listOf(whole(1), want, "").get(label, value)
	}
	return err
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
		s.spare = 2
	}
	if s.spare > water.MaxTubes {
		return 0, inputerr.Keyf("empty", "%d empty tubes are past the limit of %d tubes in all", s.spare, water.MaxTubes)
	}
	s.Empty = append(s.Empty, slices.Repeat([]int{s.Capacity}, s.spare)...)
	if _, err := generate.NewWater("", s.Name, rules, s.Colors, s.Empty, Walk(&s.Job)); err != nil {
		return 0, err
	}
	if s.Metrics || s.Solver == "bfs" || s.Colors*s.Capacity > 64 {
		return slowPart, nil
	}
	return middlePart, nil
}
