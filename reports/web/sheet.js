/** @import { Layout, Level, Stage } from "./types.js" */
import { fromTemplate, part } from "./dom.js";

/** What the dialog shows of one level: its words and buttons, around a field that a stage fills. */
export class Sheet {
  root = part(fromTemplate("sheet"), ".sheet");
  /** @type {Record<string, () => void>} */
  #actions = {};
  /** @type {number | undefined} the timer that plays the solution */
  #timer;

  /**
   * @param {string} title
   * @param {Level} level
   */
  constructor(title, level) {
    this.part("h2").textContent = title;
    this.part(".par").textContent = level.caption.replaceAll("\n", " · ");
    this.part(".notation code").textContent = level.text;
    this.part(".notation .id").textContent = level.id ? `id\u00a0${level.id}` : "";
    this.part(".marks").textContent = level.key ? `${level.key} ` : "";
  }

  /** @param {string} selector */
  part(selector) {
    return part(this.root, selector);
  }

  /** @param {string} action */
  control(action) {
    return this.part(`[data-action="${action}"]`);
  }

  /**
   * Puts a board in the field.
   * @param {Layout} layout
   * @param {Element[]} content
   */
  fill({ width, height }, ...content) {
    this.root.style.setProperty("--width", String(width));
    this.root.style.setProperty("--height", String(height));
    this.part(".field").append(...content);
  }

  /**
   * Makes the buttons work, and hides those that have nothing to do.
   * @param {Record<string, () => void>} actions
   * @param {Stage | null} stage
   */
  connect(actions, stage) {
    const stepping = stage && { step: () => stage.step(), watch: () => this.#watch(stage), ...stage.actions };
    this.#actions = { ...actions, ...stepping };
    for (const button of this.root.querySelectorAll("button")) {
      const { action } = button.dataset;
      if (!action) continue;
      button.hidden = !(action in this.#actions);
      button.addEventListener("click", () => this.act(action));
    }
  }

  /** @param {string} action */
  act(action) {
    const { hidden, ariaDisabled } = this.control(action);
    if (hidden || ariaDisabled === "true") return;
    const wasWatching = this.#timer !== undefined;
    this.pause();
    if (!(wasWatching && action === "watch")) this.#actions[action]();
  }

  /**
   * This leaves the disabled attribute alone, which would drop the keyboard's focus.
   * @param {Record<string, boolean>} enabled by action
   */
  enable(enabled) {
    for (const [action, on] of Object.entries(enabled)) this.control(action).ariaDisabled = String(!on);
  }

  /** @param {Stage} stage */
  #watch(stage) {
    const step = () => stage.step() || this.pause();
    this.#timer = setInterval(step, stage.pace);
    this.control("watch").textContent = "Pause";
    step();
  }

  pause() {
    clearInterval(this.#timer);
    this.#timer = undefined;
    this.control("watch").textContent = "Watch solution";
  }

  /**
   * @param {string} text
   * @param {"" | "hint" | "refused" | "won"} tone
   */
  say(text, tone = "") {
    const status = this.part(".status");
    status.textContent = text;
    status.dataset.tone = tone;
  }
}
