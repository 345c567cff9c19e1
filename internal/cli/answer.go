package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/puzzlemill/puzzlemill/analyze/blind"
	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/datasets/rowtext"
	"github.com/puzzlemill/puzzlemill/internal/levels"
	"github.com/puzzlemill/puzzlemill/internal/pipeline"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
	"github.com/puzzlemill/puzzlemill/reports"
	"github.com/puzzlemill/puzzlemill/solve"
)

// answerWriter returns the function that prints a solved level: as a line of JSON, or drawn and told for a person.
func (a *app) answerWriter(out io.Writer, solver levels.Solver, puzzle *pipeline.Puzzle, job *plan.Job) func(*row.Level) error {
	if a.json {
		encoder := rowtext.New[row.Level]()
		var line []byte
		return func(level *row.Level) error {
			line = append(encoder.AppendJSON(line[:0], level), '\n')
			_, err := out.Write(line)
			return err
		}
	}
	gap := ""
	return func(level *row.Level) error {
		if level.Status == row.Invalid {
			return nil // standard error has the reason
		}
		frames, err := solver.Frames(level)
		if err != nil {
			return err
		}
		remark, _ := puzzle.Explain(job, level)
		text := answer(level, frames[0].Picture, remark, frames[1:])
		if job.Blind && level.Status != row.Unsolvable {
			text += blindPlay(level) + "\n"
		}
		_, err = io.WriteString(out, gap+text)
		gap = "\n"
		return err
	}
}

func answer(level *row.Level, picture, remark string, moves []reports.Frame) string {
	var text strings.Builder
	switch {
	case level.Name.OK:
		fmt.Fprintf(&text, "%s (line %d)\n", printable(level.Name.V), level.Line.V)
	case level.Line.OK:
		fmt.Fprintf(&text, "Line %d\n", level.Line.V)
	}
	fmt.Fprintf(&text, "%s\n\n%s\n", strings.TrimRight(picture, "\n"), verdict(level, len(moves)))
	if remark != "" {
		fmt.Fprintln(&text, remark)
	}
	if level.Par.OK && level.Length.OK && level.Par != level.Length {
		fmt.Fprintf(&text, "The file's par is %d.\n", level.Par.V)
	}
	for i, move := range moves {
		fmt.Fprintf(&text, "%4d. %s\n", i+1, move.Words)
	}
	if len(moves) > 0 {
		fmt.Fprintf(&text, "Solution: %s\n", level.Solution.V)
	}
	for _, line := range measures(&level.Metrics) {
		fmt.Fprintln(&text, line)
	}
	return text.String()
}

func blindPlay(level *row.Level) string {
	goOn := fmt.Sprintf("raise --max-states to go on (the default is %d).", blind.DefaultViews)
	switch {
	case level.NoGuess.V:
		return "No guess is needed: the best play wins whatever is hidden."
	case level.WinBlind.OK:
		return fmt.Sprintf("It needs luck: without seeing the hidden units, the best play loses %.3g%% of first tries.", 100*(1-level.WinBlind.V))
	case level.NoGuess.OK:
		return "It needs luck. The search stopped before it knew how much; " + goOn
	}
	return "The search stopped before it knew whether a guess is needed; " + goOn
}

func verdict(level *row.Level, moves int) string {
	size := phrase.Count(moves, "move")
	if level.UpperBound.V != int64(moves) {
		size += fmt.Sprintf(" that cost %d", level.UpperBound.V)
	}
	stopped := fmt.Sprintf("None is shorter than %d. The search stopped at its bound; raise --%s to go on.",
		level.LowerBound.V, strings.ReplaceAll(level.Reason.V, "_", "-"))
	switch {
	case level.Status == row.Optimal && moves == 0:
		return "optimal: 0 moves; the level is solved already."
	case level.Status == row.Optimal:
		return fmt.Sprintf("optimal: %s, proved shortest.", size)
	case level.Status == row.Solvable:
		return fmt.Sprintf("solvable: %s, not proved shortest. %s", size, stopped)
	case level.Status == row.Unknown:
		return "unknown: no solution was found. " + stopped
	case level.Reason.V == string(solve.Invariant):
		return "unsolvable: it differs from the goal in a way that no move can change (invariant)."
	}
	return "unsolvable: no sequence of moves reaches the goal (exhausted)."
}

// measures puts the metrics that a level has into words.
func measures(m *row.Metrics) (lines []string) {
	say := func(has bool, format string, args ...any) {
		if has {
			lines = append(lines, fmt.Sprintf(format, args...))
		}
	}
	say(m.Difficulty.OK, "Difficulty: %.2f bits.", m.Difficulty.V)
	say(m.Width.OK, "Width: %.3g (the states on any shortest solution, divided by the length).", m.Width.V)
	say(m.WinRandom.OK && !m.WinLow.OK, "A random player wins %.3g%% of games.", 100*m.WinRandom.V)
	say(m.WinRandom.OK && m.WinLow.OK, "A random player wins about %.3g%% of games (sampled: %.3g%% to %.3g%%).", 100*m.WinRandom.V, 100*m.WinLow.V, 100*m.WinHigh.V)
	about := ""
	if !m.MetricsExact.V {
		about = "about "
	}
	careful := fmt.Sprintf("A careful player, who avoids pours that it can see will lose, wins %s%.3g%% of games", about, 100*m.WinCareful.V)
	say(m.CarefulDifficulty.OK, "%s: %.2f bits.", careful, m.CarefulDifficulty.V)
	say(m.WinCareful.OK && !m.CarefulDifficulty.OK, "%s.", careful)
	say(m.WinSpare.OK, "With every spare tube bought, a random player wins about %.3g%% of games.", 100*m.WinSpare.V)
	say(m.DeadShare.OK, "Of %s reachable states, %.3g%% are lost.", humanize.Comma(m.States.V), 100*m.DeadShare.V)
	say(m.FatalMove.OK, "The likeliest fatal move ends %s, and loses %.3g%% of games.", m.FatalMove.V, 100*m.FatalChance.V)
	say(m.Endless.V, "A lost game can go on for ever.")
	say(m.Detour.OK, "Detour beyond the tiles' own distances: %d.", m.Detour.V)
	say(m.StagedLength.OK, "Solved row by row: %d.", m.StagedLength.V)
	say(m.MoveLimit.OK, "Three stars up to %d, two up to %d; move limit %d.", m.ThreeStars.V, m.TwoStars.V, m.MoveLimit.V)
	return lines
}
