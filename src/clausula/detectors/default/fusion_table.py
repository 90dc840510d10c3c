"""What the fusion stage reads: the tagger's log-odds around each gap, and the cues that the tagger lacks."""

import numpy as np

from clausula.cues.evidence import Evidence
from clausula.cues.punctuation import STRENGTHS
from clausula.cues.registry import feature_columns, feature_names
from clausula.learning.odds import logit, sigmoid
from clausula.runtime.arrays import Flags, Floats

ACOUSTIC = (
    *("pitch_word_last", "pitch_word_mean", "pitch_200ms_min", "pitch_200ms_max", "pitch_200ms_last"),
    *("pitch_500ms_mean", "pitch_500ms_range", "pitch_next_first", "pitch_next_max", "pitch_word_last_to_first"),
    *("pitch_200ms_min_to_max", "pitch_500ms_mean_to_mean", "pitch_500ms_max_to_max", "pitch_last_slope"),
    *("pitch_200ms_trend_before", "pitch_500ms_trend_before", "pitch_200ms_trend_after", "pitch_last_in_range"),
    *("energy_200ms_mean", "energy_200ms_max", "energy_500ms_mean", "energy_next_max", "energy_200ms_max_to_max"),
    *("energy_500ms_mean_to_mean", "energy_200ms_trend_before", "energy_500ms_trend_before"),
    *feature_names(["fold", "voice_change", "rhythm"]),
)
"""The features that the default model takes from the sound."""
_TIMING_AND_WORDS = (
    *("pause_after", "pause_before", "pause_after_next", "duration", "knows_speakers"),
    *feature_names(["word_classes"]),
)
_MARKS = tuple(feature_names(["marks"]))
_FROM_TAGGER = (
    *("odds", "odds_before", "odds_after", "odds_two_before", "odds_two_after"),
    *("act_odds", "question_odds", "comma_odds"),
)
CUES = (*_FROM_TAGGER, *_TIMING_AND_WORDS, *_MARKS, *ACOUSTIC)
"""All that `fusion_cues` can give."""
STRETCH_CUES = (*ACOUSTIC, *feature_names(["stretches"]))
"""What the trees for audio alone read."""
_QUESTION_RATES = (0.11, 0.155)
_SENTENCES_IN_DOUBT = 20
_USUAL_HEIGHT = 0.5
_UNFITTED_TRUST = 3.0


def tagger_cues(evidence: Evidence, heads: dict[str, Floats]) -> dict[str, Floats]:
    """The tagger's log-odds at each gap and at its neighbours."""
    timeline = evidence.timeline
    sentences = heads["sentences"]
    odds = logit(1 - sentences[:, 0])
    before, after = timeline.preceding(odds), timeline.following(odds)
    questions = np.log((sentences[:, 2] + 1e-9) / (sentences[:, 1] + sentences[:, 3] + 1e-9)).clip(-9, 9)
    around = (odds, before, after, timeline.preceding(before), timeline.following(after))
    other_heads = (logit(1 - heads["acts"][:, 0]), questions, logit(heads["comma"][:, 1]))
    return dict(zip(_FROM_TAGGER, (*around, *other_heads), strict=True))


def fusion_cues(evidence: Evidence, heads: dict[str, Floats], *, weigh_marks: bool) -> dict[str, Floats]:
    """The tagger's log-odds and the features that correct them. Absent marks or sound get no columns."""
    has_sound = evidence.sound is not None and evidence.given.is_timed
    features = feature_columns(evidence, _TIMING_AND_WORDS + _MARKS * weigh_marks + ACOUSTIC * has_sound)
    return tagger_cues(evidence, heads) | features


def correctable_gaps(cues: dict[str, Floats]) -> Flags:
    """The gaps that have a mark or sound to go by, except those that plainly lie inside a phrase."""
    absent = np.full(len(cues["odds"]), np.nan)
    mark, silence = cues.get("mark", absent), cues.get("break_length", absent)
    return np.asarray(~np.isnan(np.fmin(mark, silence)) & ((cues["odds"] > -7) | (mark > 0) | (silence > 0.2)))


def interview_share(evidence: Evidence, cues: dict[str, Floats], ends: Floats) -> float:
    """How far a recording is an interview, from 0 to 1: one or two speakers, and many of its sentences questions."""
    if evidence.language != "en" or len(evidence.given.streams) > 2:
        return 0.0
    questions = (ends * sigmoid(cues["question_odds"])).sum() / (ends.sum() + _SENTENCES_IN_DOUBT)
    return float(np.interp(questions, _QUESTION_RATES, (0, 1)))


def general_cues(cues: dict[str, Floats], ends: Floats) -> dict[str, Floats]:
    """The cues that mean the same in any speech. Each is 0 or NaN where it says nothing.

    Sound is measured against the recording's own doubtful gaps, so it changes which of them end sentences but not
    how many.
    """
    found = {}
    if "mark" in cues:
        found["sentence_mark"] = np.where(np.isnan(cues["mark"]), np.nan, (cues["mark"] > 1) - 0.5)
    if "break_length" in cues:
        doubt = ends * (1 - ends)
        for name, column in {
            "unvoiced_beyond_pause": np.log((cues["break_length"] + 0.1) / (np.minimum(cues["pause_after"], 3) + 0.1)),
            "pitch_reset": 4 * cues["break_reset"],
            "peak_fall": 4 * cues["pitch_500ms_max_to_max"],
            "final_pitch": 4 * cues["pitch_200ms_min"],
            "final_energy": cues["energy_200ms_mean"]
            / np.fmax(np.nanstd(np.append(cues["energy_200ms_mean"], 0)), 0.1),
            "voice_shift": np.log(cues["voice_shift_15"] + 0.5),
        }.items():
            usual = np.nansum(doubt * column) / max(doubt[~np.isnan(column)].sum(), 1e-9)
            found[name] = (column - usual).clip(-1.5, 1.5)
    return found


def written_mark_bonus(cues: dict[str, Floats], is_english: Flags | bool) -> Floats | float:
    """Further log-odds for a written mark, since a right one that is removed hurts more than a wrong one that stays.

    A question mark is seldom wrong. In English, a capital after no mark at all is often a stop that was left out. The
    weights come from timed English words, so elsewhere only an all but certain tagger overrules the marks.
    """
    if "mark" not in cues:
        return 0.0
    mark = cues["mark"]
    is_implied = (mark == 0) & (cues["next_capital"] == 1) & is_english
    bonus = np.where(
        mark == STRENGTHS["question"], 5.0, np.where(mark == STRENGTHS["statement"], 1.5, 2.5 * is_implied)
    )
    ends_sentence = np.nan_to_num(np.sign(mark - STRENGTHS["incomplete"] + 0.5))
    return bonus + np.where(is_english & ~np.isnan(cues["pause_after"]), 0, _UNFITTED_TRUST * ends_sentence)


def question_cues(cues: dict[str, Floats]) -> dict[str, Floats]:
    """The final pitch, where there is audio."""
    found = {}
    if "pitch_200ms_last" in cues:
        found["final_rise"] = (cues["pitch_200ms_last"] - cues["pitch_500ms_mean"]).clip(-0.4, 0.4)
        found["final_slope"] = cues["pitch_500ms_trend_before"].clip(-1.5, 1.5)
        found["final_height"] = (cues["pitch_last_in_range"] - _USUAL_HEIGHT).clip(-0.5, 1)
    return found
