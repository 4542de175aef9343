// The document: stories and turns. A draft is never changed; an edit makes a new one.

import { data, sentences } from "./programme.js";
import { lastAtMost } from "./search.js";
import { oneLine, wordsOf } from "./wording.js";

const TITLE_WORDS = 8;
/** For text that has no spaces. A character of Chinese or Japanese says more than a letter. */
const [TITLE_LETTERS, TITLE_CHARACTERS] = [60, 24];

/** @type {Draft} */
export const original = { stories: data.stories, turns: data.turns, turnsChecked: false };

/**
 * The number of the story or turn that holds a sentence.
 * @param {readonly {first: number}[]} spans
 * @param {number} index
 */
export const spanAt = (spans, index) =>
  lastAtMost(spans.length, (number) => spans[number].first, index);

/**
 * @param {readonly {first: number}[]} spans
 * @param {number} index
 */
export const startsAt = (spans, index) => spans[spanAt(spans, index)]?.first === index;

/**
 * The sentence after the last of a story or turn.
 * @param {readonly {first: number}[]} spans
 * @param {number} number
 */
export const endOf = (spans, number) => spans[number + 1]?.first ?? sentences.length;

/**
 * What stands in for a title that nobody has written.
 * @param {Story} story
 */
export function defaultTitle({ kind, first }) {
  const words = wordsOf(sentences[first].text).slice(0, TITLE_WORDS).join(" ");
  const most = /\p{sc=Han}/u.test(words) ? TITLE_CHARACTERS : TITLE_LETTERS;
  const opening = oneLine([...words].slice(0, most).join(""));
  return (kind === "story" && opening.replace(/[.,;:。，、；：،؛।]$/, "")) || data.kindNames[kind];
}

/** @param {Story} story */
export const titleOf = (story) => oneLine(story.title) || defaultTitle(story);

/**
 * Whether two drafts would be published alike.
 * @param {Draft} one
 * @param {Draft} other
 */
export function sameContent(one, other) {
  /** @param {Draft} draft */
  const content = ({ stories, turns }) =>
    JSON.stringify([stories.map((story) => [story.first, titleOf(story), story.kind]), turns]);
  return content(one) === content(other);
}
