// The worker that an add-on runs in. It turns the add-on's calls into messages, and back. The add-on
// shares its globals and could change them, so nothing here is trusted: the page checks every message.

(() => {
  "use strict";

  /**
   * @typedef {(value?: unknown) => unknown} Handler
   * @typedef {{ name: string, source: string, calls: string[], permissions: string[], version: number, callsInFlight: number, callsWaiting: number }} Start
   * @typedef {{ start?: Start, ping?: number, handler?: number, answer?: number, value?: unknown, error?: { message: string, reason?: string } }} Message
   */

  const post = /** @type {(text: string) => void} */ (self.postMessage.bind(self));
  /** @type {Map<number, { resolve(value: unknown): void, reject(error: object): void }>} */
  const unanswered = new Map();
  /** @type {string[]} */
  const unsent = [];
  /** @type {Map<number, Handler>} */
  const handlers = new Map();
  let lastNumber = 0;
  let limits = { callsInFlight: 1, callsWaiting: 1 };
  let file = { url: "blob:", name: "" };

  addEventListener("message", ({ data }) => {
    /** @type {Message} */
    const { start, ping, handler, answer, value, error } = JSON.parse(data);
    if (start) run(start).catch(reportError);
    if (ping) post(JSON.stringify({ pong: ping }));
    if (handler) void handlers.get(handler)?.(value);
    if (answer) {
      const waiting = unanswered.get(answer);
      unanswered.delete(answer);
      sendWhatFits();
      if (error) waiting?.reject(error);
      else waiting?.resolve(value);
    }
  });
  addEventListener("error", (event) => {
    event.preventDefault();
    fail(event.error ?? event.message, event.filename === file.url ? event.lineno : undefined);
  });
  addEventListener("unhandledrejection", (event) => {
    event.preventDefault();
    reportError(event.reason);
  });

  /**
   * @param {unknown} error
   * @param {number} [reportedLine] a syntax error has no stack to tell it
   */
  function fail(error, reportedLine) {
    const { reason, message, stack = "" } = Object(error);
    // A fizzle, or a pack that is full, is the game's doing and no fault of the add-on.
    if (reason && reason !== "forbidden") return void call("print", [message]);
    const ownFrames = String(stack)
      .split("\n")
      .filter((it) => it.includes(file.url))
      .join("\n");
    const line = /:(\d+):\d+/.exec(ownFrames)?.[1] ?? reportedLine;
    const fault = `it threw ${String(error)}${line ? ` (line ${line})` : ""}`;
    post(JSON.stringify({ fault, stack: ownFrames.replaceAll(file.url, file.name) }));
  }

  function sendWhatFits() {
    while (unsent.length > 0 && unanswered.size - unsent.length < limits.callsInFlight) post(unsent.shift() ?? "");
  }

  /**
   * A function among the arguments crosses as a number, by which the page can have it called.
   * @param {string} name
   * @param {unknown[]} args
   * @param {number[]} numbers it gains those of the functions
   * @returns {Promise<unknown>}
   */
  function call(name, args, numbers = []) {
    if (unsent.length >= limits.callsWaiting) {
      post(JSON.stringify({ fault: "it flooded the page with calls" }));
      return new Promise(() => {});
    }
    return new Promise((resolve, reject) => {
      const number = ++lastNumber;
      const text = JSON.stringify({ call: number, name, args }, (_, value) => {
        if (typeof value !== "function") return value;
        handlers.set(++lastNumber, value);
        numbers.push(lastNumber);
        return { $handler: lastNumber };
      });
      // It is made now, so that its stack has the add-on's line.
      const error = new Error();
      unanswered.set(number, { resolve, reject: (cause) => reject(Object.assign(error, cause)) });
      unsent.push(text);
      sendWhatFits();
    });
  }

  /** @param {{ id: string }} options */
  async function makeWindow(options) {
    const { id } = options;
    await call("window", [options]);
    /** @type {number[]} */
    let shown = [];
    return {
      /** @param {unknown[]} widgets */
      async show(widgets) {
        /** @type {number[]} */
        const numbers = [];
        await call("showWindow", [id, widgets], numbers);
        // Messages keep their order, so no click on what was shown before can still come.
        for (const number of shown) handlers.delete(number);
        shown = numbers;
      },
      isOpen: () => call("isWindowOpen", [id]),
      open: () => call("openWindow", [id, true]),
      close: () => call("openWindow", [id, false]),
      toggle: () => call("openWindow", [id, null]),
    };
  }

  function makeListening() {
    /** @type {Map<string, Set<Handler>>} */
    const listeners = new Map();
    return {
      /** @type {(event: string, listener: Handler) => Promise<void>} */
      async on(event, listener) {
        if (typeof listener !== "function") throw new TypeError("the listener is not a function");
        const all = (listeners.get(event) ?? new Set()).add(listener);
        listeners.set(event, all);
        await call("on", [event, (/** @type {unknown} */ detail) => all.forEach((it) => it(detail))]);
      },
      /** @type {(event: string, listener: Handler) => Promise<void>} */
      async off(event, listener) {
        const all = listeners.get(event);
        if (all?.delete(listener) && all.size === 0) await call("off", [event]);
      },
    };
  }

  /** The policy forbids this too, so it shows whether the browser has passed the policy on. */
  function canEvaluate() {
    try {
      return Boolean(new Function(""));
    } catch {
      return false;
    }
  }

  /** @param {Start} start */
  async function run({ name, source, calls, permissions, version, ...given }) {
    if (self.origin !== "null" || canEvaluate()) {
      return post(JSON.stringify({ fault: "this browser cannot keep it apart from the page" }));
    }
    // A worker of its own could spin where no ping reaches it.
    Reflect.deleteProperty(self, "Worker");
    limits = given;
    for (const level of /** @type {const} */ (["log", "info", "warn", "error", "debug"])) {
      console[level] = (...values) => void call("log", [values.map(inWords).join(" ")]);
    }
    const game = {
      ...Object.fromEntries(calls.map((it) => [it, (/** @type {unknown[]} */ ...args) => call(it, args)])),
      ...makeListening(),
      version,
      permissions,
      window: makeWindow,
      storage: {
        get: (/** @type {string} */ key) => call("getValue", [key]).then((json) => json && JSON.parse(String(json))),
        set: (/** @type {string} */ key, /** @type {unknown} */ value) => call("setValue", [key, value]),
        remove: (/** @type {string} */ key) => call("removeValue", [key]),
        keys: () => call("keys", []),
      },
    };
    file = { url: URL.createObjectURL(new Blob([source], { type: "text/javascript" })), name };
    const { default: main } = await import(file.url);
    if (typeof main !== "function") throw new TypeError("its file must have `export default function (game) { … }`");
    await main(game);
  }

  /** @param {unknown} value */
  function inWords(value) {
    try {
      return (typeof value === "object" && !(value instanceof Error) ? JSON.stringify(value) : String(value)).slice(
        0,
        2000,
      );
    } catch {
      return "[something that refers to itself]";
    }
  }
})();
