"""One offline page on which to read, hear and correct a result."""

import json
import os
from base64 import b64encode
from collections.abc import Sequence
from hashlib import sha256
from html import escape
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import Any
from urllib.parse import quote

from clausula.formats import native
from clausula.formats.audio import AudioFile
from clausula.records.audio import FRAME_STEP, Audio
from clausula.records.errors import ClausulaError
from clausula.records.recording import Segmentation
from clausula.records.units import Unit
from clausula.records.words import UNIT_TYPES
from clausula.report.transcript_parts import parts_of
from clausula.report.transcript_sound import LOWEST_HZ, STEPS_PER_OCTAVE, Excerpt, as_mp3, pitch_steps, waveform
from clausula.signal.hands import UNSEEN

LONGEST_EMBEDDED = 4 * 3600.0
# They are joined into one script, in which each uses only those before it.
_SCRIPTS = ("units.js", "history.js", "player.js", "lanes.js", "timeline.js", "list.js", "main.js")


def write(segmentations: Sequence[Segmentation], path: Path | None) -> str:
    """The page for one recording. `path` is where it will be saved, which names it and places a link to long audio."""
    if len(segmentations) != 1:
        raise ClausulaError(f"a page holds one recording and there are {len(segmentations)}")
    segmentation = segmentations[0]
    recording, result = segmentation.recording, native.write(segmentations)
    sound, mp3 = (None, "") if recording.audio is None else _sound(recording.audio, segmentation.units, path)
    title = path.stem if path else recording.name or "transcript"
    view = {
        "title": title,
        # Edits are stored under this key, so that they are never applied to another result.
        "key": _digest(result),
        "types": [name for name in UNIT_TYPES if name != "floor" or segmentation.kind == "acts"],
        "parts": parts_of(segmentation.units),
        "gestures": sorted(
            (each for each in recording.gestures or () if each.label != UNSEEN), key=lambda each: each.start
        ),
        "sound": sound,
    }
    script, style = "\n".join(map(_source, _SCRIPTS)), _source("style.css")
    media = "blob: file: 'self'" if sound and sound["link"] else "blob:"
    return Template(_source("page.html")).substitute(
        policy=f"default-src 'none'; script-src 'sha256-{_digest(script)}'; style-src 'sha256-{_digest(style)}'; "
        f"media-src {media}; img-src data:; base-uri 'none'; form-action 'none'",
        title=escape(title),
        style=style,
        script=script,
        result=_inert(result),
        view=_inert(json.dumps(view, ensure_ascii=False, separators=(",", ":"))),
        mp3=mp3,
    )


def _sound(audio: Audio, units: Sequence[Unit], path: Path | None) -> tuple[dict[str, Any], str]:
    """The tracks to draw, and the audio in base 64 unless it is long enough to be linked instead.

    Both hold only what the units cover, since a page is passed on and the rest of a recording may be private.
    """
    from clausula.signal.sound import analyse

    excerpt = Excerpt.around(audio, units)
    sound = analyse(excerpt)
    is_embedded = sound.duration <= LONGEST_EMBEDDED
    tracks = {
        "start": excerpt.start,
        "end": excerpt.start + sound.duration,
        "step": FRAME_STEP,
        "waveform": _base64(waveform(excerpt).tobytes()),
        "pitch": [_base64(pitch_steps(channel.pitch).tobytes()) for channel in sound.channels],
        "lowestHz": LOWEST_HZ,
        "stepsPerOctave": STEPS_PER_OCTAVE,
        "link": None if is_embedded or not isinstance(audio, AudioFile) else _link(audio.path, path),
    }
    return tracks, _base64(as_mp3(excerpt)) if is_embedded else ""


def _link(audio: Path, page: Path | None) -> str:
    """Relative where it can be, so that the two files can move together."""
    audio = audio.resolve()
    if page is None or page.resolve().anchor != audio.anchor:
        return audio.as_uri()
    return quote(Path(os.path.relpath(audio, page.resolve().parent)).as_posix(), errors="surrogateescape")


def _source(name: str) -> str:
    return (files("clausula.report") / "transcript_page" / name).read_text(encoding="utf-8")


def _inert(json_text: str) -> str:
    """JSON that cannot close the element that holds it."""
    return json_text.replace("<", "\\u003c")


def _digest(text: str) -> str:
    return _base64(sha256(text.encode(errors="backslashreplace")).digest())


def _base64(data: bytes) -> str:
    return b64encode(data).decode()
