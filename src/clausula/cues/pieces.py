"""Words as the sub-word pieces of a pretrained encoder."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from clausula.text.scripts import is_unspaced

if TYPE_CHECKING:
    from tokenizers import Tokenizer

PIECES_PER_WORD = 4
NO_PIECE = 0
_LONGEST_WORD = 60
_WORD_START = "▁"


def word_pieces(
    forms: Sequence[str], tokenizer: "Tokenizer", unknown: int, *, join_unspaced: bool
) -> NDArray[np.int32]:
    """A row of piece numbers for each of a run of words, padded with NO_PIECE.

    A long word keeps its first pieces and its last. An empty form, which is how a word is hidden, gets the piece
    `unknown`. With `join_unspaced`, words of a script without spaces are joined first, so that the pieces do not
    depend on how the text was cut. Each piece goes to the word in which it begins, which may leave a word with none.
    """
    numbers: dict[str, int] = {}
    rows = np.array([numbers.setdefault(form, len(numbers)) for form in forms], dtype=np.intp)
    encodings = (tokenizer.encode(form[:_LONGEST_WORD], add_special_tokens=False) for form in numbers)
    pieces = _padded([encoding.ids or [unknown] for encoding in encodings])[rows]
    unspaced = np.array([join_unspaced and is_unspaced(form[:1]) for form in numbers], dtype=bool)[rows]
    edges = np.flatnonzero(np.diff(unspaced, prepend=False, append=False)).tolist()
    for first, stop in zip(edges[::2], edges[1::2], strict=True):
        pieces[first:stop] = _padded(_joined_pieces(forms[first:stop], tokenizer))
    return pieces


def _joined_pieces(forms: Sequence[str], tokenizer: "Tokenizer") -> list[list[int]]:
    encoding = tokenizer.encode("".join(forms), add_special_tokens=False)
    owners = [place for place, form in enumerate(forms) for _ in form]
    pieces: list[list[int]] = [[] for _ in forms]
    for number, token, (start, _) in zip(encoding.ids, encoding.tokens, encoding.offsets, strict=True):
        if token != _WORD_START:
            pieces[owners[start]].append(number)
    return pieces


def _padded(pieces: list[list[int]]) -> NDArray[np.int32]:
    blank = [NO_PIECE] * PIECES_PER_WORD
    rows = [(own[:-1][: PIECES_PER_WORD - 1] + own[-1:] + blank)[:PIECES_PER_WORD] for own in pieces]
    return np.array(rows, dtype=np.int32).reshape(-1, PIECES_PER_WORD)
