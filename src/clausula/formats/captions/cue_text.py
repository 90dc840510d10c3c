"""The words in the cues of SRT and WebVTT files, among markup, notes and repeated lines."""

import html
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from clausula.formats.labels import LABEL, attributed
from clausula.formats.tidying import LONGEST_WORD, running_words, tidy
from clausula.formats.tokens import joined
from clausula.formats.values import seconds, shown
from clausula.records.errors import ClausulaError, blame
from clausula.records.words import Word
from clausula.text.marks import SENTENCE_MARKS

# This invisible character makes what would be markup or a note into text.
JOINER = "\u2060"
_TIME = r"\d++:\d\d?+(?::\d\d?+)?+(?:[.,]\d++)?+"
TIMING = re.compile(rf"[ \t]*+({_TIME})[ \t]*+--?>[ \t]*+({_TIME})(?:[ \t].*)?")
_DAMAGED_TIMING = re.compile(r"\s*+-?\d\S{0,20}:\S{0,20}\s*+-->")
_INNER_TIME = re.compile(rf"<({_TIME})>")
_VOICE = re.compile(r"<v(?:\.[^\s<>]*+)?[ \t]([^<>]*+)>")
_MARKUP = re.compile(
    r"<rt>[^<>]*+|</?(?:[bciuv]|em|font|lang|rt|ruby|span|strong)(?:[. ][^<>]*+)?>|\{\\[^{}]*+\}|\{/?[biu]\}",
    re.IGNORECASE,
)
_HIGHLIGHT = re.compile(r"<(?:u|font [^<>]*+)>([^<>]*+)</")
_BREAK = re.compile(r"<br ?/?>|\\[Nh]")
_ENTITY = re.compile(r"&#?\w{1,32};")
# Sounds in brackets, and the dash or arrows before a new speaker. A small word in brackets amid speech was spoken.
_UNSPOKEN = re.compile(
    rf"\[(?![a-z'’]++\]|{JOINER})[^\[\]]{{0,80}}\](?!:)|^\[\w++\]$|\([A-Z]{{2,}}+(?: [A-Z]++)++\)"
    r"|(?:^|(?<=>))[-–—](?=\s|[A-Z\[])|(?<!\S)(?:>|&gt;){2,3}(?!\S)",
    re.MULTILINE,
)
# A bracket that the next line may close, a dash that is all of a line, and styles.
_MISTAKABLE = re.compile(rf"\[(?!{JOINER})(?=[^\[\]]*+$)|^[-–—]$|\{{(?=\\|/?[biu]\}})|\\(?=[Nh])")
_DASHES = re.compile(r"[-–—]+")

_TimedText = tuple[float | None, float | None, str]


class Caption(NamedTuple):
    start: float | None
    end: float | None
    lines: list[str]


def captions_of(text: str) -> list[Caption]:
    """Each line of times, with all the lines up to the next. What comes before the first is left out."""
    captions = [Caption(None, None, [])]
    for number, line in enumerate(text.split("\n"), 1):
        if "->" in line and (timing := TIMING.fullmatch(line)):
            with blame(f"line {number}"):
                captions.append(Caption(seconds(timing[1]), seconds(timing[2]), []))
        elif "->" in line and _DAMAGED_TIMING.match(line):
            raise ClausulaError(f"line {number}: the times are damaged or cut short: {shown(line)}")
        else:
            captions[-1].lines.append(line)
    last = "\n".join(captions[-1].lines)
    if len(captions) > 1 and (not captions[-1].lines or re.search(r"\n\n(?:\d++\n)?\d[\d:.,]*+[ -]*+\n?\Z", last)):
        raise ClausulaError(f"line {number}: the last cue is cut short")
    return captions[1:]


def caption_words(captions: Sequence[Caption]) -> tuple[Word, ...]:
    """The words of captions whose lines are all text."""
    plain = [Caption(start, end, [_without_markup(line) for line in lines]) for start, end, lines in captions]
    texts = _highlighted(captions, plain) or _unrolled(plain)
    spoken = [(start, end, _UNSPOKEN.sub(" ", text)) for start, end, text in texts]
    words: list[Word] = []
    for (start, end, _), (speaker, text) in zip(spoken, _named([text for _, _, text in spoken]), strict=True):
        words += _cue_words(text, start, end, speaker)
    return tidy(
        word._replace(text=_unescaped(word.text)) if "&" in word.text or JOINER in word.text else word
        for word in with_signs_attached(words, _DASHES)
    )


