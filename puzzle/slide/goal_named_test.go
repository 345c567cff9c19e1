package slide

import (
	"slices"
	"strings"
	"testing"
)

func TestNamedGoals(t *testing.T) {
	for _, c := range []struct {
		goals, size, level string
		want               []string
	}{
		{"spiral", "3x3", "", []string{"1 2 3/8 0 4/7 6 5"}},
		{"Spiral", "4x4", "", []string{"1 2 3 4/12 13 14 5/11 0 15 6/10 9 8 7"}},
		{"spiral", "4x2", "", []string{"1 2/0 3/7 4/6 5"}},
		{"spiral", "3x1", "", []string{"1/2/0"}},
		{"blank-first spiral", "2x3", "", []string{"0 1 2/3 4 5", "1 2 3/0 5 4"}},
		{"spiral", "", "0 # 1/2 0 3", []string{"1 # 2/0 0 3"}},
		{"blank-first", "", "2 1/0 1+0", []string{"0 1/1 2+0"}},
	} {
		spec := Spec{Goal: strings.Fields(c.goals), Size: c.size}
		rules, err := NewRules(spec)
		if c.level != "" {
			rules, _, err = Parse(c.level, spec)
		}
		if err != nil {
			t.Errorf("%+v: %v", c, err)
		} else if got := rules.Spec().Goal; !slices.Equal(got, c.want) {
			t.Errorf("%+v: got %q", c, got)
		}
	}
	for want, spec := range map[string]Spec{"fits any size": {Goal: []string{"spiral"}}, "name them all": {Goal: []string{"1 2/3 0", "spiral"}}} {
		if _, err := NewRules(spec); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v, want %q", spec, err, want)
		}
	}
}
