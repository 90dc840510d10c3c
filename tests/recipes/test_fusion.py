"""The recipe for the default model's second stage, on tiny corpora."""

import json

import pytest
from tiny_corpora import NAMES, conversation, run_recipe

from clausula.cues.evidence import Evidence
from clausula.detectors.default.fusion import Fusion
from clausula.detectors.default.tagging import shipped_tagger, tag_words
from clausula.detectors.storage import SHIPPED, Stored
from clausula.records.recording import Recording


def test_it_builds_a_model_with_the_parts_and_cues_of_the_shipped_one(monkeypatch, tmp_path):
    pytest.importorskip("lightgbm", reason="the recipe needs the extra [recipes]")
    from recipes.fusion import boosting
    from recipes.fusion.__main__ import main

    # On so few rows, threads only wait for each other.
    monkeypatch.setitem(boosting.SETTINGS, "num_threads", 1)
    # The recipe runs Whisper only on recordings whose words it has not kept.
    (kept := tmp_path / shipped_tagger("english").checksum[:12]).mkdir()
    for name in NAMES["test"]:
        (kept / f"{name}.whisper.json").write_text(json.dumps([word[:3] for word in conversation()]))
    run_recipe(main, monkeypatch, tmp_path, tmp_path, "--whisper", tmp_path, "--output", tmp_path / "fusion.model")

    built, shipped = (Stored.load(folder / "fusion.model") for folder in (tmp_path, SHIPPED))
    assert (set(built.settings), set(built.arrays)) == (set(shipped.settings), set(shipped.arrays))
    for part in ("calibrations", "general", "question", "gesture"):
        assert set(built.settings[part]) == set(shipped.settings[part])
    for part in ("interview", "sound"):
        assert set(built.settings[part]["columns"]) == set(shipped.settings[part]["columns"])

    evidence = Evidence(Recording(conversation()))
    found = Fusion.restore(built).predict(evidence, tag_words(evidence), "sentences", weigh_marks=True)
    assert (found.boundary >= found.threshold).tolist() == [bool(word.closes) for word in conversation()]
