/** @import { Move, LevelSet, Shift } from "./types.js" */
import { animate, counted, element, part } from "./dom.js";
import { Drawing } from "./drawing.js";
import { Game } from "./game.js";

/** @type {Record<string, [x: number, y: number]>} */
const arrows = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * Plays one level in a dialog of its own, which leaves the page when it is closed.
 *
 * Every input changes the game at once and the screen follows from the game, so no click can meet a half-made move.
 */
export class Player {
  /** @type {number | null} the target that the next move starts from */
  picked = null;
  /** @type {number | undefined} the timer that plays the solution */
  timer;

  /**
   * @param {LevelSet} levelSet
   * @param {number} index
   */
  constructor(levelSet, index) {
    this.level = levelSet.levels[index];
    this.layout = levelSet.layouts[this.level.layout];
    this.game = new Game(this.layout, this.level);
    this.drawing = new Drawing(this.layout, this.level.board);
    const template = /** @type {HTMLTemplateElement} */ (part(document, "#player"));
    this.dialog = /** @type {HTMLDialogElement} */ (part(document.importNode(template.content, true), "dialog"));
    this.targets = this.layout.targets.map((_, target) => this.#button(target));
    /** @type {Record<string, () => void>} */
    this.actions = {
      undo: () => this.#show(this.game.undo()),
      reset: () => this.#reset(),
      step: () => this.#step(),
      watch: () => this.#watch(),
      close: () => this.dialog.close(),
      next: () => {
        this.dialog.close();
        new Player(levelSet, index + 1).open();
      },
    };
    this.#control("next").hidden = index + 1 === levelSet.levels.length;
  }

  open() {
    const { dialog, layout } = this;
    part(dialog, "h2").textContent = this.level.title;
    part(dialog, ".par").textContent = this.level.par;
    const { goals = [] } = layout;
    part(dialog, ".words").textContent = layout.words + (goals.length === 1 ? " Faded tiles are in place." : "");
    part(dialog, ".goals").append(...goals.slice(0, 4).map((goal) => new Drawing(layout, goal).svg));
    part(dialog, ".goals").hidden = goals.length === 0;
    const field = part(dialog, ".field");
    field.style.setProperty("--width", String(layout.width));
    field.style.setProperty("--height", String(layout.height));
    field.append(this.drawing.svg, ...this.targets);

    dialog.addEventListener("click", (event) => {
      const control = event.target instanceof Element ? event.target.closest("[data-action]") : null;
      if (control instanceof HTMLElement) this.#act(control.dataset.action ?? "");
      else if (event.target === dialog) dialog.close();
    });
    dialog.addEventListener("keydown", (event) => this.#key(event));
    dialog.addEventListener("close", () => {
      this.#pause();
      dialog.remove();
    });
    document.body.append(dialog);
    this.#show([]);
    dialog.showModal();
    this.targets[this.game.moves[0]?.[0]]?.focus();
  }

  /** @param {number} target */
  #button(target) {
    const [x, y, width, height] = this.layout.targets[target];
    const button = element("button", "target");
    button.hidden = width === 0;
    button.dataset.target = String(target + 1);
    Object.assign(button.style, {
      left: `${(100 * x) / this.layout.width}%`,
      top: `${(100 * y) / this.layout.height}%`,
      width: `${(100 * width) / this.layout.width}%`,
      height: `${(100 * height) / this.layout.height}%`,
    });
    button.addEventListener("click", () => this.#pick(target));
    return button;
  }

  /** @param {string} action */
  #control(action) {
    return part(this.dialog, `[data-action="${action}"]`);
  }

  /** @param {string} action */
  #act(action) {
    const { hidden, ariaDisabled } = this.#control(action);
    if (hidden || ariaDisabled === "true") return;
    const wasWatching = this.timer !== undefined;
    this.#pause();
    if (!(wasWatching && action === "watch")) this.actions[action]();
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const control = [...this.dialog.querySelectorAll("button")].find(
      (button) => button.getAttribute("aria-keyshortcuts") === event.key.toUpperCase(),
    );
    if (control) this.#act(control.dataset.action ?? "");
    else if (event.key in arrows) this.#moveFocus(arrows[event.key]);
    else return;
    event.preventDefault();
  }

