/** @import { Board, Layout, Rules, Shift, State } from "./types.js" */

/**
 * What turns a layout into rules, by the name of its puzzle. Each script in puzzles adds its own.
 * @type {Record<string, (layout: Layout) => Rules>}
 */
export const interpreters = {};

/**
 * Returns a copy of a list by place in which all the shifts have happened at once.
 * @template T
 * @param {T[]} places
 * @param {Shift[]} shifts
 * @param {T} nothing
 */
export function shifted(places, shifts, nothing) {
  const after = [...places];
  for (const [from] of shifts) after[from] = nothing;
  for (const [from, to] of shifts) after[to] = places[from];
  return after;
}

/**
 * @param {Layout} layout
 * @param {Board} board
 * @returns {State}
 */
export function startOf(layout, board = []) {
  return { board, locks: (layout.locks ?? []).map((lock) => lock.moves ?? 1) };
}
