// The player's favourite servers. The login screen reads them too, in `ui/screens/servers.rs`.

/** In `localStorage`: the version, and then a name on each line. */
const KEY = "portalspace.favourites";
const VERSION = "1";

function storedLines() {
  try {
    return (localStorage.getItem(KEY) ?? VERSION).split("\n");
  } catch {
    return [VERSION];
  }
}

export function favourites() {
  const [version, ...names] = storedLines();
  return new Set(version === VERSION ? names : []);
}

/**
 * It throws if the browser stores nothing.
 * @param {string} name
 */
export function toggleFavourite(name) {
  if (storedLines()[0] !== VERSION) throw new Error("your favourites were saved by a newer Portalspace");
  const names = favourites();
  if (!names.delete(name)) names.add(name);
  localStorage.setItem(KEY, [VERSION, ...names].join("\n"));
}
