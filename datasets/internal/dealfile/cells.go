package dealfile

import (
	"regexp"
	"slices"
	"strings"

	"github.com/puzzlemill/puzzlemill/datasets/internal/records"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
)

// A syntax splits a record into cells. A cell holds one card, a list of cards, or something else such as an id.
type syntax struct {
	delimiter byte     // of CSV, or 0 for words
	objects   *objects // for JSON objects
	runs      runColumns
}

// slash divides hands in the CSV that puzzlemill exports.
const slash = " / "

// hasSlash also finds the slash at a cell's end, beside an empty seat.
func hasSlash(cell string) bool {
	return strings.Contains(cell, "/") && strings.Contains(" "+cell+" ", slash)
}

var (
	bracketedList = regexp.MustCompile(`^[^"]*[\[({][^\])}]*,`)
	jsonObject    = regexp.MustCompile(`^\{\s*"`)
	numberThenBar = regexp.MustCompile(`^[0-9]+,[^,|]*[^0-9,| ][^,|]*\|`)
)

// syntaxOf returns the syntax that most of the sample has.
func syntaxOf(sample []record, options Options) syntax {
	if share(sample, func(r record) bool { return jsonObject.MatchString(r.text) }) > 0.5 {
		return syntax{objects: &objects{columns: map[string]int{}, asked: slices.Concat(options.Columns, options.Ignore)}}
	}
	if len(sample) == 0 {
		return syntax{}
	}
	delimiter := commonest(sample, func(r record) byte {
		if bracketedList.MatchString(r.text) {
			return 0
		}
		delimiter := records.Delimiter(r.text)
		if delimiter == 0 && strings.Contains(r.text, slash) {
			return '/'
		}
		if delimiter == 0 && strings.Contains(options.Table.Cards, r.text) { // one name, which may hold spaces
			return ','
		}
		return delimiter
	})
	// Bars may divide one cell of CSV into hands, as a header or an id before them shows.
	if delimiter == '|' && share(sample, func(r record) bool { return strings.Contains(r.text, ",") }) > 0.9 {
		first, last := sample[0].text, sample[len(sample)-1].text
		if !strings.Contains(first, "|") && strings.Count(first, ",") == strings.Count(last, ",") || numberThenBar.MatchString(last) {
			delimiter = ','
		}
	}
	return syntax{delimiter: delimiter}
}

func (s syntax) name() string {
	switch {
	case s.objects != nil:
		return "JSON objects"
	case s.delimiter == 0:
		return "lists"
	}
	return "a table"
}

// split returns a record's cells, in the place of those of the last.
func (s syntax) split(cells []string, record string) (_ []string, err error) {
	switch {
	case s.objects != nil:
		cells, err = s.objects.split(cells, record)
	case s.delimiter == 0:
		cells = words(cells, record)
	default:
		cells, err = fields(cells, record, s.delimiter)
	}
	for _, column := range s.runs.columns {
		if column < len(cells) {
			cells[column] = s.runs.spaced(cells[column])
		}
	}
	return cells, err
}

// fields splits a line of CSV. A caption before the first card, as in "Deal 7: As, Kd", is a cell of its own.
func fields(cells []string, record string, delimiter byte) ([]string, error) {
	cells, closed := records.Fields(cells, record, delimiter)
	if !closed {
		return nil, inputerr.Inputf("a quote is not closed; each deal must be on one line")
	}
	if caption, first, captioned := strings.Cut(cells[0], ": "); captioned && !strings.Contains(record, `"`) {
		cells = slices.Replace(cells, 0, 1, caption, strings.TrimSpace(first))
	}
	return cells, nil
}

// partsOf appends the groups that a cell is divided into, by bars or slashes or as a list of lists.
func partsOf(parts []string, cell string) []string {
	switch {
	case strings.HasSuffix(cell, partEnd):
		return slices.AppendSeq(parts, strings.SplitSeq(strings.TrimSuffix(cell, partEnd), partEnd))
	case isListOfLists(cell):
		return words(parts, cell)
	case hasSlash(cell):
		return slices.AppendSeq(parts, strings.SplitSeq(" "+cell+" ", slash))
	case strings.Contains(cell, "|") && len(cardsOf(nil, cell)) > strings.Count(cell, "|")+1:
		return slices.AppendSeq(parts, strings.SplitSeq(cell, "|"))
	}
	return append(parts, cell)
}

// isListOfLists reports whether a cell is like [[1, 2], [3, 4]], or like ["As Kd", "2c 7h"].
func isListOfLists(cell string) bool {
	if !strings.HasPrefix(cell, "[") {
		return false
	}
	first, _, _ := strings.Cut(strings.TrimLeft(cell, `[", `), `"`)
	card, rest, several := strings.Cut(first, " ")
	next, _, _ := strings.Cut(rest, " ")
	return strings.Count(cell, "[") > 1 || strings.HasPrefix(cell, `["`) && several && isSpelledCard(card) && isSpelledCard(next)
}

// cardsOf appends the text of each card in a cell.
func cardsOf(texts []string, cell string) []string {
	if strings.HasSuffix(cell, partEnd) || hasSlash(cell) || isListOfLists(cell) {
		for _, part := range partsOf(nil, cell) {
			texts = cardsOf(texts, part)
		}
		return texts
	}
	start := len(texts)
	if strings.Contains(cell, ",") && namesWithSpaces.MatchString(cell) && !isSpelledCard(cell[:strings.IndexAny(cell, " ,")]) {
		texts, _ = records.Fields(texts, cell, ',')
	} else {
		texts = words(texts, cell)
	}
	if strings.Contains(cell, "null") && !strings.Contains(cell, `"null"`) || strings.Contains(cell, `""`) { // a card that was not dealt
		texts = texts[:start+len(slices.DeleteFunc(texts[start:], func(text string) bool { return text == "null" || text == "" }))]
	}
	if len(texts) > start+1 && len(texts[start]) < 4 && len(texts[len(texts)-1]) < 4 {
		return texts // the usual list, of cards or numbers
	}
	listed := slices.Clone(texts[start:])
	texts = texts[:start]
	if len(listed) == 1 && isEmpty(listed[0]) {
		return texts
	}
	if len(listed) > 1 && len(listed) <= 3 && labelOf(strings.Join(listed, " ")).kind == playing {
		return append(texts, strings.Join(listed, " ")) // Ace of spades
	}
	for _, text := range listed {
		texts = splitRun(texts, text)
	}
	return texts
}

var namesWithSpaces = regexp.MustCompile(`^([^\["'({|,]+,)* *\pL[^\["'({|, ]* [^\["'({|, ][^\["'({|]*$`)

func isSpelledCard(text string) bool { return labelOf(text).kind != word }

// isEmpty reports whether a cell stands for no cards, as for an empty seat.
func isEmpty(cell string) bool {
	return len(cell) <= 4 && slices.Contains([]string{"", "-", "--", "—", "null", "none", "n/a", "nan"}, strings.ToLower(cell))
}
