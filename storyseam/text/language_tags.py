"""The language that a file or a user states, as a code."""

import re
from typing import Any

# OpenAI's API writes names, and ElevenLabs three-letter codes.
_SPELLINGS = """
    ar ara arabic, bn ben bengali, ca cat catalan, cs ces cze czech, da dan danish,
    de deu ger german, el ell gre greek, en eng english, es spa spanish, fa fas per persian,
    fi fin finnish, fr fra fre french, he heb iw hebrew, hi hin hindi, hu hun hungarian,
    id ind indonesian, it ita italian, ja jpn japanese, ko kor korean, nl nld dut dutch,
    no nor norwegian, pl pol polish, pt por portuguese, ro ron rum romanian, ru rus russian,
    sv swe swedish, ta tam tamil, th tha thai, tr tur turkish, uk ukr ukrainian, ur urd urdu,
    vi vie vietnamese, zh zho chi cmn chinese mandarin, bg bul bulgarian, bs bos bosnian,
    et est estonian, gl glg galician, gu guj gujarati, hr hrv croatian, hy hye arm armenian,
    ka kat geo georgian, ku kur kurdish, lt lit lithuanian, lv lav latvian, mk mkd mac macedonian,
    mn mon mongolian, mr mar marathi, ms msa may malay, my mya bur burmese, nb nob, nn nno nynorsk,
    sk slk slo slovak, sl slv slovenian, sq sqi alb albanian, sr srp serbian"""
_CODES = {name: row.split()[0] for row in _SPELLINGS.split(",") for name in row.split()}
_NO_LANGUAGE = ("und", "mul", "zxx")


def language_code(stated: Any) -> str | None:
    """``en`` for ``en-GB``, ``en_uk``, ``eng`` or ``English``. None for ``auto`` and the like."""
    if not isinstance(stated, str):
        return None
    name = re.split("[-_]", stated.strip().lower(), maxsplit=1)[0]
    is_code = re.fullmatch("[a-z]{2,3}", name) and name not in _NO_LANGUAGE
    return _CODES.get(name, name if is_code else None)


def language_tag(stated: Any) -> str | None:
    """As ``language_code``, but a script or a region stays: ``pt-BR`` for ``por_BR``."""
    code = language_code(stated)
    if code is None:
        return None
    rest = re.fullmatch(r"[A-Za-z]+((?:-[A-Za-z0-9]{1,8}){0,6})", stated.strip().replace("_", "-"))
    return code + (rest[1] if rest else "")
