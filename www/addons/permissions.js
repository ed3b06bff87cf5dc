// What each call and event of `window.portalspace` needs of an add-on. Whatever is missing here is
// refused, so a new call stays closed to add-ons until it has been given a line.

/**
 * A name and its meaning, for the player who is asked.
 * @type {Record<Portalspace.Permission, { name: string, meaning: string }>}
 */
export const PERMISSIONS = {
  read: {
    name: "Read the game",
    meaning: "See your characters, their belongings and what is around them, and select and examine things.",
  },
  chat: { name: "Read chat", meaning: "See all that comes into your chat log, private tells too." },
  speak: { name: "Speak", meaning: "Talk and send tells in your name. It could tell others whatever it can read." },
  move: {
    name: "Move",
    meaning: "Walk, jump and recall, and use what stands in the world, such as doors, corpses and portals.",
  },
  cast: { name: "Cast", meaning: "Cast spells that do no harm, which uses mana and components." },
  fight: { name: "Fight", meaning: "Attack with weapons and spells. Most servers forbid fighting while you are away." },
  items: { name: "Move items", meaning: "Pick up, wear, rearrange and use items. Some are used up by that." },
  give: {
    name: "Give things away",
    meaning: "Give, drop, store, trade, sell and salvage your items, and spend your money.",
  },
};

/**
 * A call that only reads needs `read`. One that acts is short for the commands that its function gives, and
 * the game says what each of those needs at that moment (crates/game/src/session/permissions.rs).
 * @typedef {"read" | ((...args: never[]) => Portalspace.Command[])} Rule
 * @type {Record<Exclude<keyof Portalspace.Api, Portalspace.Withheld | "version" | "on" | "off">, Rule>}
 */
export const CALLS = {
  appraise: "read",
  barber: "read",
  book: "read",
  career: "read",
  characters: "read",
  chess: "read",
  circle: "read",
  components: "read",
  contents: "read",
  contracts: "read",
  coordinates: "read",
  enchantments: "read",
  examination: "read",
  housing: "read",
  inventory: "read",
  load: "read",
  marked: "read",
  mayTeleport: "read",
  needsComponents: "read",
  objects: "read",
  pick: "read",
  popup: "read",
  prefers: "read",
  price: "read",
  question: "read",
  radar: "read",
  salvage: "read",
  sheet: "read",
  shop: "read",
  shortcuts: "read",
  sound: "read",
  spellBar: "read",
  spellDescription: "read",
  spells: "read",
  state: "read",
  stats: "read",
  titles: "read",
  trade: "read",
  verbs: "read",
  worn: "read",

  act: (command) => [command],
  cast: (cast) => [{ cast }],
  close: (close) => [{ close }],
  face: (face) => [{ face }],
  perform: (verb, guid) => [{ do: [verb, guid] }],
  press: (press) => [{ press }],
  recall: () => ["recall"],
  release: (release) => [{ release }],
  say: (say) => [{ say }],
  select: (select) => [{ select }],
  send: (command) => [command],
  setPower: (setPower) => [{ setPower }],
  tap: (control) => [{ press: control }, { release: control }],
  use: (activate) => [{ activate }],
};

/** @type {Record<Exclude<keyof Portalspace.Events, "trace">, Portalspace.Permission>} */
export const EVENTS = {
  chat: "chat",
  control: "read",
  enchantments: "read",
  items: "read",
  objects: "read",
  phase: "read",
  received: "read",
  selection: "read",
  sent: "read",
  status: "read",
  toast: "read",
  vitals: "read",
};
