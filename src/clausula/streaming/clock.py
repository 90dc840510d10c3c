"""How long a speaker has been silent, in a stream whose words may come later than their sound."""

import math
from typing import TYPE_CHECKING, NamedTuple

from numpy.typing import ArrayLike

from clausula.records.words import Word

if TYPE_CHECKING:
    from clausula.streaming.audio import Listener

# How long a word is taken to last if only its start is known. Too long is safer than too short.
_LONG_WORD = 0.5


class Arrival(NamedTuple):
    """A word with its place in the stream and its end or an estimate of that, and the two clocks when it came."""

    word: Word
    number: int
    ended: float
    now: float
    latest_start: float

    @property
    def is_timed(self) -> bool:
        return self.word.start is not None or self.word.end is not None


class Clock:
    """`now` is the latest time that the caller, the audio or the start of a word has shown."""

    def __init__(self) -> None:
        self.now = 0.0
        self.words = 0
        self.listener: Listener | None = None
        self._latest_start = -math.inf

    def advance(self, time: float) -> None:
        self.now = max(self.now, time)

    def hear(self, samples: ArrayLike | bytes, sample_rate: float) -> None:
        from clausula.streaming.audio import Listener

        listener = self.listener or Listener()
        listener.push(samples, sample_rate)
        self.listener = listener
        self.advance(listener.time)

    def admit(self, word: Word) -> Arrival:
        self.words += 1
        if word.start is not None:
            self._latest_start = max(self._latest_start, word.start)
            self.advance(word.start)
        ended = word.end if word.end is not None else self.now if word.start is None else word.start + _LONG_WORD
        return Arrival(word, self.words, ended, self.now, self._latest_start)

    def silence(self, last: Arrival, *, at_least: float = 0.0) -> float:
        """For how long after `last` its speaker is known to have said nothing; 0 if that is under `at_least`."""
        if self.now - last.ended < at_least:
            return 0.0
        began = last.ended - _LONG_WORD if last.word.start is None else last.word.start
        if self.listener is None or not last.is_timed or not self.listener.heard(began, last.ended):
            # The next word may be as late as this one was, so the wait counts from its arrival.
            return max(self.now - max(last.ended, last.now), 0.0)
        sound = self.listener.sound_after(last.ended)
        if sound is None:
            return self.now - last.ended
        # The sound is this speaker going on, until it proves to be another's words or a noise that brings no words.
        onset, offset = sound
        lateness = max(last.now - last.ended, 0.0)
        return max(
            onset - last.ended,
            self._latest_start - max(last.ended, last.latest_start),
            self.now - offset - lateness,
        )
