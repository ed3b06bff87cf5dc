// What the Add-ons window holds: the list, the request for permissions, a log, and the question before removing.

import { readManifest } from "./manifest.js";
import { PERMISSIONS } from "./permissions.js";
import * as store from "./store.js";
import { showWidgets } from "./widgets.js";

/**
 * @typedef {import("./roster.js").AddOn} AddOn
 * @typedef {{ source: string, data?: store.Data, manifest: import("./manifest.js").Manifest }} Offer
 * @typedef {() => Portalspace.Widget[]} Page
 */

const SHIPPED = ["rebuff", "loot-rules", "find-it"];
/** Milliseconds before a new question takes a yes, as with the game's own. It outlasts a double-click. */
const READING_TIME = 600;

/**
 * @param {import("./roster.js").Roster} roster
 * @returns {HTMLElement}
 */
export function manage(roster) {
  const body = Object.assign(document.createElement("div"), { className: "widgets column growing" });
  /** @type {Offer[]} */
  const shipped = [];
  /** @type {Page} */
  let page = listPage;
  let [trouble, isReady, readying, drawing] = ["", false, 0, 0];

  function draw() {
    // An add-on can write to its log far more often than the screen is drawn.
    drawing ||= requestAnimationFrame(() => {
      drawing = 0;
      showWidgets(body, [trouble !== "" && { id: "trouble", text: trouble, tone: "bad" }, ...page()]);
    });
  }

  /** @param {Page} next */
  function turnTo(next) {
    [page, trouble, isReady] = [next, "", false];
    clearTimeout(readying);
    readying = setTimeout(() => {
      isReady = true;
      draw();
    }, READING_TIME);
    draw();
  }

  /** @type {(failed: string, work: () => unknown) => Promise<void>} */
  async function attempt(failed, work) {
    try {
      await work();
    } catch (error) {
      trouble = `${failed} ${Object(error).message}`;
      draw();
    }
  }

  /** @type {(label: string, work: () => Promise<void>) => Portalspace.Widget} */
  const yesOrCancel = (label, work) => ({
    row: [
      { id: "cancel", button: "Cancel", grow: true, onClick: () => turnTo(listPage) },
      {
        id: "agree",
        button: label,
        look: "primary",
        grow: true,
        disabled: !isReady,
        onClick: () => attempt("That could not be saved.", () => work().then(() => turnTo(listPage))),
      },
    ],
  });

  /** @param {{ name: string, text: string }} file */
  const offerFile = ({ name, text }) =>
    attempt(`${name} cannot be installed.`, () => {
      const file = store.unpack(text);
      offer({ ...file, manifest: readManifest(file.source) });
    });

  /** @param {Offer} file */
  function offer(file) {
    const objection = roster.objection(file.manifest);
    if (objection) throw new Error(objection);
    turnTo(() => consentPage(file));
  }

  /** @param {Portalspace.Permission[]} permissions */
  function summary(permissions) {
    const names = permissions.map(
      (it) => PERMISSIONS[it].name + (roster.forbidden.includes(it) ? " (forbidden here)" : ""),
    );
    return names.join(" · ") || "No permissions";
  }

  /** @type {Page} */
  function listPage() {
    const others = shipped.filter((it) => !roster.installed.some(({ id }) => id === it.manifest.id));
    const isAllowed = !roster.forbidden.includes("all");
    return [
      !isAllowed && {
        id: "forbidden",
        text: "This server's operator allows no add-ons, so none runs here.",
        tone: "bad",
      },
      {
        list: [
          ...roster.installed.map(installedCard),
          isAllowed && others.length > 0 && { heading: "These come with Portalspace" },
          ...(isAllowed ? others.map(shippedCard) : []),
        ],
      },
      isAllowed && {
        row: [
          { text: "An add-on runs sealed off, and can do only what you allow.", tone: "faint", grow: true },
          { id: "install-file", file: "Install from a file…", accept: ".js,.mjs,.json,.txt", onChange: offerFile },
        ],
      },
    ];
  }

  /** @type {(addOn: AddOn) => Portalspace.Widget} */
  function installedCard(addOn) {
    const { id, on, granted, manifest } = addOn;
    const fault = roster.faults.get(id);
    const objection = roster.objection(manifest);
    const isLater = (/** @type {string} */ version) =>
      version.localeCompare(manifest.version, "en", { numeric: true }) > 0;
    const newer = shipped.find((it) => it.manifest.id === id && isLater(it.manifest.version));
    /** @param {boolean} value */
    const switchTo = (value) => attempt("That could not be saved.", () => roster.switchTo(addOn, value));
    return {
      id,
      column: [
        {
          row: [
            { id: "on", check: manifest.name, value: on, onChange: switchTo, tone: "gold", grow: true },
            { text: manifest.version, tone: "faint" },
          ],
        },
        manifest.description || null,
        { text: [summary(granted), ...manifest.commands.map((it) => `/${it}`)].join(" · "), tone: "faint" },
        fault || objection ? { id: "fault", text: objection || `It was stopped because ${fault}.`, tone: "bad" } : null,
        {
          row: [
            fault ? { id: "restart", button: "Start again", look: "primary", onClick: () => switchTo(true) } : null,
            { id: "log", button: "Log", onClick: () => turnTo(() => logPage(addOn)) },
            newer
              ? {
                  id: "update",
                  button: `Update to ${newer.manifest.version}`,
                  look: "primary",
                  onClick: () => offer(newer),
                }
              : { id: "update", file: "Update…", accept: ".js,.mjs,.json,.txt", onChange: offerFile },
            {
              id: "export",
              button: "Export",
              tip: "Saves it and its data as one file, which can be installed.",
              onClick: () => save(addOn),
            },
            { id: "remove", button: "Remove", onClick: () => turnTo(() => removalPage(addOn)) },
          ],
        },
      ],
    };
  }

  /** @type {(file: Offer) => Portalspace.Widget} */
  function shippedCard(file) {
    const { id, name, description } = file.manifest;
    return {
      id,
      column: [
        {
          row: [
            { text: name, tone: "gold", grow: true },
            { id: "install", button: "Install…", onClick: () => offer(file) },
          ],
        },
        description,
      ],
    };
  }

  /** @type {(file: Offer) => Portalspace.Widget[]} */
  function consentPage(file) {
    const { id, name, version, author, description, permissions, commands } = file.manifest;
    const old = roster.installed.find((it) => it.id === id);
    /** @type {(permission: Portalspace.Permission) => Portalspace.Widget} */
    const request = (permission) => {
      const isNew = old !== undefined && !old.granted.includes(permission);
      const remark = roster.forbidden.includes(permission)
        ? " (this server's operator forbids it)"
        : isNew
          ? " (new)"
          : "";
      const tone = permission === "give" || isNew ? "bad" : "gold";
      return {
        id: permission,
        column: [{ text: PERMISSIONS[permission].name + remark, tone }, PERMISSIONS[permission].meaning],
      };
    };
    const fateOfData = file.data
      ? "What that one has stored is replaced by the data in this file."
      : "It takes over all that that one has stored.";
    return [
      { id: "asking", heading: `${old ? "Update to" : "Install"} ${name} ${version}?` },
      {
        list: [
          description || null,
          author !== "" && { text: `It says that it is by ${author}.`, tone: "faint" },
          old
            ? {
                id: "replaces",
                text: `It replaces ${old.manifest.name} ${old.manifest.version}. ${fateOfData}`,
                tone: file.data ? "bad" : "gold",
              }
            : null,
          { heading: permissions.length > 0 ? "It asks to be allowed to" : "It asks for no permission" },
          ...[...permissions].reverse().map(request),
          commands.length > 0 && `It hears what you type after ${commands.map((it) => `/${it}`).join(" and ")}.`,
          {
            text: "No add-on can reach the network or your password, or answer the game's questions for you. Never type a password into an add-on's window.",
            tone: "faint",
          },
        ],
      },
      // The list scrolls, and nothing that is granted may be out of sight.
      {
        id: "granting",
        text: [summary(permissions), ...commands.map((it) => `/${it}`)].join(" · "),
        tone: permissions.includes("give") ? "bad" : "gold",
      },
      yesOrCancel(old ? "Allow and update" : "Allow and install", () => roster.install(file)),
    ];
  }

  /** @type {(addOn: AddOn) => Portalspace.Widget[]} */
  function logPage({ id, manifest }) {
    const lines = roster.logs.get(id) ?? ["It has not run since this character entered."];
    return [
      {
        row: [
          { heading: `${manifest.name}: its log, newest first`, grow: true },
          { id: "cancel", button: "Back", onClick: () => turnTo(listPage) },
        ],
      },
      { id: "lines", list: [...lines].reverse() },
    ];
  }

  /** @type {(addOn: AddOn) => Portalspace.Widget[]} */
  function removalPage(addOn) {
    return [
      { id: "asking", heading: `Remove ${addOn.manifest.name}?` },
      {
        list: [
          "All that it has stored is deleted too.",
          { row: [{ id: "export", button: "Export it first", onClick: () => save(addOn) }] },
        ],
      },
      yesOrCancel("Remove", () => roster.remove(addOn.id)),
    ];
  }

  /** @param {AddOn} addOn */
  const save = (addOn) =>
    attempt("It could not be exported.", async () => {
      const href = URL.createObjectURL(new Blob([await store.exported(addOn)], { type: "application/json" }));
      Object.assign(document.createElement("a"), { href, download: `${addOn.id}.addon.json` }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
    });

  roster.addEventListener("change", draw);
  draw();
  void attempt("This browser cannot store add-ons.", () => roster.load());
  void attempt("Those that come with Portalspace could not be fetched.", async () => {
    shipped.push(...(await Promise.all(SHIPPED.map(fetchShipped))));
    draw();
  });
  return body;
}

/** @param {string} name */
async function fetchShipped(name) {
  const response = await fetch(new URL(`shipped/${name}.js`, import.meta.url));
  if (!response.ok) throw new Error(`HTTP status ${response.status}.`);
  const source = await response.text();
  return { source, manifest: readManifest(source) };
}
