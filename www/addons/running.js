// One add-on while it runs: what it is allowed, and which module serves each of its calls.

import { chatCalls } from "./chat.js";
import { gameCalls, refusal } from "./game.js";
import { RATES } from "./limits.js";
import { markCalls } from "./marks.js";
import { PERMISSIONS } from "./permissions.js";
import { startSandbox } from "./sandbox.js";
import * as store from "./store.js";
import { toolbarCalls } from "./toolbar.js";
import { windowCalls } from "./windows.js";

/**
 * @typedef {typeof import("../portalspace-client-wasm.js")} Client
 * @typedef {import("./manifest.js").Manifest} Manifest
 *
 * @typedef {Record<string, (...args: never[]) => unknown>} Calls
 * Their arguments come from the add-on, so each checks its own.
 */

/** The runtime wraps these, and hands the rest to the add-on as they are. */
const WRAPPED = [
  "on",
  "off",
  "log",
  "window",
  "showWindow",
  "openWindow",
  "isWindowOpen",
  "getValue",
  "setValue",
  "removeValue",
  "keys",
];

export class Running {
  #ending = new AbortController();
  /** @type {Map<string, number[]>} */
  #recent = new Map();
  #onFault;
  #forbidden;

  /** Whatever an add-on has put in the page is taken out when this is aborted. */
  signal = this.#ending.signal;

  /**
   * @param {Client} client
   * @param {import("./store.js").Installed & { manifest: Manifest }} addOn
   * @param {{ log(line: string): void, onFault(fault: string, stack: string): void }} host
   */
  constructor(client, { source, granted, manifest }, { log, onFault }) {
    this.client = client;
    this.source = source;
    this.manifest = manifest;
    this.#onFault = onFault;
    this.#forbidden = client.forbidden_to_add_ons() ?? [];
    this.permissions = granted.filter((it) => !this.#forbidden.includes(it));

    const { id, name } = manifest;
    /** @type {Calls} */
    const calls = {
      ...gameCalls(this),
      ...chatCalls(this),
      ...markCalls(this),
      ...toolbarCalls(this),
      ...windowCalls(this),
      log: (line) => log(String(line)),
      getValue: (key) => store.getValue(id, String(key)),
      setValue: (key, value) => store.setValue(id, String(key), JSON.stringify(value ?? null)),
      removeValue: (key) => store.removeValue(id, String(key)),
      keys: () => store.keys(id),
    };
    const plain = Object.keys(calls).filter((it) => !WRAPPED.includes(it));
    startSandbox(
      { name, source, calls: plain, permissions: this.permissions },
      {
        signal: this.signal,
        stop: (fault, stack) => this.fail(fault, stack),
        serve(call, args) {
          if (!Object.hasOwn(calls, call)) throw refusal(`No add-on has the call ${call}.`);
          return calls[call](.../** @type {never[]} */ (args));
        },
      },
    );
  }

  end() {
    this.#ending.abort();
  }

  /** @param {string} fault it goes on from "was stopped because" */
  fail(fault, stack = "") {
    if (this.signal.aborted) return;
    this.end();
    this.#onFault(fault, stack);
  }

  /**
   * Throws unless the add-on has this permission.
   * @param {Portalspace.Permission} permission
   */
  require(permission) {
    if (this.permissions.includes(permission)) return;
    const { name } = PERMISSIONS[permission];
    throw refusal(
      this.#forbidden.includes(permission)
        ? `This server's operator forbids the permission "${name}".`
        : `That needs the permission "${name}". Add ${permission} to @permissions.`,
    );
  }

  /**
   * Counts one more of something. If that is a flood, it stops the add-on and throws.
   * @param {keyof typeof RATES} what
   */
  count(what) {
    const [{ most, seconds }, now] = [RATES[what], performance.now()];
    const times = (this.#recent.get(what) ?? []).filter((it) => now - it < seconds * 1000);
    this.#recent.set(what, [...times, now]);
    if (times.length >= most) this.fail(`it flooded the game with more than ${most} ${what} in ${seconds} seconds`);
    this.signal.throwIfAborted();
  }
}
