package levelfile

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
	"github.com/puzzlemill/puzzlemill/puzzle/slide"
)

var slideKeys = newVocabulary("board initialboard startboard tiles grid cells matrix pieces numbers", map[field]string{
	sizeField:    "size gridsize boardsize dimensions dimension",
	rowsField:    "rows numrows rowcount height",
	columnsField: "columns cols numcolumns numcols columncount width",
	goalField: "| goal goals goalstate goalboard goaltiles goalgrid target targetstate targetboard targetgrid solved solvedstate solvedboard " +
		"final finalstate end endstate",
	blankMarkField: "emptytile blanktile emptyvalue blankvalue emptytilevalue blanktilevalue",
	blanksField:    "blanks",
	wrapField:      "wrap",
	edgesField:     "edges",
	pocketsField:   "pockets",
	moveField:      "move",
	costsField:     "costs",
	locksField:     "locks",
})

type slideDialect struct {
	flags   slide.Spec
	last    lastRules[slide.Rules]
	assumed []string // the goal of those rules, if nothing gave it
}

// Slide returns the dialect of sliding puzzles. The zero fields of flags are left to the file.
func Slide(flags slide.Spec) Dialect { return &slideDialect{flags: flags} }

func (*slideDialect) puzzle() string   { return "slide" }
func (*slideDialect) keys() vocabulary { return slideKeys }

func (*slideDialect) isPart(item *value) bool { return item.kind == scalar || item.flat() }

// startsRow tells a wall from the mark of a comment, and so from a level that is commented out.
func (*slideDialect) startsRow(line string) bool {
	g, err := gridOf(&value{text: line})
	if err != nil || len(g.rows[0]) < 2 || len(g.rows) > 1 && len(g.rows[0]) != len(g.rows[1]) {
		return false
	}
	first := g.rows[0]
	return !isWhole(first[1:]) && every(slices.Concat(g.rows...), func(cell string) bool { return isCell(cell) && len(cell) <= 3 }) &&
		(len(g.rows) > 1 || strings.ContainsAny(line, " \t,;") || strings.Trim(line, "#") != "" && len(line) > 3)
}

func (d *slideDialect) several(parts []value, r *record) bool {
	var rows [][]string
	for i := range parts {
		g, err := gridOf(&parts[i])
		if err == nil && len(g.rows) > 1 && isCell(g.rows[1][0]) {
			return true
		}
		if err == nil {
			rows = append(rows, g.rows[0])
		}
	}
	if len(rows) > 1 && isWhole(slices.Concat(rows...)) {
		return false
	}
	if height, width := d.givenShape(r); height > 1 && slices.ContainsFunc(rows, func(row []string) bool { return len(row) == height*width }) {
		return true
	}
	// One row of a 4x4 board, such as 1 2 3 0, may look like a whole 2x2 board. So short rows count as boards only if at
	// least half of them look like one.
	return countFunc(rows, isWhole)*2 >= max(1, len(parts)) ||
		slices.ContainsFunc(rows, func(row []string) bool { return len(row) >= 9 && isWhole(row) })
}

func (d *slideDialect) resembles(v *value, r *record) bool {
	cells := cellsOf(v)
	return isWhole(cells) && slices.Contains(cells, "0") || len(cells) >= 4 && reads(d, v, r)
}

func (d *slideDialect) alternatives() (all []alternative) {
	for _, goal := range []string{"spiral", "blank-first"} {
		if other := d.flags; len(other.Goal) == 0 {
			other.Goal = []string{goal}
			all = append(all, alternative{Slide(other), "--goal " + goal, "--goal blank-last"})
		}
	}
	return all
}

// givenShape returns the rows and columns that the flags or the file's goal set, or zeros.
func (d *slideDialect) givenShape(r *record) (rows, columns int) {
	goal := r.fields[goalField]
	if !d.flags.OpenGoal() {
		goal = &value{text: d.flags.Goal[0]}
	}
	if rows, columns, ok := parseSize(d.flags.Size); ok || goal == nil {
		return rows, columns
	}
	if goal.flat() && len(goal.items) > 0 && strings.Contains(goal.items[0].text, "/") {
		goal = &goal.items[0]
	}
	if g, err := gridOf(goal); err == nil && (len(g.rows) > 1 || !d.flags.OpenGoal() && isRow(goal)) {
		return len(g.rows), len(g.rows[0])
	}
	return 0, 0
}

