# ruff: noqa: RUF001
"""The titles of segments that are not stories."""

from storyseam.transcript import Kind

_KINDS = ("opening", "break", "closing")
_TITLES = {
    "en": ("Introduction", "Break", "Closing"),
    "ar": ("مقدمة", "فاصل", "خاتمة"),
    "da": ("Introduktion", "Pause", "Afslutning"),
    "de": ("Einleitung", "Pause", "Schluss"),
    "es": ("Introducción", "Pausa", "Cierre"),
    "fi": ("Aloitus", "Tauko", "Lopetus"),
    "fr": ("Introduction", "Pause", "Conclusion"),
    "hi": ("परिचय", "विराम", "समापन"),
    "it": ("Introduzione", "Pausa", "Chiusura"),
    "ja": ("オープニング", "休憩", "エンディング"),
    "ko": ("오프닝", "휴식", "클로징"),
    "nl": ("Inleiding", "Pauze", "Afsluiting"),
    "pl": ("Wstęp", "Przerwa", "Zakończenie"),
    "pt": ("Introdução", "Intervalo", "Encerramento"),
    "ru": ("Вступление", "Перерыв", "Заключение"),
    "sv": ("Inledning", "Paus", "Avslutning"),
    "tr": ("Giriş", "Ara", "Kapanış"),
    "zh": ("开场", "休息", "结束"),
}


def title_of_kind(kind: Kind, language: str | None) -> str | None:
    """None for a story. A language that is not listed gets the English."""
    titles = _TITLES.get((language or "").partition("-")[0].lower(), _TITLES["en"])
    return dict(zip(_KINDS, titles, strict=True)).get(kind)
