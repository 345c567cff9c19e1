package reports

import (
	"fmt"
	"slices"
	"strings"

	"github.com/puzzlemill/puzzlemill/datasets/plan"
	"github.com/puzzlemill/puzzlemill/datasets/row"
	"github.com/puzzlemill/puzzlemill/puzzle/phrase"
	"github.com/puzzlemill/puzzlemill/puzzle/water"
)

// WaterView shows water sort.
var WaterView = addBuiltin("water", &View{
	name: "water sort", describe: describeWater, reader: waterReader, hidden: hidesUnits, rate: rateWater, remedies: waterRemedies,
	heatMap: heatMapWords{piece: "Colour", place: "place", placeAxis: "Place, tube by tube from the bottom"},
})

func waterRemedies(j *plan.Job) remedies {
	r := remedies{bigger: "more `colors`", harder: "more `colors`", looser: "more `empty` tubes, or fewer marks"}
	if len(j.Empty) > 1 { // Taking one away adds far more difficulty than a colour does.
		r.harder = "fewer `empty` tubes or more `colors`"
	}
	return r
}

func describeWater(j *plan.Job) (title, words string, keepsParity bool, err error) {
	rules, err := water.NewRules(j.Water)
	if err != nil {
		return "", "", false, err
	}
	game := "water sort"
	if rules.Spec().Pour == water.PourOne {
		game = "ball sort"
	}
	tubes := j.Colors + len(j.Empty)
	for _, filled := range j.Fills {
		tubes += filled - 1
	}
	words = fmt.Sprintf("A level has %s in %s. %s", phrase.Count(j.Colors, "colour"), phrase.Count(tubes, "tube"), rules.Describe())
	if j.Spread > 0 {
		words += fmt.Sprintf(" The deal spreads over %s more, so tubes start part-filled.", phrase.Count(j.Spread, "tube"))
	}
	if j.Hidden > 0 {
		words += fmt.Sprintf(" A unit below a top is hidden with a chance of %s.", percent(j.Hidden))
	}
	if j.Hidden > 0 && j.NoGuess {
		words += " It stays hidden only where that is proved to need no guess."
	}
	if marks := slices.DeleteFunc(slices.Concat(j.Marks, j.EmptyMarks), func(m string) bool { return m == "" }); len(marks) > 0 {
		words += " Tubes are marked " + phrase.List(marks) + "."
	}
	return fmt.Sprintf("%d-colour %s", j.Colors, game), words, false, nil
}

// rateWater says what hidden units cost a player and what a spare tube gives.
func rateWater(j *job) error {
	l, hiding := j.Levels, "hiding them all"
	if l.hides = l.hides || j.Hidden > 0; l.hides {
		hiding = "hiding the rest"
		j.Facts = append(j.Facts, "Units are hidden, so a shortest length is par only for a player who sees everything.")
		j.Facts = append(j.Facts, luckFacts(j)...)
		adviseOnLuck(j)
	}
	if r := j.rating(row.WinCareful); r != nil {
		counting := ""
		if l.Lengths.Unsolvable > 0 {
			counting = ", counting the levels that cannot be won"
		}
		random, careful, gap := compareChances(r.WinRandom, r.Mean)
		j.Facts = append(j.Facts, fmt.Sprintf(
			"The careful player, who plans with the units that it can see, wins %s of games and the random player %s%s. "+
				"With every unit hidden they would be alike, so %s would cost %s.",
			careful, random, counting, hiding, gap))
	}
	own, err := measureHiding(l.sample, min(maxUncovered, maxUncoveredOfAll/j.peers))
	if err != nil {
		return err
	}
	var cost, gain string
	if own != nil {
		_, _, cost = compareChances(own.hidden, own.shown)
		j.Facts = append(j.Facts, own.fact())
	}
	if r := j.rating(row.WinSpare); r != nil {
		subject := "Opening the spare tube"
		if r.Count < l.Lengths.Count {
			subject = fmt.Sprintf("In the %s rated with a spare tube, opening it", phrase.Count(r.Count, "level"))
		}
		var shut, open string
		shut, open, gain = compareChances(r.WinRandom, r.Mean)
		j.Facts = append(j.Facts, fmt.Sprintf("%s takes the random player's wins from %s to %s: it gives %s.", subject, shut, open, gain))
	}
	l.cells = []cell{{"Need luck", luckShare(j)}, {"Hiding costs", cost}, {"Spare gives", gain}}
	return nil
}

