"""Which of the encoder's pieces to keep, and what the training text says of each."""

import json
from collections import defaultdict

import numpy as np
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers
from transformers import AutoModel, AutoTokenizer

from clausula.cues.pieces import NO_PIECE, word_pieces
from clausula.text.marks import has_comma, plain
from recipes.multilingual.texts import WORDS_COUNTED, Text
from recipes.tagger.vocabulary import Vocabulary

SIZE = 150_000
SPECIAL_PIECES, UNKNOWN = 4, 3
FEWEST_USES = 30
_EVENTS_IN_DOUBT = 3


def build_vocabulary(encoder: str, texts: list[Text]) -> Vocabulary:
    """The pieces that the texts use, every single letter, and the commonest of the rest, for other languages."""
    pieces, origins = _lower_case(json.loads(AutoTokenizer.from_pretrained(encoder).backend_tokenizer.to_str()))
    tokenizer = _tokenizer(pieces)
    uses, chances, events = map(sum, zip(*(_counts(text, tokenizer) for text in texts), strict=True))
    expected = chances * events.sum(axis=0) / np.maximum(chances.sum(axis=0), 1)
    log_odds = np.log((events + _EVENTS_IN_DOUBT) / (expected + _EVENTS_IN_DOUBT)) * (chances >= FEWEST_USES)

    is_needed = (uses >= 5) | [len(piece) == 1 for piece, _ in pieces] | (np.arange(len(pieces)) < SPECIAL_PIECES)
    kept = np.sort(np.lexsort(([-score for _, score in pieces], ~is_needed))[:SIZE])
    embeddings = AutoModel.from_pretrained(encoder).get_input_embeddings().weight.detach().float().numpy()
    return Vocabulary.of(_tokenizer([pieces[at] for at in kept]).to_str(), embeddings[origins[kept]], log_odds[kept])


def _lower_case(tokenizer: dict) -> tuple[list[tuple[str, float]], np.ndarray]:
    """Taggers read lower case. A piece that comes only with a capital, as German nouns do, stands in for that."""
    vocabulary = tokenizer["model"]["vocab"]
    spellings = defaultdict(list)
    for number, (piece, _) in enumerate(vocabulary):
        spellings[piece.replace("İ", "i").lower()].append(number)
    pieces, origins = [], []
    for piece, numbers in spellings.items():
        pieces.append((piece, round(float(np.logaddexp.reduce([vocabulary[number][1] for number in numbers])), 2)))
        origins.append(next((number for number in numbers if vocabulary[number][0] == piece), numbers[0]))
    return pieces, np.array(origins)


def _tokenizer(pieces: list[tuple[str, float]]) -> Tokenizer:
    tokenizer = Tokenizer(models.Unigram(pieces, UNKNOWN))
    tokenizer.normalizer, tokenizer.pre_tokenizer = normalizers.NFKC(), pre_tokenizers.Metaspace()
    return tokenizer


def _counts(text: Text, tokenizer: Tokenizer) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each piece: its uses, and for each of six events how often it could have gone with it and how often it did.

    The events are an end, a question mark or a comma after a word's last piece, and an end or a comma before its
    first piece, or a capital on it.
    """
    passages = text.passages[: len(text.passages) * WORDS_COUNTED // text.size + 1]
    words = [word for passage in passages for line in passage for word in text.words(line)]
    pieces = word_pieces([plain(word.text) for word in words], tokenizer, UNKNOWN, join_unspaced=True)
    flat, sizes = pieces[pieces != NO_PIECE], (pieces != NO_PIECE).sum(axis=1)
    first, last = pieces[:, 0], flat[np.cumsum(sizes) - 1]
    end, question, comma, capital = np.array(
        [(bool(w.closes), w.closes == "question", has_comma(w.text), w.text[0].isupper()) for w in words]
    ).T
    opens, closes = sizes > 0, np.roll(sizes > 0, -1)
    tallies = [
        *((last, closes, event) for event in (end, question, comma)),
        *((first, opens, np.roll(event, 1)) for event in (end, comma)),
        (first, opens & ~np.roll(end, 1) & text.has_capitals, capital),
    ]
    size = tokenizer.get_vocab_size()
    return (
        np.bincount(flat, minlength=size),
        np.column_stack([np.bincount(piece[could], minlength=size) for piece, could, _ in tallies]),
        np.column_stack([np.bincount(piece[could & did], minlength=size) for piece, could, did in tallies]),
    )
