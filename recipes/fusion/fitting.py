"""The trees for interviews and for audio alone, and the weights for cues in general and for questions."""

import numpy as np

from clausula.detectors.default.fusion import Calibration, situation
from clausula.detectors.default.fusion_table import correctable_gaps, general_cues, question_cues
from clausula.detectors.default.named_forest import NamedForest, as_table
from clausula.learning.folds import assign_folds
from clausula.learning.logistic import fit_logistic
from clausula.learning.odds import logit, sigmoid
from recipes.fusion.boosting import boost
from recipes.fusion.calibrating import best_threshold, f1
from recipes.fusion.examples import Example

ROUNDS = 600
FOLDS = 3
# There is a third as much read speech as interviews, so it counts for more.
CORPUS_WEIGHTS = {"interviews": 1.0, "librispeech": 2.0}
RISING = (
    "odds",
    "mark",
    "next_capital",
    "pause_after",
    "stretch_pause",
    "break_length",
    "break_silence",
    "break_over_usual",
    "voice_shift_15",
    "voice_shift_phrase",
)


def is_wordless(example: Example) -> bool:
    return example.form.startswith("sound")


def starting_odds(example: Example, calibrations: dict[str, Calibration]) -> np.ndarray:
    if is_wordless(example):
        return np.zeros(len(example.counts))
    calibration = calibrations[situation("english", "sentences", is_timed=True)]
    return logit(calibration(sigmoid(example.cues["odds"].astype(np.float64))))


def corrected_rows(example: Example) -> np.ndarray:
    return np.ones(len(example.counts), dtype=bool) if is_wordless(example) else correctable_gaps(example.cues)


def fit_trees(
    examples: list[Example], calibrations: dict[str, Calibration], columns: tuple[str, ...] = (), rounds: int = ROUNDS
) -> NamedForest:
    columns = columns or tuple(dict.fromkeys(name for example in examples for name in example.cues))
    rows = [example.counts & corrected_rows(example) for example in examples]

    def gathered(values) -> np.ndarray:
        return np.concatenate([values(example)[own] for example, own in zip(examples, rows, strict=True)])

    forest = boost(
        np.vstack([as_table(example.cues, columns, own) for example, own in zip(examples, rows, strict=True)]),
        gathered(lambda example: example.ends),
        gathered(lambda example: np.full(len(example.counts), CORPUS_WEIGHTS[example.corpus])),
        gathered(lambda example: starting_odds(example, calibrations)),
        rounds=rounds,
        rising=[name in RISING for name in columns],
    )
    return NamedForest(columns, forest, 0.5)


def probabilities(trees: NamedForest, example: Example, calibrations: dict[str, Calibration]) -> np.ndarray:
    odds, rows = starting_odds(example, calibrations), corrected_rows(example)
    odds[rows] += trees.log_odds(example.cues, rows)
    return sigmoid(odds)


def fit_with_threshold(examples: list[Example], calibrations: dict[str, Calibration]) -> NamedForest:
    """Trees from the train split. The threshold is chosen on dev and on train's people held out in turn."""
    train = [example for example in examples if example.split == "train"]
    people = sorted({(example.corpus, example.name.partition("-")[0]) for example in train})
    fold_of = dict(zip((person for _, person in people), assign_folds(np.arange(len(people)), FOLDS), strict=True))
    folds = [fold_of.get(example.name.partition("-")[0], FOLDS) for example in examples]
    cases: dict[tuple[str, str], list] = {}
    for fold in range(FOLDS + 1):
        trees = fit_trees(
            [example for example, own in zip(examples, folds, strict=True) if own not in (fold, FOLDS)], calibrations
        )
        for example in (example for example, own in zip(examples, folds, strict=True) if own == fold):
            columns = (
                probabilities(trees, example, calibrations),
                sigmoid(starting_odds(example, calibrations)),
                example.ends,
            )
            cases.setdefault((example.corpus, example.form), []).append([column[example.counts] for column in columns])
    pooled = {name: [np.concatenate(column) for column in zip(*parts, strict=True)] for name, parts in cases.items()}
    everything = [np.concatenate(column) for column in zip(*pooled.values(), strict=True)]
    threshold = best_threshold([(everything[0], everything[2])])
    for (corpus, form), (fused, alone, ends) in sorted(pooled.items()):
        before = (
            ""
            if form.startswith("sound")
            else f" (tagger alone {f1(alone >= best_threshold([(alone, ends)]), ends):.1f})"
        )
        print(f"{corpus}, {form}: held-out F1 {f1(fused >= threshold, ends):.1f}{before}")
    print(f"threshold {threshold}", flush=True)
    return NamedForest(trees.columns, trees.forest, threshold)


def general_weights(examples: list[Example], calibrations: dict[str, Calibration]) -> dict[str, float]:
    """What sound and marks add in any speech.

    The two corpora agree only loosely on sound, so it gets half of their mean weight. Marks get their weight in read
    speech, since the interviews' transcriber overrules even good ones by habit.
    """
    train = [example for example in examples if example.split == "train"]
    talk, read = (_corpus_weights([e for e in train if e.corpus == corpus], calibrations) for corpus in CORPUS_WEIGHTS)
    return {name: round(read[name] if "mark" in name else (talk[name] + read[name]) / 4, 3) for name in talk}


def _corpus_weights(examples: list[Example], calibrations: dict[str, Calibration]) -> dict[str, float]:
    """The corpus's own habits are first taken up by trees over the tagger's cues alone, which are then thrown away."""
    tables = [general_cues(example.cues, sigmoid(starting_odds(example, calibrations))) for example in examples]
    names = tuple(dict.fromkeys(name for table in tables for name in table))
    unheard = tuple(name for name in examples[0].cues if all(name in example.cues for example in examples))
    habits = fit_trees(examples, calibrations, unheard, rounds=20)
    blocks, answers = [], []
    for example, table in zip(examples, tables, strict=True):
        rows = example.counts & corrected_rows(example)
        odds = logit(probabilities(habits, example, calibrations))[rows]
        intercepts = np.tile([1.0, "mark" in example.cues], (len(odds), 1))
        blocks.append(np.column_stack([intercepts, odds, np.nan_to_num(as_table(table, names, rows))]))
        answers.append(example.ends[rows])
    return dict(zip(names, fit_logistic(np.vstack(blocks), np.concatenate(answers))[3:].tolist(), strict=True))


def question_weights(examples: list[Example]) -> dict[str, float]:
    """What final pitch adds to the tagger's odds of a question.

    Each corpus has its own intercept, which is dropped: two in five of the interviews' sentences are questions.
    """
    train = [example for example in examples if example.split == "train"]
    names = tuple(dict.fromkeys(name for example in train for name in question_cues(example.cues)))
    tables, answers = [], []
    for example in train:
        rows = example.counts & example.ends
        own = [np.full(rows.sum(), float(example.corpus == corpus)) for corpus in CORPUS_WEIGHTS]
        cues = np.nan_to_num(as_table(question_cues(example.cues), names, rows))
        tables.append(np.column_stack([*own, example.cues["question_odds"][rows], cues]))
        answers.append(example.endings[rows] == "question")
    scale, *weights = fit_logistic(np.vstack(tables), np.concatenate(answers))[len(CORPUS_WEIGHTS) :].tolist()
    return {name: round(weight / scale, 3) for name, weight in zip(names, weights, strict=True)}
