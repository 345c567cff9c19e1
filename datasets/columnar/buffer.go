package columnar

// A quick level takes less time to solve than Arrow's builders take to store it. So a row group is gathered straight
// into the form in which Parquet holds a column: the values that are not null, and for each row a "definition level"
// that says whether it has a value. The buffers are used again for later groups.

import (
	"slices"

	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/puzzlemill/puzzlemill/datasets/row"
)

// A buffer holds one column of a row group.
type buffer interface {
	add(from cells)
	toParquet(to *page)
	toArrow(to array.Builder)
	reset()
}

// scalars is the buffer of a column of T, or of row.Opt[T].
type scalars[T any] struct {
	nullable bool
	encode   func(to *page, values []T)
	values   []T
	levels   []uint8 // if nullable: 1 for a row that has a value
}

func (s *scalars[T]) add(from cells) {
	values := s.values
	if !s.nullable {
		for i := range from.count {
			values = append(values, *cell[T](from, i))
		}
		s.values = values
		return
	}
	s.levels = append(s.levels, make([]uint8, from.count)...)
	levels := s.levels[len(s.levels)-from.count:]
	for i := range levels {
		if c := cell[row.Opt[T]](from, i); c.OK {
			values, levels[i] = append(values, c.V), 1
		}
	}
	s.values = values
}

func (s *scalars[T]) rows() int { return max(len(s.values), len(s.levels)) }

func (s *scalars[T]) toParquet(to *page) {
	to.cells = s.rows()
	if s.nullable {
		to.addLevels(s.levels, 1)
	}
	s.encode(to, s.values)
	to.statistics.IncNulls(int64(s.rows() - len(s.values)))
}

func (s *scalars[T]) toArrow(to array.Builder) {
	values, typed := s.values, to.(interface{ Append(T) })
	for i := range s.rows() {
		if s.nullable && s.levels[i] == 0 {
			to.AppendNull()
			continue
		}
		typed.Append(values[0])
		values = values[1:]
	}
}

func (s *scalars[T]) reset() {
	clear(s.values) // lets go of the strings
	s.values, s.levels = s.values[:0], s.levels[:0]
}

// lists is the buffer of a column of lists of strings.
type lists struct{ scalars[[]string] }

func (l *lists) toParquet(to *page) {
	const emptyList, item = 0, 2 // definition levels; 1 would be a null item
	var definition, repetition []uint8
	for _, list := range l.values {
		if len(list) == 0 {
			definition, repetition = append(definition, emptyList), append(repetition, 0)
		}
		for i := range list {
			definition, repetition = append(definition, item), append(repetition, uint8(min(i, 1)))
		}
	}
	items := slices.Concat(l.values...)
	to.cells = len(definition)
	to.addLevels(repetition, 1)
	to.addLevels(definition, 2)
	to.data = appendTexts(to.data, items)
	to.statistics.IncNulls(int64(len(definition) - len(items)))
}

func (l *lists) toArrow(to array.Builder) {
	builder := to.(*array.ListBuilder)
	for _, list := range l.values {
		builder.Append(true)
		builder.ValueBuilder().(*array.StringBuilder).AppendValues(list, nil)
	}
}
