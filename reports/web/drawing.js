/** @import { Layout, Level, LevelSet, Shift, State } from "./types.js" */
import { shifted, startOf } from "./board.js";
import { animate, element } from "./dom.js";

/** A board on the screen, put together from the backdrop, the pieces and the locks that Go drew. */
export class Drawing {
  /** @type {(SVGUseElement | null)[]} by place */
  pieces = [];

  /**
   * @param {Layout} layout
   * @param {State} state
   * @param {string} palette
   */
  constructor(layout, state, palette = "") {
    this.layout = layout;
    this.svg = shape("svg");
    this.svg.style.cssText = palette;
    this.svg.classList.add("board");
    this.svg.setAttribute("viewBox", `0 0 ${layout.width} ${layout.height}`);
    this.svg.setAttribute("aria-hidden", "true");
    this.glow = this.svg.appendChild(shape("path"));
    this.glow.classList.add("glow");
    this.svg.append(use(layout.backdrop));
    this.layer = this.svg.appendChild(shape("g"));
    this.locks = state.locks.map((_, i) => this.svg.appendChild(use(`${layout.backdrop}lock${i}`)));
    this.settle(state);
  }

  /**
   * Shows a state.
   * @param {State} state
   * @param {number[]} held the places whose pieces are picked up
   */
  settle({ board, locks }, held = []) {
    const { places, pieces, goals = [] } = this.layout;
    this.pieces = board.map((piece, place) => {
      if (piece <= 0) {
        this.pieces[place]?.remove();
        return null;
      }
      const drawn = this.pieces[place] ?? this.layer.appendChild(shape("use"));
      if (drawn.getAttribute("href") !== `#${pieces}${piece}`) drawn.setAttribute("href", `#${pieces}${piece}`);
      drawn.style.transform = translation(...places[place]);
      drawn.style.translate = "";
      drawn.classList.toggle("held", held.includes(place));
      drawn.classList.toggle("home", goals.length === 1 && goals[0][place] === piece);
      return drawn;
    });
    this.locks.forEach((drawn, i) => {
      const opens = locks[i] === 0 && !drawn.classList.contains("opened");
      drawn.classList.toggle("opened", locks[i] === 0);
      if (opens) animate(drawn, [{ opacity: 1 }, { opacity: 0, translate: "0 -18px" }], { duration: 600, delay: 200 });
    });
  }

  /**
   * Lights up the lines that meet at a target, if the board has any.
   * @param {number} target
   */
  light(target) {
    this.glow.setAttribute("d", this.layout.links?.[target] ?? "");
  }

  /**
   * Shows a move. Call settle after it.
   * @param {Shift[]} shifts
   * @param {(place: number) => number} [exit] the height at which a piece leaves a place, if it cannot go straight
   */
  shift(shifts, exit) {
    shifts.forEach(([from, to], i) => {
      const piece = this.pieces[from];
      if (!piece) return;
      const [start, end] = [this.layout.places[from], this.layout.places[to]];
      /** @type {[number, number][]} */
      const way = exit ? [start, [start[0], exit(from)], [end[0], exit(to)], end] : [start, end];
      const frames = way.map((point) => ({ transform: translation(...point) }));
      this.layer.append(piece); // on top of those that it passes
      // A piece that was dragged has come most of the way.
      if (!piece.style.translate) animate(piece, frames, exit ? { duration: 340, delay: i * 50 } : { duration: 140 });
    });
    this.pieces = shifted(this.pieces, shifts, null);
  }

  /**
   * Shows some pieces so many pixels of the screen from their places, until the next call of settle.
   * @param {number[]} places
   * @param {[x: number, y: number]} offset
   */
  carry(places, [x, y]) {
    const scale = this.layout.width / this.svg.getBoundingClientRect().width;
    for (const piece of places.flatMap((place) => this.pieces[place] ?? [])) {
      if (!piece.style.translate) this.layer.append(piece);
      piece.style.translate = `${x * scale}px ${y * scale}px`;
    }
  }
}

/**
 * Returns a level's picture, or its text if it has none.
 * @param {LevelSet} set
 * @param {Level} level
 */
export function pictureOf(set, level) {
  const layout = set.layouts[level.layout];
  return layout
    ? new Drawing(layout, startOf(layout, level.board), level.palette).svg
    : element("code", "board", level.text);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 */
function shape(tag) {
  return document.createElementNS("http://www.w3.org/2000/svg", tag);
}

/** @param {string} id */
function use(id) {
  const copy = shape("use");
  copy.setAttribute("href", `#${id}`);
  return copy;
}

/**
 * @param {number} x
 * @param {number} y
 */
function translation(x, y) {
  return `translate(${x}px, ${y}px)`;
}
