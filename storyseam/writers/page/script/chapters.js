// The twin of chapters.py, for the draft. A test holds the two to the same bytes and warnings.

import { titleOf } from "./draft.js";
import { sentences } from "./programme.js";
import { clock, counted, oneLine, twoDigits } from "./wording.js";

const YOUTUBE_MIN_SECONDS = 10;
const YOUTUBE_MIN_CHAPTERS = 3;
const YOUTUBE_MAX_BYTES = 5000;

/** @typedef {{start: number, end: number, title: string, kind: Kind}} Chapter in milliseconds */
/** @typedef {(message: string) => void} Warn */
/** @typedef {(chapters: Chapter[], warn: Warn) => string} Writer */

/** @type {Record<string, {name: string, extension: string, write: Writer}>} */
export const CHAPTER_FORMATS = {
  youtube: { name: "YouTube description", extension: ".youtube.txt", write: youtube },
  podcast: { name: "Podcasting 2.0", extension: ".chapters.json", write: podcast },
  // Not plain .vtt, which is likely to be the name of the captions.
  vtt: { name: "WebVTT", extension: ".chapters.vtt", write: webvtt },
  ffmetadata: { name: "FFmpeg metadata", extension: ".ffmetadata", write: ffmetadata },
};

/** @param {Draft} draft */
export const hasTimes = ({ stories }) => stories.some(({ first }) => "start" in sentences[first]);

/**
 * @param {Draft} draft
 * @param {string} format
 * @param {boolean} onlyStories
 */
export function writeChapters(draft, format, onlyStories) {
  /** @type {string[]} */
  const warnings = [];
  /** @type {Warn} */
  const warn = (message) => warnings.push(message);
  const chapters = chaptersOf(draft.stories, onlyStories, warn);
  return { text: CHAPTER_FORMATS[format].write(chapters, warn), warnings };
}

/**
 * @param {readonly Story[]} stories
 * @param {boolean} onlyStories
 * @param {Warn} warn
 * @returns {Chapter[]}
 */
function chaptersOf(stories, onlyStories, warn) {
  let listed = stories.filter(({ kind }) => !onlyStories || kind === "story");
  if (listed.length === 0) {
    warn("nothing here is of the kind story, so all is one chapter.");
    listed = stories.slice(0, 1);
  }
  /** @type {Omit<Chapter, "end">[]} */
  const kept = [];
  for (const story of listed) {
    const start = milliseconds(sentences[kept.length ? story.first : 0].start);
    if (start > (kept.at(-1)?.start ?? -1)) {
      kept.push({ start, title: titleOf(story), kind: story.kind });
    }
  }
  if (kept.length < listed.length) {
    const merged = counted(listed.length - kept.length, "story", "stories");
    warn(`${merged} joined the chapter before, for want of a later start time.`);
  }
  const lastTime = sentences.reduce(
    (latest, { start, end }) => Math.max(latest, milliseconds(start), milliseconds(end)),
    kept[kept.length - 1].start + 1,
  );
  return kept.map((chapter, number) => ({ ...chapter, end: kept[number + 1]?.start ?? lastTime }));
}

/** @type {Writer} */
function webvtt(chapters) {
  const cues = chapters.map(({ start, end, title }, number) => {
    const text = title.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
    return `\n${number + 1}\n${timestamp(start)} --> ${timestamp(end)}\n${text}\n`;
  });
  return `WEBVTT\n${cues.join("")}`;
}

/** @type {Writer} */
function podcast(chapters) {
  const listed = chapters.map(({ start, end, title, kind }) => ({
    startTime: start / 1000,
    endTime: end / 1000,
    title,
    toc: kind === "break" ? false : undefined,
  }));
  const json = JSON.stringify({ version: "1.2.0", chapters: listed }, null, 2);
  // Python writes whole seconds with a decimal point.
  return `${json.replace(/^( +"\w+Time": \d+),$/gm, "$1.0,")}\n`;
}

/** @type {Writer} */
function ffmetadata(chapters) {
  const sections = chapters.map(({ start, end, title }) => {
    const value = title.replace(/[=;#\\]/g, "\\$&").replace(/\\$/, "\\ ");
    return `\n[CHAPTER]\nTIMEBASE=1/1000\nSTART=${start}\nEND=${end}\ntitle=${value}\n`;
  });
  return `;FFMETADATA1\n${sections.join("")}`;
}

/** @type {Writer} */
function youtube(chapters, warn) {
  const kept = [];
  let end = Math.floor(chapters[chapters.length - 1].end / 1000);
  for (const chapter of chapters.toReversed()) {
    const start = chapter === chapters[0] ? 0 : Math.floor(chapter.start / 1000);
    if (end - start >= YOUTUBE_MIN_SECONDS) {
      kept.push(chapter);
      end = start;
    }
  }
  const lines = (kept.length ? kept.reverse() : chapters.slice(0, 1)).map(
    ({ start, title }, number) =>
      `${clock(number ? start / 1000 : 0)} ${oneLine(title.replace(/[<>]/g, " "))}\n`,
  );
  const description = lines.join("");

  if (lines.length < chapters.length) {
    const merged = counted(chapters.length - lines.length, "story", "stories");
    warn(`${merged} under YouTube's ${YOUTUBE_MIN_SECONDS} seconds joined a neighbouring chapter.`);
  }
  if (lines.length < YOUTUBE_MIN_CHAPTERS) {
    const rule = `YouTube shows chapters only if there are ${YOUTUBE_MIN_CHAPTERS} or more`;
    warn(`${rule}, and this list has ${lines.length}.`);
  }
  const size = new TextEncoder().encode(description).length;
  if (size > YOUTUBE_MAX_BYTES) {
    const rule = `a YouTube description holds ${counted(YOUTUBE_MAX_BYTES, "byte", "bytes")}`;
    warn(`${rule}, and this list has ${size.toLocaleString("en")}.`);
  }
  return description;
}

/**
 * Halves round to even, as in Python.
 * @param {number} seconds
 */
function milliseconds(seconds = 0) {
  const exact = seconds * 1000;
  return Math.max(exact % 1 === 0.5 ? 2 * Math.round(exact / 2) : Math.round(exact), 0);
}

/** @param {number} time in milliseconds */
function timestamp(time) {
  const seconds = Math.floor(time / 1000);
  const parts = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60, seconds % 60];
  return `${parts.map(twoDigits).join(":")}.${String(time % 1000).padStart(3, "0")}`;
}
