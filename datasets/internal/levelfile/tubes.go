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
	tubes    []tube
	notation bool // letters with / between tubes, where nothing is a colour by mistake

	mechanics    []string // the names of the members of tubes that were read as mechanics
	leftOut      []string // and of those that were not read
	layerMembers []layerMember
	layerColors  []string // of each layer that is an object
}

type tube struct {
	units    []string
	capacity int  // 0 if it is the level's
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

// rawTubesOf cuts a board into tubes and units.
func (d *waterDialect) rawTubesOf(v *value) (rawTubes, error) {
	v, err := v.expanded()
	if err != nil {
		return rawTubes{}, err
	}
	items, separator := v.items, byte(0)
	if v.kind == scalar {
		items, separator = tubeTexts(unwrap(tidy(v.text)))
	}
	switch {
	case len(items) == 0:
		return rawTubes{}, errors.New("the level is blank; write its tubes from the bottom up, as in ABAB/BABA/-/-")
	case countFunc(items, func(item value) bool { return separator == 0 || !item.empty() }) > water.MaxTubes:
		return rawTubes{}, fmt.Errorf("the level has %d tubes, past the limit of %d", len(items), water.MaxTubes)
	case separator == ' ' && isProse(items):
		return rawTubes{}, fmt.Errorf("%s is not a level; write its tubes with / between them, as in ABAB/BABA/-/-, or start a comment with #", phrase.Quote(v.text))
	case separator != '/' && len(items) > 2 && every(items, func(item value) bool { return item.kind == scalar && isUnit(tidy(item.text)) }):
		return rawTubes{}, errors.New("this is one list of colours, not of tubes; give each tube a list or a line of its own, with no blank line inside a level")
	}
	inner := unitSeparator(items)
	if word := strayWord(tidy(v.text)); word != "" && separator == '/' && inner == 0 {
		return rawTubes{}, fmt.Errorf("%s is no part of the level; put a colon after a name, or use CSV with the header name,board,par", phrase.Quote(word))
	}
	r := rawTubes{tubes: make([]tube, len(items)), notation: separator == '/' && inner == 0}
	for i := range items {
		if r.tubes[i], err = d.tubeOf(&r, &items[i], inner); err != nil {
			return r, fmt.Errorf("tube %d %w", i+1, err)
		}
	}
	if separator != 0 {
		r.dropClosing(items)
	} else if slices.ContainsFunc(items, func(item value) bool { return item.kind == object }) {
		err = d.readObjects(&r, items)
	}
	return r, cmp.Or(err, r.checkLayers())
}

// dropClosing drops the empty tube that a line's last separator seems to give, if the line spells an empty tube out.
// After a plain - it drops any number, which are a spreadsheet's margin. A last tube such as eeee counts as spelled
// out among full tubes, so that checkRoom asks about it.
func (r *rawTubes) dropClosing(texts []value) {
	listed := len(texts)
	for listed > 0 && texts[listed-1].empty() {
		listed--
	}
	if listed == 0 || listed == len(texts) {
		return
	}
	written, last := rawTubes{tubes: r.tubes[:listed], notation: r.notation}, r.tubes[listed-1].units
	spelled, single := false, listed == len(texts)-1
	for i, t := range written.tubes {
		spelled = spelled || !texts[i].empty() && (strings.Trim(texts[i].text, "-_.") == "" || single && every(t.units, isPadding))
	}
	if mark := written.ambiguousPadding(); single && !spelled {
		mixed := slices.ContainsFunc(written.tubes, func(t tube) bool { return len(slices.Compact(slices.Clone(t.units))) > 1 })
		spelled = mark != "" && written.hasTubeOf(mark) ||
			!r.notation && mixed && written.even() && len(slices.Compact(slices.Clone(last))) == 1 && written.onlyOnOneEnd(last[0])
	}
	if spelled {
		r.tubes = written.tubes
	}
}

// strayWord returns a name before a level in the notation, or a par after it, or "".
func strayWord(text string) string {
	if first, rest, ok := strings.Cut(text, " "); ok && !strings.HasPrefix(rest, "/") && standsApart(first, rest) {
		return first
	}
	if at := strings.LastIndex(text, " "); at > 0 && !strings.ContainsAny(text[at-1:at], "/:") && standsApart(text[at+1:], text[:at]) {
		return text[at+1:]
	}
	return ""
}

// isProse reports whether words with spaces between them are no tubes: a single mixed one, or any in lower case whose
// letters do not come out even.
func isProse(words []value) bool {
	texts := unitsOnly((&value{items: words}).texts())
	if len(words) == 1 {
		return len(texts) == 1 && strings.Trim(texts[0], texts[0][:1]) != "" && !strings.Contains(words[0].text, ":")
	}
	return strings.ContainsFunc(strings.Join(texts, ""), unicode.IsLower) && !every(texts, isUnit) && !lettersComeEven(texts)
}

// tubeTexts cuts a level's text into tubes. Nothing between two separators is an empty tube.
func tubeTexts(text string) ([]value, byte) {
	separator := separatorOf(text)
	parts := split(text, separator)
	items := make([]value, len(parts))
	for i, part := range parts {
		items[i].text = part
	}
	return items, separator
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
