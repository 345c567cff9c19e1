package levelfile

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/internal/phrase"
	"github.com/puzzlemill/puzzlemill/puzzle/water"
)

var waterKeys = newVocabulary("board initialtubes initialbottles tubes bottles vials flasks containers stacks testtubes jars beakers glasses cups", map[field]string{
	capacityField: "capacity capacities tubecapacity bottlecapacity maxcapacity cap tubesize bottlesize stacksize tubeheight " +
		"bottleheight vialcapacity flaskcapacity tubevolume tubedepth ballspertube unitspertube layerspertube layersperbottle " +
		"segmentspertube slotspertube maxballs maxunits maxlayers | height maxheight volume",
	orderField:     "topfirst bottomfirst toptobottom bottomtotop | tubeorder order direction orientation",
	emptiesField:   "emptytubes emptybottles numemptytubes emptytubecount numempty emptycount extratubes sparetubes empties | empty",
	tubeCountField: "numtubes tubecount totaltubes numbottles bottlecount",
	pourField:      "pour",
	finishField:    "finish",
})

type waterDialect struct {
	flags    water.Spec
	topFirst bool
	last     lastRules[water.Rules]
}

// Water returns the dialect of water sort. The zero fields of flags are left to the file.
func Water(flags water.Spec, topFirst bool) Dialect {
	return &waterDialect{flags: flags, topFirst: topFirst}
}

func (*waterDialect) puzzle() string   { return "water" }
func (*waterDialect) keys() vocabulary { return waterKeys }

func (*waterDialect) isPart(item *value) bool {
	return item.kind == scalar || item.flat() ||
		item.member(unitsNames...) != nil && !slices.ContainsFunc(item.items, func(v value) bool { return waterKeys.of(v.key).boardRank > 0 && !v.named("position") })
}

// startsRow tells a colour such as #ff8800 from the mark of a comment.
func (*waterDialect) startsRow(line string) bool {
	first := strings.FieldsFunc(line+" .", func(r rune) bool { return strings.ContainsRune(separators+` "`, r) })[0]
	return hexColor.MatchString(first) && (len(first) > 5 || strings.Count(line, "#") > 1)
}

func (*waterDialect) several(parts []value, _ *record) bool { return severalLevels(parts) }

func (d *waterDialect) read(r *record) (reading, error) {
	if d.topFirst && r.exported() {
		return reading{}, errors.New("puzzlemill wrote this level, so its tubes are listed from the bottom; leave out --top-first")
	}
	if err := checkStatedOrder(r.fields[orderField], d.topFirst); err != nil {
		return reading{}, err
	}
	if got, ok := d.readNotation(r); ok {
		return got, nil
	}
	tubes, err := rawTubesOf(r.fields[boardField])
	if err != nil {
		return reading{}, err
	}
	if d.topFirst {
		for _, t := range tubes.tubes {
			slices.Reverse(t.units)
		}
	}
	capacity, err := d.statedCapacity(r, tubes.tubes)
	if err != nil {
		return reading{}, err
	}
	mark := tubes.ambiguousPadding()
	if mark == "" {
		return d.build(r, tubes, capacity, isPadding)
	}
	// The mark is a colour if the tubes then leave room to pour, as they do in a file that does not pad them.
	length := len(tubes.tubes[0].units)
	if r.fields[emptiesField] != nil && !tubes.hasTubeOf(mark) || cmp.Or(capacity, d.flags.Capacity) > length || !tubes.even() {
		if got, err := d.build(r, tubes, capacity, isPadding); err == nil {
			return got, nil
		}
	}
	return d.build(r, tubes, capacity, func(unit string) bool { return unit == mark })
}

// readNotation is the short way for a good level in plain notation, which most are.
func (d *waterDialect) readNotation(r *record) (reading, bool) {
	text := r.fields[boardField].text
	if d.topFirst || r.fields[emptiesField] != nil || r.fields[tubeCountField] != nil ||
		!r.exported() && (!strings.Contains(text, "/") || strings.ContainsFunc(text, unicode.IsLower) || strings.Contains(text, "EMPTY")) {
		return reading{}, false
	}
	capacity, err := r.number(capacityField)
	if err != nil || capacity == 0 && r.fields[capacityField] != nil || d.settle(r, capacity) != nil {
		return reading{}, false
	}
	board, err := d.last.rules.Parse(text)
	return d.reading(board), err == nil
}

