import json
import struct
import textwrap
import unicodedata
from html import escape
from itertools import pairwise

from tests.formats.makers.script import by_name, clock, drop_frame, maker, ms, time_code


def srt(cues):
    return "".join(
        f"{number}\n{clock(start, ',')} --> {clock(end, ',')}\n{text}\n\n"
        for number, (start, end, text) in enumerate(cues, start=1)
    )


def vtt_cues(cues):
    return "".join(f"\n{clock(start)} --> {clock(end)}\n{text}\n" for start, end, text in cues)


def with_changes(script):
    """Each line, and whether its speaker is new."""
    return [(x, not before or before.voice != x.voice) for before, x in pairwise([None, *script])]


@maker("vtt", speaker=by_name, language="nl")
def voice_on_change(script):
    cues = ((x.start, x.end, f"<v {x.name}>" * new + x.text) for x, new in with_changes(script))
    return "WEBVTT\nLanguage: nl-BE\n" + vtt_cues(cues)


@maker("srt", speaker=by_name)
def dash_and_name(script):
    return srt((x.start, x.end, f"- [{x.name}] " * new + x.text) for x, new in with_changes(script))


@maker("srt", speaker=lambda line: f"speaker {line.voice}")
def whisper_cpp_speakers(script):
    return srt((x.start, x.end, f"(speaker {x.voice}) {x.text}") for x in script)


@maker("srt", speaker=lambda line: f"SPEAKER_0{line.voice}")
def highlighted_words(script):
    cues = []
    for line in script:
        label = f"[SPEAKER_0{line.voice}]: "
        for lit in line.words:
            text = " ".join(f"<u>{w.text}</u>" if w is lit else w.text for w in line.words)
            end = lit.end if lit is line.words[-1] else lit.end - 0.1
            cues += [(lit.start, end, label + text), (end, lit.end, label + line.text)][
                : 1 + (end < lit.end)
            ]
    return srt(cues)


def _growing(script, above):
    for before, line in pairwise([None, *script]):
        for count, word in enumerate(line.words, start=1):
            text = " ".join(w.text for w in line.words[:count])
            yield word.start, word.end, f"{before.text}\n{text}" if above and before else text


@maker("srt")
def growing_lines(script):
    return srt(_growing(script, above=False))


@maker("vtt")
def growing_lines_that_roll(script):
    return "WEBVTT\n" + vtt_cues(_growing(script, above=True))


@maker("srt", slack=0.3)
def growing_by_letters(script):
    cues = []
    for line in script:
        counts = [*range(2, len(line.text), 2), len(line.text)]
        step = (line.end - line.start) / len(counts)
        cues += [
            (line.start + index * step, line.start + (index + 1) * step, line.text[:count])
            for index, count in enumerate(counts)
        ]
    return srt(cues)


@maker("srt", slack=None)
def sliding_window(script):
    words = [word for line in script for word in line.words]
    return srt(
        (word.start, word.end, " ".join(w.text for w in words[max(end - 7, 0) : end]))
        for end, word in enumerate(words, start=1)
    )


def _hls(script, header, cue):
    return "".join(
        f"WEBVTT\nX-TIMESTAMP-MAP={header(at)}\n"
        + vtt_cues(cue(x, at) for x in script if x.start < at + 2 and x.end > at)
        for at in range(0, int(script[-1].end) + 2, 2)
    )


@maker("vtt")
def hls_with_whole_cues(script):
    return _hls(
        script, lambda _: "MPEGTS:900000,LOCAL:00:00:00.000", lambda x, _: (x.start, x.end, x.text)
    )


@maker("vtt")
def hls_with_cut_cues_and_a_clock_for_each_segment(script):
    return _hls(
        script,
        lambda at: f"LOCAL:00:00:00.000,MPEGTS:{(2**33 + (at - 30) * 90_000) % 2**33}",
        lambda x, at: (max(x.start - at, 0), min(x.end - at, 2), x.text),
    )


