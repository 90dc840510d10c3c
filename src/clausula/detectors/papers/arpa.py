"""N-gram models in the ARPA text format, which SRILM, KenLM and Kaldi read and write."""

import gzip
import math
import re
import zlib
from array import array
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

import numpy as np

from clausula.formats.files import replacing
from clausula.learning.ngrams import END, EVENT, HIGHEST_ORDER, NEVER, RESERVED, ROOT, START, UNKNOWN, NGramModel
from clausula.records.errors import ClausulaError, blame
from clausula.text.marks import plain

_COUNT = re.compile(r"ngram\s+(\d{1,3})\s*=\s*(\d{1,12})")
_SPELLINGS = {"<UNK>": UNKNOWN, "<su>": EVENT}

_Lines = Iterator[tuple[int, bytes]]


def write_arpa(model: NGramModel, path: Path) -> None:
    """The file is compressed if its name ends in .gz."""
    texts, lengths = [""], [0]
    for parent, word in zip(model.parent[1:].tolist(), model.word[1:].tolist(), strict=True):
        texts.append(f"{texts[parent]} {model.vocabulary[word]}" if parent else model.vocabulary[word])
        lengths.append(lengths[parent] + 1)
    counts = np.bincount(lengths, minlength=model.order + 1).tolist()
    rows = zip(model.probability[1:].tolist(), texts[1:], model.backoff[1:].tolist(), strict=True)
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    with replacing(path) as partial, opener(partial, "wt", encoding="utf-8", errors="backslashreplace") as file:
        file.write("\n\\data\\\n")
        file.writelines(f"ngram {length}={counts[length]}\n" for length in range(1, model.order + 1))
        for length in range(1, model.order + 1):
            file.write(f"\n\\{length}-grams:\n")
            for _, (probability, text, backoff) in zip(range(counts[length]), rows, strict=False):
                file.write(f"{probability:.7g}\t{text}" + (f"\t{backoff:.7g}\n" if backoff else "\n"))
        file.write("\n\\end\\\n")


def read_arpa(path: Path) -> NGramModel:
    """A model whose boundary is the word <SU> or, failing that, the end of a sentence."""
    with blame(path), (gzip.open if path.suffix.lower() == ".gz" else open)(path, "rb") as file:
        try:
            return _parse((number, line) for number, line in enumerate(map(bytes.strip, file), 1) if line)
        except (EOFError, StopIteration, zlib.error) as error:
            raise ClausulaError("the language model is cut short or damaged") from error


@lru_cache(maxsize=4)
def vocabulary_spellings(model: NGramModel) -> dict[str, str]:
    """How the model spells the plain words that it has only with capitals, as another toolkit's model may."""
    words = dict.fromkeys(text for text in model.vocabulary if text not in RESERVED)
    return {form: text for text in words if not text.islower() and (form := plain(text)) not in words}


def _parse(lines: _Lines) -> NGramModel:
    if not any(line.endswith(b"\\data\\") for _, line in lines):
        raise ClausulaError("not an ARPA language model: it has no \\data\\ line")
    counts = []
    while match := _COUNT.fullmatch(next(lines)[1].decode(errors="replace")):
        counts.append(int(match[2]))
    if not 2 <= len(counts) <= HIGHEST_ORDER:
        raise ClausulaError(f"a language model's order must be from 2 to {HIGHEST_ORDER}, not {len(counts)}")

    numbers: dict[bytes, int] = {}
    keys, values = np.empty(0, dtype=np.int64), [np.zeros((1, 2))]
    for length, count in enumerate(counts, 1):
        words, figures = _section(lines, length, count, numbers)
        if not next(lines)[1].startswith(b"\\"):
            raise ClausulaError(f"has more than the {count:,} {length}-grams that its header counts")
        parent = np.full(count, ROOT, dtype=np.int64)
        for column in words.T[:-1]:
            wanted = parent * len(numbers) + column
            place = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
            parent = np.where(keys[place] == wanted, place + 1, -1)
        # As SRILM does, leave out an n-gram whose history is not listed.
        added, first = np.unique((parent * len(numbers) + words[:, -1])[parent >= 0], return_index=True)
        keys = np.append(keys, added)
        values.append(figures[parent >= 0][first] * [1, length < len(counts)])

    vocabulary = tuple(_SPELLINGS.get(text, text) for text in (word.decode(errors="replace") for word in numbers))
    if EVENT not in vocabulary and not {START, END} <= set(vocabulary):
        raise ClausulaError(f"the language model knows no boundary: it has neither {EVENT} nor {START} and {END}")
    parents, last_words = (np.append(ROOT, part).astype(np.int32) for part in np.divmod(keys, len(numbers)))
    probability, backoff = np.ascontiguousarray(np.clip(np.concatenate(values), NEVER, -NEVER).T, dtype=np.float32)
    return NGramModel(vocabulary, len(counts), parents, last_words, probability, backoff)


def _section(lines: _Lines, length: int, count: int, numbers: dict[bytes, int]) -> tuple[np.ndarray, np.ndarray]:
    """The n-grams' words, and their probabilities and back-off weights. Unigrams add their words to `numbers`."""
    words, figures = array("q"), array("d")
    for _ in range(count):
        number, line = next(lines)
        fields = line.split()
        try:
            probability, backoff = float(fields[0]), float(fields[length + 1]) if len(fields) > length + 1 else 0.0
            if length == 1:
                numbers.setdefault(fields[1], len(numbers))
            words.extend([numbers[fields[place]] for place in range(1, length + 1)])
            is_sound = len(fields) <= length + 2 and not math.isnan(probability + backoff)
        except (IndexError, KeyError, ValueError):
            is_sound = False
        if not is_sound:
            shown = line[:60].decode(errors="replace")
            raise ClausulaError(f"line {number}: expected a {length}-gram of listed words, not {shown!r}")
        figures.extend((probability, backoff))
    return np.array(words, dtype=np.int64).reshape(count, length), np.array(figures).reshape(count, 2)
