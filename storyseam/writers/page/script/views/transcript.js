// The transcript: a section for each story, with the cursor and the spoken sentence marked.

import { byId, find, fromTemplate } from "../dom.js";
import { endOf, spanAt } from "../draft.js";
import { listenFrom } from "../navigation.js";
import { select, state, watch } from "../store.js";
import { drawHeading, drawMoveButtons, titleField, wireHeading } from "./heading.js";
import { drawParagraphs, indexAround, sentenceNodes } from "./paragraphs.js";
import { openSpeakerDialog } from "./speaker-dialog.js";
import { storyList } from "./story-list.js";

const transcript = byId("transcript");
const drawSections = storyList(transcript, newSection, drawHeading);

export function startTranscript() {
  /** @type {Draft | undefined} */
  let drawn;
  watch(["draft"], ({ draft }) => {
    drawSections(draft.stories);
    if (!drawn || !sameCuts(drawn, draft)) drawBodies(draft);
    drawn = draft;
  });
  markSentence("cursor");
  markSentence("spoken");
  transcript.addEventListener("click", onClick);
  document.addEventListener("selectionchange", onSelection);
}

/** @param {Story} story */
export function editTitle({ first }) {
  const field = titleField(transcript.children[spanAt(state().draft.stories, first)]);
  field.focus();
  getSelection()?.selectAllChildren(field);
}

/** @param {number} id */
function newSection(id) {
  const section = fromTemplate("story");
  wireHeading(section, id);
  return section;
}

/**
 * @param {Draft} one
 * @param {Draft} other
 */
const sameCuts = (one, other) =>
  one.turns === other.turns &&
  one.stories.length === other.stories.length &&
  one.stories.every(({ id, first }, number) => {
    return id === other.stories[number].id && first === other.stories[number].first;
  });

/** @param {Draft} draft */
function drawBodies({ stories, turns }) {
  for (const [number, section] of [...transcript.children].entries()) {
    const body = find(".body", HTMLElement, section);
    drawParagraphs(body, stories[number].first, endOf(stories, number), turns);
    drawMoveButtons(section, stories, number);
  }
}

/** @param {"cursor" | "spoken"} part both a part of the state and a class */
function markSentence(part) {
  /** @type {HTMLElement | undefined} */
  let marked;
  watch([part], (now) => {
    const before = marked;
    marked = sentenceNodes[now[part] ?? -1];
    before?.classList.remove(part);
    marked?.classList.add(part);
    if (part !== "cursor") return;
    // Tab stops at one sentence only.
    if (before) before.tabIndex = -1;
    marked.tabIndex = 0;
  });
}

/** @param {MouseEvent} event */
function onClick({ target }) {
  const labelled = indexAround(target, ".speaker");
  if (labelled !== null) return openSpeakerDialog(labelled);
  const index = indexAround(target, ".sentence");
  // A drag or a double click selects words to copy.
  if (index !== null && getSelection()?.type !== "Range") listenFrom(index);
}

/** Words that were selected, or found with the browser's find, choose their sentence. */
function onSelection() {
  const selection = getSelection();
  const index = selection?.type === "Range" ? indexAround(selection.anchorNode, ".sentence") : null;
  if (index !== null) select(index, { pinned: true });
}
