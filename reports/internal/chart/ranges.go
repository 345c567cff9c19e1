package chart

import (
	"html/template"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A Range is a named set of values.
type Range struct {
	Name           string
	Min, Mean, Max float64
	Ticks          []float64 // other values to mark in its row
}

// Ranges draws a row for each Range, the first on top: a line from its least value to its greatest, and a dot at its
// mean. It returns the chart twice, for a wide screen and a narrow one.
func Ranges(axes Axes, ranges []Range) template.HTML {
	return rangeRows(axes, ranges, wide).svg("chart wide") + rangeRows(axes, ranges, narrow).svg("chart narrow")
}

func rangeRows(axes Axes, ranges []Range, width vg.Length) *figure {
	f := newFigure(axes, width, max(130, vg.Length(22*len(ranges)+50)))
	var names plot.ConstantTicks
	var means []Point
	for i, r := range ranges {
		// A browser's font can be a fifth wider than the one that is measured.
		f.Y.Label.Padding = max(f.Y.Label.Padding, 5+f.text.Width(r.Name)/5)
		for _, tick := range r.Ticks {
			f.include(Point{X: tick, Y: float64(-i)})
		}
		names, means = append(names, plot.Tick{Value: float64(-i), Label: r.Name}), append(means, Point{X: r.Mean, Y: float64(-i)})
		f.include(Point{X: 0, Y: float64(-i) + 0.5})
		f.include(Point{X: max(1.03*r.Max, 0.1), Y: float64(-i) - 0.5})
	}
	f.X.Tick.Marker, f.Y.Tick.Marker = roundTicks{most: float64(width) / 60}, names
	f.Add(&plotter.Grid{Vertical: stroke(inkGrid, 1)}, layer(func(c draw.Canvas, at func(x, y float64) vg.Point) {
		for i, r := range ranges {
			c.StrokeLines(stroke(inkPale, 6), []vg.Point{at(r.Min, float64(-i)), at(r.Max, float64(-i))})
		}
	}))
	f.dots(means, inkData, 9)
	f.Add(layer(func(c draw.Canvas, at func(x, y float64) vg.Point) {
		for i, r := range ranges {
			for _, tick := range r.Ticks {
				c.StrokeLines(stroke(inkAlarm, 2), []vg.Point{at(tick, float64(-i)-0.3), at(tick, float64(-i)+0.3)})
			}
		}
	}))
	return f
}
