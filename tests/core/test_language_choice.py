# ruff: noqa: RUF001
import warnings
from dataclasses import replace

import pytest
from click.testing import CliRunner

import storyseam
from storyseam import InputError, Sentence, Transcript
from storyseam.cli import main
from storyseam.scorer import Scores
from storyseam.serving.combined_scorer import CombinedScorer
from tests.text.test_languages import SAYINGS

SWAHILI = "Habari za jioni. Barabara ya mtoni imefungwa usiku huu baada ya wiki ya mvua kubwa."
RUSSIAN = "Добрый вечер. Дорога у реки закрыта после недели сильных дождей."


def segment(text, segmenter=None, stated=None, **options):
    """The result, whose warnings must be those that were raised."""
    transcript = Transcript("show", (Sentence(text),) * 12, language=stated)
    with warnings.catch_warnings(record=True, action="always") as caught:
        result = (segmenter or storyseam.load()).segment(transcript, **options)
    assert tuple(str(each.message) for each in caught) == result.warnings
    return result


@pytest.mark.parametrize(
    ("stated", "asked", "chosen"),
    [(None, None, "de"), ("nl", None, "nl"), ("nl", "por_BR", "pt-BR"), ("nl", "auto", "de")],
)
def test_the_option_outranks_the_file_and_the_file_the_words(stated, asked, chosen):
    result = segment(SAYINGS["de"], stated=stated, language=asked, turns=False)
    assert result.language == result.to_dict()["language"] == chosen


@pytest.mark.parametrize("language", ["", "Klingonese", "d", 7])
def test_what_is_no_code_is_refused(language):
    with pytest.raises(InputError, match="BCP 47"):
        segment(SAYINGS["de"], language=language)


def test_english_gets_its_own_models_and_no_warning():
    result = segment(SAYINGS["en"])
    assert (result.language, result.warnings) == ("en", ())
    assert result.models.keys() == {"stories", "speakers"}
    assert result.models["stories"].startswith("fast/")


def test_a_statement_that_the_words_contradict_is_followed_with_a_warning():
    result = segment(SAYINGS["de"], stated="en")
    assert result.language == "en"
    assert "--language de" in result.warnings[0]


def test_turns_in_another_language_are_the_inputs_own():
    result = segment(SAYINGS["fr"])
    assert "speakers" not in result.models
    assert len(result.turns) == 1
    assert "not guessed in French (fr)" in result.warnings[0]


def test_a_language_beyond_the_model_gets_one_warning_that_says_how_to_adapt():
    (warning,) = segment(SWAHILI).warnings
    assert "Swahili" in warning
    assert "start_from: multilingual" in warning


class Export:
    """Stands in for a user's export, with the bundled model's scores."""

    def __init__(self, task, **settings):
        self.task, self._settings = task, settings

    def score(self, sentences, evidence=None) -> Scores:
        text = storyseam.scorer.PreparedText(sentences)
        scores = storyseam.load()._scorer.score(text, [self.task])[self.task]
        usual = {key: value for key, value in scores.settings.items() if key != "languages"}
        return replace(scores, version=1, settings=usual | {"name": "own"} | self._settings)


def with_exports(**settings):
    exports = [Export("stories", **settings), Export("speakers", **settings)]
    return storyseam.Segmenter(CombinedScorer(lambda: exports))


def test_a_users_own_models_run_in_the_languages_that_they_name():
    result = segment(SAYINGS["de"], with_exports(languages=["de"]))
    assert (dict(result.models), result.warnings) == ({"stories": "own/1", "speakers": "own/1"}, ())
    result = segment(SAYINGS["fr"], with_exports(languages=["de"]))
    assert dict(result.models) == {"stories": "own/1"}
    assert "own/1 is not known to cover French" in result.warnings[0]


def test_a_served_bundled_model_leaves_other_languages_to_this_process():
    segmenter = with_exports(languages=["en"], other_languages="multilingual")
    assert segment(SAYINGS["en"], segmenter).models["stories"] == "own/1"
    assert segment(SAYINGS["de"], segmenter).models == segment(SAYINGS["de"]).models


def test_the_command_warns_once_of_a_language(tmp_path):
    files = [tmp_path / f"{name}.txt" for name in "ab"]
    for file in files:
        file.write_text(SAYINGS["de"], "utf-8")
    ran = CliRunner().invoke(main, ["segment", *map(str, files)])
    assert (ran.exit_code, ran.stderr.count("not guessed in German")) == (0, 1)


def test_the_command_names_each_file_whose_statement_seems_wrong(tmp_path):
    files = [tmp_path / f"{name}.vtt" for name in "ab"]
    for file in files:
        cue = f"00:00.000 --> 09:00.000\n{' '.join([SAYINGS['de']] * 12)}\n"
        file.write_text(f"WEBVTT\nLanguage: en\n\n{cue}", "utf-8")
    ran = CliRunner().invoke(main, ["segment", *map(str, files)])
    assert (ran.exit_code, ran.stderr.count("add --language de")) == (0, 2)


@pytest.mark.parametrize(
    ("text", "encoding"), [(RUSSIAN, "cp1251"), (SAYINGS["zh"], "big5"), (SAYINGS["he"], "cp1255")]
)
def test_a_legacy_encoding_is_read_when_named_and_refused_when_not(tmp_path, text, encoding):
    srt = f"1\n00:00:01,000 --> 00:00:09,000\n{text}\n"
    (tmp_path / "clean.srt").write_text(srt, "utf-8")
    (tmp_path / "old.srt").write_text(srt, encoding)
    read = storyseam.read(tmp_path / "old.srt", encoding=encoding)
    assert read.sentences == storyseam.read(tmp_path / "clean.srt").sentences
    for wrong in (None, "utf-8"):
        with pytest.raises(InputError, match="--encoding"):
            storyseam.read(tmp_path / "old.srt", encoding=wrong)
    with pytest.raises(InputError, match="no encoding"):
        storyseam.read(tmp_path / "old.srt", encoding="base64")
