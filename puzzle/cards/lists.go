package cards

import (
	"encoding/csv"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
)

// A Group is cards that are dealt together, and whose order means nothing: a hand, a kitty, a flop, a lottery's balls.
type Group struct {
	Name string
	Size int
}

// splitList splits a list at its commas. An item that holds one is in quotes, as in CSV.
func splitList(key, list string) ([]string, error) {
	r := csv.NewReader(strings.NewReader(strings.ReplaceAll(list, "\n", " ")))
	r.TrimLeadingSpace, r.LazyQuotes = true, true
	items, err := r.Read()
	if err != nil {
		return nil, inputerr.Keyf(key, "%s is %s, which is not a list with commas between its items", key, phrase.Quote(list))
	}
	return items, nil
}

// parseCards reads a list such as "Land*24,Bolt*4,Lotus". It returns the names, and the number after each, or 1.
func parseCards[N int | float64](list string, parse func(string) (N, bool)) (names []string, numbers []N, err error) {
	items, err := splitList("cards", list)
	if err != nil {
		return nil, nil, err
	}
	for _, item := range items {
		name, number, ok := strings.TrimSpace(item), N(1), true
		if star := strings.LastIndexByte(name, '*'); star >= 0 {
			number, ok = parse(strings.TrimSpace(name[star+1:]))
			name = strings.TrimSpace(name[:star])
		}
		switch {
		case !ok || name == "":
			return nil, nil, inputerr.Keyf("cards", `cards has %s; write each card as a name and its copies, as in "Land*24,Bolt*4"`, phrase.Quote(item))
		case slices.Contains(names, name):
			return nil, nil, inputerr.Keyf("cards", "cards has %s twice; write it once, with all its copies after a *", phrase.Quote(name))
		case len(names) == MaxCards:
			return nil, nil, inputerr.Keyf("cards", "cards is past the limit of 1,024 cards")
		}
		names, numbers = append(names, name), append(numbers, number)
	}
	if len(names) < 2 {
		return nil, nil, inputerr.Keyf("cards", "cards needs at least two different cards, with commas between")
	}
	return names, numbers, nil
}

func parseCopies(text string) (int, bool) {
	copies, err := strconv.Atoi(text)
	return copies, err == nil && copies > 0
}

// parseGroups reads a list such as "2,2,3" or "hole:2,hole:2,flop:3". Groups of one name are told apart by numbers.
func parseGroups(list string, size int) ([]Group, error) {
	items, err := splitList("groups", list)
	if err != nil {
		return nil, err
	}
	groups, uses, dealt := make([]Group, len(items)), map[string]int{}, 0
	for i, item := range items {
		colon := strings.LastIndexByte(item, ':')
		count, err := strconv.Atoi(strings.TrimSpace(item[colon+1:]))
		if err != nil || count < 1 {
			return nil, inputerr.Keyf("groups", `groups has %s; write the number of cards in each, as in "2,2,3" or "hole:2,flop:3"`, phrase.Quote(item))
		}
		if count > size-dealt {
			return nil, inputerr.Keyf("groups", "groups hold more than the %d cards of the deck", size)
		}
		dealt += count
		groups[i] = Group{strings.TrimSpace(item[:max(colon, 0)]), count}
		uses[groups[i].Name]++
	}
	numbers := map[string]int{}
	for i, g := range groups {
		numbers[g.Name]++
		if g.Name == "" {
			groups[i].Name = fmt.Sprint("group ", i+1)
		} else if uses[g.Name] > 1 {
			groups[i].Name = fmt.Sprint(g.Name, " ", numbers[g.Name])
		}
		if slices.ContainsFunc(groups[:i], func(earlier Group) bool { return earlier.Name == groups[i].Name }) {
			return nil, inputerr.Keyf("groups", "groups has two that are called %s; rename one", phrase.Quote(groups[i].Name))
		}
	}
	return groups, nil
}
