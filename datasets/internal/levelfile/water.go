package levelfile

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
	"github.com/puzzlemill/puzzlemill/puzzle/water"
)

var waterKeys = newVocabulary("board initialtubes initialbottles tubes bottles vials flasks containers stacks testtubes jars beakers glasses cups", map[field]string{
	capacityField: "capacity capacities tubecapacities bottlecapacities tubesizes bottlesizes tubeheights bottleheights tubecapacity bottlecapacity maxcapacity cap tubesize bottlesize stacksize tubeheight " +
		"bottleheight vialcapacity flaskcapacity tubevolume tubedepth ballspertube unitspertube layerspertube layersperbottle " +
		"segmentspertube slotspertube maxballs maxunits maxlayers | height maxheight volume",
	orderField:     "topfirst bottomfirst istopfirst isbottomfirst toptobottom bottomtotop | tubeorder order direction orientation",
	emptiesField:   "emptytubes emptybottles numemptytubes numemptytube emptytubecount numempty emptycount extratubes sparetubes empties | empty",
	tubeCountField: "numtubes tubecount totaltubes numberoftubes numbottles bottlecount numberofbottles",
	pourField:      "pour",
	finishField:    "finish",
	revealField:    "reveal",
	sealField:      "seal",
})

// WaterFlags are what the user says of water levels. The zero fields of the Spec are left to the file.
type WaterFlags struct {
	Spec        water.Spec
	TopFirst    bool
	BottomFirst bool   // which is also assumed without it, unless the pars say otherwise
	Empty       int    // tubes to add to a level that does not count its own
	NoEmpty     bool   // a level has no tube but those that it lists
	Padding     string // the mark of an empty place, besides the usual ones. With one of those, 0 is a colour
}

type waterDialect struct {
	WaterFlags
	last lastRules[water.Rules]

	// What the levels so far have shown about the way that the file is written.
	listsEmpties bool // one has listed an empty tube
	zeroIsColor  bool // one has had a 0 where it cannot be padding
}

// Water returns the dialect of water sort.
func Water(flags WaterFlags) Dialect { return &waterDialect{WaterFlags: flags} }

func (*waterDialect) puzzle() string   { return "water" }
func (*waterDialect) keys() vocabulary { return waterKeys }

func (d *waterDialect) alternatives() (all []alternative) {
	pours, orders := []string{d.Spec.Pour}, []bool{d.TopFirst}
	if d.Spec.Pour == "" {
		pours = append(pours, "one", "whole")
	}
	if !d.TopFirst && !d.BottomFirst {
		orders = append(orders, true)
	}
	for _, topFirst := range orders {
		for _, pour := range pours {
			other, flags, usual := d.WaterFlags, "", ""
			if other.Spec.Pour = pour; pour != d.Spec.Pour {
				flags, usual = " --pour "+pour, " --pour fit"
			}
			if other.TopFirst = topFirst; topFirst != d.TopFirst {
				flags, usual = flags+" --top-first", usual+" --bottom-first"
			}
			if flags != "" {
				all = append(all, alternative{&waterDialect{WaterFlags: other, zeroIsColor: d.zeroIsColor}, flags[1:], usual[1:]})
			}
		}
	}
	return all
}

