"""The punctuated training text, as passages of labelled words."""

import re
import zlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from pathlib import Path

import numpy as np

from clausula.records.words import Ending, Word
from clausula.text.marks import marked_ending, spelling

DIALOGUES = ("audreytang", "crosswoz", "dracor", "kdconv", "realpersonachat", "xpersona")
# Machine translation, encyclopaedias and old narrative are the least like speech.
UNLIKE_SPEECH = ("eltec", "wikipedia", "wikipedia-egyptian", "xpersona", "xquad", "crosswoz")
WRITE_ORDINALS_WITH_A_STOP = ("cs", "da", "de", "fi", "hu", "no", "pl", "sl", "tr")
PASSAGE_LETTERS = 1500
WORDS_COUNTED = 350_000
"""Of each text, the vocabulary sees this many words and the editions fewer. The rest are held out."""

_CHARACTER = "\u3040-\u30fa\u30fc-\u30ff\u3400-\u9fff々"
_TOKEN = re.compile(rf"([{_CHARACTER}]|[^\s{_CHARACTER}，。、？！；：]+)([^\w\s]*(?:\s+[^\w\s]+(?!\S))*)")
_NOTE = re.compile(r"[(\[（][^)\]）]{0,80}[)\]）]")
_QUOTES = re.compile(r"[\"“”„«»「」『』《》〈〉‘*_¿¡]")
_DASH = re.compile(r"(?:^|\s)[-–—―]+|[–—―]+|--+")
_CROWDED_MARK = re.compile(r"([!?।]|\.\.\.|…)(?=\w)")
_SPEECH_IN_A_NOVEL = re.compile(r"\s*[-–—―«\"„“]")
_CAPITALISED_STUB = re.compile(r"(?<!\S)([^\W\d_]{1,3})(?:(\.)|[\s,!?])")


@dataclass(frozen=True, eq=False)
class Text:
    """One file's lines, or a novel's lines of dialogue or of narrative. A line is a turn or a paragraph."""

    language: str
    name: str
    lines: list[str]
    is_dialogue: bool

    @cached_property
    def size(self) -> int:
        """About how many words it has, where a character of Chinese or Japanese counts as one."""
        return sum(len(line) if self.language in ("ja", "zh") else line.count(" ") + 1 for line in self.lines)

    @cached_property
    def has_capitals(self) -> bool:
        """Whether its capitals can be trusted: chat often lacks them."""
        return sum(line[:1].islower() for line in self.lines) < 0.1 * len(self.lines)

    @cached_property
    def passages(self) -> list[list[str]]:
        """Runs of lines in a fixed random order, so that each edition can take the next few."""
        passages: list[list[str]] = [[]]
        letters = 0
        for line in self.lines:
            if letters > PASSAGE_LETTERS / (4 if self.language in ("ja", "zh") else 1):
                passages.append([])
                letters = 0
            passages[-1].append(line)
            letters += len(line)
        order = np.random.default_rng(zlib.crc32(f"{self.language}/{self.name}".encode())).permutation(len(passages))
        return [passages[index] for index in order]

    @cached_property
    def titles(self) -> frozenset[str]:
        """Short capitalised words that nearly always have a stop after them, such as Hr. and M."""
        uses = Counter(_CAPITALISED_STUB.findall("\n".join(self.lines)))
        return frozenset(
            f"{stub}."
            for (stub, stop), count in uses.items()
            if stop and stub.istitle() and count >= max(3, 9 * uses[stub, ""])
        )

    def words(self, line: str, speaker: str | None = None) -> list[Word]:
        """A line's words with their marks, and with `closes` set. The line's last word ends a sentence."""
        line = _CROWDED_MARK.sub(r"\1 ", _DASH.sub(" ", _QUOTES.sub("", _NOTE.sub("", line))))
        if self.language == "el":
            line = line.replace(";", "?")
        tokens = [
            token + marks.replace(" ", "") for token, marks in _TOKEN.findall(line) if any(map(str.isalnum, token))
        ]
        return [
            Word(token, speaker=speaker, closes=self._ending(token, following))
            for token, following in pairwise([*tokens, None])
        ]

    def _ending(self, token: str, following: str | None) -> Ending | None:
        if token[-1].isalpha():
            return None if following else "statement"
        ending = marked_ending(token, following)
        if following is None:
            return ending or "statement"
        if ending is None or token in self.titles or (self.has_capitals and following[0].islower()):
            return None
        stem = spelling(token).stem
        is_ordinal = stem.isdigit() and len(stem) <= 2 and self.language in WRITE_ORDINALS_WITH_A_STOP
        is_before_number = stem.isascii() and len(stem) <= 4 and following[0].isdigit()
        return None if token.endswith(".") and (is_ordinal or is_before_number) else ending


def read_texts(root: Path) -> Iterator[Text]:
    for path in sorted((root / "languages" / "train").glob("*/*.txt")):
        language, lines = path.parent.name, [line for line in path.read_text("utf-8").split("\n") if line.strip()]
        if path.stem == "eltec":
            yield Text(language, "eltec dialogue", [line for line in lines if _SPEECH_IN_A_NOVEL.match(line)], True)
            lines = [line for line in lines if not _SPEECH_IN_A_NOVEL.match(line)]
        yield Text(language, path.stem, lines, path.stem in DIALOGUES)


def shares(texts: list[Text]) -> np.ndarray:
    """Each text's share of the training words. Languages, and texts within one, count by the root of their size."""
    languages = np.unique([text.language for text in texts], return_inverse=True)[1]
    sizes = np.array([text.size for text in texts], dtype=float)
    weights = np.sqrt(sizes) * [0.5 if text.name in UNLIKE_SPEECH else 1 for text in texts]
    weights *= (np.sqrt(np.bincount(languages, sizes)) / np.bincount(languages, weights))[languages]
    return weights / weights.sum()
