// Package columnar writes and reads slices of row structs as Parquet or Arrow IPC files.
//
// A row type is its own schema: each field is a column, named by its JSON tag, and nullable when it is a row.Opt.
// Reflection finds the fields once; after that a column is reached by its offset, a few nanoseconds a cell.
//
// This package serves puzzlemill's own packages, and its names are not stable.
package columnar

import (
	"fmt"
	"reflect"
	"strings"
	"sync"
	"unsafe"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/puzzlemill/puzzlemill/datasets/row"
)

// The formats, which are also the files' endings.
const (
	Parquet = "parquet"
	Arrow   = "arrow"
)

// cells are one field of consecutive rows.
type cells struct {
	first         unsafe.Pointer
	stride, count int
}

func cell[T any](c cells, i int) *T { return (*T)(unsafe.Add(c.first, i*c.stride)) }

// A codec moves the fields of one Go type into a buffer, and out of an Arrow array.
type codec struct {
	arrowType arrow.DataType
	nullable  bool
	buffers   *sync.Pool
	get       func(to cells, from arrow.Array)
}

// scalar returns the codec of T, or of row.Opt[T].
func scalar[T any](arrowType arrow.DataType, nullable bool, encode func(*page, []T)) codec {
	get := func(to cells, from arrow.Array) {
		values := from.(interface{ Value(int) T })
		for i := range to.count {
			if !nullable {
				*cell[T](to, i) = values.Value(i)
			} else if from.IsValid(i) {
				*cell[row.Opt[T]](to, i) = row.Some(values.Value(i))
			}
		}
	}
	return codec{arrowType, nullable, &sync.Pool{New: func() any { return &scalars[T]{nullable: nullable, encode: encode} }}, get}
}

func getLists(to cells, from arrow.Array) {
	list := from.(*array.List)
	for i := range to.count {
		items := []string{}
		for at, end := list.ValueOffsets(i); at < end; at++ {
			items = append(items, list.ListValues().(*array.String).Value(int(at)))
		}
		*cell[[]string](to, i) = items
	}
}

var codecs = map[reflect.Type]codec{
	reflect.TypeFor[string]():           scalar(arrow.BinaryTypes.String, false, encodeTexts),
	reflect.TypeFor[row.JSON]():         scalar(arrow.BinaryTypes.String, false, encodeTexts),
	reflect.TypeFor[int64]():            scalar(arrow.PrimitiveTypes.Int64, false, encodeInts),
	reflect.TypeFor[float64]():          scalar(arrow.PrimitiveTypes.Float64, false, encodeFloats),
	reflect.TypeFor[row.Opt[string]]():  scalar(arrow.BinaryTypes.String, true, encodeTexts),
	reflect.TypeFor[row.Opt[int64]]():   scalar(arrow.PrimitiveTypes.Int64, true, encodeInts),
	reflect.TypeFor[row.Opt[float64]](): scalar(arrow.PrimitiveTypes.Float64, true, encodeFloats),
	reflect.TypeFor[row.Opt[bool]]():    scalar(arrow.FixedWidthTypes.Boolean, true, encodeBools),
	reflect.TypeFor[[]string]():         {arrow.ListOf(arrow.BinaryTypes.String), false, &sync.Pool{New: func() any { return new(lists) }}, getLists},
}

type column struct {
	name   string
	offset uintptr
	codec
}

func columnsOf(rowType reflect.Type) []column {
	var columns []column
	for _, field := range row.Columns(rowType) {
		c, known := codecs[field.Type]
		if !known {
			panic(fmt.Sprintf("columnar: no column type for %v.%s", rowType, field.Name))
		}
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		var offset uintptr // a field of an embedded struct has its offset within that struct
		for depth := range field.Index {
			offset += rowType.FieldByIndex(field.Index[:depth+1]).Offset
		}
		columns = append(columns, column{name, offset, c})
	}
	return columns
}

// in returns the column's cells in rows, which is not empty.
func (c column) in(rows reflect.Value) cells {
	return cells{unsafe.Add(rows.UnsafePointer(), c.offset), int(rows.Type().Elem().Size()), rows.Len()}
}
