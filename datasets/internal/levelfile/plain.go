package levelfile

import (
	"cmp"
	"errors"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/puzzlemill/puzzlemill/datasets/internal/records"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
)

// maxBlock is more lines than any level has rows or tubes.
const maxBlock = maxCells + 1

var (
	// heading matches a line that names the level below it.
	heading = regexp.MustCompile(`(?i)^[=*\[ -]*((?:level|puzzle|stage|board|case|test|niveau|nivel)[ _#-]*\d[^/,;\t]{0,60}?|\pL[^/]*:)[=*\] -]*$`)
	// labelled matches "Level 1: ..." and "capacity = 5". The colon of a tube's capacity has no space after it.
	labelled = regexp.MustCompile(`^([\pL\d][^/:=,;\t]*?)(?: *= *|: +|:\t)(.*)$`)
	numbered = regexp.MustCompile(`^(\d+)[.)] +(.*/.*)$`)
	// counter matches a comment such as "# 1", which a row of two cells with a wall is like.
	counter   = regexp.MustCompile(`^# +\d+$`)
	partLabel = regexp.MustCompile(`(?i)^(tube|bottle|vial|flask|row)[ _#]*\d+:?$`)
	remark    = regexp.MustCompile(`\s(#\s*\pL\pL\S*|//\s)`)
	frame     = regexp.MustCompile(`^(\+[-+=]+\+|\|[-+|:]{4,}\||(\| :?---+:? )+\|)$`)
)

func isComment(line string) bool {
	return strings.HasPrefix(line, "#") || strings.HasPrefix(line, "//")
}

// isFence matches the line that opens or closes code in Markdown.
func isFence(line string) bool { return strings.HasPrefix(line, "```") }

// A plain reads text with one level a line, or with a level's rows or tubes on consecutive lines.
type plain struct {
	*file
	above   record  // the fields that the lines so far have set
	block   []value // the lines since the last blank one
	listing bool    // the block is known to be of one level a line, so it is not held
	last    record  // the last level
	below   *value  // the first line since that level which sets a rule or names a mechanic
}

func (f *file) readPlain(head []string) error {
	if f.selector != nil {
		return f.in.Errorf(0, "--select is for JSON, YAML and tables, and this is plain text")
	}
	f.Notes.Shape("plain text")
	p := &plain{file: f, above: record{sheet: isRaggedSheet(head)}}
	f.doubted = true
	from, to, err := p.takeGoal(head)
	if err != nil {
		return err
	}
	for {
		text, err := f.in.ReadLine()
		switch {
		case errors.Is(err, io.EOF):
			return cmp.Or(p.endBlock(true), p.checkBelow())
		case err != nil:
		case from <= f.in.Line && f.in.Line <= to:
			err = p.endBlock(false)
		case f.isCustom():
			err = p.addCustom(value{line: f.in.Line, text: text})
		default:
			err = p.add(value{line: f.in.Line, text: tidy(text)})
		}
		if err != nil {
			return err
		}
	}
}

// isRaggedSheet reports whether lines come from a sheet without a header whose levels differ in size: they all have as
// many cells, and those with less in them end in more blank ones.
func isRaggedSheet(head []string) bool {
	cells, blanks, sizes := map[int]bool{}, map[int]bool{}, map[int]bool{}
	for _, line := range head {
		if delimiter := string(rune(records.Delimiter(line))); len(significant([]string{line})) > 0 {
			cells[strings.Count(line, delimiter)] = true
			blanks[len(line)-len(strings.TrimRight(line, delimiter))] = true
			sizes[len(strings.ReplaceAll(line, delimiter, ""))] = true
		}
	}
	return len(cells) == 1 && len(blanks) > 1 && len(sizes) > 1
}

