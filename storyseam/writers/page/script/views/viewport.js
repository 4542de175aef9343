// What is in view: scrolling to a sentence, and following the recording.

import { byId, takesText } from "../dom.js";
import { spanAt, startsAt } from "../draft.js";
import { state, watch } from "../store.js";
import { sentenceNodes } from "./paragraphs.js";

const [overview, bar] = [byId("overview"), byId("bar")];

export function startViewport() {
  new ResizeObserver(publishHeights).observe(bar);
  addEventListener("resize", publishHeights);

  /** @type {number | null} */
  let followed = null;
  watch(["spoken"], ({ spoken, pinned }) => {
    const isBusy = pinned || takesText(document.activeElement);
    // Follow only a reader who was following.
    if (spoken !== null && followed !== null && !isBusy && isInView(followed)) reveal(spoken);
    followed = spoken;
  });
  watch(["spoken", "playing", "cursor"], offerWayBack);
  addEventListener("scroll", offerWayBack);
}

/** The bars' heights depend on the screen and on the notices, and the style sheet needs them. */
function publishHeights() {
  const { style } = document.documentElement;
  style.setProperty("--top", `${clearArea().top}px`);
  style.setProperty("--bottom", `${bar.offsetHeight}px`);
}

function offerWayBack() {
  const { spoken, playing, cursor } = state();
  byId("follow").hidden = spoken === null || !playing || (cursor === spoken && isInView(spoken));
}

/** The part of the window that no bar covers. */
export function clearArea() {
  const { position, top } = getComputedStyle(overview);
  return {
    top: position === "sticky" ? Number.parseFloat(top) + overview.offsetHeight : 0,
    bottom: bar.getBoundingClientRect().top,
  };
}

/** @param {number} index */
export function isInView(index) {
  const [box, area] = [sentenceNodes[index].getBoundingClientRect(), clearArea()];
  return box.bottom > area.top && box.top < area.bottom;
}

/**
 * Scroll a sentence into view, with its story's heading if it is the first, unless it already is.
 * @param {number} index
 */
export function reveal(index) {
  const { stories } = state().draft;
  const area = clearArea();
  const sentence = sentenceNodes[index].getBoundingClientRect();
  const section = byId("transcript").children[spanAt(stories, index)];
  const top = startsAt(stories, index) ? section.getBoundingClientRect().top : sentence.top;
  if (top >= area.top && sentence.bottom <= area.bottom) return;
  // Some of what was said before stays in view, where there is room.
  const room = area.bottom - area.top - (sentence.bottom - top);
  const wanted = top - area.top - Math.max(room, 0) / 3;
  const needed = Math.min(sentence.bottom - area.bottom, sentence.top - area.top);
  scrollBy(0, Math.max(wanted, needed));
}

/** Keys that were pressed on the timeline stay there. */
export function focusCursor() {
  if (document.activeElement === byId("timeline")) return;
  sentenceNodes[state().cursor].focus({ preventScroll: true });
}
