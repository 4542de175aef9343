"""Which language a transcript is in, and what to tell the user when a model is not for it."""

from collections.abc import Mapping
from typing import Any

from storyseam.scorer import Scores
from storyseam.text.language_tags import language_code, language_tag
from storyseam.text.languages import ENGLISH, detect_language, is_english, language_name
from storyseam.transcript import Transcript

#: On fewer sentences, the detector is not trusted to contradict a file.
_FEWEST_SENTENCES = 10


def choose_language(transcript: Transcript, asked: str | None) -> tuple[str | None, list[str]]:
    """The one asked for, or stated, or else detected; and a warning if a statement seems wrong."""
    if tag := language_tag(asked):
        return tag, []
    found = detect_language([sentence.text for sentence in transcript.sentences])
    stated = None if asked else language_tag(transcript.language)
    is_sure = found and len(transcript.sentences) >= _FEWEST_SENTENCES
    if stated and found and is_sure and is_english(stated) != is_english(found):
        return stated, [
            f"it states that it is in {language_name(stated)}, but reads as "
            f"{language_name(found)}. If it is, add --language {found}."
        ]
    return stated or found, []


def covers(settings: Mapping[str, Any], language: str | None) -> bool:
    """A model that names no languages is taken to be for English."""
    return language is None or language_code(language) in settings.get("languages", [ENGLISH])


def guesses_turns(speakers: Scores | None, language: str | None) -> bool:
    """A model that names no languages may have been trained on this one."""
    if speakers is None:
        return False
    return "languages" not in speakers.settings or covers(speakers.settings, language)


def shortfalls(language: str | None, stories: Scores, lacks_turns: bool) -> list[str]:
    """One warning, or none."""
    is_covered = covers(stories.settings, language)
    if language is None or (is_covered and not lacks_turns):
        return []
    name, parts = language_name(language), []
    if not is_covered:
        parts.append(
            f"{stories.model} is not known to cover {name}, so its stories may be poor. To adapt "
            "a model, label a few programmes and give `storyseam run` a config with "
            "`start_from: multilingual`."
        )
    if lacks_turns:
        parts.append(
            f"{'Changes' if parts else 'changes'} of speaker are not guessed in {name}, so the "
            "turns are the input's own."
        )
    return [" ".join(parts)]
