// The types of `window.portalspace`. docs/scripting.md is its manual.

declare namespace Portalspace {
  type Guid = number;
  /** Metres east, north and up, in the coordinates of the landblock of the `cell` beside it. */
  type Point = [x: number, y: number, z: number];
  type Phase = "login" | "connecting" | "characters" | "loading" | "world" | "ended";
  type Kind =
    | "player" | "monster" | "npc" | "door" | "portal" | "lifestone" | "corpse" | "container" | "item" | "fixture";
  type Verb = "use" | "useOn" | "pickUp" | "attack" | "wield" | "unwield" | "drop" | "examine"
    | "buy" | "sell" | "trade" | "offer" | "salvage";
  type Panel =
    | "inventory" | "container" | "examine" | "book" | "vendor" | "trade" | "salvage"
    | "sheet" | "spellbook" | "social" | "map" | "options" | "keys" | "debug" | "menu";
  type ChatKind =
    | "speech" | "tell" | "emote" | "fellowship" | "allegiance" | "channel"
    | "system" | "advancement" | "craft" | "combat" | "hurt" | "magic" | "error";
  type Control =
    | "forward" | "backward" | "sidestepLeft" | "sidestepRight" | "turnLeft" | "turnRight"
    | "walk" | "autorun" | "stop" | "jump" | "wave"
    | "select" | "selectAndUse" | "menu" | "use" | "pickUp" | "examine" | "nextMonster" | "cancel"
    | "toggleCombat" | "attackLow" | "attackMedium" | "attackHigh" | "lessPower" | "morePower"
    | `shortcut${1 | 2 | 3 | 4 | 5 | 6 | 7 | 8 | 9}`
    | "zoomIn" | "zoomOut" | "orbitLeft" | "orbitRight" | "orbitUp" | "orbitDown"
    | "resetCamera" | "firstPerson" | "freeCamera"
    | "chat" | "inventory" | "sheet" | "spellbook" | "social" | "map" | "options" | "keys" | "debug";

  /** Whatever a panel can ask of the game. */
  type Command =
    | "logOff" | "disconnect" | "recall" | "releaseAll"
    | { social: Social } | { answer: [id: number, yes: boolean] } | { book: Reading } | { inscribe: string }
    | { items: ItemCommand }
    | { enter: Guid } | { delete: Guid } | { restore: Guid }
    | { createCharacter: { name: string; sex: "male" | "female" } } | { design: DesignCommand }
    | { raise: { stat: Stat; points: number } } | { train: number } | { spells: SpellCommand }
    | { press: Control } | { release: Control } | { face: number }
    | { select: Guid | null } | { activate: Guid } | { do: [Verb, Guid] } | { close: Panel }
    | { say: string } | { cast: number } | { setPower: number } | { setRepeat: boolean };

  interface Options {
    quality: "low" | "medium" | "high" | null;
    /** Each from 0 to 1. */
    volumes: { master: number; effects: number; ambient: number };
    /** From 0.75 to 1.5. */
    interfaceScale: number;
    hintsDismissed: boolean;
    bindings: { preset: "modern" | "classic"; changed: Partial<Record<Control, string[]>> };
    /** The top left corners of moved panels, by id, as shares of the screen. */
    places: Record<string, [x: number, y: number]>;
  }

  type Social =
    | { found: string } | { recruit: Guid } | { dismiss: Guid } | { makeLeader: Guid } | { setOpen: boolean }
    | "leave" | "disband" | { swear: Guid } | { break: Guid }
    | { addFriend: string } | { removeFriend: Guid } | { squelch: string } | { unsquelch: Guid }
    | { prefer: [Preference, boolean] };
  type Preference =
    | "ignoreAllegiance" | "ignoreFellowship" | "acceptFellowship" | "ignoreTrade" | "acceptGifts" | "acceptLooting"
    | "shareExperience" | "shareLoot" | "askBeforeCrafting" | "showAllegianceLogins" | "appearOffline" | "deceive"
    | `hear${"Allegiance" | "General" | "Trade" | "Lfg" | "Roleplay" | "Society"}`
    | `show${"Birth" | "Age" | "Deaths" | "Helm" | "Cloak"}`;
  /** Pages count from 0. */
  type Reading = { turnTo: number } | { write: string } | "addPage" | "tearOut";

  interface Circle {
    fellowship: {
      name: string; leader: Guid; open: boolean; sharesExperience: boolean; sharesEvenly: boolean;
      /** Vitals are kept fresh only while the social window is open. */
      fellows: { guid: Guid; name: string; level: number; vitals: [Gauge, Gauge, Gauge] }[];
    } | null;
    allegiance: {
      name: string; members: number; followers: number;
      monarch: Member; patron: Member | null; own: Member; vassals: Member[];
    } | null;
    friends: { guid: Guid; name: string; online: boolean }[];
    squelched: { guid: Guid; name: string; extent: string }[];
  }

