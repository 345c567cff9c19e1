/** @import { Pins } from "./pins.js" */
/** @import { Level, LevelSet } from "./types.js" */
import { canPin } from "./pins.js";
import { Player } from "./player.js";
import { replay } from "./replay.js";
import { Sheet } from "./sheet.js";

/** The dialog in which levels are shown. While it is open it has an entry in the history, so Back closes it. */
export class LevelDialog {
  /** @type {Sheet | null} */
  #sheet = null;
  /** Whether the entry in the history is being taken back, which takes a moment. */
  #leaving = false;
  /** Whether the click that opened the dialog may still be the first of a double-click. */
  #justOpened = false;
  #pressedOutside = false;

  /** @param {HTMLDialogElement} dialog */
  constructor(dialog) {
    this.dialog = dialog;
    dialog.addEventListener("pointerdown", (event) => {
      this.#pressedOutside = event.target === dialog;
    });
    dialog.addEventListener("pointerup", (event) => {
      this.#pressedOutside &&= event.target === dialog;
    });
    dialog.addEventListener("mousedown", (event) => this.#justOpened && event.detail > 1 && event.preventDefault());
    dialog.addEventListener("click", (event) => this.#click(event), { capture: true });
    dialog.addEventListener("keydown", (event) => this.#shortcut(event));
    dialog.addEventListener("close", () => this.#closed());
    addEventListener("popstate", () => {
      if (!this.#leaving) return dialog.close();
      this.#leaving = false;
      return dialog.open && this.#enterHistory();
    });
    if (history.state) history.replaceState(null, ""); // the page was loaded again while the dialog was open
  }

  /**
   * Shows one of a list of levels.
   * @param {LevelSet} set
   * @param {Level[]} levels
   * @param {number} index
   * @param {Pins} [pins]
   */
  open(set, levels, index, pins) {
    const level = levels[index];
    const layout = set.layouts[level.layout];
    const sheet = new Sheet([set.context, level.label].filter(Boolean).join(" · "), level);
    /** @type {Record<string, () => void>} */
    const actions = { close: () => this.dialog.close() };
    const next = levels.findIndex((other, i) => i > index && (level.alternate || !other.alternate));
    if (next >= 0) actions.next = () => this.open(set, levels, next, pins);
    if (pins && canPin(level)) {
      sheet.control("star").ariaPressed = String(pins.has(level));
      actions.star = () => {
        pins.toggle(level);
        sheet.control("star").ariaPressed = String(pins.has(level));
      };
    }
    if (level.hides) {
      const notation = sheet.part(".notation code");
      notation.hidden = true;
      actions.notation = () => notation.toggleAttribute("hidden");
    }
    if (!layout) sheet.say(level.solution ? `Solution: ${level.solution}` : "There is no solution to show.");
    sheet.connect(actions, layout && (level.frames ? replay(sheet, layout, level) : new Player(sheet, layout, level)));

    this.#sheet = sheet;
    this.dialog.replaceChildren(sheet.root);
    if (!this.dialog.open) {
      this.#justOpened = true;
      this.dialog.showModal();
      this.#enterHistory();
    }
    const first = sheet.root.querySelector("[autofocus]");
    (first instanceof HTMLElement ? first : sheet.control("close")).focus({ preventScroll: true });
    this.dialog.scrollTop = 0;
  }

  #enterHistory() {
    if (!this.#leaving && !history.state) history.pushState({ dialog: true }, "");
  }

  #closed() {
    if (this.dialog.open) return; // it was opened again before this event came
    this.#sheet?.pause();
    this.dialog.replaceChildren();
    if (history.state && !this.#leaving) {
      this.#leaving = true;
      history.back();
    }
  }

  /** @param {MouseEvent} event */
  #click(event) {
    this.#justOpened &&= event.detail > 1;
    if (this.#justOpened) event.stopPropagation();
    else if (event.target === this.dialog && this.#pressedOutside) this.dialog.close();
  }

  /** @param {KeyboardEvent} event */
  #shortcut(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const control = [...this.dialog.querySelectorAll("button")].find(
      (button) => button.getAttribute("aria-keyshortcuts") === event.key.toUpperCase(),
    );
    if (!control) return;
    event.preventDefault();
    this.#sheet?.act(control.dataset.action ?? "");
  }
}
