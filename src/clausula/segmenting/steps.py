"""The steps from one recording to its units."""

from dataclasses import dataclass, replace
from numbers import Real

from clausula.cues.evidence import Evidence
from clausula.detectors.protocol import Detector
from clausula.formats.speakers import steady_speakers
from clausula.records.errors import ClausulaError, blame_first
from clausula.records.recording import PUNCTUATION_POLICIES, Punctuation, Recording, Segmentation
from clausula.records.words import UNIT_KINDS, UnitKind
from clausula.segmenting.decoder import decode
from clausula.segmenting.result import Result
from clausula.segmenting.sources import Loaded
from clausula.segmenting.timing import with_word_times
from clausula.text.language import commonest


@dataclass(frozen=True)
class Settings:
    """A choice left as None falls to the model or to the input."""

    detector: Detector
    units: UnitKind | None = None
    punctuation: Punctuation | None = None
    threshold: float | None = None
    language: str | None = None

    def __post_init__(self) -> None:
        for name, value, choices in (
            ("units", self.units, UNIT_KINDS),
            ("punctuation", self.punctuation, PUNCTUATION_POLICIES),
        ):
            if value is not None and value not in choices:
                raise ClausulaError(f"{name} must be one of {', '.join(choices)}, not {value!r}")
        if self.units is not None and self.units not in self.detector.kinds:
            raise ClausulaError(f"the model {self.detector.name} finds {self.detector.kinds[0]}, not {self.units}")
        if self.threshold is not None and not (isinstance(self.threshold, Real) and 0 < self.threshold <= 1):
            raise ClausulaError(f"the threshold must be above 0 and at most 1, not {self.threshold!r}")


def segment_loaded(loaded: Loaded, settings: Settings) -> Result:
    transcript = loaded.transcript
    with blame_first(loaded.paths):
        segmentations = tuple(
            segment_recording(each, settings, by_machine=transcript.by_machine) for each in transcript.recordings
        )
    return Result(segmentations, transcript.repairs, loaded.paths)


def segment_recording(given: Recording | Evidence, settings: Settings, *, by_machine: bool = False) -> Segmentation:
    """`by_machine` says that the recording's punctuation is a recogniser's. Evidence is not measured again."""
    recording = given.recording if isinstance(given, Evidence) else given
    detector = settings.detector
    policy = settings.punctuation or ("weigh" if by_machine else "keep")
    recording = with_word_times(recording.in_language(settings.language))
    saved, is_empty = recording.saved, not recording.words and recording.audio is None
    if saved is not None and (is_empty or (policy == "keep" and settings.units in (None, saved.kind))):
        return replace(saved, recording=recording, is_unchanged=True)
    kind = settings.units or (recording.kind if recording.kind in detector.kinds else None) or detector.kinds[0]
    if is_empty:
        return Segmentation(recording, (), kind, detector.name, policy)

    recording = replace(recording, saved=None)
    if recording.kind == "acts" and kind == "sentences":
        # The end of an act need not end a sentence.
        recording = replace(recording, words=tuple(word._replace(closes=None) for word in recording.words))
    evidence = given if isinstance(given, Evidence) and given.recording == recording else Evidence(recording)
    evidence = _with_channels_as_speakers(evidence)
    if recording.words and not ((evidence.language == "en") or evidence.given.is_timed):
        policy = _policy_without_cues(evidence, policy)
    prediction = detector.predict(evidence, kind, weigh_marks=policy == "weigh")
    if policy == "weigh" and any(evidence.marks) and "marks" not in prediction.evidence:
        policy = "ignore"
    threshold = settings.threshold or prediction.threshold
    units = decode(evidence, prediction, threshold, policy)
    is_marked = any(evidence.marks) or any(word.closes for word in recording.words)
    used = (*prediction.evidence, "marks") if policy == "keep" and is_marked else prediction.evidence
    return Segmentation(
        evidence.recording, units, kind, detector.name, policy, used, languages=commonest(evidence.languages)
    )


def _with_channels_as_speakers(evidence: Evidence) -> Evidence:
    """On a call with a voice on each channel, words with no speaker take their channel's name."""
    recording = evidence.recording
    if recording.audio is None or not recording.words or any(word.speaker for word in recording.words):
        return evidence
    if len(next(recording.audio.blocks(), ())) < 2 or evidence.sound is None or len(evidence.sound.channels) < 2:
        return evidence
    named = zip(recording.words, evidence.channels.tolist(), strict=True)
    words = steady_speakers([word._replace(speaker=f"channel {channel + 1}") for word, channel in named])
    return Evidence(replace(recording, words=words), evidence.sound)


def _policy_without_cues(evidence: Evidence, policy: Punctuation) -> Punctuation:
    """Untimed words in another language leave only their marks to go by."""
    if policy == "ignore" or not (any(evidence.marks) or any(word.closes for word in evidence.recording.words)):
        raise ClausulaError(
            "these words are not English and have no times or sentence marks, so nothing shows where sentences end; "
            "give word times, or segment the audio alone (if they are English, set the language to en)"
        )
    return "keep"
