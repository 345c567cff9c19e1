package recipe

import (
	"slices"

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
	making               // what only a recipe says
)

// settings are a job's keys while they are being read.
type settings struct {
	plan.Job
	given  map[string]bool
	empty  []string // a water job's empty tubes in the notation, which cannot be read before its capacity is known
	puzzle *Puzzle
}

// A key is one recipe key, and the flag of the same name.
type key struct {
	name, help, hint string
	group            Group
	fromFlag         func(text string) any
	store            func(s *settings, label string, value any) error
}

func newKey[T any](name string, group Group, k kind[T], field func(*settings) *T, help string) key {
	store := func(s *settings, label string, value any) (err error) {
		*field(s), err = k.get(label, value)
		return err
	}
	return key{name, help, k.hint, group, k.fromFlag, store}
}

// set stores a value. The label is the key or the flag, as the user knows it.
func (s *settings) set(k key, label string, value any) error {
	s.given[k.name] = true
	if err := k.store(s, label, value); err != nil {
		return inputerr.Keyf(k.name, "%v", err)
	}
	return nil
}

// A Puzzle is what a recipe knows of one value of the puzzle key.
type Puzzle struct {
	Name string
	keys []key

	// resolve fills in the defaults of a job that makes its own rows, and checks it. It returns the most rows that
	// suit a part: enough that files are few, and few enough that a killed run loses little.
	resolve func(*settings) (partRows int64, err error)
}

var jobKeys = []key{
	newKey("name", making, words(`text in quotes, such as "easy"`, ""), func(s *settings) *string { return &s.Name }, ""),
	newKey("puzzle", making, words("text", ""), func(*settings) *string { return new(string) }, ""), // read before the others
	newKey("count", Testing, whole[int64](1), func(s *settings) *int64 { return &s.Count }, "how many to make"),
	newKey("sweep", making, words("text", ""), func(*settings) *string { return new(string) }, ""), // taken apart before the others
	newKey("part_rows", making, whole[int64](1), func(s *settings) *int64 { return &s.PartRows }, ""),
}

func (p *Puzzle) key(name string) (key, bool) {
	at := slices.IndexFunc(p.keys, func(k key) bool { return k.name == name })
	if at < 0 {
		return key{}, false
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
