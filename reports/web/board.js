/** @import { Board, Layout, Shift, State } from "./types.js" */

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
