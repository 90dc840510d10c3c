"""Rebuild the default model's second stage: python -m recipes.fusion CORPORA WORK. Run it again to resume."""

import argparse
import pickle
from pathlib import Path

from clausula.detectors.default.fusion import Fusion
from clausula.detectors.storage import SHIPPED, Stored
from recipes.fusion.calibrating import calibrate, gesture_weights
from recipes.fusion.examples import all_examples
from recipes.fusion.fitting import fit_with_threshold, general_weights, is_wordless, question_weights


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("corpora", type=Path, help="the folder that holds the corpora")
    parser.add_argument("work", type=Path, help="a folder for what is measured; empty it when the tagger changes")
    parser.add_argument("--whisper", default="base", help="whisper-base for faster-whisper, by name or folder")
    parser.add_argument("--output", type=Path, default=SHIPPED / "fusion.model", help="where to write the model")
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)

    kept = options.work / "calibration"
    if not kept.exists():
        calibrations, act_types = calibrate(options.corpora)
        gestures = gesture_weights(options.corpora, calibrations["acts, timed"])
        kept.write_bytes(pickle.dumps((calibrations, act_types, gestures)))
    calibrations, act_types, gestures = pickle.loads(kept.read_bytes())

    examples = all_examples(options.corpora, options.work, options.whisper)
    with_words = [example for example in examples if not is_wordless(example)]
    interviews = [example for example in with_words if example.corpus == "interviews" and "unread" not in example.form]
    general, trees = general_weights(with_words, calibrations), fit_with_threshold(interviews, calibrations)
    fusion = Fusion(calibrations, act_types, general, trees, question_weights(with_words), gestures)
    sound = fit_with_threshold([example for example in examples if is_wordless(example)], calibrations).stored("sound")
    print(f"general {general}\ntypes {act_types}\nquestions {fusion.question}\ngestures {gestures}")
    stored = fusion.stored()
    Stored("fusion", stored.settings | sound.settings, stored.arrays | sound.arrays).save(options.output)


if __name__ == "__main__":
    main()
