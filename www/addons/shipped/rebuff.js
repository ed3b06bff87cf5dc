// ==AddOn==
// @name         Rebuff
// @version      1.0
// @interface    1
// @description  Casts the best buffs that you know for your trained skills and your armour, where they
// @description  are missing or about to end. Esc or a step stops it.
// @permissions  read, cast, items
// @commands     rebuff
// ==/AddOn==

// This add-on shows how to await actions, and what to do about each way in which they fail.
// It asks to move items only so that it can take up a wand, and then your weapon again.

/**
 * @typedef {Portalspace.Spell} Spell
 * @typedef {keyof typeof GROUPS} Group
 *
 * @typedef {object} Family the known spells of one category, of which only one counts at a time
 * @property {Spell[]} spells the strongest first
 * @property {Group} group
 * @property {string[]} serves the lines of the character sheet that it is good for, if it is for any
 *
 * @typedef {object} Buff a family, and how things stand with it
 * @property {Family} family
 * @property {Spell} [spell] the best that can be cast now
 * @property {string} [obstacle] why none can
 * @property {number} secondsLeft of one that is at least as strong
 * @property {boolean} hasAny one is in force on the character, perhaps a weaker
 * @property {boolean} isDue
 *
 * @typedef {Partial<Record<Group, Portalspace.Properties[]>>} Gear the pieces that take spells, for the armour and the shield
 */

const GROUPS = {
  attributes: "Attributes",
  skills: "Skills",
  life: "Protections",
  weapon: "Weapon",
  armor: "Armour",
  shield: "Shield",
  other: "Others",
};
const SCHOOL_SKILLS = new Map([
  ["Creature", "Creature Enchantment"],
  ["Life", "Life Magic"],
  ["Item", "Item Enchantment"],
]);
/** These go first, since they make the rest easier to cast, and may bring a higher level within reach. */
const FIRST = ["Creature Enchantment", "Focus", "Self", "Mana Conversion", "Life Magic", "Item Enchantment"];
const WEAPON_SKILLS = ["Heavy Weapons", "Light Weapons", "Finesse Weapons", "Two Handed Combat", "Missile Weapons"];

/**
 * Spells that are not named after what they raise.
 * @type {[RegExp, string[]][]}
 */
