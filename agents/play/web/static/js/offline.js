// Start the engine, keep the site for offline use, and take a new version only between matches.

import { onChange, state } from "./state.js";
import { saved } from "./storage/store.js";
import { dismiss, notify } from "./ui/notices.js";
import { ask, fetchSvg, Refusal } from "./workers/ask.js";
import { scriptUrl } from "./workers/script-urls.js";

const { serviceWorker } = navigator;
/** @type {Promise<never>} */
const never = new Promise(() => {});

const isPlaying = () =>
  Boolean(state.exercise || (saved().match && !state.reply?.standing.is_over));

/**
 * The service worker's answer: see `answer` there.
 * @param {{update?: boolean, stored?: boolean}} question
 */
async function askWorker(question) {
  if (!serviceWorker?.controller) return null;
  const { port1, port2 } = new MessageChannel();
  const version = document.getElementById("version")?.getAttribute("value");
  serviceWorker.controller.postMessage({ ...question, version }, [port2]);
  return new Promise((resolve) => {
    port1.onmessage = ({ data }) => resolve(data);
  });
}

export const isReadyOffline = async () => (await askWorker({ stored: true })) === true;

async function takeUpdate() {
  const status = await askWorker({ update: true });
  if (status === "updated") location.reload();
  return status;
}

/**
 * `gin-rummy play` builds its rival and its coach into the page, so a cached page may be that of an
 * earlier command. Once its caches are gone, the service worker passes requests to the server.
 */
async function leaveStalePage() {
  if (!serviceWorker?.controller) return;
  const prefix = `gin-rummy ${new URL(".", location.href)} `;
  const names = (await caches.keys()).filter((name) => name.startsWith(prefix));
  if (!names.length) return;
  await Promise.all(names.map((name) => caches.delete(name)));
  location.reload();
  await never;
}

/** The engine's setup and the deck. If they cannot be had, a sentence says why. */
export async function startUp() {
  try {
    const loaded = await Promise.all([ask("setup"), fetchSvg("art/cards.svg")]);
    if (loaded[0].is_stale) await leaveStalePage();
    return loaded;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    cannotStart(`The game cannot start in this browser: ${error.message}.`);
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
    isWaiting = ["waiting", "shared"].includes(await (update ? takeUpdate() : askWorker({})));
    offer();
  }
  onChange(offer);
  serviceWorker.addEventListener("controllerchange", () => look());
  // Without storage for it, the game still plays online.
  serviceWorker.register(scriptUrl("offline")).catch(() => {});
  await look(!isPlaying() && !document.querySelector("dialog[open]"));
}
