// Starts the data worker from the module that the page has already compiled.

import init, { run_worker } from "./portalspace-client-wasm.js";

addEventListener(
  "message",
  /** @param {MessageEvent<WebAssembly.Module>} event */
  (event) => {
    init({ module_or_path: event.data }).then(run_worker).catch(reportError);
  },
  { once: true },
);
