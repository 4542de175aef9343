"""An English phrase that begins too soon, ends too soon, or needs its context, to be a title."""

from itertools import pairwise, product

from storyseam.titles.lexicon import Lexicon
from storyseam.titles.roles import Role
from storyseam.titles.spellings import normal
from storyseam.titles.word import Word

#: These bring a subject in, and are no part of it.
_FRAMES = frozenset(
    tuple(frame.split())
    for frame in """speaking of, speak of, topic of, subject of, regards to, regard to, terms of,
        wake of, midst of, look at, pictures from, pictures of, news on, news from, news about,
        news of, word of, word from, latest on, latest from, update on, begin with, beginning with,
        dig into, digging into, dive into, diving into, turn to, turning to, touch on,
        touched on, touching on, behalf of, case of, context of, hands of, fan of, tons of,
        plenty of, handful of""".split(",")  # noqa: SIM905
)
_BEFORE_A_FRAME = ("main", "new", "whole", "big", "general", "live", "breaking", "quick", "closer")
_OPEN_A_CLAUSE = ("that", "if", "whether", "while")
_DO = ("do", "does", "did", "don't", "doesn't", "didn't")
_CLOSE_A_QUESTION = ("do", "mean", "is", "are", "be", "like", "for", "from", "about", "with", "to")


def framed_subject(words: list[Word]) -> list[Word] | None:
    """ "Speaking of the harvest" is about the harvest. None for words that have no such frame."""
    at = int(words[0].text.lower() in _BEFORE_A_FRAME)
    if tuple(word.text.lower() for word in words[at : at + 2]) not in _FRAMES:
        return None
    subject = words[at + 2 :]
    has_article = subject[1:] and subject[0].role == Role.ARTICLE and subject[1].role <= Role.VAGUE
    return subject[1:] if has_article else subject


def whole_question(words: list[Word], rest: list[Word], lexicon: Lexicon) -> list[Word]:
    """With what it needs of the ``rest`` of its clause, or empty if that is not there."""

    def is_verb(word: Word) -> bool:
        plain = lexicon.gerund[word.row] and lexicon.base[word.row] == word.row
        # In "How did the launch work, and", the grammar may take "work" for a noun.
        return bool(plain and not (word.is_noun and rest)) or word.text in ("have", "do", "mean")

    do = next((at for at, word in enumerate(words[:3]) if word.text.lower() in _DO), None)
    if do is not None and not any(map(is_verb, words[do + 1 :])):
        # "What does a good day" goes on with "look like".
        verb = next((at for at, word in enumerate(rest[:2]) if is_verb(word)), None)
        if verb is None:
            return []
        if rest[verb + 1 :] and rest[verb + 1].text == "like":
            return words + rest[: verb + 2]
        return words + rest if all(word.role < Role.CHATTER for word in rest) else []
    # No phrase ends with a small word, but "What was the road trip like?" needs its last.
    return words + rest if all(word.text in _CLOSE_A_QUESTION for word in rest) else words


def as_pair(first: list[Word], second: list[Word]) -> list[Word]:
    """Empty where they are one subject twice, as "Russia" and "Russian troops" are."""
    stems = ([word.text.lower().removesuffix("s") for word in part] for part in (first, second))
    is_repeat = any(
        one == other or (len(one) > 3 and other.startswith(one))
        for one, other in map(sorted, product(*stems))
    )
    return [] if is_repeat else [*first, Word("and"), *second]


def without_cut_off_participle(words: list[Word], rest: list[Word]) -> list[Word]:
    """ "Court throws out lawsuit filed" has lost "by Texas", and is whole without "filed"."""
    before = words[:-1]
    is_cut_off = rest and rest[0].role == Role.LINK and words[-1].is_participle
    is_clause = any(word.is_finite for word in before) and before[-1].is_noun
    return before if is_cut_off and is_clause else words


def stands_alone(words: list[Word]) -> bool:
    """A reader of the list has nothing before the title, and nothing after it."""
    faults = (_lacks_its_other_half, _lacks_a_verb, _points_back, _ends_possessive)
    return not any(fault(words) for fault in faults)


def _lacks_a_verb(words: list[Word]) -> bool:
    """As "housing market while inflation" and "solving that with AI" do."""
    after = _after_the_last(_OPEN_A_CLAUSE, words)
    return after is not None and not any(
        word.is_finite or word.is_gerund or word.is_participle or word.role == Role.AUXILIARY
        for word in after
    )


def _points_back(words: list[Word]) -> bool:
    """As "the end of that song" and "How is that different?" do, and "songs that end" does not."""
    return any(
        word.text == "that" and before.role in (Role.LINK, Role.AUXILIARY, Role.ASKING)
        for before, word in pairwise(words)
    )


def _ends_possessive(words: list[Word]) -> bool:
    """ "Ana Reyes's" lacks what is hers. "A cure for Parkinson's" may be whole."""
    return all(word.role <= Role.VAGUE for word in words) and any(
        normal(word.text).endswith(("'s", "s'")) for word in words[-1:]
    )


def _lacks_its_other_half(words: list[Word]) -> bool:
    """As "the choice between a career" does, and "links between cities" does not."""
    after = _after_the_last(("between",), words)
    return after is not None and not any(
        word.text in ("and", "or", "versus", "vs", "people")
        or (word.text.endswith("s") and not normal(word.text).endswith("'s"))
        for word in after
    )


def _after_the_last(links: tuple[str, ...], words: list[Word]) -> list[Word] | None:
    """None where the words have none of those links."""
    places = [at for at, word in enumerate(words) if word.text in links]
    return words[places[-1] + 1 :] if places else None
