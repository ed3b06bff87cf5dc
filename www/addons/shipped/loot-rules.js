// ==AddOn==
// @name         Loot rules
// @version      1.0
// @interface    1
// @description  Appraises what is in a corpse or chest that you open, marks what your rules match, and takes
// @description  it at one click. It imports Virindi Tank's .utl profiles, and never sells or salvages by itself.
// @permissions  read, items
// @commands     loot
// ==/AddOn==

// This add-on shows how to use raw appraisal properties, marks, and a window with several pages.
// It has four parts: what a rule can ask about, judging, reading a .utl file, and the add-on itself.

/**
 * @typedef {Portalspace.Properties} Properties
 * @typedef {keyof typeof ACTIONS} Action
 *
 * @typedef {object} Condition
 * @property {string} subject a key of `SUBJECTS`, or a table and a number such as "int:19", or "unknown"
 * @property {string} test a key of `TESTS`, or "matches"
 * @property {string} value as it was typed; for "unknown", what cannot be judged
 * @property {string} [except] spells that match this do not count
 * @property {string} [count] how many spells must match
 *
 * @typedef {{ name: string, on: boolean, action: Action, upTo?: string, conditions: Condition[] }} Rule
 * @typedef {{ version: 1, rules: Rule[] }} Profile the first rule that matches decides
 * @typedef {{ level: number, freeSlots: number, skills: Map<number, { base: number, current: number }> }} Looter
 * @typedef {{ action: Action | "check", rule: Rule, why: string }} Verdict
 */

const ACTIONS = { keep: "Keep", salvage: "Salvage", sell: "Sell", leave: "Leave" };

// 1. What a rule can ask about.

/** @type {(names: string) => [string, string][]} */
const numbered = (names) =>
  names.split(",").flatMap((name, at) => (name.trim() ? [[String(at + 1), name.trim()]] : []));

/** Decal's object classes, which profiles go by. */
const KINDS =
  numbered(`Melee weapon,Armour,Clothing,Jewellery,,Food,Money,Other,Missile weapon,Pack,Gem,Spell component,Key,,Trade note,
  Mana stone,Plant,Cooking base,Alchemy base,Fletching base,Cooking step,Alchemy step,Fletching step,,,,,,Healing kit,Lockpick,Wand,Bundle,
  Book,Journal,Sign,,,Focus,Salvage,Ust,Service,Scroll`);
/** The class for each bit of an item's type, from the lowest, and for those of its flags that overrule that. */
const KIND_OF_TYPE = [
  1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 32, 11, 12, 0, 13, 31, 14, 0, 15, 16, 41, 17, 18, 19, 20, 21, 22, 23, 0, 40, 39,
];
const KIND_OF_FLAG = [
  [0x8000, 6],
  [0x1_0000, 29],
  [0x2_0000, 30],
  [0x80_0000, 38],
  [0x1, 10],
];
const MATERIALS =
  numbered(`Ceramic,Porcelain,Cloth,Linen,Satin,Silk,Velvet,Wool,Gem,Agate,Amber,Amethyst,Aquamarine,Azurite,Black Garnet,
  Black Opal,Bloodstone,Carnelian,Citrine,Diamond,Emerald,Fire Opal,Green Garnet,Green Jade,Hematite,Imperial Topaz,Jet,Lapis Lazuli,
  Lavender Jade,Malachite,Moonstone,Onyx,Opal,Peridot,Red Garnet,Red Jade,Rose Quartz,Ruby,Sapphire,Smokey Quartz,Sunstone,Tiger Eye,
  Tourmaline,Turquoise,White Jade,White Quartz,White Sapphire,Yellow Garnet,Yellow Topaz,Zircon,Ivory,Leather,Armoredillo Hide,
  Gromnie Hide,Reed Shark Hide,Metal,Brass,Bronze,Copper,Gold,Iron,Pyreal,Silver,Steel,Stone,Alabaster,Granite,Marble,Obsidian,
  Sandstone,Serpentine,Wood,Ebony,Mahogany,Oak,Pine,Teak`).sort((a, b) => a[1].localeCompare(b[1]));
const RATINGS = [370, 371, 372, 373, 374, 375, 376, 379];

/**
 * For each property, what the cantrips add to it, by their ids. Those for mana conversion multiply it.
 * @type {Record<string, Record<number, number>>}
 */
const CANTRIPS = {
  "int:28": { 2604: 20, 2592: 40, 4667: 60, 6095: 80 },
  "int:44": { 2598: 2, 2586: 4, 4661: 7, 6089: 10 },
  "float:29": { 2600: 0.03, 3985: 0.04, 2588: 0.05, 4663: 0.07, 6091: 0.09 },
  "float:62": { 2603: 0.03, 2591: 0.05, 4666: 0.07, 6094: 0.09 },
  "float:144": { 3201: 1.05, 3199: 1.1, 3202: 1.15, 3200: 1.2, 6086: 1.25, 6087: 1.3 },
  "float:152": { 3251: 0.01, 3250: 0.03, 4670: 0.05, 6098: 0.07 },
};

/**
 * A property as it will be once the item's own cantrips are in force.
 * @type {(item: Properties, table: "int" | "float", key: number) => number}
 */
function buffed(item, table, key) {
  const own = (table === "int" ? item.ints : item.floats)[key];
  const bonuses = item.spells.flatMap(({ id }) => CANTRIPS[`${table}:${key}`]?.[id] ?? []);
  return own === undefined ? 0 : bonuses.reduce((sum, bonus) => (key === 144 ? sum * bonus : sum + bonus), own);
}

