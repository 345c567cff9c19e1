package dealfile

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/puzzlemill/puzzlemill/puzzle/cardrank"
	"github.com/puzzlemill/puzzlemill/puzzle/cards"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
)

// A deck is the faces that a file's cards may have, in their unshuffled order.
type deck struct {
	faces   []label
	copies  []int  // by face
	playing bool   // the faces are those of a fresh deck of 52 or 54
	listed  string // as cards.Spec's Cards, if the copies are uneven or the user gave them
	whole   bool   // most lines hold all of it
	flat    bool   // a line is one list of cards, though their columns may have the names of groups
}

func evenDeck(faces []label, copies int) deck {
	return deck{faces: faces, copies: slices.Repeat([]int{copies}, len(faces))}
}

func playingDeck(size, copies int) deck {
	var faces []label
	for face := range size {
		faces = append(faces, labelOf(cards.Card(face).String()))
	}
	d := evenDeck(faces, copies)
	d.playing = true
	return d
}

// countedDeck returns the deck with so many copies of each label.
func countedDeck(counts map[label]int) deck {
	d := deck{faces: sortedFaces(counts)}
	var items []string
	for _, l := range d.faces {
		d.copies, items = append(d.copies, counts[l]), append(items, listItem(fmt.Sprint(l.text, "*", counts[l])))
	}
	if slices.Min(d.copies) != slices.Max(d.copies) {
		d.listed = strings.Join(items, ",")
	}
	return d
}

// listedDeck returns the deck that the user listed.
func listedDeck(given cards.Spec) (deck, error) {
	rules, err := cards.NewRules(cards.Spec{Cards: given.Cards, Deck: given.Deck, Decks: given.Decks, WithReplacement: given.WithReplacement})
	if err != nil {
		return deck{}, err
	}
	d := deck{listed: given.Cards, copies: make([]int, rules.Faces())}
	for face := range rules.Faces() {
		l := labelOf(rules.Name(cards.Card(face)))
		if slices.Contains(d.faces, l) {
			return deck{}, inputerr.Inputf("--cards has %s twice; write it once, with all its copies after a *", phrase.Quote(l.text))
		}
		d.faces = append(d.faces, l)
	}
	for card := range rules.Spec().Deck * rules.Spec().Decks {
		d.copies[rules.Face(card)]++
	}
	return d, nil
}

func (d deck) size() int { return sumOf(d.copies) }

// fill puts the deck in a spec, unless the file has no deals to show one.
func (d deck) fill(spec *cards.Spec) {
	switch {
	case d.listed != "" && spec.Cards == "":
		spec.Cards, spec.Deck, spec.Decks = d.listed, d.size(), 1
	case d.listed == "" && d.faces != nil:
		spec.Cards, spec.Deck, spec.Decks = "", len(d.faces), d.copies[0]
	}
}

// labels returns the names of the faces, or nil for playing cards.
func (d deck) labels() []string {
	if d.playing {
		return nil
	}
	return mapped(d.faces, textOf)
}

// deckOf works out the deck from the sample's deals, which are all of one length. Whole says that most hold the same cards.
func deckOf(deals [][]label, whole bool, given cards.Spec) (d deck, err error) {
	shown, all := len(deals[0]), slices.Concat(deals...)
	if given.Deck > cards.MaxCards || shown > cards.MaxCards || given.Decks > cards.MaxCards {
		return deck{}, inputerr.Inputf("the deck or this line is past the limit of 1,024 cards; give each deal, or each throw of dice, a line of its own")
	}
	suited, copies := share(all, isPlaying) > 0.9, cmp.Or(given.Decks, 1)
	// Jokers that are not told apart, or have other names, make a deck of its own.
	isOther := func(l label) bool {
		return l.kind != playing && (strings.EqualFold(l.text, "joker") ||
			len(deals) >= 20 && share(deals, func(deal []label) bool { return slices.Contains(deal, l) }) > 0.9)
	}
	suited = suited && (!whole || !slices.ContainsFunc(deals[len(deals)/2], isOther))
	// With a standard deck declared, other words are to be named as the fault.
	suited = suited || !whole && (given.Deck == 52 || given.Deck == 54) && len(countsOf(all)) > given.Deck &&
		share(all, isPlaying) > 0.5
	switch standard := standardDeck(shown, given); {
	case given.Cards != "":
		d, err = listedDeck(given)
	case suited && standard.playing && (given.Deck != 0 || !whole || len(deals) < 3 || 2*len(countsOf(all)) > len(standard.faces)+26):
		d = standard
	case given.WithReplacement:
		d, err = partlyShown(deals, given)
	case suited && given.Deck == 0 && (!whole || len(deals) == 1):
		err = inputerr.Inputf("a line holds %d cards, which is not a whole deck; if they are the first cards of each, "+
			"add --deck 52 or --deck 54", shown)
	case given.Deck*copies > shown || given.Deck > 0 && !whole && len(deals) >= 20:
		d, err = partlyShown(deals, given)
	default:
		d, err = wholeDeck(deals, whole, given)
	}
	d.whole = whole && shown == d.size() && !given.WithReplacement
	if lacking := d.lacks(); err == nil && lacking != "" && given.Deck == 0 && given.Cards == "" {
		err = inputerr.Inputf("the deck lacks %s, which may be the very fault; give the size of the whole deck, as in --deck 52, "+
			"or if the game does without that card, list the others with --cards", lacking)
	}
	return d, err
}

