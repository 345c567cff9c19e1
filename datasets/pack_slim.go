package datasets

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"reflect"
	"slices"

	"github.com/puzzlemill/puzzlemill/datasets/row"
)

// slimFormat is the last format in which the slim pack changed. A game's loader may check it.
const slimFormat = 2

// A slimLevel is a level as a slim pack holds it. Whatever does not apply is left out.
type slimLevel struct {
	Slot      int            `json:"slot"`
	ID        string         `json:"id"`
	Tier      string         `json:"tier,omitempty"`
	Puzzle    string         `json:"puzzle"`
	Rules     map[string]any `json:"rules"`
	Board     string         `json:"board"`
	Length    int64          `json:"length,omitempty"`
	MoveLimit int64          `json:"move_limit,omitempty"`
	Stars     []int64        `json:"stars,omitempty"`

	Tubes []slimTube `json:"tubes,omitempty"`

	Columns int   `json:"columns,omitempty"`
	Tiles   []int `json:"tiles,omitempty"` // row after row
	Pockets []int `json:"pockets,omitempty"`
}

type slimTube struct {
	Units    []int `json:"units"`
	Capacity int   `json:"capacity,omitempty"` // unless it is that of the rules
	TubeMarks
}

// innerList is the key of the object that stands for a list within a list in a slim level's rules.
const innerList = "list"

// WriteSlim writes only what a game loads, as JSON with one level a line. It holds no null and no list directly inside
// a list, which Unity's JsonUtility cannot read. [ReadPack] reads it back, without what it leaves out.
func (p *Pack) WriteSlim(w io.Writer) (err error) {
	levels := make([]slimLevel, len(p.Levels))
	for i, slot := range p.Levels {
		if levels[i], err = slot.slim(); err != nil {
			return fmt.Errorf("level %d of the pack: %w", i+1, err)
		}
	}
	return writeLines(w, fmt.Sprintf(`{"format":%d,"slim":true,"levels":[`+"\n", slimFormat), levels, ",\n", "\n]}\n")
}

func (s Slot) slim() (slimLevel, error) {
	level := slimLevel{
		Slot: s.Slot, ID: s.ID, Tier: s.Tier.V, Puzzle: s.Puzzle, Rules: map[string]any{}, Board: s.Board,
		Length: s.Length.V, MoveLimit: s.MoveLimit.V, Stars: s.Stars, Tiles: slices.Concat(s.Tiles...), Pockets: s.Pockets,
	}
	if err := decodeExactly([]byte(cmp.Or(s.Rules, "{}")), &level.Rules); err != nil {
		return level, err
	}
	wrapLists(level.Rules)
	if len(s.Tiles) > 0 {
		level.Columns = len(s.Tiles[0])
	}
	for i, units := range s.Tubes {
		tube := slimTube{Units: append([]int{}, units...)}
		if i < len(s.Capacities) && s.Capacities[i] != level.capacity() {
			tube.Capacity = s.Capacities[i]
		}
		if i < len(s.Marks) {
			tube.TubeMarks = s.Marks[i]
		}
		level.Tubes = append(level.Tubes, tube)
	}
	return level, nil
}

// capacity returns that of a water level's rules.
func (l slimLevel) capacity() int {
	number, _ := l.Rules["capacity"].(json.Number)
	capacity, _ := number.Int64()
	return int(capacity)
}

// readSlim returns the slots of a slim pack, which have no stage, target, solution or alternates.
func readSlim(data []byte) ([]Slot, error) {
	var pack struct{ Levels []slimLevel }
	if err := decodeExactly(data, &pack); err != nil {
		return nil, err
	}
	slots := make([]Slot, len(pack.Levels))
	for i, l := range pack.Levels {
		rules, err := json.Marshal(unwrapLists(l.Rules))
		if err != nil {
			return nil, err
		}
		slots[i] = Slot{Slot: l.Slot, Tier: unlessZero(l.Tier), PackLevel: PackLevel{
			ID: l.ID, Puzzle: l.Puzzle, Rules: row.JSON(rules), Board: l.Board, PlainBoard: l.plain(),
			Length: unlessZero(l.Length), MoveLimit: unlessZero(l.MoveLimit), Stars: l.Stars,
		}}
	}
	return slots, nil
}

func (l slimLevel) plain() PlainBoard {
	plain := PlainBoard{Tiles: slices.Collect(slices.Chunk(l.Tiles, max(1, l.Columns))), Pockets: l.Pockets}
	for _, tube := range l.Tubes {
		plain.Tubes = append(plain.Tubes, tube.Units)
		plain.Capacities = append(plain.Capacities, cmp.Or(tube.Capacity, l.capacity()))
		plain.Marks = append(plain.Marks, tube.TubeMarks)
	}
	if !slices.ContainsFunc(plain.Marks, func(m TubeMarks) bool { return !reflect.ValueOf(m).IsZero() }) {
		plain.Marks = nil
	}
	return plain
}

func unlessZero[T comparable](v T) row.Opt[T] { return row.Opt[T]{V: v, OK: v != *new(T)} }

// decodeExactly keeps the digits of each number that goes into an interface.
func decodeExactly(data []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	return decoder.Decode(into)
}

// wrapLists puts each list within a list into an object, and drops the nulls, in place. In rules, a null in a list can
// only be an empty list.
func wrapLists(value any) {
	switch v := value.(type) {
	case map[string]any:
		for key, member := range v {
			if member == nil {
				delete(v, key)
			}
			wrapLists(member)
		}
	case []any:
		for i, item := range v {
			wrapLists(item)
			if list, isList := item.([]any); isList || item == nil {
				v[i] = map[string]any{innerList: append([]any{}, list...)}
			}
		}
	}
}

// unwrapLists undoes wrapLists in place, and returns the value.
func unwrapLists(value any) any {
	switch v := value.(type) {
	case map[string]any:
		for _, member := range v {
			unwrapLists(member)
		}
	case []any:
		for i, item := range v {
			if object, _ := unwrapLists(item).(map[string]any); len(object) == 1 && object[innerList] != nil {
				v[i] = object[innerList]
			}
		}
	}
	return value
}
