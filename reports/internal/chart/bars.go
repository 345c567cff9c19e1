package chart

import (
	"fmt"
	"html/template"
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const maxBars = 60

// A Bin counts the whole numbers from First to Last.
type Bin struct{ First, Last, Count int64 }

// Bins gathers counts (Y) of whole numbers (X) into no more than so many equal bins, empty ones included. Where the
// numbers share a parity, as the lengths of a fixed walk do, there are no bins for the other.
func Bins(counts []Point, most int) []Bin {
	if len(counts) == 0 {
		return nil
	}
	low, high, stride := int64(counts[0].X), int64(counts[0].X), int64(2)
	for _, c := range counts {
		if (int64(c.X)-low)%2 != 0 {
			stride = 1
		}
		low, high = min(low, int64(c.X)), max(high, int64(c.X))
	}
	width := stride * ((high-low)/stride/int64(most) + 1)
	bins := make([]Bin, (high-low)/width+1)
	for i := range bins {
		first := low + int64(i)*width
		bins[i] = Bin{First: first, Last: first + width - stride}
	}
	for _, c := range counts {
		bins[(int64(c.X)-low)/width].Count += int64(c.Y)
	}
	return bins
}

// bars draws a bar of some width under each point. A count above zero is always seen.
func (f *figure) bars(tops []Point, width float64) {
	f.grid()
	f.Add(layer(func(c draw.Canvas, at func(x, y float64) vg.Point) {
		c.SetColor(inkData)
		for _, top := range tops {
			if top.Y > 0 {
				bar := vg.Rectangle{Min: at(top.X-0.42*width, 0), Max: at(top.X+0.42*width, top.Y)}
				bar.Max.Y = max(bar.Max.Y, bar.Min.Y+1)
				c.Fill(bar.Path())
			}
		}
	}))
	for _, top := range tops {
		f.include(Point{X: top.X - width/2})
		f.include(Point{X: top.X + width/2, Y: 1.05 * top.Y})
	}
	f.Y.Tick.Marker = roundTicks{most: 6, whole: true}
}

// hitBars lets a click anywhere above or on a bar choose the values that ends returns for it.
func (f *figure) hitBars(tops []Point, width float64, ends func(bar int) (from, below float64)) {
	f.Add(layer(func(_ draw.Canvas, at func(x, y float64) vg.Point) {
		for i, top := range tops {
			if top.Y > 0 {
				corner := at(top.X-width/2, f.Y.Max)
				size := at(top.X+width/2, 0).Sub(corner)
				from, below := ends(i)
				f.canvas.hitArea(fmt.Sprintf(`path d="M%sh%sv%sh-%[2]sz"`, f.canvas.point(corner), tenths(size.X), tenths(-size.Y)), from, below)
			}
		}
	}))
}

// Histogram draws counts (Y) of whole numbers (X), with marks in rising order above them. Any earlier counts are
// drawn over them as a line that encloses the same area.
func Histogram(axes Axes, counts, earlier []Point, marks []Mark) template.HTML {
	f := newFigure(axes, narrow, height)
	tops, width, area := outline(counts)
	f.bars(tops, width)
	line, _, earlierArea := outline(earlier)
	for i := range line {
		line[i].Y *= area / earlierArea
	}
	f.line(line, stroke(inkAlarm, 1.5))
	f.dots(line, inkAlarm, 4)
	if missing := 7*width - (f.X.Max - f.X.Min); missing > 0 { // so that a few bars are not slabs
		f.X.Min = max(f.X.Min-missing/2, -width/2)
		f.X.Max = f.X.Min + 7*width
	}
	f.Y.Max *= 1.1
	f.Add(layer(func(c draw.Canvas, at func(x, y float64) vg.Point) {
		style := f.text
		style.Color, style.YAlign = inkStrong, text.YTop
		for i, mark := range marks {
			// A mark drops out if its label would touch the middle one.
			top, middle := at(mark.At, f.Y.Max), marks[len(marks)/2]
			gap := (top.X - at(middle.At, 0).X) * vg.Length(i-len(marks)/2)
			if mark != middle && gap < (style.Width(middle.Label)+style.Width(mark.Label))/2+4 {
				continue
			}
			c.StrokeLines(dashed(inkStrong), []vg.Point{at(mark.At, 0), top.Sub(vg.Point{Y: fontSize + 2})})
			style.XAlign = text.XCenter
			top.X = min(top.X, c.Max.X-style.Width(mark.Label)/2)
			c.FillText(style, top, mark.Label)
		}
	}))
	bins := Bins(counts, maxBars)
	f.hitBars(tops, width, func(bar int) (from, below float64) { return float64(bins[bar].First), float64(bins[bar].Last + 1) })
	return f.svg("chart")
}

// outline returns the top of each bar of a histogram, the bars' width, and their area.
func outline(counts []Point) (tops []Point, width, area float64) {
	bins, width := Bins(counts, maxBars), 1.0
	if len(bins) > 1 {
		width = float64(bins[1].First - bins[0].First)
	}
	for _, b := range bins {
		tops = append(tops, Point{X: float64(b.First+b.Last) / 2, Y: float64(b.Count)})
		area += width * float64(b.Count)
	}
	return tops, width, area
}

// LogHistogram draws counts (Y) of bins that run from X, which is 0 or a power of two, up to twice X.
func LogHistogram(axes Axes, counts []Point) template.HTML {
	f := newFigure(axes, narrow, height)
	var tops []Point
	for _, c := range counts {
		tops = append(tops, Point{X: math.Log2(max(c.X, 0.5)) + 0.5, Y: c.Y})
	}
	f.bars(tops, 1)
	f.hitBars(tops, 1, func(bar int) (from, below float64) { return counts[bar].X, max(1, 2*counts[bar].X) })
	f.X.Min = max(-1, min(f.X.Min, (f.X.Min+f.X.Max)/2-4))
	f.X.Max = max(f.X.Max, f.X.Min+8)
	ticks := plot.ConstantTicks{{Value: -1, Label: "0"}}
	stride := math.Ceil((f.X.Max - f.X.Min) / 24)
	for power := stride; power <= 18; power += stride {
		ticks = append(ticks, plot.Tick{Value: power * math.Log2(10), Label: brief(math.Pow(10, power))})
	}
	f.X.Tick.Marker = within(ticks, f.X.Min, f.X.Max)
	return f.svg("chart")
}

func within(ticks plot.ConstantTicks, low, high float64) (kept plot.ConstantTicks) {
	for _, t := range ticks {
		if low <= t.Value && t.Value <= high {
			kept = append(kept, t)
		}
	}
	return kept
}

// Bars draws a bar for each named count, and a line at the count that all should have.
func Bars(axes Axes, names []string, counts []float64, even float64) template.HTML {
	f := newFigure(axes, narrow, height)
	var tops []Point
	var ticks plot.ConstantTicks
	room := float64(f.text.Width(names[0])+10) / (narrow - 60)
	stride := int(math.Ceil(room * float64(len(names))))
	for i, count := range counts {
		tops = append(tops, Point{X: float64(i), Y: count})
		if i%stride == stride/2 {
			ticks = append(ticks, plot.Tick{Value: float64(i), Label: names[i]})
		}
	}
	f.bars(tops, 1)
	f.X.Tick.Marker = ticks
	f.Y.Max = max(f.Y.Max, 1.2*even)
	f.level(even)
	return f.svg("chart")
}

// level draws a dashed line across the chart.
func (f *figure) level(y float64) {
	f.Add(layer(func(c draw.Canvas, at func(x, y float64) vg.Point) {
		c.StrokeLines(dashed(inkStrong), []vg.Point{at(f.X.Min, y), at(f.X.Max, y)})
	}))
}
