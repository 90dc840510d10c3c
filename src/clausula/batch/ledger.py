"""What batches have written to an output folder, and from what, so that a rerun does only what is left."""

import hashlib
import json
import os
from collections.abc import Mapping
from pathlib import Path

from clausula.records.errors import blame

LEDGER_NAME = ".clausula-batch.jsonl"


class Ledger:
    """A hidden file to which lines are only ever added, so that a kill can cost no more than the last of them."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder.resolve()
        self._path = folder / LEDGER_NAME
        self._latest: dict[str, tuple[str | None, list[str]]] = {}
        self._digests: dict[str, set[str]] = {}
        with blame(self._path):
            lines = self._path.read_bytes().splitlines() if self._path.is_file() else []
        for line in lines:
            try:
                entry = json.loads(line)
                self._note(entry["target"], entry["source"], dict(entry["outputs"]))
            except (KeyError, TypeError, ValueError):
                continue  # cut short by a kill; its recording is done again

    def is_current(self, target: Path, source: str) -> bool:
        """Whether `target` was last made from `source` and is still there. A user's edits to it are left alone."""
        recorded, outputs = self._latest.get(self._key(target), (None, []))
        return recorded == source and all((self._folder / output).exists() for output in outputs)

    def wrote(self, path: Path) -> bool:
        """Whether a file is an output, just as a batch left it."""
        digests = self._digests.get(self._key(path)) if self._digests else None
        return digests is not None and path.is_file() and digest(path) in digests

    def record(self, target: Path, source: str | None, digests: Mapping[Path, str]) -> None:
        """With no `source`, the files are claimed as outputs but `target` is not yet finished."""
        outputs = {self._key(path): value for path, value in digests.items()}
        line = json.dumps({"target": self._key(target), "source": source, "outputs": outputs})
        with blame(self._path), self._path.open("ab") as file:
            # The break comes first, to end any line that was cut short.
            file.write(f"\n{line}".encode())
        self._note(self._key(target), source, outputs)

    def _note(self, target: str, source: str | None, outputs: dict[str, str]) -> None:
        self._latest[target] = source, list(outputs)
        for output, value in outputs.items():
            self._digests.setdefault(output, set()).add(value)

    def _key(self, path: Path) -> str:
        """Relative where it can be, so that the folder may be moved."""
        return str(path.parent.resolve() / path.name).removeprefix(f"{self._folder}{os.sep}")


def digest(path: Path) -> str:
    with blame(path), path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:24]
