// An add-on: a toolbar button that picks up the nearest loose item.
// Paste it into the browser's console, or run it as a user script once the page has loaded.

function gather() {
  const game = window.portalspace;
  const { player } = game.state();
  if (!player) return;
  /** @param {Portalspace.Placed} it */
  const metresAway = (it) => {
    const east = it.position[0] - player.position[0] + 192 * ((it.cell >>> 24) - (player.cell >>> 24));
    const north = it.position[1] - player.position[1] + 192 * (((it.cell >>> 16) & 255) - ((player.cell >>> 16) & 255));
    return Math.hypot(east, north);
  };
  const loose = game.objects().filter((it) => game.verbs(it.guid).includes("pickUp"));
  const [nearest] = loose.sort((a, b) => metresAway(a) - metresAway(b));
  if (nearest) game.perform("pickUp", nearest.guid);
}

const button = Object.assign(document.createElement("button"), { id: "gather", textContent: "Gather", onclick: gather });
document.querySelector("#toolbar")?.append(button);
