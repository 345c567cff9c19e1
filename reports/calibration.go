package reports

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/puzzlemill/puzzlemill/analyze/calibration"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
	"github.com/puzzlemill/puzzlemill/reports/internal/chart"
)

// A Calibration shows what puzzlemill calibrate found.
type Calibration struct{ *calibration.Result }

func points(share float64) string { return fmt.Sprintf("%.1f points", 100*share) }

func (c Calibration) headline() string {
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

// Terminal writes the calibration as plain text, with its conclusion last.
func (c Calibration) Terminal(w io.Writer) error {
	const shown = 10
	lines := c.facts()
	if len(c.Surprises) > 0 {
		lines = append(lines, fmt.Sprintf("Far from their predictions: %s.", phrase.Count(len(c.Surprises), "level")))
	}
	for _, s := range first(shown, c.Surprises) {
		lines = append(lines, fmt.Sprintf("  %s: %s pass, and %s was predicted", clip(s.Name), percent(s.Observed), percent(s.Predicted)))
	}
	_, err := fmt.Fprintf(w, "%s\n\n%s\n", strings.Join(lines, "\n"), c.headline())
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
	return templates().ExecuteTemplate(w, "calibration", map[string]any{
		"Title": "Calibration", "Tone": t, "Headline": c.headline(), "Made": facts[0], "Facts": facts[1:],
		"Read": oneLine(clip(c.File) + ": " + c.Read + "."), "Warnings": c.Warnings, "Figures": figures,
		"Surprises": surprises, "MoreSurprises": len(c.Surprises) - len(surprises), "Set": set,
	})
}
