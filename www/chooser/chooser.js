// The dialog in which a player finds a server. When it closes it sends the window `chooserclosed`,
// with the name of the server that was chosen, if one was.

import { card, matches } from "./card.js";
import { button, element } from "./element.js";
import { favourites, toggleFavourite } from "./favourites.js";
import { Relay } from "./relay.js";
import { listRow, sources } from "./sources.js";

const styles = new Promise((resolve) => {
  const sheet = element("link", { rel: "stylesheet", href: new URL("chooser.css", import.meta.url).href });
  sheet.onload = sheet.onerror = resolve;
  document.head.append(sheet);
});

/** @param {string} base the relay's URL */
export async function open(base) {
  await styles;
  if (!document.getElementById("chooser")) await new Chooser(new Relay(base)).show();
}

class Chooser {
  #relay;
  /** @type {import("./relay.js").Server[]} */
  #servers = [];
  /** The order holds while the dialog is open, so that a card does not leave the finger that stars it. */
  #firstFavourites = favourites();
  #isBusy = false;
  #search = element("input", {
    id: "chooser-search",
    type: "search",
    placeholder: "Search",
    "aria-label": "Search the servers",
  });
  #sources = element("div", { class: "column" });
  #note = element("p", { id: "chooser-note", role: "status" });
  #cards = element("ul", { id: "chooser-servers", class: "column" });
  #hint = element("p", { id: "chooser-hint", class: "hint" });
  #lists = element("div", { id: "chooser-lists" });
  #body = element("div", { class: "column scroll" }, this.#sources, this.#note, this.#cards, this.#hint, this.#lists);
  /** @type {HTMLDialogElement} */
  #dialog = element(
    "dialog",
    { id: "chooser", "aria-labelledby": "chooser-title" },
    element(
      "header",
      {},
      element("h2", { id: "chooser-title", tabindex: "-1" }, "Servers"),
      this.#search,
      button("Close", { id: "chooser-close" }, () => this.#dialog.close()),
    ),
    this.#body,
  );

  /** @param {Relay} relay */
  constructor(relay) {
    this.#relay = relay;
    this.#search.addEventListener("input", () => {
      this.#draw();
      this.#body.scrollTop = 0;
    });
    this.#dialog.addEventListener("close", () => {
      this.#dialog.remove();
      dispatchEvent(new CustomEvent("chooserclosed", { detail: this.#dialog.returnValue || null }));
    });
  }

  async show() {
    document.body.append(this.#dialog);
    this.#dialog.showModal();
    // On a phone the keyboard would cover the list.
    if (!matchMedia("(pointer: coarse)").matches) this.#search.focus();
    await this.#attempt("", () => Promise.resolve(""));
  }

  /** @type {import("./sources.js").Attempt} */
  #attempt = async (doing, change) => {
    if (this.#isBusy) return;
    this.#isBusy = true;
    this.#dialog.setAttribute("aria-busy", "true");
    this.#tell(doing);
    try {
      const outcome = await change();
      await this.#load();
      this.#tell(outcome);
    } catch (error) {
      this.#tell(sentence(error), "error");
    }
    this.#isBusy = false;
    this.#dialog.removeAttribute("aria-busy");
  };

  async #load() {
    const { servers, launcher } = await this.#relay.directory();
    this.#servers = servers;
    if (launcher && !this.#sources.hasChildNodes()) {
      this.#sources.append(...sources(this.#relay, this.#attempt, (name) => this.#dialog.close(name)));
    }
    this.#draw();
    const lists = launcher ? await this.#relay.lists() : [];
    this.#lists.replaceChildren(...lists.map((list) => listRow(list, this.#relay, this.#attempt)));
  }

  #draw() {
    const words = this.#search.value.toLowerCase().split(/\s+/);
    const rank = (/** @type {import("./relay.js").Server} */ server) =>
      server.practice ? 0 : this.#firstFavourites.has(server.name) ? 1 : server.source === "" ? 2 : 3;
    const shown = this.#servers
      .filter((server) => matches(server, words))
      .sort((a, b) => rank(a) - rank(b) || a.name.localeCompare(b.name));
    const starred = favourites();
    this.#cards.replaceChildren(...shown.map((server) => this.#card(server, starred.has(server.name))));
    const isBare = this.#sources.hasChildNodes() && this.#servers.every((server) => server.practice);
    const advice = "The community's list has the public servers. Nothing is fetched until you ask.";
    this.#hint.textContent = isBare ? advice : shown.length ? "" : "No server matches.";
  }

  /**
   * @param {import("./relay.js").Server} server
   * @param {boolean} isFavourite
   * @returns {HTMLElement}
   */
  #card(server, isFavourite) {
    const { name, address } = server;
    const made = card(server, isFavourite, {
      choose: () => this.#dialog.close(name),
      remove: () => void this.#attempt("", () => this.#relay.remove(name).then(() => `${name} (${address}) is removed.`)),
      star: () => {
        try {
          toggleFavourite(name);
        } catch (error) {
          this.#tell(`That cannot be kept. ${sentence(error)}`, "error");
        }
        const again = this.#card(server, favourites().has(name));
        made.replaceWith(again);
        again.querySelector("button")?.focus();
      },
    });
    return made;
  }

  /**
   * @param {string} text
   * @param {string} [kind]
   */
  #tell(text, kind = "") {
    this.#note.textContent = text;
    this.#note.className = kind;
    if (text) this.#note.scrollIntoView({ block: "nearest" });
  }
}

/** @param {unknown} error */
function sentence(error) {
  const text = error instanceof Error ? error.message : String(error);
  // A file's name keeps its own spelling.
  return text.replace(/^[a-z]+ /, (word) => word[0].toUpperCase() + word.slice(1)).replace(/\.?$/, ".");
}
