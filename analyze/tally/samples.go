package tally

import (
	"maps"
	"slices"

	"github.com/puzzlemill/puzzlemill/datasets/row"
)

// samplesPerPick is the number of levels of each pick.
const samplesPerPick = 3

// Samples keeps the few levels that a report shows. Levels must come in order, since the earlier wins a tie.
type Samples struct {
	ByDifficulty, ByLength Ranking // of the levels with and without a difficulty
	Unsolvable, Unknown    Shortlist
}

// A Ranking keeps the easiest and the hardest levels. It also keeps the first few of each band, because it is known only
// at the end which band holds the median, and so gives the typical levels.
type Ranking struct {
	Easiest, Hardest Shortlist
	Bands            map[int64]*Band
}

// A Band is the levels of one length, or of one bin of difficulty.
type Band struct {
	Count int64
	First Shortlist
}

// A Shortlist is the distinct levels with the lowest scores, lowest first.
type Shortlist []Scored

// Scored is a level on a Shortlist.
type Scored struct {
	Score Score
	Level row.Level
}

// A Score is a difficulty, and a length that breaks its ties.
type Score [2]float64

func (s Score) below(other Score) bool { return s[0] < other[0] || s[0] == other[0] && s[1] < other[1] }

func newSamples() Samples {
	return Samples{ByDifficulty: Ranking{Bands: map[int64]*Band{}}, ByLength: Ranking{Bands: map[int64]*Band{}}}
}

func (s *Shortlist) offer(score Score, level *row.Level) {
	if len(*s) == samplesPerPick && !score.below((*s)[samplesPerPick-1].Score) {
		return
	}
	if slices.ContainsFunc(*s, func(held Scored) bool { return held.Level.ID == level.ID }) {
		return
	}
	at := len(*s)
	for at > 0 && score.below((*s)[at-1].Score) {
		at--
	}
	*s = slices.Insert(*s, at, Scored{score, *level})
	*s = (*s)[:min(len(*s), samplesPerPick)]
}

func (s *Shortlist) merge(other Shortlist) {
	for i := range other {
		s.offer(other[i].Score, &other[i].Level)
	}
}

func (s *Samples) add(level *row.Level) {
	switch {
	case level.Status == row.Unsolvable:
		s.Unsolvable.offer(Score{}, level)
	case level.Status == row.Unknown:
		s.Unknown.offer(Score{}, level)
	case level.UpperBound.V == 0: // invalid, or solved before the first move
	case level.Difficulty.OK:
		s.ByDifficulty.add(Score{level.Difficulty.V, float64(level.UpperBound.V)}, bin(level.Difficulty.V), level)
	default:
		s.ByLength.add(Score{0, float64(level.UpperBound.V)}, level.UpperBound.V, level)
	}
}

func (r *Ranking) add(score Score, band int64, level *row.Level) {
	r.Easiest.offer(score, level)
	r.Hardest.offer(Score{-score[0], -score[1]}, level)
	b := r.band(band)
	b.Count++
	b.First.offer(Score{}, level)
}

func (r *Ranking) band(key int64) *Band {
	b := r.Bands[key]
	if b == nil {
		b = new(Band)
		r.Bands[key] = b
	}
	return b
}

func (s *Samples) merge(other *Samples) {
	s.Unsolvable.merge(other.Unsolvable)
	s.Unknown.merge(other.Unknown)
	s.ByDifficulty.merge(&other.ByDifficulty)
	s.ByLength.merge(&other.ByLength)
}

func (r *Ranking) merge(other *Ranking) {
	r.Easiest.merge(other.Easiest)
	r.Hardest.merge(other.Hardest)
	for key, from := range other.Bands {
		to := r.band(key)
		to.Count += from.Count
		to.First.merge(from.First)
	}
}

func (r *Ranking) typical() Shortlist {
	var total, below int64
	for _, b := range r.Bands {
		total += b.Count
	}
	for _, key := range slices.Sorted(maps.Keys(r.Bands)) {
		if below += r.Bands[key].Count; 2*below >= total {
			return r.Bands[key].First
		}
	}
	return nil
}

func (s *Samples) appendTo(rows []row.Sample) []row.Sample {
	ranking := &s.ByDifficulty
	if len(ranking.Bands) == 0 {
		ranking = &s.ByLength
	}
	picks := []string{row.Easiest, row.Typical, row.Hardest, row.Unsolvable, row.Unknown}
	for i, list := range []Shortlist{ranking.Easiest, ranking.typical(), ranking.Hardest, s.Unsolvable, s.Unknown} {
		for _, held := range list {
			rows = append(rows, row.Sample{Pick: picks[i], Level: held.Level})
		}
	}
	return rows
}
