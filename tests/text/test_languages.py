# ruff: noqa: RUF001
import pytest

from storyseam.text.languages import detect_language, stop_words

SAYINGS = {
    "en": "Good evening. The river road is closed tonight, after a week of heavy rain.",
    "de": "Guten Abend. Die Straße am Fluss ist nach einer Woche mit starkem Regen gesperrt.",
    "fr": "Bonsoir. La route du fleuve est fermée ce soir, après une semaine de fortes pluies.",
    "zh": "晚上好。經過一個星期的大雨，河邊的道路今晚已經關閉。",
    "he": "ערב טוב. הכביש ליד הנהר סגור הלילה, אחרי שבוע של גשם כבד.",
}


@pytest.mark.parametrize("language", SAYINGS)
def test_a_language_is_found_in_text_and_in_sentences(language):
    text = SAYINGS[language]
    for given in (text, text.upper(), text.split(". "), f"\0\x85{text}\ud800\uffff", [text] * 999):
        assert detect_language(given) == language


@pytest.mark.parametrize("text", ["", "12 34", [], ["?"]])
def test_too_little_text_has_no_language(text):
    assert detect_language(text) is None


def test_an_opening_in_another_language_does_not_decide():
    sentences = [SAYINGS["en"]] * 60 + [SAYINGS["de"]] * 300
    assert detect_language(sentences) == detect_language(" ".join(sentences)) == "de"


def test_stop_words():
    assert {"der", "für"} <= stop_words("de")
    assert "ikke" in stop_words("nb")
    assert not stop_words("tlh")
