package levelfile

import (
	"slices"
	"strings"

	"github.com/puzzlemill/puzzlemill/puzzle/water"
)

// How the water dialect tells levels from tubes, and tubes from units.

// isPart takes an object for a tube if it has a list of units and no board. An empty tube may have an empty text there.
func (d *waterDialect) isPart(item *value) bool {
	if item.kind != object {
		return item.kind == scalar || every(item.items, isUnitOrLayer)
	}
	listsUnits := func(v value) bool {
		return v.kind == list && len(v.items) <= water.MaxCapacity && flatHeight(&v) == 0 && every(v.items, isUnitOrLayer) && d.likeness(&v, &record{}) == unlike ||
			v.empty() && waterKeys.of(v.key).field == unknownField
	}
	return (item.member(unitsNames...) != nil || slices.ContainsFunc(item.items, listsUnits)) &&
		!slices.ContainsFunc(item.items, func(v value) bool { return waterKeys.of(v.key).boardRank > 0 && !v.named("position") })
}

// isUnitOrLayer tells a layer from a tube or a level by its having no list, no empty text and no board.
func isUnitOrLayer(v value) bool {
	return v.kind == scalar || v.kind == object && every(v.items, func(member value) bool {
		return member.kind != list && !member.empty() && !looksLikeBoard.MatchString(member.text)
	})
}

// startsRow tells a colour such as #ff8800 from the mark of a comment.
func (*waterDialect) startsRow(line string) bool {
	first := strings.FieldsFunc(line+" .", isSeparator)[0]
	return hexColor.MatchString(first) && (len(first) > 5 || strings.Count(line, "#") > 1)
}

// A likeness is how surely a value is a whole level.
type likeness uint8

const (
	unlike    likeness = iota
	evenUnits          // it has as many units of each colour, enough to fill a tube
	valid              // it is read as one, and its colours repeat
)

func (d *waterDialect) likeness(v *value, r *record) likeness {
	raw, _ := d.rawTubesOf(v, false)
	counts, units := raw.colors()
	if len(raw.tubes)+raw.endBlanks < 2 || units == 0 || 2*len(counts) > units {
		return unlike
	}
	if reads(d, v, r) {
		return valid
	}
	delete(counts, strings.ToUpper(raw.ambiguousPadding()))
	if height, alike := common(counts); alike && height >= max(2, raw.tallest()) {
		return evenUnits
	}
	return unlike
}

func (d *waterDialect) resembles(v *value, r *record) bool { return d.likeness(v, r) != unlike }

// several tells levels, such as CABA;BCCB;AABC;; from tubes, such as rouge;bleu;rouge;vert, by trying both readings.
func (d *waterDialect) several(parts []value, r *record) bool {
	if slices.ContainsFunc(parts, func(part value) bool {
		v, _ := part.expanded()
		return v.kind == list && !d.isPart(v) || v.kind == scalar && strings.Contains(v.text, "/")
	}) {
		return true
	}
	whole := d.likeness(&value{kind: list, items: parts}, r)
	return whole != valid && slices.ContainsFunc(parts, func(part value) bool { return part.kind != object && d.likeness(&part, r) > whole })
}
