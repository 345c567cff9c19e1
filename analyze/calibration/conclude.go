package calibration

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
)

const (
	intervalShare = 0.9

	// A level is a surprise if it is outside this interval, and so far from its prediction in pass rate.
	surpriseShare = 0.95
	surpriseGap   = 0.1
)

// conclude fits the model, tests it, and predicts.
func (c *calibration) conclude(ctx context.Context) (*Model, error) {
	seen := make([]observation, len(c.fitted))
	for i, l := range c.fitted {
		seen[i] = *l.seen
	}
	r := fit(seen)
	if err := c.test(ctx, seen, r); err != nil {
		return nil, err
	}
	model := c.model(seen, r)
	c.predict(model, r)
	c.findSurprises(r)
	return model, nil
}

// test measures the errors of the model and of its baselines, all on levels that were left out of the fit.
func (c *calibration) test(ctx context.Context, seen []observation, r *regression) error {
	held, err := holdOut(ctx, seen)
	if err != nil {
		return err
	}
	result, gaps, reach := c.result, misses(seen, held), r.quantile(intervalShare)
	result.Levels, result.Error, result.Beats = len(seen), stat.Mean(gaps, nil), BeatsClearly
	covered := 0
	for i, l := range c.fitted {
		l.held = held[i]
		margin := reach * math.Sqrt(held[i].variance+seen[i].variance)
		if math.Abs(seen[i].logOdds-held[i].logOdds) <= margin {
			covered++
		}
		result.HeldOut = append(result.HeldOut, HeldOut{
			Level: l.id, Observed: seen[i].rate,
			Predicted: logistic(held[i].logOdds), Low: logistic(held[i].logOdds - margin), High: logistic(held[i].logOdds + margin),
		})
	}
	result.Coverage = float64(covered) / float64(len(seen))

	baseline := func(features func(*level) []float64) (float64, error) {
		simpler := slices.Clone(seen)
		for i, l := range c.fitted {
			simpler[i].features = features(l)
		}
		held, err := holdOut(ctx, simpler)
		if err != nil {
			return 0, err
		}
		theirs := misses(seen, held)
		gain, deviation := stat.MeanStdDev(floats.SubTo(make([]float64, len(seen)), theirs, gaps), nil)
		if gain < 1e-9 {
			result.Beats = DoesNotBeat
		} else if gain < 2*stat.StdErr(deviation, float64(len(seen))) && result.Beats == BeatsClearly {
			result.Beats = BeatsWithinNoise
		}
		return stat.Mean(theirs, nil), nil
	}
	if result.Baselines.Constant, err = baseline(func(*level) []float64 { return nil }); err != nil {
		return err
	}
	length := slices.Index(c.candidates, "length")
	if slices.ContainsFunc(c.fitted, func(l *level) bool { return math.IsNaN(l.features[length]) }) {
		c.warnf("Not every level has a length, so the model is not compared with length alone.")
		return nil
	}
	result.Baselines.Length.OK = true
	result.Baselines.Length.V, err = baseline(func(l *level) []float64 { return l.features[length : length+1] })
	return err
}

func (c *calibration) model(seen []observation, r *regression) *Model {
	m := &Model{
		Format: plan.Format, PassRate: c.result.PassRate, Features: c.result.Features, Intercept: r.coefficients[0], Spread: r.spread,
		Levels: c.result.Levels, Error: c.result.Error, Baselines: c.result.Baselines, Played: map[string]float64{},
	}
	for f := range m.Features {
		coefficient, span := r.coefficients[f+1]/r.scales[f], [2]float64{math.Inf(1), math.Inf(-1)}
		for _, o := range seen {
			span = [2]float64{min(span[0], o.features[f]), max(span[1], o.features[f])}
		}
		m.Intercept, m.Coefficients, m.Ranges = m.Intercept-coefficient*r.means[f], append(m.Coefficients, coefficient), append(m.Ranges, span)
	}
	if c.Catalog == nil {
		return m
	}
	m.Puzzle = row.Some(c.fitted[0].puzzle)
	m.DifficultyModel.V, m.DifficultyModel.OK = c.Catalog.Models[m.Puzzle.V]
	rules := map[row.JSON]bool{}
	for _, l := range c.fitted {
		rules[l.rules] = true
		blended, _ := c.estimate(l, r)
		m.Played[l.id] = math.Round(1e6*logistic(blended.logOdds)) / 1e6
	}
	m.Rules = slices.Sorted(maps.Keys(rules))
	return m
}

