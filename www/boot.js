// Starts the client. Everything else that the page does is in Rust.

/** The build that has no WebGL2 is much the smaller. `trunk serve` makes only the other. */
async function chooseBuild() {
  const { gpu } = /** @type {{ gpu?: { requestAdapter(): Promise<object | null> } }} */ (navigator);
  const adapter = await gpu?.requestAdapter().catch(() => null);
  const smaller = adapter && (await import("./portalspace-client-webgpu.js").catch(() => null));
  return smaller ?? import("./portalspace-client-wasm.js");
}

try {
  const client = await chooseBuild();
  await client.default();
  client.run_page();
} catch (error) {
  const step = document.getElementById("loading-step");
  if (step) {
    step.textContent = `The client could not start (${String(error)}). Reload the page to try again.`;
  }
}

export {};
