package levelfile

import (
	"cmp"
	"errors"
	"fmt"
	"math/bits"
	"slices"
	"strings"
	"unicode"

	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
	"github.com/puzzlemill/puzzlemill/puzzle/water"
)

// rawTubes are a water level's tubes as they were written, padding included.
type rawTubes struct {
	tubes     []tube
	endBlanks int  // the texts with nothing in them that end a line or a row, which are not among the tubes
	notation  bool // letters with / between tubes, where nothing is a colour by mistake

	mechanics   []string   // the names of the members of tubes that were read as mechanics
	leftOut     []string   // and of those that were not read
	layerOthers [][]*value // for each layer that is an object, the members that were not read
}

type tube struct {
	units    []string
	capacity int  // 0 if it is the level's
	blank    bool // it is written as a text with nothing in it
	field    bool // the capacity is from a field, not from the notation

	hidden      uint64 // a bit for each hidden unit, the lowest for the first
	hiddenBelow int    // so many units are hidden too, from the bottom
	marks       []mark
}

// appendUnit adds a colour, which a ? before it hides.
func (t *tube) appendUnit(text string, hidden bool) {
	if color, marked := strings.CutPrefix(text, "?"); marked && strings.Trim(color, "?") != "" {
		text, hidden = color, true
	}
	if hidden {
		t.hidden |= 1 << len(t.units)
	}
	t.units = append(t.units, colorKey(text))
}

func (t *tube) reverse() {
	slices.Reverse(t.units)
	t.hidden = bits.Reverse64(t.hidden) >> max(0, 64-len(t.units))
}

// rawTubesOf cuts a board into tubes and units. With an error it may still return the tubes.
func (d *waterDialect) rawTubesOf(board *value, sheet bool) (r rawTubes, err error) {
	v, err := board.expanded()
	if err != nil {
		return r, err
	}
	items, separator := v.items, byte(0)
	if v.kind == scalar {
		text := unwrap(tidy(v.text))
		separator = separatorOf(text)
		for _, part := range split(text, separator) {
			items = append(items, value{text: part})
		}
	}
	for (separator != 0 || sheet) && len(items) > 0 && items[len(items)-1].empty() {
		items, r.endBlanks = items[:len(items)-1], r.endBlanks+1
	}
	switch {
	case len(items) == 0:
		return r, errors.New("the level is blank; write its tubes from the bottom up, as in ABAB/BABA/-/-")
	case separator != '/' && len(items) > 2 && every(items, func(item value) bool { return item.kind == scalar && isUnit(tidy(item.text)) }):
		return r, errors.New("this is one list of colours, not of tubes; " + cutAdvice(board))
	case v.kind == object && d.resembles(&items[0], &record{}):
		return r, errors.New(`the board holds whole levels; give a list with an object for each, as pandas does with orient="records"`)
	case len(items) > water.MaxTubes:
		return r, fmt.Errorf("the level has %d tubes, past the limit of %d", len(items), water.MaxTubes)
	}
	inner := unitSeparator(items)
	tubes := make([]tube, len(items))
	for i := range items {
		if tubes[i], err = d.tubeOf(&r, &items[i], inner); err != nil {
			return r, fmt.Errorf("tube %d %w", i+1, err)
		}
		tubes[i].blank = items[i].empty()
	}
	r.tubes, r.notation = tubes, separator == '/' && inner == 0
	if separator == ' ' && r.fewRepeats() { // such as a sentence
		return r, notALevel(v)
	}
	if slices.ContainsFunc(items, func(item value) bool { return item.kind == object }) {
		err = d.readObjects(&r, items)
	}
	return r, cmp.Or(err, r.checkOthers("layer", r.layerOthers))
}

func notALevel(v *value) error {
	return fmt.Errorf("%s is not a level; write its tubes with / between them, as in ABAB/BABA/-/-, or start a comment with #", phrase.Quote(v.String()))
}

// flatHeight returns how many units of each colour a flat list has, if it is long and even enough to be a level, or 0.
func flatHeight(v *value) int {
	counts := map[string]int{}
	for _, unit := range v.texts() {
		if unit != "0" && !isPadding(unit) {
			counts[unit]++
		}
	}
	if height, _ := common(counts); len(counts) > 1 && height > 2 && len(v.items) >= 3*height {
		return height
	}
	return 0
}

