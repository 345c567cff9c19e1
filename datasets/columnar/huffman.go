package columnar

import (
	"encoding/binary"

	"github.com/klauspost/compress/huff0"
)

// A huffmanEncoder writes zstd frames (RFC 8878) whose blocks are Huffman-coded literals and no matches. That is four
// times as fast as zstd's fastest level, which has no such setting.
type huffmanEncoder struct {
	scratch huff0.Scratch
	frame   []byte
}

const (
	zstdMagic    = 0xfd2fb528
	zstdBlock    = 128 << 10
	oneSegment   = 0b10_1_00000 // a frame header that gives the content's size in four bytes
	rawBlock     = 0 << 1
	codedBlock   = 2 << 1
	fourStreams  = 0b11_10 // a literals header whose two sizes have 18 bits each
	literalsHead = 5       // bytes
)

// encode returns a frame, which lasts until the next call.
func (e *huffmanEncoder) encode(data []byte) []byte {
	e.scratch.Reuse = huff0.ReusePolicyNone
	e.frame = binary.LittleEndian.AppendUint32(e.frame[:0], zstdMagic)
	e.frame = binary.LittleEndian.AppendUint32(append(e.frame, oneSegment), uint32(len(data)))
	for len(data) > zstdBlock {
		e.addBlock(data[:zstdBlock], 0)
		data = data[zstdBlock:]
	}
	e.addBlock(data, 1)
	return e.frame
}

func (e *huffmanEncoder) addBlock(block []byte, last int) {
	coded, _, err := huff0.Compress4X(block, &e.scratch) // it fails on a block that it cannot shorten
	size := literalsHead + len(coded) + 1
	if err != nil || size >= len(block) {
		e.addNumber(uint64(len(block)<<3|rawBlock|last), 3)
		e.frame = append(e.frame, block...)
		return
	}
	e.addNumber(uint64(size<<3|codedBlock|last), 3)
	e.addNumber(uint64(len(coded))<<22|uint64(len(block))<<4|fourStreams, literalsHead)
	e.frame = append(append(e.frame, coded...), 0) // no sequences
}

func (e *huffmanEncoder) addNumber(number uint64, bytes int) {
	e.frame = binary.LittleEndian.AppendUint64(e.frame, number)[:len(e.frame)+bytes]
}
