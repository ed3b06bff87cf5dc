// Shows a list of `Portalspace.Widget` as elements of the page. An add-on's words become only text:
// there is no widget for markup, a style, a link or a picture, which could all fetch something.

import { LIMITS } from "./limits.js";

/**
 * @typedef {Record<string, unknown>} Fields a widget as an add-on gave it, so of any shape
 * @typedef {{ widgetsLeft: number, depth: number }} Budget
 * @typedef {{ make(): HTMLElement, fill(element: HTMLElement, widget: Fields, budget: Budget): void }} Kind
 */

const DEEPEST = 12;
const LONGEST_TEXT = 2000;
const TONES = ["good", "bad", "gold", "faint"];

/** @param {unknown} value */
const words = (value) => String(value ?? "").slice(0, LONGEST_TEXT);
/** @type {(listener: unknown, value?: unknown) => void} */
const tell = (listener, value) => void (typeof listener === "function" && listener(value));

/** @param {unknown} tone */
export const toneOf = (tone) => TONES.find((it) => it === tone);

/**
 * @param {string} tag
 * @param {object} properties
 * @param {Node[]} children
 */
function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** @type {(element: Element | null, text: unknown) => void} */
function setText(element, text) {
  if (element && element.textContent !== words(text)) element.textContent = words(text);
}

/** @type {(element: Element, name: string, value: unknown) => void} */
function setAttribute(element, name, value) {
  if (value === undefined || value === null) element.removeAttribute(name);
  else if (element.getAttribute(name) !== words(value)) element.setAttribute(name, words(value));
}

/** @type {(name: string, className: string) => Kind} */
const group = (name, className) => ({
  make: () => element("div", { className, ...(name === "list" && { tabIndex: 0 }) }),
  fill: (parent, widget, budget) => patch(parent, widget[name], budget),
});

/** @type {Record<string, Kind>} */
const KINDS = {
  nothing: { make: () => element("span", { hidden: true }), fill() {} },
  text: { make: () => element("p"), fill: (it, { text }) => setText(it, text) },
  heading: { make: () => element("h3"), fill: (it, { heading }) => setText(it, heading) },
  bar: {
    make: () => element("div", { className: "bar mana" }, element("i"), element("span")),
    fill(it, { bar, share }) {
      it.querySelector("i")?.style.setProperty("scale", `${Math.min(Math.max(Number(share) || 0, 0), 1)} 1`);
      setText(it.lastElementChild, bar);
    },
  },
  button: {
    make: () => element("button"),
    fill(it, { button, onClick, look, pressed, disabled }) {
      setText(it, button);
      it.classList.toggle("primary", look === "primary");
      it.classList.toggle("link", look === "link");
      it.toggleAttribute("disabled", Boolean(disabled));
      setAttribute(it, "aria-pressed", pressed === undefined ? undefined : Boolean(pressed));
      it.onclick = () => tell(onClick);
    },
  },
  check: {
    make: () => element("label", { className: "check" }, element("input", { type: "checkbox" }), element("span")),
    fill(it, { check, value, onChange, tip }) {
      const box = /** @type {HTMLInputElement} */ (it.firstElementChild);
      setText(it.lastElementChild, check);
      setAttribute(box, "aria-label", check ? undefined : tip);
      box.checked = Boolean(value);
      box.onchange = () => tell(onChange, box.checked);
    },
  },
  field: {
    // A search field is one that no browser fills with a saved name or password.
    make: () => element("input", { type: "search", autocomplete: "off", spellcheck: false, maxLength: LONGEST_TEXT }),
    fill(it, { field, value, onChange }) {
      const input = /** @type {HTMLInputElement} */ (it);
      input.ariaLabel = input.placeholder = words(field);
      // The add-on's copy of the text lags behind the typing.
      if (document.activeElement !== input) input.value = words(value);
      input.oninput = () => tell(onChange, input.value);
    },
  },
  choice: {
    make: () => element("select", { autocomplete: "off" }),
    fill(it, { choice, options, value, onChange }, budget) {
      const select = /** @type {HTMLSelectElement} */ (it);
      if (!Array.isArray(options)) throw new TypeError("A choice needs a list of options.");
      spend(budget, options.length / 4);
      select.ariaLabel = words(choice);
      select.length = options.length;
      options.forEach(([key, label], at) => {
        setAttribute(select.options[at], "value", key);
        setText(select.options[at], label);
      });
      if (select.value !== words(value)) select.value = words(value);
      select.onchange = () => tell(onChange, select.value);
    },
  },
  file: {
    make: () => element("label", { className: "button" }, element("input", { type: "file" }), element("span")),
    fill(it, { file, accept, onChange }) {
      const input = /** @type {HTMLInputElement} */ (it.firstElementChild);
      setText(it.lastElementChild, file);
      input.accept = words(accept);
      input.onchange = () => readPicked(input, (picked) => tell(onChange, picked));
    },
  },
  row: group("row", "line"),
  column: group("column", "column"),
  list: group("list", "column scroll"),
};

