"""A request's visitor: who they are, what they may do, and the lexicon acting in their name."""

from base64 import b64decode
from collections.abc import AsyncIterator, Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field, replace
from typing import Annotated, Any
from urllib.parse import unquote

from fastapi import Depends, Request
from fastapi.responses import HTMLResponse
from starlette.datastructures import MultiDict
from starlette.exceptions import HTTPException

from phraseo.errors import InputError, NotReadyError, PhraseoError
from phraseo.lexicon.front import Lexicon
from phraseo.lexicon.storage.accounts import ROLES, person_name
from phraseo.model.annotation import annotator_key
from phraseo.model.entry import Entry
from phraseo.model.lines import Match
from phraseo.web.access import Access
from phraseo.web.forms import SENDER, signed
from phraseo.web.privacy import without_notes
from phraseo.web.problems import Problem, problem_of
from phraseo.web.rendering import render
from phraseo.web.workbench import Workbench

SESSION_COOKIE, NAME_COOKIE = "phraseo-session", "phraseo-name"


@dataclass
class RequestContext:
    request: Request
    bench: Workbench
    name: str = ""
    role: str | None = None
    """None for someone who has yet to sign in."""
    posted: MultiDict = field(default_factory=MultiDict)
    problem: Problem | None = None
    """A mistake that the page is to show."""
    waiting: str = ""
    """What the page lacks, because it is still being worked out."""

    @property
    def lexicon(self) -> Lexicon:
        return self.bench.lexicon

    @property
    def access(self) -> Access:
        return self.bench.access

    @property
    def given(self) -> MultiDict:
        """What the form that led here holds."""
        return self.posted or MultiDict(self.request.query_params.multi_items())

    @property
    def wants_page(self) -> bool:
        accepted = self.request.headers.get("accept", "")
        return "html" in accepted and not self.request.url.path.startswith("/api/")

    def may(self, role: str) -> bool:
        """Whether they may do the work of a role. Nobody writes to a read-only server."""
        held = ROLES.index(self.role) if self.role else -1
        return ROLES.index(role) <= (min(held, 0) if self.access.read_only else held)

    def is_named(self, name: str) -> bool:
        return annotator_key(name) == annotator_key(self.name)

    @property
    def blind(self) -> bool:
        """Annotators do not see each other's labels."""
        return self.role == "annotator"

    def blind_to(self, entry: Entry) -> bool:
        """An editor may annotate too, so sees others' labels only after asking for them."""
        asked = self.request.query_params
        if self.blind or not (entry.id and self.may("annotator")):
            return self.blind
        if asked.get("labels") or asked.get("label") or asked.get("by") == "label":
            return False
        return not all(self.is_named(each.annotator) for each in self.lexicon.judgements(entry))

    def refuse_blind(self, asks_for_labels: bool) -> None:
        if self.blind and asks_for_labels:
            raise HTTPException(403, "Annotators work blind, so they do not see others' labels.")

    def seen(self, lines: Iterable[Match], blind: bool = False) -> list[Match]:
        return [replace(line, label=None) if blind or self.blind else line for line in lines]

    @property
    def sees_notes(self) -> bool:
        return self.role == "editor"

    def shown(self, value: Any) -> Any:
        return value if self.sees_notes else without_notes(value)

    def note(self, error: Exception) -> None:
        """Keep what went wrong, or what is not ready, for the page to show."""
        if isinstance(error, NotReadyError):
            self.waiting = str(error)
            self.bench.catch_up()
        else:
            self.problem = problem_of(error, self.given, self.bench.opened)

    @contextmanager
    def keeping_the_page(self, kind: type[PhraseoError] = PhraseoError) -> Iterator[None]:
        """After an error inside, the page is still shown, with its form and the error."""
        try:
            yield
        except kind as error:
            self.note(error)

    def page(self, template: str, /, **values: Any) -> HTMLResponse:
        text = signed(render(template, visit=self, **self.shown(values)), self.name)
        if self.problem:
            return HTMLResponse(text, self.problem.status, self.problem.headers)
        return HTMLResponse(text, 202 if self.waiting else 200)


def visit_of(request: Request) -> RequestContext:
    """As far as the visitor is known yet."""
    if not hasattr(request.state, "visit"):
        request.state.visit = RequestContext(request, request.app.state.bench)
    visit: RequestContext = request.state.visit
    return visit


def client_of(request: Request) -> str:
    return request.client.host if request.client else ""


def identify(request: Request) -> RequestContext:
    visit = visit_of(request)
    if visit.bench.opened is None and request.url.path == "/start":
        visit.role = "editor"
    elif visit.access.needs_accounts:
        account = visit.bench.sessions.account(request.cookies.get(SESSION_COOKIE, ""))
        if account is None and (given := _basic_credentials(request)):
            account = visit.bench.sessions.check(*given, client_of(request))
        if account:
            visit.name, visit.role = account.name, account.role
    elif visit.access.read_only:
        visit.role = "reader"
    else:
        login = visit.lexicon.user
        visit.name, visit.role = _chosen_name(request) or login, "editor"
    return visit


def _chosen_name(request: Request) -> str | None:
    try:
        return person_name(unquote(request.cookies.get(NAME_COOKIE, "")))
    except InputError:
        return None


def _basic_credentials(request: Request) -> tuple[str, str] | None:
    scheme, _, encoded = request.headers.get("authorization", "").partition(" ")
    try:
        name, _, password = b64decode(encoded).decode().partition(":")
    except ValueError:
        return None
    return (name, password) if scheme.lower() == "basic" else None


def _holding(role: str) -> Callable[[RequestContext], AsyncIterator[RequestContext]]:
    # Asynchronous, so that the acting user is set in the task from which the page's thread starts.
    async def admit(
        visit: Annotated[RequestContext, Depends(identify)],
    ) -> AsyncIterator[RequestContext]:
        request = visit.request
        if request.headers.get("content-type", "").startswith("application/x-www-form-urlencoded"):
            visit.posted = MultiDict((await request.form()).multi_items())
        if visit.role is None:
            raise HTTPException(401, "Sign in first.")
        sender = request.query_params.get(SENDER)
        if role != "reader" and request.method == "POST" and sender and not visit.is_named(sender):
            raise HTTPException(
                409,
                f"That page was opened by {sender}, but this browser now works as {visit.name}. "
                "Nothing was saved. Open the page again, under your own name.",
            )
        if not visit.may(role):
            why = "This server is read-only." if visit.access.read_only else None
            raise HTTPException(
                403, why or f"This is for an {role}, and your role is {visit.role}."
            )
        with visit.lexicon.acting_as(visit.name) if visit.bench.opened else nullcontext():
            yield visit

    return admit


async def _prompt(visit: Annotated[RequestContext, Depends(identify)]) -> AsyncIterator[None]:
    """A page is shown without what is slow to derive. A program or a file waits for it."""
    request = visit.request
    file = {"format", "download"} & request.query_params.keys()
    if file or not (visit.wants_page and request.method == "GET" and visit.role):
        yield
        return
    dealing = request.url.path.startswith("/triage") and "page" not in request.query_params
    async with nullcontext() if dealing else visit.bench.in_turn():  # its next request will wait
        with visit.bench.without_waiting():
            yield


PROMPT = [Depends(_prompt)]
Anyone = Annotated[RequestContext, Depends(identify)]
Reader = Annotated[RequestContext, Depends(_holding("reader"))]
Annotator = Annotated[RequestContext, Depends(_holding("annotator"))]
Editor = Annotated[RequestContext, Depends(_holding("editor"))]
