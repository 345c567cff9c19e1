package generate

import (
	"slices"
	"strings"

	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
	"github.com/puzzlemill/puzzlemill/puzzle/water"
)

// A WaterLayout says what the levels of a job have in common, in the words of a recipe. The filled tubes come first,
// with the rules' capacity, and then the Empty ones.
type WaterLayout struct {
	Colors int
	Fills  []int         // how many tubes each of the first colours fills; the others fill one
	Marks  []water.Marks // of the first filled tubes
	Empty  []water.Tube  // each with its capacity and its marks
	Spread int           // how many of the first Empty tubes join a deal, so that tubes start part-filled
	Hidden float64       // the chance that each unit below a top is hidden
}

// sorted checks a layout, and returns its level with each colour in its own tubes.
func (l *WaterLayout) sorted(rules *water.Rules) (water.Board, error) {
	board, err := l.filledTubes(rules.Spec().Capacity)
	if err != nil {
		return nil, err
	}
	switch tubes := len(board) + len(l.Empty); {
	case tubes > water.MaxTubes:
		return nil, inputerr.Keyf("empty", "%d filled and %d empty tubes make %d tubes, past the limit of %d; lower colors or empty",
			len(board), len(l.Empty), tubes, water.MaxTubes)
	case len(l.Marks) > len(board):
		return nil, inputerr.Keyf("marks", "marks has %d entries, but a level has only %s; mark an empty tube in empty, as in [\"-\", \"-:in\"]",
			len(l.Marks), phrase.Count(len(board), "filled tube"))
	case !(l.Hidden >= 0 && l.Hidden <= 1):
		return nil, inputerr.Keyf("hidden", "hidden must be a chance from 0 to 1, not %v", l.Hidden)
	}
	for i, marks := range l.Marks {
		board[i].Marks = marks
	}
	if err := rules.Start(slices.Clone(board)); err != nil {
		return nil, inputerr.Keyf("marks", "in marks, %w", err)
	}
	for _, tube := range l.Empty {
		switch {
		case tube.Capacity < 1 || tube.Capacity > water.MaxCapacity:
			return nil, inputerr.Keyf("empty", "each capacity in empty must be from 1 to the limit of %d, not %d", water.MaxCapacity, tube.Capacity)
		case tube.Units != "":
			return nil, inputerr.Keyf("empty", "a tube in empty holds %s; write - for its units, as in \"-:only=A\"", tube.Units)
		}
	}
	board = append(board, l.Empty...)
	if err := rules.Start(slices.Clone(board)); err != nil {
		return nil, inputerr.Keyf("empty", "in empty, %w", err)
	}
	return board, nil
}

func (l *WaterLayout) filledTubes(capacity int) (board water.Board, err error) {
	switch {
	case l.Colors < 1 || l.Colors > water.MaxColors:
		return nil, inputerr.Keyf("colors", "colors must be from 1 to the limit of %d, not %d", water.MaxColors, l.Colors)
	case len(l.Fills) > l.Colors:
		return nil, inputerr.Keyf("fills", "fills has %d entries, but colors is %d; give at most one for each colour", len(l.Fills), l.Colors)
	}
	for color := range l.Colors {
		fills := 1
		if color < len(l.Fills) {
			fills = l.Fills[color]
		}
		if fills < 1 || fills > water.MaxTubes-len(board) {
			return nil, inputerr.Keyf("fills", "each colour in fills must fill 1 tube or more, and all colours at most the limit of %d", water.MaxTubes)
		}
		tube := water.Tube{Capacity: capacity, Units: strings.Repeat(string(rune('A'+color)), capacity)}
		board = append(board, slices.Repeat(water.Board{tube}, fills)...)
	}
	return board, nil
}

// checkMethod checks a walk, which is nil for a deal, and the keys that only a deal has.
func (l *WaterLayout) checkMethod(walk *Walk) error {
	switch {
	case l.Spread == 0:
	case walk != nil:
		return inputerr.Keyf("spread", "spread is for deals, and a walk leaves tubes part-filled anyway; remove it, or use method = \"deal\"")
	case l.Spread < 0 || l.Spread > len(l.Empty):
		return inputerr.Keyf("spread", "spread must be from 0 to the number of empty tubes, %d, not %d", len(l.Empty), l.Spread)
	case slices.ContainsFunc(l.Empty[:l.Spread], func(t water.Tube) bool { return t.Marks != water.Marks{} }):
		return inputerr.Keyf("spread", "the tubes that spread deals into must have no marks; list the unmarked tubes first in empty, or lower spread")
	}
	return walk.check()
}