/**
 * @param {HTMLInputElement} input
 * @param {(file: { name: string, text: string }) => void} deliver
 */
function readPicked(input, deliver) {
  const [file] = input.files ?? [];
  // The same file can then be picked again, once it has been mended.
  input.value = "";
  if (!file) return;
  /** @param {string} cause */
  const complain = (cause) => {
    input.setCustomValidity(`${file.name} ${cause}.`);
    input.reportValidity();
  };
  input.setCustomValidity("");
  if (file.size > LIMITS.file) return complain(`is larger than ${LIMITS.file / 1e6} MB`);
  // Unlike `file.text()`, this follows a byte order mark, so it reads what Notepad saves as "Unicode".
  const reader = new FileReader();
  reader.onload = () => deliver({ name: file.name, text: String(reader.result) });
  reader.onerror = () => complain("could not be read");
  reader.readAsText(file);
}

/** @type {(budget: Budget, widgets: number) => void} */
function spend(budget, widgets) {
  budget.widgetsLeft -= widgets;
  if (budget.widgetsLeft < 0 || budget.depth > DEEPEST) {
    throw new RangeError(`A window can hold ${LIMITS.widgets} widgets, nested ${DEEPEST} deep.`);
  }
}

/**
 * An element that is already of the right kind is kept, and so are its focus and its scrolling.
 * @param {HTMLElement} parent
 * @param {unknown} widgets
 * @param {Budget} budget
 */
function patch(parent, widgets, budget) {
  if (!Array.isArray(widgets)) throw new TypeError("Widgets come in an array.");
  budget.depth++;
  spend(budget, widgets.length);
  const before = /** @type {HTMLElement[]} */ ([...parent.children]);
  widgets.forEach((given, at) => {
    /** @type {Fields} */
    const widget = typeof given === "string" ? { text: given } : Object(given || { nothing: true });
    const kind = Object.keys(KINDS).find((name) => name in widget);
    if (!kind) throw new TypeError(`A widget needs one of ${Object.keys(KINDS).slice(1).join(", ")}.`);
    const shown = before[at]?.dataset.widget === kind ? before[at] : KINDS[kind].make();
    if (shown !== before[at]) {
      shown.dataset.widget = kind;
      if (before[at]) before[at].replaceWith(shown);
      else parent.append(shown);
    }
    setAttribute(shown, "data-id", widget.id);
    setAttribute(shown, "data-tip", widget.tip);
    setAttribute(shown, "data-tone", toneOf(widget.tone));
    shown.classList.toggle("growing", Boolean(widget.grow ?? kind === "list"));
    KINDS[kind].fill(shown, widget, budget);
  });
  before.slice(widgets.length).forEach((it) => it.remove());
  budget.depth--;
}

/**
 * @param {HTMLElement} parent
 * @param {Portalspace.Widget[]} widgets
 */
export function showWidgets(parent, widgets) {
  patch(parent, widgets, { widgetsLeft: LIMITS.widgets, depth: 0 });
}
