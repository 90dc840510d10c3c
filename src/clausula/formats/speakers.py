"""Giving words their speakers from a diariser's turns, and steadying labels that flicker."""

import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from clausula.formats.document import Document
from clausula.formats.nist import rttm
from clausula.formats.values import shown
from clausula.records.errors import ClausulaError, blame
from clausula.records.recording import Recording
from clausula.records.timeline import Timeline
from clausula.records.words import Word
from clausula.text.marks import marked_ending, plain, spelling

# What a listener says while another talks. The second kind is also common inside sentences.
_RESPONSES = frozenset(
    """aha ah-ha hm hmm huh mhm mhmm mm mmhm mmhmm mm-hm mm-hmm mm-mm mmm uhhuh uh-huh uh-uh um-hum wow yea yeah yep yes
    yup nope ja jawohl oui ouais sí sì sim да угу うん はい ええ 嗯 네""".split()  # noqa: SIM905
)
_POSSIBLE_RESPONSES = frozenset(
    """absolutely ah alright cool correct exactly good great nice no oh ok okay really right sorry sure thanks true
    what""".split()  # noqa: SIM905
)
_AUDIBLE_PAUSE = 0.3
_SIMULTANEOUS = 0.08
_LONGEST_RESPONSE = 1.5


def assign_speakers(
    recordings: Sequence[Recording], rttm_path: Path, repairs: Counter[str] | None = None, *, name: str | None = None
) -> tuple[Recording, ...]:
    """The recordings with the speakers of an RTTM file's SPEAKER rows in place of their own.

    Where the file has several recordings, one that has no name is looked up by `name` or by its audio's.
    """
    with blame(rttm_path):
        document = Document.read(rttm_path)
        listed = rttm.parse(document) if rttm.recognises(document) else {}
        diarised = {key: rows for key, rows in listed.items() if rows.turns}
        if not diarised:
            raise ClausulaError("not an RTTM file with SPEAKER rows")
        if len(diarised) == len(recordings) == 1:
            return (_with_turns(recordings[0], next(iter(diarised.values())), repairs),)
        return tuple(_with_turns(each, _rows_for(each, name, diarised), repairs) for each in recordings)


def unify_speakers(recording: Recording) -> Recording:
    """Names that differ only in case, spacing or Unicode form become one speaker, spelled as most words have it."""
    counts = Counter(word.speaker for word in recording.words)
    usual: dict[str, str] = {}
    names: dict[str | None, str | None] = {
        name: usual.setdefault(speaker_key(name), name) for name, _ in counts.most_common() if name is not None
    }
    # A saved result's units stand as they are.
    if len(usual) == len(names) or recording.saved is not None:
        return recording
    words = tuple(word._replace(speaker=names.get(word.speaker)) for word in recording.words)
    genders = {names.get(name, name): gender for name, gender in recording.genders.items()}
    return replace(recording, words=words, genders=genders)


def speaker_key(name: str) -> str:
    """What the spellings of one speaker's name have in common."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def steady_speakers(words: Sequence[Word], repairs: Counter[str] | None = None) -> tuple[Word, ...]:
    """Words in spoken order, where one that a diariser took out of its speaker's sentence is given back."""
    steady = list(words)
    for index in range(1, len(words) - 1):
        before, word, after = steady[index - 1 : index + 2]
        if before.speaker == after.speaker:
            flickers = word.speaker != before.speaker and before.speaker is not None and _is_within(before, word, after)
            owner = before if flickers else word
        else:
            owner = _owner_at_change(before, word, after)
        if owner.speaker != word.speaker:
            steady[index] = word._replace(speaker=owner.speaker)
            if repairs is not None:
                repairs["flickered to another speaker"] += 1
    return tuple(steady)


def _is_within(before: Word, word: Word, after: Word) -> bool:
    """Whether a word between two of another speaker's belongs with them."""
    if word.speaker is None:
        return True
    gaps, form = (_gap(before, word), _gap(word, after)), plain(word.text)
    if form in _RESPONSES or _overlaps(before, word) or _overlaps(word, after):
        return False
    ends_before, ends = marked_ending(before.text, word.text), marked_ending(word.text, after.text)
    is_apart = (ends_before or gaps[0] >= _AUDIBLE_PAUSE, ends or gaps[1] >= _AUDIBLE_PAUSE)
    if form in _POSSIBLE_RESPONSES:
        return not (any(is_apart) or spelling(word.text).trail or word.text[:1].isupper())
    # A capital and a full stop make a sentence of their own, even inside another's.
    return not all(is_apart) and not (ends and word.text[:1].isupper() and after.text[:1].islower())


