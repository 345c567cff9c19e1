package recipe

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
)

// A kind is a type of value. A recipe's values come as TOML decodes them, and a flag's text is first put in that form.
type kind[T any] struct {
	want     string // what a right value is, to follow "must be"
	hint     string // the value's name in --help
	read     func(value any) (T, bool)
	fromFlag func(text string) any
}

// get reads a value, or says what the key or flag of that name must be.
func (k kind[T]) get(name string, value any) (T, error) {
	result, ok := k.read(value)
	switch {
	case ok:
		return result, nil
	case k.rightUnquoted(value):
		return result, fmt.Errorf("%s must be %s, not the text %s; leave out the quotes", name, k.want, show(value))
	}
	return result, fmt.Errorf("%s must be %s, not %s", name, k.want, show(value))
}

// rightUnquoted reports whether a value is a right number or truth, but for being in quotes.
func (k kind[T]) rightUnquoted(value any) (ok bool) {
	if text, isText := value.(string); isText && k.fromFlag != nil {
		switch bare := k.fromFlag(text); bare.(type) {
		case int64, float64, bool:
			_, ok = k.read(bare)
		}
	}
	return ok
}

// show writes a value as TOML does, cut short.
func show(value any) string {
	switch v := value.(type) {
	case string:
		return phrase.Quote(v)
	case map[string]any:
		return "a table"
	case []any:
		var items []string
		for _, item := range v[:min(len(v), 6)] {
			items = append(items, show(item))
		}
		if len(v) > len(items) {
			items = append(items, "...")
		}
		return "[" + strings.Join(items, ", ") + "]"
	}
	return fmt.Sprint(value)
}

func is[T any](value any) (T, bool) {
	result, ok := value.(T)
	return result, ok
}

func asText(text string) any { return text }

func asNumber(text string) any {
	digits := strings.ReplaceAll(strings.TrimSpace(text), "_", "")
	if n, err := strconv.ParseInt(digits, 10, 64); err == nil {
		return n
	}
	if x, err := strconv.ParseFloat(digits, 64); err == nil {
		return x
	}
	return text
}

func asList(separators string, item func(string) any) func(string) any {
	return func(text string) any {
		items := []any{}
		for _, word := range strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(separators, r) }) {
			items = append(items, item(word))
		}
		return items
	}
}

func number(value any) (float64, bool) {
	if n, ok := value.(int64); ok {
		return float64(n), true
	}
	x, ok := value.(float64)
	return x, ok && !math.IsNaN(x) && !math.IsInf(x, 0)
}

// maxWhole bounds every whole number, far inside what a float64 holds exactly.
const maxWhole = 1e15

// whole takes 1e6 too, which is how people write a million.
func whole[T int | int64](least T) kind[T] {
	read := func(value any) (T, bool) {
		x, ok := number(value)
		return T(min(x, maxWhole)), ok && x == math.Trunc(x) && x >= float64(least)
	}
	return kind[T]{fmt.Sprintf("a whole number from %d", least), "N", read, asNumber}
}

func words(want, hint string) kind[string] {
	read := func(value any) (string, bool) {
		text, ok := value.(string)
		return text, ok && strings.TrimSpace(text) != ""
	}
	return kind[string]{want, hint, read, asText}
}

func oneOf(choices ...string) kind[string] {
	read := func(value any) (string, bool) {
		text, _ := value.(string)
		return strings.ToLower(text), slices.Contains(choices, strings.ToLower(text))
	}
	quoted := make([]string, len(choices))
	for i, choice := range choices {
		quoted[i] = strconv.Quote(choice)
	}
	return kind[string]{phrase.Choice(quoted), strings.Join(choices, "|"), read, asText}
}

// listOf takes a single item as a list of one.
func listOf[T any](item kind[T], want, hint string) kind[[]T] {
	read := func(value any) ([]T, bool) {
		values, isList := value.([]any)
		if !isList {
			values = []any{value}
		}
		items := make([]T, len(values))
		for i, v := range values {
			var ok bool
			if items[i], ok = item.read(v); !ok {
				return nil, false
			}
		}
		return items, len(items) > 0
	}
	return kind[[]T]{want, hint, read, asList(", ", item.fromFlag)}
}

// pair takes [1, 2], and the "1-2" or "1:2" of a flag.
func pair() kind[[2]int] {
	numbers := listOf(whole(0), "", "")
	read := func(value any) ([2]int, bool) {
		if text, ok := value.(string); ok && !strings.HasPrefix(text, "-") {
			value = asList("-:", asNumber)(text)
		}
		if both, ok := numbers.read(value); ok && len(both) == 2 {
			return [2]int(both), true
		}
		return [2]int{}, false
	}
	return kind[[2]int]{read: read, fromFlag: asText}
}

var truth = kind[bool]{want: "true or false", read: is[bool], fromFlag: func(text string) any {
	if b, err := strconv.ParseBool(text); err == nil {
		return b
	}
	return text
}}

var span = kind[*plan.Range]{
	`a whole number from 0 or a rising range, such as 30 or "20..40"`, "RANGE",
	func(value any) (*plan.Range, bool) {
		var r plan.Range
		return &r, r.UnmarshalText(fmt.Append(nil, value)) == nil
	},
	asText,
}

var band = kind[*plan.Band]{
	`a rising band of bits in quotes, such as "11.5..12.5"`, "BAND",
	func(value any) (*plan.Band, bool) {
		var b plan.Band
		return &b, b.UnmarshalText(fmt.Append(nil, value)) == nil
	},
	asText,
}

var chance = kind[float64]{
	"a number above 0 and below 1, such as 0.001", "P",
	func(value any) (float64, bool) {
		x, ok := number(value)
		return x, ok && x > 0 && x < 1
	},
	asNumber,
}

// duration takes a bare number as seconds.
var duration = kind[string]{
	`a time above zero, such as "500ms" or "10s"`, "TIME",
	func(value any) (string, bool) {
		text, _ := value.(string)
		if seconds, ok := number(value); ok {
			text = fmt.Sprintf("%.9fs", seconds)
		}
		d, err := time.ParseDuration(strings.ReplaceAll(text, " ", ""))
		return d.String(), err == nil && d > 0
	},
	asNumber,
}
