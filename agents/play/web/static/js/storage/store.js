// The player's data in this tab, and what the player is told when it is at risk.

import { download } from "../ui/dom.js";
import { dismiss, notify } from "../ui/notices.js";
import { Keeper } from "./keeper.js";

/** @import { Saved } from "./saved.js" */

const keeper = new Keeper(() => localStorage);
/** What the player has been told of, or has exported. */
const known = { damage: "", unsaved: "", exported: "" };

export const saved = () => keeper.data;
export const isBeingSaved = () => !keeper.hasFailed && !keeper.isBlocked && !keeper.newer;

export function exportAll() {
  known.exported = JSON.stringify(saved());
  download("gin-rummy-data.json", known.exported);
}

function offerDamaged() {
  const texts = keeper.damaged;
  known.damage = keeper.damage;
  if (!texts.length) return;
  const why = keeper.damage && `: ${keeper.damage}`;
  notify("damaged", `Some saved data was damaged and has been set aside${why}.`, {
    Download: () => download("gin-rummy-damaged.txt", texts.join("\n")),
    Delete() {
      keeper.deleteDamaged();
      update(() => {});
      dismiss("damaged");
    },
  });
}

/** A warning that is dismissed comes back with the next move that is not saved. */
function warn() {
  if (keeper.damage !== known.damage) offerDamaged();
  const unsaved = isBeingSaved() ? "" : JSON.stringify(saved().match?.record ?? null);
  if (unsaved === known.unsaved) return;
  known.unsaved = unsaved;
  const actions = { Export: exportAll };
  if (!unsaved) {
    dismiss("storage");
    dismiss("newer");
  } else if (keeper.newer) {
    const text = `Your saved data is left as it is, and nothing new is saved: ${keeper.newer}.`;
    notify("newer", text, actions);
  } else {
    notify("storage", "Storage is blocked or full, so your game is not being saved.", actions);
  }
}

/**
 * Apply `change` to the very latest data, and save it. Returns what `change` returns.
 * @template T
 * @param {(data: Saved) => T} change
 */
export function update(change) {
  const outcome = keeper.update(change);
  warn();
  return outcome;
}

/** @param {unknown} damaged A copy is kept for the player to download. @param {string} reason */
export function setAside(damaged, reason) {
  keeper.setAside(JSON.stringify(damaged), reason);
}

/** @param {() => unknown} onChangeElsewhere */
export function openStore(onChangeElsewhere) {
  keeper.refresh();
  offerDamaged();
  warn();
  const look = () => {
    keeper.refresh();
    warn();
    onChangeElsewhere();
  };
  addEventListener("storage", look);
  // A page restored by the Back button has missed the events.
  addEventListener("pageshow", (event) => event.persisted && look());
  addEventListener("beforeunload", (event) => {
    if (keeper.isUnsaved && known.exported !== JSON.stringify(saved())) event.preventDefault();
  });
}
