"""Rebuild the shipped hmm, maxent and boost models.

python -m recipes.papers.models CORPORA [--output DIR]

Words, timing and turns are learnt from MRDA, gestures from AMI, and pitch and energy from the interviews; all from the
train splits. The settings were chosen on the dev splits. Every run gives the same files.
"""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

import numpy as np

from clausula.cli.display import say
from clausula.corpora.catalogue import CORPORA
from clausula.cues.evidence import Evidence
from clausula.cues.registry import needs
from clausula.detectors.papers.boost import BoostedModel
from clausula.detectors.papers.hmm import HiddenEventModel
from clausula.detectors.papers.maxent import MaxEntModel
from clausula.detectors.papers.tree_model import TreeModel
from clausula.detectors.protocol import Training
from clausula.detectors.storage import SHIPPED
from clausula.evaluation.conditions import absorb_pauses, drop_speakers
from clausula.learning.stumps import Ensemble

SEED = 0
TIMING = ("pause", "duration", "turn")
SPEECH = ("lexical", *TIMING)
AUDIO = ("pitch", "energy")
# Halved weights spread the posteriors over more of the nine bins.
MAXENT_WEIGHTS = {"lmw": 0.5, "mapw": 0.5}
MAXENT_THRESHOLD = 0.42

Part = TypeVar("Part", Ensemble, TreeModel)


class Corpora:
    def __init__(self, root: Path) -> None:
        self.meetings, self.interviews, hands, heads = (
            [Evidence(recording) for recording in CORPORA[name].read(root, "train")]
            for name in ("mrda", "interviews", "ami-hand", "ami-head")
        )
        self.gestures = hands + heads
        self.transcribed = as_recognisers_write(self.meetings)


def as_recognisers_write(meetings: Sequence[Evidence]) -> list[Evidence]:
    """The meetings as one stream with no speakers, and every third with its pauses absorbed into the words."""
    random = np.random.default_rng(SEED)
    serial = [drop_speakers(each.recording, lambda: max(0.0, random.uniform(-0.15, 0.3))) for each in meetings]
    return [Evidence(absorb_pauses(each) if number % 3 == 0 else each) for number, each in enumerate(serial)]


def merged_parts(from_meetings: Sequence[Part], from_transcribed: Sequence[Part]) -> tuple[Part, ...]:
    """The parts that need speakers from the meetings, and the others from the meetings as one stream.

    Pauses are shorter without speaker labels, since nobody's pause then spans another's turn.
    """
    parts = [*(part for part in from_meetings if "speakers" in needs(part.features)), *from_transcribed]
    return tuple(sorted(parts, key=lambda part: -len(part.features)))


def training(families: Sequence[str], **options: float | str) -> Training:
    return Training("acts", tuple(families), options, SEED, say)


def build_hmm(corpora: Corpora) -> HiddenEventModel:
    model = HiddenEventModel.fit(corpora.meetings, training(SPEECH))
    one_stream = HiddenEventModel.fit(corpora.transcribed, training(TIMING))
    model = replace(model, prosody=merged_parts(model.prosody, one_stream.prosody))
    model = model.extended(corpora.interviews, training(AUDIO))
    return model.extended(corpora.gestures, training(["gesture"], trees=1)).weighted(gesture_share=0.03)


def build_maxent(corpora: Corpora, hmm: HiddenEventModel) -> MaxEntModel:
    model = MaxEntModel.fit(corpora.meetings, training(SPEECH, posteriors="all", fallbacks="no", **MAXENT_WEIGHTS))
    speech = replace(hmm, gesture=()).weighted(**MAXENT_WEIGHTS)
    model = replace(model, hmm=speech, info=replace(model.info, threshold=MAXENT_THRESHOLD))
    return model.extended(corpora.gestures, training(["gesture"]))


def build_boost(corpora: Corpora) -> BoostedModel:
    model, one_stream = (
        BoostedModel.fit(examples, training([*SPEECH, "context"], rate=0.5))
        for examples in (corpora.meetings, corpora.transcribed)
    )
    model = replace(model, ensembles=merged_parts(model.ensembles, one_stream.ensembles))
    model = model.extended(corpora.interviews, training(AUDIO, rounds=100))
    return model.extended(corpora.gestures, training(["gesture"], rounds=30))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--output", type=Path, default=SHIPPED, help="(default: the package's own folder of models)")
    options = parser.parse_args()
    corpora = Corpora(options.corpora)
    hmm = build_hmm(corpora)
    for model in (hmm, build_maxent(corpora, hmm), build_boost(corpora)):
        path = options.output / f"{model.name}.model"
        model.store().save(path)
        say(f"wrote {path}, {path.stat().st_size / 1e6:.1f} MB")


if __name__ == "__main__":
    main()
