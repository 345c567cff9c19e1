package chart

import (
	"fmt"
	"html/template"
	"math"
	"slices"
)

const maxBars = 60

// A Bin counts the whole numbers from First to Last.
type Bin struct{ First, Last, Count int64 }

// Bins gathers counts (Y) of whole numbers (X) into equal bins, empty ones included. If the numbers are all even or all
// odd, as the lengths of a fixed walk are, there are no bins for the others.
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

// barAxes returns the axes that hold bars of some width under the tops. That of X has no ticks yet.
func barAxes(tops []Point, width, headroom float64) (x, y axis) {
	x, y = bounds(tops)
	x.min, x.max = x.min-width/2, x.max+width/2
	return x, axis{max: max(headroom*y.max, 1), grid: true}.rounded(6, 1)
}

// bars draws a bar of some width under each of the tops. A count above zero is at least a pixel tall.
func (f *figure) bars(tops []Point, width float64) {
	f.WriteString(`<path class="data" d="`)
	for _, top := range tops {
		if top.Y > 0 {
			f.WriteString(f.column(top, 0.84*width))
		}
	}
	f.WriteString(`"/>`)
}

// column returns the path of a rectangle that stands on the axis of X.
func (f *figure) column(top Point, width float64) string {
	left, right := f.pixel(Point{top.X - width/2, top.Y}), f.pixel(Point{X: top.X + width/2})
	return fmt.Sprintf("M%vH%sV%sH%sz", Point{left.X, min(left.Y, f.bottom-1)}, tenths(right.X), tenths(f.bottom), tenths(left.X))
}

// hitBar lets a click on a bar, or anywhere above it, choose the values from one up to another.
func (f *figure) hitBar(top Point, width, from, below float64) {
	if top.Y > 0 {
		f.hitArea(`path d="`+f.column(Point{top.X, f.y.max}, width)+`"`, from, below)
	}
}

// Histogram draws counts (Y) of whole numbers (X), with marks in rising order above them. Any earlier counts are
// drawn over them as a line that encloses the same area.
func Histogram(axes Axes, counts, earlier []Point, marks []Mark) template.HTML {
	const leastBars = 7 // of the axis, so that a few bars are not drawn as slabs
	tops, width, area := outline(counts)
	line, _, earlierArea := outline(earlier)
	for i := range line {
		line[i].Y *= area / earlierArea
	}
	x, y := barAxes(slices.Concat(tops, line), width, 1.15)
	if missing := leastBars*width - (x.max - x.min); missing > 0 {
		x.min = max(x.min-missing/2, -width/2)
		x.max = x.min + leastBars*width
	}
	f := newFigure("chart", narrow, height, axes, x.rounded(narrow/45, 1), y)
	f.bars(tops, width)
	f.lines("alarm", 1.5, line)
	f.dots("alarm", 4, line)
	for i, mark := range marks {
		top, middle := f.pixel(Point{mark.At, y.max}), marks[len(marks)/2]
		gap := math.Abs(top.X - f.pixel(Point{X: middle.At}).X)
		if i != len(marks)/2 && gap < (textWidth(middle.Label)+textWidth(mark.Label))/2+2 {
			continue // Its label would touch the middle one.
		}
		f.lines("strong dashed", 1, []Point{{mark.At, 0}, {mark.At, 0.92 * y.max}})
		f.text("strong middle", Point{min(top.X, f.right-textWidth(mark.Label)/2), top.Y + fontSize - 2}, mark.Label)
	}
	for i, bin := range Bins(counts, maxBars) {
		f.hitBar(tops[i], width, float64(bin.First), float64(bin.Last+1))
	}
	return f.svg()
}

// outline returns the top of each bar of a histogram, the bars' width, and their area.
func outline(counts []Point) (tops []Point, width, area float64) {
	bins, width := Bins(counts, maxBars), 1.0
	if len(bins) > 1 {
		width = float64(bins[1].First - bins[0].First)
	}
	for _, b := range bins {
		tops = append(tops, Point{float64(b.First+b.Last) / 2, float64(b.Count)})
		area += width * float64(b.Count)
	}
	return tops, width, area
}

// LogHistogram draws counts (Y) of bins that run from X, which is 0 or a power of two, up to twice X.
func LogHistogram(axes Axes, counts []Point) template.HTML {
	const leastBars, zero = 8, -1 // The bin of 0 is drawn where that of a half would be.
	var tops []Point
	for _, c := range counts {
		tops = append(tops, Point{max(math.Log2(c.X), zero) + 0.5, c.Y})
	}
	x, y := barAxes(tops, 1, 1.05)
	x.min = max(zero, min(x.min, (x.min+x.max-leastBars)/2))
	x.max = max(x.max, x.min+leastBars)
	x.ticks = []Mark{{zero, "0"}}
	stride := math.Ceil((x.max - x.min) / 24)
	for power := stride; power <= 18; power += stride {
		x.ticks = append(x.ticks, Mark{power * math.Log2(10), brief(math.Pow(10, power))})
	}
	x.ticks = slices.DeleteFunc(x.ticks, func(tick Mark) bool { return tick.At < x.min || tick.At > x.max })
	f := newFigure("chart", narrow, height, axes, x, y)
	f.bars(tops, 1)
	for i, c := range counts {
		f.hitBar(tops[i], 1, c.X, max(1, 2*c.X))
	}
	return f.svg()
}

// Bars draws a bar for each named count, and a dashed line at the count that all should have.
func Bars(axes Axes, names []string, counts []float64, even float64) template.HTML {
	var tops []Point
	for i, count := range counts {
		tops = append(tops, Point{float64(i) + 0.5, count})
	}
	x, y := barAxes(append(tops, Point{0.5, 1.15 * even}), 1, 1.05)
	x.ticks = nameTicks(names, (narrow-60)/(textWidth(names[0])+10))
	f := newFigure("chart", narrow, height, axes, x, y)
	f.bars(tops, 1)
	f.dashes(even)
	return f.svg()
}

// nameTicks labels up to n evenly spaced bars, rows or columns, of which the first lies from 0 to 1.
func nameTicks(names []string, n float64) (ticks []Mark) {
	for i := 0; i < len(names); i += int(math.Ceil(float64(len(names)) / max(n, 1))) {
		ticks = append(ticks, Mark{float64(i) + 0.5, names[i]})
	}
	return ticks
}
