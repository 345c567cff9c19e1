package dealfile

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/puzzlemill/puzzlemill/puzzle/cards"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
)

// A layout says which groups a deal's cards fall into, and how far a deal may depart from that.
type layout struct {
	spec  cards.Spec
	view  cards.View
	usual []cards.Group // under the names that the format gives them
	shown int           // cards in a usual deal
	size  int           // of the deck

	cut      bool           // the groups are cut from a line's cards, and are not the file's own
	uneven   bool           // a deal may have other groups
	complete bool           // nearly every deal holds the whole deck
	sizes    map[string]int // of each group that has only one
	renamed  map[string]string
}

// oddShare tells damage from design. If a larger share of the deals has a group of an unusual size, the game deals such groups.
const oddShare = 0.01

func newLayout(sample []deal, d deck, options Options) (l layout, err error) {
	l = layout{spec: options.Table, view: cards.View{Labels: d.labels()}, size: d.size()}
	d.fill(&l.spec)
	if len(sample) == 0 {
		return l, nil
	}
	if l.spec.WithReplacement {
		return l, l.lookAtDraws(sample, d, options)
	}
	model := typical(sample, func(d deal) string { return fmt.Sprint(d.groups) })
	l.usual, l.shown = model.groups, min(len(model.faces), l.size)
	l.complete = share(sample, func(d deal) bool { return len(d.faces) >= l.size }) > 0.9
	odd := share(sample, func(d deal) bool { return !slices.Equal(d.groups, l.usual) })
	divided := share(sample, func(d deal) bool { return len(d.groups) > 1 }) > 0.1
	varies := odd > 0.1 && odd*float64(len(sample)) > 2 && !d.whole
	switch {
	case options.Table.Groups != "":
		err = l.declare(options)
	case options.Ordered:
		l.keepOrder(options.Table)
	case !varies && (d.flat || !divided):
		err = l.lookAtOrder(sample, d, options.Table)
	default:
		l.view.Sorted, l.uneven = true, true
		l.findSizes(sample)
		err = l.seat(d, options.Table)
	}
	return l, err
}

// declare cuts each line into the groups that the user gave.
func (l *layout) declare(options Options) error {
	rules, err := cards.NewRules(l.spec)
	if err != nil {
		return err
	}
	l.usual, l.cut = rules.Groups(), true
	if l.shown < l.size {
		l.shown = cardsIn(l.usual)
	}
	l.view.Sorted, l.uneven = !options.Ordered, !options.Ordered && !l.complete
	if options.Ordered && l.shown < l.size {
		l.view.Shown = l.shown
	}
	return nil
}

// keepOrder takes each line for the top of the deck.
func (l *layout) keepOrder(given cards.Spec) {
	if len(l.usual) > 1 && given.Players == 0 {
		l.spec.Groups = groupList(l.usual)
	}
	if l.shown < l.size {
		l.view.Shown = l.shown
		if given.Players > 0 && given.Hand == 0 {
			l.spec.Hand = l.shown / given.Players
		}
	}
}

// lookAtOrder keeps the order of a line's cards, unless it was sorted for display.
func (l *layout) lookAtOrder(sample []deal, d deck, given cards.Spec) error {
	var hands []cards.Group
	var exact, sizes []int
	if deals := ofLength(sample, l.shown); len(deals) > 0 && l.shown > 0 {
		exact, sizes = findSorting(deals, d)
	}
	for i, size := range exact {
		hands = append(hands, cards.Group{Name: anonymous(i), Size: size})
	}
	switch {
	case hands != nil && (sizes == nil || within(sizes, hands)): // one line out of order would have cut a hand in two
		if len(hands) == 1 && !d.playing {
			hands[0].Name = "the draw"
		}
		if len(hands) > 1 && slices.Equal(sizesOf(hands), sizesOf(l.usual)) {
			hands = l.usual // under their columns' names
		}
		l.usual, l.cut, l.view.Sorted = hands, true, true
		return l.seat(d, given)
	case sizes == nil:
		l.keepOrder(given)
		return nil
	case len(l.usual) > 1 && within(sizes, l.usual):
		l.view.Sorted = true
		return l.seat(d, given)
	}
	return errSorted(sizes)
}

