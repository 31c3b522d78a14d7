// Setting up a match for two people on one device.

import { beginMatch } from "../storage/session.js";
import { saved } from "../storage/store.js";
import { makeDialog } from "../ui/dialogs.js";
import { fill, h } from "../ui/dom.js";
import { rulesText } from "../ui/rule-words.js";
import { choose, nextMatch } from "./next-match.js";

const LONGEST_NAME = 20;

const { dialog, body } = makeDialog("friends", "Pass and play");

/** @param {string[]} names */
function problemWith(names) {
  const [first, second] = names.map((name) => name.toLowerCase());
  if (first === second) return "The two names must differ.";
  return [first, second].includes("you") && "“You” could be either player. Choose another name.";
}

export function openFriends() {
  const { rules } = nextMatch();
  const fields = saved().settings.friends.map((value) =>
    h("input", { type: "text", value, maxlength: LONGEST_NAME, autocomplete: "off" }),
  );
  const objection = h("p.objection", { role: "alert" });
  /** @param {SubmitEvent} event */
  function onsubmit(event) {
    event.preventDefault();
    const friends = fields.map(({ value }, seat) => value.trim() || `Player ${seat + 1}`);
    const problem = problemWith(friends);
    fill(objection, problem);
    if (problem) return;
    choose("friends", friends);
    dialog.close();
    beginMatch({ friends, rules });
  }
  const about = "Two people share this device, and the cards are hidden between turns.";
  fill(
    body,
    h(
      "form.prose",
      { onsubmit },
      h("p", {}, `${about} There is no coach until the round is over; then each has a review.`),
      ["First player", "Second player"].map((label, seat) => h("label", {}, label, fields[seat])),
      h("p.aside", {}, `Rules: ${rulesText(rules)}.`),
      objection,
      h("div.buttons", {}, h("button.button.primary", {}, "Start the match")),
    ),
  );
  dialog.showModal();
}
