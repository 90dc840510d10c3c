"""What describes an input format."""

from collections.abc import Callable
from dataclasses import dataclass

from clausula.formats.document import Document
from clausula.records.recording import Recording


@dataclass(frozen=True)
class Reader:
    """`by_machine` says that the punctuation is usually a recogniser's guess, `diarised` that the speakers are."""

    name: str
    recognises: Callable[[Document], bool]
    read: Callable[[Document], list[Recording]]
    by_machine: bool = False
    diarised: bool = False
