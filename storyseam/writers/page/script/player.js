// The recording: it tells the store which sentence is being spoken.

import { byId, find, setText } from "./dom.js";
import { sentenceAt, sentences, timed, times } from "./programme.js";
import { select, state, update } from "./store.js";
import { dismiss, notify } from "./views/notices.js";
import { clock } from "./wording.js";

const SPEEDS = [1, 1.25, 1.5, 2];
/** Players report a time a little before the one that they were sent to. */
const SEEK_ERROR_SECONDS = 0.01;
/** A recognizer's last time may overshoot the recording by this much. */
const END_ERROR_SECONDS = 5;
/** `timeupdate` alone comes too seldom to cut at the right sentence. */
const TICK_MILLISECONDS = 40;

const media = find("#player", HTMLMediaElement);
const chooser = find("#recording", HTMLInputElement);
let fileName = readable(media.getAttribute("src") ?? "");
let ticker = 0;

export function startPlayer() {
  media.addEventListener("play", reportPlaying);
  media.addEventListener("pause", reportPlaying);
  media.addEventListener("emptied", reportPlaying);
  media.addEventListener("timeupdate", reportTime);
  media.addEventListener("loadedmetadata", checkLength);
  media.addEventListener("error", reportError);
  chooser.addEventListener("change", loadChosenFile);
  update({ playable: timed && fileName !== "" });
  // Either may have happened before this script ran.
  if (media.error) reportError();
  else if (media.readyState >= media.HAVE_METADATA) checkLength();
}

export const chooseRecording = () => chooser.click();

/** @param {number} seconds */
export function playFrom(seconds) {
  if (!state().playable) return;
  if (seconds >= media.duration) {
    media.pause();
    update({ pinned: true, message: `The recording ends at ${clock(media.duration)}.` });
    return;
  }
  media.currentTime = seconds;
  resume();
}

export function playOrPause() {
  const { playing, spoken, cursor } = state();
  if (playing) {
    media.pause();
    reportPlaying();
  } else if (spoken === null || media.ended) {
    update({ pinned: false });
    playFrom(times[cursor]);
  } else {
    select(spoken, { pinned: false });
    resume();
  }
}

/** @param {number} seconds */
export function skip(seconds) {
  media.currentTime += seconds;
  update({ pinned: false, spoken: spokenNow(), cursor: spokenNow() });
}

export function changeSpeed() {
  const speed = SPEEDS[(SPEEDS.indexOf(media.playbackRate) + 1) % SPEEDS.length];
  media.defaultPlaybackRate = speed;
  media.playbackRate = speed;
  setText(byId("speed"), `${speed}×`);
}

function resume() {
  // A file that cannot be played raises an error event; a pause may also cut play() short.
  media.play().catch(() => {});
  reportPlaying();
}

const spokenNow = () => sentenceAt(media.currentTime + SEEK_ERROR_SECONDS);

function reportPlaying() {
  const playing = !media.paused && !media.error;
  clearInterval(ticker);
  if (playing) ticker = setInterval(reportTime, TICK_MILLISECONDS);
  update({ playing });
  reportTime();
}

function reportTime() {
  setText(byId("clock"), clock(media.currentTime));
  const { spoken, pinned, playing } = state();
  const now = spokenNow();
  if (now === spoken || (spoken === null && !playing)) return;
  update(pinned ? { spoken: now } : { spoken: now, cursor: now, message: "" });
}

function checkLength() {
  const [lastStart, end] = times.slice(sentences.length - 1);
  if (media.duration > lastStart && media.duration > end - END_ERROR_SECONDS) return;
  complain(
    `${fileName} ends at ${clock(media.duration)}, but the transcript runs to ${clock(end)}. ` +
      "Choose the whole recording that the transcript was made from.",
  );
}

function reportError() {
  reportPlaying();
  update({ playable: false, spoken: null });
  const isLinked = !media.src.startsWith("blob:");
  complain(
    isLinked
      ? `Cannot play ${fileName}: it is missing, or this browser does not know its format. ` +
          "Put it back where the page looks for it and reload, or choose the file."
      : `This browser cannot play ${fileName}. Choose an MP3, M4A, WAV or MP4 file.`,
  );
}

/** @param {string} text */
function complain(text) {
  notify("recording", text, { "Choose a recording": chooseRecording, Close() {} });
}

function loadChosenFile() {
  const file = chooser.files?.[0];
  if (!file) return;
  dismiss("recording");
  fileName = file.name;
  media.src = URL.createObjectURL(file);
  chooser.value = "";
  update({ playable: true, spoken: null, message: `The recording is now ${fileName}.` });
}

/** @param {string} url */
function readable(url) {
  try {
    return decodeURIComponent(url);
  } catch {
    return url;
  }
}
