// Starts the client. Everything else that the page does is in Rust.

try {
  const client = await import("./portalspace-client-wasm.js");
  await client.default();
  client.run_page();
} catch (error) {
  const step = document.getElementById("loading-step");
  if (step) {
    step.textContent = `The client could not start (${String(error)}). Reload the page to try again.`;
  }
}

export {};
