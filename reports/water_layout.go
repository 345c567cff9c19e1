package reports

import (
	"fmt"
	"strings"

	"github.com/puzzlemill/puzzlemill/puzzle/water"
)

const (
	unitSize   = 28
	unitPitch  = 29
	tubePitch  = 44
	headroom   = 14 // above a row of tubes, for the units that are picked up
	badgePitch = 24 // of the pictures of a tube's marks, which hang beneath it
)

// layOutWater stands the tubes in rows of even length, as games do, so that a level is no wider than 4 to 3.
func layOutWater(rules *water.Rules, tubes water.Board) *layout {
	play, tallest, badges := waterRules{Spec: rules.Spec()}, 0, 0
	for i, tube := range tubes {
		play.Tubes = append(play.Tubes, tubeRules{tube.Capacity, colorOf(tube.Only), tube.In, tube.Spare})
		tallest, badges = max(tallest, tube.Capacity), max(badges, len(markBadges(tube.Marks))+len(tubeLocks(i, tube.Marks)))
	}
	rows, columns, rowHeight := 1, len(tubes), headroom+tallest*unitPitch+14+badges*badgePitch
	for columns > 6 && 3*columns*tubePitch > 4*rows*rowHeight {
		rows++
		columns = (len(tubes) + rows - 1) / rows
	}
	l := &layout{
		Puzzle: "water", Width: columns * tubePitch, Height: rows * rowHeight, Rules: play,
		Words: rules.Describe(), Marks: strings.TrimSpace(strings.TrimPrefix(rules.DescribeLevel(tubes), rules.Describe())),
		pieceKind: "unit", drawPiece: func(piece int) string { return drawUnit(piece, 5) },
	}
	foot := 8
	if play.Pour == water.PourOne {
		l.pieceKind, l.drawPiece, foot = "ball", func(piece int) string { return drawUnit(piece, unitSize/2) }, 17
	}
	for i, tube := range tubes {
		inRow := min(columns, len(tubes)-i/columns*columns)
		left, floor := (columns-inRow)*tubePitch/2+i%columns*tubePitch, (i/columns+1)*rowHeight-3-badges*badgePitch
		height := tube.Capacity*unitPitch + 9
		l.Targets = append(l.Targets, [4]int{left + 1, floor - height - 3, tubePitch - 2, height + 6})
		for unit := range tube.Capacity {
			l.Places = append(l.Places, [2]int{left + 8, floor - 2 - (unit+1)*unitPitch})
		}
		outline := fmt.Sprintf("M%d %dv%da%d %[4]d 0 0 0 %[4]d %[4]dh%da%[4]d %[4]d 0 0 0 %[4]d-%[4]dv-%[3]d",
			left+5, floor-height, height-foot, foot, 34-2*foot)
		l.drawTube(i, tube.Marks, outline, left+tubePitch/2, floor+2)
	}
	return l
}

// drawTube draws a tube, and its marks downwards from a point. A shut tube has a lid.
func (l *layout) drawTube(tube int, marks water.Marks, outline string, x, y int) {
	hang := func(badge string) string {
		y += badgePitch
		return fmt.Sprintf(`<g transform="translate(%d %d)">%s</g>`, x, y-badgePitch, badge)
	}
	if marks.Spare {
		l.draw(`<path class="tube spare" d="%sz"/>`, outline)
	} else {
		l.draw(`<path class="tube" d="%s"/>`, outline)
	}
	for _, badge := range markBadges(marks) {
		l.draw("%s", hang(badge))
	}
	for _, lock := range tubeLocks(tube, marks) {
		lock.svg = `<path class="shut" d="` + outline + `z"/>` + hang(lock.svg)
		l.Locks = append(l.Locks, lock)
	}
}

// markBadges returns the pictures of the marks that never change, each centred below the origin.
func markBadges(m water.Marks) (badges []string) {
	const label = `<text class="badge" y="11" %s>%s</text>`
	if m.Only != 0 {
		fill, ink := paint(colorOf(m.Only))
		badges = append(badges, `<rect x="-21" y="2" width="42" height="18" rx="9" `+fill+`/>`+fmt.Sprintf(label, ink, string(m.Only)+" only"))
	}
	if m.In {
		badges = append(badges, `<path class="edge" d="M-10 3v11m-4-4 4 4 4-4m-10 9h12"/>`+fmt.Sprintf(label, `x="7" fill="currentColor"`, "in"))
	}
	if m.Spare {
		badges = append(badges, fmt.Sprintf(label, `fill="currentColor"`, "spare"))
	}
	return badges
}

// tubeLocks returns a tube's locks, each drawn as a padlock that bears its count or its colour.
func tubeLocks(tube int, m water.Marks) (locks []lock) {
	padlock := func(fill, ink, text string) string {
		return `<path class="edge" d="M-5 9V6a5 5 0 0 1 10 0v3"/><rect x="-10" y="8" width="20" height="15" rx="3" ` + fill + `/>` +
			`<text class="badge" y="15.5" ` + ink + `>` + text + `</text>`
	}
	if m.LockCount > 0 {
		svg := padlock(`fill="currentColor"`, `style="fill:var(--card)"`, fmt.Sprint(m.LockCount))
		locks = append(locks, lock{Target: tube, Until: map[string]int{"tubes": m.LockCount}, svg: svg})
	}
	for color := 1; color <= water.MaxColors; color++ {
		if m.LockColors>>(color-1)&1 != 0 {
			fill, ink := paint(color)
			locks = append(locks, lock{Target: tube, Until: map[string]int{"color": color}, svg: padlock(fill, ink, letterOf(color))})
		}
	}
	return locks
}

func drawUnit(piece, radius int) string {
	fill, ink, text := `style="fill:var(--well)"`, `fill="currentColor"`, "?"
	if piece < hiddenUnit {
		fill, ink = paint(piece)
		text = letterOf(piece)
	}
	return fmt.Sprintf(`<rect class="unit" width="28" height="28" rx="%d" %s/><text class="letter" x="14" y="14" %s>%s</text>`, radius, fill, ink, text)
}
