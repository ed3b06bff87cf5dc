// Add-ons' buttons on the toolbar.

import { oneLine } from "./chat.js";
import { LIMITS } from "./limits.js";

const SVG = "http://www.w3.org/2000/svg";

/**
 * The toolbar's frame grows by the rows that the buttons start, so that windows keep clear of them.
 * @param {import("./running.js").Client} client
 */
function fitFrame(client) {
  const count = (/** @type {string} */ css) => document.querySelectorAll(`#toolbar ${css}`).length;
  client.set_extra_toolbar_rows(Math.ceil(count("[data-addon]") / count(".tool:not([data-addon])")));
}

/**
 * @param {import("./running.js").Running} addOn
 * @returns {import("./running.js").Calls}
 */
export function toolbarCalls({ client, manifest, signal }) {
  /** @type {HTMLElement[]} */
  const buttons = [];
  signal.addEventListener("abort", () => {
    buttons.forEach((button) => button.remove());
    fitFrame(client);
  });
  return {
    /** @param {Parameters<Portalspace.AddOn["button"]>[0]} options */
    button({ label, icon, onClick }) {
      if (typeof label !== "string" || typeof onClick !== "function")
        throw new TypeError("A button needs a label and onClick.");
      if (buttons.length >= LIMITS.buttons) throw new RangeError(`An add-on can have ${LIMITS.buttons} buttons.`);
      const words = oneLine(label, 60);
      const button = Object.assign(document.createElement("button"), {
        className: "tool",
        ariaLabel: words,
        onclick: () => onClick(),
      });
      Object.assign(button.dataset, {
        addon: manifest.id,
        tip: words === manifest.name ? words : `${words} (${manifest.name})`,
      });
      button.append(icon ? glyph(oneLine(icon, 2000)) : [...words].slice(0, 2).join(""));
      buttons.push(button);
      // Add-ons start in no set order, and a button should be where it was yesterday.
      const others = /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("#toolbar [data-addon]"));
      const next = [...others].find((it) => (it.dataset.addon ?? "") > manifest.id);
      document.getElementById("toolbar")?.insertBefore(button, next ?? null);
      fitFrame(client);
    },
  };
}

/** @param {string} outline */
function glyph(outline) {
  const [svg, path] = ["svg", "path"].map((name) => document.createElementNS(SVG, name));
  svg.setAttribute("class", "glyph");
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("aria-hidden", "true");
  path.setAttribute("d", outline);
  svg.append(path);
  return svg;
}
