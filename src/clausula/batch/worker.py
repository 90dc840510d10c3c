"""A process that does one task after another for whoever started it, and dies with them.

It imports nothing heavy itself, so that it starts fast and its thread limits are in force before numpy loads.
"""

import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Generator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

from clausula.records.errors import ClausulaError

Answer = tuple[Any, str | None]
"""What a task returned, or else why it failed."""

_THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


class Worker:
    """The process starts with the first task, and again after it has died."""

    def __init__(self, cores: int) -> None:
        self._cores = cores
        self._process: subprocess.Popen[bytes] | None = None
        self._is_stopped = False
        self._lock = threading.Lock()

    def attempt(self, task: bytes) -> Answer:
        """Run a pickled callable."""
        try:
            process = self._running()
        except OSError as error:
            return None, f"a worker could not start ({error})"
        assert process.stdin and process.stdout
        try:
            pickle.dump(task, process.stdin)
            process.stdin.flush()
            answer: Answer = pickle.load(process.stdout)
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):
            return None, _cause_of_death(_end(process))
        return answer

    def stop(self) -> None:
        """Kill it, even in the middle of a task."""
        with self._lock:
            self._is_stopped = True
            if self._process is not None:
                self._process.kill()
                _end(self._process)

    def _running(self) -> "subprocess.Popen[bytes]":
        with self._lock:
            if self._is_stopped:
                raise OSError("the batch has been stopped")
            if self._process is None or self._process.poll() is not None:
                search_path = os.pathsep.join(str(Path(entry).absolute()) for entry in sys.path)
                self._process = subprocess.Popen(
                    [sys.executable, "-P", "-m", __name__],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    env={**os.environ, **dict.fromkeys(_THREAD_LIMITS, str(self._cores)), "PYTHONPATH": search_path},
                    # Ctrl-C is for the parent alone, which then stops its workers.
                    start_new_session=True,
                )
            return self._process


def run_locally(tasks: Sequence[bytes], cores: int) -> Generator[tuple[int, Answer], None, None]:
    """Each task's number and answer, as they finish. Tasks start in the order given."""
    count = min(cores, len(tasks))
    workers = [Worker(cores // count) for _ in range(count)]
    waiting = list(enumerate(tasks))[::-1]
    finished: queue.SimpleQueue[tuple[int, Answer]] = queue.SimpleQueue()

    def feed(worker: Worker) -> None:
        with suppress(IndexError):
            while True:
                number, task = waiting.pop()
                finished.put((number, worker.attempt(task)))

    try:
        for worker in workers:
            threading.Thread(target=feed, args=(worker,), daemon=True).start()
        for _ in tasks:
            yield _next_of(finished)
    finally:
        waiting.clear()
        for worker in workers:
            worker.stop()


def _next_of(finished: "queue.SimpleQueue[tuple[int, Answer]]") -> tuple[int, Answer]:
    # A wait with no limit does not notice Ctrl-C on every system.
    while True:
        with suppress(queue.Empty):
            return finished.get(timeout=0.2)


def _end(process: "subprocess.Popen[bytes]") -> int:
    for pipe in (process.stdin, process.stdout):
        with suppress(OSError):
            if pipe is not None:
                pipe.close()
    return process.wait()


def _cause_of_death(status: int) -> str:
    if status >= 0:
        return f"its worker stopped with status {status}"
    hint = "; if memory ran out, use fewer jobs" if -status == signal.SIGKILL else ""
    return f"its worker was killed by signal {-status}{hint}"


def _serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # Libraries that print, or read the terminal, must not get at the pipes.
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    tasks: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(requests, tasks.put), daemon=True).start()
    with suppress(BrokenPipeError):
        while True:
            pickle.dump(_answer(tasks.get()), answers)
            answers.flush()
    os._exit(0)


def _listen(requests: IO[bytes], accept: Callable[[bytes], None]) -> None:
    """The pipe closes when the parent ends, however it ends."""
    try:
        while True:
            accept(pickle.load(requests))
    finally:
        os._exit(0)


def _answer(task: bytes) -> Answer:
    try:
        return pickle.loads(task)(), None
    except ClausulaError as error:
        return None, str(error)
    except MemoryError:
        return None, "memory ran out; use fewer jobs"
    except Exception as error:
        return None, f"unexpected {type(error).__name__}: {' '.join(str(error).split())}"


if __name__ == "__main__":
    _serve()
