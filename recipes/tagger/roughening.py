"""Random damage that makes clean corpora look like real input."""

from dataclasses import replace

import numpy as np

from clausula.corpora.labels import in_spoken_order
from clausula.cues.pause import pause_after
from clausula.evaluation.conditions import absorb_pauses, drop_ends, drop_speakers, drop_times, retimed, take_turns
from clausula.records.recording import Recording
from clausula.records.timeline import Timeline
from clausula.records.words import Word
from clausula.text.marks import plain, spelling

FILLERS = frozenset({"um", "uh", "er", "erm", "ah", "eh", "mm", "hmm"})
RESPELLINGS = {
    "okay": ("ok", "okay"),
    "uhhuh": ("uh-huh", "mm-hmm", "mhm", "mm-hm"),
    "mm-hmm": ("mhm", "mm-hm", "uh-huh", "mmhmm"),
    "gonna": ("gonna", "gon'"),
    "um": ("um", "erm", "umm", "uhm"),
    "uh": ("uh", "er", "ah"),
    "alright": ("alright", "allright"),
}
CLITICS = ("n't", "'s", "'re", "'ve", "'ll", "'d", "'m")


def roughen(recording: Recording, rng: np.random.Generator) -> Recording:
    """A random mix of conditions, applied to words that come unit by unit."""
    is_timed = Timeline.of(recording.words).is_timed
    has_overlap = True
    layout = rng.random()
    if layout < 0.33:
        has_overlap = False
        serialise = drop_speakers if layout < 0.25 else take_turns
        recording = serialise(recording, lambda: max(0.0, rng.uniform(-0.15, 0.3)))
    words = list(recording.words)
    if rng.random() < 0.25:
        words = drop_disfluencies(words, rng)
    if rng.random() < 0.15:
        words = mishear(words, rng)
    if rng.random() < 0.3:
        words = respell(words, rng)
    if is_timed and rng.random() < 0.15:
        # Typed transcripts mostly go unit by unit, but some break a turn wherever another voice comes in.
        ordered = in_spoken_order(words) if has_overlap and rng.random() < 0.4 else tuple(words)
        recording, is_timed = drop_times(replace(recording, words=ordered)), False
    else:
        recording = replace(recording, words=tuple(words))
    if is_timed:
        return distort_times(recording, rng)
    return replace(recording, words=tuple(split_clitics(recording.words))) if rng.random() < 0.15 else recording


def distort_times(recording: Recording, rng: np.random.Generator) -> Recording:
    timeline = Timeline.of(recording.words)
    count = len(recording.words)
    tempo = rng.lognormal(0, 0.1) if rng.random() < 0.5 else 1.0
    start, end = timeline.start * tempo, timeline.end * tempo
    style = rng.choice(
        ["exact", "absorbed", "whisper", "jittered", "peaky", "starts", "cues"],
        p=[0.42, 0.14, 0.12, 0.12, 0.1, 0.05, 0.05],
    )
    if style in ("whisper", "jittered", "starts"):
        # Words that touch share an edge, which moves as one.
        error = rng.normal(0, rng.uniform(0.01, 0.06), count)
        touches = timeline.preceding(pause_after(timeline)) < rng.uniform(0.01, 0.15)
        start = np.where(touches, timeline.preceding(end + error), start + rng.permutation(error))
        end = np.maximum(end + error, start)
    elif style == "peaky":
        # Aligners that find letters end every word early.
        end = np.maximum(end - rng.gamma(3, rng.uniform(0.01, 0.03), count), start + 0.02)
    if rng.random() < 0.1:
        lost = rng.random(count) < 0.02
        start, end = np.where(lost, np.nan, start), np.where(lost, np.nan, end)
    recording = retimed(recording, start, end)
    if style == "absorbed":
        return absorb_pauses(recording, rng.choice([1.0, 1.0, 0.5, 2.0]))
    if style == "whisper":
        return absorb_pauses(recording, rng.lognormal(-0.9, 0.7, count), rng.beta(0.5, rng.uniform(0.5, 3), count))
    if style == "starts":
        return drop_ends(recording)
    return keep_cue_edges(recording, rng) if style == "cues" else recording