func parseSize(text string) (rows, columns int, ok bool) {
	first, second, _ := strings.Cut(strings.NewReplacer("X", "x", "×", "x", "*", "x", "by", "x").Replace(text), "x")
	rows, rowsOK := integer(first)
	columns, columnsOK := integer(second)
	if !rowsOK || !columnsOK || min(rows, columns) < 1 || max(rows, columns) > math.MaxInt16 {
		return 0, 0, false
	}
	return rows, columns, true
}

func (d *slideDialect) read(r *record) (reading, error) {
	text, own := r.fields[boardField].text, stated{}
	if mark := r.fields[blankMarkField]; mark != nil && mark.kind == scalar && !isBlank(mark.text) {
		return reading{}, fmt.Errorf("%s is %s; write the blank as 0, and number the tiles from 1", mark.key, phrase.Quote(mark.text))
	}
	// Most levels are in the notation, and have the rules of the one before.
	if r.exported() || strings.Contains(text, "/") && strings.Contains(text, " ") {
		if got, ok := d.readAsLast(text, rulesKey(r, text)); ok {
			return got, nil
		}
	}
	var shaped *grid // an export is the notation as it stands, where one row is no flat list
	if !r.exported() && !hasRowForGoal(r) {
		g, err := d.shaped(r, own)
		if err == nil {
			text, err = g.notation()
		}
		if err != nil {
			return reading{}, err
		}
		shaped = &g
	}
	if err := d.addRules(own, r, shaped); err != nil {
		return reading{}, err
	}
	key := rulesKey(r, text)
	if got, ok := d.readAsLast(text, key); ok {
		return got, nil
	}
	var rules *slide.Rules
	var board slide.Board
	flags := d.flags
	if shaped != nil {
		flags.Goal = foldedGoals(flags.Goal, shaped)
	}
	spec, err := settle(own, flags, r.exported(), func(spec slide.Spec) (_ slide.Spec, err error) {
		if rules, board, err = slide.Parse(text, spec); err != nil {
			return spec, err
		}
		return rules.Spec(), nil
	})
	ownGoals, _ := own["goal"].([]string)
	if err == nil && flags.OpenGoal() && (slide.Spec{Goal: ownGoals}).OpenGoal() {
		err = checkTiles(board, strings.Contains(r.fields[boardField].text, "/"))
	}
	if err != nil {
		return reading{}, err
	}
	d.last = lastRules[slide.Rules]{key, rules, row.JSON(encode(spec))}
	d.assumed = nil
	if len(flags.Goal)+len(ownGoals) == 0 {
		d.assumed = []string{"the goal " + spec.Goal[0]}
	}
	return d.reading(board), nil
}

// reading returns a board under the rules last settled.
func (d *slideDialect) reading(board slide.Board) reading {
	return reading{board: d.last.rules.Format(board), rules: d.last.json, assumed: d.assumed}
}

// rulesKey counts the pockets of a level in the notation, which are among its rules.
func rulesKey(r *record, text string) string {
	_, pockets, _ := strings.Cut(text, "+")
	return r.rulesKey(len(strings.Fields(pockets)))
}

// readAsLast reads the notation under the last level's rules, which are this one's too if it has the same tiles.
func (d *slideDialect) readAsLast(text, key string) (reading, bool) {
	if key != d.last.key {
		return reading{}, false
	}
	board, err := d.last.rules.Parse(text)
	if err != nil {
		return reading{}, false
	}
	return d.reading(board), true
}

