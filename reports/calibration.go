package reports

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/puzzlemill/puzzlemill/datasets"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/internal/phrase"
	"github.com/puzzlemill/puzzlemill/reports/internal/chart"
)

// A Calibration is what puzzlemill calibrate found, and what its --json prints. Rates and errors are shares from 0 to 1.
type Calibration struct {
	File     string   `json:"file"`
	Read     string   `json:"read"`
	PassRate string   `json:"pass_rate"` // WinsOverAttempts or FirstAttemptShare
	Features []string `json:"features"`

	// These come from predicting each of the played levels by a fit that left it out.
	Levels    int        `json:"levels"`
	Error     float64    `json:"error"` // the mean absolute error in pass rate
	Baselines Baselines  `json:"baselines"`
	Beats     string     `json:"beats_baselines"` // BeatsClearly, BeatsWithinNoise or DoesNotBeat
	Coverage  float64    `json:"coverage"`        // of the 90% intervals
	HeldOut   []HeldOut  `json:"held_out"`
	Surprises []Surprise `json:"surprises"`

	Predictions []Prediction              `json:"predictions"`
	Unmatched   []string                  `json:"unmatched"` // the levels of the telemetry that match nothing
	Impossible  []datasets.ImpossibleRows `json:"impossible"`
	Warnings    []string                  `json:"warnings"`
}

// The meanings of a pass rate.
const (
	WinsOverAttempts  = "wins_over_attempts"
	FirstAttemptShare = "first_attempt_share" // of all players who started the game, who would win at their first attempt
)

// How a model compares with both its baselines.
const (
	BeatsClearly     = "clearly"
	BeatsWithinNoise = "within_noise" // by less than two standard errors
	DoesNotBeat      = "no"
)

// Baselines are the errors of the simplest predictions.
type Baselines struct {
	Constant float64          `json:"constant"`
	Length   row.Opt[float64] `json:"length"` // null unless every level has one
}

// A HeldOut is a played level as the other levels predict it. Its interval is for Observed, so it includes sampling noise.
type HeldOut struct {
	Level     string  `json:"level"`
	Observed  float64 `json:"observed"` // corrected for players who left, where there are ids
	Predicted float64 `json:"predicted"`
	Low       float64 `json:"low"`
	High      float64 `json:"high"`
}

// A Prediction is a level's pass rate with its 90% interval. For a played level it is blended with what was seen.
type Prediction struct {
	Level     string           `json:"level"` // its id, or without a run or a pack its name in the telemetry
	Name      string           `json:"name"`
	Attempts  int64            `json:"attempts"`  // only first ones, where there are player ids
	Observed  row.Opt[float64] `json:"observed"`  // the share of those that won
	Corrected row.Opt[float64] `json:"corrected"` // Observed, had no player left; null without ids
	Predicted row.Opt[float64] `json:"predicted"` // null for an unplayed level that lacks a feature
	Low       row.Opt[float64] `json:"low"`
	High      row.Opt[float64] `json:"high"`
	Outside   row.Opt[string]  `json:"outside"` // the feature, or "rules", in which it is far from all that was played
}

// A Candidate is a level with the pass rate that is expected of it.
type Candidate struct {
	Level     string  `json:"level"`
	Name      string  `json:"name"`
	Board     string  `json:"board"`
	Predicted float64 `json:"predicted"`

	// With these the page draws the board, and without them it shows its text.
	Puzzle string   `json:"-"`
	Rules  row.JSON `json:"-"`
}

// A Surprise is a played level that is far harder or easier than the others predict.
type Surprise struct {
	Candidate
	Attempts   int64       `json:"attempts"`
	Observed   float64     `json:"observed"`   // as in HeldOut
	Alternates []Candidate `json:"alternates"` // that should come nearer to Predicted
}

func points(share float64) string { return fmt.Sprintf("%.1f points", 100*share) }

func (c *Calibration) headline() string {
	rival, theirs := "a constant", c.Baselines.Constant
	if length := c.Baselines.Length; length.OK && length.V < theirs {
		rival, theirs = "length alone", length.V
	}
	switch c.Beats {
	case DoesNotBeat:
		return fmt.Sprintf("The model does not beat %s, so it adds nothing to that.", rival)
	case BeatsWithinNoise:
		return fmt.Sprintf("The model beats %s by %s, which could be noise.", rival, points(theirs-c.Error))
	}
	return fmt.Sprintf("The model beats %s by %s.", rival, points(theirs-c.Error))
}

func (c *Calibration) facts() []string {
	meaning := "A pass rate here is wins over attempts, retries included."
	if c.PassRate == FirstAttemptShare {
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
func (c *Calibration) Terminal(w io.Writer) error {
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
func (c *Calibration) HTML(w io.Writer) error {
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
	if c.Beats == BeatsClearly && len(c.Warnings)+len(c.Surprises) == 0 {
		t = good
	}
	facts, set := c.facts(), newLevelSet("levels", "", Options{})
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
