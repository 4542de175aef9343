import random
from collections.abc import Callable
from typing import NamedTuple

NAMES = ["Ana Ruiz", "Ben Li", "Zoë van Dyke"]
WORDS = "rain very very café the harbour 40 ferry's shut R&D again, opened a we bridge and".split()  # noqa: SIM905


class Word(NamedTuple):
    text: str
    start: float
    end: float


class Line(NamedTuple):
    """One sentence. Its times are whole fifths of a second, which 25 and 30 frames both hit."""

    voice: int
    words: list[Word]

    @property
    def text(self):
        return " ".join(word.text for word in self.words)

    @property
    def name(self):
        return NAMES[self.voice]

    @property
    def start(self):
        return self.words[0].start

    @property
    def end(self):
        return self.words[-1].end


class Maker(NamedTuple):
    write: Callable
    input_format: str
    #: A line's speaker, if the format keeps it.
    speaker: Callable | None = None
    #: How far each line's start may be off. None if the format does not time every line.
    slack: float | None = 0.002
    has_ends: bool = True
    language: str | None = None


MAKERS = {}


def maker(input_format, **properties):
    def register(write):
        MAKERS[write.__name__] = Maker(write, input_format, **properties)
        return write

    return register


def by_name(line):
    return line.name


def random_script(seed, lines=None):
    generator = random.Random(seed)
    script, tick = [], generator.randrange(15, 400)
    for number in range(lines or generator.randrange(6, 12)):
        texts = generator.choices(WORDS, k=generator.randrange(3, 6))
        texts = [generator.choice(["So", "Then", "Now"]), *texts, f"day{number}" + ".?"[number % 2]]
        words = []
        for text in texts:
            length = generator.randrange(2, 4)
            words.append(Word(text, tick / 5, (tick + length) / 5))
            tick += length
        script.append(Line(number % 2 if number < 3 else generator.randrange(3), words))
        tick += generator.choice([0, 1, 5, 100])
    return script


def ms(seconds):
    return round(seconds * 1000)


def hms(seconds):
    return f"{int(seconds) // 3600:02}:{int(seconds) // 60 % 60:02}:{int(seconds) % 60:02}"


def short(seconds):
    return f"{int(seconds) // 60}:{int(seconds) % 60:02}"


def clock(seconds, mark="."):
    return f"{hms(seconds)}{mark}{ms(seconds) % 1000:03}"


def time_code(seconds, rate=25):
    return f"{hms(seconds)}:{round(seconds * rate) % rate:02}"


def drop_frame(seconds):
    frame = round(seconds * 30_000 / 1001)
    tens, rest = divmod(frame, 17_982)
    frame += 18 * tens + 2 * max((rest - 2) // 1798, 0)
    return f"{hms(frame // 30)}:{frame % 30:02}".replace(":", ";")
