// The built-in rivals. Each is given only its own view.

import { call, data, model, once, zeros } from "./module.js";

const buffers = once(() => ({ stream: zeros("uint64", 1), actions: zeros("int64", 1) }));

/** The same view always gives the same move, so a reload cannot fish for a kinder one. */
export function streamFor(view) {
  const { stream } = buffers();
  stream[0] = view.dealt * 1024n + BigInt(view.table.moves);
  return stream;
}

/** A function from a batch of one view to an action, or null if there is no such rival. */
export async function loadRival(spec) {
  const name = spec.trim().toLowerCase();
  if (Object.hasOwn(data.bots, name)) {
    return (views) => {
      call[data.bots[name]](views, streamFor(views[0]), buffers().actions);
      return Number(buffers().actions[0]);
    };
  }
  if (!Object.hasOwn(data.players, name)) return null;
  const weights = await model(data.players[name]);
  return name === "grandmaster"
    ? ([view]) => Number(call.grandmaster_move(weights, view, streamFor(view)))
    : ([view]) => Number(call.best_move(weights, view));
}
