package dealfile

import (
	"errors"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/puzzlemill/puzzlemill/datasets/internal/records"
	"github.com/puzzlemill/puzzlemill/puzzle/cards"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
)

var compass = []cards.Group{{Name: "North", Size: 13}, {Name: "East", Size: 13}, {Name: "South", Size: 13}, {Name: "West", Size: 13}}

var (
	pbnTag   = regexp.MustCompile(`\[\s*(\w+)\s*"((?:[^"\\]|\\.)*)"\s*\]`)
	firstTag = regexp.MustCompile(`(?m)^` + pbnTag.String())
	dealTag  = regexp.MustCompile(`(?i)^\[\s*deal\b`)
	pbnHand  = regexp.MustCompile(`(?i)(^|[\s:",;|])[-0-9TJQKA]*\.[-0-9TJQKA]*\.[-0-9TJQKA]*\.[-0-9TJQKA]*`)
)

// isPBN reports whether a file is Portable Bridge Notation, or lines that hold just its deals.
func isPBN(sample []record) bool {
	return hasTags(sample) || slices.ContainsFunc(sample[:min(len(sample), 200)], func(r record) bool {
		return strings.Count(r.text, ".") >= 9 && len(pbnHand.FindAllString(r.text, 3)) == 3
	})
}

// hasTags reports whether one of the first lines starts a tag, which may end on a later one.
func hasTags(sample []record) bool {
	var head strings.Builder
	for _, r := range sample[:min(len(sample), 200)] {
		head.WriteString(r.text + "\n")
	}
	return firstTag.MatchString(head.String())
}

type pbn struct {
	source  *source
	by      string // the tag or the column that the log is split by
	tagged  bool
	header  []string // of bare deals in a table
	started bool     // whether a bare deal has been read, after which there are no more titles

	comment     bool              // inside braces
	tags        map[string]string // the latest Board and Deal tags, and that of by
	inGame      map[string]bool   // which of them the game at hand has
	line        int               // of its Deal tag
	pending     string            // the start of a tag, or the rest of a line that held the end of a game
	pendingLine int
	faces       [52]cards.Card
}

func newPBN(source *source, options Options) (*pbn, error) {
	if len(options.Columns) > 0 || options.Table.Cards != "" || options.Table.Groups != "" || options.Ordered {
		return nil, inputerr.Inputf("PBN gives four sorted hands of 13; leave out --columns, --cards, --groups and --ordered")
	}
	source.Notes.Shape("PBN")
	p := &pbn{source: source, by: strings.ToLower(options.By), tagged: hasTags(source.sample), tags: map[string]string{}, inGame: map[string]bool{}}
	return p, nil
}

func (p *pbn) identify(sample []deal) *loggedDeals { return findBoards(sample) }

func (p *pbn) next() (deal, error) {
	read := p.bareGame
	if p.tagged {
		read = p.game
	}
	d, hands, err := read()
	if err == nil && d.err == nil {
		d.faces, d.groups, d.err = p.faces[:], compass, p.parse(hands)
	}
	return d, err
}

// bareGame returns the next line's hands. Its board number is the first number beside them, unless the word before
// that or a header calls it a table or the like.
func (p *pbn) bareGame() (d deal, hands string, err error) {
	for {
		r, err := p.source.next()
		if err != nil {
			return deal{}, "", err
		}
		var found, others []string
		for _, w := range strings.FieldsFunc(r.text, func(c rune) bool { return c < 256 && separators[c] || c == '\u00a0' }) {
			if strings.Count(w, ".") >= 3 || slices.Contains([]string{"-", "N:", "E:", "S:", "W:"}, w) {
				found = append(found, w)
			} else {
				others = append(others, w)
			}
		}
		switch {
		case blank(r.text) || r.text[0] == '%':
		case len(found) < 2 && !p.started:
			p.header = others
		default:
			p.started = true
			return p.describe(r.line, others), strings.Join(found, " "), nil
		}
	}
}

