// All that a person can do, with its keys. The buttons, the keyboard and the help read this table.

import { hasTimes } from "./chapters.js";
import { find } from "./dom.js";
import { downloadCorrections } from "./download.js";
import { spanAt, startsAt } from "./draft.js";
import {
  addBoundary,
  addTurn,
  moveBoundary,
  removeBoundary,
  removeTurn,
  setKind,
  vouchForTurns,
} from "./edits.js";
import { perform, redo, undo } from "./history.js";
import {
  backToPlaying,
  goTo,
  goToNextDoubt,
  listenFrom,
  lookAt,
  showCursor,
} from "./navigation.js";
import { changeSpeed, chooseRecording, playOrPause, skip } from "./player.js";
import { data, sentences, timed } from "./programme.js";
import { state } from "./store.js";
import { openChapterDialog } from "./views/chapter-dialog.js";
import { openSpeakerDialog } from "./views/speaker-dialog.js";
import { editTitle } from "./views/transcript.js";
import { reveal } from "./views/viewport.js";

const SKIP_SECONDS = 5;
const KINDS = /** @type {Kind[]} */ (Object.keys(data.kindNames));

/**
 * @typedef {object} Action
 * @property {string[]} keys as the help shows them; Ctrl stands for Command too
 * @property {string} help
 * @property {(state: State) => unknown} run
 * @property {(state: State) => boolean} [when] whether it is offered at all
 */

/** @param {State} state */
const canPlay = ({ playable }) => playable;
/** @param {State} state */
const hasTurns = ({ draft }) => draft.turns.length > 0;
/** @param {State} state */
const chosenStory = ({ draft: { stories }, cursor }) => stories[spanAt(stories, cursor)];

/** @type {Record<string, Record<string, Action>>} */
export const ACTION_GROUPS = {
  Move: {
    previous: { keys: ["←", "↑"], help: "Sentence before", run: (now) => lookAt(now.cursor - 1) },
    next: { keys: ["→", "↓"], help: "Next sentence", run: (now) => lookAt(now.cursor + 1) },
    first: { keys: ["Home"], help: "First sentence", run: () => lookAt(0) },
    last: { keys: ["End"], help: "Last sentence", run: () => lookAt(sentences.length - 1) },
    previousStory: {
      keys: ["P"],
      help: "Story before",
      run: (now) => goTo(chosenStory({ ...now, cursor: now.cursor - 1 }).first),
    },
    nextStory: {
      keys: ["N"],
      help: "Next story",
      run: ({ draft: { stories }, cursor }) =>
        goTo(stories[spanAt(stories, cursor) + 1]?.first ?? cursor),
    },
    doubt: { keys: ["D"], help: "Next doubtful place", run: goToNextDoubt },
  },
  Listen: {
    play: { keys: ["Space"], help: "Play or pause", run: playOrPause, when: canPlay },
    playHere: {
      keys: ["Enter"],
      help: "Play from this sentence",
      run: ({ cursor }) => listenFrom(cursor),
      when: canPlay,
    },
    rewind: { keys: ["J"], help: "Back 5 seconds", run: () => skip(-SKIP_SECONDS), when: canPlay },
    forward: { keys: ["L"], help: "On 5 seconds", run: () => skip(SKIP_SECONDS), when: canPlay },
    speed: { keys: ["X"], help: "Change speed", run: changeSpeed, when: canPlay },
    follow: { keys: ["F"], help: "Back to what is playing", run: backToPlaying, when: canPlay },
    recording: { keys: ["O"], help: "Choose a recording", run: chooseRecording, when: () => timed },
  },
  Correct: {
    boundary: {
      keys: ["B"],
      help: "Add or remove a boundary",
      run: ({ draft, cursor }) =>
        edit((startsAt(draft.stories, cursor) ? removeBoundary : addBoundary)(cursor)),
    },
    earlier: {
      keys: [","],
      help: "Start this story earlier",
      run: (now) => nudge(now, -1),
    },
    later: {
      keys: ["."],
      help: "Start this story later",
      run: (now) => nudge(now, 1),
    },
    title: { keys: ["T"], help: "Rewrite its title", run: (now) => editTitle(chosenStory(now)) },
    kind: {
      keys: ["K"],
      help: "Change its kind",
      run(now) {
        const story = chosenStory(now);
        edit(setKind(story, KINDS[(KINDS.indexOf(story.kind) + 1) % KINDS.length]));
      },
    },
    turn: {
      keys: ["V"],
      help: "Add or remove a change of voice",
      run: ({ draft, cursor }) =>
        edit((startsAt(draft.turns, cursor) ? removeTurn : addTurn)(cursor)),
      when: hasTurns,
    },
    speaker: {
      keys: ["W"],
      help: "Say who is speaking",
      run: ({ cursor }) => openSpeakerDialog(cursor),
      when: hasTurns,
    },
    vouch: {
      keys: ["A"],
      help: "Accept the guessed turns",
      run: ({ draft, cursor }) => perform(vouchForTurns(!draft.turnsChecked, cursor)),
      when: (now) => hasTurns(now) && "speakers" in data.models,
    },
    undo: { keys: ["U", "Ctrl+Z"], help: "Undo", run: () => show(undo()) },
    redo: { keys: ["R", "Ctrl+Shift+Z", "Ctrl+Y"], help: "Redo", run: () => show(redo()) },
  },
  Publish: {
    download: { keys: ["S", "Ctrl+S"], help: "Download the corrections", run: downloadCorrections },
    chapters: {
      keys: ["C"],
      help: "Copy or download chapters",
      run: openChapterDialog,
      when: ({ draft }) => hasTimes(draft),
    },
    help: { keys: ["?"], help: "Help", run: () => find("#help", HTMLDialogElement).showModal() },
  },
};

/** @type {Record<string, Action>} */
export const ACTIONS = Object.assign({}, ...Object.values(ACTION_GROUPS));

/** @param {Action} action */
export const isOffered = (action) => action.when?.(state()) ?? true;

/** @param {Command} command */
function edit(command) {
  if (perform(command)) showCursor();
}

/**
 * A recording that the cursor follows goes to the new start, or the next key would find it in the
 * story before.
 * @param {State} now
 * @param {number} step
 */
function nudge(now, step) {
  const command = moveBoundary(chosenStory(now), step);
  if (!perform(command)) return;
  if (now.playing && !now.pinned) listenFrom(command.at);
  showCursor();
}

/** @param {number | null} index */
function show(index) {
  if (index !== null) reveal(index);
}
