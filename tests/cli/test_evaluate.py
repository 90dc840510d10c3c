import csv
import io
import json

import numpy as np
import pytest
from builders import timed_words, voice, write_wav

from clausula.evaluation.baselines import MarksBaseline, PauseBaseline
from clausula.pipeline.trials import Trial, detector_named, trial_of
from clausula.records.recording import Recording
from clausula.segmenting.steps import Settings

SCRIPT = "we went home. | it was | late then. | so we ate. | you did not. |"
QUICK = ("--method", "boost", "--set", "rounds=5", "--set", "fallbacks=no")


def write_table(path, words):
    path.parent.mkdir(exist_ok=True)
    path.write_text("start,end,word\n" + "".join(f"{word.start},{word.end},{word.text}\n" for word in words))
    return path


@pytest.fixture
def folder(tmp_path):
    """Three recordings of 24 sentences, with a pause after each and six more pauses inside sentences."""
    for name in ("=one", "three", "two"):
        write_table(tmp_path / "talks" / f"{name}.csv", timed_words(" ".join([SCRIPT] * 6)))
    return tmp_path / "talks"


@pytest.fixture
def totals(cli):
    def run(*arguments):
        status, out, err = cli("evaluate", *arguments, "--totals", "--to", "json")
        assert status == 0, err
        return {row["model"]: row for row in json.loads(out)}

    return run


def test_two_files(cli, tmp_path):
    (tmp_path / "truth.txt").write_text("We went. It was late. So we ate.")
    (tmp_path / "found.txt").write_text("We went. It was late so. We ate.")
    scores, summary = cli("evaluate", tmp_path / "truth.txt", tmp_path / "found.txt").out.split("\n\n")
    assert [line.split()[:3] for line in scores.splitlines()] == [
        ["recording", "units", "f1"],
        ["truth.txt", "3", "66.7"],
        ["total", "3", "66.7"],
    ]
    assert summary.split()[-3:] == ["66.7", "37.5", "46.7"]  # F1, chance, and the reduction in error


def test_folders_of_results(cli, totals, folder, tmp_path):
    assert totals(folder, folder)[str(folder)]["f1"] == 100
    write_table(tmp_path / "few" / "two.csv", timed_words(SCRIPT))
    assert "has no result for =one" in cli("evaluate", folder, tmp_path / "few").err


def test_models_side_by_side(totals, folder):
    rows = totals(folder, "--model", "pause:0.5", "--model", "pause:2", "--model", "marks")
    short, long = rows["pause:0.5"], rows["pause:2"]
    assert (short["units"], short["precision"], short["recall"]) == (72, 80, 100)
    assert short["f1_low"] == short["f1_high"] == short["f1"]
    assert short["chance"] == pytest.approx(100 * 4 / 13)
    assert (long["better"], long["worse"], long["p"]) == (0, 51, pytest.approx(2**-50))
    assert rows["marks"]["f1"] == long["f1"]  # the reference's marks never reach a model


def test_csv_keeps_names_as_text_and_no_input_is_overwritten(cli, folder, tmp_path):
    assert cli("evaluate", folder, "--model", "pause:0.5", "-o", tmp_path / "scores.csv").status == 0
    rows = csv.DictReader(io.StringIO((tmp_path / "scores.csv").read_text()))
    assert [row["recording"] for row in rows] == ["'=one", "three", "two", "total"]
    assert "never overwritten" in cli("evaluate", folder, "--model", "pause:0.5", "-o", folder / "two.csv").err


def test_cross_validation_with_ablation(totals, folder):
    rows = totals(folder, *QUICK, "--folds", 3, "--repeats", 2, "--ablate", "--families", "lexical,pause,pitch")
    assert list(rows) == ["boost", "boost, only lexical", "boost, only pause"]
    assert (rows["boost"]["units"], rows["boost"]["f1"]) == (72, 100)
    assert rows["boost, only pause"]["f1"] < 95