// hidesUnits reports whether a level's shortest length rests on seeing what a player cannot.
func hidesUnits(level *row.Level) bool { return strings.Contains(level.Board, "?") }

// waterRules is what web/puzzles/water.js interprets, beside the layout's locks.
type waterRules struct {
	water.Spec
	Tubes []tubeRules `json:"tubes"`
}

type tubeRules struct {
	Capacity int  `json:"capacity"`
	Only     int  `json:"only,omitempty"`
	In       bool `json:"in,omitempty"`
	Spare    bool `json:"spare,omitempty"`
}

// hiddenUnit is added to the colour of a hidden unit to make its piece. Colours count from 1 for A.
const hiddenUnit = 32

func colorOf(letter byte) int { return max(0, int(letter)-'A'+1) }

// scriptedWater reports whether web/puzzles/water.js names every rule that is set.
func scriptedWater(s water.Spec) bool {
	return s == water.Spec{Capacity: s.Capacity, Pour: s.Pour, Finish: s.Finish, Reveal: s.Reveal, Seal: s.Seal} &&
		slices.Contains([]string{"", water.PourFit, water.PourWhole, water.PourOne}, s.Pour) &&
		slices.Contains([]string{"", water.FinishFull, water.FinishUniform}, s.Finish) &&
		slices.Contains([]string{"", water.RevealRun, water.RevealOne}, s.Reveal)
}

// scriptedTube reports whether web/puzzles/water.js names every mark of a tube.
func scriptedTube(t water.Tube) bool {
	marks := water.Marks{LockCount: t.LockCount, LockColors: t.LockColors, Only: t.Only, In: t.In, Spare: t.Spare}
	return t == water.Tube{Capacity: t.Capacity, Units: t.Units, Hidden: t.Hidden, Marks: marks}
}

// A waterShape is all of a level but its units, which is what its layout shows.
type waterShape struct {
	tubes [water.MaxTubes]struct {
		capacity int
		marks    water.Marks
	}
	hides bool
}

func waterReader(spec row.JSON) (boardReader, error) {
	var s water.Spec
	if err := decodeSpec(spec, &s); err != nil || !scriptedWater(s) {
		return nil, errNotScripted
	}
	rules, err := water.NewRules(s)
	if err != nil {
		return nil, err
	}
	layouts := map[waterShape]*layout{}
	return func(text string) (*start, error) {
		tubes, err := rules.Parse(text)
		if err != nil {
			return nil, err
		}
		var shape waterShape
		board := make([]int, 0, len(tubes)*tubes[0].Capacity)
		for i, tube := range tubes {
			if !scriptedTube(tube) {
				return nil, errNotScripted
			}
			shape.tubes[i].capacity, shape.tubes[i].marks, shape.hides = tube.Capacity, tube.Marks, shape.hides || tube.Hidden != 0
			for unit, letter := range []byte(tube.Units) {
				board = append(board, colorOf(letter)+hiddenUnit*int(tube.Hidden>>unit&1))
			}
			board = append(board, make([]int, tube.Capacity-len(tube.Units))...)
		}
		laidOut := layouts[shape]
		if laidOut == nil {
			laidOut = layOutWater(rules, tubes)
			layouts[shape] = laidOut
		}
		return &start{laidOut, board, waterMechanics(s, tubes)}, nil
	}, nil
}

func waterMechanics(s water.Spec, tubes water.Board) []string {
	mechanics := when(s.Seal, "sealing")
	for _, t := range tubes {
		mechanics = slices.Concat(mechanics,
			when(t.Hidden != 0, "hidden units"), when(t.LockCount > 0, "a lock by count"), when(t.LockColors != 0, "a lock by colour"),
			when(t.Only != 0, "a one-colour tube"), when(t.In, "a tube that only fills"), when(t.Spare, "a spare tube"),
			when(t.Units != "" && len(t.Units) < t.Capacity, "part-filled tubes"),
		)
	}
	slices.Sort(mechanics)
	return slices.Compact(mechanics)
}
