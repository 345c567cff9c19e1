package reports

import (
	"fmt"
	"html/template"
	"strings"

	"github.com/puzzlemill/puzzlemill/datasets/row"
)

// A layout is what all levels of one shape and one set of rules share. web/types.js describes its JSON.
type layout struct {
	Puzzle   string   `json:"puzzle"`
	Backdrop string   `json:"backdrop"`
	Pieces   string   `json:"pieces"`
	Width    int      `json:"width"`
	Height   int      `json:"height"`
	Places   [][2]int `json:"places"`
	Targets  [][4]int `json:"targets"`
	Goals    [][]int  `json:"goals,omitempty"`
	Words    string   `json:"words"`
	Rules    any      `json:"rules"`

	backdrop  []byte // the empty board, in SVG
	pieceKind string // layouts of one kind draw their pieces alike
	drawPiece func(piece int) string
}

func (l *layout) draw(format string, args ...any) {
	l.backdrop = fmt.Appendf(l.backdrop, format, args...)
}

func (l *layout) rect(class string, x, y, width, height, radius int) {
	l.draw(`<rect class="%s" x="%d" y="%d" width="%d" height="%d" rx="%d"/>`, class, x, y, width, height, radius)
}

// A levelSet holds the playable levels of one part of a page. Each empty board and each piece is drawn once, and both the
// pictures here and the player in the browser put boards together from those.
type levelSet struct {
	ID      string      `json:"-"`
	Layouts []*layout   `json:"layouts"`
	Levels  []*playable `json:"levels"`

	layouts map[string]int  // by rules and backdrop
	drawn   map[string]bool // the ids of pieces
	defs    strings.Builder
}

// A playable is a level in a levelSet.
type playable struct {
	Layout   int             `json:"layout"`
	Title    string          `json:"title"`
	Board    []int           `json:"board"`
	Solution row.Opt[string] `json:"solution"`
	Par      string          `json:"par"`
	Length   row.Opt[int64]  `json:"length"`
	Stars    []int64         `json:"stars"`

	LevelSet *levelSet `json:"-"`
	Index    int       `json:"-"`
	Label    string    `json:"-"` // under its picture
	Caption  string    `json:"-"`
}

func newLevelSet(id string) *levelSet {
	return &levelSet{ID: id, layouts: map[string]int{}, drawn: map[string]bool{}}
}

// add puts a level in the set. The context, if any, goes before the label in the player's title.
func (s *levelSet) add(level *row.Level, context, label string) (*playable, error) {
	v, err := viewOf(level.Puzzle)
	if err != nil {
		return nil, err
	}
	l, board, err := v.layOut(level.Rules, level.Board)
	if err != nil {
		return nil, fmt.Errorf("%s cannot be drawn: %w", label, err)
	}
	l.Puzzle, l.Pieces = level.Puzzle, s.ID+l.pieceKind
	key := string(level.Rules) + string(l.backdrop) + fmt.Sprint(l.Goals)
	if _, known := s.layouts[key]; !known {
		s.layouts[key], l.Backdrop = len(s.Layouts), fmt.Sprint(s.ID, "board", len(s.Layouts))
		s.Layouts = append(s.Layouts, l)
		fmt.Fprintf(&s.defs, `<g id="%s">%s</g>`, l.Backdrop, l.backdrop)
	}
	for _, piece := range board {
		if id := fmt.Sprint(l.Pieces, piece); piece > 0 && !s.drawn[id] {
			s.drawn[id] = true
			fmt.Fprintf(&s.defs, `<g id="%s">%s</g>`, id, l.drawPiece(piece))
		}
	}
	p := &playable{
		Layout: s.layouts[key], Title: label, Board: board, Solution: level.Solution, Par: par(level), Length: level.Length,
		LevelSet: s, Index: len(s.Levels), Label: label,
	}
	if context != "" {
		p.Title = context + " · " + label
	}
	p.Caption = p.Par
	if level.Difficulty.OK {
		p.Caption += fmt.Sprintf("\ndifficulty %.1f", level.Difficulty.V)
	}
	if level.MoveLimit.OK {
		p.Stars = []int64{level.ThreeStars.V, level.TwoStars.V, level.MoveLimit.V}
	}
	s.Levels = append(s.Levels, p)
	return p, nil
}

// par says what is known of a level's shortest length.
func par(level *row.Level) string {
	switch {
	case level.Length.OK:
		return fmt.Sprint("par ", level.Length.V)
	case level.UpperBound.OK:
		return fmt.Sprintf("par %d to %d", level.LowerBound.V, level.UpperBound.V)
	case level.Status == row.Unsolvable:
		return "no solution"
	}
	return "par not known"
}

// Defs returns the drawings that the set's pictures refer to.
func (s *levelSet) Defs() template.HTML { return template.HTML(s.defs.String()) }

// Picture draws the level.
func (p *playable) Picture() template.HTML {
	l := p.LevelSet.Layouts[p.Layout]
	var svg strings.Builder
	fmt.Fprintf(&svg, `<use href="#%s"/>`, l.Backdrop)
	for place, piece := range p.Board {
		if piece <= 0 {
			continue
		}
		home := ""
		if len(l.Goals) == 1 && l.Goals[0][place] == piece {
			home = ` class="home"`
		}
		fmt.Fprintf(&svg, `<use href="#%s%d" x="%d" y="%d"%s/>`, l.Pieces, piece, l.Places[place][0], l.Places[place][1], home)
	}
	return p.framed(fmt.Sprintf(`<g id="%slevel%d">%s</g>`, p.LevelSet.ID, p.Index, svg.String()))
}

// Again shows the level's Picture a second time, in a few bytes.
func (p *playable) Again() template.HTML {
	return p.framed(fmt.Sprintf(`<use href="#%slevel%d"/>`, p.LevelSet.ID, p.Index))
}

func (p *playable) framed(content string) template.HTML {
	l := p.LevelSet.Layouts[p.Layout]
	return template.HTML(fmt.Sprintf(`<svg class="board" viewBox="0 0 %d %d" aria-hidden="true">%s</svg>`, l.Width, l.Height, content))
}
