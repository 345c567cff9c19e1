package slidestate

import (
	"reflect"
	"slices"
	"testing"

	"github.com/puzzlemill/puzzlemill/puzzle/slide"
)

func TestOnlyNamedRulesAreKnown(t *testing.T) {
	// Move is missing because only three of its values are known.
	named := []string{"Size", "Blanks", "Goal", "Wrap", "Edges", "Pockets", "Costs", "Locks"}
	for field := range reflect.TypeFor[slide.Spec]().Fields() {
		var spec slide.Spec
		switch value := reflect.ValueOf(&spec).Elem().FieldByIndex(field.Index); value.Kind() {
		case reflect.String:
			value.SetString("other")
		case reflect.Bool:
			value.SetBool(true)
		case reflect.Slice:
			value.Set(reflect.MakeSlice(field.Type, 1, 1))
		default:
			value.Set(reflect.ValueOf(1).Convert(field.Type))
		}
		if got, want := Knows(spec), slices.Contains(named, field.Name); got != want {
			t.Errorf("Knows is %v with %s set, want %v", got, field.Name, want)
		}
	}
}
