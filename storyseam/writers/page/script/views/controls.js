// The buttons that run actions, and the lines that say how things stand.

import { ACTIONS, isOffered } from "../actions.js";
import { byId, find, setEnabled, setText } from "../dom.js";
import { openDoubts } from "../doubts.js";
import { spanAt, startsAt } from "../draft.js";
import { data, lengthOf, placeOf, sentences } from "../programme.js";
import { state, watch } from "../store.js";
import { counted, percent } from "../wording.js";

/** A double click on one of these would take back what its first click did. */
const TOGGLES = ["boundary", "turn"];

/** @param {string} action */
const buttonFor = (action) => find(`[data-action=${action}]`, HTMLElement);

export function startControls() {
  for (const button of document.querySelectorAll("[data-action]")) {
    if (button instanceof HTMLElement) wire(button, button.dataset.action ?? "");
  }
  for (const button of document.querySelectorAll("dialog [name=close]")) {
    button.addEventListener("click", () => button.closest("dialog")?.close());
  }
  watch(["draft", "playable"], drawOffered);
  watch(["draft", "storage"], drawSummary);
  watch(["draft", "cursor", "message"], drawStatus);
  watch(["draft", "cursor", "past", "future"], drawEditButtons);
  watch(["draft", "seen"], (now) => setText(byId("doubts"), String(openDoubts(now).length)));
  watch(["playing"], ({ playing }) => {
    buttonFor("play").ariaLabel = playing ? "Pause" : "Play";
  });
  watch(["message"], ({ message }) => setText(byId("announcement"), message));
}

/**
 * @param {HTMLElement} button
 * @param {string} name
 */
function wire(button, name) {
  const action = ACTIONS[name];
  button.title = `${action.help} (${action.keys[0]})`;
  button.addEventListener("click", ({ detail }) => {
    if (detail < 2 || !TOGGLES.includes(name)) action.run(state());
  });
}

/** @param {State} state */
function drawOffered({ playable, draft }) {
  for (const name of ["turn", "chapters"]) buttonFor(name).hidden = !isOffered(ACTIONS[name]);
  byId("transport").hidden = !playable;
  buttonFor("recording").hidden = playable || !isOffered(ACTIONS.recording);
  byId("turn-legend").hidden = draft.turns.length === 0;
  byId("guessed").hidden = !isOffered(ACTIONS.vouch);
  find("[data-action=vouch]", HTMLInputElement).checked = draft.turnsChecked;
}

/** @param {State} state */
function drawSummary({ draft, storage }) {
  const facts = [
    counted(draft.stories.length, "story", "stories"),
    lengthOf(0, sentences.length),
    ["storyseam", data.models.stories].join(" ").trim(),
  ];
  if (storage === "kept") facts.push("corrections kept in this browser");
  setText(byId("summary"), facts.join(" · "));
}

/** @param {State} state */
function drawStatus({ draft: { stories }, cursor, message }) {
  const verb = startsAt(stories, cursor) ? "starts at" : "at";
  const where =
    cursor === 0
      ? "Choose a sentence to start a story there."
      : `Story ${spanAt(stories, cursor) + 1} ${verb} ${placeOf(cursor)} · ` +
        `boundary probability ${percent(data.probabilities[cursor])}`;
  setText(byId("status"), message || where);
}

/** @param {State} state */
function drawEditButtons({ draft, cursor, past, future }) {
  const [boundary, turn] = TOGGLES.map(buttonFor);
  /** @param {readonly {first: number}[]} spans */
  const removes = (spans) => cursor > 0 && startsAt(spans, cursor);
  setText(boundary, removes(draft.stories) ? "Remove boundary" : "Start a story here");
  setText(turn, removes(draft.turns) ? "Same speaker" : "New speaker");
  setEnabled(boundary, cursor > 0);
  setEnabled(turn, cursor > 0);
  setEnabled(buttonFor("undo"), past.length > 0);
  setEnabled(buttonFor("redo"), future.length > 0);
}
