// Starts the page. store.js holds the state, edits.js changes the draft in it, views/ draw it.

import { startAutosave } from "./autosave.js";
import { guardAgainstLoss } from "./download.js";
import { startKeyboard } from "./keyboard.js";
import { startPlayer } from "./player.js";
import { startChapterDialog } from "./views/chapter-dialog.js";
import { startContents } from "./views/contents.js";
import { startControls } from "./views/controls.js";
import { startCurrentStory } from "./views/current-story.js";
import { startHelp } from "./views/help.js";
import { startSpeakerDialog } from "./views/speaker-dialog.js";
import { startTimeline } from "./views/timeline.js";
import { startTranscript } from "./views/transcript.js";
import { startViewport } from "./views/viewport.js";

startPlayer();
startTranscript();
startContents();
startTimeline();
startControls();
startHelp();
startChapterDialog();
startSpeakerDialog();
startViewport();
startCurrentStory();
startKeyboard();
startAutosave();
guardAgainstLoss();
