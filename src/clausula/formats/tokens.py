"""Whole words from a recogniser's pieces: sub-word tokens, or bare words beside a punctuated text."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import accumulate, pairwise
from string import punctuation

from clausula.formats.tidying import LONGEST_WORD, meet_unspaced, running_words
from clausula.records.words import Word
from clausula.text.marks import CLOSERS, PAUSE_MARKS, SENTENCE_MARKS
from clausula.text.scripts import is_unspaced

Span = tuple[int, int]

_MARKS_ONLY = re.compile(rf"[\s{re.escape(SENTENCE_MARKS + PAUSE_MARKS + CLOSERS + punctuation)}–—]*")
_MARK = re.compile(f"[{SENTENCE_MARKS}{PAUSE_MARKS}]")
_MARK_AT_END = re.compile(rf"[{SENTENCE_MARKS}{PAUSE_MARKS}](?<![ap]\.m\.)$", re.MULTILINE)
# What lies between two words: marks that cling to the first, anything else, and marks that cling to the second.
_GAP = re.compile(r"([^\w\s]*+(?:\s[.!?;:»]++(?!\w))*+)(?:.*\s([^\w\s]*+)\Z|.*)", re.DOTALL)
_NEAR, _FAR = 60, 1000
_INITIALS = re.compile(r"[^\W\d_](?:\.[^\W\d_]){1,8}(?:\W.{0,3})?")
_WORD_START = "▁"
_BYTE = re.compile(r"<0x([0-9A-Fa-f]{2})>")
# Bytes that are no whole character, as Python's "surrogateescape" keeps them.
_LOOSE_BYTE = re.compile(r"[\udc80-\udcff]")


def joined(tokens: Iterable[Word]) -> list[Word]:
    """Words from tokens that carry their own spaces. A token may be part of a word, or several words."""
    words: list[Word] = []
    after_space = False
    for item in _merged(tokens):
        text = item.text.strip()
        own = [Word(text, *item[1:])] if text.isalnum() else running_words(text, item.start, item.end, item.speaker)
        if own and words and (after_space or item.text[0] == " ") and meet_unspaced(words[-1].text, own[0].text):
            own[0] = own[0]._replace(after_space=True)
        words += own
        if item.ends_paragraph and words:
            words[-1] = words[-1]._replace(ends_paragraph=True)
        after_space = item.text[-1] == " "
    return words


def with_pieces_joined(cues: Sequence[Word]) -> Sequence[Word]:
    """Timed texts, where one that goes on with a word (" rep", "otting") has joined the one before.

    That shows only where a space opens each text that begins a word, as whisper.cpp writes them, so pass them
    unstripped. Other texts are returned as they are.
    """
    spaced = sum(cue.text[:1] == " " for cue in cues)
    return _merged(cues) if spaced > 1 and 3 * spaced >= len(cues) else cues


def whole_words(text: str, items: Sequence[Word]) -> Sequence[Word]:
    """A recogniser's timed items as words, where they are sub-word tokens or characters of its `text`."""
    if any(item.text[:1] == _WORD_START for item in items):
        items = [item._replace(text=item.text.replace(_WORD_START, " ")) for item in items]
    pieces = [item.text.strip() for item in items]
    runs = text.split()
    if runs == pieces and text.isascii():
        return items
    if "".join(runs) == "".join(pieces):
        items = _spaced_like(text, pieces, items)
    elif 3 * sum(item.text[:1] == " " for item in items) < max(len(items), 4):
        return items
    # Whisper's own words stay as they are: it cuts only before a mark, as in "well" "-known".
    has_pieces = any(after.text[:1].isalnum() and not _begins_word(before, after) for before, after in pairwise(items))
    return _merged(items) if has_pieces else items


def with_initials_joined(words: Sequence[Word]) -> list[Word]:
    """Whisper times "U" and ".S." apart. As one word they are known for an abbreviation."""
    whole: list[Word] = []
    for word in words:
        if word.text[0] == "." and whole and _INITIALS.fullmatch(text := whole[-1].text + word.text):
            whole[-1] = whole[-1]._replace(text=text, end=word.end)
        else:
            whole.append(word)
    return whole


def with_spaces_for_signs(tokens: Sequence[str], text: str) -> list[str]:
    """A tokeniser's tokens for `text`, with a space before each that begins a word.

    SentencePiece begins a word with "▁" and spells a byte "<0xE4>". Other vocabularies hold whole words, and pieces
    that end in "@@".
    """
    tokens = [_BYTE.sub(_as_byte, token).replace(_WORD_START, " ") for token in tokens]
    if any(token[:1] == " " for token in tokens) or "".join(tokens) == text.strip():
        return tokens
    spaced = pairwise(["", *tokens])
    return [" " * (token.isascii() and before[-2:] != "@@") + token.removesuffix("@@") for before, token in spaced]


