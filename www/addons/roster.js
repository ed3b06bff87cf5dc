// Which add-ons are installed, and which of them run. They run only while a character is in the
// world, and start afresh for each, so none is about while a password is being typed.

import { oneLine } from "./chat.js";
import { LIMITS } from "./limits.js";
import { readManifest } from "./manifest.js";
import { Running } from "./running.js";
import * as store from "./store.js";

/** @typedef {store.Installed & { manifest: import("./manifest.js").Manifest }} AddOn */

/** It fires `change` whenever what the Add-ons window shows may have changed. */
export class Roster extends EventTarget {
  /** @type {AddOn[]} */
  installed = [];
  /**
   * Why each add-on that has been stopped was. It stays so until the player starts it again, or enters again.
   * @type {Map<string, string>}
   */
  faults = new Map();
  /** @type {Map<string, string[]>} */
  logs = new Map();

  /** @type {Map<string, Running>} */
  #running = new Map();
  /** @type {number | undefined} */
  #character;
  #otherTabs = new BroadcastChannel("portalspace.addons.1");

  /** @param {import("./running.js").Client} client */
  constructor(client) {
    super();
    this.client = client;
    this.#otherTabs.onmessage = () => void this.load();
    window.portalspace.on("phase", () => this.#follow());
    // A connection that fails ends the game with no event.
    setInterval(() => this.#running.size > 0 && this.#follow(), 1000);
  }

  /** What the relay's operator forbids: permissions, or `all`. */
  get forbidden() {
    return this.client.forbidden_to_add_ons() ?? [];
  }

  async load() {
    this.installed = (await store.list()).map((it) => ({ ...it, manifest: readManifest(it.source) }));
    this.#follow();
    this.#changed();
  }

  /**
   * Why an add-on cannot run on this page, if it cannot.
   * @param {import("./manifest.js").Manifest} manifest
   */
  objection({ interface: wanted, commands }) {
    const { version } = window.portalspace;
    if (wanted !== version)
      return `It was written for version ${wanted} of the interface, and this page has version ${version}.`;
    const taken = commands.find((it) => this.client.is_chat_command(it));
    return taken && `It wants the command /${taken}, which is the game's own.`;
  }

  /**
   * The player has agreed to all that its header asks for.
   * @param {{ source: string, data?: store.Data }} file
   */
  async install({ source, data }) {
    const { id, permissions } = readManifest(source);
    await this.#store(id, store.save({ id, source, granted: permissions, on: true }, data));
  }

  /** @type {(addOn: AddOn, on: boolean) => Promise<void>} */
  async switchTo({ id, source, granted }, on) {
    await this.#store(id, store.save({ id, source, granted, on }));
  }

  /** @param {string} id */
  async remove(id) {
    await this.#store(id, store.remove(id));
    this.logs.delete(id);
  }

  /** @type {(id: string, change: Promise<void>) => Promise<void>} */
  async #store(id, change) {
    // It must store nothing more, and be started afresh on what has been stored.
    this.#end(id);
    this.installed = this.installed.map((it) => (it.id === id ? { ...it, on: false } : it));
    try {
      await change;
      this.faults.delete(id);
      this.#otherTabs.postMessage(null);
    } finally {
      await this.load();
    }
  }

  #follow() {
    const { phase, player } = window.portalspace.state();
    const isPlaying = phase === "world" || phase === "loading";
    if (!isPlaying) this.faults.clear();
    if (phase === "world" && player?.guid !== this.#character) {
      this.#character = player?.guid;
      this.logs.clear();
    }
    const wanted = this.installed.filter(
      ({ id, on, manifest }) =>
        on && isPlaying && !this.faults.has(id) && !this.objection(manifest) && !this.forbidden.includes("all"),
    );
    for (const [id, { source }] of this.#running) {
      if (!wanted.some((it) => it.id === id && it.source === source)) this.#end(id);
    }
    for (const addOn of wanted) {
      if (phase === "world" && !this.#running.has(addOn.id)) this.#start(addOn);
    }
  }

  /** @param {AddOn} addOn */
  #start(addOn) {
    const { id, name, version } = addOn.manifest;
    /** @param {string} line */
    const log = (line) => {
      const stamped = `${new Date().toLocaleTimeString([], { hour12: false })}  ${line.slice(0, 1000)}`;
      this.logs.set(id, [...(this.logs.get(id) ?? []), stamped].slice(-LIMITS.logLines));
      this.#changed();
    };
    /** @type {(fault: string, stack: string) => void} */
    const onFault = (fault, stack) => {
      const cause = oneLine(fault, 300).replace(/\.$/, "");
      this.#running.delete(id);
      this.faults.set(id, cause);
      log(`Stopped because ${cause}.\n${stack}`.trim());
      this.client.print_line(`The add-on ${name} was stopped because ${cause}.`, true);
    };
    this.#running.set(id, new Running(this.client, addOn, { log, onFault }));
    log(`Started version ${version}.`);
  }

  /** @param {string} id */
  #end(id) {
    this.#running.get(id)?.end();
    this.#running.delete(id);
  }

  #changed() {
    this.dispatchEvent(new Event("change"));
  }
}
