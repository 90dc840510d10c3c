"""`segment_many` gives what `segment` gives, whether or not it starts workers."""

import pickle
import shutil
import subprocess
import sys

import numpy as np
import pytest

import clausula
from clausula.batch import many
from clausula.batch.many import BatchError, segment_many
from clausula.records.errors import ClausulaError

WORDS = [("is", 0.5, 0.7), ("it", 0.7, 0.85), ("done", 0.85, 1.4)]
WHISPER = {"text": "Yes it is.", "segments": [{"start": 0, "end": 1, "text": "Yes it is."}]}
# No `__main__` guard, and a model whose class only the script knows.
SCRIPT = """
import os, signal
import numpy as np
from clausula.batch import many
from clausula.detectors.protocol import Prediction

class EveryWord:
    name, kinds = "every word", ("sentences",)

    def predict(self, evidence, kind, weigh_marks=False):
        if evidence.recording.words[0].text == "die":
            os.kill(os.getpid(), signal.SIGKILL)
        return Prediction(np.ones(len(evidence.recording.words)))

print("started")
many._SECONDS_WORTH_WORKERS = 0
try:
    many.segment_many(texts=["one", "die", "one two three", "one two"], model=EveryWord(), language="en", jobs=2)
except many.BatchError as error:
    print([result and len(result.units) for result in error.results], error.failures)
"""


@pytest.fixture
def no_workers(monkeypatch):
    monkeypatch.setattr(subprocess, "Popen", None)


def test_every_kind_of_source_comes_back_in_order(examples, no_workers):
    table, sound = examples / "conversation.csv", examples / "conversation.opus"
    silence = (np.zeros(32_000), 16_000)
    sources = [WORDS, (table, str(sound)), WHISPER, ["hello", "there"], WORDS[:2], iter(WORDS), (WORDS, silence)]
    expected = [(WORDS,), (table, sound), (WHISPER,), (["hello", "there"],), (WORDS[:2],), (WORDS,), (WORDS, silence)]
    assert [result.units for result in segment_many(sources, units="acts")] == [
        clausula.segment(*arguments, units="acts").units for arguments in expected
    ]
    assert segment_many([]) == []


def test_a_folder_gives_its_recordings_by_name(examples, tmp_path, no_workers):
    shutil.copy(examples / "conversation.csv", tmp_path / "b.csv")
    (tmp_path / "b.rttm").write_text("SPEAKER b 1 0 60 <NA> <NA> cy <NA> <NA>\n")
    (tmp_path / "a.txt").write_text("It is done.")
    first, second = segment_many(tmp_path)
    assert (first.inputs, first.units[0].text) == ((tmp_path / "a.txt",), "It is done.")
    assert {unit.speaker for unit in second.units} == {"cy"}
    with pytest.raises(ClausulaError, match="never overwritten"):
        first.save(tmp_path / "a.txt")


def test_a_failure_names_its_item_and_keeps_the_other_results(no_workers):
    with pytest.raises(BatchError, match=r"^absent.json: no such file.*\(2 of 3 failed") as caught:
        segment_many(["absent.json", WORDS, [object()]])
    error = pickle.loads(pickle.dumps(caught.value))
    assert [result and len(result.units) for result in error.results] == [None, 1, None]
    assert error.failures[2].startswith("sources[2]: word 0")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({}, "either"),
        ({"sources": [WORDS], "texts": ["a"]}, "either"),
        ({"sources": WHISPER}, "sources must be a string, a path or a list"),
        ({"sources": b"talks"}, "a folder or a list"),
        ({"texts": "one text"}, "list of strings"),
        ({"texts": ["a", None]}, r"texts\[1\] must be a string"),
        ({"texts": ["a"], "jobs": 0}, "at least 1"),
        ({"texts": ["a"], "units": "words"}, "^units must be"),
    ],
)
def test_wrong_arguments_are_refused_at_once(arguments, cause):
    with pytest.raises(ClausulaError, match=cause):
        segment_many(**arguments)


def test_workers_give_the_same_results(monkeypatch):
    texts = ["is it done yes it is", "", "It is. Good."]
    monkeypatch.setattr(many, "_SECONDS_WORTH_WORKERS", 0)
    found = segment_many(texts=texts, jobs=2)
    assert [result.render() for result in found] == [clausula.segment(text=text).render() for text in texts]


def test_an_unguarded_script_runs_once_and_a_killed_worker_costs_one_item(tmp_path):
    (tmp_path / "script.py").write_text(SCRIPT)
    run = subprocess.run([sys.executable, tmp_path / "script.py"], capture_output=True, text=True, check=True)
    assert run.stdout.startswith("started\n[1, None, 3, 2] {1: 'texts[1]: its worker was killed by signal 9")
