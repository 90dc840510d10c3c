"""A pretrained encoder that reads words with their timing and turn cues, under a head for each convention."""

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from transformers import AutoModel, AutoTokenizer

from clausula.cues.context import CUE_SCALES
from clausula.cues.pieces import NO_PIECE, PIECES_PER_WORD
from recipes.tagger.examples import HEADS
from recipes.tagger.vocabulary import CompactEmbedding, Vocabulary

HEAD_SIZES = [len(classes) for classes in HEADS.values()]
CUE_WIDTH = 128
MOST_PIECES = 510


class Network(nn.Module):
    """With `pooled`, a word's pieces share one position, which is faster. Otherwise each piece has its own.

    `layers` keeps only the encoder's first layers, and a `vocabulary` replaces its tokenizer and embeddings.
    """

    def __init__(
        self,
        encoder: str,
        *,
        pooled: bool,
        recurrent: int,
        dropout: float,
        layers: int | None = None,
        vocabulary: Vocabulary | None = None,
    ):
        super().__init__()
        self.pooled = pooled
        self.encoder = AutoModel.from_pretrained(
            encoder,
            add_pooling_layer=False,
            hidden_dropout_prob=dropout,
            attention_probs_dropout_prob=0.0,
            dtype=torch.float32,
        )
        self.encoder.encoder.layer = self.encoder.encoder.layer[:layers]
        pretrained = AutoTokenizer.from_pretrained(encoder, add_prefix_space=True)
        self.tokenizer = Tokenizer.from_str(
            vocabulary.tokenizer if vocabulary else pretrained.backend_tokenizer.to_str()
        )
        self.tokenizer.no_padding()
        self.tokenizer.no_truncation()
        self.unknown_piece = pretrained.unk_token_id
        self.register_buffer("frame", torch.tensor([pretrained.cls_token_id, pretrained.sep_token_id]))
        self.register_buffer("scales", torch.tensor(list(CUE_SCALES.values())))

        width = self.encoder.config.hidden_size
        self.embedding_spread = self.encoder.get_input_embeddings().weight.std().item()
        if vocabulary:
            self.encoder.set_input_embeddings(nn.Identity())
        self.compact = CompactEmbedding(vocabulary) if vocabulary else None
        self.slots = nn.Parameter(torch.ones(PIECES_PER_WORD, width))
        self.timing = nn.Sequential(nn.Linear(2 * len(CUE_SCALES), 256), nn.GELU(), nn.Linear(256, CUE_WIDTH))
        self.piece_counts = None if pooled else nn.Linear(PIECES_PER_WORD, CUE_WIDTH, bias=False)
        self.into_encoder = nn.Linear(CUE_WIDTH, width)
        # The encoder starts out reading text as it did before.
        for parameter in self.into_encoder.parameters():
            nn.init.zeros_(parameter)
        self.recurrent = nn.LSTM(width + CUE_WIDTH, recurrent, batch_first=True, bidirectional=True)
        self.heads = nn.Linear(width + 2 * recurrent, sum(HEAD_SIZES))

    def forward(self, pieces: Tensor, cues: Tensor) -> Tensor:
        """Scores for every head's classes, from pieces (batch, words, PIECES_PER_WORD) and cues."""
        present = pieces != NO_PIECE
        is_known = ~cues.isnan()
        scaled = torch.where(is_known, cues, 0.0) / self.scales
        context = self.timing(torch.cat([scaled.sign() * scaled.abs().log1p() / 2, is_known.float()], -1))
        context = nn.functional.gelu(context)
        added = self.into_encoder(context).float() * self.embedding_spread

        if self.pooled:
            weights = present.unsqueeze(-1).float()
            pooled = (self.embed(pieces) * self.slots * weights).sum(2) / weights.sum(2).sqrt()
            encoded = self.encode(pooled + added)
        else:
            encoded = self.encode_pieces(pieces, added)
            # This shows which characters of unspaced text share a piece.
            context = context + self.piece_counts(present.float())
        recurrent, _ = self.recurrent(torch.cat([encoded, context], -1))
        return self.heads(torch.cat([encoded, recurrent], -1))

    def embed(self, pieces: Tensor) -> Tensor:
        return (self.compact or self.encoder.get_input_embeddings())(pieces)

    def encode(self, inputs: Tensor, mask: Tensor | None = None) -> Tensor:
        """`mask` covers the two pieces that frame the inputs too."""
        opening, closing = self.embed(self.frame).expand(inputs.shape[0], 2, -1).split(1, 1)
        hidden = self.encoder.embeddings(inputs_embeds=torch.cat([opening, inputs, closing], 1))
        for layer in self.encoder.encoder.layer:
            hidden = layer(hidden, mask)
        return hidden[:, 1:-1]

    def encode_pieces(self, pieces: Tensor, added: Tensor) -> Tensor:
        """Each word as the encoder leaves the piece in which it ends. `added` goes onto each of a word's pieces."""
        flat = pieces.flatten(1).long()
        present = flat != NO_PIECE
        # Places count from 1. Padding goes to place 0, which is cut off.
        counts = present.long().cumsum(1).clamp(1, MOST_PIECES)
        places = counts * present
        blank = flat.new_zeros(flat.shape[0], counts.max() + 1)
        owners = (torch.ones_like(flat).cumsum(1) - 1) // PIECES_PER_WORD
        packed, owners = (blank.scatter(1, places, values)[:, 1:] for values in (flat, owners))
        mask = nn.functional.pad(packed != NO_PIECE, (1, 1), value=True)[:, None, None] if len(flat) > 1 else None
        encoded = self.encode(self.embed(packed) + rows_of(added, owners), mask)
        return rows_of(encoded, counts[:, PIECES_PER_WORD - 1 :: PIECES_PER_WORD] - 1)


def rows_of(values: Tensor, rows: Tensor) -> Tensor:
    """For each item of a batch, its own choice of rows."""
    offsets = torch.arange(values.shape[0], device=rows.device)[:, None] * values.shape[1]
    return nn.functional.embedding(rows + offsets, values.flatten(0, 1))
