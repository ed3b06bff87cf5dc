// Add-ons' marks: on the cells of items, and over what stands in the world. While there are none,
// nothing here runs.

import { oneLine } from "./chat.js";
import { LIMITS } from "./limits.js";
import { toneOf } from "./widgets.js";

/**
 * @typedef {import("./running.js").Running} Running
 * @typedef {{ text: string, tone: string, note: string }} Mark
 */

/** @type {Map<Running, Map<number, Mark>>} */
const onItems = new Map();
/** @type {Map<Running, Map<number, HTMLElement>>} */
const overObjects = new Map();

/** The client makes and reuses cells as windows open and scroll. */
const cellWatcher = new MutationObserver((records) => {
  const isOfCells = (/** @type {MutationRecord} */ it) =>
    it.type === "attributes" || [...it.addedNodes].some(holdsCell);
  if (records.some(isOfCells)) markCells();
});
/** @param {Node} node */
const holdsCell = (node) => node instanceof Element && (node.matches(".cell") || node.querySelector(".cell") !== null);

let labelFrame = 0;

function markCells() {
  for (const cell of /** @type {NodeListOf<HTMLElement>} */ (
    document.querySelectorAll(".cell:is([data-item], [data-mark])")
  )) {
    const marks = [...onItems.values()].flatMap((all) => all.get(Number(cell.dataset.item)) ?? []);
    const wanted = { mark: marks[0]?.text, tone: marks[0]?.tone, note: marks.map((it) => it.note).join("") };
    for (const [name, value] of Object.entries(wanted)) {
      if (!value) cell.removeAttribute(`data-${name}`);
      else if (cell.dataset[name] !== value) cell.dataset[name] = value;
    }
  }
}

function placeLabels() {
  for (const [{ client }, labels] of overObjects) {
    for (const [guid, label] of labels) {
      const at = client.label_point(guid);
      label.hidden = !at;
      if (at) label.style.translate = `${Math.round(at[0])}px ${Math.round(at[1])}px`;
    }
  }
  labelFrame = overObjects.size > 0 ? requestAnimationFrame(placeLabels) : 0;
}

/**
 * @param {Running} addOn
 * @param {Portalspace.Mark[]} marks
 * @param {number} most
 * @returns {Map<number, Mark>}
 */
function checked({ manifest }, marks, most) {
  if (!Array.isArray(marks) || marks.length > most) throw new RangeError(`Marks come in an array of at most ${most}.`);
  return new Map(
    marks.map(({ guid, text, tone, note }) => [
      Number(guid),
      {
        text: oneLine(text, 40),
        tone: toneOf(tone) ?? "gold",
        note: `\n${manifest.name}: ${oneLine(note ?? text, 400)}`,
      },
    ]),
  );
}

/**
 * @param {Running} addOn
 * @returns {import("./running.js").Calls}
 */
export function markCalls(addOn) {
  const hud = /** @type {HTMLElement} */ (document.getElementById("hud"));

  /** @param {Portalspace.Mark[]} marks */
  function markItems(marks) {
    onItems.set(addOn, checked(addOn, marks, LIMITS.itemMarks));
    if (marks.length === 0) onItems.delete(addOn);
    if (onItems.size > 0) cellWatcher.observe(hud, { subtree: true, childList: true, attributeFilter: ["data-item"] });
    else cellWatcher.disconnect();
    markCells();
  }

  /** @param {Portalspace.Mark[]} marks */
  function markObjects(marks) {
    const labels = new Map();
    for (const [guid, { text, tone }] of checked(addOn, marks, LIMITS.objectMarks)) {
      const label = Object.assign(document.createElement("p"), {
        className: "addon-mark",
        textContent: text,
        hidden: true,
        ariaHidden: "true",
      });
      label.dataset.tone = tone;
      labels.set(guid, label);
    }
    overObjects.get(addOn)?.forEach((label) => label.remove());
    if (labels.size > 0) overObjects.set(addOn, labels);
    else overObjects.delete(addOn);
    hud.prepend(...labels.values());
    cancelAnimationFrame(labelFrame);
    placeLabels();
  }

  addOn.signal.addEventListener("abort", () => {
    markItems([]);
    markObjects([]);
  });
  return { markItems, markObjects };
}
