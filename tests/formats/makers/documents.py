import io
import zipfile
from html import escape
from itertools import pairwise

from tests.formats.makers.script import (
    by_name,
    clock,
    drop_frame,
    hms,
    maker,
    short,
    time_code,
)

TO_THE_SECOND = {"slack": 1, "has_ends": False}
NAMED = {"speaker": by_name, **TO_THE_SECOND}


@maker("zoom", speaker=by_name, slack=None)
def zoom_saved_captions_past_midnight(script):
    return "".join(f"[{x.name}] {hms((86_350 + x.start) % 86_400)}\n{x.text}\n\n" for x in script)


_NOTICE = "This editable transcript was computer generated and might contain errors."


def _meet_lines(script, stamp="{}", label="{}: ", first=0):
    return "".join(
        f" \n{stamp.format(hms(x.start))}\n \n" * (index % 3 == 0 and index >= first)
        + f"{label.format(x.name)}{x.text}\n"
        for index, x in enumerate(script)
    )


@maker("meet", speaker=by_name, slack=None)
def meet(script):
    ending = f"Transcription ended after {hms(script[-1].end)}\n\n{_NOTICE}\n"
    return f"Mar 3, 2025\nPlanning - Transcript\n{_meet_lines(script)} \n{ending}"


@maker("meet", speaker=by_name, slack=None)
def meet_as_markdown(script):
    lines = _meet_lines(script, "### {}", "**{}:** ")
    ending = f"### **Transcription ended after {hms(script[-1].end)}**\n\n*{_NOTICE}*"
    return f"Mar 3, 2025\n\n## Planning \\- Transcript\n{lines}\n{ending}"


@maker("meet", speaker=by_name, slack=None)
def meet_of_old(script):
    heading = f"abc (2023-05-02 14:03 GMT-4) - Transcript\nAttendees\nAna\nTranscript\n{_NOTICE}"
    return f"{heading}\n{_meet_lines(script, first=1)}Meeting ended after {hms(script[-1].end)} !\n"


def _teams_paragraphs(script):
    yield from ["Planning-20250303_180000-Meeting Recording", "March 3, 2025, 6:00PM", "9m 12s"]
    yield "\nAna Ruiz started transcription"
    yield from (f"\n{x.name}   {short(x.start)}\n{x.text}" for x in script)
    yield "\nAna Ruiz stopped transcription"


@maker("teams", **NAMED)
def teams(script):
    return "\n".join(_teams_paragraphs(script))


@maker("teams-panel", **NAMED)
def teams_panel(script):
    lines = ["Search", "AI-generated content may be incorrect", "Ana Ruiz started transcription"]
    for before, x in pairwise([None, *script]):
        amounts = zip(divmod(int(x.start), 60), ("minute", "second"), strict=True)
        time = " ".join(f"{n} {unit}{'s' * (n != 1)}" for n, unit in amounts).removesuffix(
            " 0 seconds"
        )
        if before is None or before.name != x.name:
            lines += ["BL" * (x.voice == 1), "", x.name, time + short(x.start)]
        lines += [f"{x.name} {time}", x.text]
    return "\n".join([*lines, "", "Ana Ruiz stopped transcription"])


def docx(body):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        document = f'<w:document xmlns:w="urn:w"><w:body>{body}</w:body></w:document>'
        archive.writestr("word/document.xml", document)
    return file.getvalue()


@maker("docx", **NAMED)
def teams_docx(script):
    runs = (
        "<w:r><w:br/></w:r>".join(f"<w:r><w:t>{escape(x)}</w:t></w:r>" for x in text.split("\n"))
        for text in _teams_paragraphs(script)
    )
    avatar = "<w:pPr><w:tabs><w:tab/></w:tabs></w:pPr><w:drawing><a:t>AR</a:t></w:drawing>"
    return docx("".join(f"<w:p>{avatar}{each}</w:p>" for each in runs))


@maker("docx", **NAMED)
def table_in_docx(script):
    rows = [("Time", "Speaker", "Text"), *((hms(x.start), x.name, x.text) for x in script)]
    cell = "<w:tc><w:p><w:ins><w:r><w:t>{}</w:t></w:r></w:ins></w:p></w:tc>"
    cells = ("".join(cell.format(escape(text)) for text in row) for row in rows)
    return docx("<w:tbl>" + "".join(f"<w:tr>{row}</w:tr>" for row in cells) + "</w:tbl>")


