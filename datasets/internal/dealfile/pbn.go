package dealfile

import (
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/puzzlemill/puzzlemill/internal/inputerr"
	"github.com/puzzlemill/puzzlemill/internal/phrase"
	"github.com/puzzlemill/puzzlemill/puzzle/cards"
)

var compass = []string{"North", "East", "South", "West"}

var (
	pbnTag  = regexp.MustCompile(`\[\s*(\w+)\s*"((?:[^"\\]|\\.)*)"\s*\]`)
	pbnHand = regexp.MustCompile(`(?i)(^|[\s:",;|])[-0-9TJQKA]*\.[-0-9TJQKA]*\.[-0-9TJQKA]*\.[-0-9TJQKA]*`)
)

// remembered is how many boards are kept, at least, to know one when it comes again from another table.
const remembered = 1 << 18

func hasTag(r record) bool { return strings.HasPrefix(r.text, "[") && pbnTag.MatchString(r.text) }

// isPBN reports whether a file is Portable Bridge Notation, or lines that hold just its deals.
func isPBN(sample []record) bool {
	return slices.ContainsFunc(sample[:min(len(sample), 200)], func(r record) bool {
		return hasTag(r) || strings.Count(r.text, ".") >= 9 && len(pbnHand.FindAllString(r.text, 3)) == 3
	})
}

// A board is a deal under its number.
type board struct {
	number string
	seats  [13]byte // two bits for each card
}

type pbn struct {
	records *records
	tagged  bool
	started bool // whether a bare deal has been read, after which there are no more titles

	comment       bool   // inside braces
	number, deal  string // the latest Board and Deal tags
	numbered      bool   // whether the game at hand has a Board tag
	line          int    // of its Deal tag, or 0
	pending       string // the rest of a line that held the end of one game and the start of the next
	pendingLine   int
	recent, older map[board]bool
	faces         [52]cards.Card
}

func newPBN(records *records) *pbn {
	return &pbn{records: records, tagged: slices.ContainsFunc(records.sample, hasTag), recent: map[board]bool{}}
}

func (p *pbn) next() ([]cards.Card, int, error) {
	read := p.bareGame
	if p.tagged {
		read = p.game
	}
	for {
		number, deal, line, err := read()
		if err != nil {
			return nil, 0, err
		}
		b := board{number: number}
		if err := p.parse(deal); err != nil {
			return nil, 0, p.records.errorAt(line, err)
		}
		for i, card := range p.faces {
			b.seats[card/4] |= byte(i/13) << (card % 4 * 2)
		}
		if number == "" || number == "?" {
			return p.faces[:], line, nil
		}
		if !p.recent[b] && !p.older[b] {
			b.number = strings.Clone(number)
			if len(p.recent) == remembered {
				p.recent, p.older = map[board]bool{}, p.recent
			}
			p.recent[b] = true
			return p.faces[:], line, nil
		}
	}
}

// bareGame returns the next line's deal, and the first number beside it.
func (p *pbn) bareGame() (number, deal string, line int, err error) {
	for {
		r, err := p.records.next()
		if err != nil {
			return "", "", 0, err
		}
		var hands []string
		for _, w := range strings.FieldsFunc(r.text, func(c rune) bool { return c < 256 && separators[c] || c == '\u00a0' }) {
			switch {
			case strings.Count(w, ".") >= 3 || slices.Contains([]string{"-", "N:", "E:", "S:", "W:"}, w):
				hands = append(hands, w)
			case number == "" && digits.FindString(w) == w:
				number = w
			}
		}
		if blank(r.text) || r.text[0] == '%' || len(hands) < 2 && !p.started {
			number = ""
			continue
		}
		p.started = true
		return number, strings.Join(hands, " "), r.line, nil
	}
}

// game returns the next game's Board and Deal tags. A game ends at an empty line, or where one of them comes again.
func (p *pbn) game() (number, deal string, line int, err error) {
	for {
		text, at := p.pending, p.pendingLine
		ended := false
		if text == "" {
			r, err := p.records.next()
			if err != nil && (!errors.Is(err, io.EOF) || p.line == 0) {
				return "", "", 0, err
			}
			ended = err != nil || !p.comment && strings.TrimSpace(r.text) == "" && p.line != 0
			text, at = p.uncomment(r.text), r.line
		}
		if p.pending, err = p.tags(text, at); err != nil {
			return "", "", 0, p.records.errorAt(at, err)
		}
		p.pendingLine = at
		if !ended && p.pending == "" {
			continue
		}
		if p.numbered {
			number = p.number
		}
		if line, p.line, p.numbered = p.line, 0, false; line != 0 && strings.Trim(p.deal, "? ") != "" {
			return number, p.deal, line, nil
		}
		number = ""
	}
}

// tags takes in a line's tags, up to one that starts another game, from which on it returns the line.
func (p *pbn) tags(text string, line int) (rest string, err error) {
	if !strings.Contains(text, "[") {
		return "", nil
	}
	found := pbnTag.FindAllStringSubmatchIndex(text, -1)
	if len(found) == 0 && strings.HasPrefix(strings.ToLower(strings.TrimLeft(text, "[ \t"))+" ", "deal ") {
		return "", inputerr.Inputf(`the Deal tag is damaged; it should look like [Deal "N:AKQ.J32.T98.7654 ..."]`)
	}
	for _, at := range found {
		name, value := strings.ToLower(text[at[2]:at[3]]), strings.TrimSpace(text[at[4]:at[5]])
		if name == "board" && p.numbered || name == "deal" && p.line != 0 {
			return text[at[0]:], nil
		}
		inherited := value == "#" // from the game before
		value = strings.TrimPrefix(value, "##")
		switch name {
		case "board":
			p.numbered = true
			if !inherited {
				p.number = value
			}
		case "deal":
			p.line = line
			if !inherited {
				p.deal = value
			}
		}
	}
	return "", nil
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
			return inputerr.Inputf("%s's hand %s %v; mend or remove the deal", compass[seat], phrase.Quote(hand), err)
		}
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
