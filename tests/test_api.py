"""The library does what the commands do."""

import doctest
import inspect
import json
import pickle
import re
import subprocess
import sys

import numpy as np
import pytest
from builders import RATE, timed_words, voice

import clausula
from clausula import ClausulaError

TEXT = "Red green blue. Is it green? Green red. Blue blue red green. " * 12
NEW = "red green blue is it green green red blue blue red green"
QUICK = {"method": "boost", "settings": {"rounds": 60, "fallbacks": False}}
FUNCTIONS = [name for name in clausula.__all__ if name.islower()]


@pytest.fixture(scope="module")
def model():
    return clausula.train(clausula.segment(text=TEXT), **QUICK)


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "truth").mkdir()
    (tmp_path / "truth" / "a.txt").write_text("We went. It was late. So we ate.")
    (tmp_path / "truth" / "b.txt").write_text("Is it? Yes it is.")
    return tmp_path / "truth"


def lengths(units):
    return [len(unit.words) for unit in units]


def test_every_name_is_there_and_importing_loads_no_numpy():
    assert all(getattr(clausula, name).__name__ == name for name in clausula.__all__)
    assert all(pickle.loads(pickle.dumps(getattr(clausula, name))) is getattr(clausula, name) for name in FUNCTIONS)
    code = "import sys, clausula; clausula.ClausulaError; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_a_type_checker_knows_every_name_and_flags_a_misspelt_one(tmp_path):
    api = pytest.importorskip("mypy.api")
    program = tmp_path / "program.py"
    program.write_text("\n".join(["import clausula", *(f"clausula.{name}" for name in (*clausula.__all__, "segmnet"))]))
    options = ["--config-file=", "--follow-imports=skip", "--ignore-missing-imports", f"--cache-dir={tmp_path}"]
    errors = [line for line in api.run([*options, str(program), clausula.__file__])[0].splitlines() if "error:" in line]
    assert len(errors) == 1
    assert 'has no attribute "segmnet"' in errors[0]


@pytest.mark.parametrize("name", [name for name in FUNCTIONS if ">>>" in getattr(clausula, name).__doc__])
def test_the_docstrings_example_is_true(name):
    example = doctest.DocTestParser().get_doctest(
        getattr(clausula, name).__doc__, {"clausula": clausula}, name, None, 0
    )
    outcome = doctest.DocTestRunner().run(example)
    assert outcome.attempted
    assert not outcome.failed


@pytest.mark.parametrize("name", FUNCTIONS)
def test_every_argument_refuses_a_value_of_no_use(name):
    function = getattr(clausula, name)
    parameters = inspect.signature(function).parameters.values()
    samples = {"samples": np.zeros(100), "sample_rate": RATE} if name == "track_pitch" else {}
    for parameter in parameters:
        with pytest.raises(ClausulaError, match=rf"^({parameter.name} must be|cannot segment) .*1j"):
            if parameter.kind is parameter.VAR_POSITIONAL:
                function("talk.txt", 1j)
            else:
                function(**samples | {parameter.name: 1j})


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"text": b"x"}, "text must be a string, not b'x'"),
        ({"units": 3}, "units must be one of sentences, acts, not 3"),
        ({"units": np.zeros((2, 2))}, "units must be one of"),
        ({"language": 3}, "language must be a string"),
        ({"tiers": 5}, "tiers must be a list of strings, not 5"),
        ({"tiers": (tier for tier in ["A", 5])}, r"tiers\[1\] must be a string, not 5"),
        ({"threshold": "a"}, "threshold must be a number"),
        ({"threshold": True}, "threshold must be a number"),
        ({"adapt": "no"}, "adapt must be True or False"),
        ({"model": None}, "model must be a string, a path or a trained model, not None"),
        ({"speakers": 3}, "speakers must be a string or a path"),
        ({"audio": 3}, r"audio must be a string, a path, an array or \(an array, a number\)"),
        ({"audio": (np.zeros(9), "x")}, "audio must be"),
        ({"audio": np.zeros(9), "sample_rate": "x"}, "sample_rate must be a number"),
    ],
)
def test_a_wrong_type_is_named_in_one_line(arguments, message):
    with pytest.raises(ClausulaError, match=message) as caught:
        clausula.segment(**{"text": "a"} | arguments)
    assert "\n" not in str(caught.value)


