package dealfile

import (
	"cmp"
	"fmt"
	"hash/maphash"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/puzzlemill/puzzlemill/puzzle/cards"
)

// remembered is how many ids are kept, at least, to know a row when it comes again.
const remembered = 1 << 18

// loggedDeals finds the rows that were logged twice: the same deal under the same id. Dropping a repeat hides the very
// sign of a short seed, so cells are taken for an id only where the sample shows that they can be one.
type loggedDeals struct {
	name          string // of the id
	cells         []int  // which of a deal's other cells make it
	reused        bool   // an id may stand for several deals, as a board's number does
	seed          maphash.Seed
	recent, older map[uint64]uint64 // hashes of deals, by those of their ids
}

func newLoggedDeals(name string, cells []int, reused bool) *loggedDeals {
	return &loggedDeals{name: name, cells: cells, reused: reused, seed: maphash.MakeSeed(), recent: map[uint64]uint64{}}
}

// again reports whether a deal has come under this id before. Without ids, l is nil and none has.
func (l *loggedDeals) again(others []string, order cards.Order) bool {
	if l == nil || others[l.cells[0]] == "" {
		return false
	}
	var hash maphash.Hash
	hash.SetSeed(l.seed)
	for _, cell := range l.cells {
		_, _ = hash.WriteString(others[cell] + "\n") // a Hash does not fail
	}
	id := hash.Sum64()
	for _, card := range order {
		_, _ = hash.WriteByte(byte(card)), hash.WriteByte(byte(card>>8))
	}
	deal := hash.Sum64()
	if l.reused {
		id = deal
	}
	switch earlier := cmp.Or(l.recent[id], l.older[id]); {
	case earlier == deal:
		return true
	case earlier != 0: // the numbering has started again, as in files joined end to end
		l.recent, l.older = map[uint64]uint64{}, nil
	case len(l.recent) == remembered:
		l.recent, l.older = map[uint64]uint64{}, l.recent
	}
	l.recent[id] = deal
	return false
}

var (
	idWords    = regexp.MustCompile(`(?i)(^|[^a-z])(n|seq|index|game|hand|deal|round|board|draw|match)($|[^a-z])|(id|idx|no|nr|num|number|index)\.?$|^#$`)
	placeWords = regexp.MustCompile(`(?i)table|tbl|room|session|server|venue|shoe|seat|player|user|dealer|club`)
	// A generator that is seeded from one of these gives the same deal for the same value.
	seedWords = regexp.MustCompile(`(?i)seed|rng|nonce|hash|time|date|stamp|clock|tick|epoch|^(ts?|secs?|seconds?|ms)$`)
	serial    = regexp.MustCompile(`^[^0-9]*[0-9]{1,8}$`)
	uuid      = regexp.MustCompile(`(?i)^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)
)

// findID returns the cells that tell a sample's deals apart, alone or with those that name a place, or nil.
func findID(sample []deal, names []string) *loggedDeals {
	var ids, places []int
	for cell, name := range names {
		switch {
		case len(sample) == 0 || seedWords.MatchString(name):
		case placeWords.MatchString(name) || name == "" && placeWords.MatchString(sample[0].others[cell]):
			places = append(places, cell)
		case idWords.MatchString(name) || name == "" && looksLikeID(sample, cell) || countsRows(sample, cell):
			ids = append(ids, cell)
		}
	}
	for _, cell := range ids {
		for _, cells := range [][]int{{cell}, slices.Concat([]int{cell}, ids, places)} {
			if keys, deals := countKeys(sample, cells); keys > 1 && 10*keys >= 9*deals {
				if len(cells) == 1 && drawnAtRandom(sample, cell) {
					break
				}
				return newLoggedDeals(cmp.Or(names[cell], "id"), cells, false)
			}
		}
	}
	return nil
}

// looksLikeID reports whether a cell with no name holds UUIDs, or counts up and is too small to be a time.
func looksLikeID(sample []deal, cell int) bool {
	rises := 0
	for i, d := range sample[1:] {
		before := sample[i].others[cell]
		if now := d.others[cell]; uuid.MatchString(now) || serial.MatchString(now) && cmp.Or(len(now)-len(before), strings.Compare(now, before)) >= 0 {
			rises++
		}
	}
	return 10*rises >= 9*(len(sample)-1)
}

// serialOf returns the number in a value such as 17 or g17.
func serialOf(value string) (int, bool) {
	n, err := strconv.Atoi(digits.FindString(value))
	return n, err == nil && serial.MatchString(value)
}

// countsRows reports whether a cell goes up by one from nearly each row to the next, whatever its name.
func countsRows(sample []deal, cell int) bool {
	steps := 0
	for i, d := range sample[1:] {
		before, _ := serialOf(sample[i].others[cell])
		if now, ok := serialOf(d.others[cell]); ok && now == before+1 {
			steps++
		}
	}
	return 10*steps >= 9*len(sample)
}

// drawnAtRandom reports whether a cell's numbers come in no order, and coincide about as often as chance would have it
// in their range. A game's number is then its seed, as in FreeCell, and a repeat is a deal that was dealt twice.
// Boards that are each played at several tables coincide less often.
func drawnAtRandom(sample []deal, cell int) bool {
	const narrowest = 50 // of a range in which the two can be told apart
	var numbers []int
	seen, falls, pairs := map[int]float64{}, 0, 0.0
	for i, d := range sample {
		n, ok := serialOf(d.others[cell])
		if !ok {
			return false
		}
		if i > 0 && n < numbers[i-1] {
			falls++
		}
		numbers, pairs = append(numbers, n), pairs+seen[n]
		seen[n]++
	}
	span := slices.Max(numbers) - slices.Min(numbers) + 1
	byChance := float64(len(sample)*(len(sample)-1)/2) / float64(span)
	return 3*falls > len(sample) && span >= narrowest && byChance >= 1 && math.Abs(pairs-byChance) < 4*math.Sqrt(byChance)
}

// countKeys returns how many different values some cells have, and how many different deals there are under them.
func countKeys(sample []deal, cells []int) (keys, deals int) {
	seen := map[string]map[string]bool{}
	for _, d := range sample {
		var key strings.Builder
		for _, cell := range cells {
			fmt.Fprintln(&key, d.others[cell])
		}
		if seen[key.String()] == nil {
			seen[key.String()] = map[string]bool{}
		}
		seen[key.String()][keyOf(d.faces)] = true
	}
	for _, under := range seen {
		deals += len(under)
	}
	return len(seen), deals
}

// findBoards returns a deal's one other cell as its board number, unless the sample shows that it cannot be one: a
// few numbers stand for all the deals, or deals come again under other numbers more often than under their own.
func findBoards(sample []deal) *loggedDeals {
	const fewestBoards = 8
	numbers, pairs := countKeys(sample, []int{0})
	_, deals := countKeys(sample, nil)
	if numbers < min(fewestBoards, deals) || pairs-deals > max(1, len(sample)-pairs) && 2*numbers < pairs ||
		numbers > 0 && numbers == pairs && drawnAtRandom(sample, 0) {
		return nil
	}
	return newLoggedDeals("board number", []int{0}, true)
}

func keyOf(faces []cards.Card) string {
	key := make([]rune, len(faces))
	for i, face := range faces {
		key[i] = rune(face)
	}
	return string(key)
}
