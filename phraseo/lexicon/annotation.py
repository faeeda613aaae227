"""Labelling the uses of entries."""

from datetime import UTC, datetime

import numpy as np
from sqlalchemy import insert, select, update

from phraseo.errors import InputError, NotFoundError
from phraseo.lexicon.concordance import Concordance
from phraseo.lexicon.evidence import label_named
from phraseo.model.entry import Entry
from phraseo.model.lines import Match, Selection
from phraseo.schema.annotations import annotations


class Annotation(Concordance):
    def label(
        self,
        expression: str | Entry,
        line: str | Match,
        label: str | None,
        *,
        sense: int | None = None,
        note: str = "",
        adjudicate: bool = False,
        language: str | None = None,
    ) -> Match:
        """Give one use of an entry a label, as the acting user; None withdraws theirs.

        `line` is a match, its `line` id, or the id of a sentence with one match. `sense` counts
        from 1. An adjudicated label overrules the others.
        """
        entry = expression if isinstance(expression, Entry) else self.entry(expression, language)
        if not entry.id:
            raise NotFoundError(f"'{entry.form}' is not an entry yet. Add it, then label its uses.")
        name = None if label is None else label_named(label)
        if sense is not None and not 1 <= sense <= len(entry.senses):
            raise InputError(f"'{entry.form}' has {len(entry.senses)} senses, so no sense {sense}.")
        match = line if isinstance(line, Match) else self._line_named(entry, line)
        whose = {"entry_id": entry.id, "line": match.line, "annotator": self.acting_user}
        with self.database.writing() as connection:
            earlier = update(annotations).filter_by(**whose, adjudicated=adjudicate, current=True)
            connection.execute(earlier.values(current=False))
            connection.execute(
                insert(annotations).values(
                    **whose,
                    label=name,
                    sense_id=entry.senses[sense - 1].id if sense else None,
                    note=note,
                    adjudicated=adjudicate,
                    current=True,
                    sentence_id=match.sentence_id,
                    text=match.text,
                    made_at=datetime.now(UTC).isoformat(timespec="seconds"),
                )
            )
        return match

    def labelled(self, expression: str | Entry, language: str | None = None) -> list[Match]:
        """The lines of an entry that have a label."""
        entry = self.resolve(expression, language)
        found = self._found(entry, Selection(level="window", label="any"))
        labels = [label for part in found.parts for label in found.labels(part)]
        return self._lines(found, np.flatnonzero([label is not None for label in labels]))

    def labelled_entry_ids(self) -> list[str]:
        query = select(annotations.c.entry_id).where(annotations.c.current).distinct()
        with self.database.reading() as connection:
            return sorted(connection.scalars(query.where(annotations.c.label.is_not(None))))

    def _line_named(self, entry: Entry, name: str) -> Match:
        corpora = [source.name for source in self.sources("corpus", language=entry.language)]
        for level in (None, "window"):
            found = self._found(entry, Selection(level, corpus=corpora, label="any"))
            names = (
                (part.shard.sentence_id(sentence), part.shard.anchor(sentence))
                for part in found.parts
                for sentence in part.shard.sentences(part.head).tolist()
            )
            near = np.flatnonzero(
                [name == each or name.startswith(f"{anchor}:") for each, anchor in names]
            )
            fits = [
                line for line in self._lines(found, near) if name in (line.line, line.sentence_id)
            ]
            if len(fits) == 1:
                return fits[0]
            if fits:
                listed = "".join(f"\n  {line.line}  {line.match}" for line in fits)
                raise InputError(f"'{name}' has several matches. Name one by its line id:{listed}")
        raise NotFoundError(
            f"'{entry.form}' has no line '{name}'. 'phraseo find --format tsv' lists the ids."
        )
