package recipe

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
)

const maxSweptJobs = 1000

// readJobs returns a section's job or, if it has a sweep, a job for each combination of the swept values. The last key
// changes fastest.
func readJobs(entry *section, puzzles []*Puzzle) ([]*plan.Job, error) {
	if _, swept := entry.values["sweep"]; !swept {
		job, err := readJob(entry, puzzles)
		return []*plan.Job{job}, err
	}
	keys, lists, combinations, err := readSweep(entry)
	if err != nil {
		return nil, err
	}
	name, named := entry.values["name"].(string)
	var jobs []*plan.Job
	for combination := range combinations {
		one := *entry
		one.values = maps.Clone(entry.values)
		delete(one.values, "sweep")
		sweep, fullName, stride := &plan.Sweep{Name: name, Keys: keys}, name, combinations
		for i, key := range keys {
			stride /= len(lists[i])
			choice := combination / stride % len(lists[i])
			one.values[key] = lists[i][choice]
			sweep.Values = append(sweep.Values, spellValue(lists[i][choice]))
			fullName += "-" + key + valueNames(lists[i])[choice]
		}
		if named {
			one.values["name"] = fullName
		}
		job, err := readJob(&one, puzzles)
		if key := inputerr.KeyOf(err); slices.Contains(keys, key) {
			err = inputerr.Keyf("sweep."+key, "in sweep, %w", err)
		}
		if err != nil {
			return nil, err
		}
		job.Sweep = sweep
		jobs = append(jobs, job)
	}
	return jobs, nil
}

// readSweep returns the swept keys in the order of the file, and the values of each.
func readSweep(entry *section) (keys []string, lists [][]any, combinations int, err error) {
	values, _ := entry.values["sweep"].(map[string]any)
	if len(values) == 0 {
		return nil, nil, 0, inputerr.Keyf("sweep", "sweep must give keys with a list of values for each, as in sweep = { colors = [7, 9], empty = [1, 2] }")
	}
	keys, combinations = entry.child("sweep", values).keys(), 1
	for _, key := range keys {
		list, _ := values[key].([]any)
		_, fixed := entry.values[key]
		switch spelled := spellValues(list); {
		case key == "name" || key == "puzzle" || key == "sweep":
			err = fmt.Errorf("%s cannot be swept; write a job for each", key)
		case fixed:
			err = fmt.Errorf("%s is both swept and set; keep one of them", key)
		case len(list) == 0:
			err = fmt.Errorf("sweep must give %s a list of values, such as [7, 9], not %s", phrase.Quote(key), show(values[key]))
		case combinations*len(list) > maxSweptJobs:
			err = fmt.Errorf("the sweep makes more than the limit of %d jobs; sweep fewer values", maxSweptJobs)
		case repeats(spelled):
			err = fmt.Errorf("sweep gives %s a value twice; list each once", key)
		}
		if err != nil {
			return nil, nil, 0, inputerr.Keyf("sweep."+key, "%w", err)
		}
		lists, combinations = append(lists, list), combinations*len(list)
	}
	return keys, lists, combinations, nil
}

func repeats(words []string) bool {
	return len(slices.Compact(slices.Sorted(slices.Values(words)))) < len(words)
}

func spellValue(value any) string {
	if list, isList := value.([]any); isList {
		return "[" + strings.Join(spellValues(list), ", ") + "]"
	}
	return fmt.Sprint(value)
}

func spellValues(values []any) (words []string) {
	for _, value := range values {
		words = append(words, spellValue(value))
	}
	return words
}

var notInName = regexp.MustCompile(`[^a-z0-9]+`)

// valueNames returns what stands for each of a key's values in a job's name: the value, as in 0_5 for 0.5, or else its
// place in the list, if any value is too long for that or two would look alike.
func valueNames(values []any) []string {
	names := spellValues(values)
	for i, name := range names {
		names[i] = strings.Trim(notInName.ReplaceAllString(strings.ReplaceAll(strings.ToLower(name), "..", "to"), "_"), "_")
	}
	if repeats(names) || slices.ContainsFunc(names, func(name string) bool { return len(name) > 20 }) {
		for i := range names {
			names[i] = fmt.Sprint(i + 1)
		}
	}
	return names
}
