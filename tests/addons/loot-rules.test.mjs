import assert from "node:assert/strict";
import test from "node:test";
import { load } from "./load.mjs";

const { flawsOf, judge, readUtl } = await load("www/addons/shipped/loot-rules.js");

const [KEEP, SALVAGE, SELL, KEEP_UP_TO] = [1, 2, 3, 10];
const looter = { level: 100, freeSlots: 5, skills: new Map([[21, { base: 140, current: 180 }]]) };
const sword = {
  wcid: 350,
  flags: 0x12,
  complete: true,
  ints: { 1: 1, 5: 400, 9: 0x10_0000, 19: 9000, 44: 40, 105: 9, 131: 61, 370: 1, 374: 2 },
  floats: { 22: 0.25, 62: Math.fround(1.17) },
  dids: { 52: 0x0600_5b0c },
  bools: {},
  strings: { 1: "Long Sword" },
  spells: ["Major Strength", "Major Flame Bane", "Blood Drinker VI"].map((name) => ({ name })),
};

/** A requirement is its type and then its lines. */
function utl(...rules) {
  const lines = rules.flatMap(([name, action, ...requirements]) => [
    name,
    "",
    [0, action, ...requirements.map(([type]) => type)].join(";"),
    ...(action === KEEP_UP_TO ? [26] : []),
    ...requirements.flatMap(([, ...data]) => [data.join("\r\n").length + 2, ...data]),
  ]);
  return ["UTL", 1, rules.length, ...lines, "SalvageCombine", 8, 1, "", 0, ""].join("\r\n");
}
const verdict = (item, ...rules) => judge(readUtl(utl(...rules)), item, looter);

test("each requirement is met at its boundary and not beyond", () => {
  const cases = [
    [
      [0, "Blood Drinker"],
      [0, "blood drinker"],
    ],
    [
      [0, "(?i)blood drinker"],
      [0, "(?i)heart"],
    ],
    [
      [1, "Axe|Sword$", 1],
      [1, "^Sword", 1],
    ],
    [
      [2, 9, 105],
      [2, 8, 105],
    ],
    [
      [2, 0, 171],
      [3, 1, 171],
    ],
    [
      [3, 40, 218103842],
      [3, 41, 218103842],
    ],
    [
      [4, "1.17", 167772172],
      [4, "1.16", 167772172],
    ],
    [
      [5, "1.17", 167772172],
      [5, "1.18", 167772172],
    ],
    [
      [5, "1,17", 167772172],
      [5, "9.01", 167772169],
    ],
    [
      [7, 1],
      [7, 9],
    ],
    [
      [8, 3],
      [8, 4],
    ],
    [
      [9, "Major", "", 2],
      [9, "Major", "Bane", 2],
    ],
    [
      [10, 30],
      [10, "30.5"],
    ],
    [
      [11, 0x30_0000, 218103822],
      [11, 0x20_0000, 218103822],
    ],
    [
      [12, 23308, 218103850],
      [13, 23308, 218103850],
    ],
    [
      [12, 350, 218103808],
      [12, 351, 218103808],
    ],
    [
      [1000, 180, 21],
      [1000, 181, 21],
    ],
    [
      [1001, 5],
      [1001, 6],
    ],
    [
      [1002, 100],
      [1003, 99],
    ],
    [
      [1004, 21, 100, 140],
      [1004, 21, 141, 200],
    ],
    [
      [2007, 3],
      [2007, 4],
    ],
    [
      [9999, "false"],
      [9999, "true"],
    ],
  ];
  for (const [met, unmet] of cases) {
    assert.equal(verdict(sword, ["R", KEEP, met])?.action, "keep", String(met));
    assert.equal(verdict(sword, ["R", KEEP, unmet]), null, String(unmet));
  }
});