// reading returns a board under the rules last settled.
func (d *waterDialect) reading(board water.Board) reading {
	return reading{board: d.last.rules.Format(board), rules: d.last.json, variant: d.last.rules.Spec().Pour}
}

// statedCapacity returns the level's capacity as the record states it, or 0. It gives a list of them to the tubes.
func (d *waterDialect) statedCapacity(r *record, tubes []tube) (int, error) {
	v := r.fields[capacityField]
	if v != nil && (v.kind == list || strings.HasPrefix(v.text, "[")) {
		capacities, err := integers(v)
		if err == nil && len(capacities) != len(tubes) {
			err = fmt.Errorf("%s lists %d tubes but the level has %d; give one for each", v.key, len(capacities), len(tubes))
		}
		if err != nil {
			return 0, err
		}
		for i, capacity := range capacities {
			if tubes[i].capacity != 0 && tubes[i].capacity != capacity || capacity < 1 {
				return 0, fmt.Errorf("%s gives %d to tube %d, which cannot have that capacity; correct it", v.key, capacity, i+1)
			}
			tubes[i].capacity, tubes[i].field = capacity, true
		}
	} else if v != nil {
		capacity, err := r.number(capacityField)
		if err == nil && capacity == 0 {
			err = fmt.Errorf("%s is 0; it must be from 1 to the limit of %d", v.key, water.MaxCapacity)
		}
		return capacity, err
	}
	// Where each tube has a field for it, the flag must be some tube's; without the flag, the level's is the largest.
	if !every(tubes, func(t tube) bool { return t.field }) || slices.ContainsFunc(tubes, func(t tube) bool { return t.capacity == d.flags.Capacity }) {
		return 0, nil
	}
	return slices.MaxFunc(tubes, func(a, b tube) int { return a.capacity - b.capacity }).capacity, nil
}

// build makes the level, given what is padding.
func (d *waterDialect) build(r *record, written rawTubes, capacity int, pads func(string) bool) (got reading, err error) {
	tubes, padded, err := written.stripped(pads)
	if got.order, err = d.orderOf(written, pads, err); err != nil {
		return got, err
	}
	if padded != 0 && cmp.Or(capacity, d.flags.Capacity, padded) != padded {
		source := "--capacity"
		if capacity != 0 {
			source = "the level's capacity"
		}
		return got, fmt.Errorf("the tubes are padded to %d units but %s is %d; make them agree", padded, source, cmp.Or(capacity, d.flags.Capacity))
	}
	if err := d.settle(r, cmp.Or(capacity, padded)); err != nil {
		return got, err
	}
	rules := d.last.rules
	if tubes, err = withEmpties(r, tubes); err != nil {
		return got, err
	}
	board, legend, err := assignLetters(tubes, rules.Spec().Capacity)
	if err != nil {
		return got, err
	}
	if err := rules.Check(board); err != nil {
		if height := heightOf(board); cmp.Or(capacity, padded, d.flags.Capacity) == 0 && height != 0 {
			return got, fmt.Errorf("each colour has %d units but the capacity is %d unless stated; pass --capacity %[1]d", height, rules.Spec().Capacity)
		}
		return got, fmt.Errorf("%w%s", err, legend)
	}
	if !written.notation && every(board, func(t water.Tube) bool { return t.Units == "" }) {
		return got, errors.New("every tube is empty; leave no blank line inside a level")
	}
	if !written.notation && !rules.Solved(board) {
		if err := checkRoom(board, written, r.block); err != nil {
			return got, err
		}
	}
	read := d.reading(board)
	read.order = got.order
	return read, nil
}

