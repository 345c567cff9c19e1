package calibration

import (
	"math"
	"slices"
	"strings"

	"github.com/puzzlemill/puzzlemill/datasets/levelcolumn"
	"github.com/puzzlemill/puzzlemill/datasets/row"
)

// A feature is the name of a numeric column, or log(name) for its natural logarithm. A level that lacks one has NaN.

const logWidth = "log(width)"

// defaultFeatures are used as far as the played levels have them. At equal length, people found a wider level easier
// in every set of real play that was tried.
var defaultFeatures = []string{"log(length)", logWidth, "difficulty", "careful_difficulty"}

// candidates returns the features to read: those asked for, and length, which is a baseline whatever they are.
func candidates(features []string) []string {
	if len(features) == 0 {
		features = defaultFeatures
	}
	if slices.Contains(features, "length") {
		return features
	}
	return append(slices.Clone(features), "length")
}

// columnOf returns the column that a feature comes from.
func columnOf(feature string) string {
	if inner, isLog := strings.CutPrefix(feature, "log("); isLog {
		return strings.TrimSuffix(inner, ")")
	}
	return feature
}

// valueOf returns a feature, given the value of its column.
func valueOf(feature string, x float64) float64 {
	switch {
	case columnOf(feature) == feature:
		return x
	case x <= 0:
		return math.NaN()
	}
	return math.Log(x)
}

// newFeatureReader returns a function that gives a level's features.
func newFeatureReader(features []string) func(*row.Level) []float64 {
	columns := make([]levelcolumn.Reader, len(features))
	for f, feature := range features {
		columns[f] = levelcolumn.Find(columnOf(feature))
	}
	return func(level *row.Level) []float64 {
		values := slices.Repeat([]float64{math.NaN()}, len(columns))
		for f, column := range columns {
			if column == nil {
				continue
			}
			if x, ok := column(level); ok {
				values[f] = valueOf(features[f], x)
			}
		}
		return values
	}
}

func complete(values []float64) bool { return !slices.ContainsFunc(values, math.IsNaN) }

// withoutWidth returns the values of some features with the width made the same for every level, so that a fit ignores it.
func withoutWidth(features []string, values []float64) []float64 {
	values = slices.Clone(values)
	if at := slices.Index(features, logWidth); at >= 0 {
		values[at] = 0
	}
	return values
}

// leastScale returns the smallest change of a feature that could make a large difference to players, or 0 if its unit
// is not known. A fit measures each feature in its standard deviations, and without this floor it would take a
// thousandth of a bit, among levels that are all easy, for as large a change as several bits elsewhere.
func leastScale(feature string) float64 {
	switch {
	case feature == "difficulty", feature == "careful_difficulty":
		return 1 // bit
	case columnOf(feature) != feature:
		return 0.25 // a logarithm, so about a quarter more
	}
	return 0
}

// hardlyVaries reports whether a feature's values differ by too little to learn from, or only by errors of rounding.
func hardlyVaries(feature string, values []float64) bool {
	least, most := slices.Min(values), slices.Max(values)
	return most-least <= max(leastScale(feature)/20, 1e-9*max(1, most, -least))
}
