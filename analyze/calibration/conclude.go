package calibration

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
)

const (
	intervalShare = 0.9

	// A surprise is at least surpriseGap from its prediction in pass rate, and outside the interval of surpriseShare.
	// Several surprises widen that interval enough to hide each other, so it is enough instead to lie outlierScore
	// deviations from the median miss, with the deviation taken from a median too (Iglewicz and Hoaglin, 1993).
	surpriseGap   = 0.1
	surpriseShare = 0.95
	outlierScore  = 3.5
)

// conclude fits the model, tests it, and predicts.
func (c *calibration) conclude(ctx context.Context) (*Model, error) {
	seen := make([]observation, len(c.fitted))
	for i, l := range c.fitted {
		seen[i] = *l.seen
	}
	c.regression = fit(c.result.Features, seen)
	if len(c.Features) == 0 && slices.Contains(c.result.Features, logWidth) {
		// A large level has no width, and nor has any of an older run, so a second fit serves those.
		others := slices.Clone(seen)
		for i := range others {
			others[i].features = withoutWidth(c.result.Features, seen[i].features)
		}
		c.withoutWidth = fit(c.result.Features, others)
	}
	if err := c.test(ctx, seen); err != nil {
		return nil, err
	}
	model := c.model()
	c.predict(model)
	c.findSurprises()
	if c.Catalog != nil && c.Catalog.pack != nil {
		c.result.Mend = newMend(c.Catalog.pack, c.Catalog.packPath, c.result.Surprises)
	}
	return model, nil
}

