package levelfile

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
	"github.com/puzzlemill/puzzlemill/puzzle/water"
)

// The names of a tube's units and capacity, and of the members of a layer.
var (
	unitsNames    = []string{"colors", "colours", "balls", "units", "contents", "content", "layers", "liquids", "liquid", "segments", "values", "blocks", "stack", "items"}
	capacityNames = []string{"capacity", "maxcapacity", "cap", "maxsize", "size"}
	colorNames    = []string{"color", "colour", "colorid", "colorindex", "colortype", "value", "type", "name"}
	amountNames   = []string{"amount", "count", "units", "volume", "height", "size"}
)

// readObjects reads the tubes of a level that are objects: their units, capacities and mechanics.
func (d *waterDialect) readObjects(raw *rawTubes, items []value) error {
	unitsName, err := d.unitsName(items)
	if err != nil {
		return err
	}
	sizeCounts := every(items, func(t value) bool {
		return cmp.Or(t.member("size"), new(value)).text == strconv.Itoa(len(cmp.Or(t.member(unitsName), new(value)).items))
	})
	all, others := make([]members, len(items)), make([][]*value, len(items))
	for i := range items {
		if items[i].kind != object {
			continue
		}
		units, capacity := items[i].member(unitsName), items[i].member(capacityNames...)
		for j := range items[i].items {
			v := &items[i].items[j]
			switch role, m := roleOf(v.key), waterKeys.of(v.key); {
			case v == units:
				err = d.readUnits(raw, i, v)
			case v == capacity && (!sizeCounts || !v.named("size")), capacity == nil && m.field == capacityField && !m.vague:
				all[i][capacityRole] = v
			case role != noRole && all[i][role] == nil:
				all[i][role] = v
			default:
				others[i] = append(others[i], v)
			}
			if err != nil {
				return fmt.Errorf("in tube %d, %w", i+1, err)
			}
		}
	}
	for i := range items {
		if err := raw.addMembers(i, all); err != nil {
			return fmt.Errorf("in tube %d, %w", i+1, err)
		}
	}
	return raw.checkOthers("tube", others)
}

// unitsName returns the name, as appendKey gives it, of the member that holds the tubes' units: a usual one, or else
// the only list with content that is no mechanic or position.
func (d *waterDialect) unitsName(tubes []value) (string, error) {
	for _, name := range unitsNames {
		if slices.ContainsFunc(tubes, func(t value) bool { v := t.member(name); return v != nil && (len(v.items) > 0 || v.text != "") }) {
			return name, nil
		}
	}
	var names []string
	for _, t := range tubes {
		for _, v := range t.items {
			if t.kind == object && v.kind == list && !slices.Contains(names, v.key) && hasContent(&v) &&
				roleOf(v.key) == noRole && wordsOf(v.key)&(placeWord|partWord) != placeWord {
				names = append(names, v.key)
			}
		}
	}
	switch len(names) {
	case 0:
		return "colors", nil
	case 1:
		return string(appendKey(nil, names[0])), nil
	}
	return "", fmt.Errorf("the tubes have the lists %s; if the first holds their units, pass %s", phrase.Some(names), renaming("colors", "", names[0]))
}

func (d *waterDialect) readUnits(raw *rawTubes, at int, units *value) (err error) {
	if units.kind == object {
		return fmt.Errorf("%s is %s; it must be a list of units", units.key, phrase.Quote(units.String()))
	}
	if raw.tubes[at], err = d.tubeOf(raw, units, unitSeparator([]value{*units})); err != nil {
		return fmt.Errorf("%s %w", units.key, err)
	}
	return d.checkStatedOrder(units)
}

