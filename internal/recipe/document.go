package recipe

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/puzzlemill/puzzlemill/datasets/textfile"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
)

const (
	maxBytes   = 1 << 20
	maxNesting = 64
)

// A section is a TOML table that knows the line of each of its keys. Files are decoded into plain values and checked
// here, because the decoder's own type errors speak of Go's types.
type section struct {
	file   string
	values map[string]any
	path   string           // such as ".job.0"; "" at the top
	places map[string]place // of every path in the file
}

type place struct{ line, offset int }

func readTOML(r io.Reader, file string) (*section, error) {
	data, err := io.ReadAll(io.LimitReader(textfile.NewReader(r), maxBytes+1))
	if err != nil {
		return nil, inputerr.At(file, 0, err)
	}
	if len(data) > maxBytes {
		return nil, inputerr.At(file, 0, inputerr.Inputf("the file is past the limit of 1 MB"))
	}
	if line := tooDeep(data); line > 0 {
		return nil, inputerr.At(file, line, inputerr.Inputf("this is nested past the limit of %d levels", maxNesting))
	}
	top := &section{file: file}
	if err := toml.Unmarshal(data, &top.values); err != nil {
		return nil, syntaxError(file, data, err)
	}
	top.places = findPlaces(data)
	return top, nil
}

// nestingToken matches what opens, closes or ends a level of nesting, and the comments and strings in which nothing does.
var nestingToken = regexp.MustCompile(`#.*|"(?:\\.|[^"\\\n])*"|'[^'\n]*'|[][{}.,=\n]`)

// tooDeep returns the line on which brackets and dotted keys pass the limit, or 0.
func tooDeep(data []byte) int {
	line, brackets, dots := 1, 0, 0
	for _, token := range nestingToken.FindAll(data, -1) {
		switch token[0] {
		case '[', '{':
			brackets++
		case ']', '}':
			brackets--
		case '.':
			dots++
		case ',', '=':
			dots = 0
		case '\n':
			line, dots = line+1, 0
		}
		if brackets+dots > maxNesting {
			return line
		}
	}
	return 0
}

// syntaxHints are the usual faults in a line for which quotes are the wrong remedy.
var syntaxHints = []struct {
	sign   *regexp.Regexp
	remedy string
}{
	{regexp.MustCompile(`^\s*(count|keep|part_rows|max_\w+)\s*=\s*\d[\d.]*[, ]?[\d,A-Za-z]`), "write a number in digits alone, such as 1000000, or as 1_000_000 or 1e6"},
	{regexp.MustCompile(`^\s*(costs|empty|edges|locks)\s*=\s*\d+\s*[-,:]`), "write a list in square brackets, such as [1, 3] or [[1, 2], [2, 3]]"},
	{regexp.MustCompile(`^[^#]*=\s*(True|False|TRUE|FALSE|(?i:yes|no))\b`), "write true or false, in small letters"},
	{regexp.MustCompile(`^[^#"']*\x{A0}`), "it has a no-break space, as text from a web page may; type the spaces again"},
}

// seedLine matches a line that no message may quote, since a seed can be a secret and messages end up in logs.
var seedLine = regexp.MustCompile(`(?i)^\W*seed\b`)

func syntaxError(file string, data []byte, err error) error {
	problem, line := strings.TrimPrefix(err.Error(), "toml: "), 0
	remedy := `write each line as key = value, with text in straight quotes, such as size = "4x4"`
	if at, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ = at.Position()
		if lines := bytes.Split(data, []byte("\n")); line >= 1 && line <= len(lines) {
			for _, hint := range syntaxHints {
				if hint.sign.Match(lines[line-1]) {
					remedy = hint.remedy
				}
			}
			problem = phrase.Quote(string(bytes.TrimSpace(lines[line-1]))) + " is not valid TOML (" + problem + ")"
			if seedLine.Match(lines[line-1]) {
				problem, remedy = "the seed is not valid TOML", `write it in straight quotes, as in seed = "2026-03-01"`
			}
		}
	}
	if strings.Contains(err.Error(), "already") {
		remedy = "give each key once, and start each entry with its own header in double brackets"
	}
	return inputerr.At(file, line, inputerr.Inputf("%s; %s", problem, remedy))
}

// findPlaces returns where each header and key of a valid document is, inline tables' keys included.
func findPlaces(data []byte) map[string]place {
	f := placeFinder{data: data, places: map[string]place{}, entries: map[string]int{}, last: place{line: 1}}
	table := ""
	var parser unstable.Parser
	for parser.Reset(data); parser.NextExpression(); {
		if expression := parser.Expression(); expression.Kind == unstable.KeyValue {
			f.visit(table, expression)
		} else {
			table = f.visitKey("", expression)
			f.places[table] = f.last
		}
	}
	return f.places
}

