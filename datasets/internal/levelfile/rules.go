package levelfile

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
)

// ruleKeys are the keys of a recipe that a level's rules may hold.
var ruleKeys = map[field]string{
	capacityField: "capacity", pourField: "pour", finishField: "finish", revealField: "reveal", sealField: "seal",
	sizeField: "size", goalField: "goal", blanksField: "blanks", wrapField: "wrap", edgesField: "edges",
	pocketsField: "pockets", moveField: "move", costsField: "costs", locksField: "locks",
}

// openRules moves the members of the record's rules into its fields. They replace those of an outer record, and must
// agree with its own. A rule that is not known is an error, since the level would be solved without it.
func (f *file) openRules(r, outer *record) error {
	rules, err := r.fields[rulesField].expanded()
	if err != nil {
		return fmt.Errorf("the rules cannot be read: %w", err)
	}
	if r.exported() { // a pack's plain arrays only repeat its board
		clear(r.fields[rulesField+1:])
	}
	if rules.kind != object { // the rules of the game, in words
		return nil
	}
	unwrapLists(rules)
	if f.isCustom() { // its own parser checks them
		joined := *r.fields[rulesField]
		joined.kind, joined.items = object, slices.Concat(cmp.Or(outer.fields[rulesField], new(value)).items, rules.items)
		r.fields[rulesField] = &joined
		return nil
	}
	for i := range rules.items {
		v := &rules.items[i]
		field := f.keys().of(v.key).field
		switch old := r.fields[field]; {
		case v.empty() || v.named("colors"): // a level shows its own colours
		case field <= puzzleField || field == rulesField:
			return fmt.Errorf("the rules have %s, which is not a rule of this puzzle; take it out, or pass --ignore %s", phrase.Quote(v.key), shellWord(v.key))
		case old == nil || old == outer.fields[field] || old.String() == v.String():
			r.fields[field] = v
		default:
			return fmt.Errorf("%s is %s but the rules say %s; make them agree", old.key, phrase.Quote(old.String()), phrase.Quote(v.String()))
		}
	}
	return nil
}

// unwrapLists reads the {"list": [1, 2]} that a slim pack has for a list inside a list.
func unwrapLists(v *value) {
	for i := range v.items {
		item := &v.items[i]
		if v.kind == list && len(item.items) == 1 && item.items[0].key == "list" {
			*item = item.items[0]
		}
		unwrapLists(item)
	}
}

// rulesKey returns a text that differs between records whose rules may. The number is what the board adds to them.
func (r *record) rulesKey(fromBoard int) string {
	key := strconv.AppendInt(make([]byte, 0, 128), int64(fromBoard), 10)
	key = strconv.AppendBool(key, r.exported())
	for _, v := range r.fields[rulesField+1:] {
		key = append(key, 0)
		if v != nil {
			key = append(append(key, byte(v.kind)+1), v.String()...)
		}
	}
	return string(key)
}

// stated holds the rules that a level states, by recipe key, in the types of its puzzle's Spec.
type stated map[string]any

// settle joins the rules that a level states to those of the flags. They conflict if it matters which give way.
// An exported level states all its rules, the defaults by leaving them out. The last call of effective is for the result.
func settle[Spec any](own stated, flags Spec, exported bool, effective func(Spec) (Spec, error)) (Spec, error) {
	flagsWin, err := effective(overlay[Spec](own, flags))
	if len(own) == 0 {
		return flagsWin, err
	}
	ownWins := overlay[Spec](flags, own)
	if exported {
		ownWins = overlay[Spec](own)
	}
	settled, ownErr := effective(ownWins)
	if ownErr != nil || err == nil && reflect.DeepEqual(settled, flagsWin) {
		return settled, ownErr
	}
	given, levels := overlay[stated](flags), overlay[stated](ownWins)
	for _, key := range slices.Sorted(maps.Keys(given)) {
		if _, shorthand := levels["goal"]; shorthand && (key == "size" || key == "blanks") || reflect.DeepEqual(given[key], levels[key]) {
			continue
		}
		says := "leaves " + key + " at its default"
		if levels[key] != nil {
			says = "has " + key + " " + encode(levels[key])
		}
		return settled, fmt.Errorf("the level %s but --%s is %s; leave the flag out, or change the file", says, key, encode(given[key]))
	}
	return settled, err
}

// overlay returns the layers as one T, a later key replacing an earlier. A Spec's zero fields are not keys.
func overlay[T any](layers ...any) (joined T) {
	for _, layer := range layers {
		_ = json.Unmarshal([]byte(encode(layer)), &joined) // every layer has the types of the Spec
	}
	return joined
}

func encode(v any) string {
	data, _ := json.Marshal(v) // only texts, integers, and lists and maps of them
	return string(data)
}

// A lastRules saves settling the same rules for every level of a file.
type lastRules[Rules any] struct {
	key   string // the rulesKey that they were made from
	rules *Rules
	json  row.JSON
}

// integers returns the whole numbers in a field, however they are nested or separated: [[1, 2]], "1-2" or "5:3".
func integers(v *value) ([]int, error) {
	var numbers []int
	for word := range strings.FieldsFuncSeq(v.String(), func(r rune) bool { return strings.ContainsRune(" ,;:[]()", r) }) {
		if first, second, pair := strings.Cut(word, "-"); pair && first != "" {
			word = first + " " + second
		}
		for part := range strings.FieldsSeq(word) {
			n, ok := integer(part)
			if !ok {
				return nil, fmt.Errorf("%s is %s; it must hold whole numbers", v.key, phrase.Quote(v.String()))
			}
			numbers = append(numbers, n)
		}
	}
	return numbers, nil
}
