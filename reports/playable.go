package reports

import (
	"errors"
	"fmt"
	"html/template"
	"slices"
	"strings"

	"github.com/puzzlemill/puzzlemill/datasets/row"
)

// A levelSet holds the playable levels of one part of a page. Each empty board and each piece is drawn once, and both
// the pictures here and the page's script put boards together from those.
type levelSet struct {
	ID      string
	context string // goes before a level's label in the player's title
	options Options
	levels  []*playable
	layouts []*layout
	defs    strings.Builder

	// The running totals of the bytes of JSON, for the levels and layouts that size has measured. Both start with 0.
	levelBytes, layoutBytes []int

	readers map[[2]string]boardReader // by puzzle and rules
	grids   map[[2]int]*layout        // of frames, by rows and columns
	drawn   map[pieceID]bool
}

type pieceID struct {
	kind  string
	piece int
}

// A playable is a level in a levelSet. web/types.js describes its JSON.
type playable struct {
	Layout     int         `json:"layout"` // textOnly if it has no picture
	Label      string      `json:"label"`
	Caption    string      `json:"caption"`
	Text       string      `json:"text"`
	Board      []int       `json:"board,omitempty"`
	Frames     []pageFrame `json:"frames,omitempty"`
	Solution   string      `json:"solution"`
	Unsolvable bool        `json:"unsolvable,omitempty"`
	Hides      bool        `json:"hides,omitempty"`
	NoGuess    *bool       `json:"noGuess,omitempty"`
	Length     *int64      `json:"length,omitempty"`
	Stars      []int64     `json:"stars,omitempty"`
	Mechanics  []string    `json:"mechanics,omitempty"`
	Alternate  int         `json:"alternate,omitempty"` // its number among those of a campaign's slot
	Palette    string      `json:"palette,omitempty"`
	Key        string      `json:"key,omitempty"`

	ID         string   `json:"id,omitempty"`
	Seq        int64    `json:"seq"`
	Difficulty *float64 `json:"difficulty,omitempty"`
	Steps      *int64   `json:"steps,omitempty"`
	Nodes      *int64   `json:"nodes,omitempty"`

	Set   *levelSet `json:"-"`
	Index int       `json:"-"`
}

const textOnly = -1

func newLevelSet(id, context string, o Options) *levelSet {
	return &levelSet{
		ID: id, context: context, options: o, levels: []*playable{}, layouts: []*layout{}, levelBytes: []int{0}, layoutBytes: []int{0},
		readers: map[[2]string]boardReader{}, grids: map[[2]int]*layout{}, drawn: map[pieceID]bool{},
	}
}

// add puts a level in the set: to be played if the script knows its rules, else as frames, else as text.
func (s *levelSet) add(level *row.Level, label string) (*playable, error) {
	p := &playable{
		Layout: textOnly, Label: label, Text: level.Board, Solution: level.Solution.V,
		Unsolvable: level.Status == row.Unsolvable, Length: pointerTo(level.Length), Set: s, Index: len(s.levels),
		ID: level.ID.V, Seq: level.Seq, Difficulty: pointerTo(level.Difficulty), Steps: pointerTo(level.Steps), Nodes: pointerTo(level.Nodes),
	}
	p.Palette, p.Key = namedColors(level.Colors)
	start, err := s.read(level)
	switch {
	case err == nil:
		p.Layout, p.Board, p.Mechanics = s.use(start.layout, start.board), start.board, start.mechanics
	case errors.Is(err, errNotScripted):
		err = s.addFrames(p, level)
	}
	if err != nil {
		return nil, fmt.Errorf("%s cannot be drawn: %w", label, err)
	}
	p.Caption = par(level)
	if p.Hides = s.options.view(level.Puzzle).hides(level); p.Hides && level.Solution.OK {
		p.Caption += " for a player who sees everything"
	}
	if !p.Unsolvable {
		p.NoGuess = pointerTo(level.NoGuess)
	}
	if p.Hides && p.NoGuess != nil {
		p.Caption += "\n" + luckCaption(level)
	}
	if level.Difficulty.OK {
		p.Caption += "\ndifficulty " + decimal(level.Difficulty.V)
	}
	if level.MoveLimit.OK {
		p.Stars = []int64{level.ThreeStars.V, level.TwoStars.V, level.MoveLimit.V}
	}
	s.levels = append(s.levels, p)
	return p, nil
}

func pointerTo[T any](o row.Opt[T]) *T {
	if !o.OK {
		return nil
	}
	return &o.V
}

