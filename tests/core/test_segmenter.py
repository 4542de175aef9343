"""The Python API, with the bundled ``fast`` model."""

import inspect
import os
import pickle
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, replace
from itertools import pairwise

import numpy as np
import pytest

import storyseam
from storyseam import Sentence, Transcript, bundled
from storyseam.decoding.by_settings import decode_turns
from storyseam.evaluation.tallies import evaluate
from storyseam.options import Options
from storyseam.scorer import PreparedText, evidence_of
from storyseam.serving import windows
from storyseam.serving.local import onnx_scorer
from storyseam.serving.local.model_inputs import evidence_input, text_inputs
from storyseam.serving.local.onnx_scorer import FastScorer
from storyseam.serving.windows import Window
from tests.shared_data import REPOSITORY, SHARED, needs_shared

PROGRAMMES = [
    transcript
    for path in sorted((REPOSITORY / "examples/corpus").glob("*.jsonl"))
    for transcript in storyseam.read_all(path)
]
TEXTS = [sentence.text for sentence in PROGRAMMES[0].sentences]


@pytest.fixture(scope="module")
def segmenter():
    return storyseam.load()


def starts(spans):
    return [span.first_sentence for span in spans]


def test_stories_and_turns_cover_every_sentence_once(segmenter):
    result = segmenter.segment(PROGRAMMES[0].unlabelled())
    assert result.models == {"stories": "fast/2", "speakers": "fast/2"}
    for spans in (result.stories, result.turns):
        assert len(spans) > 3
        assert (spans[0].first_sentence, spans[-1].last_sentence) == (0, len(TEXTS) - 1)
        assert all(b.first_sentence == a.last_sentence + 1 for a, b in pairwise(spans))
        assert all(0 < span.confidence <= 1 for span in spans)
        assert spans[1].start == result.sentences[spans[1].first_sentence].start
    assert {turn.speaker for turn in result.turns} == {None}


def test_it_is_right_on_the_sample_programmes(segmenter):
    scores = evaluate(segmenter, PROGRAMMES)
    assert scores["stories"]["f1"] > 0.8
    assert scores["speakers"]["precision"] > 0.5  # A quarter of the gaps are changes.
    assert evaluate(segmenter, PROGRAMMES, "bare", ["stories"])["stories"]["f1"] > 0.75


def test_story_labels_are_not_read(segmenter):
    labelled = PROGRAMMES[0]
    hidden = replace(labelled, sentences=tuple(replace(s, story=0) for s in labelled.sentences))
    assert segmenter.segment(hidden).stories == segmenter.segment(labelled).stories


@pytest.mark.parametrize("recase", [str.upper, str.lower])
def test_case_changes_no_boundary(segmenter, recase):
    usual, recased = segmenter.segment(TEXTS), segmenter.segment([*map(recase, TEXTS)])
    assert starts(recased.stories) == starts(usual.stories)
    assert starts(recased.turns) == starts(usual.turns)


def test_one_line_with_no_punctuation_keeps_every_word(segmenter):
    line = re.sub(r"[^\w ']", "", " ".join(TEXTS).lower())
    result = segmenter.segment(line)
    assert " ".join(map(result.text, result.stories)).split() == line.split()
    assert len(result.stories) > 3


@pytest.mark.parametrize("text", ["Good evening.", ["the"], [""], ["", "", "."], ["日本語", "🙂"]])
def test_next_to_nothing_is_one_story(segmenter, text):
    assert len(segmenter.segment(text).stories) == 1


def test_a_story_alone_is_one_story(segmenter):
    stories = [
        [sentence.text for sentence in programme.sentences[first:end]]
        for programme in PROGRAMMES
        for first, end in pairwise(programme.story_starts())
    ]
    counts = [len(segmenter.segment(story, turns=False).stories) for story in stories]
    assert np.mean(np.equal(counts, 1)) > 0.85


def test_limits_hold(segmenter):
    result = segmenter.segment(PROGRAMMES[0], stories=5, min_seconds=40, max_words=400)
    assert len(result.stories) == 5
    assert all(story.end - story.start >= 40 for story in result.stories)
    assert all(len(result.text(story).split()) <= 400 for story in result.stories)


def test_named_speakers_are_kept(segmenter):
    result = segmenter.segment(PROGRAMMES[0])
    assert starts(result.turns)[1:] == PROGRAMMES[0].turn_starts()
    assert result.turns[0].speaker == PROGRAMMES[0].sentences[0].speaker
    assert "speakers" not in result.models


