package levelfile

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/puzzlemill/puzzlemill/internal/phrase"
	"github.com/puzzlemill/puzzlemill/puzzle/water"
)

// rawTubes are a water level's tubes as they were written, padding included.
type rawTubes struct {
	tubes    []tube
	notation bool // letters with / between tubes, where nothing is a colour by mistake
}

type tube struct {
	units    []string
	capacity int  // 0 if it is the level's
	field    bool // the capacity is from a field, not from the notation
}

// The names of the members of a tube, and of a layer in it.
var (
	unitsNames    = []string{"colors", "colours", "balls", "units", "contents", "content", "layers", "liquids", "liquid", "segments", "values", "blocks", "stack", "items"}
	capacityNames = []string{"capacity", "maxcapacity", "cap", "maxsize", "size"}
	colorNames    = []string{"color", "colour", "colorid", "colorindex", "value", "type", "name"}
	amountNames   = []string{"amount", "count", "units", "volume", "height", "size"}
)

// rawTubesOf cuts a board into tubes and units.
func rawTubesOf(v *value) (rawTubes, error) {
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
	case len(items) > water.MaxTubes:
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
		if r.tubes[i], err = tubeOf(&items[i], inner); err != nil {
			return r, fmt.Errorf("tube %d %w", i+1, err)
		}
	}
	return r, nil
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
	texts := slices.DeleteFunc((&value{items: words}).texts(), isPadding)
	if len(words) == 1 {
		return len(texts) == 1 && strings.Trim(texts[0], texts[0][:1]) != "" && !strings.Contains(texts[0], ":")
	}
	return strings.ContainsFunc(strings.Join(texts, ""), unicode.IsLower) && !every(texts, isUnit) && !isLevel(texts, ' ')
}

