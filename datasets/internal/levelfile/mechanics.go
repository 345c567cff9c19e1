package levelfile

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/puzzlemill/puzzlemill/datasets/internal/records"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
	"github.com/puzzlemill/puzzlemill/puzzle/water"
)

// A mark is one of a tube's marks in the notation, before its colour has a letter.
type mark struct {
	text  string // "lock=2", "in", or what goes before the colour: "only="
	color string
}

// A role is what a member of a tube, or of a layer, is for.
type role uint8

const (
	noRole role = iota
	capacityRole
	hiddenRole
	shownRole
	lockedRole
	lockCountRole
	colorLockedRole
	lockColorRole
	colorCountRole // how many tubes of its colour a lock waits for
	onlyRole
	inRole
	spareRole
	roleCount
)

// meaning says what a member with this role gives, for the summary.
func (r role) meaning() string {
	return cmp.Or(map[role]string{hiddenRole: "hidden units", onlyRole: "a tube's only colour", inRole: "tubes that only fill", spareRole: "spare tubes"}[r], "locks")
}

// roleNames match names as appendKey gives them.
var roleNames = func() (names [roleCount]*regexp.Regexp) {
	const color, tube = `colou?r(id|index|type|name)?`, `(tube|bottle)?s?`
	for role, pattern := range [roleCount]string{
		hiddenRole:      `(is|num)?(hide|hidden|mystery|covered|masked|concealed)(((layer|unit|ball|slot|segment)s?)?(cnt|count|num|flags|list)?|[a-z]*(index(es|s)|indices))`,
		shownRole:       `(is)?revealed`,
		lockedRole:      `(is)?lock(ed)?`,
		lockCountRole:   `(un)?lock(after|required)?(completed?)?` + tube + `(count|cnt)|unlockafter(completed|tubes|bottles)` + tube,
		colorLockedRole: `(is)?colou?rlock(ed)?`,
		lockColorRole:   `(un)?lock(required|by)?` + color + `s?`,
		colorCountRole:  `unlock(completed)?colou?r` + tube + `count`,
		onlyRole:        `only|(target|limit|only|allowed|accept(s|ed)?|restricted)` + color,
		inRole:          `in|(is)?(fill|input|receive)only`,
		spareRole:       `(is)?(ads?|spare)` + tube + `|(needs?|requires?|watch|unlockby)ad`,
	} {
		names[role] = regexp.MustCompile(`^(` + cmp.Or(pattern, `$.`) + `)$`)
	}
	return names
}()

var roleOf = remember(func(name string) role {
	key := appendKey(nil, name)
	return role(max(0, slices.IndexFunc(roleNames[:], func(names *regexp.Regexp) bool { return names.Match(key) })))
})

// members holds an object's member for each role, or nil.
type members [roleCount]*value

// flag reads a yes-or-no member, which is false if it is absent.
func flag(v *value) (bool, error) {
	if v == nil || v.empty() {
		return false, nil
	}
	yes, ok := records.YesOrNo(v.text)
	if !ok {
		return false, fmt.Errorf("%s is %s; it must be true or false", v.key, phrase.Quote(v.String()))
	}
	return yes, nil
}

// addMembers reads a tube's capacity and mechanics. All holds the members of each tube of the level, which show what a
// file writes where a tube has no mark.
func (r *rawTubes) addMembers(at int, all []members) (err error) {
	t, own := &r.tubes[at], all[at]
	if capacity := own[capacityRole]; capacity != nil && !capacity.empty() {
		t.field = true
		if t.capacity, err = capacityOf(capacity.String()); err != nil {
			return fmt.Errorf("the tube %w", err)
		}
	}
	for _, v := range own[hiddenRole:] {
		if v != nil && hasContent(v) && !slices.Contains(r.mechanics, v.key) {
			r.mechanics = append(r.mechanics, v.key)
		}
	}
	if v := own[shownRole]; v != nil {
		return refuseField(v, "which is read only for a layer", "list the hidden units as hiddenIndexes")
	}
	return cmp.Or(t.addMarks(own, all), r.addHidden(t, own[hiddenRole], all))
}

func (t *tube) addMarks(own members, all []members) (err error) {
	var flags [roleCount]bool
	for _, role := range []role{lockedRole, colorLockedRole, inRole, spareRole} {
		if flags[role], err = flag(own[role]); err != nil {
			return err
		}
	}
	// A game writes a default count and colour on every tube, so where it has flags they say which of those apply. A
	// missing flag is false only in a level that never writes false.
	flagged := func(role role) bool {
		written := countFunc(all, func(m members) bool { return m[role] != nil })
		return own[role] != nil || written > 0 && every(all, func(m members) bool { return m[role] == nil || hasContent(m[role]) })
	}
	byCount := flags[lockedRole] || !flagged(lockedRole) && !flagged(colorLockedRole)
	byColor := flags[colorLockedRole] || byCount && !flagged(colorLockedRole)
	before := len(t.marks)
	if v := own[lockCountRole]; byCount && v != nil && hasContent(v) {
		count, ok := integer(v.text)
		if !ok {
			return refuseField(v, "which is no number of tubes", "correct it")
		}
		t.marks = append(t.marks, mark{text: "lock=" + strconv.Itoa(count)})
	}
	if byColor {
		t.addColorMarks("lock=", lockColorRole, own, all, flags[colorLockedRole])
	}
	if v := own[colorCountRole]; byColor && v != nil && hasContent(v) && v.text != "1" && len(t.marks) > before {
		return refuseField(v, "but a lock can wait for only one tube of a colour", "correct it")
	}
	for _, role := range []role{lockedRole, colorLockedRole} {
		if flags[role] && len(t.marks) == before && !flags[spareRole] {
			return refuseField(own[role], "and nothing says what opens the tube", "add lockCount or lockColor")
		}
	}
	t.addColorMarks("only=", onlyRole, own, all, false)
	if flags[inRole] {
		t.marks = append(t.marks, mark{text: "in"})
	}
	if flags[spareRole] {
		t.marks = append(t.marks, mark{text: "spare"})
	}
	return nil
}

