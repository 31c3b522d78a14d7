// The buttons for reviews and practice.

import { beginGuide } from "../practice/guided-round.js";
import { openPractice } from "../practice/puzzles.js";
import { onChange, shown } from "../state.js";
import { addCommands } from "../ui/commands.js";
import { closeDialogs } from "../ui/dialogs.js";
import { followCardMap } from "./card-map.js";
import { listenToReviews } from "./findings.js";
import { followHint } from "./hint.js";
import { openMatchReview, openReview } from "./round-review.js";

export function addStudyControls() {
  addCommands({
    review(button) {
      const { match, reply } = shown();
      const round = button?.dataset.round;
      if (round || reply.result)
        openReview(match.record, Number(round ?? match.record.rounds.length - 1));
    },
    reviewMatch: () => openMatchReview(shown().match.record),
    practice: openPractice,
    guide() {
      closeDialogs();
      beginGuide();
    },
  });
  onChange(followHint);
  onChange(followCardMap);
  listenToReviews();
}