// appendLayer adds one item of a tube's list: a colour in any form, or a layer with its colour, amount and hiding. If
// no member of a layer has a usual name for a colour, it is the only one that is left, or r, g and b together.
func (d *waterDialect) appendLayer(raw *rawTubes, t *tube, v *value) error {
	if v.kind != object {
		t.appendUnit(v.String(), false)
		return nil
	}
	color, given, amount, hidden := v.member(colorNames...), v.member(amountNames...), 1, false
	var others []*value
	var shade []string
	for i := range v.items {
		switch member, role := &v.items[i], roleOf(v.items[i].key); {
		case member == given:
			var ok bool
			if amount, ok = integer(given.text); !ok || amount < 0 || amount > water.MaxCapacity {
				return fmt.Errorf("has a layer whose %w", refuseField(given, "which is no number of units", "correct it"))
			}
		case role == hiddenRole || role == shownRole:
			yes, err := flag(member)
			if err != nil {
				return fmt.Errorf("has a layer whose %w", err)
			}
			hidden = hidden || yes == (role == hiddenRole)
		case member == color || color == nil && wordsOf(member.key)&(mechanicWord|menuWord) == 0:
			shade = append(shade, member.String())
		default:
			others = append(others, member)
		}
	}
	if len(shade) > 1 && v.member("r", "red") == nil {
		return fmt.Errorf(`has a layer with the members %s; name its colour "color" and any amount "amount", as --select can`, phrase.List(v.keys()))
	}
	raw.layerOthers = append(raw.layerOthers, others)
	for range amount {
		t.appendUnit(strings.Join(shade, ":"), hidden)
	}
	return nil
}

// checkOthers takes the members that were not read of each tube, or of each layer, and refuses one that sets some apart.
func (r *rawTubes) checkOthers(part string, others [][]*value) error {
	before, byName := len(r.leftOut), map[string][]*value{}
	for i, members := range others {
		for _, v := range members {
			if byName[v.key] == nil {
				byName[v.key], r.leftOut = make([]*value, len(others)), append(r.leftOut, v.key)
			}
			byName[v.key][i] = v
		}
	}
	for _, name := range r.leftOut[before:] {
		if values := byName[name]; r.marksSome(name, values) {
			at := slices.IndexFunc(values, func(v *value) bool { return v != nil && hasContent(v) })
			if at < 0 {
				at = slices.Index(values, cmp.Or(values...))
			}
			return fmt.Errorf("in %s %d, %w", part, at+1, refuseField(values[at], "which marks some "+part+"s and may be a mechanic that is not read", "write it as a mark, if one fits"))
		}
	}
	return nil
}

// marksSome reports whether an unknown member may be a mechanic, given its value in each tube or layer. It may if its
// name says so, or if it differs between them, as "premium": true does. A member that only numbers them, places them on
// the screen or describes their contents may differ. One that is written on few of them may be a mechanic even if it is
// false, as "enabled": false is.
func (r *rawTubes) marksSome(name string, values []*value) bool {
	texts, written := make([]string, len(values)), 0
	for i, v := range values {
		if v != nil && hasContent(v) {
			texts[i] = v.String()
		}
		if v != nil && v.kind == scalar && !v.empty() {
			written++
		}
	}
	distinct, words, key := len(slices.Compact(slices.Sorted(slices.Values(texts)))), wordsOf(name), string(appendKey(nil, name))
	countsUnits := slices.EqualFunc(r.tubes, texts, func(t tube, text string) bool {
		count, _ := integer(text)
		return count == len(t.units) || count == countFunc(t.units, func(unit string) bool { return unit != "0" && !isPadding(unit) })
	})
	switch {
	case distinct == 1 && texts[0] == "":
		return written > 0 && 2*written < len(values) && words&^(partWord|emptyWord) == 0
	case distinct == len(texts) && (words&indexWord != 0 || slices.Contains([]string{"key", "order", "number", "slot"}, key)), words == indexWord && len(key) <= 5:
		return false
	case words&(mechanicWord|menuWord) != 0:
		return true
	}
	return distinct > 1 && words&contentsWord == 0 && (words&placeWord == 0 || strings.Contains(key, "colo")) &&
		!countsUp(texts) && !countsUnits && !every(texts, hexColor.MatchString)
}

// countsUp reports whether three texts or more count from 0 or 1, as an index does. The empty text is 0.
func countsUp(texts []string) bool {
	for i, text := range texts {
		if number, _ := strconv.Atoi(texts[0]); number > 1 || cmp.Or(text, "0") != strconv.Itoa(number+i) {
			return false
		}
	}
	return len(texts) > 2
}
