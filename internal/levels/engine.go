package levels

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/puzzlemill/puzzlemill/analyze"
	"github.com/puzzlemill/puzzlemill/datasets"
	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/generate"
	"github.com/puzzlemill/puzzlemill/internal/recipe"
	"github.com/puzzlemill/puzzlemill/puzzle"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
	"github.com/puzzlemill/puzzlemill/solve"
)

// An Engine is a puzzle under one set of rules, with all that makes, solves and rates its levels. NewEngine fills it
// with the general path, which needs the rules alone. A built-in puzzle then replaces the parts that it has tuned.
type Engine[S any] struct {
	Rules puzzle.Rules[S, puzzle.Move]
	Spec  row.JSON // the rules as a level's row holds them

	// ID is stored in ledgers, so it must never change.
	ID func(level S) [16]byte

	// Append adds a level's text to dst.
	Append func(dst []byte, level S) []byte

	// Arrays returns a level as a pack holds it beside its text.
	Arrays func(level S) datasets.PlainBoard

	// Likeness, if set, says which levels are near copies of one. Otherwise they are those one move away.
	Likeness func(level S) analyze.Likeness

	NewGenerator func(seed string, job *plan.Job) (BoardGenerator[S], error)
	NewSolver    func(options solve.Options) (BoardSolver[S], error)
	NewMeter     func(options solve.Options) (BoardMeter[S], error)

	// Hiding is nil if a level hides nothing from the player.
	Hiding Hiding[S]

	Search     Searcher[S]
	OutOfReach ReachCheck

	// HasTheory says that the solver knows every unsolvable board without a search.
	HasTheory bool
}

// A BoardGenerator gives each draw of each row and, for a walk, the moves that undo it. Both last until the next Draw.
type BoardGenerator[S any] interface {
	Draw(seq int64, draw int) (board S, back []puzzle.Move)
}

// A BoardSolver finds a shortest solution. It is safe for concurrent use.
type BoardSolver[S any] interface {
	Solve(ctx context.Context, board S) (solve.Result[puzzle.Move], error)
}

// A BoardMeter rates a level that has been searched. It is safe for concurrent use.
type BoardMeter[S any] interface {
	Measure(ctx context.Context, board S, result solve.Result[puzzle.Move]) (analyze.Metrics, error)
}

// NewEngine returns the general path over a puzzle's rules. The spec is the keys that made them, as plain data.
func NewEngine[S any](name string, spec any, rules puzzle.Rules[S, puzzle.Move]) *Engine[S] {
	text := specJSON(spec)
	return &Engine[S]{
		Rules: rules,
		Spec:  text,
		ID: func(level S) [16]byte {
			// Neither the name nor the JSON can hold a zero byte.
			sum := sha256.Sum256(rules.Pack(fmt.Appendf(nil, "%s\x00%s\x00", name, text), level))
			return [16]byte(sum[:16])
		},
		Append: func(dst []byte, level S) []byte { return append(dst, rules.Format(level)...) },
		Arrays: func(S) datasets.PlainBoard { return datasets.PlainBoard{} },
		NewGenerator: func(seed string, job *plan.Job) (BoardGenerator[S], error) {
			return generate.NewGeneral(seed, job.Name, rules, recipe.Walk(job))
		},
		NewSolver:  func(options solve.Options) (BoardSolver[S], error) { return solve.NewGeneral(rules, options), nil },
		NewMeter:   func(options solve.Options) (BoardMeter[S], error) { return analyze.NewMeter(rules, options) },
		Search:     generalSearch(rules),
		OutOfReach: generalReach(rules),
	}
}

func specJSON(spec any) row.JSON {
	if text, isJSON := spec.(row.JSON); isJSON {
		return text
	}
	text, _ := json.Marshal(spec) // a spec is plain data
	return row.JSON(text)
}

// parse reads a level. Rules read nothing but the user's input, so their errors are the user's to mend.
func (e *Engine[S]) parse(text string) (S, error) {
	level, err := e.Rules.Parse(text)
	return level, inputerr.Blame(err)
}

// asLevel returns a position as the start of a level, which shares no memory with it and has forgotten its past.
func (e *Engine[S]) asLevel(position S) (S, error) {
	text := e.Rules.Format(position)
	level, err := e.Rules.Parse(text)
	if err != nil {
		err = fmt.Errorf("the rules' Deal, Goal, Vary or Play made %.200q, which their Parse refuses: %s", text, err.Error())
	}
	return level, err
}

func (e *Engine[S]) draw(s S) string {
	if own, ok := e.Rules.(interface{ Draw(S) string }); ok {
		return own.Draw(s)
	}
	return strings.ReplaceAll(e.Rules.Format(s), "/", "\n")
}

func (e *Engine[S]) narrate(s S, m puzzle.Move) string {
	if own, ok := e.Rules.(interface{ Narrate(S, puzzle.Move) string }); ok {
		return cmp.Or(own.Narrate(s, m), m.String())
	}
	return fmt.Sprintf("Move from %d to %d", m.From+1, m.To+1)
}

func (e *Engine[S]) describe() string {
	if own, ok := e.Rules.(interface{ Describe() string }); ok {
		return own.Describe()
	}
	return ""
}
