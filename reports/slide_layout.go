package reports

import (
	"cmp"
	"fmt"
	"math"
	"math/cmplx"
	"slices"
	"strconv"

	"github.com/puzzlemill/puzzlemill/puzzle/slide"
)

const tileSize, tilePitch = 40, 44

// slideRules is what web/puzzles/slide.js interprets.
type slideRules struct {
	Neighbors [][]int    `json:"neighbors"`
	Headings  [][][2]int `json:"headings"`
	Move      string     `json:"move"`
	Costs     []int      `json:"costs"`
}

// A heading returns the direction of the swipe that moves a tile to a neighbouring cell, or zero if no swipe does.
type heading func(from, to int) [2]int

func layOutSlide(rules *slide.Rules, board slide.Board) *layout {
	s := rules.Spec()
	l := &layout{Puzzle: "slide", Words: rules.Describe(), pieceKind: "tile", drawPiece: drawTile}
	for _, goal := range rules.Goals() {
		l.Goals = append(l.Goals, goal)
	}
	l.Marks = textIf(len(l.Goals) == 1, "Faded tiles are in place.")
	rows, columns := rules.Size()
	var towards heading
	if len(s.Edges) > 0 {
		towards = layOutGraph(l, rows, columns, s.Edges)
		l.Marks += " Each cell has its number above it. Point at a cell, or tap it, to light up the lines to its neighbours."
	} else {
		towards = layOutGrid(l, rows, columns, s.Pockets, s.Wrap)
	}
	play := slideRules{Move: cmp.Or(s.Move, "step"), Costs: s.Costs, Headings: make([][][2]int, len(board))}
	if len(play.Costs) == 0 {
		play.Costs = []int{1}
	}
	for cell, at := range l.Places {
		play.Neighbors, play.Headings[cell] = append(play.Neighbors, append([]int{}, rules.Neighbors(cell)...)), [][2]int{}
		for _, next := range rules.Neighbors(cell) {
			play.Headings[cell] = append(play.Headings[cell], towards(cell, next))
		}
		if board[cell] == slide.Wall {
			l.Targets = append(l.Targets, [4]int{})
			l.rect("wall", at[0], at[1], tileSize, tileSize, 6)
			l.draw(`<path class="mortar" d="M%d %dh40m0 13h-40m20-26v13m0 13v14m-10-27v13m20 0v-13"/>`, at[0], at[1]+13)
		} else {
			l.Targets = append(l.Targets, [4]int{at[0] - 2, at[1] - 2, tilePitch, tilePitch})
			l.rect("cell", at[0], at[1], tileSize, tileSize, 6)
		}
	}
	for _, locked := range s.Locks {
		cell := locked[0] - 1
		x, y := l.Places[cell][0], l.Places[cell][1]
		svg := rect("lock", x-2, y-2, tilePitch, tilePitch, 8)
		if len(s.Edges) == 0 { // The rules name the cell by its number.
			svg += fmt.Sprintf(`<text class="cell-number locked" x="%d" y="%d">cell %d</text>`, x+tileSize/2, y+tileSize+2, cell+1)
		}
		l.Locks = append(l.Locks, lock{Target: cell, Moves: locked[1], svg: svg})
	}
	l.Rules = play
	return l
}

// layOutGrid puts the cells in a frame, with arrowheads outside it if it wraps and any pockets in rows beneath it.
func layOutGrid(l *layout, rows, columns, pockets int, wrap bool) heading {
	const rim, arrow = 6, 9
	margin, area := 0, rows*columns
	if wrap {
		margin = arrow
	}
	width, height := columns*tilePitch+2*rim-4, rows*tilePitch+2*rim-4
	l.Width, l.Height = width+2*margin, height+2*margin
	l.rect("frame", margin, margin, width, height, 11)
	for cell := range area {
		x, y := margin+rim+cell%columns*tilePitch, margin+rim+cell/columns*tilePitch
		l.Places = append(l.Places, [2]int{x, y})
		if wrap && columns > 2 && cell%columns == 0 {
			l.draw(`<path class="edge" d="M6 %dl-4 5 4 5M%d %[1]dl4 5-4 5"/>`, y+15, l.Width-6)
		}
		if wrap && rows > 2 && cell < columns {
			l.draw(`<path class="edge" d="M%d 6l5-4 5 4M%[1]d %dl5 4 5-4"/>`, x+15, l.Height-6)
		}
	}
	for left := pockets; left > 0; left -= columns {
		n := min(left, columns)
		x, y := margin+rim+(columns-n)*tilePitch/2, l.Height+rim+4
		l.rect("pocket", x-4, y-4, n*tilePitch+4, tilePitch+4, 10)
		for i := range n {
			l.Places = append(l.Places, [2]int{x + i*tilePitch, y})
		}
		l.Height = y + tileSize + rim
	}
	return func(from, to int) [2]int {
		dx, dy := l.Places[to][0]-l.Places[from][0], l.Places[to][1]-l.Places[from][1]
		switch {
		case max(from, to) < area && max(dx, -dx, dy, -dy) > tilePitch: // The tile leaves by the opposite edge.
			return [2]int{-dx, -dy}
		case max(from, to) >= area && min(from, to) < area-columns: // Other tiles lie between this cell and the pocket.
			return [2]int{}
		case to >= area && wrap && rows > 2: // A swipe downwards follows the arrow.
			return [2]int{}
		case to >= area:
			return [2]int{0, 1}
		}
		return [2]int{dx, dy}
	}
}

