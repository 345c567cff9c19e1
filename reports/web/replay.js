/** @import { Sheet } from "./sheet.js" */
/** @import { Layout, Level, Stage } from "./types.js" */
import { startOf } from "./board.js";
import { counted } from "./dom.js";
import { Drawing } from "./drawing.js";

/**
 * Steps through the frames that Go made of a solution.
 * @param {Sheet} sheet
 * @param {Layout} layout
 * @param {Level} level
 * @returns {Stage}
 */
export function replay(sheet, layout, level) {
  const { frames = [] } = level;
  const last = frames.length - 1;
  const drawing = new Drawing(layout, startOf(layout, level.board));
  let current = 0;

  /** @param {number} index */
  function show(index) {
    current = index;
    const { cells, words } = frames[current];
    drawing.settle({ board: [...cells].map((cell) => (cell === " " ? 0 : (cell.codePointAt(0) ?? 0))), locks: [] });
    sheet.part(".count").textContent = counted(current, "move");
    sheet.enable({ undo: current > 0, reset: current > 0, step: last > 0, watch: last > 0 });
    const move = `Move ${current} of ${last}${words ? `: ${words.replace(/\.$/, "")}` : ""}.`;
    if (current === 0)
      sheet.say(last > 0 ? "This level can be watched, but not played." : "There is no solution to watch.");
    else if (current < last) sheet.say(move);
    else sheet.say(`${move} Solved.`, "won");
  }

  sheet.fill(layout, drawing.svg);
  show(0);
  return {
    actions: { undo: () => show(current - 1), reset: () => show(0) },
    step() {
      show((current + 1) % frames.length);
      return current < last;
    },
    pace: last > 60 ? 300 : 650,
  };
}