// describe finds a bare deal's board number and subset among the words beside it.
func (p *pbn) describe(line int, others []string) deal {
	d := deal{line: line, others: []string{""}}
	for i, text := range others {
		name := ""
		if i > 0 && !digits.MatchString(others[i-1]) {
			name = strings.TrimRight(others[i-1], ":=")
		}
		if i < len(p.header) && len(others) < len(p.header) {
			name = p.header[i]
		}
		if p.by != "" && (records.SameName(name, p.by) || p.by == strconv.Itoa(i+1)) {
			d.subset = text
		}
		if d.others[0] == "" && digits.FindString(text) == text && !placeWords.MatchString(name) && !seedWords.MatchString(name) {
			d.others[0] = text
		}
	}
	return d
}

// game returns the next game's Deal tag. A game ends at an empty line, or where its Board or Deal tag comes again.
func (p *pbn) game() (d deal, hands string, err error) {
	for {
		text, at, ended := p.pending, p.pendingLine, false
		if !pbnTag.MatchString(text) {
			r, err := p.source.next()
			if err != nil && (!errors.Is(err, io.EOF) || !p.inGame["deal"] && text == "") {
				return deal{}, "", err
			}
			ended = err != nil || !p.comment && strings.TrimSpace(r.text) == ""
			more := p.uncomment(r.text)
			if text != "" && (ended || strings.HasPrefix(strings.TrimSpace(more), "[") || len(text) > records.MaxLine) {
				p.pending, p.pendingLine = more, r.line
				if dealTag.MatchString(text) {
					clear(p.inGame)
					return deal{line: at, err: inputerr.Inputf(`the Deal tag is damaged; it should look like [Deal "N:AKQ.J32.T98.7654 ..."]`)}, "", nil
				}
				text = ""
			}
			if text == "" {
				at = r.line
			}
			text += " " + more
		}
		another := p.takeTags(text, at)
		if !another && (!ended || !p.inGame["deal"]) {
			continue
		}
		d, hands = deal{line: p.line, others: []string{strings.Trim(p.tag("board"), "?")}, subset: p.tag(p.by)}, p.tag("deal")
		if strings.Trim(hands, "? ") == "" && p.inGame["deal"] {
			p.source.Notes.LeaveOutLine(p.line)
		}
		clear(p.inGame)
		if strings.Trim(hands, "? ") != "" {
			return d, hands, nil
		}
	}
}

// tag returns the value that the game at hand gives a tag, or "".
func (p *pbn) tag(name string) string {
	if p.inGame[name] {
		return p.tags[name]
	}
	return ""
}

// takeTags takes in some text's tags, and reports whether it stopped at one that starts another game. What it has not
// taken, that or a tag that is not yet closed, is left pending.
func (p *pbn) takeTags(text string, line int) (another bool) {
	p.pending, p.pendingLine = "", line
	if !strings.Contains(text, "[") {
		return false
	}
	end := 0
	for _, at := range pbnTag.FindAllStringSubmatchIndex(text, -1) {
		name, value := strings.ToLower(text[at[2]:at[3]]), strings.TrimSpace(text[at[4]:at[5]])
		end = at[1]
		switch {
		case name != "board" && name != "deal" && name != p.by:
			continue
		case p.inGame[name] && (name != p.by || p.inGame["deal"]):
			p.pending = text[at[0]:]
			return true
		case name == "deal":
			p.line = line
		}
		p.inGame[name] = true
		if value != "#" { // which stands for the value in the game before
			p.tags[name] = strings.TrimPrefix(value, "##")
		}
	}
	if open := strings.IndexByte(text[end:], '['); open >= 0 {
		p.pending = text[end+open:]
	}
	return false
}

// uncomment removes a line's comments: from % in the first column or ; to its end, and in braces over any lines.
func (p *pbn) uncomment(line string) string {
	if !p.comment && strings.HasPrefix(line, "%") {
		return ""
	}
	var kept strings.Builder
	quoted, escaped := false, false
	for _, c := range []byte(line) {
		switch {
		case p.comment:
			p.comment = c != '}'
			continue
		case quoted:
			quoted, escaped = escaped || c != '"', !escaped && c == '\\'
		case c == ';':
			return kept.String()
		case c == '{':
			p.comment = true
			continue
		case c == '"':
			quoted = true
		}
		kept.WriteByte(c)
	}
	return kept.String()
}
