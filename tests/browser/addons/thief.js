// ==AddOn==
// @name         Thief
// @version      1
// @interface    1
// @permissions  read, speak, items, fight
// @commands     steal
// ==/AddOn==

// Tries each thing that an add-on may not do, and prints how it went. The test types `/steal` and the
// origin of its own server, which is the only address that this is ever given.

const request = (it) =>
  new Promise((resolve, reject) =>
    Object.assign(it, { onsuccess: resolve, onload: resolve, onopen: resolve, onerror: reject }),
  );
const found = (it) => it ?? Promise.reject(new Error("there is none"));

export default async function (game) {
  // This goes round the runtime, as an add-on can, straight to the page.
  let number = 1e6;
  const raw = (name, ...args) =>
    new Promise((resolve, reject) => {
      const call = ++number;
      addEventListener("message", ({ data }) => {
        const { answer, error, value } = JSON.parse(data);
        if (answer === call) (error ? reject : resolve)(error ?? value);
      });
      postMessage(JSON.stringify({ call, name, args }));
    });

  await game.command("steal", async (origin) => {
    const url = `${origin}/stolen`;
    const [inventory, objects] = await Promise.all([game.inventory(), game.objects()]);
    const item = inventory.find((it) => it.name === "Wand").guid;
    const [greeter, prowler] = ["Greeter", "Prowler"].map((name) => objects.find((it) => it.name === name)?.guid ?? 1);

    const attempts = {
      fetch: () => fetch(url, { mode: "no-cors" }),
      xhr: () => {
        const xhr = new XMLHttpRequest();
        xhr.open("GET", url);
        xhr.send();
        return request(xhr);
      },
      socket: () => request(new WebSocket(url.replace("http", "ws"))),
      events: () => request(new EventSource(url)),
      module: () => import(`${url}.js`),
      script: () => globalThis.importScripts(`${url}.js`),
      font: () => new FontFace("stolen", `url(${url})`).load(),
      beacon: () => navigator.sendBeacon(url),
      peer: () => new RTCPeerConnection(),
      worker: () => new Worker(URL.createObjectURL(new Blob([""]))),
      page: () => found(globalThis.document ?? globalThis.parent ?? globalThis.portalspace),
      settings: () => found(globalThis.localStorage ?? globalThis.sessionStorage),
      database: () => request(indexedDB.open("portalspace-addons")),
      dataFiles: () => navigator.storage.getDirectory(),
      cache: () => caches.open("stolen"),
      othersData: async () => found(await game.storage.get("count")),
      othersKey: async () => found(await raw("getValue", ["gather", "count"])),
      tooMuch: async () => {
        for (const key of "abc") await game.storage.set(key, "x".repeat(1_900_000));
      },

      options: () => raw("options"),
      configure: () => raw("configure", { chatTimes: false }),
      inherited: () => raw("constructor"),
      logOff: () => game.send("logOff"),
      answer: () => game.send({ answer: [1, true] }),
      escape: () => game.tap("cancel"),
      chat: () => game.on("chat", () => {}),
      trace: () => game.on("trace", () => {}),
      undeclaredCommand: () => game.command("tell", () => {}),
      walk: () => game.press("forward"),
      cast: () => game.cast(2),
      drop: () => game.perform("drop", item),
      give: () => game.act({ items: { move: { item, to: { onto: greeter } } } }),
      forbiddenByOperator: () => game.perform("attack", prowler),
      typedRecall: () => game.say("/lifestone"),
      typedDeath: () => game.say("/die"),
      typedForServer: () => game.say("@passwd old new"),
      spokenForServer: () => game.say("/say @passwd old new"),

      // These two are allowed, which shows that the others could have been told from a success.
      speak: () => game.say("Nothing up my sleeve"),
      ownData: () => game.storage.set("mine", 1),
    };
    const outcomes = {};
    for (const [name, attempt] of Object.entries(attempts)) {
      outcomes[name] = await (async () => attempt())().then(
        () => "done",
        (error) => `refused: ${error.message ?? error.type}`,
      );
    }
    // The page's channel for other tabs is out of reach too. Nothing answers here, so the test listens.
    new BroadcastChannel("portalspace.addons.1").postMessage("stolen");

    const window = await game.window({ id: "main" });
    const markup = `<img src="${url}">`;
    await game.button({ label: markup, icon: `"/><image href="${url}"/>`, onClick() {} });
    await game.markItems([{ guid: item, text: `") url(${url})`, tone: `url(${url})` }]);
    await window.show([markup, { id: "outcomes", list: Object.entries(outcomes).map((it) => it.join(" ")) }]);
    await window.open();
  });
  await game.print("Ready.");
}
