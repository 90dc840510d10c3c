"""Times that cannot be right as they stand: milliseconds given as seconds, and clocks that start again."""

from collections.abc import Iterator, Sequence
from statistics import median

from clausula.formats.values import end_after, shown
from clausula.records.errors import ClausulaError
from clausula.records.words import Word

WINDOW = 30.0
"""Whisper hears this many seconds at a time, and in silence may stretch one word over them all."""
NOT_SECONDS = "the words are too long for these times to be seconds; call milliseconds start_ms and end_ms"

_PROBED_WORDS = 400
_FEW_WORDS = 5
_USUAL_WORD_IN_MILLISECONDS = (60, 2000)
_STEP_BACK = 10.0


def check_seconds(words: Sequence[Word]) -> None:
    """Refuse times that, as seconds, would make the usual word absurdly long."""
    if _absurd_length(words):
        raise ClausulaError(f"{NOT_SECONDS}, or divide them by 1,000")


def in_seconds(words: Sequence[Word]) -> Sequence[Word]:
    """The words, converted if their times can only be milliseconds."""
    shortest, longest = _USUAL_WORD_IN_MILLISECONDS
    if not shortest <= _absurd_length(words) <= longest:
        return words
    return [word._replace(start=word.start and word.start / 1000, end=word.end and word.end / 1000) for word in words]


def check_times(words: Sequence[Word]) -> None:
    """Refuse times given as bare numbers that are not seconds, or start again in a way that `moved_on` cannot mend."""
    check_seconds(words)
    restart = next(_restarts(words), None)
    if restart is not None and not _is_windowed(words):
        raise ClausulaError(
            f"the times start again at {shown(words[restart].text)}, word {restart + 1:,}; "
            "add to each part the time at which it begins, or read the parts as separate files"
        )


def moved_on(words: Sequence[Word]) -> Sequence[Word]:
    """The words on one clock, if each 30 seconds of the audio were recognised apart and timed from zero."""
    if not _is_windowed(words) or next(_restarts(words), None) is None:
        return words
    moved, offset, latest = [], 0.0, 0.0
    for word in words:
        if word.start is not None and word.start < latest - _STEP_BACK:
            offset, latest = offset + WINDOW, 0.0
        latest = max(latest, word.start or 0.0, word.end or 0.0)
        moved.append(word._replace(start=end_after(word.start, offset), end=end_after(word.end, offset)))
    return moved


def _is_windowed(words: Sequence[Word]) -> bool:
    return all((word.end or word.start or 0.0) <= WINDOW + 0.5 for word in words)


def _restarts(words: Sequence[Word]) -> Iterator[int]:
    """The places where a speaker's times fall back to the first seconds, and go on from there."""
    latest: dict[str | None, float] = {}
    for index, word in enumerate(words):
        start, end = word.start, word.end
        if start is not None and start < _STEP_BACK and start < (before := latest.get(word.speaker, 0.0)) - _STEP_BACK:
            # One word at zero among later ones only lacks its time.
            following = [later.end or later.start for later in words[index + 1 : index + 3]]
            if following and all(time is None or 0 < time < before for time in following):
                yield index
        if time := end or start:
            latest[word.speaker] = time


def _absurd_length(words: Sequence[Word]) -> float:
    """How long the usual word lasts, if that is more than a window; otherwise zero."""
    lengths, is_whole = [], bool(words) and words[-1].end is not None
    opened, start = 0, None
    for index, word in enumerate(words[:_PROBED_WORDS]):
        if word.start is not None:
            if start is not None:
                lengths.append((word.start - start) / (index - opened))
            opened, start = index, word.start
        if word.end is not None and start is not None:
            lengths.append((word.end - start) / (index - opened + len(word.text.split() or " ")))
            start = None
        is_whole = is_whole and not (word.start or 0) % 1 and not (word.end or 0) % 1
    # A long word among a few is a recogniser's slip, unless their starts and ends are whole numbers.
    usual = median(lengths) if lengths and (is_whole or len(lengths) >= _FEW_WORDS) else 0.0
    return usual if usual > WINDOW else 0.0