func (d *waterDialect) read(r *record) (reading, error) {
	if d.TopFirst && r.exported() {
		return reading{}, errors.New("puzzlemill wrote this level, so its tubes are listed from the bottom; leave out --top-first")
	}
	if err := d.checkStatedOrder(r.fields[orderField]); err != nil {
		return reading{}, err
	}
	if got, ok := d.readNotation(r); ok {
		return got, nil
	}
	board := r.fields[boardField]
	tubes, err := d.rawTubesOf(board, r.sheet)
	if err = cmp.Or(d.checkStatedOrder(board), err); err == nil && r.block {
		err = tubes.checkForeignLines(board.items, r.first)
	}
	if err != nil {
		return reading{}, err
	}
	for i := 0; i < len(tubes.tubes) && d.TopFirst; i++ {
		tubes.tubes[i].reverse()
	}
	capacity, err := d.statedCapacity(r, tubes.tubes)
	if err != nil {
		return reading{}, err
	}
	mark := tubes.ambiguousPadding()
	switch {
	case d.Padding != "":
		mark = colorKey(d.Padding)
	case mark == "":
		got, err := d.build(r, tubes, capacity, "")
		d.zeroIsColor = d.zeroIsColor || err == nil && tubes.holds("0")
		return got, err
	case d.hasRoomBesides(r, tubes, mark, cmp.Or(capacity, d.Spec.Capacity)):
		asPadding, paddingErr := d.build(r, tubes, capacity, mark)
		ambiguous := paddingErr == nil && (mark != "0" || !d.zeroIsColor)
		if asColor, err := d.build(r, tubes, capacity, ""); err == nil && !ambiguous {
			return asColor, nil
		} else if err == nil {
			return reading{}, fmt.Errorf("the level is %s if %s is a colour, and %s if it is an empty place; pass --padding none for the first, or --padding %s for the second",
				asColor.board, mark, asPadding.board, shellWord(mark))
		}
	}
	got, err := d.build(r, tubes, capacity, mark)
	if tubes.holds(mark) {
		got.assumed = append(got.assumed, phrase.Quote(mark)+" for an empty place")
	}
	return got, err
}

// hasRoomBesides reports whether a level would still have room to pour if the mark were a colour. If not, as in
// 1200/2121/1200, the mark can only be padding.
func (d *waterDialect) hasRoomBesides(r *record, written rawTubes, mark string, capacity int) bool {
	if !written.even() || capacity > written.tallest() {
		return true
	}
	counts, _ := written.colors()
	empties, _ := r.number(emptiesField)
	all, _ := r.number(tubeCountField)
	unlisted := d.Empty > 0 || written.endBlanks > 0 && !r.sheet || all > len(written.tubes) || empties > 0 && empties*written.tallest() != counts[strings.ToUpper(mark)]
	return unlisted && !slices.ContainsFunc(written.tubes, func(t tube) bool { return every(t.units, func(unit string) bool { return unit == mark }) })
}

// readNotation is a fast path for a valid level in plain notation. It reports false for any other.
func (d *waterDialect) readNotation(r *record) (reading, bool) {
	text := r.fields[boardField].text
	if d.TopFirst || d.Padding != "" || d.Empty > 0 || r.fields[emptiesField] != nil || r.fields[tubeCountField] != nil ||
		!r.exported() && (!strings.Contains(text, "/") || strings.HasSuffix(text, "/") || strings.ContainsFunc(text, unicode.IsLower) || strings.Contains(text, "EMPTY")) {
		return reading{}, false
	}
	capacity, err := r.number(capacityField)
	if err != nil || capacity == 0 && r.fields[capacityField] != nil || d.settle(r, capacity) != nil {
		return reading{}, false
	}
	board, err := d.last.rules.Parse(text)
	return d.reading(r, board), err == nil
}

// reading returns a board under the rules last settled.
func (d *waterDialect) reading(r *record, board water.Board) reading {
	got := reading{board: d.last.rules.Format(board), rules: d.last.json, pour: d.last.rules.Spec().Pour}
	if r.exported() {
		got.colors = exportedColors(r.source.member("colors"))
	}
	switch {
	case d.TopFirst:
		got.assumed = []string{"tubes listed from the top down"}
	case !r.exported() && r.fields[orderField] == nil:
		got.assumed = []string{"tubes listed from the bottom up"}
	}
	if d.Spec.Pour == "" && r.fields[pourField] == nil && !r.exported() {
		got.assumed = append(got.assumed, assumedPour)
	}
	return got
}

const assumedPour = "the pour rule fit (--pour one moves one ball at a time)"

