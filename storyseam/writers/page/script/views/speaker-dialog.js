// The dialog that names the speaker of a turn.

import { byId, find, setText } from "../dom.js";
import { spanAt } from "../draft.js";
import { nameSpeaker, removeTurn } from "../edits.js";
import { perform } from "../history.js";
import { state } from "../store.js";
import { counted, oneLine } from "../wording.js";

const dialog = find("#speaker", HTMLDialogElement);
const name = find("[type=text]", HTMLInputElement, dialog);
const everywhere = find("[type=checkbox]", HTMLInputElement, dialog);
const remove = find("[name=remove]", HTMLElement, dialog);

/**
 * The turn that it was opened for; the cursor may have moved on with the recording.
 * @type {Turn}
 */
let turn;

export function startSpeakerDialog() {
  dialog.addEventListener("submit", () => {
    perform(nameSpeaker(turn, oneLine(name.value) || null, everywhere.checked));
  });
  remove.addEventListener("click", () => {
    dialog.close();
    perform(removeTurn(turn.first));
  });
}

/** @param {number} index a sentence of the turn */
export function openSpeakerDialog(index) {
  const { turns } = state().draft;
  turn = turns[spanAt(turns, index)];
  const names = turns.flatMap(({ speaker }) => speaker ?? []);
  const others = names.filter((speaker) => speaker === turn.speaker).length - 1;
  byId("names").replaceChildren(...[...new Set(names)].map((known) => new Option(known)));
  name.value = turn.speaker ?? "";
  everywhere.checked = false;
  byId("everywhere").hidden = others < 1;
  setText(byId("others"), counted(others, "other turn", "other turns"));
  remove.hidden = turn.first === 0;
  dialog.showModal();
  name.select();
}
