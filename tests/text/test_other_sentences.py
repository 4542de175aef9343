# ruff: noqa: RUF001
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from storyseam import formats
from storyseam.text.sentences import split_at_marks, split_text
from storyseam.words import count_words, join_sentences

#: Sentences, with a bar between two.
TEXTS = {
    "de": "Am 3. Oktober kam Dr. Müller, z. B. mit ca. 20 Leuten.|Es war im Jahr 2019.|"
    "Der 1. FC Köln siegte 2:1.|30 Menschen kamen zum 75. Jahrestag.|Sie kam auf Platz 3.|"
    "Er sagte: „Es ist gut.|Wir gehen.“|„Wohin?“, fragte sie.",
    "es": "¿Qué pasa?|El Sr. Pérez fue a EE. UU. ayer por la tarde.|¡Qué viaje!|Volverá mañana.",
    "fr": "M. Martin a dit : « Il y en a.|Non ! »|Puis il est parti.|Pourquoi ?|Nul ne le sait.",
    "fi": "Tänään on 3. lokakuuta.|Sää on esim. Turussa hyvä.|Huomenna sataa.",
    "ru": "В 2019 г. он был там.|А. С. Пушкин жил в Москве.|Это правда?",
    "el": "Τι κάνεις σήμερα;|Είμαι πολύ καλά.|Ευχαριστώ.",
    "zh": "他说：“你好。|我们走吧！”|今天涨了3.5%？|是的!|明天再见。",
    "ja": "彼は「行きます。」と言いました。|次のニュースです。|本当ですか？",
    "hi": "आज बारिश हुई है।|सड़क बंद है।|क्या आप आएँगे?",
    "ar": "كيف حالك اليوم؟|أنا بخير، شكرا لك.|الطريق مغلق الليلة.",
    "ur": "آج بارش ہوئی ہے۔|سڑک بند ہے۔|کیا آپ آئیں گے؟",
}


@pytest.mark.parametrize("language", TEXTS)
def test_sentences_end_where_the_language_ends_them(language):
    sentences = TEXTS[language].split("|")
    assert [each.text for each in split_text(join_sentences(sentences))] == sentences


@pytest.mark.parametrize("case", [str.lower, str.upper])
def test_text_in_one_case_splits_too(case):
    sentences = case("Es ist gut.|Am 3. Oktober kommt Dr. Müller zu uns.|Wir freuen uns.").split(
        "|"
    )
    assert [each.text for each in split_text(" ".join(sentences))] == sentences


@pytest.mark.parametrize(
    "phrase", ["河边的道路今晚已经关闭", "ถนนริมแม่น้ำปิดแล้วในคืนนี้ ", "die straße ist heute gesperrt "]
)
def test_text_with_no_punctuation_is_cut_into_units(phrase):
    sizes = [count_words(each.text) for each in split_text(phrase * 60)]
    assert 5 <= min(sizes[:-1]) <= max(sizes) <= 15


@pytest.mark.parametrize(
    ("names", "colon", "words"),
    [(["主持人", "记者"], "：", "今天下雨了。"), (["राम", "सीता"], ": ", "सड़क बंद है।")],
)
def test_speakers_are_named_in_any_script(names, colon, words):
    sentences = split_text("\n".join(name + colon + words for name in 2 * names))
    assert [(each.speaker, each.text) for each in sentences] == [(n, words) for n in 2 * names]


def test_a_chinese_quotation_names_no_speaker():
    assert not any(each.speaker for each in split_text("他说：今天下雨了。\n她说：路关了。\n" * 2))


def test_chinese_cues_are_joined_with_no_space():
    cues = ["经过一个星期的大雨，河边的", "道路今晚已经\n关闭。明天", "天气转晴。"]
    srt = "".join(f"{n}\n00:00:0{n},000 --> 00:00:0{n},900\n{c}\n\n" for n, c in enumerate(cues))
    (transcript,) = formats.parse(srt.encode(), "news.srt")
    assert [each.text for each in transcript.sentences] == [
        "经过一个星期的大雨，河边的道路今晚已经关闭。",
        "明天天气转晴。",
    ]


@settings(max_examples=150, derandomize=True, deadline=None)
@given(
    st.text("aB3. \n?;»„。，河ถ้।-", max_size=120),
    st.sampled_from(["de", "zh", "th", "el", "tlh"]),
    st.booleans(),
)
def test_no_character_is_lost_or_repeated(text, language, punctuated):
    sentences = split_at_marks(text, [], punctuated=punctuated, language=language)
    assert all(each.text == text[slice(*each.offsets)] for each in sentences)
    assert "".join("".join(each.text for each in sentences).split()) == "".join(text.split())
