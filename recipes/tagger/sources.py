"""What the tagger learns from, and what it is checked on while it learns."""

from dataclasses import dataclass, replace
from pathlib import Path

from clausula.corpora.catalogue import CORPORA
from clausula.cues.pause import pause_after
from clausula.evaluation.conditions import absorb_pauses, drop_speakers, drop_times
from clausula.evaluation.matching import transfer_labels
from clausula.records.recording import Recording
from clausula.records.timeline import Timeline
from clausula.text.marks import spelling


@dataclass(frozen=True)
class Source:
    """Recordings that teach one head. `passes` is how often an edition holds each word, on average."""

    recordings: list[Recording]
    head: str
    passes: float = 1.0
    is_prose: bool = False
    has_capitals: bool = True


def training_sources(root: Path) -> dict[str, Source]:
    """The interviews, LibriSpeech and some AMI meetings stay unseen, so that later stages can learn from them."""
    unseen = {path.name.split(".")[0] for path in (root / "ami" / "handGesture").iterdir()}
    unseen |= {row.split("\t")[1] for row in (root / "ami-clips" / "offsets.tsv").read_text().splitlines()}

    def train(corpus: str) -> list[Recording]:
        return [recording for recording in CORPORA[corpus].read(root, "train") if recording.name not in unseen]

    calls, earlier_calls = train("earnings22"), train("earnings21")
    timed = [call for call in calls if Timeline.of(call.words).is_timed]
    untimed = [call for call in calls if not Timeline.of(call.words).is_timed]
    return {
        "mrda": Source(train("mrda"), "acts", 1.4),
        "ami acts": Source(train("ami"), "ami_acts", 0.6),
        "ami sentences": Source(list(map(close_abandoned, train("ami-sentences"))), "sentences", 0.9, is_prose=True),
        "timed calls": Source(timed, "sentences", 1.6, is_prose=True),
        "untimed calls": Source(untimed + earlier_calls, "sentences", 0.9, is_prose=True),
        "kaldi": Source([recognised(root, "earnings21", "kaldi", call) for call in earlier_calls], "sentences", 0.7),
        "speeches": Source(train("speeches"), "sentences", 0.9, is_prose=True),
    }


def dev_sources(root: Path) -> dict[str, Source]:
    def dev(corpus: str) -> list[Recording]:
        return list(CORPORA[corpus].read(root, "dev"))

    meetings = dev("mrda")
    heard = [recognised(root, "earnings21", "kaldi", call) for call in dev("earnings21")]
    return {
        "mrda": Source(meetings, "acts"),
        "absorbed": Source([absorb_pauses(meeting) for meeting in meetings], "acts"),
        "no speakers": Source([drop_speakers(meeting) for meeting in meetings], "acts"),
        "no times": Source([drop_times(meeting) for meeting in meetings], "acts"),
        "ami acts": Source(dev("ami"), "acts"),
        "ami sentences": Source(dev("ami-sentences"), "sentences"),
        "earnings22": Source(dev("earnings22"), "sentences"),
        "kaldi": Source(heard, "sentences"),
        "iwslt": Source(dev("iwslt"), "sentences"),
    }


def recognised(root: Path, corpus: str, recogniser: str, reference: Recording) -> Recording:
    heard = CORPORA[corpus].heard_by(recogniser, root, reference)
    return replace(heard, words=transfer_labels(reference.words, heard.words))


def close_abandoned(meeting: Recording) -> Recording:
    """AMI gives no mark to a sentence that was broken off. Left so, it would run on into one said a minute later."""
    timeline = Timeline.of(meeting.words)
    pause = pause_after(timeline)
    words = list(meeting.words)
    for stream in timeline.streams:
        for position, following in zip(stream, [*stream[1:], None], strict=True):
            restarts = following is None or spelling(words[following].text).stem[:1].isupper()
            if not words[position].closes and not pause[position] < (1.5 if restarts else 5.0):
                words[position] = words[position]._replace(closes="incomplete")
    return replace(meeting, words=tuple(words))
