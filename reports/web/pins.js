/** @import { Level } from "./types.js" */

/**
 * Reports whether a campaign would take a level, which it does only with a solution.
 * @param {Level} level
 */
export function canPin({ id, solution }) {
  return Boolean(id && solution);
}

/** The levels of one job that a designer has starred, in the order of starring. It fires "change". */
export class Pins extends EventTarget {
  /** @type {Set<string | undefined>} */
  #ids = new Set();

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
    this.dispatchEvent(new Event("change"));
  }

  /** Returns them as the line of TOML that pins them to a stage's first slots. */
  toString() {
    return `pins = { ${[...this.#ids].map((id, i) => `${i + 1} = "${id}"`).join(", ")} }`;
  }
}
