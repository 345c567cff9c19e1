import { hit, part } from "./dom.js";

/**
 * Opens the fold that holds a slot, or the first fold of a stage.
 * @param {string} hash such as "#slot-12"
 */
function unfold(hash) {
  const goal = document.getElementById(hash.slice(1));
  const fold = goal?.closest(".fold") ?? (goal?.matches(".stage") ? goal.querySelector(".fold") : null);
  fold?.setAttribute("open", "");
  return goal;
}

/**
 * Makes a campaign's links and its "Go to level" form reach levels that are folded away.
 * @param {HTMLElement} form
 */
export function setUpJumps(form) {
  const number = /** @type {HTMLInputElement} */ (part(form, "input"));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const hash = `#slot-${number.valueAsNumber}`;
    const slot = unfold(hash);
    location.hash = hash;
    slot?.scrollIntoView();
    slot?.querySelector("button")?.focus({ preventScroll: true });
  });
  document.addEventListener("click", (event) => unfold(hit(event, "a")?.getAttribute("href") ?? ""));
  unfold(location.hash)?.scrollIntoView();
}
