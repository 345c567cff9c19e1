package analyze

import (
	"math"

	"github.com/puzzlemill/puzzlemill/datasets/row"
)

// Difficulties sums up the levels of one job that have a difficulty, in bits.
type Difficulties struct {
	Count int64 `json:"count"`

	// A run of format 1 has only bins. Then Mean is null, and Min and Max are the outer edges of the bins.
	Min  float64          `json:"min"`
	Mean row.Opt[float64] `json:"mean"`
	Max  float64          `json:"max"`
}

// SummarizeDifficulties sums up one job's rows of the difficulties table.
func SummarizeDifficulties(rows []row.Difficulty) Difficulties {
	s, sum, exact := Difficulties{Min: math.Inf(1)}, 0.0, true
	for _, r := range rows {
		least, most := r.Min.V, r.Max.V
		if !r.Mean.OK {
			least, most, exact = r.Difficulty, r.Difficulty+row.DifficultyBin, false
		}
		s.Count, s.Min, s.Max = s.Count+r.Count, min(s.Min, least), max(s.Max, most)
		sum += r.Mean.V * float64(r.Count)
	}
	if s.Count == 0 {
		return Difficulties{}
	}
	if exact {
		s.Mean = row.Some(sum / float64(s.Count))
	}
	return s
}