test("a buffed figure counts the item's own cantrips", () => {
  const [MAJOR_BLOOD_THIRST, EPIC_HEART_THIRST, MAJOR_HERMETIC_LINK] = [2586, 4666, 3200];
  const spells = [MAJOR_BLOOD_THIRST, EPIC_HEART_THIRST, MAJOR_HERMETIC_LINK].map((id) => ({ id, name: "Cantrip" }));
  const item = { ...sword, spells, ints: { 44: 40, 204: 5 }, floats: { ...sword.floats, 63: 2.5, 144: 0.1 } };
  for (const [type, figure, ...key] of [
    [2000, 38.5],
    [2001, 99],
    [2003, 44, 218103842],
    [2005, 1.24, 167772172],
    [2005, 0.12, 144],
    [2003, 0, 28],
  ]) {
    assert.equal(verdict(item, ["R", KEEP, [type, figure, ...key]])?.action, "keep", `${type} ${figure}`);
    assert.equal(verdict(item, ["R", KEEP, [type, figure + 0.01, ...key]]), null, `${type} ${figure}`);
  }
});

test("the first rule that matches decides, and says what it found", () => {
  const found = verdict(sword, ["Bows", KEEP, [7, 9]], ["Iron", SALVAGE, [12, 61, 131], [3, 8, 105]], ["All", SELL]);
  assert.deepEqual([found.action, found.rule.name, found.why], ["salvage", "Iron", "Iron, Workmanship 9"]);
  assert.equal(verdict(sword, ["Kits", KEEP_UP_TO, [7, 1]]).rule.upTo, "26");
});

test("a rule that cannot be judged is named, and lets nothing be sold or salvaged", () => {
  const unjudged = [
    [14, 255, 0, 0, 10, "0.1"],
    [2006, 60],
    [3, 1, 218103837],
    [4242, "a", "bc"],
    [0, "\\AMajor"],
    [0, "(open"],
    [3, "1,000", 19],
  ];
  for (const requirement of unjudged) {
    assert.equal(flawsOf(readUtl(utl(["Odd", KEEP, requirement])).rules[0]).length, 1, String(requirement));
    for (const action of [SELL, SALVAGE]) {
      for (const rules of [
        [["Odd", action, requirement]],
        [
          ["Odd", KEEP, requirement],
          ["Rest", action],
        ],
      ]) {
        const found = verdict(sword, ...rules);
        assert.deepEqual([found.action, found.rule.name], ["check", "Odd"]);
      }
    }
    assert.equal(verdict(sword, ["Odd", SELL, requirement], ["Swords", KEEP, [7, 1]]).action, "keep");
    assert.equal(
      verdict(sword, ["Odd bows", KEEP, requirement, [7, 9]], ["Rest", SELL]).action,
      "sell",
      "it is no bow, whatever else",
    );
  }
});

test("what is not fully known of an item does not get it sold", () => {
  assert.equal(verdict({ ...sword, complete: false }, ["Rest", SELL]).action, "check");
  assert.equal(
    verdict({ ...sword, spells: [{ name: "" }] }, ["Epics", KEEP, [0, "Epic"]], ["Rest", SELL]).action,
    "check",
  );
});

test("a profile reads the same however it was saved", () => {
  const text = utl(["Odd", KEEP, [4242, "a", "bc"]], ["Majors", KEEP_UP_TO, [9, "Major", "", 2]]);
  const ways = [
    `\uFEFF${text}`,
    text.replaceAll("\r\n", "\n"),
    text.replaceAll("\r\n", "\r"),
    text.trimEnd(),
    `${text}\r\n\r\n`,
  ];
  for (const saved of ways) assert.deepEqual(readUtl(saved), readUtl(text));
  assert.deepEqual(readUtl("1\nSwords\n0;1;7\n1\n"), readUtl(utl(["Swords", KEEP, [7, 1]])));
});

test("a damaged profile is refused whole, by its line", () => {
  const text = utl(["Swords", KEEP, [7, 1]], ["Rest", SELL]);
  assert.throws(() => readUtl("<html>"), /Line 1 should be "UTL"/);
  assert.throws(() => readUtl(text.replace("UTL\r\n1", "UTL\r\n2")), /Line 2 should be version 1/);
  assert.throws(() => readUtl(text.replace("0;1;7", "keep")), /Line 6 should be a rule's numbers/);
  assert.throws(() => readUtl(text.split("Rest")[0]), /ends in the middle/);
  assert.throws(() => readUtl("UTL\n1\n99999999999"), /ends in the middle/);
});
