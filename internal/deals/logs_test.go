package deals

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/puzzlemill/puzzlemill/analyze"
	"github.com/puzzlemill/puzzlemill/datasets"
	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/puzzle/cards"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
)

const refused = "refused"

// flags are what a user declares.
type flags struct {
	cards.Spec
	datasets.DealOptions
}

func deckOf(size int, groups string) flags {
	return flags{Spec: cards.Spec{Deck: size, Groups: groups}}
}

func (f flags) drawn() flags { f.WithReplacement = true; return f }

func (f flags) by(name string) flags { f.By = name; return f }

func (f flags) columns(names ...string) flags { f.Columns = names; return f }

func (f flags) skipping() flags { f.SkipBad = true; return f }

func listing(list string) flags { return flags{Spec: cards.Spec{Cards: list}} }

// judge returns a log's verdict and its reason, or refused and the error.
func judge(t *testing.T, text string, f flags) (verdict, words string, tested *Tested) {
	t.Helper()
	log, err := f.Read(strings.NewReader(text), "log", f.Spec)
	if err == nil {
		tested, err = TestLog(t.Context(), log, &plan.Job{Cards: plan.Cards{Keep: 3}}, Split{By: f.By})
	}
	if err != nil {
		if !inputerr.IsInput(err) {
			t.Fatal(err)
		}
		return refused, err.Error(), nil
	}
	verdict, words = analyze.Verdict(tested.Tables.Fairness)
	return verdict, words + " " + log.Summary(), tested
}

// A writer makes the lines of a log.
type writer struct {
	*rand.Rand
	seq int
}

func write(header string, count int, line func(*writer) string) string {
	w, lines := &writer{Rand: rand.New(rand.NewPCG(1, 2))}, []string{header}
	for w.seq = range count {
		lines = append(lines, line(w))
	}
	return strings.TrimLeft(strings.Join(lines, "\n"), "\n")
}

func numbers(first, last int) (names []string) {
	for n := first; n <= last; n++ {
		names = append(names, fmt.Sprint(n))
	}
	return names
}

var jokered = func() (names []string) {
	for card := range cards.BigJoker + 1 {
		names = append(names, card.String())
	}
	return names
}()

var french = jokered[:52:52]

// ranked is a deck without suits, whose jokers are 16 and 17.
var ranked = append(slices.Repeat(numbers(3, 15), 4), "16", "17")

func (w *writer) sample(deck []string, count int) []string {
	deck = slices.Clone(deck)
	for i := range count {
		other := i + w.IntN(len(deck)-i)
		deck[i], deck[other] = deck[other], deck[i]
	}
	return deck[:count]
}

// seeded returns the deck that a seed gives.
func seeded(seed int) []string {
	return (&writer{Rand: rand.New(rand.NewPCG(uint64(seed), 0))}).sample(french, 52)
}

func (w *writer) die() int { return 1 + w.IntN(6) }

// stars draws five stars so many times in 1,000.
func (w *writer) stars(rare int) int {
	switch n := w.IntN(1000); {
	case n < rare:
		return 5
	case n < rare+51:
		return 4
	}
	return 3
}

func spaced(cards []string) string { return strings.Join(cards, " ") }

func split(deck []string, sizes ...int) (groups [][]string) {
	for _, size := range sizes {
		groups, deck = append(groups, deck[:size]), deck[size:]
	}
	return groups
}

func joined(groups [][]string, within, between string) string {
	var texts []string
	for _, g := range groups {
		texts = append(texts, strings.Join(g, within))
	}
	return strings.Join(texts, between)
}

func asJSON(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}

func sortedBy(cards []string, key func(string) int) []string {
	slices.SortStableFunc(cards, func(a, b string) int { return key(a) - key(b) })
	return cards
}

func value(number string) (n int) {
	_, _ = fmt.Sscan(number, &n)
	return n
}

// power is a card's rank in Dou Dizhu.
func power(card string) int { return strings.Index("3456789TJQKA2BR", card[:1]) }

