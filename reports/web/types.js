// The data that Go embeds in the page (see playable.go), and what a puzzle's script provides.

/**
 * The piece in each place, 0 for none. A place is a cell, or one unit's room in a tube.
 * @typedef {number[]} Board
 */

/**
 * A move between two targets, which are cells or tubes and count from 0.
 * @typedef {[from: number, to: number]} Move
 */

/**
 * One piece's part in a move, from place to place.
 * @typedef {[from: number, to: number]} Shift
 */

/**
 * What all levels of one shape and one set of rules share.
 * @typedef {object} Layout
 * @property {string} puzzle
 * @property {string} backdrop the id of the empty board's drawing
 * @property {string} pieces followed by a piece's number, the id of its drawing
 * @property {number} width
 * @property {number} height
 * @property {[x: number, y: number][]} places
 * @property {[x: number, y: number, width: number, height: number][]} targets a wall's has no width
 * @property {Board[]} [goals] absent where no picture says what wins
 * @property {string} words the rules in sentences
 * @property {any} rules for the puzzle's own script
 */

/**
 * @typedef {object} Level
 * @property {number} layout
 * @property {string} title
 * @property {Board} board
 * @property {string | null} solution in the notation
 * @property {string} par what the counter is held against, in words
 * @property {number | null} length the least cost, where it is proved
 * @property {number[] | null} stars the most moves that earn three, two and one star
 */

/** @typedef {{ layouts: Layout[], levels: Level[] }} LevelSet */

/**
 * A puzzle's rules. Nothing here changes a board. `played` counts the moves made so far.
 * @typedef {object} Rules
 * @property {(board: Board, played: number) => Move[]} moves every legal move
 * @property {(board: Board, move: Move) => Shift[]} shifts what a legal move does
 * @property {(move: Move) => number} cost
 * @property {(board: Board) => boolean} solved
 * @property {(board: Board, target: number, played: number) => string} whyStuck why no move starts at the target
 * @property {(board: Board, move: Move) => string} whyNot why the move is illegal; empty to pick its end instead
 * @property {(board: Board, target: number) => number[]} held the places of the pieces that picking the target lifts
 * @property {(board: Board, target: number) => string} label the target in words, for a screen reader
 * @property {(target: number, played: number) => number} lockedFor the moves until the target may be touched
 * @property {boolean} oneClick whether a pick that has a single move makes it at once
 * @property {(place: number) => number} [exit] the height at which a piece leaves a place, if it cannot go straight
 * @property {string} prompt
 */

export {};
