package main

// A benchmark is a job of a recipe, or some boards for solve. Each starts from an empty cache, unless warm.
type benchmark struct {
	name    string
	keys    string // of the job, with "; " between, or builtinRecipe
	example string // if set, the program under examples that runs the job
	stages  string // if set, what is measured is the campaign of one stage with these keys, from the job's run
	audit   bool   // if set, what is measured is the audit and the report of the job's levels, once exported
	asFile  bool   // if set, what is measured is solving the job's sample as a file
	board   string
	file    string   // in the folder of published boards, or under testdata
	only    []string // the names of the file's boards that are solved; nil for all
	flags   []string
	warm    string // a board whose large tables are cached first
	long    bool
	newer   bool // whether the last release cannot do it, or not in minutes

	versus  string  // the baseline program
	plain   string  // if set, the keys of the job whose levels the baseline solves instead
	sample  int     // how many of the same levels the baseline solves, or how many decks it shuffles
	prepare bool    // whether the time that the baseline takes with no input is left out
	peer    float64 // if set, the baseline takes so many times fifteen's time on Korf's 100 for the whole job
}

const (
	fifteen  = "puzzle = 'slide'; size = '4x4'; "
	twoBlank = fifteen + "blanks = 2; steps = 30; backtrack = true; length = '0..30'; "
	easy     = "puzzle = 'slide'; difficulty = '5..6.5'; count = 8; "
	tubes    = "puzzle = 'water'; "
	rated    = tubes + "metrics = true; "
	noGuess  = tubes + "no_guess = true; "
	shuffles = "puzzle = 'cards'; "

	builtinRecipe = "built-in"

	hard4x4 = "15 14 13 12/11 10 9 8/7 6 5 4/3 1 2 0"
	hard5x5 = "24 23 22 21 20/19 18 17 16 15/14 13 12 11 10/9 8 7 6 5/4 3 2 1 0"
	korf100 = "korf100.tsv"
)

var (
	largeTables = []string{"--tables", "large"}
	tablesAlone = []string{"--tables", "large", "--max-nodes", "200000"} // enough that a board gets to them
)

