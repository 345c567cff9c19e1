/** A pointer that moves fewer pixels than this while it is down makes a click. */
const dragThreshold = 10;

/**
 * @typedef {object} Gestures
 * @property {() => void} click also by the keyboard
 * @property {(offset: [x: number, y: number]) => void} drag
 * @property {(offset: [x: number, y: number], over: Element | null) => void} drop
 * @property {() => void} cancel
 */

/**
 * Tells the clicks on a button from the drags and swipes that start on it, by mouse, pen or finger.
 * @param {HTMLElement} button
 * @param {Gestures} gestures
 */
export function onGestures(button, { click, drag, drop, cancel }) {
  /** @type {PointerEvent | null} */
  let down = null;
  let dragged = false;

  /**
   * @param {PointerEvent} from
   * @param {PointerEvent} to
   * @returns {[number, number]}
   */
  const offset = (from, to) => [to.clientX - from.clientX, to.clientY - from.clientY];

  button.addEventListener("pointerdown", (event) => {
    if (!event.isPrimary || event.button !== 0) return;
    [down, dragged] = [event, false];
    button.setPointerCapture(event.pointerId);
  });
  button.addEventListener("pointermove", (event) => {
    if (event.pointerId !== down?.pointerId) return;
    dragged ||= Math.hypot(...offset(down, event)) >= dragThreshold;
    if (dragged) drag(offset(down, event));
  });
  button.addEventListener("pointerup", (event) => {
    if (event.pointerId !== down?.pointerId) return;
    if (dragged) drop(offset(down, event), document.elementFromPoint(event.clientX, event.clientY));
    down = null;
  });
  button.addEventListener("pointercancel", () => {
    if (down && dragged) cancel();
    down = null;
  });
  // A mouse ends a drag with a click. The keyboard's clicks have no count.
  button.addEventListener("click", (event) => (!dragged || event.detail === 0) && click());
}
