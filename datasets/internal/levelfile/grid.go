package levelfile

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
)

// A grid is a sliding puzzle's cells as they were written. A flat list of tiles is one row until it is folded.
type grid struct {
	rows    [][]string // never empty, and neither is a row
	pockets []string
}

const (
	wall     = "#"
	maxCells = 144
)

// isBlank reports whether a cell is one of the marks that people use for the blank.
func isBlank(cell string) bool {
	switch strings.ToLower(cell) {
	case "", "0", "00", "_", "__", ".", "..", "-", "--", "*", "x", "xx", "-1", "null", "none", "blank", "empty", "□", "·":
		return true
	}
	return false
}

func isCell(cell string) bool {
	_, isNumber := integer(cell)
	return isNumber || cell == wall || isBlank(cell)
}

// isWhole reports whether cells could be a board by themselves: mostly tiles, from 1, each once.
func isWhole(cells []string) bool {
	var tiles []int
	for _, cell := range cells {
		if tile, ok := integer(cell); ok && tile > 0 {
			tiles = append(tiles, tile)
		} else if !isCell(cell) {
			return false
		}
	}
	slices.Sort(tiles)
	n := len(tiles)
	return len(cells) >= 4 && 2*n >= len(cells) && tiles[n-1] == n && len(slices.Compact(tiles)) == n
}

// gridOf cuts a board into cells.
func gridOf(v *value) (g grid, err error) {
	if v, err = v.expanded(); err != nil {
		return g, err
	}
	switch {
	case v.kind == scalar:
		text, pockets, _ := strings.Cut(unwrap(tidy(v.text)), "+")
		if strings.HasSuffix(text, "e") || strings.HasSuffix(text, "E") {
			return g, fmt.Errorf("%s is a board that a spreadsheet has rounded; write it with spaces between its tiles", phrase.Quote(v.text))
		}
		separator := separatorOf(text)
		g = gridOfParts(split(text, separator), separator == '/' || separator == '\n', false)
		g.pockets = strings.Fields(strings.ReplaceAll(pockets, ",", " "))
	case v.flat():
		g = gridOfParts(v.texts(), false, true)
		g.dropSizeLine()
	case v.kind == list:
		for i := range v.items {
			if item := &v.items[i]; item.flat() {
				g.rows = append(g.rows, item.texts())
			} else if !item.empty() || i == 0 { // a sheet has blank rows for larger boards
				return g, fmt.Errorf("row %d is %s; a row is a list of tiles, as in [4, 1, 3]", i+1, phrase.Quote(item.String()))
			}
		}
	default:
		return g, errors.New("the board is an object; give its tiles as a list, or as text such as 1 2 3/4 5 0")
	}
	if g.cells() > maxCells {
		return g, fmt.Errorf("the board has %d cells, past the limit of %d; put a blank line between boards", g.cells(), maxCells)
	}
	if len(g.rows) == 0 {
		return g, errors.New("the board is empty; write its rows with / between them, as in 1 2 3/4 5 0")
	}
	if at := slices.IndexFunc(g.rows, func(row []string) bool { return len(row) == 0 }); at >= 0 {
		return g, fmt.Errorf("row %d is empty; a / goes only between two rows", at+1)
	}
	return g, nil
}

// gridOfParts makes a grid of the parts of a text or list, which are its rows if they have parts of their own.
func gridOfParts(parts []string, areRows, listed bool) (g grid) {
	compound := func(part string) bool { return strings.ContainsAny(part, separators+" ") }
	if !areRows && countFunc(parts, compound)*2 <= len(parts) && !isPacked(parts) {
		if len(parts) > 0 {
			g.rows = [][]string{parts}
		}
		if !listed {
			g.dropMargins()
		}
		return g
	}
	packed := isPacked(parts)
	for _, part := range parts {
		part = unwrap(strings.Replace(part, "],", "]", 1))
		if packed {
			g.rows = append(g.rows, unpack(part))
		} else {
			cells := split(part, separatorOf(part))
			for i := range cells {
				cells[i] = unwrap(cells[i])
			}
			g.rows = append(g.rows, cells)
		}
	}
	g.dropMargins()
	return g
}

// isPacked reports whether texts have a character for each cell, as 413726058 or 413/726/058 have.
func isPacked(parts []string) bool {
	joined, marks := strings.Join(parts, ""), "0123456789_.-*xX#"
	if len(joined) == 16 {
		marks += "abcdefABCDEF"
	}
	switch {
	case len(joined) < 4 || strings.Trim(joined, marks) != "":
		return false
	case len(parts) == 1:
		return true
	case len(joined) > 16 || !every(parts, func(part string) bool { return len(part) == len(parts[0]) }):
		return false
	}
	// Numbers such as 12 and 4.0 are alike in length too.
	return len(parts[0]) > 2 && !every(parts, func(part string) bool { return strings.Contains(part, ".") })
}

