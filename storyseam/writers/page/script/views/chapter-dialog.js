// The dialog that shows the draft as chapters, to copy or download.

import { CHAPTER_FORMATS, writeChapters } from "../chapters.js";
import { byId, element, find, setText } from "../dom.js";
import { download } from "../download.js";
import { data } from "../programme.js";
import { state } from "../store.js";

const dialog = find("#publish", HTMLDialogElement);
const format = find("select", HTMLSelectElement, dialog);
const onlyStories = find("input", HTMLInputElement, dialog);
const preview = find("textarea", HTMLTextAreaElement, dialog);
const outcome = byId("copied");

export function startChapterDialog() {
  for (const [value, { name }] of Object.entries(CHAPTER_FORMATS)) {
    format.append(new Option(name, value));
  }
  onlyStories.checked = data.onlyStories;
  dialog.addEventListener("change", draw);
  find("[name=copy]", HTMLElement, dialog).addEventListener("click", copy);
  find("[name=download]", HTMLElement, dialog).addEventListener("click", () => {
    download(data.record.id + CHAPTER_FORMATS[format.value].extension, preview.value);
  });
}

export function openChapterDialog() {
  draw();
  dialog.showModal();
}

function draw() {
  const { text, warnings } = writeChapters(state().draft, format.value, onlyStories.checked);
  preview.value = text;
  byId("warnings").replaceChildren(...warnings.map((line) => element("li", "", line)));
  setText(outcome, "");
}

async function copy() {
  try {
    await navigator.clipboard.writeText(preview.value);
    setText(outcome, "Copied.");
  } catch {
    preview.select();
    setText(outcome, "The browser refused to copy. The text is selected: press Ctrl+C.");
  }
}
