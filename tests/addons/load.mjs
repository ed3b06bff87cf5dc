// Loads the page's modules into Node.js, which would take a file named .js for CommonJS.

import { readFileSync } from "node:fs";

export const read = (path) => readFileSync(new URL(`../../${path}`, import.meta.url), "utf8");

function addressOf(path) {
  const folder = path.replace(/[^/]+$/, "");
  const source = read(path).replace(/from "\.\/([^"]+)"/g, (_, name) => `from "${addressOf(folder + name)}"`);
  return `data:text/javascript;base64,${btoa(unescape(encodeURIComponent(source)))}`;
}

export const load = (path) => import(addressOf(path));
