/** @import { Board, Layout, Lock, Move, Rules, Shift, State } from "../types.js" */
import { interpreters, shifted } from "../board.js";
import { counted } from "../dom.js";

/** A unit's piece is its colour, from 1 for A, and this much more while it is hidden. */
const hiddenUnit = 32;

const colorOf = (/** @type {number} */ unit) => unit % hiddenUnit;
const letter = (/** @type {number} */ unit) => (unit > hiddenUnit ? "?" : String.fromCharCode(64 + unit));

/**
 * Says when a lock opens: once so many tubes are complete, or once a tube of one colour is.
 * @param {Lock} lock
 */
function lockCondition({ until: { tubes = 0, color } }) {
  if (color) return `a tube of ${letter(color)} is complete`;
  return `${counted(tubes, "tube")} ${tubes === 1 ? "is" : "are"} complete`;
}

/**
 * @typedef {object} WaterSpec
 * @property {{ capacity: number, in?: boolean, only?: number, spare?: boolean }[]} tubes
 * @property {"fit" | "whole" | "one"} pour
 * @property {"full" | "uniform"} finish
 * @property {"run" | "one"} [reveal]
 * @property {boolean} [seal]
 */

/**
 * Interprets the rules of water sort. A board lists the places of each tube in turn, from the bottom up.
 * @param {Layout} layout
 * @returns {Rules}
 */
