package recipe

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/puzzlemill/puzzlemill/analyze/fairness"
	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/generate"
	"github.com/puzzlemill/puzzlemill/puzzle/cards"
)

// Cards is a job of deals.
var Cards = &Puzzle{"cards", slices.Concat(jobKeys, cardsKeys), resolveCards}

var cardsKeys = []key{
	newKey("deck", Rules, whole(2), func(s *settings) *int { return &s.Deck }, "54 or 52 playing cards, or any other number of items"),
	newKey("decks", Rules, whole(1), func(s *settings) *int { return &s.Decks }, "decks shuffled together (default 1)"),
	newKey("players", Rules, whole(1), func(s *settings) *int { return &s.Players }, "deal round to this many players"),
	newKey("kitty", Rules, whole(0), func(s *settings) *int { return &s.Kitty }, "cards set aside from the bottom"),
	newKey("hand", Rules, whole(1), func(s *settings) *int { return &s.Hand }, "cards for each player (default: as many as go round)"),
	newKey("cards", Rules, commaList(`a list of cards and their copies, such as "Land*24,Bolt*4"`),
		func(s *settings) *string { return &s.CardList }, `a deck with uneven copies, such as "Land*24,Bolt*4"`),
	newKey("groups", Rules, commaList(`a list of sizes, such as [2, 2, 3] or "hole:2,flop:3"`),
		func(s *settings) *string { return &s.Groups }, "the sizes of the groups that the first cards fall into, such as 2,2,3 or hole:2,flop:3"),
	newKey("shuffle", Testing, words(`a shuffler in quotes, such as "riffle:7+cut"`, "NAME"), func(s *settings) *string { return &s.Shuffle },
		"a built-in shuffler, such as fisher-yates or riffle:7+cut"),
	newKey("tests", Testing, listOf(words("", ""), `a list of tests, such as ["position", "seat"]`, "LIST"),
		func(s *settings) *[]string { return &s.Tests }, "the tests to run (default: all)"),
	newKey("alpha", Testing, chance, func(s *settings) *float64 { return &s.Alpha }, "the chance of a false alarm over all tests (default 0.001)"),
	newKey("look", Testing, whole(1), func(s *settings) *int { return &s.Look }, "which look at a growing log this is; all looks together keep to alpha"),
	newKey("expect", Testing, oneOf("pass", "fail"), func(s *settings) *string { return &s.Expect }, "fail marks a control that ought to be caught"),
	newKey("keep", Testing, whole[int64](0), func(s *settings) *int64 { return &s.Keep }, "how many of the first deals to store (default 1000)"),
}

// commaList takes a list as one text with commas, or as a list of texts and numbers, and gives the former.
func commaList(want string) kind[string] {
	read := func(value any) (string, bool) {
		items, isList := value.([]any)
		if !isList {
			items = []any{value}
		}
		texts := make([]string, len(items))
		for i, item := range items {
			text, isText := item.(string)
			if size, isNumber := number(item); isNumber {
				text = fmt.Sprint(size)
			} else if !isText {
				return "", false
			}
			if isList && strings.Contains(text, ",") {
				text = `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
			}
			texts[i] = strings.TrimSpace(text)
		}
		list := strings.Join(texts, ",")
		return list, list != ""
	}
	return kind[string]{want, "LIST", read, asText}
}

func resolveCards(s *settings) (partRows int64, err error) {
	rules, err := cards.NewRules(s.Table())
	if err != nil {
		return 0, err
	}
	s.SetTable(rules.Spec())
	s.Shuffle = cmp.Or(s.Shuffle, "fisher-yates")
	if _, err := generate.NewShuffler("", s.Name, rules, s.Shuffle); err != nil {
		return 0, err
	}
	return 1 << 22, s.resolveTests()
}

// resolveTests fills in the keys that hold wherever the deals come from.
func (s *settings) resolveTests() (err error) {
	s.Alpha, s.Expect = cmp.Or(s.Alpha, fairness.DefaultAlpha), cmp.Or(s.Expect, row.Pass)
	if !s.given["keep"] {
		s.Keep = 1000
	}
	s.Tests, err = fairness.Choose(s.Tests)
	return err
}

// GivenDeals returns a cards job for a user's deals, which settle its count, and its table as far as the flags do not.
func (f *Flags) GivenDeals(name string) (*plan.Job, error) {
	s, err := f.settings(name)
	if err != nil {
		return nil, err
	}
	return &s.Job, s.resolveTests()
}
