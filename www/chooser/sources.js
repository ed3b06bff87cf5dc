// The chooser's ways to get more servers, which only a launcher has.

import { button, element } from "./element.js";

/**
 * @typedef {import("./relay.js").Relay} Relay
 * @typedef {(doing: string, change: () => Promise<string>) => Promise<void>} Attempt
 *   It makes a change, and shows the sentence that this gives or its error.
 */

/**
 * @param {Relay} relay
 * @param {Attempt} attempt
 * @param {(name: string) => void} onAdded
 */
export function sources(relay, attempt, onAdded) {
  const fetchList = () => attempt("Fetching the list…", async () => report(await relay.fetchCommunityList()));
  const picker = element("input", { id: "chooser-file", type: "file", accept: ".xml,text/xml" });
  picker.addEventListener("change", () => {
    const file = picker.files?.[0];
    // Choosing the same file again must count as a change.
    picker.value = "";
    if (file) void attempt("Reading the list…", async () => report(await relay.importList(file)));
  });
  const form = addressForm(relay, attempt, onAdded);
  const opener = button("Add by address", { id: "chooser-add", "aria-expanded": "false" }, () => {
    form.hidden = !form.hidden;
    opener.setAttribute("aria-expanded", String(!form.hidden));
    form.querySelector("input")?.focus();
  });
  const ways = element(
    "div",
    { class: "row" },
    button("Fetch the community's list", { id: "chooser-fetch" }, fetchList),
    element("label", { class: "button file" }, "Open a list's file", picker),
    opener,
  );
  return [ways, form];
}

/**
 * @param {import("./relay.js").List} list
 * @param {Relay} relay
 * @param {Attempt} attempt
 */
export function listRow({ title, savedAt, count }, relay, attempt) {
  const date = new Date(savedAt * 1000).toLocaleDateString(undefined, { dateStyle: "medium" });
  const forget = () => attempt("", () => relay.forgetList(title).then(() => `The copy of ${title} is forgotten.`));
  return element(
    "p",
    { class: "row facts hint", "data-list-title": title },
    `${servers(count)} from ${title}, as of ${date}`,
    button("Forget", { class: "link", "aria-label": `Forget ${title}` }, forget),
  );
}

/**
 * @param {Relay} relay
 * @param {Attempt} attempt
 * @param {(name: string) => void} onAdded
 */
function addressForm(relay, attempt, onAdded) {
  const plain = { type: "text", autocomplete: "off", autocapitalize: "none", spellcheck: "false" };
  const host = element("input", { ...plain, id: "add-host", required: "", placeholder: "play.example.org" });
  const port = element("input", { ...plain, id: "add-port", required: "", inputmode: "numeric", value: "9000" });
  const name = element("input", { ...plain, id: "add-name", maxlength: "100", placeholder: "Optional" });
  const form = element(
    "form",
    { id: "add-form", hidden: "" },
    element("label", { class: "column" }, "Host", host),
    element("label", { class: "column" }, "Port", port),
    element("label", { class: "column" }, "Name", name),
    element("button", { id: "add-server", class: "primary" }, "Add"),
  );
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    void attempt("", async () => {
      onAdded((await relay.add({ name: name.value, host: host.value, port: port.value })).name);
      return "";
    });
  });
  return form;
}

/** @param {import("./relay.js").Reading} reading */
function report({ count, skipped, causes }) {
  const more = skipped > causes.length ? "; and others" : "";
  return `The list has ${servers(count)}.${skipped ? ` ${skipped} more left out (${causes.join("; ")}${more}).` : ""}`;
}

/** @param {number} count */
function servers(count) {
  return `${count} server${count === 1 ? "" : "s"}`;
}
