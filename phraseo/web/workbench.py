"""What a running server holds: its lexicon, the sessions, the tasks and the uploads."""

import asyncio
import threading
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager, nullcontext
from functools import cache, partial
from pathlib import Path

from phraseo.errors import NotReadyError, PhraseoError
from phraseo.lexicon.front import Lexicon
from phraseo.web.access import Access
from phraseo.web.background import jobs
from phraseo.web.background.scratch import Scratch
from phraseo.web.background.tasks import DONE, FAILED, GRACE_SECONDS, Task, Tasks
from phraseo.web.background.uploads import Upload
from phraseo.web.desk import CandidateFilters, Desk, upkeep
from phraseo.web.sessions import Sessions

TURN_SECONDS = 0.15
"""Python's threads share one core, so a page is made alone for so long. Then the next joins."""


class NoLexiconError(PhraseoError):
    """The server's folder holds no lexicon yet."""


class Workbench:
    def __init__(self, place: Lexicon | Path, access: Access) -> None:
        """A folder in place of a lexicon is where one is to be made."""
        self.access = access
        self.opened = place if isinstance(place, Lexicon) else None
        self.folder = place.folder if isinstance(place, Lexicon) else place.expanduser().resolve()
        self._writable = not (self.opened and self.opened.read_only)
        self.scratch = Scratch(self.folder if self._writable else None)
        self.sessions = Sessions(lambda: self.lexicon)
        self.tasks, self.desk = (
            Tasks(),
            Desk(partial(self.without_waiting, always=True), self._kept_up),
        )
        self.uploads: dict[str, Upload] = {}
        self.lock = threading.RLock()
        """Held while the lexicon is made, and while an upload changes its state."""
        self.upkeep: Task | None = None
        """The last task that brought the index and the scores up to date."""
        self._changing: Task | None = None
        """The last task that may change the lexicon. The upkeep follows it."""
        self._serving, self._again = False, False
        self._turns = asyncio.Semaphore()
        self._helpers: list[threading.Thread] = []

    @property
    def lexicon(self) -> Lexicon:
        if self.opened is None:
            raise NoLexiconError("There is no lexicon here yet. Make one on the first page.")
        return self.opened

    @contextmanager
    def serving(self) -> Iterator[None]:
        own, self._serving = self.opened is None, True
        self.scratch.sweep()
        if self.opened:
            self.meanwhile(self._begin)
        try:
            yield
        finally:
            self._serving = False
            self.tasks.close()
            for helper in self._helpers:
                helper.join(GRACE_SECONDS)
            self.scratch.close()
            if own and self.opened:
                self.opened.close()

    def start(
        self,
        task: Task,
        work: jobs.Work,
        *,
        changing: bool = False,
        done: Callable[[], None] = lambda: None,
    ) -> Task:
        """Begin work on the lexicon. If `changing` work ends early, it is taken back."""
        before = self.lexicon.sources()

        def then(state: str) -> None:
            if state == DONE:
                done()
            elif changing:
                self.lexicon.opener()().close()  # opening takes back an unfinished change
                if self.lexicon.sources() != before:
                    task.problem += " The sources have changed since it began. See History."
            if changing:
                self.catch_up(again=True)

        job = partial(jobs.on_lexicon, self.lexicon.opener(), task.who, work)
        self._changing = task if changing else self._changing
        return self.tasks.start(task, job, then)

    def catch_up(self, again: bool = False) -> None:
        """Have the index and the scores made. With `again`, a run under way starts anew."""

        task = Task("Updating the index and the scores")

        def then(state: str) -> None:
            with self.lock:
                repeat, self._again = self._again, False
                if repeat:
                    self.upkeep = None
                    self.catch_up()
                elif state == DONE:
                    (self.desk.fresh,) = task.results
                    self.meanwhile(self._warm_up)

        with self.lock:
            if self.upkeep and self.upkeep.running:
                if again:
                    self._again = True
                    self.upkeep.cancel()
            elif self._serving and self._writable:
                job = partial(jobs.on_lexicon, self.lexicon.opener(), "", upkeep)
                self.upkeep = self.tasks.start(task, job, then)

    @contextmanager
    def without_waiting(self, always: bool = False) -> Iterator[None]:
        """Leave many scores to the upkeep, and all that is slow while it runs, or `always`."""
        preparing = always or any(task and task.running for task in (self.upkeep, self._changing))
        with self.lexicon.without_waiting(preparing) if self._kept_up() else nullcontext():
            yield

    def _kept_up(self) -> bool:
        failed = self.upkeep and self.upkeep.state == FAILED
        return self._serving and self._writable and not failed

    @asynccontextmanager
    async def in_turn(self) -> AsyncIterator[None]:
        """Pages are made in the order of their arrival, but none waits long for slow ones."""
        await self._turns.acquire()
        end_turn = cache(self._turns.release)  # so that it is released once
        timer = asyncio.get_running_loop().call_later(TURN_SECONDS, end_turn)
        try:
            yield
        finally:
            timer.cancel()
            end_turn()

    def meanwhile(self, work: Callable[[], object]) -> None:
        """Do something in a thread that the server waits for when it stops."""
        with self.lock:
            if self._serving:
                helper = threading.Thread(target=work, daemon=True)
                helper.start()
                self._helpers = [*filter(threading.Thread.is_alive, self._helpers), helper]

    def _begin(self) -> None:
        if not self._warm_up():
            self.catch_up()

    def _warm_up(self) -> bool:
        """Load what the pages need, so that no visitor waits. False if something is not made."""
        lexicon = self.lexicon
        try:
            with lexicon.without_waiting(preparing=self._writable):
                found = lexicon.search(sort="frequency", limit=1)
                for hit in found.hits:
                    lexicon.show(hit.id)
                    lexicon.neighbourhood(hit.id).to_networkx()
                if self._serving and self._writable and not self.access.read_only:
                    self.desk.variants(lexicon, "").page(1)
                    self.desk.candidates(lexicon, CandidateFilters()).page(1)
        except PhraseoError as error:  # such as that there is no corpus
            return not isinstance(error, NotReadyError)
        return found.complete
