/** @import { Sheet } from "./sheet.js" */
/** @import { Layout, Level, Move, Shift } from "./types.js" */
import { animate, counted, element } from "./dom.js";
import { onGestures } from "./drag.js";
import { Drawing } from "./drawing.js";
import { Game } from "./game.js";

/** @type {Record<string, [x: number, y: number]>} */
const arrows = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * The stage on which a level is played.
 *
 * Every input changes the game at once and the screen follows from the game, so no click can meet a half-made move.
 */
export class Player {
  /** @type {number | null} the target that the next move starts from */
  picked = null;
  /** @type {Move | null} the move that a hint is showing */
  hinted = null;

  actions = { undo: () => this.#undo(), reset: () => this.#reset(), hint: () => this.#hint() };

  /**
   * @param {Sheet} sheet
   * @param {Layout} layout
   * @param {Level} level
   */
  constructor(sheet, layout, level) {
    this.sheet = sheet;
    this.layout = layout;
    this.game = new Game(layout, level);
    this.drawing = new Drawing(layout, this.game.state, level.palette);
    this.targets = layout.targets.map((_, target) => this.#button(target));
    this.pace = (this.game.rules.exit ? 650 : 380) / (this.game.solution.length > 120 ? 3 : 1);
    sheet.fill(layout, this.drawing.svg, ...this.targets);
    sheet.root.addEventListener("keydown", (event) => this.#moveFocus(event));
    this.targets[this.game.moves[0]?.[0]]?.setAttribute("autofocus", "");
    this.#describe();
    this.#show([]);
  }

  #describe() {
    const { sheet, layout } = this;
    const { goals = [] } = layout;
    sheet.part(".words").textContent = layout.words;
    sheet.part(".marks").append(layout.marks ?? "");
    sheet.part(".goals span").textContent = goals.length === 1 ? "Goal" : `Any of these ${goals.length} goals`;
    sheet.part(".goals").append(...goals.map((board) => new Drawing(layout, { board, locks: [] }).svg));
    sheet.part(".goals").hidden = goals.length === 0;
    sheet.part(".shortcuts").hidden = false;
  }

  /** @param {number} target */
  #button(target) {
    const [x, y, width, height] = this.layout.targets[target];
    const button = element("button", `target ${this.game.rules.noun}`);
    button.hidden = width === 0;
    button.dataset.target = String(target + 1);
    Object.assign(button.style, {
      left: `${(100 * x) / this.layout.width}%`,
      top: `${(100 * y) / this.layout.height}%`,
      width: `${(100 * width) / this.layout.width}%`,
      height: `${(100 * height) / this.layout.height}%`,
    });
    for (const type of ["pointerenter", "focus"]) button.addEventListener(type, () => this.drawing.light(target));
    onGestures(button, {
      click: () => this.#pick(target),
      drag: (offset) => this.#drag(target, offset),
      drop: (offset, over) => this.#drop(target, offset, this.targets.indexOf(/** @type {HTMLElement} */ (over))),
      cancel: () => this.#show([]),
    });
    return button;
  }

  /**
   * Focuses the nearest target in an arrow key's direction; straying sideways counts threefold.
   * @param {KeyboardEvent} event
   */
  #moveFocus(event) {
    if (!(event.key in arrows) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    const from = this.targets.indexOf(/** @type {HTMLElement} */ (document.activeElement));
    const [right, down] = arrows[event.key];
    const feet = this.layout.targets.map(([x, y, , height]) => [x, y + height]);
    const ahead = this.targets.flatMap((button, to) => {
      const [x, y] = feet[to].map((end, axis) => end - feet[Math.max(from, 0)][axis]);
      const [along, aside] = [x * right + y * down, Math.abs(x * down - y * right)];
      return (along > 0 || from < 0) && !button.hidden ? [{ button, far: along + 3 * aside }] : [];
    });
    ahead.sort((a, b) => a.far - b.far)[0]?.button.focus();
  }

  /** @param {number} target */
  #movesFrom(target) {
    return this.game.solved ? [] : this.game.moves.filter(([from]) => from === target);
  }

