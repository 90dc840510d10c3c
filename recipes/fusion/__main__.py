"""Rebuild the default model's second stage: python -m recipes.fusion CORPORA WORK. Run it again to resume."""

import argparse
import pickle
from collections.abc import Callable
from pathlib import Path
from typing import Any

from clausula.detectors.default.fusion import Calibration, Fusion, situation
from clausula.detectors.default.tagging import TAGGERS, shipped_tagger
from clausula.detectors.storage import SHIPPED, Stored
from clausula.formats.files import replacing
from recipes.fusion.calibrating import calibrate, gesture_weights
from recipes.fusion.examples import Example, all_examples
from recipes.fusion.fitting import fit_with_threshold, general_weights, is_wordless, question_weights
from recipes.hub import revisions


def kept(path: Path, compute: Callable[[], Any]) -> Any:
    """The result of a slow step, which a rerun finds in `path`."""
    if not path.exists():
        result = compute()
        with replacing(path) as partial:
            partial.write_bytes(pickle.dumps(result))
    return pickle.loads(path.read_bytes())


def fit(examples: list[Example], calibrations: dict[str, Calibration]) -> tuple:
    """The general weights, the interview trees, the weights for questions, and the trees for audio alone."""
    with_words = [example for example in examples if not is_wordless(example)]
    trees = fit_with_threshold([example for example in with_words if example.corpus == "interviews"], calibrations)
    sound = fit_with_threshold([example for example in examples if is_wordless(example)], calibrations).stored("sound")
    return general_weights(with_words, calibrations), trees, question_weights(with_words), sound


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("corpora", type=Path, help="the folder that holds the corpora")
    parser.add_argument("work", type=Path, help="a folder for what is measured")
    parser.add_argument("--whisper", default="openai/whisper-base", help="the recogniser whose marks are learnt from")
    parser.add_argument("--output", type=Path, default=SHIPPED / "fusion.model", help="where to write the model")
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)

    checksums = {name: shipped_tagger(name).checksum for name in TAGGERS}
    # What is measured depends on a tagger, so each has a folder named for its weights.
    english, multilingual = (options.work / checksums[name][:12] for name in TAGGERS)

    calibrations, act_types = kept(english / "calibration", lambda: calibrate(options.corpora, "english"))
    timed_acts = calibrations[situation("english", "acts", is_timed=True)]
    gestures = kept(english / "gestures", lambda: gesture_weights(options.corpora, timed_acts))
    general, trees, questions, sound = kept(
        english / "fitted", lambda: fit(all_examples(options.corpora, english, options.whisper), calibrations)
    )
    calibrations |= kept(multilingual / "calibration", lambda: calibrate(options.corpora, "multilingual"))[0]

    sources = revisions(options.whisper)
    stored = Fusion(checksums, sources, calibrations, act_types, general, trees, questions, gestures).stored()
    print(f"general {general}\ntypes {act_types}\nquestions {questions}\ngestures {gestures}")
    Stored("fusion", stored.settings | sound.settings, stored.arrays | sound.arrays).save(options.output)


if __name__ == "__main__":
    main()
