package reports

import (
	"cmp"
	"fmt"
	"html/template"
	"slices"
	"strings"

	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/reports/internal/chart"
)

// A figure is a chart with its title and a word on how to read it.
type figure struct {
	Title, Note string
	SVG         template.HTML
	Legend      []swatch
	Readout     *readout
	Counts      []tally  // the chart's own figures
	Tiers       []swatch // the key to a curve's colours
	Browse      string   // the fields of a level that X and Y show, if a click on the chart leads to the browser
}

// A swatch is one entry of a chart's key: a heat map's shade, or the colour of a tier.
type swatch struct {
	Shade int
	Label string
}

type playableFinding struct {
	finding
	Level *playable
}

// A cardTable is what web/cards.js deals.
type cardTable struct {
	Seats []string     `json:"seats"`
	Deals []storedDeal `json:"deals"`
}

const pooledNote = " There are too many levels to draw, so each stretch of them shows only its lowest and its highest."

const lengthAxis, difficultyAxis = "Shortest length", "Difficulty (bits)"

func (s *section) drawLevels() error {
	s.LevelSet, s.added = newLevelSet(s.ID, s.Name, s.options), map[int64]*playable{}
	if err := s.addPicks(); err != nil {
		return err
	}
	s.drawLengths()
	s.drawSteps()
	s.drawDifficulty()
	s.drawEffort()
	s.drawHeatMap(s.Levels.view.heatMap)
	if s.Levels.Audit == nil {
		return nil
	}
	return s.drawAudit()
}

func (s *section) drawLengths() {
	n := s.Levels.Lengths
	if n.Optimal == 0 {
		return
	}
	marks := []chart.Mark{{At: float64(n.P5), Label: "5%"}, {At: n.Middle, Label: "median"}, {At: float64(n.P95), Label: "95%"}}
	note := fmt.Sprintf("At least half are from %d to %d, and at least nine in ten from %d to %d.", n.P25, n.P75, n.P5, n.P95)
	before := lengthCounts(s.before)
	if before != nil {
		note += " The line is the earlier run, scaled to as many levels."
	}
	s.Charts = append(s.Charts, figure{
		Title: "Shortest length", Note: note, Browse: "length",
		SVG: chart.Histogram(chart.Axes{X: lengthAxis, Y: "Levels"}, lengthCounts(s.tables.Lengths), before, marks),
	})
}

// cluster stands for count levels that share a whole x, and whose y lies from bin to bin+width.
func cluster(x int64, bin, width, mean float64, count int64) chart.Cluster {
	return chart.Cluster{
		Mean: chart.Point{X: float64(x), Y: mean}, Count: float64(count),
		From: chart.Point{X: float64(x), Y: bin}, Below: chart.Point{X: float64(x + 1), Y: bin + width},
	}
}

func (s *section) drawSteps() {
	var clusters []chart.Cluster
	for _, r := range s.tables.Steps {
		clusters = append(clusters, when(r.Length.OK, cluster(r.Steps, float64(r.Length.V), 1, float64(r.Length.V), r.Count))...)
	}
	// With one number of steps, this would be the histogram again.
	if !slices.ContainsFunc(clusters, func(c chart.Cluster) bool { return c.From.X != clusters[0].From.X }) {
		return
	}
	note, plateau := "The line is the mean. Larger dots stand for more levels.", []float64(nil)
	if sat := s.Levels.saturation; sat != nil && sat.LevelsOff && !s.banded() {
		note += fmt.Sprintf(" The dashes are at %.1f, where it levels off.", sat.Plateau)
		plateau = []float64{sat.Plateau}
	}
	s.Charts = append(s.Charts, figure{
		Title: "Length against steps walked", Note: note, Browse: "steps length",
		SVG: chart.Scatter(chart.Axes{X: "Steps walked", Y: lengthAxis}, clusters, plateau...),
	})
}

func (s *section) drawDifficulty() {
	var clusters []chart.Cluster
	for _, r := range s.tables.Difficulties {
		mean := cmp.Or(r.Mean, row.Some(r.Difficulty+row.DifficultyBin/2)).V
		clusters = append(clusters, when(r.Length.OK, cluster(r.Length.V, r.Difficulty, row.DifficultyBin, mean, r.Count))...)
	}
	if len(clusters) > 0 {
		s.Charts = append(s.Charts, figure{
			Title: "Difficulty against length", Browse: "length difficulty", Note: "The line is the mean. Each bit halves a random player's chance.",
			SVG: chart.Scatter(chart.Axes{X: lengthAxis, Y: difficultyAxis}, clusters),
		})
	}
}

func (s *section) drawEffort() {
	var counts []chart.Point
	for _, r := range s.tables.Effort {
		counts = append(counts, chart.Point{X: float64(r.Nodes), Y: float64(r.Count)})
	}
	if len(counts) > 0 {
		s.Charts = append(s.Charts, figure{
			Title: "Search effort", Browse: "nodes", Note: "The solver's work, not a player's. Each bar is twice the work of the one before.",
			SVG: chart.LogHistogram(chart.Axes{X: "States expanded", Y: "Levels"}, counts),
		})
	}
}

func (s *section) drawAudit() error {
	a := s.Levels.Audit
	series, title, axis := a.difficulties, "Difficulty in playing order", difficultyAxis
	if series.Empty() {
		series, title, axis = a.lengths, "Length in playing order", lengthAxis
	}
	if !series.Empty() {
		s.Curve = &figure{
			Title: title, Note: "A diamond marks a serious finding. Levels without a value, such as unsolvable ones, are left out.",
			SVG: chart.Curve(chart.Axes{X: "Level", Y: axis}, series, nil),
		}
		if series.Pooled() {
			s.Curve.Note += pooledNote
		}
	}
	for i, f := range first(s.most(maxFindings, maxPrinted), a.Findings) {
		listed := playableFinding{finding: f}
		if f.level != nil && i < s.most(maxFindings, 5) {
			var err error
			if listed.Level, err = s.add(f.level); err != nil {
				return err
			}
		}
		s.Findings = append(s.Findings, listed)
	}
	return nil
}

func (s *section) drawOrders() {
	const maxOrders = 720 // of six cards
	orders := s.tables.Orders
	if len(orders) == 0 || len(orders) > maxOrders {
		return
	}
	f := figure{Title: "Whole orders", Note: fmt.Sprintf("A fair shuffle gives each of the %d orders about as often as the dashed line.", len(orders))}
	var names []string
	var counts []float64
	for _, o := range orders {
		name := abbreviate(o.Permutation, 24)
		f.Counts = append(f.Counts, when(s.Detail == full, tally{name, o.Count})...)
		if len(name) == 2*s.Deals.size-1 { // every label is one character
			name = strings.ReplaceAll(name, " ", "")
		}
		names, counts = append(names, name), append(counts, float64(o.Count))
	}
	f.SVG = chart.Bars(chart.Axes{X: "Order of the deck", Y: "Deals"}, names, counts, float64(s.total.Count)/float64(len(orders)))
	s.Charts = append(s.Charts, f)
}