def _tt(body, attributes="", head=""):
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n<tt xmlns="http://www.w3.org/ns/ttml" '
        f'xmlns:ttp="urn:p" xmlns:ttm="urn:m" xmlns:x="urn:x" {attributes}>'
        f"<head>{head}</head><body>{body}</body></tt>"
    )


@maker("ttml", speaker=lambda line: f"SPEAKER_{line.voice}", language="en")
def apple_ttml(script):
    def times(timed):
        return f'begin="{timed.start:.3f}" end="{timed.end:.3f}"'

    paragraphs = "".join(
        f'<p {times(x)} ttm:agent="SPEAKER_{x.voice}"><span {times(x)} x:unit="sentence">'
        + "".join(f'<span {times(w)} x:unit="word">{escape(w.text)}</span>' for w in x.words)
        + "</span></p>"
        for x in script
    )
    body = f'<div begin="{script[0].start}" end="{script[-1].end}">{paragraphs}</div>'
    return _tt(body, 'xml:lang="en"')


@maker("ttml")
def ebu_tt(script):
    cues = [(0, 1, "TAPE 7"), *((x.start + 36_000, x.end + 36_000, x.text) for x in script)]
    body = "".join(
        f'<p begin="{time_code(start)}" end="{time_code(end)}"><span>{escape(text)}</span></p>'
        for start, end, text in cues
    )
    start = (
        "<metadata><x:documentStartOfProgramme>10:00:00:00</x:documentStartOfProgramme></metadata>"
    )
    return _tt(f"<div>{body}</div>", 'ttp:timeBase="smpte" ttp:frameRate="25"', start)


@maker("ttml", slack=0.04)
def ttml_drop_frame(script):
    def code(time):
        return drop_frame(time).replace(";", ":")

    body = "".join(
        f'<p begin="{code(x.start)}" end="{code(x.end)}">{escape(x.text)}</p>' for x in script
    )
    rate = 'ttp:frameRate="30" ttp:frameRateMultiplier="1000 1001" ttp:dropMode="dropNTSC"'
    return _tt(f"<div>{body}</div>", f'ttp:timeBase="smpte" {rate}')


@maker("ttml")
def ttml_in_sequence(script):
    body = "".join(
        f'<p begin="{ms(x.start - (before.end if before else 0))}ms" '
        f'dur="{ms(x.end - x.start)}ms">{escape(x.text)}</p>'
        for before, x in pairwise([None, *script])
    )
    return _tt(f'<div timeContainer="seq">{body}</div>')


def _on_screen(script):
    """Each line of automatic captions stays up until the next has ended."""
    return [(x, ms((later or x).end - x.start)) for x, later in pairwise([*script, None])]


@maker("youtube", has_ends=False)
def json3(script):
    events = [{"tStartMs": 0, "dDurationMs": 10**6, "id": 1}]
    for line, duration in _on_screen(script):
        first, *rest = line.words
        runs = [{"utf8": f" {w.text}", "tOffsetMs": ms(w.start - line.start)} for w in rest]
        times = {"tStartMs": ms(line.start), "dDurationMs": duration}
        events.append(times | {"segs": [{"utf8": first.text}, *runs]})
        events.append({"tStartMs": ms(line.end), "aAppend": 1, "segs": [{"utf8": "\n"}]})
    return json.dumps({"wireMagic": "pb3", "events": events})


@maker("youtube", has_ends=False)
def srv3(script):
    lines = "".join(
        f'<p t="{ms(x.start)}" d="{duration}"><s>{x.words[0].text}</s>'
        + "".join(f'<s t="{ms(w.start - x.start)}"> {escape(w.text)}</s>' for w in x.words[1:])
        + f'</p>\n<p t="{ms(x.end)}" a="1">\n</p>\n'
        for x, duration in _on_screen(script)
    )
    return f'<?xml version="1.0"?><timedtext format="3"><body>{lines}</body></timedtext>'


@maker("youtube")
def srv2(script):
    words = "".join(
        f'<text t="{ms(w.start)}" d="{ms(x.end - w.start)}"'
        + (">" if w is x.words[0] else ' append="1"> ')
        + f"{escape(w.text)}</text>"
        for x in script
        for w in x.words
    )
    return f'<timedtext><window t="0" id="1"/>{words}</timedtext>'


