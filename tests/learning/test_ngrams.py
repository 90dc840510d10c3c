import gzip
import math
from collections import Counter
from itertools import product

import numpy as np
import pytest

from clausula.cues.evidence import Evidence
from clausula.detectors.papers.arpa import read_arpa, write_arpa
from clausula.detectors.papers.hmm import HiddenEventModel
from clausula.detectors.papers.languages import KnownLanguages
from clausula.detectors.papers.model import ModelInfo
from clausula.learning.forward_backward import boundary_posteriors
from clausula.learning.kneser_ney import estimate
from clausula.learning.ngrams import END, EVENT, START
from clausula.records.errors import ClausulaError
from clausula.records.recording import Recording
from clausula.records.words import Word

SENTENCE_MODEL = """made by another toolkit

\\data\\
ngram 1=4
ngram 2=3

\\1-grams:
-99\t<s>\t-0.3
-0.6\t</s>
-0.4\tYES\t-0.2
-0.5\tNO

\\2-grams:
-0.1\t<s> YES
-0.25\tYES </s>
-0.7\tYES NO

\\end\\
"""


def corpus(size=600, seed=0):
    random = np.random.default_rng(seed)
    forms = [f"w{number}" for number in np.minimum(random.zipf(1.6, size), 40)]
    is_last = np.arange(size) % 200 == 199
    return forms, (random.random(size) < 0.25) | is_last, is_last


def last_only(count):
    return np.arange(count) == count - 1


@pytest.mark.parametrize(("order", "cutoff"), [(2, 1), (3, 1), (4, 1), (4, 2), (6, 3)])
def test_probabilities_sum_to_one_after_any_history(order, cutoff):
    forms, is_boundary, is_last = corpus()
    model = estimate(forms, is_boundary, is_last, order=order, cutoff=cutoff)
    histories = [[], [START], [START, EVENT], [EVENT, "w1"], ["never", "seen"], ["w1"] * 5]
    for history in histories + [forms[at : at + 3] for at in range(0, 200, 20)]:
        total = sum(math.exp(model.log_probability(history, word)) for word in model.vocabulary)
        assert total == pytest.approx(1, abs=1e-5)


def test_trigrams_match_chen_and_goodmans_formulas():
    forms, is_boundary, _ = corpus(1500)
    is_last = last_only(len(forms))
    model = estimate(forms, is_boundary | is_last, is_last, order=3, cutoff=1)
    tokens = [START, EVENT]
    for form, ends in zip(forms, is_boundary | is_last, strict=True):
        tokens += [form if forms.count(form) > 1 else "<unk>", *[EVENT] * int(ends)]
    tokens.append(END)
    trigrams = Counter(zip(tokens, tokens[1:], tokens[2:], strict=False))
    bigrams = Counter(gram[1:] for gram in trigrams) + Counter([(START, EVENT)])

    def interpolated(counts, history, word, lower):
        n = Counter(counts.values())
        y = n[1] / (n[1] + 2 * n[2])
        discount = [0, 1 - 2 * y * n[2] / n[1], 2 - 3 * y * n[3] / n[2], 3 - 4 * y * n[4] / n[3]]
        after = {gram[-1]: count for gram, count in counts.items() if gram[:-1] == history}
        own, freed = after.get(word, 0), sum(discount[min(count, 3)] for count in after.values())
        return (own - discount[min(own, 3)] + freed * lower) / sum(after.values())

    for history, word in product([("w1", "w1"), (EVENT, "w2"), ("w3", EVENT)], ["w1", "w7", "w40", EVENT]):
        bigram = interpolated(bigrams, history[1:], word, math.exp(model.log_probability([], word)))
        expected = interpolated(trigrams, history, word, bigram)
        assert math.exp(model.log_probability(history, word)) == pytest.approx(expected, rel=1e-5)


def test_a_word_with_one_predecessor_is_unlikely_elsewhere():
    forms = ["san", "francisco"] * 20 + [word for before in "abcde" for word in (before, "house", before)]
    model = estimate(forms, last_only(len(forms)), last_only(len(forms)), order=2, cutoff=1)
    assert model.log_probability([], "house") > model.log_probability([], "francisco")


