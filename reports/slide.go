package reports

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/puzzle/slide"
)

// SlideView shows sliding tiles.
var SlideView = addBuiltin("slide", &View{
	name: "sliding tiles", describe: describeSlide, reader: slideReader, remedies: slideRemedies,
	heatMap: heatMapWords{piece: "Tile", place: "cell", placeAxis: "Cell, in reading order", zero: "blank"},
})

func slideRemedies(j *plan.Job) remedies {
	const larger = "a larger board (`size` or `goal`)"
	if j.Steps != nil { // Only a lock can make a walked level unsolvable.
		return remedies{larger, larger, "shorter or fewer `locks`"}
	}
	return remedies{larger, larger, "`method = \"walk\"`"}
}

func describeSlide(j *plan.Job) (title, words string, keepsParity bool, err error) {
	rules, err := slide.NewRules(j.Slide)
	if err != nil {
		return "", "", false, err
	}
	rows, columns := rules.Size()
	return fmt.Sprintf("%d×%d sliding tiles", rows, columns), rules.Describe(), rules.KeepsParity(), nil
}

// scriptedSlide reports whether web/puzzles/slide.js names every rule that is set.
func scriptedSlide(s slide.Spec) bool {
	named := slide.Spec{
		Size: s.Size, Blanks: s.Blanks, Goal: s.Goal, Wrap: s.Wrap, Edges: s.Edges, Pockets: s.Pockets, Move: s.Move, Costs: s.Costs, Locks: s.Locks,
	}
	return reflect.DeepEqual(s, named) && slices.Contains([]string{"", "step", "push", "glide"}, s.Move)
}

func slideReader(spec row.JSON) (boardReader, error) {
	var s slide.Spec
	if err := decodeSpec(spec, &s); err != nil || !scriptedSlide(s) {
		return nil, errNotScripted
	}
	var rules *slide.Rules // of the last board; they serve for any other of its shape and tiles
	var l *layout
	layouts := map[string]*layout{}
	return func(text string) (*start, error) {
		if rules != nil {
			if board, err := rules.Parse(text); err == nil {
				return &start{l, board, slideMechanics(s)}, nil
			}
		}
		fitted, board, err := slide.Parse(text, s)
		if err != nil {
			return nil, err
		}
		key := fmt.Sprint(fitted.Spec(), fitted.Goals())
		if layouts[key] == nil {
			layouts[key] = layOutSlide(fitted, board)
		}
		rules, l = fitted, layouts[key]
		return &start{l, board, slideMechanics(s)}, nil
	}, nil
}

func slideMechanics(s slide.Spec) []string {
	return slices.Concat(
		when(s.Move == "push", "pushes"), when(s.Move == "glide", "glides"), when(s.Wrap, "wrapping"), when(s.Pockets > 0, "pockets"),
		when(len(s.Locks) > 0, "locks"), when(len(s.Edges) > 0, "edges"), when(len(s.Costs) > 0, "costs"), when(len(s.Goal) > 1, "several goals"),
	)
}
