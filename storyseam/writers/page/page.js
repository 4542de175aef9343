// The transcript's text only ever enters the page as text nodes.

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const { record, probabilities, paragraphs } = data;
const { sentences } = record;
const player = byId("player");
const timeline = byId("timeline");

const UNTITLED = "Opening, adverts or credits";
const TITLE_WORDS = 8;
const SNAP_PIXELS = 5;
const TICK_PIXELS = 80;

// Positions

const wordsOf = (sentence) => sentence.text.match(/\S+/g) ?? [];
const wordsBefore = [0];
for (const sentence of sentences) wordsBefore.push(wordsBefore.at(-1) + wordsOf(sentence).length);

// Each sentence's start, then the end. One that has no time, or an early one, takes the one before.
const times = [];
for (const time of [...sentences.map((sentence) => sentence.start), sentences.at(-1).end]) {
  times.push(Math.max(time ?? 0, times.at(-1) ?? 0));
}
const timed = times.at(-1) > times[0];
const positions = timed ? times : wordsBefore;
const [origin, extent] = [positions[0], positions.at(-1) - positions[0]];
const percentOf = (position) => (100 * (position - origin)) / extent;

/** The last index below `count` whose key is at most `value`, or 0. Keys never decrease. */
function search(count, key, value) {
  let [low, high] = [0, count - 1];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (key(middle) <= value) low = middle;
    else high = middle - 1;
  }
  return low;
}

const sentenceAt = (position) => search(sentences.length, (index) => positions[index], position);

// Wording

function clock(seconds) {
  const [hour, minute, second] = [seconds / 3600, (seconds / 60) % 60, seconds % 60].map(Math.floor);
  const padded = (number) => String(number).padStart(2, "0");
  return `${hour ? `${hour}:${padded(minute)}` : minute}:${padded(second)}`;
}

const counted = (number, one, many) => `${number.toLocaleString("en")} ${number === 1 ? one : many}`;
const percent = (probability) => `${Math.round(100 * probability)}%`;
const place = (index) => (timed ? clock(times[index]) : `sentence ${index + 1}`);
const length = (first, end) =>
  timed
    ? clock(times[end] - times[first])
    : counted(wordsBefore[end] - wordsBefore[first], "word", "words");

// State. An edit makes a new list of stories, so the old lists are the undo history. A story's
// label is shared between them, so undoing a move keeps a title that was typed since.

let stories = data.stories.map(({ first_sentence: first, confidence, title, keywords }) => ({
  first,
  confidence,
  label: { title, keywords },
}));
const earlierStates = [];
let unsaved = false;
let cursor = 0;
let spoken = null;

const endOf = (number) => stories[number + 1]?.first ?? sentences.length;
const storyOf = (index) => search(stories.length, (number) => stories[number].first, index);
const startsStory = (index) => stories[storyOf(index)].first === index;
const titleOf = (story) => story.label.title || UNTITLED;

// Editing

function apply(edited, index) {
  stories = edited;
  unsaved = true;
  drawStories();
  select(index);
}

function edit(edited, index) {
  earlierStates.push([stories, index]);
  apply(edited, index);
}

function undo() {
  if (earlierStates.length) apply(...earlierStates.pop());
}

function toggleBoundary(index) {
  if (index === 0) return;
  const number = storyOf(index);
  if (startsStory(index)) {
    edit(stories.toSpliced(number, 1), index);
  } else {
    const title = wordsOf(sentences[index]).slice(0, TITLE_WORDS).join(" ");
    const story = { first: index, confidence: null, label: { title, keywords: [] } };
    edit(stories.toSpliced(number + 1, 0, story), index);
  }
}

function canMove(number, step) {
  const first = stories[number].first + step;
  return number > 0 && first > stories[number - 1].first && first < endOf(number);
}

function moveBoundary(number, step) {
  if (!canMove(number, step)) return;
  const first = stories[number].first + step;
  edit(stories.with(number, { ...stories[number], first, confidence: null }), first);
}

