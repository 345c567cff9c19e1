package reports

import "fmt"

// A layout is what all levels of one shape and one set of rules share. web/types.js describes its JSON.
type layout struct {
	Puzzle   string   `json:"puzzle"` // empty for frames
	Backdrop string   `json:"backdrop"`
	Pieces   string   `json:"pieces"`
	Width    int      `json:"width"`
	Height   int      `json:"height"`
	Places   [][2]int `json:"places"`
	Targets  [][4]int `json:"targets"`
	Goals    [][]int  `json:"goals,omitempty"`
	Links    []string `json:"links,omitempty"`
	Locks    []lock   `json:"locks,omitempty"`
	Words    string   `json:"words"`
	Marks    string   `json:"marks,omitempty"`
	Rules    any      `json:"rules"`

	backdrop  []byte // the empty board, in SVG
	pieceKind string // layouts of one kind draw their pieces alike
	drawPiece func(piece int) string
}

// A lock shuts a target for a while. It is drawn over the pieces, and goes when it opens.
type lock struct {
	Target int `json:"target"`
	Moves  int `json:"moves,omitempty"` // it opens after so many
	Until  any `json:"until,omitempty"` // or on this condition, which the puzzle's script reads

	svg string
}

func (l *layout) draw(format string, args ...any) {
	l.backdrop = fmt.Appendf(l.backdrop, format, args...)
}

func (l *layout) rect(class string, x, y, width, height, radius int) {
	l.backdrop = append(l.backdrop, rect(class, x, y, width, height, radius)...)
}

func rect(class string, x, y, width, height, radius int) string {
	return fmt.Sprintf(`<rect class="%s" x="%d" y="%d" width="%d" height="%d" rx="%d"/>`, class, x, y, width, height, radius)
}