// lacks names a card that is missing from a deck which seems meant to have it, or returns "". That is a playing card
// of which the deck holds more in another suit, or one of at most two gaps in a long run of numbers.
func (d deck) lacks() string {
	const longRun, mostGaps = 20, 2
	copies := map[label]int{}
	for face, l := range d.faces {
		copies[l] = d.copies[face]
	}
	isRun := len(d.faces) >= longRun && share(d.faces, func(l label) bool { return l.kind == number }) == 1 &&
		d.faces[len(d.faces)-1].value-d.faces[0].value < len(d.faces)+mostGaps
	suited := share(d.faces, isPlaying) > 0.9
	for face, l := range d.faces {
		if isRun && face > 0 && l.value > d.faces[face-1].value+1 {
			return strconv.Itoa(l.value - 1)
		}
		for suit := range cards.NoSuit {
			if card := cards.Card(l.value); suited && isPlaying(l) && card < cards.SmallJoker {
				if other := labelOf(suit.Of(card.Value()).String()); copies[other] < copies[l] {
					return other.text
				}
			}
		}
	}
	return ""
}

// standardDeck returns the decks of 52 or 54 that the user gave or that make up a line, or else no deck.
func standardDeck(shown int, given cards.Spec) deck {
	for _, size := range []int{52, 54} {
		copies := cmp.Or(given.Decks, 1)
		if given.Deck == 0 && given.Decks == 0 && shown%size == 0 {
			copies = shown / size
		}
		if given.Deck == size || given.Deck == 0 && shown == size*copies {
			return playingDeck(size, copies)
		}
	}
	return deck{}
}

func wholeDeck(deals [][]label, whole bool, given cards.Spec) (deck, error) {
	const fewest = 3 // deals that must agree on uneven copies, which are otherwise taken for damage
	deals = deals[:min(len(deals), 200)]
	if even := those(deals, isEven); len(even) > 0 && (!whole || len(deals) < fewest) {
		deals = even
	}
	d := countedDeck(countsOf(typical(deals, bagOf)))
	switch mark := fixedMark(deals); {
	case mark != "":
		return d, inputerr.Inputf("%s stands at the same place on every line, and is no card; put | between groups", phrase.Quote(mark))
	case len(d.faces) < 2:
		return d, inputerr.Inputf("a line holds only %s; write a deck a line, with spaces or commas between its cards, "+
			"or for dice or loot give --with-replacement and the outcomes", phrase.Quote(d.faces[0].text))
	case !whole && len(deals) >= 20 && given.Deck == 0:
		return d, inputerr.Inputf("the lines hold different cards, so they are not whole decks; if each holds the first cards of one, " +
			`give its size with --deck, or its cards with --cards, as in --cards "Land*24,Bolt*4"; for dice or loot, also add --with-replacement`)
	case !whole && d.listed != "" || len(deals) < fewest && d.listed != "":
		return evenDeck(d.faces, cmp.Or(given.Decks, 1)), nil // whose line will be refused for its repeated card
	case whole && given.Deck != 0 && given.Deck != len(d.faces) && given.Deck*cmp.Or(given.Decks, 1) != d.size():
		return d, inputerr.Inputf("a line holds %d different cards, but --deck is %d; mend the flag or leave it out", len(d.faces), given.Deck)
	case whole && given.Decks != 0 && len(deals) > 1 && slices.ContainsFunc(d.copies, func(copies int) bool { return copies%given.Decks != 0 }):
		return d, inputerr.Inputf("a line does not hold each card %d times, as --decks says; mend the flag or leave it out", given.Decks)
	}
	return d, nil
}

