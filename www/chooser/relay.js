// What the chooser asks of the relay.

/**
 * `source` and `address` come only from a launcher. The source is a list's title, or empty for a
 * server that the player has typed.
 * @typedef {{
 *   name: string, description: string, practice: boolean, source?: string, address?: string,
 *   emulator?: string, rules?: string, status?: string, website?: string, discord?: string,
 * }} Server
 * @typedef {{ title: string, savedAt: number, count: number }} List
 * @typedef {{ count: number, skipped: number, causes: string[] }} Reading
 */

const MAX_LIST_BYTES = 4 << 20;
/** It is longer than the launcher gives the community's list. */
const LIMIT_MILLISECONDS = 30_000;

export class Relay {
  #base;

  /** @param {string} base ends in a slash */
  constructor(base) {
    this.#base = base;
  }

  /** @returns {Promise<{ servers: Server[], launcher?: boolean }>} */
  directory() {
    return this.#request("servers.json", {});
  }

  /** @returns {Promise<List[]>} */
  lists() {
    return this.#ask("lists");
  }

  /** @returns {Promise<Reading>} */
  fetchCommunityList() {
    return this.#ask("fetch");
  }

  /**
   * @param {File} file
   * @returns {Promise<Reading>}
   */
  async importList(file) {
    if (file.size > MAX_LIST_BYTES) throw new Error(`${file.name} is over 4 MiB, too large for a list of servers`);
    return this.#ask(`import/${encodeURIComponent(file.name)}`, await file.arrayBuffer());
  }

  /** @param {string} title */
  forgetList(title) {
    return this.#ask("forget", title);
  }

  /**
   * @param {{ name: string, host: string, port: string }} server
   * @returns {Promise<{ name: string }>}
   */
  add(server) {
    return this.#ask("add", JSON.stringify(server));
  }

  /** @param {string} name */
  remove(name) {
    return this.#ask("remove", name);
  }

  /**
   * @param {string} action
   * @param {BodyInit} [body]
   */
  #ask(action, body) {
    return this.#request(`launcher/${action}`, { method: "POST", body });
  }

  /**
   * @param {string} path
   * @param {RequestInit} options
   */
  async #request(path, options) {
    const signal = AbortSignal.timeout(LIMIT_MILLISECONDS);
    const response = await fetch(this.#base + path, { ...options, signal }).catch(() => {
      throw new Error("the relay does not answer; it may have stopped");
    });
    if (!response.ok) throw new Error((await response.text()).trim());
    return response.json();
  }
}
