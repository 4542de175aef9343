// Lights one story in the list and the timeline: the one that is playing, or else the one in view.

import { byId } from "../dom.js";
import { spanAt } from "../draft.js";
import { lastAtMost } from "../search.js";
import { state, watch } from "../store.js";
import { clearArea, isInView } from "./viewport.js";

const [list, blocks, transcript] = ["chapters", "blocks", "transcript"].map(byId);

/** @type {Element[]} */
let lit = [];

export function startCurrentStory() {
  watch(["draft", "cursor", "spoken", "playing"], light);
  addEventListener("scroll", light);
  // A notice takes room from the list.
  new ResizeObserver(showLitItem).observe(list);
}

function currentStory() {
  const { draft, cursor, spoken, playing } = state();
  if (playing && spoken !== null) return spanAt(draft.stories, spoken);
  if (isInView(cursor)) return spanAt(draft.stories, cursor);
  const { top, bottom } = clearArea();
  /** @param {number} number */
  const topOf = (number) => transcript.children[number].getBoundingClientRect().top;
  return lastAtMost(draft.stories.length, topOf, top + (bottom - top) / 3);
}

function light() {
  const number = currentStory();
  const item = list.children[number];
  if (item === lit[0]) return;
  for (const node of lit) node.ariaCurrent = null;
  lit = [item, blocks.children[number]];
  for (const node of lit) node.ariaCurrent = "true";
  showLitItem();
}

function showLitItem() {
  const item = /** @type {HTMLElement} */ (lit[0]);
  // Not scrollIntoView: on a narrow screen, that would pull the whole page back to the list.
  const lowest = item.offsetTop + item.offsetHeight - list.clientHeight;
  list.scrollTop = Math.min(Math.max(list.scrollTop, lowest), item.offsetTop);
}
