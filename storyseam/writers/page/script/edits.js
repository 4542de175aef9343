// Every correction, as a command on a draft.

import { endOf, spanAt, startsAt } from "./draft.js";

/**
 * @param {number} index
 * @returns {Command}
 */
export const addBoundary = (index) => ({
  name: "new story",
  at: index,
  apply(draft) {
    const { stories } = draft;
    if (startsAt(stories, index)) return draft;
    const number = spanAt(stories, index);
    const id = 1 + stories.reduce((highest, story) => Math.max(highest, story.id), 0);
    // The summary may quote the part that is cut off.
    const before = { ...stories[number], summary: "" };
    /** @type {Story} */
    const after = {
      id,
      first: index,
      confidence: null,
      title: "",
      kind: "story",
      keywords: [],
      summary: "",
    };
    return { ...draft, stories: stories.toSpliced(number, 1, before, after) };
  },
});

/**
 * @param {number} index
 * @returns {Command}
 */
export const removeBoundary = (index) => ({
  name: "removed boundary",
  at: index,
  apply: (draft) =>
    index > 0 && startsAt(draft.stories, index)
      ? { ...draft, stories: draft.stories.toSpliced(spanAt(draft.stories, index), 1) }
      : draft,
});

/**
 * A story keeps at least one sentence, and the first has no boundary to move.
 * @param {readonly Story[]} stories
 * @param {number} number
 * @param {number} step
 */
export function canMove(stories, number, step) {
  const first = stories[number].first + step;
  return number > 0 && first > stories[number - 1].first && first < endOf(stories, number);
}

/**
 * @param {Story} story
 * @param {number} step
 * @returns {Command}
 */
export const moveBoundary = ({ first }, step) => ({
  name: "moved boundary",
  at: first + step,
  apply: (draft) =>
    canMove(draft.stories, spanAt(draft.stories, first), step)
      ? changeStory(draft, first, { first: first + step, confidence: null })
      : draft,
});

/**
 * @param {Story} story
 * @param {string} title
 * @param {object} group the same for all keys of one spell of typing
 * @returns {Command}
 */
export const retitle = (story, title, group) => ({
  name: "changed title",
  at: story.first,
  apply: (draft) => (title === story.title ? draft : changeStory(draft, story.first, { title })),
  group,
});

/**
 * @param {Story} story
 * @param {Kind} kind
 * @returns {Command}
 */
export const setKind = ({ first }, kind) => ({
  name: `marked as ${kind}`,
  at: first,
  apply: (draft) => changeStory(draft, first, { kind }),
});

/**
 * @param {number} index
 * @returns {Command}
 */
export const addTurn = (index) => ({
  name: "new change of speaker",
  at: index,
  apply(draft) {
    const { turns } = draft;
    if (startsAt(turns, index)) return draft;
    const turn = { first: index, speaker: null };
    return withTurns(draft, turns.toSpliced(spanAt(turns, index) + 1, 0, turn));
  },
});

/**
 * @param {number} index
 * @returns {Command}
 */
export const removeTurn = (index) => ({
  name: "removed change of speaker",
  at: index,
  apply: (draft) =>
    index > 0 && startsAt(draft.turns, index)
      ? withTurns(draft, draft.turns.toSpliced(spanAt(draft.turns, index), 1))
      : draft,
});

/**
 * @param {Turn} named
 * @param {string | null} speaker
 * @param {boolean} everywhere also in the other turns that have its present name
 * @returns {Command}
 */
export const nameSpeaker = (named, speaker, everywhere) => ({
  name: "named speaker",
  at: named.first,
  apply(draft) {
    if (speaker === named.speaker) return draft;
    /** @param {Turn} turn */
    const isMeant = (turn) =>
      everywhere ? turn.speaker === named.speaker : turn.first === named.first;
    const turns = draft.turns.map((turn) => (isMeant(turn) ? { ...turn, speaker } : turn));
    return withTurns(draft, turns);
  },
});

/**
 * @param {boolean} turnsChecked
 * @param {number} at
 * @returns {Command}
 */
export const vouchForTurns = (turnsChecked, at) => ({
  name: turnsChecked ? "turns will be saved" : "turns will not be saved",
  at,
  apply: (draft) => ({ ...draft, turnsChecked }),
});

/**
 * @param {Draft} stored
 * @param {number} at
 * @returns {Command}
 */
export const restore = (stored, at) => ({ name: "restored corrections", at, apply: () => stored });

/**
 * @param {Draft} draft
 * @param {number} first
 * @param {Partial<Story>} changes
 */
function changeStory(draft, first, changes) {
  const number = spanAt(draft.stories, first);
  const story = { ...draft.stories[number], ...changes };
  return { ...draft, stories: draft.stories.with(number, story) };
}

/**
 * @param {Draft} draft
 * @param {Turn[]} turns
 */
const withTurns = (draft, turns) => ({ ...draft, turns, turnsChecked: true });