// test measures the errors of the model and of its baselines, all on levels that were left out of the fit.
func (c *calibration) test(ctx context.Context, seen []observation) error {
	held, err := holdOut(ctx, c.result.Features, seen)
	if err != nil {
		return err
	}
	result, gaps, reach := c.result, misses(seen, held), c.regression.quantile(intervalShare)
	result.Levels, result.Error, result.Beats = len(seen), stat.Mean(gaps, nil), BeatsClearly
	covered := 0
	for i, l := range c.fitted {
		l.held = &held[i]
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

	baseline := func(names []string, features func(*level) []float64) (float64, error) {
		simpler := slices.Clone(seen)
		for i, l := range c.fitted {
			simpler[i].features = features(l)
		}
		held, err := holdOut(ctx, names, simpler)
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
	if result.Baselines.Constant, err = baseline(nil, func(*level) []float64 { return nil }); err != nil {
		return err
	}
	length := slices.Index(c.candidates, "length")
	if slices.ContainsFunc(c.fitted, func(l *level) bool { return math.IsNaN(l.features[length]) }) {
		c.warnf("Not every level has a length, so the model is not compared with length alone.")
		return nil
	}
	result.Baselines.Length.OK = true
	result.Baselines.Length.V, err = baseline([]string{"length"}, func(l *level) []float64 { return l.features[length : length+1] })
	return err
}

func (c *calibration) model() *Model {
	m := &Model{
		Format: plan.Format, PassRate: c.result.PassRate, Features: c.result.Features, Line: c.regression.line(), Spread: c.regression.spread,
		Levels: c.result.Levels, Error: c.result.Error, Baselines: c.result.Baselines, Played: map[string]float64{},
	}
	if c.withoutWidth != nil {
		m.WithoutWidth = new(c.withoutWidth.line())
	}
	for f := range m.Features {
		least, most := math.Inf(1), math.Inf(-1)
		for _, l := range c.fitted {
			least, most = min(least, l.seen.features[f]), max(most, l.seen.features[f])
		}
		if leastScale(m.Features[f]) > 0 { // an older run's difficulties were not rounded
			least, most = math.Floor(row.RoundBits(least)*1e6)/1e6, math.Ceil(row.RoundBits(most)*1e6)/1e6
		}
		m.Ranges = append(m.Ranges, [2]float64{least, most})
	}
	if c.Catalog == nil {
		return m
	}
	m.Puzzle = row.Some(c.fitted[0].puzzle)
	m.DifficultyModel.V, m.DifficultyModel.OK = c.Catalog.Models[m.Puzzle.V]
	rules := map[row.JSON]bool{}
	for _, l := range c.played {
		rules[l.rules] = true
		blended, _ := c.estimate(l)
		m.Played[l.id] = math.Round(1e6*logistic(blended.logOdds)) / 1e6
	}
	m.Rules = slices.Sorted(maps.Keys(rules))
	return m
}

// expect returns what the other levels predict for a level, if it has the features.
func (c *calibration) expect(l *level) (e estimate, ok bool) {
	features := c.featuresOf(l)
	switch narrow := withoutWidth(c.result.Features, features); {
	case l.held != nil:
		return *l.held, true
	case complete(features):
		return c.regression.predict(features), true
	case c.withoutWidth != nil && complete(narrow):
		return c.withoutWidth.predict(narrow), true
	}
	return e, false
}

// estimate blends what the other levels predict for a level with what was seen of it.
func (c *calibration) estimate(l *level) (e estimate, ok bool) {
	switch e, ok = c.expect(l); {
	case l.seen == nil:
		return e, ok
	case !ok:
		return l.seen.estimate, true
	}
	return e.blend(l.seen.estimate), true
}

func (c *calibration) predict(m *Model) {
	reach := c.regression.quantile(intervalShare)
	var outside, lacking []string
	for _, l := range c.listed {
		p := Prediction{Level: l.id, Name: l.label}
		if e, ok := c.estimate(l); ok {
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

// findSurprises lists the played levels that are far from their predictions, the furthest first. A retired level is
// none, since it has been dealt with.
func (c *calibration) findSurprises() {
	reach := c.regression.quantile(surpriseShare)
	usual, deviation := c.usualMiss()
	var far []*level
	wanted := map[*level]float64{}
	gap := func(l *level) float64 { return math.Abs(l.seen.rate - wanted[l]) }
	for _, l := range c.played {
		e, ok := c.expect(l)
		wanted[l] = logistic(e.logOdds)
		miss := l.seen.logOdds - e.logOdds
		outside := math.Abs(miss) > reach*math.Sqrt(e.variance+l.seen.variance)
		outlier := math.Abs(miss-usual) > outlierScore*max(deviation, math.Sqrt(l.seen.variance))
		if ok && !l.retired && gap(l) >= surpriseGap && (outside || outlier) {
			far = append(far, l)
		}
	}
	slices.SortStableFunc(far, func(a, b *level) int { return cmp.Compare(gap(b), gap(a)) })
	c.result.Surprises = []Surprise{}
	offered := map[*level]bool{}
	for _, l := range far {
		s := Surprise{
			Candidate: l.candidate(wanted[l]), Slot: row.Opt[int]{V: l.slot, OK: l.slot > 0}, Verdict: TooEasy,
			Attempts: l.played.Attempts, Observed: l.seen.rate, Alternates: c.alternates(l, wanted[l], offered),
		}
		if s.Observed < s.Predicted {
			s.Verdict = TooHard
		}
		c.result.Surprises = append(c.result.Surprises, s)
	}
}

// usualMiss returns the median by which the fitted levels' log odds exceed their predictions, and the standard deviation
// that normal misses would have if they lay as close to it.
func (c *calibration) usualMiss() (median, deviation float64) {
	misses := make([]float64, len(c.fitted))
	for i, l := range c.fitted {
		misses[i] = l.seen.logOdds - l.held.logOdds
	}
	slices.Sort(misses)
	median = misses[len(misses)/2]
	for i := range misses {
		misses[i] = math.Abs(misses[i] - median)
	}
	slices.Sort(misses)
	return median, misses[len(misses)/2] / distuv.UnitNormal.Quantile(0.75)
}

func (l *level) candidate(predicted float64) Candidate {
	return Candidate{
		Level: l.id, Name: l.label, Board: l.board, Predicted: predicted,
		Puzzle: l.puzzle, Rules: l.rules, Length: l.length, Solution: l.solution,
	}
}

// alternates returns up to three levels that should come nearer than a level did to what was expected of it: its
// alternates in a pack, or in a run unplayed levels of its job that are not offered already.
func (c *calibration) alternates(l *level, wanted float64, offered map[*level]bool) []Candidate {
	const most = 3
	pool := l.alternates
	if c.Catalog == nil || c.Catalog.pack == nil {
		pool = slices.DeleteFunc(slices.Clone(c.listed), func(other *level) bool { return other.played != nil || other.job != l.job })
	}
	type option struct {
		*level
		rate float64
	}
	var options []option
	for _, other := range pool {
		if e, ok := c.estimate(other); ok && math.Abs(logistic(e.logOdds)-wanted) < math.Abs(l.seen.rate-wanted) {
			options = append(options, option{other, logistic(e.logOdds)})
		}
	}
	slices.SortStableFunc(options, func(a, b option) int { return cmp.Compare(math.Abs(a.rate-wanted), math.Abs(b.rate-wanted)) })
	better := []Candidate{}
	for _, o := range options {
		if len(better) < most && !offered[o.level] {
			offered[o.level] = true
			better = append(better, o.candidate(o.rate))
		}
	}
	return better
}
