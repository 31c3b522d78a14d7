// The analysis board: a position from a real table, priced by the coach and shared as a link.

import { cautionOnce, filledBy, thinking } from "../advice/coaching.js";
import { priceList } from "../advice/price-list.js";
import { linkFrom } from "../links/format.js";
import { shareLink } from "../links/share.js";
import { nextMatch } from "../screens/next-match.js";
import { setup, state } from "../state.js";
import { markAssisted } from "../storage/session.js";
import { byRank, chip, pretty, withChips } from "../ui/cards.js";
import { makeDialog } from "../ui/dialogs.js";
import { enable, fill, h } from "../ui/dom.js";
import { rulesText } from "../ui/rule-words.js";
import { capitalised } from "../ui/words.js";
import { consult } from "../workers/ask.js";
import { makeGrid } from "./grid.js";
import {
  emptyPosition,
  positionAsFields,
  positionFromFields,
  withCardMoved,
  ZONES,
  zoneOf,
} from "./position.js";

/** @import { Card, Position } from "../engine/types.js" */
/** @import { Zone } from "./position.js" */

/** @type {Record<Zone, string>} */
const ZONE_NAMES = { hand: "Your hand", pile: "The pile", rival_took: "Rival took" };
/** @type {Record<Zone, string>} */
const ZONE_HELP = {
  hand: "Ten cards before your draw, or eleven before your discard.",
  pile: "From the bottom up, so the top card last.",
  rival_took: "Cards that the rival took from the pile, and still holds.",
};

const { dialog, body } = makeDialog("board", "Analysis board");

let position = emptyPosition("standard");
/** @type {Zone} Where a tapped card goes. */
let zone = "hand";
/** @type {Position["rules"][]} The presets, and any house rules that the board was opened with. */
let ruleChoices = [];

/** @param {string} label @param {HTMLElement} control */
const field = (label, control) => h("label", {}, label, control);

const grid = makeGrid((card) => change(withCardMoved(position, card, zone)));
const zones = ZONES.map((each) => {
  const onchange = () => {
    zone = each;
    fill(help, ZONE_HELP[each]);
  };
  const radio = h("input", { type: "radio", name: "board-zone", onchange });
  return { radio, label: h("label", { "data-zone": each }, radio, ZONE_NAMES[each]) };
});
const help = h("p.aside");
const lists = h("dl.history", { id: "board-cards" });
/** @type {HTMLInputElement[]} */
const scores = [0, 1].map(() =>
  h("input", {
    type: "number",
    min: 0,
    inputmode: "numeric",
    oninput: () => change({ scores: scores.map(({ value }) => Number(value)) }),
  }),
);
/** @type {HTMLSelectElement} */
const rules = h("select", { onchange: () => change({ rules: ruleChoices[rules.selectedIndex] }) });
/** @type {HTMLSelectElement} */
const justTook = h("select", { onchange: () => change({ just_took: justTook.value || null }) });
/** @type {HTMLSelectElement} */
const upcard = h("select", { onchange: () => change({ upcard: upcard.value || null }) });
const status = h("div", { id: "board-status", role: "status" });
const prices = h("div", { id: "board-prices" });
const priceButton = h("button.button.primary", { onclick: price }, "Price it");
const shareButton = h("button.button", { onclick: share }, "Share");

/** A position that the coach refuses is not shared, since its link might not open. */
async function share() {
  const asked = position;
  const { problem } = await consult("check-position", { position: asked }).catch(() => ({
    problem: true,
  }));
  if (problem || asked !== position) return;
  const text = "Whoever opens this link sees this position on the analysis board.";
  shareLink({ title: "Share this position", text, url: linkFrom(positionAsFields(position)) });
}

/** @param {HTMLSelectElement} select @param {string} none @param {Card[]} cards @param {Card | null} chosen */
function offerCards(select, none, cards, chosen) {
  const options = [...new Set([...cards, ...(chosen ? [chosen] : [])])].sort(byRank);
  fill(
    select,
    new Option(none, ""),
    options.map((card) => new Option(pretty(card), card)),
  );
  select.value = chosen ?? "";
}