func exportedColors(v *value) row.JSON {
	if v, err := cmp.Or(v, new(value)).expanded(); err == nil && v.flat() {
		return row.JSON(encode(v.texts()))
	}
	return ""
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
	if !every(tubes, func(t tube) bool { return t.field }) || slices.ContainsFunc(tubes, func(t tube) bool { return t.capacity == d.Spec.Capacity }) {
		return 0, nil
	}
	return slices.MaxFunc(tubes, func(a, b tube) int { return a.capacity - b.capacity }).capacity, nil
}

// build makes the level, given a mark that is padding besides the usual ones, or "".
func (d *waterDialect) build(r *record, written rawTubes, capacity int, mark string) (got reading, err error) {
	pads := func(unit string) bool { return unit == mark || isPadding(unit) }
	tubes, padded, err := written.stripped(pads)
	if got.order, err = d.orderOf(written, pads, err); err != nil {
		return got, err
	}
	if padded != 0 && cmp.Or(capacity, d.Spec.Capacity, padded) != padded {
		source := "--capacity"
		if capacity != 0 {
			source = "the level's capacity"
		}
		return got, fmt.Errorf("the tubes are padded to %d units but %s is %d; make them agree", padded, source, cmp.Or(capacity, d.Spec.Capacity))
	}
	if err := d.settle(r, cmp.Or(capacity, padded)); err != nil {
		return got, err
	}
	rules := d.last.rules
	listsEmpty := written.spellsEmpty(tubes)
	if tubes, err = d.withEmpties(r, written, tubes, padded != 0); err != nil {
		return got, err
	}
	board, names, err := assignLetters(tubes, rules)
	if err != nil {
		return got, err
	}
	if err := rules.Start(board); err != nil {
		if height := heightOf(board); cmp.Or(capacity, padded, d.Spec.Capacity) == 0 && height != 0 {
			return got, fmt.Errorf("each colour has %d units but the capacity is %d unless stated; pass --capacity %[1]d", height, rules.Spec().Capacity)
		}
		if !written.notation && (written.fewRepeats() || len(board) == 1) {
			return got, notALevel(r.fields[boardField])
		}
		if !written.notation { // where a misreading is likelier than other rules
			err = errors.New(strings.Replace(err.Error(), ", or set finish to uniform", "", 1))
		}
		if r.first && len(written.tubes[0].units) < rules.Spec().Capacity {
			return got, fmt.Errorf("%w%s, or pass --skip-lines %d if that line is a heading", err, legend(names), r.line)
		}
		return got, fmt.Errorf("%w%s", err, legend(names))
	}
	if !written.notation && every(board, func(t water.Tube) bool { return t.Units == "" }) {
		return got, errAllEmpty
	}
	if !written.notation && !rules.Solved(board) {
		if err := d.checkRoom(r, board, written); err != nil {
			return got, err
		}
	}
	read := d.reading(r, board)
	read.order, read.leftOut = got.order, written.leftOut
	if len(names) > 0 {
		read.colors = row.JSON(encode(names))
	}
	for _, name := range written.mechanics {
		read.assumed = append(read.assumed, roleOf(name).meaning()+" in "+phrase.Quote(name))
	}
	d.listsEmpties = d.listsEmpties || listsEmpty
	if d.Empty > 0 && r.fields[emptiesField] == nil && r.fields[tubeCountField] == nil {
		read.assumed = append(read.assumed, phrase.Count(d.Empty, "more empty tube"))
	}
	return read, nil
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
	for _, f := range []field{pourField, finishField, revealField} {
		if r.fields[f] != nil {
			own[ruleKeys[f]] = strings.ToLower(tidy(r.fields[f].String()))
		}
	}
	if v := r.fields[sealField]; v != nil {
		var err error
		if own["seal"], err = flag(v); err != nil {
			return err
		}
	}
	var rules *water.Rules
	spec, err := settle(own, d.Spec, r.exported(), func(spec water.Spec) (_ water.Spec, err error) {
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
