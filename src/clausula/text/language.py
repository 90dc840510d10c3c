"""Which language each word is in. Languages are ISO 639 codes in lower case, such as "en"."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np
import pycld2

from clausula.records.errors import ClausulaError
from clausula.text.scripts import is_unspaced

ENGLISH = "en"
UNKNOWN = "und"
"""A language that cannot be named, as most small ones cannot."""

_UNSTATED = ("auto", "unknown", "multi")
_SAME_AS = {
    "iw": "he",
    "jw": "jv",
    "nb": "no",
    "nn": "no",
    "cmn": "zh",
    "un": UNKNOWN,
    "xx": UNKNOWN,
    "ara": "ar",
    "deu": "de",
    "eng": "en",
    "fra": "fr",
    "hin": "hi",
    "ita": "it",
    "jpn": "ja",
    "kor": "ko",
    "nld": "nl",
    "pol": "pl",
    "por": "pt",
    "rus": "ru",
    "spa": "es",
    "tha": "th",
    "tur": "tr",
    "zho": "zh",
}
_NOT_TEXT = re.compile(r"[^\w '\u0300-\u1cff]+|[\d_]+")
_PLAIN_EVIDENCE = 8
"""So many words overrule a file's label."""
_SHORTEST_STRETCH = 12
"""Fewer words than this in another language are a name or a quotation."""
_ENOUGH_TO_TELL = 30


def language_code(given: str | None) -> str | None:
    """A user's choice, such as "en-GB" or "French", as a bare code; None asks for a guess."""
    if given is None or given.lower() in _UNSTATED:
        return None
    if code := _code(given):
        return code
    raise ClausulaError(f"{given!r} is not a language code such as en or fr")


def language_name(code: str) -> str:
    return "an unknown language" if code == UNKNOWN else _names().get(code, code)


def word_languages(forms: Sequence[str], streams: Iterable[Sequence[int]], label: str | None = None) -> list[str]:
    """The language of each word, found stretch by stretch in each speaker's words.

    `forms` are words without case or marks, and `streams` each speaker's positions among them. `label` is what the file
    says, which holds unless the words plainly show otherwise.
    """
    letters = {form: _NOT_TEXT.sub(" ", form) for form in set(forms)}
    spaced = {form: text if is_unspaced(text[-1:]) else f"{text} " for form, text in letters.items()}
    texts = [spaced[form] for form in forms]
    usual = _main_language(texts, _code(label or ""))
    languages = [usual] * len(forms)
    for stream in streams:
        for position, language in zip(stream, _stretches([texts[at] for at in stream], usual), strict=True):
            languages[position] = language
    return languages


def commonest(languages: Sequence[str], share: float = 0.1) -> tuple[str, ...]:
    """The commonest language, then any others that have this share of the words."""
    ranked = Counter(languages).most_common()
    return tuple(code for rank, (code, count) in enumerate(ranked) if not rank or count >= share * len(languages))


def _main_language(texts: list[str], label: str | None) -> str:
    text = "".join(texts)
    if label and label not in _names():
        # The library would take a language that it does not know for some other.
        return label
    sure = _detected(text)
    if label:
        return sure if sure != UNKNOWN and len(texts) >= _PLAIN_EVIDENCE else label
    if len(texts) < _PLAIN_EVIDENCE and text.isascii():
        # One name, such as Rio de Janeiro, can outweigh the rest of a short text.
        middle = (len(texts) + 1) // 2
        if ENGLISH in (_detected("".join(half)) for half in (texts[:middle], texts[middle:])):
            return ENGLISH
    if sure != UNKNOWN or len(texts) >= _ENOUGH_TO_TELL:
        return sure
    # A word or two, such as "ok", fit many languages.
    guess = _detected(text, bestEffort=True, **({"hintLanguage": ENGLISH} if len(texts) < 3 else {}))
    return ENGLISH if guess == UNKNOWN and text.isascii() else guess


def _stretches(texts: list[str], usual: str) -> list[str]:
    """A stretch that is short or unclear goes on in the language before it."""
    if len(texts) < _SHORTEST_STRETCH or usual not in _names():
        return [usual] * len(texts)
    starts = np.cumsum([0, *(len(text.encode()) for text in texts)])
    spans = pycld2.detect("".join(texts), isPlainText=True, returnVectors=True)[3]
    languages: list[str] = []
    current = usual
    for offset, length, _, code in spans:
        stop = min(int(np.searchsorted(starts, offset + length)), len(texts))
        found = _code(code)
        if found not in (current, UNKNOWN, None) and stop - len(languages) >= _SHORTEST_STRETCH:
            # Knowing the usual language keeps its close relatives out.
            hint = {"hintLanguageHTTPHeaders": usual}
            current = found if _detected("".join(texts[len(languages) : stop]), **hint) == found else current
        elif found == usual:
            current = usual
        languages += [current] * (stop - len(languages))
    return languages + [current] * (len(texts) - len(languages))


def _detected(text: str, **options: object) -> str:
    return _code(pycld2.detect(text, isPlainText=True, **options)[2][0][1]) or UNKNOWN


@cache
def _code(name: str) -> str | None:
    name = name.strip().lower()
    if match := re.fullmatch(r"([a-z]{2,3})(?:[-_]\w+)*", name):
        return _SAME_AS.get(match[1], match[1])
    return next((code for code, known in _names().items() if known.lower() == name), None)


@cache
def _names() -> dict[str, str]:
    """The languages that the library can detect."""
    known = [(name, code) for name, code in pycld2.LANGUAGES if name in pycld2.DETECTED_LANGUAGES and "-" not in code]
    return {_SAME_AS.get(code, code): name.replace("_", " ").title() for name, code in reversed(known) if code != "xx"}
