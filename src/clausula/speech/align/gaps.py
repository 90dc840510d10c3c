"""Forced alignment of the words that lie between anchors."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from clausula.speech.align.anchors import CUE_SLACK, WINDOW, WINDOW_WORDS, anchors, evidence
from clausula.speech.align.decoding import Decoder, Placement

GAP_FRAMES, GAP_WORDS = 3 * WINDOW, 2 * WINDOW_WORDS
"""The most that is decoded at once."""
EDGE_EVIDENCE = 30.0


def filled(decoder: Decoder, found: Sequence[Placement]) -> Iterator[Placement]:
    """What was found, and whatever can be placed in the gaps now that both their ends are known."""
    for before, after in pairwise([None, *found, None]):
        words = range(before.position + 1 if before else 0, after.position if after else len(decoder.tokens))
        frames = range(before.end if before else 0, after.start if after else decoder.cepstra.frames)
        yield from _in_gap(decoder, words, frames)
        if after:
            yield after


def _in_gap(decoder: Decoder, words: range, frames: range) -> list[Placement]:
    if not words:
        return []
    tokens = decoder.tokens
    frames = range(
        int(max(frames.start, min(tokens[words[0]].earliest - CUE_SLACK, frames.stop))),
        int(min(frames.stop, tokens[words[-1]].latest + CUE_SLACK)),
    )
    if len(words) <= GAP_WORDS and len(frames) <= GAP_FRAMES:
        return decoder.decode(words, frames).placements
    cue_starts = [word for word in words[1:] if tokens[word].earliest > tokens[word - 1].earliest]
    if not cue_starts:
        return _at_edges(decoder, words, frames)
    middle = cue_starts[len(cue_starts) // 2]
    head = _in_gap(decoder, range(words.start, middle), frames)
    return head + _in_gap(decoder, range(middle, words.stop), range(head[-1].end, frames.stop) if head else frames)


def _at_edges(decoder: Decoder, words: range, frames: range) -> list[Placement]:
    """The middle of a wide gap has been searched in vain, but a few words may belong near either end."""
    head = anchors(decoder.decode(words[:WINDOW_WORDS], frames[:WINDOW], open_end=True).placements, EDGE_EVIDENCE)
    tail = anchors(decoder.decode(words[-WINDOW_WORDS:], frames[-WINDOW:], open_start=True).placements, EDGE_EVIDENCE)
    if head and tail and (head[-1].position >= tail[0].position or head[-1].end > tail[0].start):
        return max(head, tail, key=evidence)
    return head + tail
