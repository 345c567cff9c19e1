/** @import { Level } from "./types.js" */

/**
 * Reports whether a campaign would take a level, which it does only with a solution.
 * @param {Level} level
 */
export function canPin({ id, solution }) {
  return Boolean(id && solution);
}

/**
 * The levels of one job that a designer has starred, in the order of starring. The browser stores them, and other tabs
 * that show the same run follow. It fires "change".
 */
export class Pins extends EventTarget {
  /**
   * Each board by its id. Mirror twins share an id, and a campaign takes only one of them, so only one can be starred.
   * @type {Map<string | undefined, string>}
   */
  #boards = new Map();
  /** Whether the stars will outlast the page. A browser may be set to store nothing. */
  stored = true;

  /** @param {string} job tells the job from that of any other run, since pages opened as files may share one store */
  constructor(job) {
    super();
    this.key = `puzzlemill stars ${job}`;
    this.#load();
    addEventListener("storage", () => this.#load());
    addEventListener("pageshow", (event) => event.persisted && this.#load());
  }

  #load() {
    try {
      this.#boards = new Map(JSON.parse(localStorage.getItem(this.key) ?? "[]"));
    } catch {
      this.stored = false;
    }
    this.dispatchEvent(new Event("change"));
  }

  #save() {
    try {
      localStorage.setItem(this.key, JSON.stringify([...this.#boards]));
      this.stored = true;
    } catch {
      this.stored = false;
    }
    this.dispatchEvent(new Event("change"));
  }

  get size() {
    return this.#boards.size;
  }

  /** @param {Level} level */
  has(level) {
    return this.#boards.get(level.id) === level.text;
  }

  /** @param {Level} level */
  toggle(level) {
    if (this.has(level)) this.#boards.delete(level.id);
    else this.#boards.set(level.id, level.text);
    this.#save();
  }

  clear() {
    this.#boards.clear();
    this.#save();
  }

  /** Returns them as the line of TOML that pins them to a stage's first slots. */
  toString() {
    const pins = [...this.#boards].map(([id, board], i) => `${i + 1} = ${JSON.stringify(`${id} ${board}`)}`);
    return `pins = { ${pins.join(", ")} }`;
  }
}