function waterRules(layout) {
  /** @type {WaterSpec} */
  const { tubes, pour, finish, reveal, seal } = layout.rules;
  const { locks = [] } = layout;
  const bottoms = tubes.map((_, tube) => tubes.slice(0, tube).reduce((sum, { capacity }) => sum + capacity, 0));
  const largest = Math.max(...tubes.map(({ capacity }) => capacity));
  const kinds = tubes.map((tube) => JSON.stringify(tube)).map((kind, _, all) => all.indexOf(kind));

  /**
   * Returns what a tube holds. Its run is the units of one colour that show at the top.
   * @param {Board} board
   * @param {number} tube
   */
  function look(board, tube) {
    const bottom = bottoms[tube];
    let [size, run, breaks] = [0, 0, 0];
    for (let place = bottom; size < tubes[tube].capacity && board[place]; place++, size++) {
      run = size > 0 && board[place] === board[place - 1] ? run + 1 : 1;
      if (size > 0 && colorOf(board[place]) !== colorOf(board[place - 1])) breaks++;
    }
    const surface = bottom + size;
    return { tube, size, run, breaks, surface, top: size ? board[surface - 1] : 0, room: tubes[tube].capacity - size };
  }

  /** @typedef {ReturnType<typeof look>} Contents */

  const lookAtAll = (/** @type {Board} */ board) => tubes.map((_, tube) => look(board, tube));

  /**
   * @param {Board} board
   * @param {Contents} contents
   */
  function complete(board, { size, room, breaks, top }) {
    if (room > 0 || breaks > 0) return false;
    return size === largest || size === board.filter((unit) => colorOf(unit) === top).length;
  }

  /**
   * Says which mark shuts a tube, if any does.
   * @param {State} state
   * @param {number} tube
   */
  function whyShut(state, tube) {
    if (tubes[tube].spare) return "That is the spare tube, which stays shut: a player would have to buy it.";
    const waits = locks.filter(({ target }, i) => target === tube && state.locks[i]);
    return waits.length > 0 ? `That tube is locked until ${waits.map(lockCondition).join(", and until ")}.` : "";
  }

  /**
   * @param {State} state
   * @param {Contents} source
   */
  function whyNoSource(state, source) {
    const shut = whyShut(state, source.tube);
    if (shut) return shut;
    if (tubes[source.tube].in) return "That tube only fills: nothing can be poured out of it.";
    if (source.size === 0) return "That tube is empty. Pick one to pour from.";
    return seal && complete(state.board, source) ? "That tube is complete, so it is sealed." : "";
  }

  /**
   * Returns the rule, if any, that keeps a pour out of an open tube.
   * @param {Contents} source
   * @param {Contents} target
   */
  function obstacle(source, target) {
    const { only } = tubes[target.tube];
    if (only && only !== source.top) return "only";
    if (target.room === 0) return "full";
    if (target.top !== 0 && target.top !== source.top) return "color";
    return pour === "whole" && source.run > target.room ? "whole" : null;
  }

  /** @type {Rules["held"]} */
  function held({ board }, tube) {
    const { run, surface } = look(board, tube);
    return Array.from({ length: pour === "one" ? Math.min(run, 1) : run }, (_, i) => surface - 1 - i);
  }

  /** @type {Rules["shifts"]} */
  function shifts(state, [from, to]) {
    const { room, surface } = look(state.board, to);
    return held(state, from)
      .slice(0, room)
      .map((place, i) => /** @type {Shift} */ ([place, surface + i]));
  }

  /** @type {Rules["play"]} */
  function play(state, move) {
    const board = shifted(state.board, shifts(state, move), 0);
    const { size, surface, top } = look(board, move[0]);
    const deepest = surface - (reveal === "one" ? Math.min(size, 1) : size);
    for (let place = surface - 1; place >= deepest && colorOf(board[place]) === colorOf(top); place--) {
      board[place] = colorOf(top);
    }
    if (!state.locks.includes(1)) return { board, locks: state.locks };
    const done = lookAtAll(board).filter((contents) => complete(board, contents));
    const opens = locks.map(({ until: { tubes = 0, color } }) =>
      color ? done.some(({ top }) => top === color) : done.length >= tubes,
    );
    return { board, locks: state.locks.map((shut, i) => (opens[i] ? 0 : shut)) };
  }

  /**
   * @param {Board} board
   * @param {Contents} contents
   */
  const unitsOf = (board, { tube, surface }) => board.slice(bottoms[tube], surface);

  return {
    moves(state) {
      const all = lookAtAll(state.board);
      const targets = all.filter(({ tube }) => !whyShut(state, tube));
      return all
        .filter((source) => !whyNoSource(state, source))
        .flatMap((source) =>
          targets
            .filter((target) => target !== source && !obstacle(source, target))
            .map((target) => /** @type {Move} */ ([source.tube, target.tube])),
        );
    },
    shifts,
    play,
    cost: () => 1,
    solved: ({ board }) =>
      tubes.every((_, tube) => {
        const { size, breaks, room } = look(board, tube);
        return breaks === 0 && (size === 0 || room === 0 || finish === "uniform");
      }),
    key(state) {
      const board = reveal === "one" ? state.board : state.board.map(colorOf); // otherwise hiding changes no move
      const texts = lookAtAll(board).map((contents) =>
        String.fromCharCode(64 + kinds[contents.tube], ...unitsOf(board, contents)),
      );
      locks.forEach(({ target }, i) => {
        if (state.locks[i]) texts[target] += `lock${i}`;
      });
      return texts.sort().join("|");
    },
    // Each change of colour in a tube takes a pour, and so does, as a rule, each bottom colour that repeats.
    estimate({ board }) {
      const colors = bottoms.map((place) => colorOf(board[place])).filter(Boolean);
      const repeats = finish === "full" ? colors.length - new Set(colors).size : 0;
      return lookAtAll(board).reduce((sum, { breaks }) => sum + breaks, repeats);
    },
    whyStuck(state, tube) {
      const source = look(state.board, tube);
      const ways = lookAtAll(state.board).filter((target) => target.tube !== tube && target.room > 0);
      const marked = ways.flatMap((target) => {
        const fits = target.top === 0 || target.top === source.top;
        const { only } = tubes[target.tube];
        if (fits && whyShut(state, target.tube)) {
          return `tube ${target.tube + 1} is ${tubes[target.tube].spare ? "the spare" : "locked"}`;
        }
        return fits && only && only !== source.top ? `tube ${target.tube + 1} takes only ${letter(only)}` : [];
      });
      const marks = marked.length > 0 ? `: ${marked.join(", and ")}` : "";
      return whyNoSource(state, source) || `No tube can take that ${letter(source.top)} now${marks}.`;
    },
    whyNot(state, [from, to]) {
      const [source, target] = [look(state.board, from), look(state.board, to)];
      const reasons = {
        only: `That tube takes only ${letter(tubes[to].only ?? 0)}.`,
        full: "That tube is full.",
        color: `${letter(source.top)} cannot go on ${letter(target.top)}: only on its own colour or into an empty tube.`,
        whole: `All ${source.run} units must go together, and that tube has room for ${counted(target.room, "unit")}.`,
      };
      const rule = obstacle(source, target);
      return whyNoSource(state, source) || whyShut(state, to) || (rule ? reasons[rule] : "");
    },
    held,
    label(state, tube) {
      const { in: fills, only, spare } = tubes[tube];
      const shut = whyShut(state, tube) && (spare ? "spare" : "locked");
      const marks = [shut, fills && "only fills", only && `only for ${letter(only)}`].filter(Boolean);
      const units = unitsOf(state.board, look(state.board, tube)).map(letter).join(" ");
      return `${[`Tube ${tube + 1}`, ...marks, "bottom up"].join(", ")}: ${units || "empty"}`;
    },
    narrate: ({ board }, [from, to]) =>
      `pour ${letter(look(board, from).top)} from tube ${from + 1} into tube ${to + 1}`,
    noun: "tube",
    oneClick: false,
    exit: (place) => layout.targets[bottoms.findLastIndex((bottom) => bottom <= place)][1] - 14,
    prompt: "Pick a tube, then the tube to pour it into, or drag one to the other.",
  };
}

interpreters.water = waterRules;