function download() {
  const corrected = {
    ...record,
    titles: stories.map((story) => story.label.title || null),
    sentences: sentences.map((sentence, index) => ({ ...sentence, story: storyOf(index) })),
  };
  const file = new Blob([JSON.stringify(corrected), "\n"], { type: "application/jsonl" });
  const link = element("a");
  link.href = URL.createObjectURL(file);
  link.download = `${record.id}.corrected.jsonl`;
  link.click();
  unsaved = false;
}

// Drawing

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

const spans = sentences.map((sentence, index) => {
  const span = element("span", "sentence", sentence.text);
  span.tabIndex = -1;
  span.dataset.index = index;
  return span;
});

const speakers = [];
for (const index of sentences.keys()) {
  speakers.push(index in paragraphs ? paragraphs[index].speaker : speakers.at(-1));
}

function newParagraph(index, opensStory) {
  const paragraph = element("p", "paragraph");
  const newTurn = paragraphs[index]?.new_turn;
  if (timed) paragraph.dataset.time = clock(times[index]);
  if (speakers[index] && (newTurn || opensStory)) {
    paragraph.append(element("span", "speaker", speakers[index]), " ");
  } else if (newTurn) {
    paragraph.classList.add("turn");
  }
  return paragraph;
}

function newSection({ first, label }, end) {
  const section = byId("story").content.firstElementChild.cloneNode(true);
  const title = section.querySelector("[contenteditable]");
  title.textContent = label.title;
  title.addEventListener("input", () => {
    label.title = title.textContent.replace(/\s+/g, " ").trim();
    if (!label.title) title.replaceChildren();
    unsaved = true;
    drawOverview();
  });
  title.addEventListener("keydown", (event) => {
    if (event.isComposing || !["Enter", "Escape"].includes(event.key)) return;
    event.preventDefault();
    visit(first);
  });
  section.querySelector(".keywords").textContent = label.keywords.join(" · ");
  const buttons = section.querySelector(".buttons");
  if (first === 0) buttons.remove();
  buttons.addEventListener("click", ({ target }) => press(target.name, first));

  for (let index = first; index < end; index++) {
    if (index === first || index in paragraphs) section.append(newParagraph(index, index === first));
    section.lastElementChild.append(spans[index], " ");
  }
  return section;
}

// Sections by the sentences they hold. An edit rebuilds only those it changed, however long the rest.
let sections = new Map();
const sectionOf = (number) => byId("transcript").children[number];

function drawStories() {
  const previous = sections;
  sections = new Map();
  for (const [number, story] of stories.entries()) {
    const range = `${story.first}-${endOf(number)}`;
    sections.set(range, previous.get(range) ?? newSection(story, endOf(number)));
  }
  for (const [range, section] of previous) if (!sections.has(range)) section.remove();
  for (const [number, section] of [...sections.values()].entries()) {
    if (!section.isConnected) byId("transcript").insertBefore(section, sectionOf(number) ?? null);
    drawHeading(section, number);
  }
  drawOverview();
  byId("undo").ariaDisabled = earlierStates.length === 0;
}

function drawHeading(section, number) {
  const { first, confidence } = stories[number];
  const facts = [timed ? `${place(first)}–${place(endOf(number))}` : length(first, endOf(number))];
  if (number > 0) {
    facts.push(confidence === null ? "set by you" : `${percent(confidence)} confidence`);
    section.querySelector("[name=earlier]").ariaDisabled = !canMove(number, -1);
    section.querySelector("[name=later]").ariaDisabled = !canMove(number, 1);
  }
  const name = element("b", "", `Story ${number + 1}`);
  section.querySelector(".facts").replaceChildren(name, ` · ${facts.join(" · ")}`);
}

function drawOverview() {
  byId("blocks").replaceChildren(...stories.map(newBlock));
  byId("chapters").replaceChildren(...stories.map(newChapter));
  byId("summary").textContent = [
    counted(stories.length, "story", "stories"),
    length(0, sentences.length),
    `storyseam ${data.models.stories}`,
  ].join(" · ");
  markStoryInView();
}

