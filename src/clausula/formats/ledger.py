"""What Clausula has written to a folder: which files are still as it wrote them, and what they were made from."""

import hashlib
import json
import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from clausula.records.errors import ClausulaError, blame

LEDGER_NAME = ".clausula-batch.jsonl"


class Ledger:
    """A hidden file to which lines are only ever added, so that a kill can cost no more than the last of them.

    Each line is one piece of work. It has a `target` that names the work, a `source` that stands for what it was
    made from, and the digest of each file that it wrote.
    """

    def __init__(self, folder: Path) -> None:
        self._folder = folder.resolve()
        self._path = folder / LEDGER_NAME
        self._latest: dict[str, tuple[str | None, list[str]]] = {}
        self._digests: dict[str, list[str]] = {}
        self._origins: dict[str, tuple[str, str | None]] = {}
        with blame(self._path):
            lines = self._path.read_bytes().splitlines() if self._path.is_file() else []
        for line in lines:
            try:
                entry = json.loads(line)
                self._note(entry["target"], entry["source"], dict(entry["outputs"]))
            except (KeyError, TypeError, ValueError):
                continue  # cut short by a kill; its work is done again

    def is_current(self, target: Path, source: str) -> bool:
        """Whether `target` was last made from `source` and its files are still there, edited or not."""
        recorded, outputs = self._latest.get(self._key(target), (None, []))
        return recorded == source and all((self._folder / output).exists() for output in outputs)

    def last_digest(self, path: Path) -> str | None:
        """The digest of what Clausula last wrote to `path`."""
        return self._digests.get(self._key(path), [None])[-1]

    def origin(self, path: Path) -> tuple[Path, str | None] | None:
        """The target and source of the work that last wrote `path`, or None if Clausula never wrote it."""
        found = self._origins.get(self._key(path)) if self._origins else None
        return found and (self._folder / found[0], found[1])

    def wrote(self, path: Path, part: str | None = None) -> bool:
        """Whether a file is just as Clausula wrote it, or else the part of it whose digest is `part`."""
        digests = self._digests.get(self._key(path)) if self._digests else None
        return digests is not None and (part or (path.is_file() and digest(path))) in digests

    def must_keep(self, path: Path, new: str | None = None) -> bool:
        """Whether someone's work would be lost if `path` were removed, or replaced by content with the digest `new`."""
        return os.path.lexists(path) and not self.wrote(path) and not (path.is_file() and digest(path) == new)

    def refusal(self, kept: Sequence[Path]) -> ClausulaError:
        """The error that tells the user which files were kept, and how to replace them."""
        why = "has changed since Clausula wrote it" if self.origin(kept[0]) else "may hold someone's work"
        more = f", with {len(kept) - 1:,} more" if len(kept) > 1 else ""
        return ClausulaError(f"{kept[0]}: {why}, so it was kept{more}; --overwrite (overwrite=True) replaces it")

    def record(self, target: Path, source: str | None, digests: Mapping[Path, str]) -> None:
        """Call this before the files take their places, or a kill could leave one that seems to be the user's."""
        outputs = {self._key(path): value for path, value in digests.items()}
        line = json.dumps({"target": self._key(target), "source": source, "outputs": outputs})
        with blame(self._path):
            self._folder.mkdir(parents=True, exist_ok=True)
            with self._path.open("ab") as file:
                # The break comes first, to end any line that was cut short.
                file.write(f"\n{line}".encode())
        self._note(self._key(target), source, outputs)

    def _note(self, target: str, source: str | None, outputs: dict[str, str]) -> None:
        self._latest[target] = source, list(outputs)
        for output, value in outputs.items():
            self._digests.setdefault(output, []).append(value)
            self._origins[output] = target, source

    def _key(self, path: Path) -> str:
        """Relative where it can be, so that the folder may be moved."""
        return str(path.parent.resolve() / path.name).removeprefix(f"{self._folder}{os.sep}")


def digest(path: Path) -> str:
    """A short fingerprint of a file's content."""
    with blame(path), path.open("rb") as file:
        return digest_of(iter(lambda: file.read(1 << 20), b""))


def digest_of(pieces: Iterable[bytes]) -> str:
    """The `digest` of a file that holds these bytes."""
    running = hashlib.sha256()
    for piece in pieces:
        running.update(piece)
    return running.hexdigest()[:24]
