package dealfile

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/puzzlemill/puzzlemill/generate"
	"github.com/puzzlemill/puzzlemill/puzzle/cards"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
)

func readAll(text string, given cards.Spec) (*Reader, []cards.Order, error) {
	return readWith(text, Options{Table: given})
}

func readWith(text string, options Options) (*Reader, []cards.Order, error) {
	r, err := Open(strings.NewReader(text), "deals", options)
	var orders []cards.Order
	for err == nil {
		var order cards.Order
		if order, err = r.Next(); err == nil {
			orders = append(orders, slices.Clone(order))
		}
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return r, orders, err
}

func same(a, b []cards.Order) bool { return slices.EqualFunc(a, b, slices.Equal) }

func shuffled(t testing.TB, size, count int, shuffle string) (orders []cards.Order) {
	t.Helper()
	rules, err := cards.NewRules(cards.Spec{Deck: size})
	if err != nil {
		t.Fatal(err)
	}
	s, err := generate.NewShuffler("1", "file", rules, shuffle)
	if err != nil {
		t.Fatal(err)
	}
	for seq := range int64(count) {
		orders = append(orders, slices.Clone(s.Draw(seq)))
	}
	return orders
}

// A style writes decks as someone might. In its line, @ stands for the cards and # for the deal's number.
type style struct {
	head, line, between, tail string
	card                      func(int) string
}

func (s style) write(orders []cards.Order) string {
	var text strings.Builder
	for seq, order := range orders {
		names := make([]string, len(order))
		for i, card := range order {
			names[i] = s.card(int(card))
		}
		text.WriteString(strings.NewReplacer("@", strings.Join(names, s.between), "#", fmt.Sprint(seq+1)).Replace(s.line) + "\n")
	}
	if s.tail != "" {
		return s.head + strings.TrimSuffix(text.String(), ",\n") + s.tail
	}
	return s.head + text.String()
}

func numberedAs(format string, first int) func(int) string {
	return func(card int) string { return fmt.Sprintf(format, first+card) }
}

func columns(format string, first, count int) string {
	names := make([]string, count)
	for i := range names {
		names[i] = fmt.Sprintf(format, first+i)
	}
	return strings.Join(names, ",")
}

// spelled writes a playing card by a format of its rank and suit.
func spelled(format, ten, suits, jokers string) func(int) string {
	return func(card int) string {
		c := cards.Card(card)
		if c >= cards.SmallJoker {
			return strings.Split(jokers, "/")[c-cards.SmallJoker]
		}
		return fmt.Sprintf(format, strings.Replace(c.Rank(), "T", ten, 1), strings.Fields(suits)[c.Suit()])
	}
}

var (
	fromZero, fromOne = numberedAs("%d", 0), numberedAs("%d", 1)
	notation          = spelled("%s%s", "T", "s h d c", "BJ/RJ")
)

func quoted(mark string, card func(int) string) func(int) string {
	return func(c int) string { return mark + card(c) + mark }
}

func layouts(n int, card func(int) string) map[string]style {
	return map[string]style{
		"spaces":          {"", "@", " ", "", card},
		"commas":          {"", "@", ",", "", card},
		"padded":          {"", "  @ ,", " , ", "", card},
		"tabs":            {"", "@\n", "\t", "", card},
		"id":              {"", "#,@", ",", "", card},
		"large id":        {"", "900# @", " ", "", card},
		"id last":         {"", "@;#", ";", "", card},
		"named id":        {"", "game-#,@", ",", "", card},
		"caption":         {"", "Deal #: @", ", ", "", card},
		"caption, spaces": {"", "#: @", " ", "", card},
		"header":          {columns("c%d", 1, n) + "\n", "@", ",", "", card},
		"header and id":   {"deal_id," + columns("pos_%d", 0, n) + "\n", "#,@", ",", "", card},
		"data frame":      {"," + columns("%d", 0, n) + "\n", "#,@", ",", "", card},
		"title":           {"Shuffles of March\n\n# by the server\nid," + columns("card %d", 1, n) + ",note\n", "#,@,fine", ",", "", card},
		"list column":     {"id,time,deck\n", `#,2026-03-01 10:00:00,"@"`, ",", "", card},
		"bare list":       {"", "#,@", " ", "", card},
		"quoted line":     {"deck\n", `"@"`, ",", "", card},
		"quoted cells":    {"", "@", ",", "", quoted(`"`, card)},
		"python":          {"", "[@]", ", ", "", quoted("'", card)},
		"id and python":   {"", "# (@)", ", ", "", card},
		"json lines":      {"", "[@]", ",", "", quoted(`"`, card)},
		"json objects":    {"", `{"id": #, "scores": [1, 2], "deck": [@]}`, ", ", "", quoted(`"`, card)},
		"json text":       {"", `{"n":#,"result":"@"}`, " ", "", card},
		"json document":   {`{"seed": 7, "decks": [`, "[@],", ",", `], "by": "me"}`, quoted(`"`, card)},
		"node":            {"", "[\n  @\n]", ",\n  ", "", quoted("'", card)},
		"numpy":           {"", "[@]", "\n ", "", card},
		"json array":      {"[\n", " [@],", ",\n  ", "\n]\n", quoted(`"`, card)},
	}
}

func TestLayouts(t *testing.T) {
	for _, c := range []struct {
		size, count int
		card        func(int) string
	}{
		{54, 70, notation}, {54, 70, fromZero}, {52, 6, fromOne}, {3, 70, fromOne}, {2, 70, fromZero},
		{13, 70, numberedAs("song%d", 1)}, {4, 70, numberedAs("%c", 'a')}, {5, sampleRecords + 10, fromZero},
	} {
		if testing.Short() && c.size != 3 {
			continue
		}
		want := shuffled(t, c.size, c.count, "fisher-yates")
		for name, s := range layouts(c.size, c.card) {
			if _, got, err := readAll(s.write(want), cards.Spec{}); err != nil || !same(got, want) {
				t.Errorf("%s, %d cards from %s: %d deals, starting %v; error %v", name, c.size, c.card(0), len(got), got[:min(1, len(got))], err)
			}
		}
	}
}

func TestNumberedColumnsAreTakenInTheirOrder(t *testing.T) {
	_, got, err := readAll("p2,id,p10,p1\nb,7,c,a\na,9,b,c\nc,8,a,b\n", cards.Spec{})
	if want := []cards.Order{{0, 1, 2}, {2, 0, 1}, {1, 2, 0}}; err != nil || !same(got, want) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
}

func TestFirstCards(t *testing.T) {
	for _, card := range []func(int) string{notation, fromZero, fromOne} {
		var want []cards.Order
		for _, order := range shuffled(t, 52, 60, "fisher-yates") {
			want = append(want, order[:12])
		}
		for name, s := range layouts(12, card) {
			r, got, err := readAll(s.write(want), cards.Spec{Deck: 52, Players: 6})
			if err != nil || !same(got, want) || r.View.Shown != 12 || r.Rules.Spec().Hand != 2 {
				t.Errorf("%s, from %s: %d deals, starting %v; error %v", name, card(0), len(got), got[:min(1, len(got))], err)
			}
			if _, _, err := readAll(s.write(want), cards.Spec{}); err == nil || !strings.Contains(err.Error(), "--deck") {
				t.Errorf("%s, from %s, without --deck: got %v", name, card(0), err)
			}
		}
	}
}

func TestSpellings(t *testing.T) {
	want := shuffled(t, 54, 3, "fisher-yates")
	for _, card := range []func(int) string{
		spelled("%s%s", "T", "S H D C", "bj/rj"), spelled("%[2]s%[1]s", "10", "S H D C", "BJ/RJ"),
		spelled("%s%s", "10", "♠ ♥ ♦ ♣", "小王/大王"), spelled("%[2]s%[1]s", "T", "♠️ ♥️ ♢ ♧", "Joker1/Joker2"),
		spelled("%[2]s_%[1]s", "10", "spade heart diamond club", "joker_small/joker_big"),
		spelled("%s of %s", "10", "Spades Hearts Diamonds Clubs", "Black Joker/Red Joker"),
		spelled("%[2]s%[1]s", "10", "黑桃 红桃 方块 梅花", "小王/大王"),
		spelled("%s%s", "10", `\u2660 \u2665 \u2666 \u2663`, `\u5c0f\u738b/\u5927\u738b`),
		func(card int) string { return fmt.Sprintf("%e", float64(card)) },
	} {
		for _, name := range []string{"commas", "header and id", "json lines", "json objects"} {
			r, got, err := readAll(layouts(54, card)[name].write(want), cards.Spec{})
			if err != nil || !same(got, want) || (r.View.Labels == nil) != (labelOf(card(0)).kind == playing) {
				t.Errorf("%s, as %s: got %v, %v", name, card(8), got, err)
			}
		}
	}
}

// The readers' guesses must not hide the very faults that they are there to show.
func TestFaultyDecksAreReadAsTheyAre(t *testing.T) {
	stuck, turning := shuffled(t, 12, 60, "fisher-yates"), make([]cards.Order, 60)
	for i := range stuck {
		stuck[i] = append(stuck[i], 12)
		for at := range 13 {
			turning[i] = append(turning[i], uint16((i+at)%13))
		}
	}
	for fault, want := range map[string][]cards.Order{
		"last card stuck": stuck, "cut one deeper each time": turning, "never shuffled": slices.Repeat(turning[:1], 60),
		"same seed": slices.Repeat(stuck[:1], 60), "one riffle": shuffled(t, 13, 60, "riffle:1"),
	} {
		for _, card := range []func(int) string{fromZero, fromOne, numberedAs("%c", 'A')} {
			for _, name := range []string{"spaces", "commas", "id", "header and id", "json objects"} {
				r, got, err := readAll(layouts(13, card)[name].write(want), cards.Spec{})
				if err != nil && strings.Contains(err.Error(), `always holds "M"; if that is a card, add --deck 13`) { // it could be a note
					r, got, err = readAll(layouts(13, card)[name].write(want), cards.Spec{Deck: 13})
				}
				if err != nil || !same(got, want) || r.View.Sorted {
					t.Errorf("%s, %s, from %s: %d deals, starting %v; error %v", fault, name, card(0), len(got), got[:min(1, len(got))], err)
				}
			}
		}
	}
}

func TestSeveralDecks(t *testing.T) {
	text := style{"", "@", " ", "", func(card int) string { return notation(card % 54) }}.write(shuffled(t, 108, 5, "fisher-yates"))
	for _, given := range []cards.Spec{{}, {Decks: 2}, {Deck: 54, Decks: 2, Players: 4, Kitty: 8}} {
		r, got, err := readAll(text, given)
		if err != nil || len(got) != 5 || !r.View.Alike || r.Rules.Size() != 108 || len(got[0]) != 108 || got[0].Check(108) != nil {
			t.Errorf("%+v: got %v, %v", given, got, err)
		}
	}
}

func TestHands(t *testing.T) {
	for _, c := range []struct {
		spec, given          cards.Spec
		line, betweenHands   string
		card                 func(int) string
		sortedByValue, kitty bool
	}{
		{cards.Spec{Deck: 54, Players: 3, Hand: 17, Kitty: 3}, cards.Spec{}, "#,@", ",", notation, false, true},
		{cards.Spec{Deck: 54, Players: 3, Hand: 17, Kitty: 3}, cards.Spec{}, "@", " | ", notation, true, true},
		{cards.Spec{Deck: 54, Players: 3, Hand: 18}, cards.Spec{}, `{"hands": ["@"]}`, `", "`, notation, false, false},
		{cards.Spec{Deck: 52, Players: 4, Hand: 13}, cards.Spec{}, "@", " ", notation, true, false},
		{cards.Spec{Deck: 49, Players: 1, Hand: 6}, cards.Spec{Deck: 49}, "@", "", fromOne, true, false},
	} {
		c.spec.Decks = 1
		rules, err := cards.NewRules(c.spec)
		if err != nil {
			t.Fatal(err)
		}
		var text strings.Builder
		decks := shuffled(t, c.spec.Deck, 60, "fisher-yates")
		for seq, order := range decks {
			groups := make([]cards.Order, c.spec.Players+1)
			for position, card := range order {
				if seat := rules.Seat(position); seat != cards.Stock {
					groups[(seat+len(groups))%len(groups)] = append(groups[(seat+len(groups))%len(groups)], card)
				}
			}
			var hands []string
			for _, group := range slices.DeleteFunc(groups, func(g cards.Order) bool { return g == nil }) {
				slices.Sort(group)
				if c.sortedByValue && rules.Playing() {
					slices.SortFunc(group, func(a, b uint16) int { return cards.Card(b).Value() - cards.Card(a).Value() })
				}
				hands = append(hands, strings.TrimSpace(style{"", "@", " ", "", c.card}.write([]cards.Order{group})))
			}
			fmt.Fprintln(&text, strings.NewReplacer("@", strings.Join(hands, c.betweenHands), "#", fmt.Sprint(seq)).Replace(c.line))
		}
		r, got, err := readAll(text.String(), c.given)
		if err != nil || !r.View.Sorted || r.Rules.Spec() != c.spec {
			t.Errorf("%+v: got %+v, %v", c.spec, r, err)
			continue
		}
		for seq, order := range got {
			for position, card := range order {
				if rules.Seat(position) != rules.Seat(slices.Index(decks[seq], card)) {
					t.Fatalf("%+v: in deal %d, card %d went to the wrong seat", c.spec, seq, card)
				}
			}
		}
	}
}

func TestShuffledPacketsAreNoHands(t *testing.T) {
	var want []cards.Order
	for _, packets := range shuffled(t, 13, 60, "fisher-yates") {
		var order cards.Order
		for _, p := range packets {
			order = append(order, 4*p, 4*p+1, 4*p+2, 4*p+3)
		}
		want = append(want, order)
	}
	if r, got, err := readAll(style{"", "@", " ", "", fromOne}.write(want), cards.Spec{}); err != nil || r.View.Sorted || !same(got, want) {
		t.Errorf("got %+v, %v", r, err)
	}
}

// Python's sorted and JavaScript's sort put cards in the order of their text, which is no fault of the shuffle.
func TestHandsSortedByTheirText(t *testing.T) {
	for _, c := range []struct {
		shown, hand int
		card        func(int) string
	}{{5, 5, notation}, {52, 13, notation}, {52, 13, fromZero}, {52, 16, notation}} {
		var text strings.Builder
		for _, order := range shuffled(t, 52, 60, "fisher-yates") {
			names := strings.Fields(style{"", "@", " ", "", c.card}.write([]cards.Order{order[:c.shown]}))
			for hand := range slices.Chunk(names, c.hand) {
				slices.Sort(hand)
			}
			fmt.Fprintln(&text, strings.Join(names, " "))
		}
		want := cards.Spec{Deck: 52, Decks: 1, Players: c.shown / c.hand, Hand: c.hand, Kitty: c.shown % c.hand}
		if r, _, err := readAll(text.String(), cards.Spec{Deck: 52}); err != nil || !r.View.Sorted || r.Rules.Spec() != want {
			t.Errorf("%+v: got %+v, %v", want, r, err)
		}
	}
}

const (
	north, east = "AKQJ.AKQ.AKQ.AKQ", "T98.JT98.JT9.JT9"
	south, west = "765.765.8765.876", "432.432.432.5432"
	bridgeDeal  = north + " " + east + " " + south + " " + west
)

func TestPBN(t *testing.T) {
	game := func(board, deal string) string { return fmt.Sprintf("[Board %q]\n[Deal %q]\n\n", board, deal) }
	_, want, err := readAll(bridgeDeal, cards.Spec{})
	if err != nil || !slices.Equal(want[0][:8], cards.Order{9, 6, 3, 0, 10, 7, 4, 1}) {
		t.Fatalf("got %v, %v", want, err)
	}
	for text, count := range map[string]int{
		"N:" + bridgeDeal + "\nE:" + strings.Join([]string{east, south, west, north}, " "):                2,
		game("1", "W:"+strings.Join([]string{west, north, east, south}, " ")):                             1,
		game("1", "s:"+strings.ToLower(south)+" - "+north+" "+"1098.J1098.J109.J109"):                     1,
		"board,deal\n1," + bridgeDeal + "\n1," + bridgeDeal + "\n2," + bridgeDeal:                         2,
		game("1", bridgeDeal) + game("2", bridgeDeal) + game("1", bridgeDeal):                             2,
		game("1", bridgeDeal) + game("#", "#") + game("2", "#") + game("3", "?"):                          2,
		game("", bridgeDeal) + game("", bridgeDeal):                                                       2,
		strings.Repeat(`[Deal "`+bridgeDeal+`"]`+"\n\n", 3):                                               3,
		strings.Repeat(`[Deal "`+bridgeDeal+`"][Board "7"]`, 3):                                           1,
		"% PBN 2.1\n[Event \"a; {b\"]\n{ not\n\n[Deal \"x\"] }\n; [Deal \"y\"]\n" + game("1", bridgeDeal): 1,
	} {
		if _, got, err := readAll(text, cards.Spec{}); err != nil || !same(got, slices.Repeat(want, count)) {
			t.Errorf("%q: got %d deals, %v; want the one deal %d times", text, len(got), err, count)
		}
	}
}

func TestBadLinesAreNamed(t *testing.T) {
	good := strings.Repeat("1 2 3 4\n4 3 1 2\n2 4 1 3\n", 3)
	deck := style{"", "@", " ", "", notation}.write(shuffled(t, 52, 3, "fisher-yates"))
	for _, c := range []struct {
		text  string
		given cards.Spec
		want  string
	}{
		{good + "1 2 2 4\n" + good, cards.Spec{}, `line 10: the card "2" is repeated`},
		{"1 2 2 4\n" + good, cards.Spec{}, `line 1: the card "2" is repeated`},
		{"1 2 2\n", cards.Spec{}, `line 1: the card "2" is repeated`},
		{"1 2 3\n1 2 2\n", cards.Spec{}, `line 2: the card "2" is repeated`},
		{"1 2 3\n2 1 9\n", cards.Spec{}, `line 2: "9" is not one of`},
		{"1 2 x 4\n" + good, cards.Spec{}, `line 1: "x" is not one of`},
		{"1 2 3\n" + good, cards.Spec{}, "line 1: this line holds 3 cards"},
		{good + "\n1 2 3 4 5\n", cards.Spec{}, `line 11: this line is longer than the others, which end before "5"`},
		{strings.Repeat(good, 300) + "Total\n", cards.Spec{}, `line 2701: "Total" is not one of`},
		{"id,deck\n1,lost\n2,a b c\n3,c a b\n4,b a c\n5,a c b\n", cards.Spec{}, `line 2: "lost" is not one of`},
		{"#REF!,2,3\n3,1,2\n2,1,3\n", cards.Spec{}, `line 1: "#REF!" is not one of`},
		{"deck,n\n\"a b\nc\",x\nc a b,x\nb a c,x\n", cards.Spec{}, "line 2: a quote is not closed"},
		{"a,b,c\nb,,a\nc,a,b\n", cards.Spec{}, "line 2: this line holds 2 cards"},
		{deck + strings.Replace(deck, "As", "BJ", 1), cards.Spec{}, `line 4: "BJ" is not a card of the deck of 52`},
		{strings.Replace(deck, "As", "Xx", 1), cards.Spec{}, `line 1: "Xx" is not a card`},
		{"As Kd\nAs As\n", cards.Spec{Deck: 52}, `line 2: the card "As" is repeated`},
		{"5 9\n1 53\n", cards.Spec{Deck: 52}, `line 2: "53" is not a card of the deck`},
		{good, cards.Spec{Deck: 3}, "--deck is 3"},
		{good, cards.Spec{Decks: 2}, "as --decks says"},
		{good, cards.Spec{Players: 5}, "players is 5"},
		{"123\n312\n", cards.Spec{}, "spaces or commas between"},
		{columns("%d", 5, 1025), cards.Spec{}, "limit of 1,024"},
		{"{\"deck\": [1,2]}\n{\"deck\": [2,\n{\"deck\": [2,1]}\n", cards.Spec{}, "line 2: this is not a JSON object"},
		{"{\"deck\": [1,2]}\n{\"id\": 2}\n{\"deck\": [2,1]}\n", cards.Spec{}, `line 2: the field "deck" is missing`},
		{"{\"id\": 2}\n", cards.Spec{}, "line 1: no field holds the cards"},
		{"[\n[1,2],\n[2,1],\n[1,\n1]]", cards.Spec{}, `line 4: the card "1" is repeated`},
		{"[\n 1, 2\n]\n[\n 1,\n 1\n]\n", cards.Spec{}, `line 4: the card "1" is repeated`},
		{"[\n 1, 2\n]\n[\n 1,\n", cards.Spec{}, "line 4: this deal's [ is never closed"},
		{"{\"decks\": [[1,2]]}\n{\"decks\": [[2,1]]}\n", cards.Spec{}, "line 2: there is more after the JSON array"},
		{"[\n[1,2],\n[2,", cards.Spec{}, "line 3: the JSON array is never closed"},
		{bridgeDeal + "\n" + strings.Replace(bridgeDeal, "T98", "A98", 1), cards.Spec{}, `line 2: East's hand "A98.JT98.JT9.JT9" holds the repeated card As`},
		{bridgeDeal + "\n" + strings.Replace(bridgeDeal, "T98", "X98", 1), cards.Spec{}, "line 2: "},
		{bridgeDeal + "\n" + strings.Replace(bridgeDeal, "T98", "T9", 1), cards.Spec{}, "holds 12 cards, not 13"},
		{"[Board \"1\"]\n[Deal \"N:" + north + " - - -\"]\n", cards.Spec{}, "line 2: South's hand"},
		{"[Board \"1\"]\n[Deal \"N:" + north + "\n", cards.Spec{}, "line 2: the Deal tag is damaged"},
		{"[Deal \"" + bridgeDeal + "\"]\n[Deal \"E:" + bridgeDeal + "\"]\n[Deal \"S:" + bridgeDeal + "\"]", cards.Spec{}, "line 2: one game has many Deal tags"},
		{bridgeDeal, cards.Spec{Deck: 54}, "--deck 52, not 54"},
		{"PK\x03\x04", cards.Spec{}, "workbook is damaged"},
	} {
		if _, _, err := readAll(c.text, c.given); !inputerr.IsInput(err) || !strings.HasPrefix(err.Error(), "deals: ") || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.60q: got %v, want %q", c.text, err, c.want)
		}
	}
}

