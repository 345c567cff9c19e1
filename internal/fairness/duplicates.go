package fairness

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math"
	"math/bits"

	"github.com/puzzlemill/puzzlemill/internal/fairness/internal/nulldist"
	"github.com/puzzlemill/puzzlemill/puzzle/cards"
)

const (
	maxDigests  = 1 << 22 // decks, which take 64 MB
	minOutcomes = 200
)

// outcomes returns the number of equally likely things that may be seen of a deck, or +Inf if it is past a float.
func (b *Battery) outcomes() float64 {
	spec, log := b.setup.Rules.Spec(), func(n int) float64 { return nulldist.LogFactorial(float64(n)) }
	hidden := log(b.size - b.setup.Shown)
	if b.setup.Sorted {
		hidden = float64(spec.Players)*log(spec.Hand) + log(spec.Kitty) + log(b.size-spec.Players*spec.Hand-spec.Kitty)
	}
	if b.setup.Alike {
		hidden += float64(b.faces) * log(b.copies)
	}
	return math.Round(math.Exp(log(b.size) - hidden))
}

// DigestLimit returns how many of the first decks the duplicates test covers, at most. Past half of all the possible
// decks, repeats are the rule and say little.
func (b *Battery) DigestLimit() int64 {
	if !b.runs(duplicates) {
		return 0
	}
	return int64(min(maxDigests, b.outcomes()/2))
}

// Digests lists the first decks of a job, each by 128 bits of its SHA-256. The chance that any two different decks
// share them is below 2⁻⁸⁴.
type Digests []Digest

// A Digest stands for one deck in Digests.
type Digest [2]uint64

// Digest returns the digest of what is known of a deck. Sorted hands must come in one fixed order.
func (b *Battery) Digest(deck cards.Order) Digest {
	var sum [sha256.Size]byte
	if b.size <= 256 && !b.setup.Alike { // one block of the hash for 54 cards
		var text [256]byte
		for i, card := range deck {
			text[uint8(i)] = byte(card)
		}
		sum = sha256.Sum256(text[:len(deck)])
	} else {
		text := make([]byte, 0, 2*cards.MaxCards)
		for _, card := range deck {
			if b.setup.Alike {
				card %= uint16(b.faces)
			}
			text = binary.LittleEndian.AppendUint16(text, card)
		}
		sum = sha256.Sum256(text)
	}
	return Digest{binary.LittleEndian.Uint64(sum[:]), binary.LittleEndian.Uint64(sum[8:])}
}

// repeats counts the decks that equal an earlier one, and returns the numbers of the first such pair.
func (d Digests) repeats() (count, earlier, later int) {
	// A slot holds a deck's number from 1, under enough of its digest to turn nearly all other decks away unread.
	const numberBits = 23
	slots := make([]uint32, 2<<bits.Len(uint(len(d)-len(d)/8)))
	for i, deck := range d {
		tag := uint32(deck[1]) << numberBits
		for at := deck[0]; ; at++ {
			slot := &slots[at&uint64(len(slots)-1)]
			if *slot == 0 {
				*slot = tag | uint32(i+1)
				break
			}
			if other := int(*slot ^ tag); other < 1<<numberBits && d[other-1] == deck {
				if count++; count == 1 {
					earlier, later = other-1, i
				}
				break
			}
		}
	}
	return count, earlier, later
}

func (j *judge) duplicates() outcome {
	decks := float64(len(j.digests))
	count, earlier, later := j.digests.repeats()
	j.repeats = float64(count)
	mean := nulldist.MeanRepeats(decks, j.outcomes())
	o := outcome{count: int64(len(j.digests)), statistic: j.repeats, p: nulldist.Repeats(j.repeats, mean)}
	expected := fmt.Sprintf("chance would give %s", amount(mean, 1))
	if mean < 0.05 {
		expected = "chance would hardly ever give one"
	}
	o.pass = fmt.Sprintf("Repeats among %s deals: %s; %s.", amount(decks, 0), amount(j.repeats, 0), expected)
	o.fail = fmt.Sprintf("Deal %s is deal %s again, counting from 1. %s", amount(float64(later+1), 0), amount(float64(earlier+1), 0), o.pass)
	// A generator with fewer seeds than this would have repeated itself with the margins' confidence.
	if seeds := decks * (decks - 1) / 2 / -math.Log(1-nulldist.Confidence); count == 0 && seeds >= 4 {
		o.pass = fmt.Sprintf("None of %s deals repeats, which rules out a seed of %d bits or fewer for each deck.",
			amount(decks, 0), int(math.Log2(seeds)))
	}
	return o
}
