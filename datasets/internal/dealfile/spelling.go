package dealfile

import (
	"cmp"
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/puzzlemill/puzzlemill/datasets/internal/records"
	"github.com/puzzlemill/puzzlemill/puzzle/cards"
)

// spellings holds every way to write a playing card, in lower case and without punctuation.
var spellings = func() map[string]cards.Card {
	all := map[string]cards.Card{}
	for suit, suitNames := range []string{
		"s spade spades ♠ ♤ 黑桃", "h heart hearts ♥ ♡ 红桃 红心 紅桃 紅心", "d diamond diamonds ♦ ♢ 方块 方片 方塊", "c club clubs ♣ ♧ 梅花",
	} {
		for i, rankNames := range []string{
			"2 02 two", "3 03 three", "4 04 four", "5 05 five", "6 06 six", "7 07 seven", "8 08 eight", "9 09 nine", "t 10 ten",
			"j jack", "q queen", "k king", "a ace",
		} {
			card := cards.Suit(suit).Of(i + 2)
			for suitName := range strings.FieldsSeq(suitNames) {
				for rankName := range strings.FieldsSeq(rankNames) {
					all[rankName+suitName], all[suitName+rankName] = card, card
				}
			}
		}
	}
	for joker, sizes := range map[cards.Card]string{cards.SmallJoker: "small little black b 1", cards.BigJoker: "big large red r 2"} {
		for size := range strings.FieldsSeq(sizes) {
			all["joker"+size], all[size+"joker"] = joker, joker
		}
	}
	all["bj"], all["小王"], all["rj"], all["大王"] = cards.SmallJoker, cards.SmallJoker, cards.BigJoker, cards.BigJoker
	return all
}()

// fillers are the words of "Ace of spades" and of {"rank": "A", "suit": "s"} that say nothing.
var fillers = strings.NewReplacer("of", "", "rank", "", "value", "", "suit", "")

func playingCard(label string) (cards.Card, bool) {
	bare := strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.Is(unicode.So, r) {
			return unicode.ToLower(r)
		}
		return -1
	}, label)
	card, known := spellings[fillers.Replace(bare)]
	return card, known
}

// A kind is what a label looks like.
type kind int

const (
	word kind = iota
	number
	playing
)

// A label is a cell's text in a form that is the same for all its spellings.
type label struct {
	kind  kind
	text  string
	value int // of a number, or a playing card's face
}

func kindOf(l label) kind { return l.kind }

func textOf(l label) string { return l.text }

func isPlaying(l label) bool { return l.kind == playing }

func numberLabel(value int) label { return label{number, strconv.Itoa(value), value} }

// doubleZero is not 0, since a roulette wheel has both.
var doubleZero = label{number, "00", 0}

func labelOf(cell string) label {
	if strings.Contains(cell, `\u`) { // as Python's json module writes ♠
		if plain, err := jsontext.AppendUnquote(nil, []byte(`"`+cell+`"`)); err == nil {
			cell = string(plain)
		}
	}
	if cell == doubleZero.text {
		return doubleZero
	}
	// Numerical libraries write whole numbers as 17.0 or 1.7e+01.
	if x, err := strconv.ParseFloat(cell, 64); err == nil && x == math.Trunc(x) && math.Abs(x) < 1e15 &&
		(strings.ContainsAny(cell, ".+") || !strings.ContainsAny(cell, "eExX_")) {
		return numberLabel(int(x))
	}
	if card, known := playingCard(cell); known {
		return label{playing, card.String(), int(card)}
	}
	if caption, value := cutCaption(cell); caption != "" {
		if card, known := playingCard(value); known {
			return label{playing, card.String(), int(card)}
		}
	}
	return label{word, cell, 0}
}

var digits = regexp.MustCompile(`[0-9]+`)

// naturally orders numbers by value, and words with their numbers by value too: card2 comes before card10.
func naturally(a, b label) int {
	if a.kind == number && b.kind == number {
		return cmp.Or(cmp.Compare(a.value, b.value), strings.Compare(a.text, b.text))
	}
	return records.Naturally(a.text, b.text)
}

// maxSpellings bounds an index, which a file could otherwise grow for ever.
const maxSpellings = 1 << 14

// An index finds a deck's faces by their text, and remembers each spelling that it has met. Most cards are written in
// one or two bytes, and those it finds without hashing.
type index struct {
	long  map[string]cards.Card
	short []cards.Card // each face plus 1
}

func newIndex(d deck) index {
	x := index{map[string]cards.Card{}, make([]cards.Card, 2<<16)}
	for face, l := range d.faces {
		x.long[l.text] = cards.Card(face)
	}
	return x
}

func (x index) find(spelling string) (cards.Card, bool) {
	slot := new(cards.Card)
	if n := len(spelling); (n == 1 || n == 2) && x.short != nil {
		if slot = &x.short[(n-1)<<16|int(spelling[0])<<8|int(spelling[n-1])]; *slot > 0 {
			return *slot - 1, true
		}
	}
	face, known := x.long[spelling]
	if !known {
		if face, known = x.long[labelOf(spelling).text]; known && len(x.long) < maxSpellings {
			x.long[strings.Clone(spelling)] = face
		}
	}
	if known {
		*slot = face + 1
	}
	return face, known
}