/** Pricing the hand that is on the table counts as help in that match. @param {Card[]} cards */
function noteHelp(cards) {
  const { match, table } = state;
  const held = table ? [...table.hand.melds.flat(), ...table.hand.unmelded] : [];
  const shared = held.filter((card) => cards.includes(card));
  if (match && shared.length >= 10) markAssisted(match.record);
}

function price() {
  const asked = position;
  const panel = h("div", {}, thinking("Playing out every move…"));
  const pricing = filledBy(panel, async () => {
    const { problem } = await consult("check-position", { position: asked });
    if (problem) return h("p", { role: "alert" }, "It cannot be priced as it stands.");
    const priced = await consult("price-position", { position: asked });
    if (!panel.isConnected) return null;
    noteHelp(asked.hand);
    const { element, open } = priceList(priced);
    open(priced.moves[0].move);
    requestAnimationFrame(() => element.firstElementChild?.scrollIntoView({ block: "center" }));
    return [cautionOnce(priced.caution), element];
  });
  fill(prices, pricing);
}

/** @param {Partial<Position>} changes @returns {void} */
function change(changes) {
  const changed = { ...position, ...changes };
  position = changed;
  grid.mark((card) => {
    const where = zoneOf(changed, card);
    return where && { zone: where, name: ZONE_NAMES[where] };
  });
  const rows = ZONES.map((each) => {
    const cards = each === "pile" ? changed.pile : [...changed[each]].sort(byRank);
    return [h("dt", {}, ZONE_NAMES[each]), h("dd", {}, cards.length ? cards.map(chip) : "None")];
  });
  fill(lists, rows);
  offerCards(justTook, "No", changed.hand.length > 10 ? changed.hand : [], changed.just_took);
  offerCards(
    upcard,
    "Not known",
    ZONES.flatMap((each) => changed[each]),
    changed.upcard,
  );
  fill(prices);
  filledBy(status, async () => {
    const { problem, supposed } = await consult("check-position", { position: changed });
    for (const button of [shareButton, priceButton]) enable(button, !problem);
    const text = capitalised(problem ?? supposed ?? "This position can be priced").replace(
      /\.?$/,
      ".",
    );
    return h(problem ? "p.problem" : "p.aside", {}, withChips(text));
  });
}

/** @param {Position} wanted */
function layOut(wanted) {
  const choices = [...setup().rules, nextMatch().rules, wanted.rules];
  ruleChoices = [...new Map(choices.map((each) => [rulesText(each), each])).values()];
  fill(
    rules,
    ruleChoices.map((each) => new Option(rulesText(each))),
  ).value = rulesText(wanted.rules);
  for (const [seat, input] of scores.entries()) input.value = String(wanted.scores[seat]);
  zones[0].radio.checked = true;
  zone = "hand";
  fill(help, ZONE_HELP.hand);
  change(wanted);
}

fill(
  body,
  h(
    "div",
    {},
    h(
      "fieldset",
      {},
      h("legend", {}, "Tap cards into"),
      h(
        "div.segments",
        {},
        zones.map(({ label }) => label),
      ),
    ),
    grid.element,
    help,
    lists,
    h(
      "details",
      {},
      h("summary", {}, "Scores, rules and this turn"),
      h(
        "div.fields",
        {},
        field("Your score", scores[0]),
        field("Rival's score", scores[1]),
        field("Just took from the pile", justTook),
        field("First upcard", upcard),
        field("Rules", rules),
      ),
    ),
  ),
  h(
    "div",
    {},
    status,
    h(
      "div.buttons",
      {},
      h("button.button", { onclick: () => layOut(emptyPosition(position.rules)) }, "Clear"),
      shareButton,
      priceButton,
    ),
    prices,
  ),
);

/** @param {Position} [given] It is priced at once. Without one, the board is as it was left. */
export function openBoard(given) {
  const isUntouched = ZONES.every((each) => !position[each].length);
  layOut(given ?? (isUntouched ? emptyPosition(nextMatch().rules) : position));
  if (!dialog.open) dialog.showModal();
  if (given) price();
}

/** A link that cannot be read throws, with the board as it was. @param {Record<string, string>} fields */
export const openBoardLink = (fields) => openBoard(positionFromFields(fields));
