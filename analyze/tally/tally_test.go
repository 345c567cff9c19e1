package tally

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/puzzlemill/puzzlemill/datasets/row"
)

func TestDistinctIsExactInMemoryAndInBuckets(t *testing.T) {
	for _, announced := range []int64{30_000, 3 * bucketIDs} {
		dir := t.TempDir()
		d, err := NewDistinct(announced, func() (*os.File, error) { return os.CreateTemp(dir, "") })
		if err != nil {
			t.Fatal(err)
		}
		for i := range 30_000 {
			id := sha256.Sum256(fmt.Append(nil, i%20_011))
			if err := d.Add(id[:idBytes]); err != nil {
				t.Fatal(err)
			}
		}
		got, err := d.Count(t.Context(), 3)
		d.Close()
		if left, _ := os.ReadDir(dir); got != 20_011 || err != nil || len(left) > 0 {
			t.Errorf("for %d: got %d, %v, and left %v", announced, got, err, left)
		}
	}
}

func TestATallyIsEncodedWithoutCopyingItsIDs(t *testing.T) {
	tally := NewLevels()
	tally.Count, tally.IDs = 2, bytes.Repeat([]byte{1, 2}, idBytes)
	pieces, err := tally.Encode()
	if err != nil || &pieces[1][0] != &tally.IDs[0] || bytes.Contains(pieces[0], tally.IDs) {
		t.Fatalf("the ids were copied (%v)", err)
	}
	if got, err := DecodeLevels(bytes.Join(pieces, nil)); err != nil || !cmp.Equal(got, tally) {
		t.Errorf("%v\n%s", err, cmp.Diff(tally, got))
	}
}

func TestSamplesAreTheEndsAndTheMedianWithoutRepeats(t *testing.T) {
	tally := NewLevels()
	for seq, length := range []int64{7, 3, 9, 3, 7, 12, 7, 1, 7, 12, 7} {
		id := fmt.Sprint(seq)
		if length == 3 {
			id = "twice"
		}
		tally.Add(&row.Level{Seq: int64(seq), ID: row.Some(id), Status: row.Optimal, Length: row.Some(length), UpperBound: row.Some(length)})
	}
	var tables row.Tables
	tally.AppendTo(&tables, "job")
	got := map[string][]int64{}
	for _, s := range tables.Samples {
		got[s.Pick] = append(got[s.Pick], s.Seq)
	}
	want := map[string][]int64{row.Easiest: {7, 1, 0}, row.Typical: {0, 4, 6}, row.Hardest: {5, 9, 2}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestPositionsTakeAnyTileOnBoardsOfAnySize(t *testing.T) {
	var p, other Positions
	p.Add([]int{1, NoPiece})
	other.Add([]int{2048, NoPiece, 1})
	p.merge(&other)
	var got []string
	for _, r := range p.AppendTo(nil, "job", func(piece int) string { return fmt.Sprint(piece) }, false) {
		got = append(got, fmt.Sprintf("%s@%d=%d", r.Piece, r.Position, r.Count))
	}
	if diff := cmp.Diff([]string{"1@1=1", "1@3=1", "2048@1=1", "2048@3=0"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestTiedDifficultiesAreRankedByLengthAndASolvedLevelIsNoSample(t *testing.T) {
	tally := NewLevels()
	for seq, length := range []int64{0, 5, 4, 9, 2, 8, 3, 7} {
		level := row.Level{Seq: int64(seq), ID: row.Some(fmt.Sprint(seq)), Status: row.Optimal, UpperBound: row.Some(length)}
		level.Difficulty = row.Some(0.0)
		tally.Add(&level)
	}
	var tables row.Tables
	tally.AppendTo(&tables, "job")
	got := map[string][]int64{}
	for _, s := range tables.Samples {
		got[s.Pick] = append(got[s.Pick], s.UpperBound.V)
	}
	if !cmp.Equal(got[row.Easiest], []int64{2, 3, 4}) || !cmp.Equal(got[row.Hardest], []int64{9, 8, 7}) {
		t.Errorf("the picks have the lengths %v", got)
	}
}

func TestMeansAreRightAndTheSameForAnySplit(t *testing.T) {
	const count = 1000
	tablesOf := func(partRows int) (tables row.Tables, sum float64) {
		all, random := NewLevels(), rand.New(rand.NewPCG(1, 2))
		for range count / partRows {
			part := NewLevels()
			for range partRows {
				level := row.Level{Status: row.Optimal}
				level.Difficulty, level.WinCareful = row.Some(random.Float64()/10), row.Some(random.Float64())
				part.Add(&level)
				sum += level.Difficulty.V
			}
			all.Merge(part)
		}
		all.AppendTo(&tables, "job")
		return tables, sum
	}
	whole, sum := tablesOf(count)
	if got := whole.Difficulties[0].Mean.V; math.Abs(got-sum/count) > 1e-12 || whole.Ratings[0].Count != count {
		t.Errorf("the mean is %g, want %g; the ratings are %v", got, sum/count, whole.Ratings)
	}
	for _, partRows := range []int{1, 8, 250} {
		if split, _ := tablesOf(partRows); !cmp.Equal(whole, split) {
			t.Errorf("in parts of %d:\n%s", partRows, cmp.Diff(whole, split))
		}
	}
}
