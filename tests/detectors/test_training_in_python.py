"""Training through the modules themselves, exactly as the manual of release 0.1.0 showed it."""

import shutil
from pathlib import Path

import clausula
from clausula.cues.evidence import Evidence
from clausula.detectors.protocol import Training
from clausula.detectors.registry import trainable
from clausula.pipeline.training import labelled_recordings


def test_a_program_that_trains_saves_and_uses_a_model(examples, tmp_path, monkeypatch):
    shutil.copytree(examples, tmp_path / "examples")
    monkeypatch.chdir(tmp_path)

    examples = [Evidence(recording) for recording in labelled_recordings([Path("examples/conversation.txt")])]
    model = trainable("boost").fit(examples, Training("sentences", families=("lexical",), options={"rounds": 50}))
    assert model.features_used()[0][:3] == ("next word", "lexical", 19)
    model.store().save(Path("words.model"))
    assert len(clausula.segment("examples/conversation.csv", model="words.model").units) == 4