function newBlock(story, number) {
  const label = element("span", "", element("b", "", number + 1), element("i", "", titleOf(story)));
  const block = element("div", "", label);
  block.title = `${number + 1}. ${titleOf(story)} (${place(story.first)})`;
  block.style.left = `${percentOf(positions[story.first])}%`;
  block.style.right = `${100 - percentOf(positions[endOf(number)])}%`;
  return block;
}

function newChapter(story, number) {
  const button = element(
    "button",
    "",
    element("b", "", number + 1),
    element("span", "", titleOf(story)),
    element("small", "", timed ? place(story.first) : length(story.first, endOf(number))),
  );
  button.addEventListener("click", () => {
    visit(story.first);
    sectionOf(number).scrollIntoView();
    play(story.first);
  });
  return element("li", "", button);
}

function drawProbabilities() {
  const spike = (probability, index) =>
    index > 0 && probability > 0 ? `M${percentOf(positions[index])} 1v-${probability}` : "";
  byId("probability").setAttribute("d", probabilities.map(spike).join(""));
}

function drawAxis() {
  const least = (extent * TICK_PIXELS) / timeline.clientWidth;
  const steps = timed
    ? [1, 5, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200]
    : [1, 2, 5].map((factor) => Math.ceil(factor * 10 ** Math.floor(Math.log10(least))));
  const step = steps.find((size) => size >= least) ?? steps.at(-1) * Math.ceil(least / steps.at(-1));
  const ticks = [];
  const last = origin + extent - 0.75 * least;
  for (let at = Math.ceil(Math.floor(origin) / step) * step; at < last; at += step) {
    const tick = element("span", "", timed ? clock(at) : at ? at.toLocaleString("en") : "0 words");
    tick.style.left = `${Math.max(percentOf(at), 0)}%`;
    ticks.push(tick);
  }
  byId("axis").replaceChildren(...ticks);
}

function drawTurnLegend() {
  const legend = byId("turn-legend");
  legend.hidden = !document.querySelector(".turn");
  legend.textContent = `Change of speaker, ${data.models.speakers ? "guessed from the text" : "as the source marks it"}`;
}

function markStoryInView() {
  const top = (number) => sectionOf(number).getBoundingClientRect().top;
  const current = search(stories.length, top, innerHeight / 3);
  const list = byId("chapters");
  const item = list.children[current];
  if (item.ariaCurrent) return;
  for (const node of document.querySelectorAll("[aria-current]")) node.ariaCurrent = null;
  item.ariaCurrent = byId("blocks").children[current].ariaCurrent = "true";
  // Not scrollIntoView: on a narrow screen, that would pull the whole page back to the list.
  const lowest = item.offsetTop + item.offsetHeight - list.clientHeight;
  list.scrollTop = Math.min(Math.max(list.scrollTop, lowest), item.offsetTop);
}

// Moving about

function select(index) {
  spans[cursor].tabIndex = -1;
  cursor = Math.min(Math.max(index, 0), sentences.length - 1);
  spans[cursor].tabIndex = 0;
  const story = `Story ${storyOf(cursor) + 1}`;
  const where = `${story} ${startsStory(cursor) ? "starts at" : "at"} ${place(cursor)}`;
  byId("status").textContent =
    cursor === 0
      ? "Choose a sentence to start a story there."
      : `${where} · boundary probability ${percent(probabilities[cursor])}`;
  byId("toggle").textContent = cursor && startsStory(cursor) ? "Remove boundary" : "Start a story here";
  byId("toggle").ariaDisabled = cursor === 0;
  byId("needle").style.left = `${percentOf(positions[cursor])}%`;
  timeline.ariaValueNow = cursor + 1;
  timeline.ariaValueText = where;
}

/** Select a sentence and bring it into view. Keys that were pressed on the timeline stay there. */
function visit(index) {
  select(index);
  if (document.activeElement !== timeline) spans[cursor].focus({ preventScroll: true });
  spans[cursor].scrollIntoView({ block: "nearest" });
  if (startsStory(cursor)) sectionOf(storyOf(cursor)).firstElementChild.scrollIntoView({ block: "nearest" });
}

