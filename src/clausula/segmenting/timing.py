"""Word times from audio, for transcripts that lack them."""

from dataclasses import replace

from clausula.cues.evidence import Evidence
from clausula.records.errors import ClausulaError
from clausula.records.recording import Recording


def with_word_times(recording: Recording) -> Recording:
    """English words that are untimed, or timed only by the cue, are aligned to the audio if there is any."""
    timed = sum(word.start is not None for word in recording.words)
    if recording.audio is None or 2 * timed >= len(recording.words):
        return recording
    if Evidence(recording).language != "en":
        return recording if timed else replace(recording, audio=None)
    try:
        return aligned(recording)
    except ClausulaError as error:
        if not timed:
            raise
        raise ClausulaError(f"{error} (without the audio, the transcript's own times are used)") from error


def aligned(recording: Recording) -> Recording:
    """The words with new times and phones, unless they have phones already."""
    if recording.audio is None:
        raise ClausulaError("aligning needs a transcript and its audio")
    if not recording.words or any(word.phones for word in recording.words):
        return recording
    if Evidence(recording).language != "en":
        raise ClausulaError("only English can be aligned; if these words are English, set the language to en")
    from clausula.speech.align.alignment import align

    return replace(recording, words=align(recording.words, recording.audio), saved=None)
