package chart

import (
	"encoding/xml"
	"fmt"
	"html/template"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestBins(t *testing.T) {
	for _, test := range []struct {
		why    string
		counts []Point
		most   int
		want   []Bin
	}{
		{"nothing", nil, 5, nil},
		{"a gap is a bin", []Point{{X: 6, Y: 1}, {X: 3, Y: 2}}, 5, []Bin{{3, 3, 2}, {4, 4, 0}, {5, 5, 0}, {6, 6, 1}}},
		{"one parity has no gaps", []Point{{X: 2, Y: 1}, {X: 4, Y: 5}}, 5, []Bin{{2, 2, 1}, {4, 4, 5}}},
		{"too many values share bins", []Point{{X: 1, Y: 1}, {X: 2, Y: 2}, {X: 6, Y: 4}}, 2, []Bin{{1, 3, 3}, {4, 6, 4}}},
	} {
		if diff := cmp.Diff(test.want, Bins(test.counts, test.most)); diff != "" {
			t.Errorf("%s:\n%s", test.why, diff)
		}
	}
}

func TestTicksAreRound(t *testing.T) {
	for _, test := range []struct {
		leastStep, low, high float64
		want                 string
	}{
		{1, -0.5, 2.5, "0 1 2"},
		{0, 0, 0.35, "0 0.1 0.2 0.3"},
		{1, 0, 2.2e6, "0 500k 1M 1.5M 2M"},
	} {
		var labels []string
		for _, tick := range (axis{min: test.low, max: test.high}).rounded(6, test.leastStep).ticks {
			labels = append(labels, tick.Label)
		}
		if got := strings.Join(labels, " "); got != test.want {
			t.Errorf("from %g to %g: %q, want %q", test.low, test.high, got, test.want)
		}
	}
}

func TestHeatMapPathsGiveBackTheGrid(t *testing.T) {
	grid := Grid{Rows: make([]string, 3), Columns: make([]string, 4), Shades: []int{0, 2, 2, 2, 2, -5, 0, 5, 5, 0, -5, -5}}
	got := make([]int, len(grid.Shades))
	for _, path := range regexp.MustCompile(`shade(-?\d)" d="M0 0(.*?)"`).FindAllStringSubmatch(grid.paths(), -1) {
		shade, _ := strconv.Atoi(path[1])
		var x, y int
		for _, run := range strings.Split(path[2], "m")[1:] {
			var dx, dy, length int
			if _, err := fmt.Sscanf(run, "%d %dh%d", &dx, &dy, &length); err != nil {
				t.Fatal(err)
			}
			for x, y = x+dx, y+dy; length > 0 && x < 4; x, length = x+1, length-1 {
				got[4*y+x] = shade
			}
		}
	}
	if !slices.Equal(got, grid.Shades) {
		t.Errorf("the paths draw %v, want %v", got, grid.Shades)
	}
}

// One point, zeros and a huge range are where an axis divides by nothing or a chart grows with its data.
func TestChartsAreSmallAndWellFormed(t *testing.T) {
	axes := Axes{X: "<across>", Y: "up & down"}
	for _, n := range []int{1, 2, 20_000} {
		var points []Point
		var clusters []Cluster
		var names []string
		var counts []float64
		series := NewSeries(7, int64(6+n))
		for i := range n {
			p := Point{X: float64(i * 1001), Y: float64(i * i % 977)}
			points, clusters = append(points, p), append(clusters, Cluster{p, p, Point{p.X + 1, p.Y + 1}, float64(1 + i%5)})
			names, counts = append(names, "<1 2>"), append(counts, p.Y)
			series.Add(int64(7+i), p.Y, i%3 == 0)
		}
		for name, svg := range map[string]template.HTML{
			"histogram":     Histogram(axes, points, []Point{{X: 3, Y: 1}}, []Mark{{0, "a"}, {0, "b"}, {0, "c"}}),
			"log histogram": LogHistogram(axes, points[:min(n, 40)]),
			"bars":          Bars(axes, names[:min(n, 720)], counts[:min(n, 720)], 0),
			"scatter":       Scatter(axes, clusters, 1),
			"curve":         Curve(axes, series, nil),
			"targets":       Curve(axes, series, series),
			"intervals":     Intervals(axes, []Interval{{0, 50, 40, 60, names[0]}}),
			"ranges":        Ranges(axes, []Range{{names[0], 0, 0, counts[n-1], nil}}),
			"heat map":      HeatMap("id", axes, Grid{names[:1], names[:1], []int{3}}),
		} {
			var texts struct {
				Text []string `xml:"svg>text"`
			}
			err := xml.Unmarshal([]byte("<all>"+svg+"</all>"), &texts)
			labelled := slices.Contains(texts.Text, axes.X) && slices.Contains(texts.Text, axes.Y)
			if err != nil || !labelled || len(svg) > 60_000 || regexp.MustCompile("NaN|Inf|%!").MatchString(string(svg)) {
				t.Errorf("%s of %d points: %v, %d bytes: %.2000s", name, n, err, len(svg), svg)
			}
		}
	}
}

// A mean of neighbours would draw every peak of a saw-tooth too low.
func TestASeriesKeepsOnlyLevelsOwnValues(t *testing.T) {
	for _, length := range []int64{500, 10_000} {
		value := func(place int64) float64 { return []float64{16, 4, 5, 6, 7}[place%5] }
		series := NewSeries(1, length)
		for place := range length {
			series.Add(place+1, value(place+1), false)
		}
		points, _ := series.points()
		if i := slices.IndexFunc(points, func(p Point) bool { return p.Y != value(int64(p.X)) }); i >= 0 {
			t.Errorf("of %d levels, %v is none", length, points[i])
		}
		if want := min(int(length), 2*pooledBuckets); len(points) != want {
			t.Errorf("of %d levels, %d are drawn, want %d", length, len(points), want)
		}
	}
}
