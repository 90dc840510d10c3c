"""From tiers to a recording: its words, with the phones and units that other tiers give them."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from clausula.formats.tidying import tidy, without_tags
from clausula.formats.tiered.notation import is_notated, without_notation
from clausula.formats.tiered.tier_choice import named_layers, spoken_layers, word_layers
from clausula.formats.tiered.tier_roles import Layer, Role, has_usual_name, layers_of
from clausula.formats.tiered.tiers import Tier
from clausula.formats.tokens import with_marks_of
from clausula.records.recording import Original, Recording
from clausula.records.timeline import Timeline
from clausula.records.words import UNIT_KINDS, UNIT_TYPES, Ending, Phone, UnitKind, Word, spread_over
from clausula.text.marks import marked_ending, marked_endings

# What the Montreal Forced Aligner, FAVE, WebMAUS and SPPAS put where there is no word.
_SILENCE = re.compile(r"sil|SIL|sp|spn|pau|[#_*+]+|<p:?>|\{[A-Z]{2,3}\}|\[bracketed\]|<(?:usb|nib|hes)>")
_TYPE_LABELS: dict[str, Ending] = {label: name for name in UNIT_TYPES for label in (name, name[0])}
_TYPE_LABELS["d"] = "incomplete"  # MRDA's "disruption"


def recording_from(tiers: Sequence[Tier], chosen: Sequence[str], original: Original) -> Recording:
    """The words of the chosen tiers, or of those that hold speech."""
    layers = layers_of(tiers)
    spoken, beside = named_layers(layers, chosen) if chosen else (spoken_layers(layers), [])
    reading = _Reading(layers, spoken, beside)
    words: list[Word] = []
    for layer, speaker in zip(spoken, _distinct_speakers(spoken), strict=True):
        words += reading.labelled(layer, reading.words(layer, speaker))
    kind = (reading.kind or "sentences") if any(word.closes for word in words) else None
    return Recording(tuple(words), kind=kind, original=original)


def listed_words(tiers: Sequence[Tier]) -> dict[str | None, list[Word]]:
    """Each speaker's words and phones, as far as tiers of single words already hold them."""
    layers = layers_of(tiers)
    spoken = word_layers(layers)
    reading = _Reading(layers, spoken, [])
    return {layer.speaker: reading.words(layer, layer.speaker) for layer in spoken}


class _Reading:
    """How the other tiers of a file bear on those that are `spoken`."""

    def __init__(self, layers: Sequence[Layer], spoken: Sequence[Layer], beside: Sequence[Layer]) -> None:
        # Of a speaker's tiers in one role the last counts, since a rerun adds its own at the end.
        ranked = [layer for layer in [*layers, *beside] if layer.tier.intervals]
        self.kind = _unit_kind(ranked)
        self._latest = {(layer.role, layer.speaker): layer.tier for layer in ranked}
        self._speakers = {layer.speaker for layer in spoken}
        self._is_notated = is_notated(interval.label for layer in spoken for interval in layer.tier.intervals)
        self._utterances = {layer.tier.name: layer.tier for layer in layers if layer.role in (None, "speech")}
        pairs = [(above, below) for above, below in pairwise(layers) if above.speaker == below.speaker]
        self._types_of = {
            above.tier.name: below.tier
            for above, below in pairs
            if above.role in UNIT_KINDS and below.role == "types" and below.tier.intervals
        }
        self._claimed = {tier.name for tier in self._types_of.values()}
        # We write a word tier below its units, with exactly one word in each interval.
        self._verbatim = {
            below.tier.name
            for above, below in pairs
            if above.role in (*UNIT_KINDS, "types") and below.role == "words" and has_usual_name(below.tier)
        }

    def words(self, layer: Layer, speaker: str | None) -> list[Word]:
        if layer.role != "words":
            return self._split(layer.tier, speaker, has_notes=False)
        tier = layer.tier
        if tier.parent in self._utterances:
            tier = _with_undivided(tier, self._utterances[tier.parent])
        # Some word tiers carry a note, such as the part of speech, on a second line.
        has_notes = 2 * sum("\n" in label.strip() for _, _, label in tier.intervals) > len(tier.intervals)
        words = self._split(tier, speaker, has_notes=has_notes)
        phones = self._beside(layer, "phones")
        return _with_phones(words, phones) if phones else words

    def labelled(self, layer: Layer, words: list[Word]) -> list[Word]:
        """The words with the speakers and the ends of units that other tiers give them."""
        if words and layer.speaker is None and (speakers := self._beside(layer, "speakers")):
            names = _labels_at(speakers, _middles(words))
            words = [word._replace(speaker=name or None) for word, name in zip(words, names, strict=True)]
        types = self._beside(layer, "types")
        types = None if types is None or types.name in self._claimed else types
        units = (self._beside(layer, self.kind) or types) if self.kind else None
        if not words:
            return words
        if units is None:
            utterances = self._utterances.get(layer.tier.parent or "") or self._beside(layer, "speech")
            is_bare = self.kind is None and layer.role == "words" and not any(marked_endings(words))
            return _with_marked_ends(words, utterances) if is_bare and utterances else words
        return _with_units(words, units, self._types_of.get(units.name) or types or units)

    def _beside(self, layer: Layer, role: Role) -> Tier | None:
        """A tier that names no speaker serves everybody, unless there are words with no speaker."""
        shared = None if None in self._speakers else self._latest.get((role, None))
        return self._latest.get((role, layer.speaker), shared)

    def _split(self, tier: Tier, speaker: str | None, *, has_notes: bool) -> list[Word]:
        words, is_verbatim = [], tier.name in self._verbatim
        for first, last, label in tier.intervals:
            start, end = None if first in tier.estimated else first, None if last in tier.estimated else last
            text = label.strip()
            if _SILENCE.fullmatch(text):
                continue
            if text.isalnum() or (is_verbatim and not (self._is_notated and without_notation(text).isspace())):
                words.append(Word(text, start, end, speaker))
            else:
                text = without_tags(text.partition("\n")[0] if has_notes else text)
                words += spread_over(without_notation(text) if self._is_notated else text, start, end, speaker)
        return list(tidy(words))


