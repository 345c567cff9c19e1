package chart

import (
	"fmt"
	"html/template"
	"math"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Shades is the number of shades on each side of zero.
const Shades = 5

// A Grid is a table of shades, each from -Shades to Shades, with a name for each row and column.
type Grid struct {
	Rows, Columns []string
	Shades        []int // by rows
}

// HeatMap draws a Grid with its first row on top. The cells get an id, by which the page can show them again, and
// fill a square of side 1.
func HeatMap(id string, axes Axes, grid Grid) template.HTML {
	f := newFigure(axes, narrow, min(narrow-30, max(height, 5*vg.Length(len(grid.Rows))+50)))
	f.X.Max, f.Y.Max = float64(len(grid.Columns)), float64(len(grid.Rows))
	f.X.Min, f.Y.Min = 0, 0
	f.Y.Scale = plot.InvertedScale{Normalizer: plot.LinearScale{}}
	widest := f.text.Width(grid.Columns[len(grid.Columns)-1]) + 8
	f.X.Tick.Marker = named(grid.Columns, float64((narrow-70)/widest))
	f.Y.Tick.Marker = named(grid.Rows, float64((f.canvas.height-45)/(fontSize-1)))
	f.Add(layer(func(c draw.Canvas, _ func(x, y float64) vg.Point) {
		size := c.Size()
		f.canvas.printf(`<g transform="translate(%s) scale(%s %s)"><g id="%s" class="cells">`,
			f.canvas.point(vg.Point{X: c.Min.X, Y: c.Max.Y}), tenths(size.X), tenths(size.Y), id)
		f.canvas.printf(`<rect class="cells-area" width="1" height="1"/><g transform="scale(%.5f %.5f) translate(0 .5)">%s</g></g></g>`,
			1/f.X.Max, 1/f.Y.Max, grid.paths())
	}))
	return f.svg("chart")
}

// named labels evenly spaced rows or columns, no more than so many.
func named(names []string, most float64) (ticks plot.ConstantTicks) {
	for i := 0; i < len(names); i += int(math.Ceil(float64(len(names)) / max(most, 1))) {
		ticks = append(ticks, plot.Tick{Value: float64(i) + 0.5, Label: names[i]})
	}
	return ticks
}

// paths draws the cells as one path a shade, in which a run of cells is a stroke one cell thick: a few bytes a cell.
func (g Grid) paths() string {
	var svg strings.Builder
	columns := len(g.Columns)
	for shade := -Shades; shade <= Shades; shade++ {
		var path []byte
		var x, y int
		for i := 0; shade != 0 && i < len(g.Shades); i++ {
			if g.Shades[i] != shade {
				continue
			}
			first := i
			for (i+1)%columns != 0 && g.Shades[i+1] == shade {
				i++
			}
			path = fmt.Appendf(path, "m%d %dh%d", first%columns-x, first/columns-y, i-first+1)
			x, y = i%columns+1, i/columns
		}
		if path != nil {
			fmt.Fprintf(&svg, `<path class="shade shade%d" d="M0 0%s"/>`, shade, path)
		}
	}
	return svg.String()
}