// tubeTexts cuts a level's text into tubes. Nothing between two separators is an empty tube, unless the level has a
// mark for those, in which case separators at its end are only a spreadsheet's.
func tubeTexts(text string) ([]value, byte) {
	separator := separatorOf(text)
	parts := split(text, separator)
	if slices.ContainsFunc(parts, func(part string) bool { return part != "" && strings.Trim(part, "-_.") == "" }) {
		for parts[len(parts)-1] == "" {
			parts = parts[:len(parts)-1]
		}
	}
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

func tubeOf(v *value, separator byte) (t tube, err error) {
	if v.kind == scalar && strings.HasPrefix(v.text, "[") {
		if parsed, err := parseJSON(strings.TrimSuffix(v.text, ",")); err == nil {
			v = parsed
		}
	}
	switch v.kind {
	case scalar:
		return tubeOfText(unwrap(tidy(v.text)), separator)
	case list:
		for i := range v.items {
			if t.units, err = appendUnits(t.units, &v.items[i]); err != nil {
				return t, err
			}
		}
		return t, nil
	}
	units := v.member(unitsNames...)
	if units == nil || units.kind == object {
		return t, fmt.Errorf(`is %s; put its units in a list named "colors"`, phrase.Quote(v.String()))
	}
	if t, err = tubeOf(units, unitSeparator([]value{*units})); err != nil {
		return t, err
	}
	if capacity := v.member(capacityNames...); capacity != nil && !capacity.empty() {
		t.field = true
		t.capacity, err = capacityOf(capacity.String())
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
	text, capacity, sized := strings.Cut(text, ":")
	if sized {
		if t.capacity, err = capacityOf(capacity); err != nil {
			return t, err
		}
	}
	text = strings.TrimSpace(text)
	switch {
	case separator != 0:
		t.units = split(text, separator)
		for len(t.units) > 0 && t.units[len(t.units)-1] == "" { // a spreadsheet's margin, which shows no capacity
			t.units = t.units[:len(t.units)-1]
		}
	case len(text) > 3 && isPadding(text) && text != strings.ToUpper(text) || text == "EMPTY" || text == "-1":
	default:
		t.units = strings.Split(strings.ReplaceAll(text, " ", ""), "")
		if at := slices.IndexFunc(t.units, func(unit string) bool { return strings.ContainsAny(unit, "#,;|/\\()[]{}<>=+\"'") }); at >= 0 {
			return t, fmt.Errorf("holds %s, which is not a colour; write a letter for each unit, and - for an empty tube", phrase.Quote(t.units[at]))
		}
	}
	for i, unit := range t.units {
		t.units[i] = colorKey(unit)
	}
	return t, nil
}

// appendUnits adds one item of a tube's list: a colour in any form, or a layer with its colour and amount.
func appendUnits(units []string, v *value) ([]string, error) {
	color, amount := v.member(colorNames...), 1
	if color == nil {
		return append(units, colorKey(v.String())), nil
	}
	if given := v.member(amountNames...); given != nil {
		var ok bool
		if amount, ok = integer(given.text); !ok || amount < 0 || amount > water.MaxCapacity {
			return nil, fmt.Errorf("has a layer whose %s is %s; it must be a number of units, up to %d", given.key, phrase.Quote(given.String()), water.MaxCapacity)
		}
	}
	return append(units, slices.Repeat([]string{colorKey(color.String())}, amount)...), nil
}

// stripped returns the tubes without their padding, and the length to which they were padded, or 0. A lone mark is an
// empty tube, and shows no length.
func (r rawTubes) stripped(pads func(string) bool) (tubes []tube, padded int, err error) {
	tubes = slices.Clone(r.tubes)
	for i, t := range r.tubes {
		if !slices.ContainsFunc(t.units, pads) {
			continue
		}
		tubes[i].units = slices.DeleteFunc(slices.Clone(t.units), pads)
		if len(t.units) == 1 || t.capacity == len(t.units) || t.capacity != 0 && t.field && t.capacity < len(t.units) {
			continue
		}
		if padded = cmp.Or(padded, len(t.units)); cmp.Or(t.capacity, padded) != len(t.units) {
			err = fmt.Errorf("tube %d is padded to %d units, not %d; pad all alike, and write a smaller tube with its capacity, as in -:2",
				i+1, len(t.units), cmp.Or(t.capacity, padded))
		}
	}
	return tubes, padded, err
}

// even reports whether all tubes are written with as many units.
func (r rawTubes) even() bool {
	return every(r.tubes, func(t tube) bool { return len(t.units) == len(r.tubes[0].units) })
}

// hasTubeOf reports whether a tube holds nothing but one unit.
func (r rawTubes) hasTubeOf(unit string) bool {
	return slices.ContainsFunc(r.tubes, func(t tube) bool {
		return len(t.units) > 0 && every(t.units, func(u string) bool { return u == unit })
	})
}

// onlyOnOneEnd reports whether a unit lies where padding would: on top of every tube that has it, or under.
func (r rawTubes) onlyOnOneEnd(unit string) bool {
	is := func(u string) bool { return u == unit }
	return every(r.tubes, func(t tube) bool { return every(t.units[:countFunc(t.units, is)], is) }) ||
		every(r.tubes, func(t tube) bool { return every(t.units[len(t.units)-countFunc(t.units, is):], is) })
}

// ambiguousPadding returns a unit that some use for a colour and others for an empty place, if it is used as padding would be:
// at one end, up to the full length, with no other mark. Otherwise it returns "".
func (r rawTubes) ambiguousPadding() string {
	marks := []string{"0", "*", "x", "X"}
	if r.notation { // its letters are all colours
		marks = marks[:2]
	}
	length := len(slices.MaxFunc(r.tubes, func(a, b tube) int { return len(a.units) - len(b.units) }).units)
	for _, mark := range marks {
		if slices.ContainsFunc(r.tubes, func(t tube) bool { return slices.Contains(t.units, mark) }) && r.onlyOnOneEnd(mark) &&
			every(r.tubes, func(t tube) bool {
				return !slices.ContainsFunc(t.units, isPadding) && (len(t.units) == length || len(t.units) == 0 || t.capacity != 0 || slices.Equal(t.units, []string{mark}))
			}) {
			return mark
		}
	}
	return ""
}

// severalLevels reports whether lines or lists are each a level, such as CABA;BCCB;AABC;; rather than a tube, such as
// rouge;bleu;rouge;vert.
func severalLevels(parts []value) bool {
	lines, words, distinct := map[string]bool{}, 0, map[string]bool{}
	for i := range parts {
		texts, separator := parts[i].texts(), byte(0)
		if parts[i].kind == scalar {
			if v, _ := parts[i].expanded(); v.kind == list && !v.flat() {
				return true
			}
			text := unwrap(strings.TrimSuffix(tidy(parts[i].text), ","))
			separator = separatorOf(text)
			texts = split(text, separator)
		}
		if len(texts) < 2 || parts[i].kind == object {
			continue
		}
		texts = slices.DeleteFunc(texts, isPadding)
		if isLevel(texts, separator) {
			return true
		}
		if line := strings.Join(texts, "\n"); len(texts) > 1 && !lines[line] && !slices.ContainsFunc(texts, isColorName) && !every(texts, isUnit) {
			lines[line], words = true, words+len(texts)
			for _, text := range texts {
				distinct[strings.ToLower(text)] = true
			}
		}
	}
	// A colour's name comes back for each of its units, while tubes seldom repeat.
	return len(parts) > 1 && 2*len(lines) > len(parts) && 2*len(distinct) > words
}

// isLevel reports whether the parts of one line, without the empty ones, are surely tubes.
func isLevel(texts []string, separator byte) bool {
	joined := strings.Join(texts, " ")
	switch {
	case len(texts) == 0 || every(texts, isColorName):
		return false
	case separator == '/':
		return true
	case every(texts, isUnit) || strings.Contains(joined, "("):
		return false
	case 2*countFunc(texts, func(text string) bool { return strings.ContainsAny(text, ",/") }) > len(texts) || len(strings.Fields(joined)) > 2*len(texts):
		return true
	}
	// Letters that each come as often are the colours of a level.
	counts := map[rune]int{}
	for _, letter := range strings.ToUpper(strings.Join(texts, "")) {
		counts[letter]++
	}
	often, _ := common(counts)
	return often > 1 && 2*len(slices.Compact(slices.Sorted(slices.Values(texts)))) > len(texts) &&
		!slices.ContainsFunc(texts, isColorName)
}
