package levelfile

import (
	"cmp"
	"fmt"
	"regexp"

	"github.com/puzzlemill/puzzlemill/datasets/internal/records"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
)

// An order is what a level's padding shows about the end from which its tubes are listed.
type order uint8

const (
	unpadded    order = iota
	unshown           // padded, but every tube is full or empty
	asAsked           // a part-filled tube has its padding on top
	topFirst          // the padding is under the colours, and would be on top with --top-first
	bottomFirst       // likewise, without it
)

func (o order) remedy() string {
	if o == topFirst {
		return "pass --top-first if tubes are listed from the top"
	}
	return "leave out --top-first if tubes are listed from the bottom"
}

var orderWords = regexp.MustCompile(`toptobottom|topfirst|topdown|fromtop|(bottomtotop|bottomfirst|bottomup|frombottom)`)

// namedOrder returns the order in a text such as colorsTopToBottom or bottom-up, or unpadded if it has none.
var namedOrder = remember(func(text string) order {
	switch match := orderWords.FindSubmatch(appendKey(nil, text)); {
	case match == nil:
		return unpadded
	case match[1] == nil:
		return topFirst
	}
	return bottomFirst
})

// statedOrder returns the order that a field names, or unpadded: "topFirst": true, "order": "bottom-up", or
// "colorsTopToBottom": [1, 2].
func statedOrder(v *value) order {
	named := namedOrder(v.key)
	if named == unpadded && waterKeys.of(v.key).field == orderField {
		return namedOrder(v.text)
	}
	if yes, ok := records.YesOrNo(v.text); named != unpadded && ok && !yes {
		return topFirst + bottomFirst - named // the other one
	}
	return named
}

// checkStatedOrder refuses a level whose file says that its tubes are listed from the other end than was asked for.
func (d *waterDialect) checkStatedOrder(v *value) error {
	if v == nil {
		return nil
	}
	if m := waterKeys.of(v.key); m.field == orderField && !m.vague {
		if _, err := flag(v); err != nil {
			return err
		}
	}
	if stated := statedOrder(v); stated != unpadded && (stated == topFirst) != d.TopFirst {
		return fmt.Errorf("%s is %s; %s", v.key, phrase.Quote(v.String()), stated.remedy())
	}
	return nil
}

// orderOf returns what the padding shows, and an error if that is not the order asked for, else the error given.
func (d *waterDialect) orderOf(written rawTubes, pads func(string) bool, otherwise error) (order, error) {
	shown, above, under := unpadded, 0, 0
	for i, t := range written.tubes {
		switch n := countFunc(t.units, pads); {
		case n == 0 || len(t.units) == 1:
		case n == len(t.units):
			shown = unshown
		case every(t.units[:n], pads):
			under = cmp.Or(under, i+1)
		case every(t.units[len(t.units)-n:], pads):
			above = cmp.Or(above, i+1)
		default:
			return unpadded, fmt.Errorf("tube %d has a gap between its colours; padding goes on top", i+1)
		}
	}
	switch {
	case above > 0 && under > 0:
		return unpadded, fmt.Errorf("tubes %d and %d are padded at opposite ends; list every tube from the same end, and pass --top-first if that is the top", under, above)
	case under > 0:
		shown = topFirst
		if d.TopFirst {
			shown = bottomFirst
		}
		return shown, fmt.Errorf("tube %d has empty places under its colours; %s", under, shown.remedy())
	case above > 0:
		shown = asAsked
	}
	return shown, otherwise
}

// maxHeld is how many levels may wait for one that shows the order.
const maxHeld = 1000

// An orderGate keeps levels from being read upside down. A level of full tubes is a level either way up, so it waits
// for the first level of the file that can be read only one way, and is invalid if that way is not the one asked for.
type orderGate struct {
	yield func(row.Level) bool
	held  []heldLevel
	shown order  // unpadded until a level shows it
	where string // that level is
}

type heldLevel struct {
	row.Level
	order order
	file  string // in a pack of files
}

// refuse makes the level invalid. In a pack of files the reason starts with its place, which a row has no column for.
func (h *heldLevel) refuse(written, reason string) {
	if h.file != "" {
		reason = inputerr.At(h.file, int(h.Line.V), inputerr.Inputf("%s", reason)).Error()
	}
	h.Board, h.Rules, h.Colors, h.Status, h.Reason = written, "", "", row.Invalid, row.Some(reason)
}

// add reports whether more levels are wanted.
func (g *orderGate) add(level heldLevel) bool {
	if level.order >= asAsked && g.shown != asAsked {
		g.shown, g.where = level.order, fmt.Sprintf("on line %d", level.Line.V)
		if level.file != "" {
			g.where += " of " + level.file
		}
	}
	g.held = append(g.held, level)
	if g.shown != asAsked && g.held[0].order != unpadded && len(g.held) < maxHeld {
		return true
	}
	return g.flush()
}

// flush passes on the levels that wait.
func (g *orderGate) flush() bool {
	held := g.held
	g.held = g.held[:0]
	for _, h := range held {
		if h.order == unshown && g.shown > asAsked && h.Status != row.Invalid {
			h.refuse(h.Board, fmt.Sprintf("the level may be upside down, like the one %s; %s", g.where, g.shown.remedy()))
		}
		if !g.yield(h.Level) {
			return false
		}
	}
	return true
}
