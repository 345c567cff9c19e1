package columnar

// A quick level takes less time to solve than Arrow's builders take to store it. So a row group is gathered straight
// into the form that Parquet's column writers take, the values that are there and a level for each row that says
// whether it has one, in buffers that are used again. Strings are not copied: they cannot change, so it is safe to
// point at their bytes.

import (
	"unsafe"

	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/file"

	"github.com/puzzlemill/puzzlemill/datasets/row"
)

// A buffer holds one column of a row group.
type buffer interface {
	add(from cells)
	toParquet(to file.ColumnChunkWriter) error
	toArrow(to array.Builder)
	reset()
}

// A gatherer adds cells to a column's values and, if it is nullable, to its definition levels.
type gatherer[P any] func(values []P, levels []int16, from cells) ([]P, []int16)

func gatherAll[P any](values []P, levels []int16, from cells) ([]P, []int16) {
	for i := range from.count {
		values = append(values, *cell[P](from, i))
	}
	return values, levels
}

func gatherSome[P any](values []P, levels []int16, from cells) ([]P, []int16) {
	for i := range from.count {
		if c := cell[row.Opt[P]](from, i); c.OK {
			values, levels = append(values, c.V), append(levels, 1)
		} else {
			levels = append(levels, 0)
		}
	}
	return values, levels
}

func bytesOf(text string) parquet.ByteArray {
	if text == "" {
		return parquet.ByteArray{} // Parquet's statistics would take nil for no value
	}
	return unsafe.Slice(unsafe.StringData(text), len(text))
}

func gatherTexts(values []parquet.ByteArray, _ []int16, from cells) ([]parquet.ByteArray, []int16) {
	for i := range from.count {
		values = append(values, bytesOf(*cell[string](from, i)))
	}
	return values, nil
}

func gatherSomeTexts(values []parquet.ByteArray, levels []int16, from cells) ([]parquet.ByteArray, []int16) {
	for i := range from.count {
		if c := cell[row.Opt[string]](from, i); c.OK {
			values, levels = append(values, bytesOf(c.V)), append(levels, 1)
		} else {
			levels = append(levels, 0)
		}
	}
	return values, levels
}

type scalars[P any] struct {
	gather gatherer[P]
	values []P
	levels []int16
}

func (s *scalars[P]) add(from cells) { s.values, s.levels = s.gather(s.values, s.levels, from) }

func (s *scalars[P]) toParquet(to file.ColumnChunkWriter) error {
	_, err := to.(interface {
		WriteBatch(values []P, definition, repetition []int16) (int64, error)
	}).WriteBatch(s.values, s.levels, nil)
	return err
}

func (s *scalars[P]) toArrow(to array.Builder) {
	var builder any = to
	if texts, ok := to.(*array.StringBuilder); ok {
		builder = textBuilder{texts.BinaryBuilder}
	}
	values, typed := s.values, builder.(interface{ Append(P) })
	for i := range max(len(s.values), len(s.levels)) {
		if s.levels != nil && s.levels[i] == 0 {
			to.AppendNull()
			continue
		}
		typed.Append(values[0])
		values = values[1:]
	}
}

type textBuilder struct{ *array.BinaryBuilder }

func (b textBuilder) Append(text parquet.ByteArray) { b.BinaryBuilder.Append(text) }

func (s *scalars[P]) reset() {
	clear(s.values) // lets go of the strings
	s.values, s.levels = s.values[:0], s.levels[:0]
}

// lists is the buffer of a column of lists of strings.
type lists struct{ rows [][]string }

func (l *lists) add(from cells) { l.rows, _ = gatherAll(l.rows, nil, from) }

func (l *lists) toParquet(to file.ColumnChunkWriter) error {
	const emptyList, item = 0, 2 // definition levels; 1 would be a null item
	var values []parquet.ByteArray
	var definition, repetition []int16
	for _, list := range l.rows {
		if len(list) == 0 {
			definition, repetition = append(definition, emptyList), append(repetition, 0)
		}
		for i, text := range list {
			values, definition, repetition = append(values, bytesOf(text)), append(definition, item), append(repetition, int16(min(i, 1)))
		}
	}
	_, err := to.(*file.ByteArrayColumnChunkWriter).WriteBatch(values, definition, repetition)
	return err
}

func (l *lists) toArrow(to array.Builder) {
	builder := to.(*array.ListBuilder)
	for _, list := range l.rows {
		builder.Append(true)
		builder.ValueBuilder().(*array.StringBuilder).AppendValues(list, nil)
	}
}

func (l *lists) reset() { l.rows = nil }