// fixedMark returns any punctuation that never moves, which as a card would fail a fair shuffle.
func fixedMark(deals [][]label) string {
	for at, l := range deals[0] {
		isMark := !strings.ContainsFunc(l.text, func(r rune) bool { return r > unicode.MaxASCII || unicode.IsLetter(r) || unicode.IsDigit(r) })
		if isMark && len(deals) >= 20 && share(deals, func(deal []label) bool { return deal[at] == l }) == 1 {
			return l.text
		}
	}
	return ""
}

func isEven(deal []label) bool {
	counts := countsOf(deal)
	return len(counts) > 1 && !slices.ContainsFunc(deal, func(l label) bool { return counts[l] != counts[deal[0]] })
}

// bagOf returns a key that is equal for the same labels in any order.
func bagOf(labels []label) string {
	texts := mapped(labels, textOf)
	slices.Sort(texts)
	return strings.Join(texts, "\n")
}

// sortedFaces returns playing cards in the fresh order, and any other labels in their natural one.
func sortedFaces(counts map[label]int) []label {
	faces := slices.SortedFunc(maps.Keys(counts), naturally)
	if share(faces, isPlaying) == 1 {
		slices.SortFunc(faces, func(a, b label) int { return a.value - b.value })
	}
	return faces
}

// partlyShown returns the deck of a given size whose first cards these are.
func partlyShown(deals [][]label, given cards.Spec) (deck, error) {
	const ranks = 13
	size, copies, all := given.Deck, cmp.Or(given.Decks, 1), slices.Concat(deals...)
	seen := countsOf(all)
	faces := sortedFaces(seen)
	numbers := share(all, func(l label) bool { return l.kind == number }) > 0.9
	isRank := func(l label) bool { return l.kind == number || cardrank.Value(l.text) > 0 }
	if (size == 52 || size == 54) && len(faces) == ranks+size-52 && len(all) >= 4*size && share(faces, isRank) == 1 && !given.WithReplacement {
		return deckOfRanks(faces, deals, copies)
	}
	// Numbers may be codes with gaps, such as 101 to 413. A few strays among 1 to 52 are damage.
	if len(faces) == size && (!numbers || seen[doubleZero] > 0 || share(faces, func(l label) bool { return l.value > size }) > 0.1) {
		return evenDeck(faces, copies), nil
	}
	if !numbers {
		return deck{}, inputerr.Inputf("the first lines hold %d different cards, but --deck is %d; put spaces between the cards, "+
			`or list the deck, as in --cards "Land*24,Bolt*4"`, len(faces), size)
	}
	faces = those([]label{numberLabel(0), doubleZero}, func(zero label) bool { return seen[zero] > seen[numberLabel(size)] })
	for number := 1; len(faces) < size; number++ {
		faces = append(faces, numberLabel(number))
	}
	return evenDeck(faces, copies), nil
}

// deckOfRanks returns so many decks of playing cards without their suits: four of each of 13 ranks, and any two jokers.
// Those must be named as jokers, or be the only labels that no deal holds more often than it could a joker.
// That two labels are rare proves nothing, since it may be the very fault.
func deckOfRanks(faces []label, deals [][]label, decks int) (deck, error) {
	const ranks, ace = 13, 14
	if len(faces) == ranks {
		return evenDeck(faces, 4*decks), nil
	}
	jokers := those(faces, func(l label) bool { return cardrank.Value(l.text) > ace })
	if len(jokers) != 2 {
		jokers = faces
		for _, deal := range deals {
			held := countsOf(deal)
			jokers = those(jokers, func(l label) bool { return held[l] <= decks })
		}
	}
	if len(jokers) != 2 {
		return deck{}, inputerr.Inputf("the lines hold 15 ranks, and do not show which two are the jokers; "+
			`list each rank with its copies, as in --cards "%s*4,...,%s*1"`, faces[0].text, faces[len(faces)-1].text)
	}
	counts := countsOf(slices.Repeat(faces, 4*decks))
	counts[jokers[0]], counts[jokers[1]] = decks, decks
	return countedDeck(counts), nil
}