def with_signs_attached(words: Iterable[Word], signs: re.Pattern[str]) -> list[Word]:
    """A dash or the like between spaces is not a word, so it goes with the word before, unless that ends a sentence."""
    attached: list[Word] = []
    for word in words:
        if not signs.fullmatch(word.text) or not attached or len(attached[-1].text) > LONGEST_WORD:
            attached.append(word)
            continue
        last = attached[-1]
        sign = word.text if word.text[0] in '.,;:!?"' else "" if last.text[-1] in SENTENCE_MARKS else f" {word.text}"
        attached[-1] = last._replace(text=last.text + sign, end=word.end or last.end)
    return attached


def protected(line: str) -> str:
    """A line of speech in which nothing will be read as a note or as the mark of a new speaker."""
    # Twice, as one may lie within another.
    for _ in range(2):
        line = _UNSPOKEN.sub(lambda note: note[0][0] + JOINER + note[0][1:], line)
    return _MISTAKABLE.sub(rf"\g<0>{JOINER}", line)


def _without_markup(line: str) -> str:
    """Voices and inner times stay."""
    if "<" in line or "\\" in line or "{" in line:
        line = _MARKUP.sub(lambda tag: tag[0] if _VOICE.fullmatch(tag[0]) else "", _BREAK.sub(" ", line))
    return " ".join(line.split())


def _unescaped(text: str) -> str:
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text).replace(JOINER, "")


def _highlighted(captions: Sequence[Caption], plain: list[Caption]) -> list[_TimedText]:
    """Whisper can repeat a cue for each of its words, with that word underlined. Then only those count."""
    if 2 * sum(one.lines == other.lines for one, other in pairwise(plain)) < len(plain) - 1 or len(plain) < 2:
        return []
    found = [(start, end, _HIGHLIGHT.findall(" ".join(lines))) for start, end, lines in captions]
    texts = [(start, end, _without_markup(words[0])) for start, end, words in found if len(words) == 1]
    return texts if 2 * len(texts) >= len(plain) else []


def _unrolled(captions: list[Caption]) -> list[_TimedText]:
    """YouTube's captions roll: each line is shown again above the next. It counts only the first time."""
    repeats, previous = [], ""
    for _, _, lines in captions:
        repeats.append(bool(previous) and lines[:1] == [previous])
        previous = " ".join(_INNER_TIME.sub("", next((line for line in reversed(lines) if line), "")).split())
    has_inner_times = any(_INNER_TIME.search(line) for caption in captions for line in caption.lines)
    carried = sum(repeat and any(caption.lines[1:]) for repeat, caption in zip(repeats, captions, strict=True))
    rolls = any(repeats) and (has_inner_times or 5 * carried >= len(captions))
    return [
        (start, None if rolls and has_inner_times else end, "\n".join(lines[rolls and repeat :]).strip())
        for (start, end, lines), repeat in zip(captions, repeats, strict=True)
    ]


def _named(texts: list[str]) -> Iterator[tuple[str | None, str]]:
    """Names before a colon count where a good share of the cues have one, as meeting software writes them."""
    if 3 * sum(LABEL.match(text) is not None for text in texts) >= max(len(texts), 4):
        return attributed(texts)
    return ((None, text) for text in texts)


def _cue_words(text: str, start: float | None, end: float | None, speaker: str | None) -> list[Word]:
    if "<" not in text:
        return running_words(text, start, end, speaker)
    tokens = []
    voices = _VOICE.split(text)
    for name, speech in zip([None, *voices[1::2]], voices[::2], strict=True):
        speaker = speaker if name is None else _unescaped(name).strip() or None
        pieces = _INNER_TIME.split(speech)
        for time, piece in zip([None, *pieces[1::2]], pieces[::2], strict=True):
            start = start if time is None else seconds(time)
            if piece.strip():
                tokens.append(Word(piece, start, None, speaker))
                start = None
            else:
                tokens.append(Word(piece, speaker=speaker))
    words = joined(tokens)
    return [*words[:-1], words[-1]._replace(end=end)] if words else []