// lookAtDraws settles how long a line of draws may be. Whatever the rates, two independent draws rise as often as they
// fall. Draws that hardly ever fall were sorted for display, or else the later one was made to win, so the user must say which.
func (l *layout) lookAtDraws(sample []deal, d deck, options Options) error {
	l.uneven = l.spec.Groups == "" && l.spec.Hand == 0 && l.spec.Players == 0
	l.shown = len(slices.MaxFunc(sample, func(a, b deal) int { return len(a.faces) - len(b.faces) }).faces)
	if l.spec.Groups == "" && l.spec.Hand == 0 {
		l.spec.Hand = min(l.shown/max(l.spec.Players, 1), cards.MaxCards)
	}
	l.view.Sorted = l.spec.Groups != "" && !options.Ordered
	length := commonest(those(sample, func(d deal) bool { return len(d.faces) > 1 }), func(d deal) int { return len(d.faces) })
	if l.view.Sorted || options.Ordered || length == 0 {
		return nil
	}
	const fewestRises = 20 // which fair draws give without a fall once in a million logs
	for _, s := range slopesOf(ofLength(sample, length), d) {
		sorted := sumOf(s.against) == 0 && sumOf(s.with) >= fewestRises
		for at := range length {
			sorted = sorted || s.mostlyInOrder(at) && beyondChance(s.with[at], s.against[at])
		}
		if sorted {
			return errSorted([]int{length})
		}
	}
	return nil
}

func ofLength(sample []deal, length int) [][]cards.Card {
	all := mapped(sample, func(d deal) []cards.Card { return d.faces })
	return those(all, func(faces []cards.Card) bool { return len(faces) == length })
}

func errSorted(sizes []int) error {
	return inputerr.Inputf("stretches of each line are nearly always in order, as if sorted for display; if they were, give the "+
		"size of each group, as in --groups %s, and if this is the order dealt, add --ordered", strings.Join(numerals(sizes), ","))
}

// within reports whether each of some stretches, end to end, lies inside one group.
func within(stretches []int, groups []cards.Group) bool {
	for _, g := range groups {
		for ; g.Size > 0 && len(stretches) > 0; stretches = stretches[1:] {
			g.Size -= stretches[0]
		}
		if g.Size != 0 {
			return false
		}
	}
	return true
}

// findSizes notes each group's usual size, to which later deals are held. It notes none if the sizes often differ.
func (l *layout) findSizes(sample []deal) {
	seen := map[string][]int{}
	for _, d := range sample {
		for _, g := range d.groups {
			seen[g.Name] = append(seen[g.Name], g.Size)
		}
	}
	l.sizes = map[string]int{}
	for name, sizes := range seen {
		l.sizes[name] = commonest(sizes, func(size int) int { return size })
	}
	odd := share(sample, func(d deal) bool { return l.oddGroup(d.groups) >= 0 && (!l.complete || len(d.faces) == l.size) })
	if odd > oddShare && odd*float64(len(sample)) > 1.5 {
		l.sizes = nil
	}
}

// oddGroup returns the index of the first group that is not of its usual size, or -1.
func (l *layout) oddGroup(groups []cards.Group) int {
	return slices.IndexFunc(groups, func(g cards.Group) bool { return l.sizes[g.Name] != 0 && l.sizes[g.Name] != g.Size })
}

func anonymous(index int) string { return "group " + strconv.Itoa(index+1) }

// seat sets the table at which the usual groups are dealt: players and a kitty if they fit, and else a list of groups.
func (l *layout) seat(d deck, given cards.Spec) error {
	s, sizes := &l.spec, sizesOf(l.usual)
	s.Players, s.Hand, s.Kitty = playersOf(sizes)
	if s.Players == 0 {
		s.Groups = groupList(l.usual)
	}
	for _, key := range []struct {
		name         string
		given, found int
	}{
		{"deck", given.Deck, s.Deck}, {"decks", given.Decks, s.Decks}, {"players", given.Players, s.Players},
		{"hand", given.Hand, s.Hand}, {"kitty", given.Kitty, s.Kitty},
	} {
		switch {
		case key.given == 0 || key.given == key.found || !d.playing && strings.HasPrefix(key.name, "deck"):
		case key.found == 0 && s.Players == 0:
			return inputerr.Inputf("the lines show their own groups, of %s; leave --%s out", phrase.List(numerals(sizes)), key.name)
		default:
			return inputerr.Inputf("the hands here mean --%s %d, not %d; leave the flag out", key.name, key.found, key.given)
		}
	}
	rules, err := cards.NewRules(*s)
	if err != nil {
		return err
	}
	l.renamed = map[string]string{}
	for i, g := range rules.Groups() {
		name := l.usual[i].Name
		if name == anonymous(i) {
			l.renamed[name], name = g.Name, g.Name
		}
		l.view.Seats = append(l.view.Seats, name)
	}
	return nil
}

