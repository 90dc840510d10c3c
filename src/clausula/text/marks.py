"""What the punctuation attached to words says about where sentences end."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from clausula.records.words import Ending, Word, speaker_streams
from clausula.text.abbreviations import is_abbreviation, stop_ends_sentence

TOO_LONG_FOR_A_SENTENCE = 40
"""A run of this many words with no sentence mark was not punctuated with care."""

STOPS = ".!。！．।॥۔։።။។"
QUESTION_MARKS = "?？؟\u037e‽"
PAUSE_MARKS = ",;:，、；：،؛፣၊"
OPENERS = "\"'“‘„«‹([{¿¡「『（"
CLOSERS = "\"'”’»›)]}」』）"
SENTENCE_MARKS = STOPS + QUESTION_MARKS + "…"
_TRAILERS = SENTENCE_MARKS + PAUSE_MARKS + CLOSERS + "—– \u00a0\u202f"

_REST_OF_NUMBER = re.compile(r"[-.,]\d|%")
_REST_OF_WORD = re.compile(r"-[^\W\d_]|\.[a-z]|\.[A-Z]\b")
_CLITIC = re.compile(r"(?:n['’]t|['’](?:s|re|ve|ll|d|m|t))[.,?!;:]*")
# French and Italian words that run into the next, unlike the English "so 'cause".
_ELIDED = re.compile(r"[cdjlmnst]|\w*qu|un|[dn]ell|dall|sull", re.IGNORECASE)
_LONGEST_JOIN = 0.05


class Spelling(NamedTuple):
    """A word in three parts that join to give it back. An abbreviation's own stop is part of its stem."""

    lead: str
    stem: str
    trail: str


@lru_cache(maxsize=1 << 16)
def spelling(text: str) -> Spelling:
    body = text.rstrip(_TRAILERS)
    stem = body.lstrip(OPENERS)
    lead, trail = body[: len(body) - len(stem)], text[len(body) :]
    if trail[:1] == "." and trail[:2] != ".." and is_abbreviation(stem):
        return Spelling(lead, stem + ".", trail[1:])
    # An apostrophe at either edge, as in 'em and dogs', is spelling.
    if lead in ("'", "‘") and stem[:1].islower():
        lead, stem = "", lead + stem
    if trail in ("'", "’"):
        stem, trail = stem + trail, ""
    return Spelling(lead, stem, trail)


@lru_cache(maxsize=1 << 16)
def plain(text: str) -> str:
    """The word in lower case with no marks around it, so that it tells nothing of how it was punctuated."""
    return spelling(text).stem.replace("İ", "i").lower().replace("’", "'").replace("‘", "'").rstrip(".")


def marked_ending(
    text: str, following: str | None, language: str = "en", *, has_capitals: bool = True
) -> Ending | None:
    """How the marks on a word end a sentence, given the same speaker's next word."""
    mark = _final_mark(text.replace(";", "?") if language == "el" else text)
    if mark is None:
        return None
    following = following or ""
    opening = spelling(following).stem
    if following[:1].islower() and text[-1] in CLOSERS and text[-2] in "!?":
        return None  # "Aha!" it cried
    if mark == "trailing off":
        return "incomplete" if not following or opening[:1].isupper() else None
    if mark == "stop":
        stem = spelling(text).stem.removesuffix(".")
        return "statement" if stop_ends_sentence(stem, opening, language, has_capitals=has_capitals) else None
    return mark


def marked_endings(words: Sequence[Word], languages: Sequence[str] | None = None) -> list[Ending | None]:
    """`marked_ending` for each word. `languages` has each word's, and is English if not given."""
    endings: list[Ending | None] = [None] * len(words)
    has_capitals = any(word.text[:1].isupper() for word in words)
    for stream in speaker_streams(words).values():
        for position, following in zip(stream, [*(words[at].text for at in stream[1:]), None], strict=True):
            if not (text := words[position].text).isalnum():
                language = languages[position] if languages else "en"
                endings[position] = marked_ending(text, following, language, has_capitals=has_capitals)
    return endings


def ends_whatever_follows(text: str, language: str) -> bool:
    """Whether a word's marks end a sentence for certain, as those of "Fig." and "15." do not."""
    return all(marked_ending(text, following, language) for following in ("and", "Smith", "3"))


def has_comma(text: str) -> bool:
    """Whether a comma, a colon or the like follows the word."""
    trail = spelling(text).trail
    return bool(trail) and any(mark in PAUSE_MARKS for mark in trail)


def continues_word(previous: Word, word: Word) -> bool:
    """Whether `word` is the rest of the one before, as treebanks cut "do n't" and Whisper times "3" and ".5" apart."""
    before, text = previous.text, word.text
    if not text or text[0] not in "-.,%'’n" or not before[-1:].isalnum():
        return False
    if _CLITIC.fullmatch(text):
        return True
    if previous.end is None or word.start is None or word.start - previous.end > _LONGEST_JOIN:
        return False
    if text[0] in "'’":
        return _ELIDED.fullmatch(before) is not None
    is_rest_of_number = (before[-1].isdigit() or (before.isupper() and text[0] == "-")) and _REST_OF_NUMBER.match(text)
    return bool(is_rest_of_number or _REST_OF_WORD.match(text))


@lru_cache(maxsize=1 << 16)
def _final_mark(text: str) -> Literal["statement", "question", "trailing off", "stop"] | None:
    """A "stop" is a full stop that may belong to an abbreviation."""
    _, stem, trail = spelling(text)
    if any(mark in trail for mark in QUESTION_MARKS):
        return "question"
    if has_comma(text):
        return None
    if ".." in trail or "…" in trail:
        return "trailing off"
    if trail != "." and any(mark in trail for mark in STOPS):
        return "statement"
    return "stop" if trail == "." or stem.endswith(".") else None
