package reports

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"golang.org/x/image/colornames"

	"github.com/puzzlemill/puzzlemill/datasets/row"
)

// pieceColors starts with the colours of Okabe and Ito, which colour-blind players can tell apart. No 26 colours are
// that distinct, so every piece also carries its letter.
var pieceColors = ['Z' - 'A' + 1]uint32{
	0xe69f00, 0x56b4e9, 0x007f5f, 0xf0e442, 0x0062a3, 0xc44e00, 0xdb8fb8, 0x4a4a55, 0x7b3fa0, 0xa6d96a, 0x8c1c3a, 0x9fe3dc, 0x6b4a22,
	0xffc9a8, 0x20206e, 0xc9b8f2, 0x6f7300, 0xff7f72, 0xbfc3c9, 0x0b4a42, 0xc2188a, 0xd8c48a, 0x4f5fe0, 0x35c9a0, 0x8a6a70, 0xffd9ec,
}

func letterOf(color int) string { return string(rune('A' + color - 1)) }

// inkOn returns black or white, whichever shows on a fill.
func inkOn(fill uint32) string {
	if brightness := 3*(fill>>16) + 6*(fill>>8&0xff) + fill&0xff; brightness > 1350 {
		return "#1c1b19"
	}
	return "#fff"
}

// paint returns the attributes that fill a shape with a colour, and those of the text on it. A level's palette overrides them.
func paint(color int) (fill, ink string) {
	rgb := pieceColors[color-1]
	return fmt.Sprintf(`style="fill:var(--%s,#%06x)"`, letterOf(color), rgb),
		fmt.Sprintf(`style="fill:var(--on%s,%s)"`, letterOf(color), inkOn(rgb))
}

// namedColors takes the names that a user's file gave a level's colours. It returns the style that draws each in the
// colour that its name means, where it means one, and a key to the letters.
func namedColors(colors row.JSON) (palette, key string) {
	var names, pairs []string
	if colors == "" || json.Unmarshal([]byte(colors), &names) != nil {
		return "", ""
	}
	for i, name := range first(len(pieceColors), names) {
		if name == "" {
			continue
		}
		letter := letterOf(i + 1)
		pairs = append(pairs, letter+" is "+abbreviate(name, 24))
		if rgb, ok := rgbOf(name); ok {
			palette += fmt.Sprintf("--%s:#%06x;--on%[1]s:%[3]s;", letter, rgb, inkOn(rgb))
		}
	}
	return palette, sentence(strings.Join(pairs, ", "))
}

// rgbOf reads a colour as CSS names it, or in hexadecimal. It drops the opacity of #rrggbbaa.
func rgbOf(name string) (rgb uint32, ok bool) {
	name = strings.NewReplacer(" ", "", "_", "", "-", "", "0x", "#").Replace(strings.ToLower(name))
	if c, named := colornames.Map[name]; named {
		return uint32(c.R)<<16 | uint32(c.G)<<8 | uint32(c.B), true
	}
	digits, marked := strings.CutPrefix(name, "#")
	switch {
	case marked && len(digits) == 3:
		digits = string([]byte{digits[0], digits[0], digits[1], digits[1], digits[2], digits[2]})
	case marked && len(digits) == 8:
		digits = digits[:6]
	}
	value, err := strconv.ParseUint(digits, 16, 24)
	return uint32(value), err == nil && len(digits) == 6
}
