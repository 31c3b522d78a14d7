// How reviews and practice join the page.

import { openBoard } from "../board/board.js";
import { beginGuide } from "../practice/guided-round.js";
import { openPractice } from "../practice/menu.js";
import { matchVerdicts, roundVerdicts } from "../skill/report.js";
import { onChange, shown, state } from "../state.js";
import { addCommands } from "../ui/commands.js";
import { closeDialogs } from "../ui/dialogs.js";
import { addTo } from "../ui/places.js";
import { followRounds } from "./background.js";
import { openMatchReview } from "./match-review.js";
import { rivalNoticed } from "./noticed.js";
import { leaveReview, openReview } from "./round-review.js";

function underResult() {
  if (state.exercise) return null;
  const { record, standing } = shown().reply;
  const rounds = [...standing.rounds.keys()];
  return standing.is_over
    ? [matchVerdicts(record, rounds), rivalNoticed(record)]
    : roundVerdicts(record, rounds.length - 1);
}

export function addStudyControls() {
  addCommands({
    review(button) {
      const { match, reply } = shown();
      const round = button?.dataset.round;
      if (round || reply.result)
        openReview(match.record, Number(round ?? match.record.rounds.length - 1));
    },
    reviewMatch: () => openMatchReview(shown().match.record),
    wholeMatch() {
      const reviewed = leaveReview();
      if (reviewed) openMatchReview(reviewed.record, reviewed);
    },
    practice: openPractice,
    board: () => openBoard(),
    guide() {
      closeDialogs();
      beginGuide();
    },
  });
  addTo("result", underResult);
  onChange(followRounds);
}
