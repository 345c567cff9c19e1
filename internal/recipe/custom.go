package recipe

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
)

// CustomKeys are the recipe keys of a program's own puzzle: the exported fields of the struct K.
type CustomKeys[K any] struct {
	keys   []Key
	fields map[string]int // by the key's name
}

var customName = regexp.MustCompile(`^[a-z][a-z0-9_]{0,39}$`)

// commandFlags are the flags that solve and audit have beside those of the keys.
var commandFlags = strings.Fields("file output force against format workers memory json help ignore select skip_lines encoding seed")

// NewCustomKeys reads the keys from the fields of K and their tags.
func NewCustomKeys[K any]() (*CustomKeys[K], error) {
	t := reflect.TypeFor[K]()
	if t.Kind() != reflect.Struct {
		return nil, fmt.Errorf("the keys must be a struct, not %v", t)
	}
	c := &CustomKeys[K]{fields: map[string]int{}}
	for field := range t.Fields() {
		if !field.IsExported() {
			continue
		}
		name := cmp.Or(field.Tag.Get("key"), strings.ToLower(field.Name))
		_, taken := (&Puzzle{keys: slices.Concat(jobKeys, levelKeys, c.keys)}).key(name)
		if taken || slices.Contains(commandFlags, name) || !customName.MatchString(name) {
			return nil, fmt.Errorf("the field %s cannot be the key %q, which is taken or is not in small letters; give it a key tag", field.Name, name)
		}
		k, err := customKey(name, field)
		if err != nil {
			return nil, err
		}
		c.keys, c.fields[name] = append(c.keys, k), field.Index[0]
	}
	return c, nil
}

func customKey(name string, field reflect.StructField) (Key, error) {
	group, help := Rules, field.Tag.Get("help")
	if field.Tag.Get("generates") == "true" {
		group = Making
	}
	integer, text := Whole[int64](math.MinInt32), Words("text in quotes", "TEXT")
	integer.Want = "a whole number"
	switch reflect.Zero(field.Type).Interface().(type) {
	case bool:
		return storedAsJSON(name, group, Truth, help), nil
	case int, int64:
		return storedAsJSON(name, group, integer, help), nil
	case float64:
		return storedAsJSON(name, group, Kind[float64]{"a number", "X", number, asNumber}, help), nil
	case string:
		return storedAsJSON(name, group, text, help), nil
	case []int:
		return storedAsJSON(name, group, ListOf(integer, "a list of whole numbers", "LIST"), help), nil
	case []string:
		return storedAsJSON(name, group, ListOf(text, "a list of texts in quotes", "LIST"), help), nil
	}
	return Key{}, fmt.Errorf("the key %s is a %v; use bool, int, int64, float64, string, []int or []string", name, field.Type)
}

// storedAsJSON returns a key that is kept in the job's Custom, unless it has its zero value, which is its default.
func storedAsJSON[T any](name string, group Group, k Kind[T], help string) Key {
	key := NewUnstoredKey(name, group, k, help)
	key.store = func(job *plan.Job, value any) {
		if reflect.ValueOf(value).IsZero() {
			return
		}
		values := map[string]any{}
		_ = json.Unmarshal([]byte(job.Custom), &values) // empty at first
		values[name] = value
		text, _ := json.Marshal(values) // each is plain data
		job.Custom = row.JSON(text)
	}
	return key
}

// Decode returns the keys that some JSON objects hold together. Any of them may be empty.
func (c *CustomKeys[K]) Decode(objects ...row.JSON) (keys K, err error) {
	for _, object := range objects {
		var values map[string]json.RawMessage
		if err := json.Unmarshal([]byte(cmp.Or(object, "{}")), &values); err != nil {
			return keys, inputerr.Inputf("the rules must be a JSON object of this puzzle's keys")
		}
		for _, name := range slices.Sorted(maps.Keys(values)) {
			index, known := c.fields[name]
			if !known {
				return keys, inputerr.Inputf("the rules have %.40q, which is not a key of this puzzle; take it out", name)
			}
			field := reflect.ValueOf(&keys).Elem().Field(index)
			value := reflect.New(field.Type())
			if json.Unmarshal(values[name], value.Interface()) != nil {
				return keys, inputerr.Inputf("the rules give %s the value %.40s, which it cannot have", name, values[name])
			}
			if !field.IsZero() && !reflect.DeepEqual(field.Interface(), value.Elem().Interface()) {
				return keys, inputerr.Inputf("the level's rules and the flags give %s different values; leave the flag out, or change the file", name)
			}
			field.Set(value.Elem())
		}
	}
	return keys, nil
}

// Rules returns the keys that are rules and are not at their defaults, as a level's row has them.
func (c *CustomKeys[K]) Rules(keys K) row.JSON {
	values := map[string]any{}
	for _, k := range c.keys {
		if field := reflect.ValueOf(keys).Field(c.fields[k.name]); k.group == Rules && !field.IsZero() {
			values[k.name] = field.Interface()
		}
	}
	text, _ := json.Marshal(values) // each is plain data
	return row.JSON(text)
}

// Abilities say which of the optional methods that make levels some rules have.
type Abilities struct{ Deals, Walks, Varies bool }

// varyingDraws is the default max_draws of a search that varies its levels. Most of those draws are settled without a
// solver, and it takes many of them to reach a rare level.
const varyingDraws = 10_000

// Puzzle returns a puzzle with these keys. The function says what a job's rules can do.
func (c *CustomKeys[K]) Puzzle(name string, abilities func(*plan.Job) (Abilities, error)) (*Puzzle, error) {
	if !customName.MatchString(strings.ReplaceAll(name, "-", "_")) {
		return nil, fmt.Errorf("a puzzle's name must be up to 40 small letters, digits, - and _, not %q", name)
	}
	resolve := func(s *Settings) (partRows int64, err error) {
		can, err := abilities(&s.Job)
		if err != nil {
			return 0, err
		}
		method := "deal"
		if can.Walks && (!can.Deals || s.Steps != nil) {
			method = "walk"
		}
		if err := s.ResolveLevels(method); err != nil {
			return 0, err
		}
		if s.Method == "search" && can.Varies && !s.Has("max_draws") {
			s.MaxDraws = varyingDraws
		}
		switch {
		case s.Method == "search" && (can.Deals || can.Walks):
		case s.Steps == nil && !can.Deals:
			return 0, inputerr.Keyf("method", "the rules of %s have no Deal method, so its levels cannot be dealt", name)
		case s.Steps != nil && !can.Walks:
			return 0, inputerr.Keyf("method", "the rules of %s have no Goal method, so there is nothing to walk back from", name)
		}
		return SlowPart, nil
	}
	return NewLevelPuzzle(name, c.keys, resolve), nil
}
