// Package recipe checks recipes and flags, once, into typed jobs. Each key is declared in one place, which gives both
// its line of a recipe and its flag.
package recipe

import (
	_ "embed" // for Builtin
	"fmt"
	"io"
	"slices"

	"github.com/pelletier/go-toml/v2"

	"github.com/puzzlemill/puzzlemill/datasets/folder"
	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
)

// Builtin is the recipe that runs when none is given.
//
//go:embed builtin.toml
var Builtin string

// DefaultSeed serves where none is given.
const DefaultSeed = "0"

const (
	maxCount = 1e12
	maxParts = 100_000 // of a job that leaves part_rows open; their numbers then keep to five digits
)

var seedKind = Kind[string]{Want: `a whole number or text, such as 7 or "2026-03-01"`, Read: func(value any) (string, bool) {
	switch value.(type) {
	case string, int64, toml.LocalDate:
		return fmt.Sprint(value), value != ""
	}
	return "", false
}}

// Read returns the plan of a recipe, whose jobs may be of the given puzzles. The file's name is for errors.
func Read(r io.Reader, file string, puzzles []*Puzzle) (*plan.Plan, error) {
	top, err := readTOML(r, file)
	if err != nil {
		return nil, err
	}
	p := plan.New(DefaultSeed)
	for _, name := range top.keys() {
		switch {
		case name == "seed":
			if p.Seed, err = seedKind.get(name, top.values[name]); err != nil {
				return nil, top.place(inputerr.Keyf(name, "%v", err))
			}
		case len(owners(puzzles, name)) > 0:
			return nil, top.place(inputerr.Keyf(name, "%s belongs to a job; move it below a [[job]] line", name))
		case name != "job":
			return nil, top.place(unknownKey(name, []string{"seed", "job"}))
		}
	}
	sections, err := top.entries("job")
	if err != nil {
		return nil, err
	}
	for _, section := range sections {
		jobs, err := readJobs(section, puzzles)
		if err != nil {
			return nil, section.place(err)
		}
		for _, job := range jobs {
			if other := p.Job(job.Name); other != nil {
				return nil, section.place(inputerr.Keyf("name", "another job is named %s already; names must differ in more than their case", other.Name))
			}
			p.Jobs = append(p.Jobs, *job)
		}
	}
	return p, nil
}

// owners returns the names of the puzzles that have a key.
func owners(puzzles []*Puzzle, key string) (names []string) {
	for _, p := range puzzles {
		if p.Has(key) {
			names = append(names, p.Name)
		}
	}
	slices.Sort(names)
	return names
}

func readJob(section *section, puzzles []*Puzzle) (*plan.Job, error) {
	s := &Settings{given: map[string]any{}}
	choice := OneOf(owners(puzzles, "puzzle")...)
	value, given := section.values["puzzle"]
	if !given {
		for _, name := range section.keys() {
			if name != "seed" && len(owners(puzzles, name)) == 0 {
				return nil, unknownKey(name, (&Puzzle{keys: jobKeys}).names())
			}
		}
		return nil, inputerr.Inputf("this job has no puzzle; add puzzle = %s", choice.Want)
	}
	var err error
	if s.Puzzle, err = choice.get("puzzle", value); err != nil {
		return nil, inputerr.Keyf("puzzle", "%v", err)
	}
	s.puzzle = puzzles[slices.IndexFunc(puzzles, func(p *Puzzle) bool { return p.Name == s.Puzzle })]
	for _, name := range section.keys() {
		k, known := s.puzzle.key(name)
		switch {
		case known:
			err = s.set(k, name, section.values[name])
		case name == "seed":
			err = inputerr.Keyf(name, "seed belongs to the whole recipe; move it above the first [[job]] line")
		case len(owners(puzzles, name)) > 0:
			err = inputerr.Keyf(name, "%s is a key of %s jobs, and this is a %s job; remove it", name, phrase.List(owners(puzzles, name)), s.Puzzle)
		default:
			err = unknownKey(name, s.puzzle.names())
		}
		if err != nil {
			return nil, err
		}
	}
	return s.resolve()
}

// resolve returns the job with every default filled in, once it is sure to run.
func (s *Settings) resolve() (*plan.Job, error) {
	switch {
	case s.Name == "":
		return nil, inputerr.Inputf(`this job has no name; add a line such as name = "easy"`)
	case !folder.JobName.MatchString(s.Name):
		return nil, inputerr.Keyf("name", "name %s is used in file names, so it must be up to 100 letters, digits, - and _", phrase.Quote(s.Name))
	case s.Count == 0:
		return nil, inputerr.Inputf("job %s has no count; add a line such as count = 1000", s.Name)
	case s.Count > maxCount:
		return nil, inputerr.Keyf("count", "count is past the limit of 10^12 (1,000,000,000,000) rows a job")
	}
	partRows, err := s.puzzle.resolve(s)
	if err != nil {
		return nil, err
	}
	if s.PartRows == 0 {
		for s.PartRows = partRows; s.Parts() > maxParts; {
			s.PartRows *= 2
		}
	}
	return &s.Job, nil
}