// checkTiles catches slips in a level that is the only source of its goal, since any tiles would make one. Only the
// notation may repeat a tile: elsewhere that is likelier to be two boards run together.
func checkTiles(board slide.Board, notation bool) error {
	last := 0
	for _, tile := range slices.Sorted(slices.Values(board)) {
		switch {
		case tile <= slide.Blank:
			continue
		case tile > last+1:
			return fmt.Errorf("the level has a tile %d but no tile %d; correct it, or pass --goal if its tiles are meant so", tile, last+1)
		case tile == last && !notation:
			return fmt.Errorf("tile %d comes more than once; correct it, put a blank line between boards, or pass --goal if tiles repeat", tile)
		}
		last = tile
	}
	return nil
}

// shaped returns a record's board with its rows, and notes any size that the record states.
func (d *slideDialect) shaped(r *record, own stated) (grid, error) {
	g, err := gridOf(r.fields[boardField])
	if err != nil {
		return g, err
	}
	if r.sheet { // the cells past a smaller board's are blank
		g.dropMargins()
	}
	rows, columns, err := d.statedShape(r, g.cells())
	if err != nil {
		return g, err
	}
	if rows > 0 {
		own["size"] = fmt.Sprintf("%dx%d", rows, columns)
	} else if len(g.rows) == 1 {
		rows, columns = d.givenShape(r)
	}
	err = g.fold(rows, columns)
	return g, err
}

// addRules notes the other rules that a record states.
func (d *slideDialect) addRules(own stated, r *record, level *grid) (err error) {
	for field := goalField; field < fieldCount && err == nil; field++ {
		if r.fields[field] != nil {
			own[ruleKeys[field]], err = d.rule(r, field, level)
		}
	}
	return err
}

// rule returns one field in the type that it has in a Spec.
func (d *slideDialect) rule(r *record, f field, g *grid) (any, error) {
	v := r.fields[f]
	switch f {
	case goalField:
		return d.goals(r, g)
	case blanksField, pocketsField:
		return r.number(f)
	case moveField:
		return strings.ToLower(tidy(v.String())), nil
	case wrapField:
		return flag(v)
	}
	numbers, err := integers(v)
	if f == costsField || err != nil {
		return numbers, err
	}
	if len(numbers)%2 != 0 {
		return nil, fmt.Errorf("%s is %s; it must list pairs of numbers, as in [[5, 3]]", v.key, phrase.Quote(v.String()))
	}
	return slices.Collect(slices.Chunk(numbers, 2)), nil
}

// statedShape returns the rows and columns in a record's own fields, or zeros.
func (d *slideDialect) statedShape(r *record, cells int) (rows, columns int, err error) {
	if size := r.fields[sizeField]; size != nil {
		return d.statedSize(size, cells)
	}
	if v := r.fields[rowsField]; v != nil && v.kind == scalar {
		rows, err = r.number(rowsField)
	}
	if v := r.fields[columnsField]; err == nil && v != nil && v.kind == scalar {
		columns, err = r.number(columnsField)
	}
	if rows == 0 && columns == 0 || err != nil || max(rows, columns) > cells { // a width past the board's is in pixels
		return 0, 0, err
	}
	return cmp.Or(rows, cells/max(1, columns)), cmp.Or(columns, cells/max(1, rows)), nil
}

func (d *slideDialect) statedSize(size *value, cells int) (rows, columns int, err error) {
	if rows, columns, ok := parseSize(tidy(size.text)); ok {
		return rows, columns, nil
	}
	if size.kind == object {
		var inner record
		for i := range size.items {
			inner.fields[slideKeys.of(size.items[i].key).field] = &size.items[i]
		}
		if inner.fields[rowsField] != nil && inner.fields[sizeField] == nil {
			return d.statedShape(&inner, cells)
		}
	}
	switch sides, _ := integers(size); {
	case len(sides) == 1 && (sides[0] == cells || sides[0] == cells-1): // the number of cells or tiles, as in 15-puzzle
		return 0, 0, nil
	case len(slices.Compact(sides)) == 1 && sides[0] > 0 && sides[0] <= cells:
		return sides[0], sides[0], nil
	case d.flags.Size != "":
		return 0, 0, nil
	}
	return 0, 0, fmt.Errorf("%s is %s, which does not tell rows from columns; write it as 3x4 for three rows, or pass --size", size.key, phrase.Quote(size.String()))
}
