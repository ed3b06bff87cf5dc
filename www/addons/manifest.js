// The header of an add-on's file. It is read as text, so nothing runs before the player has agreed.

import { LIMITS } from "./limits.js";
import { PERMISSIONS } from "./permissions.js";

/**
 * @typedef {object} Manifest
 * @property {string} id the name, reduced so that two names which look alike are one add-on
 * @property {string} name
 * @property {string} version
 * @property {string} description
 * @property {string} author
 * @property {number} interface the `portalspace.version` that it was written for
 * @property {Portalspace.Permission[]} permissions
 * @property {string[]} commands
 */

/** The most characters that each line can hold. */
const FIELDS = new Map(
  Object.entries({
    name: 32,
    version: 16,
    description: 300,
    author: 60,
    interface: 4,
    permissions: 100,
    commands: 100,
  }),
);

/**
 * It throws an error that says what to mend.
 * @param {string} source
 * @returns {Manifest}
 */
export function readManifest(source) {
  if (source.length > LIMITS.source) {
    throw new Error(`It has more than ${LIMITS.source.toLocaleString("en")} characters.`);
  }
  const fields = readFields(source);
  /** @param {string} key */
  const text = (key) => fields.get(key) ?? "";
  /** @param {string} key */
  const list = (key) => [
    ...new Set(
      text(key)
        .toLowerCase()
        .split(/[\s,]+/)
        .filter(Boolean),
    ),
  ];

  const missing = ["name", "version", "interface"].find((key) => !text(key));
  if (missing) throw new Error(`Its header lacks @${missing}.`);
  const id = (
    text("name")
      .normalize("NFKC")
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu) ?? []
  ).join("-");
  if (!id) throw new Error("Its @name has no letter or digit.");
  if (!/^[1-9]\d*$/.test(text("interface"))) throw new Error("Its @interface must be a whole number, such as 1.");

  const known = /** @type {Portalspace.Permission[]} */ (Object.keys(PERMISSIONS));
  const unknown = list("permissions").find((it) => !Object.hasOwn(PERMISSIONS, it));
  if (unknown) throw new Error(`There is no permission "${unknown}". There are ${known.join(", ")}.`);
  const commands = list("commands").map((it) => it.replace(/^\//, ""));
  const odd = commands.find((it) => !/^[a-z][a-z0-9-]*$/.test(it));
  if (odd !== undefined)
    throw new Error(`The command "${odd}" must be made of the letters a to z, digits and hyphens.`);

  return {
    id,
    name: text("name"),
    version: text("version"),
    description: text("description"),
    author: text("author"),
    interface: Number(text("interface")),
    permissions: known.filter((it) => list("permissions").includes(it)),
    commands,
  };
}

/** @param {string} source */
function readFields(source) {
  const lines = source.split(/\r\n|\r|\n/).map((line) => line.trim());
  const start = lines.findIndex((line) => /^\/\/\s*==AddOn==$/i.test(line));
  const end = lines.findIndex((line) => /^\/\/\s*==\/AddOn==$/i.test(line));
  if (start < 0 || end < start) {
    throw new Error("It is no add-on: it has no header from // ==AddOn== to // ==/AddOn==.");
  }
  /** @type {Map<string, string>} */
  const fields = new Map();
  for (let at = start + 1; at < end; at++) {
    if (/^(\/\/)?$/.test(lines[at])) continue;
    const [, word = "", value = ""] = /^\/\/\s*@(\w+):?\s*(.*)$/s.exec(lines[at]) ?? [];
    const key = word.toLowerCase();
    const most = FIELDS.get(key);
    if (!most) throw new Error(`Line ${at + 1} must begin with // and one of @${[...FIELDS.keys()].join(", @")}.`);
    // Control and formatting characters could hide words, or turn them round.
    const joined = `${fields.get(key) ?? ""} ${value}`.replace(/[\s\p{C}]+/gu, " ").trim();
    if (joined.length > most) throw new Error(`Line ${at + 1}: @${key} can have ${most} characters.`);
    fields.set(key, joined);
  }
  return fields;
}
