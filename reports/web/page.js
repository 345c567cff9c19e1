// Sets the page going. Go joins these modules into one script, this one last, so top-level names must be unique.

/** @import { LevelSet } from "./types.js" */
import { Browser } from "./browser.js";
import { setUpJumps } from "./campaign.js";
import { setUpTable } from "./cards.js";
import { LevelDialog } from "./dialog.js";
import { embedded, hit, part } from "./dom.js";
import { pictureOf } from "./drawing.js";
import { setUpHeatMap } from "./heatmap.js";

document.documentElement.classList.add("scripted");

const levelDialog = new LevelDialog(/** @type {HTMLDialogElement} */ (part(document, "dialog.player")));

/** @type {Map<string | undefined, { set: LevelSet, browser?: Browser }>} by the id of the element that holds the set */
const levelSets = new Map();
for (const holder of document.querySelectorAll("div.level-set")) {
  const set = embedded(holder);
  const root = holder.parentElement?.querySelector(":scope > .browser");
  const browser = root instanceof HTMLElement ? new Browser(root, set, levelDialog) : undefined;
  levelSets.set(holder.id, { set, browser });
}

document.addEventListener("click", (event) => {
  const { set, level } = hit(event, "[data-level]")?.dataset ?? {};
  const found = levelSets.get(set);
  // The second click of a double-click on Close must not open the level that lay beneath it.
  if (found && event.detail < 2) levelDialog.open(found.set, found.set.levels, Number(level), found.browser?.pins);
});

// Where Go had no room for a level's picture, it is drawn as it comes into view.
const undrawn = new IntersectionObserver((entries) => {
  for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
    const { set, level } = /** @type {HTMLElement} */ (target).dataset;
    const found = levelSets.get(set);
    if (found) target.prepend(pictureOf(found.set, found.set.levels[Number(level)]));
    undrawn.unobserve(target);
  }
});
for (const level of document.querySelectorAll(".level.undrawn")) undrawn.observe(level);

for (const cue of document.querySelectorAll(".scroll-cue")) {
  const box = /** @type {Element} */ (cue.nextElementSibling);
  const fit = () => cue.toggleAttribute("hidden", box.scrollWidth <= box.clientWidth);
  addEventListener("resize", fit);
  fit();
}

for (const table of document.querySelectorAll("div.card-table")) setUpTable(/** @type {HTMLElement} */ (table));
for (const figure of document.querySelectorAll("div.heat-map")) setUpHeatMap(/** @type {HTMLElement} */ (figure));
for (const form of document.querySelectorAll("form.jump")) setUpJumps(/** @type {HTMLElement} */ (form));