// layOutGraph draws each edge as a line that passes behind no cell, since that would look like two edges. The cells
// keep their rows and columns, as close together as such lines allow. If no spacing will do, or if they are a single
// row, which says nothing of the graph's shape, they go round a ring. Points are complex numbers here.
func layOutGraph(l *layout, rows, columns int, edges [][2]int) heading {
	const margin = 16
	centres := make([]complex128, rows*columns)
	var curves []curve
	routed := false
	for pitch := 72; rows > 1 && !routed && pitch < 160; pitch += 28 {
		for cell := range centres {
			centres[cell] = complex(float64(cell%columns*pitch), float64(cell/columns*pitch))
		}
		curves, routed = routeEdges(centres, edges)
	}
	for pitch := 72.0; !routed; pitch += 28 {
		turn := 2 * math.Pi / float64(len(centres))
		for cell := range centres {
			centres[cell] = cmplx.Rect(pitch/2/math.Sin(turn/2), turn*float64(cell)-math.Pi/2)
		}
		curves, routed = routeEdges(centres, edges)
	}

	points := slices.Clone(centres)
	for _, c := range curves {
		points = append(points, c.at(0.25), c.at(0.5), c.at(0.75))
	}
	var corner complex128
	for _, p := range points {
		corner = complex(min(real(corner), real(p)), min(imag(corner), imag(p)))
	}
	pixel := func(p complex128) (x, y int) {
		return int(math.Round(real(p-corner))) + margin + tileSize/2, int(math.Round(imag(p-corner))) + margin + tileSize/2
	}
	for _, p := range points {
		x, y := pixel(p)
		l.Width, l.Height = max(l.Width, x+tileSize/2+margin), max(l.Height, y+tileSize/2+margin)
	}

	l.Links = make([]string, len(centres))
	headings := map[[2]int][2]int{}
	for i, c := range curves {
		from, to := edges[i][0]-1, edges[i][1]-1
		x0, y0 := pixel(c.from)
		x1, y1 := pixel(c.control)
		x2, y2 := pixel(c.to)
		path := fmt.Sprintf("M%d %dQ%d %d %d %d", x0, y0, x1, y1, x2, y2)
		l.draw(`<path class="edge" d="%s"/>`, path)
		l.Links[from], l.Links[to] = l.Links[from]+path, l.Links[to]+path
		headings[[2]int{from, to}], headings[[2]int{to, from}] = [2]int{x1 - x0, y1 - y0}, [2]int{x1 - x2, y1 - y2}
	}
	for cell, centre := range centres {
		x, y := pixel(centre)
		x, y = x-tileSize/2, y-tileSize/2
		l.Places = append(l.Places, [2]int{x, y})
		l.rect("socket", x, y, tileSize, tileSize, 6)
		l.draw(`<text class="cell-number" x="%d" y="%d">%d</text>`, x+2, y-4, cell+1)
	}
	return func(from, to int) [2]int { return headings[[2]int{from, to}] }
}

// A curve is a quadratic Bézier curve.
type curve struct{ from, control, to complex128 }

func (c curve) at(t complex128) complex128 {
	return (1-t)*(1-t)*c.from + 2*t*(1-t)*c.control + t*t*c.to
}

// routeEdges returns for each edge the least bent curve that keeps clear of the other cells, if every edge has one.
func routeEdges(centres []complex128, edges [][2]int) (curves []curve, ok bool) {
	const bends = 16
	for _, edge := range edges {
		from, to := centres[edge[0]-1], centres[edge[1]-1]
		var tries []curve
		for bend := range bends {
			aside := (to - from) * complex(0, float64(bend)/bends)
			tries = append(tries, curve{from, (from+to)/2 - aside, to}, curve{from, (from+to)/2 + aside, to})
		}
		i := slices.IndexFunc(tries, func(c curve) bool { return c.clears(centres) })
		if i < 0 {
			return nil, false
		}
		curves = append(curves, tries[i])
	}
	return curves, true
}

// clears reports whether the curve leaves a visible gap to every cell but those at its ends.
func (c curve) clears(centres []complex128) bool {
	const gap, stride = 12, 4
	for t, step := 0.0, stride/cmplx.Abs(c.to-c.from); t < 1; t += step {
		p := c.at(complex(t, 0))
		for _, centre := range centres {
			if d := p - centre; max(math.Abs(real(d)), math.Abs(imag(d))) < tileSize/2+gap && centre != c.from && centre != c.to {
				return false
			}
		}
	}
	return true
}

func drawTile(tile int) string {
	size := []int{19, 19, 16, 13, 11}[len(strconv.Itoa(tile))-1]
	return fmt.Sprintf(`<rect class="tile" width="40" height="40" rx="6"/><text class="number" x="20" y="20" font-size="%d">%d</text>`,
		size, tile)
}
