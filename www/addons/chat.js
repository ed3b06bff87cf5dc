// Add-ons' chat commands, and their lines in the player's own log.

import { refusal } from "./game.js";

/** @type {Map<string, { owner: string, listener: (rest: string) => void }>} */
const commands = new Map();

/**
 * One line of at most so many characters, which can pass for no other.
 * @param {unknown} text
 * @param {number} most
 */
export function oneLine(text, most) {
  return String(text)
    .slice(0, most)
    .replace(/[\s\p{C}]+/gu, " ");
}

/**
 * @param {import("./running.js").Running} addOn
 * @returns {import("./running.js").Calls}
 */
export function chatCalls(addOn) {
  const { client, manifest } = addOn;
  const claim = () =>
    client.claim_chat_commands([...commands.keys()], (name, rest) => commands.get(name)?.listener(rest));
  addOn.signal.addEventListener("abort", () => {
    for (const [name, { owner }] of commands) if (owner === manifest.name) commands.delete(name);
    claim();
  });
  return {
    print(text) {
      addOn.count("printed lines");
      client.print_line(`[${manifest.name}] ${oneLine(text, 500)}`, false);
    },
    /** @type {(name: string, listener: (rest: string) => void) => void} */
    command(name, listener) {
      // The player has seen the header's commands, so no add-on can listen in on one by stealth.
      if (!manifest.commands.includes(name)) throw refusal(`Add ${oneLine(name, 40)} to @commands.`);
      if (typeof listener !== "function") throw new TypeError("The listener is not a function.");
      const owner = client.is_chat_command(name) ? "the game" : (commands.get(name)?.owner ?? manifest.name);
      if (client.is_chat_command(name) || owner !== manifest.name) throw refusal(`/${name} belongs to ${owner}.`);
      commands.set(name, { owner, listener });
      claim();
    },
  };
}
