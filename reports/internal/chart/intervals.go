package chart

import (
	"html"
	"html/template"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// An Interval is a prediction Y of a percentage X, which should lie between Low and High.
type Interval struct {
	X, Y, Low, High float64
	Title           string // shown under the pointer
}

// Intervals draws predictions against what they predict, and marks those that miss it.
func Intervals(axes Axes, intervals []Interval) template.HTML {
	f := newFigure(axes, narrow, height)
	f.grid()
	f.Add(layer(func(c draw.Canvas, at func(x, y float64) vg.Point) {
		for _, i := range intervals {
			c.StrokeLines(stroke(inkPale, 0.6), []vg.Point{at(i.X, i.Low), at(i.X, i.High)})
		}
	}))
	f.line([]Point{{}, {X: 100, Y: 100}}, dashed(inkStrong))
	var held, missed []Point
	for _, i := range intervals {
		if i.Low <= i.X && i.X <= i.High {
			held = append(held, Point{X: i.X, Y: i.Y})
		} else {
			missed = append(missed, Point{X: i.X, Y: i.Y})
		}
	}
	f.dots(held, inkData, 4)
	f.dots(missed, inkAlarm, 5)
	f.Add(layer(func(_ draw.Canvas, at func(x, y float64) vg.Point) {
		for _, i := range intervals {
			p := at(i.X, i.Y)
			f.canvas.printf(`<circle class="hit" cx="%s" cy="%s" r="4"><title>%s</title></circle>`,
				tenths(p.X), tenths(f.canvas.height-p.Y), html.EscapeString(i.Title))
		}
	}))
	f.X.Min, f.X.Max, f.Y.Min, f.Y.Max = -2, 104, 0, 102
	return f.svg("chart")
}
