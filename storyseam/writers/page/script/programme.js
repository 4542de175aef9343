// What no edit changes: the sentences, where they lie, and what the model made of them.

import { byId } from "./dom.js";
import { lastAtMost } from "./search.js";
import { clock, counted } from "./wording.js";

/** @type {PageData} */
export const data = JSON.parse(byId("data").textContent);
export const sentences = data.record.sentences;

/** The words before each sentence, and then the words in all. */
export const wordsBefore = [0];
for (const [index, count] of data.wordCounts.entries()) {
  wordsBefore.push(wordsBefore[index] + count);
}

/** Each sentence's start, then the end. One with no time, or an early one, takes the last's. */
export const times = [sentences[0].start ?? 0];
for (const [index, sentence] of sentences.entries()) {
  const next = index + 1 < sentences.length ? sentences[index + 1].start : sentence.end;
  times.push(Math.max(next ?? 0, times[index]));
}

export const timed = times[sentences.length] > times[0];

/** What the timeline measures: seconds, or else words. */
export const positions = timed ? times : wordsBefore;

/** @param {number} position */
export const sentenceAt = (position) =>
  lastAtMost(sentences.length, (index) => positions[index], position);

/** @param {number} index */
export const placeOf = (index) => (timed ? clock(times[index]) : `sentence ${index + 1}`);

/**
 * @param {number} first
 * @param {number} end
 */
export const lengthOf = (first, end) =>
  timed
    ? clock(times[end] - times[first])
    : counted(wordsBefore[end] - wordsBefore[first], "word", "words");
