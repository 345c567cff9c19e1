package calibration

import (
	"github.com/puzzlemill/puzzlemill/datasets"
	"github.com/puzzlemill/puzzlemill/datasets/row"
)

// A Result is what puzzlemill calibrate found, and what its --json prints. Rates and errors are shares from 0 to 1.
type Result struct {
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
	Mend      *Mend      `json:"mend"` // null unless a full pack has such levels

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

// The verdicts on a level that is far from its prediction.
const (
	TooHard = "too_hard"
	TooEasy = "too_easy"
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

	// With these the page draws the board and plays its solution.
	Length   row.Opt[int64] `json:"-"`
	Solution string         `json:"-"`
	Puzzle   string         `json:"-"`
	Rules    row.JSON       `json:"-"`
}

// A Surprise is a played level that is far harder or easier than the others predict.
type Surprise struct {
	Candidate
	Verdict    string       `json:"verdict"` // TooHard or TooEasy
	Slot       row.Opt[int] `json:"slot"`    // null unless it is in a slot of a pack
	Attempts   int64        `json:"attempts"`
	Observed   float64      `json:"observed"`   // as in HeldOut
	Alternates []Candidate  `json:"alternates"` // that should come nearer to Predicted
}