func except(deck []string, unwanted func(string) bool) []string {
	return slices.DeleteFunc(slices.Clone(deck), unwanted)
}

func hands(deck []string, dot string) (texts []string) {
	for _, hand := range split(deck, 13, 13, 13, 13) {
		var suits [4]string
		for _, card := range hand {
			suits[strings.Index("shdc", card[1:])] += card[:1]
		}
		texts = append(texts, strings.Join(suits[:], dot))
	}
	return texts
}

func pbn(deck []string) string { return "N:" + spaced(hands(deck, ".")) }

func douDizhu(rigged float64) func(*writer) string {
	return func(w *writer) string {
		deck := w.sample(jokered, 54)
		if rank := w.IntN(13); w.Float64() < rigged {
			inBomb := func(card string) bool { return power(card) == rank }
			deck = slices.Insert(except(deck, inBomb), 17*w.IntN(3), except(deck, func(card string) bool { return !inBomb(card) })...)
		}
		return joined(split(deck, 17, 17, 17, 3), " ", ",")
	}
}

// holdem deals six hands and a flop. A rigged flop is the one of eight that pairs the most hole cards.
func holdem(rigged float64) func(*writer) string {
	return func(w *writer) string {
		deck := w.sample(french, 36)
		flops, holes := [][]string{deck[12:15]}, spaced(deck[:12])
		if w.Float64() < rigged {
			flops = slices.Collect(slices.Chunk(deck[12:], 3))
		}
		pairs := func(flop []string) int {
			return strings.Count(holes, flop[0][:1]) + strings.Count(holes, flop[1][:1]) + strings.Count(holes, flop[2][:1])
		}
		return holes + " " + spaced(slices.MaxFunc(flops, func(a, b []string) int { return pairs(a) - pairs(b) }))
	}
}

var limited = slices.Concat(slices.Repeat([]string{"Land"}, 16), slices.Repeat(strings.Fields("Ant Bee Cat Dog Eel Fox"), 4))

// clumped puts the first lands of some decks side by side, and then cuts every deck, which hides where.
func clumped(rigged float64) func(*writer) string {
	return func(w *writer) string {
		deck, at := w.sample(limited, 40), w.IntN(40)
		if w.Float64() < rigged {
			sortedBy(deck[:10], func(card string) int { return len(card) })
		}
		return spaced(slices.Concat(deck[at:], deck[:at]))
	}
}

func secondDrum(w *writer) string {
	return fmt.Sprint(spaced(sortedBy(w.sample(numbers(1, 30), 5), value)), " ", 1+w.IntN(8))
}

