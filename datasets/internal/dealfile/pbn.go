package dealfile

import (
	"cmp"
	"errors"
	"io"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/puzzlemill/puzzlemill/datasets/internal/records"
	"github.com/puzzlemill/puzzlemill/puzzle/cards"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
)

var compass = []cards.Group{{Name: "North", Size: 13}, {Name: "East", Size: 13}, {Name: "South", Size: 13}, {Name: "West", Size: 13}}

var (
	pbnTag   = regexp.MustCompile(`\[\s*(\w+)\s*"((?:[^"\\]|\\.)*)"\s*\]`)
	firstTag = regexp.MustCompile(`(?m)^` + pbnTag.String())
	dealTag  = regexp.MustCompile(`(?i)\[\s*deal\b`)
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

	comment  bool              // inside braces
	previous map[string]string // each tag's value in the nearest game that had it, for which # stands
	standing map[string]string // the values that were given after ##, for the later games that lack the tag
	faces    [52]cards.Card
}

func newPBN(source *source, options Options) (*pbn, error) {
	if len(options.Columns) > 0 || options.Table.Cards != "" || options.Table.Groups != "" || options.Ordered || options.Table.WithReplacement {
		return nil, inputerr.Inputf("PBN gives four sorted hands of 13; leave out --columns, --cards, --groups, --ordered and --with-replacement")
	}
	source.Notes.Shape("PBN")
	return &pbn{
		source: source, by: strings.ToLower(options.By), tagged: hasTags(source.sample),
		previous: map[string]string{}, standing: map[string]string{},
	}, nil
}

func (p *pbn) next() (deal, error) {
	read := p.bareGame
	if p.tagged {
		read = p.game
	}
	d, hands, err := read()
	if err == nil && d.err == nil {
		d.faces, d.groups, d.err = p.faces[:], compass, p.parse(hands)
	}
	if d.isBoard || p.tagged {
		d.text = d.id() + "\n" + keyOf(d.faces)
	}
	return d, err
}

// bareGame returns the next line's hands.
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
			return p.describe(r, others), strings.Join(found, " "), nil
		}
	}
}

// describe finds a bare deal's subset and board number among the words beside it. A word is named by the header or by
// the word before it. A number with no name is no board's: it may as well count the hands of a server that has restarted.
func (p *pbn) describe(r record, others []string) deal {
	d := deal{line: r.line, text: r.text, others: others}
	for i, text := range others {
		name := ""
		if i < len(p.header) && len(others) < len(p.header) {
			name = p.header[i]
		} else if i > 0 {
			name = strings.TrimRight(others[i-1], ":=")
		}
		if p.by != "" && (records.SameName(name, p.by) || p.by == strconv.Itoa(i+1)) {
			d.subset = text
		}
		if records.SameName(name, "board") {
			d.others, d.isBoard = []string{text}, true
		}
	}
	return d
}

// game returns the next game's Deal tag.
func (p *pbn) game() (d deal, hands string, err error) {
	for {
		text, line, err := p.gameText()
		if err != nil {
			return deal{}, "", err
		}
		lineAt := func(offset int) int { return line + strings.Count(text[:offset], "\n") }
		tags, dealsAt := p.tagsOf(text)
		switch damaged := dealTag.FindStringIndex(text); {
		case len(dealsAt) > 2:
			return deal{}, "", p.source.Errorf(lineAt(dealsAt[1]), noEmptyLine)
		case len(dealsAt) == 2:
			p.source.Notes.LeaveOutLine(lineAt(dealsAt[1]))
		case dealsAt == nil && damaged != nil:
			return deal{line: lineAt(damaged[0]), err: inputerr.Inputf(`the Deal tag is damaged; it should look like [Deal "N:AKQ.J32.T98.7654 ..."]`)}, "", nil
		}
		if dealsAt != nil {
			line = lineAt(dealsAt[0])
		}
		if board := strings.Trim(tags["board"], "?"); strings.Trim(tags["deal"], "? ") != "" {
			return deal{line: line, others: []string{board}, isBoard: board != "", subset: tags[p.by]}, tags["deal"], nil
		} else if dealsAt != nil {
			p.source.Notes.LeaveOutLine(line)
		}
	}
}

const noEmptyLine = "one game has many Deal tags, of which PBN counts only the first; put an empty line before each game"

