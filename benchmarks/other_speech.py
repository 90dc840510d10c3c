"""Whether what the default model learnt from interviews holds for other speech.

python -m benchmarks.other_speech CORPORA WORK
"""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np

from clausula.cli.display import table
from clausula.corpora.catalogue import CORPORA
from clausula.detectors.registry import load_model
from clausula.evaluation.scores import Tally, tally
from clausula.pipeline.trials import Trial, corpus_trials, detector_named
from clausula.segmenting.steps import Settings
from recipes.fusion.examples import TRAINING_READERS
from recipes.fusion.whisper_words import heard_by_whisper

ENGLISH = ("ami-clips", "accents", "librispeech")
RESAMPLES = 2000


def held_out(corpus: str, root: Path, work: Path, words: str | None = None) -> list[Trial]:
    trials = corpus_trials(corpus, root, "test", words=words, cache=work)
    return [trial for trial in trials if CORPORA[corpus].person(trial.reference.name) not in TRAINING_READERS]


def f1(outcomes: np.ndarray) -> np.ndarray:
    hits, insertions, deletions = np.moveaxis(outcomes.sum(axis=-2), -1, 0)
    return 200 * hits / (2 * hits + insertions + deletions)


def rows_for(question: str, pairs: dict[str, list[tuple[Tally, Tally]]]) -> list[dict]:
    """Each corpus and all pooled: both F1 scores, and the 95% interval of their difference over recordings."""
    rows = []
    for corpus, scored in (pairs | {"pooled": [pair for own in pairs.values() for pair in own]}).items():
        outcomes = np.array([[side.outcomes() for side in pair] for pair in scored]).transpose(1, 0, 2)
        drawn = f1(outcomes[:, np.random.default_rng(0).integers(len(scored), size=(RESAMPLES, len(scored)))])
        low, high = np.nanquantile(drawn[0] - drawn[1], [0.025, 0.975]).tolist()
        ours, other = f1(outcomes).tolist()
        ends = int(outcomes[0][:, [0, 2]].sum())
        rows.append(
            {"check": question, "corpus": corpus, "ends": ends, "f1": ours, "other": other, "low": low, "high": high}
        )
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path, help="the folder that holds the corpora")
    parser.add_argument("work", type=Path, help="a folder in which to keep alignments and Whisper's words")
    parser.add_argument("--whisper", default="openai/whisper-base", help="the recogniser whose marks are weighed")
    options = parser.parse_args()
    root, work, default = options.corpora, options.work, Settings(load_model("default"))
    pause = Settings(detector_named("pause", lambda: corpus_trials("interviews", root, "dev", words="none")))

    def with_and_without_audio(trial: Trial) -> tuple[Tally, Tally]:
        deaf = replace(trial, given=replace(trial.given, audio=None))
        return tally(trial.run(default)), tally(deaf.run(default))

    def weighed_and_kept(trial: Trial) -> tuple[Tally, Tally]:
        heard = replace(trial, given=heard_by_whisper(trial.reference, options.whisper, work), by_machine=True)
        return tally(heard.run(default)), tally(heard.run(replace(default, punctuation="keep")))

    def trees_and_threshold(trial: Trial) -> tuple[Tally, Tally]:
        return tally(trial.run(default)), tally(trial.run(pause))

    rows = []
    for question, score, corpora, words in (
        ("audio added, against none", with_and_without_audio, (*ENGLISH, "multicast"), None),
        ("Whisper's marks weighed, against kept", weighed_and_kept, ENGLISH, None),
        (f"audio alone, against {pause.detector.name}", trees_and_threshold, (*ENGLISH, "multicast"), "none"),
    ):
        rows += rows_for(question, {name: list(map(score, held_out(name, root, work, words))) for name in corpora})
    print(table(rows), end="")


if __name__ == "__main__":
    main()
