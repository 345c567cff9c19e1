package reports

import (
	"cmp"
	"fmt"
	"html/template"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/puzzlemill/puzzlemill/reports/internal/chart"
)

// A heatMap is a job's positions table as shades. Where it has too many pieces or places, neighbours are pooled.
type heatMap struct {
	chart.Grid
	counts   []int64
	expected []float64 // nil if pieces need not be evenly spread, as after a walk; the shades then show plain shares
	scale    scale
	pooled   bool
}

// heatMapWords name the rows and the columns of a heat map.
type heatMapWords struct {
	piece, place, placeAxis string
	zero                    string // the name of the piece 0, if it has one
}

// A scale holds the least value of each shade.
type scale [chart.Shades]float64

// errorScale is in standard errors. It is fixed, so that maps can be compared and noise stays faint at any count.
var errorScale = scale{1, 2, 3, 4, 6}

// shareScale returns a scale for shares up to the greatest.
func shareScale(top float64) scale {
	return scale{0.03 * top, 0.15 * top, 0.35 * top, 0.6 * top, 0.85 * top}
}

// fewestHiddenLevels is how many different levels a heat map must mix if they hide something. The map of one level is
// its whole board, and that of a few can be worked out from their pictures.
const fewestHiddenLevels = 20

// heatMap returns the job's heat map, or nil if it has no positions or would give hidden pieces away. An audit has none,
// since its levels may differ in shape.
func (j *job) heatMap(maxRows, maxColumns int) *heatMap {
	if l := j.Levels; l != nil && (l.Audit != nil || l.hides && l.Lengths.Count-l.duplicates < fewestHiddenLevels) {
		return nil
	}
	var pieces, places []string
	index, hasExpected := map[string]int{}, true
	for _, p := range j.tables.Positions {
		if _, known := index[p.Piece]; !known {
			index[p.Piece], pieces = len(pieces), append(pieces, abbreviate(p.Piece, 10))
		}
		for int64(len(places)) < p.Position {
			places = append(places, strconv.Itoa(len(places)+1))
		}
		hasExpected = hasExpected && (p.Expected.OK || p.Count == 0)
	}
	if len(places) == 0 || j.total.Count == 0 {
		return nil
	}
	if zero, present := index["0"]; present && j.Levels != nil {
		pieces[zero] = cmp.Or(j.Levels.view.heatMap.zero, "0")
	}
	tall, wide := (len(pieces)-1)/maxRows+1, (len(places)-1)/maxColumns+1
	h := &heatMap{Grid: chart.Grid{Rows: pool(pieces, tall), Columns: pool(places, wide)}, pooled: tall*wide > 1}
	h.counts, h.expected = make([]int64, len(h.Rows)*len(h.Columns)), make([]float64, len(h.Rows)*len(h.Columns))
	for _, p := range j.tables.Positions {
		cell := index[p.Piece]/tall*len(h.Columns) + int(p.Position-1)/wide
		h.counts[cell] += p.Count
		h.expected[cell] += p.Expected.V
	}
	all := len(places)
	if j.Deals != nil {
		all = max(all, j.Deals.size) // a user's file may hold only the first cards of each deck
	}
	values := make([]float64, len(h.counts))
	for cell, count := range h.counts {
		width := min(wide, len(places)-cell%len(h.Columns)*wide)
		chances := float64(j.total.Count) * float64(width)
		values[cell] = float64(count) / chances
		if hasExpected {
			values[cell] = standardErrors(float64(count), h.expected[cell], chances, width, all)
		}
	}
	h.scale = errorScale
	if !hasExpected {
		h.expected, h.scale = nil, shareScale(slices.Max(values))
	}
	for _, value := range values {
		h.Shades = append(h.Shades, h.scale.shade(value))
	}
	return h
}

// pool gives one name, such as "1–4", to each run of size names.
func pool(names []string, size int) (pooled []string) {
	for i := 0; i < len(names); i += size {
		pooled = append(pooled, span(names[i], names[min(i+size, len(names))-1]))
	}
	return pooled
}

// standardErrors returns how many standard errors a cell's count is from the expected one. The cell pools width of all
// the places, so its count in one deal is hypergeometric, and dispersion is that law's variance over its mean.
//
// The result is the signed root of the deviance. For large counts that equals the plain difference over its standard
// error, but the plain difference would paint a rare cell as biased when it came up just twice.
func standardErrors(count, expected, chances float64, width, all int) float64 {
	dispersion := (1 - expected/chances) * float64(all-width) / float64(max(all-1, 1))
	if expected <= 0 || dispersion <= 0 {
		return 0
	}
	deviance := 2 * (expected - count)
	if count > 0 {
		deviance += 2 * count * math.Log1p((count-expected)/expected)
	}
	return math.Copysign(math.Sqrt(max(deviance, 0)/dispersion), count-expected)
}

func (s scale) shade(value float64) int {
	n := 0
	for n < len(s) && math.Abs(value) >= s[n] {
		n++
	}
	if value < 0 {
		return -n
	}
	return n
}

func (s *section) drawHeatMap(words heatMapWords) {
	const maxCells = 64
	piece, place := words.piece, words.place
	h := s.heatMap(maxCells, maxCells)
	if h == nil {
		return
	}
	f := figure{
		Title: fmt.Sprintf("Where each %s lies", strings.ToLower(piece)),
		SVG:   chart.HeatMap(s.ID+"cells", chart.Axes{X: words.placeAxis, Y: piece}, h.Grid),
	}
	if h.expected == nil {
		f.Note = fmt.Sprintf("The share of levels with that %s in that %s. The stronger the orange, the more often.", strings.ToLower(piece), place)
		for i, least := range h.scale {
			f.Legend = append(f.Legend, swatch{i + 1, percent(least)})
		}
	} else {
		f.Note = "Orange is more often than chance, and blue is less often, in standard errors. A faint speckle is noise, and a strong pattern is bias."
		for i, least := range h.scale {
			f.Legend = slices.Concat([]swatch{{-i - 1, fmt.Sprint("−", least)}}, f.Legend, []swatch{{i + 1, fmt.Sprint("+", least)}})
		}
	}
	if h.pooled {
		f.Note += " Neighbours are pooled to fit."
	}
	if s.Detail == full {
		f.Readout = newReadout(h, piece, place)
	}
	s.Charts = append(s.Charts, f)
	if s.Thumbnail == "" {
		s.Thumbnail = template.HTML(`<svg viewBox="0 0 1 1" aria-hidden="true"><use href="#` + s.ID + `cells"/></svg>`)
	}
}

func newReadout(h *heatMap, piece, place string) *readout {
	r := &readout{Counts: h.counts}
	for _, name := range h.Rows {
		r.Pieces = append(r.Pieces, piece+" "+name)
	}
	for _, name := range h.Columns {
		r.Places = append(r.Places, place+" "+name)
	}
	for _, expected := range h.expected {
		r.Expected = append(r.Expected, math.Round(10*expected)/10)
	}
	if r.Expected != nil && slices.Min(r.Expected) == slices.Max(r.Expected) {
		r.Expected = r.Expected[:1]
	}
	return r
}

// A readout is what web/heatmap.js shows under the pointer.
type readout struct {
	Pieces   []string  `json:"pieces"`
	Places   []string  `json:"places"`
	Counts   []int64   `json:"counts"`
	Expected []float64 `json:"expected"`
}
