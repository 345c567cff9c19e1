package levelfile

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/puzzlemill/puzzlemill/datasets/internal/records"
	"github.com/puzzlemill/puzzlemill/puzzle/water"
)

// checkUnused refuses a field beside a water level that belongs on single tubes, gives another tube order, counts or
// lists more empty tubes, or is a second board.
func (d *waterDialect) checkUnused(v *value, level reading) error {
	count, _ := integer(v.text)
	tubes := strings.Count(level.board, "/") + 1
	counted := countedAs(v, tubes-d.Empty)
	_, isFlag := records.YesOrNo(v.text)
	switch {
	case count > 0 && roleOf(v.key) == hiddenRole && !v.named("hidden") && !v.named("ishidden"),
		v.kind == list && d.marksTubes(v, tubes):
		return refuseMechanic(v)
	case isFlag && d.checkStatedOrder(v) != nil:
		return refuseField(v, "which may be the order of the tubes", statedOrder(v).remedy())
	case (counted == "emptyTubes" && count != d.Empty || counted == "numTubes" && count != tubes) &&
		(d.Empty > 0 || !strings.Contains(level.board, "-")):
		return refuseCount(v, counted)
	case v.kind == object && wordsOf(v.key)&goalWord != 0 && slices.ContainsFunc(v.items, func(item value) bool { return d.checkUnused(&item, level) != nil }):
		return refuseField(v, "a second board that is not sorted", "choose the level with --select")
	case v.kind == object || len(v.items) > water.MaxTubes || v.kind == scalar && !strings.ContainsAny(v.text, "/;|["):
		return nil
	}
	other := Water(WaterFlags{Spec: d.last.rules.Spec(), TopFirst: d.TopFirst, Empty: d.Empty, Padding: d.Padding})
	second, err := other.read(new(record{}.with(boardField, v)))
	switch {
	case errors.Is(err, errAllEmpty) && !v.flat() && every(v.items, func(item value) bool { return d.isPart(&item) }):
		return refuseField(v, "which may be more empty tubes", "add them to the board with --select")
	case err == nil && d.rearranges(level.board, second.board):
		return refuseField(v, "a second board that is not sorted", "choose the level with --select")
	}
	return nil
}

var tubeWord = regexp.MustCompile(`(?i)tube|bottle|vial|flask`)

// countedAs returns the name under which a field that was not used would give a level more tubes than it lists, or "".
func countedAs(v *value, listed int) string {
	switch count, _ := integer(v.text); {
	case !isDigits(v.text) || count > water.MaxTubes || wordsOf(v.key)&(looksWord|indexWord) != 0:
	case wordsOf(v.key)&emptyWord != 0 && (wordsOf(v.key)&(partWord|contentsWord) != 0 || len(nameWord.FindAllString(v.key, 2)) == 1):
		return "emptyTubes"
	case tubeWord.MatchString(v.key) && count >= listed:
		return "numTubes"
	}
	return ""
}

// refuseCount does not advise --empty, since the next level may have another count.
func refuseCount(v *value, name string) error {
	return refuseField(v, "which may count tubes that are not listed", "pass "+renaming(name, "", v.key)+" if it does")
}

// countsEmptyTubes returns a better error than that a level has no room, if a field that was not used may give it some.
func (r *record) countsEmptyTubes(err error) error {
	for _, v := range r.unused {
		if name := countedAs(v, len(r.fields[boardField].items)+1); name != "" && errors.Is(err, errNoRoom) {
			return refuseCount(v, name)
		}
	}
	return nil
}

// tubeKinds matches the name of a list that gives each tube a kind, or its only colour.
var tubeKinds = regexp.MustCompile(`^((tube|bottle|vial)(types|kinds|modes|flags|states)|(tube|bottle|vial)?(target|limit|allowed|required)colou?rs)$`)

// marksTubes reports whether a list beside a level of so many tubes has what belongs on single tubes: "isAd": [0, 0, 1],
// "sizes": [4, 4, 2], or "extras": [{"tube": 2, "targetColor": 1}].
func (d *waterDialect) marksTubes(list *value, tubes int) bool {
	isMark := func(v value) bool { return roleOf(strings.TrimSuffix(v.key, "s")) >= hiddenRole && hasContent(&v) }
	namesTube := func(v value) bool { return wordsOf(v.key)&partWord != 0 && isDigits(v.text) || v.named("index") }
	isKinds := tubeKinds.Match(appendKey(nil, list.key)) || len(list.items) == tubes && (list.named("sizes") || list.named("heights"))
	if isKinds && len(slices.Compact(list.texts())) > 1 || list.flat() && !list.named("ads") && isMark(*list) {
		return true
	}
	return wordsOf(list.key)&looksWord == 0 && slices.ContainsFunc(list.items, func(item value) bool {
		return slices.ContainsFunc(item.items, isMark) && (len(list.items) == tubes || slices.ContainsFunc(item.items, namesTube))
	})
}

// rearranges reports whether a second board, which is not sorted, is another level with as many tubes.
func (d *waterDialect) rearranges(first, second string) bool {
	rules := d.last.rules
	a, _ := rules.Parse(first) // both were just read under these rules
	b, _ := rules.Parse(second)
	return len(a) == len(b) && !rules.Solved(b) && rules.ID(a) != rules.ID(b)
}
