// The installed add-ons and their data, in IndexedDB, and the file that both are exported as.

import { LIMITS } from "./limits.js";

/**
 * @typedef {object} Installed
 * @property {string} id
 * @property {string} source
 * @property {Portalspace.Permission[]} granted
 * @property {boolean} on
 *
 * @typedef {Record<string, string>} Data each value is JSON
 */

/** Of the database, and of an exported file. */
const VERSION = 1;
const FORMAT = "portalspace-add-on";
/** While this is in `localStorage`, boot.js fetches the host at once. */
const ANY_IS_ON = "portalspace.addons";

/** @type {Promise<IDBDatabase> | undefined} */
let database;

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function outcome(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

async function open() {
  const request = indexedDB.open("portalspace-addons", VERSION);
  request.onupgradeneeded = () => {
    request.result.createObjectStore("addOns", { keyPath: "id" });
    // Both go by [id, key]. The sizes are apart, so that they can be summed without reading the values.
    request.result.createObjectStore("values");
    request.result.createObjectStore("sizes");
  };
  const opened = await outcome(request);
  // A newer page in another tab could not bring the database up to date while this one held it.
  opened.onversionchange = () => opened.close();
  return opened;
}

/**
 * All of `work` is stored, or none of it.
 * @template T
 * @param {IDBTransactionMode} mode
 * @param {(stores: Record<"addOns" | "values" | "sizes", IDBObjectStore>) => T | Promise<T>} work
 * @returns {Promise<T>}
 */
async function transact(mode, work) {
  const transaction = (await (database ??= open())).transaction(["addOns", "values", "sizes"], mode);
  const ended = new Promise((resolve) => {
    transaction.oncomplete = () => resolve(null);
    transaction.onabort = () => resolve(transaction.error ?? new Error("The browser did not store it."));
  });
  const [addOns, values, sizes] = ["addOns", "values", "sizes"].map((name) => transaction.objectStore(name));
  const result = await work({ addOns, values, sizes });
  const error = await ended;
  if (error) throw error;
  return result;
}

/**
 * An array sorts after every string, so this spans all of one add-on's keys.
 * @param {string} id
 */
const keysOf = (id) => IDBKeyRange.bound([id], [id, []]);

/** @param {number[]} sizes */
function checkRoom(sizes) {
  if (sizes.length > LIMITS.storageKeys || sizes.reduce((sum, size) => sum + size, 0) > LIMITS.storage) {
    const [keys, characters] = [LIMITS.storageKeys, LIMITS.storage].map((it) => it.toLocaleString("en"));
    throw new Error(`An add-on can store ${keys} keys and ${characters} characters.`);
  }
}

/** @returns {Promise<Installed[]>} */
export async function list() {
  /** @type {Installed[]} */
  const all = await transact("readonly", ({ addOns }) => outcome(addOns.getAll()));
  if (all.some((it) => it.on)) localStorage.setItem(ANY_IS_ON, String(VERSION));
  else localStorage.removeItem(ANY_IS_ON);
  return all;
}

/**
 * @param {Installed} addOn
 * @param {Data} [data] it replaces all that the add-on has stored
 */
export function save(addOn, data) {
  const entries = Object.entries(data ?? {});
  checkRoom(entries.map(([key, json]) => key.length + json.length));
  return transact("readwrite", ({ addOns, values, sizes }) => {
    addOns.put(addOn);
    if (!data) return;
    values.delete(keysOf(addOn.id));
    sizes.delete(keysOf(addOn.id));
    for (const [key, json] of entries) {
      values.put(json, [addOn.id, key]);
      sizes.put(key.length + json.length, [addOn.id, key]);
    }
  });
}

/** @param {string} id */
export function remove(id) {
  return transact("readwrite", ({ addOns, values, sizes }) => {
    addOns.delete(id);
    values.delete(keysOf(id));
    sizes.delete(keysOf(id));
  });
}

/**
 * @param {string} id
 * @param {string} key
 * @returns {Promise<string | undefined>}
 */
export function getValue(id, key) {
  return transact("readonly", ({ values }) => outcome(values.get([id, key])));
}

/**
 * @param {string} id
 * @param {string} key
 * @param {string} json
 */
export function setValue(id, key, json) {
  return transact("readwrite", async ({ addOns, values, sizes }) => {
    const [installed, others] = await Promise.all([
      outcome(addOns.count(id)),
      Promise.all([
        outcome(sizes.getAll(IDBKeyRange.bound([id], [id, key], false, true))),
        outcome(sizes.getAll(IDBKeyRange.bound([id, key], [id, []], true))),
      ]),
    ]);
    // Another tab may have removed it a moment ago.
    if (!installed) throw new Error("This add-on has been removed.");
    checkRoom([...others.flat(), key.length + json.length]);
    values.put(json, [id, key]);
    sizes.put(key.length + json.length, [id, key]);
  });
}

/**
 * @param {string} id
 * @param {string} key
 */
export function removeValue(id, key) {
  return transact("readwrite", ({ values, sizes }) => {
    values.delete([id, key]);
    sizes.delete([id, key]);
  });
}

/** @param {string} id */
export async function keys(id) {
  const all = await transact("readonly", ({ sizes }) => outcome(sizes.getAllKeys(keysOf(id))));
  return /** @type {string[][]} */ (all).map(([, key]) => key);
}

/**
 * What was granted is left out: whoever installs the file is asked afresh.
 * @param {Installed} addOn
 */
export async function exported({ id, source }) {
  const [names, texts] = await transact("readonly", ({ values }) =>
    Promise.all([outcome(values.getAllKeys(keysOf(id))), outcome(values.getAll(keysOf(id)))]),
  );
  const data = Object.fromEntries(/** @type {string[][]} */ (names).map(([, key], at) => [key, JSON.parse(texts[at])]));
  return JSON.stringify({ format: FORMAT, version: VERSION, source, data });
}

/**
 * Takes an add-on's own file, or an exported one.
 * @param {string} text
 * @returns {{ source: string, data?: Data }}
 */
export function unpack(text) {
  if (!text.trimStart().startsWith("{")) return { source: text };
  const { format, version, source, data } = JSON.parse(text);
  if (format !== FORMAT) throw new Error("It is neither an add-on nor an exported one.");
  if (version !== VERSION) throw new Error("It was exported by a newer Portalspace.");
  if (typeof source !== "string" || typeof data !== "object" || !data) throw new Error("It is damaged.");
  return { source, data: Object.fromEntries(Object.entries(data).map(([key, value]) => [key, JSON.stringify(value)])) };
}
