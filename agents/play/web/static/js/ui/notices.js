// Banners for the eye, and announcements for a screen reader.

import { spoken } from "./cards.js";
import { $, h } from "./dom.js";

const ANNOUNCEMENTS_KEPT = 12;

export function announce(text) {
  const log = $("announcer");
  log.append(h("p", {}, spoken(text)));
  if (log.children.length > ANNOUNCEMENTS_KEPT) log.firstChild.remove();
}

export function dismiss(topic) {
  $(`notice-${topic}`)?.remove();
}

/** Show one banner a topic. `actions` maps a button's label to what it does. */
export function notify(topic, text, actions = {}) {
  if ($(`notice-${topic}`)?.firstChild.textContent === text) return;
  dismiss(topic);
  const buttons = Object.entries({ ...actions, Dismiss: () => dismiss(topic) }).map(
    ([label, onclick]) => h("button", { onclick }, label),
  );
  const message = h("p", { role: "alert" }, text);
  $("notices").append(h("div.notice", { id: `notice-${topic}` }, message, buttons));
}
