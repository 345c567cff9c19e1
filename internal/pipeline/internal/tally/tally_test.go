package tally

import (
	"bytes"
	"crypto/sha256"
	"fmt"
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
