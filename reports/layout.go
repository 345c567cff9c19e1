package reports

import (
	"fmt"
	"html"
	"strings"
	"unicode/utf8"
)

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

// A pageFrame is a Frame as web/replay.js reads it. Its cells are a rectangle's, row after row.
type pageFrame struct {
	Cells string `json:"cells"`
	Words string `json:"words"`
}

const cellSize = 28

// padFrames pads the frames to one size, and returns that. A short picture is padded above, so that all share a floor.
func padFrames(frames []Frame) (padded []pageFrame, rows, columns int) {
	pictures := make([][]string, len(frames))
	for i, frame := range frames {
		pictures[i] = strings.Split(strings.TrimSuffix(frame.Picture, "\n"), "\n")
		rows = max(rows, len(pictures[i]))
		for _, line := range pictures[i] {
			columns = max(columns, utf8.RuneCountInString(line))
		}
	}
	for i, lines := range pictures {
		cells := []byte(strings.Repeat(" ", (rows-len(lines))*columns))
		for _, line := range lines {
			cells = fmt.Appendf(cells, "%-*s", columns, line)
		}
		padded = append(padded, pageFrame{printable(string(cells)), oneLine(frames[i].Words)})
	}
	return padded, rows, columns
}

// pieces returns a frame as a board, on which a character's code point is the number of its piece.
func (f pageFrame) pieces() []int {
	var board []int
	for _, cell := range f.Cells {
		if cell == ' ' {
			cell = 0
		}
		board = append(board, int(cell))
	}
	return board
}

// layOutCells returns the layout of frames of one size.
func layOutCells(rows, columns int) *layout {
	const margin = 6
	l := &layout{Width: columns*cellSize + 2*margin, Height: rows*cellSize + 2*margin, pieceKind: "cell", drawPiece: drawCell}
	l.rect("frame", 0, 0, l.Width, l.Height, margin)
	for cell := range rows * columns {
		l.Places = append(l.Places, [2]int{margin + cell%columns*cellSize, margin + cell/columns*cellSize})
	}
	return l
}

// drawCell fills the whole cell, so that like neighbours read as one block.
func drawCell(character int) string {
	switch character {
	case '.':
		return `<path class="edge" d="M14 14h0"/>`
	case '-':
		return `<path class="edge" d="M0 14h28"/>`
	case '|':
		return `<path class="edge" d="M14 0v28"/>`
	}
	colors := len(pieceColors)
	fill, ink := paint(((character-'A')%colors+colors)%colors + 1)
	return fmt.Sprintf(`<rect class="block" width="28" height="28" %s/><text class="letter" x="14" y="14" %s>%s</text>`,
		fill, ink, html.EscapeString(string(rune(character))))
}
