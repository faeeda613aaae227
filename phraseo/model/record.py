"""An entry as it is stored: with what imports supplied, and what editors have made their own."""

import json
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self
from uuid import NAMESPACE_URL, uuid5

from phraseo.model.documents import entry_from_json, to_json
from phraseo.model.entry import Entry, Sense
from phraseo.model.forms import identity, lookup_keys

_NAMESPACE = uuid5(NAMESPACE_URL, "urn:phraseo:entry")
_encode = json.JSONEncoder(
    ensure_ascii=False, separators=(",", ":"), check_circular=False, default=to_json
).encode


def imported_id(entry: Entry) -> str:
    """The id that every import gives to this expression, however it is typed or analysed."""
    return id_of_identity(entry.language, identity(entry))


def id_of_identity(language: str, identity: str) -> str:
    return str(uuid5(_NAMESPACE, f"{language}\t{identity}"))


def meaning(sense: Sense) -> str:
    """What an import knows a sense by."""
    return "\t".join((sense.definition, sense.frame, *sense.synsets))


def imported_sense_id(entry_id: str, sense: Sense) -> str:
    return str(uuid5(_NAMESPACE, f"{entry_id}\t{meaning(sense)}"))


@dataclass(frozen=True)
class Record:
    entry: Entry
    edited: bool = False
    """Whether an editor made or changed it, so that it outlives its sources."""
    supplied: dict[str, list[str]] = field(default_factory=dict)
    """The sources that list it, each with the ids of its senses that no editor has touched."""
    settled: tuple[str, ...] = ()
    """The ids and meanings of senses that an editor changed or removed: imports leave them be."""
    former: tuple[str, ...] = ()
    """Each `imported_id` that it had before an editor reworded, merged or removed it."""
    retired: bool = False
    """Whether an editor removed it, or merged it into its `successor`."""
    successor: str = ""

    @cached_property
    def keys(self) -> list[str]:
        return lookup_keys(self.entry)

    @cached_property
    def document(self) -> str:
        """Equal content gives equal text: the revision is no part of it."""
        entry = to_json(self.entry)
        entry.pop("revision", None)
        entry.pop("sources", None)
        supplied = {source: sorted(self.supplied[source]) for source in sorted(self.supplied)}
        own = to_json(self)
        own.pop("keys", None)
        return _encode(own | {"entry": entry, "supplied": supplied})

    @classmethod
    def read(cls, document: str, revision: int) -> Self:
        data = json.loads(document)
        values: dict[str, Any] = {
            name: tuple(item) if type(item) is list else item for name, item in data.items()
        }
        values["entry"] = _entry(data, revision)
        return cls(**values)

    def edited_to(self, entry: Entry) -> "Record":
        """After an editor's change: the senses that it altered or dropped are settled."""
        kept = set(entry.senses)
        touched = {
            name
            for sense in self.entry.senses
            if sense not in kept
            for name in (sense.id, meaning(sense))
        }
        supplied = {
            source: [sense_id for sense_id in ids if sense_id not in touched]
            for source, ids in self.supplied.items()
        }
        settled = tuple(sorted({*self.settled, *touched}))
        names = [imported_id(self.entry)] if self.supplied else []
        former = tuple(sorted({*self.former, *names} - {imported_id(entry)}))
        return Record(entry, True, supplied, settled, former)

    def retiring(self, successor: str = "") -> "Record":
        former = tuple(sorted({*self.former, imported_id(self.entry)}))
        return replace(self, retired=True, successor=successor, former=former)

    def without(self, source: str) -> Self:
        """Less the untouched senses that only this source supplies."""
        others = {name: ids for name, ids in self.supplied.items() if name != source}
        heirs = {sense_id: name for name, ids in others.items() for sense_id in ids}
        senses = []
        for sense in self.entry.senses:
            if sense.id not in self.supplied[source]:
                senses.append(sense)
            elif sense.id in heirs:
                passed_on = sense.source == source
                senses.append(replace(sense, source=heirs[sense.id]) if passed_on else sense)
        return replace(self, entry=replace(self.entry, senses=tuple(senses)), supplied=others)


def read_entry(document: str, revision: int) -> Entry:
    return _entry(json.loads(document), revision)


def _entry(data: dict[str, Any], revision: int) -> Entry:
    return entry_from_json(data["entry"], revision=revision, sources=tuple(data["supplied"]))
