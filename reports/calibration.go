package reports

import (
	"cmp"
	"fmt"
	"html/template"
	"io"
	"slices"
	"strings"

	"github.com/puzzlemill/puzzlemill/analyze/calibration"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
	"github.com/puzzlemill/puzzlemill/reports/internal/chart"
)

// A Calibration shows what puzzlemill calibrate found.
type Calibration struct{ *calibration.Result }

func points(share float64) string { return fmt.Sprintf("%.1f points", 100*share) }

// farOff says how many levels are far off, or returns "".
func (c Calibration) farOff() string {
	counts := map[string]int{}
	for _, s := range c.Surprises {
		counts[s.Verdict]++
	}
	var parts []string
	for _, verdict := range []string{calibration.TooHard, calibration.TooEasy} {
		if counts[verdict] > 0 {
			parts = append(parts, fmt.Sprint(counts[verdict], " ", spelled(verdict)))
		}
	}
	switch len(c.Surprises) {
	case 0:
		return ""
	case 1:
		return fmt.Sprintf("One level is far off: %s is %s.", clip(c.Surprises[0].Name), spelled(c.Surprises[0].Verdict))
	}
	return fmt.Sprintf("%s are far off: %s.", phrase.Count(len(c.Surprises), "level"), phrase.List(parts))
}

// A mendStep is a sentence and the line to type for it.
type mendStep struct {
	Words string
	Line  string // may be empty
}

func (c Calibration) mendSteps() (steps []mendStep) {
	m := c.Mend
	if m == nil {
		return nil
	}
	for _, adjust := range m.Adjust {
		steps = append(steps, mendStep{fmt.Sprintf("Give stage %d this line, in place of any adjust that it has:", adjust.Stage), adjust.Line})
	}
	if m.Command != "" {
		steps = append(steps, mendStep{"Choose these slots again, with your own stages and runs:", oneLine(m.Command)})
	}
	for _, slot := range m.Pinned {
		steps = append(steps, mendStep{Words: fmt.Sprintf("Slot %d is pinned. Change or remove its pin, and name it in --replace.", slot)})
	}
	return steps
}

// merit says how the model compares with its baselines.
func (c Calibration) merit() string {
	rival, theirs := "a constant", c.Baselines.Constant
	if length := c.Baselines.Length; length.OK && length.V < theirs {
		rival, theirs = "length alone", length.V
	}
	switch c.Beats {
	case calibration.DoesNotBeat:
		return fmt.Sprintf("The model does not beat %s, so it adds nothing to that.", rival)
	case calibration.BeatsWithinNoise:
		return fmt.Sprintf("The model beats %s by %s, which could be noise.", rival, points(theirs-c.Error))
	}
	return fmt.Sprintf("The model beats %s by %s.", rival, points(theirs-c.Error))
}

func (c Calibration) facts() []string {
	meaning := "A pass rate here is wins over attempts, retries included."
	if c.PassRate == calibration.FirstAttemptShare {
		meaning = "A pass rate here is the share of all players who started that would win at their first attempt, corrected for those who left."
	}
	baselines := "A constant misses by " + points(c.Baselines.Constant)
	if c.Baselines.Length.OK {
		baselines += ", and length alone by " + points(c.Baselines.Length.V)
	}
	return []string{
		fmt.Sprintf("It was fitted to %s by %s. %s", phrase.Count(c.Levels, "played level"), oneLine(phrase.List(c.Features)), meaning),
		fmt.Sprintf("On levels left out of the fit it misses by %s on average. %s.", points(c.Error), baselines),
		fmt.Sprintf("Its 90%% intervals held %.0f%% of those levels.", 100*c.Coverage),
	}
}

// Terminal writes the calibration as plain text, with what to do last.
func (c Calibration) Terminal(w io.Writer) error {
	const shown = 50
	lines := append(c.facts(), c.merit())
	if len(c.Surprises) > 0 {
		lines = append(lines, "", c.farOff())
	}
	for _, s := range first(shown, c.Surprises) {
		lines = append(lines, fmt.Sprintf("  %s: %s pass, and %s was predicted, so it is %s", clip(s.Name), percent(s.Observed), percent(s.Predicted), spelled(s.Verdict)))
	}
	if len(c.Surprises) > shown {
		lines = append(lines, fmt.Sprintf("  and %d more, which --json lists", len(c.Surprises)-shown))
	}
	for i, step := range c.mendSteps() {
		if i == 0 {
			lines = append(lines, "")
		}
		if lines = append(lines, step.Words); step.Line != "" {
			lines = append(lines, "  "+step.Line)
		}
	}
	_, err := fmt.Fprintln(w, strings.Join(lines, "\n"))
	return err
}

