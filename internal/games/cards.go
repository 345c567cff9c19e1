package games

import (
	"cmp"

	"github.com/puzzlemill/puzzlemill/analyze/fairness"
	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/generate"
	"github.com/puzzlemill/puzzlemill/internal/deals"
	"github.com/puzzlemill/puzzlemill/internal/pipeline"
	"github.com/puzzlemill/puzzlemill/internal/recipe"
	"github.com/puzzlemill/puzzlemill/puzzle/cards"
)

// Cards registers deals of cards, which have no levels and are tested for fairness.
var Cards = &pipeline.Puzzle{
	Puzzle:       recipe.NewPuzzle("cards", cardsKeys, resolveCards),
	NewJobRunner: deals.NewRunner,
}

var cardsKeys = []recipe.Key{
	recipe.NewKey("deck", recipe.Rules, recipe.Whole(2), "the size of the deck: 54 and 52 are playing cards, and any other number is the items 1..N"),
	recipe.NewKey("decks", recipe.Rules, recipe.Whole(1), "the number of decks that are shuffled together (default 1)"),
	recipe.NewKey("players", recipe.Rules, recipe.Whole(1), "deal one card at a time to this many players"),
	recipe.NewKey("kitty", recipe.Rules, recipe.Whole(0), "set aside this many cards from the bottom"),
	recipe.NewKey("hand", recipe.Rules, recipe.Whole(1), "cards for each player (default: as many as go round)"),
	recipe.NewKey("cards", recipe.Rules, recipe.CommaList(`a list of cards and their copies, such as "Land*24,Bolt*4"`), `a deck with uneven copies, such as "Land*24,Bolt*4"`),
	recipe.NewKey("groups", recipe.Rules, recipe.CommaList(`a list of sizes, such as [2, 2, 3] or "hole:2,flop:3"`), "split the top cards into hands or other groups of these sizes, such as 2,2,3 or hole:2,flop:3"),
	recipe.NewKey("with_replacement", recipe.Rules, recipe.Truth, "each value is an independent draw, as with dice or loot: evenly from --deck, or by the weights of --cards"),
	recipe.NewKey("shuffle", recipe.Testing, recipe.Words(`a shuffler in quotes, such as "riffle:7+cut"`, "NAME"),
		"a built-in shuffler, such as fisher-yates or riffle:7+cut"),
	recipe.NewKey("tests", recipe.Testing, recipe.ListOf(recipe.Words("", ""), `a list of tests, such as ["position", "seat"]`, "LIST"), "the tests to run (default: all)"),
	recipe.NewKey("alpha", recipe.Testing, recipe.Chance, "the chance of a false alarm over all tests (default 0.001)"),
	recipe.NewKey("look", recipe.Testing, recipe.Whole(1), "say that this is the N-th test of a growing log, so that false alarms do not add up"),
	recipe.NewKey("expect", recipe.Testing, recipe.OneOf("pass", "fail"), "with fail, exit 0 if a bias is found and 3 if none is (default pass)"),
	recipe.NewKey("keep", recipe.Testing, recipe.Whole[int64](0), "how many of the first deals to store (default 1000)"),
}

func resolveCards(s *recipe.Settings) (partRows int64, err error) {
	rules, err := cards.NewRules(s.Table())
	if err != nil {
		return 0, err
	}
	s.SetTable(rules.Spec())
	s.Shuffle = cmp.Or(s.Shuffle, "fisher-yates")
	if _, err := generate.NewShuffler("", s.Name, rules, s.Shuffle); err != nil {
		return 0, err
	}
	return 1 << 22, resolveTests(s)
}

// resolveTests fills in the keys that hold wherever the deals come from.
func resolveTests(s *recipe.Settings) (err error) {
	s.Alpha, s.Expect = cmp.Or(s.Alpha, fairness.DefaultAlpha), cmp.Or(s.Expect, row.Pass)
	if !s.Has("keep") {
		s.Keep = 1000
	}
	s.Tests, err = fairness.Choose(s.Tests, s.WithReplacement)
	return err
}

// GivenDeals returns a cards job for a user's deals, which settle its count, and its table as far as the flags do not.
func GivenDeals(f *recipe.Flags, name string) (*plan.Job, error) {
	s, err := f.Settings(name)
	if err != nil {
		return nil, err
	}
	return &s.Job, resolveTests(s)
}
