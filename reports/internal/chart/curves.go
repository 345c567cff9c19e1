package chart

import (
	"html/template"
	"math"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A Cluster is a number of levels at one point.
type Cluster struct {
	Point
	Count float64
}

// Scatter draws clusters as dots whose area is their count, the mean of Y along X through them, and a dashed line at
// each of the levels.
func Scatter(axes Axes, clusters []Cluster, levels ...float64) template.HTML {
	const columns, rows, sizes = 32, 22, 6
	f := newFigure(axes, narrow, height)
	for _, c := range clusters {
		f.include(c.Point)
	}
	low, span := Point{X: f.X.Min, Y: f.Y.Min}, Point{X: f.X.Max - f.X.Min, Y: f.Y.Max - f.Y.Min}
	var cells [columns * rows]Cluster
	var means [columns]Cluster
	for _, c := range clusters {
		column, row := slot(c.X-low.X, span.X, columns), slot(c.Y-low.Y, span.Y, rows)
		cells[column*rows+row].merge(c)
		means[column].merge(c)
	}
	most := 0.0
	for _, c := range cells {
		most = max(most, c.Count)
	}
	var bySize [sizes][]Point
	for _, c := range cells {
		if c.Count > 0 {
			size := slot(math.Sqrt(c.Count/most), 1, sizes)
			bySize[size] = append(bySize[size], c.Point)
		}
	}
	f.grid()
	for size, points := range bySize {
		f.dots(points, inkPale, 2.5+1.3*vg.Length(size))
	}
	var mean []Point
	for _, c := range means {
		if c.Count > 0 {
			mean = append(mean, c.Point)
		}
	}
	f.line(mean, stroke(inkData, 2.2))
	if len(mean) == 1 {
		f.dots(mean, inkData, 8)
	}
	for _, y := range levels {
		f.level(y)
	}
	f.frame()
	return f.svg("chart")
}

// slot returns which of n equal parts of 0..span holds x.
func slot(x, span float64, n int) int {
	if span == 0 {
		return 0
	}
	return min(int(x/span*float64(n)), n-1)
}

// merge moves a cluster to its centre of mass with another.
func (c *Cluster) merge(other Cluster) {
	if c.Count += other.Count; c.Count > 0 {
		c.X += (other.X - c.X) * other.Count / c.Count
		c.Y += (other.Y - c.Y) * other.Count / c.Count
	}
}

// frame starts the Y axis at zero and leaves room for dots at the edges.
func (f *figure) frame() {
	margin := max(0.5, 0.02*(f.X.Max-f.X.Min))
	f.X.Min, f.X.Max = f.X.Min-margin, f.X.Max+margin
	f.Y.Min, f.Y.Max = min(f.Y.Min, 0), max(1.08*f.Y.Max, 0.1)
}

// A Series is a value for each level of a pack, by its place in the playing order. Of a long pack it keeps only the
// range and mean of each stretch.
type Series struct {
	first, length int64
	buckets       []bucket
}

type bucket struct {
	Cluster
	low, high float64
	flagged   []Point // the first, if any
}

// NewSeries returns an empty Series for the places from first to last.
func NewSeries(first, last int64) *Series {
	length := max(last-first+1, 1)
	return &Series{first, length, make([]bucket, min(length, 260))}
}

// Add records the value at a place, and whether to mark it.
func (s *Series) Add(place int64, value float64, flagged bool) {
	if place < s.first || place >= s.first+s.length {
		return
	}
	point := Point{X: float64(place), Y: value}
	in := &s.buckets[(place-s.first)*int64(len(s.buckets))/s.length]
	if in.Count == 0 {
		in.low, in.high = value, value
	}
	in.merge(Cluster{point, 1})
	in.low, in.high = min(in.low, value), max(in.high, value)
	if flagged && in.flagged == nil {
		in.flagged = []Point{point}
	}
}

// Pooled reports whether some levels share a point.
func (s *Series) Pooled() bool { return s.length > int64(len(s.buckets)) }

// Empty reports whether the Series has no value.
func (s *Series) Empty() bool {
	means, _ := s.points()
	return means == nil
}

func (s *Series) points() (means, flagged []Point) {
	for _, in := range s.buckets {
		if in.Count > 0 {
			means, flagged = append(means, in.Point), append(flagged, in.flagged...)
		}
	}
	return means, flagged
}

// Curve draws a Series as a line or, against targets, as dots beside the targets' line. It returns the chart twice,
// for a wide screen and a narrow one.
func Curve(axes Axes, values, targets *Series) template.HTML {
	return curve(axes, values, targets, wide).svg("chart wide") + curve(axes, values, targets, narrow).svg("chart narrow")
}

func curve(axes Axes, values, targets *Series, width vg.Length) *figure {
	f := newFigure(axes, width, height)
	f.grid()
	means, flagged := values.points()
	spacing := width / vg.Length(len(values.buckets))
	if values.Pooled() {
		f.Add(layer(func(c draw.Canvas, at func(x, y float64) vg.Point) {
			for _, in := range values.buckets {
				if in.Count > 0 {
					c.StrokeLines(stroke(inkPale, spacing), []vg.Point{at(in.X, in.low), at(in.X, in.high)})
				}
			}
		}))
		for _, in := range values.buckets {
			f.Y.Max = max(f.Y.Max, in.high)
		}
	}
	dot := min(max(0.8*spacing, 2.5), 7)
	if targets == nil {
		f.line(means, stroke(inkData, min(dot/2, 2)))
	} else {
		wanted, _ := targets.points()
		f.line(wanted, stroke(inkStrong, 1))
	}
	if targets != nil || !values.Pooled() {
		f.dots(means, inkData, dot)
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
