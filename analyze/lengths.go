package analyze

import (
	"maps"
	"math"
	"slices"

	"github.com/puzzlemill/puzzlemill/datasets/row"
)

// Lengths sums up the levels of one job.
type Lengths struct {
	Count      int64 `json:"count"`
	Optimal    int64 `json:"optimal"`
	Solvable   int64 `json:"solvable"`
	Unsolvable int64 `json:"unsolvable"`
	Unknown    int64 `json:"unknown"`
	Invalid    int64 `json:"invalid"`

	// The rest describe the Optimal levels, and are zero if there are none. A percentile is the least length that
	// at least that share of them do not exceed, so some level has it.
	Min    int64   `json:"min"`
	P5     int64   `json:"p5"`
	P25    int64   `json:"p25"`
	Median int64   `json:"median"`
	P75    int64   `json:"p75"`
	P95    int64   `json:"p95"`
	Max    int64   `json:"max"`
	Mean   float64 `json:"mean"`

	// Middle is the median as SQL has it. It differs from Median where two lengths share the middle, and is their mean.
	Middle float64 `json:"middle"`
}

// SummarizeLengths sums up one job's rows of the lengths table.
func SummarizeLengths(rows []row.Length) Lengths {
	var s Lengths
	for _, r := range rows {
		s.Count += r.Count
		switch r.Status {
		case row.Optimal:
			s.Optimal += r.Count
		case row.Solvable:
			s.Solvable += r.Count
		case row.Unsolvable:
			s.Unsolvable += r.Count
		case row.Unknown:
			s.Unknown += r.Count
		case row.Invalid:
			s.Invalid += r.Count
		}
	}
	lengths := lengthHistogram(rows)
	at := func(percent int64) int64 { return int64(lengths.percentile(percent)) }
	s.Min, s.P5, s.P25, s.Median, s.P75, s.P95, s.Max = at(0), at(5), at(25), at(50), at(75), at(95), at(100)
	s.Mean, s.Middle = lengths.mean(), (lengths.nth((lengths.total()+1)/2)+lengths.nth(lengths.total()/2+1))/2
	return s
}

// A histogram counts how often each value came.
type histogram map[float64]int64

func lengthHistogram(rows []row.Length) histogram {
	h := histogram{}
	for _, r := range rows {
		if r.Length.OK && r.Count > 0 {
			h[float64(r.Length.V)] += r.Count
		}
	}
	return h
}

func (h histogram) values() []float64 { return slices.Sorted(maps.Keys(h)) }

func (h histogram) total() (n int64) {
	for _, count := range h {
		n += count
	}
	return n
}

func (h histogram) mean() float64 {
	sum := 0.0
	for _, value := range h.values() {
		sum += value * float64(h[value])
	}
	return sum / math.Max(1, float64(h.total()))
}

func (h histogram) percentile(percent int64) float64 { return h.nth((percent*h.total() + 99) / 100) }

// nth returns the value that is nth from the least, which is the first, or 0 if there are fewer.
func (h histogram) nth(n int64) float64 {
	for _, value := range h.values() {
		n -= h[value]
		if n <= 0 {
			return value
		}
	}
	return 0
}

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
