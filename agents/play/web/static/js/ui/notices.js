// Banners for the eye, and announcements for a screen reader.

import { spoken } from "./cards.js";
import { $, h } from "./dom.js";
import { guard, guardIfTapped } from "./guard.js";

const ANNOUNCEMENTS_KEPT = 12;

/** @param {string} text */
export function announce(text) {
  const log = $("announcer");
  log.append(h("p", {}, spoken(text)));
  if (log.children.length > ANNOUNCEMENTS_KEPT) log.firstChild?.remove();
}

/** @param {string} topic */
const noticeOn = (topic) => document.getElementById(`notice-${topic}`);

/** @param {string} topic */
export function dismiss(topic) {
  const notice = noticeOn(topic);
  if (notice) guardIfTapped(notice, document.body);
  notice?.remove();
}

/**
 * Show a banner, in place of any earlier one on the same topic.
 * @param {string} topic
 * @param {string} text
 * @param {Record<string, () => unknown>} actions What each button does, by its label.
 */
export function notify(topic, text, actions = {}) {
  if (noticeOn(topic)?.firstChild?.textContent === text) return;
  dismiss(topic);
  const buttons = Object.entries({ ...actions, Dismiss: () => dismiss(topic) }).map(
    ([label, onclick]) => h("button", { onclick }, label),
  );
  const message = h("p", { role: "alert" }, text);
  guard($("notices").appendChild(h("div.notice", { id: `notice-${topic}` }, message, buttons)));
}
