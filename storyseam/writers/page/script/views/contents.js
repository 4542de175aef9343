// The list of chapters beside the transcript.

import { byId, find, fromTemplate, setText } from "../dom.js";
import { titleOf } from "../draft.js";
import { listenFrom, showCursor } from "../navigation.js";
import { data, lengthOf, placeOf, timed } from "../programme.js";
import { state, watch } from "../store.js";
import { setWords } from "./language.js";
import { storyById, storyList } from "./story-list.js";

export function startContents() {
  const drawItems = storyList(byId("chapters"), newItem, drawItem);
  watch(["draft"], ({ draft }) => drawItems(draft.stories));
}

/** @param {number} id */
function newItem(id) {
  const item = fromTemplate("chapter");
  item.addEventListener("click", () => {
    listenFrom(storyById(state().draft, id).first);
    showCursor();
  });
  return item;
}

/**
 * @param {HTMLElement} item
 * @param {import("./story-list.js").Row} row
 */
function drawItem(item, { story, number, end }) {
  /** @param {string} selector */
  const part = (selector) => find(selector, HTMLElement, item);
  const [title, kindName] = [titleOf(story), data.kindNames[story.kind]];
  item.dataset.kind = story.kind;
  setText(part("b"), String(number + 1));
  setWords(part(".name"), title);
  setText(part(".kind"), story.kind === "story" || title === kindName ? "" : kindName);
  setText(part("small"), timed ? placeOf(story.first) : lengthOf(story.first, end));
}
