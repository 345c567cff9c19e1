package calibration

import (
	"encoding/json"
	"io"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/puzzlemill/puzzlemill/datasets/levelcolumn"
	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/datasets/textfile"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
)

// A Model predicts a level's pass rate. It is the stored format of a model's file: add fields, never change one.
type Model struct {
	Format          int             `json:"format"`
	Puzzle          row.Opt[string] `json:"puzzle"` // null if it was fitted without a run or a pack
	DifficultyModel row.Opt[string] `json:"difficulty_model"`
	Rules           []row.JSON      `json:"rules"` // that its levels had
	PassRate        string          `json:"pass_rate"`
	Features        []string        `json:"features"`

	Line
	WithoutWidth *Line `json:"without_width"` // for a level that has no width; null unless width is a default feature

	Ranges [][2]float64 `json:"ranges"` // the least and the greatest value that each feature had
	Spread float64      `json:"spread"` // between levels that are alike in their features, in log odds

	Levels    int       `json:"levels"`
	Error     float64   `json:"error"`
	Baselines Baselines `json:"baselines"`

	// Played has the pass rates of the levels that it was fitted to, by id, blended with what was seen.
	Played map[string]float64 `json:"played"`
}

// A Line gives the log odds of a win, as the intercept plus each coefficient times its feature.
type Line struct {
	Intercept    float64   `json:"intercept"`
	Coefficients []float64 `json:"coefficients"`
}

func (l *Line) logOdds(values []float64) float64 {
	return l.Intercept + floats.Dot(l.Coefficients, values)
}

// Write writes the model's file.
func (m *Model) Write(w io.Writer) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(m)
}

const maxModelBytes = 100 << 20

// ReadModel reads a model's file, of this release's format or an older one.
func ReadModel(r io.Reader, name string) (*Model, error) {
	data, err := io.ReadAll(io.LimitReader(textfile.NewReader(r), maxModelBytes))
	if err != nil {
		return nil, inputerr.At(name, 0, err)
	}
	var head struct{ Format int }
	if json.Unmarshal(data, &head) == nil && head.Format > plan.Format {
		return nil, inputerr.Inputf("%s: the model has format %d, and this puzzlemill reads up to %d; install a newer release", name, head.Format, plan.Format)
	}
	var m Model
	err = json.Unmarshal(data, &m)
	if err != nil || m.Format < 1 || len(m.Features) == 0 {
		return nil, inputerr.Inputf("%s is not a model; %s", name, modelRemedy)
	}
	if lacks := m.lacks(data); lacks != "" {
		return nil, inputerr.Inputf("%s: the model lacks %s; %s", name, lacks, modelRemedy)
	}
	return &m, nil
}

const modelRemedy = "make one with puzzlemill calibrate TELEMETRY RUN -o MODEL"

// lacks says what is missing from the file that a model was read from, or returns "". The model itself cannot tell,
// since a number that is missing or null is read as 0.
func (m *Model) lacks(data []byte) string {
	type line struct {
		Intercept    *float64
		Coefficients []*float64
	}
	var file struct {
		line
		WithoutWidth *line `json:"without_width"`
		Played       map[string]*float64
	}
	_ = json.Unmarshal(data, &file) // it has been read once
	for _, l := range []*line{&file.line, file.WithoutWidth} {
		switch {
		case l == nil:
		case l.Intercept == nil:
			return "its intercept"
		case len(l.Coefficients) != len(m.Features) || slices.Contains(l.Coefficients, nil) || len(m.Ranges) != len(m.Features):
			return "a coefficient and a range for each feature"
		}
	}
	for _, rate := range file.Played {
		if rate == nil || *rate < 0 || *rate > 1 {
			return "a rate from 0 to 1 for each played level"
		}
	}
	return ""
}

// Suits returns an error unless the model can be applied to a job's levels.
func (m *Model) Suits(job *plan.Job) error {
	switch {
	case !m.Puzzle.OK:
		return inputerr.Inputf("the model was fitted without a run or a pack, so it does not know its puzzle; calibrate again, with the levels that were played")
	case m.Puzzle.V != job.Puzzle:
		return inputerr.Inputf("the model was fitted to %s levels, and job %s has %s levels; fit a model to their own telemetry", phrase.Shorten(m.Puzzle.V, 40), job.Name, job.Puzzle)
	case m.DifficultyModel.OK && job.Model != "" && m.DifficultyModel.V != job.Model:
		return inputerr.Inputf("the model was fitted to difficulties by %s, and job %s has them by %s; calibrate again, with levels rated as these are",
			phrase.Quote(m.DifficultyModel.V), job.Name, job.Model)
	}
	for _, feature := range m.Features {
		switch column := columnOf(feature); {
		case levelcolumn.Find(column) == nil:
			return inputerr.Inputf("the model needs %s, which is a column of its telemetry and not of a run; calibrate again, with --features that a run has", phrase.Quote(column))
		case !job.Metrics && levelcolumn.IsMetric(column):
			return inputerr.Inputf("the model needs %s, and job %s has no metrics; run it with metrics = true", column, job.Name)
		}
	}
	return nil
}

// Predictor returns the function that gives the pass rate of a level that the model suits, if it has the features.
func (m *Model) Predictor() func(*row.Level) (rate float64, ok bool) {
	read := newFeatureReader(m.Features)
	return func(level *row.Level) (float64, bool) {
		if rate, played := m.Played[level.ID.V]; played {
			return rate, true
		}
		values := read(level)
		logOdds := m.logOdds(values)
		if math.IsNaN(logOdds) && m.WithoutWidth != nil {
			logOdds = m.WithoutWidth.logOdds(withoutWidth(m.Features, values))
		}
		return logistic(logOdds), !math.IsNaN(logOdds)
	}
}

// Outside returns what of a level is far from all that the model has seen, or "".
func (m *Model) Outside(level *row.Level) string {
	if _, played := m.Played[level.ID.V]; played {
		return ""
	}
	return m.outside(level.Rules, newFeatureReader(m.Features)(level))
}

// outside allows a feature to pass its range by a quarter of the range's width.
func (m *Model) outside(rules row.JSON, features []float64) string {
	for f, value := range features {
		least, most := m.Ranges[f][0], m.Ranges[f][1]
		if margin := (most - least) / 4; value < least-margin || value > most+margin {
			return columnOf(m.Features[f])
		}
	}
	if m.Rules != nil && !slices.Contains(m.Rules, rules) {
		return "rules"
	}
	return ""
}
