// The head of a story in the transcript: its facts, title and kind, and the buttons that move it.

import { find, setEnabled, setText } from "../dom.js";
import { defaultTitle } from "../draft.js";
import { canMove, moveBoundary, removeBoundary, retitle, setKind } from "../edits.js";
import { perform, redo, undo } from "../history.js";
import { data, lengthOf, placeOf, timed } from "../programme.js";
import { state } from "../store.js";
import { oneLine, percent } from "../wording.js";
import { markLanguage, setWords } from "./language.js";
import { storyById } from "./story-list.js";
import { focusCursor } from "./viewport.js";

/** @param {Element} section */
export const titleField = (section) => find(".title", HTMLElement, section);

/**
 * @param {HTMLElement} section
 * @param {number} id
 */
export function wireHeading(section, id) {
  const story = () => storyById(state().draft, id);
  wireTitle(titleField(section), story);

  const kind = find("select", HTMLSelectElement, section);
  kind.append(...Object.entries(data.kindNames).map(([value, name]) => new Option(name, value)));
  kind.addEventListener("change", () => {
    perform(setKind(story(), /** @type {Kind} */ (kind.value)));
  });

  for (const [name, step] of Object.entries({ earlier: -1, later: 1 })) {
    const button = find(`[name=${name}]`, HTMLElement, section);
    button.addEventListener("click", () => {
      const { top } = button.getBoundingClientRect();
      perform(moveBoundary(story(), step));
      // The button stays under the pointer, to be pressed again.
      scrollBy(0, button.getBoundingClientRect().top - top);
    });
  }
  find("[name=remove]", HTMLElement, section).addEventListener("click", ({ detail }) => {
    // The second click of a double click may land on the next story's button.
    if (detail < 2 && perform(removeBoundary(story().first))) focusCursor();
  });
}

/**
 * @param {HTMLElement} field
 * @param {() => Story} story
 */
function wireTitle(field, story) {
  let spellOfTyping = {};
  field.addEventListener("focus", () => {
    spellOfTyping = {};
  });
  field.addEventListener("input", () => {
    // An emptied field keeps a line break, which would hide its placeholder.
    if (!field.textContent.replace("\n", "")) field.replaceChildren();
    perform(retitle(story(), oneLine(field.textContent), spellOfTyping));
  });
  field.addEventListener("beforeinput", (event) => {
    // Undo from the browser's menu would use a history of its own.
    const travel = { historyUndo: undo, historyRedo: redo }[event.inputType];
    if (!travel) return;
    event.preventDefault();
    travel();
  });
  field.addEventListener("keydown", (event) => {
    if (event.isComposing || !["Enter", "Escape"].includes(event.key)) return;
    event.preventDefault();
    event.stopPropagation();
    // With the caret left in it, the field would take the focus back at the next key.
    getSelection()?.removeAllRanges();
    focusCursor();
  });
}

/**
 * @param {HTMLElement} section
 * @param {import("./story-list.js").Row} row
 */
export function drawHeading(section, { story, number, end }) {
  /** @param {string} selector */
  const part = (selector) => find(selector, HTMLElement, section);
  const { first, confidence } = story;
  const facts = [timed ? `${placeOf(first)}–${placeOf(end)}` : lengthOf(first, end)];
  if (number > 0) {
    facts.push(confidence === null ? "set by hand" : `${percent(confidence)} confidence`);
  }
  section.dataset.kind = story.kind;
  setText(part(".number"), String(number + 1));
  setText(part(".facts"), facts.join(" · "));
  find("select", HTMLSelectElement, section).value = story.kind;
  part(".buttons").hidden = number === 0;
  setWords(part(".summary"), story.summary);
  setWords(part(".keywords"), story.keywords.join(" · "));

  const field = titleField(section);
  // While it is typed in, the field may hold spaces that the title does not.
  if (oneLine(field.textContent) !== oneLine(story.title)) {
    field.textContent = oneLine(story.title);
    if (field === document.activeElement) getSelection()?.collapse(field, field.childNodes.length);
  }
  field.ariaPlaceholder = defaultTitle(story);
  markLanguage(field, story.title || defaultTitle(story));
}

/**
 * These depend on the story before as well.
 * @param {Element} section
 * @param {readonly Story[]} stories
 * @param {number} number
 */
export function drawMoveButtons(section, stories, number) {
  setEnabled(find("[name=earlier]", HTMLElement, section), canMove(stories, number, -1));
  setEnabled(find("[name=later]", HTMLElement, section), canMove(stories, number, 1));
}
