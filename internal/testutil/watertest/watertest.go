// Package watertest holds what the tests of water sort share: small random levels, and a slow, obvious search that
// knows nothing but the public rules.
package watertest

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/puzzlemill/puzzlemill/internal/testutil/testfiles"
	"github.com/puzzlemill/puzzlemill/puzzle/water"
)

// Pours, Finishes and reveals list the values of those rules.
var (
	Pours    = []string{water.PourFit, water.PourWhole, water.PourOne}
	Finishes = []string{water.FinishFull, water.FinishUniform}
	reveals  = []string{water.RevealRun, water.RevealOne}
)

// Parse reads a level that has to be valid.
func Parse(t testing.TB, text string, spec water.Spec) (*water.Rules, water.Board) {
	t.Helper()
	rules, board, err := water.Parse(text, spec)
	if err != nil {
		t.Fatalf("%s under %+v: %v", text, spec, err)
	}
	return rules, board
}

// Spec returns the rules of a case.
func Spec(t testing.TB, c testfiles.Case) (spec water.Spec) {
	t.Helper()
	if err := json.Unmarshal(c.Rules, &spec); err != nil {
		t.Fatal(err)
	}
	return spec
}

// Level returns a valid level of about so many units, with no marks and nothing hidden or sealed, under any pour and
// finish. Its tubes may differ in size and start part filled, and a colour may fill several or, under the uniform
// finish, none.
func Level(random *rand.Rand, units int) (*water.Rules, water.Board) {
	spec := water.Spec{Capacity: 2 + random.IntN(4), Pour: Pours[random.IntN(3)], Finish: Finishes[random.IntN(2)]}
	rules, _ := water.NewRules(spec)
	mixed, shared, short := random.IntN(3) == 0, random.IntN(3) == 0, random.IntN(2) == 0
	var board water.Board
	addTube := func() int {
		capacity := spec.Capacity
		if mixed && random.IntN(2) == 0 {
			capacity = 1 + random.IntN(5)
		}
		board = append(board, water.Tube{Capacity: capacity})
		return capacity
	}
	var liquid []byte
	for len(liquid)+spec.Capacity/2 < units && len(board) < water.MaxColors {
		amount, color := addTube(), len(board)-1
		if shared {
			color = random.IntN(color + 1)
		}
		if short && spec.Finish == water.FinishUniform {
			amount = max(1, amount+1-random.IntN(4))
		}
		liquid = append(liquid, strings.Repeat(string(rune('A'+color)), amount)...)
	}
	for range 1 + random.IntN(2) {
		addTube()
	}
	random.Shuffle(len(liquid), func(i, j int) { liquid[i], liquid[j] = liquid[j], liquid[i] })
	spread := random.IntN(2) == 0
	for at := 0; len(liquid) > 0; {
		if spread {
			at = random.IntN(len(board))
		}
		if !slices.ContainsFunc(board, func(t water.Tube) bool { return len(t.Units) < t.Capacity }) {
			break
		}
		for len(board[at].Units) == board[at].Capacity {
			at = (at + 1) % len(board)
		}
		board[at].Units, liquid = board[at].Units+string(liquid[:1]), liquid[1:]
	}
	return rules, Disguise(random, board)
}

// MarkedLevel returns a Level with a random combination of the mechanics: hidden units under either reveal rule, sealing
// and every mark. Each is left out more often than not, so that about half of the levels can be solved.
func MarkedLevel(random *rand.Rand, units int) (*water.Rules, water.Board) {
	rules, board := Level(random, units)
	spec := rules.Spec()
	spec.Reveal, spec.Seal = reveals[random.IntN(2)], random.IntN(4) == 0
	rules, _ = water.NewRules(spec)
	var liquid string
	for _, tube := range board {
		liquid += tube.Units
	}
	if random.IntN(2) == 0 {
		extra := water.Tube{Capacity: spec.Capacity + random.IntN(2)*(random.IntN(3)-1)}
		extra.Spare = random.IntN(3) == 0
		board = slices.Insert(board, random.IntN(len(board)+1), extra)
	}
	if random.IntN(2) == 0 {
		for i := range board {
			board[i].Hidden = uint16(random.Uint32()|random.Uint32()) & (1<<len(board[i].Units) - 1)
		}
	}
	for range random.IntN(4) {
		tube, letter := &board[random.IntN(len(board))], liquid[random.IntN(len(liquid))]
		switch random.IntN(4) {
		case 0:
			tube.LockCount = 1 + random.IntN(2)
		case 1:
			tube.LockColors |= 1 << (letter - 'A')
		case 2:
			tube.Only = letter
		case 3:
			tube.In = len(tube.Units) < 2 || random.IntN(4) == 0
		}
	}
	if err := rules.Start(board); err != nil {
		panic(err)
	}
	return rules, board
}

