// Sets the page going. Go joins these modules into one script, this one last, so top-level names must be unique.
import { setUpTable } from "./cards.js";
import { embedded, part } from "./dom.js";
import { setUpHeatMap } from "./heatmap.js";
import { Player } from "./player.js";

document.documentElement.classList.add("scripted");

document.addEventListener("click", (event) => {
  const level = event.target instanceof Element ? event.target.closest("[data-level]") : null;
  if (level instanceof HTMLElement) {
    new Player(embedded(part(document, `#${level.dataset.set}`)), Number(level.dataset.level)).open();
  }
});

for (const table of document.querySelectorAll("div.card-table")) setUpTable(/** @type {HTMLElement} */ (table));
for (const figure of document.querySelectorAll("div.heat-map")) setUpHeatMap(/** @type {HTMLElement} */ (figure));