function press(action, first) {
  if (action === "remove") {
    toggleBoundary(first);
    visit(first);
  } else if (action) {
    const number = storyOf(first);
    const button = () => sectionOf(number).querySelector(`[name=${action}]`);
    const { top } = button().getBoundingClientRect();
    moveBoundary(number, action === "earlier" ? -1 : 1);
    // The button stays under the pointer and in focus, to be pressed again.
    scrollBy(0, button().getBoundingClientRect().top - top);
    button().focus({ preventScroll: true });
  }
}

/** A pixel of a long programme covers many sentences: take the likeliest boundary near the click. */
function sentenceNear(x) {
  const { left, width } = timeline.getBoundingClientRect();
  const at = (offset) => sentenceAt(origin + (extent * (x + offset - left)) / width);
  let best = at(0);
  for (let index = at(-SNAP_PIXELS) + 1; index <= at(SNAP_PIXELS); index++) {
    if (probabilities[index] > probabilities[best]) best = index;
  }
  return best;
}

// Playing

function resume() {
  // A file that cannot be played is reported by showMediaError; a pause may also cut play() short.
  player?.play().catch(() => {});
}

function play(index) {
  if (!player) return;
  player.currentTime = times[index];
  resume();
}

function followPlayer() {
  // Players report a time a little before the one they were sent to.
  const index = search(sentences.length, (at) => times[at], player.currentTime + 0.01);
  byId("needle").style.left = `${percentOf(positions[index])}%`;
  if (spans[index] === spoken) return;
  const before = spoken?.getBoundingClientRect();
  spoken?.classList.remove("spoken");
  spoken = spans[index];
  spoken.classList.add("spoken");
  // Follow only a reader who was following.
  if (before?.top > 0 && before.bottom < innerHeight) spoken.scrollIntoView({ block: "nearest" });
}

function showMediaError() {
  const message = element("p", "facts", `The browser cannot play ${player.getAttribute("src")}`);
  message.role = "alert";
  player.replaceWith(message);
}

// Events

const KEYS = {
  arrowleft: () => select(cursor - 1),
  arrowup: () => select(cursor - 1),
  arrowright: () => select(cursor + 1),
  arrowdown: () => select(cursor + 1),
  home: () => select(0),
  end: () => select(sentences.length - 1),
  p: () => select(stories[storyOf(cursor - 1)].first),
  n: () => select(stories[storyOf(cursor) + 1]?.first ?? cursor),
  b: () => toggleBoundary(cursor),
  ",": () => moveBoundary(storyOf(cursor), -1),
  ".": () => moveBoundary(storyOf(cursor), 1),
  u: undo,
  ...(player && {
    enter: () => play(cursor),
    " ": () => (player.paused ? resume() : player.pause()),
  }),
};

document.addEventListener("keydown", (event) => {
  const action = KEYS[event.key.toLowerCase()];
  if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
  if (!event.target.matches(".sentence, #timeline")) return;
  event.preventDefault();
  action();
  if (event.key !== " ") visit(cursor);
});

byId("transcript").addEventListener("click", ({ target }) => {
  if (!target.matches(".sentence")) return;
  select(Number(target.dataset.index));
  // A drag selects words to copy.
  if (getSelection().isCollapsed) play(cursor);
});

timeline.addEventListener("click", (event) => {
  select(sentenceNear(event.clientX));
  scrollBy(0, spans[cursor].getBoundingClientRect().top - innerHeight / 3);
  play(cursor);
});

byId("toggle").addEventListener("click", () => {
  toggleBoundary(cursor);
  visit(cursor);
});
byId("undo").addEventListener("click", () => {
  undo();
  spans[cursor].scrollIntoView({ block: "nearest" });
});
byId("download").addEventListener("click", download);
player?.addEventListener("timeupdate", followPlayer);
player?.addEventListener("error", showMediaError);
addEventListener("scroll", markStoryInView);
addEventListener("resize", drawAxis);
addEventListener("beforeunload", (event) => {
  if (unsaved) event.preventDefault();
});

timeline.ariaValueMax = sentences.length;
drawStories();
drawProbabilities();
drawAxis();
drawTurnLegend();
select(0);
if (player?.error) showMediaError();