  interface Member {
    guid: Guid; name: string; rank: number; level: number | null; online: boolean; passedUp: number;
  }

  interface Examination {
    guid: Guid; name: string; summary: string;
    facts: [label: string, value: string][];
    /** `improved` is null unless an enchantment has changed the figure. */
    sections: { title: string; rows: { label: string; value: string; improved: boolean | null; note: string }[] }[];
    paragraphs: string[];
    inscription: string; scribe: string; canInscribe: boolean;
  }

  interface OpenBook {
    guid: Guid; title: string; page: number; pageCount: number; text: string | null; author: string;
    maxLength: number; canWrite: boolean; canAdd: boolean;
  }

  interface Gauge {
    current: number;
    max: number;
  }

  interface Placed {
    guid: Guid;
    name: string;
    cell: number;
    position: Point;
    /** Compass degrees: 0 is north, 90 east. */
    heading: number;
  }

  interface State {
    phase: Phase;
    player: (Placed & { health: Gauge; stamina: Gauge; mana: Gauge }) | null;
    selection: Guid | null;
    /** The line in the middle of the screen, such as "Approaching Bram". */
    status: string | null;
    stance: "peace" | "melee" | "missile" | "magic" | null;
    camera: "chase" | "firstPerson" | "free" | null;
  }

  interface WorldObject extends Placed {
    kind: Kind;
    physicsState: number;
    /** From 0 to 1, once the server has said. */
    health: number | null;
    /** Where a click would pick it, in CSS pixels. */
    screen: { x: number; y: number } | null;
  }

  type WornSlot =
    | "weapon" | "shield" | "ammunition" | "head" | "chest" | "abdomen" | "upperArms" | "lowerArms" | "hands"
    | "upperLegs" | "lowerLegs" | "feet" | "shirt" | "trousers" | "cloak" | "neck" | "trinket"
    | "leftWrist" | "rightWrist" | "leftFinger" | "rightFinger" | "blueSigil" | "yellowSigil" | "redSigil";

  /** Where a drag ends. The main pack has the player's guid. */
  type Destination =
    | { into: Guid } | { onto: Guid } | { slot: WornSlot } | { shortcut: number }
    | "body" | "ground" | "vendor" | "trade" | "salvage";

  type ItemCommand =
    | { move: { item: Guid; to: Destination; amount?: number } }
    | { showPack: Guid } | "takeAll" | { useShortcut: number } | { clearShortcut: number }
    | { buy: { item: Guid; amount: number } } | "sell" | "salvage" | { withdraw: Guid }
    | "acceptTrade" | "declineTrade" | "resetTrade";

  interface Item {
    guid: Guid;
    /** With its material, as in "Iron Sword". */
    name: string;
    count: number;
    /** Of the whole stack, like `burden`. */
    value: number;
    burden: number;
    workmanship: number | null;
    uses: Gauge | null;
    /** How full a pack is. */
    holds: Gauge | null;
    magical: boolean;
    /** It awaits the server, or is listed for sale, trade or salvage. */
    spokenFor: boolean;
  }

  interface Contents {
    guid: Guid;
    items: Item[];
    capacity: number;
    packs: Item[];
    packCapacity: number;
  }

  interface Shop {
    vendor: Guid;
    name: string;
    /** Null for coins. */
    currency: string | null;
    funds: number;
    goods: (Item & { price: number; stock: number | null })[];
    selling: (Item & { price: number })[];
  }

  interface Offer {
    items: Item[];
    accepted: boolean;
  }

  /** By the game's numbers. The vitals are 1, 3 and 5. */
  type Stat = { attribute: number } | { vital: number } | { skill: number };
  type Expertise = "specialised" | "trained" | "untrained";

  interface Sheet {
    level: number;
    experience: number;
    /** The totals at which this level began and the next will. */
    levelSpan: [number, number] | null;
    unspent: number;
    credits: number;
    /** `nextPoint` is the experience still to earn before it falls by one. */
    vitae: { percent: number; nextPoint: number } | null;
    lines: {
      stat: Stat;
      name: string;
      about: string;
      expertise: Expertise | null;
      base: number;
      current: number;
      /** The experience for one more point, and for ten. */
      costs: [number, number] | null;
      /** The credits that would train it. */
      credits: number | null;
    }[];
  }

  /** Bars and places count from 0. `add` and `remove` act on the bar that is showing. */
  type SpellCommand =
    | { showBar: number } | { add: { spell: number; place?: number } } | { remove: number } | { forget: number };

  interface Spell {
    id: number;
    name: string;
    school: string;
    level: number;
    mana: number;
    harmful: boolean;
  }

  interface Enchantment {
    id: number;
    name: string;
    beneficial: boolean;
    surpassed: boolean;
    /** Null for vitae, and for what lasts while an item is worn. */
    secondsLeft: number | null;
  }

