// The places where the model is most likely to be wrong.

import { spanAt } from "./draft.js";
import { data, sentences, wordsBefore } from "./programme.js";

/** A place less likely than this to be wrong is not worth a look. */
const LEAST_DOUBT = 0.15;
/** A story's confidence is that a boundary lies within this many words of its start. */
const TOLERANCE_WORDS = 50;
/** A model often spreads one boundary over neighbouring sentences. */
const SPREAD_WORDS = 30;

/** @typedef {{at: number, doubt: number, isBoundary: boolean}} Doubt */

/**
 * @param {number} one
 * @param {number} other
 */
const wordsBetween = (one, other) => Math.abs(wordsBefore[one] - wordsBefore[other]);

/**
 * @param {readonly Story[]} stories
 * @param {number} index
 */
function isNearBoundary(stories, index) {
  const number = spanAt(stories, index);
  const around = stories.slice(Math.max(number, 1), number + 2);
  return around.some(({ first }) => wordsBetween(first, index) <= TOLERANCE_WORDS);
}

/** Peaks of probability, each with what lies around it, where the model drew no boundary. */
function findNearMisses() {
  const left = data.probabilities.with(0, 0);
  const peaks = [...left.keys()].filter((at) => left[at] > 0).sort((a, b) => left[b] - left[a]);
  /** @type {Doubt[]} */
  const found = [];
  for (const at of peaks) {
    if (left[at] === 0) continue;
    let [index, doubt] = [at, 0];
    while (index > 0 && wordsBetween(index - 1, at) <= SPREAD_WORDS) index--;
    for (; index < sentences.length && wordsBetween(index, at) <= SPREAD_WORDS; index++) {
      doubt += left[index];
      left[index] = 0;
    }
    if (doubt >= LEAST_DOUBT && !isNearBoundary(data.stories, at)) {
      found.push({ at, doubt: Math.min(doubt, 0.99), isBoundary: false });
    }
  }
  return found;
}

const nearMisses = findNearMisses();

/**
 * Those that have not been looked at, the most doubtful first.
 * @param {State} state
 * @returns {Doubt[]}
 */
export function openDoubts({ draft: { stories }, seen }) {
  const boundaries = stories.slice(1).map(({ first, confidence }) => ({
    at: first,
    doubt: 1 - (confidence ?? 1),
    isBoundary: true,
  }));
  return [...boundaries, ...nearMisses.filter(({ at }) => !isNearBoundary(stories, at))]
    .filter(({ at, doubt }) => doubt >= LEAST_DOUBT && !seen.has(at))
    .sort((one, other) => other.doubt - one.doubt);
}