def keep_cue_edges(recording: Recording, rng: np.random.Generator) -> Recording:
    """Times as subtitles and utterance tiers give them: one start and one end for several words."""
    timeline = Timeline.of(recording.words)
    pause = pause_after(timeline)
    closes = np.array([word.closes is not None for word in recording.words])
    chance = np.where(closes, rng.choice([0.0, 0.5, 0.8]), rng.choice([0.0, 0.04, 0.1]))
    is_edge = ~(pause < rng.uniform(0.25, 1.2)) | (rng.random(len(pause)) < chance)
    end = np.where(is_edge, timeline.end, np.nan)
    start = np.where(timeline.preceding(is_edge.astype(float)) == 0, np.nan, timeline.start)
    return absorb_pauses(retimed(recording, start, end), rng.choice([0.0, 0.5, 2.0]))


def drop_disfluencies(words: list[Word], rng: np.random.Generator) -> list[Word]:
    forms = [plain(word.text) for word in words]
    share = rng.choice([0.7, 1.0])
    dropped = [
        (form in FILLERS or form.endswith("-") or (form == following and not word.closes)) and chance < share
        for word, form, following, chance in zip(words, forms, [*forms[1:], ""], rng.random(len(words)), strict=True)
    ]
    return without(words, dropped)


def mishear(words: list[Word], rng: np.random.Generator) -> list[Word]:
    rate = rng.uniform(0.02, 0.15)
    heard = []
    for word, chance, other in zip(words, rng.random(len(words)), rng.permutation(len(words)), strict=True):
        if chance < rate:
            word = word._replace(text=spelling(words[other].text).stem + spelling(word.text).trail)
        if chance < rate / 5 and word.start is not None and word.end is not None:
            middle = (word.start + word.end) / 2
            heard.append(Word(plain(words[other - 1].text), word.start, middle, word.speaker))
            word = word._replace(start=middle)
        heard.append(word)
    return without(heard, (rng.random(len(heard)) < rate / 3).tolist())


def respell(words: list[Word], rng: np.random.Generator) -> list[Word]:
    """Other transcribers' habits: their own spelling of fillers, no dash on a fragment, no apostrophes."""
    habits = {form: str(rng.choice(spellings)) for form, spellings in RESPELLINGS.items()}
    bare_fragments, no_apostrophes = rng.random(2) < (0.6, 0.08)
    respelled = []
    for word in words:
        _, stem, trail = spelling(word.text)
        stem = habits.get(stem.lower(), stem.rstrip("-") if bare_fragments else stem)
        respelled.append(word._replace(text=(stem.replace("'", "") if no_apostrophes else stem) + trail))
    return respelled


def split_clitics(words: tuple[Word, ...]) -> list[Word]:
    """Words as treebanks cut them: "do n't", "we 're"."""
    split = []
    for word in words:
        _, stem, trail = spelling(word.text.replace("’", "'"))
        clitic = next((clitic for clitic in CLITICS if stem.endswith(clitic) and stem != clitic), None)
        if clitic:
            split += [Word(stem.removesuffix(clitic), speaker=word.speaker), word._replace(text=clitic + trail)]
        else:
            split.append(word)
    return split


def without(words: list[Word], dropped: list[bool]) -> list[Word]:
    """The rest of the words. A unit that loses its last word ends one word sooner."""
    kept: list[Word] = []
    for word, drop in zip(words, dropped, strict=True):
        if not drop:
            kept.append(word)
        elif kept and kept[-1].speaker == word.speaker and not kept[-1].closes:
            # The commas around a filler go with it, unless the first follows an opening "Well".
            mid_sentence = len(kept) > 1 and not kept[-2].closes and plain(word.text) in FILLERS
            text = kept[-1].text.rstrip(",") if mid_sentence else kept[-1].text
            kept[-1] = kept[-1]._replace(text=text, closes=word.closes)
    return kept or words
