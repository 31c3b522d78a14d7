// A habit that the rival turned against the player in a match, what it cost, and what to try.

import { filledBy } from "../advice/coaching.js";
import { h } from "../ui/dom.js";
import { consult } from "../workers/ask.js";

/** @import { RecordJson } from "../engine/types.js" */

/** It stays empty unless there is such a habit. @param {RecordJson} record */
export const rivalNoticed = (record) =>
  filledBy(h("div.noticed"), async () => {
    const { text } = await consult("noticed", { record });
    return text && h("p", {}, text);
  });
