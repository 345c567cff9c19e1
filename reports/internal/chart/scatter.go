package chart

import (
	"fmt"
	"html/template"
	"math"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A Cluster is a number of levels at one point.
type Cluster struct {
	Point
	Count float64

	// If these differ, the levels lie from one up to the other, and a click on their dot chooses them.
	From, Below Point
}

// Scatter draws clusters as dots whose area is their count, the mean of Y along X through them, and a dashed line at
// each of the levels.
func Scatter(axes Axes, clusters []Cluster, levels ...float64) template.HTML {
	const columns, rows, sizes = 32, 22, 6
	f := newFigure(axes, narrow, height)
	for _, c := range clusters {
		f.include(c.corner())
	}
	low, span := Point{X: f.X.Min, Y: f.Y.Min}, Point{X: f.X.Max - f.X.Min, Y: f.Y.Max - f.Y.Min}
	var cells [columns * rows]Cluster
	var means [columns]Cluster
	for _, c := range clusters {
		column, row := slot(c.corner().X-low.X, span.X, columns), slot(c.corner().Y-low.Y, span.Y, rows)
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
	f.Add(layer(func(_ draw.Canvas, at func(x, y float64) vg.Point) {
		for _, c := range cells {
			if c.From != c.Below {
				centre := at(c.X, c.Y)
				circle := fmt.Sprintf(`circle cx="%s" cy="%s" r="5"`, tenths(centre.X), tenths(f.canvas.height-centre.Y))
				f.canvas.hitArea(circle, c.From.X, c.Below.X, c.From.Y, c.Below.Y)
			}
		}
	}))
	f.frame()
	return f.svg("chart")
}

// corner returns the point by which a cluster joins a dot. Going by From keeps two dots from choosing the same levels.
func (c Cluster) corner() Point {
	if c.From == c.Below {
		return c.Point
	}
	return c.From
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
	if c.Count == 0 {
		c.From, c.Below = other.From, other.Below
	}
	c.From = Point{X: min(c.From.X, other.From.X), Y: min(c.From.Y, other.From.Y)}
	c.Below = Point{X: max(c.Below.X, other.Below.X), Y: max(c.Below.Y, other.Below.Y)}
	c.Count += other.Count
	if c.Count > 0 {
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
