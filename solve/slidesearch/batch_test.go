package slidesearch

import (
	"math"
	"slices"
	"testing"

	"github.com/puzzlemill/puzzlemill/internal/testutil/slidetest"
	"github.com/puzzlemill/puzzlemill/puzzle/slide"
	"github.com/puzzlemill/puzzlemill/puzzle/slidestate"
	"github.com/puzzlemill/puzzlemill/solve/patterndb"
)

func smallTables(t *testing.T, goal string) (*slide.Rules, *BatchTables) {
	t.Helper()
	rules := slidetest.MustRules(t, slide.Spec{Goal: []string{goal}, Costs: []int{3}})
	tables, err := NewBatchTables(t.Context(), slidestate.Compile(rules), patterndb.Small, nil)
	if err != nil {
		t.Fatal(err)
	}
	return rules, tables
}

const wideGoal = "1 2 3 4 5 6/7 8 0 9 10 11/12 13 14 15 16 #"

func TestBatchAgreesWithIDAStar(t *testing.T) {
	cases := []struct {
		goal  string
		steps int
	}{
		{"1 2 3 4 5/6 7 8 9 0", 50},
		{"1 2 3/4 5 6/7 8 0", 70},
		{"1 2 3 4 #/5 # 6 7 #/8 9 0 10 #/# # 11 12 13/# # # # 14", 30}, // few cells, yet not narrow
		{"5 1 9/2 0 7/11 3 10/8 4 6", 50},
		{"# 1 2 3/4 5 6 7/8 # 9 10/11 12 0 #", 44},
		{wideGoal, 36},
		{oddGoal(4, 5, 1, 0, 19), 36},
		{oddGoal(7, 3, 1, 0, 20), 36},
		{"1 2 3 4 5/6 7 8 9 10/11 12 0 13 14/15 16 17 18 19/20 21 22 23 24", 36},
	}
	if testing.Short() {
		cases = cases[:3]
	}
	for _, c := range cases {
		rules, tables := smallTables(t, c.goal)
		bound := newTrial(t, rules, rules.Goals()[0], 0).bound(patterndb.Tiny)
		for steps := range c.steps {
			board := walk(t, rules, steps, steps)
			batch, plain := newTrial(t, rules, board, math.MaxInt64), newTrial(t, rules, board, math.MaxInt64)
			if batch.Batch(tables) != Solved || plain.IDAStar(bound) != Solved || batch.cost() != plain.cost() || batch.Lower != plain.Lower {
				batch.fail("Batch finds %d, and IDAStar %d", batch.Lower, plain.Lower)
			}
		}
	}
}

// A testBatch is a kernel with many boards in its first layer, and a move from each.
type testBatch struct {
	kernel batchKernel
	links  batchLinks
	list   []uint8
	tiles  [256]uint8 // that move
}

// newTestBatch calls copyRoot to copy each root that it sets to a place of its own.
func newTestBatch(t *testing.T, goal string, copyRoot func(kernel batchKernel, to int)) *testBatch {
	rules, tables := smallTables(t, goal)
	p, b := slidestate.Compile(rules), &testBatch{kernel: tables.newKernel()}
	b.kernel.addLayer()
	for i := 250; i >= 0; i-- {
		board := p.Import(nil, walk(t, rules, 3*i, i))
		for v, view := range tables.zoned.Views {
			var groups []patterndb.Reading
			for g := range view {
				groups = append(groups, tables.zoned.Read(&view[g], board, nil))
			}
			b.kernel.setRoot(v, board, groups, i%4)
		}
		copyRoot(b.kernel, i)
		moves, child := p.Legal(nil, board, 0), uint8(7*i)
		m := moves[i%len(moves)]
		b.links.parent[child], b.links.move[child], b.tiles[child] = uint8(i), uint8(m.Index), board[m.From]
		b.list = append(b.list, child)
	}
	return b
}

func TestNarrowAssemblyMatchesGo(t *testing.T) {
	b := newTestBatch(t, "1 2 3 4/5 6 7 8/9 0 # #", func(kernel batchKernel, to int) {
		nodes := kernel.(*narrowKernel).layers[0]
		nodes[0][to], nodes[1][to] = nodes[0][0], nodes[1][0]
	})
	k := b.kernel.(*narrowKernel)
	for v, view := range k.narrowTables {
		got := narrowPass{view: view, parents: &k.layers[0][v], children: new([256]narrowNode), links: &b.links}
		want := got
		want.children = new([256]narrowNode)
		locateNarrow(&got, b.list)
		locateNarrowInGo(&want, b.list)
		if *got.children != *want.children || got.entries != want.entries {
			t.Errorf("view %d: got entries %v, want %v", v, got.entries, want.entries)
		}
	}
}

func TestWideAssemblyMatchesGo(t *testing.T) {
	b := newTestBatch(t, wideGoal, func(kernel batchKernel, to int) {
		nodes := &kernel.(*wideKernel).layers[0].nodes
		nodes[0][to], nodes[1][to] = nodes[0][0], nodes[1][0]
	})
	k := b.kernel.(*wideKernel)
	for v := range k.views {
		got := k.pass
		got.view, got.links, got.tiles = &k.views[v], &b.links, &b.tiles
		got.parents, got.children = &k.layers[0].nodes[v], new([256]wideNode)
		want := got
		want.children = new([256]wideNode)
		gotList, wantList := slices.Clone(b.list), slices.Clone(b.list)
		gotList, wantList = gotList[:filterWide(&got, gotList)], wantList[:filterWideInGo(&want, wantList)]
		if *got.children != *want.children || got.lookups != want.lookups || !slices.Equal(gotList, wantList) || len(wantList) == len(b.list) {
			t.Errorf("view %d: kept %v, want %v", v, gotList, wantList)
		}
		if kept := filterWide(&got, nil); kept != 0 {
			t.Errorf("view %d: kept %d of no children", v, kept)
		}
	}
}
