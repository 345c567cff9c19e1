package levelfile

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
)

// A record is one level as a file has it.
type record struct {
	line   int
	fields [fieldCount]*value
	source *value   // the object or table row, if it came from one
	unused []*value // the fields, its own and its pack's, that are none of those
	block  bool     // the board's items are lines of text
	first  bool     // and they are the first level of the file
	sheet  bool     // the board is a spreadsheet's row, where blank cells may only leave room for larger levels
	vague  bool     // the par is from a vague name
	err    error    // why the shape could not make a level of it
}

// inner returns what the levels inside r take from it.
func (r record) inner() record {
	inner := record{err: r.err, unused: r.unused, sheet: r.sheet}
	copy(inner.fields[puzzleField:], r.fields[puzzleField:])
	return inner
}

// with returns r with one field set.
func (r record) with(f field, v *value) record {
	r.fields[f] = v
	if f == boardField && v != nil {
		r.line = v.line
	}
	return r
}

// uses reports whether a member gives the record its board, name, par or a rule.
func (r *record) uses(member *value) bool {
	for f, v := range r.fields {
		if f := field(f); v != nil && v.key == member.key && v.line == member.line &&
			(f == boardField || f == nameField || f == parField || f.inherited()) {
			return true
		}
	}
	return false
}

// looksLikeBoard matches a text with parts, unlike a name or a count.
var looksLikeBoard = regexp.MustCompile(`[/;|\[\n]|^\s*\d{8,}\s*$|(\S+[ ,]+){3}\S`)

// holdsBoard reports whether a member is fit to be the board.
func (f *file) holdsBoard(m meaning, v *value, r *record) bool {
	switch {
	case m.boardRank == 0 || v.empty():
		return false
	case v.kind == scalar && m.boardRank > 1:
		return looksLikeBoard.MatchString(v.text) || f.isCustom() && (!m.vagueBoard || f.startsRow(v.text))
	case v.kind == list && m.vagueBoard:
		return f.isBoard(v, r)
	}
	return true
}

// details returns the name, par and rules in a member such as "settings", which count as those of its holder.
func (f *file) details(v *value) []value {
	if v.kind != object || !slices.ContainsFunc(detailsNames, v.named) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(v.items), func(item value) bool {
		m := f.keys().of(item.key)
		if _, _, isShape := parseSize(item.text); m.field == sizeField && item.kind == scalar && !isShape && !isDigits(item.text) {
			return true // of the file, such as 12 kB
		}
		return m.field != parField && m.field <= puzzleField && (m.field != nameField || m.boardRank > 0)
	})
}

// setsRules reports whether a member of a pack holds for the levels in it.
func (f *file) setsRules(v value) bool {
	return f.keys().of(v.key).field.inherited() || slices.ContainsFunc(f.details(&v), f.setsRules)
}

// gather returns the record of an object's members, over those of outer.
func (f *file) gather(source *value, outer record) record {
	for i := range source.items {
		if details := f.details(&source.items[i]); len(details) > 0 {
			outer = f.gather(&value{kind: object, items: details}, outer)
		}
	}
	r := outer
	r.line, r.source = source.line, source
	var ranks [fieldCount]int
	set := func(field field, rank int, v *value) bool {
		if rank == ranks[field] && r.fields[field].String() != v.String() {
			r.err = fmt.Errorf("%s is given twice, with different values; keep one", phrase.Quote(v.key))
		}
		if ranks[field] != 0 && ranks[field] <= rank {
			return false
		}
		ranks[field], r.fields[field] = rank, v
		return true
	}
	for i := range source.items {
		if v, m := &source.items[i], f.keys().of(source.items[i].key); f.holdsBoard(m, v, &outer) {
			set(boardField, m.boardRank, v)
		}
	}
	for i := range source.items {
		v, m := &source.items[i], f.keys().of(source.items[i].key)
		switch {
		case v == r.fields[boardField]: // a name such as "level" or "rows" may be either
			continue
		case m.field == nameField && v.named("id"):
			r.fields[idField] = v
		case m.field == rulesField && v.empty() && r.fields[rulesField] == nil:
			r.fields[rulesField] = v // an export has the key even where it has no value
		}
		if m.field == unknownField || v.empty() || m.vague && !fits(m.field, v) || m.field == nameField && v.kind != scalar {
			continue
		}
		if set(m.field, m.rank, v) && m.field == parField {
			r.vague = m.vague
		}
	}
	if ranks[sizeField] == 0 && ranks[rowsField]+ranks[columnsField] > 0 {
		r.fields[sizeField] = nil
	}
	if ranks[rulesField] > 0 && r.err == nil {
		r.err = f.openRules(&r, &outer)
	}
	return r
}

// date matches what a column such as "solved" or "end" may hold in place of a goal.
var date = regexp.MustCompile(`^\s*\d{1,4}/\d\d?/\d{1,4}\b`)

// fits reports whether the value under a vague name is one that its field could have.
func fits(f field, v *value) bool {
	if f == goalField {
		return v.kind == list || isNamedGoal(v.text) || v.named("goal") && isWhole(cellsOf(v)) ||
			looksLikeBoard.MatchString(v.text) && strings.Contains(v.text, "1") && !date.MatchString(v.text)
	}
	if f == orderField {
		return statedOrder(v) != unpadded
	}
	n, ok := integer(v.text)
	return ok && (n > 0 || v.named("length"))
}

