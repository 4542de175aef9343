// The draft as a line of the corpus format, for --keep-stories, training and scoring.

import { spanAt, titleOf } from "./draft.js";
import { data, sentences } from "./programme.js";

/** @param {Draft} draft */
export function corpusLine({ stories, turns, turnsChecked }) {
  const record = {
    ...data.record,
    titles: stories.map((story) => (story.title || story.kind === "story" ? titleOf(story) : null)),
    kinds: stories.map((story) => story.kind),
    // Otherwise the input's own speakers stay, so that no guess becomes a label unseen.
    ...(turnsChecked && { all_turns_marked: true }),
    sentences: sentences.map((sentence, index) => ({
      ...sentence,
      story: spanAt(stories, index),
      ...(turnsChecked && turnLabels(turns, index)),
    })),
  };
  return `${JSON.stringify(record)}\n`;
}

/**
 * A new name says that the speaker changes. Any other change needs a mark.
 * @param {readonly Turn[]} turns
 * @param {number} index
 */
function turnLabels(turns, index) {
  const number = spanAt(turns, index);
  const { first, speaker } = turns[number];
  const needsMark =
    number > 0 && index === first && (speaker === null || speaker === turns[number - 1].speaker);
  return { speaker: speaker ?? undefined, turn_mark: needsMark || undefined };
}