def test_training_elsewhere_with_both_adaptations(totals, folder):
    rows = totals(folder / "two.csv", *QUICK, "--train", folder / "three.csv", "--normalise", "--adapt")
    assert list(rows) == ["boost", "boost, adapted", "boost, normalised", "boost, normalised, adapted"]
    assert {row["f1"] for row in rows.values()} == {100}


def test_the_pause_threshold_is_chosen_on_dev(totals, tmp_path):
    for split, pause in (("dev", 0.2), ("test", 2.0)):
        words = timed_words("we went. | it was. | so.", pause=pause)
        rows = [f"{word.text.strip('.')}|0|{word.start}|{word.end}|{'.' * ('.' in word.text)}" for word in words]
        for name, text in {
            f"splits/{split}.txt": split,
            "well-timed.txt": "dev test",
            f"calls/{split}.aligned.nlp": "\n".join(["token|speaker|ts|endTs|punctuation", *rows]),
        }.items():
            (tmp_path / "earnings22" / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / "earnings22" / name).write_text(text)
    assert list(totals("--corpus", "earnings22", "--data", tmp_path, "--model", "pause")) == ["pause:0.12"]


def test_pauses_in_audio_alone(totals, tmp_path):
    words = timed_words("we went home. | it was late. | so we ate.", start=0.5)
    write_table(tmp_path / "talk.csv", words)
    write_wav(tmp_path / "talk.wav", voice([(word.start, word.end - 0.15 * (word.text == "was")) for word in words], 5))
    rows = totals(tmp_path, "--words", "none", "--model", "pause:0.05", "--model", "pause")
    assert [(row["units"], row["f1"], row["chance"]) for row in rows.values()] == [(2, 80, None), (2, 100, None)]


def test_baselines_from_python():
    reference = Recording(tuple(timed_words("is it |? yes it is |")))
    heard = Trial(Recording(tuple(timed_words("Is it? Yes. It is."))), reference, by_machine=True)
    assert [gap.found for gap in heard.run(Settings(MarksBaseline()))] == [
        None,
        "question",
        "statement",
        None,
        "statement",
    ]
    starts_only = trial_of(reference, conditions=["starts-only"])
    assert 0.25 < detector_named("pause", lambda: [starts_only]).seconds < 1.05
    assert PauseBaseline(0.8).predict(trial_of(reference).evidence, "acts").boundary.tolist() == [0, 1, 0, 0, 1]


def test_nothing_is_learnt_at_an_unscored_gap():
    trial = trial_of(Recording(tuple(timed_words("a b | c d |"))))
    example = Trial(trial.given, trial.reference, unscored=frozenset({1, 3}), answers=trial.answers).example()
    assert list(map(np.ndarray.tolist, example.given.streams)) == [[0, 1], [2, 3]]
    assert not any(word.closes for word in trial.evidence.recording.words)


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("--folds 3", 2, "--folds needs --method"),
        ("--method boost", 2, "needs --folds or --train"),
        ("--method boost --folds 0", 2, "at least 2"),
        ("--method boost --train FOLDER", 2, "what it learnt from"),
        ("FOLDER --threshold 0.3", 2, "needs --model"),
        ("--corpus mrda", 2, "or --corpus"),
        ("--method boost --folds 4", 1, "there are 3"),
        ("--method guess --folds 2", 1, "not a method"),
        ("--model pause:-1", 1, "above zero"),
        ("--model nothing", 1, "no such model"),
        ("--model pause --words none", 1, "no audio"),
        ("--model pause:1 --condition no-times", 1, "needs word times"),
    ],
)
def test_refusals(cli, folder, arguments, status, message):
    outcome = cli("evaluate", folder, *(folder if part == "FOLDER" else part for part in arguments.split()))
    assert (outcome.status, outcome.out) == (status, "")
    assert message in outcome.err


def test_an_unlabelled_file_is_named(cli, folder):
    write_table(folder / "bare.csv", timed_words("no marks here"))
    assert "bare: has no units or sentence marks" in cli("evaluate", folder, "--model", "pause").err
