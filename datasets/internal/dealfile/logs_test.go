package dealfile

import (
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/puzzlemill/puzzlemill/analyze/fairness"
	"github.com/puzzlemill/puzzlemill/datasets/internal/records"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/puzzle/cards"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
)

// A dealer writes one line of a log.
type dealer struct {
	*rand.Rand
	seq  int
	left []string
}

func namesOf(count int, name func(int) string) (names []string) {
	for card := range count {
		names = append(names, name(card))
	}
	return names
}

var (
	french, jokered = namesOf(52, notation), namesOf(54, notation)
	codes, balls    = namesOf(52, fromZero), namesOf(39, fromOne)
	rankCodes       = append(slices.Repeat(strings.Fields("3 4 5 6 7 8 9 10 11 12 13 14 17"), 4), "20", "30")
	rankNames       = slices.Repeat(strings.Fields("2 3 4 5 6 7 8 9 T J Q K A"), 4)
	magic           = slices.Concat(slices.Repeat([]string{"Land"}, 24), slices.Repeat(namesOf(9, numberedAs("Spell %c", 'A')), 4))
	uno             = slices.Concat(slices.Repeat(namesOf(24, numberedAs("red%d", 1)), 2), []string{"red0", "wild", "wild", "wild", "wild"})
)

func (d *dealer) take(count int) (hand []string) {
	hand, d.left = d.left[:count], d.left[count:]
	return hand
}

func (d *dealer) hand(count int) string { return strings.Join(d.take(count), " ") }

func (d *dealer) list(count int) string {
	return strings.ReplaceAll(fmt.Sprintf("%q", d.take(count)), `" "`, `","`)
}

func (d *dealer) numbers(count int) string { return "[" + strings.Join(d.take(count), ",") + "]" }

func (d *dealer) sorted(count int, key func(card string) int) string {
	hand := d.take(count)
	slices.SortStableFunc(hand, func(a, b string) int { return key(a) - key(b) })
	return strings.Join(hand, " ")
}

func (d *dealer) each(count int, between string, part func() string) string {
	return strings.Join(namesOf(count, func(int) string { return part() }), between)
}

func (d *dealer) bridge() string {
	return "N:" + d.each(4, " ", func() string {
		var suits [4]string
		for _, card := range d.take(13) {
			suits[strings.Index("shdc", card[1:])] += card[:1]
		}
		return strings.Join(suits[:], ".")
	})
}

func byRank(order string) func(string) int {
	return func(card string) int { return strings.Index(order, card[:1]) }
}

func byNumber(card string) int { return labelOf(card).value }

// judgeLog returns a log's verdict and summary, or "refused" and the error.
func judgeLog(t *testing.T, text string, options Options) (verdict, words string) {
	t.Helper()
	r, err := Open(strings.NewReader(text), "log", options)
	if err == nil {
		battery, _ := fairness.New(fairness.Setup{Rules: r.Rules, View: r.View})
		log, tables := battery.NewLog(), new(row.Tables)
		var order cards.Order
		for order, err = r.Next(); err == nil; order, err = r.Next() {
			_ = log.Add(order, r.Groups(), nil) // only a split can fail
		}
		if errors.Is(err, io.EOF) {
			log.AppendTo(tables, "log", r.Dropped())
			verdict, reason := fairness.Verdict(tables.Fairness)
			return verdict, r.Summary() + ". " + reason
		}
	}
	if !inputerr.IsInput(err) {
		t.Errorf("%v does not blame the input", err)
	}
	return "refused", err.Error()
}

