"""What the fields of an entry's forms mean, as changes to the entry."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, cast

from starlette.datastructures import MultiDict

from phraseo.errors import InputError, NotFoundError
from phraseo.model.amending import Amendment
from phraseo.model.cells import cell_lines
from phraseo.model.entry import Entry, Example, Sense
from phraseo.model.notation import translation_text
from phraseo.model.text import key
from phraseo.web.forms import WAS

AS_TYPED = (
    *("form", "tree", "category", "status", "note", "definition", "frame", "offer"),
    *("usage", "origin", "definition_language", "text", "citation"),
)


def sense_number(entry: Entry, sense_id: str) -> int:
    """Forms name a sense by its id, since another's edit can change its number."""
    if number := entry.sense_number(sense_id):
        return number
    raise NotFoundError(f"'{entry.form}' no longer has that sense.")


def amendment(typed: MultiDict, entry: Entry) -> Amendment:
    changes: dict[str, Any] = {name: typed[name] for name in AS_TYPED if name in typed}
    sense = None
    if typed.get("sense"):
        changes["sense"] = sense_number(entry, typed["sense"])
        sense = entry.senses[changes["sense"] - 1]
    for name in ("labels", "synsets"):
        if name in typed:
            held = changes[f"drop_{name}"] = getattr(sense, name, ())
            changes[name] = _listed(typed, name, held, _between_commas)
    if "add_synset" in typed:
        changes["synsets"] = [typed["add_synset"]]
    if typed.get("example"):
        changes["examples"] = [typed["example"]]
    if "line" in typed:  # each is its citation, a tab and its text
        lines = (each.rpartition("\t") for each in typed.getlist("line"))
        changes["examples"] = [Example(text, locus) for locus, _, text in lines]
    if "feature" in typed:
        word = f"{typed['word']}:" if typed.get("word") else ""
        statement = f"{word}{typed['feature']}={typed.get('strength', '')}"
        changes["constraints"] = [f"{statement} # {typed.get('remark', '')}"]
    if "target" in typed:
        changes["links"] = [f"{typed.get('link', '')}={typed['target']}"]
    if "drop_sense" in typed:
        changes["drop_senses"] = [sense_number(entry, typed["drop_sense"])]
    if "drop_example" in typed:
        changes["drop_examples"] = [_example_number(entry, sense, typed, "drop_example")]
    for name in ("drop_constraint", "drop_link", "drop_alternative_label", "comment"):
        if name in typed:
            changes[f"{name}s"] = [typed[name]]
    if "drop_comment" in typed:
        comments = enumerate(entry.comments, 1)
        changes["drop_comments"] = [
            n for n, c in comments if f"{c.author}: {c.text}" == typed["drop_comment"]
        ]
    if "alternative" in typed:
        changes["alternative_labels"] = [f"{typed['alternative']}={typed.get('label', '')}"]
    changes |= _arrangement(typed, entry, sense)
    return cast(Amendment, {} if changes.keys() <= {"sense", "example"} else changes)


def _between_commas(text: str) -> list[str]:
    return [each.strip() for each in text.split(",")]


def _listed(
    typed: Mapping[str, str], name: str, held: Sequence[str], items: Callable[[str], Iterable[str]]
) -> list[str]:
    """A typed list, with what others have added and removed since its page was opened."""
    seen = [*items(typed[WAS + name])] if WAS + name in typed else held
    own = [each for each in items(typed[name]) if each in held or each not in seen]
    return [*own, *(each for each in held if each not in seen and each not in own)]


def _example_number(entry: Entry, sense: Sense | None, typed: Mapping[str, str], name: str) -> int:
    """A form names an example by its text and its citation, which outlast its number."""
    for number, example in enumerate((sense or entry).examples, 1):
        if (example.text, example.locus) == (typed[name], typed.get("cited", example.locus)):
            return number
    raise NotFoundError(f"'{entry.form}' no longer has that example there.")


def _arrangement(typed: Mapping[str, str], entry: Entry, sense: Sense | None) -> dict[str, Any]:
    """Moves and translations."""
    changes: dict[str, Any] = {}
    translated: Sense | Example | None = sense
    if "in_example" in typed:
        changes["example"] = _example_number(entry, sense, typed, "in_example")
        translated = (sense or entry).examples[changes["example"] - 1]
    if "translations" in typed:
        held = [*map(translation_text, translated.translations if translated else ())]
        changes["translations"] = _listed(typed, "translations", held, cell_lines)
        changes["drop_translations"] = [*{key(text): text for text in held}.values()]
    if "position" in typed:
        if not (typed["position"].isdecimal() and len(typed["position"]) < 6):
            raise InputError("Give the place as a number, such as 1.")
        changes["position"] = int(typed["position"])
    if "to_sense" in typed:
        changes["to_sense"] = sense_number(entry, typed["to_sense"]) if typed["to_sense"] else 0
    if typed.get("merge_sense"):
        changes["merge_senses"] = [sense_number(entry, typed["merge_sense"])]
    if "apart" in typed:
        changes["apart"] = bool(typed["apart"])
    return changes
