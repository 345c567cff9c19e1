package datasets_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/puzzlemill/puzzlemill/datasets"
)

func TestIDsAreThoseOfTheLevels(t *testing.T) {
	for _, format := range []string{"parquet", "arrow"} {
		run, err := datasets.Open("../testdata/format1/" + format)
		if err != nil {
			t.Fatal(err)
		}
		var got, want []string
		for _, job := range run.Plan.Jobs {
			for id, err := range run.IDs(job.Name) {
				got = append(got, fmt.Sprintf("%x %v", id, err))
			}
			for level, err := range run.Levels(job.Name) {
				want = append(want, fmt.Sprintf("%s %v", level.ID.V, err))
			}
		}
		if len(want) != 30 || !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", format, got, want)
		}
	}
}

func TestASampleIsEvenlySpaced(t *testing.T) {
	run, err := datasets.Open("../testdata/format1/parquet")
	if err != nil {
		t.Fatal(err)
	}
	job := run.Plan.Jobs[0]
	for _, n := range []int64{0, 4, job.Count, job.Count + 5} {
		sample, err := run.Sample(job.Name, int(n))
		size := min(n, job.Count)
		if err != nil || int64(len(sample)) != size {
			t.Fatalf("a sample of %d has %d levels (%v)", n, len(sample), err)
		}
		for i, level := range sample {
			if want := (int64(i)*job.Count + size - 1) / size; level.Seq != want {
				t.Errorf("level %d of a sample of %d is row %d, want %d", i, n, level.Seq, want)
			}
		}
	}
}
