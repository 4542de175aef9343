"""Write training and validation records: whole programmes and pseudo-programmes, shuffled."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import zip_longest
from typing import Any

import apache_beam as beam
import numpy as np
from apache_beam.transforms.combiners import TupleCombineFn

from storyseam import storage
from storyseam.components.artifacts import Bundle, Corpus, Examples, Programmes, Topics, Vocabulary
from storyseam.components.data.beam import (
    BeamOptions,
    ReadRecords,
    WriteExamples,
    WriteRecords,
    pipeline,
    random_for,
)
from storyseam.components.data.bulletins import Item, excerpts, framed, spread
from storyseam.components.data.clauses import ClauseCutter
from storyseam.components.data.encoding import Encode, Encoded
from storyseam.components.data.passage import Passage, Side, Unpunctuator
from storyseam.components.data.piece_swaps import piece_swaps
from storyseam.components.data.read_scripts import ReadScripts
from storyseam.components.data.records import to_record, tokens_in
from storyseam.components.data.shuffling import (
    USUAL_PROGRAMME_WORDS,
    Shuffled,
    fill_programmes,
    in_bucket,
)
from storyseam.components.data.teaching import EncodeAndTeach
from storyseam.components.settings.data import Mixing
from storyseam.components.topics import nearest_topic
from storyseam.decoding.grain import length_bias
from storyseam.errors import InputError
from storyseam.scorer import EVIDENCE_CHANNELS, UNKNOWN, Task
from storyseam.text.languages import ENGLISH
from storyseam.text.tokenizer import Tokenizer

_WHOLE, _STORY = "whole", "story"
_VALIDATION_WINDOW_TOKENS = 4_000

Statistics = Mapping[str, Mapping[str, int]]


def examples(
    output: Examples,
    corpus: Corpus,
    held_out: Programmes,
    vocabulary: Vocabulary,
    topics: Topics | None,
    task: Task,
    mixing: Mixing,
    seed: int,
    beam_options: BeamOptions,
    articles: Corpus | None = None,
    unlabelled: Corpus | None = None,
    teacher: Bundle | None = None,
) -> None:
    """Sentences are labelled with their story's topic or, without topics, by where spans begin.

    ``teacher`` is given so that the stage is redone when its weights change.
    """
    statistics = corpus.statistics()["train"]
    known = {*statistics, *(unlabelled.statistics()["train"] if unlabelled else ())}
    for key in ("weights", "conversations", "offsets", "interviews", "untitled_stories"):
        if strangers := set(getattr(mixing, key)) - known:
            raise InputError(
                f"examples.{key} names {', '.join(sorted(strangers))}, but the training corpora "
                f"are {', '.join(sorted(known))}. A corpus is named after its folder."
            )
    encode = Encode(vocabulary, task, mixing.untitled_stories)
    words = {name: c["words"] * mixing.weights.get(name, 1) for name, c in statistics.items()}
    languages = corpus.main_languages("train")
    resample = _Resample(topics, task, mixing, statistics, languages, words, seed)
    with pipeline(beam_options) as root:
        transcripts = root | "Read train" >> ReadRecords(corpus.shards("train"))
        if articles:
            scripts = root | ReadScripts(articles, seed)
            transcripts = (transcripts, scripts) | "Add scripts" >> beam.Flatten()
        taught = EncodeAndTeach(vocabulary, mixing, labelled=True) if teacher else encode
        copies = (
            transcripts
            | "Encode train" >> beam.ParDo(taught)
            | "Mark train" >> beam.Map(_with_corpus, list(statistics), mixing)
            | beam.ParDo(resample).with_outputs(_WHOLE, _STORY)
        )
        joined = copies[_STORY] | "Shuffle stories" >> Shuffled()
        joined |= beam.ParDo(_Join(vocabulary, mixing, seed))
        programmes = [copies[_WHOLE], joined]
        if unlabelled:
            programmes.append(
                root
                | "Read unlabelled" >> ReadRecords(unlabelled.shards("train"))
                | "Teach" >> beam.ParDo(EncodeAndTeach(vocabulary, mixing, labelled=False))
                | "Copy unlabelled" >> beam.FlatMap(_in_each_shuffle, mixing, seed)
            )
        train = (
            programmes
            | beam.Flatten()
            | beam.ParDo(_Vary(vocabulary, mixing, mixing.shuffles * sum(words.values())))
            | "Shuffle records" >> Shuffled()
            | "Unpack records" >> beam.FlatMapTuple(lambda _, records: records)
        )
        validation = (
            root
            | "Read validation" >> ReadRecords(held_out / "validation-*.jsonl.gz")
            | "Encode validation" >> beam.ParDo(encode)
            | "Mark validation" >> beam.Map(_with_corpus, list(statistics), mixing)
            | beam.ParDo(_Validate(topics))
        )
        for split, records in (("train", train), ("validation", validation)):
            _ = records | f"Write {split}" >> WriteExamples(output / split, mixing.shards)
            sizes = records | f"Measure {split}" >> beam.Map(lambda record: (1, tokens_in(record)))
            count = sizes | f"Count {split}" >> beam.CombineGlobally(TupleCombineFn(sum, sum))
            _ = count | f"Keep {split} count" >> WriteRecords(output / f"count-{split}")

    ((train_count, tokens),), ((validation_count, _),) = (
        storage.read_json_lines(output / f"count-{split}-*") for split in ("train", "validation")
    )
    if not train_count:
        raise InputError("examples.weights leave nothing to train on. Raise them.")
    summary = {
        "classes": len(topics.descriptions()) if topics else 2,
        "epoch": max(train_count // mixing.shuffles, 1),
        "tokens": max(tokens // mixing.shuffles, 1),
        "corpora": len(statistics),
        "taught": teacher is not None,
        "validation": validation_count,
    }
    storage.write_json(output / "summary.json", summary)


def _with_corpus(encoded: Encoded, corpora: list[str], mixing: Mixing) -> Encoded:
    side: dict[Side, Any] = {}
    if encoded.corpus in corpora:
        side[Side.CORPUS] = corpora.index(encoded.corpus) + 1
    if encoded.corpus in mixing.conversations:
        bias = length_bias(int(encoded.passage.words.sum())) + mixing.offsets.get(encoded.corpus, 0)
        side |= {Side.NEWS: 0, Side.BIAS: bias}
    elif mixing.conversations and encoded.corpus in corpora:
        side[Side.NEWS] = 1
    return encoded._replace(passage=encoded.passage.with_side(side))


def _in_each_shuffle(encoded: Encoded, mixing: Mixing, seed: int) -> list[tuple[int, Passage]]:
    random = random_for(seed, encoded.identity)
    copies = mixing.shuffles * mixing.weights.get(encoded.corpus, 1) + random.random()
    return [(_draw(random), encoded.passage) for _ in range(int(copies))]


class _Labeller(beam.DoFn):
    def __init__(self, topics: Topics | None) -> None:
        self._topics = topics

    def setup(self) -> None:
        self._clusters = self._topics.arrays() if self._topics else None

    def labelled_stories(self, encoded: Encoded) -> list[Passage]:
        stories = [story.passage for story in encoded.stories()]
        if self._clusters is None:
            return stories
        topics = (nearest_topic(story.ids, self._clusters) for story in stories)
        return [
            replace(story, labels=np.full(len(story), topic, np.int32))
            for story, topic in zip(stories, topics, strict=True)
        ]


class _Validate(_Labeller):
    def process(self, encoded: Encoded) -> Iterator[bytes]:
        passage = Passage.join(self.labelled_stories(encoded)) if self._topics else encoded.passage
        # As models are scored: with times, but with no speakers.
        passage = replace(passage, evidence=np.where([True, False], passage.evidence, UNKNOWN))
        random = random_for(encoded.identity)
        yield from map(to_record, passage.windows(_VALIDATION_WINDOW_TOKENS, random))


class _Resample(_Labeller):
    """Sends copies of a transcript to each shuffle, whole or story by story."""

    def __init__(
        self,
        topics: Topics | None,
        task: Task,
        mixing: Mixing,
        statistics: Statistics,
        languages: Mapping[str, str],
        words: Mapping[str, float],
        seed: int,
    ) -> None:
        super().__init__(topics)
        self._task, self._mixing, self._words, self._seed = task, mixing, words, seed
        self._loose = {name for name, counts in statistics.items() if not counts["programmes"]}
        news = sorted(statistics.keys() - self._loose - set(mixing.conversations))
        self._languages = languages
        #: By language, since a change of it would give a boundary away: the loose corpora, and the
        #: pools of stories that an interview's excerpts may join.
        self._mixed: dict[str, list[str]] = {}
        self._hosts: dict[str, list[list[str]]] = {}
        for code in set(languages.values()):
            mixed = self._mixed[code] = sorted(n for n in self._loose if languages[n] == code)
            own = [[name] for name in news if languages[name] == code]
            self._hosts[code] = own + 2 * [mixed] * bool(mixed)

    def process(self, encoded: Encoded) -> Iterator[Any]:
        mixing, random = self._mixing, random_for(self._seed, encoded.identity)
        loose, talk = encoded.corpus in self._loose, encoded.corpus in mixing.conversations
        stories = self.labelled_stories(encoded) if self._task == "stories" else []
        whole = Passage.join(stories) if stories else encoded.passage
        language = self._languages.get(encoded.corpus, ENGLISH)
        hosts = self._hosts.get(language)
        for shuffle in range(mixing.shuffles):
            for copy in range(int(mixing.weights.get(encoded.corpus, 1) + random.random())):
                if stories and encoded.corpus in mixing.interviews and hosts:
                    for item in excerpts(whole, random):
                        sources = hosts[random.integers(len(hosts))]
                        yield self._pooled(item, shuffle, 0, sources, random)
                if not stories or talk or (not loose and random.random() < mixing.whole_share):
                    yield beam.pvalue.TaggedOutput(_WHOLE, (_draw(random), whole))
                    continue
                for story, title in zip_longest(stories, encoded.titles):
                    if random.random() < mixing.solo_share:
                        yield beam.pvalue.TaggedOutput(_WHOLE, (_draw(random), story))
                        continue
                    # A change of source would give a boundary away, so half of the loose stories,
                    # and all of the others, have neighbours from their own corpus.
                    mixed = loose and random.random() < 0.5
                    sources = self._mixed[language] if mixed else [encoded.corpus]
                    part = self._shortened(story, random) if loose else story
                    item = Item(part, title, language=language)
                    yield self._pooled(item, shuffle, copy, sources, random)

    def _pooled(
        self, item: Item, shuffle: int, copy: int, sources: list[str], random: np.random.Generator
    ) -> Any:
        words = sum(self._words[name] for name in sources)
        keyed = in_bucket((shuffle, copy, sources), words, _draw(random), item)
        return beam.pvalue.TaggedOutput(_STORY, keyed)

    def _shortened(self, story: Passage, random: np.random.Generator) -> Passage:
        if self._mixing.story_sentences is None:
            return story
        length = max(round(self._mixing.story_sentences * random.lognormal(0, 0.85)), 1)
        return next(story.split([length])) if length < len(story) else story


def _draw(random: np.random.Generator) -> int:
    return int(random.integers(1 << 62))


class _Join(beam.DoFn):
    """Makes pseudo-programmes of a bucket of stories."""

    def __init__(self, vocabulary: Vocabulary, mixing: Mixing, seed: int) -> None:
        self._vocabulary, self._mixing, self._seed = vocabulary, mixing, seed

    def setup(self) -> None:
        self._tokenizer = Tokenizer(self._vocabulary.preparation())

    def process(self, bucket: tuple[str, list[Item]]) -> Iterator[Any]:
        name, items = bucket
        random, share = random_for(self._seed, name), self._mixing.framed_share
        stories = (item for item in items if not item.excerpt)
        words = self._mixing.programme_words or USUAL_PROGRAMME_WORDS
        programmes = list(fill_programmes(stories, lambda s: int(s.passage.words.sum()), words))
        if inserted := [item for item in items if item.excerpt]:
            spread(inserted, programmes, random)
        for programme in programmes:
            parts = [item.passage for item in programme]
            if share and random.random() < share:
                parts = (
                    framed(programme, self._mixing.spoken_headlines, self._tokenizer, random)
                    or parts
                )
            yield _draw(random), Passage.join(parts)


class _Vary(beam.DoFn):
    """Cuts a programme into records, which lack at random what users' transcripts may lack."""

    def __init__(self, vocabulary: Vocabulary, mixing: Mixing, words: float) -> None:
        self._vocabulary, self._mixing, self._words = vocabulary, mixing, words

    def setup(self) -> None:
        preparation = self._vocabulary.preparation()
        self._unpunctuate = Unpunctuator(preparation)
        self._in_clauses = ClauseCutter(preparation) if self._mixing.clause_share else None
        self._swaps = piece_swaps(self._vocabulary) if self._mixing.swapped_share else None

    def process(self, drawn: tuple[int, Passage]) -> Iterator[Any]:
        random, programme = random_for(drawn[0]), drawn[1]
        tokens = self._mixing.window_tokens
        for window in programme.windows(tokens, random) if tokens else [programme]:
            known = random.random(EVIDENCE_CHANNELS) < 0.5
            varied = replace(window, evidence=np.where(known, window.evidence, UNKNOWN))
            if random.random() < self._mixing.bare_share:
                varied = self._unpunctuate(varied, random)
            elif self._in_clauses and random.random() < self._mixing.clause_share:
                varied = self._in_clauses(varied, random)
            if self._mixing.cut_short_share and random.random() < self._mixing.cut_short_share:
                varied = varied.cut_short(random)
            if self._swaps and random.random() < self._mixing.swapped_share:
                varied = replace(varied, ids=self._swaps(varied.ids, random))
            yield in_bucket(None, self._words, _draw(random), to_record(varied))
