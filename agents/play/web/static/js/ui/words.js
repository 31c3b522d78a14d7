// Names for what the engine sends as ids.

import { pretty } from "./cards.js";

export const YOU = 0;
export const RIVAL = 1;

export const LEVELS = {
  easy: "A gentle start: it makes mistakes.",
  medium: "Sound play, with gaps to find.",
  hard: "Punishes loose discards.",
  champion: "Strong play, on instinct alone.",
  grandmaster: "The champion, thinking ahead. The strongest.",
};

export const PRESETS = {
  standard: ["Standard", "Knock with 10 deadwood or less. First to 100."],
  classic: ["Classic", "Standard, with box, game and shutout bonuses in the final tally."],
  oklahoma: ["Oklahoma", "The first upcard sets the knock limit; an ace means gin only."],
  straight: ["Straight", "No knocking: only gin ends a round."],
  eaai: ["EAAI", "Competition rules: no big gin, and the dealer stays after a void round."],
  custom: ["House rules"],
};

export const ENDINGS = {
  knock: "Knock",
  undercut: "Undercut",
  gin: "Gin",
  "big-gin": "Big gin",
  void: "Void",
};

export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const counted = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
/** A path or a command keeps its own case. */
export const nameOf = (player) => (/^[\w -]*$/.test(player) ? capitalised(player) : player);
export const rivalOf = ({ players }) => String(players?.[RIVAL] || "rival");
export const dateText = (time) =>
  new Date(time).toLocaleDateString("en-GB", { dateStyle: "medium" });
export const presetName = (name) => PRESETS[name]?.[0] ?? capitalised(name);

/** Only none is 0%, and only all is 100%. */
export function percent(share) {
  const rounded = Math.round(share * 100);
  return `${share > 0 && share < 1 ? Math.min(99, Math.max(1, rounded)) : rounded}%`;
}

/** For small chances, and small differences between them. */
export const finePercent = (share) => `${(share * 100).toFixed(1)}%`;

export function splitMove(move) {
  const [verb, card = null] = move.split(" ");
  return { verb, card };
}

/** A move as advice: "Discard 10♦". */
export function moveLabel(move) {
  const { verb, card } = splitMove(move);
  if (verb === "knock") return `Knock, throwing ${pretty(card)}`;
  if (verb === "discard") return `Discard ${pretty(card)}`;
  return { draw: "Draw from the stock", take: "Take the discard", pass: "Pass" }[verb] ?? "Big gin";
}

/** An event of the round's history, without its subject: "took 7♥". */
export function deed({ move, card }) {
  const { verb } = splitMove(move);
  if (verb === "draw") return card ? `drew ${pretty(card)}` : "drew from the stock";
  if (verb === "big-gin") return "laid down all eleven cards";
  const did = { take: "took", pass: "passed on", discard: "threw", knock: "went out, throwing" };
  return `${did[verb]} ${pretty(card)}`;
}
