// Saving to a file, and the warning on leaving while corrections could still be lost.

import { corpusLine } from "./corpus.js";
import { element } from "./dom.js";
import { original } from "./draft.js";
import { data } from "./programme.js";
import { state, update, watch } from "./store.js";
import { dismiss, notify } from "./views/notices.js";

/** The last draft that is known to be in a file. */
let saved = original;
/** The person asked for a file, and may believe that they have one. */
let unconfirmed = false;

export function guardAgainstLoss() {
  addEventListener("beforeunload", (event) => {
    const { draft, storage } = state();
    if (draft !== saved && (storage === "refused" || unconfirmed)) event.preventDefault();
  });
  watch(["storage"], ({ storage }) => {
    if (storage !== "refused") return dismiss("storage");
    const text = "This browser cannot keep your corrections. Download them before you leave.";
    notify("storage", text, { Close() {} });
  });
}

export async function downloadCorrections() {
  const { draft, storage } = state();
  const [name, text] = [`${data.record.id}.corrected.jsonl`, corpusLine(draft)];
  const confirm = () => {
    [saved, unconfirmed] = [draft, false];
  };
  unconfirmed = true;
  // When the file is the only copy, use the dialog that tells whether it was written.
  if (storage === "refused" && window.showSaveFilePicker) {
    try {
      const handle = await window.showSaveFilePicker({ suggestedName: name });
      const file = await handle.createWritable();
      await file.write(text);
      await file.close();
      confirm();
      return update({ message: `Saved ${handle.name}.` });
    } catch (error) {
      if (error instanceof DOMException && error.name === "AbortError") {
        return update({ message: "Nothing was saved." });
      }
    }
  }
  download(name, text);
  if (draft === saved) return confirm();
  // No browser tells a page how a download ended.
  notify("download", `Check that your browser saved ${name}.`, { "It is saved": confirm });
}

/**
 * @param {string} name
 * @param {string} text
 */
export function download(name, text) {
  const link = element("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
}
