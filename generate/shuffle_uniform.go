package generate

// Fisher-Yates spends most of its time making random numbers, yet a draw below 54 needs under 6 of a word's 64 bits.
// So one word serves a batch of swaps (Brackett-Rozinsky and Lemire, "Batched Ranged Random Integer Generation").
// Multiplying the word by each range in turn leaves the draws in the high halves: they are the mixed-radix digits of
// Lemire's single draw below the product of the ranges, which is exactly uniform once the same few words are rejected.
//
// The shuffle runs inside out, so it needs no fresh deck: card i takes a random place up to i, and the card that was
// there moves to i. And a block of decks advances together, a batch at a time. Their swaps do not wait for each other,
// so the processor overlaps them.

import (
	"encoding/binary"
	"math/bits"

	"github.com/puzzlemill/puzzlemill/puzzle/cards"
	"github.com/puzzlemill/puzzlemill/puzzle/randstream"
)

// maxBatchProduct keeps rejections below one word in 4, and fits 54 cards in four words.
const maxBatchProduct = 1 << 62

// A swapBatch is the swaps that place the cards from first up to end.
type swapBatch struct {
	first, end int
	product    uint64 // of their ranges
	least      uint64 // the least word*product that is accepted: 2^64 modulo product
}

func swapBatches(size int) []swapBatch {
	var batches []swapBatch
	for card := 0; card < size; {
		b := swapBatch{first: card, product: 1}
		for ; card < size && b.product <= maxBatchProduct/uint64(card+1); card++ {
			b.product *= uint64(card + 1)
		}
		b.end, b.least = card, -b.product%b.product
		batches = append(batches, b)
	}
	return batches
}

func (b swapBatch) rejects(word uint64) bool { return word*b.product < b.least }

// placeCardsGo carries out a batch on decks that lie end to end, with one word for each.
func placeCardsGo(decks cards.Order, size, first, end int, words []uint64) {
	for k, word := range words {
		deck := decks[k*size:][:end]
		for card := uint(first); card < uint(len(deck)); card++ {
			var place uint64
			place, word = bits.Mul64(word, uint64(card+1))
			deck[card] = deck[place]
			deck[place] = uint16(card)
		}
	}
}

// A uniformBlock is a block of deals by Fisher-Yates alone.
type uniformBlock struct {
	bulk    *randstream.Bulk
	reserve *randstream.Stream // for the rare batch that rejects more words than its chunk can spare
	decks   cards.Order
	words   [shuffleBlock]uint64
}

func (u *uniformBlock) shuffle(block int64, batches []swapBatch) {
	for i, b := range batches {
		u.draw(block*int64(len(batches))+int64(i), b)
		placeCards(u.decks, len(u.decks)/shuffleBlock, b.first, b.end, u.words[:])
	}
}

// draw gives each deck a word that the batch accepts. The chunk's last words stand in for those that are rejected.
func (u *uniformBlock) draw(chunk int64, b swapBatch) {
	random := u.bulk.Chunk(chunk)
	var rejected uint64 // a bit for each deck
	for k := range u.words {
		word := binary.LittleEndian.Uint64(random[8*k : 8*k+8])
		u.words[k] = word
		if b.rejects(word) {
			rejected |= 1 << k
		}
	}
	for spare := shuffleBlock; rejected != 0; rejected &= rejected - 1 {
		for word := &u.words[bits.TrailingZeros64(rejected)]; b.rejects(*word); spare++ {
			if spare < randstream.ChunkWords {
				*word = binary.LittleEndian.Uint64(random[8*spare:])
				continue
			}
			if spare == randstream.ChunkWords {
				u.reserve.Start(chunk, 1) // draw 0 gave the bulk its key
			}
			*word = u.reserve.Uint64()
		}
	}
}

// uniform shuffles one deck, as a step of a chain.
func (s *Shuffler) uniform(random *randstream.Stream) {
	for _, b := range s.batches {
		word := random.Uint64()
		for b.rejects(word) {
			word = random.Uint64()
		}
		placeCardsGo(s.spare, len(s.spare), b.first, b.end, []uint64{word})
	}
	for i, from := range s.spare {
		s.spare[i] = s.order[from]
	}
	s.order, s.spare = s.spare, s.order
}

func (s *Shuffler) fisherYates(int) { s.uniform(s.random) }
