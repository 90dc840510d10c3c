"""Model files: a zip of plain arrays and one JSON description. Loading one runs no code from it."""

import json
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from clausula.formats.files import replacing
from clausula.records.errors import ClausulaError

FORMAT = "clausula-model/2"
READABLE_FORMATS = ("clausula-model/1", FORMAT)
SHIPPED = Path(__file__).parent.parent / "models"
LARGEST_MODEL = 2 << 30
_DESCRIPTION = "description.json"


@dataclass(frozen=True)
class Stored:
    """All that a trained detector is. `settings` holds JSON values only."""

    method: str
    settings: dict[str, Any]
    arrays: dict[str, np.ndarray]

    def save(self, path: Path) -> None:
        """The same model always gives the same bytes."""
        description = json.dumps({"format": FORMAT, "method": self.method, "settings": self.settings})
        with replacing(path) as partial, zipfile.ZipFile(partial, "w") as archive:
            archive.writestr(_entry(_DESCRIPTION), description)
            for name, array in self.arrays.items():
                with archive.open(_entry(f"{name}.npy"), "w") as member:
                    np.save(member, array, allow_pickle=False)

    @classmethod
    def load(cls, path: Path) -> "Stored":
        try:
            with zipfile.ZipFile(path) as archive:
                if sum(entry.file_size for entry in archive.infolist()) > LARGEST_MODEL:
                    raise ClausulaError(f"a model may unpack to at most {LARGEST_MODEL >> 30} GB")
                description = json.loads(archive.read(_DESCRIPTION))
                if description["format"] not in READABLE_FORMATS:
                    raise ClausulaError(f"the format {description['format']!r} needs a newer Clausula")
                names = [name for name in archive.namelist() if name.endswith(".npy")]
                arrays = {name[:-4]: np.load(archive.open(name), allow_pickle=False) for name in names}
            return cls(str(description["method"]), dict(description["settings"]), arrays)
        except (
            zipfile.BadZipFile,
            zlib.error,
            EOFError,
            KeyError,
            MemoryError,
            RuntimeError,
            TypeError,
            ValueError,
        ) as error:
            raise ClausulaError("not a Clausula model, or a damaged one") from error


def _entry(name: str) -> zipfile.ZipInfo:
    entry = zipfile.ZipInfo(name)
    entry.compress_type = zipfile.ZIP_DEFLATED
    return entry
