package reports

import (
	"fmt"
	"slices"

	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/internal/phrase"
	"github.com/puzzlemill/puzzlemill/puzzle/water"
)

var waterView = view{
	name: "water sort", describe: describeWater, reader: waterReader,
	piece: "Colour", place: "place", placeAxis: "Place, tube by tube from the bottom",
	bigger: "more `colors`", looser: "more `empty` tubes",
}

func describeWater(j *plan.Job) (title, words string, keepsParity bool, err error) {
	rules, err := water.NewRules(j.Water)
	if err != nil {
		return "", "", false, err
	}
	game := "water sort"
	if rules.Spec().Pour == water.PourOne {
		game = "ball sort"
	}
	words = fmt.Sprintf("A level has %s in %s. %s", phrase.Count(j.Colors, "colour"), phrase.Count(j.Colors+len(j.Empty), "tube"), rules.Describe())
	return fmt.Sprintf("%d-colour %s", j.Colors, game), words, false, nil
}

// waterRules is what web/water.js interprets.
type waterRules struct {
	water.Spec
	Tubes []tubeRules `json:"tubes"`
}

type tubeRules struct {
	Capacity int `json:"capacity"`
}

const (
	unitSize  = 28
	unitPitch = 29
	tubePitch = 44
	headroom  = 14 // above a row of tubes, for the units that are picked up
)

// scriptedWater reports whether web/water.js names every rule that is set.
func scriptedWater(s water.Spec) bool {
	return s == water.Spec{Capacity: s.Capacity, Pour: s.Pour, Finish: s.Finish} &&
		slices.Contains([]string{"", water.PourFit, water.PourWhole, water.PourOne}, s.Pour) &&
		slices.Contains([]string{"", water.FinishFull, water.FinishUniform}, s.Finish)
}

// scriptedTube reports whether web/water.js names every mark of a tube.
func scriptedTube(t water.Tube) bool { return t == water.Tube{Capacity: t.Capacity, Units: t.Units} }

func waterReader(spec row.JSON) (boardReader, error) {
	var s water.Spec
	if err := decodeSpec(spec, &s); err != nil || !scriptedWater(s) {
		return nil, errNotScripted
	}
	layouts := map[string]*layout{}
	return func(text string) (*start, error) {
		rules, tubes, err := water.Parse(text, s)
		if err != nil {
			return nil, err
		}
		var board []int
		key := fmt.Sprint(rules.Spec())
		for _, tube := range tubes {
			if !scriptedTube(tube) {
				return nil, errNotScripted
			}
			key += fmt.Sprint(" ", tube.Capacity)
			for _, unit := range tube.Units {
				board = append(board, int(unit-'A')+1)
			}
			board = append(board, make([]int, tube.Capacity-len(tube.Units))...)
		}
		if layouts[key] == nil {
			layouts[key] = layOutWater(rules, tubes)
		}
		return &start{layouts[key], board, nil}, nil
	}, nil
}

// layOutWater stands the tubes in rows of even length, as games do, so that a level is no wider than 4 to 3.
func layOutWater(rules *water.Rules, tubes water.Board) *layout {
	play, tallest := waterRules{Spec: rules.Spec()}, 0
	for _, tube := range tubes {
		play.Tubes, tallest = append(play.Tubes, tubeRules{tube.Capacity}), max(tallest, tube.Capacity)
	}
	rows, columns, rowHeight := 1, len(tubes), headroom+tallest*unitPitch+14
	for columns > 6 && 3*columns*tubePitch > 4*rows*rowHeight {
		rows++
		columns = (len(tubes) + rows - 1) / rows
	}
	l := &layout{
		Puzzle: "water", Width: columns * tubePitch, Height: rows * rowHeight, Words: rules.Describe(), Rules: play,
		pieceKind: "unit", drawPiece: func(color int) string { return drawUnit(color, 5) },
	}
	foot := 8
	if play.Pour == water.PourOne {
		l.pieceKind, l.drawPiece, foot = "ball", func(color int) string { return drawUnit(color, unitSize/2) }, 17
	}
	for i, tube := range tubes {
		inRow := min(columns, len(tubes)-i/columns*columns)
		left, floor := (columns-inRow)*tubePitch/2+i%columns*tubePitch, (i/columns+1)*rowHeight-3
		height := tube.Capacity*unitPitch + 9
		l.Targets = append(l.Targets, [4]int{left + 1, floor - height - 3, tubePitch - 2, height + 6})
		l.draw(`<path class="tube" d="M%d %dv%da%d %[4]d 0 0 0 %[4]d %[4]dh%da%[4]d %[4]d 0 0 0 %[4]d-%[4]dv-%[3]d"/>`,
			left+5, floor-height, height-foot, foot, 34-2*foot)
		for unit := range tube.Capacity {
			l.Places = append(l.Places, [2]int{left + 8, floor - 2 - (unit+1)*unitPitch})
		}
	}
	return l
}

// unitColors starts with the colours of Okabe and Ito, which colour-blind players can tell apart. No 26 colours are
// that distinct, so every unit also carries its letter.
var unitColors = [water.MaxColors]uint32{
	0xe69f00, 0x56b4e9, 0x007f5f, 0xf0e442, 0x0062a3, 0xc44e00, 0xdb8fb8, 0x4a4a55, 0x7b3fa0, 0xa6d96a, 0x8c1c3a, 0x9fe3dc, 0x6b4a22,
	0xffc9a8, 0x20206e, 0xc9b8f2, 0x6f7300, 0xff7f72, 0xbfc3c9, 0x0b4a42, 0xc2188a, 0xd8c48a, 0x4f5fe0, 0x35c9a0, 0x8a6a70, 0xffd9ec,
}

func drawUnit(color, radius int) string {
	fill := unitColors[color-1]
	return fmt.Sprintf(`<rect class="unit" width="28" height="28" rx="%d" fill="#%06x"/>`, radius, fill) +
		drawLetter(string(rune('A'+color-1)), fill)
}

// drawLetter writes in the middle of a unit, in black or white, whichever shows on its fill.
func drawLetter(letter string, fill uint32) string {
	ink := "#fff"
	if brightness := 3*(fill>>16) + 6*(fill>>8&0xff) + fill&0xff; brightness > 1350 {
		ink = "#1c1b19"
	}
	return fmt.Sprintf(`<text class="letter" x="14" y="14" fill="%s">%s</text>`, ink, letter)
}
