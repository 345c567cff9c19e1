package games

import (
	"context"

	"github.com/puzzlemill/puzzlemill/analyze/tally"
	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/generate"
	"github.com/puzzlemill/puzzlemill/internal/levels"
	"github.com/puzzlemill/puzzlemill/internal/recipe"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
	"github.com/puzzlemill/puzzlemill/puzzle/water"
)

// How a job of water sort makes its levels, and how they are counted.

// newWaterGenerator returns the levels of a water job.
func newWaterGenerator(seed string, job *plan.Job, rules *water.Rules) (*generate.Water, error) {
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
	return layout.Generator(seed, job.Name, rules, recipe.Walk(job))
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

func waterOutOfReach(_ context.Context, job *plan.Job) (string, error) {
	if job.Difficulty != nil && job.CarefulDifficulty != nil && job.CarefulDifficulty.Min > job.Difficulty.Max {
		return "No level's careful_difficulty is above its difficulty, so none is in both bands. Lower the first, or raise the second.", nil
	}
	plain := water.Spec{Capacity: job.Capacity, Pour: job.Pour, Finish: job.Finish, Reveal: job.Reveal}
	if job.Water != plain || job.Marks != nil || job.EmptyMarks != nil || job.Hidden > 0 && job.Reveal == water.RevealOne {
		return "", nil
	}
	return levels.WalkTooShort(job, 1), nil
}

// waterDealsEven holds without the keys that leave a place unfilled or favour a colour: no other cause of drawing again
// depends on the colours' names, so each is as likely as any other in any place.
func waterDealsEven(job *plan.Job, _ *tally.Levels) bool {
	return job.Marks == nil && job.EmptyMarks == nil && job.Fills == nil && job.Spread == 0
}

func waterUnits(dst []int, board water.Board) []int {
	for _, tube := range board {
		for _, letter := range []byte(tube.Units) {
			dst = append(dst, int(letter))
		}
		for range tube.Capacity - len(tube.Units) {
			dst = append(dst, tally.NoPiece)
		}
	}
	return dst
}
