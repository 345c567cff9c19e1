// Package chart draws the report's charts with gonum/plot, as inline SVG that the page's style sheet colours.
// Every chart bins what it is given, so its size does not grow with the data.
package chart

import (
	"fmt"
	"html"
	"html/template"
	"math"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Axes are the labels of a chart's axes.
type Axes struct{ X, Y string }

// A Point is a place on a chart.
type Point = plotter.XY

// A Mark names one value on an axis.
type Mark struct {
	At    float64
	Label string
}

// A chart's size in pixels is about that of a phone's screen or of a third of the page, so its text is seldom scaled.
const (
	narrow   = 340
	wide     = 1040
	height   = 230
	fontSize = 12
)

// A figure is a plot in the page's style, with the canvas that it will be drawn on.
type figure struct {
	*plot.Plot
	canvas *canvas
	width  vg.Length
	text   text.Style
}

func newFigure(axes Axes, width, height vg.Length) *figure {
	f := &figure{Plot: plot.New(), canvas: &canvas{height: height}, width: width}
	f.text = text.Style{
		Color:   inkText,
		Font:    font.Font{Typeface: "Liberation", Variant: "Sans", Size: fontSize},
		Handler: textHandler{text.Plain{Fonts: font.DefaultCache}, f.canvas},
	}
	f.BackgroundColor = nil
	f.X.Label.Text, f.Y.Label.Text = axes.X, axes.Y
	for _, axis := range []*plot.Axis{&f.X, &f.Y} {
		for _, style := range []*text.Style{&axis.Label.TextStyle, &axis.Tick.Label} {
			style.Color, style.Font, style.Handler = f.text.Color, f.text.Font, f.text.Handler
		}
		axis.Label.Padding, axis.Padding, axis.Width, axis.Tick.Width = 5, 4, 0, 0
	}
	f.X.Tick.Marker, f.Y.Tick.Marker = roundTicks{most: float64(width) / 45, whole: true}, roundTicks{most: 6}
	return f
}

// A layer draws on a plot. Its function at turns values into a place on the canvas.
type layer func(c draw.Canvas, at func(x, y float64) vg.Point)

func (l layer) Plot(c draw.Canvas, p *plot.Plot) {
	toX, toY := p.Transforms(&c)
	l(c, func(x, y float64) vg.Point { return vg.Point{X: toX(x), Y: toY(y)} })
}

func stroke(color ink, width vg.Length) draw.LineStyle {
	return draw.LineStyle{Color: color, Width: width}
}

func dashed(color ink) draw.LineStyle {
	return draw.LineStyle{Color: color, Width: 1, Dashes: []vg.Length{3}}
}

func (f *figure) grid() { f.Add(&plotter.Grid{Horizontal: stroke(inkGrid, 1)}) }

func (f *figure) line(points []Point, style draw.LineStyle) {
	if len(points) > 0 {
		f.Add(&plotter.Line{XYs: points, LineStyle: style})
	}
}

// dots draws each point as a line of no length, whose round cap is the dot.
func (f *figure) dots(points []Point, color ink, diameter vg.Length) {
	f.Add(layer(func(c draw.Canvas, at func(x, y float64) vg.Point) {
		for _, p := range points {
			c.StrokeLines(stroke(color, diameter), []vg.Point{at(p.X, p.Y), at(p.X, p.Y)})
		}
	}))
	for _, p := range points {
		f.include(p)
	}
}

func (f *figure) include(p Point) {
	f.X.Min, f.X.Max, f.Y.Min, f.Y.Max = min(f.X.Min, p.X), max(f.X.Max, p.X), min(f.Y.Min, p.Y), max(f.Y.Max, p.Y)
}

// svg draws the figure. The description is for readers who cannot see it.
func (f *figure) svg(class string) template.HTML {
	f.Draw(draw.Crop(draw.NewCanvas(f.canvas, f.width, f.canvas.height), 0, -4, 2, -4))
	f.canvas.closePath()
	return template.HTML(fmt.Sprintf(`<svg class="%s" viewBox="0 0 %s %s" role="img" aria-label="%s">%s</svg>`,
		class, tenths(f.width), tenths(f.canvas.height),
		html.EscapeString("Chart: "+f.Y.Label.Text+" by "+f.X.Label.Text), f.canvas.svg.String()))
}

// roundTicks puts no more than so many ticks at multiples of 1, 2 or 5 times a power of ten. gonum's default ticks
// would label counts and lengths with fractions.
type roundTicks struct {
	most  float64
	whole bool
}

func (r roundTicks) Ticks(low, high float64) []plot.Tick {
	step := roundUp((high - low) / r.most)
	if r.whole {
		step = max(step, 1)
	}
	var ticks []plot.Tick
	for i := math.Ceil(low / step); i*step <= high && len(ticks) <= int(r.most)+1; i++ {
		ticks = append(ticks, plot.Tick{Value: i * step, Label: brief(i * step)})
	}
	return ticks
}

// roundUp returns the least of 1, 2 or 5 times a power of ten that is at least x.
func roundUp(x float64) float64 {
	power := math.Pow(10, math.Floor(math.Log10(x)))
	for _, digit := range []float64{1, 2, 5} {
		if digit*power >= x {
			return digit * power
		}
	}
	return 10 * power
}

// brief writes a number for an axis: 2.5, 300, 20k, 1.5M.
func brief(x float64) string {
	unit := ""
	for _, larger := range []string{"k", "M", "B", "T"} {
		if math.Abs(x) < 1000 {
			break
		}
		x, unit = x/1000, larger
	}
	if x == 0 {
		return "0" // also for -0
	}
	return strconv.FormatFloat(x, 'g', 6, 64) + unit
}
