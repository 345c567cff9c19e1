package randstream

import (
	"crypto/aes"
	"crypto/cipher"
	"encoding/binary"
	"math/bits"
)

// ChunkWords is the number of 64-bit words in a chunk of a Bulk.
const ChunkWords = 80

// A Bulk is a stream for rows that need hundreds of numbers each. It is AES-256 in counter mode, which most
// processors run several times faster than ChaCha8Rand, and which is no easier to predict. Its output must never change.
type Bulk struct {
	key     cipher.Block
	counter cipher.Stream // at the start of chunk next, or nil
	next    int64
	chunk   [8 * ChunkWords]byte
}

var bulkZeros [8 * ChunkWords]byte

// Bulk returns a Bulk whose key is the stream's next numbers.
func (s *Stream) Bulk() *Bulk {
	var key []byte
	for range 4 {
		key = binary.LittleEndian.AppendUint64(key, s.Uint64())
	}
	block, err := aes.NewCipher(key)
	if err != nil {
		panic(err) // only for a key of the wrong length
	}
	return &Bulk{key: block}
}

// Chunk returns the bytes of chunk n, which last until the next call. Consecutive chunks are the quickest.
func (b *Bulk) Chunk(n int64) *[8 * ChunkWords]byte {
	if b.counter == nil || n != b.next {
		high, low := bits.Mul64(uint64(n), uint64(len(b.chunk)/aes.BlockSize))
		b.counter = cipher.NewCTR(b.key, binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(b.chunk[:0], high), low))
	}
	b.counter.XORKeyStream(b.chunk[:], bulkZeros[:])
	b.next = n + 1
	return &b.chunk
}
