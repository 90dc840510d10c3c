"""The words in subtitles' cues, among markup, notes and the marks of a new speaker."""

import html
import re
from collections.abc import Iterable, Sequence

from clausula.formats.captions.caption import INNER_TIME, Caption
from clausula.formats.captions.repeats import highlights_resolved, unrolled, without_copies
from clausula.formats.labels import LABEL, attributed, untagged
from clausula.formats.passages import clock_seconds, pieces_joined
from clausula.formats.tidying import LONGEST_WORD, running_words, tidy
from clausula.formats.tokens import joined
from clausula.records.words import Word
from clausula.text.marks import SENTENCE_MARKS

# This invisible character makes what would be markup or a note into text.
JOINER = "\u2060"
_VOICE = re.compile(r"<v(?:\.[^\s<>]*+)?[ \t]([^<>]*+)>|</v>")
_MARKUP = re.compile(
    r"<r[pt]>[^<>]*+|</?(?:[bciuv]|em|font|lang|r[bpt]|ruby|span|strong)(?:[. ][^<>]*+)?>|\{\\[^{}]*+\}|\{/?[biu]\}"
    r"|&(?:lrm|rlm);|[\u200e\u200f\u202a-\u202e]",
    re.IGNORECASE,
)
_SPACE = re.compile(r"\\h|&nbsp;")
_BREAK = re.compile(r"<br ?/?>|\\N")
_ENTITY = re.compile(r"&#?\w{1,32};")
# Sounds in brackets. A small word in square brackets amid speech was spoken, and so was a parenthesis in a sentence.
_NOTE = re.compile(
    rf"\[(?![a-z'’]++\]|{JOINER})[^\[\]]{{0,80}}\](?!:)|\([A-Z]{{2,}}+(?: [A-Z]++)++\)(?!:)"
    r"|(?:^|(?<=^- )|(?<=^-))\[\w++\](?= *+(?:$|[A-Z]))"
    rf"|(?:^(?<![\w,]\n)|(?<=^- )|(?<=^-))"
    rf"(?:[(（](?!{JOINER})[^\W\d][^()（）.,!?]{{1,60}}+[)）]|\*[^\W\d][\w ]{{1,60}}+\*)"
    r"(?=\s*+(?:\Z|[A-Z¿¡(\[-]))",
    re.MULTILINE,
)
# The dash or arrows before a new speaker. A minus sign and the "-known" of "well-known" are neither.
_NEW_SPEAKER = re.compile(
    r"""((?:^|(?<=>))[-–—](?=\s|[^\W\d_a-z]|[\[(¿¡"'<…]|\.\.)|(?<!\S)(?:>|&gt;){2,3}+(?=\s|$|[A-Z\[]))""", re.MULTILINE
)
# A bracket that the next line may close, a dash that is all of a line, and styles.
_MISTAKABLE = re.compile(rf"\[(?!{JOINER})(?=[^\[\]]*+$)|^[-–—]$|\{{(?=\\|/?[biu]\}})|\\(?=[Nh])")
_DASHES = re.compile(r"[-–—]+")


def caption_words(captions: Sequence[Caption]) -> tuple[Word, ...]:
    """The words of captions whose lines are all text."""
    words_apart = highlights_resolved(captions)
    plain = [Caption(start, end, list(map(_without_markup, lines))) for start, end, lines in words_apart]
    is_highlighted = words_apart is not captions
    cues = plain if is_highlighted else unrolled(without_copies(plain))
    passages = untagged([Word("\n".join(filter(None, lines)), start, end) for start, end, lines in cues])
    turns: list[Word] = []
    for passage in passages if is_highlighted else pieces_joined(passages):
        _add_turns(passage, turns)
    words: list[Word] = []
    for turn in attributed(turns, are_cues=True):
        words += _words(turn)
        if turn.ends_paragraph and words:
            words[-1] = words[-1]._replace(ends_paragraph=True)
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
        # After a sentence, a dash is the next speaker's.
        if word.ends_paragraph or (not sign and word.text[0] in "-–—"):
            attached[-1] = attached[-1]._replace(ends_paragraph=True)
    return attached


