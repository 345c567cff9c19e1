// Package randstream gives each draw of each row random numbers of its own, so that no result depends on which worker
// made it, or when. The generator is ChaCha8Rand, whose output is fixed by a specification. Every seed's levels and
// deals rest on this file: its output must never change.
//
// This package serves puzzlemill's own packages, and its names are not stable.
package randstream

import (
	"crypto/sha256"
	"encoding/binary"
	"math/bits"
	"math/rand/v2"
)

// A Stream is not safe for concurrent use.
type Stream struct {
	key    [16]byte
	source rand.ChaCha8
}

// New returns the streams named by some words, usually a seed and a job's name, placed at row 0, draw 0.
func New(words ...string) *Stream {
	var message []byte
	for _, word := range words {
		message = binary.LittleEndian.AppendUint64(message, uint64(len(word)))
		message = append(message, word...)
	}
	sum := sha256.Sum256(message)
	s := &Stream{key: [16]byte(sum[:16])}
	s.Start(0, 0)
	return s
}

// Start moves to the beginning of the numbers for one draw of one row.
func (s *Stream) Start(row int64, draw int) {
	var seed [32]byte
	copy(seed[:], s.key[:])
	binary.LittleEndian.PutUint64(seed[16:], uint64(row))
	binary.LittleEndian.PutUint64(seed[24:], uint64(draw))
	s.source.Seed(seed)
}

// Uint64 returns 64 random bits.
func (s *Stream) Uint64() uint64 { return s.source.Uint64() }

// Below returns an exactly uniform number from 0 to n-1, by Lemire's multiply and reject. It stands here because
// rand.Rand's methods, unlike its sources, do not promise the same numbers in every release of Go.
func (s *Stream) Below(n int) int {
	bound := uint64(n)
	for {
		high, low := bits.Mul64(s.source.Uint64(), bound)
		if low >= bound || low >= -bound%bound {
			return int(high)
		}
	}
}