var benchmarks = []benchmark{
	{name: "two-blank", keys: twoBlank + "count = 1e6", versus: "twoblank", sample: 4000},
	{name: "two-blank-bfs", keys: twoBlank + "solver = 'bfs'; count = 10000", newer: true, versus: "twoblank", sample: 4000},
	{name: "3x3-bfs", keys: "puzzle = 'slide'; size = '3x3'; steps = '5..60'; solver = 'bfs'; count = 500", versus: "fifteen", peer: 1},
	{name: "built-in-recipe", keys: builtinRecipe, versus: "fifteen", peer: 1},
	{name: "tray-90", example: "tray", keys: "puzzle = 'tray'; count = 20", newer: true, versus: "fifteen", peer: 1},
	{name: "rush-hard", example: "rush", keys: "puzzle = 'rush'; method = 'search'; length = '25..35'; count = 20", newer: true, versus: "fifteen", peer: 1},
	{name: "easy-3x3", keys: easy + "size = '3x3'", newer: true, versus: "fifteen", peer: 1},
	{name: "easy-2x5", keys: easy + "size = '2x5'", newer: true, versus: "fifteen", peer: 1},
	{name: "fifteen-cached", keys: fifteen + "method = 'deal'; tables = 'large'; count = 2000", warm: hard4x4, versus: "fifteen", sample: 2000, prepare: true},
	{name: "korf-100", file: korf100, versus: "fifteen", sample: 100},
	{name: "5x5-walks", file: "testdata/cases/slide-5x5.tsv", flags: largeTables, warm: hard5x5, versus: "fifteen", peer: 1},
	{name: "water-12", keys: tubes + "colors = 12; count = 30000", versus: "water", sample: 8000},
	{
		name: "water-10-marked", keys: tubes + "colors = 10; marks = ['lock=1']; empty = ['-', '-:only=A']; count = 10000",
		versus: "water", plain: tubes + "colors = 10; count = 5000", sample: 5000,
	},
	{name: "rated-12", keys: rated + "colors = 12; count = 500", versus: "odds", sample: 500},
	{
		name: "search-12-bits", keys: tubes + "colors = 10; difficulty = '11.5..12.5'; count = 100",
		versus: "odds", plain: rated + "colors = 10; count = 300", sample: 300,
	},
	{name: "search-70-moves", keys: fifteen + "method = 'search'; length = 70; tables = 'large'; count = 20", warm: hard4x4, versus: "fifteen", peer: 1},
	{
		name: "campaign", keys: rated + "colors = 5; count = 10500", versus: "fifteen", peer: 1,
		stages: "curve = { from = 0, to = 0.5, slots = 10000, tooth = 5 }; tolerance = 0.5",
	},
	{name: "no-guess-8", keys: noGuess + "colors = 8; hidden = 1.0; count = 30", newer: true, versus: "fifteen", peer: 1},
	{name: "shuffle-position", keys: shuffles + "tests = ['position']; count = 3e7", versus: "shuffle", sample: 2e7},
	{name: "shuffle-battery", keys: shuffles + "count = 1e7", versus: "shuffle", sample: 2e7},
	{name: "shuffle-dou-dizhu", keys: shuffles + "players = 3; kitty = 3; count = 1e7", versus: "shuffle", sample: 2e7},

	{name: "3x3", keys: "puzzle = 'slide'; size = '3x3'; method = 'deal'; count = 500000"},
	{name: "3x5", keys: "puzzle = 'slide'; size = '3x5'; method = 'deal'; count = 300"},
	{name: "three-blank", keys: fifteen + "blanks = 3; steps = 40; count = 5000"},
	{name: "push", keys: fifteen + "move = 'push'; steps = 20; count = 2000"},
	{name: "easy-4x4-file", keys: fifteen + "steps = 30; count = 2000", asFile: true, sample: 2000},
	{name: "lock-100", board: "10 2 3 6/5 1 8 4/9 11 7 12/0 13 14 15", flags: []string{"--locks", "6:100"}},
	{name: "5x5-tables", board: hard5x5, flags: tablesAlone},
	{name: "ball-12", keys: tubes + "colors = 12; pour = 'one'; count = 2000"},
	{name: "water-12-hidden", keys: tubes + "colors = 12; hidden = 0.5; count = 30000"},
	{name: "no-guess-12", keys: noGuess + "colors = 12; hidden = 1.0; count = 10", newer: true},
	{name: "water-9-bfs", keys: tubes + "colors = 9; solver = 'bfs'; count = 200"},
	{name: "water-16x5", keys: tubes + "colors = 16; capacity = 5; count = 500"},
	{name: "rated-10", keys: rated + "colors = 10; count = 500"},
	{name: "rated-10-marked", keys: rated + "colors = 10; marks = ['lock=1']; empty = ['-', '-:only=A']; count = 500"},
	{name: "rated-16x5", keys: rated + "colors = 16; capacity = 5; count = 100"},
	{name: "rated-3-empty", keys: rated + "colors = 12; empty = 3; count = 10"},
	{name: "audit", keys: fifteen + "steps = '16..22'; count = 400000", audit: true},
	{name: "12x12", keys: "puzzle = 'slide'; size = '12x12'; method = 'deal'; count = 3"},

	{name: "long-24-puzzles", file: "korf-felner50.tsv", long: true},
	{name: "long-24-quickest", file: "korf-felner50.tsv", only: []string{"25", "32", "38", "40", "44"}, flags: largeTables, warm: hard5x5, long: true},
	{name: "long-80-moves", file: "fifteen80.tsv", flags: largeTables, warm: hard4x4, long: true},
	{name: "long-billion-shuffles", keys: shuffles + "players = 3; count = 1e9", long: true},
	{name: "long-1-worker", keys: twoBlank + "count = 5e6", flags: []string{"--workers", "1"}, long: true},
	{name: "long-2-workers", keys: twoBlank + "count = 5e6", flags: []string{"--workers", "2"}, long: true},
	{name: "long-rows-1e6", keys: twoBlank + "count = 1e6", long: true},
	{name: "long-rows-1e7", keys: twoBlank + "count = 1e7", long: true},
	{name: "long-rows-1e8", keys: twoBlank + "count = 1e8", long: true},
}
