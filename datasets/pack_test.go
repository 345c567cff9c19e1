package datasets

import (
	"bytes"
	"encoding/json"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/internal/testutil/testfiles"
)

// The files in testdata/campaign-1 are as the first release wrote them. Users keep theirs, so never change these.
const (
	frozenPack   = "testdata/campaign-1/pack.json"
	frozenLedger = "testdata/campaign-1/shipped.txt"
)

func readFrozenPack(t *testing.T) *Pack {
	t.Helper()
	pack, err := ReadPack(bytes.NewReader(testfiles.Read(t, frozenPack)), frozenPack)
	if err != nil {
		t.Fatal(err)
	}
	return pack
}

func TestPackAndLedgerOfFormat1Open(t *testing.T) {
	pack := readFrozenPack(t)
	want := PackLevel{
		Value: 5, ID: "67f3a4233bea8c54d1a7b53b6992ec60", Puzzle: "slide",
		Rules: `{"goal":["1 2 3/4 # 5/6 7 0+0"],"pockets":1}`, Board: "1 2 0/0 # 3/6 4 7+5",
		PlainBoard: PlainBoard{Tiles: [][]int{{1, 2, 0}, {0, -1, 3}, {6, 4, 7}}, Pockets: []int{5}},
		Length:     row.Some[int64](5), Solution: "6>3 10>6 8>10 10>4 9>8",
		Difficulty: row.Some(12.77280941016073), MoveLimit: row.Some[int64](17), Stars: []int64{5, 11, 17},
	}
	if diff := cmp.Diff(want, pack.Levels[2].PackLevel); diff != "" {
		t.Error(diff)
	}
	ids, err := pack.ids()
	if shipped, ledgerErr := ReadLedger(frozenLedger); err != nil || ledgerErr != nil || !slices.Equal(shipped, ids) {
		t.Errorf("the ledger holds %x (%v), and the pack %x (%v)", shipped, ledgerErr, ids, err)
	}
	ledger := ledgerFile(t, string(testfiles.Read(t, frozenLedger)))
	if got, err := pack.Ship(t.Context(), ledger); err != nil || got != (Shipment{Already: 3, Total: 3}) {
		t.Errorf("shipping it again gives %+v, %v", got, err)
	}
}

// A game reads a pack by its keys, so a release may add some but may not drop, rename or reshape one.
func TestPackKeepsTheKeysOfFormat1(t *testing.T) {
	var written bytes.Buffer
	if err := readFrozenPack(t).Write(&written); err != nil {
		t.Fatal(err)
	}
	var was, now any
	for into, data := range map[*any][]byte{&was: testfiles.Read(t, frozenPack), &now: written.Bytes()} {
		if err := json.Unmarshal(data, into); err != nil {
			t.Fatal(err)
		}
	}
	added := func(path cmp.Path) bool {
		old, _ := path.Last().Values()
		_, isKey := path.Last().(cmp.MapIndex)
		return isKey && !old.IsValid()
	}
	if diff := cmp.Diff(was, now, cmp.FilterPath(added, cmp.Ignore())); diff != "" {
		t.Error(diff)
	}
}