def _owner_at_change(before: Word, word: Word, after: Word) -> Word:
    """A change of speaker that is one word away from a marked sentence end is moved to it."""
    if plain(word.text) in _RESPONSES or plain(word.text) in _POSSIBLE_RESPONSES:
        return word
    ends_before, ends = marked_ending(before.text, word.text), marked_ending(word.text, after.text)
    if word.speaker == after.speaker and ends and not ends_before and _runs_on(before, word):
        return before
    if word.speaker == before.speaker and ends_before and not ends and _runs_on(word, after):
        return after
    return word


def _runs_on(word: Word, following: Word) -> bool:
    is_unbroken = following.text[:1].islower() and not word.text.endswith(("-", "–", "—"))
    return is_unbroken and _gap(word, following) < _AUDIBLE_PAUSE and not _overlaps(word, following)


def _gap(word: Word, following: Word) -> float:
    return 0.0 if word.end is None or following.start is None else following.start - word.end


def _overlaps(word: Word, following: Word) -> bool:
    return _gap(word, following) < -_SIMULTANEOUS


def _rows_for(recording: Recording, name: str | None, diarised: dict[str, rttm.Rows]) -> rttm.Rows:
    names = [each for each in (recording.name, name, recording.audio and recording.audio.name) if each]
    by_stem = {Path(key).stem: rows for key, rows in diarised.items()} | diarised
    for each in names:
        if rows := by_stem.get(each) or by_stem.get(Path(each).stem):
            return rows
    wanted = f"named {shown(names[0])}" if names else "that can be matched to the words"
    raise ClausulaError(f"has no recording {wanted}; it has {shown(list(diarised))}")


def _with_turns(recording: Recording, rows: rttm.Rows, repairs: Counter[str] | None) -> Recording:
    timeline = Timeline.of(recording.words)
    if not recording.words:
        return recording
    if not timeline.is_timed:
        raise ClausulaError("speakers are assigned by time, and the words have none; align them to their audio first")
    order, filled = timeline.spoken_order(), timeline.filled()
    words = [recording.words[position] for position in order.tolist()]
    speakers = _speakers(words, filled.start[order].tolist(), filled.end[order].tolist(), rows.turns)
    named = [word._replace(speaker=speaker) for word, speaker in zip(words, speakers, strict=True)]
    return replace(recording, words=steady_speakers(named, repairs), genders=rows.genders, saved=None)


def _speakers(
    words: Sequence[Word], starts: list[float], ends: list[float], turns: list[rttm.Stretch]
) -> Iterator[str | None]:
    """Whoever speaks for most of each word, or else nearest to it."""
    waiting = sorted(turns, key=lambda turn: turn.start, reverse=True)
    # For each speaker, the turn that has begun and ends last.
    begun: dict[str | None, rttm.Stretch] = {}
    speaker = None
    for word, start, end in zip(words, starts, ends, strict=True):
        while waiting and (not begun or waiting[-1].start <= (start + end) / 2):
            turn = waiting.pop()
            begun[turn.speaker] = max(turn, begun.get(turn.speaker, turn), key=lambda turn: turn.end)
        # Outside a turn, the overlap is negative and tells the distance.
        candidates = [*begun.values(), *waiting[-1:]]
        overlaps = [min(turn.end, end) - max(turn.start, start) for turn in candidates]
        most = max(overlaps)
        best = [turn for turn, overlap in zip(candidates, overlaps, strict=True) if overlap >= most - 0.01]
        speaker = best[0].speaker if len(best) == 1 else _among_overlapping(word, best, speaker)
        begun = {turn.speaker: turn for turn in begun.values() if turn.end >= start or turn.speaker == speaker}
        yield speaker


def _among_overlapping(word: Word, turns: list[rttm.Stretch], previous: str | None) -> str | None:
    """Where two speak at once, a response goes to a short turn, and any other word to whoever has the floor."""
    by_length = sorted(turns, key=lambda turn: turn.end - turn.start)
    long = [turn.speaker for turn in by_length if turn.end - turn.start > _LONGEST_RESPONSE]
    if len(long) < len(turns) and plain(word.text) in _RESPONSES:
        return by_length[0].speaker
    return previous if previous in (long or [turn.speaker for turn in turns]) else by_length[-1].speaker
