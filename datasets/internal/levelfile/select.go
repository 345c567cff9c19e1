package levelfile

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"runtime/metrics"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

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

var identifier = regexp.MustCompile(`^[A-Za-z_]\w*$`)

// renaming returns a --select, for advice, that joins some fields and gives them another name, wherever they stand.
// The filter, if any, is applied to them.
func renaming(name, filter string, fields ...string) string {
	paths := make([]string, len(fields))
	for i, field := range fields {
		if paths[i] = "." + field; !identifier.MatchString(field) {
			paths[i] = "." + encode(field)
		}
	}
	expression := fmt.Sprintf("(.. | objects | select(has(%s))) |= (.%s = %s%s", encode(fields[0]), name, strings.Join(paths, " + "), filter)
	if fields[0] != name {
		expression += " | del(" + strings.Join(paths, ", ") + ")"
	}
	return "--select '" + strings.ReplaceAll(expression, "'", `\u0027`) + ")'"
}

// afterSelect makes the --select that a message advises follow the one in force, since the flag is given only once.
func (f *file) afterSelect(message string) string {
	if f.Select == "" {
		return message
	}
	return strings.Replace(message, "--select '", "--select '"+strings.ReplaceAll(f.Select, "'", `'\''`)+" | ", 1)
}

// walkDocument emits the levels of a top-level value, or of what --select makes of it.
func (f *file) walkDocument(document *value, outer record) error {
	documents := []value{*document}
	if f.selector != nil {
		input, found := document.plain(), &results{places: map[uintptr]place{}, budget: maxSelectValues}
		found.root = f.notePlaces(document, input, &scope{record: outer}, found.places)
		var err error
		documents, err = f.selector.run(input, found)
		switch {
		case errors.Is(err, errSelectLimit) || f.selector.ctx.Err() != nil:
			return inputerr.At(f.Name, document.line, cmp.Or(f.selector.ctx.Err(), err))
		case err != nil:
			return f.emit(record{err: err}.with(boardField, document))
		case len(documents) == 0:
			f.Notes.LeaveOutLine(document.line)
		}
	}
	for i := range documents {
		f.dropIgnored(&documents[i])
		if err := f.walk(&documents[i], outer); err != nil {
			return err
		}
	}
	return nil
}

