"""Giving words their speakers from a diariser's turns, and steadying labels that flicker."""

import unicodedata
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from operator import ne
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
_OPENERS = frozenset("are can could did do does how i is thank that's was what when where who why you".split())  # noqa: SIM905
_DASHES = ("-", "–", "—")
_LONGEST_FLICKER = 3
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


def with_speakers_from(turns: Mapping[float, str | None], words: Sequence[Word]) -> Sequence[Word]:
    """Words that lack a speaker take that of the turn in which they start. `turns` has each turn's start."""
    if not any(turns.values()):
        return words
    starts = sorted(turns)
    named, speaker = [], turns[starts[0]]
    for word in words:
        if word.start is not None:
            speaker = turns[starts[max(bisect_right(starts, word.start) - 1, 0)]]
        named.append(word if word.speaker else word._replace(speaker=speaker))
    return named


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
    """Words in spoken order, where up to three that a diariser took out of their speaker's sentence are given back."""
    steady = list(words)
    changes = [index for index in range(1, len(words)) if words[index].speaker != words[index - 1].speaker]
    # Flickers go first, so that neither of their edges is taken for a change of turn.
    for first, stop in pairwise(changes):
        before, after = steady[first - 1], steady[stop]
        is_enclosed = before.speaker == after.speaker and before.speaker not in (None, steady[first].speaker)
        if is_enclosed and stop - first <= _LONGEST_FLICKER and _is_within(before, steady[first:stop], after):
            steady[first:stop] = [word._replace(speaker=before.speaker) for word in steady[first:stop]]
    for change in changes:
        moved, speaker = _misplaced_at(change, steady)
        for index in moved:
            steady[index] = steady[index]._replace(speaker=speaker)
    if repairs is not None and (count := sum(map(ne, steady, words)) if changes else 0):
        repairs["flickered to another speaker"] += count
    return tuple(steady)


def _is_within(before: Word, run: Sequence[Word], after: Word) -> bool:
    """Whether one speaker's words between two of another's belong with those."""
    first, last = run[0], run[-1]
    if first.speaker is None:
        return True
    opening = plain(first.text)
    if opening in _RESPONSES or _overlaps(before, first) or _overlaps(last, after):
        return False
    ends_before, ends = marked_ending(before.text, first.text), marked_ending(last.text, after.text)
    is_apart = (ends_before or _gap(before, first) >= _AUDIBLE_PAUSE, ends or _gap(last, after) >= _AUDIBLE_PAUSE)
    if _is_response(run):
        return len(run) == 1 and not (any(is_apart) or spelling(last.text).trail or first.text[:1].isupper())
    if len(run) > 1 and not ends_before and not ends:
        # With no mark to go by, several words are a remark if they follow a pause or open as remarks do.
        return not any(is_apart) and not before.text.endswith(_DASHES) and opening not in _OPENERS
    # A capital and a full stop make a sentence of their own, even inside another's.
    is_sentence = ends and first.text[:1].isupper() and (len(run) > 1 or after.text[:1].islower())
    return not all(is_apart) and not is_sentence and (len(run) == 1 or bool(ends) or not after.text[:1].isupper())


def _misplaced_at(change: int, words: Sequence[Word]) -> tuple[range, str | None]:
    """The words between a change of speaker and a marked sentence end that it narrowly misses, and whose they are."""
    before, after = words[change - 1], words[change]
    if before.speaker != after.speaker and _runs_on(before, after):
        for count in range(1, _LONGEST_FLICKER + 1):
            early, late = range(change, change + count), range(change - count, change)
            if _ends_at(early[-1], words) and _can_move(early, words):
                return early, before.speaker
            if _ends_at(late[0] - 1, words) and _can_move(late, words):
                return late, after.speaker
    return range(0), None


def _ends_at(index: int, words: Sequence[Word]) -> bool:
    return 0 <= index < len(words) - 1 and marked_ending(words[index].text, words[index + 1].text) is not None


def _can_move(places: range, words: Sequence[Word]) -> bool:
    run = words[places.start : places.stop]
    return not _is_response(run) and len({word.speaker for word in run}) == 1


def _is_response(run: Sequence[Word]) -> bool:
    return all(plain(word.text) in _RESPONSES or plain(word.text) in _POSSIBLE_RESPONSES for word in run)


def _runs_on(word: Word, following: Word) -> bool:
    is_unbroken = not following.text[:1].isupper() and not word.text.endswith(_DASHES)
    is_close = _gap(word, following) < _AUDIBLE_PAUSE and not _overlaps(word, following)
    return is_unbroken and is_close and not marked_ending(word.text, following.text)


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
