package records

import (
	"encoding/csv"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Delimiter returns what separates a line's fields: the first of tab, semicolon, bar and comma that it holds outside
// quotes, else 0. The comma comes last because fields that hold lists use it too.
func Delimiter(line string) byte {
	outside := quotedField.ReplaceAllString(line, "$1")
	for _, delimiter := range []byte("\t;|,") {
		if strings.IndexByte(outside, delimiter) >= 0 {
			return delimiter
		}
	}
	return 0
}

var quotedField = regexp.MustCompile(`(^|[\t;|,]) *(?:"[^"]*")+`)

// DeclaredDelimiter returns the delimiter that a spreadsheet's "sep=;" line names, or 0 for any other line.
func DeclaredDelimiter(line string) byte {
	line = strings.Trim(line, `" `)
	if len(line) > 4 && strings.EqualFold(line[:4], "sep=") && strings.Trim(line[5:], ",;\t") == "" {
		return line[4]
	}
	return 0
}

// Fields appends the fields of one record of CSV to dst, without the spaces round them. If the record ends inside
// quotes, closed is false: it goes on in the next line, or a quote is missing.
func Fields(dst []string, record string, delimiter byte) (fields []string, closed bool) {
	if !strings.Contains(record, `"`) {
		for field := range strings.SplitSeq(record, string(rune(delimiter))) {
			dst = append(dst, strings.TrimSpace(field))
		}
		return dst, true
	}
	p := csvParsers.Get().(*csvParser)
	defer csvParsers.Put(p)
	fields, err := p.parse(record, delimiter, false)
	closed = err == nil
	if !closed { // as typed by hand: a, "b,c" ,5" disk
		fields, err = p.parse(requoted(record, delimiter)+"\n", delimiter, true)
		closed = err == nil && !strings.HasSuffix(fields[len(fields)-1], "\n")
	}
	for _, field := range fields {
		dst = append(dst, strings.TrimSpace(strings.ReplaceAll(field, cellLineEnd, "\n")))
	}
	return dst, closed
}

// requoted drops the spaces before each quoted field, and moves any text after its quotes inside them.
func requoted(record string, delimiter byte) string {
	var strict strings.Builder
	done := 0
	for _, at := range looseField(delimiter).FindAllStringSubmatchIndex(record, -1) {
		after := record[at[5]+1 : at[1]]
		strict.WriteString(record[done:at[3]] + `"` + record[at[4]:at[5]] + strings.ReplaceAll(after, `"`, `""`) + `"`)
		done = at[1]
	}
	return strict.String() + record[done:]
}

// looseFields holds, for each delimiter, the pattern of a quoted field that has text outside its quotes.
var looseFields sync.Map

func looseField(delimiter byte) *regexp.Regexp {
	pattern, ok := looseFields.Load(delimiter)
	if !ok {
		d := regexp.QuoteMeta(string(rune(delimiter)))
		pattern = regexp.MustCompile(`(^|` + d + `)(?:[^\S` + d + `]|\x{a0})*"((?:[^"]|"")*)"([^"` + d + `][^` + d + `\n]*)?`)
		looseFields.Store(delimiter, pattern)
	}
	return pattern.(*regexp.Regexp)
}

// A csvParser gives encoding/csv one record at a time, so that a missing quote cannot swallow the rest of a file.
type csvParser struct {
	record strings.Reader
	csv    *csv.Reader
	given  int64 // bytes, in all the records that csv has had
}

var csvParsers = sync.Pool{New: func() any { return new(csvParser) }}

func (p *csvParser) parse(record string, delimiter byte, lazy bool) ([]string, error) {
	if p.csv == nil || p.csv.InputOffset() != p.given { // an error left some of the last record unread
		p.csv, p.given = csv.NewReader(&p.record), 0
		p.csv.FieldsPerRecord, p.csv.ReuseRecord = -1, true
	}
	p.record.Reset(record)
	p.given += int64(len(record))
	p.csv.Comma, p.csv.LazyQuotes = rune(delimiter), lazy
	return p.csv.Read()
}

// YesOrNo reads a yes-or-no value as programs and spreadsheets write it. For any other text, ok is false.
func YesOrNo(text string) (yes, ok bool) {
	text = strings.ToLower(strings.TrimSpace(text))
	if slices.Contains([]string{"1", "true", "yes", "y", "t", "on", "1.0", "wahr", "vrai", "verdadero"}, text) {
		return true, true
	}
	return false, slices.Contains([]string{"0", "false", "no", "n", "f", "off", "0.0", "falsch", "faux", "falso"}, text)
}
