package main

import (
	"strconv"

	"github.com/puzzlemill/puzzlemill"
	"github.com/puzzlemill/puzzlemill/puzzle"
)

// A dial is turned by one mark or by seven until it shows 0. It stands for a puzzle of a program's own.
type dial struct{ Marks int }

var dialPuzzle = puzzlemill.NewPuzzle("dial", func(keys dial) (dial, error) { return keys, nil })

func (dial) Parse(text string) (int, error)   { return strconv.Atoi(text) }
func (dial) Format(mark int) string           { return strconv.Itoa(mark) }
func (dial) Play(_, _ int, m puzzle.Move) int { return m.To }
func (dial) Solved(mark int) bool             { return mark == 0 }
func (dial) Pack(dst []byte, mark int) []byte { return append(dst, byte(mark)) }
func (d dial) Deal(random puzzle.Random) int  { return random(d.Marks) }

func (d dial) Moves(dst []puzzle.Move, mark int) []puzzle.Move {
	return append(dst, puzzle.Move{From: mark, To: (mark + 1) % d.Marks}, puzzle.Move{From: mark, To: (mark + 7) % d.Marks})
}
