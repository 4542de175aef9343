# ruff: noqa: RUF001
"""The bundled model for other languages."""

import pytest

import storyseam
from storyseam import bundled
from storyseam.evaluation.tallies import evaluate
from storyseam.words import join_sentences
from tests.shared_data import SHARED, needs_shared

MODEL = f"multilingual/{bundled.VERSION}"
#: Invented bulletins, in languages that the model was not trained on.
BULLETINS = {
    "it": [
        "Una forte alluvione ha colpito nella notte la valle del Serra. Il fiume ha rotto gli "
        "argini dopo tre giorni di pioggia. L'acqua ha invaso le strade di quattro paesi. I "
        "pompieri hanno portato in salvo duecento abitanti con le barche. Il sindaco dice che il "
        "fiume non era mai stato così alto. Gli sfollati resteranno nelle scuole finché l'acqua "
        "non scende.",
        "La banca centrale ha alzato oggi i tassi di interesse di mezzo punto. È il terzo aumento "
        "dei tassi dall'inizio dell'anno. Secondo la banca, l'inflazione resta troppo alta. I "
        "prezzi sono cresciuti del sei per cento in dodici mesi. Le famiglie pagheranno di più per "
        "mutui e prestiti. Gli economisti prevedono che l'inflazione calerà in primavera.",
        "Passiamo al calcio, con la finale di coppa giocata ieri sera. Il Montefalco ha battuto il "
        "Lido per due gol a uno. La squadra ha segnato il gol decisivo all'ultimo minuto. "
        "L'allenatore ha dedicato la coppa ai tifosi. Per il Montefalco è la prima vittoria in "
        "una finale. I giocatori festeggeranno domani allo stadio.",
    ],
    "ru": [
        "Сильное наводнение произошло ночью в долине Серры. Река вышла из берегов после трёх дней "
        "дождя. Вода затопила улицы четырёх посёлков. Спасатели вывезли на лодках двести жителей. "
        "По словам мэра, река никогда не поднималась так высоко. Жители останутся в школах, пока "
        "вода не спадёт.",
        "Центральный банк сегодня повысил процентную ставку на полпункта. Это третье повышение "
        "ставки с начала года. По мнению банка, инфляция остаётся слишком высокой. Цены за год "
        "выросли на шесть процентов. Кредиты для семей станут дороже. Экономисты ожидают, что "
        "инфляция снизится весной.",
        "Теперь о футболе: вчера вечером прошёл финал кубка. Команда «Сокол» обыграла «Волну» со "
        "счётом два один. Решающий гол команда забила на последней минуте. Тренер посвятил кубок "
        "болельщикам. Для «Сокола» это первая победа в финале. Игроки отметят её завтра на "
        "стадионе.",
    ],
    "ja": [
        "昨夜、セラ川の流域で大規模な洪水が発生しました。三日間の大雨で川の堤防が決壊しました。"
        "四つの町で道路が水につかりました。消防はボートで住民二百人を救助しました。"
        "町長は、川の水位がこれほど上がったことはないと話しています。"
        "住民は水が引くまで学校に避難します。",
        "中央銀行は今日、政策金利を引き上げました。金利の引き上げは今年三回目です。"
        "銀行は、インフレが依然として高すぎるとしています。物価は一年で六パーセント上昇しました。"
        "住宅ローンの金利も上がる見通しです。エコノミストは、インフレは春には落ち着くとみています。",
        "続いてサッカー、昨夜のカップ戦の決勝です。ハヤブサがミナトを二対一で破りました。"
        "チームは試合終了の直前に決勝のゴールを決めました。監督は、優勝をファンにささげると話しました。"
        "ハヤブサの優勝は初めてです。選手たちは明日、スタジアムで優勝を祝います。",
    ],
}


@pytest.mark.parametrize("language", BULLETINS)
def test_stories_are_found_with_no_flag_in_a_language_that_it_never_read(language):
    result = storyseam.load().segment(join_sentences(BULLETINS[language]), turns=False)
    assert (result.language, result.models["stories"]) == (language, MODEL)
    # Stories this short are often joined where no phrase brings in the next.
    assert {story.first_sentence for story in result.stories} <= {0, 6, 12}
    assert result.text(result.stories[-1]) == BULLETINS[language][-1]
    assert not result.warnings


def test_it_can_be_chosen_for_english_whose_turns_are_still_guessed():
    result = storyseam.load("multilingual").segment("The river road is closed. Is it? Yes, it is.")
    assert dict(result.models) == {"stories": MODEL, "speakers": f"fast/{bundled.VERSION}"}


@needs_shared
@pytest.mark.parametrize(
    ("corpus", "measure", "least"),
    [
        ("tagesschau_de", "f1", 0.8),
        ("rfi_facile_fr", "f1", 0.8),
        ("selkouutiset_fi", "exact_f1", 0.85),
        ("xinwenlianbo_zh", "exact_f1", 0.75),
    ],
)
def test_it_keeps_its_scores(corpus, measure, least):
    transcripts = storyseam.read_all(SHARED / "data/stories" / corpus / "test.jsonl.gz")
    assert evaluate(storyseam.load(), transcripts, tasks=["stories"])["stories"][measure] >= least
