// One server in the chooser's list.

import { button, element } from "./element.js";

/** @typedef {import("./relay.js").Server} Server */

/**
 * Whether every word is somewhere in what the card shows.
 * @param {Server} server
 * @param {string[]} words in lower case
 */
export function matches(server, words) {
  const { name, description, address, emulator, rules, status } = server;
  const text = [name, description, address, emulator, rules, status].join(" ").toLowerCase();
  return words.every((word) => text.includes(word));
}

/**
 * @param {Server} server
 * @param {boolean} isFavourite
 * @param {{ choose(): void, star(): void, remove(): void }} actions
 */
export function card(server, isFavourite, actions) {
  const { name, emulator, source } = server;
  const isUntried = Boolean(emulator) && emulator !== "ACE";
  const tag = (/** @type {string | false | undefined} */ text, kind = "") =>
    text && element("span", { class: `tag ${kind}` }, text);
  const star = { class: "star", "aria-label": `Favourite ${name}`, "aria-pressed": String(isFavourite) };
  return element(
    "li",
    { class: "server", "data-server": name },
    button(isFavourite ? "★" : "☆", star, actions.star),
    element(
      "div",
      { class: "column" },
      element(
        "div",
        { class: "row" },
        element("h3", { class: "name" }, name),
        tag(server.practice && "Needs no files"),
        tag(server.rules),
        tag(server.status),
        isUntried ? tag(`${emulator}: untried`, "untried") : tag(emulator),
      ),
      server.description && element("p", {}, server.description),
      element(
        "div",
        { class: "row facts hint" },
        link("Website", server.website),
        link("Discord", server.discord),
        server.address && element("span", {}, `${server.address}, ${source ? `from ${source}` : "added by you"}`),
        source === "" && button("Remove", { class: "remove link", "aria-label": `Remove ${name}` }, actions.remove),
      ),
    ),
    button("Choose", { class: "choose", "aria-label": `Choose ${name}` }, actions.choose),
  );
}

/**
 * @param {string} label
 * @param {string} [href]
 */
function link(label, href = "") {
  const attributes = { href, title: href, target: "_blank", rel: "noopener noreferrer" };
  return /^https?:\/\//i.test(href) && element("a", attributes, label);
}
