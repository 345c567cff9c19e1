package chart

import (
	"fmt"
	"html"
	"image/color"
	"math"
	"strconv"
	"strings"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
)

// An ink is a colour that the page's style sheet chooses, by a class of the same name.
type ink string

const (
	inkText   ink = "label"
	inkGrid   ink = "grid"
	inkData   ink = "data"
	inkPale   ink = "pale"
	inkStrong ink = "strong"
	inkAlarm  ink = "alarm"
)

// tierInks tell apart the tiers of a campaign.
var tierInks = [Tiers]ink{"tier1", "tier2", "tier3", "tier4", "tier5", "tier6", "tier7", "tier8"}

func (ink) RGBA() (r, g, b, a uint32) { return color.Black.RGBA() }

// A canvas is a vg.Canvas that writes SVG for a style sheet to colour, which is what lets a chart follow the page into
// dark mode. Shapes of one style that follow each other share one element, so a chart takes a few kilobytes.
//
// It draws straight lines only. The charts here need no curves, images or transforms, so those methods stay nil.
type canvas struct {
	vg.Canvas
	svg    strings.Builder
	height vg.Length
	ink    ink
	width  vg.Length
	dashed bool
	open   string // the start of the path element that is being written
}

func (c *canvas) SetColor(to color.Color)                   { c.ink, _ = to.(ink) }
func (c *canvas) SetLineWidth(width vg.Length)              { c.width = width }
func (c *canvas) SetLineDash(dash []vg.Length, _ vg.Length) { c.dashed = len(dash) > 0 }

func (c *canvas) Fill(path vg.Path) { c.trace(`<path class="`+string(c.ink)+`" d="`, path) }

func (c *canvas) Stroke(path vg.Path) {
	if c.width <= 0 {
		return
	}
	class := string(c.ink) + " line"
	if c.dashed {
		class += " dashed"
	}
	c.trace(`<path class="`+class+`" stroke-width="`+tenths(c.width)+`" d="`, path)
}

func (c *canvas) trace(element string, path vg.Path) {
	if element != c.open {
		c.closePath()
		c.svg.WriteString(element)
		c.open = element
	}
	for _, step := range path {
		switch {
		case step.Type == vg.MoveComp:
			c.svg.WriteString("M" + c.point(step.Pos))
		case step.Type == vg.LineComp && len(path) == 2 && step.Pos == path[0].Pos: // a dot
			c.svg.WriteString("h0")
		case step.Type == vg.LineComp:
			c.svg.WriteString(" " + c.point(step.Pos))
		}
	}
}

func (c *canvas) closePath() {
	if c.open != "" {
		c.svg.WriteString(`"/>`)
		c.open = ""
	}
}

// hitArea adds a shape that a click can hit. It stands for the values from each even end up to, but not including, the
// odd end after it: along X, and then along Y.
func (c *canvas) hitArea(shape string, ends ...float64) {
	var texts []string
	for _, end := range ends {
		texts = append(texts, strconv.FormatFloat(end, 'f', -1, 64))
	}
	c.printf(`<%s class="hit" data-ends="%s"/>`, shape, strings.Join(texts, " "))
}

// printf adds an element.
func (c *canvas) printf(format string, args ...any) {
	c.closePath()
	fmt.Fprintf(&c.svg, format, args...)
}

func (c *canvas) point(p vg.Point) string { return tenths(p.X) + " " + tenths(c.height-p.Y) }

func tenths(l vg.Length) string {
	return strconv.FormatFloat(math.Round(float64(l)*10)/10, 'f', -1, 64)
}

// textHandler measures text as gonum does and leaves its alignment to the browser, whose font is not the one measured.
type textHandler struct {
	text.Plain
	canvas *canvas
}

func (l textHandler) Draw(_ vg.Canvas, words string, style text.Style, at vg.Point) {
	anchor := map[text.XAlignment]string{text.XCenter: " middle", text.XRight: " end"}[style.XAlign]
	rise := style.Height(words)*vg.Length(style.YAlign) - style.FontExtents().Ascent + style.Font.Size
	place := fmt.Sprintf(`x="%s" y="%s"`, tenths(at.X), tenths(l.canvas.height-at.Y-rise))
	if style.Rotation != 0 {
		place = fmt.Sprintf(`transform="translate(%s) rotate(-90)"`, l.canvas.point(at.Sub(vg.Point{X: rise})))
	}
	l.canvas.printf(`<text class="%s%s" %s>%s</text>`, style.Color, anchor, place, html.EscapeString(words))
}