// run returns the expression's results. It watches from outside, because gojq does not look at its context inside a
// built-in function, and has no limit on memory.
func (s *selector) run(input any, found *results) ([]value, error) {
	ctx, cancel := context.WithTimeout(s.ctx, maxSelectTime)
	defer cancel()
	done, before := make(chan error, 1), memoryInUse()
	go func() { done <- found.collect(s.code.RunWithContext(ctx, input)) }()
	watch := time.NewTicker(5 * time.Millisecond)
	defer watch.Stop()
	for {
		select {
		case err := <-done:
			if ctx.Err() == nil {
				return found.values, err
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

// results are what --select gives for one document.
type results struct {
	values []value
	root   place
	places map[uintptr]place
	budget int // how many more values they may have
}

func (r *results) collect(outputs gojq.Iter) error {
	for output, more := outputs.Next(); more; output, more = outputs.Next() {
		if err, failed := output.(error); failed {
			return errors.New("--select fails: " + phrase.Shorten(err.Error(), 200))
		}
		if output == nil {
			return errors.New("--select gives null; check the names in it")
		}
		if r.values = append(r.values, r.valueOf(output, r.root, 0)); r.budget < 0 {
			return pastLimit("a million values or 64 MB of text, nested 64 deep,")
		}
	}
	return nil
}

// plain returns v in the types of encoding/json, with int for a whole number. The truth values are those of JSON,
// Python, YAML and spreadsheets.
func (v *value) plain() any {
	switch {
	case v.kind == list:
		items := make([]any, len(v.items))
		for i := range v.items {
			items[i] = v.items[i].plain()
		}
		return items
	case v.kind == object:
		members := make(map[string]any, len(v.items))
		for i := range v.items {
			members[v.items[i].key] = v.items[i].plain()
		}
		return members
	case !v.bare:
		return v.text
	}
	if n, err := strconv.Atoi(v.text); err == nil && strconv.Itoa(n) == v.text {
		return n
	}
	if yes, ok := records.YesOrNo(v.text); ok && len(v.text) > 1 && unicode.IsLetter(rune(v.text[0])) {
		return yes
	}
	var number *float64
	switch {
	case v.text == "":
		return nil
	case strings.Contains(v.text, ".") && json.Unmarshal([]byte(v.text), &number) == nil: // 12e3 may be a tube or a name
		return *number
	}
	return v.text
}

// valueOf is the reverse of plain, and stops once the budget is below zero. A list or an object that the expression
// built stands where its parts did.
func (r *results) valueOf(plain any, at place, depth int) value {
	if r.budget--; depth > maxDepth {
		r.budget = -1
	}
	own, inDocument := r.places[address(plain)]
	if inDocument {
		at = own
	}
	v := value{line: at.line, scope: at.scope}
	if r.budget < 0 {
		return v
	}
	switch plain := plain.(type) {
	case []any:
		v.kind = list
		for _, item := range plain[:min(len(plain), r.budget+1)] {
			v.items = append(v.items, r.valueOf(item, at, depth+1))
		}
	case map[string]any:
		v.kind = object
		for _, key := range slices.SortedFunc(maps.Keys(plain), records.Naturally) {
			member := r.valueOf(plain[key], at, depth+1)
			member.key = key
			v.items, r.budget = append(v.items, member), r.budget-len(key)/64
		}
	case string:
		v.text, r.budget = plain, r.budget-len(plain)/64
	case float64:
		v.text, v.bare = strconv.FormatFloat(plain, 'f', -1, 64), true
	case nil:
		v.bare = true
	default:
		v.text, v.bare = fmt.Sprint(plain), true
	}
	for first, i := true, 0; i < len(v.items) && !inDocument; i++ {
		if part := &v.items[i]; len(part.items) > 0 && first {
			v.line, v.scope, first = part.line, part.scope, false
		} else if len(part.items) > 0 {
			for !v.scope.encloses(part.scope) {
				v.scope = v.scope.parent
			}
		}
	}
	return v
}

// A scope is an object that sets rules for what is inside it. They hold for a level that --select takes out of it.
type scope struct {
	record
	parent *scope
}

// encloses reports whether a scope is s, or is inside it.
func (s *scope) encloses(inner *scope) bool {
	return inner != nil && (inner == s || s.encloses(inner.parent))
}

// A place is where a list or an object stood in the document.
type place struct {
	line  int
	scope *scope
	plain any // which keeps its address from being used again
}

// notePlaces notes each list and object of a document by the address of its plain form, which gojq hands back as it is.
func (f *file) notePlaces(v *value, plain any, in *scope, places map[uintptr]place) place {
	if v.kind == object && slices.ContainsFunc(v.items, f.outlastsSelect) {
		rules := value{kind: object, items: slices.DeleteFunc(slices.Clone(v.items), func(item value) bool { return !f.outlastsSelect(item) })}
		f.dropIgnored(&rules)
		in = &scope{f.gather(&rules, in.record).inner(), in}
		if at := slices.IndexFunc(rules.items, func(item value) bool { return !f.setsRules(item) }); at >= 0 {
			in.err = refuseMechanic(&rules.items[at])
		}
	}
	items, _ := plain.([]any)
	members, _ := plain.(map[string]any)
	for i := range v.items {
		if i < len(items) {
			f.notePlaces(&v.items[i], items[i], in, places)
		} else {
			f.notePlaces(&v.items[i], members[v.items[i].key], in, places)
		}
	}
	at := place{v.line, in, plain}
	if address(plain) != 0 {
		places[address(plain)] = at
	}
	return at
}

// outlastsSelect reports whether a member holds for a level even if the expression drops it. A rule does, and so does a
// mechanic that is not read, unless the expression names it and so may have turned it into marks.
func (f *file) outlastsSelect(v value) bool {
	return f.setsRules(v) || wordsOf(v.key)&mechanicWord != 0 && !strings.Contains(f.Select, v.key) && namesMechanic(&v, wordsOf(v.key))
}

// address returns 0 for anything but a list or an object with items.
func address(plain any) uintptr {
	if v := reflect.ValueOf(plain); (v.Kind() == reflect.Slice || v.Kind() == reflect.Map) && v.Len() > 0 {
		return v.Pointer()
	}
	return 0
}

// addScopeRules gives a result of --select the rules that it lacks, from where its board came.
func (r *record) addScopeRules() {
	if board := r.fields[boardField]; board != nil && board.scope != nil {
		r.err = cmp.Or(r.err, board.scope.err)
		for f := puzzleField; f < fieldCount && !r.exported(); f++ {
			r.fields[f] = cmp.Or(r.fields[f], board.scope.fields[f])
		}
	}
}