// TestLogsGetTheirVerdicts gives each log the flags that a user would try first. Where those are refused, the message
// must name the flags that follow, and with them the log must get its verdict.
func TestLogsGetTheirVerdicts(t *testing.T) {
	const loot = "5*6,4*51,3*943"
	var lastDraw []string
	sinceRare := 0
	none, of52, dice, pulls := flags{}, deckOf(52, ""), deckOf(6, "").drawn(), listing(loot).drawn()
	for _, c := range []struct {
		name, header string
		count        int
		line         func(*writer) string
		first        flags
		advice       string
		then         flags
		verdict      string
		words        string
	}{
		{"hands sorted by rank", "", 300, func(w *writer) string {
			groups := split(w.sample(jokered, 54), 17, 17, 17, 3)
			for _, g := range groups {
				sortedBy(g, power)
			}
			return joined(groups, " ", " ")
		}, none, "", none, row.Pass, "groups of 17, 17, 17 and 3"},
		{"the high hole card first", "", 1000, func(w *writer) string {
			deck := w.sample(french, 7)
			sortedBy(deck[:2], func(card string) int { return -strings.Index("23456789TJQKA", card[:1]) })
			return spaced(deck)
		}, of52, "--groups 2,1", deckOf(52, "2,3,1,1"), row.Pass, ""},
		{"a lottery with one unsorted row", "", 1000, func(w *writer) string {
			if w.seq == 700 {
				return "1 2 3 39 4"
			}
			return spaced(sortedBy(w.sample(numbers(1, 39), 5), value))
		}, deckOf(39, ""), "--groups 5", deckOf(39, "5"), row.Pass, ""},
		{"cards without spaces", "", 500, func(w *writer) string { return joined(split(w.sample(french, 6), 2, 2, 2), "", "|") }, of52, "", none, row.Pass, ""},
		{"tables of several sizes", "", 500, func(w *writer) string {
			return asJSON(map[string]any{"hands": split(w.sample(french, 12), slices.Repeat([]int{2}, 2+w.IntN(5))...)})
		}, of52, "", none, row.Pass, ""},
		{"uneven copies", "", 500, func(w *writer) string { return strings.Join(w.sample(limited, 40), ",") }, none, "", none, row.Pass, ""},
		{"ranks only", "", 500, func(w *writer) string {
			groups := split(w.sample(append(slices.Repeat(append(numbers(3, 14), "17"), 4), "20", "30"), 54), 17, 17, 17, 3)
			return strings.NewReplacer(`"h"`, `"hands"`, `"k"`, `"kitty"`, `"`, "").Replace(asJSON(map[string]any{"h": groups[:3], "k": groups[3]}))
		}, none, "", none, row.Pass, "54 cards of 15 kinds"},
		{"a few rows logged twice", "", 500, func(w *writer) string {
			return strings.Repeat(asJSON(map[string]any{"id": w.seq, "deck": w.sample(french, 52)})+"\n", 1+w.seq%150/149)
		}, none, "", none, row.Pass, "counted once 3 rows"},
		{"one blank deal", "", 300, func(w *writer) string {
			deal := pbn(w.sample(french, 52))
			if w.seq == 150 {
				deal = "N:... ... ... ..."
			}
			return fmt.Sprintf("[Board \"%d\"]\n[Deal %q]\n", w.seq+1, deal)
		}, none, "line 452", none.skipping(), row.Pass, ""},
		{"fair Dou Dizhu", "", 3000, douDizhu(0), none, "", none, row.Pass, ""},
		{"bombs", "", 10_000, douDizhu(0.05), none, "", none, row.Fail, "as many bombs"},
		{"fair flops", "", 3000, holdem(0), deckOf(52, "2,2,2,2,2,2,3"), "", none, row.Pass, ""},
		{"action flops", "", 10_000, holdem(0.05), deckOf(52, "2,2,2,2,2,2,3"), "", none, row.Fail, "pairs the ranks"},
		{"a river that is never an ace", "hole,flop,turn,river", 1000, func(w *writer) string {
			river := w.sample(except(french, func(card string) bool { return card[0] == 'A' }), 1)[0]
			return joined(split(w.sample(except(french, func(card string) bool { return card == river }), 6), 2, 3, 1), " ", ",") + "," + river
		}, of52, "", none, row.Fail, "River"},
		{"a short seed behind a table", "", 300, func(w *writer) string { return "table 1 " + pbn(seeded(w.IntN(1024))) }, none, "", none, row.Fail, "again"},
		{"a lottery that avoids its last draw", "", 1000, func(w *writer) string {
			lastDraw = w.sample(except(numbers(1, 49), func(ball string) bool { return slices.Contains(lastDraw, ball) }), 6)
			return strings.Join(sortedBy(lastDraw, value), ",")
		}, deckOf(49, ""), "", none, row.Fail, "of the deal before"},
		{"only cut", "", 300, func(w *writer) string { at := w.IntN(52); return spaced(slices.Concat(french[at:], french[:at])) }, none, "", none, row.Fail, "only cut"},
		{"one swap", "", 300, func(w *writer) string {
			deck, at := slices.Clone(french), w.Perm(52)
			deck[at[0]], deck[at[1]] = deck[at[1]], deck[at[0]]
			return spaced(deck)
		}, none, "", none, row.Fail, "in the order dealt"},
		{"one bad table in 10", "table,deck", 20_000, func(w *writer) string {
			if w.seq%10 != 7 {
				return fmt.Sprint("T", w.seq%10, ",", spaced(w.sample(french, 52)))
			}
			deck := slices.Clone(french)
			for i := range deck {
				other := w.IntN(52)
				deck[i], deck[other] = deck[other], deck[i]
			}
			return "St. Petersburg," + spaced(deck)
		}, none.by("table"), "", none, row.Fail, "1 of 10 subsets failed: St. Petersburg. In St. Petersburg: "},

		{"one seed at three tables", "table,hand,deck", 300, func(w *writer) string {
			return fmt.Sprintf("T%d,%d,%s", w.seq/100, w.seq%100, spaced(seeded(w.seq%100)))
		}, none, "", none, row.Fail, "Deal 101 is deal 1 again"},
		{"a server that restarts and replays", "time,hand_id,deck", 300, func(w *writer) string {
			return fmt.Sprintf("2026-03-01T%02d:%02d:00,%d,%s", w.seq/60, w.seq%60, w.seq%200, spaced(seeded(w.seq%200)))
		}, none, "", none, row.Fail, "starts again from the same seed"},
		{"a replay with nothing to tell it by", "id,deck", 300, func(w *writer) string { return fmt.Sprint(w.seq%200, ",", spaced(seeded(w.seq%200))) },
			none, "", none, row.Inconclusive, "logged twice, and 100 of 300 were"},
		{"a table that deals an old deck again", "table,deck", 600, func(w *writer) string {
			return fmt.Sprint("T", w.seq%20, ",", spaced(seeded(w.seq%(600-20)+w.seq/583*1000)))
		},
			none, "", none, row.Fail, "Deal 581 is deal 1 again"},
		{"hole cards that are replayed", "time,hole", 3000, func(w *writer) string { return fmt.Sprint(w.seq, ",", spaced(seeded(w.seq % 2800)[:2])) },
			of52, "", none, row.Fail, "deals in a row come more than once"},
		{"a few items that are replayed", "", 3000, func(w *writer) string {
			return spaced((&writer{Rand: rand.New(rand.NewPCG(uint64(w.seq%2700), 0))}).sample(numbers(1, 4), 4))
		}, none, "", none, row.Fail, "deals in a row come more than once"},
		{"a row for each hand, at tables that may deal twice running", "table,hand,hole", 400, func(w *writer) string {
			row := fmt.Sprint("\n", w.IntN(100), ",", w.seq, ",")
			return row[1:] + joined(split(w.sample(french, 8), 2, 2, 2, 2), " ", row)
		}, of52, "", none, row.Pass, `the rows under one "hand"`},
		{"bridge deals replayed under bare numbers", "", 300, func(w *writer) string { return fmt.Sprint(w.seq%100, " ", pbn(seeded(w.seq%100))) },
			none, "", none, row.Inconclusive, "logged twice"},
		{"jokers that the deals prove", "", 300, func(w *writer) string { return spaced(w.sample(ranked, 17)) }, deckOf(54, ""), "", none, row.Pass, "17 of 54 cards of 15 kinds"},
		{"jokers in the place of aces and twos", "", 600, func(w *writer) string {
			return w.sample(append(slices.Repeat(append(numbers(3, 13), "16", "17"), 4), "14", "15"), 1)[0]
		}, deckOf(54, ""), "which two are the jokers", listing(strings.Join(numbers(3, 15), "*4,") + "*4,16,17"), row.Fail, ""},
		{"a deck without the ace of spades", "", 300, func(w *writer) string {
			return spaced(w.sample(except(french, func(card string) bool { return card == "As" }), 51))
		}, none, "lacks As, which may be the very fault; give the size of the whole deck, as in --deck 52", of52, row.Fail, "As"},
		{"codes without one", "", 300, func(w *writer) string { return spaced(w.sample(append(numbers(0, 11), numbers(13, 51)...), 51)) },
			none, "lacks 12", of52, row.Fail, "12"},
		{"a short deck of whole ranks", "", 300, func(w *writer) string {
			return spaced(w.sample(except(french, func(card string) bool { return card[0] < '6' }), 36))
		}, none, "", none, row.Pass, "36 cards"},
		{"lands that clump", "", 300, clumped(0.5), none, "", none, row.Fail, "Two copies of Land lie side by side 6."},
		{"lands that do not", "", 1000, clumped(0), none, "", none, row.Pass, ""},
		{"lands that are kept apart in the first draws", "", 300, func(w *writer) string {
			for {
				if top := spaced(w.sample(limited, 10)); !strings.Contains(top, "Land Land Land") {
					return top
				}
			}
		}, listing("Land*16,Ant*4,Bee*4,Cat*4,Dog*4,Eel*4,Fox*4"), "", none, row.Fail, "clumps"},
		{"a deck in a nested field", "", 300, func(w *writer) string {
			wall := w.Perm(12)
			return asJSON(map[string]any{"secret": map[string]any{"wall": wall, "peek": wall[11:]}})
		}, none.columns("secret.wall"), "", none, row.Pass, `left out "secret.peek"`},
		{"a deck before and after", "before,after", 300, func(w *writer) string { return spaced(french) + "," + spaced(w.sample(french, 52)) },
			none, "--columns", none.columns("after"), row.Pass, ""},
		{"no table large enough", "table,seat1,seat2", 4000, func(w *writer) string {
			return fmt.Sprint("T", w.seq%100, ",", joined(split(w.sample(french, 4), 2, 2), " ", ","))
		}, of52.by("table"), "", none, row.Inconclusive, "No subset by table"},
		{"one table too small", "table,seat1,seat2", 410, func(w *writer) string {
			return fmt.Sprint("T", w.seq/200, ",", joined(split(w.sample(french, 4), 2, 2), " ", ","))
		}, of52.by("table"), "", none, row.Pass, "No test found a bias. By table, 0 of 3 subsets failed. 1 subset had too few deals"},
		{"bridge in LIN", "", 200, func(w *writer) string {
			return fmt.Sprintf("pn|N,E,S,W|st||md|1S%s|ah|Board %d|sv|o|mb|p|pg||", strings.Join(hands(w.sample(french, 52), "H"), ",S"), w.seq)
		}, of52, "", none, refused, "give bridge deals as PBN"},
		{"a poker room's history", "", 200, func(w *writer) string {
			deck := w.sample(french, 5)
			return fmt.Sprintf("Hand #%d: Hold'em No Limit ($1/$2)\nTable 'Io' 6-max Seat #1 is the button\nSeat 1: Ann ($200 in chips)\n*** HOLE CARDS ***\n"+
				"Dealt to Ann [%s]\nBob: folds\nAnn: calls $2\n*** FLOP *** [%s]\n", w.seq, spaced(deck[:2]), spaced(deck[2:]))
		}, of52.skipping(), "", none, refused, "hand history"},
		{"a second drum", "", 400, secondDrum, deckOf(30, "5,1"), "one drum at a time with --columns", deckOf(30, "").columns(numbers(1, 5)...), row.Pass, ""},
		{"that drum alone", "", 400, secondDrum, deckOf(8, "").columns("6"), "", none, row.Pass, ""},
		{"that drum skipped", "", 400, secondDrum, deckOf(30, "5,1").skipping(), "", none, row.Inconclusive, "one drum at a time with --columns"},
		{"a drum that grows", "", 800, func(w *writer) string { return spaced(sortedBy(w.sample(numbers(1, 49+w.seq/400*3), 6), value)) },
			deckOf(52, ""), "", none, row.Fail, "first appear late in the log (50, 51 and 52), so the drum or deck may have changed"},

		{"two fair dice", "", 900, func(w *writer) string { return fmt.Sprint(w.die(), w.die()) }, deckOf(6, ""), "add --with-replacement", dice, row.Pass, "(stated: 16.7%)"},
		{"sorted dice", "", 900, func(w *writer) string { a, b := w.die(), w.die(); return fmt.Sprint(max(a, b), min(a, b)) },
			dice, "--groups 2,", deckOf(6, "2").drawn(), row.Pass, "means nothing"},
		{"a house that takes the higher die", "", 300, func(w *writer) string { a, b := w.die(), w.die(); return fmt.Sprint(max(a, b), min(a, b)) },
			dice, "--ordered", deckOf(6, "house:1,player:1").drawn(), row.Fail, "In draw "},
		{"dice between dashes", "game,roll", 300, func(w *writer) string { return fmt.Sprintf("g%d,%d-%d", w.seq/30, w.die(), w.die()) }, dice, "", none, row.Pass, "at most 2 on"},
		{"dice with nothing between them", "", 300, func(w *writer) string { return fmt.Sprint(10*w.die() + w.die()) }, dice, "", none, row.Pass, "at most 2 on"},
		{"throws as outcomes", "", 900, func(w *writer) string { return fmt.Sprint(w.die(), "-", w.die()) }, deckOf(36, "").drawn(), "", none, row.Pass, "at most 1 on"},
		{"a die that counts up", "red,blue", 300, func(w *writer) string { return fmt.Sprint(w.seq%6+1, ",", w.die()) },
			dice, `"red" may hold`, dice.columns("red", "blue"), row.Fail, ""},
		{"dice that copy the other player's", "", 300, func(w *writer) string {
			throw := []int{w.die(), w.die(), w.die()}
			return asJSON(map[string]any{"id": w.seq, "me": throw, "you": throw})
		}, dice, "may hold", dice.columns("me", "you"), row.Fail, "doubles"},
		{"dice beside their sum", "id,d1,d2,sum", 900, func(w *writer) string { a, b := w.die(), w.die(); return fmt.Sprintf("%d,%d,%d,%d", w.seq, a, b, a+b) },
			dice, "", none, row.Pass, `left out "id" and "sum"`},
		{"a die beside a seat", "seat,roll", 900, func(w *writer) string { return fmt.Sprint(1+w.IntN(4), ",", w.die()) }, dice, "--columns", dice.columns("roll"), row.Pass, "read 900"},
		{"too many doubles", "", 3000, func(w *writer) string {
			if first := w.die(); w.Float64() < 0.07 {
				return fmt.Sprint(first, first)
			}
			return fmt.Sprint(w.die(), w.die())
		}, dice, "", none, row.Fail, "Doubles came 2"},
		{"a die that sticks", "", 3000, func(w *writer) string {
			if w.seq == 0 || w.Float64() > 0.07 {
				lastDraw = []string{fmt.Sprint(w.die())}
			}
			return lastDraw[0]
		}, dice, "", none, row.Fail, "the same as the one before"},
		{"a throw that comes again", "", 3000, func(w *writer) string {
			if w.seq == 0 || w.Float64() > 0.07 {
				lastDraw = []string{fmt.Sprint(w.die(), w.die())}
			}
			return lastDraw[0]
		}, dice, "", none, row.Fail, "at its place in the line before"},
		{"one to three dice", "d1,d2,d3", 300, func(w *writer) string { return fmt.Sprintf("%d,%d,%d", w.die(), w.die(), w.die())[:1+2*w.IntN(3)] },
			dice, "", none, row.Pass, "at most 3 on"},
		{"dice that are replayed", "", 1500, func(w *writer) string {
			if w.seq == 1100 {
				w.Rand = rand.New(rand.NewPCG(1, 2))
			}
			return fmt.Sprint(w.die())
		}, dice, "", none, row.Fail, "starts again from one seed"},
		{"a wheel with two zeros", "", 2000, func(w *writer) string { return w.sample(append(numbers(0, 36), "00"), 1)[0] }, deckOf(38, "").drawn(), "", none, row.Pass, ""},
		{"loot as published", "pull,stars", 20_000, func(w *writer) string { return fmt.Sprint("p", w.seq, ",", w.stars(6)) }, pulls.columns("stars"), "", none, row.Pass, "(stated: 0.6%)"},
		{"rare loot at half its rate", "pull,stars", 20_000, func(w *writer) string { return fmt.Sprint("p", w.seq, ",", w.stars(3)) }, pulls, "", none, row.Fail, "of the time; the stated rate is 0.6%."},
		{"loot by name, one or ten at a time", "", 1000, func(w *writer) string {
			var items []string
			for range 1 + 9*w.IntN(2) {
				items = append(items, []string{"Iron Sword", "Magic Ring", "Dragon Egg"}[w.stars(6)-3])
			}
			return asJSON(map[string]any{"player": w.IntN(9), "items": items})
		}, listing("Dragon Egg*0.6%,Magic Ring*5.1%,Iron Sword*94.3%").drawn(), "", none, row.Pass, "at most 10 on a line"},
		{"a few sorted pulls of ten", "", 60, func(w *writer) string {
			var stars []string
			for range 10 {
				stars = append(stars, fmt.Sprint(w.stars(6)))
			}
			return spaced(sortedBy(stars, value))
		}, pulls, "--groups 10", flags{Spec: cards.Spec{Cards: loot, Groups: "10"}}.drawn(), row.Pass, ""},
		{"a pity timer", "", 20_000, func(w *writer) string {
			if sinceRare++; sinceRare == 90 || w.IntN(1000) < 6 {
				sinceRare = 0
				return "Dragon Egg"
			}
			return "Iron Sword"
		}, listing("Dragon Egg*1.43,Iron Sword*98.57").drawn(), "", none, row.Fail, "The wait for Dragon Egg was"},
	} {
		text := write(c.header, c.count, c.line)
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			verdict, words, _ := judge(t, text, c.first)
			if c.advice != "" {
				if verdict != refused || !strings.Contains(words, c.advice) {
					t.Errorf("got %s, want a refusal with %q: %s", verdict, c.advice, words)
				}
				verdict, words, _ = judge(t, text, c.then)
			}
			if verdict != c.verdict || !strings.Contains(words, c.words) {
				t.Errorf("got %s, want %s with %q: %s", verdict, c.verdict, c.words, words)
			}
		})
	}
}

