package dealfile

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"regexp"
	"strings"

	"github.com/puzzlemill/puzzlemill/internal/inputerr"
	"github.com/puzzlemill/puzzlemill/internal/textfile"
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

// records gives a file's records in order, after a look at the first of them.
type records struct {
	name   string
	sample []record
	served int
	read   func() (record, error)
	end    error // what stopped the sample, if anything did
}

func newRecords(r io.Reader, name string) (*records, error) {
	input := bufio.NewReaderSize(textfile.NewReader(r), 64<<10)
	rs := &records{name: name}
	head, err := input.Peek(input.Size())
	if err != nil && err != io.EOF {
		return nil, rs.errorAt(0, err)
	}
	var rest io.Reader = input
	if err == io.EOF { // a terminal would wait for a second end of input
		rest = bytes.NewReader(head)
	}
	switch inObject := objectOfDeals.Match(head); {
	case inObject || isJSONArray(head) && !printedAgain.Match(head):
		rs.read = rs.elements(bufio.NewReader(rest), inObject)
	case wrappedList.Match(head):
		rs.read = rs.unwrapped(rs.lines(rest))
	default:
		rs.read = rs.lines(rest)
	}
	for size := 0; len(rs.sample) < sampleRecords && size < sampleBytes && rs.end == nil; {
		var next record
		// Blank lines count for nothing, except that one of them ends a game in PBN.
		if next, rs.end = rs.read(); rs.end == nil && (next.text != "" || len(rs.sample) > 0 && rs.sample[len(rs.sample)-1].text != "") {
			rs.sample, size = append(rs.sample, next), size+len(next.text)
		}
	}
	if rs.end != nil && !errors.Is(rs.end, io.EOF) {
		return nil, rs.end
	}
	return rs, nil
}

// next returns the next record, from the very first, or io.EOF.
func (rs *records) next() (record, error) {
	if rs.served < len(rs.sample) {
		rs.served++
		return rs.sample[rs.served-1], nil
	}
	if rs.end != nil {
		return record{}, rs.end
	}
	return rs.read()
}

// errorAt places an error that the file is to blame for, and leaves any other as it is.
func (rs *records) errorAt(line int, err error) error {
	if !inputerr.IsInput(err) {
		return err
	}
	return inputerr.At(rs.name, line, err)
}

func (rs *records) lines(r io.Reader) func() (record, error) {
	lines := textfile.NewScanner(r, rs.name)
	return func() (record, error) {
		if lines.Scan() {
			return record{string(bytes.Trim(lines.Bytes(), " ")), lines.Line()}, nil
		}
		if err := lines.Err(); err != nil {
			return record{}, err
		}
		return record{}, io.EOF
	}
}

// unwrapped joins the lines of each list, which Node's console.log, NumPy and pprint wrap and indent.
func (rs *records) unwrapped(lines func() (record, error)) func() (record, error) {
	return func() (record, error) {
		first, err := lines()
		if err != nil || !strings.HasPrefix(first.text, "[") {
			return first, err
		}
		var list strings.Builder
		for line, depth := first, 0; ; {
			list.WriteString(line.text + " ")
			if depth += strings.Count(line.text, "[") - strings.Count(line.text, "]"); depth <= 0 {
				return record{strings.TrimSpace(list.String()), first.line}, nil
			}
			if line, err = lines(); errors.Is(err, io.EOF) || list.Len() > textfile.MaxLine {
				return record{}, rs.errorAt(first.line, inputerr.Inputf("this deal's [ is never closed; mend or remove it"))
			} else if err != nil {
				return record{}, err
			}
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

// elements splits a JSON array at its commas, which encoding/json cannot do while counting lines or bounding memory.
// The array may be the only one in an object, whose other fields are passed over.
func (rs *records) elements(r io.ByteReader, inObject bool) func() (record, error) {
	line, depth, opened := 1, 0, false
	var element []byte
	return func() (record, error) {
		element = element[:0]
		start, quoted, escaped := line, false, false
		for {
			c, err := r.ReadByte()
			switch {
			case errors.Is(err, io.EOF) && depth > 0:
				return record{}, rs.errorAt(start, inputerr.Inputf("the JSON array is never closed; the file may be cut short"))
			case err != nil:
				return record{}, rs.errorAt(line, err)
			case c == '\n':
				line++
			case len(element) > textfile.MaxLine:
				return record{}, rs.errorAt(start, inputerr.Inputf("this deal is longer than the limit of 1 MB; a bracket may be missing"))
			}
			switch {
			case quoted:
				quoted, escaped = escaped || c != '"', !escaped && c == '\\'
			case c <= ' ':
				continue
			case depth == 0 && c != '[' && inObject:
				continue
			case depth == 0 && (c != '[' || opened && inObject):
				return record{}, rs.errorAt(line, inputerr.Inputf("there is more after the JSON array; remove it"))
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
