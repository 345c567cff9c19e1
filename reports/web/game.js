/** @import { Layout, Level, Move, Shift, State } from "./types.js" */
import { interpreters, startOf } from "./board.js";
import { Hints } from "./hints.js";

/** @typedef {{ move: Move, before: State, route: Move[] | null }} Turn */

/** A level being played. It knows nothing of the page. */
export class Game {
  /** @type {Turn[]} */
  history = [];
  /** @type {Turn[]} the game that the last reset cleared, until another begins */
  cleared = [];

  /**
   * @param {Layout} layout
   * @param {Level} level
   */
  constructor(layout, level) {
    this.level = level;
    this.rules = interpreters[layout.puzzle](layout);
    this.state = startOf(layout, level.board);
    this.solution = [...level.solution.matchAll(/(\d+)>(\d+)/g)].map(
      ([, from, to]) => /** @type {Move} */ ([Number(from) - 1, Number(to) - 1]),
    );
    /** @type {Move[] | null} the moves that solve the level from here, if they are known */
    this.route = this.solution.length > 0 ? this.solution : null;
    this.hints = new Hints(this.rules, this.state, this.solution);
  }

  get moves() {
    return this.rules.moves(this.state);
  }

  get solved() {
    return this.rules.solved(this.state);
  }

  get cost() {
    return this.history.reduce((sum, { move }) => sum + this.rules.cost(move), 0);
  }

  /**
   * Makes a legal move and returns what it did.
   * @param {Move} move
   */
  play(move) {
    const { state: before, route } = this;
    this.history.push({ move, before, route });
    this.cleared = [];
    this.state = this.rules.play(before, move);
    this.route = route && String(route[0]) === String(move) ? route.slice(1) : null;
    return this.rules.shifts(before, move);
  }

  /** Takes back the last move, which there must be, and returns what that did. */
  undo() {
    const { move, before, route } = /** @type {Turn} */ (this.history.pop());
    [this.state, this.route] = [before, route];
    return this.rules.shifts(before, move).map(([from, to]) => /** @type {Shift} */ ([to, from]));
  }

  reset() {
    this.cleared = [...this.history];
    while (this.history.length > 0) this.undo();
  }

  undoReset() {
    for (const { move } of this.cleared) this.play(move);
  }

  /**
   * Returns the moves that solve the level from here, or why there are none.
   * @returns {Move[] | "lost" | "unknown"}
   */
  advise() {
    if (this.level.unsolvable) return "lost";
    const advice = this.route ?? this.hints.advise([...this.history.map(({ before }) => before), this.state]);
    if (typeof advice !== "string") this.route = advice;
    return advice;
  }

  /** Returns how many moves ago the level is known to have been solvable, or 0 if it never is. */
  movesSinceSolvable() {
    if (this.level.unsolvable) return 0;
    const last = this.history.findLastIndex(({ before }) => this.hints.advise([before]) !== "lost");
    if (last < 0) return 0;
    const known = this.history.slice(0, last + 1).findLastIndex(({ before }) => this.hints.knows(before));
    return known < 0 ? 0 : this.history.length - known;
  }
}
