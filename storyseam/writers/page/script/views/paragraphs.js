// A story's sentences, in paragraphs by speaker. Every sentence is always in the page, so the
// browser's own find reaches all of them.

import { element } from "../dom.js";
import { spanAt } from "../draft.js";
import { data, placeOf, sentences, timed, wordsBefore } from "../programme.js";
import { directionOf, markLanguage, setWords } from "./language.js";

/** One for each sentence. They move between paragraphs, and are never made again. */
export const sentenceNodes = sentences.map(({ text }, index) => {
  const node = element("span", "sentence", text);
  // A sentence in another script keeps its full stop at its own end.
  node.dir = directionOf(text);
  node.tabIndex = -1;
  node.dataset.index = String(index);
  return node;
});

/**
 * The sentence, or the speaker's label, that holds a node.
 * @param {EventTarget | null} node
 * @param {".sentence" | ".speaker"} selector
 */
export function indexAround(node, selector) {
  const start = node instanceof Text ? node.parentElement : node;
  const found = start instanceof Element ? start.closest(selector) : null;
  return found instanceof HTMLElement ? Number(found.dataset.index) : null;
}

/** @typedef {{first: number, end: number, label: string | null}} Paragraph */

/** @type {WeakMap<Element, string>} */
const drawn = new WeakMap();

/**
 * @param {Element} container
 * @param {number} first
 * @param {number} end
 * @param {readonly Turn[]} turns
 */
export function drawParagraphs(container, first, end, turns) {
  const paragraphs = paragraphsOf(first, end, turns);
  const layout = JSON.stringify(paragraphs);
  if (drawn.get(container) === layout) return;
  drawn.set(container, layout);
  container.replaceChildren(...paragraphs.map(newParagraph));
}

/**
 * A label is a name, "" for a change to a voice that has none, or null.
 * @param {number} first
 * @param {number} end
 * @param {readonly Turn[]} turns
 */
function paragraphsOf(first, end, turns) {
  /** @type {Paragraph[]} */
  const paragraphs = [];
  for (let index = first; index < end; index++) {
    const turn = turns[spanAt(turns, index)];
    const last = paragraphs.at(-1);
    if (turn?.first === index) {
      paragraphs.push({ first: index, end: index + 1, label: turn.speaker ?? "" });
    } else if (!last || wordsBefore[index] - wordsBefore[last.first] > data.paragraphWords) {
      paragraphs.push({ first: index, end: index + 1, label: (!last && turn?.speaker) || null });
    } else {
      last.end = index + 1;
    }
  }
  return paragraphs;
}

/** @param {Paragraph} paragraph */
function newParagraph({ first, end, label }) {
  const node = element("p", "paragraph");
  if (timed) node.dataset.time = placeOf(first);
  if (label !== null) node.append(newLabel(first, label));
  const spoken = sentenceNodes.slice(first, end);
  for (const [at, sentence] of spoken.entries())
    node.append(sentence, data.spacesAfter[first + at]);
  markLanguage(node, spoken.map((sentence) => sentence.textContent).join(" "));
  return node;
}

/**
 * @param {number} index
 * @param {string} name
 */
function newLabel(index, name) {
  const button = element("button", name ? "speaker" : "speaker unnamed");
  // A key does the same, and a long programme has a thousand of these to tab through.
  button.tabIndex = -1;
  button.dataset.index = String(index);
  button.title = "Say who is speaking (W)";
  if (name) setWords(button, name);
  return button;
}
