package chart

import (
	"fmt"
	"html/template"
	"strings"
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
	rows, columns := float64(len(grid.Rows)), float64(len(grid.Columns))
	tall := min(narrow-30, max(height, 5*rows+50))
	x := axis{max: columns, ticks: nameTicks(grid.Columns, (narrow-70)/(textWidth(grid.Columns[len(grid.Columns)-1])+8))}
	y := axis{min: rows, ticks: nameTicks(grid.Rows, (tall-45)/(fontSize-1))}
	f := newFigure("chart", narrow, tall, axes, x, y)
	fmt.Fprintf(f, `<g transform="translate(%v) scale(%v)"><g id="%s" class="cells">`, Point{f.left, f.top}, Point{f.right - f.left, f.bottom - f.top}, id)
	fmt.Fprintf(f, `<rect class="cells-area" width="1" height="1"/><g transform="scale(%.5f %.5f) translate(0 .5)">%s</g></g></g>`,
		1/columns, 1/rows, grid.paths())
	return f.svg()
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
