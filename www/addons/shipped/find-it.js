// ==AddOn==
// @name         Find it
// @version      1.0
// @interface    1
// @description  Remembers what each of your characters carries and stores, and searches it all by name,
// @description  kind, spell or inscription.
// @permissions  read
// @commands     find
// ==/AddOn==

// This add-on shows how to follow events, how to store data, and how to tell the player's other tabs.

/**
 * @typedef {object} Entry one item, as it is remembered
 * @property {number} guid
 * @property {string} name
 * @property {number} count
 * @property {string} place such as "Worn", or the name of a pack
 * @property {string} kind
 * @property {string} [details] its spells and the like, once it has been appraised
 *
 * @typedef {object} Holding what one character carries, or one chest holds
 * @property {1} version
 * @property {string} owner the character who carries it, or who last looked into it
 * @property {string} name
 * @property {number} seen
 * @property {Entry[]} entries
 */

const MOST_SHOWN = 100;
/** ACE's numbers for the properties that are worth searching. */
const [ARMOR_LEVEL, DAMAGE, INSCRIPTION] = [28, 44, 7];
const LENS = "M10.5 4a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13zM15.5 15.5 21 21";

/**
 * The entries that have every word of a query, with their holdings.
 * @param {Holding[]} holdings
 * @param {string} query
 */
export function search(holdings, query) {
  const words =
    query
      .toLowerCase()
      .match(/"[^"]+"|[^\s"]+/g)
      ?.map((it) => it.replaceAll('"', "")) ?? [];
  return holdings.flatMap((holding) =>
    holding.entries
      .filter(({ name, place, kind, details = "" }) => {
        const all = [name, kind, details, place, holding.name].join("\n").toLowerCase();
        return words.every((word) => all.includes(word));
      })
      .map((entry) => ({ entry, holding })),
  );
}

/** @type {(item: Portalspace.Item, properties: Portalspace.Properties) => string} */
function detailsOf({ workmanship }, { ints, strings, spells }) {
  const lines = [
    ints[ARMOR_LEVEL] && `Armor level ${ints[ARMOR_LEVEL]}`,
    ints[DAMAGE] && `Damage ${ints[DAMAGE]}`,
    workmanship && `Workmanship ${Math.round(workmanship * 100) / 100}`,
    ...spells.map((it) => it.name),
    strings[INSCRIPTION] && `“${strings[INSCRIPTION]?.slice(0, 100)}”`,
  ];
  return lines.filter(Boolean).join("\n");
}

