// The search behind a hint. It need not reach the goal: any state of a solution found earlier will do, and the level's
// own solution is the first of those. A position is called lost only once every state that it leads to has been seen.

/** @import { Move, Rules, State } from "./types.js" */

/** One search makes no more states than have so many places in all, which bounds its time and its memory. */
const maxSearchedPlaces = 2_000_000;

/** @typedef {{ state: State, key: string, cost: number, parent: SearchNode | null }} SearchNode */

export class Hints {
  /** @type {Map<string, number>} by a state's key, the cost of the best solution that is known from it */
  #costs = new Map();
  /** @type {Set<string>} the keys of states that are proved lost */
  #lost = new Set();

  /**
   * @param {Rules} rules
   * @param {State} start
   * @param {Move[]} solution
   */
  constructor(rules, start, solution) {
    this.rules = rules;
    let state = start;
    let left = solution.reduce((sum, move) => sum + rules.cost(move), 0);
    for (const move of solution) {
      this.#costs.set(rules.key(state), left);
      state = rules.play(state, move);
      left -= rules.cost(move);
    }
    if (!rules.solved(state)) this.#costs.clear(); // a pack can be edited by hand
  }

  /**
   * Returns the moves that solve the last of a game's states, or why there are none.
   * @param {State[]} states
   * @returns {Move[] | "lost" | "unknown"}
   */
  advise(states) {
    const state = states[states.length - 1];
    // A* finds short solutions, and weighted A* finds some where that runs out of room.
    for (const [weight, share] of [
      [1, 0.1],
      [6, 1],
    ]) {
      if (!this.knows(state)) this.#search(state, weight, (share * maxSearchedPlaces) / state.board.length);
      if (this.#lost.has(this.rules.key(state))) return "lost";
    }
    // Where moves can be taken back, the game's own states lead back to its start.
    for (const past of this.knows(state) ? [] : states) {
      const { cost } = this.#bestMove(past);
      if (cost < Infinity) this.#costs.set(this.rules.key(past), cost);
    }
    return this.knows(state) ? this.#route(state) : "unknown";
  }

  /** @param {State} state */
  knows(state) {
    return this.#costFrom(state) < Infinity;
  }

  /** @param {State} state */
  #costFrom(state, key = this.rules.key(state)) {
    return this.rules.solved(state) ? 0 : (this.#costs.get(key) ?? Infinity);
  }

  /** @param {State} state */
  #bestMove(state) {
    let best = { move: /** @type {Move} */ ([0, 0]), after: state, cost: Infinity };
    for (const move of this.rules.moves(state)) {
      const after = this.rules.play(state, move);
      const cost = this.rules.cost(move) + this.#costFrom(after);
      if (cost < best.cost) best = { move, after, cost };
    }
    return best;
  }

  /** @param {State} from a state whose cost is known */
  #route(from) {
    const moves = [];
    for (let state = from; !this.rules.solved(state); ) {
      const { move, after } = this.#bestMove(state);
      moves.push(move);
      state = after;
    }
    return moves;
  }

  /**
   * Looks for a solution, and records the cost of each state along the best one, or else which states are lost.
   * @param {State} start
   * @param {number} weight of the estimate
   * @param {number} maxStates
   */
  #search(start, weight, maxStates) {
    const { rules } = this;
    const root = { state: start, key: rules.key(start), cost: 0, parent: null };
    const reached = new Map([[root.key, 0]]);
    /** @type {SearchNode[][]} the nodes to expand, by priority */
    const open = [[root]];
    let best = { node: /** @type {SearchNode | null} */ (null), cost: Infinity };
    let room = maxStates;
    for (let priority = 0; priority < Math.min(open.length, best.cost) && room > 0; ) {
      const parent = open[priority]?.pop();
      if (!parent) {
        priority++;
        continue;
      }
      for (const move of rules.moves(parent.state)) {
        const state = rules.play(parent.state, move);
        const node = { state, key: rules.key(state), cost: parent.cost + rules.cost(move), parent };
        const earlier = reached.get(node.key);
        if (this.#lost.has(node.key) || (earlier !== undefined && (earlier <= node.cost || weight > 1))) continue;
        reached.set(node.key, node.cost);
        room--;
        const cost = node.cost + this.#costFrom(state, node.key);
        if (cost < best.cost) best = { node, cost };
        const rank = node.cost + Math.floor(weight * rules.estimate(state));
        open[rank] ??= [];
        open[rank].push(node);
        priority = Math.min(priority, rank);
      }
    }
    for (let node = best.node; node; node = node.parent) {
      this.#costs.set(node.key, Math.min(best.cost - node.cost, this.#costFrom(node.state, node.key)));
    }
    if (!best.node && room > 0) for (const key of reached.keys()) this.#lost.add(key);
  }
}