/** @param {Properties} item */
function kindOf({ ints, dids, flags }) {
  const type = ints[1] ?? 0;
  const isWriting = (type & 0x2000) !== 0;
  if (isWriting && dids[28]) return 42;
  const kind =
    KIND_OF_FLAG.find(([flag]) => flags & flag)?.[1] ?? KIND_OF_TYPE.find((kind, bit) => kind && type & (1 << bit));
  return kind ?? (isWriting && flags & 0x100 ? (flags & 0x2 ? 34 : flags & 0x4 ? 35 : 33) : 0);
}

/**
 * Those with no `read` are plain properties, under ACE's numbers. A rule can name any other property too.
 * @type {Record<string, { label: string, options?: [string, string][], read?: (item: Properties, looter: Looter) => number }>}
 */
const SUBJECTS = {
  "text:1": { label: "Name" },
  kind: { label: "Kind", options: KINDS, read: kindOf },
  spells: { label: "A spell" },
  "int:19": { label: "Value" },
  "int:5": { label: "Burden" },
  valuePerBurden: { label: "Value per burden", read: ({ ints }) => (ints[19] ?? 0) / (ints[5] || 1) },
  "int:131": { label: "Material", options: MATERIALS },
  "int:105": { label: "Workmanship" },
  salvageWorkmanship: { label: "Salvage workmanship", read: ({ ints }) => (ints[105] ?? 0) / (ints[170] || 1) },
  "int:28": { label: "Armor level" },
  "int:44": { label: "Highest damage" },
  lowestDamage: { label: "Lowest damage", read: ({ ints, floats }) => (ints[44] ?? 0) * (1 - (floats[22] ?? 0)) },
  "int:204": { label: "Elemental damage" },
  "float:63": { label: "Damage factor" },
  "float:152": { label: "Factor on monsters" },
  "float:62": { label: "Attack factor" },
  "float:29": { label: "Melee defense factor" },
  "float:144": { label: "Mana conversion" },
  "buffedInt:28": { label: "Buffed armor level" },
  "buffedInt:44": { label: "Buffed highest damage" },
  buffedMeanDamage: {
    label: "Buffed mean damage",
    read: (item) => buffed(item, "int", 44) * (1 - (item.floats[22] ?? 0) / 2),
  },
  // Profiles count three points in a hundred of the damage factor as one point of damage.
  buffedMissileDamage: {
    label: "Buffed missile damage",
    read: (item) => buffed(item, "int", 44) + ((item.floats[63] ?? 0) - 1) / 0.03 + (item.ints[204] ?? 0),
  },
  "buffedFloat:152": { label: "Buffed factor on monsters" },
  "buffedFloat:62": { label: "Buffed attack factor" },
  "buffedFloat:29": { label: "Buffed melee defense" },
  ratings: { label: "All ratings", read: ({ ints }) => RATINGS.reduce((sum, key) => sum + (ints[key] ?? 0), 0) },
  spellCount: { label: "Number of spells", read: ({ spells }) => spells.length },
  "int:159": { label: "Skill to wield" },
  "int:160": { label: "Level of that skill" },
  "int:265": { label: "Set" },
  "int:9": { label: "Slots" },
  "int:171": { label: "Times tinkered" },
  "text:16": { label: "Description" },
  wcid: { label: "Class id", read: ({ wcid }) => wcid },
  level: { label: "My level", read: (_, { level }) => level },
  freeSlots: { label: "My free slots", read: (_, { freeSlots }) => freeSlots },
};

/** @type {Record<string, (key: number, item: Properties, looter: Looter) => number | string>} */
const TABLES = {
  int: (key, { ints }) => ints[key] ?? 0,
  float: (key, { floats }) => floats[key] ?? 0,
  buffedInt: (key, item) => buffed(item, "int", key),
  buffedFloat: (key, item) => buffed(item, "float", key),
  text: (key, { strings }) => strings[key] ?? "",
  // Profiles leave out the top byte, which says only what sort of record it is.
  did: (key, { dids }) => (dids[key] ?? 0) & 0xff_ffff,
  skill: (key, _, { skills }) => skills.get(key)?.current ?? 0,
  baseSkill: (key, _, { skills }) => skills.get(key)?.base ?? 0,
};

/** @type {Record<string, (has: number, wanted: number) => boolean>} */
const TESTS = {
  "≥": (has, wanted) => has >= wanted,
  "≤": (has, wanted) => has <= wanted,
  "=": (has, wanted) => has === wanted,
  "≠": (has, wanted) => has !== wanted,
  "has bits": (has, wanted) => (has & wanted) !== 0,
};

const isText = (/** @type {string} */ subject) => subject === "spells" || subject.startsWith("text:");
const labelOf = (/** @type {string} */ subject) => SUBJECTS[subject]?.label ?? subject.replace(":", " ");

// 2. Judging.

/**
 * "1,17" is how much of the world writes a fraction. "1,000" could be either, so it is no number.
 * @param {string} text
 */
function numberOf(text) {
  const isPlain = /^\s*[-+]?(\d+\.?\d*|\.\d+|\d+,(\d{1,2}|\d{4,}))(e[-+]?\d+)?\s*$/i.test(text);
  return isPlain ? Number(text.replace(",", ".")) : NaN;
}

/** @type {Map<string, RegExp | null>} */
const patterns = new Map();

/**
 * Patterns mind capitals, as Virindi Tank's do. It gives null for one that cannot be trusted: .NET reads
 * some escapes and brackets otherwise than JavaScript, and U+FFFD stands for a letter that was lost.
 * @param {string} text
 */
