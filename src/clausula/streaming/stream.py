"""Units from words that arrive one at a time."""

from collections import Counter, deque
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from numpy.typing import ArrayLike

from clausula.detectors.protocol import Detector
from clausula.detectors.registry import load_model
from clausula.formats import values
from clausula.formats.tidying import mend_times
from clausula.records.errors import ClausulaError
from clausula.records.recording import Punctuation
from clausula.records.units import Unit
from clausula.records.words import UNIT_TYPES, UnitKind, UnitType, Word
from clausula.segmenting.sources import FilePath, as_word
from clausula.segmenting.steps import Settings
from clausula.segmenting.type_checks import type_checked
from clausula.streaming.clock import Arrival, Clock
from clausula.streaming.window import Decision, WindowSegmenter
from clausula.text.language import language_code
from clausula.text.marks import ends_whatever_follows

WORDS_TO_SETTLE = 3
SILENCE_TO_SETTLE = 1.0
LONG_SILENCE = 3.0
"""After this many seconds, even a unit that seemed unfinished ends."""
LONGEST_UNIT = 300

_OWN_CONTEXT = 64
_SHARED_CONTEXT = 256
_IDLE_SPEAKERS = 32
_SURE = 0.03
_ROUNDING = 1e-6


@dataclass(frozen=True)
class Outlook:
    """The `probability` that `word` ends a unit, given `silence` seconds after it, and the `type` of that unit.

    `types` has each type's probability, given that a unit ends here. It is empty if the model knows no types.
    """

    word: Word
    silence: float
    probability: float
    type: UnitType | None
    types: Mapping[UnitType, float]


@dataclass
class _Speaker:
    """The gaps after the last `undecided` words of `history` are open. `unit` has the unfinished unit before them."""

    history: deque[Arrival] = field(default_factory=lambda: deque(maxlen=_OWN_CONTEXT))
    undecided: int = 0
    unit: list[Decision] = field(default_factory=list)
    outlook: Outlook | None = None

    @property
    def is_idle(self) -> bool:
        return not self.undecided and not self.unit

    @property
    def open_words(self) -> list[Arrival]:
        return list(self.history)[len(self.history) - self.undecided :]


