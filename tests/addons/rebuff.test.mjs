// Rebuff against a scripted game, for what the practice server never does: fizzles, armour spells, and a mage who runs dry.

import assert from "node:assert/strict";
import test from "node:test";
import { load } from "./load.mjs";

const { default: rebuff } = await load("www/addons/shipped/rebuff.js");

const BOOK = [
  ["Strength Self I", 1, 1],
  ["Strength Self VI", 1, 250],
  ["Might of the Giants", 1, 300],
  ["Surge of Strength", 1, 200, { seconds: 30 }],
  ["Life Magic Mastery Self VI", 47, 250],
  ["Invulnerability Self VI", 37, 250],
  ["Lockpick Mastery Self VI", 73, 250],
  ["Strength Other VI", 1, 260, { target: "other" }],
  ["Weakness Self VI", 2, 250, { beneficial: false }],
  ["Fire Protection Self VI", 109, 250, { school: "Life" }],
  ["Aura of Blood Drinker Self VI", 154, 250, { school: "Item" }],
  ["Impenetrability VI", 160, 250, { school: "Item", target: "other" }],
  ["Stamina to Mana Self I", 89, 1, { school: "Life", seconds: 0, mana: 5 }],
].map(([name, category, power, rest], id) => {
  return {
    id,
    name,
    category,
    power,
    level: power > 1 ? 6 : 1,
    school: "Creature",
    target: "caster",
    beneficial: true,
    seconds: 1800,
    mana: 20,
    ...rest,
  };
});
const named = (name) => BOOK.find((it) => it.name === name);
const ALL = [
  "Life Magic Mastery Self VI",
  "Strength Self VI",
  "Invulnerability Self VI",
  "Fire Protection Self VI",
  "Impenetrability VI",
];

/** Runs /rebuff once, and gives the spells that were tried and the last line printed. */
async function play(t, { mana = 500, inForce = [], lacking = [], failures = [] }) {
  t.mock.method(globalThis, "setInterval", () => 0);
  const [tried, printed, onArmor, commands, nothing] = [[], [], [], {}, async () => {}];
  const skill = (name, expertise = "trained") => ({ name, expertise, current: 300, stat: { skill: 1 } });
  const trained = ["Creature Enchantment", "Life Magic", "Item Enchantment", "Melee Defense"].map((it) => skill(it));
  const lines = [
    { name: "Strength", expertise: null, stat: { attribute: 1 } },
    ...trained,
    skill("Lockpick", "untrained"),
  ];
  await rebuff({
    state: async () => ({
      stance: "magic",
      player: { guid: 1, mana: { current: mana, max: 500 }, stamina: { current: 9, max: 9 } },
    }),
    sheet: async () => ({ lines }),
    spells: async () => BOOK,
    spellDescription: async () => "",
    enchantments: async () => inForce,
    needsComponents: async () => true,
    components: async (id) => [{ name: "Scarab", needed: 1, carried: lacking.includes(BOOK[id].name) ? 0 : 1 }],
    inventory: async () => [{ guid: 2, worn: true, category: "armor" }],
    worn: async (slot) => (slot === "weapon" ? { category: "caster" } : null),
    appraise: async (guid) => ({ guid, ints: {}, enchantments: onArmor }),
    async act({ castOn: [id] }) {
      const [spell, reason] = [BOOK[id], failures.shift()];
      tried.push(spell.name);
      if (reason) throw Object.assign(new Error(reason), { reason });
      assert(mana >= spell.mana);
      mana += spell.seconds > 0 ? -spell.mana : 60;
      (spell.target === "other" ? onArmor : inForce).push({ ...spell, secondsLeft: spell.seconds });
    },
    print: async (line) => printed.push(line),
    command: async (name, listener) => (commands[name] = listener),
    window: async () => ({ show: nothing, open: nothing }),
    storage: { get: nothing, set: nothing },
    on: nothing,
    button: nothing,
  });
  await commands.rebuff();
  return { tried, report: printed.at(-1) };
}

test("it casts the best that the skill allows, for what is trained or worn", async (t) => {
  assert.deepEqual(await play(t, {}), { tried: ALL, report: "Cast 5 buffs." });
});

test("it leaves what is strong and lasting, and renews what is weak or ending", async (t) => {
  const left = { "Might of the Giants": null, "Life Magic Mastery Self VI": 301, "Invulnerability Self VI": 299 };
  const inForce = Object.entries(left).map(([name, secondsLeft]) => ({ ...named(name), secondsLeft }));
  inForce.push({ category: 109, power: 1, secondsLeft: 1700 });
  assert.deepEqual((await play(t, { inForce })).tried, ALL.slice(2));
});

test("it falls back on a level whose components are carried", async (t) => {
  const { tried, report } = await play(t, { lacking: ["Strength Self VI", "Impenetrability VI"] });
  assert.deepEqual([tried, report], [[ALL[0], "Strength Self I", ALL[2], ALL[3]], "Cast 4 buffs. 1 still missing."]);
});

test("it turns stamina into mana before it runs dry", async (t) => {
  const convert = "Stamina to Mana Self I";
  assert.deepEqual((await play(t, { mana: 30 })).tried, [ALL[0], convert, ...ALL.slice(1, 4), convert, ALL[4]]);
});

test("it tries a fizzle five times, and stops when it is interrupted", async (t) => {
  const { tried, report } = await play(t, { failures: [...Array(6).fill("fizzled"), null, "interrupted"] });
  assert.deepEqual(
    [tried, report],
    [[...Array(5).fill(ALL[0]), ALL[1], ALL[1], ALL[2]], "Stopped after 1 buff. 4 still missing."],
  );
});
