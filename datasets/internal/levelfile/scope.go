package levelfile

import (
	"cmp"
	"reflect"
	"slices"
)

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
	if v.kind == object && slices.ContainsFunc(v.items, f.setsRules) {
		rules := value{kind: object, items: slices.DeleteFunc(slices.Clone(v.items), func(item value) bool { return !f.setsRules(item) })}
		f.dropIgnored(&rules)
		in = &scope{f.gather(&rules, in.record).inner(), in}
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
