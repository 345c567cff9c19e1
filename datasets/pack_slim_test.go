package datasets

import (
	"bytes"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/puzzlemill/puzzlemill/datasets/row"
)

func TestASlimPackKeepsWhatAGameLoads(t *testing.T) {
	pack := readFrozenPack(t)
	marked, graph := &pack.Levels[1], &pack.Levels[2]
	marked.Tier, marked.Marks = row.Some("hard"), []TubeMarks{{Hidden: []int{0}, LockCount: 2}, {LockColors: []int{1, 3}}, {In: true}, {}, {Only: 2}, {Spare: true}}
	graph.Rules, graph.Length = `{"edges":[[1,2],[2,3]],"own":[[[9007199254740993]],[]]}`, row.Opt[int64]{}
	for i := range pack.Levels[:2] {
		pack.Levels[i].Rules = `{"capacity":4,"finish":"full","pour":"fit"}` // in the order in which they come back
	}
	var slim bytes.Buffer
	if err := pack.WriteSlim(&slim); err != nil {
		t.Fatal(err)
	}
	if bad := regexp.MustCompile(`null|\[\[|\],\[|alternates|solution|target`).Find(slim.Bytes()); bad != nil {
		t.Errorf("%s is in\n%s", bad, &slim)
	}
	for _, want := range []string{`{"units":[3,4,3,1],"hidden":[0],"lock_count":2}`, `{"units":[],"capacity":2}`, `"columns":3,"tiles":[1,2,0,0,-1,3,6,4,7]`} {
		if !strings.Contains(slim.String(), want) {
			t.Errorf("%s is not in\n%s", want, &slim)
		}
	}
	back, err := ReadPack(&slim, "slim.json")
	if err != nil {
		t.Fatal(err)
	}
	leftOut := cmpopts.IgnoreFields(Slot{}, "Stage", "StageSlot", "Job", "By", "Target", "Tolerance", "Pinned", "Alternates", "Value", "Solution", "Difficulty")
	if diff := cmp.Diff(pack.Levels, back.Levels, leftOut); diff != "" {
		t.Error(diff)
	}
}
