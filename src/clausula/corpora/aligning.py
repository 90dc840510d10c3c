"""Word and phone times for corpora that come without them."""

import hashlib
import json
from dataclasses import replace
from importlib.metadata import version
from operator import attrgetter
from pathlib import Path

from clausula.formats.files import write_text
from clausula.records.errors import ClausulaError, blame
from clausula.records.recording import Recording
from clausula.records.words import Phone

_STORED = ("start", "end", "phones", "score")


def cached_alignment(recording: Recording, cache: Path | None = None) -> Recording:
    """The recording aligned to its audio. That is slow, so the times are kept in `cache` if a folder is given."""
    assert recording.audio is not None
    identity = json.dumps([version("clausula"), _STORED, recording.audio.name, [word.text for word in recording.words]])
    path = cache and cache / f"{hashlib.sha256(identity.encode()).hexdigest()[:24]}.alignment.json"
    if path and path.exists():
        with blame(path):
            return _with_stored_times(recording, path.read_text("utf-8"))
    from clausula.speech.align.alignment import align

    words = align(recording.words, recording.audio)
    if path:
        write_text(path, json.dumps([attrgetter(*_STORED)(word) for word in words]))
    return replace(recording, words=words)


def _with_stored_times(recording: Recording, stored: str) -> Recording:
    try:
        words = tuple(
            word._replace(start=start, end=end, phones=tuple(Phone(*phone) for phone in phones), score=score)
            for word, (start, end, phones, score) in zip(recording.words, json.loads(stored), strict=True)
        )
    except (TypeError, ValueError) as error:
        raise ClausulaError("this cached alignment is damaged; delete it") from error
    return replace(recording, words=words)