def test_a_stream_and_a_results_methods_check_their_arguments_too():
    result = clausula.segment(text="Yes.")
    for call, arguments in (
        (clausula.Stream, {"model": None}),
        (clausula.Stream, {"language": 3}),
        (result.save, {"path": 3}),
        (result.render, {"lines": "two"}),
        (result.save_clips, {"folder": None}),
    ):
        with pytest.raises(ClausulaError, match=f"^{next(iter(arguments))} must be"):
            call(**arguments)


def test_one_name_stands_for_a_list_of_them(tmp_path):
    clausula.segment(timed_words("is it |", "A") + timed_words("yes |", "B", start=2)).save(tmp_path / "a.TextGrid")
    tier = re.search(r'name = "(B.*word.*)"', (tmp_path / "a.TextGrid").read_text("utf-8"))[1]
    assert clausula.features(tmp_path / "a.TextGrid", tiers=tier)["word"] == ["yes"]


def test_numpys_numbers_and_lists_of_samples_are_taken():
    samples = voice([(0, 0.5)], 0.5)
    words = [("yes", 0.0, 0.4)]
    assert clausula.segment(words, samples.tolist(), sample_rate=np.int64(RATE), threshold=np.float32(0.5)).units
    assert isinstance(clausula.track_pitch(samples, np.int32(RATE)), clausula.Pitch)


@pytest.mark.parametrize("library", ["pandas", "polars"])
def test_features_become_a_data_frame_with_what_is_missing_missing(library):
    words = [("is", 0, 1), ("it", 1, 1.25), ("so", 2, 2.5), ("so", None, None)]
    table = clausula.features(words)
    frame = pytest.importorskip(library).DataFrame(table)
    missing = {name: list(frame[name].isna() if library == "pandas" else frame[name].is_null()) for name in table}
    assert (list(frame.columns), len(frame)) == (list(table), 4)
    assert list(frame["pause"])[:2] == [0, 0.75]
    assert missing["pause"] == [False, False, True, True]
    assert missing["start"] == [False, False, False, True]
    assert all(missing["speaker"] + missing["boundary"] + missing["pitch_word_last"])
    assert library == "polars" or frame["pitch_word_last"].dtype == float
    assert len(pytest.importorskip(library).DataFrame(clausula.features([]))) == 0


@pytest.mark.parametrize("ending", ["csv", "parquet"])
def test_features_are_saved_as_the_command_saves_them(cli, examples, tmp_path, ending):
    source = tmp_path / "talk.csv"
    source.write_bytes((examples / "conversation.csv").read_bytes())
    table = clausula.features(source)
    table.save(tmp_path / f"library.{ending}")
    assert cli("features", source, "-o", tmp_path / f"command.{ending}").status == 0
    assert (tmp_path / f"library.{ending}").read_bytes() == (tmp_path / f"command.{ending}").read_bytes()
    with pytest.raises(ClausulaError, match="never overwritten"):
        table.save(source)


def test_a_trained_model_is_taken_wherever_a_name_is(model):
    assert lengths(clausula.segment(text=NEW, model=model).units) == [3, 3, 2, 4]
    stream = clausula.Stream(model=pickle.loads(pickle.dumps(model)))
    assert lengths(stream.extend(NEW.split()) + stream.flush()) == [3, 3, 2, 4]
    assert isinstance(stream.outlook(), clausula.Outlook)
    assert lengths(clausula.segment_many(texts=iter([NEW]), model=model)[0].units) == [3, 3, 2, 4]
    assert clausula.evaluate(clausula.segment(text=TEXT), model=model).f1 == 100
    assert model.features_used()[0].family == "lexical"


def test_a_model_is_the_one_that_the_command_trains_from_the_saved_result(cli, model, tmp_path):
    clausula.segment(text=TEXT).save(tmp_path / "talk.json")
    settings = ("--set", "rounds=60", "--set", "fallbacks=no")
    assert cli("train", "--method", "boost", tmp_path / "talk.json", *settings, "-o", tmp_path / "theirs").status == 0
    model.save(str(tmp_path / "ours"))
    assert (tmp_path / "ours").read_bytes() == (tmp_path / "theirs").read_bytes()
    adapted = (clausula.segment(text=NEW, model=each, adapt=True) for each in (model, tmp_path / "theirs"))
    assert len({result.units[0].probabilities for result in adapted}) == 1


def test_a_result_brings_its_audio_to_training():
    words = timed_words("we went home | it was late | " * 2)
    result = clausula.segment(words, (voice([word[1:3] for word in words], 7), RATE))
    lines = []
    clausula.train(result, method="boost", families="pause", settings={"rounds": 2}, progress=lines.append)
    assert lines[1:3] == ["12 words and 4 sentences in 1 recording", "listening to result 1 (1 of 1)"]


