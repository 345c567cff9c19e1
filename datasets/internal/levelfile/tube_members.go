package levelfile

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/puzzlemill/puzzlemill/datasets/internal/records"
	"github.com/puzzlemill/puzzlemill/puzzle/water"
)

// marksSome reports whether a member that is not read sets some tubes or layers apart, or names a mechanic. One that is
// absent counts as one without content, unless few tubes have it: "enabled": false. Tubes is nil for layers.
func marksSome(name string, values []*value, tubes []tube) bool {
	texts := make([]string, len(values))
	for i, v := range values {
		if v != nil && hasContent(v) {
			texts[i] = v.String()
		}
	}
	distinct := len(slices.Compact(slices.Sorted(slices.Values(texts))))
	if distinct == 1 && texts[0] == "" {
		written := countFunc(values, func(v *value) bool { return v != nil && v.kind == scalar && !v.empty() })
		return written > 0 && 2*written < len(values) && wordsOf(name)&^partWord == 0
	}
	words := wordsOf(name)
	switch key := string(appendKey(nil, name)); {
	case distinct == len(texts) && slices.Contains([]string{"key", "order", "number", "slot"}, key), slices.Contains([]string{"id", "index", "idx", "left", "top"}, key):
		return false
	case words&(mechanicWord|menuWord) != 0:
		return true
	case distinct == 1, words&placeWord != 0 && !strings.Contains(key, "colo"), countsUp(texts), words&indexWord != 0 && distinct == len(texts):
		return false
	}
	return tubes == nil || !followsFromContents(texts, tubes, rawTubes{tubes: tubes}.ambiguousPadding(), words&contentsWord != 0)
}

// firstMarked returns the place of the first member with content, or else of the first that is there.
func firstMarked(values []*value) int {
	if at := slices.IndexFunc(values, func(v *value) bool { return v != nil && hasContent(v) }); at >= 0 {
		return at
	}
	return slices.Index(values, cmp.Or(values...))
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

// followsFromContents reports whether each tube's value is its number of units, or, if the name says so, whether it is
// empty, full or finished, its top colour or its room. A mark on the one empty tube must not pass for "is empty".
func followsFromContents(texts []string, tubes []tube, padding string, named bool) bool {
	facts := make([][]string, 7)
	tallest := len(slices.MaxFunc(tubes, func(a, b tube) int { return len(a.units) - len(b.units) }).units)
	for _, t := range tubes {
		units := slices.DeleteFunc(slices.Clone(t.units), func(unit string) bool { return isPadding(unit) || unit == padding })
		full, top := len(units) == cmp.Or(t.capacity, tallest), ""
		if len(units) > 0 {
			top = units[len(units)-1]
		}
		uniform := every(units, func(unit string) bool { return unit == top })
		for i, fact := range []any{len(units), top, len(units) == 0, len(units) > 0, full, full && uniform, cmp.Or(t.capacity, tallest) - len(units)} {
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
			return refuseField(others[name][firstMarked(others[name])], "which marks some layers and may be a mechanic that is not read", "take it out")
		}
	}
	return nil
}

// tubeKinds matches the name of a list that gives each tube a kind, or its only colour.
var tubeKinds = regexp.MustCompile(`^((tube|bottle|vial)(types|kinds|modes|flags|states)|(tube|bottle|vial)?(target|limit|allowed|required)colou?rs)$`)

// marksTubes reports whether a list beside a level of so many tubes has what belongs on single tubes: "isAd": [0, 0, 1],
// "sizes": [4, 4, 2], or "extras": [{"tube": 2, "targetColor": 1}].
func (d *waterDialect) marksTubes(list *value, tubes int) bool {
	isMark := func(v value) bool { return d.roles.of(strings.TrimSuffix(v.key, "s")) >= hiddenRole && hasContent(&v) }
	namesTube := func(v value) bool { return wordsOf(v.key)&partWord != 0 && isDigits(v.text) || v.named("index") }
	isKinds := tubeKinds.Match(appendKey(nil, list.key)) || len(list.items) == tubes && (list.named("sizes") || list.named("heights"))
	if isKinds && len(slices.Compact(list.texts())) > 1 || list.flat() && !list.named("ads") && isMark(*list) {
		return true
	}
	return wordsOf(list.key)&looksWord == 0 && slices.ContainsFunc(list.items, func(item value) bool {
		return slices.ContainsFunc(item.items, isMark) && (len(list.items) == tubes || slices.ContainsFunc(item.items, namesTube))
	})
}

// checkUnused refuses what belongs on single tubes, another tube order, a count of empty tubes for a level that lists none, and another
// arrangement of the level's units that is not sorted.
func (d *waterDialect) checkUnused(v *value, level reading) error {
	count, isCount := integer(v.text)
	if count > 0 && d.roles.of(v.key) == hiddenRole && !v.named("hidden") && !v.named("ishidden") ||
		v.kind == list && d.marksTubes(v, strings.Count(level.board, "/")+1) {
		return refuseMechanic(v)
	}
	if _, isFlag := records.YesOrNo(v.text); isFlag && d.checkStatedOrder(v) != nil {
		return refuseField(v, "which may be the order of the tubes", statedOrder(v).remedy())
	}
	if isCount {
		if count > 0 && d.Empty == 0 && !strings.Contains(level.board, "-") && wordsOf(v.key)&(emptyWord|partWord) == emptyWord|partWord {
			return refuseField(v, "but the level lists no empty tube", fmt.Sprintf("pass --empty %d to add them", count))
		}
		return nil
	}
	if v.kind == object && wordsOf(v.key)&goalWord != 0 && slices.ContainsFunc(v.items, func(item value) bool { return d.checkUnused(&item, level) != nil }) {
		return refuseField(v, "a second board that is not sorted", "choose the level with --select")
	}
	if v.kind == object || len(v.items) > water.MaxTubes || v.kind == scalar && !strings.ContainsAny(v.text, "/;|[") {
		return nil
	}
	other := &waterDialect{WaterFlags: WaterFlags{Spec: d.last.rules.Spec(), TopFirst: d.TopFirst, Empty: d.Empty}, roles: d.roles}
	if second, err := other.read(new(record{}.with(boardField, v))); err == nil && d.rearranges(level.board, second.board) {
		return refuseField(v, "a second board that is not sorted", "choose the level with --select")
	}
	return nil
}

// rearranges reports whether a second board, which is not sorted, is another level with as many tubes and units.
func (d *waterDialect) rearranges(first, second string) bool {
	rules := d.last.rules
	a, _ := rules.Parse(first) // both were just read under these rules
	b, _ := rules.Parse(second)
	return len(a) == len(b) && unitCount(a) == unitCount(b) && !rules.Solved(b) && rules.ID(a) != rules.ID(b)
}

func unitCount(board water.Board) (units int) {
	for _, t := range board {
		units += len(t.Units)
	}
	return units
}
