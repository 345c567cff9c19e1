// Package rowtext writes the rows of a table as JSON or CSV. A row type is its own schema, as in package columnar.
//
// Its JSON is byte for byte that of encoding/json without HTML escapes, many times faster: reflection runs once, to
// take a pointer to each field of a row that the Encoder owns.
//
// This package serves puzzlemill's own packages, and its names are not stable.
package rowtext

import (
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"

	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/datasets/textfile"
)

// An Encoder writes rows of type R. It belongs to one goroutine.
type Encoder[R any] struct {
	row     R
	columns []column
}

type column struct {
	name    string
	value   any   // a pointer into the Encoder's row
	present *bool // nil if the column is never null
}

// New returns an Encoder.
func New[R any]() *Encoder[R] {
	e := new(Encoder[R])
	fields := reflect.ValueOf(&e.row).Elem()
	for _, field := range row.Columns(fields.Type()) {
		v := fields.FieldByIndex(field.Index)
		c := column{name: field.Tag.Get("json")}
		if v.Kind() == reflect.Struct { // a row.Opt
			c.present, v = v.FieldByName("OK").Addr().Interface().(*bool), v.FieldByName("V")
		}
		c.value = v.Addr().Interface()
		e.columns = append(e.columns, c)
	}
	return e
}

// null reports whether the column has no value, or a number that JSON cannot hold.
func (c *column) null() bool {
	if c.present != nil && !*c.present {
		return true
	}
	switch v := c.value.(type) {
	case *row.JSON:
		return *v == ""
	case *[]string:
		return *v == nil
	case *float64:
		return math.IsNaN(*v) || math.IsInf(*v, 0)
	}
	return false
}

// AppendJSON appends a row as an object with every key, and no line end.
func (e *Encoder[R]) AppendJSON(dst []byte, r *R) []byte {
	e.row = *r
	separator := byte('{')
	for i := range e.columns {
		c := &e.columns[i]
		dst, separator = append(append(append(dst, separator, '"'), c.name...), '"', ':'), ','
		if c.null() {
			dst = append(dst, "null"...)
			continue
		}
		switch v := c.value.(type) {
		case *string:
			dst = appendString(dst, *v)
		case *row.JSON:
			dst = append(dst, *v...)
		case *[]string:
			dst = appendStrings(dst, *v)
		default:
			dst = c.appendBare(dst)
		}
	}
	return append(dst, '}')
}

// appendBare appends a number or a truth value, which JSON and CSV write alike.
func (c *column) appendBare(dst []byte) []byte {
	switch v := c.value.(type) {
	case *int64:
		return strconv.AppendInt(dst, *v, 10)
	case *bool:
		return strconv.AppendBool(dst, *v)
	case *float64:
		if size := math.Abs(*v); size == 0 || 1e-6 <= size && size < 1e21 {
			return strconv.AppendFloat(dst, *v, 'f', -1, 64)
		}
		exponential, _ := json.Marshal(*v) // finite, or it would be null
		return append(dst, exponential...)
	}
	panic(fmt.Sprintf("rowtext: no form for the column %s", c.name))
}

func appendString(dst []byte, s string) []byte {
	for _, c := range []byte(s) {
		if c < ' ' || c > '~' || c == '"' || c == '\\' {
			escaped, _ := row.Some(s).MarshalJSON() // any text can be written
			return append(dst, escaped...)
		}
	}
	return append(append(append(dst, '"'), s...), '"')
}

func appendStrings(dst []byte, list []string) []byte {
	dst = append(dst, '[')
	for i, s := range list {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = appendString(dst, s)
	}
	return append(dst, ']')
}

// AppendHeader appends the first line of CSV, after the byte-order mark without which Excel does not read UTF-8.
func (e *Encoder[R]) AppendHeader(dst []byte) []byte {
	dst = append(dst, "\ufeff"...)
	for i, c := range e.columns {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = append(dst, c.name...)
	}
	return append(dst, "\r\n"...)
}

// AppendCSV appends a row as a line of CSV. Null is an empty cell, and the items of a list have " / " between them.
func (e *Encoder[R]) AppendCSV(dst []byte, r *R) []byte {
	e.row = *r
	for i := range e.columns {
		c := &e.columns[i]
		if i > 0 {
			dst = append(dst, ',')
		}
		if c.null() {
			continue
		}
		switch v := c.value.(type) {
		case *string:
			dst = textfile.AppendCell(dst, *v)
		case *row.JSON:
			dst = textfile.AppendCell(dst, string(*v))
		case *[]string:
			dst = textfile.AppendCell(dst, strings.Join(*v, " / "))
		default:
			dst = c.appendBare(dst)
		}
	}
	return append(dst, "\r\n"...)
}
