// Package tally counts a job's levels in integers, so that parts merge to the same totals however they were divided.
//
// This package serves puzzlemill's own packages, and its names are not stable.
package tally

import (
	"bytes"
	"cmp"
	"encoding/gob"
	"maps"
	"math"
	"math/bits"
	"slices"

	"github.com/puzzlemill/puzzlemill/datasets/row"
)

// A Pair is a key of two numbers. Where one is a level's length, it is none if the length is not proved.
type Pair [2]int64

const none = -1

var statuses = []string{row.Optimal, row.Solvable, row.Unsolvable, row.Unknown, row.Invalid}

// outcomes are those of a draw, in the order of the draws table.
var outcomes = [...]string{
	row.Kept, row.Excluded, row.AlreadySolved, row.Unsolvable, row.Unproved, row.TooShort, row.TooLong,
	row.TooLongOrUnsolvable, row.TooEasy, row.TooHard,
}

// Draws counts how the draws for some rows came out.
type Draws struct {
	Outcomes [len(outcomes)]int64
	GivenUp  int64 // rows
	TimedOut bool
}

// Add counts a draw.
func (d *Draws) Add(outcome string) { d.Outcomes[slices.Index(outcomes[:], outcome)]++ }

// Of returns the draws with an outcome.
func (d *Draws) Of(outcome string) int64 { return d.Outcomes[slices.Index(outcomes[:], outcome)] }

// Total returns the number of draws.
func (d *Draws) Total() (draws int64) {
	for _, count := range d.Outcomes {
		draws += count
	}
	return draws
}

// Commonest returns the outcome that most draws had.
func (d *Draws) Commonest() string {
	return outcomes[slices.Index(d.Outcomes[:], slices.Max(d.Outcomes[:]))]
}

// Merge adds other's counts.
func (d *Draws) Merge(other Draws) {
	for i, count := range other.Outcomes {
		d.Outcomes[i] += count
	}
	d.GivenUp += other.GivenUp
	d.TimedOut = d.TimedOut || other.TimedOut
}

// Levels is all that the single tables need to know of some levels. Its fields are exported for gob.
type Levels struct {
	Count        int64
	Draws        Draws
	Lengths      map[Pair]int64   // by status and length
	Steps        map[Pair]int64   // by steps and length
	Difficulties map[Pair]Summary // by length and bin
	Ratings      [len(ratedMetrics)]Rating
	Effort       [64]int64 // by the bits of the node count
	Positions    Positions
	Samples      Samples
	IDs          []byte // end to end; Merge leaves them out, for they go to a Distinct
}

// NewLevels returns an empty tally.
func NewLevels() *Levels {
	return &Levels{
		Lengths: map[Pair]int64{}, Steps: map[Pair]int64{}, Difficulties: map[Pair]Summary{},
		Samples: newSamples(),
	}
}

// Add counts a level, all but its pieces, id and draws, which its row does not hold in a handy form.
func (t *Levels) Add(level *row.Level) {
	t.Count++
	length := int64(none)
	if level.Length.OK {
		length = level.Length.V
	}
	t.Lengths[Pair{int64(slices.Index(statuses, level.Status)), length}]++
	if level.Steps.OK {
		t.Steps[Pair{level.Steps.V, length}]++
	}
	if level.Difficulty.OK {
		key := Pair{length, bin(level.Difficulty.V)}
		t.Difficulties[key] = t.Difficulties[key].plus(summaryOf(level.Difficulty.V))
	}
	for i, metric := range ratedMetrics {
		if value := metric.of(level); value.OK {
			t.Ratings[i].add(Rating{summaryOf(value.V), summaryOf(level.WinRandom.V)})
		}
	}
	if level.Nodes.OK {
		t.Effort[bits.Len64(uint64(level.Nodes.V))]++
	}
	t.Samples.add(level)
}

// RatingOf returns the value that a level adds to one metric of the ratings table, if it adds any.
func RatingOf(level *row.Level, metric string) row.Opt[float64] {
	for _, rated := range ratedMetrics {
		if rated.name == metric {
			return rated.of(level)
		}
	}
	return row.Opt[float64]{}
}

