/** @import { Board, Layout, Move, Rules, Shift } from "./types.js" */
import { counted } from "./dom.js";

/**
 * Interprets the rules of water sort. A board lists the places of each tube in turn, from the bottom up.
 * @param {Layout} layout
 * @returns {Rules}
 */
export function waterRules(layout) {
  /** @type {{ capacities: number[], pour: "fit" | "whole" | "one", finish: "full" | "uniform" }} */
  const { capacities, pour, finish } = layout.rules;
  const bottoms = capacities.map((_, tube) => capacities.slice(0, tube).reduce((sum, size) => sum + size, 0));

  /** @param {number} color */
  const letter = (color) => String.fromCharCode(64 + color);

  /**
   * @param {Board} board
   * @param {number} tube
   */
  function look(board, tube) {
    const units = board.slice(bottoms[tube], bottoms[tube] + capacities[tube]).filter(Boolean);
    const top = units.at(-1) ?? 0;
    const run = units.length - 1 - units.findLastIndex((color) => color !== top);
    return { units, top, run, room: capacities[tube] - units.length, surface: bottoms[tube] + units.length };
  }

  /** @type {Rules["held"]} */
  function held(board, tube) {
    const { run, surface } = look(board, tube);
    return Array.from({ length: pour === "one" ? Math.min(run, 1) : run }, (_, i) => surface - 1 - i);
  }

  /** @type {Rules["whyNot"]} */
  function whyNot(board, [from, to]) {
    const source = look(board, from);
    const target = look(board, to);
    if (source.run === 0) return "That tube is empty. Pick one to pour from.";
    if (target.room === 0) return "That tube is full.";
    if (target.top !== 0 && target.top !== source.top) {
      return `${letter(source.top)} cannot go on ${letter(target.top)}: only on its own colour or into an empty tube.`;
    }
    if (pour === "whole" && source.run > target.room) {
      return `All ${source.run} units must go together, and that tube has room for ${counted(target.room, "unit")}.`;
    }
    return "";
  }

  return {
    moves: (board) =>
      capacities
        .flatMap((_, from) => capacities.map((_, to) => /** @type {Move} */ ([from, to])))
        .filter((move) => move[0] !== move[1] && !whyNot(board, move)),
    shifts(board, [from, to]) {
      const { room, surface } = look(board, to);
      return held(board, from)
        .slice(0, room)
        .map((place, i) => /** @type {Shift} */ ([place, surface + i]));
    },
    cost: () => 1,
    solved: (board) =>
      capacities.every((_, tube) => {
        const { units, run, room } = look(board, tube);
        return run === units.length && (run === 0 || room === 0 || finish === "uniform");
      }),
    whyStuck(board, tube) {
      const { top } = look(board, tube);
      return top ? `No tube can take that ${letter(top)} now.` : whyNot(board, [tube, tube]);
    },
    whyNot,
    held,
    label: (board, tube) => `Tube ${tube + 1}, bottom up: ${look(board, tube).units.map(letter).join(" ") || "empty"}`,
    lockedFor: () => 0,
    oneClick: false,
    exit: (place) => layout.targets[bottoms.findLastIndex((bottom) => bottom <= place)][1] - 14,
    prompt: "Pick a tube, then the tube to pour it into.",
  };
}