@maker("srt", speaker=by_name)
def teams_of_old(script):
    def unpadded(time):
        return f"0:{int(time) // 60}:{time % 60:.3f}"

    return "".join(
        f"{unpadded(x.start)} --> {unpadded(x.end)}\n{x.name}\n{x.text}\n" for x in script
    )


@maker("named-lines", speaker=lambda line: f"Speaker {line.voice}", **TO_THE_SECOND)
def rev_text(script):
    return "".join(f"Speaker {x.voice}    {hms(x.start)}    {x.text}  \n\n" for x in script)


@maker("otter", **NAMED)
def name_and_time_above(script):
    return "".join(f"{x.name}: ({short(x.start)})\n{x.text}\n" for x in script)


@maker("named-lines", **NAMED)
def markdown_notes(script):
    return "".join(f"**{x.name} ({short(x.start)}):** {x.text}\n\n" for x in script)


@maker("named-lines", **NAMED)
def name_then_time(script):
    return "".join(f"{x.name}: [{hms(x.start)}] {x.text}\n" for x in script)


@maker("timed-lines", **NAMED)
def time_then_name(script):
    return "".join(f"[{hms(x.start)}] **{x.name}:** {x.text}\n\n" for x in script)


@maker("timed-lines", **NAMED)
def time_and_name_above(script):
    return "".join(f"{short(x.start)} - {x.name}\n  {x.text}\n\n" for x in script)


@maker("timed-lines", **TO_THE_SECOND)
def stamps_in_a_paragraph(script):
    return " ".join(f"[{hms(x.start)}] {x.text}" for x in script)


@maker("timed-lines", has_ends=False, slack=0.002)
def time_code_lines(script):
    return "".join(f"{time_code(x.start)}\t{x.text}\n" for x in script)


@maker("timed-lines", speaker=by_name, slack=0.04)
def premiere_text(script):
    return "".join(
        f"{drop_frame(x.start)} - {drop_frame(x.end)}\n{x.name}\n{x.text}\n\n" for x in script
    )


@maker("csv", speaker=by_name)
def premiere_csv(script):
    return '"Speaker Name","Start Time","End Time","Text"\n' + "".join(
        f'"{x.name}","{time_code(x.start)}","{time_code(x.end)}","{x.text}"\n' for x in script
    )


@maker("csv", **NAMED)
def markdown_table(script):
    return "| Time | Speaker | Text |\n|---|:--|---|\n" + "".join(
        f"| {hms(x.start)} | {x.name} | {x.text} |\n" for x in script
    )


@maker("timed-lines")
def audacity_labels(script):
    return "".join(f"{x.start:.6f}\t{x.end:.6f}\t{x.text}\n" for x in script)


def _panel(script, gap, minute, second, plural):
    def spoken(time):
        amounts = zip(divmod(int(time), 60), (minute, second), strict=True)
        return ", ".join(f"{n} {unit}{plural * (n != 1)}" for n, unit in amounts if n)

    return "".join(f"{short(x.start)}{gap}{spoken(x.start)}{gap}{x.text}\n" for x in script)


@maker("youtube-panel", **TO_THE_SECOND)
def youtube_panel(script):
    halves = (_panel(half, "", "minute", "second", "s") for half in (script[:3], script[3:]))
    return "Chapter 2: The bridge\n".join(halves)


@maker("youtube-panel", **TO_THE_SECOND)
def youtube_panel_in_german(script):
    return _panel(script, "\n", "Minute", "Sekunde", "n")


@maker("lrc", language="en")
def lrc(script):
    def stamp(time):
        return f"[{clock(time + 1)[3:-1]}]"

    lines = "".join(f"{stamp(x.start)}{x.text}\n{stamp(x.end)}\n" for x in script)
    return f"[ti:Planning]\n[la:en]\n[offset:+1000]\n{lines}"


@maker("podcast-html", **NAMED)
def podcast_html(script):
    return "".join(
        f"<cite>{x.name} :</cite>\n<time>{short(x.start)}</time>\n<p>{escape(x.text)}</p>\n"
        for x in script
    )
