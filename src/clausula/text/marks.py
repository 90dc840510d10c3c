"""What the punctuation attached to words says about where sentences end."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from clausula.records.words import Ending, Word, speaker_streams

TOO_LONG_FOR_A_SENTENCE = 40
"""A run of this many words with no sentence mark was not punctuated with care."""

STOPS = ".!。！．।۔։።"
QUESTION_MARKS = "?？؟\u037e‽"
PAUSE_MARKS = ",;:，、；：،؛"
OPENERS = "\"'“‘„«‹([{¿¡「『（"
CLOSERS = "\"'”’»›)]}」』）"
SENTENCE_MARKS = STOPS + QUESTION_MARKS + "…"
_TRAILERS = SENTENCE_MARKS + PAUSE_MARKS + CLOSERS + "—– \u00a0\u202f"

# These come before a name or an example, so their stop never ends a sentence.
_TITLES = frozenset(
    {"mr", "mrs", "ms", "dr", "prof", "messrs", "mme", "mlle", "sra", "rev", "hon", "sen", "gov", "capt", "lt", "sgt"}
    | {"mt", "vs", "e.g", "i.e", "cf", "z.b", "bzw", "dhr", "mevr"}
)
# These may also end one.
_ABBREVIATIONS = frozenset(
    {"etc", "inc", "ltd", "co", "corp", "jr", "sr", "st", "ave", "dept", "approx", "vol", "gen", "col", "ph.d"}
    | {"jan", "feb", "aug", "sept", "oct", "nov", "dec"}
)
_DOTTED_LETTERS = re.compile(r"(?:[^\W\d_]\.)*[^\W\d_]")
_REST_OF_NUMBER = re.compile(r"[-.,]\d|%")
_REST_OF_WORD = re.compile(r"-[^\W\d_]|\.[a-z]|\.[A-Z]\b")
_CLITIC = re.compile(r"(?:n['’]t|['’](?:s|re|ve|ll|d|m|t))[.,?!;:]*")
# French and Italian words that run into the next, unlike the English "so 'cause".
_ELIDED = re.compile(r"[cdjlmnst]|\w*qu|un|[dn]ell|dall|sull", re.IGNORECASE)
_LONGEST_JOIN = 0.05
_SENTENCE_OPENERS = frozenset(
    {"a", "all", "also", "and", "are", "as", "but", "can", "did", "do", "for", "he", "how", "however", "i", "if", "in"}
    | {"is", "it", "let", "my", "no", "now", "oh", "ok", "okay", "on", "our", "she", "so", "thank", "that", "the"}
    | {"then", "there", "these", "they", "this", "uh", "um", "we", "well", "what", "when", "why", "yeah", "yes", "you"}
)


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
    if trail[:1] == "." and trail[:2] != ".." and _is_abbreviation(stem):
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


def marked_ending(text: str, following: str | None) -> Ending | None:
    """How the marks on a word end a sentence, given the same speaker's next word."""
    mark = _final_mark(text)
    if mark and following and following[:1].isdigit() and text in ("Nr.", "Fig.", "p.", "pp."):
        return None
    if mark and following and following[:1].islower() and text[-1] in CLOSERS and text[-2] in "!?":
        return None  # "Aha!" it cried
    if mark is None or mark == "statement" or mark == "question":
        return mark
    opening = spelling(following).stem if following is not None else ""
    if mark == "trailing off":
        return "incomplete" if following is None or opening[:1].isupper() else None
    first_word = opening.lower().replace("’", "'").partition("'")[0]
    return "statement" if opening[:1].isupper() and first_word in _SENTENCE_OPENERS else None


def marked_endings(words: Sequence[Word], languages: Sequence[str] | None = None) -> list[Ending | None]:
    """`marked_ending` for each word, given each word's language."""
    endings: list[Ending | None] = [None] * len(words)
    has_capitals = any(word.text[:1].isupper() for word in words)
    for stream in speaker_streams(words).values():
        for position, following in zip(stream, [*(words[at].text for at in stream[1:]), None], strict=True):
            text = words[position].text
            is_foreign = languages is not None and languages[position] != "en"
            if not (
                is_foreign and has_capitals and len(text) <= 5 and text[-1:] == "." and (following or "")[:1].islower()
            ):
                endings[position] = marked_ending(text, following)
    return endings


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


def _is_abbreviation(stem: str) -> bool:
    lower = stem.lower()
    if len(stem) == 1:
        return stem.isupper() and stem != "I"
    return lower in _TITLES or lower in _ABBREVIATIONS or _DOTTED_LETTERS.fullmatch(stem) is not None


@lru_cache(maxsize=1 << 16)
def _final_mark(text: str) -> Literal["statement", "question", "trailing off", "abbreviation"] | None:
    _, stem, trail = spelling(text)
    if any(mark in trail for mark in QUESTION_MARKS):
        return "question"
    if has_comma(text):
        return None
    if ".." in trail or "…" in trail:
        return "trailing off"
    if any(mark in trail for mark in STOPS):
        return "statement"
    return "abbreviation" if stem.endswith(".") and stem[:-1].lower() not in _TITLES else None
