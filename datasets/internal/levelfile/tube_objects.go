package levelfile

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/puzzlemill/puzzlemill/datasets/internal/records"
	"github.com/puzzlemill/puzzlemill/internal/phrase"
	"github.com/puzzlemill/puzzlemill/puzzle/water"
)

// The names of a tube's units, and of the members of a layer.
var (
	unitsNames  = []string{"colors", "colours", "balls", "units", "contents", "content", "layers", "liquids", "liquid", "segments", "values", "blocks", "stack", "items"}
	colorNames  = []string{"color", "colour", "colorid", "colorindex", "colortype", "value", "type", "name"}
	amountNames = []string{"amount", "count", "units", "volume", "height", "size"}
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
		units := cmp.Or(items[i].member(unitsNames...), items[i].member(unitsName))
		if units == nil && unitsName == "" || units != nil && units.kind == object {
			return fmt.Errorf(`tube %d is %s; put its units in a list named "colors"`, i+1, phrase.Quote(items[i].String()))
		}
		for j := range items[i].items {
			v := &items[i].items[j]
			role := d.roles.of(v.key)
			if v == units {
				role = unitsRole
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
			at := max(0, slices.IndexFunc(values, func(v *value) bool { return v != nil && hasContent(v) }))
			v := cmp.Or(values[at], cmp.Or(values...))
			return fmt.Errorf("in tube %d, %w", at+1, refuseField(v, "which marks some tubes and may be a mechanic that is not read", "write it as the manual's marks"))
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

// namedOrder matches a name such as colorsTopToBottom.
var namedOrder = regexp.MustCompile(`toptobottom|topfirst|topdown|fromtop|(bottomtotop|bottomfirst|bottomup|frombottom)`)

func (d *waterDialect) readObject(raw *rawTubes, at int, all []members) (err error) {
	t, own := &raw.tubes[at], all[at]
	if units := own[unitsRole]; units != nil {
		if match := namedOrder.FindSubmatch(appendKey(nil, units.key)); match != nil && (match[1] == nil) != d.TopFirst {
			return fmt.Errorf("the units are named %s; %s", units.key, map[bool]order{false: topFirst, true: bottomFirst}[d.TopFirst].remedy())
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

// onlyList returns the name, as appendKey gives it, of the only list with content in tubes that have no usual name for
// their units. Lists that are mechanics or positions do not count.
func (d *waterDialect) onlyList(tubes []value) (string, error) {
	var names []string
	for i := range tubes {
		if tubes[i].kind != object || tubes[i].member(unitsNames...) != nil {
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

// marksSome reports whether a member that is not read sets some tubes or layers apart, or names a mechanic. One that is
// absent counts as one without content. Tubes is nil for layers.
func marksSome(name string, values []*value, tubes []tube) bool {
	texts, first := make([]string, len(values)), 0
	for i, v := range values {
		if v != nil && hasContent(v) {
			texts[i] = v.String()
		}
	}
	first, _ = strconv.Atoi(texts[0])
	counts := len(texts) > 2 && first <= 1
	for i, text := range texts {
		counts = counts && cmp.Or(text, "0") == strconv.Itoa(first+i)
	}
	alike := every(texts, func(text string) bool { return text == texts[0] })
	if alike && texts[0] == "" {
		return false
	}
	words := wordsOf(name)
	switch {
	case words&(mechanicWord|menuWord) != 0:
		return true
	case alike || counts || words&placeWord != 0 && (words&indexWord == 0 || !strings.Contains(strings.ToLower(name), "type")):
		return false
	}
	return tubes == nil || !followsFromContents(texts, tubes, words&contentsWord != 0)
}

// followsFromContents reports whether each tube's value is its number of units, or, if the name says so, whether it is
// empty, full or finished, or its top colour. A mark on the one empty tube must not pass for "is empty".
func followsFromContents(texts []string, tubes []tube, named bool) bool {
	facts := [][]string{nil, nil, nil, nil, nil, nil}
	tallest := len(slices.MaxFunc(tubes, func(a, b tube) int { return len(a.units) - len(b.units) }).units)
	for _, t := range tubes {
		units := slices.DeleteFunc(slices.Clone(t.units), isPadding)
		if every(units, func(unit string) bool { return unit == "0" }) && named && slices.Contains(texts, "true") {
			units = nil
		}
		full, top := len(units) == cmp.Or(t.capacity, tallest), ""
		if len(units) > 0 {
			top = units[len(units)-1]
		}
		uniform := every(units, func(unit string) bool { return unit == top })
		for i, fact := range []any{len(units), top, len(units) == 0, len(units) > 0, full, full && uniform} {
			facts[i] = append(facts[i], fmt.Sprint(fact))
		}
	}
	same := func(fact, text string) bool {
		if yes, ok := records.YesOrNo(cmp.Or(text, "0")); ok && (fact == "true" || fact == "false") {
			return fact == strconv.FormatBool(yes)
		}
		return cmp.Or(fact, "0") == colorKey(cmp.Or(text, "0"))
	}
	if !named {
		facts = facts[:1]
	}
	return slices.ContainsFunc(facts, func(fact []string) bool { return slices.EqualFunc(fact, texts, same) })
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

// A layerMember is a member that has no role, with the number of its layer among those of the level.
type layerMember struct {
	*value
	layer int
}

// checkLayers refuses a member that marks some layers, unless it follows from their colours, as a shade's code does.
func (r *rawTubes) checkLayers() error {
	others, before := map[string][]*value{}, len(r.leftOut)
	for _, m := range r.layerMembers {
		r.addOther(others, m.value, m.layer, len(r.layerColors))
	}
	for _, name := range r.leftOut[before:] {
		byColor, byValue := map[string]string{}, map[string]string{}
		follows := wordsOf(name)&(mechanicWord|menuWord) == 0
		for i, v := range others[name] {
			text, color := cmp.Or(v, new(value)).String(), r.layerColors[i]
			byColor[color], byValue[text] = cmp.Or(byColor[color], text), cmp.Or(byValue[text], color)
			follows = follows && text != "" && byColor[color] == text && byValue[text] == color
		}
		if !follows && marksSome(name, others[name], nil) {
			at := max(0, slices.IndexFunc(others[name], func(v *value) bool { return v != nil && hasContent(v) }))
			return refuseField(others[name][at], "which marks some layers and may be a mechanic that is not read", "take it out")
		}
	}
	return nil
}
