"""The arguments that say what to read, which several functions share."""

import os
from collections.abc import Iterable
from pathlib import Path

from clausula.segmenting.sources import FilePath, Reading

Names = str | Iterable[str]
Paths = FilePath | Iterable[FilePath]


def several(names: Names | Paths) -> tuple[str, ...]:
    """One name or path, or a list of them, as a tuple."""
    return (os.fspath(names),) if isinstance(names, str | os.PathLike) else tuple(os.fspath(name) for name in names)


def reading_of(
    language: str | None,
    tiers: Names,
    speakers: FilePath | None,
    gestures: Paths,
    gesture_tiers: Names,
    transcribe: FilePath | None,
    encoding: str | None,
) -> Reading:
    return Reading(
        tiers=several(tiers),
        language=language,
        speakers=None if speakers is None else Path(speakers),
        gestures=tuple(map(Path, several(gestures))),
        gesture_tiers=several(gesture_tiers),
        transcribe=None if transcribe is None else os.fspath(transcribe),
        encoding=encoding,
    )
