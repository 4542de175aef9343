type Kind = "story" | "opening" | "break" | "closing";

/** A sentence in the corpus format. */
interface Sentence {
  text: string;
  start?: number;
  end?: number;
  speaker?: string;
  story?: number | string;
  turn_mark?: boolean;
}

interface Story {
  /** Stays the same while the story is moved and renamed. */
  readonly id: number;
  readonly first: number;
  /** Null where a person set the boundary. */
  readonly confidence: number | null;
  readonly title: string;
  readonly kind: Kind;
  readonly keywords: readonly string[];
  readonly summary: string;
}

interface Turn {
  readonly first: number;
  readonly speaker: string | null;
}

/** All that a person can correct. Stories and turns are in order, from sentence 0. */
interface Draft {
  readonly stories: readonly Story[];
  /** Empty when turns were not asked for. */
  readonly turns: readonly Turn[];
  /** A person vouches for the turns, so they may be saved as labels. */
  readonly turnsChecked: boolean;
}

interface Command {
  /** What it does, in words that can follow "Undid:". */
  name: string;
  /** The sentence where it shows. */
  at: number;
  /** Gives the same draft back if it has nothing to change. */
  apply(draft: Draft): Draft;
  /** Commands in a row that share one are undone as one. */
  group?: object;
}

interface Step {
  command: Command;
  /** The draft that undoing, or redoing, the command leads to. */
  draft: Draft;
}

interface State {
  readonly draft: Draft;
  readonly past: readonly Step[];
  readonly future: readonly Step[];
  /** The sentence that keys and buttons act on. */
  readonly cursor: number;
  /** The cursor was put somewhere on purpose, and does not follow the recording. */
  readonly pinned: boolean;
  /** The sentences that a person has chosen or edited. */
  readonly seen: ReadonlySet<number>;
  /** The sentence that the recording is at; null until it has been played. */
  readonly spoken: number | null;
  readonly playing: boolean;
  readonly playable: boolean;
  /** Whether the browser holds a copy of the corrections. */
  readonly storage: "unused" | "kept" | "refused";
  /** The outcome of the last action. */
  readonly message: string;
}

/** What the Python side writes into the page. */
interface PageData {
  record: { id: string; language?: string; sentences: Sentence[] };
  /** A digest of the id and the text: corrections fit any page that has the same. */
  fingerprint: string;
  models: { stories?: string; speakers?: string };
  stories: Story[];
  turns: Turn[];
  probabilities: number[];
  wordCounts: number[];
  spacesAfter: string[];
  paragraphWords: number;
  kindNames: Record<Kind, string>;
  onlyStories: boolean;
}

interface Window {
  showSaveFilePicker?(options: { suggestedName: string }): Promise<FileSystemFileHandle>;
}
