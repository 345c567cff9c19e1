package recipe

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
)

// A Group is a set of keys that a command can offer as flags.
type Group int

// Each key is in one group.
const (
	Rules   Group = iota // what a level or a deal is
	Search               // how a level is solved and measured
	Bounds               // how far a search may go
	Testing              // how deals are made and tested
	Making               // what only a recipe says
)

// Settings are a job's keys while they are being read.
type Settings struct {
	plan.Job
	given  map[string]any // the value of each key that the user gave
	puzzle *Puzzle
}

// Has reports whether the user gave a key.
func (s *Settings) Has(key string) bool { return s.given[key] != nil }

// Value returns what the user gave for a key, as its Kind read it, or nil.
func (s *Settings) Value(key string) any { return s.given[key] }

// A Key is one recipe key, and the flag of the same name.
type Key struct {
	name, help, hint string
	group            Group
	fromFlag         func(text string) any
	read             func(label string, value any) (any, error)
	store            func(job *plan.Job, value any) // nil if the puzzle's Resolve stores the value
}

// NewKey returns a key that is stored in the field of plan.Job that has the key's name in plan.json.
func NewKey[T any](name string, group Group, kind Kind[T], help string) Key {
	for _, field := range reflect.VisibleFields(reflect.TypeFor[plan.Job]()) {
		if stored, _, _ := strings.Cut(field.Tag.Get("json"), ","); stored == name && field.Type == reflect.TypeFor[T]() {
			k := NewUnstoredKey(name, group, kind, help)
			k.store = func(job *plan.Job, value any) {
				reflect.ValueOf(job).Elem().FieldByIndex(field.Index).Set(reflect.ValueOf(value))
			}
			return k
		}
	}
	panic(fmt.Sprintf("plan.Job has no field of type %v for the key %s", reflect.TypeFor[T](), name))
}

// NewUnstoredKey returns a key that a plan holds in another form. The puzzle's Resolve finds it with Settings.Value.
func NewUnstoredKey[T any](name string, group Group, kind Kind[T], help string) Key {
	read := func(label string, value any) (any, error) { return kind.get(label, value) }
	return Key{name: name, help: help, hint: kind.hint, group: group, fromFlag: kind.fromFlag, read: read}
}

// set stores a value. The label is the key or the flag, as the user knows it.
func (s *Settings) set(k Key, label string, written any) error {
	value, err := k.read(label, written)
	if err != nil {
		return inputerr.Keyf(k.name, "%v", err)
	}
	s.given[k.name] = value
	if k.store != nil {
		k.store(&s.Job, value)
	}
	return nil
}

// A Puzzle is what a recipe knows of one value of the puzzle key.
type Puzzle struct {
	Name    string
	keys    []Key
	resolve Resolve
}

// A Resolve fills in the defaults of a job that makes its own rows, and checks it. It returns the most rows that suit a
// part: enough that files are few, and few enough that a killed run loses little.
type Resolve func(*Settings) (partRows int64, err error)

// NewPuzzle returns a puzzle with its own keys and those of every job.
func NewPuzzle(name string, keys []Key, resolve Resolve) *Puzzle {
	return &Puzzle{name, slices.Concat(jobKeys, keys), resolve}
}

var jobKeys = []Key{
	NewKey("name", Making, Words(`text in quotes, such as "easy"`, ""), ""),
	NewUnstoredKey("puzzle", Making, Words("text", ""), ""), // read before the others
	NewKey("count", Testing, Whole[int64](1), "how many deals or levels to make"),
	NewUnstoredKey("sweep", Making, Words("text", ""), ""), // taken apart before the others
	NewKey("part_rows", Making, Whole[int64](1), ""),
}

// Has reports whether the puzzle has a key.
func (p *Puzzle) Has(key string) bool {
	_, has := p.key(key)
	return has
}

func (p *Puzzle) key(name string) (Key, bool) {
	at := slices.IndexFunc(p.keys, func(k Key) bool { return k.name == name })
	if at < 0 {
		return Key{}, false
	}
	return p.keys[at], true
}

func (p *Puzzle) names() []string {
	names := make([]string, len(p.keys))
	for i, k := range p.keys {
		names[i] = k.name
	}
	return names
}
