// Going to a place: the cursor, the view and the recording move together.

import { openDoubts } from "./doubts.js";
import { playFrom } from "./player.js";
import { placeOf, times } from "./programme.js";
import { select, state, update } from "./store.js";
import { focusCursor, reveal } from "./views/viewport.js";
import { percent } from "./wording.js";

/** How much of the story before is heard ahead of a doubtful place. */
const LEAD_IN_SECONDS = 3;

/**
 * Choose a sentence, and let the recording go on where it is.
 * @param {number} index
 */
export function lookAt(index) {
  select(index, { pinned: true });
  showCursor();
}

/**
 * Choose a sentence, and play from it.
 * @param {number} index
 * @param {number} seconds a time within it
 */
export function listenFrom(index, seconds = times[index]) {
  select(index, { pinned: false });
  playFrom(seconds);
}

/**
 * Choose a sentence, and take the recording along if it is playing.
 * @param {number} index
 */
export function goTo(index) {
  if (!state().playing) return lookAt(index);
  listenFrom(index);
  showCursor();
}

export function backToPlaying() {
  select(state().spoken ?? state().cursor, { pinned: false });
  showCursor();
}

export function goToNextDoubt() {
  const [next] = openDoubts(state());
  if (!next) return update({ message: "Every doubtful place has been looked at." });
  const { at, doubt, isBoundary } = next;
  lookAt(at);
  if (state().playing) playFrom(Math.max(times[at] - LEAD_IN_SECONDS, 0));
  update({
    message: isBoundary
      ? `Does a story start at ${placeOf(at)}? The model is ${percent(1 - doubt)} sure.`
      : `Was a story missed at ${placeOf(at)}? The model gives it ${percent(doubt)}.`,
  });
}

export function showCursor() {
  focusCursor();
  reveal(state().cursor);
}