def with_marks_of(text: str, words: Sequence[Word]) -> Sequence[Word]:
    """The words with the marks that the whole text has, unless they have their own."""
    marks = len(_MARK.findall(text))
    if not marks or 4 * len(_MARK_AT_END.findall("\n".join([word.text.rstrip() for word in words]))) >= marks:
        return words
    return with_marks_at(text, words, _located(text, words))


def with_marks_at(text: str, words: Sequence[Word], spans: Sequence[Span | None]) -> list[Word]:
    """Each word that has a span of the text gains the marks around that span."""
    texts = [word.text.strip() for word in words]
    previous, cursor = None, 0
    for index, span in enumerate(spans):
        if span is None or span[0] < cursor:
            continue
        if (gap := text[cursor : span[0]]) != " ":
            trail, lead = _divided(f" {gap}" if previous is None else gap, texts[index])
            texts[index] = lead + texts[index]
            if previous is not None:
                texts[previous] += trail
        if " " in gap and not text.isascii():
            # `tidy` notes the spaces that part phrases.
            texts[index] = " " + texts[index]
        previous, cursor = index, span[1]
    if previous is not None:
        texts[previous] += _divided(text[cursor:] + " ", "")[0]
    return [Word(spelled, *word[1:]) for spelled, word in zip(texts, words, strict=True)]


def _spaced_like(text: str, pieces: list[str], items: Sequence[Word]) -> list[Word]:
    """The items, with a space before each that opens one of the text's runs between spaces."""
    openings = set(accumulate(map(len, text.split()), initial=0 if text[:1] == " " else None))
    places = accumulate(map(len, pieces), initial=0)
    return [
        Word(f" {piece}" if place in openings else piece, *item[1:])
        for piece, place, item in zip(pieces, places, items, strict=False)
        if piece
    ]


def _as_byte(code: re.Match[str]) -> str:
    return bytes.fromhex(code[1]).decode(errors="surrogateescape")


def _whole_characters(tokens: Iterable[Word]) -> Iterator[Word]:
    """Tokens, where one that ends inside a character has joined the next."""
    pending: Word | None = None
    for token in tokens:
        if pending is not None:
            with suppress(UnicodeEncodeError):
                text = (pending.text + token.text).encode(errors="surrogateescape").decode(errors="surrogateescape")
                token, pending = token._replace(text=text, start=pending.start), None
            if pending is not None:
                yield pending
        is_open = not token.text.isascii() and _LOOSE_BYTE.match(token.text[-1]) and len(token.text) < LONGEST_WORD
        pending = token if is_open else None
        if not is_open:
            yield token
    if pending is not None:
        yield pending


def _merged(tokens: Iterable[Word]) -> list[Word]:
    items: list[Word] = []
    for token in _whole_characters(tokens):
        if not token.text:
            continue
        if not items or _begins_word(items[-1], token):
            items.append(token)
            continue
        last = items[-1]
        # A mark is often given the time of the pause after it.
        end = last.end if _MARKS_ONLY.fullmatch(token.text) else token.end
        items[-1] = last._replace(text=last.text + token.text, end=end, ends_paragraph=token.ends_paragraph)
    return items


def _begins_word(previous: Word, token: Word) -> bool:
    before, after = previous.text[-1:], token.text[0]
    if after.isspace() or before.isspace() or previous.speaker != token.speaker or len(previous.text) > LONGEST_WORD:
        return True
    if previous.ends_paragraph or (before in "?!" and after.isupper()):
        return True
    return after.isalnum() and (is_unspaced(before) or is_unspaced(after))


def _divided(gap: str, following: str) -> tuple[str, str]:
    if gap in ("-", ".", ",", ":", "'", "’") and not is_unspaced(following[:1]):
        # As Whisper itself cuts them: "well" "-known", "3" ".5".
        return "", gap
    match = _GAP.match(gap)
    assert match is not None
    return "".join(match[1].split()), match[2] or ""


def _located(text: str, words: Sequence[Word]) -> list[Span | None]:
    """Where each word is in the text. The two may differ here and there, so the search widens after a miss."""
    lower = text.replace("İ", "i").lower()
    spans: list[Span | None] = []
    cursor, reach = 0, _NEAR
    for word in words:
        wanted = word.text.strip().replace("İ", "i").lower()
        limit = cursor + reach + len(wanted)
        at = lower.find(wanted, cursor, limit) if wanted else -1
        while at >= 0 and (_is_inside_word(lower, at) or _is_inside_word(lower, at + len(wanted))):
            at = lower.find(wanted, at + 1, limit)
        spans.append(None if at < 0 else (at, at + len(wanted)))
        cursor, reach = (cursor, min(reach + _NEAR, _FAR)) if at < 0 else (at + len(wanted), _NEAR)
    return spans


def _is_inside_word(text: str, place: int) -> bool:
    pair = text[place - 1 : place + 1] if place else ""
    return len(pair) == 2 and pair.isalnum() and not any(map(is_unspaced, pair))