class Stream:
    """Finds sentences or dialog acts in live speech. The options are those of `segment`.

    Every method that takes input returns the units that it has settled, which are never revised. A unit is settled at
    most 3 of its speaker's words, or 1 s of silence, after its end. One that then seems unfinished stays open for the
    speaker to go on, until 3 s of silence or `flush`. Times are in seconds from the start of the audio.
    """

    @type_checked
    def __init__(
        self,
        *,
        units: UnitKind | None = None,
        model: FilePath | Detector = "default",
        punctuation: Punctuation | None = None,
        threshold: float | None = None,
        language: str | None = None,
    ) -> None:
        self._segmenter = WindowSegmenter(
            Settings(load_model(model), units, punctuation, threshold, language_code(language))
        )
        self._clock = Clock()
        self._speakers: dict[str | None, _Speaker] = {}
        self._recent: deque[Arrival] = deque(maxlen=_SHARED_CONTEXT)
        # This loads the model, so that the first word does not wait for it.
        self._segmenter.decide([Word("so", 0.0, 0.3)], [0], 1, None)

    def push(self, word: object) -> list[Unit]:
        """Take a word: a string, a `(text, start, end, speaker)` tuple or its first items, a dict or an object."""
        return self.extend([word])

    def extend(self, words: Iterable[object]) -> list[Unit]:
        """Take several words. If any of them is not a word, none is taken."""
        if isinstance(words, str | bytes | Mapping) or not isinstance(words, Iterable):
            raise ClausulaError(f"{values.shown(words)} is not a list of words")
        checked = mend_times([as_word(word) for word in words], Counter())
        return [unit for word in checked if word.text for unit in self._take(word)]

    def push_audio(self, samples: ArrayLike | bytes, sample_rate: float) -> list[Unit]:
        """Take the next chunk of sound, which shows where there is silence. Bytes are 16-bit mono PCM."""
        self._clock.hear(samples, sample_rate)
        return self._settle_silent()

    def advance(self, seconds: float) -> list[Unit]:
        """Say that the time is now `seconds`, on the words' own clock, and that no further word has come."""
        time = values.seconds(seconds)
        if time is None:
            raise ClausulaError(f"{values.shown(seconds)} is not a time in seconds")
        self._clock.advance(time)
        return self._settle_silent()

    def flush(self) -> list[Unit]:
        """End every open unit. The stream may go on afterwards."""
        units = []
        for speaker in sorted(self._speakers.values(), key=lambda speaker: speaker.history[-1].number):
            if not speaker.is_idle:
                units += self._close(speaker, None)
        return units

    def outlook(self, speaker: str | None = None) -> Outlook | None:
        """Whether the latest word, or this speaker's latest, ends a unit. None before any word."""
        name = self._recent[-1].word.speaker if speaker is None and self._recent else values.speaker_name(speaker)
        state = self._speakers.get(name)
        if state is None:
            return None
        silence = round(self._clock.silence(state.history[-1]), 2)
        if state.outlook is None or (not state.is_idle and abs(state.outlook.silence - silence) >= 0.05):
            decisions = [*state.unit[: None if state.undecided else -1], *self._decisions(state, silence)]
            ends = [place for place, decision in enumerate(decisions[:-1], 1) if decision.ends]
            state.outlook = _outlook(self._segmenter.unit(decisions[max(ends, default=0) :]), decisions[-1], silence)
        return replace(state.outlook, silence=silence)

    def _take(self, word: Word) -> list[Unit]:
        arrival = self._clock.admit(word)
        # Speakers stay in the order in which they last spoke.
        speaker = self._speakers.pop(word.speaker, None) or _Speaker()
        pause = _pause(speaker.history[-1], word) if speaker.history else 0.0
        units = self._close(speaker, pause) if pause + _ROUNDING >= LONG_SILENCE and not speaker.is_idle else []
        self._speakers[word.speaker] = speaker
        self._recent.append(arrival)
        speaker.history.append(arrival)
        speaker.undecided += 1
        speaker.outlook = None
        if self._is_marked_end(speaker):
            units += self._close(speaker, 0.0)
        elif pause + _ROUNDING >= SILENCE_TO_SETTLE and speaker.undecided > 1:
            units += self._settle(speaker, speaker.undecided - 1, 0.0)
        elif speaker.undecided > WORDS_TO_SETTLE:
            units += self._settle(speaker, 1, 0.0)
        for name in [name for name, other in self._speakers.items() if other.is_idle][:-_IDLE_SPEAKERS]:
            del self._speakers[name]
        return self._settle_silent() + units

    def _settle_silent(self) -> list[Unit]:
        return [unit for speaker in self._speakers.values() if not speaker.is_idle for unit in self._wait_on(speaker)]

    def _wait_on(self, speaker: _Speaker) -> list[Unit]:
        """Settle what is due from a speaker who has said nothing more."""
        last = speaker.history[-1]
        limit = (SILENCE_TO_SETTLE if speaker.undecided else LONG_SILENCE) - _ROUNDING
        silence = self._clock.silence(last, at_least=limit)
        words_since = self._clock.words - last.number
        if silence + _ROUNDING >= LONG_SILENCE or words_since >= _SHARED_CONTEXT:
            return self._close(speaker, silence)
        if silence >= limit:
            return self._settle(speaker, speaker.undecided, silence)
        if last.is_timed:
            return []
        # Without times, other speakers' words serve as the clock.
        if words_since >= WORDS_TO_SETTLE:
            return self._close(speaker, None)
        due = sum(self._clock.words - arrival.number >= WORDS_TO_SETTLE for arrival in speaker.open_words)
        return self._settle(speaker, due, 0.0) if due else []

    def _close(self, speaker: _Speaker, silence: float | None) -> list[Unit]:
        """End a unit at the speaker's last word. With no `silence`, the word is read as the last of a recording."""
        if not speaker.undecided:
            speaker.unit.pop()
            speaker.undecided = 1
        return self._settle(speaker, speaker.undecided, silence, closes=True)

    def _settle(self, speaker: _Speaker, due: int, silence: float | None, *, closes: bool = False) -> list[Unit]:
        """Decide the first `due` open gaps for good, and any after them that are beyond doubt."""
        decisions, units = self._decisions(speaker, silence), []
        for place, decision in enumerate(decisions, 1):
            is_last = place == len(decisions)
            if place > due and (is_last or _SURE < decision.probability < 1 - _SURE):
                break
            speaker.undecided -= 1
            speaker.unit.append(decision)
            if decision.ends or (is_last and closes) or len(speaker.unit) >= LONGEST_UNIT:
                earlier = list(speaker.history)[: -speaker.undecided - len(speaker.unit)]
                around = ([arrival.word for arrival in part] for part in (earlier, speaker.open_words))
                units.append(self._segmenter.unit(speaker.unit, *around))
                speaker.unit = []
        if speaker.is_idle:
            speaker.outlook = _outlook(units[-1], decisions[-1], silence or 0.0)
        return units

    def _is_marked_end(self, speaker: _Speaker) -> bool:
        """Whether the latest word's own mark ends a unit whatever follows, so that there is no need to wait."""
        word = speaker.history[-1].word
        if self._segmenter.policy != "keep" or word.closes or word.text.isalnum():
            return self._segmenter.policy == "keep" and bool(word.closes)
        return ends_whatever_follows(word.text, self._segmenter.language([arrival.word for arrival in speaker.history]))

    def _decisions(self, speaker: _Speaker, silence: float | None) -> list[Decision]:
        """On the speaker's open gaps, or else on the last one."""
        first, last = speaker.history[0], speaker.history[-1]
        since = min(first.number - 1, last.number - _OWN_CONTEXT)
        shared = [arrival for arrival in self._recent if arrival.number >= since]
        forgotten = [arrival for arrival in speaker.history if arrival.number < shared[0].number]
        words = [arrival.word for arrival in (*forgotten, *shared)]
        focus = [place for place, word in enumerate(words) if word.speaker == last.word.speaker]
        if silence and not last.is_timed:
            # A pause can be shown only after a word that has an end.
            words[focus[-1]] = last.word._replace(end=last.ended)
        stand_in = None if silence is None else _stand_in(last, silence)
        listener = self._clock.listener
        sound = () if listener is None else (listener.speech, listener.time)
        *earlier, latest = self._segmenter.decide(words, focus, speaker.undecided or 1, stand_in, *sound)
        return [*earlier, replace(latest, word=last.word)]


def _pause(last: Arrival, word: Word) -> float:
    return word.start - last.ended if last.is_timed and word.start is not None else 0.0


def _stand_in(last: Arrival, silence: float) -> Word:
    """The speaker's next word, where it may be expected: a pause that has lasted this long usually goes on a while."""
    start = last.ended + silence + min(0.15 + 2 * silence, 0.6)
    return Word("", start if last.is_timed or silence else None, None, last.word.speaker)


def _outlook(unit: Unit, decision: Decision, silence: float) -> Outlook:
    types = {} if decision.types is None else dict(zip(UNIT_TYPES, decision.types.round(4).tolist(), strict=True))
    return Outlook(decision.word, silence, unit.probabilities[-1], unit.type, types)
