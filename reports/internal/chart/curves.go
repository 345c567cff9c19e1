package chart

import (
	"html/template"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A Series is a value for each level of a pack, by its place in the playing order. Of a very long pack it keeps only
// the lowest and the highest level of each stretch. It never averages, so every point is a level's own.
type Series struct {
	first, length int64
	buckets       []bucket
}

type bucket struct {
	used      bool
	low, high Point
	flagged   []Point // the first, if any
}

// A Series keeps every level of a pack of up to maxUnpooled, and divides a longer one into pooledBuckets.
const maxUnpooled, pooledBuckets = 2000, 260

// Tiers is the number of a Curve's tiers that can be told apart.
const Tiers = 8

// NewSeries returns an empty Series for the places from first to last.
func NewSeries(first, last int64) *Series {
	length := max(last-first+1, 1)
	if length > maxUnpooled {
		return &Series{first, length, make([]bucket, pooledBuckets)}
	}
	return &Series{first, length, make([]bucket, length)}
}

// Add records the value at a place, and whether to mark it.
func (s *Series) Add(place int64, value float64, flagged bool) {
	if place < s.first || place >= s.first+s.length {
		return
	}
	point := Point{X: float64(place), Y: value}
	in := &s.buckets[(place-s.first)*int64(len(s.buckets))/s.length]
	if !in.used || value < in.low.Y {
		in.low = point
	}
	if !in.used || value > in.high.Y {
		in.high = point
	}
	if flagged && in.flagged == nil {
		in.flagged = []Point{point}
	}
	in.used = true
}

// Pooled reports whether some levels are left out.
func (s *Series) Pooled() bool { return s.length > int64(len(s.buckets)) }

// Empty reports whether the Series has no value.
func (s *Series) Empty() bool {
	points, _ := s.points()
	return points == nil
}

// points returns the points in playing order, and those that are marked.
func (s *Series) points() (points, flagged []Point) {
	for _, in := range s.buckets {
		switch {
		case !in.used:
		case in.low == in.high:
			points = append(points, in.low)
		case in.low.X < in.high.X:
			points = append(points, in.low, in.high)
		default:
			points = append(points, in.high, in.low)
		}
		flagged = append(flagged, in.flagged...)
	}
	return points, flagged
}

// Curve draws a Series as dots, on a line through them or else through the targets. The levels of up to [Tiers] tiers
// are drawn beside them in colours of their own. It returns the chart twice, for a wide screen and a narrow one.
func Curve(axes Axes, values, targets *Series, tiers ...*Series) template.HTML {
	if targets == nil {
		targets = values
	}
	all := append([]*Series{values}, tiers...)
	return curve(axes, all, targets, wide).svg("chart wide") + curve(axes, all, targets, narrow).svg("chart narrow")
}

func curve(axes Axes, all []*Series, line *Series, width vg.Length) *figure {
	f := newFigure(axes, width, height)
	f.grid()
	through, _ := line.points()
	f.line(through, stroke(inkPale, 1))
	dot := min(max(0.8*width/vg.Length(len(line.buckets)), 2.5+width/wide), 7)
	inks := append([]ink{inkData}, tierInks[:]...)
	var flagged []Point
	for i, series := range all {
		points, marked := series.points()
		f.dots(points, inks[i], dot)
		flagged = append(flagged, marked...)
	}
	f.Add(layer(func(c draw.Canvas, at func(x, y float64) vg.Point) {
		// Diamonds, so that they differ from the other points in more than colour.
		for _, p := range flagged {
			centre, r := at(p.X, p.Y), dot/2+2.5
			c.FillPolygon(inkAlarm, []vg.Point{
				centre.Add(vg.Point{X: r}), centre.Add(vg.Point{Y: r}), centre.Sub(vg.Point{X: r}), centre.Sub(vg.Point{Y: r}),
			})
		}
	}))
	f.frame()
	return f
}