const ALIASES = [
  [/Willpower/, ["Self"]],
  [/Invulnerability/, ["Melee Defense"]],
  [/Impregnability/, ["Missile Defense"]],
  [/Magic Resistance/, ["Magic Defense"]],
  [/Arcane Enlightenment/, ["Arcane Lore"]],
  [/Monster Attunement/, ["Assess Creature"]],
  [/Person Attunement/, ["Assess Person"]],
  [/Sprint/, ["Run"]],
  [/Fealty/, ["Loyalty"]],
  [/Blood Drinker|Infected Caress|Heart Seeker|Elysa's Sight|Swift Killer|Atlan's Alacrity/, WEAPON_SKILLS],
  [/Spirit Drinker|Spirit Caress/, ["War Magic", "Void Magic"]],
  [/Hermetic Link|Mystic's Blessing/, ["Mana Conversion"]],
];
const FOR_ARMOR = /Impenetrability|Brogard's Defiance|\bBane\b/;
const STAMINA_TO_MANA = /Stamina to Mana Self|Meditative Trance/;
const REVITALIZE = /Revitalize Self|Robustification/;

/** What lasts less is meant for the middle of a fight. */
const SHORTEST_SECONDS = 120;
/** Each try burns components, so a spell that has fizzled this often is passed over. */
const MOST_TRIES = 5;
/** @type {Portalspace.Control[]} */
const STOP_KEYS = [
  "cancel",
  "stop",
  "forward",
  "backward",
  "sidestepLeft",
  "sidestepRight",
  "turnLeft",
  "turnRight",
  "autorun",
  "jump",
];
/** The property that is 9999 on what takes no spell. */
const RESIST_MAGIC = 36;
const WAND = "M5 20 15 10M17 3v3M17 10v3M12 8h2M20 8h2M13.5 4.5l1.5 1.5M20.5 4.5 19 6M20.5 11.5 19 10";

/**
 * Sorts the spellbook into families. It goes by the spells' words, so a server's own spells are found too.
 * @param {Spell[]} spells
 * @param {Portalspace.SheetLine[]} lines
 * @param {(spell: number) => Promise<string | null>} describe
 * @returns {Promise<Family[]>}
 */
export async function findFamilies(spells, lines, describe) {
  /** @type {Map<number, Spell[]>} */
  const categories = new Map();
  for (const spell of spells) {
    const fits = spell.target === "caster" || (spell.school === "Item" && FOR_ARMOR.test(spell.name));
    if (fits && spell.beneficial && spell.seconds >= SHORTEST_SECONDS && SCHOOL_SKILLS.has(spell.school)) {
      categories.set(spell.category, [...(categories.get(spell.category) ?? []), spell]);
    }
  }
  // "Magic Item Tinkering" must be tried before "Item Tinkering".
  const figures = lines.filter((it) => !("vital" in it.stat)).sort((a, b) => b.name.length - a.name.length);
  /** @type {Family[]} */
  const families = await Promise.all(
    [...categories.values()].map(async (members) => {
      members.sort((a, b) => b.power - a.power || b.seconds - a.seconds || a.id - b.id);
      // The lowest level has the plainest name.
      const { id, name, school, target } = members[members.length - 1];
      const words = `${name.replace(/ Self\b/, "")}. ${await describe(id)}`;
      const named = school === "Item" ? undefined : figures.find((it) => words.includes(it.name.replace(/s$/, "")));
      const serves = ALIASES.find(([alias]) => alias.test(name))?.[1] ?? (named ? [named.name] : []);
      const line = figures.find((it) => it.name === serves[0]);
      /** @type {Group} */
      let group = school === "Life" ? "life" : "other";
      if (school === "Item") group = target === "caster" ? "weapon" : "armor";
      else if (line) group = "attribute" in line.stat ? "attributes" : "skills";
      return { spells: members, group, serves };
    }),
  );
  // The shield is put away for the wand, where a spell for the armour does not reach it.
  families.push(
    ...families.filter((it) => it.group === "armor").map((it) => ({ ...it, group: /** @type {const} */ ("shield") })),
  );
  /** @param {Family} family */
  const rank = ({ serves, group }) =>
    group !== "weapon" && FIRST.includes(serves[0])
      ? FIRST.indexOf(serves[0])
      : FIRST.length + Object.keys(GROUPS).indexOf(group);
  return families.sort((a, b) => rank(a) - rank(b));
}

/** @param {Family} family */
const idOf = ({ group, spells }) => `${group}/${spells[0].category}`;
/** @param {number} milliseconds */
const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
/** @param {unknown} error */
const asFailure = (error) => /** @type {Portalspace.Failure} */ (error);

/** @param {Portalspace.AddOn} game */
export default async function (game) {
  const { server, player } = await game.state();
  const key = `${server}/${player?.name}`;
  const saved = {
    version: 1,
    /** A buff is cast again when it has less than this left. */
    minutes: 5,
    /** How far the skill must be above a spell's difficulty. At 25, about one cast in seven fizzles. */
    margin: 25,
    groupsOff: /** @type {string[]} */ (["other"]),
    familiesOff: /** @type {string[]} */ ([]),
    /** When each family's spell on the armour or the shield ends. The server does not say. */
    gearEnds: /** @type {Record<string, number>} */ ({}),
    .../** @type {object} */ (await game.storage.get(key)),
  };
  const window = await game.window({ id: "main", width: 23, height: 25 });

  /** @type {Family[]} */
  let families = [];
  /** @type {Spell[]} */
  let spellbook = [];
  /** @type {Buff[]} */
  let buffs = [];
  /** @type {{ cast: number, doing: string, isStopping: boolean } | null} */
  let run = null;
  let lastWord = "";

  // Working out what to cast.

  async function readSpellbook() {
    spellbook = await game.spells();
    families = await findFamilies(spellbook, (await game.sheet())?.lines ?? [], game.spellDescription);
  }

  /** Gives a function that picks the strongest of some spells that the character can cast just now. */
  async function chooser() {
    const [sheet, { player }, needsComponents] = await Promise.all([
      game.sheet(),
      game.state(),
      game.needsComponents(),
    ]);
    /** @param {Spell[]} spells */
    return async (spells) => {
      let obstacle = "Too hard";
      for (const spell of spells) {
        const skill = sheet?.lines.find((it) => it.name === SCHOOL_SKILLS.get(spell.school));
        if (!skill || skill.expertise === "untrained") break;
        if (skill.current < spell.power + (spell.level > 1 ? saved.margin : 0) || spell.mana > (player?.mana.max ?? 0))
          continue;
        const lacking = needsComponents && (await game.components(spell.id)).find((it) => it.carried < it.needed);
        if (!lacking) return { spell };
        obstacle = `No ${lacking.name}`;
      }
      return { obstacle };
    };
  }

  /**
   * @param {number} [shield] its guid, if it has been put away
   * @returns {Promise<Gear>}
   */
  async function readGear(shield) {
    const [all, offHand] = await Promise.all([game.inventory(), game.worn("shield")]);
    const pieces = all.filter((it) => (it.worn || it.guid === shield) && ["armor", "clothing"].includes(it.category));
    const appraised = await Promise.all(pieces.map((it) => game.appraise(it.guid).catch(() => null)));
    const enchantable = appraised.filter((it) => it !== null).filter((it) => (it.ints[RESIST_MAGIC] ?? 0) < 9999);
    const isShield = (/** @type {Portalspace.Properties} */ it) => it.guid === (shield ?? offHand?.guid);
    return { armor: enchantable.filter((it) => !isShield(it)), shield: enchantable.filter(isShield) };
  }

  /** @param {Gear} gear */
  async function plan(gear) {
    const [choose, sheet, inForce] = await Promise.all([chooser(), game.sheet(), game.enchantments()]);
    const isTrained = (/** @type {string} */ name) =>
      sheet?.lines.some((it) => it.name === name && it.expertise !== "untrained");
    const useful = families
      .filter(
        ({ group, spells }) => !saved.groupsOff.includes(group) && isTrained(SCHOOL_SKILLS.get(spells[0].school) ?? ""),
      )
      .filter(({ group, serves }) => gear[group]?.length !== 0 && (serves.length === 0 || serves.some(isTrained)));
    buffs = await Promise.all(
      useful.map(async (family) => {
        const { spell, obstacle } = await choose(family.spells);
        const { category, seconds } = family.spells[0];
        const isAsStrong = (/** @type {{ category: number, power: number }} */ it) =>
          it.category === category && it.power >= (spell?.power ?? 0);
        let secondsLeft = Math.max(0, ...inForce.filter(isAsStrong).map((it) => it.secondsLeft ?? Infinity));
        if (gear[family.group]?.every((piece) => piece.enchantments.some(isAsStrong))) {
          secondsLeft = Math.max(0, ((saved.gearEnds[idOf(family)] ?? Infinity) - Date.now()) / 1000);
        }
        const isEnding = secondsLeft < Math.min(saved.minutes * 60, (spell?.seconds ?? seconds) / 2);
        const hasAny = inForce.some((it) => it.category === category);
        return {
          family,
          spell,
          obstacle,
          secondsLeft,
          hasAny,
          isDue: isEnding && !saved.familiesOff.includes(idOf(family)),
        };
      }),
    );
    await draw();
  }

  // Casting it.

  /**
   * Tries an action again while it fails for a reason that passes.
   * @param {Portalspace.Command} command
   */
  async function persist(command) {
    for (let tries = 1; ; tries++) {
      try {
        return await game.act(command);
      } catch (error) {
        const { reason } = asFailure(error);
        if (tries === MOST_TRIES || (reason !== "busy" && (reason !== "fizzled" || run?.isStopping))) throw error;
        if (reason === "busy") await pause(600);
      }
    }
  }

  /**
   * @param {Spell} spell
   * @param {number} target a spell for armour that is cast on oneself goes to every piece that is worn
   */
  async function cast(spell, target = player?.guid ?? 0) {
    await tell(spell.name);
    await persist({ castOn: [spell.id, target] });
  }

  /**
   * Turns stamina into mana if the character can, and otherwise waits for it.
   * @param {number} wanted
   */
  async function gatherMana(wanted) {
    const known = (/** @type {RegExp} */ name) =>
      spellbook.filter((it) => name.test(it.name)).sort((a, b) => b.power - a.power);
    for (let casts = 0; run && !run.isStopping;) {
      const [choose, { player }] = await Promise.all([chooser(), game.state()]);
      if (!player) return;
      const { mana, stamina } = player;
      const [{ spell: convert }, { spell: revitalize }] = await Promise.all([
        choose(known(STAMINA_TO_MANA)),
        choose(known(REVITALIZE)),
      ]);
      // Enough is kept back to cast those two.
      if (mana.current >= Math.min(wanted + (convert ? convert.mana + (revitalize?.mana ?? 0) : 0), mana.max)) return;
      const help = convert && (stamina.current > stamina.max / 2 ? convert : revitalize);
      if (help && help.mana <= mana.current && casts++ < MOST_TRIES) {
        await cast(help).catch(passOver(help));
      } else if (mana.current >= wanted) {
        return;
      } else {
        await tell(`Waiting for mana: ${mana.current} of ${wanted}`);
        await pause(500);
      }
    }
  }

  /**
   * A spell that fails is named and left out. An interruption ends the whole run.
   * @param {Spell} spell
   */
  const passOver = (spell) => async (/** @type {unknown} */ error) => {
    const { reason, message } = asFailure(error);
    if (!["fizzled", "refused", "noComponents", "noMana"].includes(reason)) throw error;
    await game.print(message.includes(spell.name) ? message : `${spell.name}: ${message}`);
  };

  /** Gives what was put away for it. */
  async function takeUpWand() {
    const held = await Promise.all([game.worn("weapon"), game.worn("shield")]);
    if (held[0]?.category === "caster") return [];
    // The cheapest is the least likely to ask for a skill that the character lacks.
    const [wand] = (await game.inventory())
      .filter((it) => it.place === "pack" && it.category === "caster")
      .sort((a, b) => a.value - b.value);
    if (!wand) throw new Error("You have no wand");
    await tell(`Taking up ${wand.name}`);
    await persist({ items: { move: { item: wand.guid, to: "body" } } });
    return held;
  }

  /**
   * @param {NonNullable<typeof run>} progress
   * @param {number} [shield]
   */
  async function castAll(progress, shield) {
    let gear = await readGear(shield);
    /** @type {Map<Family, Spell>} */
    const tried = new Map();
    while (!progress.isStopping) {
      // The plan is made again after each spell, since the last may have raised a skill.
      await plan(gear);
      const due = buffs.filter(
        ({ isDue, spell, family }) => isDue && spell && spell.power > (tried.get(family)?.power ?? -1),
      );
      // What was cast before the skill rose is cast again at the end, at its final level.
      const next = due.find((it) => !tried.has(it.family)) ?? due[0];
      if (!next?.spell) return;
      const { spell, family } = next;
      tried.set(family, spell);
      await gatherMana(spell.mana);
      if (progress.isStopping) return;
      if (!(await cast(spell, family.group === "shield" ? shield : undefined).then(() => true, passOver(spell))))
        continue;
      progress.cast++;
      if (family.group in gear) {
        saved.gearEnds[idOf(family)] = Date.now() + spell.seconds * 1000;
        await game.storage.set(key, saved);
        gear = await readGear(shield);
      }
    }
  }

  async function startOrStop() {
    if (run) return void (run.isStopping = true);
    run = { cast: 0, doing: "Looking at your spells", isStopping: false };
    const progress = run;
    let ending = "";
    try {
      await survey();
      if (buffs.some((it) => it.isDue && it.spell)) {
        const { stance } = await game.state();
        const putAway = await takeUpWand();
        await castAll(progress, putAway[1]?.guid).finally(() => restore(stance, putAway));
      }
    } catch (error) {
      if (asFailure(error).reason === "interrupted") progress.isStopping = true;
      else ending = ` ${asFailure(error).message.replace(/\.?$/, ".")}`;
    }
    run = null;
    await plan(await readGear());
    const left = buffs.filter((it) => it.isDue).length;
    const done = `${progress.isStopping ? "Stopped after" : "Cast"} ${progress.cast} ${progress.cast === 1 ? "buff" : "buffs"}.`;
    lastWord =
      progress.cast + left === 0 && !ending
        ? "Nothing needs casting."
        : `${done}${left > 0 ? ` ${left} still missing.` : ""}${ending}`;
    await Promise.all([game.print(lastWord), draw()]);
  }

  /**
   * @param {Portalspace.Stance | null} stance
   * @param {(Portalspace.Item | null)[]} putAway the weapon, and what the other hand held
   */
  async function restore(stance, [weapon, offHand]) {
    await tell("Putting things back");
    if (stance === "peace" && (await game.state()).stance === "magic") await game.tap("toggleCombat");
    if (weapon) await persist({ items: { move: { item: weapon.guid, to: { slot: "weapon" } } } });
    if (offHand) await persist({ items: { move: { item: offHand.guid, to: { slot: "shield" } } } });
  }

  // The window.

  async function survey() {
    await readSpellbook();
    await plan(await readGear());
  }

  /** @param {string} doing */
  function tell(doing) {
    if (run) run.doing = doing;
    return draw();
  }

  /** @param {Partial<typeof saved>} changes */
  async function change(changes) {
    await game.storage.set(key, Object.assign(saved, changes));
    await plan(await readGear());
  }

  /** @type {<T>(list: T[], entry: T, isIn: boolean) => T[]} */
  const withOrWithout = (list, entry, isIn) => [...list.filter((it) => it !== entry), ...(isIn ? [entry] : [])];

  /** @type {(buff: Buff) => Portalspace.Widget} */
  function row({ family, spell, obstacle, secondsLeft, hasAny, isDue }) {
    const { name } = spell ?? family.spells[family.spells.length - 1];
    const left =
      secondsLeft === Infinity
        ? "In force"
        : secondsLeft > 0
          ? `${Math.ceil(secondsLeft / 60)} min`
          : hasAny
            ? "Weaker"
            : "Missing";
    const onChange = (/** @type {boolean} */ on) =>
      change({ familiesOff: withOrWithout(saved.familiesOff, idOf(family), !on) });
    return {
      row: [
        {
          check: family.group === "shield" ? `${name} (shield)` : name,
          value: !saved.familiesOff.includes(idOf(family)),
          onChange,
          grow: true,
        },
        isDue && obstacle ? { text: obstacle, tone: "bad" } : { text: left, tone: isDue ? "gold" : "faint" },
      ],
    };
  }

  function draw() {
    const due = buffs.filter((it) => it.isDue && it.spell).length;
    /** @type {Portalspace.Widget[]} */
    const groups = Object.entries(GROUPS).map(([group, check]) => ({
      check,
      value: !saved.groupsOff.includes(group),
      onChange: (/** @type {boolean} */ on) => change({ groupsOff: withOrWithout(saved.groupsOff, group, !on) }),
    }));
    return window.show([
      {
        row: [
          run
            ? { id: "doing", bar: run.doing, share: run.cast / (run.cast + due || 1), grow: true }
            : { id: "summary", text: lastWord || `${due} of ${buffs.length} buffs to cast.`, grow: true },
          { id: "start", button: run ? "Stop (Esc)" : "Rebuff", look: "primary", onClick: startOrStop },
        ],
      },
      {
        id: "buffs",
        list:
          buffs.length > 0 ? buffs.map(row) : ["You know no buff of these kinds in a school that you have trained."],
      },
      { id: "groups", row: groups.slice(0, 3) },
      { row: groups.slice(3) },
      {
        row: [
          {
            id: "minutes",
            choice: "When to cast a buff again",
            options: [2, 5, 10, 20, 30].map((it) => [String(it), `Under ${it} min left`]),
            value: String(saved.minutes),
            onChange: (/** @type {string} */ it) => change({ minutes: Number(it) }),
            grow: true,
          },
          {
            choice: "Which level to cast",
            options: [
              ["0", "Highest level"],
              ["25", "Few fizzles"],
              ["50", "Hardly a fizzle"],
            ],
            value: String(saved.margin),
            onChange: (/** @type {string} */ it) => change({ margin: Number(it) }),
            grow: true,
          },
        ],
      },
    ]);
  }

  await game.on("control", ({ control }) => run && STOP_KEYS.includes(control) && (run.isStopping = true));
  await game.command("rebuff", () => Promise.all([window.open(), startOrStop()]));
  await game.button({
    label: "Rebuff",
    icon: WAND,
    async onClick() {
      lastWord = "";
      await window.toggle();
      if (!run) await survey();
    },
  });
  // The times run down, and spells wear off, while the window is being looked at.
  const refresh = async () => !run && (await window.isOpen()) && plan(await readGear());
  await game.on("enchantments", refresh);
  setInterval(refresh, 30_000);
}
