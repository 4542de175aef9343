# ruff: noqa: RUF001
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from storyseam.transcript import Sentence
from storyseam.words import count_words, join_lines, join_sentences, split_words


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("It’s a “fine” day—really", ["It’s", "a", "“fine”", "day—really"]),
        ("오늘 날씨가 좋다", ["오늘", "날씨가", "좋다"]),
        ("他说：“今天下雨。”", ["他说：", "“今天", "下雨。”"]),
        ("2024年GDP增长5%", ["2024", "年", "GDP", "增长", "5%"]),
        ("วันนี้ฝนตก", ["วันนี้ฝ", "นตก"]),
    ],
)
def test_words(text, words):
    assert split_words(text) == words
    assert Sentence(text).word_count == len(words)


@given(st.text("ab 1.\n“”。，中文のกั้\u3000"))
@settings(max_examples=200, derandomize=True, deadline=None)
def test_words_hold_every_character_once(text):
    assert "".join(split_words(text)) == "".join(text.split())
    assert count_words(text) == len(split_words(text))


@pytest.mark.parametrize(
    ("lines", "text"),
    [
        (["Good", "evening"], "Good evening"),
        (["오늘", "날씨"], "오늘 날씨"),
        (["今天", "下雨。”", "明天有", "3", "场"], "今天下雨。”明天有3场"),
        (["他来了。", "NASA", "said"], "他来了。NASA said"),
        (["the word", "中文", "means"], "the word 中文 means"),
        (["วันนี้", "ฝนตก"], "วันนี้ฝนตก"),
        ([], ""),
    ],
)
def test_lines_are_joined_as_their_script_writes(lines, text):
    assert join_lines(lines) == text


def test_thai_keeps_a_space_between_sentences():
    assert join_sentences(["วันนี้ฝนตก", "พรุ่งนี้"]) == "วันนี้ฝนตก พรุ่งนี้"
    assert join_sentences(["今天下雨。", "明天晴。"]) == "今天下雨。明天晴。"
