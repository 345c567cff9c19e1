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

// A Kind is a type of value. A recipe's values come as TOML decodes them, and a flag's text is first put in that form.
type Kind[T any] struct {
	Want     string // what a right value is, to follow "must be"
	hint     string // the value's name in --help
	Read     func(value any) (T, bool)
	fromFlag func(text string) any
}

// get reads a value, or says what the key or flag of that name must be.
func (k Kind[T]) get(name string, value any) (T, error) {
	result, ok := k.Read(value)
	switch {
	case ok:
		return result, nil
	case k.rightUnquoted(value):
		return result, fmt.Errorf("%s must be %s, not the text %s; leave out the quotes", name, k.Want, show(value))
	}
	return result, fmt.Errorf("%s must be %s, not %s", name, k.Want, show(value))
}

// rightUnquoted reports whether a value is text, such as "7" or "true", that would be right without its quotes.
func (k Kind[T]) rightUnquoted(value any) (ok bool) {
	if text, isText := value.(string); isText && k.fromFlag != nil {
		switch bare := k.fromFlag(text); bare.(type) {
		case int64, float64, bool:
			_, ok = k.Read(bare)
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

// Whole is a whole number of at least least. It takes 1e6 too, which is how people write a million.
func Whole[T int | int64](least T) Kind[T] {
	read := func(value any) (T, bool) {
		x, ok := number(value)
		return T(min(x, maxWhole)), ok && x == math.Trunc(x) && x >= float64(least)
	}
	return Kind[T]{fmt.Sprintf("a whole number from %d", least), "N", read, asNumber}
}

// Words is text that is not blank.
func Words(want, hint string) Kind[string] {
	read := func(value any) (string, bool) {
		text, ok := value.(string)
		return text, ok && strings.TrimSpace(text) != ""
	}
	return Kind[string]{want, hint, read, asText}
}

// OneOf is one of some words, in any case.
func OneOf(choices ...string) Kind[string] {
	read := func(value any) (string, bool) {
		text, _ := value.(string)
		return strings.ToLower(text), slices.Contains(choices, strings.ToLower(text))
	}
	quoted := make([]string, len(choices))
	for i, choice := range choices {
		quoted[i] = strconv.Quote(choice)
	}
	return Kind[string]{phrase.Choice(quoted), strings.Join(choices, "|"), read, asText}
}

// ListOf is a list that is not empty. It takes a single item as a list of one.
func ListOf[T any](item Kind[T], want, hint string) Kind[[]T] {
	read := func(value any) ([]T, bool) {
		values, isList := value.([]any)
		if !isList {
			values = []any{value}
		}
		items := make([]T, len(values))
		for i, v := range values {
			var ok bool
			if items[i], ok = item.Read(v); !ok {
				return nil, false
			}
		}
		return items, len(items) > 0
	}
	return Kind[[]T]{want, hint, read, asList(", ", item.fromFlag)}
}

// Pair takes [1, 2], and the "1-2" or "1:2" of a flag.
func Pair() Kind[[2]int] {
	numbers := ListOf(Whole(0), "", "")
	read := func(value any) ([2]int, bool) {
		if text, ok := value.(string); ok && !strings.HasPrefix(text, "-") {
			value = asList("-:", asNumber)(text)
		}
		if both, ok := numbers.Read(value); ok && len(both) == 2 {
			return [2]int(both), true
		}
		return [2]int{}, false
	}
	return Kind[[2]int]{Read: read, fromFlag: asText}
}

// Truth is true or false.
var Truth = Kind[bool]{Want: "true or false", Read: is[bool], fromFlag: func(text string) any {
	if b, err := strconv.ParseBool(text); err == nil {
		return b
	}
	return text
}}

var span = Kind[*plan.Range]{
	`a whole number from 0 or a rising range, such as 30 or "20..40"`, "RANGE",
	func(value any) (*plan.Range, bool) {
		var r plan.Range
		return &r, r.UnmarshalText(fmt.Append(nil, value)) == nil
	},
	asText,
}

// Band is a band of difficulty.
var Band = Kind[*plan.Band]{
	`a rising band of bits in quotes, such as "11.5..12.5"`, "BAND",
	func(value any) (*plan.Band, bool) {
		var b plan.Band
		return &b, b.UnmarshalText(fmt.Append(nil, value)) == nil
	},
	asText,
}

// Chance is a probability that is neither 0 nor 1.
var Chance = numberThat(func(x float64) bool { return x > 0 && x < 1 }, "a number above 0 and below 1, such as 0.001", "P")

// Share is a number from 0 to 1.
var Share = numberThat(func(x float64) bool { return x >= 0 && x <= 1 }, "a number from 0 to 1, such as 0.5", "P")

// numberThat is a finite number that passes a test.
func numberThat(suits func(float64) bool, want, hint string) Kind[float64] {
	read := func(value any) (float64, bool) {
		x, ok := number(value)
		return x, ok && suits(x)
	}
	return Kind[float64]{want, hint, read, asNumber}
}

// duration takes a bare number as seconds.
var duration = Kind[string]{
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

// OrNone lets a list be empty.
func OrNone[T any](list Kind[[]T]) Kind[[]T] {
	read := list.Read
	list.Read = func(value any) ([]T, bool) {
		if values, isList := value.([]any); isList && len(values) == 0 {
			return nil, true
		}
		return read(value)
	}
	return list
}

// CommaList is one text with commas between its items. It also takes a list of texts and numbers, and joins them so.
func CommaList(want string) Kind[string] {
	read := func(value any) (string, bool) {
		items, isList := value.([]any)
		if !isList {
			items = []any{value}
		}
		texts := make([]string, len(items))
		for i, item := range items {
			text, isText := item.(string)
			if size, isNumber := number(item); isNumber {
				text = fmt.Sprint(size)
			} else if !isText {
				return "", false
			}
			if isList && strings.Contains(text, ",") {
				text = `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
			}
			texts[i] = strings.TrimSpace(text)
		}
		list := strings.Join(texts, ",")
		return list, list != ""
	}
	return Kind[string]{want, "LIST", read, asText}
}

// Repeated is a list of texts whose flag holds one item, which may have spaces in it, and is repeated for more.
func Repeated(want, hint string) Kind[[]string] {
	k := ListOf(Words("", ""), want, hint)
	k.fromFlag = func(item string) any { return []any{item} }
	return k
}

// Text is any text, even an empty one.
var Text = Kind[string]{Read: is[string]}
