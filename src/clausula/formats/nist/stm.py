"""NIST's segment time marks: recording, channel, speaker, start, end, perhaps labels, and the words."""

import re
from dataclasses import dataclass, field

from clausula.formats.document import Document
from clausula.formats.nist import syntax
from clausula.formats.tidying import is_noise, running_words, tidy
from clausula.formats.values import seconds
from clausula.records.errors import ClausulaError
from clausula.records.recording import Recording
from clausula.records.words import Word

_ROW = re.compile(rf"{syntax.RECORDING_AND_CHANNEL}\S++\s++{syntax.TIME}\s++{syntax.TIME}(?:\s.*)?")
_BRACES = re.compile(r"([{}/])")
# TED-LIUM writes noises and fillers in capitals between braces, and ends a row with its segment's name.
_TED_LIUM_NOTES = re.compile(r"\{[A-Z_]++\}|\([^\s()]*?-\d++\.\d++-\d[^\s()]*+\)\s*+$")
_NOT_SPEECH = ("@", "IGNORE_TIME_SEGMENT_IN_SCORING", "ignore_time_segment_in_scoring")


@dataclass
class _Rows:
    words: list[Word] = field(default_factory=list)
    genders: dict[str | None, str] = field(default_factory=dict)
    channels: dict[str | None, str] = field(default_factory=dict)


def recognises(document: Document) -> bool:
    return syntax.has_rows(document, _ROW)


def read(document: Document) -> list[Recording]:
    """Of alternative readings, the first is taken."""
    recordings: dict[str, _Rows] = {}

    def take(fields: list[str]) -> None:
        name, channel, speaker, start, end, *tokens = fields
        rows = recordings.get(name) or recordings.setdefault(name, _Rows())
        rows.channels[speaker] = channel
        if tokens and tokens[0].startswith("<") and tokens[0].endswith(">"):
            labels = tokens.pop(0)[1:-1].lower().split(",")
            rows.genders.update((speaker, label) for label in labels if label in ("female", "male"))
        text = _first_readings(_TED_LIUM_NOTES.sub(" ", " ".join(tokens)))
        spoken = (token for token in text.split() if token not in _NOT_SPEECH and not is_noise(token))
        text = " ".join(map(syntax.spoken_form, spoken))
        rows.words += running_words(text, seconds(start), seconds(end), speaker)

    syntax.read_rows(document, 5, take)
    return [
        Recording(tidy(rows.words), name, genders=rows.genders, original=syntax.remembered(rows.channels))
        for name, rows in recordings.items()
    ]


def _first_readings(text: str) -> str:
    """The text with the first of each set of alternatives, as in { um / uh }. They may be nested."""
    if "{" not in text:
        return text
    kept, depth, skipped_at = [], 0, 0
    for piece in _BRACES.split(text):
        if piece == "{":
            depth += 1
        elif piece == "}" and depth:
            depth, skipped_at = depth - 1, 0 if skipped_at == depth else skipped_at
        elif piece == "/" and depth:
            skipped_at = skipped_at or depth
        elif not skipped_at:
            kept.append(piece)
    if depth:
        raise ClausulaError("a brace before alternatives is never closed")
    return "".join(kept)