func (s *levelSet) read(level *row.Level) (*start, error) {
	key := [2]string{level.Puzzle, string(level.Rules)}
	if s.readers[key] == nil {
		reader, err := s.options.view(level.Puzzle).reader(level.Rules)
		if err != nil {
			return nil, err
		}
		s.readers[key] = reader
	}
	return s.readers[key](level.Board)
}

func (s *levelSet) addFrames(p *playable, level *row.Level) error {
	if s.options.Frames == nil {
		return nil
	}
	frames, err := s.options.Frames(level)
	if err != nil || len(frames) == 0 {
		return err
	}
	var rows, columns int
	p.Frames, rows, columns = padFrames(frames)
	size := [2]int{rows, columns}
	if s.grids[size] == nil {
		s.grids[size] = layOutCells(rows, columns)
	}
	p.Board = p.Frames[0].pieces()
	for _, frame := range p.Frames {
		p.Layout = s.use(s.grids[size], frame.pieces())
	}
	return nil
}

// use adds the drawings of a layout and of a board's pieces, if the set lacks them. It returns the layout's index.
func (s *levelSet) use(l *layout, board []int) int {
	index := slices.Index(s.layouts, l)
	if index < 0 {
		index, s.layouts = len(s.layouts), append(s.layouts, l)
		l.Backdrop, l.Pieces = fmt.Sprint(s.ID, "board", index), s.ID+l.pieceKind
		s.define(l.Backdrop, string(l.backdrop))
		for i, lock := range l.Locks {
			s.define(fmt.Sprint(l.Backdrop, "lock", i), lock.svg)
		}
	}
	for _, piece := range board {
		if id := (pieceID{l.pieceKind, piece}); piece > 0 && !s.drawn[id] {
			s.drawn[id] = true
			s.define(fmt.Sprint(l.Pieces, piece), l.drawPiece(piece))
		}
	}
	return index
}

func (s *levelSet) define(id, svg string) { fmt.Fprintf(&s.defs, `<g id="%s">%s</g>`, id, svg) }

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

// size returns about the bytes that the set takes in a page. It measures each level once, so none may change afterwards.
func (s *levelSet) size() int {
	return measure(&s.levelBytes, s.levels) + measure(&s.layoutBytes, s.layouts) + s.defs.Len()
}

// measure extends the running totals to all the items, and returns the last.
func measure[T any](totals *[]int, items []T) int {
	for i := len(*totals) - 1; i < len(items); i++ {
		*totals = append(*totals, (*totals)[i]+len(scriptJSON(items[i]))+len(","))
	}
	return (*totals)[len(items)]
}

// truncate keeps only the first n levels.
func (s *levelSet) truncate(n int) { s.levels, s.levelBytes = s.levels[:n], first(n+1, s.levelBytes) }

// JSON returns the set as the page's script reads it.
func (s *levelSet) JSON() template.JS {
	return template.JS(scriptJSON(map[string]any{"context": s.context, "layouts": s.layouts, "levels": s.levels}))
}

// scriptJSON encodes data for a script element. It escapes only <, which could end the element. Escaping > too, as
// encoding/json would, doubles the size of every solution.
func scriptJSON(data any) string {
	text, err := appendJSON(nil, data)
	if err != nil {
		panic(err) // The page's data is text and finite numbers.
	}
	return strings.ReplaceAll(string(text), "<", `\u003c`)
}

// Verb says what a reader can do with the level. One whose rules the script does not know cannot be played.
func (p *playable) Verb() string {
	switch {
	case p.Layout != textOnly && p.Frames == nil:
		return "play"
	case len(p.Frames) > 1:
		return "watch"
	}
	return "open"
}

// Picture draws the level.
func (p *playable) Picture() template.HTML {
	if p.Layout == textOnly {
		return template.HTML(`<code class="board">` + template.HTMLEscapeString(oneLine(p.Text)) + `</code>`)
	}
	l := p.Set.layouts[p.Layout]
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
	for i := range l.Locks {
		fmt.Fprintf(&svg, `<use href="#%slock%d"/>`, l.Backdrop, i)
	}
	return p.framed(fmt.Sprintf(`<g id="%slevel%d">%s</g>`, p.Set.ID, p.Index, svg.String()))
}

// again repeats the level's Picture by reference, which takes few bytes. A level that is only text gives nothing.
func (p *playable) again() template.HTML {
	if p.Layout == textOnly {
		return ""
	}
	return p.framed(fmt.Sprintf(`<use href="#%slevel%d"/>`, p.Set.ID, p.Index))
}

func (p *playable) framed(content string) template.HTML {
	l := p.Set.layouts[p.Layout]
	return template.HTML(fmt.Sprintf(`<svg class="board" viewBox="0 0 %d %d" style="%s" aria-hidden="true">%s</svg>`, l.Width, l.Height, p.Palette, content))
}
