// Tray is puzzlemill with one more puzzle, triple match. Tiles lie in layers. Tapping a tile that nothing covers moves
// it to a tray of seven, where three alike vanish. The player must clear the table before the tray fills.
//
//	go run ./examples/tray solve tray ABC/BCA,AC,B
//	go run ./examples/tray run examples/tray/recipe.toml
package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math/bits"
	"strings"

	"github.com/puzzlemill/puzzlemill"
	"github.com/puzzlemill/puzzlemill/puzzle"
)

var tray = puzzlemill.NewPuzzle("tray", newRules)

func main() { puzzlemill.Main(tray) }

type keys struct {
	Layers []int `generates:"true"` // the side of each square layer, from the bottom up
	Kinds  int   `generates:"true"` // of tile
}

const (
	traySize = 7
	maxTiles = 128
	gone     = '.'
)

// A set has a bit for each place on the table.
type set [maxTiles / 64]uint64

func (s *set) flip(place int)    { s[place/64] ^= 1 << (place % 64) }
func (s set) has(place int) bool { return s[place/64]>>(place%64)&1 != 0 }

// A layout says where tiles can lie. Layers are centred on one another, so a layer that is one tile narrower than the
// layer below it lies half a tile in, and each of its tiles covers two or four.
type layout struct {
	shape  string // the level's text, with a dot for each tile
	covers []set  // by place: the places above it that overlap it
}

// A state is the tiles that are left on the table and those in the tray.
type state struct {
	*layout
	tiles []byte // by place: a letter, as dealt
	left  set
	held  [26]uint8 // by kind: 0, 1 or 2
	load  int       // the sum of held
}

// rules tap one tile. A move goes from its place to place 1, which stands for the tray.
type rules struct {
	keys
	shape string // of a deal
}

func newRules(k keys) (rules, error) {
	if k.Kinds = cmp.Or(k.Kinds, 10); len(k.Layers) == 0 {
		k.Layers = []int{6, 5, 4, 3, 2}
	}
	if k.Kinds < 1 || k.Kinds > len(state{}.held) {
		return rules{}, errors.New("kinds must be from 1 to 26")
	}
	var layers []string
	tiles := 0
	for _, side := range k.Layers {
		if tiles += side * side; side < 1 || side > maxTiles || tiles > maxTiles {
			return rules{}, fmt.Errorf("layers must each have a side of 1 or more, and hold %d tiles at most", maxTiles)
		}
		layers = append(layers, strings.Repeat("/"+strings.Repeat("A", side), side)[1:])
	}
	if tiles%3 != 0 {
		return rules{}, fmt.Errorf("layers must hold a multiple of three tiles, not %d", tiles)
	}
	return rules{k, strings.Join(layers, ",")}, nil
}

// Parse reads the layers from the bottom up with commas between, each as rows with / between, and then + and the tray.
func (rules) Parse(text string) (s state, err error) {
	table, held, _ := strings.Cut(strings.ToUpper(strings.Join(strings.Fields(text), "")), "+")
	var spots [][3]int // the layer, and the distances down and across from the middle, in half tiles
	shape := []byte(table)
	for level, layer := range strings.Split(table, ",") {
		rows := strings.Split(layer, "/")
		for y, row := range rows {
			for x := range len(row) {
				s.tiles, spots = append(s.tiles, row[x]), append(spots, [3]int{level, 2*y - len(rows), 2*x - len(row)})
			}
		}
	}
	if len(s.tiles) == 0 || len(s.tiles) > maxTiles || strings.Trim(string(s.tiles)+held, ".ABCDEFGHIJKLMNOPQRSTUVWXYZ") != "" {
		return s, fmt.Errorf("write 1 to %d tiles as letters, with . for a hole, / between rows and a comma between layers, as in ABC/BCA,AC,B", maxTiles)
	}
	for i, c := range shape {
		if c != '/' && c != ',' {
			shape[i] = gone
		}
	}
	s.layout = &layout{string(shape), make([]set, len(spots))}
	for place, a := range spots {
		for other, b := range spots {
			if b[0] > a[0] && max(a[1]-b[1], b[1]-a[1], a[2]-b[2], b[2]-a[2]) < 2 {
				s.covers[place].flip(other)
			}
		}
		if s.tiles[place] != gone {
			s.left.flip(place)
		}
	}
	for kind := range s.held {
		letter := string(rune('A' + kind))
		if strings.Count(string(s.tiles)+held, letter)%3 != 0 {
			return s, fmt.Errorf("the tiles must come in threes, and those marked %s do not", letter)
		}
		s.held[kind] = uint8(strings.Count(held, letter) % 3)
		s.load += int(s.held[kind])
	}
	return s, nil
}

