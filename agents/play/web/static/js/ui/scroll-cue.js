// Phones hide scrollbars, so whatever has more below gets `data-more`, and CSS draws a cue.

const SCROLLERS = ".scrolls, #panels, .panel > div, dialog[open]";
const SLACK_PX = 12;

let isScheduled = false;

function mark() {
  isScheduled = false;
  for (const area of document.querySelectorAll(SCROLLERS)) {
    const below = area.scrollHeight - area.clientHeight - area.scrollTop;
    area.toggleAttribute("data-more", below > SLACK_PX);
  }
}

function schedule() {
  if (!isScheduled) requestAnimationFrame(mark);
  isScheduled = true;
}

export function watchOverflow() {
  const changes = { subtree: true, childList: true, attributeFilter: ["open", "hidden", "class"] };
  new MutationObserver(schedule).observe(document.body, changes);
  for (const type of ["scroll", "resize"]) addEventListener(type, schedule, { capture: true });
}
