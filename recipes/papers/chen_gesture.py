"""Chen et al.'s Tables 4 to 6 on a corpus with gestures.

python -m recipes.papers.chen_gesture CORPORA [--corpus ami-hand|ami-head|eggnog|FOLDER] [--repeats 20]

As in the paper, the language model (LM) and prosody model (PM) come from another corpus: they are the shipped hmm's,
from MRDA. All that learns from the corpus itself is cross-validated by recording. Words are scored while their speaker
is in view. For the sign test, a gap is an error if it is one in most of the repeats.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from clausula.cli.display import say, table
from clausula.cues.evidence import Evidence
from clausula.cues.gesture import EDGES, INDICATORS, OFFSETS, edge_name
from clausula.cues.registry import needs
from clausula.detectors.papers.gaps import stream_order
from clausula.detectors.papers.hmm import HiddenEventModel, load_hmm
from clausula.detectors.papers.maxent import gesture_indicators, hmm_posteriors, speech_indicators
from clausula.detectors.papers.settings import HmmSettings, Weights
from clausula.detectors.papers.training_data import TrainingData
from clausula.detectors.protocol import Training
from clausula.evaluation.gesture_ratio import ALL_WORDS, BETWEEN, gesture_ratios
from clausula.evaluation.significance import sign_test
from clausula.learning.folds import cross_validation
from clausula.learning.logistic import fit_logistic
from clausula.pipeline.labelled_speech import LabelledSpeech
from clausula.runtime.arrays import Flags

CORPORA = ("ami-hand", "ami-head", "eggnog")
FOLDS = 10
HMM, SPEECH_ONLY, FULL = "LM + PM", "HMM(i, i+1)", "HMM(i, i+1) + Gesture"
TABLE_5 = ("LM", "PM", "PM (own)", HMM, "LM + PM (own)", "LM + PM + gesture tree", FULL)
TABLE_6 = {
    "Gesture": ("none", True),
    "LM, PM": ("halves", False),
    "HMM(i)": ("current", False),
    "HMM(i) + Gesture": ("current", True),
    SPEECH_ONLY: ("both", False),
    FULL: ("both", True),
}


class Study:
    """Each system's decisions at every gap of one corpus. Posteriors that no fold changes are computed once."""

    def __init__(self, examples: Sequence[Evidence], hmm: HiddenEventModel) -> None:
        self.examples, self.hmm = examples, hmm
        self.data = data = TrainingData.of(examples, Training("acts"))
        self.in_view = data.gaps.has["gestures"]
        from_hmm = {binned: hmm_posteriors(hmm, data.gaps, binned)[0] for binned, _ in TABLE_6.values()}
        self.posteriors = np.split(from_hmm["none"][:, 0], np.flatnonzero(np.diff(data.recording)) + 1)
        seen = np.concatenate(list(map(gesture_indicators, examples, self.posteriors)))
        self.indicators = {
            name: np.hstack([speech_indicators(from_hmm[binned]), *[seen] * with_gestures])
            for name, (binned, with_gestures) in TABLE_6.items()
        }

    def decisions(self, repeats: int) -> dict[str, Flags]:
        """For each system, whether it ends a unit: a row for each repeat and a column for each gap."""
        gaps = self.data.gaps
        fixed = {"LM": self.hmm.weighted(mapw=0), "PM": self.hmm.weighted(lmw=0), HMM: self.hmm}
        found = {name: model.posteriors(gaps)[0][None] >= 0.5 for name, model in fixed.items()}
        learnt: dict[str, Flags] = defaultdict(lambda: np.zeros((repeats, len(gaps)), dtype=bool))
        for fold in cross_validation(range(len(self.examples)), min(FOLDS, len(self.examples)), repeats):
            is_test = np.isin(self.data.recording, fold.test)
            for name, ends in self._fold(is_test):
                learnt[name][fold.repeat, is_test] = ends
        return {name: ends | gaps.is_last for name, ends in (found | learnt).items()}

    def _fold(self, is_test: Flags) -> Iterator[tuple[str, Flags]]:
        data, hmm = self.data, self.hmm
        unspoken = tuple(name for name in data.features if "words" not in needs([name]))
        train, test = replace(data.only(~is_test), features=unspoken), data.gaps.only(is_test)
        own = HiddenEventModel.learn(train, HmmSettings(trees=1, fallbacks=False), Training("acts"))
        for name, model in (
            ("PM (own)", replace(own, gesture=())),
            ("LM + PM (own)", replace(hmm, prosody=own.prosody)),
            ("LM + PM + gesture tree", replace(hmm, gesture=own.gesture)),
        ):
            yield name, model.posteriors(test)[0] >= 0.5
        rows = ~is_test & data.gaps.rows_with(INDICATORS)
        for name, indicators in self.indicators.items():
            yield name, indicators[is_test] @ fit_logistic(indicators[rows], data.is_boundary[rows]) >= 0

    def table_4(self) -> str:
        in_word_order = [
            own[np.argsort(stream_order(each))] for each, own in zip(self.examples, self.posteriors, strict=True)
        ]
        ratios = gesture_ratios(self.examples, in_word_order)
        edges = [
            {"gesture": edge, **{f"word[{offset:+}]": ratios[edge_name(edge, offset)].percent for offset in OFFSETS}}
            for edge in EDGES
        ]
        names = {"all": ALL_WORDS, "inside a gesture": "gesture_inside", "likeliest between two": BETWEEN}
        others = [
            {"region": title, "words": ratios[name].words, "%": ratios[name].percent} for title, name in names.items()
        ]
        return f"{table(edges)}\n{table(others)}"


def report(name: str, study: Study, repeats: int) -> None:
    truth = study.data.is_boundary[study.in_view]
    decisions = {system: ends[:, study.in_view] for system, ends in study.decisions(repeats).items()}
    errors = {system: (ends != truth).mean(axis=0) > 0.5 for system, ends in decisions.items()}

    def scores(system: str) -> dict[str, str | float]:
        ends = decisions[system]
        inserted, deleted = (
            100 * float(wrong.sum() / len(ends) / truth.sum()) for wrong in (ends > truth, ends < truth)
        )
        return {"system": system, "INS": inserted, "DEL": deleted, "ERR": inserted + deleted}

    pairs = (FULL, HMM), (FULL, SPEECH_ONLY), ("LM + PM + gesture tree", HMM)
    tests = [
        {"system": one, "against": other, **sign_test(errors[one], errors[other])._asdict()} for one, other in pairs
    ]
    formats = {**dict.fromkeys(("INS", "DEL", "ERR"), ".2f"), "p": ".2g"}
    print(f"{name}: {len(study.examples)} recordings, {len(truth):,} words in view, {truth.sum():,} units\n")
    print(f"Table 4\n{study.table_4()}")
    for title, rows in (("Table 5", map(scores, TABLE_5)), ("Table 6", map(scores, TABLE_6)), ("Sign tests", tests)):
        print(f"{title}\n{table(list(rows), formats)}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--corpus", action="append", help="a name, or a folder of labelled files (default: all three)")
    parser.add_argument("--repeats", type=int, default=20)
    options = parser.parse_args()
    hmm = replace(load_hmm("hmm"), gesture=(), weights=Weights())
    for name in options.corpus or CORPORA:
        say(f"studying {name}")
        examples = [trial.example() for trial in LabelledSpeech((), options.corpora).at(name).trials("all")]
        report(name, Study(examples, hmm), options.repeats)


if __name__ == "__main__":
    main()
