package reports

import "testing"

func TestPercentNeverRoundsToAllOrNothing(t *testing.T) {
	for fraction, want := range map[float64]string{
		0: "0%", 1e-6: "0.0001%", 0.0314: "3.1%", 0.05: "5%", 0.1: "10%", 0.914: "91%", 0.9918: "99.2%", 0.999996: "99.9996%", 1: "100%",
	} {
		if got := percent(fraction); got != want {
			t.Errorf("percent(%g) = %s, want %s", fraction, got, want)
		}
	}
}

func TestEscapeLeavesMarkdownNothingToRead(t *testing.T) {
	for name, want := range map[string]string{
		"Level 1-2 (hard).":    "Level 1-2 (hard).",
		"two\nlines":           "two lines",
		`\*a_b~ $x$ &lt;`:      `\\\*a\_b\~ \$x\$ &amp;lt;`,
		"#12 http://www.a.org": `\#&#8288;12 http\://www\.a.org`,
	} {
		if got := escape(name); got != want {
			t.Errorf("escape(%q) = %q, want %q", name, got, want)
		}
	}
}

func TestDecimalKeepsTwoFiguresOfASmallValue(t *testing.T) {
	for value, want := range map[float64]string{0: "0", 4.44e-5: "0.000044", 0.0213: "0.021", 0.1: "0.1", 12.346: "12.35", 28: "28"} {
		if got := decimal(value); got != want {
			t.Errorf("decimal(%g) = %s, want %s", value, got, want)
		}
	}
}

func TestALongNameKeepsBothEnds(t *testing.T) {
	if got, want := abbreviate("the-long-world-level-12", 11), "the-l…el-12"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestNamedColorsAreDrawnAsNamed(t *testing.T) {
	palette, key := namedColors(`["Green","dark red","#fc0","7","plaid"]`)
	if want := "--A:#008000;--onA:#fff;--B:#8b0000;--onB:#fff;--C:#ffcc00;--onC:#1c1b19;"; palette != want {
		t.Errorf("the palette is %q, want %q", palette, want)
	}
	if want := "A is Green, B is dark red, C is #fc0, D is 7, E is plaid."; key != want {
		t.Errorf("the key is %q, want %q", key, want)
	}
}

func TestTwoChancesShowTheirGap(t *testing.T) {
	for _, c := range []struct {
		from, to float64
		want     [3]string
	}{
		{0.52, 0.86, [3]string{"52%", "86%", "34 points"}},
		{0.9376, 0.945, [3]string{"93.76%", "94.5%", "0.74 points"}}, // both round to 94%
		{0.9999, 1, [3]string{"99.99%", "100%", "0.01 points"}},
		{1e-5, 8e-5, [3]string{"0.001%", "0.008%", "3 bits"}},
		{0, 1e-5, [3]string{"0%", "0.001%", "0.001 points"}},
		{0.51, 0.5, [3]string{"51%", "50%", "nothing"}}, // sampling noise
		{0, 0, [3]string{"0%", "0%", "nothing"}},
	} {
		if from, to, gain := compareChances(c.from, c.to); [3]string{from, to, gain} != c.want {
			t.Errorf("%g and %g read %s, %s and %s, want %q", c.from, c.to, from, to, gain, c.want)
		}
	}
}
