package dealfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"regexp"
	"strings"

	"github.com/puzzlemill/puzzlemill/datasets/internal/records"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
)

// The sample that settles a layout ends at whichever limit comes first.
const (
	sampleRecords = 2000
	sampleBytes   = 2 << 20
)

// A record is a line of a file, or an element of a file that is one JSON array.
type record struct {
	text string
	line int
}

// A source gives a file's records in order, after a look at the first of them.
type source struct {
	*records.File
	sample []record
	served int
	read   func() (record, error)
	end    error // what stopped the records, if anything has
}

func newSource(r io.Reader, name string, options records.Options) (*source, error) {
	file, err := records.Open(r, name, options, new(records.Notes))
	if err != nil {
		return nil, err
	}
	s := &source{File: file}
	head, err := file.Text.Peek(file.Text.Size())
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, s.errorAt(0, err)
	}
	switch inObject := objectOfDeals.Match(head); {
	case inObject || isJSONArray(head) && !printedAgain.Match(head):
		s.read = s.elements(inObject)
	case wrappedList.Match(head):
		s.read = s.unwrapped
	default:
		s.read = s.line
	}
	for size := 0; len(s.sample) < sampleRecords && size < sampleBytes && s.end == nil; {
		var next record
		// Blank lines count for nothing, except that one of them ends a game in PBN.
		if next, s.end = s.read(); s.end == nil && (next.text != "" || len(s.sample) > 0 && s.sample[len(s.sample)-1].text != "") {
			s.sample, size = append(s.sample, next), size+len(next.text)
		}
	}
	if s.end != nil && !errors.Is(s.end, io.EOF) {
		return nil, s.end
	}
	return s, nil
}

// next returns the next record, from the very first, or io.EOF.
func (s *source) next() (record, error) {
	if s.served < len(s.sample) {
		s.served++
		return s.sample[s.served-1], nil
	}
	if s.end != nil {
		return record{}, s.end
	}
	next, err := s.read()
	s.end = err
	return next, err
}

// errorAt places an error that the file is to blame for, and leaves any other as it is.
func (s *source) errorAt(line int, err error) error {
	if !inputerr.IsInput(err) {
		return err
	}
	return inputerr.At(s.Name, line, err)
}

func (s *source) line() (record, error) {
	text, err := s.ReadLine()
	return record{strings.Trim(text, " "), s.Line}, err
}

// unwrapped joins the lines of each list, which Node's console.log, NumPy and pprint wrap and indent.
func (s *source) unwrapped() (record, error) {
	first, err := s.line()
	if err != nil || !strings.HasPrefix(first.text, "[") {
		return first, err
	}
	var list strings.Builder
	for line, depth := first, 0; ; {
		list.WriteString(line.text + " ")
		depth += strings.Count(line.text, "[") - strings.Count(line.text, "]")
		if depth <= 0 {
			return record{strings.TrimSpace(list.String()), first.line}, nil
		}
		if line, err = s.line(); errors.Is(err, io.EOF) || list.Len() > records.MaxLine {
			return record{}, s.Errorf(first.line, "this deal's [ is never closed; mend or remove it")
		} else if err != nil {
			return record{}, err
		}
	}
}

var (
	arrayOfRecords = regexp.MustCompile(`^\s*\[\s*([\[{\]]|"[^"]*[ ,][^"]*[ ,][^"]*[ ,])`)
	objectOfDeals  = regexp.MustCompile(`^\s*\{[^\[]*"(?i:decks|deals|shuffles)"\s*:\s*\[\s*[\[{"]`)
	wrappedList    = regexp.MustCompile(`^\s*\[[^\]\n]*\n `)
	printedAgain   = regexp.MustCompile(`^\[\n( .*\n)+\]\n+\[\n`) // one wrapped list after another
)

// isJSONArray tells one array of all the deals from JSON Lines that are arrays themselves.
func isJSONArray(head []byte) bool {
	first, _, more := bytes.Cut(bytes.TrimSpace(head), []byte("\n"))
	return arrayOfRecords.Match(head) && (!more || !json.Valid(first))
}

// elements splits a JSON array at its commas by hand, since Python's pprint writes one with single quotes.
// The array may be the only one in an object, whose other fields are passed over.
func (s *source) elements(inObject bool) func() (record, error) {
	line, depth, opened := s.Line+1, 0, false
	var element []byte
	return func() (record, error) {
		element = element[:0]
		start, quoted, escaped := line, false, false
		for {
			c, err := s.Text.ReadByte()
			switch {
			case errors.Is(err, io.EOF) && depth > 0:
				return record{}, s.Errorf(start, "the JSON array is never closed; the file may be cut short")
			case err != nil:
				return record{}, s.errorAt(line, err)
			case c == '\n':
				line++
			case len(element) > records.MaxLine:
				return record{}, s.Errorf(start, "this deal is longer than the limit of 1 MB; a bracket may be missing")
			}
			switch {
			case quoted:
				quoted, escaped = escaped || c != '"', !escaped && c == '\\'
			case c <= ' ':
				continue
			case depth == 0 && c != '[' && inObject:
				continue
			case depth == 0 && (c != '[' || opened && inObject):
				return record{}, s.Errorf(line, "there is more after the JSON array; remove it")
			case depth == 0:
				depth, opened = 1, true
				continue
			case depth == 1 && (c == ',' || c == ']'):
				if c == ']' {
					depth--
				}
				return record{string(element), start}, nil
			case c == '"':
				quoted = true
			case c == '[' || c == '{':
				depth++
			case c == ']' || c == '}':
				depth--
			}
			if element = append(element, c); len(element) == 1 {
				start = line
			}
		}
	}
}