// HTML writes the calibration as one page that needs no network.
func (c Calibration) HTML(w io.Writer) error {
	const mostDrawn, mostListed = 1000, 300
	named := map[string]string{}
	for _, p := range c.Predictions {
		named[p.Level] = p.Name
	}
	var drawn []chart.Interval
	for i, h := range c.HeldOut {
		if i%(1+len(c.HeldOut)/mostDrawn) == 0 {
			drawn = append(drawn, chart.Interval{
				X: 100 * h.Observed, Y: 100 * h.Predicted, Low: 100 * h.Low, High: 100 * h.High,
				Title: fmt.Sprintf("%s: %s observed, %s predicted", clip(cmp.Or(named[h.Level], h.Level)), percent(h.Observed), percent(h.Predicted)),
			})
		}
	}
	names, errors := []string{"Constant"}, []float64{100 * c.Baselines.Constant}
	if c.Baselines.Length.OK {
		names, errors = append(names, "Length"), append(errors, 100*c.Baselines.Length.V)
	}
	figures := []figure{{
		Title: "Predicted against observed",
		Note: fmt.Sprintf("Each of these %s is predicted by a fit that left it out, with its 90%% interval. An orange one's interval misses the dashed line, where a perfect prediction would be.",
			phrase.Count(len(drawn), "level")),
		SVG: chart.Intervals(chart.Axes{X: "Observed pass rate, %", Y: "Predicted, %"}, drawn),
	}, {
		Title: "Error against the baselines",
		Note:  "The mean absolute error on levels left out of the fit. Lower is better, and the dashed line is the model's.",
		SVG:   chart.Bars(chart.Axes{X: "Prediction", Y: "Points of pass rate"}, append(names, "Model"), append(errors, 100*c.Error), 100*c.Error),
	}}
	t := advice
	if c.Beats == calibration.BeatsClearly && len(c.Warnings)+len(c.Surprises) == 0 {
		t = good
	}
	facts, set := c.facts(), newLevelSet("levels", "", builtin)
	surprises, err := showSurprises(first(mostListed, c.Surprises), set, pageLimit-len(figures[0].SVG))
	if err != nil {
		return err
	}
	made := facts[0]
	if len(c.Surprises) > 0 {
		made = c.merit() + " " + made
	}
	return templates().ExecuteTemplate(w, "calibration", map[string]any{
		"Title": "Calibration", "Tone": t, "Headline": cmp.Or(c.farOff(), c.merit()), "Made": made, "Facts": facts[1:], "Mend": c.mendSteps(),
		"Read": oneLine(clip(c.File) + ": " + c.Read + "."), "Warnings": c.Warnings, "Figures": figures,
		"Surprises": surprises, "MoreSurprises": len(c.Surprises) - len(surprises), "Set": set,
	})
}

// A shownSurprise is a surprise on the page of a calibration.
type shownSurprise struct {
	Title, Facts string
	Cards        []template.HTML // the level and then its alternates; none if only the telemetry has it
}

// showSurprises returns as many of the first surprises as take no more than so many bytes, and adds their levels to a set.
func showSurprises(surprises []calibration.Surprise, set *levelSet, room int) (shown []shownSurprise, err error) {
	for _, s := range surprises {
		way := "easier"
		if s.Verdict == calibration.TooHard {
			way = "harder"
		}
		next := shownSurprise{
			Title: fmt.Sprintf("%s is %s than predicted", clip(s.Name), way),
			Facts: fmt.Sprintf("Its pass rate is %s from %s, and the other levels predict %s.",
				percent(s.Observed), phrase.Count(s.Attempts, "attempt"), percent(s.Predicted)),
		}
		levels := len(set.levels)
		if s.Board != "" {
			if len(s.Alternates) > 0 {
				next.Facts += " The levels beside it should come nearer."
			}
			if next.Cards, err = surpriseCards(s, set); err != nil {
				return nil, err
			}
		}
		room -= len(next.Title) + len(next.Facts)
		for _, card := range next.Cards {
			room -= len(card)
		}
		if set.size() > room {
			set.truncate(levels)
			break
		}
		shown = append(shown, next)
	}
	return shown, nil
}

func surpriseCards(s calibration.Surprise, set *levelSet) (cards []template.HTML, err error) {
	for i, c := range slices.Concat([]calibration.Candidate{s.Candidate}, s.Alternates) {
		level, err := set.add(&row.Level{
			ID: row.Some(c.Level), Puzzle: c.Puzzle, Rules: c.Rules, Board: c.Board,
			Length: c.Length, Solution: row.Opt[string]{V: c.Solution, OK: c.Solution != ""},
		}, clip(c.Name))
		if err != nil {
			return nil, err
		}
		if i == 0 {
			level.Caption += "\n" + percent(s.Observed) + " observed"
		} else {
			level.Caption += "\n" + percent(c.Predicted) + " predicted"
		}
		card, err := render("slot", map[string]any{"Level": level, "Pictured": true})
		if err != nil {
			return nil, err
		}
		cards = append(cards, card)
	}
	return cards, nil
}
