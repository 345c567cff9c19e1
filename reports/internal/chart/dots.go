package chart

import (
	"fmt"
	"html"
	"html/template"
	"math"
	"slices"
)

// dotFigure starts a chart whose Y axis includes zero, with room for dots at its edges.
func dotFigure(class string, width float64, axes Axes, points []Point) *figure {
	x, y := bounds(points)
	margin := max(0.5, 0.02*(x.max-x.min))
	x.min, x.max = x.min-margin, x.max+margin
	y = axis{min: min(y.min, 0), max: max(1.08*y.max, 0.1), grid: true}
	return newFigure(class, width, height, axes, x.rounded(width/45, 1), y.rounded(6, 0))
}

// A Cluster is Count levels whose mean is at Mean. They lie in the rectangle that starts at From and ends before Below.
type Cluster struct {
	Mean, From, Below Point
	Count             float64
}

// Scatter draws clusters as dots whose area is their count, a line through the mean of Y at each X, and a dashed line
// at each of the heights. A click on a dot chooses its levels.
func Scatter(axes Axes, clusters []Cluster, heights ...float64) template.HTML {
	const columns, rows, sizes = 32, 22, 6
	var corners, centres []Point
	for _, c := range clusters {
		corners, centres = append(corners, c.From), append(centres, c.Mean)
	}
	// Clusters are merged by their corners, and not by their means, so that no two dots choose the same levels.
	x, y := bounds(corners)
	var cells [columns * rows]Cluster
	var means [columns]Cluster
	most := 0.0
	for _, c := range clusters {
		column, row := x.part(c.From.X, columns), y.part(c.From.Y, rows)
		cells[column*rows+row].merge(c)
		means[column].merge(c)
		most = max(most, cells[column*rows+row].Count)
	}
	empty := func(c Cluster) bool { return c.Count == 0 }
	dots := slices.DeleteFunc(cells[:], empty)
	var bySize [sizes][]Point
	for _, c := range dots {
		size := axis{max: 1}.part(math.Sqrt(c.Count/most), sizes)
		bySize[size] = append(bySize[size], c.Mean)
	}
	var line []Point
	for _, c := range slices.DeleteFunc(means[:], empty) {
		line = append(line, c.Mean)
	}

	f := dotFigure("chart", narrow, axes, centres)
	for size, points := range bySize {
		f.dots("pale", 2.5+1.3*float64(size), points)
	}
	f.lines("data", 2.2, line)
	if len(line) == 1 {
		f.dots("data", 8, line)
	}
	for _, y := range heights {
		f.dashes(y)
	}
	for _, c := range dots {
		f.hitArea(f.circle(c.Mean), c.From.X, c.Below.X, c.From.Y, c.Below.Y)
	}
	return f.svg()
}

// part returns which of n equal parts of an axis holds a value.
func (a axis) part(value float64, n int) int {
	if a.min == a.max {
		return 0
	}
	return min(int((value-a.min)/(a.max-a.min)*float64(n)), n-1)
}

// merge adds the levels of another cluster.
func (c *Cluster) merge(other Cluster) {
	if c.Count == 0 {
		*c = other
		return
	}
	c.From = Point{min(c.From.X, other.From.X), min(c.From.Y, other.From.Y)}
	c.Below = Point{max(c.Below.X, other.Below.X), max(c.Below.Y, other.Below.Y)}
	c.Count += other.Count
	c.Mean.X += (other.Mean.X - c.Mean.X) * other.Count / c.Count
	c.Mean.Y += (other.Mean.Y - c.Mean.Y) * other.Count / c.Count
}

// An Interval is a prediction Y of a percentage X, which should lie between Low and High.
type Interval struct {
	X, Y, Low, High float64
	Title           string // shown under the pointer
}

// Intervals draws predictions against what they predict, and marks those that miss it.
func Intervals(axes Axes, intervals []Interval) template.HTML {
	var spans [][]Point
	var held, missed []Point
	for _, i := range intervals {
		spans = append(spans, []Point{{i.X, i.Low}, {i.X, i.High}})
		if i.Low <= i.X && i.X <= i.High {
			held = append(held, Point{i.X, i.Y})
		} else {
			missed = append(missed, Point{i.X, i.Y})
		}
	}
	f := newFigure("chart", narrow, height, axes, axis{min: -2, max: 104}.rounded(6, 1), axis{max: 102, grid: true}.rounded(6, 1))
	f.lines("pale", 0.6, spans...)
	f.lines("strong dashed", 1, []Point{{0, 0}, {100, 100}})
	f.dots("data", 4, held)
	f.dots("alarm", 5, missed)
	for _, i := range intervals {
		fmt.Fprintf(f, `<%s class="hit"><title>%s</title></circle>`, f.circle(Point{i.X, i.Y}), html.EscapeString(i.Title))
	}
	return f.svg()
}

// A Range is a named set of values.
type Range struct {
	Name           string
	Min, Mean, Max float64
	Ticks          []float64 // other values to mark in its row
}

// Ranges draws a row for each Range, the first on top: a line from its least value to its greatest, and a dot at its mean.
func Ranges(axes Axes, ranges []Range) template.HTML {
	x, y := axis{max: 0.1, grid: true}, axis{min: float64(len(ranges))}
	var spans, ticks [][]Point
	var means []Point
	for i, r := range ranges {
		row := float64(i) + 0.5
		x.max, y.ticks = max(x.max, 1.03*r.Max), append(y.ticks, Mark{row, r.Name})
		spans, means = append(spans, []Point{{r.Min, row}, {r.Max, row}}), append(means, Point{r.Mean, row})
		for _, tick := range r.Ticks {
			x.max, ticks = max(x.max, 1.03*tick), append(ticks, []Point{{tick, row - 0.3}, {tick, row + 0.3}})
		}
	}
	x.min = -0.01 * x.max // This leaves room for a dot at zero.
	return atBothWidths(func(class string, width float64) *figure {
		f := newFigure(class, width, max(130, 22*y.min+50), axes, x.rounded(width/60, 0), y)
		f.lines("pale", 6, spans...)
		f.dots("data", 9, means)
		f.lines("alarm", 2, ticks...)
		return f
	})
}