// gameText returns the lines up to the next empty one, without their comments, and the number of the first.
func (p *pbn) gameText() (_ string, first int, _ error) {
	var text strings.Builder
	for {
		r, err := p.source.next()
		ended := errors.Is(err, io.EOF) || err == nil && !p.comment && strings.TrimSpace(r.text) == ""
		switch {
		case ended && text.Len() > 0:
			return text.String(), first, nil
		case err != nil:
			return "", 0, err
		case text.Len() > records.MaxLine:
			return "", 0, p.source.Errorf(first, "this game is longer than the limit of 1 MB; put an empty line before each game")
		case !ended:
			first = cmp.Or(first, r.line)
			text.WriteString(p.uncomment(r.text) + "\n")
		}
	}
}

// tagsOf returns the values of a game's Board and Deal tags and that of --by, and where each different Deal tag starts.
// It follows the standard: a tag that comes again within a game is ignored (section 3.4), and values are inherited
// through # and ## (section 4.8).
func (p *pbn) tagsOf(text string) (tags map[string]string, dealsAt []int) {
	tags = map[string]string{}
	matches := pbnTag.FindAllStringSubmatchIndex(text, -1)
	for _, at := range matches {
		name, value := strings.ToLower(text[at[2]:at[3]]), strings.TrimSpace(text[at[4]:at[5]])
		earlier, again := tags[name]
		if name == "deal" && (!again || value != earlier) {
			dealsAt = append(dealsAt, at[0])
		}
		if again || name != "board" && name != "deal" && name != p.by {
			continue
		}
		if rest, stands := strings.CutPrefix(value, "##"); stands {
			value, p.standing[name] = rest, rest
		} else if value == "#" {
			value = p.previous[name]
		}
		tags[name] = value
	}
	for name, value := range p.standing {
		if _, given := tags[name]; !given && matches != nil {
			tags[name] = value
		}
	}
	maps.Copy(p.previous, tags)
	return tags, dealsAt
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

// parse reads a deal into faces, North's first. One hand may be "-", since the others settle it.
func (p *pbn) parse(deal string) error {
	first, deal := 0, strings.ToUpper(deal)
	if seat, hands, named := strings.Cut(deal, ":"); named {
		if first, deal = strings.Index("NESW", seat), hands; first < 0 || len(seat) != 1 {
			return inputerr.Inputf("the deal starts with %s, which is no seat; write N:, E:, S: or W:", phrase.Quote(seat+":"))
		}
	}
	hands := strings.Fields(deal)
	if len(hands) != 4 {
		return inputerr.Inputf("a deal needs four hands like AKQ.J32.T98.7654, and this line has %d; mend or remove it", len(hands))
	}
	var held [52]bool
	var unknown []cards.Card
	for i, hand := range hands {
		seat := (first + i) % 4
		faces := p.faces[13*seat:][:13]
		if hand == "-" && unknown == nil {
			unknown = faces
			continue
		}
		if err := parseHand(faces, hand, &held); err != nil {
			return inputerr.Inputf("%s's hand %s %v; mend or remove the deal", compass[seat].Name, phrase.Quote(hand), err)
		}
		slices.Sort(faces)
	}
	for card := range held {
		if !held[card] {
			unknown[0], unknown = cards.Card(card), unknown[1:]
		}
	}
	return nil
}

func parseHand(faces []cards.Card, hand string, held *[52]bool) error {
	suits := strings.Split(strings.ReplaceAll(hand, "10", "T"), ".")
	if len(suits) != 4 {
		return inputerr.Inputf("is not four suits with dots between")
	}
	count := 0
	for suit, ranks := range suits {
		for _, rank := range strings.Trim(ranks, "-") {
			value := strings.IndexRune("23456789TJQKA", rank)
			if value < 0 {
				return inputerr.Inputf("holds the unknown card %s", phrase.Quote(string(rank)))
			}
			card := cards.Suit(suit).Of(value + 2)
			if held[card] {
				return inputerr.Inputf("holds the repeated card %v", card)
			}
			held[card] = true
			if count < len(faces) {
				faces[count] = card
			}
			count++
		}
	}
	if count != len(faces) {
		return inputerr.Inputf("holds %d cards, not 13", count)
	}
	return nil
}
