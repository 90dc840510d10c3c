"""A job for batch tests, which does what its transcript says. Workers import it, so it is not in a test module."""

import os
import signal
import time
from dataclasses import dataclass
from pathlib import Path

from clausula.formats.files import write_text
from clausula.records.errors import ClausulaError
from clausula.runtime.cores import usable_cores


@dataclass(frozen=True)
class Shout:
    """Writes the transcript in capitals. While `gate`/shut exists, a transcript that says "wait" stops half way."""

    ending: str = ".out"
    suffix: str = ""
    model: Path | None = None
    gate: Path | None = None

    def __call__(self, files, target):
        text = files.transcript.read_text()
        if text == "bad":
            raise ClausulaError(f"{files.transcript}: is bad")
        if text == "unwritable":
            raise ClausulaError(f"{target}: needs times")
        if text == "bug":
            raise KeyError("oops")
        if text == "die":
            os.kill(os.getpid(), signal.SIGKILL)
        if text == "wait":
            target.write_text("half")
            (self.gate / f"{os.getpid()}-{os.getppid()}.pids").touch()
            while (self.gate / "shut").exists():
                time.sleep(0.02)
        if text.startswith("who"):
            print("a library's chatter")
            text = f"{os.getpid()} {usable_cores()} {time.monotonic()}"
        targets = [target.with_stem(f"{target.stem}.{part}") for part in "ab"] if text == "split" else [target]
        for path in targets:
            write_text(path, text.upper() + self.suffix)
        return targets
