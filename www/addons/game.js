// An add-on's way to `window.portalspace`, by the allow list of permissions.js, and to its own
// copies in other tabs.

import { RATES } from "./limits.js";
import { CALLS, EVENTS } from "./permissions.js";

/** @typedef {import("./running.js").Running} Running */

/** In milliseconds. Actions that are awaited in turn are kept this far apart, so that they are never a flood. */
const ACTION_GAP = (1200 * RATES.commands.seconds) / RATES.commands.most;

/** The game carries out one action at a time, so those of all add-ons take turns. */
let lastAction = Promise.resolve();

/** @param {string} message */
export function refusal(message) {
  return Object.assign(new Error(message), { reason: "forbidden" });
}

/**
 * @param {Running} addOn
 * @returns {import("./running.js").Calls}
 */
export function gameCalls(addOn) {
  const game = window.portalspace;
  /** @type {Set<Portalspace.Control>} */
  const held = new Set();
  // A key that it holds would keep the character running after it has gone.
  addOn.signal.addEventListener("abort", () => held.forEach((control) => game.release(control)));

  /**
   * What a command does depends on the moment, so it must be sent in the same step as this.
   * @param {Portalspace.Command} command
   */
  function check(command) {
    const permission = addOn.client.permission_for(command);
    if (!permission) {
      const isAsking = game.question() !== null;
      throw refusal(
        `Only the player may do that${isAsking ? " while a question is on show" : ""}: ${JSON.stringify(command).slice(0, 100)}`,
      );
    }
    addOn.require(permission);
    const { press, release, say } = Object(command);
    addOn.count("commands");
    if (say !== undefined) addOn.count("lines of speech");
    if (press) held.add(press);
    held.delete(release);
    return command;
  }

  /** @param {Portalspace.Command} command */
  function act(command) {
    let gap = Promise.resolve();
    const action = lastAction.then(() => {
      const checked = check(command);
      gap = new Promise((resolve) => setTimeout(resolve, ACTION_GAP));
      return game.act(checked);
    });
    lastAction = action.catch(() => {}).then(() => gap);
    return action;
  }

  const calls = Object.entries(CALLS).map(([name, rule]) => [
    name,
    (/** @type {never[]} */ ...args) => {
      if (rule !== "read") return rule(...args).forEach((command) => game.send(check(command)));
      addOn.require("read");
      return Reflect.apply(Reflect.get(game, name), game, args);
    },
  ]);
  return { ...Object.fromEntries(calls), act, ...eventCalls(addOn) };
}

/** @param {Running} addOn */
function eventCalls(addOn) {
  const game = window.portalspace;
  const tabs = new BroadcastChannel(`portalspace.addon.1.${addOn.manifest.id}`);
  /** @type {Map<string, (detail: unknown) => void>} */
  const listeners = new Map();
  /** @type {(event: string) => event is keyof typeof EVENTS} */
  const isOfGame = (event) => Object.hasOwn(EVENTS, event);

  /** @param {string} event */
  function off(event) {
    const listener = listeners.get(event);
    if (listener && isOfGame(event)) game.off(event, listener);
    listeners.delete(event);
  }

  tabs.onmessage = ({ data }) => listeners.get("message")?.(JSON.parse(data));
  addOn.signal.addEventListener("abort", () => {
    [...listeners.keys()].forEach(off);
    tabs.close();
  });
  return {
    /** @type {(event: unknown, listener: (detail: unknown) => void) => void} */
    on(event, listener) {
      if (typeof event !== "string" || (event !== "message" && !isOfGame(event))) {
        throw refusal(
          `Add-ons have no event ${JSON.stringify(event)}. They have ${Object.keys(EVENTS).join(", ")} and message.`,
        );
      }
      if (typeof listener !== "function") throw new TypeError("The listener is not a function.");
      off(event);
      if (isOfGame(event)) {
        addOn.require(EVENTS[event]);
        game.on(event, listener);
      }
      listeners.set(event, listener);
    },
    off,
    /** @param {unknown} message */
    broadcast(message) {
      addOn.count("broadcasts");
      tabs.postMessage(JSON.stringify(message ?? null));
    },
  };
}
