"""FFmpeg as the consumer of chapters."""

import json
import shutil
import subprocess

import pytest

needs_ffmpeg = pytest.mark.skipif(not shutil.which("ffmpeg"), reason="no ffmpeg on PATH")


def chapters_in_audio(metadata, seconds):
    """Put an ffmetadata file into an M4A of silence, and return what ffprobe finds in that."""
    audio = metadata.with_suffix(".m4a")
    silence = ["-f", "lavfi", "-i", f"anullsrc=r=8000:cl=mono:d={seconds}"]
    mux = ["ffmpeg", "-nostdin", "-v", "error", *silence, "-i", metadata, "-map_chapters", "1"]
    subprocess.run([*mux, audio], check=True)
    probe = subprocess.check_output(
        ["ffprobe", "-v", "error", "-show_chapters", "-of", "json", audio]
    )
    return [
        (float(chapter["start_time"]), float(chapter["end_time"]), chapter["tags"]["title"])
        for chapter in json.loads(probe)["chapters"]
    ]