// unpack returns a cell for each character. Tiles past 9 are hexadecimal.
func unpack(text string) []string {
	cells := strings.Split(text, "")
	for i, cell := range cells {
		if tile, err := strconv.ParseUint(cell, 16, 8); err == nil {
			cells[i] = strconv.Itoa(int(tile))
		}
	}
	return cells
}

// dropMargins drops the empty cells that a spreadsheet leaves beside a board. An empty cell may also be the blank,
// unless the board has a mark for that.
func (g *grid) dropMargins() {
	marked := slices.ContainsFunc(g.rows, func(row []string) bool {
		return slices.ContainsFunc(row, func(cell string) bool { return cell != "" && isBlank(cell) })
	})
	for i, row := range g.rows {
		for marked && len(row) > 0 && row[0] == "" {
			row = row[1:]
		}
		for marked && len(row) > 0 && row[len(row)-1] == "" {
			row = row[:len(row)-1]
		}
		g.rows[i] = row
	}
	for len(g.rows) > 1 && every(g.rows, func(row []string) bool { return len(row) > 1 && row[len(row)-1] == "" }) {
		for i, row := range g.rows {
			g.rows[i] = row[:len(row)-1]
		}
	}
}

// dropSizeLine drops a first row that gives the size of the rest, "3" or "3 4", as programming exercises have it.
func (g *grid) dropSizeLine() {
	if len(g.rows) < 2 || len(g.rows[0]) == len(g.rows[1]) {
		return
	}
	rows, columns := strconv.Itoa(len(g.rows)-1), strconv.Itoa(len(g.rows[1]))
	if slices.Equal(g.rows[0], []string{rows, columns}) || rows == columns && slices.Equal(g.rows[0], []string{rows}) {
		g.rows = g.rows[1:]
	}
}

func (g *grid) cells() (n int) {
	for _, row := range g.rows {
		n += len(row)
	}
	return n
}

// fold cuts a flat list into rows: as many as given, else as many as columns.
func (g *grid) fold(rows, columns int) error {
	if len(g.rows) > 1 {
		return nil
	}
	cells := g.rows[0]
	if at := slices.IndexFunc(cells, func(cell string) bool { return !isCell(cell) }); at >= 0 {
		return fmt.Errorf("%s is not a tile; write a number from 1, 0 for a blank or # for a wall, or start a comment with #", phrase.Quote(cells[at]))
	}
	side := int(math.Sqrt(float64(len(cells))))
	switch {
	case rows > 0 && rows*columns != len(cells):
		return fmt.Errorf("there are %d cells, but a %dx%d board has %d; correct the level, or its --size or --goal", len(cells), rows, columns, rows*columns)
	case rows > 0:
		side = columns
	case len(cells) == 8 && isWhole(cells) && !slices.ContainsFunc(cells, isBlank):
		return errors.New("there are 8 tiles and no blank, as when a spreadsheet drops a leading 0; write the blank, with spaces between the cells")
	case side*side != len(cells):
		return fmt.Errorf("%d cells do not make a square; pass --size as rows x columns, or write the rows with / between them", len(cells))
	}
	g.rows = slices.Collect(slices.Chunk(cells, side))
	return nil
}

// notation joins the cells. A board has one mark for its blanks: a second may as well be a wall or a tile.
func (g *grid) notation() (string, error) {
	var text []byte
	blank, seen := "", false
	for i, row := range append(slices.Clip(g.rows), g.pockets) {
		for j, cell := range row {
			switch {
			case j > 0:
				text = append(text, ' ')
			case i == len(g.rows):
				text = append(text, '+')
			case i > 0:
				text = append(text, '/')
			}
			if tile, ok := integer(cell); ok && (tile < 0 || !isDigits(cell) || cell[0] == '0') {
				cell = strconv.Itoa(tile)
			}
			if !isBlank(cell) {
				if strings.ContainsAny(cell, " \t\n/+") {
					return "", fmt.Errorf("%s is not a tile; separate all the cells in the same way", phrase.Quote(cell))
				}
				text = append(text, cell...)
				continue
			}
			if seen && !strings.EqualFold(cell, blank) {
				return "", fmt.Errorf("the board has both %s and %s, and only one can be the blank; write 0 for a blank and # for a wall", markName(blank), markName(cell))
			}
			text, blank, seen = append(text, '0'), cell, true
		}
	}
	return string(text), nil
}

func markName(cell string) string {
	if cell == "" {
		return "an empty cell"
	}
	return phrase.Quote(cell)
}