// text returns a scalar field's text in lower case, or "".
func (r *record) text(f field) string {
	if r.fields[f] == nil {
		return ""
	}
	return strings.ToLower(strings.TrimSpace(tidy(r.fields[f].text)))
}

// number returns a field that must be a count, or 0 if there is none.
func (r *record) number(f field) (int, error) {
	v := r.fields[f]
	if v == nil {
		return 0, nil
	}
	n, ok := integer(v.text)
	if !ok || n < 0 {
		return 0, refuseField(v, "which is no whole number", "correct it")
	}
	return n, nil
}

// exported reports whether puzzlemill wrote the record, so that its rules are complete and its id is no name.
func (r *record) exported() bool {
	id := r.text(idField)
	return r.source != nil && r.fields[puzzleField] != nil && r.fields[rulesField] != nil && r.fields[idField] != nil &&
		(id == "" || len(id) == 32 && strings.Trim(id, "0123456789abcdef") == "")
}

// puzzle returns the puzzle that the record says it is of, or "".
func (r *record) puzzle() string {
	if puzzle := r.text(puzzleField); puzzle == "slide" || puzzle == "water" || puzzle == "cards" || r.exported() {
		return puzzle
	}
	if r.fields[dealField] != nil && r.fields[boardField] == nil {
		return "cards"
	}
	return ""
}

// fault returns what is wrong with the record whatever its board.
func (r *record) fault() error {
	switch {
	case r.err != nil:
		return r.err
	case r.exported() && r.text(statusField) == row.Invalid && r.fields[reasonField] != nil:
		return errors.New(r.fields[reasonField].text)
	case r.fields[boardField] == nil:
		return noBoard(r.source)
	}
	return nil
}

// written returns the level as the file has it.
func (r *record) written() string {
	const limit = 1000
	for _, v := range []*value{r.fields[boardField], r.source} {
		if v != nil {
			return phrase.Shorten(v.String(), limit)
		}
	}
	return ""
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\x00", "", "\x1a", "", "\ufeff", "")

// name returns the level's name, without the characters that no text file would give back.
func (r *record) name() row.Opt[string] {
	v := r.fields[nameField]
	if v == nil || v == r.fields[idField] && r.exported() {
		return row.Opt[string]{}
	}
	name := strings.TrimSpace(lineEnds.Replace(v.text))
	if whole, ok := strings.CutSuffix(name, ".0"); ok && isDigits(whole) && !r.exported() {
		name = whole
	}
	return row.Opt[string]{V: name, OK: name != ""}
}

// noPar lists what people write for a par that is not known.
var noPar = []string{"-", "--", "?", "-1", "n/a", "na", "#n/a", "nan", "null", "none", "tbd", "unknown", "unsolvable", "inf", "infinity"}

// par returns the claimed shortest length. A table may have a column of them for each variant of the rules.
func (r *record) par(variant string) (row.Opt[int64], error) {
	v := r.fields[parField]
	if (v == nil || r.vague) && variant != "" && r.source != nil {
		if column := r.source.member(variant); column != nil && fits(parField, column) {
			v, r.fields[parField] = column, column
		}
	}
	if v == nil {
		return row.Opt[int64]{}, nil
	}
	text := strings.ToLower(strings.TrimSpace(tidy(v.String())))
	if n, ok := integer(strings.TrimSuffix(text, "moves")); ok && n >= 0 {
		return row.Some(int64(n)), nil
	}
	if slices.Contains(noPar, text) {
		return row.Opt[int64]{}, nil
	}
	return row.Opt[int64]{}, refuseField(v, "which is no whole number of moves", "correct it")
}

// addLimits gives a level the limits that its record states. Our own packs list all three in "stars" and repeat the last
// as "move_limit"; if those differ, the lower one counts. Games write 0 or -1 for no limit.
func (r *record) addLimits(level *row.Level) error {
	var stars []value
	if r.exported() {
		stars = cmp.Or(r.source.member("stars"), new(value)).items
	}
	for i, limit := range []*row.Opt[int64]{&level.StatedThreeStars, &level.StatedTwoStars, &level.StatedMoveLimit} {
		stated := []*value{r.fields[threeStarsField+field(i)]}
		if i < len(stars) {
			stated = append(stated, &stars[i])
		}
		for _, v := range stated {
			if v == nil || slices.Contains(noPar, strings.ToLower(v.String())) {
				continue
			}
			n, ok := integer(v.text)
			if !ok {
				return refuseField(v, "which is no number of moves", "correct it")
			}
			if (n > 0 || r.exported()) && (!limit.OK || int64(n) < limit.V) {
				*limit = row.Some(int64(n))
			}
		}
	}
	return nil
}

// arrays returns the JSON object of the plain arrays beside a pack's board, or nil if there are none.
func (r *record) arrays() []byte {
	if !r.exported() || r.source.member("tubes", "tiles") == nil {
		return nil
	}
	arrays := map[string]any{}
	for _, name := range []string{"tubes", "capacities", "marks", "tiles", "columns", "pockets"} {
		if v := r.source.member(name); v != nil && !v.empty() {
			v, _ = v.expanded()
			arrays[name] = v.plain()
		}
	}
	return []byte(encode(arrays))
}
