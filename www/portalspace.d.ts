// The types of `window.portalspace`, and of what an add-on is given. docs/scripting.md is their manual.

declare namespace Portalspace {
  /** The detail of each event, by its name. */
  type Events = { [E in Event as keyof E]: E[keyof E] };
  type Changes = Partial<
    Omit<Options, "volumes" | "bindings"> & { volumes: Partial<Volumes>; bindings: Partial<Bindings> }
  >;
  type Garment = Exclude<Shade, "skin" | "hair">;

  interface Api {
    /** It rises when something that has been released changes its meaning or goes. */
    readonly version: number;
    state(): State;
    objects(): WorldObject[];
    inventory(): Belonging[];
    contents(container: Guid): Contents | null;
    worn(slot: WornSlot): Item | null;
    load(): Load | null;
    /** The items that are marked to be moved together. */
    marked(): Guid[];
    shortcuts(): (Item | null)[];
    shop(): Shop | null;
    price(good: Guid, amount: number): number | null;
    trade(): Trade | null;
    salvage(): Item[] | null;
    housing(): Housing;
    characters(): Character[];
    refusal(): string | null;
    design(): Design | null;
    sheet(): Sheet | null;
    career(): Career | null;
    titles(): Title[];
    spells(): Spell[];
    spellDescription(spell: number): string | null;
    spellBar(): SpellBar | null;
    /** Many servers let spells be cast without them. */
    needsComponents(): boolean;
    components(spell?: number): Component[];
    enchantments(): Enchantment[];
    verbs(guid: Guid): Verb[];
    radar(): Blip[];
    /** Negative for south and west. Null in a dungeon. */
    coordinates(): Coordinates | null;
    sound(): Sound;
    stats(): Stats;
    on<E extends keyof Events>(event: E, listener: (detail: Events[E]) => void): void;
    off<E extends keyof Events>(event: E, listener: (detail: Events[E]) => void): void;

    circle(): Circle | null;
    prefers(preference: Preference): boolean;
    question(): Question | null;
    /** The server's pop-up that is on show. */
    popup(): string | null;
    examination(): Examination | null;
    book(): OpenBook | null;
    contracts(): Contract[];
    barber(): Barber | null;
    chess(): Chess | null;
    mayTeleport(): boolean;
    options(): Options;
    /** It takes the good values, and then throws an error that names any bad ones. */
    configure(changes: Changes): void;
    send(command: Command): void;
    /** It settles when the server has answered, and rejects with a `Failure`. */
    act(command: Command): Promise<void>;
    /** Asks the server about an object, and opens no window. It rejects with a `Failure`. */
    appraise(guid: Guid): Promise<Properties>;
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

  interface Failure extends Error {
    /** An add-on gets `forbidden` for what it has no permission to do. */
    reason: FailureReason | "forbidden";
  }

  /** The calls of `Api` that no add-on has. */
  type Withheld = "options" | "configure" | "design" | "refusal" | "setRepeat" | "setTimeOfDay" | "setBatching" | "logOff";
  type Promised<F> = F extends (...args: infer A) => infer R ? (...args: A) => Promise<Awaited<R>> : F;
  type Json = null | boolean | number | string | Json[] | { [key: string]: Json | undefined };
  type AddOnEvents = Omit<Events, "trace"> & {
    /** What this add-on has broadcast in another of the player's tabs. */
    message: Json;
  };

  /** What an add-on's default export is called with. Its calls cross to the page, so each gives a promise. */
  interface AddOn extends Omit<{ [C in keyof Api]: Promised<Api[C]> }, Withheld | "on" | "off"> {
    /** Those that the player has granted and the operator has not forbidden. */
    readonly permissions: Permission[];
    on<E extends keyof AddOnEvents>(event: E, listener: (detail: AddOnEvents[E]) => unknown): Promise<void>;
    off<E extends keyof AddOnEvents>(event: E, listener: (detail: AddOnEvents[E]) => unknown): Promise<void>;
    /** Shows a line in the player's own chat log. */
    print(text: string): Promise<void>;
    /** `name` must be among the header's `@commands`. The listener gets the rest of the line. */
    command(name: string, listener: (rest: string) => unknown): Promise<void>;
    /** Adds a button to the toolbar. `icon` is an SVG path in a square of 24. */
    button(button: { label: string; icon?: string; onClick: () => unknown }): Promise<void>;
    /** Makes a window, which starts closed. Its size is in units of the text's size. */
    window(window: { id: string; title?: string; width?: number; height?: number }): Promise<AddOnWindow>;
    /** Each replaces all of this add-on's marks of its kind. */
    markItems(marks: Mark[]): Promise<void>;
    markObjects(marks: Mark[]): Promise<void>;
    broadcast(message: Json): Promise<void>;
    storage: {
      /** It gives undefined for a key that has nothing. */
      get(key: string): Promise<unknown>;
      /** It takes whatever JSON can hold. */
      set(key: string, value: unknown): Promise<void>;
      remove(key: string): Promise<void>;
      keys(): Promise<string[]>;
    };
  }

