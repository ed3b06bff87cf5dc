// Add-ons' windows. The client's window manager has some empty frames, and each window is lent one.

import { oneLine } from "./chat.js";
import { LIMITS } from "./limits.js";
import { showWidgets } from "./widgets.js";

/** @typedef {{ number: number, title: HTMLElement, body: HTMLElement }} Lent */

/** @type {(Lent | undefined)[]} */
const frames = Array.from({ length: LIMITS.frames });

// The client builds a frame's insides when it first opens, and again for each character.
addEventListener("addonframe", () => frames.forEach((lent) => lent && mount(lent)));

/** @param {Lent} lent */
function mount({ number, title, body }) {
  const frame = document.getElementById(`addon-${number}`);
  frame?.setAttribute("aria-label", title.textContent ?? "");
  frame?.querySelector(".close")?.setAttribute("aria-label", `Close ${title.textContent}`);
  if (frame?.contains(body)) return;
  frame?.querySelector(".title")?.append(title);
  frame?.querySelector(".body")?.append(body);
}

/** @type {(size: unknown, least: number, most: number) => number} */
const within = (size, least, most) => Math.min(Math.max(Number(size) || 20, least), most);

/**
 * @param {import("./running.js").Running} addOn
 * @returns {import("./running.js").Calls}
 */
export function windowCalls(addOn) {
  const { client, manifest } = addOn;
  /** @type {Map<string, Lent>} */
  const own = new Map();
  /** @param {Lent} lent */
  const close = ({ number }) => window.portalspace.close({ addOn: number });
  addOn.signal.addEventListener("abort", () => {
    for (const lent of own.values()) {
      close(lent);
      lent.title.remove();
      lent.body.remove();
      frames[lent.number] = undefined;
    }
  });

  /** @param {string} id */
  function find(id) {
    const lent = own.get(id);
    if (!lent) throw new RangeError("This add-on has no such window.");
    return lent;
  }

  return {
    /** @param {Parameters<Portalspace.AddOn["window"]>[0]} options */
    window({ id, title: words = manifest.name, width, height }) {
      if (typeof id !== "string" || !/^[\w-]{1,32}$/.test(id) || own.has(id)) {
        throw new RangeError("A window needs an id of its own, of up to 32 letters, digits and hyphens.");
      }
      if (own.size >= LIMITS.windows) throw new RangeError(`An add-on can have ${LIMITS.windows} windows.`);
      const number = frames.indexOf(undefined);
      if (number < 0)
        throw new RangeError(`Add-ons can have ${LIMITS.frames} windows between them. Switch another off.`);

      // The add-on's name comes first and is tagged, so that its window cannot pass for the game's.
      const title = Object.assign(document.createElement("span"), { className: "addon-title" });
      title.textContent = words === manifest.name ? words : `${manifest.name}: ${oneLine(words, 40)}`;
      const body = Object.assign(document.createElement("div"), { className: "widgets column growing" });
      body.dataset.addon = manifest.id;
      const lent = { number, title, body };
      frames[number] = lent;
      own.set(id, lent);
      client.reshape_frame(
        `addon-${number}`,
        `addon:${manifest.id}:${id}`,
        within(width, 12, 48),
        within(height, 6, 34),
      );
      mount(lent);
    },
    showWindow: (id, widgets) => showWidgets(find(id).body, widgets),
    isWindowOpen: (id) => client.is_add_on_window_open(find(id).number),
    /** @type {(id: string, open: boolean | null) => void} */
    openWindow(id, open) {
      const lent = find(id);
      if (!(open ?? !client.is_add_on_window_open(lent.number))) return close(lent);
      addOn.count("opened windows");
      client.open_add_on_window(lent.number);
    },
  };
}
