// Package calibration predicts the pass rates of levels from a game's telemetry of other levels.
//
// This package serves puzzlemill's own packages, and its names are not stable.
package calibration

import (
	"context"
	"fmt"
	"io"
	"maps"
	"math"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/puzzlemill/puzzlemill/datasets"
	"github.com/puzzlemill/puzzlemill/datasets/levelcolumn"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
)

const (
	fewLevels   = 25 // a fit to fewer played levels than this gets a warning
	spareLevels = 4  // a fit needs this many more played levels than it has features
)

// Options say what to calibrate on.
type Options struct {
	Reading  datasets.TelemetryOptions // Fit sets its Features and Identify
	Features []string                  // none means the default ones
	Catalog  *Catalog                  // made for the same features; nil if the telemetry alone has the levels
}

// A calibration is the work of one call of Fit.
type calibration struct {
	Options
	telemetry *datasets.Telemetry
	result    *Result

	candidates []string // the features that are read
	chosen     []int    // the features that are fitted, by their places among the candidates
	listed     []*level // the levels that get a prediction
	played     []*level // the levels that have attempts
	fitted     []*level // the played levels that have every chosen feature

	regression   *regression
	withoutWidth *regression // nil unless width is a default feature
}

// Fit reads telemetry, and returns a model with what there is to say about it. The name is for messages.
func Fit(ctx context.Context, r io.Reader, name string, options Options) (*Model, *Result, error) {
	// The attempts are most of the heap and hold no pointers, so collecting often costs little and halves the peak.
	defer debug.SetGCPercent(debug.SetGCPercent(25))
	c := &calibration{Options: options, candidates: candidates(options.Features), result: &Result{File: name}}
	reading := options.Reading
	for _, feature := range c.candidates {
		// If there is a run, its own column counts, since the unplayed levels have that too.
		if column := columnOf(feature); !c.inCatalog(feature) && !slices.Contains(reading.Features, column) {
			reading.Features = append(reading.Features, column)
		}
	}
	if c.Catalog != nil {
		reading.Identify = c.Catalog.identify
	}
	var err error
	if c.telemetry, err = datasets.ReadTelemetry(ctx, r, name, reading); err != nil {
		return nil, nil, err
	}
	for _, step := range []func() error{c.match, c.checkKind, c.chooseFeatures, func() error { return c.observe(ctx) }} {
		if err := step(); err != nil {
			return nil, c.result, inputerr.At(name, 0, err)
		}
	}
	model, err := c.conclude(ctx)
	return model, c.result, err
}

func (c *calibration) inCatalog(feature string) bool {
	return c.Catalog != nil && levelcolumn.Find(columnOf(feature)) != nil
}

func (c *calibration) warnf(format string, args ...any) {
	c.result.Warnings = append(c.result.Warnings, fmt.Sprintf(format, args...))
}

// match gives each level of the telemetry its level of the catalog, and says what was read.
func (c *calibration) match() error {
	c.result.Read, c.result.Unmatched, c.result.Impossible = c.telemetry.Read, []string{}, append([]datasets.ImpossibleRows{}, c.telemetry.Impossible...)
	var unmatched []string
	for i := range c.telemetry.Levels {
		played := &c.telemetry.Levels[i]
		var l *level
		if c.Catalog == nil {
			l = &level{id: played.Name, label: played.Name, features: slices.Repeat([]float64{math.NaN()}, len(c.candidates))}
			c.listed = append(c.listed, l)
		} else if l = c.Catalog.byID[played.Name]; l == nil {
			c.result.Unmatched, unmatched = append(c.result.Unmatched, played.Name), append(unmatched, phrase.Quote(played.Name))
			continue
		}
		for f, feature := range c.candidates {
			if x, given := played.Features[columnOf(feature)]; given {
				l.features[f] = valueOf(feature, x)
			}
		}
		if played.Attempts > 0 {
			l.played, l.playedAt, c.played = played, i, append(c.played, l)
		}
	}
	for _, rows := range c.telemetry.Impossible {
		var lines []string
		for _, line := range rows.Lines {
			lines = append(lines, fmt.Sprint(line))
		}
		if rows.Count > int64(len(lines)) {
			lines = append(lines, "more")
		}
		c.warnf("Left out %s, where %s: line %s.", phrase.Count(rows.Count, "row"), rows.Reason, phrase.List(lines))
	}
	if c.Catalog == nil {
		return nil
	}
	c.listed = c.Catalog.listed
	if how := slices.Sorted(maps.Keys(c.Catalog.matchedBy)); how != nil {
		c.result.Read += "; matched levels by " + strings.Join(how, " and by ")
	}
	if unmatched != nil {
		c.warnf("Left out %s for matching no id, name, slot or board, or more than one: %s.", phrase.Count(len(unmatched), "level"), phrase.Some(unmatched))
	}
	if c.Catalog.refilled {
		c.warnf("A slot whose level was replaced has had several, so its number matches none. Log the levels' ids to tell them apart.")
	}
	if slots := c.Catalog.slots; c.Catalog.matchedBy[bySlot] && slices.Contains(c.result.Unmatched, "0") && slots[len(slots)] != nil && slots[len(slots)].played == nil {
		return inputerr.Inputf("it has a level 0 and no level %d, so it may count levels from 0, and slots count from 1; add 1 to each, or take out level 0 if it is no slot", len(slots))
	}
	return nil
}