  interface AddOnWindow {
    /** Replaces what the window holds. The focus and what is being typed are kept. */
    show(widgets: Widget[]): Promise<void>;
    open(): Promise<void>;
    close(): Promise<void>;
    toggle(): Promise<void>;
    isOpen(): Promise<boolean>;
  }

  type Tone = "good" | "bad" | "gold" | "faint";
  /** An item has room for about five letters of `text`, and shows `note` in its tooltip. */
  type Mark = { guid: Guid; text: string; tone?: Tone; note?: string };

  /** `false` and null show nothing. `id` becomes `data-id`, and what has `grow` takes the room that is left. */
  type Widget = string | false | null | ({ id?: string; tip?: string; grow?: boolean; tone?: Tone } & (
    | { text: string }
    | { heading: string }
    | { bar: string; share: number }
    | { button: string; onClick: () => unknown; look?: "primary" | "link"; pressed?: boolean; disabled?: boolean }
    | { check: string; value: boolean; onChange: (value: boolean) => unknown }
    | { field: string; value: string; onChange: (value: string) => unknown }
    | { choice: string; options: [value: string, label: string][]; value: string; onChange: (value: string) => unknown }
    | { file: string; accept?: string; onChange: (file: { name: string; text: string }) => unknown }
    | { row: Widget[] }
    | { column: Widget[] }
    | { list: Widget[] }));
}

interface Window {
  portalspace: Portalspace.Api;
}

// The rest is generated from the Rust by crates/page/tests/declarations.rs.

declare namespace Portalspace {
  type Allegiance = { name: string,
    /** The size of the whole allegiance. */
    members: number,
    /** Those under the player, however far down. */
    followers: number, monarch: Member,
    /** Null for the monarch. */
    patron: Member | null, own: Member, vassals: Array<Member> };
  type AttributeField = { id: number, name: string, value: number };
  type Barber = { choices: Array<ChoiceField>, shades: Array<[Shade, number]>,
    /** The crown, flames or floating of some heritages, by name, and whether the character has it. */
    ornament: [string, boolean] | null };
  type BarberCommand = "open" | { "choose": [Choice, number] } | { "shade": [Shade, number] } | { "ornament": boolean } | "shuffle" | "revert" | "finish";
  type Belonging = { place: Whereabouts,
    /** The pack, chest or corpse that it is in, or else the player. */
    holder: Guid, guid: Guid,
    /** With its material, as in "Iron Sword". */
    name: string, count: number,
    /** Of the whole stack, like `burden`. */
    value: number, burden: number, workmanship: number | null,
    /** A kit's uses, or a salvage bag's units. */
    uses: Gauge | null,
    /** How full a pack is. */
    holds: Gauge | null, category: Category, magical: boolean,
    /** What its icon glows with, such as "fire" or "health". */
    effect: string | null,
    /** The seconds until it can be used again, and the whole wait. */
    cooldown: Gauge | null,
    /** These two are known once the pack's window has had the item appraised. */
    armor: number | null, damage: number | null,
    /** The player wears or wields it. */
    worn: boolean,
    /** The server has been asked to move it, or it is listed for sale, trade or salvage. */
    spokenFor: boolean };
  /** A preset and the controls that the player has changed. Keeping only the changes lets stored bindings gain the keys of controls that are added later. */
  type Bindings = { preset: Preset,
    /** The changes to that preset. */
    changed: { [key in Control]?: Array<string> },
    /** The changes to each preset that is not in use. */
    kept: { [key in Preset]?: { [key in Control]?: Array<string> } } };
  type Blip = { guid: Guid,
    /** Within the unit circle: +X is to the player's right and +Y ahead. */
    at: [number, number], colour: BlipColour, shape: BlipShape,
    /** On another level than the player. */
    dim: boolean };
  type BlipColour = "blue" | "gold" | "white" | "purple" | "red" | "pink" | "green" | "yellow" | "cyan" | "brightGreen";
  /** What an object is to the player. */
  type BlipShape = "plain" | "allegiance" | "threat" | "fellow" | "leader";
  type Bulk = { "mark": Array<Guid> } | { "unmark": Guid } | "unmarkAll" | { "move": Destination } | "stop";
  type CameraMode = "chase" | "firstPerson" | "free";
  type Career = {
    /** What there is to spend, and the most that can be held. Null until the character can earn it. */
    luminance: [number, number] | null,
    /** Each with the times that it has been taken. */
    augmentations: Array<[string, number]>,
    /** They are asked for while the character sheet is open. */
    ratings: Array<Row>,
    /** Since entering the world, or since the count was last begun again. */
    minutes: number, experienceEarned: number, experienceAnHour: number, luminanceAnHour: number };
  /** What sort of item it is, as a shop's shelves go. */
  type Category = "weapon" | "missile" | "caster" | "armor" | "clothing" | "jewelry" | "gem" | "component" | "writing" | "food" | "manaStone" | "key" | "money" | "salvage" | "crafting" | "pack" | "service" | "other";
  type Character = { guid: Guid, name: string, deleted: boolean };
  type ChatKind = "speech" | "tell" | "emote" | "fellowship" | "allegiance" | "channel" | "system" | "announcement" | "advancement" | "craft" | "combat" | "hurt" | "magic" | "error";
  type ChatLine = { kind: ChatKind, text: string,
    /** The other player who said it, by the name that a tell to them takes. */
    speaker: string | null };
  type Chess = { side: ChessSide,
    /** The server names nobody before their first move. */
    opponent: string | null, stage: ChessStage,
    /** The stage in words. */
    status: string,
    /** From a1 along each rank to h8. */
    squares: Array<[ChessSide, ChessPiece] | null>, chosen: Square | null,
    /** Where the chosen piece may go. */
    targets: Array<Square>, lastMove: [Square, Square] | null,
    /** The king that is in check. */
    check: Square | null, weOfferDraw: boolean, theyOfferDraw: boolean };
  type ChessCommand = "join" | { "touch": Square } | { "move": [Square, Square] } | { "draw": boolean } | "resign";
  type ChessPiece = "king" | "queen" | "rook" | "bishop" | "knight" | "pawn";
  type ChessSide = "white" | "black";
  type ChessStage = "waiting" | "ourTurn" | "moving" | "theirTurn" | "won" | "lost" | "drawn" | "abandoned";
  /** Something that is picked from a list. */
  type Choice = "heritage" | "sex" | "profession" | "town" | "hair" | "hairColour" | "eyes" | "eyeColour" | "nose" | "mouth" | "headgear" | "headgearColour" | "shirt" | "shirtColour" | "trousers" | "trousersColour" | "footwear" | "footwearColour";
  type ChoiceField = { choice: Choice,
    /** Those that the data does not name are numbered. */
    options: Array<string>, chosen: number };
  /** Everybody to whom the player has a tie. */
  type Circle = { fellowship: Fellowship | null, allegiance: Allegiance | null,
    /** Those who are online come first. */
    friends: Array<Friend>, squelched: Array<Squelched> };
  /** Whatever a key or a window can ask of the game. Scripts write these as JSON, so the names are part of the scripting interface. */
  type Command = { "createCharacter": { name: string, sex: Sex } } | { "enter": Guid } | { "design": DesignCommand } | { "delete": Guid } | { "restore": Guid } | "logOff" | "disconnect" | { "press": Control } | { "release": Control } | "releaseAll" | { "face": number } | { "select": Guid | null } | { "activate": Guid } | { "do": [Verb, Guid] } | { "items": ItemCommand } | { "bulk": Bulk } | { "openMenu": [Guid, [number, number]] } | { "close": Panel } | { "say": string } | "recall" | { "social": Social } | { "answer": [number, boolean] } | { "book": Reading } | { "house": HouseCommand } | { "inscribe": string } | { "contracts": ContractCommand } | { "barber": BarberCommand } | { "chess": ChessCommand } | { "staff": StaffCommand } | { "showOnMap": Coordinates } | "ping" | { "setTitle": number } | "restartCount" | { "cast": number } | { "castOn": [number, Guid] } | { "castBar": number | null } | { "spells": SpellCommand } | { "raise": { stat: Stat, points: number } } | { "train": number } | { "setPower": number } | { "setRepeat": boolean };
  type Comparison = {
    /** The name of what is worn. */
    worn: string, differences: Array<Difference> };
  type Component = { id: number, name: string, icon: RecordId,
    /** For one cast; 0 in the list of all that are carried. */
    needed: number, carried: number,
    /** What a restock brings it up to. */
    desired: number };
  /** What a pack, a chest or the player holds, in order. */
  type Contents = { guid: Guid, items: Array<Item>, capacity: number,
    /** Side packs and foci. */
    packs: Array<Item>, packCapacity: number };
  type Contract = { id: number, name: string, description: string, stage: ContractStage,
    /** The stage in words, or a count such as "3/20 Rats". */
    progress: string,
    /** The time in which it must be finished. It stops at 0. */
    secondsLeft: number | null,
    /** The wait before it can be done again. */
    secondsToRepeat: number | null,
    /** Who starts it and who ends it. Either may be empty. */
    giver: string, receiver: string,
    /** Those that are on the map, which a dungeon is not. */
    places: Array<ContractPlace> };
  type ContractCommand = { "abandon": number } | { "abandonNamed": string };
  type ContractPlace = {
    /** A person's name, or "Quest area". */
    label: string, coordinates: Coordinates };
  type ContractStage = "inProgress" | "available" | "done";
  /** Something that a key or button can do. */
  type Control = "forward" | "backward" | "sidestepLeft" | "sidestepRight" | "turnLeft" | "turnRight" | "walk" | "autorun" | "stop" | "jump" | "wave" | "crouch" | "sit" | "lieDown" | "select" | "selectAndUse" | "menu" | "use" | "pickUp" | "examine" | "cancel" | "closestMonster" | "nextMonster" | "previousMonster" | "lastAttacker" | "closestCorpse" | "nextCorpse" | "previousCorpse" | "closestItem" | "nextItem" | "previousItem" | "closestPlayer" | "nextPlayer" | "previousPlayer" | "nextInView" | "previousInView" | "yourself" | "fellow1" | "fellow2" | "fellow3" | "fellow4" | "fellow5" | "fellow6" | "fellow7" | "fellow8" | "toggleCombat" | "attackLow" | "attackMedium" | "attackHigh" | "lessPower" | "morePower" | "castBar" | "wandSpell" | "spell1" | "spell2" | "spell3" | "spell4" | "spell5" | "spell6" | "spell7" | "spell8" | "spell9" | "spell10" | "spell11" | "spell12" | "spellBar1" | "spellBar2" | "spellBar3" | "spellBar4" | "spellBar5" | "spellBar6" | "spellBar7" | "spellBar8" | "shortcut1" | "shortcut2" | "shortcut3" | "shortcut4" | "shortcut5" | "shortcut6" | "shortcut7" | "shortcut8" | "shortcut9" | "shortcut10" | "shortcut11" | "shortcut12" | "shortcut13" | "shortcut14" | "shortcut15" | "shortcut16" | "shortcut17" | "shortcut18" | "zoomIn" | "zoomOut" | "orbitLeft" | "orbitRight" | "orbitUp" | "orbitDown" | "resetCamera" | "firstPerson" | "freeCamera" | "chat" | "inventory" | "sheet" | "spellbook" | "social" | "house" | "contracts" | "map" | "options" | "keys" | "chatTabs" | "addOns" | "debug" | "nextWindow";
  /** A place as players give it. A unit is 240 m, and each outdoor cell has one pair. */
  type Coordinates = { north: number, east: number };
  /** One line of a price or a rent. */
  type Cost = {
    /** With the amount, such as "2 Writs of Refuge". */
    label: string, paid: number,
    /** What has yet to be paid of it. */
    owed: number,
    /** How much is in the packs. Trade notes count as coins. */
    carried: number };
  /** What has come, changed and gone since the last such event. */
  type Delta = { added: Array<number>, changed: Array<number>, removed: Array<number> };
  type Design = {
    /** As far as it has been typed. */
    name: string, choices: Array<ChoiceField>, shades: Array<[Shade, number]>,
    /** Like the vitals and the skills, it is empty for a heritage whose figures the server decides. */
    attributes: Array<AttributeField>, attributeRange: [number, number], attributeCredits: number,
    /** Health, stamina and mana, by name. */
    vitals: Array<[string, number]>,
    /** By name. */
    skills: Array<SkillField>, skillCredits: number };
  type DesignCommand = "begin" | "cancel" | { "choose": [Choice, number] } | { "shade": [Shade, number] } | { "attribute": [number, number] } | { "skill": [number, Expertise] } | "shuffle" | { "turn": number } | { "closeUp": boolean } | { "name": string } | { "finish": string };
  type Destination = { "into": Guid } | { "onto": Guid } | { "slot": WornSlot } | "body" | "ground" | { "shortcut": number } | "vendor" | "trade" | "salvage";
  type Difference = { label: string,
    /** Null where an item lacks the property, and empty where that has no figure, as a spell has not. */
    this: string | null, worn: string | null,
    /** Whether this item is the better in it, if that can be said. */
    better: boolean | null,
    /** A spell has changed one of the figures, so they say nothing of which item is the better. */
    enchanted: boolean };
  /** A spell in force on the player. */
  type Enchantment = { id: number, name: string, icon: RecordId, beneficial: boolean,
    /** A stronger or newer spell of its kind has taken its place, for as long as that lasts. */
    surpassed: boolean,
    /** Null for what lasts as long as an item is worn, and for vitae. */
    secondsLeft: number | null, category: number, power: number };
  /** An event's name, with the detail that its listeners get. */
  type Event = { "sent": { name: string } } | { "received": { name: string } } | { "phase": { phase: Phase } } | { "selection": { guid: Guid | null } } | { "toast": { text: string } } | { "status": { text: string } } | { "chat": ChatLine } | { "trace": { text: string } } | { "control": { control: Control } } | { "objects": Delta } | { "items": Delta } | { "enchantments": Delta } | { "vitals": { health: Gauge, stamina: Gauge, mana: Gauge } };
  type Examination = { guid: Guid, name: string,
    /** What sort of thing it is, such as "Level 5 Drudge". */
    summary: string,
    /** The labels and values that head it. */
    facts: Array<[string, string]>, sections: Array<Section>,
    /** With what the player wears or wields in its place. */
    comparison: Comparison | null, paragraphs: Array<string>, inscription: string, scribe: string, canInscribe: boolean };
  type Expertise = "specialised" | "trained" | "untrained";
  type FailureReason = "refused" | "busy" | "fizzled" | "noMana" | "noComponents" | "interrupted" | "declined" | "unanswered";
  type Fellow = { guid: Guid, name: string, level: number,
    /** Health, stamina and mana. */
    vitals: [Gauge, Gauge, Gauge] };
  type Fellowship = { name: string, leader: Guid,
    /** Any fellow may recruit. */
    open: boolean, sharesExperience: boolean,
    /** If not, experience is shared in proportion to level. */
    sharesEvenly: boolean, fellows: Array<Fellow> };
  type ForSale = { kind: HouseKind, total: number,
    /** Up to a hundred, nearest first. Apartments have none. */
    places: Array<Coordinates> };
  type Friend = { guid: Guid, name: string, online: boolean };
  /** The controls that the player has given another button. Each has one, or none. */
  type GamepadBindings = { [key in Control]?: Array<string> };
  /** Health, stamina or mana. */
  type Gauge = { current: number, max: number };
  type Guest = { name: string, storage: boolean };
  type GuestList = { open: boolean, allegiance: boolean, allegianceStorage: boolean, guests: Array<Guest> };
  /** An object that the server knows. Zero means none. */
  type Guid = number;
  type HouseCommand = "buy" | "payRent" | "abandon" | "listGuests" | { "setGuest": [string, boolean] } | "removeAllGuests" | { "setStorage": [string, boolean] } | { "setAllStorage": boolean } | { "setAllegianceGuest": boolean } | { "setAllegianceStorage": boolean } | { "setOpen": boolean } | { "showHooks": boolean } | { "boot": string | null } | { "listForSale": HouseKind };
  /** In the order in which the server numbers them. */
  type HouseKind = "cottage" | "villa" | "mansion" | "apartment";
  type HouseTerms = { crystal: Guid, kind: HouseKind, owner: string | null, isForSale: boolean,
    /** What a buyer must be, such as "level 20 or more". */
    conditions: Array<string>, price: Array<Cost>, rent: Array<Cost>, rentDays: number, isRentOwed: boolean };
  type Housing = {
    /** Those of the crystal that the player has used and stands by. */
    terms: HouseTerms | null,
    /** The house of this character, or of another on the account. */
    own: OwnHouse | null,
    /** It is kept fresh while the window is open. */
    guests: GuestList | null, forSale: ForSale | null };
  type Item = { guid: Guid,
    /** With its material, as in "Iron Sword". */
    name: string, count: number,
    /** Of the whole stack, like `burden`. */
    value: number, burden: number, workmanship: number | null,
    /** A kit's uses, or a salvage bag's units. */
    uses: Gauge | null,
    /** How full a pack is. */
    holds: Gauge | null, category: Category, magical: boolean,
    /** What its icon glows with, such as "fire" or "health". */
    effect: string | null,
    /** The seconds until it can be used again, and the whole wait. */
    cooldown: Gauge | null,
    /** These two are known once the pack's window has had the item appraised. */
    armor: number | null, damage: number | null,
    /** The player wears or wields it. */
    worn: boolean,
    /** The server has been asked to move it, or it is listed for sale, trade or salvage. */
    spokenFor: boolean };
  /** What the item windows ask for. */
  type ItemCommand = { "move": { item: Guid, to: Destination, amount?: number | null } } | { "showPack": Guid } | { "setAmount": number | null } | "split" | "takeAll" | { "useShortcut": number } | { "clearShortcut": number } | { "buy": { item: Guid, amount: number } } | { "addToBasket": { item: Guid, amount: number } } | "buyBasket" | "emptyBasket" | "fillComponents" | "appraiseAll" | "sell" | "salvage" | { "withdraw": Guid } | "acceptTrade" | "declineTrade" | "resetTrade";
  /** What sort of thing an object is, as far as cursors, colours and menus care. */
  type Kind = "player" | "monster" | "npc" | "door" | "portal" | "lifestone" | "corpse" | "container" | "item" | "fixture";
  type Load = { burden: number,
    /** Over 1 the player slows down, and at 3 can take no more. */
    share: number, coins: number };
  type Member = { guid: Guid, name: string, rank: number, level: number | null, online: boolean,
    /** The experience that they have made for their patron. */
    passedUp: number };
  type Milestone = "run" | "openDoor" | "talk" | "pickUp" | "kill" | "portal";
  type Offer = { items: Array<Item>,
    /** The player on this side has accepted the trade as it stands. */
    accepted: boolean };
  type OpenBook = { guid: Guid, title: string,
    /** Counts from 0. */
    page: number, pageCount: number,
    /** Null until the page has arrived, or if there are no pages. */
    text: string | null, author: string,
    /** In characters. */
    maxLength: number, canWrite: boolean, canAdd: boolean };
  /** What the Options and Keys windows hold, and where the player has put things. */
  type Options = { version: number, bindings: Bindings, gamepad: GamepadBindings,
    /** The last server to be logged in to. Like `account`, `accounts` and `dataSets`, it belongs to this browser alone, so scripts and exports get it empty and cannot change it. */
    server: string, account: string,
    /** The accounts that have logged in, by the server's name, the latest first. */
    accounts: { [key in string]: Array<string> },
    /** The id of the set of data files chosen for each server, by the server's name. */
    dataSets: { [key in string]: string }, chatTabs: Array<OwnTab>, chatTimes: boolean, packAsList: boolean, hintsDismissed: boolean,
    /** What the guide has ticked off. */
    firstSteps: Array<Milestone>,
    /** With none, the page chooses. */
    quality: Quality | null, volumes: Volumes,
    /** From 0.75 to 1.5. */
    interfaceScale: number,
    /** The top left corners of moved windows, by id, as shares of the screen. */
    places: { [key in string]: [number, number] },
    /** The sizes of resized windows, by id, in units of the text's size. */
    sizes: { [key in string]: [number, number] } };
  type OwnHouse = { kind: HouseKind,
    /** Null for an apartment. */
    place: Coordinates | null,
    /** The Unix time at which this period of rent ends. */
    due: number,
    /** The same in words, such as "in 12 days". */
    dueIn: string,
    /** Empty while the server charges none. */
    rent: Array<Cost>, isRentOwed: boolean };
  /** A tab that the player has made. */
  type OwnTab = { name: string, kinds: Array<ChatKind>,
    /** A search that its lines must match. */
    words: string };
  /** Something that can be open on the screen: a window, a menu or a message. */
  type Panel = "inventory" | "container" | "examine" | "book" | "vendor" | "trade" | "salvage" | "sheet" | "spellbook" | "social" | "house" | "contracts" | "barber" | "chess" | "map" | "options" | "keys" | "chatTabs" | "addOns" | { "addOn": number } | "debug" | "menu" | "popup";
  /** What a player can allow an add-on to do. */
  type Permission = "read" | "chat" | "speak" | "move" | "cast" | "fight" | "items" | "give";
  /** A teleport is also `loading`. */
  type Phase = "login" | "connecting" | "characters" | "loading" | "world" | "ended";
  /** In CSS pixels. */
  type Pixel = { x: number, y: number };
  type Placed = { guid: Guid, name: string, cell: number, position: Point,
    /** In compass degrees: 0 is north, and 90 east. */
    heading: number };
  type Player = { health: Gauge, stamina: Gauge, mana: Gauge, guid: Guid, name: string, cell: number, position: Point,
    /** In compass degrees: 0 is north, and 90 east. */
    heading: number };
  /** Metres east, north and up, within the landblock of the `cell` beside it. */
  type Point = [number, number, number];
  /** An option that the server keeps for a character and acts on, with its number there. */
  type Preference = "repeatAttacks" | "ignoreAllegiance" | "ignoreFellowship" | "ignoreTrade" | "acceptGifts" | "deceive" | "autoTarget" | "shareExperience" | "acceptLooting" | "shareLoot" | "acceptFellowship" | "showAllegianceLogins" | "chargeAttack" | "askBeforeCrafting" | "hearAllegiance" | "showBirth" | "showAge" | "showChessRank" | "showFishingSkill" | "showDeaths" | "hearGeneral" | "hearTrade" | "hearLfg" | "hearRoleplay" | "appearOffline" | "showTitleCount" | "leadTargets" | "fastMissiles" | "askBeforeUsingRares" | "hearSociety" | "showHelm" | "showCloak" | "hearPkDeaths";
  type Preset = "modern" | "classic";
  type Priced = { price: number,
    /** How many can be had, if there is a limit. */
    stock: number | null, guid: Guid,
    /** With its material, as in "Iron Sword". */
    name: string, count: number,
    /** Of the whole stack, like `burden`. */
    value: number, burden: number, workmanship: number | null,
    /** A kit's uses, or a salvage bag's units. */
    uses: Gauge | null,
    /** How full a pack is. */
    holds: Gauge | null, category: Category, magical: boolean,
    /** What its icon glows with, such as "fire" or "health". */
    effect: string | null,
    /** The seconds until it can be used again, and the whole wait. */
    cooldown: Gauge | null,
    /** These two are known once the pack's window has had the item appraised. */
    armor: number | null, damage: number | null,
    /** The player wears or wields it. */
    worn: boolean,
    /** The server has been asked to move it, or it is listed for sale, trade or salvage. */
    spokenFor: boolean };
  /** All that the server says of an object. The tables go by ACE's numbers, those of `PropertyInt` and its like, and lack what the object lacks. */
  type Properties = { guid: Guid,
    /** The weenie class id, which is the same for all objects made from one template. */
    wcid: number,
    /** ACE's `ObjectDescriptionFlag`. */
    flags: number,
    /** It is false if the character's skill was too low to make out everything. */
    complete: boolean, ints: Partial<Record<number, number>>, int64s: Partial<Record<number, number>>, floats: Partial<Record<number, number>>, dids: Partial<Record<number, number>>, bools: Partial<Record<number, boolean>>, strings: Partial<Record<number, string>>,
    /** Its own spells. One that the data files lack has an empty name. */
    spells: Array<Spell>,
    /** The spells that have been cast on it. */
    enchantments: Array<Spell> };
  type Quality = "low" | "medium" | "high";
  type Question = {
    /** What an answer names it by. */
    id: number, title: string, text: string,
    /** It has been on show for so long that a click on Yes cannot be the rest of the double-click that raised it. */
    ready: boolean };
  /** Something to do with the open book. */
  type Reading = { "turnTo": number } | { "write": string } | "addPage" | "tearOut";
  /** A record in a data file. Zero means none. */
  type RecordId = number;
  type Row = { label: string, value: string,
    /** `Some` if an enchantment has changed it: true if for the better. */
    improved: boolean | null,
    /** More about it, such as what a spell does. */
    note: string };
  type Section = { title: string, rows: Array<Row> };
  type Sex = "male" | "female";
  type Shade = "skin" | "hair" | "headgear" | "shirt" | "trousers" | "footwear";
  type Sheet = { level: number, experience: number,
    /** The totals at which this level began and the next will; Null at the last level. */
    levelSpan: [number, number] | null, unspent: number, credits: number, vitae: Vitae | null,
    /** Attributes, vitals, and then skills by training and name. */
    lines: Array<SheetLine> };
  type SheetLine = { stat: Stat, name: string,
    /** Its description and formula. */
    about: string, icon: RecordId,
    /** Only skills have this. */
    expertise: Expertise | null, base: number, current: number,
    /** Why `current` differs from `base`, such as "Jack of All Trades". */
    causes: Array<string>,
    /** The experience for one more point, and for ten or as many as are left. */
    costs: [number, number] | null,
    /** The credits that would train it. */
    credits: number | null };
  type Shop = { vendor: Guid, name: string,
    /** What goods are paid for with, if not coins. A vendor always pays in coins. */
    currency: string | null,
    /** How much of that the player has. */
    funds: number,
    /** With the price of one. */
    goods: Array<Priced>,
    /** What is to be bought together, with the price of each line. */
    basket: Array<Priced>,
    /** What the player has listed for sale, with what the vendor will pay. */
    selling: Array<Priced> };
  type SkillField = { id: number, name: string, about: string, expertise: Expertise,
    /** What can be had, with its cost in credits. */
    prices: Array<[Expertise, number]>, value: number };
  type Social = { "found": string } | { "recruit": Guid } | { "dismiss": Guid } | { "makeLeader": Guid } | { "setOpen": boolean } | "leave" | "disband" | { "swear": Guid } | { "break": Guid } | { "addFriend": string } | { "removeFriend": Guid } | "removeAllFriends" | { "squelch": string } | { "unsquelch": Guid } | { "prefer": [Preference, boolean] };
  type Sound = {
    /** It is false until the first sound, and while the browser holds sound back. */
    running: boolean, voices: number, effectsPlayed: number, ambientPlayed: number, cachedBytes: number };
  type Spell = { id: number, name: string, icon: RecordId, school: string,
    /** From 1 to 8, or 0 for none. */
    level: number,
    /** Before mana conversion. */
    mana: number,
    /** It is cast at an enemy. */
    harmful: boolean, target: SpellTarget,
    /** It helps whatever it is cast on. */
    beneficial: boolean,
    /** Of the spells in force that share a category, only the one of most `power` counts. */
    category: number,
    /** It is also the difficulty, against which the skill of its school is tried. */
    power: number,
    /** How long it lasts, or 0 if it is no enchantment. */
    seconds: number };
  type SpellBar = {
    /** It counts from 0. */
    bar: number, spells: Array<Spell> };
  /** Bars and places count from 0. */
  type SpellCommand = { "showBar": number } | { "add": { spell: number, place?: number | null } } | { "remove": number } | { "forget": number } | { "filter": SpellGroup } | { "stock": { component: number, amount: number } } | "stockAsCarried";
  /** One school or level, by the game's number for it. */
  type SpellGroup = { "school": number } | { "level": number };
  /** Whom a spell is cast on. */
  type SpellTarget = "caster" | "fellowship" | "other";
  /** A square of a chess board, written as "e4". */
  type Square = string;
  type Squelched = { guid: Guid, name: string,
    /** In words: "everything", "whole account", or the kinds of line. */
    extent: string };
  type StaffChannel = "abuse" | "admin" | "audit" | "av1" | "av2" | "av3" | "sentinel" | "help";
  type StaffCommand = { "teleport": Coordinates } | { "listen": [StaffChannel, boolean] } | { "listListeners": StaffChannel } | "listChannels" | "version";
  type Stance = "peace" | "melee" | "missile" | "magic";
  /** Something that experience raises, by the game's number for it. */
  type Stat = { "attribute": number } | { "vital": number } | { "skill": number };
  type State = { phase: Phase, player: Player | null, selection: Guid | null,
    /** What the player is doing, such as "Approaching Bram". */
    status: string | null, stance: Stance | null, camera: CameraMode | null,
    /** The chest or corpse that is open. */
    container: Guid | null,
    /** The name that the server gives itself. */
    server: string | null };
  type Stats = {
    /** There is none until the GPU is open. */
    backend: "webgpu" | "webgl2" | null, drawCalls: number, triangles: number, frameCpuMs: number,
    /** The wasm memory of the page and its worker together. */
    wasmBytes: number, frames: number,
    /** Meshes, textures and landblocks that are still being built. */
    pendingJobs: number,
    /** How much of the data files has been read. */
    dataBytesRead: number };
  type Title = { id: number, name: string,
    /** Others see this one. */
    shown: boolean };
  type Trade = { partner: Guid, name: string, own: Offer, theirs: Offer };
  /** Something that can be done to an object. */
  type Verb = "use" | "useOn" | "pickUp" | "attack" | "wield" | "unwield" | "drop" | "examine" | "buy" | "addToBasket" | "sell" | "trade" | "cast" | "offer" | "salvage";
  /** The weakness that follows a death. */
  type Vitae = { percent: number,
    /** The experience still to earn before it falls by one. */
    nextPoint: number };
  /** Each is from 0 to 1. */
  type Volumes = { master: number, effects: number, ambient: number };
  type Whereabouts = "equipped" | "pack" | "container";
  type WorldObject = { kind: Kind,
    /** In metres, from the player. */
    distance: number, physicsState: number,
    /** From 0 to 1, once the server has said. */
    health: number | null,
    /** Where a click would pick it. */
    screen: Pixel | null, guid: Guid, name: string, cell: number, position: Point,
    /** In compass degrees: 0 is north, and 90 east. */
    heading: number };
  /** A place on the paper doll. */
  type WornSlot = "weapon" | "shield" | "ammunition" | "head" | "chest" | "abdomen" | "upperArms" | "lowerArms" | "hands" | "upperLegs" | "lowerLegs" | "feet" | "shirt" | "trousers" | "cloak" | "neck" | "trinket" | "leftWrist" | "rightWrist" | "leftFinger" | "rightFinger" | "blueSigil" | "yellowSigil" | "redSigil";
}
