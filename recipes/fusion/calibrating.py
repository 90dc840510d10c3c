"""Scales and thresholds for each tagger on its own, and weights for gesture, from recordings that it has not seen."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from clausula.corpora.catalogue import CORPORA
from clausula.cues import gesture
from clausula.cues.evidence import Evidence
from clausula.cues.registry import feature_columns
from clausula.detectors.default.fusion import Calibration, situation
from clausula.detectors.default.tagging import tag_words
from clausula.evaluation.conditions import drop_speakers, drop_times
from clausula.learning.logistic import fit_logistic
from clausula.learning.odds import logit
from clausula.records.words import UNIT_TYPES
from clausula.text.language import ENGLISH, UNKNOWN
from recipes.tagger.sources import recognised

THRESHOLDS = np.arange(0.15, 0.61, 0.01).round(2)
# These corpora may not be learnt from. They have a say in thresholds only.
EVALUATION_ONLY = ("iwslt", "rhapsodie", "talks", "records", "conversation", "polish-conversation")


def f1(found: np.ndarray, truth: np.ndarray) -> float:
    return 200 * (found & truth).sum() / max(found.sum() + truth.sum(), 1)


def best_threshold(cases: list[tuple[np.ndarray, np.ndarray]]) -> float:
    """For the best mean F1 over (probabilities, truth) pairs, smoothed so that chance does not pick a spike."""
    means = [np.mean([f1(probability >= threshold, truth) for probability, truth in cases]) for threshold in THRESHOLDS]
    return float(THRESHOLDS[np.argmax(np.convolve(np.pad(means, 3, mode="edge"), np.ones(7), "valid"))])


def answers_for(recordings, tagger: str, kind: str) -> tuple[str, np.ndarray, np.ndarray]:
    """The situation, and at each gap but speakers' last the head's probabilities and the true class."""
    probabilities, classes = [], []
    for recording in recordings:
        evidence = Evidence(replace(recording, audio=None).in_language(ENGLISH if tagger == "english" else UNKNOWN))
        inner = np.concatenate([stream[:-1] for stream in evidence.given.streams])
        probabilities.append(tag_words(evidence)[kind][inner])
        classes.append(np.array([word.closes or "" for word in recording.words])[inner])
    return situation(tagger, kind, evidence.given.is_timed), np.concatenate(probabilities), np.concatenate(classes)


def dev_cases(root: Path, tagger: str):
    """Each case's corpus, kind of unit and recordings."""

    def dev(corpus):
        return list(CORPORA[corpus].read(root, "dev"))

    def untimed(recordings):
        return [drop_times(drop_speakers(recording)) for recording in recordings]

    meetings, calls, talks, interviews = dev("mrda"), dev("earnings22"), dev("ami-sentences")[::3], dev("interviews")
    if tagger == "multilingual":
        meetings, calls, talks = meetings[::3], calls[::2], talks[::2]
    yield "mrda", "acts", meetings
    yield "mrda", "acts", [drop_times(meeting) for meeting in meetings[::2]]
    for corpus, recordings in (("earnings22", calls), ("ami-sentences", talks), ("interviews", interviews)):
        yield corpus, "sentences", recordings
    yield "earnings22", "sentences", untimed(calls)
    if tagger == "english":
        yield "earnings21", "sentences", [recognised(root, "earnings21", "kaldi", call) for call in dev("earnings21")]
        yield "earnings21", "sentences", dev("earnings21")
        yield "iwslt", "sentences", dev("iwslt")
    else:
        yield "interviews", "sentences", untimed(interviews)
        for corpus in ("talks", "records", "conversation", "polish-conversation", "rhapsodie"):
            yield corpus, "sentences", [each for each in dev(corpus) if not each.name.startswith("en-")]


def calibrate(root: Path, tagger: str) -> tuple[dict[str, Calibration], tuple[float, ...]]:
    """A calibration for each of a tagger's situations, and the scale of each type of act.

    Only English speech may be learnt from, so it sets every scale. Other languages set their own tagger's thresholds.
    """
    cases: dict[str, list] = {}
    for corpus, kind, recordings in dev_cases(root, tagger):
        name, probabilities, classes = answers_for(recordings, tagger, kind)
        cases.setdefault(name, []).append((corpus, probabilities, classes))
    calibrations = {}
    for name, members in cases.items():
        learnt = [member for member in members if member[0] not in EVALUATION_ONLY]
        odds = logit(1 - np.concatenate([probabilities[:, 0] for _, probabilities, _ in learnt]))
        ends = np.concatenate([classes != "" for _, _, classes in learnt])
        scale, shift = fit_logistic(np.column_stack([odds, np.ones(len(odds))]), ends, 100.0).round(4).tolist()
        if tagger == "multilingual":
            members = [member for member in members if member[0] in EVALUATION_ONLY] or members
        scaled = [(Calibration(scale, shift, 0)(1 - each[:, 0]), classes != "") for _, each, classes in members]
        calibrations[name] = Calibration(scale, shift, best_threshold(scaled))
        scores = [
            f"{member[0]} {f1(p >= calibrations[name].threshold, y):.1f}"
            for member, (p, y) in zip(members, scaled, strict=True)
        ]
        print(f"{name}: {calibrations[name]}; dev F1: {', '.join(scores)}", flush=True)
    timed_acts = situation(tagger, "acts", is_timed=True)
    return calibrations, type_scales(*cases[timed_acts][0][1:], calibrations[timed_acts])


def type_scales(probabilities: np.ndarray, classes: np.ndarray, calibration: Calibration) -> tuple[float, ...]:
    """The likeliest type is nearly always "statement", so rarer types score best if their odds are raised a little."""
    is_end = calibration(1 - probabilities[:, 0]) >= calibration.threshold

    def mean_f1(scales: np.ndarray) -> float:
        found = (probabilities[:, 1:] * scales).argmax(axis=1)
        return np.mean([f1(is_end & (found == number), classes == name) for number, name in enumerate(UNIT_TYPES)])

    scales = np.ones(len(UNIT_TYPES))
    for number in [*range(1, len(UNIT_TYPES))] * 2:
        trials = [np.where(np.arange(len(scales)) == number, scale, scales) for scale in (0.8, 1, 1.25, 1.6, 2)]
        scales = max(trials, key=mean_f1)
    return tuple(scales.tolist())


def gesture_weights(root: Path, calibration: Calibration) -> dict[str, float]:
    """What each gesture indicator adds to the log-odds, on AMI's meetings with hand gestures."""
    tables, answers = [], []
    for meeting in CORPORA["ami-hand"].read(root, "train"):
        evidence = Evidence(meeting)
        odds = logit(calibration(1 - tag_words(evidence)["acts"][:, 0]))
        cues = feature_columns(evidence, gesture.INDICATORS)
        table = np.column_stack([np.ones(len(odds)), odds, *(cues[name] for name in gesture.INDICATORS)])
        known = ~np.isnan(table).any(axis=1)
        # The first two columns take up the difference between AMI's acts and MRDA's, and are let off the prior.
        tables.append(table[known] * [10, 10, *[1] * len(gesture.INDICATORS)])
        answers.append(np.array([word.closes is not None for word in meeting.words])[known])
    weights = fit_logistic(np.vstack(tables), np.concatenate(answers), 0.02)
    return dict(zip(gesture.INDICATORS, weights[2:].round(3).tolist(), strict=True))
