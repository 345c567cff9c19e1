package levelfile

import (
	"maps"
	"strings"
	"sync"
	"sync/atomic"
)

// A field is something that a file may say about a level.
type field uint8

const (
	unknownField field = iota
	boardField
	nameField
	idField // also a name, unless it is puzzlemill's own
	parField
	statusField
	reasonField
	dealField
	levelsField  // holds more levels
	ignoredField // may hold boards that are not levels

	// The fields from here on pass from a pack to the levels in it.
	puzzleField
	threeStarsField
	twoStarsField
	moveLimitField
	rulesField
	capacityField
	orderField
	pourField
	finishField
	revealField
	sealField
	emptiesField
	tubeCountField
	sizeField
	rowsField
	columnsField
	blankMarkField
	goalField
	blanksField
	wrapField
	edgesField
	pocketsField
	moveField
	costsField
	locksField

	fieldCount
)

func (f field) inherited() bool { return f >= puzzleField }

// A meaning is what a field's name stands for. Ranks count from 1, and the lowest wins among names of one field.
type meaning struct {
	field field
	rank  int
	vague bool // the name is used for other things too, so a value that does not fit is passed over

	boardRank  int // of a name that may hold the board; its field applies when it does not
	vagueBoard bool
}

// A vocabulary maps names, as appendKey gives them, to their meanings.
type vocabulary map[string]meaning

// commonNames lists each field's names, best first. Those after a bar are vague.
var commonNames = map[field]string{
	nameField: "name levelname puzzlename title label nom nombre nome titel levelnumber levelnum levelno levelid puzzleid " +
		"level niveau nivel id number no nr levelindex index key #",
	parField: "par minmoves minimummoves movesmin optimalmoves optimalmovecount optimallength optimalsteps minsteps fewestmoves " +
		"minimalmoves minmovecount shortestmoves idealmoves perfectmoves optimalsolutionlength shortestlength solutionlength " +
		"bestmoves parmoves | optimal optimum shortest length best moves",
	threeStarsField: "statedthreestars threestars",
	twoStarsField:   "statedtwostars twostars",
	moveLimitField:  "statedmovelimit movelimit maxmoves moveslimit",
	statusField:     "status",
	reasonField:     "reason",
	dealField:       "hands",
	levelsField:     "levels puzzles boards leveldata levellist stages worlds packs chapters data",
	ignoredField:    "alternates retired solution solutions hint hints history stars palette",
	puzzleField:     "puzzle",
	rulesField:      "rules",
}

// vagueBoardNames hold the board only if their value looks like one.
const vagueBoardNames = "startstate initialstate initial start scramble state layout puzzle level position configuration config setup data rows"

// detailsNames are those of objects that only group some fields of a level or a pack.
var detailsNames = strings.Fields("meta metadata info settings config configuration options params parameters properties defaults")

// newVocabulary adds one puzzle's names to the common ones.
func newVocabulary(boardNames string, names map[field]string) vocabulary {
	v := vocabulary{}
	all := maps.Clone(commonNames)
	maps.Copy(all, names)
	for field, names := range all {
		sure, vague, _ := strings.Cut(names, "|")
		for i, name := range strings.Fields(sure + vague) {
			v[name] = meaning{field: field, rank: i + 1, vague: i >= len(strings.Fields(sure))}
		}
	}
	for i, name := range strings.Fields(boardNames + " " + vagueBoardNames) {
		m := v[name]
		m.boardRank, m.vagueBoard = i+1, i >= len(strings.Fields(boardNames))
		v[name] = m
	}
	return v
}

// of returns the meaning of a name as a file spells it.
func (v vocabulary) of(name string) meaning {
	var buffer [32]byte
	return v[string(appendKey(buffer[:0], name))]
}

// appendKey appends a name in lower case, without what only joins its words or a remark in brackets.
func appendKey(dst []byte, name string) []byte {
	for _, c := range []byte(tidy(name)) {
		switch {
		case c == '(' || c == '[':
			return dst
		case 'A' <= c && c <= 'Z':
			dst = append(dst, c-'A'+'a')
		case strings.IndexByte(" \t_-.:*?", c) < 0:
			dst = append(dst, c)
		}
	}
	return dst
}

// remember returns a function that works out the meaning of a name only once, since every level has the same names.
func remember[T any](meaningOf func(name string) T) func(name string) T {
	const maxRemembered = 10_000
	var known sync.Map
	var count atomic.Int64
	return func(name string) T {
		if meaning, ok := known.Load(name); ok {
			return meaning.(T)
		}
		meaning := meaningOf(name)
		if len(name) < 100 && count.Add(1) <= maxRemembered {
			known.Store(strings.Clone(name), meaning)
		}
		return meaning
	}
}