func TestFilesWithNoDeals(t *testing.T) {
	for _, text := range []string{"", "\n \n", "# nothing yet\n", "[]", ",,\n", "[Event \"?\"]\n"} {
		if _, got, err := readAll(text, cards.Spec{}); len(got) != 0 || err != nil {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
}

func FuzzReader(f *testing.F) {
	for _, s := range layouts(3, notation) {
		f.Add(s.write(shuffled(f, 3, 3, "fisher-yates")), uint8(0), uint8(0))
	}
	f.Add("[Board \"1\"]\n[Deal \"E:"+bridgeDeal+"\"]\n", uint8(0), uint8(0))
	f.Add("id,hands,flop,turn\n1,AsKd|2c3c,4c 5c 6c,\n2,|7c8c|9cTc,4d 5d 6d,Ah\n", uint8(52), uint8(0))
	f.Add(`{"id":1,"hands":[[1,1],[]],"board":{"flop":[2,3]}}`+"\n"+`{"id":2,"hands":[[2,1]],"x":1}`, uint8(0), uint8(0))
	f.Add(bridgeDeal, uint8(52), uint8(1))
	f.Add("1 2|3 4|5\n2 3|4 5|1\n", uint8(6), uint8(2))
	f.Fuzz(func(t *testing.T, text string, deck, decks uint8) {
		given := cards.Spec{Deck: int(deck), Decks: int(decks % 3)}
		judgeLog(t, text, Options{Table: given, SkipBad: true, Ordered: decks%5 == 4})
		judgeLog(t, text, Options{Table: cards.Spec{Deck: int(deck), WithReplacement: true}})
		r, orders, err := readAll(text, given)
		if err != nil && !inputerr.IsInput(err) {
			t.Fatalf("%v does not blame the input", err)
		}
		for _, order := range orders {
			if length := len(order); order.Check(r.Rules.Size()) != nil || length != r.View.Shown && (r.View.Shown != 0 || length != r.Rules.Size()) {
				t.Fatalf("got %v under %+v and %+v", order, r.Rules.Spec(), r.View)
			}
		}
	})
}

func BenchmarkReader(b *testing.B) {
	for _, name := range []string{"spaces", "header and id", "json objects"} {
		b.Run(name, func(b *testing.B) {
			text := layouts(54, notation)[name].write(shuffled(b, 54, 100_000, "fisher-yates"))
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				r, err := Open(strings.NewReader(text), "deals", Options{})
				for err == nil {
					_, err = r.Next()
				}
			}
		})
	}
}
