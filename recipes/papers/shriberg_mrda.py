"""Shriberg et al.'s Tables 3 and 4 on MRDA for the features that need no audio, and the shipped models' scores.

python -m recipes.papers.shriberg_mrda CORPORA [--part families|pauses|shipped] [--split dev]
"""

import argparse
from collections.abc import Sequence
from pathlib import Path

from clausula.cli.display import Row, say, table
from clausula.detectors.papers.gaps import features_of
from clausula.detectors.papers.hmm import load_hmm
from clausula.detectors.protocol import Training
from clausula.detectors.registry import load_model
from clausula.evaluation.chance import boundary_rate
from clausula.evaluation.distributions import PauseRate, Sample, pause_rates
from clausula.pipeline.experiments import Experiment, Method, Results
from clausula.pipeline.trials import Trial, corpus_trials
from recipes.papers.styles import show, without_features

PROSODY = ("duration", "turn", "pause")
FEATURE_SETS = {
    **{family: (family,) for family in PROSODY},
    "all prosody": PROSODY,
    "lexical": ("lexical",),
    "combination": (*PROSODY, "lexical"),
}
SCORES = ("model", "units", "f1", "f1_low", "f1_high")
CONDITIONS = ("pauses-absorbed", "no-speakers", "no-times")
# The paper has one binary turn feature, and no duration that includes the pause.
NOT_IN_THE_PAPER = {"start_to_start", *features_of(["turn"])} - {"turn"}


def by_family(train: Sequence[Trial], test: Sequence[Trial]) -> None:
    train, test = (without_features(trials, NOT_IN_THE_PAPER) for trials in (train, test))
    results: Results = {}
    at_one_half: Results = {}
    for name, families in FEATURE_SETS.items():
        say(f"training on {name}")
        model = Method("boost", name, Training("acts", families, {"fallbacks": "no"})).fit(train)
        results |= Experiment(test).run(model, name)
        at_one_half |= Experiment(test, threshold=0.5).run(model, name)
    rate = boundary_rate(trial.reference for trial in train)
    show("Table 3", results, (*SCORES, "chance", "error_reduction"), rate)
    show("Table 3, with a threshold of 0.5", at_one_half, SCORES)


def with_percentages(rate: PauseRate) -> Row:
    return rate._asdict() | {
        "boundaries %": 100 * rate.boundaries_with_pause / rate.boundaries,
        "non-boundaries %": 100 * rate.non_boundaries_with_pause / rate.non_boundaries,
    }


def shipped(root: Path, split: str) -> None:
    """Sign tests are against the first row, the hmm."""
    hmm = load_hmm("hmm")
    models = {
        "hmm": hmm,
        "hmm, language model alone": hmm.weighted(mapw=0),
        "hmm, prosody alone": hmm.weighted(lmw=0),
        "maxent": load_model("maxent"),
        "boost": load_model("boost"),
    }
    for conditions in ((), *([condition] for condition in CONDITIONS)):
        experiment = Experiment(list(corpus_trials("mrda", root, split, conditions=conditions)))
        results: Results = {}
        for name, model in models.items():
            if not conditions or "alone" not in name:
                results |= experiment.run(model, name)
        show(", ".join(["Shipped models", *conditions]), results, (*SCORES, "nist", "better", "worse", "p"))


def main() -> None:
    parts = ("families", "pauses", "shipped")
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--part", action="append", choices=parts, help="(default: all three)")
    parser.add_argument("--split", choices=("dev", "test"), default="test")
    options = parser.parse_args()
    root, wanted = options.corpora, options.part or parts
    if "families" in wanted:
        by_family(*(list(corpus_trials("mrda", root, split)) for split in ("train", options.split)))
    if "pauses" in wanted:
        sample = Sample.of("mrda", (trial.example() for trial in corpus_trials("mrda", root, "all")))
        print(f"Table 4\n{table(list(map(with_percentages, pause_rates(sample))))}", flush=True)
    if "shipped" in wanted:
        shipped(root, options.split)


if __name__ == "__main__":
    main()
