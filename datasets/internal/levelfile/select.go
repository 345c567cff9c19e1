package levelfile

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"runtime/metrics"
	"slices"
	"strconv"
	"time"

	"github.com/itchyny/gojq"

	"github.com/puzzlemill/puzzlemill/datasets/internal/records"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
)

// The limits on --select, for each document.
const (
	maxSelectValues = 1 << 20 // going in, and coming out
	maxSelectTime   = 10 * time.Second
	maxSelectMemory = 512 << 20
)

// errSelectLimit ends the reading of a whole pack, whose other files would each take as long.
var errSelectLimit = errors.New("--select is past its limit")

func pastLimit(limit string) error {
	return inputerr.Inputf("%w of %s for one document; simplify it, or give each level a line or a file of its own", errSelectLimit, limit)
}

// A selector runs the jq expression of --select. It is compiled with no loader of modules, of the environment or of
// further input, so it sees the document and nothing else.
type selector struct {
	ctx  context.Context
	code *gojq.Code
}

func newSelector(ctx context.Context, expression string) (*selector, error) {
	s := &selector{ctx: ctx}
	query, err := gojq.Parse(expression)
	if err == nil {
		s.code, err = gojq.Compile(query)
	}
	if err != nil {
		return nil, inputerr.Inputf("--select is not a jq expression that can be run: %w", err)
	}
	return s, nil
}

// walkDocument emits the levels of a top-level value, or of what --select makes of it.
func (f *file) walkDocument(document *value) error {
	documents := []value{*document}
	if f.selector != nil {
		var err error
		if documents, err = f.selector.run(document); errors.Is(err, errSelectLimit) || f.selector.ctx.Err() != nil {
			return inputerr.At(f.Name, document.line, cmp.Or(f.selector.ctx.Err(), err))
		} else if err != nil {
			return f.emit(record{err: err}.with(boardField, document))
		}
	}
	for i := range documents {
		f.dropIgnored(&documents[i])
		if err := f.walk(&documents[i], record{}, expected); err != nil {
			return err
		}
	}
	return nil
}

// run returns the expression's results. It watches from outside, because gojq does not look at its context inside a
// built-in function, and has no limit on memory.
func (s *selector) run(document *value) ([]value, error) {
	ctx, cancel := context.WithTimeout(s.ctx, maxSelectTime)
	defer cancel()
	var results []value
	done, input, before := make(chan error, 1), document.plain(), memoryInUse()
	go func() {
		var err error
		results, err = s.collect(ctx, input, document.line)
		done <- err
	}()
	watch := time.NewTicker(5 * time.Millisecond)
	defer watch.Stop()
	for {
		select {
		case err := <-done:
			if ctx.Err() == nil {
				return results, err
			}
		case <-ctx.Done():
			return nil, pastLimit("10 seconds")
		case <-watch.C:
			if memoryInUse() > before+maxSelectMemory {
				return nil, pastLimit("512 MB of memory")
			}
		}
	}
}

func memoryInUse() uint64 {
	samples := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}, {Name: "/memory/classes/heap/stacks:bytes"}}
	metrics.Read(samples)
	return samples[0].Value.Uint64() + samples[1].Value.Uint64()
}

func (s *selector) collect(ctx context.Context, input any, line int) (results []value, err error) {
	budget, outputs := maxSelectValues, s.code.RunWithContext(ctx, input)
	for output, more := outputs.Next(); more; output, more = outputs.Next() {
		if err, failed := output.(error); failed {
			return nil, errors.New("--select fails: " + phrase.Shorten(err.Error(), 200))
		}
		if output == nil {
			return nil, errors.New("--select gives null; check the names in it")
		}
		if results = append(results, valueOf(output, line, &budget, 0)); budget < 0 {
			return nil, pastLimit("a million values or 64 MB of text, nested 64 deep,")
		}
	}
	return results, nil
}

// plain returns v in the types of encoding/json, with int for a whole number.
func (v *value) plain() any {
	switch v.kind {
	case list:
		items := make([]any, len(v.items))
		for i := range v.items {
			items[i] = v.items[i].plain()
		}
		return items
	case object:
		members := make(map[string]any, len(v.items))
		for i := range v.items {
			members[v.items[i].key] = v.items[i].plain()
		}
		return members
	}
	var typed any
	if n, err := strconv.Atoi(v.text); v.bare && err == nil && strconv.Itoa(n) == v.text {
		return n
	}
	if v.bare && !isDigits(v.text) && (v.text == "" || json.Unmarshal([]byte(v.text), &typed) == nil) {
		return typed
	}
	return v.text
}

// valueOf is the reverse of plain. It takes the result's size from a budget, and stops once that is below zero.
func valueOf(plain any, line int, budget *int, depth int) value {
	v := value{line: line}
	if *budget--; depth > maxDepth {
		*budget = -1
	}
	if *budget < 0 {
		return v
	}
	switch plain := plain.(type) {
	case []any:
		v.kind = list
		for _, item := range plain[:min(len(plain), *budget+1)] {
			v.items = append(v.items, valueOf(item, line, budget, depth+1))
		}
	case map[string]any:
		v.kind = object
		for _, key := range slices.SortedFunc(maps.Keys(plain), records.Naturally) {
			member := valueOf(plain[key], line, budget, depth+1)
			member.key = key
			v.items, *budget = append(v.items, member), *budget-len(key)/64
		}
	case string:
		v.text, *budget = plain, *budget-len(plain)/64
	case nil:
		v.bare = true
	default:
		v.text, v.bare = fmt.Sprint(plain), true
	}
	return v
}
