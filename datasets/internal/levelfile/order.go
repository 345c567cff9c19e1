package levelfile

import (
	"fmt"

	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/internal/phrase"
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

// statedOrder returns the order that a field such as "topFirst": true or "order": "bottom-up" names, or unpadded.
func statedOrder(v *value) order {
	orders := map[string]order{
		"topfirst": topFirst, "toptobottom": topFirst, "topdown": topFirst,
		"bottomfirst": bottomFirst, "bottomtotop": bottomFirst, "bottomup": bottomFirst,
	}
	named := orders[string(appendKey(nil, v.key))]
	switch text := string(appendKey(nil, v.text)); {
	case named == unpadded:
		return orders[text]
	case text == "true" || text == "yes" || text == "1":
		return named
	case named == topFirst:
		return bottomFirst
	}
	return topFirst
}

// checkStatedOrder refuses a level whose file says that its tubes are listed from the other end than was asked for.
func checkStatedOrder(v *value, askedTopFirst bool) error {
	if v == nil {
		return nil
	}
	if stated := statedOrder(v); stated != unpadded && (stated == topFirst) != askedTopFirst {
		return fmt.Errorf("%s is %s; %s", v.key, phrase.Quote(v.text), stated.remedy())
	}
	return nil
}

// maxHeld is how many levels may wait for one that shows the order.
const maxHeld = 1000

// An orderGate keeps levels from being read upside down. A level of full tubes is a level either way up, so it waits
// for the first level of the file that can be read only one way, and is invalid if that way is not the one asked for.
type orderGate struct {
	yield func(row.Level, error) bool
	held  []heldLevel
	shown order // unpadded until a level shows it
	line  int64 // of that level
}

type heldLevel struct {
	row.Level
	order order
}

// add reports whether more levels are wanted.
func (g *orderGate) add(level row.Level, o order) bool {
	if o >= asAsked && g.shown != asAsked {
		g.shown, g.line = o, level.Line.V
	}
	g.held = append(g.held, heldLevel{level, o})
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
			h.Level = invalid(h.Level, h.Board, fmt.Sprintf("the level may be upside down, like the one on line %d; %s", g.line, g.shown.remedy()))
		}
		if !g.yield(h.Level, nil) {
			return false
		}
	}
	return true
}
