// The page's end of an add-on's sandbox: it starts the frame, paces the calls that come from it, and
// notices when it spins or floods.

import { LIMITS } from "./limits.js";

/**
 * @typedef {object} Owner
 * @property {AbortSignal} signal it ends the sandbox
 * @property {(name: string, args: unknown[]) => unknown} serve
 * @property {(fault: string, stack?: string) => void} stop
 *
 * @typedef {{ call?: number, name?: string, args?: unknown[], pong?: number, fault?: string, stack?: string }} Message
 */

/** In milliseconds: the page's time that an add-on can save up, and the least that a call counts for. */
const MOST_SAVED = 250;
const LEAST_COST = 0.05;
/** A busy computer can take this long to start a frame and its worker. */
const SECONDS_TO_START = 60;

/** @type {Promise<string> | undefined} */
let runtime;

async function fetchRuntime() {
  const response = await fetch(new URL("sandbox/runtime.js", import.meta.url));
  if (!response.ok) throw new Error(`HTTP status ${response.status}`);
  return response.text();
}

/**
 * @param {{ name: string, source: string, calls: string[], permissions: string[] }} addOn
 * @param {Owner} owner
 */
export function startSandbox(addOn, owner) {
  const { port1: port, port2: farEnd } = new MessageChannel();
  /** @param {object} message */
  const send = (message) => port.postMessage(JSON.stringify(message));
  const { callsInFlight, callsWaiting } = LIMITS;
  send({ start: { ...addOn, version: window.portalspace.version, callsInFlight, callsWaiting } });

  const frame = Object.assign(document.createElement("iframe"), { hidden: true, title: addOn.name });
  frame.sandbox.add("allow-scripts");
  frame.src = new URL("sandbox/frame.html", import.meta.url).href;
  frame.onload = async () => {
    try {
      const setup = {
        runtime: await (runtime ??= fetchRuntime()),
        longestMessage: LIMITS.message,
        mostUnanswered: 2 * callsInFlight,
      };
      frame.contentWindow?.postMessage(setup, "*", [farEnd]);
    } catch (error) {
      runtime = undefined;
      owner.stop(`its sandbox could not be fetched (${String(error)})`);
    }
  };
  document.body.append(frame);

  // Pings are counted, and not seconds, so that a page which was asleep or busy blames no add-on.
  let [ping, patience] = [Math.random(), SECONDS_TO_START];
  let hasStarted = false;
  send({ ping });
  const pinging = setInterval(() => {
    if (ping === 0) send({ ping: (ping = 1 + Math.random()) });
    else if (--patience <= 0)
      owner.stop(hasStarted ? `it did not respond for ${LIMITS.secondsUnresponsive} seconds` : "it did not start");
  }, 1000);

  const pace = pacer(owner.signal);
  let inFlight = 0;
  /** @param {Message} message */
  async function answer({ call, name, args }) {
    try {
      send({ answer: call, value: await owner.serve(String(name), Array.isArray(args) ? args : []) });
    } catch (error) {
      const { message = String(error), reason } = Object(error);
      send({ answer: call, error: { message, reason } });
    }
    inFlight--;
  }
  /** @type {(key: string, value: { $handler?: unknown } | null) => unknown} */
  const revive = (_, value) => {
    const handler = value?.$handler;
    return typeof handler === "number" ? (/** @type {unknown} */ detail) => send({ handler, value: detail }) : value;
  };
  port.onmessage = ({ data }) => {
    // An answer to a ping does not wait its turn, or an add-on that is being slowed would seem to spin.
    if (data === JSON.stringify({ pong: ping })) {
      [ping, patience, hasStarted] = [0, LIMITS.secondsUnresponsive, true];
    } else if (++inFlight > callsInFlight + 1) {
      owner.stop("it flooded the page with calls");
    } else {
      pace(() => {
        const message = parse(data, revive);
        if (message?.call) void answer(message);
        else
          owner.stop(
            String(message?.fault ?? "it sent the page something that is no call"),
            String(message?.stack ?? ""),
          );
      });
    }
  };

  owner.signal.addEventListener("abort", () => {
    clearInterval(pinging);
    port.close();
    port.onmessage = null;
    frame.remove();
  });
}

/**
 * @param {string} text
 * @param {Parameters<typeof JSON.parse>[1]} revive
 * @returns {Message | null}
 */
function parse(text, revive) {
  try {
    return JSON.parse(text, revive);
  } catch {
    return null;
  }
}

/**
 * Gives a function that runs jobs in order, within an add-on's share of the page's time.
 * @param {AbortSignal} signal
 */
function pacer(signal) {
  let [saved, countedAt] = [MOST_SAVED, performance.now()];
  let last = Promise.resolve();
  /** @param {() => void} job */
  return (job) => {
    last = last.then(async () => {
      if (saved < 0) await new Promise((resolve) => setTimeout(resolve, -saved / LIMITS.shareOfTime));
      if (signal.aborted) return;
      const started = performance.now();
      saved = Math.min(saved + (started - countedAt) * LIMITS.shareOfTime, MOST_SAVED);
      job();
      // The answer to a read is put into words one step later, and that is most of its cost.
      await null;
      countedAt = performance.now();
      saved -= Math.max(countedAt - started, LEAST_COST);
    });
  };
}