/** @param {Portalspace.AddOn} game */
export default async function (game) {
  const [{ server, player }, characters] = await Promise.all([game.state(), game.characters()]);
  // An add-on is never told an account's name. An account is known here by its characters.
  const idOf = (/** @type {Portalspace.Character} */ it) => `${server}/${it.guid}/${it.name}`;
  const account = characters.map(idOf);
  const me = account[characters.findIndex((it) => it.guid === player?.guid)];
  const window = await game.window({ id: "main", width: 27, height: 22 });

  /**
   * By their keys in the storage.
   * @type {Map<string, Holding>}
   */
  const holdings = new Map();
  /**
   * The characters of the accounts that the player has joined.
   * @type {string[]}
   */
  let joined = [];
  let query = "";
  const isJoined = () => account.some((it) => joined.includes(it));

  /** @param {string} key */
  async function load(key) {
    const value = await game.storage.get(key);
    if (key === "joined") joined = /** @type {{ characters: string[] }} */ (value).characters;
    else if (value) holdings.set(key, /** @type {Holding} */ (value));
    else holdings.delete(key);
  }

  /** @type {(key: string, value: object | undefined) => Promise<void>} */
  async function store(key, value) {
    await (value ? game.storage.set(key, value) : game.storage.remove(key));
    await Promise.all([game.broadcast(key), load(key)]);
    await draw();
  }

  /** @param {boolean} isOn */
  const join = (isOn) =>
    store("joined", {
      version: 1,
      characters: [...joined.filter((it) => !account.includes(it)), ...(isOn ? account : [])],
    });

  // Remembering.

  /** @type {Map<number, string>} */
  const details = new Map();
  /** @type {Set<number>} */
  let carriedBefore = new Set();

  /** Stores what is carried and what is in the open chest, and gives the items that have yet to be appraised. */
  async function remember() {
    const [items, { phase, container }] = await Promise.all([game.inventory(), game.state()]);
    if (phase !== "world") return [];
    const names = new Map(items.map((it) => [it.guid, it.name]));
    /** @type {(key: string, name: string, items: Portalspace.Belonging[]) => Promise<void>} */
    const keep = (key, name, held) => {
      const entries = held.map(({ guid, name, count, category, worn, holder }) => {
        return {
          guid,
          name,
          count,
          kind: category,
          place: worn ? "Worn" : (names.get(holder) ?? ""),
          details: details.get(guid),
        };
      });
      return store(key, { version: 1, owner: me, name, seen: Date.now(), entries });
    };
    const carried = items.filter((it) => it.place !== "container");
    await keep(`character/${me}`, player?.name ?? "", carried);

    // A chest counts as the player's own if it is a house's, or if they have put something in it.
    let stored = items.filter((it) => it.place === "container");
    const name =
      container === null
        ? ""
        : await game.appraise(container).then(
            (it) => it.strings[1] ?? "",
            () => "",
          );
    const key = `chest/${server}/${container}`;
    if (name && (holdings.has(key) || /^Storage$|Hook$/.test(name) || stored.some((it) => carriedBefore.has(it.guid))))
      await keep(key, name, stored);
    else stored = [];
    carriedBefore = new Set(carried.map((it) => it.guid));
    return [...carried, ...stored].filter((it) => !details.has(it.guid) && (it.magical || it.workmanship !== null));
  }

  let [isRemembering, isStale] = [false, false];
  /** However many changes come, only one of these runs at a time, and the last change is not missed. */
  async function follow() {
    isStale = true;
    if (isRemembering) return;
    isRemembering = true;
    while (isStale) {
      isStale = false;
      const unknown = (await remember()).slice(0, 50);
      await Promise.all(
        unknown.map(async (it) =>
          details.set(
            it.guid,
            await game.appraise(it.guid).then(
              (all) => detailsOf(it, all),
              () => "",
            ),
          ),
        ),
      );
      isStale ||= unknown.length > 0;
      await new Promise((resolve) => setTimeout(resolve, 500));
    }
    isRemembering = false;
  }

  // The window.

  /** @param {number} guid */
  async function showInPack(guid) {
    const item = (await game.inventory()).find((it) => it.guid === guid);
    if (!item) return;
    await game.send({ items: { showPack: item.holder } });
    await game.select(guid);
  }

  /** @type {(found: { entry: Entry, holding: Holding }) => Portalspace.Widget} */
  function row({ entry: { guid, name, count, place, details }, holding }) {
    const label = count > 1 ? `${name} × ${count.toLocaleString("en")}` : name;
    const tip = `${label}\n${details ? `${details}\n` : ""}Seen ${new Date(holding.seen).toLocaleString()}`;
    return {
      row: [
        holding === holdings.get(`character/${me}`)
          ? { button: label, look: "link", tip, grow: true, onClick: () => showInPack(guid) }
          : { text: label, tip, grow: true },
        { text: place ? `${holding.name}, ${place}` : holding.name, tone: "faint" },
      ],
    };
  }

  /** @type {(held: [string, Holding]) => Portalspace.Widget} */
  const overview = ([key, { name, entries, seen }]) => ({
    row: [
      { text: name, grow: true },
      { text: `${entries.length} items, seen ${new Date(seen).toLocaleDateString()}`, tone: "faint" },
      key !== `character/${me}` && {
        button: "Forget",
        tip: "It is remembered again when you next see it.",
        onClick: () => store(key, undefined),
      },
    ],
  });

  function draw() {
    const owners = isJoined() ? [...account, ...joined] : account;
    const visible = [...holdings].filter(([, it]) => owners.includes(it.owner));
    const found = query.trim()
      ? search(
          visible.map(([, it]) => it),
          query,
        )
      : null;
    const pieces = found?.reduce((sum, it) => sum + it.entry.count, 0) ?? 0;
    const summary = found
      ? `${found.length} found${pieces > found.length ? `, ${pieces.toLocaleString("en")} with their stacks` : ""}.${found.length > MOST_SHOWN ? ` The first ${MOST_SHOWN} are shown.` : ""}`
      : "Play each character once, and open your house's chests, to have them remembered.";
    return window.show([
      { id: "query", field: "Name, kind, spell or inscription", value: query, onChange: find },
      { id: "summary", text: summary, tone: "faint" },
      { id: "found", list: found ? found.slice(0, MOST_SHOWN).map(row) : visible.map(overview) },
      {
        id: "join",
        check: "Join this account with my others",
        tip: "Accounts that both have this ticked can search each other's items, in this browser.",
        value: isJoined(),
        onChange: join,
      },
    ]);
  }

  /** @param {string} words */
  function find(words) {
    query = words;
    return draw();
  }

  await Promise.all((await game.storage.keys()).map(load));
  for (const { entries } of holdings.values()) {
    for (const { guid, details: known } of entries) if (known !== undefined) details.set(guid, known);
  }
  // The account may have gained a character since it was joined.
  if (isJoined()) await join(true);

  await game.on("message", (key) => load(String(key)).then(draw));
  await game.on("items", ({ changed }) => {
    changed.forEach((guid) => details.delete(guid));
    return follow();
  });
  await game.command("find", (words) => Promise.all([find(words), window.open()]));
  await game.button({ label: "Find it", icon: LENS, onClick: window.toggle });
  await follow();
}