func (p *plain) add(line value) error {
	bare := strings.Trim(line.text, "\t ,;\"")
	switch {
	case strings.Trim(bare, "=*") == "" && bare != "*" || isFence(bare) || len(bare) > 16 && strings.Trim(bare, "-") == "":
		return p.endBlock(false)
	case len(p.block) == 1 && strings.HasPrefix(bare, "|") && frame.MatchString(bare) && !strings.ContainsAny(p.block[0].text, "0123456789"): // the header of a Markdown table
		p.dropTitle()
		return nil
	case isComment(bare) && !p.startsRow(line.text), bare[0] < 'A' && frame.MatchString(bare), records.DeclaredDelimiter(line.text) != 0:
		return nil
	case p.records == 0 && p.keys().of(bare).boardRank > 0 && !labelled.MatchString(bare) && len(p.block) <= 2 && every(p.block, p.isTitle): // the header of a single column
		p.dropTitle()
		return nil
	}
	if strings.Contains(bare, "#") || strings.Contains(bare, "//") {
		line.text = withoutRemark(line.text)
	}
	if strings.ContainsAny(bare, ":=") {
		if match := labelled.FindStringSubmatch(line.text); match != nil {
			return p.addLabelled(value{line: line.line, key: match[1], text: match[2]})
		}
	}
	if strings.ContainsAny(bare, ".)") {
		if match := numbered.FindStringSubmatch(line.text); match != nil {
			return p.addLabelled(value{line: line.line, key: match[1], text: match[2]})
		}
	}
	if !strings.Contains(bare, "/") {
		if number, labels := strings.CutSuffix(bare, ":"); partLabel.MatchString(bare) || labels && isDigits(number) && p.inNumbered() {
			return p.addRow(value{line: line.line, key: number, text: "-"})
		}
		if match := heading.FindStringSubmatch(bare); match != nil {
			return p.addLabelled(value{line: line.line, key: strings.TrimSuffix(match[1], ":")})
		}
	}
	return p.addRow(line)
}

// withoutRemark cuts the comment from the end of a line. A colour such as #ff8800 is none.
func withoutRemark(line string) string {
	for _, at := range remark.FindAllStringIndex(line, -1) {
		if word := strings.FieldsFunc(line[at[0]:at[1]], isSeparator); len(word) == 0 || !hexColor.MatchString(word[0]) {
			return tidy(line[:at[0]])
		}
	}
	return line
}

// addLabelled takes a line that starts with a label, which is its key: of a row, of a rule, or a level's name.
func (p *plain) addLabelled(line value) error {
	if p.Options.Ignores(line.key) {
		p.Notes.LeaveOut(line.key)
		return nil
	}
	// Numbers label tubes as well as levels, and only the whole block shows which.
	if partLabel.MatchString(line.key) || isDigits(line.key) && !strings.Contains(line.text, "/") && (p.inNumbered() || len(p.block) == 0 && !line.empty()) {
		return p.addRow(line)
	}
	if !looksLikeBoard.MatchString(strings.Trim(line.text, "[]")) && namesMechanic(&line, wordsOf(line.key)) { // of the level on either side
		p.leaveOut(&p.above, &line)
		p.below = cmp.Or(p.below, &line)
		return nil
	}
	if err := p.endBlock(false); err != nil {
		return err
	}
	switch m := p.keys().of(line.key); {
	case m.field.inherited() && m.boardRank == 0 && line.empty():
		return &inputerr.Input{Line: line.line, Text: phrase.Quote(line.key) + " has no value; write it on the same line, or use the flag"}
	case m.field.inherited() && (m.boardRank == 0 || !looksLikeBoard.MatchString(line.text)):
		p.above = p.gather(&value{kind: object, items: []value{line}}, p.above)
		p.below = cmp.Or(p.below, &line)
	case m.field == parField && isDigits(line.text):
		return p.emit(record{err: errors.New("plain text cannot say which level a par belongs to; use JSON, or CSV with the header name,board,par")}.with(boardField, &line))
	case m.boardRank > 0 && line.empty():
	case m.field == nameField && !line.empty() && !p.several([]value{line}, &p.above):
		p.above.fields[nameField] = &line
	case line.empty():
		p.above.fields[nameField] = &value{text: line.key}
	case heading.MatchString(line.key) && !looksLikeBoard.MatchString(line.text): // Level 1: The start
		p.above.fields[nameField] = &value{text: line.key + ": " + line.text}
	default:
		if m.boardRank == 0 {
			p.above.fields[nameField] = &value{text: line.key}
		}
		return p.emitLine(&line)
	}
	return nil
}

func (p *plain) inNumbered() bool { return len(p.block) > 0 && isDigits(p.block[len(p.block)-1].key) }

func (p *plain) addRow(line value) error {
	if !p.listing && len(p.block) == 0 && strings.Contains(line.text, "/") {
		p.listing = p.several([]value{line}, &p.above)
	}
	if p.listing {
		return p.emitLine(&line)
	}
	if p.block = append(p.block, line); len(p.block) < maxBlock {
		return nil
	}
	p.listing = true
	return p.endLines()
}