def _unit_kind(layers: Sequence[Layer]) -> UnitKind | None:
    for layer in reversed(layers):
        if layer.role in UNIT_KINDS:
            return layer.role
    types = {label.strip().lower() for layer in layers if layer.role == "types" for _, _, label in layer.tier.intervals}
    return "acts" if "floor" in types else "sentences" if types & set(UNIT_TYPES) else None


def _distinct_speakers(layers: Sequence[Layer]) -> list[str | None]:
    """Tiers that would share a speaker go by their names, and by their places if they share those too."""
    speakers = Counter(layer.speaker for layer in layers)
    names = Counter(layer.tier.name for layer in layers)
    return [
        speaker if speakers[speaker] == 1 else tier.name if names[tier.name] == 1 else f"{tier.name} {number}"
        for number, (tier, _, speaker) in enumerate(layers, 1)
    ]


def _with_undivided(tier: Tier, parent: Tier) -> Tier:
    """A word tier, with those of its parent's utterances that nobody has divided into words yet."""
    starts = [interval.start for interval in tier.intervals]
    undivided = [each for each in parent.intervals if bisect_left(starts, each.start) == bisect_left(starts, each.end)]
    return replace(tier, intervals=tuple(sorted([*tier.intervals, *undivided], key=lambda interval: interval.start)))


def _with_phones(words: list[Word], tier: Tier) -> list[Word]:
    """Each phone goes to the word that holds its middle."""
    phones = tuple(
        Phone(label.strip(), start, end)
        for start, end, label in tier.intervals
        if not (_SILENCE.fullmatch(label.strip()) or start in tier.estimated or end in tier.estimated)
    )
    middles = [(phone.start + phone.end) / 2 for phone in phones]
    return [
        word
        if word.start is None or word.end is None
        else Word(*word[:5], phones[bisect_left(middles, word.start) : bisect_left(middles, word.end)])
        for word in words
    ]


def _with_units(words: list[Word], units: Tier, types: Tier) -> list[Word]:
    """A unit holds the words whose middles it holds. Words that no unit holds make untyped units of their own."""
    middles = _middles(words)
    type_labels = _labels_at(types, middles)
    endings: dict[int, Ending] = {}
    for start, end, label in units.intervals:
        first, last = bisect_left(middles, start), bisect_left(middles, end) - 1
        if first <= last:
            asks = marked_ending(label.strip()[-8:], None) == "question"
            endings.setdefault(first - 1, "untyped")
            endings[last] = _TYPE_LABELS.get(type_labels[last].lower(), "question" if asks else "untyped")
    return [word._replace(closes=endings[index]) if index in endings else word for index, word in enumerate(words)]


def _with_marked_ends(words: list[Word], utterances: Tier) -> list[Word]:
    """Bare words, with the ends of sentences that the marks in their utterances show, if most utterances have any."""
    middles = _middles(words)
    marked, finished = list(words), 0
    for start, end, label in utterances.intervals:
        first, stop = bisect_left(middles, start), bisect_left(middles, end)
        marked[first:stop] = with_marks_of(label, words[first:stop])
        finished += marked_ending(label.strip()[-8:], None) is not None
    if 2 * finished < len(utterances.intervals):
        return words
    return [word._replace(closes=ending) for word, ending in zip(words, marked_endings(marked), strict=True)]


def _middles(words: Sequence[Word]) -> list[float]:
    timeline = Timeline.of(words).filled()
    middles: list[float] = ((timeline.start + timeline.end) / 2).tolist()
    return middles


def _labels_at(tier: Tier, times: Sequence[float]) -> list[str]:
    starts = [interval.start for interval in tier.intervals]
    holders = (tier.intervals[bisect_right(starts, time) - 1] for time in times)
    return [
        label.strip() if start <= time <= end else "" for time, (start, end, label) in zip(times, holders, strict=True)
    ]