func TestPBNTagsAreInheritedAndCountOnce(t *testing.T) {
	text := write("", 200, func(w *writer) string {
		site := map[int]string{0: `[Site "##Oslo"]`, 100: `[Site "Rome"]`, 101: `[Site "#"]`, 140: `[Site "##Bern"]`}[w.seq]
		return fmt.Sprintf("[Board \"%d\"]%s\n[Deal %q]\n[Board \"1\"]\n[Deal %q]\n", w.seq, site, pbn(w.sample(french, 52)), pbn(french))
	})
	verdict, words, tested := judge(t, text, flags{}.by("Site"))
	if verdict != row.Pass {
		t.Fatalf("got %s: %s", verdict, words)
	}
	got := map[string]int64{}
	for _, s := range tested.Tables.Subsets {
		got[s.Value] = s.Count
	}
	if diff := cmp.Diff(map[string]int64{"Oslo": 138, "Rome": 2, "Bern": 60}, got); diff != "" {
		t.Error(diff)
	}
}

func TestAnEmptySeatKeepsItsPlace(t *testing.T) {
	text := "ann,bob,cy,flop\n,2c 3c,4c 5c,7d 8d 9d\n" + strings.Repeat("As Ks,,Qs Js,2d 3d 4d\nAh Kh,,Qh Jh,2s 3s 4s\n", 2)
	_, words, tested := judge(t, text, deckOf(52, ""))
	if tested == nil {
		t.Fatal(words)
	}
	if !slices.Equal(tested.Groups, []string{"ann", "bob", "cy", "flop"}) || !cmp.Equal(tested.kept[0].Hands, []string{"", "2c 3c", "4c 5c"}) ||
		tested.kept[0].Kitty != row.Some("7d 8d 9d") || tested.kept[1].Hands[1] != "" {
		t.Errorf("got %q and %+v", tested.Groups, tested.kept)
	}
}
