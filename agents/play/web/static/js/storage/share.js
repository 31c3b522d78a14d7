// The dialog that hands a link to the player.

import { makeDialog } from "../ui/dialogs.js";
import { $, fill, h } from "../ui/dom.js";

/** @import { Child } from "../ui/dom.js" */

const { dialog, body } = makeDialog("share", "Share");

/**
 * @param {{title: string, text: Child, url: string}} link
 * @returns {(url: string) => void} It puts a better link in this one's place.
 */
export function shareLink({ title, text, url }) {
  const attributes = { readonly: "", value: url, "aria-label": "Link" };
  const field = h("input", attributes);
  field.onfocus = () => field.select();
  const status = h("p.aside", { role: "status" });
  async function copy() {
    try {
      await navigator.clipboard.writeText(field.value);
      fill(status, "Copied.");
    } catch {
      field.focus();
      fill(status, "This browser will not copy it for you. The link is selected, ready to copy.");
    }
  }
  // Closing the system's sheet rejects, and is no fault.
  const send = () => navigator.share({ title: "Gin Rummy", url: field.value }).catch(() => {});
  const buttons = [
    h("button.button.primary", { onclick: copy }, "Copy link"),
    "share" in navigator && h("button.button", { onclick: send }, "Send…"),
  ];
  fill($("share-title"), title);
  fill(body, h("p", {}, text), field, h("div.buttons", {}, buttons), status);
  dialog.showModal();
  return (better) => {
    field.value = better;
    fill(status);
  };
}
