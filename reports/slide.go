package reports

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"

	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/puzzle/slide"
)

// SlideView shows sliding tiles.
var SlideView = &View{
	name: "sliding tiles", describe: describeSlide, reader: slideReader,
	piece: "Tile", place: "cell", placeAxis: "Cell, in reading order",
	bigger: "a larger board (`size` or `goal`)", looser: "`method = \"walk\"`",
}

func describeSlide(j *plan.Job) (title, words string, keepsParity bool, err error) {
	rules, err := slide.NewRules(j.Slide)
	if err != nil {
		return "", "", false, err
	}
	rows, columns := rules.Size()
	return fmt.Sprintf("%d×%d sliding tiles", rows, columns), rules.Describe(), rules.KeepsParity(), nil
}

// slideRules is what web/slide.js interprets.
type slideRules struct {
	Neighbors [][]int `json:"neighbors"`
	Move      string  `json:"move"`
	Costs     []int   `json:"costs"`
}

const (
	tileSize  = 40
	tilePitch = 44
	graphGap  = 64 // the pitch that leaves room to draw edges
)

// scriptedSlide reports whether web/slide.js names every rule that is set.
func scriptedSlide(s slide.Spec) bool {
	named := slide.Spec{
		Size: s.Size, Blanks: s.Blanks, Goal: s.Goal, Wrap: s.Wrap, Edges: s.Edges, Pockets: s.Pockets, Move: s.Move, Costs: s.Costs, Locks: s.Locks,
	}
	return reflect.DeepEqual(s, named) && slices.Contains([]string{"", "step", "push", "glide"}, s.Move)
}

func slideReader(spec row.JSON) (boardReader, error) {
	var s slide.Spec
	if err := decodeSpec(spec, &s); err != nil || !scriptedSlide(s) {
		return nil, errNotScripted
	}
	var rules *slide.Rules // of the last board; they serve for any other of its shape and tiles
	var l *layout
	layouts := map[string]*layout{}
	return func(text string) (*start, error) {
		if rules != nil {
			if board, err := rules.Parse(text); err == nil {
				return &start{l, board, slideMechanics(s)}, nil
			}
		}
		fitted, board, err := slide.Parse(text, s)
		if err != nil {
			return nil, err
		}
		key := fmt.Sprint(fitted.Spec(), fitted.Goals())
		if layouts[key] == nil {
			layouts[key] = layOutSlide(fitted, board)
		}
		rules, l = fitted, layouts[key]
		return &start{l, board, slideMechanics(s)}, nil
	}, nil
}

func slideMechanics(s slide.Spec) []string {
	return slices.Concat(
		when(s.Move == "push", "pushes"), when(s.Move == "glide", "glides"), when(s.Wrap, "wrapping"), when(s.Pockets > 0, "pockets"),
		when(len(s.Locks) > 0, "locks"), when(len(s.Edges) > 0, "edges"), when(len(s.Costs) > 0, "costs"), when(len(s.Goal) > 1, "several goals"),
	)
}

func layOutSlide(rules *slide.Rules, board slide.Board) *layout {
	s := rules.Spec()
	play := slideRules{Move: cmp.Or(s.Move, "step"), Costs: s.Costs}
	if len(play.Costs) == 0 {
		play.Costs = []int{1}
	}
	for cell := range board {
		play.Neighbors = append(play.Neighbors, append([]int{}, rules.Neighbors(cell)...))
	}
	l := &layout{Puzzle: "slide", Words: rules.Describe(), Rules: play, pieceKind: "tile", drawPiece: drawTile}
	for _, goal := range rules.Goals() {
		l.Goals = append(l.Goals, goal)
	}
	rows, columns := rules.Size()
	if len(s.Edges) > 0 {
		layOutGraph(l, rows, columns, s.Edges)
	} else {
		layOutGrid(l, rows, columns, s.Pockets, s.Wrap)
	}
	for cell, at := range l.Places {
		target, class := [4]int{at[0] - 2, at[1] - 2, tilePitch, tilePitch}, "cell"
		if board[cell] == slide.Wall {
			target, class = [4]int{}, "wall"
		}
		l.Targets = append(l.Targets, target)
		l.rect(class, at[0], at[1], tileSize, tileSize, 6)
		if board[cell] == slide.Wall {
			l.draw(`<path class="mortar" d="M%d %dh40m0 13h-40m20-26v13m0 13v14m-10-27v13m20 0v-13"/>`, at[0], at[1]+13)
		}
	}
	for _, locked := range s.Locks {
		cell := locked[0] - 1
		outline := rect("lock", l.Places[cell][0]-2, l.Places[cell][1]-2, tilePitch, tilePitch, 8)
		l.Locks = append(l.Locks, lock{Target: cell, Moves: locked[1], svg: outline})
	}
	return l
}

// layOutGrid puts the cells in a frame, with arrowheads outside it if it wraps and any pockets in rows beneath it.
func layOutGrid(l *layout, rows, columns, pockets int, wrap bool) {
	const rim, arrow = 6, 9
	margin := 0
	if wrap {
		margin = arrow
	}
	width, height := columns*tilePitch+2*rim-4, rows*tilePitch+2*rim-4
	l.Width, l.Height = width+2*margin, height+2*margin
	l.rect("frame", margin, margin, width, height, 11)
	for cell := range rows * columns {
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
}

// layOutGraph draws each edge as a line. A single row says nothing of the graph's shape, so its cells go round a ring.
func layOutGraph(l *layout, rows, columns int, edges [][2]int) {
	const margin = 14
	ring := rows == 1 && columns > 2
	radius := graphGap / 2 / math.Sin(math.Pi/float64(max(columns, 2)))
	for cell := range rows * columns {
		x, y := cell%columns*graphGap, cell/columns*graphGap
		if ring {
			sin, cos := math.Sincos(2 * math.Pi * float64(cell) / float64(columns))
			x, y = int(math.Round(radius*(1+sin))), int(math.Round(radius*(1-cos)))
		}
		l.Places = append(l.Places, [2]int{margin + x, margin + y})
		l.Width, l.Height = max(l.Width, x+tileSize+2*margin), max(l.Height, y+tileSize+2*margin)
	}
	var path []byte
	for _, edge := range edges {
		from, to := l.Places[edge[0]-1], l.Places[edge[1]-1]
		dx, dy := float64(to[0]-from[0]), float64(to[1]-from[1])
		bend := 0.0 // so that an edge along a line of the grid does not hide behind the cells between its ends
		if length := math.Hypot(dx, dy); !ring && length > 1.5*graphGap {
			bend = graphGap / length
		}
		path = fmt.Appendf(path, "M%d %dq%.0f %.0f %.0f %.0f",
			from[0]+tileSize/2, from[1]+tileSize/2, dx/2+bend*dy, dy/2-bend*dx, dx, dy)
	}
	l.draw(`<path class="edge" d="%s"/>`, path)
}

func drawTile(tile int) string {
	size := []int{19, 19, 16, 13, 11}[len(strconv.Itoa(tile))-1]
	return fmt.Sprintf(`<rect class="tile" width="40" height="40" rx="6"/><text class="number" x="20" y="20" font-size="%d">%d</text>`,
		size, tile)
}
