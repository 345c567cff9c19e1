package levelfile

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/puzzlemill/puzzlemill/datasets/internal/records"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
)

type kind uint8

const (
	scalar kind = iota
	list
	object
)

// A value is a piece of a file: a line, a table's cell or row, or anything in JSON. Numbers stay text, and null is
// the empty text, since the same level may be saved with either.
type value struct {
	kind    kind
	partial bool // a container some of whose items were handed on already
	bare    bool // a scalar without quotes, which may be a number, a truth value or null
	packed  bool // a list of integers that Unity wrote as hex, whose bytes may as well be flags
	line    int
	key     string // in the object that holds it
	text    string
	items   []value
	scope   *scope // for a result of --select, the rules that held where it came from
}

func (v *value) empty() bool { return v.kind == scalar && strings.TrimSpace(v.text) == "" }

// flat reports whether v is a list of scalars.
func (v *value) flat() bool {
	return v.kind == list && !slices.ContainsFunc(v.items, func(item value) bool { return item.kind != scalar })
}

// texts returns the text of each item.
func (v *value) texts() []string {
	texts := make([]string, len(v.items))
	for i := range v.items {
		texts[i] = tidy(v.items[i].String())
	}
	return texts
}

// keys returns the quoted name of each member.
func (v *value) keys() (names []string) {
	for i := range v.items {
		names = append(names, phrase.Quote(v.items[i].key))
	}
	return names
}

// named reports whether v's key is a name, however it is spelled.
func (v *value) named(name string) bool {
	var buffer [32]byte
	return string(appendKey(buffer[:0], v.key)) == name
}

// member returns the first member of an object that has one of the names, or nil.
func (v *value) member(names ...string) *value {
	for _, name := range names {
		for i := range v.items {
			if v.kind == object && v.items[i].named(name) {
				return &v.items[i]
			}
		}
	}
	return nil
}

// expanded returns the list or object that v's text spells, as a table's cell may, or else v.
func (v *value) expanded() (*value, error) {
	if text := strings.TrimSpace(v.text); text != "" && closers[rune(text[0])] != 0 {
		if parsed, err := parseJSON(text); err == nil || text[0] == '{' {
			return parsed, err
		}
	}
	return v, nil
}

// String returns a scalar's text, and a container in a form like JSON.
func (v *value) String() string {
	if v.kind == scalar {
		return v.text
	}
	items := make([]string, len(v.items))
	for i := range v.items {
		items[i] = v.items[i].String()
		if v.items[i].empty() {
			items[i] = "null"
		}
		if v.kind == object {
			items[i] = v.items[i].key + ": " + items[i]
		}
	}
	if v.kind == object {
		return "{" + strings.Join(items, ", ") + "}"
	}
	return "[" + strings.Join(items, ", ") + "]"
}

// typography maps what word processors put in place of a hyphen, and drops what cannot be seen.
var typography = strings.NewReplacer("–", "-", "—", "-", "−", "-", "‐", "-", "\u200b", "", "\ufe0f", "")

// tidy trims spaces, and gives full-width characters, no-break spaces, accents and dashes their plain forms.
func tidy(text string) string {
	if strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII }) {
		text = typography.Replace(norm.NFKC.String(text))
	}
	return strings.Trim(text, " \n\v\f") // tabs may stand for empty cells
}

// integer reads a whole number, also as a spreadsheet writes it: 8.0, 8,0 or 8e+00.
func integer(text string) (int, bool) {
	if text = strings.TrimSpace(tidy(text)); text == "" || text[0] > '9' {
		return 0, false
	}
	if n, err := strconv.Atoi(text); err == nil {
		return n, true
	}
	if whole, zeros, ok := strings.Cut(text, ","); ok && len(zeros) != 3 { // 1,000 may be a thousand
		text = whole + "." + zeros
	}
	x, err := strconv.ParseFloat(text, 64)
	return int(x), err == nil && x == math.Trunc(x) && math.Abs(x) < 1<<53
}

// separators are those that people put between the parts of a level, from the most to the least binding.
const separators = "\n/\t;|,"

func isSeparator(r rune) bool { return strings.ContainsRune(separators+` "`, r) }

// separatorOf returns the first of the separators that a text holds, else a space.
func separatorOf(text string) byte {
	for _, separator := range []byte(separators) {
		if strings.IndexByte(text, separator) >= 0 {
			return separator
		}
	}
	return ' '
}

// split cuts a text at a separator, and trims the parts.
func split(line string, separator byte) []string {
	if separator == ' ' {
		return strings.Fields(line)
	}
	if separator == '\n' { // which no quotes hide
		line = strings.ReplaceAll(line, `"`, "")
	}
	if parts, closed := records.Fields(nil, line, separator); closed {
		return parts
	}
	return strings.Split(line, string(rune(separator)))
}

// unwrap drops the quotes or brackets round a text.
func unwrap(text string) string {
	for _, pair := range []string{`""`, "''", "[]", "()", "||"} {
		if n := len(text); n >= 2 && text[0] == pair[0] && text[n-1] == pair[1] && (pair == "||" || !strings.ContainsAny(text[1:n-1], pair)) {
			return strings.Trim(text[1:n-1], " ")
		}
	}
	return text
}

func isDigits(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

func countFunc[T any](items []T, matches func(T) bool) (n int) {
	for _, item := range items {
		if matches(item) {
			n++
		}
	}
	return n
}

func every[T any](items []T, matches func(T) bool) bool {
	return countFunc(items, matches) == len(items)
}

// common returns the count that all keys have, if they do.
func common[K comparable](counts map[K]int) (count int, alike bool) {
	distinct := slices.Compact(slices.Sorted(maps.Values(counts)))
	if len(distinct) != 1 {
		return 0, false
	}
	return distinct[0], true
}
