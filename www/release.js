// Keeps the page from outliving its release: in a tab or an installed app that stays open, and on a
// static host whose files the browser keeps for too long. There is no service worker.

/** In `localStorage`: a version, a space, and the release of the files in the browser's cache. */
const CACHED = "portalspace.release";
/** In `sessionStorage`, the same for the release that this tab has reloaded for. */
const RELOADED = "portalspace.reloaded";
const CHECK_MILLISECONDS = 300_000;

/** It is empty under `trunk serve`, which reloads by itself. */
const running = document.querySelector("meta[name=portalspace-release]")?.getAttribute("content");
const cachedAtStart = remember("localStorage", CACHED);
/** The release that the host has, once it is known to be another than this page's. */
let awaited = "";

/**
 * Gives what is stored, after storing `id` if there is one.
 * @param {"localStorage" | "sessionStorage"} storage
 * @param {string} key
 * @param {string} [id]
 */
function remember(storage, key, id) {
  try {
    if (id) window[storage].setItem(key, `1 ${id}`);
    return window[storage].getItem(key)?.slice(2);
  } catch {
    return undefined;
  }
}

async function check() {
  const response = await fetch("release.json", { cache: "no-store" });
  /** @type {{ id: string, files: string[] }} */
  const { id, files } = await response.json();
  // A new index.html can arrive while the cache still holds the last release's other files, unless
  // the host has the browser ask about each, as the relay does.
  const mayBeMixed = (cachedAtStart ?? id) !== id && response.headers.get("cache-control") !== "no-cache";
  if (id === running && !mayBeMixed) {
    remember("localStorage", CACHED, id);
  } else if (id !== awaited) {
    const isWebGpu = document.querySelector("#view[data-graphics=webgpu]");
    const unused = isWebGpu ? "portalspace-client-wasm" : "portalspace-client-webgpu";
    const renew = async (/** @type {string} */ file) => (await fetch(file, { cache: "no-cache" })).blob();
    await Promise.all([location.href, ...files.filter((file) => !file.startsWith(unused))].map(renew));
    remember("localStorage", CACHED, id);
    awaited = id;
    document.getElementById("new-release")?.removeAttribute("hidden");
    reloadWhenIdle();
  }
}

/** It reloads once for each release, since a host that is half updated would make that endless. */
function reloadWhenIdle() {
  if (remember("sessionStorage", RELOADED) === awaited) return;
  const isAtStart = document.querySelector("#boot, #login");
  const isBusy = document.querySelector("#copying, #data-cancel, #question, dialog[open], #password:valid");
  if (!isAtStart || isBusy) {
    setTimeout(reloadWhenIdle, 500);
  } else if (remember("sessionStorage", RELOADED, awaited)) {
    location.reload();
  }
}

if (running) {
  // A host that does not answer has no news, and the client tells the player of that.
  const look = () => void check().catch(() => undefined);
  for (const event of ["focus", "online", "visibilitychange", "loggingin"]) addEventListener(event, look);
  setInterval(look, CHECK_MILLISECONDS);
  look();
  document.getElementById("reload-now")?.addEventListener("click", () => location.reload());
  document.getElementById("reload-later")?.addEventListener("click", () => {
    document.getElementById("new-release")?.setAttribute("hidden", "");
  });
}

export {};
