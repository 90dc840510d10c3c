"""The Gentle aligner's JSON, whose words point into the transcript that it was given."""

from functools import lru_cache
from typing import Any

from clausula.formats.document import Document
from clausula.formats.tidying import tidy
from clausula.formats.tokens import Span, with_marks_at, with_marks_of
from clausula.formats.values import first_object, objects, seconds, speaker_name, text_at
from clausula.records.recording import Recording
from clausula.records.words import Phone, Word

_WORD_KEYS = frozenset({"alignedWord", "case", "startOffset"})


def recognises(document: Document) -> bool:
    return isinstance(document.json, dict) and bool(first_object(document.json.get("words")).keys() & _WORD_KEYS)


def read(document: Document) -> list[Recording]:
    items = objects(document.json["words"], "words")
    text, words = text_at(document.json, "transcript"), [_word(item) for item in items]
    spans = [_span(item, text) for item in items]
    # A word that Gentle heard but was not given has no offsets. An edited transcript no longer fits the others.
    is_placed = all(span or "startOffset" not in item for span, item in zip(spans, items, strict=True))
    return [Recording(tidy(with_marks_at(text, words, spans) if is_placed else with_marks_of(text, words)))]


def _word(item: dict[str, Any]) -> Word:
    text, start = text_at(item, "word") or text_at(item, "alignedWord"), seconds(item.get("start"))
    phones = () if start is None else _phones(objects(item.get("phones"), "phones"), start)
    return Word(text, start, seconds(item.get("end")), speaker_name(item.get("speaker")), None, phones)


def _phones(items: list[dict[str, Any]], start: float) -> tuple[Phone, ...]:
    phones = []
    for item in items:
        end = round((start + (seconds(item.get("duration")) or 0.0)) * 1e6) / 1e6
        if label := _label(text_at(item, "phone")):
            phones.append(Phone(label, start, end))
        start = end
    return tuple(phones)


@lru_cache(maxsize=256)
def _label(name: str) -> str | None:
    """ARPAbet, without the place in the word that Kaldi adds, as in ah_B."""
    label = name.partition("_")[0].upper()
    return None if label in ("OOV", "SIL") else label


def _span(item: dict[str, Any], text: str) -> Span | None:
    first, stop = item.get("startOffset"), item.get("endOffset")
    if isinstance(first, int) and isinstance(stop, int) and 0 <= first < stop and text[first:stop] == item.get("word"):
        return first, stop
    return None
