package recipe

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/puzzlemill/puzzlemill/datasets/plan"
)

// Flags are some of a puzzle's keys, offered on a command line.
type Flags struct {
	puzzle *Puzzle
	values []*flagValue
}

// A flagValue gathers what a flag was given. A list may come in several flags; of anything else the last one counts.
type flagValue struct {
	Key
	value any
}

func (v *flagValue) Set(text string) error {
	earlier, _ := v.value.([]any)
	v.value = v.fromFlag(text)
	if list, isList := v.value.([]any); isList {
		v.value = slices.Concat(earlier, list)
	}
	return nil
}

func (v *flagValue) String() string { return "" }

func (v *flagValue) Type() string { return cmp.Or(v.hint, "bool") }

func (k Key) flag() string { return strings.ReplaceAll(k.name, "_", "-") }

// AddFlags adds to set a flag for each of the puzzle's keys in the groups.
func AddFlags(set *pflag.FlagSet, puzzle *Puzzle, groups ...Group) *Flags {
	f := &Flags{puzzle: puzzle}
	for _, k := range puzzle.keys {
		if !slices.Contains(groups, k.group) {
			continue
		}
		v := &flagValue{Key: k}
		if flag := set.VarPF(v, k.flag(), "", k.help); k.hint == "" {
			flag.NoOptDefVal = "true"
		}
		f.values = append(f.values, v)
	}
	return f
}

// Settings returns the keys that were given, for a job of that name.
func (f *Flags) Settings(name string) (*Settings, error) {
	s := &Settings{Job: plan.Job{Name: name, Puzzle: f.puzzle.Name}, puzzle: f.puzzle, given: map[string]any{}}
	for _, v := range f.values {
		if v.value == nil {
			continue
		}
		if err := s.set(v.Key, "--"+v.flag(), v.value); err != nil {
			return nil, err
		}
	}
	return s, nil
}

// Given returns a job of just the keys that were given, for rows that come from the user and settle the rest.
func (f *Flags) Given(name string) (*plan.Job, error) {
	s, err := f.Settings(name)
	if err != nil {
		return nil, err
	}
	return &s.Job, nil
}

// Resolved returns the job that a recipe with these keys would give.
func (f *Flags) Resolved(name string) (*plan.Job, error) {
	s, err := f.Settings(name)
	if err != nil {
		return nil, err
	}
	return s.resolve()
}

// CountFlag returns the value of a flag that is no key, and takes a whole number from 0.
func CountFlag(count *int) pflag.Value { return (*countFlag)(count) }

type countFlag int

func (c *countFlag) Set(text string) error {
	count, err := strconv.Atoi(text)
	if err != nil || count < 0 {
		return errors.New("it must be a whole number from 0")
	}
	*c = countFlag(count)
	return nil
}

func (c *countFlag) String() string { return strconv.Itoa(int(*c)) }
func (c *countFlag) Type() string   { return "N" }