function patternOf(text) {
  if (!patterns.has(text)) {
    const source = text.replace(/^\(\?i\)/, "");
    try {
      patterns.set(
        text,
        /\\[AZzGpPae]|-\[|\uFFFD/.test(source) ? null : new RegExp(source, source === text ? "" : "i"),
      );
    } catch {
      patterns.set(text, null);
    }
  }
  return patterns.get(text) ?? null;
}

/**
 * Why a condition can be judged for no item at all, or else an empty string.
 * @param {Condition} condition
 */
function flawOf({ subject, value, except = "", count = "1" }) {
  if (subject === "unknown") return value;
  const badPattern = isText(subject) ? [value, except].find((it) => !patternOf(it)) : undefined;
  if (badPattern !== undefined) return `the pattern ${badPattern}`;
  const number = isText(subject) ? count : value;
  return Number.isNaN(numberOf(number)) ? `"${number}", which is no plain number` : "";
}

/** @param {Rule} rule */
export function flawsOf({ conditions, upTo }) {
  const flaws = conditions.map(flawOf).filter(Boolean);
  return upTo && Number.isNaN(numberOf(upTo)) ? [...flaws, `"${upTo}", which is no plain number`] : flaws;
}

/**
 * Gives what the item has that meets a condition, false if it does not meet it, or null if that cannot be told.
 * @type {(condition: Condition, item: Properties, looter: Looter) => string | false | null}
 */
function meets(condition, item, looter) {
  if (flawOf(condition)) return null;
  const { subject, test, value, except = "", count = "1" } = condition;
  if (subject === "spells") {
    const isWanted = (/** @type {string} */ name) =>
      patternOf(value)?.test(name) && !(except.trim() && patternOf(except)?.test(name));
    const names = item.spells.map((it) => it.name);
    const found = names.filter((name) => name && isWanted(name));
    if (found.length >= numberOf(count)) return found.join(", ");
    return names.includes("") ? null : false;
  }
  const [table, key] = subject.split(":");
  const has = SUBJECTS[subject]?.read?.(item, looter) ?? TABLES[table](Number(key), item, looter);
  if (typeof has === "string") return Boolean(patternOf(value)?.test(has)) && `${labelOf(subject)} ${has.slice(0, 40)}`;
  // The server's 1.17 is 1.1699999, so fractions are compared no more finely than it keeps them.
  const [left, right] = [has, numberOf(value)].map((it) => (Number.isInteger(it) ? it : Number(it.toPrecision(6))));
  const shown = SUBJECTS[subject]?.options?.find(([number]) => number === String(has))?.[1];
  const isPlain = subject in SUBJECTS && subject !== "freeSlots" && test !== "≠";
  return TESTS[test](left, right) && (shown ?? (isPlain ? `${labelOf(subject)} ${Math.round(left * 100) / 100}` : ""));
}

/**
 * A rule that cannot be judged might have matched. So nothing after it can have the item sold,
 * salvaged or left unseen: the verdict is then "check", for the player to look.
 * @type {(profile: Profile, item: Properties, looter: Looter) => Verdict | null}
 */
export function judge({ rules }, item, looter) {
  /** @type {Verdict | null} */
  let doubt = null;
  for (const rule of rules.filter((it) => it.on)) {
    /** @type {(string | null)[]} */
    const findings = [];
    const fails = (/** @type {Condition} */ condition) => {
      const finding = meets(condition, item, looter);
      return finding === false || !findings.push(finding);
    };
    if (rule.conditions.some(fails)) continue;
    const flaws = flawsOf(rule);
    if (flaws.length > 0 || findings.includes(null)) {
      doubt ??= { action: "check", rule, why: `cannot judge ${flaws.join(", ") || "a spell that has no name"}` };
    } else if (rule.action !== "keep" && doubt) {
      return doubt;
    } else if (rule.action !== "keep" && !item.complete) {
      return { action: "check", rule, why: "it could not be fully appraised" };
    } else {
      return { action: rule.action, rule, why: [...new Set(findings.filter(Boolean))].join(", ") };
    }
  }
  return doubt;
}

// 3. Reading a .utl file.

/** Decal's own numbers for what ACE numbers otherwise. Below these, the two agree. */
const [DECAL_INTS, DECAL_FLOATS] = [0x0d00_0000, 0x0a00_0000];
/** @type {Record<number, string>} */
const FROM_DECAL_INTS = {
  0: "wcid",
  1: "did:8",
  4: "int:6",
  5: "int:7",
  6: "int:12",
  7: "int:11",
  8: "did:28",
  13: "int:4",
  14: "int:9",
  15: "int:51",
  16: "int:18",
  17: "int:50",
  26: "int:1",
  30: "spellCount",
  31: "int:49",
  32: "int:48",
  33: "int:45",
  34: "int:44",
  41: "did:50",
  42: "did:52",
};
/** @type {Record<number, string>} */
const FROM_DECAL_FLOATS = {
  0: "float:13",
  1: "float:14",
  2: "float:15",
  3: "float:18",
  4: "float:19",
  5: "float:17",
  6: "float:16",
  9: "salvageWorkmanship",
  11: "float:22",
  12: "float:62",
  13: "float:26",
  14: "float:63",
};

/** @type {(what: string) => Condition} */
const unknown = (what) => ({ subject: "unknown", test: "", value: what });

/** @type {(table: string, test: string) => (lines: string[]) => Condition[]} */
const keyed =
  (table, test) =>
  ([value, key]) => {
    const [first, renamed] =
      table === "float" ? [DECAL_FLOATS, FROM_DECAL_FLOATS] : [DECAL_INTS, table === "int" ? FROM_DECAL_INTS : {}];
    const subject = /^\s*\d{1,5}\s*$/.test(key) ? `${table}:${Number(key)}` : renamed[Number(key) - first];
    return [subject ? { subject, test, value } : unknown(`Decal's property ${key}`)];
  };
/** @type {(table: string) => (lines: string[]) => Condition[]} */
const keyedBuffed = (table) => (lines) =>
  keyed(
    table,
    "≥",
  )(lines).map((it) => ({
    ...it,
    subject: it.subject.replace("int:", "buffedInt:").replace("float:", "buffedFloat:"),
  }));
/** @type {(subject: string, test: string) => (lines: string[]) => Condition[]} */
const plain =
  (subject, test) =>
  ([value]) => [{ subject, test, value }];
/** @type {(what: string) => () => Condition[]} */
const unjudged = (what) => () => [unknown(what)];

/**
 * Each type of requirement: how many lines it has, and the conditions that those stand for.
 * @type {Record<number, [number, (lines: string[]) => Condition[]]>}
 */
const REQUIREMENTS = {
  0: [1, plain("spells", "matches")],
  1: [2, keyed("text", "matches")],
  2: [2, keyed("int", "≤")],
  3: [2, keyed("int", "≥")],
  4: [2, keyed("float", "≤")],
  5: [2, keyed("float", "≥")],
  6: [1, unjudged("damage as a percentage")],
  7: [1, plain("kind", "=")],
  8: [1, plain("spellCount", "≥")],
  9: [3, ([value, except, count]) => [{ subject: "spells", test: "matches", value, except, count }]],
  10: [1, plain("lowestDamage", "≥")],
  11: [2, keyed("int", "has bits")],
  12: [2, keyed("int", "=")],
  13: [2, keyed("int", "≠")],
  14: [5, unjudged("a colour")],
  15: [6, unjudged("a colour")],
  16: [6, unjudged("a colour")],
  17: [2, unjudged("a colour")],
  1000: [2, keyed("skill", "≥")],
  1001: [1, plain("freeSlots", "≥")],
  1002: [1, plain("level", "≥")],
  1003: [1, plain("level", "≤")],
  1004: [
    3,
    ([skill, least, most]) => [...keyed("baseSkill", "≥")([least, skill]), ...keyed("baseSkill", "≤")([most, skill])],
  ],
  2000: [1, plain("buffedMeanDamage", "≥")],
  2001: [1, plain("buffedMissileDamage", "≥")],
  2003: [2, keyedBuffed("int")],
  2005: [2, keyedBuffed("float")],
  2006: [1, unjudged("tinkered damage")],
  2007: [1, plain("ratings", "≥")],
  2008: [3, unjudged("what tinkering could reach")],
};
/** The requirement that only says whether its rule is switched off. */
const DISABLED = 9999;
/**
 * 4 reads a scroll, which is left to the player here, and 10 keeps up to a number.
 * @type {Record<number, Action>}
 */
const UTL_ACTIONS = { 0: "leave", 1: "keep", 2: "salvage", 3: "sell", 4: "keep", 10: "keep" };

/**
 * It throws an error that names the line, rather than give a part of a profile.
 * @param {string} text
 * @returns {Profile}
 */
export function readUtl(text) {
  const lines = text.replace(/^\uFEFF/, "").split(/\r\n|\r|\n/);
  let at = 0;
  const line = () => {
    if (at >= lines.length) throw new Error("The file ends in the middle of a rule.");
    return lines[at++];
  };
  /** @type {(what: string, form?: RegExp) => string} */
  const expect = (what, form = /^\d+$/) => {
    const found = line().trim();
    if (!form.test(found)) throw new Error(`Line ${at} should be ${what}, but is "${found.slice(0, 30)}".`);
    return found;
  };

  // The oldest profiles begin with the number of rules, and give no lengths.
  const isOld = expect('"UTL" or a number of rules', /^(UTL|\d+)$/) !== "UTL";
  if (isOld) at--;
  else expect("version 1", /^1$/);

  /** @returns {Rule} */
  function readRule() {
    const [name, expression] = [line(), isOld ? "" : line().trim()];
    const [, action, ...types] = expect("a rule's numbers, such as 0;1;7", /^-?\d+(;\d+)+;?$/)
      .split(";")
      .filter(Boolean)
      .map(Number);
    /** @type {Rule} */
    const rule = { name: name.trim(), on: true, action: UTL_ACTIONS[action] ?? "keep", conditions: [] };
    if (action === 10) rule.upTo = expect("how many to keep");
    if (!(action in UTL_ACTIONS)) rule.conditions.push(unknown(`another plug-in's action ${action}`));
    if (expression) rule.conditions.push(unknown("an expression"));
    for (const type of types) {
      let length = isOld ? 0 : Number(expect("a requirement's length"));
      if (type === DISABLED) {
        rule.on = expect("true or false", /^(true|false)$/i).toLowerCase() === "false" && rule.on;
      } else if (type in REQUIREMENTS) {
        const [count, read] = REQUIREMENTS[type];
        rule.conditions.push(...read(Array.from({ length: count }, line)));
      } else {
        if (isOld) throw new Error(`The rule "${name}" has a requirement of the unknown type ${type}.`);
        // The length counts two characters for the end of each line, however the file was last saved.
        while (length > 0) length -= line().length + 2;
        rule.conditions.push(unknown(`a requirement of type ${type}`));
      }
    }
    return rule;
  }

  const rules = [];
  for (let left = Number(expect("the number of rules")); left > 0; left--) rules.push(readRule());
  // What may follow says how to combine bags of salvage, which this add-on does not do.
  return { version: 1, rules };
}

// 4. The add-on.

/** @type {(name: string, action: Action, ...conditions: [string, string, string][]) => Rule} */
const ruleOf = (name, action, ...conditions) => ({
  name,
  on: true,
  action,
  conditions: conditions.map(([subject, test, value]) => ({ subject, test, value })),
});

/** @type {Profile} */
const STARTER = {
  version: 1,
  rules: [
    ruleOf("Coins", "keep", ["kind", "=", "7"]),
    ruleOf("Trade notes", "keep", ["kind", "=", "15"]),
    ruleOf("Keys", "keep", ["kind", "=", "13"]),
    ruleOf("Rares", "keep", ["did:52", "=", "23308"]),
    ruleOf("Strong cantrips", "keep", ["spells", "matches", "^(Major|Epic|Legendary) "]),
    ruleOf("Ratings", "keep", ["ratings", "≥", "1"]),
    ruleOf("Steel", "salvage", ["int:131", "=", "64"]),
    ruleOf("Iron", "salvage", ["int:131", "=", "61"]),
    ruleOf("Light and dear", "sell", ["valuePerBurden", "≥", "50"], ["int:105", "≥", "1"]),
  ],
};

/** @type {Record<Verdict["action"], { text: string, tone: Portalspace.Tone }>} */
const MARKS = {
  keep: { text: "Keep", tone: "good" },
  salvage: { text: "Salv", tone: "faint" },
  sell: { text: "Sell", tone: "gold" },
  check: { text: "Check", tone: "bad" },
  leave: { text: "", tone: "faint" },
};
const CORPSE = 0x2000;
const MOST_ROWS = 150;
const FUNNEL = "M3.5 4h17L14 12.5V19l-4 2v-8.5z";

/** @param {Verdict} verdict */
const inWords = ({ rule, why }) => (why ? `${rule.name} (${why})` : rule.name);
/** @param {Verdict} verdict */
const isToTake = ({ action }) => action !== "check" && action !== "leave";

/**
 * What the player has worked on, written on or protected is never marked to go.
 * @type {(item: Portalspace.Belonging, properties: Properties) => boolean}
 */
const isCherished = ({ worn, holds }, { ints, bools, strings }) =>
  Boolean(worn || holds || ints[171] || strings[7] || bools[91]);

/** @param {Portalspace.AddOn} game */
export default async function (game) {
  const { server, player } = await game.state();
  const [me, myKey] = [player?.guid ?? 0, `character/${server}/${player?.name}`];
  const mine = {
    version: 1,
    profile: "Starter",
    /** The belongings that are judged: what has been looted, unless the player asks for all. */
    watched: /** @type {number[]} */ ([]),
    .../** @type {object} */ (await game.storage.get(myKey)),
  };
  const window = await game.window({ id: "main", width: 26, height: 27 });

  /** @type {string[]} */
  let profileNames = [];
  let profile = structuredClone(STARTER);

  /** @param {string} name */
  async function useProfile(name) {
    const keys = await game.storage.keys();
    profileNames = keys.filter((it) => it.startsWith("profile/")).map((it) => it.slice("profile/".length));
    if (profileNames.length === 0) return addProfile("Starter", STARTER);
    mine.profile = profileNames.includes(name) ? name : profileNames[0];
    profile = /** @type {Profile} */ (await game.storage.get(`profile/${mine.profile}`));
    page = page === "rule" ? "rules" : page;
    await game.storage.set(myKey, mine);
    await review();
  }

  /**
   * It never takes the place of another.
   * @type {(name: string, added: Profile) => Promise<void>}
   */
  async function addProfile(name, added) {
    let free = name;
    for (let number = 2; profileNames.includes(free); number++) free = `${name} ${number}`;
    await game.storage.set(`profile/${free}`, added);
    await useProfile(free);
  }

  let saving = 0;
  /** @param {() => unknown} change */
  function edit(change) {
    change();
    const [name, edited] = [mine.profile, profile];
    // Typing makes many changes, and a large profile is dear to store.
    clearTimeout(saving);
    saving = setTimeout(async () => {
      await game.storage.set(`profile/${name}`, edited);
      await Promise.all([game.broadcast(name), review()]);
    }, 200);
    return draw();
  }

  // Judging what is at hand.

  /** @typedef {{ item: Portalspace.Belonging, verdict: Verdict }} Judged */
  /** @type {Map<number, Promise<Properties | null>>} */
  const appraisals = new Map();
  /** @type {{ guid: number, name: string, count: number, isCorpse: boolean } | null} */
  let open = null;
  /** @type {Judged[]} */
  let loot = [];
  /** @type {Judged[]} */
  let toGo = [];
  /**
   * For each corpse that has been opened, how much in it is still worth taking.
   * @type {Map<number, number>}
   */
  const corpses = new Map();
  /** @type {Set<number>} */
  const everCarried = new Set();
  /**
   * The container that the window has opened itself for. It does so once.
   * @type {number | undefined}
   */
  let shownFor;
  let [reviews, isTaking, news] = [0, false, ""];

  /** @param {number} guid */
  function appraise(guid) {
    const known = appraisals.get(guid) ?? game.appraise(guid).catch(() => (appraisals.delete(guid), null));
    appraisals.set(guid, known);
    return known;
  }

  /** @returns {Promise<Looter>} */
  async function readLooter() {
    const [sheet, pack] = await Promise.all([game.sheet(), game.contents(me)]);
    const skills = new Map(sheet?.lines.flatMap((it) => ("skill" in it.stat ? [[it.stat.skill, it]] : [])));
    return { level: sheet?.level ?? 0, freeSlots: pack ? pack.capacity - pack.items.length : 0, skills };
  }

  /**
   * The player's own corpse, and the chests and hooks of a house, hold no loot.
   * @param {number | null} guid
   */
  async function lootable(guid) {
    const found = guid === null ? null : await appraise(guid);
    const name = found?.strings[1] ?? "";
    const isOwn =
      name.replace("+", "") === `Corpse of ${player?.name.replace("+", "")}` || /^Storage$|Hook$/.test(name);
    return found && !isOwn ? { guid: found.guid, name, isCorpse: (found.flags & CORPSE) !== 0 } : null;
  }

  /** Judges the open container and the watched belongings again, and shows the outcome. */
  async function review() {
    const turn = ++reviews;
    const [items, { container }, looter] = await Promise.all([game.inventory(), game.state(), readLooter()]);
    const source = await lootable(container);
    const carried = items.filter((it) => it.place !== "container");
    const offered = items.filter((it) => source && it.place === "container" && !everCarried.has(it.guid));
    const watched = carried.filter(
      (it) => mine.watched.includes(it.guid) || loot.some(({ item }) => item.guid === it.guid),
    );
    const properties = new Map(
      await Promise.all(
        [...offered, ...watched].map(async ({ guid }) => /** @type {const} */ ([guid, await appraise(guid)])),
      ),
    );
    // A later review has begun while this one waited for the server.
    if (turn !== reviews) return;

    /** @type {(among: Portalspace.Belonging[], by: Looter) => Judged[]} */
    const judged = (among, by) =>
      among.flatMap((item) => {
        const known = properties.get(item.guid);
        const verdict = known && judge(profile, known, by);
        const isToGo = verdict?.action === "sell" || verdict?.action === "salvage";
        return verdict && !(isToGo && isCherished(item, known)) ? [{ item, verdict }] : [];
      });
    const held = [...carried];
    loot = judged(offered, looter).filter(({ item, verdict: { action, rule } }) => {
      const count = held.filter((it) => it.name === item.name).reduce((sum, it) => sum + it.count, 0);
      const hasEnough = action === "keep" && rule.upTo && count >= numberOf(rule.upTo);
      return action !== "leave" && !hasEnough && held.push(item);
    });
    // Whether there is room for an item no longer matters once it is carried.
    toGo = judged(watched, { ...looter, freeSlots: Infinity }).filter(
      ({ verdict }) => verdict.action === "sell" || verdict.action === "salvage",
    );
    carried.forEach((it) => everCarried.add(it.guid));

    const wasOpen = open?.guid;
    open = source && { ...source, count: offered.length };
    if (open?.isCorpse) corpses.set(open.guid, loot.filter((it) => isToTake(it.verdict)).length);
    if (open && open.guid !== wasOpen) news = "";
    if (loot.length > 0 && shownFor !== open?.guid) {
      [shownFor, page] = [open?.guid, page === "rule" ? page : "loot"];
      await window.open();
    }
    if (!open) shownFor = undefined;
    await watch(watched.map((it) => it.guid));
    await Promise.all([mark(), draw()]);
  }

  /** @param {number[]} guids */
  async function watch(guids) {
    if (String(guids) !== String(mine.watched)) await game.storage.set(myKey, Object.assign(mine, { watched: guids }));
  }

  async function mark() {
    await game.markItems(
      [...loot, ...toGo].map(({ item, verdict }) => ({
        guid: item.guid,
        ...MARKS[verdict.action],
        note: inWords(verdict),
      })),
    );
    const latest = [...corpses].slice(-30);
    await game.markObjects(
      latest.map(([guid, left]) =>
        left > 0 ? { guid, text: `${left} to take`, tone: "good" } : { guid, text: "Looted", tone: "faint" },
      ),
    );
  }

  async function takeAll() {
    [isTaking, news] = [true, ""];
    await draw();
    const wanted = loot.filter((it) => isToTake(it.verdict));
    let taken = 0;
    for (const { item } of wanted) {
      const failure = await take(item.guid);
      if (failure) news = failure.message.replace(/\.?$/, ". ");
      else taken++;
      // One item can be too heavy where the next is not. Anything else ends the looting.
      if (failure && (failure.reason !== "refused" || !open)) break;
    }
    [isTaking, news] = [false, `${news}You took ${taken} of ${wanted.length}.`];
    await review();
  }

  /**
   * The server finds the character busy for a moment after each item.
   * @param {number} guid
   */
  async function take(guid) {
    for (let tries = 1; ; tries++) {
      const failure = await game.act({ do: ["pickUp", guid] }).then(
        () => null,
        (/** @type {Portalspace.Failure} */ it) => it,
      );
      if (failure?.reason !== "busy" || tries === 10) return failure;
      await new Promise((resolve) => setTimeout(resolve, 300));
    }
  }

  /**
   * Ticks items in the pack's window. The player then sells or salvages them there, and the game asks first.
   * @param {Action} action
   */
  async function tick(action) {
    // An item may have been tinkered or inscribed since it was last appraised.
    appraisals.clear();
    await review();
    const guids = toGo.filter((it) => it.verdict.action === action).map((it) => it.item.guid);
    await game.send({ items: { showPack: me } });
    await game.send({ bulk: "unmarkAll" });
    await game.send({ bulk: { mark: guids } });
    news = `${guids.length} ticked in your pack. ${action === "sell" ? "Open a shop, and press Sell there." : "Press Salvage there."}`;
    await draw();
  }

  /** @param {boolean} isAll */
  async function watchPacks(isAll) {
    news = isAll ? "Appraising your packs…" : "";
    await draw();
    await watch(isAll ? (await game.inventory()).filter((it) => it.place === "pack").map((it) => it.guid) : []);
    await review();
    news = "";
    await draw();
  }

  // The window.

  /** @type {"loot" | "packs" | "rules" | "rule" | "delete"} */
  let page = "loot";
  let [edited, filter] = [profile.rules[0], ""];

  /** @param {typeof page} next */
  function turnTo(next) {
    [page, news] = [next, ""];
    return draw();
  }

  /** @type {(judged: Judged) => Portalspace.Widget} */
  const itemCard = ({ item, verdict }) => ({
    column: [
      {
        row: [
          {
            button: item.count > 1 ? `${item.name} × ${item.count}` : item.name,
            look: "link",
            grow: true,
            onClick: () => game.perform("examine", item.guid),
          },
          {
            text: verdict.action === "check" ? "Check it yourself" : ACTIONS[verdict.action],
            tone: MARKS[verdict.action].tone,
          },
        ],
      },
      { text: inWords(verdict), tone: "faint" },
    ],
  });

  /** @returns {Portalspace.Widget[]} */
  function lootPage() {
    const count = loot.filter((it) => isToTake(it.verdict)).length;
    return [
      { id: "summary", text: open ? `${open.name}: ${count} of ${open.count} to take.` : "Open a corpse or a chest." },
      { id: "items", list: loot.slice(0, MOST_ROWS).map(itemCard) },
      {
        id: "take",
        button: isTaking ? "Taking… (Esc stops)" : `Take ${count}`,
        look: "primary",
        disabled: isTaking || count === 0,
        onClick: takeAll,
      },
    ];
  }

  /** @returns {Portalspace.Widget[]} */
  function packsPage() {
    /** @type {(action: Action) => Portalspace.Widget} */
    const ticker = (action) => {
      const count = toGo.filter((it) => it.verdict.action === action).length;
      return {
        id: action,
        button: `Tick ${count} to ${action}`,
        disabled: count === 0,
        grow: true,
        onClick: () => tick(action),
      };
    };
    return [
      {
        text: "What you have looted to sell or salvage. Nothing worn, inscribed, tinkered or retained is marked.",
        tone: "faint",
      },
      { id: "items", list: toGo.slice(0, MOST_ROWS).map(itemCard) },
      { row: [ticker("sell"), ticker("salvage")] },
      {
        row: [
          { id: "judge-all", button: "Judge all that I carry", grow: true, onClick: () => watchPacks(true) },
          { button: "Clear the marks", grow: true, onClick: () => watchPacks(false) },
        ],
      },
    ];
  }

  /** @param {{ name: string, text: string }} file */
  async function importUtl({ name, text }) {
    try {
      await addProfile(name.replace(/\.utl$/i, "").slice(0, 60), readUtl(text));
      const flawed = profile.rules.filter((it) => flawsOf(it).length > 0);
      const names =
        flawed
          .slice(0, 3)
          .map((it) => `"${it.name}"`)
          .join(", ") + (flawed.length > 3 ? ` and ${flawed.length - 3} more` : "");
      news = `Rules imported: ${profile.rules.length}. ${flawed.length > 0 ? `These cannot be judged: ${names}.` : "All can be judged."}`;
    } catch (error) {
      news = `${name} was not imported. ${/** @type {Error} */ (error).message}`;
    }
    await draw();
  }

  /** @param {Rule} rule */
  function openRule(rule) {
    edited = rule;
    return turnTo("rule");
  }

  /** @type {(rule: Rule) => Portalspace.Widget} */
  function ruleRow(rule) {
    const [at, flaws] = [profile.rules.indexOf(rule), flawsOf(rule)];
    /** @type {(button: string, tip: string, to: number) => Portalspace.Widget} */
    const mover = (button, tip, to) => ({
      button,
      tip,
      disabled: !profile.rules[to],
      onClick: () => edit(() => profile.rules.splice(to, 0, ...profile.rules.splice(at, 1))),
    });
    return {
      row: [
        {
          check: "",
          tip: `Use ${rule.name}`,
          value: rule.on,
          onChange: (/** @type {boolean} */ on) => edit(() => (rule.on = on)),
        },
        { button: rule.name || "(no name)", look: "link", grow: true, onClick: () => openRule(rule) },
        flaws.length > 0
          ? { id: "flaw", text: "Cannot be judged", tone: "bad", tip: `It asks about ${flaws.join(", ")}.` }
          : {
              text: rule.action === "keep" && rule.upTo ? `Keep ${rule.upTo}` : ACTIONS[rule.action],
              tone: MARKS[rule.action].tone,
            },
        mover("↑", "Earlier", at - 1),
        mover("↓", "Later", at + 1),
      ],
    };
  }

  /** @returns {Portalspace.Widget[]} */
  function rulesPage() {
    const wordsOf = (/** @type {Rule} */ it) =>
      `${it.name} ${it.action} ${flawsOf(it).length > 0 ? "cannot be judged" : ""}`.toLowerCase();
    const found = profile.rules.filter((it) => wordsOf(it).includes(filter.trim().toLowerCase()));
    const add = () => {
      const rule = ruleOf("New rule", "keep", ["int:19", "≥", "1000"]);
      return edit(() => profile.rules.unshift(rule)).then(() => openRule(rule));
    };
    return [
      {
        row: [
          {
            id: "profile",
            choice: "Profile",
            options: profileNames.map((it) => [it, it]),
            value: mine.profile,
            grow: true,
            onChange: useProfile,
          },
          { id: "import", file: "Import .utl…", accept: ".utl", onChange: importUtl },
          { button: "New", onClick: () => addProfile("My rules", { version: 1, rules: [] }) },
          { id: "delete", button: "Delete", onClick: () => turnTo("delete") },
        ],
      },
      {
        row: [
          {
            id: "filter",
            field: "Find a rule",
            tip: "The first rule that matches an item decides.",
            value: filter,
            grow: true,
            onChange: (/** @type {string} */ it) => ((filter = it), draw()),
          },
          { id: "add-rule", button: "Add a rule", onClick: add },
        ],
      },
      {
        id: "rules",
        list: [
          ...found.slice(0, MOST_ROWS).map(ruleRow),
          found.length > MOST_ROWS && `Search to see the other ${found.length - MOST_ROWS}.`,
        ],
      },
    ];
  }

  /** @type {(condition: Condition) => Portalspace.Widget} */
  function conditionCard(condition) {
    const { subject, test, value, except = "", count = "1" } = condition;
    const set = (/** @type {keyof Condition} */ key) => (/** @type {string} */ it) => edit(() => (condition[key] = it));
    /** @type {Portalspace.Widget} */
    const remove = {
      button: "×",
      tip: "Remove this condition",
      onClick: () => edit(() => (edited.conditions = edited.conditions.filter((it) => it !== condition))),
    };
    if (subject === "unknown")
      return { column: [{ row: [{ text: `Cannot be judged: ${value}.`, tone: "bad", grow: true }, remove] }] };

    const setSubject = (/** @type {string} */ next) => {
      const first = SUBJECTS[next]?.options?.[0][0];
      return edit(() =>
        Object.assign(condition, {
          subject: next,
          test: isText(next) ? "matches" : first ? "=" : "≥",
          value: first ?? "",
        }),
      );
    };
    const subjects = [...new Set([...Object.keys(SUBJECTS), subject])];
    const options = SUBJECTS[subject]?.options;
    return {
      column: [
        {
          row: [
            {
              id: "subject",
              choice: "What to look at",
              options: subjects.map((it) => [it, labelOf(it)]),
              value: subject,
              grow: true,
              onChange: setSubject,
            },
            isText(subject)
              ? "matches"
              : {
                  choice: "How to compare it",
                  options: Object.keys(TESTS).map((it) => [it, it]),
                  value: test,
                  onChange: set("test"),
                },
            remove,
          ],
        },
        options?.some(([number]) => number === value)
          ? { id: "value", choice: "With what", options, value, onChange: set("value") }
          : {
              id: "value",
              field: isText(subject) ? "A pattern, such as Sword|Axe" : "A number",
              value,
              onChange: set("value"),
            },
        subject === "spells" && {
          row: [
            { field: "But not these", value: except, grow: true, onChange: set("except") },
            "at least",
            { field: "How many", value: count, grow: true, onChange: set("count") },
          ],
        },
        flawOf(condition) !== "" && { text: `Cannot be judged: ${flawOf(condition)}.`, tone: "bad" },
      ],
    };
  }

  /** @returns {Portalspace.Widget[]} */
  function rulePage() {
    const set = (/** @type {keyof Rule} */ key) => (/** @type {string} */ it) =>
      edit(() => Object.assign(edited, { [key]: it }));
    return [
      {
        row: [
          { id: "name", field: "The rule's name", value: edited.name, grow: true, onChange: set("name") },
          {
            id: "action",
            choice: "What to do",
            options: Object.entries(ACTIONS),
            value: edited.action,
            onChange: set("action"),
          },
        ],
      },
      edited.action === "keep" && {
        field: "Until I carry so many (or leave it empty)",
        value: edited.upTo ?? "",
        onChange: set("upTo"),
      },
      {
        text: edited.conditions.length > 0 ? "If all of these hold:" : "With no condition, it matches everything.",
        tone: "faint",
      },
      { id: "conditions", list: edited.conditions.slice(0, 60).map(conditionCard) },
      {
        row: [
          {
            button: "Add a condition",
            onClick: () => edit(() => edited.conditions.push({ subject: "int:105", test: "≥", value: "1" })),
          },
          { button: "Delete the rule…", onClick: () => ((doomed = edited), turnTo("delete")) },
          { id: "done", button: "Done", look: "primary", grow: true, onClick: () => turnTo("rules") },
        ],
      },
    ];
  }

  /**
   * The rule that the player is being asked about. With none, it is the whole profile.
   * @type {Rule | null}
   */
  let doomed = null;

  /** @returns {Portalspace.Widget[]} */
  function deletePage() {
    /** @param {boolean} isSure */
    async function answer(isSure) {
      const rule = doomed;
      doomed = null;
      await turnTo("rules");
      if (!isSure) return;
      if (rule) return edit(() => (profile.rules = profile.rules.filter((it) => it !== rule)));
      await game.storage.remove(`profile/${mine.profile}`);
      await useProfile("");
    }
    return [
      doomed
        ? `Delete the rule "${doomed.name}"?`
        : `Delete the profile "${mine.profile}" and its ${profile.rules.length} rules, for all your characters?`,
      {
        row: [
          { button: "Delete", onClick: () => answer(true) },
          { button: "Keep it", look: "primary", grow: true, onClick: () => answer(false) },
        ],
      },
    ];
  }

  function draw() {
    if (page !== "delete") doomed = null;
    /** @type {(id: typeof page, button: string) => Portalspace.Widget} */
    const tab = (id, button) => ({
      id: `to-${id}`,
      button,
      pressed: id === (page === "rule" || page === "delete" ? "rules" : page),
      grow: true,
      onClick: () => turnTo(id),
    });
    const pages = { loot: lootPage, packs: packsPage, rules: rulesPage, rule: rulePage, delete: deletePage };
    return window.show([
      { row: [tab("loot", "Loot"), tab("packs", "My packs"), tab("rules", "Rules")] },
      { id: page, column: pages[page](), grow: true },
      news !== "" && { id: "news", text: news, tone: "gold" },
    ]);
  }

  await game.on("items", async ({ added, changed, removed }) => {
    const touched = [...changed, ...removed];
    touched.forEach((guid) => appraisals.delete(guid));
    if (open || (await game.state()).container !== null || touched.some((guid) => mine.watched.includes(guid))) {
      return review();
    }
    // Each spell burns a component and each shot an arrow, and neither is worth reading all the packs for.
    added.forEach((guid) => everCarried.add(guid));
  });
  await game.on("objects", ({ removed }) => removed.filter((guid) => corpses.delete(guid)).length > 0 && mark());
  await game.on("message", (name) => name === mine.profile && useProfile(mine.profile));
  await game.command("loot", () => (loot.length > 0 && !isTaking ? takeAll() : window.open()));
  await game.button({ label: "Loot rules", icon: FUNNEL, onClick: window.toggle });
  await useProfile(mine.profile);
}