// orderOf returns what the padding shows, and an error if that is not the order asked for, else the error given.
func (d *waterDialect) orderOf(written rawTubes, pads func(string) bool, otherwise error) (order, error) {
	shown, above, under := unpadded, 0, 0
	for i, t := range written.tubes {
		switch n := countFunc(t.units, pads); {
		case n == 0 || len(t.units) == 1:
		case n == len(t.units):
			shown = unshown
		case every(t.units[:n], pads):
			under = cmp.Or(under, i+1)
		case every(t.units[len(t.units)-n:], pads):
			above = cmp.Or(above, i+1)
		default:
			return unpadded, fmt.Errorf("tube %d has a gap between its colours; padding goes on top", i+1)
		}
	}
	switch {
	case above > 0 && under > 0:
		return unpadded, fmt.Errorf("tubes %d and %d are padded at opposite ends; list every tube from the same end, and pass --top-first if that is the top", under, above)
	case under > 0:
		shown = topFirst
		if d.topFirst {
			shown = bottomFirst
		}
		return shown, fmt.Errorf("tube %d has empty places under its colours; %s", under, shown.remedy())
	case above > 0:
		shown = asAsked
	}
	return shown, otherwise
}

// settle leaves the level's rules in d.last.
func (d *waterDialect) settle(r *record, capacity int) error {
	key := r.rulesKey(capacity)
	if key == d.last.key {
		return nil
	}
	own := stated{}
	if capacity != 0 {
		own["capacity"] = capacity
	}
	for _, f := range []field{pourField, finishField} {
		if r.fields[f] != nil {
			own[ruleKeys[f]] = strings.ToLower(tidy(r.fields[f].String()))
		}
	}
	var rules *water.Rules
	spec, err := settle(own, d.flags, r.exported(), func(spec water.Spec) (_ water.Spec, err error) {
		if rules, err = water.NewRules(spec); err != nil {
			return spec, err
		}
		return rules.Spec(), nil
	})
	if err == nil {
		d.last = lastRules[water.Rules]{key, rules, row.JSON(encode(spec))}
	}
	return err
}

// withEmpties adds the empty tubes that a record counts but does not list.
func withEmpties(r *record, tubes []tube) ([]tube, error) {
	listed := countFunc(tubes, func(t tube) bool { return len(t.units) == 0 })
	for _, f := range []field{emptiesField, tubeCountField} {
		if r.fields[f] == nil {
			continue
		}
		want, err := r.number(f)
		if err != nil {
			return nil, err
		}
		have := len(tubes)
		if f == emptiesField {
			have = listed
		}
		switch {
		case want > water.MaxTubes:
			return nil, fmt.Errorf("%s is %d, past the limit of %d tubes", r.fields[f].key, want, water.MaxTubes)
		case want > have && listed == 0:
			tubes, listed = append(tubes, make([]tube, want-have)...), want-have
		case want != have:
			return nil, fmt.Errorf("%s is %d but the level lists %d; make them agree", r.fields[f].key, want, have)
		}
	}
	return tubes, nil
}

// heightOf returns the capacity that a level's colours call for, if they agree on one that its tubes lack, else 0.
func heightOf(board water.Board) int {
	counts, tallest := map[rune]int{}, 0
	for _, t := range board {
		tallest = max(tallest, len(t.Units))
		for _, unit := range t.Units {
			counts[unit]++
		}
	}
	height, alike := common(counts)
	if !alike || len(counts) < 2 || height < max(2, tallest) || height > water.MaxCapacity || slices.ContainsFunc(board, func(t water.Tube) bool { return t.Capacity == height }) {
		return 0
	}
	return height
}

// checkRoom refuses a level with nowhere to pour if the way that it is written may have hidden its empty places.
func checkRoom(board water.Board, written rawTubes, block bool) error {
	if slices.ContainsFunc(board, func(t water.Tube) bool { return len(t.Units) < t.Capacity }) {
		return nil
	}
	for _, t := range written.tubes {
		if written.hasTubeOf(t.units[0]) && written.onlyOnOneEnd(t.units[0]) {
			return fmt.Errorf("every tube is full, unless %s marks an empty place; write - or null for that", phrase.Quote(t.units[0]))
		}
	}
	if block {
		return errors.New("every tube is full; write - for an empty tube, since a blank line ends the level")
	}
	return nil
}
