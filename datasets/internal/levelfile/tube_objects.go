package levelfile

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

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
	unitsName, err := d.onlyList(items)
	if err != nil {
		return err
	}
	all, others := make([]members, len(items)), map[string][]*value{}
	for i := range items {
		if items[i].kind != object {
			continue
		}
		units := cmp.Or(usualUnits(&items[i]), items[i].member(unitsName), items[i].member(unitsNames...))
		if units == nil && unitsName == "" || units != nil && units.kind == object {
			return fmt.Errorf(`tube %d is %s; put its units in a list named "colors"`, i+1, phrase.Quote(items[i].String()))
		}
		capacity := items[i].member(capacityNames...)
		if capacity != nil && capacity.named("size") && sizeCounts(items, unitsName) {
			capacity = nil
		}
		for j := range items[i].items {
			v := &items[i].items[j]
			role := d.roles.of(v.key)
			if v == units {
				role = unitsRole
			} else if m := waterKeys.of(v.key); v == capacity || capacity == nil && m.field == capacityField && !m.vague {
				role = capacityRole
			}
			if role == noRole || all[i][role] != nil {
				raw.addOther(others, v, i, len(items))
			} else {
				all[i][role] = v
			}
		}
	}
	for i := range items {
		if items[i].kind == object {
			if err := d.readObject(raw, i, all); err != nil {
				return fmt.Errorf("in tube %d, %w", i+1, err)
			}
		}
	}
	for _, name := range raw.leftOut {
		if values := others[name]; values != nil && marksSome(name, values, raw.tubes) {
			at := firstMarked(values)
			return fmt.Errorf("in tube %d, %w", at+1, refuseField(values[at], "which marks some tubes and may be a mechanic that is not read", "write it as a mark, if one fits"))
		}
	}
	return nil
}

// addOther keeps a member that has no role, as one of count objects has it.
func (r *rawTubes) addOther(others map[string][]*value, v *value, at, count int) {
	if others[v.key] == nil {
		others[v.key], r.leftOut = make([]*value, count), append(r.leftOut, v.key)
	}
	others[v.key][at] = v
}

func (d *waterDialect) readObject(raw *rawTubes, at int, all []members) (err error) {
	t, own := &raw.tubes[at], all[at]
	if units := own[unitsRole]; units != nil {
		if err := d.checkStatedOrder(units); err != nil {
			return err
		}
		if *t, err = d.tubeOf(raw, units, unitSeparator([]value{*units})); err != nil {
			return fmt.Errorf("%s %w", units.key, err)
		}
	}
	if capacity := own[capacityRole]; capacity != nil && !capacity.empty() {
		t.field = true
		if t.capacity, err = capacityOf(capacity.String()); err != nil {
			return fmt.Errorf("the tube %w", err)
		}
	}
	for role, v := range own {
		if v != nil && role >= int(hiddenRole) && hasContent(v) && !slices.Contains(raw.mechanics, v.key) {
			raw.mechanics = append(raw.mechanics, v.key)
		}
	}
	return t.addMechanics(own, all)
}

// usualUnits returns the first member of a tube that has a usual name for its units and is not empty, or nil.
func usualUnits(tube *value) *value {
	for _, name := range unitsNames {
		if v := tube.member(name); v != nil && (len(v.items) > 0 || v.kind == scalar && !v.empty()) {
			return v
		}
	}
	return nil
}

// sizeCounts reports whether the tubes' "size" is how many units each holds, and so no capacity.
func sizeCounts(tubes []value, unitsName string) bool {
	sizes := map[string]bool{}
	return every(tubes, func(t value) bool {
		size, units := t.member("size"), cmp.Or(usualUnits(&t), t.member(unitsName), new(value))
		if size != nil {
			sizes[size.text] = true
		}
		return size != nil && size.text == strconv.Itoa(len(units.items))
	}) && len(sizes) > 1
}

// onlyList returns the name, as appendKey gives it, of the only list with content in tubes that have no usual name for
// their units. Lists that are mechanics or positions do not count.
func (d *waterDialect) onlyList(tubes []value) (string, error) {
	var names []string
	named := slices.ContainsFunc(tubes, func(t value) bool { return usualUnits(&t) != nil })
	for i := range tubes {
		if tubes[i].kind != object || named && tubes[i].member(unitsNames...) != nil {
			continue
		}
		for j := range tubes[i].items {
			v := &tubes[i].items[j]
			if v.kind == list && !slices.Contains(names, v.key) && hasContent(v) && d.roles.of(v.key) == noRole && wordsOf(v.key)&(placeWord|partWord) != placeWord {
				names = append(names, v.key)
			}
		}
	}
	switch len(names) {
	case 0:
		return "", nil
	case 1:
		return string(appendKey(nil, names[0])), nil
	}
	return "", fmt.Errorf(`the tubes have the lists %s; name the one of units "colors", and pass --ignore for any that is no mechanic`, phrase.List(names[:min(len(names), 5)]))
}

// appendLayer adds one item of a tube's list: a colour in any form, or a layer with its colour, amount and hiding.
func (d *waterDialect) appendLayer(raw *rawTubes, t *tube, v *value) error {
	color, amount, hidden := v.member(colorNames...), 1, false
	if color == nil {
		t.appendUnit(v.String(), false)
		return nil
	}
	given := v.member(amountNames...)
	if given != nil {
		var ok bool
		if amount, ok = integer(given.text); !ok || amount < 0 || amount > water.MaxCapacity {
			return fmt.Errorf("has a layer whose %s is %s; it must be a number of units, up to %d", given.key, phrase.Quote(given.String()), water.MaxCapacity)
		}
	}
	for i := range v.items {
		member := &v.items[i]
		if role := d.roles.of(member.key); role == hiddenRole || role == shownRole {
			yes, err := flag(member)
			if err != nil {
				return fmt.Errorf("has a layer whose %w", err)
			}
			hidden = hidden || yes == (role == hiddenRole)
		} else if member != color && member != given {
			raw.layerMembers = append(raw.layerMembers, layerMember{member, len(raw.layerColors)})
		}
	}
	raw.layerColors = append(raw.layerColors, color.String())
	for range amount {
		t.appendUnit(color.String(), hidden)
	}
	return nil
}