// endBlock emits the level or levels of the lines since the last blank one.
func (p *plain) endBlock(endOfFile bool) error {
	p.listing = false
	if len(p.block) > 0 && counter.MatchString(p.block[0].text) && (len(p.block) == 1 || len(strings.Fields(p.block[1].text)) != 2) {
		p.block = p.block[1:]
	}
	switch {
	case len(p.block) == 0:
		return nil
	case len(p.block) == 1 && p.records == 0 && !endOfFile && p.isTitle(p.block[0]):
		p.dropTitle()
		return nil
	case len(p.block) == 1 || p.several(p.block, &p.above):
		return p.endLines()
	}
	r := p.above.with(boardField, &value{kind: list, line: p.block[0].line, items: p.block})
	r.block, r.first, r.sheet = true, p.records == 0, false
	if rest := (&value{kind: list, line: p.block[1].line, items: p.block[1:]}); p.isCaption(p.block[0], rest, &r) {
		name := strings.Trim(p.block[0].text, "\t,;\"")
		if r = r.with(boardField, rest); !isDigits(name) || p.numbersLevel(name) {
			r.fields[nameField] = &value{text: name}
		}
	}
	p.block, p.above = nil, p.above.inner()
	return p.emit(r)
}

func (p *plain) emit(r record) error {
	p.last, p.below = r, nil
	return p.file.emit(r)
}

func (p *plain) dropTitle() {
	for _, line := range p.block {
		p.Notes.LeaveOutLine(line.line)
	}
	p.block = nil
}

// isCaption reports whether a line is no part of the level below it, which is whole only without it. A number may count
// tubes that are not listed, so it is a caption only if it counts those that are, or the levels of the file.
func (p *plain) isCaption(line value, below *value, r *record) bool {
	isWords := p.isTitle(line) && !strings.ContainsFunc(line.text, unicode.IsDigit)
	isCount := line.text == strconv.Itoa(len(below.items)) || p.numbersLevel(line.text)
	return len(below.items) > 1 && (isWords || isCount) && !reads(p.Dialect, r.fields[boardField], r) && reads(p.Dialect, below, r)
}

// numbersLevel reports whether a text is the place of the next level in the file, counted from 1 or from 0.
func (p *plain) numbersLevel(text string) bool {
	return text == strconv.Itoa(p.levels+1) || text == strconv.Itoa(p.levels)
}

// isTitle reports whether a line is words, not a level.
func (p *plain) isTitle(line value) bool {
	words := strings.Fields(strings.Trim(line.text, "\t,;\""))
	return len(words) > 0 && !strings.ContainsAny(strings.Join(words, ""), "/;|") && !p.several([]value{line}, &p.above) &&
		countFunc(words, func(word string) bool { return strings.ContainsFunc(word, unicode.IsLower) })*2 > len(words)-1
}

func (p *plain) endLines() error {
	lines := p.block
	p.block = nil
	for i := range lines {
		if err := p.emitLine(&lines[i]); err != nil {
			return err
		}
	}
	return nil
}

// emitLine emits a line that is a whole level, perhaps after its name as in a table without a header.
func (p *plain) emitLine(line *value) error {
	if isComment(line.text) && counter.MatchString(line.text) {
		return nil
	}
	r := p.above.with(boardField, line)
	p.above = p.above.inner()
	if isDigits(line.key) {
		r.fields[nameField] = &value{text: line.key}
	}
	if !strings.ContainsAny(line.text, "\t;,") {
		return p.emit(r)
	}
	cells, _ := records.Fields(nil, line.text, cmp.Or(records.Delimiter(line.text), ','))
	cells = slices.DeleteFunc(cells, func(cell string) bool { return cell == "" })
	at := slices.IndexFunc(cells, func(cell string) bool {
		return strings.ContainsAny(cell, "/,") && p.several([]value{{text: cell}}, &r) && (strings.Count(cell, "/") != 1 || strings.Contains(cell, " "))
	})
	switch {
	case at < 0 || countFunc(cells, func(cell string) bool { return strings.ContainsAny(cell, "/,") }) > 1:
	case len(cells) == 1:
		r.fields[boardField] = &value{text: cells[0]}
	case len(cells) == 2 && at == 1:
		r.fields[nameField], r.fields[boardField] = &value{text: cells[0]}, &value{text: cells[1]}
	default:
		r.err = errors.New("the line has other cells beside its board; name the columns in a first line, such as name,board,par")
	}
	return p.emit(r)
}
