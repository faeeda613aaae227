"""The lexicon's sources and backups, and the tasks that work on them."""

from datetime import date
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Form, Response
from fastapi.responses import FileResponse

from phraseo.errors import ConflictError, NotFoundError, one_of
from phraseo.model.harvest import MOST_SENTENCES
from phraseo.web.access import MAX_UPLOAD
from phraseo.web.addresses import article_url, see
from phraseo.web.background import jobs
from phraseo.web.background.imports import KINDS
from phraseo.web.background.tasks import Task
from phraseo.web.parameters import Field, Subject
from phraseo.web.request_context import Editor

router = APIRouter()
SHOWN_TASKS = 8


@router.get("/sources")
def sources(visit: Editor) -> Response:
    bench = visit.bench
    looks = {each.task for each in [*bench.uploads.values()] if not each.importing}
    tasks = [task for task in bench.tasks.newest_first() if task.who and task not in looks]
    return visit.page(
        "sources",
        sources=visit.lexicon.info().sources,
        uploads=[each for each in [*bench.uploads.values()] if not each.importing],
        tasks=[task for at, task in enumerate(tasks) if at < SHOWN_TASKS or task.running],
        kinds=KINDS,
        most=MAX_UPLOAD,
    )


@router.get("/sources/remove")
def removal(visit: Editor, name: str) -> Response:
    lexicon = visit.lexicon
    return visit.page("removal", source=lexicon.source(name), going=lexicon.dependents(name))


@router.post("/sources/remove")
def remove(visit: Editor, name: Field, seen: Annotated[int, Form()]) -> Response:
    if seen not in [source.id for source in visit.lexicon.sources() if source.name == name]:
        raise ConflictError(f"'{name}' was removed or replaced after you opened that page.")
    work = partial(jobs.calling, "remove_source", {"name": name})
    return following(visit.bench.start(Task(f"Removing {name}", visit.name), work, changing=True))


@router.post("/sources/space")
def build_space(visit: Editor, kind: Field = "window", lang: Field = "") -> Response:
    settings = {"kind": one_of(kind, ("window", "dependency"), "kind"), "language": lang or None}
    work = partial(jobs.calling, "build_space", settings)
    return following(visit.bench.start(Task("Building a space", visit.name), work, changing=True))


@router.post("/harvest")
def harvest(
    visit: Editor, entry: Subject, sentences: Annotated[int, Form(ge=1)] = MOST_SENTENCES
) -> Response:
    work = partial(jobs.calling, "harvest", {"expressions": entry, "sentences": sentences})
    task = Task(f"Harvesting {entry.form}", visit.name, back=article_url(entry))
    return following(visit.bench.start(task, work, changing=True))


@router.post("/sources/backup")
def backup(visit: Editor) -> Response:
    folder = visit.bench.scratch.new_folder()
    work = partial(jobs.backup, folder, f"{visit.lexicon.folder.name}-{date.today()}")
    return following(visit.bench.start(Task("Backing up", visit.name, folder), work))


@router.get("/tasks/{task_id}")
def task_page(visit: Editor, task_id: str) -> Response:
    return visit.page("task", task=visit.bench.tasks[task_id])


@router.post("/tasks/{task_id}/cancel")
def cancel(visit: Editor, task_id: str, next: Field = "") -> Response:
    task = visit.bench.tasks[task_id]
    task.cancel()
    return see(next) if next else following(task)


@router.get("/tasks/{task_id}/file")
def task_file(visit: Editor, task_id: str) -> Response:
    if not (file := visit.bench.tasks[task_id].file):
        raise NotFoundError("This task has made no file.")
    return FileResponse(file, filename=file.name)


def following(task: Task) -> Response:
    return see(f"/tasks/{task.id}")
