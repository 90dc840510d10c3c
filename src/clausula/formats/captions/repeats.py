"""Text that subtitles show more than once though it was said once: in copies of a cue, rolling up, or highlighted."""

import re
from collections.abc import Sequence
from itertools import pairwise

from clausula.formats.captions.caption import INNER_TIME, Caption

# What Whisper and its relatives put around the word that is being said.
HIGHLIGHT = re.compile(r"<(?:u|font [^<>]*+)>([^<>]*+)</(?:u|font)>")
_TOUCHING = 0.25
_DEEPEST_ROLL = 16


def without_copies(captions: Sequence[Caption]) -> list[Caption]:
    """Each cue once. HLS repeats a cue in every segment that it reaches, and ASS in each layer of an effect."""
    kept: list[Caption] = []
    latest: dict[str, int] = {}
    for caption in captions:
        start, end, lines = caption
        text = "\n".join(lines).strip()
        if text in latest and start is not None and end is not None:
            first = kept[latest[text]]
            if (
                first.start is not None
                and first.end is not None
                and first.start <= start < (first.start + first.end) / 2
            ):
                kept[latest[text]] = first._replace(end=max(first.end, end))
                continue
        latest[text] = len(kept)
        kept.append(caption)
    return kept


def unrolled(captions: Sequence[Caption]) -> Sequence[Caption]:
    """Roll-up captions with only their new text. In other subtitles a line that comes again was said again.

    Captions roll if cue after cue, without a pause, opens with the last lines of the one before.
    """
    news = [None, *(_new_lines(before, caption) for before, caption in pairwise(captions))]
    is_repeated = [new is not None and _touch(*pair) for new, pair in zip(news[1:], pairwise(captions), strict=True)]
    if not any(is_repeated):
        return captions
    # YouTube holds each line alone for 10 ms before it rolls.
    carries = [repeats for repeats, new in zip(is_repeated, news[1:], strict=True) if new != []]
    chained = sum(one and other for one, other in pairwise(carries))
    has_inner_times = any(INNER_TIME.search(line) for caption in captions for line in caption.lines)
    if not has_inner_times and 5 * chained < max(len(carries), 1):
        return captions
    return [
        # A line stays on the screen after its last word.
        Caption(start, None if has_inner_times else end, new if new is not None and (new or repeats) else lines)
        for (start, end, lines), new, repeats in zip(captions, news, [False, *is_repeated], strict=True)
    ]


def highlights_resolved(captions: Sequence[Caption]) -> Sequence[Caption]:
    """Where a cue is repeated with each word highlighted in turn, a cue for each word.

    A word that is never highlighted, as WhisperX leaves numerals, has no times.
    """
    if 3 * sum("</" in line for caption in captions for line in caption.lines) < len(captions):
        return captions
    parts = [HIGHLIGHT.split("\n".join(caption.lines).strip()) for caption in captions]
    texts = ["".join(each) for each in parts]
    moves = sum(
        texts[index] == texts[index + 1] and parts[index] != parts[index + 1] for index in range(len(texts) - 1)
    )
    if 3 * moves < len(captions) or any(len(each) > 3 for each in parts):
        return captions
    runs: list[list[int]] = []
    reached = 0
    for index, each in enumerate(parts):
        is_said_again = len(each) == 3 and len(each[0]) < reached
        if not index or texts[index] != texts[index - 1] or is_said_again:
            runs.append([])
            reached = 0
        runs[-1].append(index)
        reached = len(each[0] + each[1]) if len(each) == 3 else reached
    return [word for run in runs for word in _word_by_word([captions[i] for i in run], [parts[i] for i in run])]


def _word_by_word(captions: list[Caption], parts: list[list[str]]) -> list[Caption]:
    text, cursor = "".join(parts[0]), 0
    words = []
    for (start, end, _), (before, *rest) in zip(captions, parts, strict=True):
        if rest:
            words += [Caption(None, None, [text[cursor : len(before)]]), Caption(start, end, [rest[0]])]
            cursor = len(before) + len(rest[0])
    if not words:
        return [captions[0]._replace(end=captions[-1].end)]
    return [word for word in (*words, Caption(None, None, [text[cursor:]])) if word.lines[0].strip()]


def _touch(before: Caption, caption: Caption) -> bool:
    return before.end is not None and caption.start is not None and caption.start - before.end <= _TOUCHING


def _new_lines(before: Caption, caption: Caption) -> list[str] | None:
    """What a cue adds to the last lines of the one before, if it opens with them."""
    if not caption.lines or not (opening := caption.lines[0].strip()):
        return None
    old = [" ".join((INNER_TIME.sub("", line) if "<" in line else line).split()) for line in before.lines]
    if not any(line and opening.startswith(line) for line in old):
        return None
    old, lines = list(filter(None, old)), [line.strip() for line in caption.lines if line.strip()]
    for count in range(min(len(old), len(lines), _DEEPEST_ROLL), 0, -1):
        if lines[: count - 1] == old[-count:-1]:
            last, rest = lines[count - 1], lines[count:]
            # Live captions also grow word by word.
            if last.startswith(old[-1] + " "):
                return [last[len(old[-1]) + 1 :], *rest]
            if last == old[-1] and (rest or len(set(lines)) == len(lines)):
                return rest
    return None
