package games

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/puzzle"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
)

// customRules give a program's own rules all that the pipeline asks of the built-in ones.
type customRules[S any] struct {
	puzzle.Rules[S, puzzle.Move]
	name string
	spec row.JSON
}

func (r *customRules[S]) Spec() row.JSON                { return r.spec }
func (r *customRules[S]) Append(dst []byte, s S) []byte { return append(dst, r.Format(s)...) }

func (r *customRules[S]) Parse(text string) (S, error) {
	s, err := r.Rules.Parse(text)
	return s, asInputError(err)
}

// asInputError blames the user's input for an error of a program's own rules, which read nothing else.
func asInputError(err error) error {
	if err == nil || inputerr.IsInput(err) {
		return err
	}
	return inputerr.Inputf("%w", err)
}

// ID is stored in ledgers, so it must never change. Neither the name nor the JSON can hold a zero byte.
func (r *customRules[S]) ID(s S) [16]byte {
	sum := sha256.Sum256(r.Pack(fmt.Appendf(nil, "%s\x00%s\x00", r.name, r.spec), s))
	return [16]byte(sum[:16])
}

func (r *customRules[S]) Replay(s S, solution string) (cost int, err error) {
	return puzzle.Replay(r.Rules, s, solution)
}

func (r *customRules[S]) Draw(s S) string {
	if own, ok := r.Rules.(interface{ Draw(S) string }); ok {
		return own.Draw(s)
	}
	return strings.ReplaceAll(r.Format(s), "/", "\n")
}

func (r *customRules[S]) Narrate(s S, m puzzle.Move) string {
	if own, ok := r.Rules.(interface{ Narrate(S, puzzle.Move) string }); ok {
		return cmp.Or(own.Narrate(s, m), m.String())
	}
	return fmt.Sprintf("Move from %d to %d", m.From+1, m.To+1)
}

func (r *customRules[S]) Describe() string {
	if own, ok := r.Rules.(interface{ Describe() string }); ok {
		return own.Describe()
	}
	return ""
}
