"""A batch's tasks on a Dask cluster.

Each Dask thread hands its task to the same kind of process that a local batch uses. So a file that crashes a decoder
takes down no Dask worker, and threads neither share an interpreter nor oversubscribe the cores.
"""

import logging
import pickle
import queue
import threading
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib import import_module
from typing import Any

from clausula.batch.worker import Answer, Worker
from clausula.records.errors import ClausulaError
from clausula.runtime.version import VERSION

SECONDS_TO_CONNECT = 10.0
SECONDS_WITHOUT_WORKERS = 120.0
_IDLE_SECONDS = 5.0

_idle: dict[Worker, threading.Timer] = {}


def run_on_cluster(
    function: Callable[[Any], Any], items: Sequence[object], scheduler: str
) -> Generator[tuple[int, Answer], None, None]:
    """Each item's number and answer, as they finish. Dask gives a lost worker's tasks to the others."""
    with _connection(scheduler) as client:
        finished: queue.SimpleQueue[Any] = queue.SimpleQueue()
        numbers = {}
        pickled = pickle.dumps(function)
        for number, item in enumerate(items):
            future = client.submit(_attempt, pickled, pickle.dumps(item), VERSION, pure=False, priority=-number)
            numbers[future.key] = number
            future.add_done_callback(finished.put)
        while numbers:
            future = _next_of(finished, client, scheduler)
            try:
                answer: Answer = future.result()
            except Exception as error:
                _check_connection(client, scheduler)
                answer = None, f"failed on the cluster ({type(error).__name__}: {' '.join(str(error).split())[:200]})"
            yield numbers.pop(future.key), answer


@contextmanager
def _connection(scheduler: str) -> Iterator[Any]:
    try:
        distributed = import_module("distributed")
    except ImportError as error:
        raise ClausulaError("a scheduler needs Dask: install Clausula's extra [cluster]") from error
    # Dask logs tracebacks for failures that are reported here in a line.
    logger = logging.getLogger("distributed")
    level = logger.level
    logger.setLevel(logging.CRITICAL + 1)
    try:
        try:
            client = distributed.Client(scheduler, timeout=SECONDS_TO_CONNECT, set_as_default=False)
        except (OSError, RuntimeError, TypeError, ValueError) as error:
            raise ClausulaError(f"{scheduler}: no Dask scheduler answers there; the form is tcp://HOST:PORT") from error
        try:
            yield client
        finally:
            with suppress(OSError):
                client.close()
    finally:
        logger.setLevel(level)


def _next_of(finished: "queue.SimpleQueue[Any]", client: Any, scheduler: str) -> Any:
    last_staffed = time.monotonic()
    while True:
        with suppress(queue.Empty):
            return finished.get(timeout=min(1.0, SECONDS_WITHOUT_WORKERS))
        if _check_connection(client, scheduler):
            last_staffed = time.monotonic()
        elif time.monotonic() - last_staffed > SECONDS_WITHOUT_WORKERS:
            raise ClausulaError(f"{scheduler}: has no workers; start some with `dask worker {scheduler}` and rerun")


def _check_connection(client: Any, scheduler: str) -> int:
    """How many workers there are."""
    with suppress(OSError, RuntimeError, AttributeError):
        if client.status == "running":
            return len(client.nthreads())
    raise ClausulaError(f"{scheduler}: the scheduler has gone; a rerun does what is left")


def _attempt(function: bytes, item: bytes, version: str) -> Answer:
    """Runs in a Dask worker. Its process is kept for the next task, with the model loaded, unless none comes."""
    if version != VERSION:
        return None, f"a worker has Clausula {VERSION}, not {version}"
    try:
        worker, timer = _idle.popitem()
        timer.cancel()
    except KeyError:
        worker = Worker(cores=1)
    answer = worker.attempt(function, item)
    timer = threading.Timer(_IDLE_SECONDS, _retire, [worker])
    timer.daemon = True
    _idle[worker] = timer
    timer.start()
    return answer


def _retire(worker: Worker) -> None:
    if _idle.pop(worker, None):
        worker.stop()
