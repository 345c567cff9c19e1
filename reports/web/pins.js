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
  /** @type {Set<string | undefined>} */
  #ids = new Set();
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
      this.#ids = new Set(JSON.parse(localStorage.getItem(this.key) ?? "[]"));
    } catch {
      this.stored = false;
    }
    this.dispatchEvent(new Event("change"));
  }

  #save() {
    try {
      localStorage.setItem(this.key, JSON.stringify([...this.#ids]));
      this.stored = true;
    } catch {
      this.stored = false;
    }
    this.dispatchEvent(new Event("change"));
  }

  get size() {
    return this.#ids.size;
  }

  /** @param {Level} level */
  has(level) {
    return this.#ids.has(level.id);
  }

  /** @param {Level} level */
  toggle(level) {
    if (!this.#ids.delete(level.id)) this.#ids.add(level.id);
    this.#save();
  }

  clear() {
    this.#ids.clear();
    this.#save();
  }

  /** Returns them as the line of TOML that pins them to a stage's first slots. */
  toString() {
    return `pins = { ${[...this.#ids].map((id, i) => `${i + 1} = "${id}"`).join(", ")} }`;
  }
}