type placeFinder struct {
	data    []byte
	places  map[string]place
	entries map[string]int // the [[headers]] so far, by path
	last    place
}

// visitKey notes each part of a dotted key, and returns its whole path.
func (f *placeFinder) visitKey(path string, node *unstable.Node) string {
	for key := node.Key(); key.Next(); {
		offset := int(key.Node().Raw.Offset)
		f.last = place{f.last.line + bytes.Count(f.data[f.last.offset:offset], []byte("\n")), offset}
		path += "." + string(key.Node().Data)
		f.places[path] = cmp.Or(f.places[path], f.last)
		if node.Kind == unstable.ArrayTable && key.IsLast() {
			f.entries[path]++
		}
		if f.entries[path] > 0 {
			path += "." + strconv.Itoa(f.entries[path]-1)
		}
	}
	return path
}

func (f *placeFinder) visit(path string, node *unstable.Node) {
	if node.Kind == unstable.KeyValue {
		f.visit(f.visitKey(path, node), node.Value())
		return
	}
	for i, children := 0, node.Children(); children.Next(); i++ {
		if node.Kind == unstable.Array {
			f.visit(path+"."+strconv.Itoa(i), children.Node())
		} else {
			f.visit(path, children.Node())
		}
	}
}

// find returns where a key is, or else where the section starts.
func (s *section) find(key string) place {
	for path := s.path + "." + key; path != ""; path = path[:strings.LastIndexByte(path, '.')] {
		if at, known := s.places[path]; known {
			return at
		}
	}
	return place{}
}

// keys returns the section's keys in the order of the file.
func (s *section) keys() []string {
	keys := slices.Sorted(maps.Keys(s.values))
	slices.SortStableFunc(keys, func(a, b string) int { return s.find(a).offset - s.find(b).offset })
	return keys
}

// place puts an error on the line of the key that it blames.
func (s *section) place(err error) error {
	if err == nil {
		return nil
	}
	return inputerr.At(s.file, s.find(inputerr.KeyOf(err)).line, err)
}

// child returns the section of a table that stands under a key, or under a key and an index such as "job.0".
func (s *section) child(key string, values map[string]any) *section {
	return &section{s.file, values, s.path + "." + key, s.places}
}

// entries returns the sections that [[key]] headers start, of which there must be one at least.
func (s *section) entries(key string) ([]*section, error) {
	list, _ := s.values[key].([]any)
	var sections []*section
	for i, item := range list {
		if values, ok := item.(map[string]any); ok {
			sections = append(sections, s.child(key+"."+strconv.Itoa(i), values))
		}
	}
	if len(sections) == 0 || len(sections) < len(list) {
		return nil, s.place(inputerr.Keyf(key, "the file needs at least one %s; start each with a line [[%s]], in double brackets", key, key))
	}
	return sections, nil
}

// only returns the error for the section's first key that is not among the known ones.
func (s *section) only(known []string) error {
	for _, key := range s.keys() {
		if !slices.Contains(known, key) {
			return unknownKey(key, known)
		}
	}
	return nil
}

// table returns the section under a key, which is empty if the key is left out.
func (s *section) table(key, example string) (*section, error) {
	values, isTable := s.values[key].(map[string]any)
	if !isTable && s.values[key] != nil {
		return nil, inputerr.Keyf(key, "%s must be a table, as in %s, not %s", key, example, show(s.values[key]))
	}
	return s.child(key, values), nil
}

// readKey reads a key's value, if the section has it.
func readKey[T any](s *section, key string, k Kind[T], into *T) (err error) {
	if value, given := s.values[key]; given {
		if *into, err = k.get(key, value); err != nil {
			return inputerr.Keyf(key, "%v", err)
		}
	}
	return nil
}

// unknownKey returns the error for a key that is not among the known ones, with the one that was most likely meant.
func unknownKey(key string, known []string) error {
	plain := func(s string) string {
		return strings.NewReplacer("-", "", "_", "", "ou", "o").Replace(strings.ToLower(s))
	}
	best := slices.MinFunc(known, func(a, b string) int { return edits(plain(key), plain(a)) - edits(plain(key), plain(b)) })
	if edits(plain(key), plain(best)) <= min(2, len(key)/2) {
		return inputerr.Keyf(key, "unknown key %s; did you mean %s?", phrase.Quote(key), best)
	}
	return inputerr.Keyf(key, "unknown key %s; the keys here are %s", phrase.Quote(key), strings.Join(known, ", "))
}

// edits returns the Levenshtein distance.
func edits(a, b string) int {
	costs := make([]int, len(b)+1)
	for j := range costs {
		costs[j] = j
	}
	for i := range len(a) {
		diagonal := costs[0]
		costs[0] = i + 1
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, costs[j+1] = costs[j+1], min(diagonal, costs[j]+1, costs[j+1]+1)
		}
	}
	return costs[len(b)]
}
