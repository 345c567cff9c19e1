/** @import { LevelDialog } from "./dialog.js" */
/** @import { Level, LevelSet } from "./types.js" */
import { counted, element, fromTemplate, hit, part } from "./dom.js";
import { pictureOf } from "./drawing.js";
import { canPin, Pins } from "./pins.js";

/** @typedef {"length" | "difficulty" | "steps" | "nodes"} Figure */

/**
 * The levels whose figure is at least `from` and less than `below`.
 * @typedef {{ figure: Figure, from: number, below: number }} Interval
 */

/** @type {Record<Figure, string>} */
const figureNames = { length: "length", difficulty: "difficulty", steps: "steps walked", nodes: "states expanded" };

/** @param {Interval} interval */
function intervalWords({ figure, from, below }) {
  const [least, most] = [from, below - 1].map((value) => value.toLocaleString("en"));
  if (figure === "difficulty") return `difficulty from ${from} to under ${below}`;
  return `${figureNames[figure]} ${least}${most === least ? "" : ` to ${most}`}`;
}

/**
 * Returns the order of one of the sort menu's values: a field, after a minus for falling order.
 * Levels that lack the field come last.
 * @param {string} order
 * @returns {(a: Level, b: Level) => number}
 */
function levelOrder(order) {
  if (order === "mechanics") {
    return (a, b) =>
      Number(!a.mechanics) - Number(!b.mechanics) || String(a.mechanics).localeCompare(String(b.mechanics));
  }
  const [sign, field] = [order[0] === "-" ? -1 : 1, /** @type {Figure | "seq"} */ (order.replace("-", ""))];
  return (a, b) =>
    Number(a[field] === undefined) - Number(b[field] === undefined) || sign * ((a[field] ?? 0) - (b[field] ?? 0));
}

/** Lets a designer filter, sort, play and star the levels of a job that the page holds. */
export class Browser {
  /** @type {Interval[]} what a click on a chart chose */
  #chosen = [];
  /** @type {Level[]} */
  #matches = [];
  #page = 0;