func bin(difficulty float64) int64 { return int64(math.Floor(max(0, difficulty) / row.DifficultyBin)) }

// Merge adds the counts of the levels that follow t's.
func (t *Levels) Merge(other *Levels) {
	t.Count += other.Count
	t.Draws.Merge(other.Draws)
	addCounts(t.Lengths, other.Lengths)
	addCounts(t.Steps, other.Steps)
	for key, summary := range other.Difficulties {
		t.Difficulties[key] = t.Difficulties[key].plus(summary)
	}
	for i, rating := range other.Ratings {
		t.Ratings[i].add(rating)
	}
	for i, count := range other.Effort {
		t.Effort[i] += count
	}
	t.Positions.merge(&other.Positions)
	t.Samples.merge(&other.Samples)
}

func addCounts[K comparable](sum, counts map[K]int64) {
	for key, count := range counts {
		sum[key] += count
	}
}

// Encode returns the pieces that DecodeLevels reads end to end. The ids, which grow with the part, are not copied.
func (t *Levels) Encode() ([][]byte, error) {
	var out bytes.Buffer
	counts := *t
	counts.IDs = nil
	err := gob.NewEncoder(&out).Encode(&counts)
	return [][]byte{out.Bytes(), t.IDs}, err
}

// DecodeLevels reads what Encode wrote. The ids stay in data.
func DecodeLevels(data []byte) (*Levels, error) {
	t, rest := NewLevels(), bytes.NewBuffer(data)
	err := gob.NewDecoder(rest).Decode(t)
	t.IDs = rest.Bytes()
	return t, err
}

// AppendTo adds a job's rows to the tables of lengths, draws, steps, difficulties, ratings, effort and samples.
func (t *Levels) AppendTo(tables *row.Tables, job string) {
	for _, key := range sortedPairs(t.Lengths) {
		tables.Lengths = append(tables.Lengths, row.Length{Job: job, Status: statuses[key[0]], Length: proved(key[1]), Count: t.Lengths[key]})
	}
	for i, count := range t.Draws.Outcomes {
		if count > 0 {
			tables.Draws = append(tables.Draws, row.Draw{Job: job, Outcome: outcomes[i], Count: count})
		}
	}
	for _, key := range sortedPairs(t.Steps) {
		tables.Steps = append(tables.Steps, row.Step{Job: job, Steps: key[0], Length: proved(key[1]), Count: t.Steps[key]})
	}
	for _, key := range sortedPairs(t.Difficulties) {
		s := t.Difficulties[key]
		tables.Difficulties = append(tables.Difficulties, row.Difficulty{
			Job: job, Length: proved(key[0]), Difficulty: float64(key[1]) * row.DifficultyBin, Count: s.Count,
			Min: row.Some(s.Min), Mean: row.Some(s.mean()), Max: row.Some(s.Max),
		})
	}
	for i, rating := range t.Ratings {
		if s := rating.Metric; s.Count > 0 {
			tables.Ratings = append(tables.Ratings, row.Rating{
				Job: job, Metric: ratedMetrics[i].name, Count: s.Count, Min: s.Min, Mean: s.mean(), Max: s.Max, WinRandom: rating.WinRandom.mean(),
			})
		}
	}
	for width, count := range t.Effort {
		if count > 0 {
			tables.Effort = append(tables.Effort, row.Effort{Job: job, Nodes: int64(uint64(1) << width >> 1), Count: count})
		}
	}
	tables.Samples = t.Samples.appendTo(tables.Samples)
}

func proved(length int64) row.Opt[int64] {
	if length == none {
		return row.Opt[int64]{}
	}
	return row.Some(length)
}

func sortedPairs[V any](counts map[Pair]V) []Pair {
	return slices.SortedFunc(maps.Keys(counts), func(a, b Pair) int {
		return cmp.Or(cmp.Compare(a[0], b[0]), cmp.Compare(a[1], b[1]))
	})
}
