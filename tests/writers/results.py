"""Results built by hand, so that no writer's test depends on a model."""

from dataclasses import replace

from storyseam.result import Result, Story, Turn
from storyseam.transcript import Sentence

#: Text that means something to one format or another.
AWKWARD = [
    "Q&A: <b>bold</b> --> &amp; more",
    "a=b; #1 C:\\news\\",
    '"Quoted", café 東京 🙂',
    "</script><script>window.ran = true</script><!-- $title",
    "1. *not* _a_ [list](x) `or` ~~this~~ #",
    "- ![dash](x)",
    "---",
]


def sentences(count, seconds=10.0):
    """Each is spoken for nine tenths of its ``seconds``; None gives no times."""
    return [
        Sentence(
            f"This is sentence {index}.",
            *(() if seconds is None else (index * seconds, (index + 0.9) * seconds)),
        )
        for index in range(count)
    ]


def result_of(sentences, titles, turns=None, id="show"):
    """``titles`` and ``turns`` map each first sentence to a title or a speaker's name."""

    def spans(labels):
        firsts = list(labels)
        for first, end in zip(firsts, [*firsts[1:], len(sentences)], strict=True):
            yield first, end - 1, sentences[first].start, sentences[end - 1].end, 0.8, labels[first]

    models = {"stories": "fast/1"}
    if turns and not any(turns.values()):
        models["speakers"] = "fast/1"
    return Result(
        id=id,
        models=models,
        sentences=tuple(sentences),
        stories=tuple(Story(*fields, ("flood", "road")) for fields in spans(titles)),
        turns=tuple(Turn(*fields) for fields in spans(turns)) if turns else (),
        story_probabilities=tuple(0.8 if i in titles else 0.01 for i in range(len(sentences))),
    )


def bulletin(seconds=10.0):
    """Nine sentences, three stories and three guessed turns."""
    titles = {0: "Floods", 3: "Budget", 6: "Football"}
    return result_of(sentences(9, seconds), titles, dict.fromkeys([0, 2, 7]))


def with_stories(result, **fields):
    """Each field has a value for every story."""
    stories = (
        replace(story, **dict(zip(fields, values, strict=True)))
        for story, *values in zip(result.stories, *fields.values(), strict=True)
    )
    return replace(result, stories=tuple(stories))


def programme(seconds=10.0):
    """Every kind of story, three sentences each."""
    titles = {0: "Headlines", 3: "Floods", 6: "Adverts", 9: "Budget", 12: "Goodbye"}
    return with_stories(
        result_of(sentences(15, seconds), titles, dict.fromkeys([0, 2, 7])),
        kind=["opening", "story", "break", "story", "closing"],
        summary=["", "The *road* is shut.", "", "=Taxes rise.", ""],
    )


def chinese():
    """Two stories of two sentences, whose titles quote them from the middle of a clause."""
    texts = [
        "河水一夜之间上涨了两米。",
        "山谷的道路已经封闭。",
        "财政部长公布了预算。",
        "税收将会增加。",
    ]
    spoken = [Sentence(text, index * 20, index * 20 + 19) for index, text in enumerate(texts)]
    return replace(result_of(spoken, {0: "道路已经封闭", 2: "公布了预算"}), language="zh")


def awkward():
    """Each awkward text is a sentence, a story and its title."""
    spoken = [Sentence(text, index * 10, index * 10 + 9) for index, text in enumerate(AWKWARD)]
    return result_of(spoken, dict(enumerate(AWKWARD)), id=AWKWARD[3])
