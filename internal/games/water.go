package games

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/puzzlemill/puzzlemill/analyze"
	"github.com/puzzlemill/puzzlemill/datasets"
	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/internal/levels"
	"github.com/puzzlemill/puzzlemill/internal/pipeline"
	"github.com/puzzlemill/puzzlemill/internal/recipe"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
	"github.com/puzzlemill/puzzlemill/puzzle/water"
	"github.com/puzzlemill/puzzlemill/reports"
	"github.com/puzzlemill/puzzlemill/solve"
)

// Water registers water sort.
var Water = &pipeline.Puzzle{
	Puzzle:   recipe.NewLevelPuzzle("water", waterKeys, resolveWater),
	Notation: "Write each tube from the bottom up, with a letter for a unit and - for an empty tube: ABAB/BABA/-/-.",
	Examples: `  puzzlemill solve water ABAB/BABA/-/-
  puzzlemill solve water --blind '?AC?AB/?CA?BB/?CA?CB/-'    # a ? hides the unit after it
  puzzlemill solve water -f levels.json --pour one --metrics --json`,
	Levels: &levels.Game[water.Board]{
		Spec:      func(job *plan.Job) any { return job.Water },
		Open:      openWater,
		Parse:     parseWater,
		ModelName: analyze.WaterModel,
		HeatMap: &levels.HeatMap[water.Board]{
			Pieces: waterUnits,
			Name:   func(letter int) string { return string(rune(letter)) },
			Even:   waterDealsEven,
		},
	},
	Reader: func(job *plan.Job, options *datasets.LevelOptions) { options.Water = job.Water },
	ReaderFlags: func(flags *pflag.FlagSet, options *datasets.LevelOptions) {
		flags.BoolVar(&options.TopFirst, "top-first", false, "the file lists each tube from the top down")
		flags.BoolVar(&options.BottomFirst, "bottom-first", false, "the file lists each tube from the bottom up (default), whatever its pars suggest")
		flags.Func("empty", "add `N` empty tubes to each level that does not count its own", func(text string) error {
			err := recipe.CountFlag(&options.Empty).Set(text)
			options.NoEmpty = options.Empty == 0
			return err
		})
		flags.StringVar(&options.Padding, "padding", "", "the `MARK` that the file writes for an empty place, such as 0, or none if 0 is a colour")
	},
	View: reports.WaterView,
}

// waterEngine gives the rules their tuned generator, solver, meter and search.
func waterEngine(rules *water.Rules) *levels.Engine[water.Board] {
	e := levels.NewEngine("water", rules.Spec(), rules)
	e.ID, e.Append, e.Arrays = rules.ID, rules.Append, datasets.PlainWater
	e.Likeness = func(level water.Board) analyze.Likeness { return waterLikeness(rules, level) }
	e.NewGenerator = func(seed string, job *plan.Job) (levels.BoardGenerator[water.Board], error) {
		return newWaterGenerator(seed, job, rules)
	}
	e.NewSolver = func(options solve.Options) (levels.BoardSolver[water.Board], error) {
		return solve.NewWater(rules, options)
	}
	e.NewMeter = func(options solve.Options) (levels.BoardMeter[water.Board], error) {
		return analyze.NewWaterMeter(rules, options)
	}
	e.Hiding = waterHiding{rules}
	e.Search, e.OutOfReach = waterSearch(rules), waterOutOfReach
	return e
}

func openWater(text row.JSON) (*levels.Engine[water.Board], error) {
	spec, err := decodeSpec[water.Spec]("water", text)
	if err != nil {
		return nil, err
	}
	rules, err := water.NewRules(spec)
	if err != nil {
		return nil, err
	}
	return waterEngine(rules), nil
}

func parseWater(level string, text row.JSON) (*levels.Engine[water.Board], water.Board, error) {
	spec, err := decodeSpec[water.Spec]("water", text)
	if err != nil {
		return nil, nil, err
	}
	rules, board, err := water.Parse(level, spec)
	if err != nil {
		return nil, nil, err
	}
	return waterEngine(rules), board, nil
}

