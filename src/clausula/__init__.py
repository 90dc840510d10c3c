"""Find where sentences and dialog acts end in speech."""

from importlib import import_module
from typing import TYPE_CHECKING

from clausula.runtime.version import VERSION

if TYPE_CHECKING:
    from clausula.api import segment, track_pitch
    from clausula.records.errors import ClausulaError
    from clausula.records.units import Unit
    from clausula.records.words import Word
    from clausula.segmenting.result import Result
    from clausula.streaming.stream import Stream

__version__ = VERSION
__all__ = ["ClausulaError", "Result", "Stream", "Unit", "Word", "segment", "track_pitch"]

# Names are imported on first use, so that `import clausula` and `--help` load no numerical library.
_HOMES = {
    "ClausulaError": "records.errors",
    "Result": "segmenting.result",
    "Stream": "streaming.stream",
    "Unit": "records.units",
    "Word": "records.words",
    "segment": "api",
    "track_pitch": "api",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'clausula' has no attribute {name!r}")
    return getattr(import_module(f"clausula.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