  /**
   * @param {HTMLElement} root
   * @param {LevelSet} set
   * @param {LevelDialog} dialog
   */
  constructor(root, set, dialog) {
    this.root = root;
    this.set = set;
    this.dialog = dialog;
    this.pins = new Pins(root.dataset.job ?? "");
    this.levels = set.levels.toSorted(levelOrder("seq"));
    root.append(fromTemplate("browser"));
    this.form = /** @type {HTMLFormElement} */ (part(root, "form"));
    for (const control of root.querySelectorAll("[data-field]")) {
      if (!this.levels.some((level) => (control.getAttribute("data-field") ?? "") in level)) control.remove();
    }
    const mechanics = [...new Set(this.levels.flatMap((level) => level.mechanics ?? []))].sort();
    this.form
      .querySelector('[name="mechanic"]')
      ?.append(
        ...mechanics.map((name) => new Option(`with ${name}`, `+${name}`)),
        ...mechanics.map((name) => new Option(`without ${name}`, `-${name}`)),
      );
    this.form.addEventListener("input", () => this.#filter());
    this.form.addEventListener("submit", (event) => event.preventDefault());
    part(root, ".show-all").addEventListener("click", () => this.#choose([]));
    part(root, ".pages").addEventListener("click", (event) => {
      this.#show(this.#page + Number(hit(event, "[data-turn]")?.dataset.turn ?? 0));
    });
    part(root, ".pins .copy").addEventListener("click", () => this.#copy());
    part(root, ".pins .clear").addEventListener("click", () => confirm("Remove every star?") && this.pins.clear());
    this.pins.addEventListener("change", () => {
      if (new FormData(this.form).has("starred")) this.#filter(this.#page);
      else this.#showPins();
    });
    root.closest("section")?.addEventListener("click", (event) => this.#chartClick(event));
    this.#filter();
  }

  /** @param {Event} event */
  #chartClick(event) {
    const figures = hit(event, "[data-figures]")?.dataset.figures?.split(" ");
    const ends = hit(event, "[data-ends]")?.dataset.ends?.split(" ").map(Number);
    if (!figures || !ends) return;
    this.#choose(
      figures.map((figure, i) => ({
        figure: /** @type {Figure} */ (figure),
        from: ends[2 * i],
        below: ends[2 * i + 1],
      })),
    );
    this.root.scrollIntoView({ block: "nearest" });
  }

  /**
   * Puts some intervals in the place of all filters.
   * @param {Interval[]} intervals
   */
  #choose(intervals) {
    const order = /** @type {HTMLSelectElement} */ (part(this.form, '[name="order"]'));
    const { value } = order;
    this.form.reset();
    order.value = value;
    this.#chosen = intervals;
    this.#filter();
  }

  /** @param {number} page the one to show */
  #filter(page = 0) {
    const form = new FormData(this.form);
    const value = (/** @type {string} */ name) => String(form.get(name) ?? "");
    /** @type {((level: Level) => boolean)[]} */
    const tests = this.#chosen.map(({ figure, from, below }) => {
      return (level) => Number(level[figure]) >= from && Number(level[figure]) < below;
    });
    for (const figure of /** @type {Figure[]} */ (["length", "difficulty"])) {
      const [from, to] = [value(`${figure}-from`), value(`${figure}-to`)];
      if (from) tests.push((level) => Number(level[figure]) >= Number(from));
      if (to) tests.push((level) => Number(level[figure]) <= Number(to));
    }
    const mechanic = value("mechanic");
    if (mechanic) tests.push(({ mechanics = [] }) => mechanics.includes(mechanic.slice(1)) === (mechanic[0] === "+"));
    const noGuess = value("noGuess");
    if (noGuess) tests.push((level) => String(level.noGuess) === noGuess);
    if (value("starred")) tests.push((level) => this.pins.has(level));
    this.#matches = this.levels.filter((level) => tests.every((test) => test(level))).sort(levelOrder(value("order")));

    const here = `${counted(this.levels.length, "level")} here`;
    const chosen = this.#chosen.length > 0 ? `, with ${this.#chosen.map(intervalWords).join(" and ")}` : "";
    const found = this.#matches.length > 0 ? this.#matches.length.toLocaleString("en") : "None";
    part(this.root, ".status").textContent = tests.length > 0 ? `${found} of the ${here}${chosen}.` : "";
    this.#show(page);
  }

  /** @param {number} page */
  #show(page) {
    const size = matchMedia("(width < 720px)").matches ? 6 : 12;
    const pages = Math.ceil(this.#matches.length / size);
    this.#page = Math.max(0, Math.min(page, pages - 1));
    const first = this.#page * size;
    const cards = this.#matches.slice(first, first + size).map((_, i) => this.#card(first + i));
    part(this.root, ".cards").replaceChildren(...cards);
    part(this.root, ".pages").hidden = pages < 2;
    part(this.root, ".pages span").textContent = `Page ${this.#page + 1} of ${pages}`;
    part(this.root, '[data-turn="-1"]').ariaDisabled = String(this.#page === 0);
    part(this.root, '[data-turn="1"]').ariaDisabled = String(this.#page === pages - 1);
    this.#showPins();
  }

  /** @param {number} index among the matches */
  #card(index) {
    const level = this.#matches[index];
    const play = element("button", "level");
    play.append(pictureOf(this.set, level), element("b", "", level.label), element("span", "", level.caption));
    play.addEventListener("click", (event) => {
      if (event.detail < 2) this.dialog.open(this.set, this.#matches, index, this.pins);
    });
    const star = element("button", "star");
    star.ariaLabel = `Star ${level.label}`;
    star.dataset.match = String(index);
    star.hidden = !canPin(level);
    star.addEventListener("click", () => this.pins.toggle(level));
    const card = element("div", "slot");
    card.append(play, star);
    return card;
  }

  #showPins() {
    for (const star of this.root.querySelectorAll(".star")) {
      star.ariaPressed = String(this.pins.has(this.#matches[Number(star.getAttribute("data-match"))]));
    }
    part(this.root, ".pins").hidden = this.pins.size === 0;
    part(this.root, ".pins .unstored").hidden = this.pins.stored;
    part(this.root, ".pins textarea").textContent = String(this.pins);
    part(this.root, ".pins .copy").textContent = "Copy";
  }

  async #copy() {
    const button = part(this.root, ".pins .copy");
    /** @type {HTMLTextAreaElement} */ (part(this.root, ".pins textarea")).select();
    try {
      await navigator.clipboard.writeText(String(this.pins));
      button.textContent = "Copied";
    } catch {
      button.textContent = "Selected: copy it by hand"; // a page served over plain HTTP has no clipboard
    }
  }
}
