"""The recipes for both taggers, on tiny corpora and an encoder with random weights."""

import string

import numpy as np
import pytest
from tiny_corpora import conversation, run_recipe

from clausula.cues.context import word_context
from clausula.detectors.default.tagger import HEADS, Tagger
from clausula.records.timeline import Timeline
from clausula.text.marks import plain

transformers = pytest.importorskip("transformers", reason="the recipes need the extra [recipes]")
pytestmark = pytest.mark.filterwarnings("ignore")

TEXTS = {
    "de/dracor": "Kommst du mit? Ja, Hr. Kurz kommt am 3. Mai auch.\nGut, dann gehen wir jetzt zusammen los.\n",
    "zh/kdconv": "你今天去不去？我想去，可是没有时间。\n那我们明天再去吧。\n",
}


@pytest.fixture
def encoder(tmp_path):
    letters = dict.fromkeys("▁" + string.ascii_letters + "".join(TEXTS.values()).replace("\n", "").replace(" ", ""))
    pieces = [(piece, -1.0) for piece in ("<s>", "<pad>", "</s>", "<unk>", *letters, "▁Mai", "我们", "<mask>")]
    shape = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 16}
    config = transformers.XLMRobertaConfig(vocab_size=len(pieces), max_position_embeddings=514, **shape)
    transformers.XLMRobertaModel(config).save_pretrained(tmp_path / "encoder")
    transformers.XLMRobertaTokenizer(vocab=pieces).save_pretrained(tmp_path / "encoder")
    return tmp_path / "encoder"


@pytest.fixture
def root(tmp_path):
    (tmp_path / "ami" / "handGesture").mkdir(parents=True)
    (tmp_path / "ami-clips").mkdir()
    (tmp_path / "ami-clips" / "offsets.tsv").touch()
    for name, text in TEXTS.items():
        path = tmp_path / "languages" / "train" / f"{name}.txt"
        path.parent.mkdir(parents=True)
        path.write_text(text * 60, "utf-8")
    return tmp_path


def probabilities(path):
    forms = [plain(word.text) for word in conversation()]
    timeline = Timeline.of(conversation())
    found = Tagger(path).tag(forms, word_context(timeline, list(map(len, forms))), timeline.streams)
    assert found.sum(axis=1) == pytest.approx(len(HEADS), abs=1e-4)
    return found


def test_the_english_recipe_builds_a_tagger_with_a_teacher(root, encoder, monkeypatch):
    from recipes.tagger.__main__ import main

    options = ("--student", encoder, "--teacher", encoder, "--editions", 1, "--passes", 1)
    run_recipe(main, monkeypatch, root, root / "work", *options, "--output", root / "english.onnx")
    assert probabilities(root / "english.onnx").std(axis=0).all()
    assert Tagger(root / "english.onnx").languages == ("en",)


def test_the_multilingual_recipe_gives_the_same_tagger_after_an_interruption(root, encoder, monkeypatch):
    from recipes.multilingual import __main__ as recipe
    from recipes.tagger import training

    def build(name):
        options = ("--encoder", encoder, "--passes", 2, "--words", 1500, "--output", root / f"{name}.onnx")
        run_recipe(recipe.main, monkeypatch, root, root / name, *options)
        return probabilities(root / f"{name}.onnx")

    def interrupt(*arguments, **options):
        raise KeyboardInterrupt

    monkeypatch.setattr(training, "CHECKPOINT_SECONDS", 0)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(recipe, "progress_scores", interrupt)
        build("resumed")
    assert (root / "resumed" / "tagger.checkpoint").exists()
    assert np.allclose(build("resumed"), build("whole"), atol=1e-3)
    assert Tagger(root / "whole.onnx").languages == ("de", "en", "zh")


def test_the_training_text_is_labelled_by_its_marks():
    from recipes.multilingual.texts import Text

    lines = TEXTS["de/dracor"].splitlines() * 3
    words = Text("de", "dracor", lines, True).words(lines[0])
    assert [(word.text, word.closes) for word in words if word.closes] == [("mit?", "question"), ("auch.", "statement")]