@maker("youtube")
def srv1(script):
    lines = "".join(
        f'<text start="{x.start}" dur="{x.end - x.start:.2f}">{escape(escape(x.text))}</text>'
        for x in script
    )
    return f'<?xml version="1.0" encoding="utf-8" ?><transcript>{lines}</transcript>'


@maker("ass", speaker=by_name)
def ass(script):
    def event(kind, layer, line, text):
        times = ",".join(clock(time)[1:-1] for time in (line.start, line.end))
        return f"{kind}: {layer},{times},Default,{line.name},0,0,0,,{text}\n"

    events = "".join(
        event("Dialogue", layer, x, r"{\an8\i1}" + x.text.replace(" ", r"\N", 1))
        + event("Comment", 0, x, "Check this line with the desk, and then with the lawyers")
        + event("Dialogue", 0, x, r"{\p1}m 0 0 l 9 9{\p0}")
        for x in reversed(script)
        for layer in (0, 1)
    )
    return f"[Script Info]\nScriptType: v4.00+\n\n[V4+ Styles]\n\n[Events]\n{events}"


def _line_21(text):
    """Byte pairs with odd parity."""
    codes = text.replace("é", "\\").encode("ascii")
    codes = bytes(
        code | 0x80 * (code.bit_count() % 2 == 0) for code in codes + b"\0" * (len(codes) % 2)
    )
    return codes.hex(" ", 2).split()


def _scc(lines):
    rows = (
        "{}:{}:{};{}\t".format(*drop_frame(time).split(";")) + " ".join(codes)
        for time, codes in lines
    )
    return "Scenarist_SCC V1.0\n\n" + "\n\n".join(rows) + "\n"


@maker("scc", slack=0.1, has_ends=False)
def scc_pop_on(script):
    lines = []
    for line in script:
        codes = ["94ae", "94ae", "9420", "9420"]
        for row, text in zip(["9440", "94e0"], textwrap.wrap(line.text, 32), strict=False):
            codes += [row, row, *_line_21(text)]
        lines.append((line.start - len(codes) / 29.97, [*codes, "942f", "942f"]))
    return _scc([*lines, (script[-1].end, ["942c", "942c"])])


@maker("scc", slack=0.1, has_ends=False)
def scc_roll_up(script):
    return _scc(
        (line.start + index, ["9426", "9426", "94ad", "94ad", "9470", "9470", *_line_21(text)])
        for line in script
        for index, text in enumerate(textwrap.wrap(line.text, 32))
    )


@maker("scc", slack=0.3, has_ends=False)
def scc_paint_on(script):
    rows = [(x.start + n, text) for x in script for n, text in enumerate(textwrap.wrap(x.text, 32))]
    return _scc(
        (time, ["9429", "9429", *[["94d0", "9470"][index % 2]] * 2, *_line_21(text)])
        for index, (time, text) in enumerate(rows)
    )


@maker("stl", language="de")
def ebu_stl(script):
    def block(number, start, end, text, comment=0):
        times = [int(part) for time in (start, end) for part in time_code(time).split(":")]
        # ISO 6937 puts an accent before its letter.
        rows = (
            unicodedata.normalize("NFD", text).replace("e\u0301", "\xc2e").replace(" ", "\x8a", 1)
        )
        field = (b"\x0b\x0b" + rows.encode("latin-1")).ljust(112, b"\x8f")
        return struct.pack("<BH13B", 0, number, 0xFF, 0, *times, 20, 2, comment) + field

    header = (b"850STL25.0110008".ljust(238) + b"00000").ljust(251) + b"4023110000000"
    blocks = [block(0, 0, 1, "TAPE 7"), block(1, 36_000, 36_001, "Check", comment=1)]
    blocks += [block(n, x.start + 36_000, x.end + 36_000, x.text) for n, x in enumerate(script, 2)]
    return header.ljust(1024) + b"".join(blocks)