// Disguise returns a level with its tubes in another order and its colours renamed.
func Disguise(random *rand.Rand, b water.Board) water.Board {
	renamed := Rename(b, random.Perm(water.MaxColors))
	var disguised water.Board
	for _, i := range random.Perm(len(b)) {
		disguised = append(disguised, renamed[i])
	}
	return disguised
}

// Rename returns a level in which each colour, counted from 0, has become names[colour], in its units and its marks.
func Rename(b water.Board, names []int) water.Board {
	rename := func(letter rune) rune { return 'A' + rune(names[letter-'A']) }
	renamed := slices.Clone(b)
	for i, t := range b {
		renamed[i].Units, renamed[i].LockColors = strings.Map(rename, t.Units), 0
		for color, name := range names {
			renamed[i].LockColors |= t.LockColors >> color & 1 << name
		}
		if t.Only != 0 {
			renamed[i].Only = byte(rename(rune(t.Only)))
		}
	}
	return renamed
}

// Key is the same for boards that differ only by the order of their tubes.
func Key(b water.Board) string {
	tubes := make([]string, len(b))
	for i, t := range b {
		tubes[i] = t.Units + ":" + strconv.Itoa(t.Capacity)
		if t != (water.Tube{Capacity: t.Capacity, Units: t.Units}) {
			tubes[i] = fmt.Sprint(t)
		}
	}
	slices.Sort(tubes)
	return strings.Join(tubes, "/")
}

// After returns the board after some legal moves.
func After(rules *water.Rules, b water.Board, moves ...water.Move) water.Board {
	b = slices.Clone(b)
	for _, move := range moves {
		rules.Apply(b, move)
	}
	return b
}

// A State is one of those that a level can reach.
type State struct {
	Board    water.Board
	Moves    []water.Move // every legal one, unless the board is finished
	Next     []int        // the state that each leads to
	Distance int          // to the nearest finished state, or -1
}

// Explore returns every state of a level, tube order ignored, with the level itself first.
func Explore(rules *water.Rules, b water.Board) []State {
	states, numbers := []State{{Board: b}}, map[string]int{Key(b): 0}
	before := map[int][]int{}
	var queue []int
	for at := 0; at < len(states); at++ {
		board := states[at].Board
		if rules.Solved(board) {
			queue = append(queue, at)
			continue
		}
		states[at].Moves, states[at].Distance = rules.Moves(nil, board), -1
		for _, move := range states[at].Moves {
			child := After(rules, board, move)
			key := Key(child)
			number, known := numbers[key]
			if !known {
				number, numbers[key] = len(states), len(states)
				states = append(states, State{Board: child})
			}
			states[at].Next, before[number] = append(states[at].Next, number), append(before[number], at)
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, parent := range before[queue[0]] {
			if states[parent].Distance < 0 {
				states[parent].Distance, queue = states[queue[0]].Distance+1, append(queue, parent)
			}
		}
	}
	return states
}

// Scale returns how many random cases to try: all, or a tenth of them in a short run.
func Scale(cases int) int {
	if testing.Short() {
		return (cases + 9) / 10
	}
	return cases
}

// basicFields are those that [water.Basic] accepts.
var basicFields = []string{"Capacity", "Pour", "Finish", "Reveal", "Seal", "Units", "Hidden", "LockCount", "LockColors", "Only", "In", "Spare"}

// CheckAllowList sets each field of Spec and of Tube in turn, on a plain level. It fails if a tuned path takes a field
// that is neither basic nor among those that it has been taught, or a rule with a value that it cannot know.
func CheckAllowList(t *testing.T, takes func(water.Spec, water.Board) bool, taught ...string) {
	t.Helper()
	rules, level := Parse(t, "ABAB/BABA/-/-", water.Spec{})
	if !takes(rules.Spec(), level) {
		t.Fatal("a plain level is declined")
	}
	for part, typ := range []reflect.Type{reflect.TypeFor[water.Spec](), reflect.TypeFor[water.Tube]()} {
		for _, field := range reflect.VisibleFields(typ) {
			isChoice := part == 0 && field.Type.Kind() == reflect.String
			if field.Anonymous || slices.Contains(slices.Concat(basicFields, taught), field.Name) && !isChoice {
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