// estimate blends what was seen of a played level with what the others predict for it.
func (c *calibration) estimate(l *level, r *regression) (e estimate, ok bool) {
	switch features := c.featuresOf(l); {
	case features == nil && l.seen == nil:
		return e, false
	case features == nil:
		return l.seen.estimate, true
	case l.seen == nil:
		return r.predict(features), true
	}
	return l.held.blend(l.seen.estimate), true
}

func (c *calibration) predict(m *Model, r *regression) {
	reach := r.quantile(intervalShare)
	var outside, lacking []string
	for _, l := range c.listed {
		p := Prediction{Level: l.id, Name: l.label}
		if e, ok := c.estimate(l, r); ok {
			margin := reach * math.Sqrt(e.variance)
			p.Predicted, p.Low, p.High = row.Some(logistic(e.logOdds)), row.Some(logistic(e.logOdds-margin)), row.Some(logistic(e.logOdds+margin))
		} else {
			lacking = append(lacking, phrase.Quote(l.label))
		}
		if l.played != nil {
			p.Attempts, p.Observed = l.played.Attempts, row.Some(float64(l.played.Wins)/float64(l.played.Attempts))
			p.Corrected = row.Opt[float64]{V: l.seen.rate, OK: c.result.PassRate == FirstAttemptShare}
		} else if what := m.outside(l.rules, c.featuresOf(l)); what != "" && p.Predicted.OK {
			p.Outside, outside = row.Some(what), append(outside, phrase.Quote(l.label)+" in "+what)
		}
		c.result.Predictions = append(c.result.Predictions, p)
	}
	if outside != nil {
		c.warnf("Trust the predictions less for %s far outside what was played: %s.", phrase.Count(len(outside), "level"), phrase.Some(outside))
	}
	if lacking != nil {
		c.warnf("No prediction is made for %s without %s: %s.", phrase.Count(len(lacking), "unplayed level"), phrase.Choice(m.Features), phrase.Some(lacking))
	}
}

// findSurprises lists the played levels that are far from their predictions, the furthest first.
func (c *calibration) findSurprises(r *regression) {
	reach := r.quantile(surpriseShare)
	c.result.Surprises = []Surprise{}
	gap := func(l *level) float64 { return math.Abs(l.seen.rate - logistic(l.held.logOdds)) }
	offered := map[*level]bool{}
	for _, l := range slices.SortedStableFunc(slices.Values(c.fitted), func(a, b *level) int { return cmp.Compare(gap(b), gap(a)) }) {
		if gap(l) < surpriseGap || math.Abs(l.seen.logOdds-l.held.logOdds) <= reach*math.Sqrt(l.held.variance+l.seen.variance) {
			continue
		}
		c.result.Surprises = append(c.result.Surprises, Surprise{
			Candidate: Candidate{Level: l.id, Name: l.label, Board: l.board, Puzzle: l.puzzle, Rules: l.rules, Predicted: logistic(l.held.logOdds)},
			Attempts:  l.played.Attempts, Observed: l.seen.rate, Alternates: c.alternates(l, r, offered),
		})
	}
}

// alternates returns up to three levels that should come nearer than a level did to what was expected of it: its
// alternates in a pack, or in a run unplayed levels of its job that are not offered already.
func (c *calibration) alternates(l *level, r *regression, offered map[*level]bool) []Candidate {
	const most = 3
	pool, wanted := l.alternates, logistic(l.held.logOdds)
	if c.Catalog == nil || !c.Catalog.isPack {
		pool = slices.DeleteFunc(slices.Clone(c.listed), func(other *level) bool { return other.played != nil || other.job != l.job })
	}
	type option struct {
		*level
		rate float64
	}
	var options []option
	for _, other := range pool {
		if e, ok := c.estimate(other, r); ok && math.Abs(logistic(e.logOdds)-wanted) < math.Abs(l.seen.rate-wanted) {
			options = append(options, option{other, logistic(e.logOdds)})
		}
	}
	slices.SortStableFunc(options, func(a, b option) int { return cmp.Compare(math.Abs(a.rate-wanted), math.Abs(b.rate-wanted)) })
	better := []Candidate{}
	for _, o := range options {
		if len(better) < most && !offered[o.level] {
			offered[o.level] = true
			better = append(better, Candidate{Level: o.id, Name: o.label, Board: o.board, Puzzle: o.puzzle, Rules: o.rules, Predicted: o.rate})
		}
	}
	return better
}