  type Garment = "headgear" | "shirt" | "trousers" | "footwear";
  type Shade = "skin" | "hair" | Garment;
  type Choice =
    | "heritage" | "sex" | "profession" | "town" | "hair" | "hairColour" | "eyes" | "eyeColour" | "nose" | "mouth"
    | Garment | `${Garment}Colour`;
  type DesignCommand =
    | "begin" | "cancel" | "shuffle" | { finish: string } | { turn: number } | { closeUp: boolean }
    | { choose: [Choice, number] } | { shade: [Shade, number] }
    | { attribute: [id: number, value: number] } | { skill: [id: number, expertise: Expertise] };

  interface Design {
    choices: { choice: Choice; options: string[]; chosen: number }[];
    shades: [Shade, number][];
    attributes: { id: number; name: string; value: number }[];
    attributeRange: [number, number];
    attributeCredits: number;
    vitals: [name: string, value: number][];
    skills: {
      id: number; name: string; about: string; expertise: Expertise; prices: [Expertise, number][]; value: number;
    }[];
    skillCredits: number;
  }

  interface Blip {
    guid: Guid;
    /** Within the unit circle: to the player's right, and ahead. */
    at: [x: number, y: number];
    colour: "blue" | "gold" | "white" | "purple" | "red" | "pink" | "green" | "yellow" | "cyan" | "brightGreen";
    shape: "plain" | "allegiance" | "threat" | "fellow" | "leader";
    /** 5 m or more above or below the player. */
    dim: boolean;
  }

  interface Sound {
    /** False until the first sound, and while the browser holds sound back. */
    running: boolean;
    voices: number;
    effectsPlayed: number;
    ambientPlayed: number;
    cachedBytes: number;
  }

  interface Stats {
    /** Null until the GPU is open. */
    backend: "webgpu" | "webgl2" | null;
    drawCalls: number;
    triangles: number;
    frameCpuMs: number;
    /** The wasm memory of the page and its worker together. */
    wasmBytes: number;
    frames: number;
    /** Meshes, textures and landblocks that are still being built. */
    pendingJobs: number;
    /** How much of the data files has been read. */
    dataBytesRead: number;
  }

  interface Events {
    sent: { name: string };
    received: { name: string };
    phase: { phase: Phase };
    selection: { guid: Guid | null };
    toast: { text: string };
    status: { text: string };
    chat: { kind: ChatKind; text: string; speaker: string | null };
    trace: { text: string };
  }

  interface Api {
    state(): State;
    objects(): WorldObject[];
    inventory(): (Item & { place: "equipped" | "pack" | "container" })[];
    contents(container: Guid): Contents | null;
    worn(slot: WornSlot): Item | null;
    load(): { burden: number; share: number; coins: number } | null;
    shortcuts(): (Item | null)[];
    shop(): Shop | null;
    price(good: Guid, amount: number): number | null;
    trade(): { partner: Guid; name: string; own: Offer; theirs: Offer } | null;
    salvage(): Item[] | null;
    characters(): { guid: Guid; name: string; deleted: boolean }[];
    refusal(): string | null;
    design(): Design | null;
    sheet(): Sheet | null;
    spells(): Spell[];
    spellBar(): { bar: number; spells: Spell[] } | null;
    components(spell?: number): { id: number; name: string; needed: number; carried: number }[];
    enchantments(): Enchantment[];
    verbs(guid: Guid): Verb[];
    radar(): Blip[];
    /** Negative for south and west. Null in a dungeon. */
    coordinates(): { north: number; east: number } | null;
    sound(): Sound;
    stats(): Stats;
    on<E extends keyof Events>(event: E, listener: (detail: Events[E]) => void): void;
    off<E extends keyof Events>(event: E, listener: (detail: Events[E]) => void): void;

    circle(): Circle | null;
    prefers(preference: Preference): boolean;
    question(): { id: number; title: string; text: string } | null;
    examination(): Examination | null;
    book(): OpenBook | null;
    options(): Options;
    configure(changes: Partial<Options>): void;
    send(command: Command): void;
    press(control: Control): void;
    release(control: Control): void;
    tap(control: Control): void;
    face(heading: number): void;
    select(guid: Guid | null): void;
    use(guid: Guid): void;
    perform(verb: Verb, guid: Guid): void;
    close(panel: Panel): void;
    say(text: string): void;
    recall(): void;
    cast(spell: number): void;
    setPower(power: number): void;
    setRepeat(on: boolean): void;
    setTimeOfDay(share: number | null): void;
    /** The guid that a click at these CSS pixels would take. */
    pick(x: number, y: number): number | undefined;
    /** Off, each part of each model is a draw call of its own. */
    setBatching(on: boolean): void;
    logOff(): void;
  }
}

interface Window {
  portalspace: Portalspace.Api;
}