func TestLogs(t *testing.T) {
	const refused, deals = "refused", 400
	of52, of39 := Options{Table: cards.Spec{Deck: 52}}, Options{Table: cards.Spec{Deck: 39}}
	grouped := func(deck int, groups string) Options { return Options{Table: cards.Spec{Deck: deck, Groups: groups}} }
	byDouDizhuRank := func(d *dealer) string {
		return d.each(3, " ", func() string { return d.sorted(17, byRank("RB2AKQJT9876543")) }) + " " + d.hand(3)
	}
	lottery := func(d *dealer) string {
		if d.seq == 70 {
			draw := strings.Fields(d.sorted(5, byNumber))
			return strings.Join(append(draw[:3:3], draw[4], draw[3]), " ")
		}
		return d.sorted(5, byNumber)
	}
	riverNoAce := func(d *dealer) string {
		for strings.ContainsAny(d.left[0], "AK") {
			d.Shuffle(len(d.left), func(i, j int) { d.left[i], d.left[j] = d.left[j], d.left[i] })
		}
		last := d.hand(1)
		return fmt.Sprintf("%s,%s,%s,%s", d.hand(2), d.hand(3), d.hand(1), last)
	}
	shortSeed := func(line func(*dealer) string) func(*dealer) string {
		return func(d *dealer) string {
			d.left = slices.Clone(french)
			rand.New(rand.NewPCG(d.Uint64N(1024), 0)).Shuffle(52, func(i, j int) { d.left[i], d.left[j] = d.left[j], d.left[i] })
			return line(d)
		}
	}
	for _, c := range []struct {
		name, header string
		deck         []string
		line         func(*dealer) string
		options      Options
		verdict      string
		words        string
	}{
		{"sorted by rank", "", jokered, byDouDizhuRank, Options{}, refused, "--groups 17,17,17,1,1,1, and if this is the order dealt, add --ordered"},
		{"sorted by rank, declared", "", jokered, byDouDizhuRank, grouped(0, "17,17,17,3"), row.Pass, "groups of 17, 17, 17 and 3"},
		{"sorted by rank, called ordered", "", jokered, byDouDizhuRank, Options{Ordered: true}, row.Fail, "in the order dealt"},
		{"sorted ace low", "", french, func(d *dealer) string { return d.sorted(5, byRank("A23456789TJQK")) + " " + d.hand(2) }, of52, refused, "--groups 5,1,1"},
		{"sorted by suit alone", "", french, func(d *dealer) string {
			return d.each(4, " ", func() string { return d.sorted(13, func(card string) int { return strings.Index("hcds", card[1:]) }) })
		}, Options{}, row.Pass, "groups of 13, 13, 13 and 13"},
		{"codes sorted by rank", "", codes, func(d *dealer) string {
			return d.sorted(2, func(card string) int { return byNumber(card) % 13 }) + " " + d.hand(5)
		}, of52, refused, "--groups 2,1"},
		{"lottery with one unsorted row", "", balls, lottery, of39, row.Pass, "groups of 5 whose"},
		{"lottery, declared", "", balls, lottery, grouped(39, "5"), row.Pass, "5 of 39 cards"},
		{"lottery with a bonus ball", "date,n1,n2,n3,n4,n5,bonus,winners", balls, func(d *dealer) string {
			return fmt.Sprintf("2026-01-%02d,%s,%s,%d", d.seq%28+1, strings.ReplaceAll(d.sorted(5, byNumber), " ", ","), d.hand(1), d.IntN(4))
		}, of39, row.Pass, `groups of 5 and 1 whose order means nothing) as a table; left out "date" and "winners"`},
		{"a ball of another drum", "numbers,power", balls, func(d *dealer) string { return fmt.Sprint(d.sorted(5, byNumber), ",", 1+d.IntN(26)) }, of39, row.Pass, `left out "power"`},
		{"no spaces", "", french, func(d *dealer) string { return d.each(6, "|", func() string { return strings.Join(d.take(2), "") }) }, of52, row.Pass, "12 of 52"},
		{"no spaces, a whole deck", "", french, func(d *dealer) string { return strings.Join(d.take(52), "") }, Options{}, row.Pass, "52 cards, in the order"},
		{"hands between spaces", "", french, func(d *dealer) string { return d.each(3, " ", func() string { return strings.Join(d.take(2), "") }) }, of52, row.Pass, "2, 2 and 2"},
		{"slashes", "", jokered, func(d *dealer) string { return d.each(3, " / ", func() string { return d.hand(18) }) }, Options{}, row.Pass, "18, 18 and 18"},
		{"another mark", "", codes, func(d *dealer) string { return d.each(4, " + ", func() string { return d.hand(13) }) }, Options{}, refused, `"+" stands at the same place`},
		{"bars in a cell", "id,hands,board", french, func(d *dealer) string {
			return fmt.Sprint(d.seq, ",", d.each(2+d.IntN(4), "|", func() string { return d.hand(2) }), ",", d.hand(5))
		}, of52, row.Pass, "had other groups"},
		{"tables of several sizes, between bars", "", french, func(d *dealer) string {
			return fmt.Sprint(d.seq, " | ", d.each(2+d.IntN(5), " | ", func() string { return d.hand(2) }), " | ", d.hand(3))
		}, of52, row.Pass, "had other groups"},
		{"empty seats", "table,p1,p2,p3,p4,flop,turn,river", french, func(d *dealer) string {
			seat := func() string { return []string{d.hand(2), d.hand(2), "", "-"}[d.IntN(4)] }
			return fmt.Sprint(d.IntN(9), ",", d.each(4, ",", seat), ",", d.hand(3), []string{",,", "," + d.hand(1), "," + d.hand(1) + "," + d.hand(1)}[d.IntN(3)])
		}, of52, row.Pass, `left out "table";`},
		{"empty seats, a card a column", "a1,a2,b1,b2,c1,c2,flop1,flop2,flop3", french, func(d *dealer) string {
			seat := func() string { return []string{strings.Join(d.take(2), ","), ","}[d.IntN(2)] }
			return d.each(3, ",", seat) + "," + strings.Join(d.take(3), ",")
		}, of52, row.Pass, "had other groups"},
		{"players as objects", "", french, func(d *dealer) string {
			player := func() string {
				return fmt.Sprintf(`{"name":"p%d","stack":%d,"cards":%s}`, d.IntN(999), d.IntN(50), []string{d.list(2), "null"}[d.IntN(5)/4])
			}
			return fmt.Sprintf(`{"hand_id":%d,"players":[%s],"board":{"flop":%s,"turn":%q}}`, d.seq, d.each(3, ",", player), d.list(3), d.hand(1))
		}, of52, row.Pass, `10 of 52 cards`},
		{"hands by players' names", "", french, func(d *dealer) string {
			return fmt.Sprintf(`{"hands":{"a%d":%s,"b%[1]d":%[3]s}}`, d.seq, d.list(2), d.list(2))
		}, of52, row.Pass, "groups of 2 and 2"},
		{"lists of lists", "", french, func(d *dealer) string {
			return "[" + d.each(2+d.IntN(3), ",", func() string { return d.list(2) }) + "]"
		}, of52, row.Pass, "had other groups"},
		{"hands as Parquet lists them", "id\thands", french, func(d *dealer) string {
			return fmt.Sprintf(`%d%s"[""%s"",""%s""]"`, d.seq, "\t", d.hand(2), d.hand(2))
		}, of52, row.Pass, "groups of 2 and 2"},
		{"a landlord's hand", "", jokered, func(d *dealer) string {
			sizes := []int{17, 17, 17}
			sizes[d.IntN(3)] = 20
			return fmt.Sprint(d.hand(sizes[0]), ",", d.hand(sizes[1]), ",", d.hand(sizes[2]))
		}, Options{}, row.Pass, "had other groups"},
		{"seats named like cards", "s1,s2,s3,s4,board", french, func(d *dealer) string {
			return d.each(4, ",", func() string { return d.hand(2) }) + "," + d.hand(5)
		}, of52, row.Pass, "read 400 deals (13 of 52"},
		{"nulls in lists", "", french, func(d *dealer) string {
			return fmt.Sprintf(`{"seats":[null,"%s","%s"],"board":[%q,%q,null]}`, strings.Join(d.take(2), ""), strings.Join(d.take(2), ""), d.hand(1), d.hand(1))
		}, of52, row.Pass, "6 of 52 cards, in groups of 2, 2 and 2"},
		{"captions", "", french, func(d *dealer) string {
			cells := strings.Split(strings.ReplaceAll(riverNoAce(d), " ", ""), ",")
			return fmt.Sprintf("table=%d hole=%s flop=%s turn=%s river=%s took=5s", d.IntN(2), cells[0], cells[1], cells[2], cells[3])
		}, Options{Table: of52.Table, By: "table", Options: records.Options{Ignore: []string{"took"}}}, row.Fail, "in groups of 2, 3, 1 and 1"},
		{"a river from another deck", "hole,flop,river", codes, func(d *dealer) string { return fmt.Sprint(d.hand(2), ",", d.hand(3), ",", d.IntN(52)) }, of52, refused, `"river" may hold cards`},
		{"balls between dashes", "date,numbers", balls, func(d *dealer) string {
			return "01-02-26," + strings.ReplaceAll(d.sorted(5, byNumber), " ", "-")
		}, of39, row.Pass, "5 of 39 cards"},
		{"jokers of another name", "", append(slices.Clone(french), "JK", "JK"), func(d *dealer) string { return d.hand(27) + "|" + d.hand(27) }, Options{}, row.Pass, "added bombs"},
		{"ranks with nothing between them", "id,a,b,c,kitty", append(slices.Clone(rankNames), "X", "D"), func(d *dealer) string {
			run := func() string { return strings.Join(d.take(min(17, len(d.left))), "") }
			return fmt.Sprint(222+d.seq, ",", d.each(4, ",", run))
		}, Options{}, row.Pass, `54 cards of 15 kinds, in groups of 17, 17, 17 and 3 whose order means nothing) as a table; left out "id"`},
		{"a row for each hand", "deal,seat,hole,board", french, func(d *dealer) string {
			board, seat := d.hand(3), 0
			return d.each(2+d.IntN(3), "\n", func() string { seat++; return fmt.Sprint(d.seq, ",", seat, ",", d.hand(2), ",", board) })
		}, of52, row.Pass, `assumed that the rows under one "deal" are one deal`},
		{"a row for each hand, the best first", "deal,seat,hand", french, func(d *dealer) string {
			hands := []string{d.hand(5), d.hand(5)}
			slices.SortStableFunc(hands, func(a, b string) int { return strings.Count(b, "A") - strings.Count(a, "A") })
			return fmt.Sprintf("%d,N,%s\n%[1]d,S,%[3]s", d.seq, hands[0], hands[1])
		}, of52, row.Fail, "Seat "},
		{"a row for each card", "game_id,seat,card", french, func(d *dealer) string {
			at := 0
			return d.each(6, "\n", func() string { at++; return fmt.Sprint(d.seq, ",", at%2, ",", d.hand(1)) })
		}, of52, row.Pass, "read 400 deals (6 of 52 cards, in groups of 3 and 3"},
		{"a river that the first hands never see", "hole,flop,river", french, func(d *dealer) string {
			return d.hand(2) + "," + d.hand(3) + "," + strings.Repeat(d.hand(1), d.seq/250)
		}, of52, row.Pass, "as a table; 150 deals had other groups"},
		{"two hands of ranks", "player,dealer", rankNames, func(d *dealer) string { return d.hand(2) + "," + d.hand(2) }, of52, row.Pass, "4 of 52 cards of 13 kinds"},
		{"a draw that is always a land", "", magic, func(d *dealer) string { return fmt.Sprintf(`{"hand":%s,"draw":"Land"}`, d.list(7)) },
			Options{Table: cards.Spec{Cards: "Land*24," + strings.Join(namesOf(9, numberedAs("Spell %c*4", 'A')), ",")}}, refused, `"draw" may hold cards`},
		{"names that look like empty cells", "", strings.Fields("Dong Nan Xi Bei None"), func(d *dealer) string { return strings.Join(d.take(5), ",") }, Options{}, row.Pass, "(5 cards,"},
		{"a time between dashes", "", balls, func(d *dealer) string {
			return fmt.Sprintf("26-01-02-%02d-%02d,%s", d.seq/60, d.seq%60, strings.Join(d.take(39), ","))
		}, Options{}, row.Pass, "(39 cards,"},
		{"codes with gaps", "", namesOf(52, func(card int) string { return fmt.Sprint(101 + card/13*100 + card%13) }),
			func(d *dealer) string { return d.hand(7) }, of52, row.Pass, "7 of 52 cards"},
		{"deals of one match", "match,hand", french, func(d *dealer) string { return fmt.Sprint(d.seq/4, ",", d.hand(5)) }, of52, row.Pass, "read 400 deals"},
		{"rows logged twice under any counter", "shuffle,deck", french, func(d *dealer) string {
			return strings.Repeat(fmt.Sprint("\n", d.seq, ",", d.hand(52)), 1+d.seq%100/99)
		}, Options{}, row.Pass, "counted once 4 rows logged twice"},
		{"a game's number that is its seed", "game,deck", french, func(d *dealer) string {
			seed := d.Uint64N(1024)
			d.left = slices.Clone(french)
			rand.New(rand.NewPCG(seed, 0)).Shuffle(52, func(i, j int) { d.left[i], d.left[j] = d.left[j], d.left[i] })
			return fmt.Sprint(seed, ",", d.hand(52))
		}, Options{}, row.Inconclusive, "logged twice"},
		{"a column that shows cards again", "hole,board,best", french, func(d *dealer) string {
			best := strings.Join(d.left[1:6], " ")
			return fmt.Sprint(d.hand(2), ",", d.hand(5), ",", best)
		}, of52, row.Pass, `left out "best"`},
		{"a river that is never high", "hole,flop,turn,river", french, riverNoAce, of52, row.Fail, "River holds"},
		{"that river ignored", "hole,flop,turn,river", french, riverNoAce, Options{Table: of52.Table, Options: records.Options{Ignore: []string{"River"}}}, row.Pass, `left out "river"`},
		{"that river not named", "hole,flop,turn,river", french, riverNoAce, Options{Table: of52.Table, Columns: []string{"hole", "2"}}, row.Pass, `left out "turn" and "river"`},
		{"codes for the turn and river", "", codes, func(d *dealer) string {
			return fmt.Sprintf(`{"seat":%d,"hole":%s,"flop":%s,"turn":%s,"river":%s}`, d.IntN(6), d.numbers(2), d.numbers(3), d.hand(1), d.hand(1))
		}, of52, row.Pass, `groups of 2, 3, 1 and 1 whose order means nothing) as JSON objects; left out "seat"`},
		{"a column that may hold cards", "hole,note", french, func(d *dealer) string { return d.hand(2) + "," + []string{d.hand(1), "ok", "ok"}[d.IntN(3)] }, of52, refused, `--columns, or leave it out with --ignore "note"`},
		{"uneven copies", "", magic, func(d *dealer) string { return strings.Join(d.take(60), ",") }, Options{}, row.Pass, "60 cards of 10 kinds"},
		{"opening hands", "game,hand", magic, func(d *dealer) string { return fmt.Sprintf(`%d,"%s"`, d.seq, strings.Join(d.take(5+d.IntN(3)), ", ")) },
			Options{Table: cards.Spec{Cards: "Land*24," + strings.Join(namesOf(9, numberedAs("Spell %c*4", 'A')), ",")}}, row.Pass, "of 60 cards"},
		{"opening hands of no known deck", "", magic, func(d *dealer) string { return d.list(7) }, Options{}, refused, "--cards"},
		{"UNO hands and a pile", "", uno, func(d *dealer) string {
			return fmt.Sprintf(`{"players":["Ann","Bob"],"hands":[%s,%s],"top":%q,"pile":%s}`, d.list(7), d.list(7), d.hand(1), d.list(38))
		}, Options{}, row.Pass, "53 cards of 26 kinds, in groups of 7, 7, 1 and 38"},
		{"ranks only", "", rankCodes, func(d *dealer) string {
			return fmt.Sprintf(`{"landlord":%d,"hands":[%s],"kitty":%s}`, 3+d.IntN(3), d.each(3, ",", func() string { return d.numbers(17) }), d.numbers(3))
		}, Options{}, row.Pass, "a favoured seat"},
		{"ranks of a few cards", "", rankNames, func(d *dealer) string { return d.hand(5) + "|" + d.hand(5) }, of52, row.Pass, "10 of 52 cards of 13 kinds"},
		{"rows logged twice", "handNumber,deck", french, func(d *dealer) string {
			return strings.Repeat(fmt.Sprint("\n", d.seq, ",", d.hand(52)), 1+d.seq%100/99)
		}, Options{}, row.Pass, "counted once 4 rows logged twice"},
		{"a short seed behind a table", "", french, shortSeed(func(d *dealer) string { return "table 1 " + d.bridge() }), Options{}, row.Fail, "read 400 deals"},
		{"a short seed behind one board", "", french, shortSeed(func(d *dealer) string { return "[Board \"1\"]\n[Deal \"" + d.bridge() + "\"]\n" }), Options{}, row.Fail, "read 400 deals"},
		{"a short seed behind any number", "", french, shortSeed(func(d *dealer) string { return fmt.Sprint(d.IntN(20), " ", d.bridge()) }), Options{}, row.Fail, "read 400 deals"},
		{"a short seed behind a table's id", "table_id,deck", french, shortSeed(func(d *dealer) string { return fmt.Sprint(d.IntN(3), ",", d.hand(52)) }), Options{}, row.Fail, "read 400 deals"},
		{"codes behind a table", "", codes, func(d *dealer) string { return fmt.Sprint("table 0 ", d.hand(52)) }, Options{By: "table"}, row.Pass, "52 cards, in the order"},
		{"tags that span lines", "", french, func(d *dealer) string { return fmt.Sprintf("[Board\n\"%d\"] [Deal\n  %q\n]\n", d.seq, d.bridge()) }, Options{}, row.Pass, "read 400 deals"},
		{"dealt into random piles", "", codes, func(d *dealer) string {
			var piles [6][]string
			for _, card := range codes {
				pile := d.IntN(len(piles))
				piles[pile] = append(piles[pile], card)
			}
			return strings.Join(slices.Concat(piles[:]...), " ")
		}, Options{}, row.Fail, "in the order dealt"},
		{"the low bits of a congruential generator", "", codes, func(d *dealer) string {
			deck, state := slices.Clone(codes), d.Uint32()
			for i := len(deck) - 1; i > 0; i-- {
				state = (state*1103515245 + 12345) % (1 << 31)
				other := int(state) % (i + 1)
				deck[i], deck[other] = deck[other], deck[i]
			}
			return strings.Join(deck, " ")
		}, Options{}, row.Fail, "in the order dealt"},
		{"a whole deck with one hand sorted", "", french, func(d *dealer) string { return d.sorted(5, byRank("23456789TJQKA")) + " " + d.hand(47) }, Options{}, refused, "--groups 5,"},
		{"only cut", "", french, func(d *dealer) string {
			at := d.IntN(52)
			return strings.Join(slices.Concat(french[at:], french[:at])[:7], " ")
		}, of52, row.Fail, "in the order dealt"},
		{"hands that end early", "", french, func(d *dealer) string { return d.hand([]int{2, 5, 6, 7}[d.IntN(4)]) }, grouped(52, "2,3,1,1"), row.Pass, "had other groups"},
		{"more cards than groups", "", french, func(d *dealer) string { return d.hand(7) }, grouped(52, "2,3"), refused, "line 1: this line holds 7 cards, but --groups has 5"},
		{"a hand cut short", "", jokered, func(d *dealer) string { return fmt.Sprint(d.hand(18), ",", d.hand(18), ",", d.hand(18-d.seq/399)) }, Options{}, refused, "line 400: this line holds 53 cards"},
		{"that hand skipped", "", jokered, func(d *dealer) string { return fmt.Sprint(d.hand(18), ",", d.hand(18), ",", d.hand(18-d.seq/399)) }, Options{SkipBad: true}, row.Pass, "skipped 1 line that could not be read: 400"},
	} {
		text, d := []string{c.header}, dealer{Rand: rand.New(rand.NewPCG(1, 2))}
		for d.seq = range deals {
			d.left = slices.Clone(c.deck)
			d.Shuffle(len(d.left), func(i, j int) { d.left[i], d.left[j] = d.left[j], d.left[i] })
			text = append(text, c.line(&d))
		}
		verdict, words := judgeLog(t, strings.TrimSpace(strings.Join(text, "\n")), c.options)
		if verdict != c.verdict || !strings.Contains(words, c.words) {
			t.Errorf("%s: got %s, want %s with %q: %s", c.name, verdict, c.verdict, c.words, words)
		}
	}
}

