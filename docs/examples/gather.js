// ==AddOn==
// @name         Gather
// @version      1.0
// @interface    1
// @description  Picks up the nearest loose item, and keeps count.
// @permissions  read, items
// @commands     gather
// ==/AddOn==

/** @param {Portalspace.AddOn} game */
export default async function (game) {
  let count = Number((await game.storage.get("count")) ?? 0);
  const window = await game.window({ id: "main", width: 16, height: 8 });
  const draw = () => window.show([`Gathered so far: ${count}`, { button: "Gather", onClick: gather }]);

  async function gather() {
    const items = (await game.objects()).filter((it) => it.kind === "item");
    const [nearest] = items.sort((a, b) => a.distance - b.distance);
    if (!nearest) return game.print("There is nothing to gather.");

    await game.act({ do: ["pickUp", nearest.guid] });
    await game.storage.set("count", ++count);
    await game.print(`You gathered ${nearest.name}.`);
    await draw();
  }

  await game.command("gather", gather);
  await game.button({ label: "Gather", onClick: window.toggle });
  await draw();
}