def test_marked_turns_are_kept_and_stay_nameless(segmenter):
    result = segmenter.segment("Is it open? It is not. >> It opens at nine. And shuts at five.")
    assert [(turn.first_sentence, turn.speaker) for turn in result.turns] == [(0, None), (2, None)]


@pytest.mark.parametrize("mark", ["MAN: ", ">> "])
@pytest.mark.parametrize("at", [0, 7])
@pytest.mark.parametrize("suffix", ["txt", "vtt"])
def test_one_mark_in_a_long_transcript_is_kept_among_the_turns_found(
    segmenter, tmp_path, mark, at, suffix
):
    lines = [mark * (index == at) + text for index, text in enumerate(TEXTS)]
    if suffix == "vtt":
        stamps = [f"{second // 60:02}:{second % 60:02}.000" for second in range(0, 3600, 5)]
        cues = zip(pairwise(stamps), lines, strict=False)
        lines = ["WEBVTT\n", *(f"{start} --> {end}\n{line}\n" for (start, end), line in cues)]
    path = tmp_path / f"show.{suffix}"
    path.write_text("\n".join(lines))
    transcript = storyseam.read(path)
    result = segmenter.segment(transcript)
    (marked,) = (i for i, sentence in enumerate(transcript.sentences) if sentence.turn_mark)
    assert transcript.sentences[marked].text in TEXTS[at]
    found = starts(segmenter.segment(transcript.unlabelled()).turns)
    assert starts(result.turns) == sorted({marked, *found})
    assert len(found) > 5
    named = [turn.first_sentence for turn in result.turns if turn.speaker]
    assert named == [marked] * (mark == "MAN: ")


def test_a_lecture_whose_source_names_one_speaker_is_one_turn(segmenter):
    lecture = Transcript("lecture", tuple(Sentence(text, speaker="Ana") for text in TEXTS))
    assert len(segmenter.segment(lecture).turns) == 1


def test_long_turns_that_are_all_labelled_stay_as_they_are(segmenter):
    halves = " ".join(TEXTS[:30]), " ".join(TEXTS[30:])
    result = segmenter.segment("ANA REY: {}\nBO LIND: {}".format(*halves))
    assert [turn.speaker for turn in result.turns] == ["ANA REY", "BO LIND"]


def test_segment_takes_every_option_with_its_default():
    _, _, *keywords = inspect.signature(storyseam.Segmenter.segment).parameters.values()
    assert {keyword.name: keyword.default for keyword in keywords} == asdict(Options())


def test_a_pickled_segmenter_works_in_another_process(segmenter):
    expected = segmenter.segment(TEXTS)
    program = (
        "import pickle, sys; segmenter, texts = pickle.load(sys.stdin.buffer)\n"
        "pickle.dump(segmenter.segment(texts), sys.stdout.buffer)"
    )
    sent = pickle.dumps((segmenter, TEXTS))
    answer = subprocess.check_output([sys.executable, "-c", program], input=sent)
    assert pickle.loads(answer) == expected


@pytest.mark.parametrize("own", [{}, {"HF_HUB_DISABLE_TELEMETRY": "0"}])
def test_no_library_reports_home_unless_the_user_lets_it(tmp_path, own):
    unset = {k: v for k, v in os.environ.items() if "TELEMETRY" not in k and "XDG_" not in k}
    program = (
        "import os, storyseam; storyseam.load().segment('Hi. Bye.')\n"
        "print(*(os.environ[f'{name}_DISABLE_TELEMETRY'] for name in ('ORT', 'HF_HUB')))"
    )
    env = unset | own | {"HOME": str(tmp_path)}
    printed = subprocess.check_output([sys.executable, "-c", program], env=env, text=True)
    assert printed.split() == ["1", "0" if own else "1"]
    assert list(tmp_path.iterdir()) == []


def test_turns_can_be_left_out(segmenter):
    result = segmenter.segment(TEXTS, turns=False)
    assert (result.turns, list(result.models)) == ((), ["stories"])


@pytest.mark.parametrize("wrong", ["", " \n", [], None, b"bytes", [1], REPOSITORY])
def test_what_is_no_transcript_is_refused(segmenter, wrong):
    with pytest.raises(storyseam.InputError):
        segmenter.segment(wrong)


