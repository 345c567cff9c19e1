package solve

import (
	"context"
	"encoding/binary"
	"maps"
	"math"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/puzzlemill/puzzlemill/puzzle"
	"github.com/puzzlemill/puzzlemill/puzzle/randstream"
	"github.com/puzzlemill/puzzlemill/solve/lazy"
)

// shareTables prepares a solver to keep tables for as long as it lives.
func (g *General[S, M]) shareTables() {
	g.tableKey = binary.BigEndian.AppendUint64(nil, solverCount.Add(1))
	runtime.AddCleanup(g, keptTables.forget, string(g.tableKey))
	g.sharers = lazy.New(func(context.Context) (int64, error) { return g.countSharers(), nil })
}

// countSharers guesses how many of the job's levels have the same goals. Where each level brings a goal of its own, a
// table that is sized for the whole job would be wasted. So if the rules can make levels, it looks at a sample of them,
// which is the same in every run.
func (g *General[S, M]) countSharers() (levels int64) {
	const sample = 8
	levels = max(g.options.Levels, 1)
	var draw func(puzzle.Random) S
	if dealer, ok := g.rules.(puzzle.Dealer[S]); ok {
		draw = dealer.Deal
	}
	if walker, ok := g.rules.(puzzle.Walker[S]); ok && g.options.Steps != math.MaxInt {
		draw = walker.Goal
	}
	if draw == nil || levels == 1 {
		return levels
	}
	defer func() { _ = recover() }() // a job that reads its levels need not give the keys that making one takes
	random, different := randstream.New("goals"), map[string]bool{}
	for i := range int64(sample) {
		random.Start(i, 0)
		different[string(g.packAll(nil, g.goals(draw(random.Below))))] = true
	}
	if len(different) == sample {
		return 1
	}
	return max(levels/int64(len(different)), 1)
}

// keptTables holds the tables of all solvers, so that a file whose levels have many goals or many sets of rules stays
// within one limit on memory. A table that is dropped is built again if a level needs it.
var (
	keptTables  = tableShelf{tables: map[string]shelved{}}
	solverCount atomic.Uint64
)

const mostTables = 64

type tableShelf struct {
	lock   sync.Mutex
	tables map[string]shelved
}

type shelved struct {
	table any
	bytes int64
}

func (s *tableShelf) find(key []byte) any {
	s.lock.Lock()
	defer s.lock.Unlock()
	return s.tables[string(key)].table
}

// keep adds a table or notes its new size, and drops all others if they do not fit beside it. If the key has a table
// already, that one stays and is returned.
func (s *tableShelf) keep(key string, table any, bytes int64) any {
	s.lock.Lock()
	defer s.lock.Unlock()
	if other := s.tables[key].table; other != nil && other != table {
		return other
	}
	delete(s.tables, key)
	total := bytes
	for _, other := range s.tables {
		total += other.bytes
	}
	if total > generalMemory/2 || len(s.tables) == mostTables {
		clear(s.tables)
	}
	s.tables[key] = shelved{table, bytes}
	return table
}

// forget drops the tables of a solver that is gone.
func (s *tableShelf) forget(solver string) {
	s.lock.Lock()
	defer s.lock.Unlock()
	maps.DeleteFunc(s.tables, func(key string, _ shelved) bool { return strings.HasPrefix(key, solver) })
}
