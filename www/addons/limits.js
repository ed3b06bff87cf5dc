// What an add-on may use up. docs/addons.md states these.

export const LIMITS = {
  /** In characters, like the next two. */
  source: 1_000_000,
  /** The arguments of one call. */
  message: 2_000_000,
  storage: 5_000_000,
  storageKeys: 1000,
  /** In bytes: a file that the player picks. */
  file: 16_000_000,
  /** More calls than this wait inside the add-on's worker, and more than `callsWaiting` are a flood. */
  callsInFlight: 64,
  callsWaiting: 10_000,
  /** Of the page's own time. The calls of an add-on that has had its share wait. */
  shareOfTime: 0.1,
  secondsUnresponsive: 5,
  /** For all add-ons together, as in client-wasm/src/ui/windows/addons.rs. */
  frames: 12,
  windows: 4,
  widgets: 3000,
  buttons: 3,
  itemMarks: 5000,
  objectMarks: 50,
  logLines: 200,
};

/** The most of each in so many seconds. An add-on that does more is stopped. */
export const RATES = {
  commands: { most: 100, seconds: 5 },
  "lines of speech": { most: 10, seconds: 10 },
  "printed lines": { most: 50, seconds: 5 },
  "opened windows": { most: 20, seconds: 5 },
  broadcasts: { most: 50, seconds: 5 },
};
