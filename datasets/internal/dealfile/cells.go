package dealfile

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/puzzlemill/puzzlemill/internal/inputerr"
	"github.com/puzzlemill/puzzlemill/internal/phrase"
	"github.com/puzzlemill/puzzlemill/internal/textfile"
)

// A syntax splits a record into cells. A cell holds one card, a list of cards, or something else such as an id.
type syntax struct {
	delimiter byte     // of CSV, or 0 for words
	keys      []string // of a JSON object's fields that hold the cards
}

// deckNames are the names that people give to the column or field that holds a deck, the surest first.
var deckNames = []string{"deck", "cards", "order", "permutation", "perm", "shuffled", "shuffle", "deal", "hands", "hand"}

var bracketedList = regexp.MustCompile(`^[^"]*[\[({][^\])}]*,`)

// syntaxOf returns the syntax that most of the sample has.
func syntaxOf(sample []record) (syntax, error) {
	objects := slices.DeleteFunc(slices.Clone(sample), func(r record) bool { return !strings.HasPrefix(r.text, `{"`) && !strings.HasPrefix(r.text, `{ "`) })
	if 2*len(objects) <= len(sample) {
		return syntax{delimiter: commonest(sample, func(r record) byte {
			if bracketedList.MatchString(r.text) {
				return 0
			}
			return textfile.Delimiter(r.text)
		})}, nil
	}
	for _, r := range objects {
		if keys := cardKeys(r.text); keys != nil {
			return syntax{keys: keys}, nil
		}
	}
	return syntax{}, inputerr.At("", objects[0].line, inputerr.Inputf(`no field holds the cards; write each line as {"deck": [...]}`))
}

// cardKeys returns the fields of an object that hold the cards: a list with a usual name, or the only list.
func cardKeys(object string) []string {
	var fields map[string]json.RawMessage
	if json.Unmarshal([]byte(object), &fields) != nil {
		return nil
	}
	lists := slices.DeleteFunc(slices.Sorted(maps.Keys(fields)), func(key string) bool {
		value := string(fields[key])
		return value[0] != '[' && (value[0] != '"' || len(words(nil, value[1:len(value)-1])) < 2)
	})
	named := func(name string) []string {
		return slices.DeleteFunc(slices.Clone(lists), func(key string) bool { return !strings.EqualFold(key, name) })
	}
	for _, name := range deckNames {
		if keys := named(name); len(keys) > 0 && name == "hands" {
			return append(keys, named("kitty")...)
		} else if len(keys) > 0 {
			return keys
		}
	}
	if arrays := slices.DeleteFunc(slices.Clone(lists), func(key string) bool { return fields[key][0] != '[' }); len(arrays) > 0 {
		lists = arrays
	}
	if len(lists) != 1 {
		return nil
	}
	return lists
}

// split appends a record's cells to cells.
func (s syntax) split(cells []string, record string) ([]string, error) {
	switch {
	case s.keys != nil:
		return s.splitObject(cells, record)
	case s.delimiter == 0:
		return words(cells, record), nil
	case strings.Contains(record, `"`):
		fields, closed := textfile.Fields(record, s.delimiter)
		if !closed {
			return nil, inputerr.Inputf("a quote is not closed; each deal must be on one line")
		}
		return append(cells, fields...), nil
	}
	for cell := range strings.SplitSeq(record, string(rune(s.delimiter))) {
		if len(cells) == 0 { // "Deal 7: As, Kd"
			if caption, first, captioned := strings.Cut(cell, ": "); captioned {
				cells, cell = append(cells, caption), first
			}
		}
		cells = append(cells, strings.TrimSpace(cell))
	}
	return cells, nil
}

func (s syntax) splitObject(cells []string, record string) ([]string, error) {
	var fields map[string]json.RawMessage
	if json.Unmarshal([]byte(strings.TrimSuffix(record, ",")), &fields) != nil {
		return nil, inputerr.Inputf("this is not a JSON object, as the other lines are; mend or remove it")
	}
	for i, key := range s.keys {
		value, present := fields[key]
		if !present {
			return nil, inputerr.Inputf("the field %s is missing; mend or remove the line", phrase.Quote(key))
		}
		if i > 0 { // the kitty is one cell, like each hand
			value = slices.Concat([]byte("["), value, []byte("]"))
		}
		cells = words(cells, string(value))
	}
	return cells, nil
}

// separators marks the bytes that end a word.
var separators = func() (marks [256]bool) {
	for _, c := range []byte(" \t,;|[](){}\"") {
		marks[c] = true
	}
	return marks
}()

// words appends the words of a list to cells. Text in quotes is one word, and so is a list within the list.
func words(cells []string, list string) []string {
	for _, wide := range []string{"\u00a0", "，"} { // a space that does not break, and the comma of Chinese
		list = strings.ReplaceAll(list, wide, " ")
	}
	for i, depth := 0, 0; i < len(list); i++ {
		switch c := list[i]; {
		case c == '"' || c == '\'' || depth > 0 && (c == '[' || c == '(' || c == '{'):
			inside, _, _ := strings.Cut(list[i+1:], closer(c))
			cells, i = append(cells, strings.TrimSpace(inside)), i+len(inside)+1
		case c == '[' || c == '(' || c == '{':
			depth++
		case c == ']' || c == ')' || c == '}':
			depth--
		case !separators[c]:
			start := i
			for i+1 < len(list) && !separators[list[i+1]] {
				i++
			}
			cells = append(cells, strings.TrimSuffix(list[start:i+1], ":"))
		}
	}
	return cells
}

func closer(opener byte) string {
	const openers, closers = `"'[({`, `"'])}`
	return closers[strings.IndexByte(openers, opener):][:1]
}

func unescapeJSON(escapes string) string {
	var plain string
	if json.Unmarshal([]byte(`"`+escapes+`"`), &plain) != nil {
		return escapes
	}
	return plain
}

// commonest returns the key that most items have, and of those that tie the one that got there first.
func commonest[T any, K comparable](items []T, key func(T) K) K {
	var best K
	counts, most := map[K]int{}, 0
	for _, item := range items {
		k := key(item)
		if counts[k]++; counts[k] > most {
			best, most = k, counts[k]
		}
	}
	return best
}

// share returns the part of the items that a test holds for.
func share[T any](items []T, holds func(T) bool) float64 {
	count := 0
	for _, item := range items {
		if holds(item) {
			count++
		}
	}
	return float64(count) / float64(max(1, len(items)))
}