func TestLinesWithoutCardsDoNotSetTheLayout(t *testing.T) {
	const text = "3s,2 ,4s\n2s,4s,3s\"3s,2s,4 s,2s,3s\n"
	options := Options{Table: cards.Spec{Deck: 3}, Options: records.Options{Ignore: []string{"1"}}}
	if verdict, words := judgeLog(t, text, options); verdict != "refused" {
		t.Errorf("got %s: %s", verdict, words)
	}
}

func TestCardsInAColumnThatWasEmptyAreRefused(t *testing.T) {
	text := strings.Repeat(`{"hole":["As","Kd"]}`+"\n"+`{"hole":["2s","3d"]}`+"\n", sampleRecords/2) + `{"hole":["As","Kd"],"river":"2c"}`
	if _, _, err := readAll(text, cards.Spec{Deck: 52}); err == nil || !strings.Contains(err.Error(), `line 2001: the column "river"`) {
		t.Errorf("got %v", err)
	}
}

// A program that knows only Rules, View and Next must not be given a deal with other groups.
func TestUnevenDealsAreRefusedUnlessAskedFor(t *testing.T) {
	const text = "As Kd|2c 3c|4c 5c\n2s 3d|9c Tc|4h 5h\nQs Qd|7c 8c\n"
	if _, _, err := readAll(text, cards.Spec{Deck: 52}); err == nil || !strings.Contains(err.Error(), "line 3") {
		t.Errorf("got %v", err)
	}
}
