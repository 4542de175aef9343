"""Captions to push, and scorers whose answers a test can work out."""

import zlib

import numpy as np

import storyseam
from storyseam.decoding.gaps import GapDecoder
from storyseam.scorer import TASKS, Scores
from tests.shared_data import REPOSITORY

PROGRAMME = REPOSITORY / "examples/programme.vtt"
FILLER = "The council met again and talked about the bridge today."
#: The probability of a boundary before a sentence, by its first word.
OPENERS = {"Elsewhere": 0.99, "Perhaps": 0.62}
DECODERS = {
    "stories": GapDecoder().to_settings(),
    "speakers": {"kind": "threshold", "threshold": 0.5},
}


class WordScorer:
    """``Elsewhere`` opens a story, ``Perhaps`` may, and ``Yes`` opens a turn."""

    tasks = TASKS
    is_down = False

    def __init__(self):
        self.most_words = 0

    def score(self, text, tasks):
        if self.is_down:
            raise storyseam.ServerError("The server is down.")
        self.most_words = max(self.most_words, sum(len(s.split()) for s in text.sentences))
        return {task: self.scores(text.sentences, task) for task in tasks}

    def scores(self, sentences, task):
        changes = np.array(self.changes(sentences, task))
        settings = {"name": "words", "task": task, "decoder": DECODERS[task]}
        return Scores(np.stack([1 - changes, changes], axis=-1), settings, 1)

    def changes(self, sentences, task):
        openers = OPENERS if task == "stories" else {"Yes": 0.9}
        return [openers.get(sentence.split()[0], 0.001) for sentence in sentences]

    def close(self):
        pass


class RestlessScorer(WordScorer):
    """Every score changes with every word of the window."""

    def changes(self, sentences, task):
        seed = zlib.crc32(" ".join(sentences).encode())
        return np.random.default_rng(seed).random(len(sentences)) ** 4


def word_stream(**options):
    return storyseam.Segmenter(WordScorer()).stream(**options)


def programme_captions():
    return [(s.text, s.start, s.end) for s in storyseam.read(PROGRAMME).sentences]


def pushed(stream, captions):
    captions = ((each,) if isinstance(each, str) else each for each in captions)
    return [event for caption in captions for event in stream.push(*caption)]


def all_events(stream, captions):
    return pushed(stream, captions) + stream.close()


def of_kind(events, kind):
    return [event for event in events if event["event"] == kind]


def first_words(events, kind):
    return [event["first_word"] for event in of_kind(events, kind)]


def story_words(events):
    return [word for story in of_kind(events, "story") for word in story["text"].split()]
