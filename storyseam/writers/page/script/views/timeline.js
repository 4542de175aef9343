// The whole programme on one line: its stories, the model's probabilities and the present place.

import { byId, element, find, setText } from "../dom.js";
import { spanAt, titleOf } from "../draft.js";
import { listenFrom } from "../navigation.js";
import { data, placeOf, positions, sentenceAt, sentences, timed } from "../programme.js";
import { watch } from "../store.js";
import { clock } from "../wording.js";
import { setWords } from "./language.js";
import { storyList } from "./story-list.js";
import { reveal } from "./viewport.js";

const TICK_PIXELS = 80;
const TICK_SECONDS = [1, 5, 15, 30, 60, 120, 300, 600, 900, 1800, 3600];

const timeline = byId("timeline");
const origin = positions[0];
const extent = positions[sentences.length] - origin || 1;

/** @param {number} position */
const percentOf = (position) => (100 * (position - origin)) / extent;

export function startTimeline() {
  const drawBlocks = storyList(byId("blocks"), newBlock, drawBlock);
  watch(["draft"], ({ draft }) => drawBlocks(draft.stories));
  watch(["draft", "cursor", "spoken", "playing"], drawPlace);
  drawProbabilities();
  new ResizeObserver(drawAxis).observe(timeline);
  timeline.ariaValueMax = String(sentences.length);
  timeline.addEventListener("click", ({ clientX }) => {
    const { left, width } = timeline.getBoundingClientRect();
    const position = origin + (extent * Math.max(clientX - left, 0)) / width;
    const index = sentenceAt(position);
    listenFrom(index, position);
    reveal(index);
  });
}

const newBlock = () => element("div", "", element("span", "", element("b"), element("i")));

/**
 * @param {HTMLElement} block
 * @param {import("./story-list.js").Row} row
 */
function drawBlock(block, { story, number, end }) {
  setText(find("b", HTMLElement, block), String(number + 1));
  setWords(find("i", HTMLElement, block), titleOf(story));
  block.title = titleOf(story);
  block.dataset.kind = story.kind;
  block.style.left = `${percentOf(positions[story.first])}%`;
  block.style.right = `${100 - percentOf(positions[end])}%`;
}

/** @param {State} state */
function drawPlace({ draft, cursor, spoken, playing }) {
  const index = playing ? (spoken ?? cursor) : cursor;
  byId("needle").style.left = `${percentOf(positions[index])}%`;
  timeline.ariaValueNow = String(cursor + 1);
  timeline.ariaValueText = `Story ${spanAt(draft.stories, cursor) + 1}, ${placeOf(cursor)}`;
}

function drawProbabilities() {
  const spikes = data.probabilities.map((probability, index) =>
    index > 0 && probability > 0 ? `M${percentOf(positions[index])} 1v-${probability}` : "",
  );
  find("#probability", SVGPathElement).setAttribute("d", spikes.join(""));
}

function drawAxis() {
  const least = (extent * TICK_PIXELS) / Math.max(timeline.clientWidth, TICK_PIXELS);
  const magnitude = 10 ** Math.max(Math.floor(Math.log10(least)), 0);
  const steps = timed ? TICK_SECONDS : [1, 2, 5, 10].map((factor) => factor * magnitude);
  const step = steps.find((size) => size >= least) ?? 3600 * Math.ceil(least / 3600);
  const last = origin + extent - 0.75 * least;
  const ticks = [];
  for (let at = Math.ceil(Math.floor(origin) / step) * step; at < last; at += step) {
    const tick = element("span", "", timed ? clock(at) : at ? at.toLocaleString("en") : "0 words");
    tick.style.left = `${Math.max(percentOf(at), 0)}%`;
    ticks.push(tick);
  }
  byId("axis").replaceChildren(...ticks);
}
