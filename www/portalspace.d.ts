// The types of `window.portalspace`. docs/scripting.md is its manual.

declare namespace Portalspace {
  type Guid = number;
  /** Metres east, north and up, in the coordinates of the landblock of the `cell` beside it. */
  type Point = [x: number, y: number, z: number];
  type Phase = "login" | "connecting" | "characters" | "loading" | "world" | "ended";
  type Kind =
    | "player" | "monster" | "npc" | "door" | "portal" | "lifestone" | "corpse" | "container" | "item" | "fixture";
  type Verb = "use" | "useOn" | "pickUp" | "attack" | "wield" | "unwield" | "drop" | "examine";
  type Panel =
    | "inventory" | "container" | "examine" | "book" | "vendor" | "trade" | "salvage"
    | "sheet" | "spellbook" | "social" | "map" | "options" | "keys" | "debug" | "menu";
  type ChatKind = "speech" | "tell" | "emote" | "channel" | "system" | "combat" | "hurt" | "magic" | "error";
  type Control =
    | "forward" | "backward" | "sidestepLeft" | "sidestepRight" | "turnLeft" | "turnRight"
    | "walk" | "autorun" | "stop" | "jump" | "wave"
    | "select" | "selectAndUse" | "menu" | "use" | "pickUp" | "examine" | "nextMonster" | "cancel"
    | "toggleCombat" | "attackLow" | "attackMedium" | "attackHigh" | "lessPower" | "morePower"
    | "zoomIn" | "zoomOut" | "orbitLeft" | "orbitRight" | "orbitUp" | "orbitDown"
    | "resetCamera" | "firstPerson" | "freeCamera"
    | "chat" | "inventory" | "sheet" | "spellbook" | "social" | "map" | "options" | "keys" | "debug";

  /** Whatever a panel can ask of the game. */
  type Command =
    | "logOff" | "disconnect" | "recall" | "releaseAll"
    | { enter: Guid }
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
    /** Moved panels, by id: 0 is against the left or top, 1 the right or bottom. */
    places: Record<string, [x: number, y: number]>;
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

  interface Item {
    guid: Guid;
    name: string;
    count: number;
    place: "equipped" | "pack" | "container";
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
    chat: { kind: ChatKind; text: string };
    trace: { text: string };
  }

  interface Api {
    state(): State;
    objects(): WorldObject[];
    inventory(): Item[];
    spells(): { id: number; name: string }[];
    verbs(guid: Guid): Verb[];
    stats(): Stats;
    on<E extends keyof Events>(event: E, listener: (detail: Events[E]) => void): void;
    off<E extends keyof Events>(event: E, listener: (detail: Events[E]) => void): void;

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
