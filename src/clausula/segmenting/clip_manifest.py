"""The manifest of a folder of clips: a line of JSON for each clip."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from clausula.formats.files import encoded
from clausula.records.errors import blame

MANIFEST = "manifest.jsonl"
_KEYS = ("file", "source", "start", "end", "duration", "speaker", "text")


class ManifestLine(NamedTuple):
    """`raw` is written back just as it was read. `entry` is empty if the line does not describe a clip."""

    raw: bytes
    entry: dict[str, Any]

    @classmethod
    def of(cls, *values: object) -> "ManifestLine":
        """A new line, from a value for each of the manifest's keys."""
        entry = dict(zip(_KEYS, values, strict=True))
        return cls(encoded(json.dumps(entry, ensure_ascii=False)), entry)

    @property
    def file(self) -> str:
        """The name of its clip, or else an empty string."""
        return str(self.entry.get("file", ""))

    @property
    def is_complete(self) -> bool:
        """Whether it has all that Clausula writes, which another program's manifest does not."""
        return self.entry.keys() >= set(_KEYS) and isinstance(self.entry["start"], int | float)


def read_manifest(folder: Path) -> list[ManifestLine]:
    """The lines of the folder's manifest, if it has one."""
    path = folder / MANIFEST
    with blame(path):
        lines = path.read_bytes().splitlines() if path.exists() else []
    return [ManifestLine(line, _entry(line)) for line in lines if line.strip()]


def _entry(line: bytes) -> dict[str, Any]:
    with suppress(ValueError, TypeError, KeyError, RecursionError):
        entry: dict[str, Any] = json.loads(line)
        # A name that leads out of the folder is never Clausula's.
        if Path(entry["file"]).name == entry["file"] and entry["file"].endswith(".wav"):
            return entry
    return {}
