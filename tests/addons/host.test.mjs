// The host's allow list against the declarations, and the reading of an add-on's file.

import assert from "node:assert/strict";
import test from "node:test";
import { load, read } from "./load.mjs";

const { readManifest } = await load("www/addons/manifest.js");
const { CALLS, EVENTS, PERMISSIONS } = await load("www/addons/permissions.js");
const { unpack } = await load("www/addons/store.js");
const { LIMITS } = await load("www/addons/limits.js");

const declarations = read("www/portalspace.d.ts");
const captured = (text, pattern) => [...text.matchAll(pattern)].map((it) => it[1]);
const namesOf = (type) => captured(new RegExp(`type ${type} = (.*)`).exec(declarations)[1], /"(\w+)"/g);

test("every declared call and event is either given a permission or withheld", () => {
  const calls = captured(/interface Api \{(.*?)\n {2}\}/s.exec(declarations)[1], /^ {4}(?:readonly )?(\w+)[(<:]/gm);
  assert.deepEqual([...Object.keys(CALLS), ...namesOf("Withheld"), "version", "on", "off"].sort(), calls.sort());
  assert.deepEqual([...Object.keys(EVENTS), "trace"].sort(), namesOf("Event").sort());
});

test("a call that gives nothing is never taken for one that only reads", () => {
  const acting = captured(declarations, /^ {4}(\w+)\(.*\): (?:Promise<)?void>?;$/gm);
  assert(acting.includes("say") && acting.includes("act"));
  assert.deepEqual(
    acting.filter((name) => CALLS[name] === "read"),
    [],
  );
});

test("the host, the game and the relay know the same permissions, and as many frames", () => {
  const relay = /ADD_ON_PERMISSIONS: [^=]*=([^;]*);/.exec(read("relay/src/config/settings.rs"))[1];
  assert.deepEqual(Object.keys(PERMISSIONS), namesOf("Permission"));
  assert.deepEqual(Object.keys(PERMISSIONS), captured(relay, /"(\w+)"/g));
  assert.match(read("client-wasm/src/ui/windows/addons.rs"), new RegExp(`FOR_ADD_ONS: \\[Window; ${LIMITS.frames}\\]`));
});

test("the manual shows the example as it is tested", () => {
  assert(read("docs/scripting.md").includes(read("docs/examples/gather.js")));
});

const header = (...lines) =>
  ["// ==AddOn==", "// @name Café Clock", "// @version 1.0", "// @interface 1", ...lines, "// ==/AddOn==", ""].join(
    "\n",
  );

test("a header reads the same however it was typed and saved", () => {
  const plain = readManifest(header("// @permissions read, cast", "// @commands clock"));
  assert.deepEqual([plain.id, plain.permissions, plain.commands], ["café-clock", ["read", "cast"], ["clock"]]);
  const odd = header("  //@Permissions:\tCast", "//", "// @permissions READ read ", "// @commands /Clock");
  for (const saved of [odd, `\uFEFF${odd.replaceAll("\n", "\r\n")}`, `// A licence.\n\n${odd}`])
    assert.deepEqual(readManifest(saved), plain);
});

test("a header that will not do is refused with its cause", () => {
  for (const [source, cause] of [
    ["alert(1)", /no header/],
    [header().replace("// @version 1.0\n", ""), /lacks @version/],
    [header("// @permission read"), /Line 5 must begin with/],
    [header("// @permissions constructor"), /no permission "constructor"/],
    [header("// @commands @die"), /"@die" must be made of/],
    [header(`// @name ${"x".repeat(40)}`), /@name can have 32/],
    [header() + " ".repeat(LIMITS.source), /more than 1,000,000/],
  ]) {
    assert.throws(() => readManifest(source), cause);
  }
});

test("an exported file of version 1 opens, and a newer one is refused", () => {
  const file = { format: "portalspace-add-on", version: 1, source: header(), data: { count: [3] } };
  assert.deepEqual(unpack(JSON.stringify(file)), { source: header(), data: { count: "[3]" } });
  assert.throws(() => unpack(JSON.stringify({ ...file, version: 2 })), /newer/);
  assert.throws(() => unpack('{"version": 1}'), /neither/);
});