// addColorMarks adds a mark for each colour of a member. Unless it is sure to be a colour, 0 stands for none if every
// tube has a value and another's is 0 too.
func (t *tube) addColorMarks(text string, role role, own members, all []members, sure bool) {
	v := own[role]
	if v == nil {
		return
	}
	colors := []string{v.text}
	if v.kind == list {
		colors = v.texts()
	}
	defaulted := every(all, func(m members) bool { return m[role] != nil && !isPadding(m[role].String()) }) &&
		countFunc(all, func(m members) bool { return m[role].text == "0" }) > 1
	for _, color := range colors {
		if color = colorKey(cmp.Or(color, " ")); !isPadding(color) && (color != "0" || sure || !defaulted) {
			t.marks = append(t.marks, mark{text, color})
		}
	}
	if v.kind == object {
		t.marks = append(t.marks, mark{text, colorKey(v.String())})
	}
}

// addHidden reads a count of units from the bottom, a flag for each unit, or a list of indexes from 0. A list such as
// [0, 1] could be either of those. It holds flags if its name says so, or if every tube has one for each of its units.
func (r *rawTubes) addHidden(t *tube, v *value, all []members) error {
	if v == nil || !hasContent(v) {
		return nil
	}
	key := string(appendKey(nil, v.key))
	namedIndexes, namedFlags := strings.Contains(key, "ind"), strings.HasPrefix(key, "is") || strings.HasSuffix(key, "flags")
	if count, ok := integer(v.text); ok && count > 0 && !namedIndexes && !namedFlags {
		t.hiddenBelow = count
		return nil
	}
	flags, areFlags := hiddenByFlags(v, *t)
	indexes, areIndexes := hiddenByIndexes(v, *t)
	allFlags := slices.EqualFunc(all, r.tubes, func(m members, t tube) bool {
		_, areFlags := hiddenByFlags(cmp.Or(m[hiddenRole], new(value)), t)
		return areFlags && len(t.units) <= len(m[hiddenRole].flags()) || len(t.units) == 0
	})
	switch {
	case areFlags && !namedIndexes && (namedFlags || allFlags || !areIndexes):
		t.hidden |= flags
	case areFlags && !namedIndexes && len(v.flags()) >= len(t.units):
		return refuseField(v, "which may be flags or indexes", "name it hiddenFlags or hiddenIndexes")
	case areIndexes && !namedFlags:
		t.hidden |= indexes
	default:
		return refuseField(v, "which is no count, flags or indexes of the tube's units", "correct it")
	}
	return nil
}

// flags returns the items of a list as they are if it holds flags.
func (v *value) flags() (flags []string) {
	for _, text := range v.texts() {
		if n, _ := integer(text); v.packed {
			flags = append(flags, strconv.Itoa(n&0xff), strconv.Itoa(n>>8&0xff), strconv.Itoa(n>>16&0xff), strconv.Itoa(n>>24))
		} else {
			flags = append(flags, text)
		}
	}
	return flags
}

func hiddenByFlags(v *value, t tube) (hidden uint64, ok bool) {
	for i, text := range v.flags() {
		yes, isFlag := records.YesOrNo(text)
		if !isFlag || yes && i >= len(t.units) {
			return 0, false
		} else if yes {
			hidden |= 1 << i
		}
	}
	return hidden, v.kind == list
}

func hiddenByIndexes(v *value, t tube) (hidden uint64, ok bool) {
	for _, text := range v.texts() {
		at, isIndex := integer(text)
		if !isIndex || at < 0 || at >= len(t.units) || hidden&(1<<at) != 0 {
			return 0, false
		}
		hidden |= 1 << at
	}
	return hidden, v.kind == list
}

// parseMarks returns a tube's marks, given the letter of each colour. A 0 that is no colour of the level is none.
func (t *tube) parseMarks(rules *water.Rules, letters map[string]byte) (water.Marks, error) {
	text := "-"
	for _, m := range t.marks {
		letter := cmp.Or(letters[m.color], letters[strings.ToUpper(m.color)], letters[strings.ToLower(m.color)])
		switch {
		case m.color == "":
			text += ":" + m.text
		case letter != 0:
			text += ":" + m.text + string(rune(letter))
		case m.color != "0" || m.text == "lock=" && len(t.marks) == 1:
			return water.Marks{}, fmt.Errorf("it has %s%s, but the level has no unit of that colour", m.text, m.color)
		}
	}
	marked, err := rules.ParseTube(text)
	return marked.Marks, err
}
