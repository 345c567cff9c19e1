// The data that Go embeds in the page (see layout.go and playable.go), and what a puzzle's script provides.

/**
 * The piece in each place, 0 for none. A place is the room for one piece.
 * @typedef {number[]} Board
 */

/**
 * All that decides the rest of a game.
 * @typedef {object} State
 * @property {Board} board
 * @property {number[]} locks for each lock of the layout: 0 once it is open, else the moves that it has left, or 1
 */

/**
 * A move between two targets. A target is what a player can pick: one place, or several. They count from 0.
 * @typedef {[from: number, to: number]} Move
 */

/**
 * One piece's part in a move, from place to place.
 * @typedef {[from: number, to: number]} Shift
 */

/**
 * A lock opens after so many moves, or on a condition that the puzzle's own script reads.
 * @typedef {{ target: number, moves?: number, until?: any }} Lock
 */

/**
 * What all levels of one shape and one set of rules share.
 * @typedef {object} Layout
 * @property {string} puzzle empty for frames
 * @property {string} backdrop the id of the empty board's drawing; followed by "lock" and an index, that of a lock's
 * @property {string} pieces followed by a piece's number, the id of its drawing
 * @property {number} width
 * @property {number} height
 * @property {[x: number, y: number][]} places
 * @property {[x: number, y: number, width: number, height: number][]} targets one with no width cannot be picked
 * @property {Board[]} [goals] absent where no picture says what wins
 * @property {string[]} [links] for each target, the SVG path that lights up when it is pointed at
 * @property {Lock[]} [locks]
 * @property {string} words the rules in sentences
 * @property {string} [marks] a sentence for each mark on the board
 * @property {any} rules for the puzzle's own script
 */

/**
 * @typedef {object} Level
 * @property {number} layout -1 for a level that is only text
 * @property {string} label
 * @property {string} caption its par and other figures, a line each
 * @property {string} text the board in the notation
 * @property {Board} [board]
 * @property {{ cells: string, words: string }[]} [frames] a character of cells is the piece of its code point
 * @property {string} solution in the notation
 * @property {boolean} [unsolvable]
 * @property {boolean} [hides] whether its text gives away something that the player cannot see
 * @property {boolean} [noGuess] whether it is sure to be won without seeing what it hides, where that is known
 * @property {number} [length] the least cost, where it is proved
 * @property {number[]} [stars] the most moves that earn three, two and one star
 * @property {string[]} [mechanics]
 * @property {number} [alternate] its number among those of a campaign's slot
 * @property {string} [palette] the style that gives its pieces the colours that a user's file names
 * @property {string} [key] says which letter stands for which of those names
 * @property {string} [id]
 * @property {number} seq
 * @property {number} [difficulty]
 * @property {number} [steps]
 * @property {number} [nodes]
 */

/** @typedef {{ context: string, layouts: Layout[], levels: Level[] }} LevelSet */

/**
 * A puzzle's rules. Nothing here changes a state.
 * @typedef {object} Rules
 * @property {(state: State) => Move[]} moves every legal move
 * @property {(state: State, move: Move) => Shift[]} shifts where a legal move takes the pieces
 * @property {(state: State, move: Move) => State} play
 * @property {(move: Move) => number} cost
 * @property {(state: State) => boolean} solved
 * @property {(state: State) => string} key equal only for states that are the same for the rest of the game
 * @property {(state: State) => number} estimate roughly the cost that is left; it only orders a search
 * @property {(state: State, target: number) => string} whyStuck why no move starts at the target
 * @property {(state: State, move: Move) => string} whyNot why the move is illegal; empty to pick its end instead
 * @property {(state: State, target: number) => number[]} held the places of the pieces that picking the target lifts
 * @property {(state: State, target: number) => string} label the target in words, for a screen reader
 * @property {(state: State, move: Move) => string} narrate a legal move in words
 * @property {string} noun what a target is called
 * @property {boolean} oneClick whether a pick that has a single move makes it at once
 * @property {(target: number, offset: [x: number, y: number]) => number[]} [swiped] the targets that a swipe aims at, nearest first
 * @property {(place: number) => number} [exit] the height at which a piece leaves a place, if it cannot go straight
 * @property {string} prompt
 */

/**
 * What fills the dialog: a level to play, or frames to step through.
 * @typedef {object} Stage
 * @property {Record<string, () => void>} actions by the names of the buttons that it has
 * @property {() => boolean} step makes the next move of a solution, and reports whether more follow
 * @property {number} pace the milliseconds between two steps that are watched
 */

export {};
