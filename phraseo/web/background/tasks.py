"""Starting, watching and cancelling long work."""

import os
import pickle
import shutil
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from uuid import uuid4

from phraseo.errors import NotFoundError, PhraseoError
from phraseo.web.background import worker
from phraseo.web.background.worker import END, PROBLEM, RESULT, STEP, Job

AT_ONCE = 3
KEPT = 30
"""So many finished tasks are remembered, with their files."""
GRACE_SECONDS = 3
RUNNING, DONE, FAILED, CANCELLED = "running", "done", "failed", "cancelled"
_SPARING = {"OMP_NUM_THREADS": str(max((os.cpu_count() or 1) - 1, 1))}
"""A task's libraries leave one core to the pages."""


@dataclass(eq=False)
class Task:
    title: str
    who: str = ""
    folder: Path | None = None
    """Where it writes its file. It is deleted with the task."""
    back: str = "/sources"
    """The page from which it can be tried again."""
    id: str = field(default_factory=lambda: uuid4().hex)
    state: str = RUNNING
    step: str = "Waiting for its turn"
    share: float | None = None
    results: list[Any] = field(default_factory=list)
    problem: str = ""
    ended: threading.Event = field(default_factory=threading.Event)
    _cancelled: bool = False
    _process: "subprocess.Popen[bytes] | None" = None
    _lock: threading.Lock = field(default_factory=threading.Lock)

    @property
    def running(self) -> bool:
        return self.state == RUNNING

    @property
    def file(self) -> Path | None:
        return next(self.folder.iterdir(), None) if self.folder and self.state == DONE else None

    def cancel(self) -> None:
        with self._lock:
            self._cancelled, process = True, self._process
        if process and process.stdin:
            with suppress(OSError):
                process.stdin.close()
            with suppress(subprocess.TimeoutExpired):
                process.wait(GRACE_SECONDS)
            process.kill()

    def run(self, job: Job, turns: threading.Semaphore, then: Callable[[str], None]) -> None:
        """`then` is told how it ended, before anyone else is."""
        state = CANCELLED
        try:
            while not self._cancelled:
                if turns.acquire(timeout=0.2):
                    try:
                        state = self._outcome(job)
                    finally:
                        turns.release()
                    break
            then(state)
        except (PhraseoError, OSError) as error:
            state, self.problem = FAILED, str(error)
        finally:
            self.state = state
            self.ended.set()

    def _outcome(self, job: Job) -> str:
        with self._lock:
            if self._cancelled:
                return CANCELLED
            process = self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", worker.__name__],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=_SPARING | os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
                process_group=0,  # Ctrl+C is for the server, which then ends its tasks
            )
            assert process.stdin and process.stdout
            pickle.dump(job, process.stdin)
            process.stdin.flush()
        self.step = "Starting"
        with process, suppress(EOFError, pickle.UnpicklingError):
            while True:
                kind, *said = pickle.load(process.stdout)
                if kind == STEP:
                    self.step, self.share = said
                elif kind == RESULT:
                    self.results += said
                elif kind in (PROBLEM, END):
                    self.problem = "".join(said)
                    return FAILED if said else DONE
        if self._cancelled:
            return CANCELLED
        self.problem = "It ended unexpectedly, perhaps for want of memory."
        return FAILED


class Tasks:
    def __init__(self) -> None:
        self._listed: dict[str, Task] = {}
        self._turns, self._lock = threading.Semaphore(AT_ONCE), threading.Lock()

    def start(self, task: Task, job: Job, then: Callable[[str], None] = lambda state: None) -> Task:
        with self._lock:
            for old in [each for each in self._listed.values() if not each.running][:-KEPT]:
                del self._listed[old.id]
                if old.folder:
                    shutil.rmtree(old.folder, ignore_errors=True)
            self._listed[task.id] = task
        threading.Thread(target=task.run, args=(job, self._turns, then), daemon=True).start()
        return task

    def __getitem__(self, task_id: str) -> Task:
        if task := self._listed.get(task_id):
            return task
        raise NotFoundError(
            "This task is no longer known. If the server stopped while it ran, "
            "the lexicon is as it was before."
        )

    def newest_first(self) -> list[Task]:
        with self._lock:
            return [*reversed(self._listed.values())]

    def close(self) -> None:
        for task in self.newest_first():
            task.cancel()
            task.ended.wait()