// cutAdvice says how to make tubes of a flat list of units.
func cutAdvice(v *value) string {
	if height := flatHeight(v); height > 0 && v.key != "" {
		cut := fmt.Sprintf(" | .board |= [range(0; length; %d) as $i | .[$i:$i+%[1]d]]", height)
		return fmt.Sprintf("if each %d in a row are a tube, pass %s", height, renaming("board", cut, v.key))
	}
	return "give each tube a list or a line of its own, with no blank line inside a level"
}

// unitSeparator returns what stands between the units of tubes that are texts, or 0 if each character is a unit.
func unitSeparator(items []value) byte {
	var filled []string
	for i := range items {
		if text := unwrap(tidy(items[i].text)); !isPadding(text) {
			filled = append(filled, text)
		}
	}
	separator := separatorOf(strings.Join(filled, ""))
	spaced := countFunc(filled, func(text string) bool { return strings.Contains(text, " ") })
	if separator == ' ' && (spaced == 0 || 2*spaced <= len(filled) && !every(strings.Fields(strings.Join(filled, " ")), isUnit)) {
		return 0
	}
	return separator
}

// tubeOf reads a tube that is a text or a list. One that is an object is left to readObjects.
func (d *waterDialect) tubeOf(raw *rawTubes, v *value, separator byte) (t tube, err error) {
	if v.kind == scalar && strings.HasPrefix(v.text, "[") {
		if parsed, err := parseJSON(strings.TrimSuffix(v.text, ",")); err == nil {
			v = parsed
		}
	}
	switch v.kind {
	case scalar:
		return tubeOfText(unwrap(tidy(v.text)), separator)
	case list:
		t.units = make([]string, 0, len(v.items))
		for i := 0; i < len(v.items) && err == nil; i++ {
			err = d.appendLayer(raw, &t, &v.items[i])
		}
	}
	return t, err
}

func capacityOf(text string) (int, error) {
	capacity, ok := integer(text)
	if !ok || capacity < 1 || capacity > water.MaxCapacity {
		return 0, fmt.Errorf("has the capacity %s; it must be from 1 to the limit of %d", phrase.Quote(text), water.MaxCapacity)
	}
	return capacity, nil
}

func tubeOfText(text string, separator byte) (t tube, err error) {
	parts := strings.Split(text, ":")
	for _, suffix := range parts[1:] {
		name, argument, _ := strings.Cut(strings.TrimSpace(suffix), "=")
		name, argument = strings.ToLower(strings.TrimSpace(name)), strings.TrimSpace(argument)
		switch {
		case name == "only" && argument != "", name == "lock" && argument != "" && !isDigits(argument):
			t.marks = append(t.marks, mark{name + "=", colorKey(argument)})
		case name != "" && unicode.IsLetter(rune(name[0])) || t.capacity != 0:
			t.marks = append(t.marks, mark{text: suffix})
		default:
			if t.capacity, err = capacityOf(suffix); err != nil {
				return t, err
			}
		}
	}
	var units []string
	switch text = strings.TrimSpace(parts[0]); {
	case separator != 0:
		units = split(text, separator)
		for len(units) > 0 && units[len(units)-1] == "" { // a spreadsheet's margin, which shows no capacity
			units = units[:len(units)-1]
		}
	case len(text) > 3 && isPadding(text) && text != strings.ToUpper(text) || text == "EMPTY" || text == "-1":
	default:
		if at := strings.IndexAny(text, "#,;|/\\()[]{}<>=+\"'"); at >= 0 {
			return t, fmt.Errorf("holds %s, which is not a colour; write a letter for each unit, and - for an empty tube", phrase.Quote(text[at:at+1]))
		}
		if strings.Contains(text, " ") && strings.ContainsFunc(text, func(r rune) bool { return r != ' ' && !unicode.IsUpper(r) }) {
			return t, fmt.Errorf("is %s, with a space in it; put a colon after a name, or use CSV with the header name,board,par", phrase.Quote(text))
		}
		for unit := range strings.SplitSeq(strings.ReplaceAll(text, " ", ""), "") {
			if last := len(units) - 1; last >= 0 && units[last] == "?" && unit != "?" {
				units[last] += unit
			} else {
				units = append(units, unit)
			}
		}
	}
	for _, unit := range units {
		t.appendUnit(unit, false)
	}
	return t, nil
}