def protected(line: str) -> str:
    """A line of speech in which nothing will be read as a note, a speaker's name or the mark of a new speaker."""
    # Twice, as one may lie within another.
    for pattern in (_NOTE, _NOTE, _NEW_SPEAKER):
        line = pattern.sub(lambda note: note[0][0] + JOINER + note[0][1:], line)
    if (label := LABEL.match(line)) and label[1].isupper():
        line = JOINER + line
    return _MISTAKABLE.sub(rf"\g<0>{JOINER}", line)


def _without_markup(line: str) -> str:
    """Voices and inner times stay, and so does a space before the text, which tells a word from a piece of one."""
    if "<" in line or "\\" in line or "{" in line or "&" in line or not line.isascii():
        line = _BREAK.sub("\n", _SPACE.sub(" ", line))
        line = _MARKUP.sub(lambda tag: tag[0] if _VOICE.fullmatch(tag[0]) else "", line)
    return line.rstrip()


def _unescaped(text: str) -> str:
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text).replace(JOINER, "")


def _add_turns(cue: Word, turns: list[Word]) -> None:
    """Add a cue's text without its notes, a passage a speaker. The mark of a new one ends the passage before."""
    text = "\n".join(map(str.strip, cue.text.split("\n")))
    if "[" in text or "(" in text or "*" in text or "（" in text:
        text = _NOTE.sub(" ", text)
    if "<v" in text:
        # Voices tell who speaks, and one of them may go on in the next cue.
        text = _NEW_SPEAKER.sub(" ", text)
    first, *rest = _NEW_SPEAKER.split(text)
    before = len(turns)
    for mark, speech in zip(["", *rest[::2]], [first, *rest[1::2]], strict=True):
        # A dash that opens a cue also stands before a sentence that goes on from the last one.
        goes_on = len(mark) == 1 and len(turns) == before and speech.lstrip(" .…")[:1].islower()
        if mark and turns and not goes_on:
            turns[-1] = turns[-1]._replace(ends_paragraph=True)
        turns += [Word(part, speaker=cue.speaker) for part in _parted_at_labels(speech.strip()) if part]
    if len(turns) == before and cue.speaker is not None:
        turns.append(Word("", speaker=cue.speaker))
    if len(turns) > before:
        turns[before] = turns[before]._replace(start=cue.start)
        turns[-1] = turns[-1]._replace(end=cue.end)


def _parted_at_labels(text: str) -> list[str]:
    if ":" not in text and "：" not in text:
        return [text]
    parts: list[list[str]] = []
    for line in text.split("\n"):
        if not parts or LABEL.match(line):
            parts.append([])
        parts[-1].append(line)
    return list(map("\n".join, parts))


def _words(turn: Word) -> list[Word]:
    text, start, end, speaker = turn[:4]
    if "<" not in text:
        return running_words(text, start, end, speaker)
    tokens: list[Word] = []
    voices = _VOICE.split(text)
    for name, speech in zip([None, *voices[1::2]], voices[::2], strict=True):
        speaker = turn.speaker if name is None else _unescaped(name).strip() or None
        # Marks after the end of a voice are still its own.
        if name is None and tokens and not any(map(str.isalnum, speech)):
            speaker = tokens[-1].speaker
        pieces = INNER_TIME.split(speech)
        for time, piece in zip([None, *pieces[1::2]], pieces[::2], strict=True):
            start = start if time is None else clock_seconds(time)
            if piece.strip():
                tokens.append(Word(piece, start, None, speaker))
                start = None
            else:
                tokens.append(Word(piece, speaker=speaker))
    words = joined(tokens)
    return [*words[:-1], words[-1]._replace(end=end)] if words else []
