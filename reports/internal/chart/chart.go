// Package chart draws the report's charts as inline SVG. A shape carries only a class, such as data or alarm, and the
// page's style sheet gives it its colour, so a chart follows the page into dark mode. Every chart bins what it is
// given, so its size does not grow with the data.
package chart

import (
	"fmt"
	"html"
	"html/template"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Axes are the labels of a chart's axes.
type Axes struct{ X, Y string }

// A Point is a place on a chart.
type Point struct{ X, Y float64 }

// A Mark names one value on an axis.
type Mark struct {
	At    float64
	Label string
}

// A chart's size in pixels is about that of a phone's screen or of the page, so its text is seldom scaled.
const (
	narrow   = 340
	wide     = 1040
	height   = 230
	fontSize = 12
)

// An axis runs from min, at the left or the bottom, to max.
type axis struct {
	min, max float64
	ticks    []Mark
	grid     bool // a line crosses the chart at each tick
}

// bounds returns the least axes that hold the points.
func bounds(points []Point) (x, y axis) {
	x = axis{min: math.Inf(1), max: math.Inf(-1)}
	y = x
	for _, p := range points {
		x.min, x.max, y.min, y.max = min(x.min, p.X), max(x.max, p.X), min(y.min, p.Y), max(y.max, p.Y)
	}
	return x, y
}

// rounded gives an axis about n ticks or fewer, at multiples of 1, 2 or 5 times a power of ten. They are at least
// leastStep apart, which keeps fractions off an axis of counts.
func (a axis) rounded(n, leastStep float64) axis {
	step := max(roundUp((a.max-a.min)/n), leastStep)
	for i := math.Ceil(a.min / step); i*step <= a.max && len(a.ticks) <= int(n)+1; i++ {
		a.ticks = append(a.ticks, Mark{i * step, brief(i * step)})
	}
	return a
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

// textWidth estimates the pixels that a label takes. The browser chooses the font, so no measure could be exact.
func textWidth(label string) (width float64) {
	const firstWideRune = 0x2e80 // Chinese, Japanese and Korean characters are square.
	for _, r := range label {
		if r >= firstWideRune {
			width += fontSize
		} else {
			width += 0.6 * fontSize
		}
	}
	return width
}

// A figure is a chart that is being drawn. Later shapes cover earlier ones.
type figure struct {
	strings.Builder
	x, y                     axis
	left, right, top, bottom float64 // of the area inside the axes, in pixels
}

// newFigure starts a chart with its axes drawn. The class is that of its svg element.
func newFigure(class string, width, height float64, labels Axes, x, y axis) *figure {
	const labelRoom, gap = 18, 6
	f := &figure{x: x, y: y, left: labelRoom + gap, right: width - gap, top: gap, bottom: height - 2*labelRoom - 2}
	for _, tick := range y.ticks {
		f.left = min(max(f.left, labelRoom+textWidth(tick.Label)+gap), 0.7*width)
	}
	fmt.Fprintf(f, `<svg class="%s" viewBox="0 0 %g %g" role="img" aria-label="Chart: %s">`, class, width, height, html.EscapeString(labels.Y+" by "+labels.X))
	f.text("label middle", Point{(f.left + f.right) / 2, height - 3}, labels.X)
	fmt.Fprintf(f, `<text class="label middle" transform="translate(10 %g) rotate(-90)">%s</text>`, (f.top+f.bottom)/2, html.EscapeString(labels.Y))
	var grid [][]Point
	for _, tick := range x.ticks {
		f.text("label middle", Point{f.pixel(Point{X: tick.At}).X, f.bottom + fontSize + 4}, tick.Label)
		if x.grid {
			grid = append(grid, []Point{{tick.At, y.min}, {tick.At, y.max}})
		}
	}
	for _, tick := range y.ticks {
		f.text("label end", Point{f.left - gap, f.pixel(Point{Y: tick.At}).Y + fontSize/3}, tick.Label)
		if y.grid {
			grid = append(grid, []Point{{x.min, tick.At}, {x.max, tick.At}})
		}
	}
	f.lines("grid", 1, grid...)
	return f
}

// pixel returns where a point of the data lies in the picture.
func (f *figure) pixel(p Point) Point {
	return Point{
		f.left + (p.X-f.x.min)/(f.x.max-f.x.min)*(f.right-f.left),
		f.bottom - (p.Y-f.y.min)/(f.y.max-f.y.min)*(f.bottom-f.top),
	}
}

// String writes a pixel for a path.
func (p Point) String() string { return tenths(p.X) + " " + tenths(p.Y) }

func tenths(x float64) string { return strconv.FormatFloat(math.Round(10*x)/10, 'f', -1, 64) }

func (f *figure) text(class string, pixel Point, words string) {
	fmt.Fprintf(f, `<text class="%s" x="%s" y="%s">%s</text>`, class, tenths(pixel.X), tenths(pixel.Y), html.EscapeString(words))
}

// lines draws a line through each list of points. A list of one point is a line of no length, whose round cap is a dot.
func (f *figure) lines(class string, width float64, lines ...[]Point) {
	var path []byte
	for _, line := range lines {
		before := "M"
		for _, p := range line {
			path, before = fmt.Append(path, before, f.pixel(p)), " "
		}
		if len(line) == 1 {
			path = append(path, "h0"...)
		}
	}
	if path != nil {
		fmt.Fprintf(f, `<path class="%s line" stroke-width="%s" d="%s"/>`, class, tenths(width), path)
	}
}

func (f *figure) dots(class string, diameter float64, points []Point) {
	f.lines(class, diameter, slices.Collect(slices.Chunk(points, 1))...)
}

// dashes draws a dashed line across the chart.
func (f *figure) dashes(y float64) { f.lines("strong dashed", 1, []Point{{f.x.min, y}, {f.x.max, y}}) }

// hitArea adds a shape on which a click chooses levels. Its ends are the least X that it stands for and the first X
// past it, and then perhaps the same of Y.
func (f *figure) hitArea(shape string, ends ...float64) {
	var texts []string
	for _, end := range ends {
		texts = append(texts, strconv.FormatFloat(end, 'f', -1, 64))
	}
	fmt.Fprintf(f, `<%s data-ends="%s"/>`, shape, strings.Join(texts, " "))
}

// circle returns the start of an element that lies around a point.
func (f *figure) circle(p Point) string {
	return fmt.Sprintf(`circle cx="%.0f" cy="%.0f" r="5"`, f.pixel(p).X, f.pixel(p).Y)
}

func (f *figure) svg() template.HTML { return template.HTML(f.String() + "</svg>") }

// atBothWidths draws a chart for a wide screen and for a narrow one. The style sheet shows the one that fits.
func atBothWidths(draw func(class string, width float64) *figure) template.HTML {
	return draw("chart wide", wide).svg() + draw("chart narrow", narrow).svg()
}
