package chart

import (
	"fmt"
	"html/template"
	"slices"
)

// A Series is a value for each level of a pack, by its place in the playing order. Of a very long pack it keeps only
// the lowest and the highest level of each stretch. It never averages, so every point is a level's own.
type Series struct {
	first, length int64
	buckets       []bucket
}

type bucket struct {
	used      bool
	low, high Point
	flagged   []Point // the first, if any
}

// A Series keeps every level of a pack of up to maxUnpooled, and divides a longer one into pooledBuckets.
const maxUnpooled, pooledBuckets = 2000, 260

// Tiers is the number of a Curve's tiers that can be told apart.
const Tiers = 8

// NewSeries returns an empty Series for the places from first to last.
func NewSeries(first, last int64) *Series {
	length := max(last-first+1, 1)
	if length > maxUnpooled {
		return &Series{first, length, make([]bucket, pooledBuckets)}
	}
	return &Series{first, length, make([]bucket, length)}
}

// Add records the value at a place, and whether to mark it.
func (s *Series) Add(place int64, value float64, flagged bool) {
	if place < s.first || place >= s.first+s.length {
		return
	}
	point := Point{X: float64(place), Y: value}
	in := &s.buckets[(place-s.first)*int64(len(s.buckets))/s.length]
	if !in.used || value < in.low.Y {
		in.low = point
	}
	if !in.used || value > in.high.Y {
		in.high = point
	}
	if flagged && in.flagged == nil {
		in.flagged = []Point{point}
	}
	in.used = true
}

// Pooled reports whether some levels are left out.
func (s *Series) Pooled() bool { return s.length > int64(len(s.buckets)) }

// Empty reports whether the Series has no value.
func (s *Series) Empty() bool {
	points, _ := s.points()
	return points == nil
}

// points returns the points in playing order, and those that are marked.
func (s *Series) points() (points, flagged []Point) {
	for _, in := range s.buckets {
		switch {
		case !in.used:
		case in.low == in.high:
			points = append(points, in.low)
		case in.low.X < in.high.X:
			points = append(points, in.low, in.high)
		default:
			points = append(points, in.high, in.low)
		}
		flagged = append(flagged, in.flagged...)
	}
	return points, flagged
}

// Curve draws a Series as dots, on a line through them or else through the targets. The levels of up to [Tiers] tiers
// are drawn beside them in colours of their own.
func Curve(axes Axes, values, targets *Series, tiers ...*Series) template.HTML {
	if targets == nil {
		targets = values
	}
	line, _ := targets.points()
	var byTier [][]Point
	var flagged []Point
	for _, series := range append([]*Series{values}, tiers...) {
		points, marked := series.points()
		byTier, flagged = append(byTier, points), append(flagged, marked...)
	}
	return atBothWidths(func(class string, width float64) *figure {
		f := dotFigure(class, width, axes, slices.Concat(line, slices.Concat(byTier...)))
		f.lines("pale", 1, line)
		dot := min(max(0.8*width/float64(len(line)), 2.5+width/wide), 7)
		f.dots("data", dot, byTier[0])
		for i, points := range byTier[1:] {
			f.dots(fmt.Sprint("tier", i+1), dot+1.5, points)
		}
		// Diamonds differ from the other points in more than colour.
		f.WriteString(`<path class="alarm" d="`)
		for _, p := range flagged {
			fmt.Fprintf(f, "M%vm0-%sl%[2]s %[2]s-%[2]s %[2]s-%[2]s-%[2]sz", f.pixel(p), tenths(dot/2+2.5))
		}
		f.WriteString(`"/>`)
		return f
	})
}