var waterKeys = []recipe.Key{
	recipe.NewKey("colors", recipe.Making, recipe.Whole(1), ""),
	recipe.NewKey("capacity", recipe.Rules, recipe.Whole(1), "the units that a tube holds (default 4)"),
	recipe.NewUnstoredKey("empty", recipe.Making, emptyTubes, ""),
	recipe.NewKey("pour", recipe.Rules, recipe.OneOf("fit", "whole", "one"),
		"a pour moves as much of the top colour as fits (default), all of it or nothing, or one unit"),
	recipe.NewKey("finish", recipe.Rules, recipe.OneOf("full", "uniform"),
		"to win, each tube that is not empty must be full of one colour (default), or just of one colour"),
	recipe.NewKey("reveal", recipe.Rules, recipe.OneOf("run", "one"),
		"a tube shows its whole top run of one colour (default), or uncovers one hidden unit at a time"),
	recipe.NewKey("seal", recipe.Rules, recipe.Truth, "nothing is poured from a complete tube"),
	recipe.NewKey("hidden", recipe.Making, recipe.Share, ""),
	recipe.NewKey("no_guess", recipe.Making, recipe.Truth, ""),
	recipe.NewKey("blind", recipe.Search, recipe.Truth, "also find how often the best play wins without seeing the hidden units"),
	recipe.NewKey("marks", recipe.Making, recipe.OrNone(recipe.ListOf(recipe.Text, `a list of marks, such as ["lock=1", "in"]`, "")), ""),
	recipe.NewKey("fills", recipe.Making, recipe.OrNone(recipe.ListOf(recipe.Whole(1), "a list of how many tubes each of the first colours fills, such as [2, 2]", "")), ""),
	recipe.NewKey("careful_difficulty", recipe.Making, recipe.Band, ""),
	recipe.NewKey("spread", recipe.Making, recipe.Whole(0), ""),
}

// emptyTubes reads a number of empty tubes, or a list of tubes or their capacities, as the tubes in the notation.
var emptyTubes = recipe.Kind[[]string]{
	Want: fmt.Sprintf(`a number of tubes within the limit of %d, such as 2, or a list of their capacities or the tubes, such as [4, 4, 1] or ["-", "-:only=A"]`, water.MaxTubes),
	Read: func(value any) (tubes []string, ok bool) {
		list, isList := value.([]any)
		if !isList {
			count, ok := recipe.Whole(0).Read(value)
			if !ok || count > water.MaxTubes {
				return nil, false
			}
			return slices.Repeat([]string{"-"}, count), true
		}
		for _, item := range list {
			tube, isText := item.(string)
			if capacity, isCapacity := recipe.Whole(1).Read(item); isCapacity {
				tube = fmt.Sprintf("-:%d", capacity)
			} else if !isText {
				return nil, false
			}
			tubes = append(tubes, tube)
		}
		return tubes, true
	},
}

func resolveWater(s *recipe.Settings) (partRows int64, err error) {
	if err := s.ResolveLevels("deal"); err != nil {
		return 0, err
	}
	if !s.Has("colors") {
		return 0, inputerr.Keyf("colors", "a water job needs its number of colours; add a line such as colors = 9")
	}
	if s.NoGuess && s.AllowUnsolvable {
		return 0, inputerr.Keyf("allow_unsolvable", "allow_unsolvable cannot be combined with no_guess, since no play wins an unsolvable level; drop one of them")
	}
	rules, err := water.NewRules(s.Water)
	if err != nil {
		return 0, err
	}
	s.Water = rules.Spec()
	if err := resolveEmpty(s, rules); err != nil {
		return 0, err
	}
	if _, err := newWaterGenerator("", &s.Job, rules); err != nil {
		return 0, err
	}
	if s.Metrics || s.Blind || s.NoGuess || s.Method == "search" || s.Solver == "bfs" || s.Colors*s.Capacity > 64 || s.Fills != nil {
		return recipe.SlowPart, nil
	}
	return recipe.MiddlePart, nil
}

// resolveEmpty parts the empty tubes into their capacities and their marks, as a plan holds them.
func resolveEmpty(s *recipe.Settings, rules *water.Rules) error {
	tubes, given := s.Value("empty").([]string)
	if !given {
		tubes = []string{"-", "-"}
	}
	marks := make([]string, len(tubes))
	for i, text := range tubes {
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
