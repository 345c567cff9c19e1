package watertest

import (
	"reflect"
	"slices"
	"testing"

	"github.com/puzzlemill/puzzlemill/puzzle/water"
)

// CheckAllowList sets each field of Spec and of Tube in turn, on a plain level. It fails if a tuned path takes a field
// that is not named, or a named rule with a value that it cannot know.
func CheckAllowList(t *testing.T, takes func(water.Spec, water.Board) bool, named ...string) {
	t.Helper()
	rules, level := Parse(t, "ABAB/BABA/-/-", water.Spec{})
	if !takes(rules.Spec(), level) {
		t.Fatal("a plain level is declined")
	}
	for part, typ := range []reflect.Type{reflect.TypeFor[water.Spec](), reflect.TypeFor[water.Tube]()} {
		for _, field := range reflect.VisibleFields(typ) {
			isChoice := part == 0 && field.Type.Kind() == reflect.String
			if field.Anonymous || slices.Contains(named, field.Name) && !isChoice {
				continue
			}
			spec, board := rules.Spec(), slices.Clone(level)
			value := reflect.ValueOf([]any{&spec, &board[0]}[part]).Elem().FieldByIndex(field.Index)
			SetField(t, value)
			if takes(spec, board) {
				t.Errorf("a level with %v.%s = %v is taken by code that does not know it", typ, field.Name, value)
			}
		}
	}
}

// SetField gives a field a value that is not zero.
func SetField(t *testing.T, field reflect.Value) {
	t.Helper()
	switch {
	case field.CanInt():
		field.SetInt(1)
	case field.CanUint():
		field.SetUint(1)
	case field.Kind() == reflect.Bool:
		field.SetBool(true)
	case field.Kind() == reflect.String:
		field.SetString("new")
	default:
		t.Fatalf("this test cannot set a field of type %v", field.Type())
	}
}
