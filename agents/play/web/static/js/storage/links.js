// Sharing a deal, and being invited to one.

import { settingsInForce } from "../screens/next-match.js";
import { state } from "../state.js";
import { closeDialogs, confirm, makeDialog, questionAnswered } from "../ui/dialogs.js";
import { $, fill, h } from "../ui/dom.js";
import { dismiss, notify } from "../ui/notices.js";
import { asSettings, fieldLabel, fitsField, rulesText, ruleValues } from "../ui/rule-words.js";
import { dateText, nameOf, rivalOf } from "../ui/words.js";
import { dayOf, LinkError, linkTo, readLink } from "./deals.js";
import { beginMatch } from "./session.js";
import { saved } from "./store.js";

const sharing = makeDialog("share", "Share this deal");

export function shareDeal({ deal, record } = saved().match) {
  const { rules: preset, house } = asSettings(record.rules);
  const url = linkTo({ deal, rival: rivalOf(record).toLowerCase(), preset, house });
  const field = h("input", {
    readonly: "",
    value: url,
    "aria-label": "Link",
    onfocus: () => field.select(),
  });
  const status = h("p.aside", { role: "status" });
  async function copy() {
    try {
      await navigator.clipboard.writeText(url);
      fill(status, "Copied.");
    } catch {
      field.focus();
      fill(status, "This browser will not copy it for you. The link is selected, ready to copy.");
    }
  }
  // Closing the system's sheet rejects, and is no fault.
  const send = () => navigator.share({ title: "A deal of Gin Rummy", url }).catch(() => {});
  fill(
    sharing.body,
    h(
      "p",
      {},
      "Whoever opens this link gets the same cards in every round, the same rules and the same rival. It shows none of your moves.",
    ),
    field,
    h(
      "div.buttons",
      {},
      h("button.button.primary", { onclick: copy }, "Copy link"),
      navigator.share && h("button.button", { onclick: send }, "Send…"),
    ),
    status,
  );
  sharing.dialog.showModal();
}

/** The match that a link describes. A rival that is not on offer gives way to the player's own. */
function matchOf({ deal, rival, preset, house }) {
  const { rivals, rules: presets, rule_fields: fields } = state.setup;
  if (deal >>> 0 !== deal) throw new LinkError("it names no deal");
  if (!presets.includes(preset)) throw new LinkError("its rules are unknown here");
  for (const [name, value] of Object.entries(house)) {
    const field = fields.find((each) => each.name === name);
    if (!field || !fitsField(field, value))
      throw new LinkError(`its rule "${fieldLabel(name)}" is not valid`);
  }
  const rules = Object.keys(house).length ? { ...ruleValues(preset), ...house } : preset;
  return { deal, rules, rival: rivals.includes(rival) ? rival : settingsInForce().rival };
}

async function invite(match) {
  if ($("question").open) await questionAnswered();
  const current = saved().match;
  const isAtStake = current && !current.standing?.over;
  const day = dayOf(match.deal);
  const body = [
    h(
      "p",
      {},
      `Play the same cards against ${nameOf(match.rival)}. Rules: ${rulesText(match.rules)}.`,
    ),
    isAtStake &&
      h(
        "p",
        {},
        "Your match in progress would move to Past matches, where you can take it up again.",
      ),
  ];
  const title = day ? `The deal of ${dateText(day)}` : "A shared deal";
  if (!(await confirm(title, body, { yes: "Play it", no: isAtStake ? "Keep mine" : "Not now" })))
    return;
  closeDialogs();
  await beginMatch(match);
}

/** Act on the address's fragment, once: a reload does not ask again. */
export async function openLink() {
  const { hash } = location;
  if (!hash) return;
  history.replaceState(history.state, "", location.href.split("#")[0]);
  dismiss("link");
  try {
    await invite(matchOf(readLink(hash)));
  } catch (error) {
    if (!(error instanceof LinkError)) throw error;
    notify(
      "link",
      `This link cannot be opened: ${error.message}. Ask for it again. Nothing has changed.`,
    );
  }
}