@pytest.mark.parametrize("order", [2, 3, 4, 5])
@pytest.mark.parametrize("weight", [1.0, 0.4])
def test_forward_backward_matches_brute_force(order, weight):
    model = estimate(*corpus(), order=order, cutoff=1)
    streams = [["w1", "w1", "w2", "unheard", "w1", "w3", "w1"], ["w2"], ["w1", "w4", "w1"]]
    observed = [np.random.default_rng(len(stream)).normal(0, 2, len(stream)) for stream in streams]
    expected = []
    for stream, ratios in zip(streams, observed, strict=True):
        paths = np.array([(*events, 1) for events in product((0, 1), repeat=len(stream) - 1)])
        scores = []
        for events in paths:
            tokens = [
                START,
                EVENT,
                *(token for word, ends in zip(stream, events, strict=True) for token in [word, *[EVENT] * ends]),
            ]
            language = sum(model.log_probability(tokens[:at], tokens[at]) for at in range(2, len(tokens)))
            scores.append(math.exp(weight * language + events @ ratios))
        expected += list(scores @ paths / sum(scores))

    is_last = np.concatenate([last_only(len(stream)) for stream in streams])
    lattice = weight * model.lattice([word for stream in streams for word in stream], is_last)
    lattice[:, :, 1] += np.concatenate(observed)[:, None]
    assert boundary_posteriors(lattice, is_last) == pytest.approx(expected, abs=1e-9)


def test_extreme_scores_on_a_long_input_still_give_probabilities():
    scores = np.random.default_rng(0).normal(0, 500, (5000, 32, 2))
    posteriors = boundary_posteriors(scores, last_only(5000))
    assert ((posteriors >= 0) & (posteriors <= 1)).all()


@pytest.mark.parametrize("name", ["words.arpa", "words.arpa.gz"])
def test_arpa_round_trip(tmp_path, name):
    forms, is_boundary, is_last = corpus()
    model = estimate([form.replace("w3", "été") for form in forms], is_boundary, is_last, order=4, cutoff=2)
    write_arpa(model, tmp_path / name)
    read = read_arpa(tmp_path / name)
    assert (read.vocabulary, read.order) == (model.vocabulary, 4)
    assert read.lattice(forms, is_last) == pytest.approx(model.lattice(forms, is_last), abs=1e-4)


def test_another_toolkit_reads_our_arpa_files(tmp_path):
    from pocketsphinx import NGramModel

    model = estimate(*corpus(), order=4, cutoff=2)
    write_arpa(model, tmp_path / "words.arpa")
    theirs = NGramModel.readfile(str(tmp_path / "words.arpa"))
    for history, word in product([(EVENT, "w1", "w1"), ("w5", "w2", "w3")], ["w1", "w4", EVENT]):
        expected = theirs.prob([word, *reversed(history)]) * math.log(1.0001)
        assert model.log_probability(history, word) == pytest.approx(expected, abs=1e-3)


def test_a_model_of_whole_sentences_restarts_at_each_boundary(tmp_path):
    (tmp_path / "other.arpa").write_text(SENTENCE_MODEL, newline="\r\n")
    model = read_arpa(tmp_path / "other.arpa")
    posteriors = boundary_posteriors(model.lattice(["YES", "NO"], last_only(2)), last_only(2))
    apart, together = 10 ** (-0.25 - 0.3 - 0.5), 10**-0.7
    assert posteriors == pytest.approx([apart / (apart + together), 1], abs=1e-6)
    assert np.isfinite(model.lattice(["maybe", "YES"], last_only(2))).all()
    # The detector finds plain words in a vocabulary that has capitals.
    hmm = HiddenEventModel(ModelInfo("sentences", 0.1, KnownLanguages()), model)
    found = hmm.predict(Evidence(Recording((Word("Yes"), Word("no")))), "sentences")
    assert found.boundary == pytest.approx(posteriors)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("some words", "not an ARPA"),
        (SENTENCE_MODEL[:-30], "line 15|cut short"),
        (SENTENCE_MODEL.replace("\\end\\", ""), "cut short"),
        (SENTENCE_MODEL.replace("YES NO", "YES MAYBE"), "line 16: expected a 2-gram"),
        (SENTENCE_MODEL.replace("-0.7", "nan"), "line 16"),
        (SENTENCE_MODEL.replace("2=3", "2=2"), "more than the 2 2-grams"),
        (SENTENCE_MODEL.replace("ngram 2=3\n", ""), "order must be"),
        (SENTENCE_MODEL.replace("</s>", "END"), "knows no boundary"),
    ],
)
def test_a_bad_arpa_file_is_named(tmp_path, text, message):
    (tmp_path / "bad.arpa").write_text(text)
    with pytest.raises(ClausulaError, match=f"bad.arpa: .*({message})"):
        read_arpa(tmp_path / "bad.arpa")


def test_a_cut_gzip_file_is_reported(tmp_path):
    (tmp_path / "cut.arpa.gz").write_bytes(gzip.compress(SENTENCE_MODEL.encode())[:60])
    with pytest.raises(ClausulaError, match="cut short"):
        read_arpa(tmp_path / "cut.arpa.gz")
