// Start the engine, keep the site for offline use, and take a new version only between matches.

import { onChange, state } from "../state.js";
import { dismiss, notify } from "../ui/notices.js";
import { ask, fetchSvg, Refusal } from "../workers/ask.js";
import { scriptUrl } from "../workers/script-urls.js";
import { saved } from "./store.js";

const { serviceWorker } = navigator;
const never = new Promise(() => {});

const isPlaying = () =>
  Boolean(state.exercise || (saved().match && !state.reply?.standing.is_over));

/** The service worker's answer: see `update` there. */
async function versionStatus(update) {
  if (!serviceWorker?.controller) return "current";
  const { port1, port2 } = new MessageChannel();
  serviceWorker.controller.postMessage({ update }, [port2]);
  return new Promise((resolve) => (port1.onmessage = ({ data }) => resolve(data)));
}

async function takeUpdate() {
  const status = await versionStatus(true);
  if (status === "updated") location.reload();
  return status;
}

/** The engine's setup and the deck. If they cannot be had, a sentence says why. */
export async function startUp() {
  try {
    return await Promise.all([ask("setup"), fetchSvg("art/cards.svg")]);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    cannotStart(`The game cannot start in this browser: ${error.message}.`);
    await takeUpdate(); // No match can go on here, and a newer version may work.
    return never;
  }
}

/** Call this once the saved match is on show. */
export async function keepOffline() {
  // Browsers offer none on plain HTTP from another machine. The game then needs its host.
  if (!serviceWorker) return;
  let [isWaiting, isOffered] = [false, false];
  async function update() {
    if ((await takeUpdate()) !== "shared") return;
    notify("update", "Close the game's other tabs, and then update.", { Update: update });
  }
  function offer() {
    const mayOffer = isWaiting && !isPlaying();
    if (mayOffer === isOffered) return;
    isOffered = mayOffer;
    if (mayOffer) notify("update", "A new version of the game is ready.", { Update: update });
    else dismiss("update");
  }
  async function look(update = false) {
    isWaiting = (await (update ? takeUpdate() : versionStatus(false))) !== "current";
    offer();
  }
  onChange(offer);
  serviceWorker.addEventListener("controllerchange", () => look());
  await look(!isPlaying() && !document.querySelector("dialog[open]"));
  // Without storage for it, the game still plays online.
  await serviceWorker.register(scriptUrl("offline")).catch(() => {});
}
