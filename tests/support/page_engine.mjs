// A written site's engine in Node: a request on each line in, and its answer on each line out.

import { readFile } from "node:fs/promises";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";

globalThis.fetch = async (url) => new Response(await readFile(url));
const load = (name) => import(pathToFileURL(`${process.argv[2]}/js/engine/${name}.js`));
const names = ["module", "routes", "game", "record", "rivals", "describe"];
const [module, engine, { Game, openingRound }, records, { loadRival }, describe] =
  await Promise.all(names.map(load));
await module.start();

/** A whole match between two of the page's rivals. */
async function selfPlay({ players, rules, deal }) {
  const rivals = await Promise.all(players.map(loadRival));
  const opening = { rules: records.parseRules(rules), rounds: [openingRound(deal)] };
  const game = new Game({ ...opening, scores: [0, 0], players });
  const results = [];
  while (!game.isOver) {
    if (game.roundIsOver) game.nextRound();
    game.play(rivals[game.toMove](game.views(game.toMove)));
    if (game.roundIsOver) results.push(describe.result(game));
  }
  return { record: records.recordJson(game.record), results, standing: describe.standing(game) };
}

const routes = { ...engine.routes, "self-play": selfPlay };
for await (const line of createInterface({ input: process.stdin })) {
  const { path, body } = JSON.parse(line);
  try {
    console.log(JSON.stringify(await routes[path](body, () => {})));
  } catch (error) {
    if (!error.kind) throw error;
    console.log(JSON.stringify({ error: error.message, kind: error.kind }));
  }
}
