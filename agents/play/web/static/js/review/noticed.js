// What a rival that reads its opponent noticed in a match, and what it did about it.

import { filledBy } from "../advice/coaching.js";
import { h } from "../ui/dom.js";
import { consult } from "../workers/ask.js";

/** @import { RecordJson } from "../engine/types.js" */

/** It stays empty for any other rival. @param {RecordJson} record */
export const rivalNoticed = (record) =>
  filledBy(h("div.noticed"), async () => {
    const { text } = await consult("noticed", { record });
    return text && h("p", {}, text);
  });