def test_a_missing_model_is_named(tmp_path):
    with pytest.raises(storyseam.ModelError, match="fsat: no such model"):
        storyseam.load("fsat")
    with pytest.raises(storyseam.ModelError, match="no model here"):
        storyseam.load(tmp_path)


def test_read_refuses_to_drop_transcripts():
    with pytest.raises(storyseam.InputError, match="holds 2 transcripts"):
        storyseam.read(REPOSITORY / "examples/corpus/test.jsonl")


def test_evidence_says_what_is_unknown():
    timed = (Sentence("a", 0, 1), Sentence("b", 1.5, 2, turn_mark=True), Sentence("c"))
    assert evidence_of(Transcript("t", timed)).tolist() == [[-1, 0], [0.5, 1], [-1, 0]]
    end_to_end = (Sentence("a", 0, 1), Sentence("b", 1, 2))
    assert evidence_of(Transcript("t", end_to_end)) is None


def test_windows_keep_the_boundaries(segmenter, monkeypatch):
    texts = [sentence.text for programme in PROGRAMMES for sentence in programme.sentences] * 2
    whole = segmenter.segment(texts)
    monkeypatch.setattr(windows, "KEPT", windows.Size(300, 400_000))
    assert len(list(windows.windows(texts))) == 4
    windowed = segmenter.segment(texts)
    # In 8 bits, a last digit can tip a rounding, and so a turn that lies at the threshold.
    for spans, share in (("stories", 0.99), ("turns", 0.97)):
        one, other = (set(starts(getattr(result, spans))) for result in (whole, windowed))
        assert len(one & other) >= share * len(one | other)


def test_callers_on_several_threads_get_their_own_results(segmenter):
    with ThreadPoolExecutor(4) as threads:
        together = list(threads.map(segmenter.segment, PROGRAMMES))
    assert together == [segmenter.segment(programme) for programme in PROGRAMMES]


def test_a_forked_worker_can_use_its_parents_model():
    program = (
        "import multiprocessing, storyseam\n"
        "def count(text): return len(storyseam.load().segment(text).sentences)\n"
        "print(count('Hi.'), *multiprocessing.get_context('fork').Pool(1).map(count, ['Hi. Bye.']))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], timeout=120).split() == [
        b"1",
        b"2",
    ]


def test_the_turns_are_those_of_the_speaker_model_alone(segmenter):
    """The two tasks share their tokens and measures."""
    scores = FastScorer().score(PreparedText(TEXTS), ["speakers"])["speakers"]
    alone = decode_turns(scores, Transcript("t", tuple(map(Sentence, TEXTS)))).starts
    assert [turn.first_sentence for turn in segmenter.segment(TEXTS).turns[1:]] == alone != []


def test_fast_loads_nothing_of_the_pipeline_extra():
    program = "import storyseam, sys; storyseam.load().segment('Hi. Bye.'); print(*sys.modules)"
    modules = set(subprocess.check_output([sys.executable, "-c", program], text=True).split())
    assert "onnxruntime" in modules
    assert not modules & {"tensorflow", "keras", "apache_beam", "mlflow", "nltk", "pydantic"}


def test_the_bundled_files_stay_small():
    files = [path for path in bundled.ROOT.rglob("*") if path.is_file()]
    assert sum(path.stat().st_size for path in files) < 42e6
    assert max(path.stat().st_size for path in files if path.suffix == ".onnx") < 1e6


@needs_shared
@pytest.mark.parametrize(
    ("corpus", "task", "floor"),
    [
        ("stories/bbc_global_news", "stories", 0.84),
        ("stories/tv_captions", "stories", 0.73),
        ("speakers/cnn", "speakers", 0.65),
    ],
)
def test_real_programmes_score_as_documented(segmenter, corpus, task, floor):
    transcripts = storyseam.read_all(SHARED / "data" / corpus / "test.jsonl.gz")
    assert evaluate(segmenter, transcripts, tasks=[task])[task]["f1"] > floor


@pytest.mark.parametrize("task", ["stories", "speakers"])
def test_stages_that_run_side_by_side_give_the_same_scores(task):
    inputs = text_inputs(onnx_scorer.tokenizer(), TEXTS)
    whole = Window(slice(None), slice(None))
    in_turn = onnx_scorer.network(task).score(inputs, evidence_input(None, len(TEXTS)), whole)
    shared = FastScorer().score(PreparedText(TEXTS), ["stories", "speakers"])[task]
    assert shared.values.tolist() == in_turn.values.tolist()
