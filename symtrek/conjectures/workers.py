"""Worker processes on this machine.

Each is a fresh interpreter that reads tasks from a pipe. So a user's script is never imported again, a
worker that dies can be replaced alone, and when the search is killed the closing pipe ends its workers.
"""

from __future__ import annotations

import contextlib
import os
import pickle
import queue
import subprocess
import sys
import threading
import traceback
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import IO, TypeVar, cast

from symtrek.errors import Undecided, option
from symtrek.validation import check_whole_number

_Input = TypeVar("_Input")
_Output = TypeVar("_Output")

_ATTEMPTS = 3
_MOST_WORKERS = 1024
_TASKS_AHEAD_PER_WORKER = 4
_START = "import sys; sys.path[:] = sys.argv[1:]; from symtrek.conjectures.workers import serve; serve()"


def count_workers(workers: int | None) -> int:
    """As many as were asked for, or else one for each core."""
    if workers is not None:
        return check_whole_number(option("workers"), workers, 1, _MOST_WORKERS)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def run_on_workers(
    job: Callable[[_Input], _Output], tasks: Iterable[_Input], count: int
) -> Generator[_Output]:
    """The results, in the order of the tasks. The job and the tasks must be fit for `pickle`."""
    workers = [_Worker() for _ in range(count)]
    idle: queue.SimpleQueue[_Worker] = queue.SimpleQueue()
    for worker in workers:
        idle.put(worker)

    def run(task: _Input) -> _Output:
        worker = idle.get()
        try:
            return worker.run(job, task)
        finally:
            idle.put(worker)

    threads = ThreadPoolExecutor(count)
    pending: deque[Future[_Output]] = deque()
    try:
        for task in tasks:
            pending.append(threads.submit(run, task))
            if len(pending) >= _TASKS_AHEAD_PER_WORKER * count:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        for worker in workers:
            worker.kill()
        threads.shutdown(cancel_futures=True)
        for worker in workers:
            worker.wait_for_exit()


class _Worker:
    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._killed = False
        self._lock = threading.Lock()

    def run(self, job: Callable[[_Input], _Output], task: _Input) -> _Output:
        for _ in range(_ATTEMPTS):
            with self._lock:
                if self._killed:
                    break
                process = self._process = self._process or _start_worker()
            try:
                _send(pickle.dumps((job, task)), cast(IO[bytes], process.stdin))
                reply: _Output | Exception = pickle.load(cast(IO[bytes], process.stdout))
            except (EOFError, OSError, pickle.UnpicklingError):
                self.wait_for_exit()
                continue
            if isinstance(reply, Exception):
                raise reply
            return reply
        raise Undecided(f"a worker died {_ATTEMPTS} times on one task; if memory ran out, use fewer workers")

    def kill(self) -> None:
        with self._lock:
            self._killed = True
            if self._process:
                self._process.kill()

    def wait_for_exit(self) -> None:
        with self._lock:
            process, self._process = self._process, None
        if process:
            with contextlib.suppress(OSError), process:
                process.kill()


def _start_worker() -> subprocess.Popen[bytes]:
    python, environment = sys.executable, os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    if sys.platform == "win32":
        # There the Python of a virtual environment only launches the real one. Killing it at that moment
        # would leave a child that holds the pipes open for ever, so go round it as `multiprocessing` does.
        python, environment["__PYVENV_LAUNCHER__"] = sys._base_executable, sys.executable
    return subprocess.Popen(
        [python, "-c", _START, *map(str, sys.path)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=environment,
        # In a group of its own, so that Ctrl-C reaches only the search itself.
        process_group=0,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    )


def _send(message: object, pipe: IO[bytes]) -> None:
    pipe.write(pickle.dumps(message))
    pipe.flush()


def serve() -> None:
    """Run the tasks that arrive on standard input, and answer on standard output, until the pipe closes."""
    # The pipes are moved off the standard streams, so that a claim can neither read nor disturb them. Also,
    # on Windows, loading an extension module blocks while another thread is reading standard input.
    pipe, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    requests: queue.SimpleQueue[bytes] = queue.SimpleQueue()  # only the main thread unpickles, and so imports

    def listen() -> None:
        try:
            while True:
                requests.put(pickle.load(pipe))
        finally:
            os._exit(0)  # the search is gone, so stop even in the middle of a task

    threading.Thread(target=listen, daemon=True).start()
    with contextlib.suppress(BrokenPipeError):
        while True:
            try:
                job, task = pickle.loads(requests.get())
                reply = job(task)
            except Exception as error:
                reply = _portable(error)
            sys.stdout.flush()
            _send(reply, replies)
    os._exit(0)


def _portable(error: Exception) -> Exception:
    """The error with its traceback as a note, or a stand-in if it cannot cross the pipe."""
    trace = "".join(traceback.format_exception(error))
    try:
        error = pickle.loads(pickle.dumps(error))
    except Exception:
        error = RuntimeError(f"{type(error).__name__}: {error}")
    error.add_note(f"In a worker:\n{trace}")
    return error
