package generate

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/puzzlemill/puzzlemill/puzzle/cards"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
	"github.com/puzzlemill/puzzlemill/puzzle/randstream"
)

func shufflerOf(t testing.TB, size int, shuffle string) *Shuffler {
	t.Helper()
	rules, err := cards.NewRules(cards.Spec{Deck: size})
	if err != nil {
		t.Fatal(err)
	}
	s, err := NewShuffler("7", "table", rules, shuffle)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// shuffleDigests freezes the deals that a seed gives. No release may change one.
var shuffleDigests = map[string]string{
	"fisher-yates": "fb573a04", "random-key": "9cdf84c3", "random-key:100": "06b6c8b4",
	"sort-insertion": "ed16366f", "sort-v8": "4cfa1313", "swaps:100": "95e4d8c6", "swap-any": "8ac2a414",
	"sattolo": "5d1e8ebc", "riffle:7": "f3daed1d", "overhand:5": "abbcfb5d", "cut": "d0bf7e54",
	"modulo:8": "b623db1a", "seeded:32": "7b12096d", "riffle:3+cut+fisher-yates": "076cba86",
}

func TestShufflesAreFrozen(t *testing.T) {
	for shuffle, want := range shuffleDigests {
		digest := sha256.New()
		for _, size := range []int{2, 3, 54, 64, 65, 1024} {
			if shuffle == "sort-v8" && size > maxSortV8 {
				continue
			}
			s := shufflerOf(t, size, shuffle)
			for _, seq := range []int64{0, 1, 63, 64, 999_999_999_936} {
				order := s.Draw(seq)
				if err := order.Check(size); err != nil || len(order) != size {
					t.Fatalf("%s of %d: %v in %v", shuffle, size, err, order)
				}
				fmt.Fprintln(digest, order)
			}
		}
		if got := fmt.Sprintf("%.4x", digest.Sum(nil)); got != want {
			t.Errorf("%s: the deals' digest is %s, want %s", shuffle, got, want)
		}
	}
}

func TestShuffleDependsOnSeqAlone(t *testing.T) {
	for shuffle := range shuffleDigests {
		inTurn, jumping := shufflerOf(t, 13, shuffle), shufflerOf(t, 13, shuffle)
		var orders []cards.Order
		for seq := range int64(200) {
			orders = append(orders, slices.Clone(inTurn.Draw(seq)))
		}
		for _, seq := range []int64{5, 5, 0, 0, 63, 64, 64, 63, 70, 199, 128, 127, 130} {
			if got := jumping.Draw(seq); !slices.Equal(got, orders[seq]) {
				t.Errorf("%s: deal %d is %v out of turn and %v in turn", shuffle, seq, got, orders[seq])
			}
		}
	}
}

// Every accepted word must be used once and in turn, or the decks of a block would be alike.
func TestRejectedWordsAreReplacedInTurn(t *testing.T) {
	halfRejected := swapBatch{product: 1, least: 1 << 63}
	block, twin := shufflerOf(t, 3, "fisher-yates").block, shufflerOf(t, 3, "fisher-yates").block
	for chunk := range int64(20) {
		var words []uint64
		for word := range slices.Chunk(twin.bulk.Chunk(chunk)[:], 8) {
			words = append(words, binary.LittleEndian.Uint64(word))
		}
		for twin.reserve.Start(chunk, 1); len(words) < 1000; {
			words = append(words, twin.reserve.Uint64())
		}
		want, spare := words[:shuffleBlock], slices.DeleteFunc(words[shuffleBlock:], halfRejected.rejects)
		for k, word := range want {
			if halfRejected.rejects(word) {
				want[k], spare = spare[0], spare[1:]
			}
		}
		block.draw(chunk, halfRejected)
		if !slices.Equal(block.words[:], want) {
			t.Fatalf("chunk %d gave %x, want %x", chunk, block.words, want)
		}
	}
}

// expectShuffleShare fails if hits are more than 4.5 standard errors from their chance.
func expectShuffleShare(t *testing.T, what string, hits, trials int, chance float64) {
	t.Helper()
	if mean := float64(trials) * chance; math.Abs(float64(hits)-mean) > 4.5*math.Sqrt(mean*(1-chance)) {
		t.Errorf("%s came %d times in %d, want about %.0f", what, hits, trials, mean)
	}
}

func TestShufflesOfThree(t *testing.T) {
	const trials = 60_000
	for shuffle, weights := range map[string][6]float64{
		"fisher-yates": {1, 1, 1, 1, 1, 1}, "random-key": {1, 1, 1, 1, 1, 1}, "seeded:40": {1, 1, 1, 1, 1, 1},
		"sattolo+fisher-yates": {1, 1, 1, 1, 1, 1},
		"sort-insertion":       {2, 1, 2, 1, 1, 1}, "sort-v8": {6, 1, 2, 1, 1, 5}, "swap-any": {4, 5, 5, 5, 4, 4},
		"sattolo": {0, 0, 0, 1, 1, 0}, "cut": {1, 0, 0, 1, 1, 0}, "riffle:1": {4, 1, 1, 1, 1, 0},
		"random-key:2": {4, 1, 1, 1, 1, 0}, "overhand:1": {9, 0, 0, 3, 3, 1}, "swaps:1": {3, 2, 2, 0, 0, 2},
		"modulo:2": {1, 1, 1, 2, 1, 2},
	} {
		s, counts, total := shufflerOf(t, 3, shuffle), map[[3]uint16]int{}, 0.0
		for seq := range int64(trials) {
			counts[[3]uint16(s.Draw(seq))]++
		}
		for _, weight := range weights {
			total += weight
		}
		for i, order := range [][3]uint16{{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}} {
			expectShuffleShare(t, fmt.Sprint(shuffle, " ", order), counts[order], trials, weights[i]/total)
		}
	}
}

func TestHundredSwapsLeaveTheTopCard(t *testing.T) {
	const trials = 50_000
	s, stays := shufflerOf(t, 54, "swaps:100"), 0
	for seq := range int64(trials) {
		if s.Draw(seq)[0] == 0 {
			stays++
		}
	}
	expectShuffleShare(t, "the top card on top", stays, trials, 0.04105)
}

// The chance of an order after k riffles depends only on its rising sequences, and falls as they grow (Bayer and
// Diaconis). So the total variation is the widest gap between the two distribution functions of that number.
func TestRifflesReachBayerAndDiaconis(t *testing.T) {
	const trials = 20_000
	atMost := func(shuffle string) (share [53]float64) {
		s := shufflerOf(t, 52, shuffle)
		for seq := range int64(trials) {
			var seen [53]bool
			rising := 1
			for _, card := range s.Draw(seq) {
				seen[card] = true
				if seen[card+1] {
					rising++
				}
			}
			for ; rising < len(share); rising++ {
				share[rising] += 1.0 / trials
			}
		}
		return share
	}
	fair := atMost("fisher-yates")
	for i, want := range []float64{.924, .614, .334, .167, .085, .043} {
		got := 0.0
		for rising, share := range atMost(fmt.Sprint("riffle:", 5+i)) {
			got = max(got, share-fair[rising])
		}
		if math.Abs(got-want) > 0.015 {
			t.Errorf("%d riffles are %.3f from uniform, want %.3f", 5+i, got, want)
		}
	}
}

func TestSwapBatchesCoverTheDeck(t *testing.T) {
	for size := 2; size <= cards.MaxCards; size++ {
		next := 0
		for _, b := range swapBatches(size) {
			if b.first != next || b.end <= b.first || b.product > maxBatchProduct {
				t.Fatalf("%d cards: batch %+v comes where %d is next", size, b, next)
			}
			next = b.end
		}
		if next != size {
			t.Fatalf("%d cards: the batches stop at %d", size, next)
		}
	}
}

func TestBadShuffleNames(t *testing.T) {
	rules, err := cards.NewRules(cards.Spec{Decks: 2})
	if err != nil {
		t.Fatal(err)
	}
	for shuffle, want := range map[string]string{
		"bogo": "riffle:K", "": "not known", "cut+": "not known", "riffle": "number of riffles", "riffle:0": "from 1",
		"modulo:65": "to 64", "cut:2": "takes no number", "random-key:": "number of keys", "sort-v8": "up to 63",
		strings.Repeat("cut+", maxChain) + "cut": "limit",
	} {
		if _, err := NewShuffler("", "", rules, shuffle); inputerr.KeyOf(err) != "shuffle" || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want an error with %q", shuffle, err, want)
		}
	}
}

func BenchmarkShuffle(b *testing.B) {
	for _, shuffle := range []string{"fisher-yates", "random-key", "riffle:7"} {
		b.Run(shuffle, func(b *testing.B) {
			s := shufflerOf(b, 54, shuffle)
			for seq := int64(0); b.Loop(); seq++ {
				s.Draw(seq)
			}
		})
	}
}

func TestPlaceCardsAgreesWithItsPortableForm(t *testing.T) {
	random := randstream.New("words")
	for _, size := range []int{2, 3, 54, 1024} {
		fast, portable := make(cards.Order, 8*size), make(cards.Order, 8*size)
		for _, b := range swapBatches(size) {
			words := []uint64{0, math.MaxUint64}
			for range 6 {
				words = append(words, random.Uint64())
			}
			placeCards(fast, size, b.first, b.end, words)
			placeCardsGo(portable, size, b.first, b.end, words)
		}
		if !slices.Equal(fast, portable) {
			t.Errorf("%d cards: got %v, want %v", size, fast, portable)
		}
	}
}
