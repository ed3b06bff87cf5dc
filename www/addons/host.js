// The host of add-ons. boot.js fetches it once a player has one switched on, or opens their window.

import { Roster } from "./roster.js";

/** @param {import("./running.js").Client} client */
export async function start(client) {
  const styles = Object.assign(document.createElement("link"), {
    rel: "stylesheet",
    href: new URL("../styles/addons.css", import.meta.url).href,
  });
  document.head.append(styles);

  const roster = new Roster(client);
  /** @type {Promise<HTMLElement> | undefined} */
  let contents;
  async function fillWindow() {
    if (!document.querySelector("#addons .body")) return;
    const element = await (contents ??= import("./manager.js").then(({ manage }) => manage(roster)));
    if (!element.isConnected) document.querySelector("#addons .body")?.append(element);
  }
  addEventListener("addonframe", () => void fillWindow());
  await Promise.all([roster.load(), fillWindow()]);
}
