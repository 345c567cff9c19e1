/** @import { Board, Layout, Move, Rules, Shift, State } from "../types.js" */
import { interpreters, shifted } from "../board.js";
import { counted } from "../dom.js";

/**
 * @typedef {object} SlideSpec
 * @property {number[][]} neighbors of each cell
 * @property {[x: number, y: number][][]} headings the direction of the swipe to each of those, or zero if none leads there
 * @property {"step" | "push" | "glide"} move
 * @property {number[]} costs
 */

/**
 * Interprets a sliding puzzle's graph and rules.
 * @param {Layout} layout
 * @returns {Rules}
 */
function slideRules(layout) {
  /** @type {SlideSpec} */
  const { neighbors, headings, move: kind, costs } = layout.rules;
  const { goals = [], locks = [] } = layout;

  /**
   * The cells that a tile could pass in each direction. Pushes and glides happen on plain grids only, where a
   * straight line is a constant difference between neighbours.
   */
  const rays = neighbors.map((around, cell) =>
    around.map((next) => {
      const ray = [cell, next];
      const stride = next - cell;
      for (let end = next; kind !== "step" && neighbors[end].includes(end + stride); end += stride) {
        ray.push(end + stride);
      }
      return ray;
    }),
  );

  /**
   * The cells of each move that starts at a cell, locks aside.
   * @param {Board} board
   * @param {number} from
   */
  function paths(board, from) {
    if (board[from] <= 0) return [];
    return rays[from].flatMap((ray) => {
      const found = [];
      for (let i = 1; i < ray.length; i++) {
        const blank = board[ray[i]] === 0;
        if (blank) found.push(ray.slice(0, i + 1));
        if (blank === (kind === "push")) break;
      }
      return found;
    });
  }

  /** @param {Move} move */
  function pathOf([from, to]) {
    const ray = rays[from].find((cells) => cells.includes(to)) ?? [];
    return ray.slice(0, ray.indexOf(to) + 1);
  }

  /**
   * The moves until every cell of a path may be touched.
   * @param {State} state
   * @param {number[]} path
   */
  const wait = (state, path) =>
    locks.reduce((most, { target }, i) => (path.includes(target) ? Math.max(most, state.locks[i]) : most), 0);

  /** @type {Rules["shifts"]} */
  function shifts(_, move) {
    if (kind !== "push") return [move];
    const path = pathOf(move);
    return path.slice(1).map((to, i) => /** @type {Shift} */ ([path[i], to]));
  }

  const costOf = (/** @type {number} */ distance) => costs[Math.min(distance, costs.length) - 1];
  const reach = Math.max(2, ...rays.flat().map((ray) => ray.length)) - 1;
  const leastCostPerCell = Math.min(...Array.from({ length: reach }, (_, i) => costOf(i + 1) / (i + 1)));
  const distances = goals.map((goal) => tileDistances(neighbors, goal));

  return {
    moves: (state) =>
      state.board.flatMap((_, from) =>
        paths(state.board, from)
          .filter((path) => wait(state, path) === 0)
          .map((path) => /** @type {Move} */ ([from, path[path.length - 1]])),
      ),
    shifts,
    play: (state, move) => ({
      board: shifted(state.board, shifts(state, move), 0),
      locks: state.locks.map((left) => Math.max(0, left - 1)),
    }),
    cost: (move) => costOf(pathOf(move).length - 1),
    solved: ({ board }) => goals.some((goal) => goal.every((tile, cell) => tile === board[cell])),
    key: (state) => `${state.board} ${state.locks}`,
    estimate: ({ board }) =>
      leastCostPerCell *
      Math.min(...distances.map((of) => board.reduce((sum, tile, cell) => sum + (of.get(tile)?.[cell] ?? 0), 0))),
    whyStuck(state, cell) {
      const tile = state.board[cell];
      if (tile === 0) return "That cell is empty. Pick a tile.";
      const waits = paths(state.board, cell).map((path) => wait(state, path));
      if (waits.length > 0)
        return `A lock is in the way of tile ${tile} for ${counted(Math.min(...waits), "more move")}.`;
      return `Tile ${tile} has no empty cell ${kind === "push" ? "in line with" : "next to"} it.`;
    },
    whyNot({ board }, [from, to]) {
      if (board[to] !== 0) return "";
      const locked = paths(board, from).some((path) => path.at(-1) === to);
      return locked ? "A lock is in the way." : `Tile ${board[from]} cannot reach that cell in one move.`;
    },
    // Only the way that lies nearest to the swipe counts, even if it is blocked, and only within 45 degrees.
    swiped(cell, [x, y]) {
      const cosines = headings[cell].map(
        ([dx, dy]) => (dx * x + dy * y) / (Math.hypot(dx, dy) * Math.hypot(x, y)) || 0,
      );
      const best = Math.max(Math.SQRT1_2, ...cosines);
      return rays[cell].flatMap((ray, way) => (cosines[way] === best ? ray.slice(1) : []));
    },
    held: (_, cell) => [cell],
    label(state, cell) {
      const [tile, left] = [state.board[cell], wait(state, [cell])];
      return `Cell ${cell + 1}: ${tile ? `tile ${tile}` : "empty"}${left ? `, locked for ${counted(left, "move")}` : ""}`;
    },
    narrate: ({ board }, [from]) => `${kind === "push" ? "push" : "move"} tile ${board[from]} towards the marked cell`,
    noun: "cell",
    oneClick: true,
    prompt: "Pick or drag a tile to move it.",
  };
}

/**
 * Returns, for each tile of a goal, the steps from every cell to the nearest one that the tile may end in.
 * @param {number[][]} neighbors
 * @param {Board} goal
 */
function tileDistances(neighbors, goal) {
  /** @type {Map<number, number[]>} */
  const byTile = new Map();
  for (const tile of new Set(goal.filter((tile) => tile > 0))) {
    const queue = [...goal.keys()].filter((cell) => goal[cell] === tile);
    /** @type {number[]} */
    const steps = [];
    for (const cell of queue) steps[cell] = 0;
    for (const cell of queue) {
      for (const next of neighbors[cell].filter((next) => steps[next] === undefined)) {
        steps[next] = steps[cell] + 1;
        queue.push(next);
      }
    }
    byTile.set(tile, steps);
  }
  return byTile;
}

interpreters.slide = slideRules;
