package plan

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/puzzlemill/puzzlemill/datasets/row"
)

// Keys returns the job as plan.json has it, so that a key added later is compared too. The keys of a program's
// own puzzle stand beside the others.
func (j *Job) Keys() map[string]row.JSON {
	var keys map[string]row.JSON
	text, err := json.Marshal(j)
	if err == nil {
		err = json.Unmarshal(text, &keys)
	}
	if err != nil {
		panic(err) // every field of a Job is plain data
	}
	if json.Unmarshal([]byte(j.Custom), &keys) == nil {
		delete(keys, "custom")
	}
	return keys
}

// Differences returns the keys in which two jobs differ, in alphabetical order.
func (j *Job) Differences(other *Job) []string {
	mine, theirs := j.Keys(), other.Keys()
	either := maps.Clone(mine)
	maps.Copy(either, theirs)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(either)), func(key string) bool { return mine[key] == theirs[key] })
}