// playersOf returns the table that deals groups of these sizes, or zeros if more than the last differs from the first.
func playersOf(sizes []int) (players, hand, kitty int) {
	players, hand = len(sizes), sizes[0]
	if last := sizes[players-1]; last != hand {
		players, kitty = players-1, last
	}
	if slices.ContainsFunc(sizes[:players], func(size int) bool { return size != hand }) {
		return 0, 0, 0
	}
	return players, hand, kitty
}

// fit holds a deal to the layout. It returns nil for the usual groups, and otherwise the deal's own.
func (l *layout) fit(d *deal) ([]cards.Group, error) {
	count, divided := len(d.faces), l.view.Sorted && !l.cut
	switch odd := l.oddGroup(d.groups); {
	case count == 0:
		return nil, inputerr.Inputf("this line holds no cards; mend or remove it")
	case count == l.shown && (!divided || slices.Equal(d.groups, l.usual)):
		return nil, nil
	case l.cut && l.uneven: // the deal ended early, as a hand does that sees no river
		for end := range l.usual {
			if cardsIn(l.usual[:end]) == count {
				return l.usual[:end], nil
			}
		}
		return nil, inputerr.Inputf("this line holds %d cards, but --groups has %d; mend the line or the flag", count, l.shown)
	case count != l.shown && (!divided || !l.uneven || l.complete && count < l.size && !l.lacksASeat(d.groups)):
		return nil, inputerr.Inputf("this line holds %d cards, where the others hold %d; mend or remove it", count, l.shown)
	case odd >= 0:
		g := d.groups[odd]
		return nil, inputerr.Inputf("%s holds %d cards, where on the other lines it holds %d; mend or remove the line", g.Name, g.Size, l.sizes[g.Name])
	case !l.uneven:
		return nil, inputerr.Inputf("this line's groups are not those of the others; mend or remove it")
	}
	for i, g := range d.groups {
		if name, renamed := l.renamed[g.Name]; renamed {
			d.groups[i].Name = name
		}
	}
	return d.groups, nil
}

// lacksASeat tells a deal that has an empty seat from a line that was cut short.
func (l *layout) lacksASeat(groups []cards.Group) bool {
	return l.sizes != nil && l.oddGroup(groups) < 0 && groups[len(groups)-1] == l.usual[len(l.usual)-1]
}

// describe says what a deal holds, in words that follow a count of deals.
func (l *layout) describe(rules *cards.Rules) string {
	if rules.Spec().WithReplacement {
		order := ""
		if l.view.Sorted {
			order = ", in an order that means nothing"
		}
		return fmt.Sprintf(" (independent draws from %d outcomes, at most %d on a line%s)", rules.Faces(), rules.Size(), order)
	}
	deck := phrase.Count(rules.Size(), "card")
	if rules.Faces() < rules.Size() {
		deck += fmt.Sprintf(" of %d kinds", rules.Faces())
	}
	if l.shown < rules.Size() {
		deck = fmt.Sprintf("%d of %s", l.shown, deck)
	}
	switch {
	case l.shown == 0:
		return ""
	case !l.view.Sorted && rules.Spec().Players > 1:
		return fmt.Sprintf(" (%s, in the order dealt, a card at a time to %d players)", deck, rules.Spec().Players)
	case !l.view.Sorted:
		return fmt.Sprintf(" (%s, in the order dealt)", deck)
	case len(l.usual) > 12 && len(slices.Compact(sizesOf(l.usual))) == 1:
		return fmt.Sprintf(" (%s, in %d groups of %d whose order means nothing)", deck, len(l.usual), l.usual[0].Size)
	}
	return fmt.Sprintf(" (%s, in groups of %s whose order means nothing)", deck, phrase.List(numerals(sizesOf(l.usual))))
}

func groupList(groups []cards.Group) string {
	items := make([]string, len(groups))
	for i, g := range groups {
		items[i] = strconv.Itoa(g.Size)
		if g.Name != anonymous(i) {
			items[i] = listItem(g.Name + ":" + items[i])
		}
	}
	return strings.Join(items, ",")
}

// listItem quotes an item of a cards.Spec's list, if need be.
func listItem(item string) string {
	if strings.ContainsAny(item, `,"`) {
		return `"` + strings.ReplaceAll(item, `"`, `""`) + `"`
	}
	return item
}

func sizesOf(groups []cards.Group) []int {
	return mapped(groups, func(g cards.Group) int { return g.Size })
}

func cardsIn(groups []cards.Group) int { return sumOf(sizesOf(groups)) }

func numerals(numbers []int) []string { return mapped(numbers, strconv.Itoa) }