  /**
   * A hint picks nothing, so its move can be made in the usual way. Picking only its end makes the move too.
   * @param {number} target
   */
  #pick(target) {
    this.sheet.pause();
    const { picked, hinted } = this;
    const { rules, state, solved } = this.game;
    if (target === hinted?.[1]) return this.#play(hinted);
    if (solved || target === picked) return this.#show([]);
    if (picked !== null) {
      const move = this.#movesFrom(picked).find(([, to]) => to === target);
      if (move) return this.#play(move);
      const reason = rules.whyNot(state, [picked, target]);
      if (reason) return this.#refuse(target, reason);
    }
    const choices = this.#movesFrom(target);
    if (choices.length === 0) return this.#refuse(target, rules.whyStuck(state, target));
    if (choices.length === 1 && rules.oneClick) return this.#play(choices[0]);
    return this.#lift(target);
  }

  /**
   * Picks a target up. A hint for a move that starts there stays in view.
   * @param {number} target
   */
  #lift(target) {
    this.#show([], target, target === this.hinted?.[0] ? this.hinted : null);
  }

  /**
   * @param {number} target
   * @param {[x: number, y: number]} offset
   */
  #drag(target, offset) {
    this.sheet.pause();
    if (this.#movesFrom(target).length === 0) return;
    if (this.picked !== target) this.#lift(target);
    this.drawing.carry(this.game.rules.held(this.game.state, target), offset);
  }

  /**
   * Makes the move to where a drag ended or, if the rules allow swipes, the shortest one in its direction.
   * @param {number} from
   * @param {[x: number, y: number]} offset
   * @param {number} over the target under the pointer, or -1
   */
  #drop(from, offset, over) {
    const { rules, state, solved } = this.game;
    const choices = this.#movesFrom(from);
    const ends = [over, ...(rules.swiped?.(from, offset) ?? [])];
    const [move] = ends.flatMap((end) => choices.filter(([, to]) => to === end));
    if (move) return this.#play(move);
    const reason = over < 0 || over === from ? "" : rules.whyNot(state, [from, over]);
    if (solved || (!reason && choices.length > 0)) return this.#show([]);
    return reason ? this.#refuse(over, reason) : this.#refuse(from, rules.whyStuck(state, from));
  }

  /**
   * @param {number} target
   * @param {string} reason
   */
  #refuse(target, reason) {
    this.#show([]);
    this.sheet.say(this.game.moves.length > 0 ? reason : `${reason} No move is left.`, "refused");
    animate(this.targets[target], [{ background: "var(--refused)" }, {}], { duration: 500 });
  }

  /**
   * @param {Move} move
   * @param {string} remark
   */
  #play(move, remark = "") {
    const { game } = this;
    const before = game.state;
    this.#show(game.play(move));
    const opened = (this.layout.locks ?? []).filter((_, i) => before.locks[i] && !game.state.locks[i]);
    const news = [remark, ...opened.map(({ target }) => `A lock on ${game.rules.noun} ${target + 1} opened.`)];
    if (news.some(Boolean) && !game.solved && game.moves.length > 0) this.sheet.say(news.join(" ").trim());
  }

  #undo() {
    if (this.game.history.length > 0) return this.#show(this.game.undo());
    this.game.undoReset();
    return this.#show([]);
  }

  #reset() {
    this.game.reset();
    this.#show([]);
  }

  /** Returns the moves that solve the level from here, or says why there are none. */
  #route() {
    const advice = this.game.advise();
    if (typeof advice !== "string") return advice;
    this.#show([]);
    const back = this.game.movesSinceSolvable();
    const verdict =
      advice === "lost" ? "This position is lost." : "The search ended before it could solve this position.";
    const remedy = back ? ` Undo ${counted(back, "move")} to reach one that can be solved.` : "";
    this.sheet.say(verdict + remedy, "refused");
    return null;
  }

  #hint() {
    const route = this.#route();
    if (!route) return;
    this.#show([], null, route[0]);
    // The keyboard's focus goes where Enter makes the move.
    if (document.activeElement?.matches(".target")) this.targets[route[0][1]].focus({ preventScroll: true });
    const words = this.game.rules.narrate(this.game.state, route[0]);
    this.sheet.say(`Hint: ${words}. That way the level takes ${counted(route.length, "more move")}.`, "hint");
  }

  /** Makes the next move of a solution from where the game stands, or starts again if it is solved. */
  step() {
    const { game } = this;
    if (game.solved) {
      this.#reset();
      return !game.solved;
    }
    const route = this.#route();
    if (!route) return false;
    const played = game.history.length;
    this.#play(route[0], `Move ${played + 1} of ${played + route.length}.`);
    return !game.solved;
  }

  /**
   * Brings the screen up to the game.
   * @param {Shift[]} shifts what has moved since the last call
   * @param {number | null} picked
   * @param {Move | null} hinted the one move to mark, in place of all that start at the picked target
   */
  #show(shifts, picked = null, hinted = null) {
    const { rules, state, moves, history, cleared, solved, cost } = this.game;
    const { sheet } = this;
    [this.picked, this.hinted] = [picked, hinted];
    const lifted = hinted?.[0] ?? picked;
    this.drawing.shift(shifts, rules.exit);
    this.drawing.settle(state, lifted === null ? [] : rules.held(state, lifted));
    this.targets.forEach((button, target) => {
      const timed = (this.layout.locks ?? []).findIndex((lock) => lock.target === target && lock.moves);
      const open = (hinted ? [hinted] : moves).some(([from, to]) => from === lifted && to === target);
      button.ariaLabel = rules.label(state, target);
      button.ariaPressed = String(target === picked);
      button.dataset.lock = String(state.locks[timed] || "");
      button.classList.toggle("open", open);
    });
    const played = history.length;
    sheet.part(".count").textContent = counted(played, "move") + (cost === played ? "" : `, costing ${cost}`);
    const steps = !solved || played > 0;
    sheet.enable({ undo: played + cleared.length > 0, reset: played > 0, hint: !solved, step: steps, watch: steps });

    if (solved) sheet.say(this.#praise(), "won");
    else if (moves.length === 0) sheet.say("No move is left. Undo or reset.", "refused");
    else if (!hinted) sheet.say(picked === null ? rules.prompt : "Now pick one of the marked places.");
  }

  #praise() {
    const { cost, history, level } = this.game;
    const { length, stars } = level;
    if (history.length === 0) return "Solved before the first move.";
    const over = cost - (length ?? cost);
    const score = over > 0 ? `Solved, ${over} over par.` : length === undefined ? "Solved." : "Solved in par.";
    if (!stars) return score;
    const earned = stars.filter((most) => cost <= most).length;
    return `${score} ${earned ? "★".repeat(earned) + "☆".repeat(3 - earned) : "That is past the move limit."}`;
  }
}
