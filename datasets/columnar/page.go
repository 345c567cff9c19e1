package columnar

// A page uses only Parquet's plain and dictionary encodings, which every reader knows.

import (
	"bytes"
	"encoding/binary"
	"math"
	"slices"

	"github.com/apache/arrow-go/v18/parquet/metadata"
)

// A page is one column of a row group, encoded but not compressed.
type page struct {
	data       []byte // the levels, and then the values or their places in the dictionary
	cells      int    // nulls included
	dictionary []byte
	entries    int // in the dictionary; 0 if the values are plain
	statistics metadata.TypedStatistics

	places []uint16
}

func (p *page) reset(statistics metadata.TypedStatistics) {
	*p = page{data: p.data[:0], dictionary: p.dictionary[:0], places: p.places[:0], statistics: statistics}
}

// addLevels adds a level of so many bits for each cell.
func (p *page) addLevels(levels []uint8, width int) {
	start := len(p.data)
	p.data = append(p.data, 0, 0, 0, 0)
	if bytes.Count(levels, levels[:1]) == len(levels) {
		p.data = append(appendRepeatHeader(p.data, len(levels)), levels[0])
	} else {
		p.data = appendPacked(appendPackedHeader(p.data, len(levels)), levels, width)
	}
	binary.LittleEndian.PutUint32(p.data[start:], uint32(len(p.data)-start-4))
}

// Levels and places are stored as runs, each of one value repeated or of values packed in groups of eight.
func appendRepeatHeader(dst []byte, count int) []byte {
	return binary.AppendUvarint(dst, uint64(count)<<1)
}

func appendPackedHeader(dst []byte, count int) []byte {
	return binary.AppendUvarint(dst, uint64(count+7)/8<<1|1)
}

// appendPacked packs values of 1 or 2 bits, and pads them to a group of eight.
func appendPacked(dst, values []uint8, width int) []byte {
	start := len(dst)
	dst = append(dst, make([]byte, (len(values)+7)/8*width)...)
	for i, value := range values {
		dst[start+i*width/8] |= value << (i * width % 8)
	}
	return dst
}

// addPlaces adds the values' places in the dictionary, in whole bytes. The compressor finds the bits that are spare.
func (p *page) addPlaces() {
	if p.entries == 1 {
		p.data = append(appendRepeatHeader(append(p.data, 8), len(p.places)), 0)
		return
	}
	p.places = append(p.places, make([]uint16, -len(p.places)&7)...) // to a whole group
	if p.entries <= 1<<8 {
		p.data = appendPackedHeader(append(p.data, 8), len(p.places))
		for _, place := range p.places {
			p.data = append(p.data, uint8(place))
		}
		return
	}
	p.data = appendPackedHeader(append(p.data, 16), len(p.places))
	for _, place := range p.places {
		p.data = binary.LittleEndian.AppendUint16(p.data, place)
	}
}

// addValues adds values by a dictionary, unless they hardly repeat. It returns a list that holds each of them.
func addValues[T comparable](p *page, values []T, appendPlain func([]byte, []T) []byte) (each []T) {
	const fewEntries = 256 // enough to judge by
	known, place := map[T]uint16{}, uint16(0)
	p.places = slices.Grow(p.places, len(values))[:len(values)]
	for i, value := range values {
		if i == 0 || value != values[i-1] {
			var found bool
			if place, found = known[value]; !found {
				place = uint16(len(each))
				known[value], each = place, append(each, value)
			}
			if len(each) > fewEntries+i/4 {
				p.data = appendPlain(p.data, values)
				return values
			}
		}
		p.places[i] = place
	}
	if len(each) > 0 {
		p.dictionary, p.entries = appendPlain(p.dictionary, each), len(each)
		p.addPlaces()
	}
	return each
}

func encodeInts(p *page, values []int64) {
	each := addValues(p, values, func(dst []byte, values []int64) []byte {
		for _, value := range values {
			dst = binary.LittleEndian.AppendUint64(dst, uint64(value))
		}
		return dst
	})
	p.statistics.(*metadata.Int64Statistics).Update(each, 0)
}

func encodeFloats(p *page, values []float64) {
	for _, value := range values {
		p.data = binary.LittleEndian.AppendUint64(p.data, math.Float64bits(value))
	}
	p.statistics.(*metadata.Float64Statistics).Update(values, 0)
}

func encodeBools(p *page, values []bool) {
	bits := make([]uint8, len(values))
	for i, value := range values {
		if value {
			bits[i] = 1
		}
	}
	p.data = appendPacked(p.data, bits, 1)
}

func encodeTexts(p *page, values []string) { addValues(p, values, appendTexts) }

func appendTexts(dst []byte, values []string) []byte {
	for _, value := range values {
		dst = append(binary.LittleEndian.AppendUint32(dst, uint32(len(value))), value...)
	}
	return dst
}