  /**
   * Focuses the nearest target in a direction; straying sideways counts threefold.
   * @param {[number, number]} direction
   */
  #moveFocus([right, down]) {
    const { targets } = this.layout;
    const foot = (/** @type {number} */ i) => [targets[i][0], targets[i][1] + targets[i][3]];
    const from = this.targets.indexOf(/** @type {HTMLElement} */ (document.activeElement));
    const [x, y] = from < 0 ? [-right * 1e4, -down * 1e4] : foot(from);
    const ahead = this.targets.flatMap((button, i) => {
      const [dx, dy] = [foot(i)[0] - x, foot(i)[1] - y];
      const along = dx * right + dy * down;
      return along > 0 && !button.hidden ? [{ button, far: along + 3 * Math.abs(dx * down + dy * right) }] : [];
    });
    ahead.sort((a, b) => a.far - b.far)[0]?.button.focus();
  }

  /** @param {number} target */
  #pick(target) {
    this.#pause();
    const { game, picked } = this;
    const { rules, board, moves } = game;
    if (game.solved || target === picked) return this.#show([]);
    if (picked !== null) {
      /** @type {Move} */
      const move = [picked, target];
      if (moves.some(([from, to]) => from === picked && to === target)) return this.#show(game.play(move));
      const reason = rules.whyNot(board, move);
      if (reason) return this.#refuse(target, reason);
    }
    const choices = moves.filter(([from]) => from === target);
    if (choices.length === 0) return this.#refuse(target, rules.whyStuck(board, target, game.history.length));
    if (choices.length === 1 && rules.oneClick) return this.#show(game.play(choices[0]));
    return this.#show([], target);
  }

  /**
   * @param {number} target
   * @param {string} reason
   */
  #refuse(target, reason) {
    this.#show([]);
    if (this.game.moves.length > 0) this.#say(reason, "hint");
    animate(this.targets[target], [{ background: "var(--refused)" }, {}], { duration: 500 });
  }

  #reset() {
    while (this.game.history.length > 0) this.game.undo();
    const fresh = new Drawing(this.layout, this.game.board);
    this.drawing.svg.replaceWith(fresh.svg);
    this.drawing = fresh;
    this.#show([]);
  }

  /** Makes the solution's next move, or goes back to the start if play has left the solution. */
  #step() {
    const { game } = this;
    if (game.solved || !game.onCourse) {
      this.#reset();
      this.#say("Back at the start, where the solution begins.", "");
      return;
    }
    this.#show(game.play(game.solution[game.history.length]));
    if (game.solved) this.#pause();
    else this.#say(`Move ${game.history.length} of the solution's ${game.solution.length}.`, "");
  }

  #watch() {
    const pace = this.game.rules.exit ? 650 : 380;
    this.timer = setInterval(() => this.#step(), this.game.solution.length > 120 ? pace / 3 : pace);
    this.#control("watch").textContent = "Pause";
    this.#step();
  }

  #pause() {
    clearInterval(this.timer);
    this.timer = undefined;
    this.#control("watch").textContent = "Watch solution";
  }

  /**
   * Brings the screen up to the game.
   * @param {Shift[]} shifts what has moved since the last call
   * @param {number | null} picked
   */
  #show(shifts, picked = null) {
    const { rules, board, moves, history, solved, cost, solution } = this.game;
    this.picked = picked;
    this.drawing.shift(shifts, rules.exit);
    this.drawing.settle(board, picked === null ? [] : rules.held(board, picked));
    this.targets.forEach((button, target) => {
      const lock = rules.lockedFor(target, history.length);
      const open = moves.some(([from, to]) => from === picked && to === target);
      button.ariaLabel = rules.label(board, target) + (lock ? `, locked for ${counted(lock, "move")}` : "");
      button.ariaPressed = String(target === picked);
      button.dataset.lock = lock ? String(lock) : "";
      button.classList.toggle("open", open);
    });
    part(this.dialog, ".count").textContent =
      counted(history.length, "move") + (cost === history.length ? "" : `, costing ${cost}`);
    // Not the disabled attribute, which would drop the keyboard's focus.
    for (const action of ["undo", "reset"]) this.#control(action).ariaDisabled = String(history.length === 0);
    for (const action of ["step", "watch"]) this.#control(action).ariaDisabled = String(solution.length === 0);

    if (solved) this.#say(this.#praise(), "won");
    else if (moves.length === 0) this.#say("No move is left. Undo or reset.", "hint");
    else this.#say(picked === null ? rules.prompt : "Now pick one of the marked places.", "");
  }

  #praise() {
    const { cost, history } = this.game;
    const { length, stars } = this.level;
    if (history.length === 0) return "Solved before the first move.";
    const score = length === null ? "Solved." : cost > length ? `Solved, ${cost - length} over par.` : "Solved in par.";
    if (!stars) return score;
    const earned = stars.filter((most) => cost <= most).length;
    return `${score} ${earned ? "★".repeat(earned) + "☆".repeat(3 - earned) : "That is past the move limit."}`;
  }

  /**
   * @param {string} text
   * @param {"" | "hint" | "won"} tone
   */
  #say(text, tone) {
    const status = part(this.dialog, ".status");
    status.textContent = text;
    status.dataset.tone = tone;
  }
}
