// Package levelcolumn finds the numeric columns of a level by their names.
//
// This package serves puzzlemill's own packages, and its names are not stable.
package levelcolumn

import (
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/puzzlemill/puzzlemill/datasets/row"
)

// A Reader returns a level's value in one column, if it has one.
type Reader = func(*row.Level) (value float64, ok bool)

type column struct {
	name   string
	metric bool
	read   Reader
}

var columns = func() (all []column) {
	for _, field := range row.Columns(reflect.TypeFor[row.Level]()) {
		if read := reader(field.Index); read != nil {
			all = append(all, column{field.Tag.Get("json"), len(field.Index) > 1, read})
		}
	}
	return all
}()

func reader(index []int) Reader {
	in := func(level *row.Level) any {
		return reflect.ValueOf(level).Elem().FieldByIndex(index).Addr().Interface()
	}
	switch in(&row.Level{}).(type) {
	case *int64:
		return func(level *row.Level) (float64, bool) { return float64(*in(level).(*int64)), true }
	case *row.Opt[int64]:
		return func(level *row.Level) (float64, bool) {
			v := in(level).(*row.Opt[int64])
			return float64(v.V), v.OK
		}
	case *row.Opt[float64]:
		return func(level *row.Level) (float64, bool) {
			v := in(level).(*row.Opt[float64])
			return v.V, v.OK && !math.IsNaN(v.V) && !math.IsInf(v.V, 0)
		}
	}
	return nil
}

func find(name string) column {
	if at := slices.IndexFunc(columns, func(c column) bool { return c.name == name }); at >= 0 {
		return columns[at]
	}
	return column{}
}

// Find returns nil if there is no such numeric column.
func Find(name string) Reader { return find(name).read }

// IsMetric reports whether only a job with metrics fills a column.
func IsMetric(name string) bool { return find(name).metric }

// MoreIsEasier reports whether a higher value in a column, or in a campaign's pass_rate, makes a level easier.
func MoreIsEasier(name string) bool {
	return strings.HasPrefix(name, "win_") || name == "pass_rate" || name == "width"
}

// Names returns the numeric columns, in the table's order.
func Names() (names []string) {
	for _, c := range columns {
		names = append(names, c.name)
	}
	return names
}
