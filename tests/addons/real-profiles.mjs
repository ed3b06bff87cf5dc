// Judges the real loot, which comes on standard input, by the ten profiles in PORTALSPACE_LOOT_PROFILES.
// The test `real_profiles_judge_the_real_loot` runs it; docs/testing.md says what that folder holds.

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { env, stdin } from "node:process";
import { json } from "node:stream/consumers";
import { load } from "./load.mjs";

const { flawsOf, judge, readUtl } = await load("www/addons/shipped/loot-rules.js");
const loot = await json(stdin);
const folder = env.PORTALSPACE_LOOT_PROFILES;
assert(folder, "PORTALSPACE_LOOT_PROFILES names no folder");

// The tests' data files lack the game's spells, and profiles go by their names.
const lines = readFileSync(join(folder, "Spells.csv"), "latin1").split("\n");
const names = new Map(
  lines.map((line) => /^(\d+),(?:"([^"]*)"|([^,]*))/.exec(line) ?? []).map(([, id, a, b]) => [Number(id), a ?? b]),
);
const nameless = structuredClone(loot);
for (const spell of loot.flatMap((it) => it.spells))
  assert((spell.name = names.get(spell.id)), `spell ${spell.id} has no name`);
for (const spell of nameless.flatMap((it) => it.spells)) spell.name = "";

const looter = {
  level: 275,
  freeSlots: 50,
  skills: new Map([21, 34, 44].map((id) => [id, { base: 300, current: 400 }])),
};
const files = readdirSync(folder).filter((it) => it.endsWith(".utl"));
assert.equal(files.length, 10);
const profiles = new Map(files.map((it) => [it, readUtl(readFileSync(join(folder, it), "utf8"))]));
const profile = (words) => profiles.get(files.find((it) => it.includes(words)));
const isToGo = (verdict) => ["sell", "salvage"].includes(verdict?.action);

for (const [name, it] of profiles) {
  const counts = {};
  for (const [at, item] of loot.entries()) {
    const verdict = judge(it, item, looter);
    counts[verdict?.action ?? "none"] = (counts[verdict?.action ?? "none"] ?? 0) + 1;
    assert(
      isToGo(verdict) || !isToGo(judge(it, nameless[at], looter)),
      `not knowing its spells would lose ${item.strings[1]}`,
    );
  }
  assert.deepEqual(it.rules.flatMap(flawsOf), []);
  console.log(`${name}: ${it.rules.length} rules;`, counts);
}

/** What a profile's rules say in their own words, worked out here with no help from the add-on. */
function matchesJust(rules, action, isMeant) {
  const meant = loot.filter(isMeant);
  assert(meant.length > 0);
  assert.deepEqual(
    loot.filter((it) => judge({ rules }, it, looter)?.action === action),
    meant,
  );
}
const [MELEE, MISSILE, CASTER] = [0x1, 0x100, 0x8000];
matchesJust(
  profile("Unimbued").rules,
  "keep",
  ({ ints }) => ints[1] & (MELEE | MISSILE | CASTER) && ints[131] && !ints[171],
);
matchesJust(profile("Elder Shaman").rules, "sell", ({ strings }) => /^(Silver|Gold|Pyreal) Pea$/.test(strings[1]));
const rule = (name) => [{ ...profile("master").rules.find((it) => it.name === name), on: true }];
matchesJust(rule("S: Iron"), "salvage", ({ ints }) => ints[131] === 61);