// checkKind keeps to the levels of the one puzzle that was played.
func (c *calibration) checkKind() error {
	if len(c.played) == 0 {
		return inputerr.Inputf("no level that was played is in the run or the pack; level must be an id, a name, a slot or a board of theirs")
	}
	other := func(l *level) bool { return l.puzzle != c.played[0].puzzle }
	if at := slices.IndexFunc(c.played, other); at >= 0 {
		return inputerr.Inputf("it has both %s and %s levels, whose features do not compare; calibrate each puzzle by itself", c.played[0].puzzle, c.played[at].puzzle)
	}
	all := len(c.listed)
	if c.listed = slices.DeleteFunc(slices.Clone(c.listed), other); len(c.listed) < all {
		c.warnf("No prediction is made for %s of other puzzles than %s.", phrase.Count(all-len(c.listed), "level"), c.played[0].puzzle)
	}
	return nil
}

// valuesOf returns a candidate's values in the played levels that have it.
func (c *calibration) valuesOf(candidate int) (values []float64) {
	for _, l := range c.played {
		if !math.IsNaN(l.features[candidate]) {
			values = append(values, l.features[candidate])
		}
	}
	return values
}

// chooseFeatures takes those that were asked for, or else the default ones that nearly all the played levels have.
func (c *calibration) chooseFeatures() error {
	most := 0
	for candidate := range c.candidates {
		most = max(most, len(c.valuesOf(candidate)))
	}
	var flat []int
	for candidate, name := range c.candidates {
		values, asked := c.valuesOf(candidate), slices.Contains(c.Features, name)
		byDefault := len(c.Features) == 0 && slices.Contains(defaultFeatures, name) && values != nil && 10*len(values) >= 9*most
		switch {
		case asked && values == nil && c.inCatalog(name):
			return inputerr.Inputf("no level that was played has %s in the run or the pack; leave it out of --features, or give a run with metrics", name)
		case asked && values == nil:
			return inputerr.Inputf("no level that was played has the feature %s; name a numeric column of the telemetry, or give a run and name one of its own, such as length or difficulty", phrase.Quote(name))
		case !asked && !byDefault:
		case hardlyVaries(name, values):
			flat = append(flat, candidate)
			c.warnf("The played levels hardly differ in %s, so it is not fitted.", columnOf(name))
		default:
			c.chosen = append(c.chosen, candidate)
		}
	}
	if c.chosen == nil {
		c.chosen = flat // the fit is then a constant, which still shows the levels that are far off
	}
	if c.chosen == nil {
		return inputerr.Inputf("there is nothing to predict from; give the run or the pack that has its levels, or name its own numeric columns with --features")
	}
	for _, candidate := range c.chosen {
		c.result.Features = append(c.result.Features, c.candidates[candidate])
	}
	return nil
}

func (c *calibration) featuresOf(l *level) (values []float64) {
	for _, candidate := range c.chosen {
		values = append(values, l.features[candidate])
	}
	return values
}

// observe settles what a pass rate is, and finds each played level's.
func (c *calibration) observe(ctx context.Context) (err error) {
	c.result.PassRate = WinsOverAttempts
	var shares []float64
	if attempts := c.telemetry.FirstAttempts; attempts == nil {
		c.warnf("These are the pass rates of those who reached each level, and weak players leave early. " +
			"For the rates of all players, give a row for each attempt, and name its player's column with --column player=NAME.")
	} else {
		// Levels that match nothing are included, since they still tell how strong their players are.
		c.result.PassRate = FirstAttemptShare
		if shares, err = shareOfAllPlayers(ctx, attempts, len(c.telemetry.Levels)); err != nil {
			return err
		}
	}
	var lacking []string
	for _, l := range c.played {
		wins, attempts := float64(l.played.Wins), float64(l.played.Attempts)
		seen := observation{c.featuresOf(l), observe(wins, attempts), wins / attempts}
		if shares != nil {
			share := shares[l.playedAt]
			seen.logOdds, seen.rate = math.Log(share/(1-share)), share
		}
		if l.seen = &seen; !complete(seen.features) {
			lacking = append(lacking, phrase.Quote(l.label))
		} else {
			c.fitted = append(c.fitted, l)
		}
	}
	if lacking != nil {
		c.warnf("Left out of the fit %s for lack of %s: %s.", phrase.Count(len(lacking), "played level"), phrase.Choice(c.result.Features), phrase.Some(lacking))
	}
	if least := len(c.chosen) + spareLevels; len(c.fitted) < least {
		return inputerr.Inputf("it has %s to learn from, and a fit to %s needs at least %d; give more levels, or fewer --features",
			phrase.Count(len(c.fitted), "played level"), phrase.Count(len(c.chosen), "feature"), least)
	}
	if len(c.fitted) < fewLevels {
		c.warnf("Only %d levels were played. Below %d the fit and its errors are rough.", len(c.fitted), fewLevels)
	}
	return nil
}
