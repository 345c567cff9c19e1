package levelfile

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/puzzlemill/puzzlemill/datasets/internal/records"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
)

// nameWords is the set of the kinds of word that a name holds.
type nameWords uint16

const (
	partWord     nameWords = 1 << iota // a part of a level: tube, layer, tile
	mechanicWord                       // hidden, frozen, locked
	menuWord                           // a mechanic too, but by itself it belongs to a level-select screen
	looksWord                          // skin, icon: what only shows a mechanic
	indexWord
	emptyWord
	placeWord    // what a tube has whatever its mechanics: a name, or a place on the screen
	contentsWord // what may follow from a tube's contents
	goalWord
)

var wordKinds = func() map[string]nameWords {
	kinds := map[string]nameWords{}
	for kind, words := range map[nameWords]string{
		partWord: "tube bottle vial flask container stack jar beaker glass glasses cup layer unit ball segment slot liquid color colour tile cell piece",
		mechanicWord: "hide hidden mystery covered curtain masked concealed lock locked frozen freeze ice iced bomb chained sealed " +
			"blocked blocker obstacle wall fixed pinned immovable restricted disabled stone rock fog",
		menuWord:     "unlock key ad bonus way special only unknown question invisible capped corked closed shut sink",
		looksWord:    "size skin sprite icon image sound prefab style theme",
		indexWord:    "index idx id",
		emptyWord:    "empty free spare extra blank",
		placeWord:    "uid uuid guid name label title position pos x y z row col column layout offset rotation angle coord coordinate point location anchor transform left",
		contentsWord: "empty blank full filled complete completed sorted solved finished done top space remaining",
		goalWord:     "goal target win winning solved final finish finished end desired expected destination answer result ordered correct to",
	} {
		for word := range strings.FieldsSeq(words) {
			kinds[word] |= kind
		}
	}
	return kinds
}()

// nameWord matches each word of lockedTubes or locked_tubes.
var nameWord = regexp.MustCompile(`\p{Lu}?\p{Ll}+|\p{Lu}`)

// wordsOf returns the kinds of the words in a name.
var wordsOf = remember(func(name string) (kinds nameWords) {
	if name == strings.ToUpper(name) {
		name = strings.ToLower(name)
	}
	kindsOf := func(word string) nameWords { return wordKinds[word] | wordKinds[strings.TrimSuffix(word, "s")] }
	for _, word := range nameWord.FindAllString(name, 16) {
		word = strings.ToLower(word)
		kinds |= kindsOf(word)
		for at := 3; at < min(len(word), 12); at++ { // lockedtubes
			if first, second := kindsOf(word[:at]), kindsOf(word[at:]); first != 0 && second != 0 {
				kinds |= first | second
			}
		}
	}
	return kinds
})

// hasContent reports whether a value says more than "none". A list of one 0 may name the first tube, so it does.
func hasContent(v *value) bool {
	if v.kind != scalar {
		return v.kind == list && len(v.items) == 1 && v.items[0].text == "0" || slices.ContainsFunc(v.items, func(item value) bool { return hasContent(&item) })
	}
	if inner, err := v.expanded(); err == nil && inner.kind != scalar {
		return hasContent(inner)
	}
	n, isNumber := integer(v.text)
	yes, isYesOrNo := records.YesOrNo(v.text)
	return !isPadding(strings.TrimSpace(v.text)) && (!isNumber || n != 0) && (!isYesOrNo || yes)
}

// namesMechanic reports whether a field with these words in its name, or something inside it, has content and names
// both a part of a level and a mechanic. A list, an index or an object by indexes needs only the mechanic: "frozen": [2].
func namesMechanic(v *value, words nameWords) bool {
	if inner, err := v.expanded(); err == nil {
		v = inner
	}
	if words&looksWord != 0 || hexColor.MatchString(v.text) {
		return false
	}
	points := v.kind == list || words&indexWord != 0 || len(v.items) > 0 && isDigits(v.items[0].key)
	if words&partWord != 0 && words&(mechanicWord|menuWord) != 0 || words&mechanicWord != 0 && points {
		return hasContent(v) || words&indexWord != 0 && v.text == "0"
	}
	if v.kind == object { // {"type": "ice", "tube": 2}
		for i := range v.items {
			if text := v.items[i].text; !strings.Contains(text, " ") && len(text) < 20 {
				words |= wordsOf(text) & mechanicWord
			}
		}
	}
	return slices.ContainsFunc(v.items, func(item value) bool { return namesMechanic(&item, words&^menuWord|wordsOf(item.key)) })
}

// ownColumns are the names that puzzlemill writes beside a level, none of which adds to its board and rules.
var ownColumns = func() (names map[string]any) {
	_ = json.Unmarshal([]byte(encode(row.Level{})), &names) // an object, just encoded
	for name := range strings.FieldsSeq("slot stage stage_slot by target adjust tolerance pinned tier value made stars alternates tiles columns pockets tubes capacities marks") {
		names[name] = nil
	}
	return names
}()

// leaveOutUnused sets aside the members of an object, or the cells of a row, that are none of a record's fields.
func (f *file) leaveOutUnused(r *record, source *value) {
	if source == nil {
		return
	}
	exported := r.exported()
	for i := range source.items {
		v := &source.items[i]
		if _, own := ownColumns[v.key]; own && exported || v.empty() || r.uses(v) {
			continue
		}
		if len(f.details(v)) > 0 {
			f.leaveOutUnused(r, v)
		} else {
			f.leaveOut(r, v)
		}
	}
}

// leaveOut notes that a field is not used. It spoils the record if the field names a mechanic, and otherwise keeps it
// for the dialect to check against the level.
func (f *file) leaveOut(r *record, v *value) {
	f.Notes.LeaveOut(v.key)
	if r.err == nil && namesMechanic(v, wordsOf(v.key)) {
		r.err = refuseMechanic(v)
	}
	r.unused = append(slices.Clip(r.unused), v)
}

func refuseMechanic(v *value) error {
	return refuseField(v, "which may be a mechanic that is not read", "write it as a mark or a rule, if one fits")
}

// refuseField returns the error for a field that could change the answer.
func refuseField(v *value, why, remedy string) error {
	return fmt.Errorf("%s is %s, %s; %s, or pass --ignore %s to solve without it", v.key, phrase.Quote(v.String()), why, remedy, shellWord(v.key))
}

func shellWord(name string) string {
	if strings.ContainsAny(name, " \t#;&|<>()$*?") {
		return phrase.Quote(name)
	}
	return name
}

// dropIgnored takes out of a value, at any depth, the members that --ignore names.
func (f *file) dropIgnored(v *value) {
	if len(f.Options.Ignore) == 0 {
		return
	}
	v.items = slices.DeleteFunc(v.items, func(item value) bool {
		ignored := v.kind == object && f.Options.Ignores(item.key)
		if ignored {
			f.Notes.LeaveOut(item.key)
		}
		return ignored
	})
	for i := range v.items {
		item := &v.items[i]
		if inner, err := item.expanded(); err == nil && inner.kind != scalar && strings.Contains(item.text, "{") { // JSON in a cell
			item.kind, item.items, item.text = inner.kind, inner.items, ""
		}
		f.dropIgnored(item)
	}
}
