// Starts the client. Everything else that the page does is in Rust, but for the add-ons, the server
// chooser and the watch for a new release.

/**
 * @typedef {{ requiredLimits?: Record<string, number> }} DeviceRequest
 * @typedef {{ limits: object, requestDevice(request?: DeviceRequest): Promise<{ destroy(): void }> }} Adapter
 * @typedef {{ requestAdapter(options: object): Promise<Adapter | null> }} Gpu
 */

/**
 * wgpu names every limit that it knows of, and a browser must refuse a request that names one which
 * is newer than itself. So this takes those out of each request. If the rest is refused too, it asks
 * for the limits that every adapter has, which are enough.
 * @param {Adapter} adapters the prototype that all adapters share
 */
function askOnlyForKnownLimits(adapters) {
  const { requestDevice } = adapters;
  adapters.requestDevice = function (request = {}) {
    const limits = Object.entries(request.requiredLimits ?? {});
    const requiredLimits = Object.fromEntries(limits.filter(([name]) => name in this.limits));
    return requestDevice
      .call(this, { ...request, requiredLimits })
      .catch(() => requestDevice.call(this, { ...request, requiredLimits: {} }));
  };
}

/** Whether WebGPU gives a device. This leaves the canvas untouched, so WebGL2 can still have it. */
async function webGpuWorks() {
  const { gpu } = /** @type {{ gpu?: Gpu }} */ (navigator);
  if (!gpu || new URLSearchParams(location.search).getAll("graphics").includes("webgl2")) {
    return false;
  }
  const adapter = await gpu.requestAdapter({ powerPreference: "high-performance" });
  if (!adapter) {
    return false;
  }
  (await adapter.requestDevice()).destroy();
  askOnlyForKnownLimits(Object.getPrototypeOf(adapter));
  return true;
}

/** The build that has no WebGL2 is much the smaller. `trunk serve` makes only the other. */
async function chooseBuild() {
  const webGpu = await webGpuWorks().catch(() => false);
  document.getElementById("view")?.setAttribute("data-graphics", webGpu ? "webgpu" : "webgl2");
  const smaller = webGpu && (await import("./portalspace-client-webgpu.js").catch(() => null));
  return smaller || import("./portalspace-client-wasm.js");
}

/**
 * The host of add-ons is fetched only for a player who has one switched on, or who opens their window.
 * @param {typeof import("./portalspace-client-wasm.js")} client
 */
function awaitAddOns(client) {
  const start = () =>
    void import("./addons/host.js")
      .then((host) => host.start(client))
      .catch((error) =>
        client.print_line(`The add-ons could not be started (${String(error)}). Reload the page to try again.`, true),
      );
  addEventListener("addonframe", start, { once: true });
  try {
    if (localStorage.getItem("portalspace.addons")) start();
  } catch {
    // A browser that stores nothing has no add-ons.
  }
}

/** The chooser is fetched when the login screen's button is first pressed. */
function awaitChooser() {
  addEventListener("click", ({ target }) => {
    if (!(target instanceof HTMLElement && target.id === "choose-server")) return;
    import("./chooser/chooser.js")
      .then((chooser) => chooser.open(target.dataset.relay ?? ""))
      .catch(() => alert("The list of servers could not be fetched. Reload the page to try again."));
  });
}

awaitChooser();
try {
  const client = await chooseBuild();
  await client.default();
  client.run_page();
  awaitAddOns(client);
} catch (error) {
  const step = document.getElementById("loading-step");
  if (step) {
    step.textContent = `The client could not start (${String(error)}). Reload the page to try again.`;
  }
}

export {};
