package recipe

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/puzzlemill/puzzlemill/analyze"
	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
)

const curveExample = "curve = { from = 1, to = 4, slots = 50, tooth = 5 }"

func readCurve(stage *section, by string) ([]float64, error) {
	s, err := stage.table("curve", curveExample)
	if err != nil {
		return nil, err
	}
	dipKind := gapKind
	if by == "pass_rate" { // which is higher for the easier levels that start a tooth
		dipKind = targetKind
	}
	var c analyze.Curve
	err = cmp.Or(
		s.only(curveKeys),
		readKey(s, "from", targetKind, &c.From),
		readKey(s, "to", targetKind, &c.To),
		readKey(s, "slots", Whole(1), &c.Slots),
		readKey(s, "tooth", Whole(0), &c.Tooth),
		readKey(s, "dip", dipKind, &c.Dip),
	)
	if err != nil {
		return nil, s.place(err)
	}
	for _, key := range []string{"from", "to", "slots"} {
		if s.values[key] == nil {
			return nil, inputerr.Keyf("curve", "the curve has no %s; write it as %s", phrase.Quote(key), curveExample)
		}
	}
	switch {
	case c.Slots > maxSlots:
		return nil, s.place(errTooManySlots)
	case c.Dip != 0 && c.Tooth < 2:
		return nil, s.place(inputerr.Keyf("dip", "a dip needs teeth; add tooth, the slots from one dip to the next, which is 2 or more"))
	case c.Dip == 0 && s.values["dip"] != nil:
		c.Tooth = 0 // To a Curve, no dip means the usual one.
	}
	return c.Targets(), nil
}

const everyExample = `every = [{ slots = 5, add = 3, tier = "hard" }]`

func (stage *Stage) readEvery(in *section, plans []*plan.Plan) (all []analyze.Every, err error) {
	tables := OrNone(ListOf(Kind[map[string]any]{Read: is[map[string]any]}, "a list of tables, as in "+everyExample, ""))
	var entries []map[string]any
	if err := readKey(in, "every", tables, &entries); err != nil {
		return nil, err
	}
	for i, values := range entries {
		s := in.child("every."+strconv.Itoa(i), values)
		var every analyze.Every
		err := cmp.Or(
			s.only(everyKeys),
			readKey(s, "slots", Whole(1), &every.Slots),
			readKey(s, "add", targetKind, &every.Add),
			readKey(s, "tier", Words(`a name in quotes, such as "hard"`, ""), &every.Tier),
		)
		if err == nil {
			every.Jobs, err = stage.readJobNames(s, plans)
		}
		if err == nil && every.Slots == 0 {
			err = inputerr.Inputf(`an entry of every has no "slots"; write it as in %s`, everyExample)
		}
		if err != nil {
			return nil, s.place(err)
		}
		all = append(all, every)
	}
	return all, nil
}

// readBySlot reads a table of pins or adjustments, whose keys are the numbers of the stage's slots. The map that it
// returns counts slots from 0. The verb and the noun name an entry in messages.
func readBySlot[T any](stage *Stage, s *section, verb, noun string, kind Kind[T]) (map[int]T, error) {
	if len(s.values) == 0 {
		return nil, nil
	}
	entries := map[int]T{}
	for _, key := range s.keys() {
		number, err := strconv.Atoi(key)
		if err != nil || number < 1 || number > len(stage.Targets) || key != strconv.Itoa(number) {
			reason := "wherever it starts in the pack"
			if stage.Untargeted {
				reason = "one for each pin, since it has no targets"
			}
			return nil, s.place(inputerr.Keyf(key, "cannot %s slot %s; this stage's slots are numbered from 1 to %d, %s", verb, phrase.Quote(key), len(stage.Targets), reason))
		}
		if entries[number-1], err = kind.get("the "+noun+" of slot "+key, s.values[key]); err != nil {
			return nil, s.place(inputerr.Keyf(key, "%v", err))
		}
	}
	return entries, nil
}

// pinKind reads an id, a board, or an id and then a board. Only the puzzle can tell whether a board is one.
var pinKind = Kind[Pin]{Want: "a level's id or a board, in quotes", Read: func(value any) (Pin, bool) {
	text, ok := Words("", "").Read(value)
	text = strings.TrimSpace(text)
	first, rest, _ := strings.Cut(text, " ")
	if _, isID := row.ParseID(first); isID {
		return Pin{ID: strings.ToLower(first), Board: strings.TrimSpace(rest)}, ok
	}
	return Pin{Board: text}, ok
}}
