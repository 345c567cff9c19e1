package cards

// A View says how much a record of deals shows of each [Order]. The zero View shows all of it.
type View struct {
	Shown  int      // how many of the first cards are known; all of them if 0
	Sorted bool     // only who holds each card is known: each hand, the kitty and the stock are in the fresh order
	Alike  bool     // the copies of a card cannot be told apart, and are numbered as they come
	Labels []string // the record's own names for the faces
	Seats  []string // the record's own names for the players or groups
}

// Name returns what the record calls a card.
func (v View) Name(rules *Rules, c Card) string {
	if v.Labels != nil {
		return v.Labels[c]
	}
	return rules.Name(c)
}

// Groups returns the rules' groups under the record's names.
func (v View) Groups(rules *Rules) []Group {
	groups := rules.Groups()
	for i := range min(len(groups), len(v.Seats)) {
		groups[i].Name = v.Seats[i]
	}
	return groups
}