def test_nothing_is_saved_over_an_input(folder):
    for saved in (clausula.train(folder.glob("*.txt"), **QUICK), clausula.evaluate(folder, folder)):
        with pytest.raises(ClausulaError, match="never overwritten"):
            saved.save(folder / "a.txt")
        with pytest.raises(ClausulaError, match="path must be"):
            saved.save(3)


def test_results_in_memory_pair_with_a_folder_by_stem_and_with_a_list_in_order(folder, tmp_path):
    (tmp_path / "a.txt").write_text("We went. It was late so we ate.")
    a, b = clausula.segment(tmp_path / "a.txt"), clausula.segment(folder / "b.txt")
    by_stem, in_order = clausula.evaluate(folder, [b, a]), clausula.evaluate(sorted(folder.iterdir()), [a, b])
    assert by_stem.rows == in_order.rows
    assert [(row["recording"], row["recall"]) for row in by_stem.rows[1:]] == [("b", 100), ("total", 80)]
    assert (by_stem.precision, by_stem.recall, by_stem.nist, by_stem.dser) == (100, 80, 20, 40)
    for results, message in (([a], "no result for b"), ([a, a], "must differ"), ([], "is empty")):
        with pytest.raises(ClausulaError, match=message):
            clausula.evaluate(folder, results)
    with pytest.raises(ClausulaError, match="hold 1 and 2"):
        clausula.evaluate(folder / "a.txt", [a, b])


def test_scores_are_those_that_the_command_prints(cli, folder, tmp_path):
    scores = clausula.evaluate(folder, model=["marks", "default"])
    scores.save(tmp_path / "scores.json")
    printed = cli("evaluate", folder, "--model", "marks", "--model", "default", "--to", "json").out
    assert scores.rows == json.loads(printed) == json.loads((tmp_path / "scores.json").read_text())
    assert list(pytest.importorskip("pandas").DataFrame(scores.rows)["recording"]) == ["a", "b", "total"] * 2


def test_of_several_models_one_is_picked_by_name(model):
    other = clausula.train(clausula.segment(text="One two. Three. " * 9), **QUICK)
    scores = clausula.evaluate(clausula.segment(text=TEXT), model=[model, other])
    assert scores.models == ["boost", "boost 2"]
    assert scores["boost"].f1 == 100 > scores["boost 2"].f1
    with pytest.raises(ClausulaError, match=r"scores\['boost'\]\.f1"):
        _ = scores.f1


def test_a_method_is_cross_validated_on_results():
    results = [clausula.segment(text=TEXT) for _ in range(2)]
    scores = clausula.evaluate(results, folds=2, **QUICK)
    assert ([row["recording"] for row in scores.rows], scores.f1) == (["result 1", "result 2", "total"], 100)


def test_the_encoding_reaches_labelled_files(cli, tmp_path):
    path = tmp_path / "talk.txt"
    path.write_bytes("Да. Нет. Да.".encode("mac_cyrillic"))
    found = clausula.segment(text="Да. Нет. Да.")
    assert clausula.evaluate(path, found, encoding="mac_cyrillic").f1 == 100
    assert "nonsense" in cli("train", path, "--encoding", "nonsense", "-o", tmp_path / "m").err


@pytest.mark.parametrize(
    ("function", "arguments", "message"),
    [
        ("train", {"split": "dev"}, "split= needs corpus="),
        ("train", {"base": "hmm"}, "base= need method= hmm"),
        ("train", {"method": "guess"}, "not a method"),
        ("train", {"method": "boost", "settings": {"rounds": None}}, "settings must be"),
        ("evaluate", {"folds": 0}, "folds= needs method="),
        ("evaluate", {"condition": "no-words"}, "condition= must be among"),
    ],
)
def test_mistakes_are_worded_for_python(folder, function, arguments, message):
    with pytest.raises(ClausulaError, match=message):
        getattr(clausula, function)(folder, **arguments)


def test_compare_takes_results_and_saves_a_page_with_its_numbers(tmp_path):
    talks = [clausula.segment(timed_words("we went home | it was late | " * 6, pause=pause)) for pause in (0.5, 0)]
    report = clausula.compare(*talks)
    pauses = {row["corpus"]: row["D"] for row in report.best_features if row["family"] == "pause"}
    assert pauses["corpus 1"] == 1 > pauses.get("corpus 2", 0)
    page, numbers = report.save(tmp_path / "page.html")
    assert "corpus 2" in page.read_text("utf-8")
    assert len(numbers.read_text("utf-8").splitlines()) == len(report.rows) + 1