func (r rules) Format(s state) string { return string(r.Pack(nil, s)[:len(s.shape)]) + s.tray() }

func (s state) tray() (text string) {
	for kind, count := range s.held {
		text += strings.Repeat(string(rune('A'+kind)), int(count))
	}
	return strings.TrimSuffix("+"+text, "+")
}

// Moves leaves out a tap that would fill the tray, since that loses the game.
func (rules) Moves(dst []puzzle.Move, s state) []puzzle.Move {
	for place, above := range s.covers {
		free := s.left.has(place) && above[0]&s.left[0]|above[1]&s.left[1] == 0
		if free && (s.load+1 < traySize || s.held[s.tiles[place]-'A'] == 2) {
			dst = append(dst, puzzle.Move{From: place})
		}
	}
	return dst
}

func (rules) Play(_, s state, m puzzle.Move) state {
	s.left.flip(m.From)
	held := &s.held[s.tiles[m.From]-'A']
	if *held, s.load = *held+1, s.load+1; *held == 3 {
		*held, s.load = 0, s.load-3
	}
	return s
}

func (rules) Solved(s state) bool { return s.left == set{} }

// LowerBound counts the tiles on the table, since each takes one tap. So any solution is a shortest one.
func (rules) LowerBound(s state) int {
	return bits.OnesCount64(s.left[0]) + bits.OnesCount64(s.left[1])
}

// Pack is the table's text. Tiles come in threes, so it implies what the tray holds.
func (rules) Pack(dst []byte, s state) []byte {
	place := 0
	for _, c := range []byte(s.shape) {
		if c == gone {
			if s.left.has(place) {
				c = s.tiles[place]
			}
			place++
		}
		dst = append(dst, c)
	}
	return dst
}

// Deal shuffles threes of each kind in turn over the layers.
func (r rules) Deal(random puzzle.Random) state {
	s, _ := r.Parse(r.shape) // newRules has checked it
	for i := range s.tiles {
		j := random(i + 1)
		s.tiles[i] = s.tiles[j]
		s.tiles[j] = byte('A' + i/3%r.Kinds)
	}
	return s
}

// Vary swaps two tiles.
func (rules) Vary(s state, random puzzle.Random) state {
	if i, j := random(len(s.tiles)), random(len(s.tiles)); s.left.has(i) && s.left.has(j) {
		s.tiles = bytes.Clone(s.tiles)
		s.tiles[i], s.tiles[j] = s.tiles[j], s.tiles[i]
	}
	return s
}

// Draw lists the layers from the bottom up, and then the tray.
func (r rules) Draw(s state) string {
	return strings.NewReplacer("/", "\n", ",", "\n\n", "+", "\n\n").Replace(r.Format(s))
}

func (rules) Narrate(s state, m puzzle.Move) string {
	return fmt.Sprintf("Tap the %c at place %d", s.tiles[m.From], m.From+1)
}

func (rules) Describe() string {
	return "Tap a tile that nothing covers to move it to the tray, where three alike vanish. Clear the table before the tray holds seven."
}
