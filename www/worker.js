// Starts the data worker from the module that the page has already compiled.

const build =
  self.name === "data-webgpu"
    ? import("./portalspace-client-webgpu.js")
    : import("./portalspace-client-wasm.js");

/** @param {MessageEvent<WebAssembly.Module>} event */
async function start(event) {
  const client = await build;
  await client.default({ module_or_path: event.data });
  client.run_worker();
}

addEventListener("message", (event) => void start(event).catch(reportError), { once: true });

export {};
